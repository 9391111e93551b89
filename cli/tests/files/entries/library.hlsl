// RUN: -T lib_6_7 -exports Renamed,Again=scale;miss;kept
// Exports have DXC's decorated names, and one that reads a computed static needs a constructor.
struct [raypayload] Ray { float depth : read(caller) : write(miss); };
float Factor;
static float doubled = 2 * Factor;
float imported(inout float2 pair, Ray ray);

namespace util { export float scale(float x) { return x * doubled; } }
[noinline] export float kept(float2 pair, Ray ray) { return imported(pair, ray); }
export void dropped() {}
[shader("miss")] void miss(inout Ray ray) { ray.depth = -1; }

TriangleHitGroup Group = { "", "hit" };
