// -T ms_6_6
// Mesh shader
// A group writes a fan of triangles, with
// outputs by vertex and by primitive.

struct Vertex {
  float4 position : SV_Position;
};

struct Face {
  float3 colour : COLOUR;
};

[outputtopology("triangle")]
[numthreads(8, 1, 1)]
void main(
  uint i : SV_GroupIndex,
  out vertices Vertex corners[8],
  out indices uint3 triangles[6],
  out primitives Face faces[6]
) {
  SetMeshOutputCounts(8, 6);

  float2 p;
  sincos(radians(45.0 * i), p.x, p.y);
  corners[i].position = float4(p, 0, 1);

  if (i < 6) {
    triangles[i] = uint3(0, i + 1, i + 2);
    faces[i].colour = float3(abs(p), 1);
  }
}
