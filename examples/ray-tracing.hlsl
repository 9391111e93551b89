// -T lib_6_6
// A ray-tracing library
// Three shaders in one module, each with an
// entry in dx.entryPoints.

struct Payload {
  float3 colour;
};

typedef BuiltInTriangleIntersectionAttributes
  Hit;

RaytracingAccelerationStructure Scene
  : register(t0);
RWTexture2D<float4> Image : register(u0);

[shader("raygeneration")]
void camera() {
  uint2 pixel = DispatchRaysIndex().xy;
  float2 size = DispatchRaysDimensions().xy;

  RayDesc ray;
  ray.Origin = float3(0, 0, -2);
  ray.Direction = float3(pixel / size - 0.5, 1);
  ray.TMin = 0;
  ray.TMax = 100;

  Payload p = { float3(0, 0, 0) };
  TraceRay(Scene, 0, 0xff, 0, 1, 0, ray, p);
  Image[pixel] = float4(p.colour, 1);
}

[shader("closesthit")]
void surface(inout Payload p, Hit hit) {
  float3 c = float3(hit.barycentrics, 1);
  p.colour = c / RayTCurrent();
}

[shader("miss")]
void sky(inout Payload p) {
  p.colour = saturate(WorldRayDirection());
}
