#pragma once

#define QUANTISE(x, n) (floor((x) * n) / n)

float lambert(float3 normal, float3 light) {
  float3 n = normalize(normal);
  return saturate(dot(n, light));
}
