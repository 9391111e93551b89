// DXC 1.8.2405 made from-dxc.dxil of this, with -T ps_6_0 -HV 2021 -Zi -Qembed_debug.
template <typename T> struct Scaled { T scale; };
struct Material : Scaled<float> { float bias; };
ConstantBuffer<Material> material : register(b0);

float2 main(float2 uv : UV) : SV_Target {
  float x = uv.x * material.scale;
  float y = max(uv.y, material.bias);
  return float2(x, y);
}
