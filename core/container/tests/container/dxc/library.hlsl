// dxc -T lib_6_3 -Qstrip_reflect library.hlsl -Fo library.dxil
struct Payload { float4 color; };
RWStructuredBuffer<float> log : register(u2);
GlobalRootSignature root = { "UAV(u2)" };
TriangleHitGroup group = { "", "hit" };
SubobjectToExportsAssociation association = { "root", "hit;miss" };
RaytracingShaderConfig config = { 16, 8 };

float shade(float x);

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  payload.color.x = shade(attributes.barycentrics.x);
}

[shader("miss")]
void miss(inout Payload payload) { log[log.IncrementCounter()] = WaveActiveSum(RayTMin()); }
