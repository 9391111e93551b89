// RUN: -T ps_6_2
// dxil-spirv fails on a load of which only the status is used.
ByteAddressBuffer Bytes;

float2 main(uint at : AT) : SV_Target {
  uint status;
  float2 value = Bytes.Load<float2>(at, status);
  return CheckAccessFullyMapped(status) ? value : 0;
}
