// RUN: -T rootsig_1_1 -E RS
#define RS "CBV(b0), SRV(t0, flags = DATA_STATIC)"
