// RUN: -T lib_6_8
// Every property of a node and of its outputs. A record's vectors and matrices become arrays in their own order.
struct Base { float weight; };
struct [NodeTrackRWInputSharing] Job : Base { row_major float2x2 rows; float2x2 columns; uint2 grid : SV_DispatchGrid; };
struct Item { bool flag; double value; };
groupshared uint scratch[3];

void send(NodeOutput<Item> output, bool flag) {
  GroupNodeOutputRecords<Item> items = output.GetGroupNodeOutputRecords(1);
  items.Get().flag = flag;
  items.OutputComplete();
}

[Shader("node")] [NodeId("Jobs", 2)] [NodeIsProgramEntry] [NodeShareInputOf("Other")] [NodeMaxRecursionDepth(4)]
[NodeLocalRootArgumentsTableIndex(7)] [NodeMaxDispatchGrid(8, 4, 1)] [NumThreads(32, 1, 1)] [WaveSize(32)]
void run(globallycoherent RWDispatchNodeInputRecord<Job> job, uint index : SV_GroupIndex,
         [MaxRecords(5)] [NodeArraySize(3)] [AllowSparseNodes] NodeOutputArray<Item> items,
         [MaxRecordsSharedWith(items)] [UnboundedSparseNodes] [NodeId("Idle", 1)] EmptyNodeOutputArray unused) {
  InterlockedAdd(job.Get().grid.y, 1, scratch[index]);
  InterlockedCompareStoreFloatBitwise(job.Get().weight, 1, 2);
  send(items[scratch[1]], job.Get().rows._12 < job.Get().columns._12);
}
