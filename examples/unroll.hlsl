// -T cs_6_6
// Unrolling and folding
// Once the loop is unrolled, its table of
// weights becomes constants in the code.

static const float WEIGHTS[5] = {
  0.0625, 0.25, 0.375, 0.25, 0.0625
};

Buffer<float> Signal;
RWBuffer<float> Smooth;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  float sum = 0;
  [unroll] for (uint k = 0; k < 5; k++)
    sum += WEIGHTS[k] * Signal[i + k];
  Smooth[i] = sum;
}
