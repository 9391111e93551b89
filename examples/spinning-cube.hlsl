// -T ps_6_6 -E pixel
// A cube with your texture
// Give Skin an image, pick a tint, and press
// the clock beside the time.

cbuffer Scene { float time; float3 tint; };
Texture2D Skin;
SamplerState Smooth;

struct Corner {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD;
};

float3 turn(float3 p) {
  float s, c;
  sincos(time + 0.4, s, c);
  p.xz = float2(c * p.x - s * p.z, s * p.x + c * p.z);
  p.yz = float2(0.9 * p.y + 0.44 * p.z,
                0.9 * p.z - 0.44 * p.y);
  return p;
}

Corner vertex(
  float3 position : POSITION,
  float3 normal : NORMAL,
  float2 uv : TEXCOORD
) {
  float3 p = turn(position) + float3(0, 0, 5);
  Corner corner;
  corner.position = float4(2.6 * p.xy, p.z - 1, p.z);
  corner.normal = turn(normal);
  corner.uv = uv;
  return corner;
}

float4 pixel(Corner corner) : SV_Target {
  float3 sun = float3(0.48, 0.64, -0.6);
  float light = saturate(dot(corner.normal, sun));
  float3 skin = Skin.Sample(Smooth, corner.uv).rgb;
  return float4(skin * (0.5 * tint + light), 1);
}
