// RUN: -T rootsig_1_0 -E RS
#define RS "CBV(b0), " \
           "SRV(t0, flags = DATA_STATIC)"
