// RUN: -T lib_6_2 -Fo /dev/null
RWBuffer<float> Out;
export void clear() { Out[0] = 0; }
