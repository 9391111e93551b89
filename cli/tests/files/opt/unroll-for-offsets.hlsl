// RUN: -T ps_6_0
// The first loop must go, as offsets are constants in DXIL. The second has no simple condition, so it may stay.
Texture2D<float> image;
uint count;

float main(int3 at : AT) : SV_Target {
    float sum = 0;
    for (int y = 0; y < 2; y++)
        sum = pow(sum, image.Load(at, int2(0, y)));
    [unroll] for (uint i = 0; i < count && sum < 9; i++)
        sum *= sum;
    return sum;
}
