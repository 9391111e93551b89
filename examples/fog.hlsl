// -T cs_6_6
// A constant buffer, start to end
// Members start as globals, and end as
// rows that are loaded through a handle.

cbuffer Fog : register(b0) {
  float3 colour;
  float density;
  float bands[3];
  float start;
};

Texture2D<float> Depth;
RWTexture2D<float4> Image;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  float far = max(Depth[id] - start, 0);
  float clear = exp2(-density * far);
  float3 haze = colour * bands[id.y % 3];
  float3 lit = Image[id].rgb;
  lit = lerp(haze, lit, clear);
  Image[id] = float4(lit, 1);
}
