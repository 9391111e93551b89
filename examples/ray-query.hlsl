// -T ps_6_6
// Shadows by inline ray tracing
// A RayQuery is only a number in DXIL, which
// every one of its methods takes.

RaytracingAccelerationStructure Scene;
float3 toSun;

float main(float3 p : POSITION) : SV_Target {
  RayDesc ray = { p, 0.01, toSun, 1000 };

  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  query.TraceRayInline(Scene, 0, 0xff, ray);
  query.Proceed();

  uint status = query.CommittedStatus();
  return status == COMMITTED_NOTHING;
}
