// RUN: -T lib_6_6 -Fo /dev/null
// The first payload in code that is emitted gets the one warning.
struct [raypayload] Unused { float a : read(caller) : write(miss); };
struct [raypayload] Colour { float a : read(caller) : write(miss); };
struct [raypayload] Shadow { float a : read(caller) : write(miss); };

static void uncalled(Unused unused) {}
[shader("raygeneration")] void start() { if (false) { Unused unused; } }
[shader("miss")] void sky(inout Colour colour) { colour.a = 1; }
[shader("miss")] void lit(inout Shadow shadow) { shadow.a = 1; }
