// RUN: -T lib_6_6
// The names and the types of these functions are those that DXC 1.8.2405 gives them.
struct Payload { float2x3 basis; float1 weight; bool2x2 signs; float2x2 list[2]; };
template<typename T, int N, bool B> struct Box { T value; };

float3x2 imported(float2x3 a, inout float2x2 b, float1 c, Payload d);

export float2x3 matrices(float2x3 a, inout float2x3 b, out row_major uint2x2 c) {
  c = 1;
  b[1][0] = 2;
  return a;
}

export float1 ones(float1 a, inout float1 b, float1x1 c, bool2x2 d, float2x2 e[2]) {
  b += 1;
  return d[1][0] ? a + c : e[1][1][0];
}

export float boxes(Box<int, -3, true> a, Box<Box<int, 20, true>, 0, false> b) { return a.value; }

[shader("miss")] void miss(inout Payload payload) {
  payload.basis[1][0] = payload.weight + payload.list[1][0][1];
  payload.weight = imported(1, payload.list[0], 2, payload)[2][0];
}
