// RUN: debug -T vs_6_0 --thread 2,0,0 --json
float main(uint id : SV_VertexID) : A {
  float2 uv = float2(id / 4.0, 1);
  printf("u is %.2f", uv.x);
  return log(uv.x - uv.y);
}
