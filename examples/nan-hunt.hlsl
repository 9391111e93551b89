// -T ps_6_6
// Hunt down a NaN
// The magenta pixels made a NaN. Click one:
// the debugger names the operation at fault.
// Step back to see why, then mend it
// with saturate() around the dot product.

float Highlight(float3 normal, float3 toLight) {
  float3 toEye = float3(0, 0, -1);
  float3 bounced = reflect(-toEye, normal);
  float facing = dot(bounced, toLight);
  return pow(facing, 12.5);
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
  float2 p = (uv - 0.5) * float2(2.5, -2.5);
  float3 colour = lerp(0.5, 0.8, uv.y);
  float inside = 1 - dot(p, p);
  if (inside > 0) {
    float3 normal = float3(p, -sqrt(inside));
    float3 toLight = normalize(float3(-1, 2, -2));
    float diffuse = saturate(dot(normal, toLight));
    colour = float3(0.9, 0.35, 0.2);
    colour *= 0.35 + 0.65 * diffuse;
    colour += Highlight(normal, toLight);
  }
  return float4(colour, 1);
}
