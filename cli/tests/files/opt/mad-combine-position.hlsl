// RUN: trace -T vs_6_0 --stage mad-combine --readable
// The translation is added last, as it is in a shader whose position comes with its `w`.
float2x3 transform;
float4 main(float2 position : P) : SV_Position { return mul(transform, float3(position, 1)).xyyy; }
