// RUN: -T gs_6_0
// A stream keeps its number and its elements when it is handed to a function.
struct Item { float value : VALUE; };

void emit(inout PointStream<Item> stream, Item item) { stream.Append(item); }

[maxvertexcount(2)]
void main(line Item ends[2], uint id : SV_PrimitiveID, inout PointStream<Item> first, inout PointStream<Item> second) {
  emit(second, ends[id & 1]);
  first.RestartStrip();
}
