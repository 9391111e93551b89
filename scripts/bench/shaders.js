// Generated compute shaders, each growing in one direction.

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

const shader = (declarations, body) => `RWStructuredBuffer<float> Out : register(u0);
${declarations}
[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  float x = Out[id];
${body}
  Out[id] = x * 2;
}`;

/** For each direction, the smaller size to measure and the shader of a size. */
export const GROWING = {
  functions: [
    200,
    (n) =>
      shader(
        repeat(n, (i) => `float f${i}(float x) { return sin(x) + ${i}; }`),
        repeat(n, (i) => `x = f${i}(x);`),
      ),
  ],
  statements: [
    1000,
    (n) =>
      shader(
        "",
        repeat(n, (i) => `x = x * x + ${i};`),
      ),
  ],
  resources: [
    100,
    (n) =>
      shader(
        repeat(n, (i) => `Buffer<float> B${i};`),
        repeat(n, (i) => `x += B${i}[id];`),
      ),
  ],
  "unrolled iterations": [500, (n) => shader("", `[unroll] for (int i = 0; i < ${n}; i++) x = sin(x) + i;`)],
  "macro expansions": [
    500,
    (n) =>
      shader(
        "#define SQUARE(a) (a * a)\n#define STEP(k) x = SQUARE(x) + k;",
        repeat(n, (i) => `STEP(${i})`),
      ),
  ],
};

const lightFunction = (i) => `
// Light ${i}, with a shadow and a falloff.
float light${i}(float3 position, float3 normal) {
  float3 toLight = lights[${i % 16}].xyz - position;
  float range = lights[${i % 16}].w + ${i};
  float distance = length(toLight);
  if (distance > range)
    return 0;

  float lambert = saturate(dot(normal, toLight / distance));
  float falloff = 1 - distance / range;
  float shadow = Shadows.SampleLevel(Linear, toLight.xy, 0);
  if (shadow < toLight.z)
    lambert *= 0.25;

  // Squared, so that it fades out smoothly.
  falloff *= falloff;
  return lambert * falloff;
}`;

/** Of 2,000 lines, all of which reach the output. A production shader of that length uses far fewer. */
export const LONG_SHADER = shader(
  `float4 lights[16];\nTexture2D<float> Shadows;\nSamplerState Linear;\n${repeat(100, lightFunction)}`,
  repeat(100, (i) => `  x += light${i}(float3(id, x, 1), float3(0, 1, x));`),
);
