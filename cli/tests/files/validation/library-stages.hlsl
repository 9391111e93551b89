// RUN: -T lib_6_6 -Fo /dev/null
// Each entry is held to its own stage, in the functions that it calls too.
groupshared float Tile[4];
RWBuffer<float> Out;

[noinline] export void share(uint i) {
    Tile[i] = 1;
    GroupMemoryBarrierWithGroupSync();
}

[noinline] export float slope(float x) { return ddx(x); }

[shader("compute")] [numthreads(4, 1, 1)]
void fine(uint i : SV_GroupIndex) { share(i); Out[i] = slope(Tile[0]); }

[shader("vertex")]
float4 wrong(uint i : INDEX) : SV_Position { share(i); return slope(i); }
