// -T gs_6_6
// Geometry shader
// Each point becomes a quad. Append is a
// store of each output, then emitStream.

struct Point {
  float4 position : SV_Position;
  float size : SIZE;
};

struct Corner {
  float4 position : SV_Position;
  float2 uv : UV;
};

[maxvertexcount(4)]
void main(
  point Point p[1],
  inout TriangleStream<Corner> quad
) {
  for (uint i = 0; i < 4; i++) {
    Corner c;
    c.uv = float2(i & 1, i >> 1);
    c.position = p[0].position;
    c.position.xy += (c.uv - 0.5) * p[0].size;
    quad.Append(c);
  }
}
