// RUN: -T vs_6_0
// A lone register holds whatever stage it names. Among several, the stage chooses.
Buffer<float> alone : register(ps, t7);
Buffer<float> chosen : register(ps, t1) : register(vs, t2);

float main() : Value {
    return alone[0] + chosen[0];
}
