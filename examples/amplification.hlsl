// -T as_6_6
// Amplification shader
// Culls meshlets, and hands those that are
// left to mesh shaders in a payload.
// It assumes waves of at least 32 lanes.

struct Payload {
  uint meshlets[32];
};

StructuredBuffer<float4> Spheres;
float4 nearPlane;

groupshared Payload payload;

[numthreads(32, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  float4 s = Spheres[i];
  float d = dot(nearPlane, float4(s.xyz, 1));
  bool seen = d > -s.w;
  uint rank = WavePrefixCountBits(seen);
  if (seen)
    payload.meshlets[rank] = i;

  uint count = WaveActiveCountBits(seen);
  DispatchMesh(count, 1, 1, payload);
}
