// -T cs_6_6
// It validates, and still goes wrong
// Two hazards, each with its causes
// and a fix that one click applies.

Texture2D<float> Layers[] : register(t0);
RWBuffer<float> Out;
groupshared float Tile[64];
cbuffer Edge { float sharpness; };

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint layer = i / 16;
  Tile[i] = Layers[layer][uint2(i, 0)];
  float gap = Tile[i] - Tile[63 - i];
  float near = exp2(-sharpness * abs(gap));
  Out[i] = gap * near;
}
