// The shader of bench-run.js: a ray march of 64 steps, with no early exit.

float Scene(float3 p) {
  float3 cell = frac(p / 2) * 2 - 1;
  float ball = length(float3(cell.x, p.y, cell.z)) - 0.6;
  float3 q = abs(p - float3(0, 0.5, 3)) - 0.5;
  float box = length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0);
  float ground = p.y + 0.8;
#ifdef WAVES
  ground += 0.1 * sin(3 * p.x) * cos(3 * p.z);
#endif
  return min(min(ball, box), ground);
}

float March(float2 uv) {
  float3 direction = normalize(float3(uv.x - 0.5, 0.2 - uv.y, 1));
  float distance = 0;
  [loop] for (int i = 0; i < 64; i++)
    distance += Scene(float3(0, 1.5, -2) + distance * direction);
  return 1 / (1 + 0.1 * distance);
}

float4 Draw(float2 uv : TEXCOORD) : SV_Target {
  return March(uv);
}

RWTexture2D<float4> Picture;

[numthreads(8, 8, 1)] void Fill(uint2 at : SV_DispatchThreadID) {
  Picture[at] = March(at / float2(1920, 1080));
}

RWStructuredBuffer<uint> Words;

// One group marches Words[0] pictures of 256 by 256, so that a driver uses one core too.
[numthreads(256, 1, 1)] void Sum(uint x : SV_GroupIndex) {
  float sum = 0;
  for (uint y = 0; y < 256 * Words[0]; y++)
    sum += March(float2(x, y % 256) / 256);
  InterlockedAdd(Words[1], uint(sum));
}
