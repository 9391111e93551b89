// RUN: -T cs_6_0
RWStructuredBuffer<uint> queues[] : register(u2);
RWStructuredBuffer<uint> late : register(u9);

[numthreads(1, 1, 1)]
void main() {
  late[queues[0].IncrementCounter()] = 1;
  late[queues[1].DecrementCounter()] = 2;
}
