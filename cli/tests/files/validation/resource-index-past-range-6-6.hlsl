// RUN: -T ps_6_6 -E main -Fo /dev/null
// A constant index past the end of a resource array is an error in shader model 6.6 as in 6.5, as it names a register outside the binding; DXC 1.8 gets it wrong and reads another element.
Texture2D<float4> cascades[4] : register(t2);

float4 fetch(uint cascade) { return cascades[cascade].Load(0); }

float4 main() : SV_Target {
  return fetch(7);
}
