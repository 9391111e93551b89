// RUN: check -T ps_6_0 --json
// Before shader model 6.6 a handle is made in another way.
Texture2D Layers[4] : register(t2);
float4 main(uint layer : LAYER) : SV_Target { return Layers[layer][uint2(0, 0)]; }
