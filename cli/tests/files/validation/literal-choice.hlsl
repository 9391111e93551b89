// RUN: -T ps_6_0 -Fo /dev/null
// As in DXC, a function of literals is computed in 64 bits, which is valid only if it folds.
float pick(bool first) { return length((first ? 1.5 : 0.5).xx) + sin(first ? 1.5 : 0.5); }

float main(bool b : B) : SV_Target {
    return pick(true) + sqrt(b ? 1.5f : 0.5f)
        + cos(b ? 1.5 : 0.5);
}
