// The shader behind every file name in the manual's commands, with the names that its inputs files use.
struct Particle { float2 position; float mass; };
Texture2D Albedo;
SamplerState Trilinear;
StructuredBuffer<Particle> Particles;
RWTexture2D<float4> Result : register(u0);
RWBuffer<float4> Sums : register(u1);
RaytracingAccelerationStructure Scene;
cbuffer Fog { float3 colour; float density; };
cbuffer Camera { float scale; };

float4 VertexMain(float3 position : POSITION) : SV_Position {
  return float4(position.xy * scale, 0.5, 1);
}

#if __SHADER_TARGET_STAGE != __SHADER_STAGE_COMPUTE
float4 main(float4 position : SV_Position) : SV_Target {
  // The example of drawing an expression names the line of the return.
  float3 normal = float3(0, 0, 1);

  return float4(normal, 1);
}
#elif defined(RAYS)
[numthreads(1, 1, 1)]
void main() {
  RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(Scene, RAY_FLAG_NONE, 0xff, ray);
  query.Proceed();
  Sums[0] = float4(query.CommittedRayT(), query.CommittedInstanceID(), 0, 0);
}
#else
[numthreads(16, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  Result[uint2(id, 0)] = Albedo.SampleLevel(Trilinear, 0.5, 0) * float4(colour, density);
  if (id == 0) Sums[0] += Particles[0].mass * Particles[0].position.y;
}
#endif
