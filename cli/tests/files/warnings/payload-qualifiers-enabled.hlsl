// RUN: -T lib_6_6 -enable-payload-qualifiers -WX -Fo /dev/null
// Qualifiers that take effect are not reported.
struct [raypayload] Colour { float a : read(caller) : write(miss); };

[shader("miss")] void sky(inout Colour colour) { colour.a = 1; }
