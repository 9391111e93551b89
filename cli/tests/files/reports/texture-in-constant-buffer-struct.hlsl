// RUN: run --inputs counting.json -T ps_6_0
// A texture in the struct of a ConstantBuffer takes no room there and is bound as a resource of its own.
struct Material { uint first; Texture1D<float> ramp; uint second; };
ConstantBuffer<Material> material : register(b0);

float2 main() : SV_Target { return float2(material.ramp[1], material.second); }
