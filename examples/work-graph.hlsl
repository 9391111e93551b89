// -T lib_6_8
// A work graph
// Nodes send records to one another, and the
// GPU launches each as its records arrive.

Texture2D<float> Depth : register(t0);
RWBuffer<uint> Totals : register(u0);

struct Screen {
  uint2 tiles : SV_DispatchGrid;
};

struct Tile {
  uint2 corner;
  uint size;
};

// A grid of groups for each record.
[Shader("node")]
[NodeLaunch("broadcasting")]
[NodeIsProgramEntry]
[NodeMaxDispatchGrid(64, 64, 1)]
[NumThreads(1, 1, 1)]
void Classify(
    DispatchNodeInputRecord<Screen> screen,
    uint2 id : SV_GroupID,
    [MaxRecords(1)] NodeOutput<Tile> Split,
    [MaxRecords(1)] EmptyNodeOutput Count) {
  bool isSky = Depth[id * 64] == 0;
  Count.ThreadIncrementOutputCount(isSky);

  ThreadNodeOutputRecords<Tile> tile =
      Split.GetThreadNodeOutputRecords(!isSky);
  if (!isSky) {
    tile.Get().corner = id * 64;
    tile.Get().size = 64;
  }
  tile.OutputComplete();
}

// A thread for each record. It feeds itself.
[Shader("node")]
[NodeLaunch("thread")]
[NodeMaxRecursionDepth(3)]
void Split(
    ThreadNodeInputRecord<Tile> input,
    [MaxRecords(4)] [NodeId("Split")]
    NodeOutput<Tile> quarters,
    [MaxRecords(1)] EmptyNodeOutput Count) {
  Tile tile = input.Get();
  uint step = tile.size / 2;
  bool splits =
      GetRemainingRecursionLevels() > 0 &&
      Depth[tile.corner] !=
          Depth[tile.corner + step];
  Count.ThreadIncrementOutputCount(!splits);

  uint count = splits ? 4 : 0;
  ThreadNodeOutputRecords<Tile> parts =
      quarters.GetThreadNodeOutputRecords(count);
  for (uint i = 0; i < count; i++) {
    parts[i].corner = tile.corner +
        step * uint2(i % 2, i / 2);
    parts[i].size = step;
  }
  parts.OutputComplete();
}

// A group for up to 64 records.
[Shader("node")]
[NodeLaunch("coalescing")]
[NumThreads(1, 1, 1)]
void Count(
    [MaxRecords(64)] EmptyNodeInput tiles) {
  InterlockedAdd(Totals[0], tiles.Count());
}
