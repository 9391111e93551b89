// -T ps_6_6
// Hazards in a pixel shader
// It validates, and may draw noise on some GPUs.
// Each of its three hazards has a one-click fix.

Texture2D Materials[] : register(t0, space1);
Texture2D Detail;
SamplerState Linear;

float4 main(float2 uv : TEXCOORD,
            nointerpolation uint material : MATERIAL,
            float depth : DEPTH) : SV_Target {
  float4 base = Materials[material].Sample(Linear, uv);

  float grain;
  if (depth < 10)
    grain = Detail.Sample(Linear, uv * 16).r;

  return base * (1 - grain);
}
