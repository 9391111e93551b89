// RUN: -T ps_6_0 -Od
// The offset, 3, is constant only once a loop that does not use it is unrolled.
Texture2D<float> image;

float main() : SV_Target {
  int offset = 0;
  for (int i = 0; i < 3; i++) offset += i;
  return image.Load(0, offset);
}
