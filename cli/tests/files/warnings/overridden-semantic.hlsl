// RUN: -T ps_6_0 -Fo /dev/null
// Only a field that has a semantic, and is under another in a signature, is reported.
struct Inner { float a : FIRST; float b; };
struct Outer { Inner inner : SECOND; };
struct Plain { float c : THIRD; };

float helper(Plain plain : IGNORED) { return plain.c; }

float4 main(Outer outer, Plain plain) : SV_Target { return outer.inner.a + helper(plain); }
