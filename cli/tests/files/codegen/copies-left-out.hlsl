// RUN: -T cs_6_0
// Neither `mesh` nor its copy needs memory, since its buffer and its method only read. `changed` is a real copy.
struct Mesh {
    uint count;
    uint indices[4];
    uint at(uint i) { return indices[i % count]; }
    void grow() { count++; }
    void growTwice() { grow(); grow(); }
};
StructuredBuffer<Mesh> meshes;
RWStructuredBuffer<uint> results;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Mesh mesh = meshes[lane];
    Mesh changed = mesh;
    changed.growTwice();
    results[lane] = mesh.at(lane) + changed.count;
}
