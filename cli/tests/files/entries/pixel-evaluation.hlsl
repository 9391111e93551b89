// RUN: -T ps_6_1
// An evaluated value may be one of two inputs. An array of targets is split, and what is not written is reported.
float centre(float x) { return EvaluateAttributeCentroid(x); }

void main(float2 a : A, nointerpolation uint n : N, bool front : SV_IsFrontFace, out float2 colours[2] : SV_Target1) {
  colours[0] = float2(centre(front ? a.x : a.y), GetAttributeAtVertex(n, 2));
  colours[1].x = EvaluateAttributeSnapped(a.y, int2(1, -1));
}
