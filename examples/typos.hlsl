// -T ps_6_6
// Mistakes in the source
// Several are found in one run, each marked
// where it is. Mend them one by one.

Texture2D Albedo;
SamplerState Linear;

float4 main(float2 uv : UV) : SV_Target {
  float3 colour = Albedo.Sample(Linear, uv);
  float grey = dot(color, 0.333);
  float fade = smoothstep(0, uv.z, grey);
  return float4(colour * fade, 1);
}
