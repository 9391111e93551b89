// -T cs_6_6 -enable-16bit-types
// One struct, two layouts
// A structured buffer packs as C does. A
// constant buffer pads the same struct.

struct Particle {
  float3 position;
  float3 velocity;
  half2 size;
  float ages[2];
};

ConstantBuffer<Particle> Seed;
RWStructuredBuffer<Particle> Particles;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Particle p = Particles[i];
  p.position += p.velocity;
  p.ages[0] += 1;
  if (p.ages[0] > p.ages[1])
    p = Seed;
  Particles[i] = p;
}
