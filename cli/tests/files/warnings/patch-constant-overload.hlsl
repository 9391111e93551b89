// RUN: -T lib_6_6 -WX -Fo /dev/null
// Only the overloads that give `SV_TessFactor` count, and `-WX` leaves this a warning.
struct Factors { float edges[2] : SV_TessFactor; };
#define HULL [shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]

Factors twice() { return (Factors)1; }
Factors twice(uint id : SV_PrimitiveID) { return (Factors)id; }
HULL [patchconstantfunc("twice")] void reported() {}

float once(float x) { return x; }
Factors once() { return (Factors)1; }
HULL [patchconstantfunc("once")] void passed() {}
