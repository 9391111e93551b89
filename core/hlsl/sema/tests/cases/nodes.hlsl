struct Item { uint value; };
struct Grid { uint2 size : SV_DispatchGrid; };
struct Nested { float before; Grid inner; };
struct Twice : Grid { uint again : SV_DispatchGrid; }; // error: entry-parameter
struct Signed { int3 size : SV_DispatchGrid; }; // error: entry-parameter
struct [NodeTrackRWInputSharing] Tracked { uint value; };
struct Empty {};
struct Holder { Texture2D image; };

#define BROADCASTING [Shader("node")] [NumThreads(4, 1, 1)] [NodeDispatchGrid(1, 1, 1)]
#define COALESCING [Shader("node")] [NumThreads(4, 1, 1)] [NodeLaunch("coalescing")]
#define THREAD [Shader("node")] [NodeLaunch("thread")]

// Types.
void scalar(NodeOutput<uint> output); // error: invalid-element
void empty(NodeOutput<Empty> output); // error: invalid-element
void holder(NodeOutput<Holder> output); // error: invalid-element
void coherent(globallycoherent RWThreadNodeInputRecord<Item> input); // error: invalid-modifier
NodeOutput<Item> global; // error: invalid-type

// Attributes of the function.
[Shader("node")] [NodeLaunch("Thread")] void capital() {} // error: invalid-attribute
[Shader("compute")] [NumThreads(1, 1, 1)] [NodeIsProgramEntry] void compute() {} // error: invalid-attribute
[NodeLaunch("thread")] void plain() {} // warning: ignored-attributes
[Shader("node")] [NodeDispatchGrid(1, 1, 1)] void noThreads() {} // error: entry-attribute
[Shader("node")] [NumThreads(1, 1, 1)] void noGrid() {} // error: entry-attribute
[Shader("node")] [NumThreads(1, 1, 1)] [NodeDispatchGrid(0, 1, 1)] void noGroups() {} // error: invalid-attribute
[Shader("node")] [NumThreads(1, 1, 1)] [NodeDispatchGrid(4096, 4096, 1)] void huge() {} // error: invalid-attribute
BROADCASTING [NodeMaxDispatchGrid(1, 1, 1)] void bothGrids() {} // error: invalid-attribute
[NodeDispatchGrid(1, 1, 1)] THREAD void threadGrid() {} // error: invalid-attribute
THREAD [NumThreads(2, 1, 1)] void twoThreads() {} // error: entry-attribute
THREAD [NodeMaxRecursionDepth(33)] void deep() {} // error: invalid-attribute
THREAD uint result() { return 1; } // error: entry-attribute

// A declaration's attributes hold for the definition.
THREAD void declared(uint index : SV_GroupIndex);
void declared(uint index : SV_GroupIndex) {} // error: entry-parameter

// Grids from records.
#define DYNAMIC [Shader("node")] [NumThreads(1, 1, 1)] [NodeMaxDispatchGrid(8, 8, 1)]
DYNAMIC void nested(DispatchNodeInputRecord<Nested> input) {}
DYNAMIC void noField(DispatchNodeInputRecord<Item> input, NodeOutput<Grid> output) {} // error: entry-attribute
DYNAMIC void twice(DispatchNodeInputRecord<Twice> input) {}
DYNAMIC void isSigned(DispatchNodeInputRecord<Signed> input) {}

// Parameters.
THREAD void wrongInput(DispatchNodeInputRecord<Item> input) {} // error: entry-parameter
BROADCASTING void emptyInput(EmptyNodeInput input) {} // error: entry-parameter
COALESCING void twoInputs(EmptyNodeInput first, GroupNodeInputRecords<Item> second) {} // error: entry-parameter
THREAD void records(ThreadNodeOutputRecords<Item> output) {} // error: entry-parameter
THREAD void array(NodeOutput<Item> outputs[2]) {} // error: entry-parameter
BROADCASTING void tracked(DispatchNodeInputRecord<Tracked> input) {} // error: entry-parameter
COALESCING void noGroupId(uint3 id : SV_GroupID) {} // error: entry-parameter
THREAD void limit([MaxRecords(2)] ThreadNodeInputRecord<Item> input) {} // error: invalid-attribute
THREAD void notArray([NodeArraySize(2)] NodeOutput<Item> output) {} // error: invalid-attribute
THREAD void sizes([NodeArraySize(2)] [UnboundedSparseNodes] EmptyNodeOutputArray a) {} // error: invalid-attribute
THREAD void later([MaxRecordsSharedWith(b)] EmptyNodeOutput a, [MaxRecords(2)] EmptyNodeOutput b) {}
THREAD void itself([MaxRecordsSharedWith(a)] EmptyNodeOutput a) {} // error: invalid-attribute
THREAD void both(EmptyNodeOutput a, [MaxRecords(2)] [MaxRecordsSharedWith(a)] EmptyNodeOutput b) {} // error: invalid-attribute

void methods(DispatchNodeInputRecord<Item> one, RWDispatchNodeInputRecord<Item> writable, NodeOutputArray<Item> outputs) {
  writable.Get().value = one.Get().value;
  outputs[1].GetGroupNodeOutputRecords(2)[1] = one.Get();
  one.Get().value = 1; // error: not-assignable
  one[0]; // error: invalid-subscript
  outputs[0] = outputs[1]; // error: not-assignable
  writable.FinishedCrossGroupSharing(); // error: invalid-argument
  Barrier(outputs[0], 0); // error: no-overload
}
