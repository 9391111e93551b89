// -T cs_6_6
// An array runs into its neighbour
// Layers takes t0 to t3, and so Mask's t2.
// Move Mask to t4, or to another space.

Texture2D Layers[4] : register(t0);
Texture2D Mask : register(t2);
RWTexture2D<float4> Image : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  float4 a = Layers[0][id];
  float4 b = Layers[3][id];
  Image[id] = lerp(a, b, Mask[id]);
}
