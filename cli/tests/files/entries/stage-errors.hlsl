// RUN: -T lib_6_5
struct V { float4 position : SV_Position; };
[shader("compute")] void no_threads() {}
[shader("geometry")] [maxvertexcount(1)] void short_array(triangle V v[2]) {}
[shader("geometry")] [maxvertexcount(1)] void strips(point V v[1], inout LineStream<V> a, inout LineStream<V> b) {}
[shader("miss")] void copied(V ray) {}
[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void misused(out vertices V v[2], out indices uint2 lines[1]) {
  v[0] = v[1];
  lines[0].x = 0;
}
export void leaks(Texture2D t) {}
