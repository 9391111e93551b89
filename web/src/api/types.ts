// Generated from core/inspect/src/json by `UPDATE_EXPECT=1 cargo test -p dxilc-compiler`.

export type Language = "hlsl" | "ir" | "container";

export type EntrySuggestion = { name: string,
/**
 * A profile, such as `ps_6_6`.
 */
target: string, };

/**
 * What a container that was compiled with `-Zi` tells of its making.
 */
export type EmbeddedSources = {
/**
 * Paths and their text, the input first.
 */
files: Array<[string, string]>,
/**
 * The flags, without those that name an output.
 */
args: Array<string>, };

/**
 * A range of source text. Columns count UTF-16 code units, as editors in browsers do.
 */
export type Place = { file: string, line: number, column: number, endLine: number, endColumn: number, };

export type Severity = "error" | "warning";

/**
 * Whose fault an error is.
 */
export type Fault = "input" | "unsupported" | "limit";

/**
 * An error or a warning.
 */
export type Finding = {
/**
 * A stable name, such as `binding-overlap`.
 */
code: string, severity: Severity, fault: Fault, message: string,
/**
 * This and the next four are as in `Place`, and absent if the finding has no place.
 */
file: string | null, line: number | null, column: number | null, endLine: number | null, endColumn: number | null, notes: Array<FindingNote>,
/**
 * The rule that is broken, if it is one of the validator's.
 */
rule: Rule | null,
/**
 * The id of the instruction at fault, as in `Listing.instructions`.
 */
instruction: number | null,
/**
 * The id of the first stage that shows it.
 */
firstStage: string | null,
/**
 * Whether a later pass removes its cause, so that it is not in the final verdict.
 */
provisional: boolean, };

export type FindingNote = { message: string, place: Place | null, };

/**
 * A rule of validation.
 */
export type Rule = { code: string,
/**
 * What DXC calls it; empty if DXC has no such rule.
 */
dxcName: string, explanation: string, fix: string,
/**
 * A small input that breaks it, with its flags.
 */
example: string, exampleArgs: string,
/**
 * The picture that shows it best: `registers`, `rootSignature`, `signatures`, `buffers` or `flow`.
 */
picture: string | null, };

export type Summary = { ok: boolean, language: Language,
/**
 * The profile, such as `cs_6_6`, where one is known.
 */
target: string | null,
/**
 * The final verdict: every error and warning.
 */
diagnostics: Array<Finding>,
/**
 * The stages that were reached. A pass that fails is the last.
 */
stages: Array<StageSummary>,
/**
 * The files that were read, the input first. `Listing.sourceFiles` indexes this.
 */
files: Array<string>,
/**
 * The functions of HLSL input that look like entry points, the likeliest first.
 */
entries: Array<EntrySuggestion>, };

export type StageSummary = {
/**
 * The stage's id: its pass's name, with a number where the pass repeats.
 */
name: string,
/**
 * Its pass's name in `-passes`. Null for the stages before the first pass.
 */
pass: string | null, group: StageGroup,
/**
 * What the pass does.
 */
summary: string, changed: boolean, instructions: number,
/**
 * Instructions more than in the stage before.
 */
delta: number, milliseconds: number,
/**
 * The message of the first error that shows first at this stage.
 */
firstError: string | null, };

/**
 * The part of the pipeline that a stage is in.
 */
export type StageGroup = "frontEnd" | "optimizer" | "directX" | "container";

/**
 * The stage for an id, which may be from another release or other flags.
 */
export type StageMatch = { index: number,
/**
 * False if there is no such stage, and this is the nearest.
 */
exact: boolean, };

export type Stage = {
/**
 * The stage's id.
 */
name: string, changed: boolean,
/**
 * The module as text, or at `preprocess` the HLSL. It can be compiled again with `-start-after`.
 */
ir: string,
/**
 * What the stage's pass printed, if it is the printer of an analysis.
 */
printed: string | null,
/**
 * Absent before there is a module, or when its metadata cannot be read.
 */
metadata: Metadata | null, diagnostics: Array<Finding>,
/**
 * What is not legal DXIL yet. It is nobody's fault: later passes remove it.
 */
pending: Array<Pending>, };

export type Pending = {
/**
 * What they are, in the plural, such as "vector instructions".
 */
kind: string, count: number,
/**
 * The id of the stage from which none is left.
 */
removedBy: string | null, };

/**
 * What each line of a stage's `ir` is. Every list but `calls` has an entry for each line.
 */
export type Listing = {
/**
 * The id of the line's instruction, or -1. An instruction keeps its id through all stages.
 */
instructions: Array<number>,
/**
 * The source line that it came from, or 0.
 */
sourceLines: Array<number>,
/**
 * The index in `Summary.files` of that line's file.
 */
sourceFiles: Array<number>,
/**
 * The index in `calls` of the call whose inlining put it here, or -1.
 */
inlinedAt: Array<number>, calls: Array<InlinedCall>, };

export type InlinedCall = {
/**
 * The index in `Summary.files` of the call's file.
 */
file: number, line: number,
/**
 * The index of the call through which this one was itself inlined, which is a lower one; or -1.
 */
inlinedAt: number, };

/**
 * A stage's code in a short form for people, such as `%3 = Sample(Albedo, Linear, %uv.x, %uv.y)`. Handles,
 * constants and inputs are named where they are used, and metadata and declarations are left out.
 */
export type Readable = { text: string, listing: Listing,
/**
 * For each line, the line of `Stage.ir` that it stands for, or 0.
 */
exactLines: Array<number>,
/**
 * In the lines of `text`, if a base was given.
 */
diff: Diff | null,
/**
 * Whether the stage is late enough that this form is the better one to show.
 */
isDefault: boolean, };

/**
 * How a stage's `ir` differs from another's. Lines are matched by identity, so renumbering is no change.
 */
export type Diff = { added: Array<number>,
/**
 * Lines that are in both, with other operands, flags or types.
 */
changed: Array<number>, removed: Array<RemovedLines>, };

export type RemovedLines = {
/**
 * The line that they stood before; one past the last if they stood at the end.
 */
before: number,
/**
 * As they were in the other stage.
 */
lines: Array<string>,
/**
 * The id of each one's instruction, or -1.
 */
instructions: Array<number>, };

/**
 * A line of IR in words.
 */
export type Decoded = {
/**
 * The name of the operation, intrinsic or metadata node.
 */
title: string, help: string, operands: Array<DecodedOperand>, };

export type DecodedOperand = { name: string,
/**
 * As it is written in the line.
 */
text: string,
/**
 * The resource behind a handle, the members in a row, or a number in decimal; otherwise empty.
 */
meaning: string, };

/**
 * The life of an instruction.
 */
export type History = { place: Place | null,
/**
 * Oldest first: the making of each instruction that it came from, its own, and its end.
 */
events: Array<HistoryEvent>, };

export type HistoryEvent = { kind: HistoryEventKind,
/**
 * The id of the stage whose pass did it.
 */
stage: string,
/**
 * The instruction that was made or removed, or that took over.
 */
instruction: number | null,
/**
 * That instruction, or the value that took over, as text.
 */
text: string, };

export type HistoryEventKind = "ancestor" | "made" | "changed" | "removed" | "replaced";

export type Metadata = {
/**
 * Whether this is what the analyses would emit, because `dxil-translate-metadata` has not run yet.
 */
projected: boolean, target: string | null, entries: Array<EntryPoint>, resources: Array<Resource>,
/**
 * The shader flags that are set.
 */
flags: Array<ShaderFlag>,
/**
 * Every `dx.*` node, field by field.
 */
nodes: Array<MetadataField>, };

export type EntryPoint = { name: string,
/**
 * Such as `compute`.
 */
stage: string, threads: [number, number, number] | null, };

export type Resource = {
/**
 * Empty in a container from which names were stripped.
 */
name: string,
/**
 * `SRV`, `UAV`, `CBV` or `Sampler`.
 */
class: string,
/**
 * Such as `StructuredBuffer`.
 */
kind: string, space: number,
/**
 * The first register. Absent where a library leaves it open.
 */
register: number | null,
/**
 * The number of registers. Absent if it is unbounded.
 */
count: number | null,
/**
 * As HLSL writes it, such as `u1` or `t0-t3`.
 */
slot: string, place: Place | null,
/**
 * Whether the stage before lacks it or differs.
 */
changed: boolean, };

export type ShaderFlag = { bit: number, name: string, description: string,
/**
 * What needs it, where that is known.
 */
cause: Place | null, changed: boolean, };

export type MetadataField = { name: string, help: string,
/**
 * In words. Empty for a node.
 */
value: string,
/**
 * Why it does not fit what DXIL expects.
 */
problem: string | null,
/**
 * The line of `ir` with the raw node that holds it. Absent while projected.
 */
line: number | null,
/**
 * Whether it, or a field in it, differs from the stage before.
 */
changed: boolean, fields: Array<MetadataField>, };

/**
 * Static counts of the instructions in the final DXIL, by kind.
 */
export type Counts = {
/**
 * Operators, comparisons, conversions, selects and the mathematical operations that are not transcendental.
 */
arithmetic: number,
/**
 * Trigonometric and hyperbolic functions, exponentials, logarithms and square roots.
 */
transcendental: number,
/**
 * Samples, gathers and queries of the level of detail.
 */
samples: number,
/**
 * From resources, constant buffers, groupshared memory and arrays. A stage's inputs are not counted.
 */
loads: number,
/**
 * To the same. A stage's outputs are not counted.
 */
stores: number, atomics: number,
/**
 * Wave and quad operations.
 */
wave: number, barriers: number,
/**
 * Conditional branches and switches.
 */
branches: number, };

export type Cost = { total: Counts,
/**
 * The most scalar values that are needed at one time.
 */
peakLive: number, peakLiveAt: Place | null,
/**
 * How deeply the loops that were not unrolled nest.
 */
loopDepth: number, groupsharedBytes: number,
/**
 * The local and static arrays that stay in memory, because an index into them is not constant.
 */
indexedArrays: Array<IndexedArray>,
/**
 * The lines that cost something, by file and line.
 */
lines: Array<LineCost>,
/**
 * The functions of the source that have code, in the order of the source.
 */
functions: Array<FunctionCost>,
/**
 * What the numbers are and are not, to be shown with them.
 */
note: string, };

export type LineCost = { file: string, line: number,
/**
 * The function that the line is in.
 */
function: string,
/**
 * With the calls that were inlined on this line.
 */
counts: Counts,
/**
 * Without them. These add up to the total.
 */
own: Counts,
/**
 * The deepest loop that the line's code is in.
 */
loopDepth: number,
/**
 * The most values that are live in the line's code.
 */
live: number, };

export type FunctionCost = { name: string, place: Place | null,
/**
 * Of all its copies, with what they call.
 */
counts: Counts,
/**
 * Without what they call.
 */
own: Counts,
/**
 * At how many calls it was inlined; 1 for an entry point.
 */
copies: number, };

export type IndexedArray = { name: string, bytes: number, place: Place | null, };

/**
 * Code that validates, and can still misbehave on some GPU. It is no warning, and fails no compile.
 */
export type Hazard = {
/**
 * `missing-nonuniform`, `divergent-barrier`, `divergent-derivative`, `groupshared-race`, `out-of-bounds` or
 * `uninitialized-read`.
 */
code: string,
/**
 * The kind of hazard in a few words.
 */
title: string, message: string,
/**
 * This and the next two are those of `place`. A container has places only with debug information.
 */
file: string | null, line: number | null, column: number | null, place: Place | null,
/**
 * The id of the instruction in the last stage, where there is one.
 */
instruction: number | null,
/**
 * From the symptom back to its root, and then the calls that lead to the symptom.
 */
causes: Array<Cause>,
/**
 * How to mend it, in words.
 */
advice: string, fix: Fix | null, };

export type Cause = { message: string, place: Place | null, };

export type Fix = { title: string,
/**
 * In the order of the text. They do not overlap.
 */
edits: Array<TextEdit>, };

export type TextEdit = {
/**
 * What to replace. It is empty for an insertion, and may be in an included file.
 */
place: Place, text: string, };

/**
 * Which threads are sure to have the same value.
 */
export type Uniformity = { level: UniformityLevel,
/**
 * The same in a sentence.
 */
summary: string,
/**
 * Of the value.
 */
place: Place | null,
/**
 * Why no more threads are, back to the root.
 */
causes: Array<Cause>, };

/**
 * The widest set of threads that are sure to agree.
 */
export type UniformityLevel = "uniform" | "group" | "wave" | "quad" | "divergent";

/**
 * How a shader B differs from a shader A.
 */
export type Comparison = {
/**
 * A line for each difference in what an application must supply or a device support.
 */
interface: Array<string>,
/**
 * A line for each resource or member that has another name in the same place. It is no such difference.
 */
renamed: Array<string>, results: Verdict,
/**
 * The first value that differs, or how much agrees, or why the two were not run.
 */
resultsDetail: string, firstDifference: ValueDifference | null,
/**
 * Of A and of B. Null for one that did not compile.
 */
cost: [Cost | null, Cost | null],
/**
 * All of the code of both, by source line.
 */
code: Array<CodeSection>, };

export type ValueDifference = {
/**
 * As in `ValueRow`.
 */
label: string,
/**
 * In the shader's own words, such as `Out[3].x`.
 */
name: string,
/**
 * In decimal, or `not written`.
 */
a: string, b: string,
/**
 * The seed of the inputs that show it.
 */
seed: number | null, };

/**
 * The code of one source line of A, and of the line that it became in B. Code from no line, and all code where the
 * lines of the two cannot be matched, is in a section with neither.
 */
export type CodeSection = { a: SourceLine | null, b: SourceLine | null, changed: boolean, rows: Array<CodeRow>, };

export type SourceLine = { file: string, line: number,
/**
 * Empty where the source is not at hand.
 */
text: string, };

export type CodeRow = { a: CodeLine | null, b: CodeLine | null,
/**
 * Whether both are there, and differ at most in the names of results.
 */
same: boolean, };

export type CodeLine = {
/**
 * As in `Readable`.
 */
text: string,
/**
 * Its id in the last stage.
 */
instruction: number, };

export type Pictures = { buffers: Array<BufferLayout>,
/**
 * By class, space and register, with the dropped ones last.
 */
registers: Array<Register>, rootSignatures: Array<RootSignature>, signatures: Array<SignatureGrid>, };

/**
 * A constant buffer, or one element of a structured buffer.
 */
export type BufferLayout = { name: string,
/**
 * `cbuffer`, `tbuffer` or `structured`.
 */
kind: string, size: number,
/**
 * The members and the padding between them, by offset. No cell crosses a multiple of 16 bytes.
 */
cells: Array<LayoutCell>,
/**
 * Whether `cells` stops before the end of a very large buffer.
 */
truncated: boolean,
/**
 * Declarations with the same offsets, to copy.
 */
cpp: string, rust: string, };

export type LayoutCell = {
/**
 * Such as `lights[1].colour`. Empty for padding.
 */
name: string,
/**
 * The HLSL type. Empty for padding.
 */
typeName: string, offset: number, size: number,
/**
 * Which member of the buffer it belongs to, so that one colour can serve each.
 */
member: number | null, };

export type Register = { resource: Resource,
/**
 * Whether the compiler chooses the register.
 */
automatic: boolean,
/**
 * The id of the stage that dropped it as unused, if that has happened yet.
 */
droppedBy: string | null,
/**
 * The names of the resources that share a register with it, or of the first eight.
 */
overlaps: Array<string>, };

export type RootSignature = {
/**
 * The name of the entry point, or of the subobject.
 */
entry: string,
/**
 * `global` or `local` for a library's subobject, which only a state object ties to shaders.
 */
subobject: string | null, version: string, flags: Array<string>,
/**
 * In DWORDs.
 */
cost: number, budget: number,
/**
 * The root parameters in order, then the static samplers.
 */
parameters: Array<RootParameter>,
/**
 * The resources that nothing covers.
 */
uncovered: Array<string>, };

export type RootParameter = {
/**
 * Its place among the root parameters. Absent for a static sampler.
 */
index: number | null,
/**
 * `table`, `constants`, `descriptor` or `static sampler`.
 */
kind: string,
/**
 * In the root signature language.
 */
text: string, visibility: string, cost: number,
/**
 * The names of the resources that it covers.
 */
covers: Array<string>, place: Place | null, };

export type SignatureGrid = { entry: string,
/**
 * `input`, `output` or `patch constant`.
 */
kind: string, elements: Array<SignatureElement>, };

export type SignatureElement = {
/**
 * With its first index, such as `TEXCOORD1`.
 */
semantic: string, systemValue: boolean, component: string, interpolation: string, stream: number,
/**
 * The top left corner in the grid of four columns. Absent if it takes no register.
 */
row: number | null, column: number | null, rows: number, columns: number,
/**
 * A bit for each of its own columns that the code reads or writes.
 */
used: number, };

/**
 * Whether a vertex shader gives all that a pixel shader takes.
 */
export type Linkage = { vertex: string, pixel: string, ok: boolean, rows: Array<LinkageRow>,
/**
 * Why the two could not be compared, such as an error in one of them.
 */
error: string | null, };

export type LinkageRow = { semantic: string,
/**
 * Register, components and type on each side, such as `r1.xy float`.
 */
output: string | null, input: string | null, problem: string | null, };

export type FlowGraph = { function: string,
/**
 * Whether its blocks are the nodes of a work graph, and its edges their outputs.
 */
isWorkGraph: boolean, blocks: Array<FlowBlock>, };

export type FlowBlock = { label: string,
/**
 * The line of `ir` on which it starts.
 */
line: number,
/**
 * A block's number of instructions, or a node's launch type.
 */
note: string, edges: Array<FlowEdge>, };

export type FlowEdge = {
/**
 * An index into the function's blocks.
 */
to: number,
/**
 * `true`, `false`, a case's value, `default`, an output's limit on records, or empty.
 */
label: string,
/**
 * Whether it goes back to the head of a loop, or from a node to itself.
 */
back: boolean, };

export type Container = { size: number,
/**
 * In hexadecimal.
 */
digest: string, digestOk: boolean,
/**
 * False if the digest is all zeros, as a compiler leaves it when no validator ran.
 */
signed: boolean, parts: Array<ContainerPart>, };

export type ContainerPart = {
/**
 * Its four characters, such as `PSV0`.
 */
name: string, help: string, offset: number, size: number,
/**
 * Names and values.
 */
fields: Array<[string, string]>, };

export type Reflection = {
/**
 * The profile, such as `cs_6_6`.
 */
target: string | null, entries: Array<EntryPoint>,
/**
 * The resources that must be bound.
 */
resources: Array<Resource>,
/**
 * The constant, texture and structured buffers among them. One whose layout was stripped is not here.
 */
buffers: Array<ReflectedBuffer>,
/**
 * Each type once. `ReflectedVariable.type` and `ReflectedType.element` are indices into this.
 */
types: Array<ReflectedType>, signatures: Array<SignatureGrid>,
/**
 * The counts of instructions that are not zero, by DXC's names for them, such as `insts` and `tex_norm`.
 */
counts: { [key in string]: number }, };

export type ReflectedBuffer = {
/**
 * That of its resource.
 */
name: string,
/**
 * `CBuffer`, `TBuffer` or `StructuredBuffer`.
 */
kind: string,
/**
 * In bytes: of whole rows, or for a structured buffer of one element.
 */
size: number,
/**
 * A structured buffer has one, named `$Element`, and a `ConstantBuffer<T>` one with its own name.
 */
variables: Array<ReflectedVariable>, };

/**
 * A variable in a buffer, or a member of a struct.
 */
export type ReflectedVariable = { name: string,
/**
 * In bytes, from the start of the buffer or the struct.
 */
offset: number, type: number,
/**
 * Whether the code reads it. Absent for a member of a struct.
 */
used: boolean | null,
/**
 * The lowest bit and the width of a bit-field.
 */
bits: [number, number] | null, };

export type ReflectedType = {
/**
 * As in HLSL, such as `float3x4` or `Light[4]`.
 */
name: string,
/**
 * `scalar`, `vector`, `rowMajor`, `columnMajor`, `array` or `struct`.
 */
kind: string,
/**
 * In bytes, without the padding of its last row.
 */
size: number,
/**
 * Of a scalar, vector or matrix: how each number is stored, such as `f32` or `u32`.
 */
component: string | null, rows: number | null, columns: number | null,
/**
 * Of an array.
 */
element: number | null, length: number | null,
/**
 * The bytes between the elements of an array, or between the vectors of a matrix.
 */
stride: number | null, members: Array<ReflectedVariable>, };

export type Run = {
/**
 * Why the shader did not run to its end. The rest is then empty.
 */
error: Finding | null,
/**
 * In hexadecimal by label: each UAV that was given, and each scalar that was written to any other.
 */
results: { [key in string]: string },
/**
 * For each of those labels, `f16`, `f32`, `f64` or `int`.
 */
types: { [key in string]: string },
/**
 * The generated values that the shader read. To change one, put its key in the inputs' `values`.
 */
inputs: Array<ValueTable>,
/**
 * What the shader wrote.
 */
outputs: Array<ValueTable>,
/**
 * If the inputs ask for one, and this is a pixel shader.
 */
picture: Picture | null,
/**
 * Each render target and the depth, if the inputs ask for a picture, and then each slice of each `RWTexture`.
 */
pictures: Array<Image>,
/**
 * By slot, how many written scalars are past the limit on those that `results` lists.
 */
unlisted: { [key in string]: number },
/**
 * What the threads did wrong. The run goes on past each.
 */
faults: Array<RunFault>,
/**
 * The text of each `printf`, in the order of running.
 */
printed: Array<string>,
/**
 * If the inputs have `markNonFinite`.
 */
nonFinite: NonFinite | null, };

/**
 * A picture with its exact values.
 */
export type Image = {
/**
 * A semantic such as `SV_Target1`, or a texture's name with any slice.
 */
name: string,
/**
 * Of a texture, such as `u1 space0`. Empty for an output.
 */
slot: string, width: number, height: number,
/**
 * How many of red, green, blue and alpha it has.
 */
channels: number, numbers: Numbers,
/**
 * Four little-endian 32-bit numbers for each pixel, by rows from the top.
 */
texels: Uint8Array<ArrayBuffer>,
/**
 * For each pixel 1, or 0 if it was discarded or never written.
 */
drawn: Uint8Array<ArrayBuffer>, };

export type Numbers = "float" | "srgb" | "uint" | "sint";

/**
 * The resources that a shader uses, and what the inputs make of them.
 */
export type BoundResources = {
/**
 * Why the inputs cannot be bound. The resources are then listed as if none were given.
 */
error: Finding | null, resources: Array<BoundResource>, };

export type BoundResource = {
/**
 * What a binding's `name` must be. Of an array, the first few elements are listed.
 */
name: string,
/**
 * Such as `t0 space0`.
 */
slot: string,
/**
 * As in HLSL, such as `Texture2D<float4>`.
 */
typeName: string, role: Role, isWritable: boolean,
/**
 * Whether it is an array, a volume or a cube.
 */
hasSlices: boolean,
/**
 * What is bound, in words. Empty if it is generated.
 */
summary: string,
/**
 * The first slice of a given texture, scaled down.
 */
preview: Image | null,
/**
 * The fields of a given buffer. To change one, put its key in the inputs' `values`.
 */
contents: ValueTable | null, };

export type Role = "constants" | "buffer" | "texture" | "sampler";

/**
 * The scalar, vector or matrix in a constant or structured buffer that a value is part of.
 */
export type Member = {
/**
 * Such as `lights[1].colour`. Empty if it is the whole element.
 */
name: string,
/**
 * Such as `float3`.
 */
typeName: string,
/**
 * Its index in a structured buffer.
 */
element: number | null,
/**
 * Its rows and columns.
 */
size: [number, number],
/**
 * The value's row and column.
 */
position: [number, number], };

/**
 * The values of one resource, or of a stage's inputs or outputs.
 */
export type ValueTable = { name: string,
/**
 * Such as `u1 space0`. Empty for a stage's inputs and outputs.
 */
slot: string, rows: Array<ValueRow>,
/**
 * How many more rows there are than are listed.
 */
omitted: number, };

export type ValueRow = {
/**
 * Its binding and address, such as `b0 space0 +4`.
 */
label: string,
/**
 * The names of its table and its own. Unlike the label, it stays when the source moves the value.
 */
key: string,
/**
 * In the shader's own words, such as `[3].colour.x`.
 */
name: string, member: Member | null,
/**
 * Such as `f32` or `u32`.
 */
typeName: string,
/**
 * In decimal.
 */
value: string,
/**
 * Where the source declares no type and `value` is negative, the same bits read as unsigned.
 */
unsigned: string | null,
/**
 * Whether it is the one in the inputs' `values`.
 */
given: boolean,
/**
 * Why the one in the inputs' `values` was not used.
 */
refusal: string | null, };

export type Picture = {
/**
 * The output that is drawn: the first render target, or else the depth. Empty if there are no outputs.
 */
output: string, width: number, height: number,
/**
 * Red, green, blue and alpha for each pixel, by rows from the top. Only a discarded pixel is transparent.
 */
rgba: Array<number>, };

/**
 * How a stage's results compare with those of the stage before it.
 */
export type StageCheck = { verdict: Verdict,
/**
 * The first difference, or why the stage did not run.
 */
detail: string, };

export type Verdict = "same" | "different" | "notRun";

/**
 * One thread's way through the source.
 */
export type Recording = {
/**
 * Why the thread did not run to its end. The steps up to there are kept.
 */
error: Finding | null, steps: Array<DebugStep>,
/**
 * Each value that a variable has at some step.
 */
values: Array<DebugValue>,
/**
 * Each instruction that the thread ran, in order. Empty for the source as it is written.
 */
instructions: Array<InstructionValue>,
/**
 * The text of each `printf` of this thread.
 */
printed: Array<string>, firstNaN: Culprit | null, firstInfinity: Culprit | null,
/**
 * Those of the thread's group, and of the groups before it if they had to run.
 */
faults: Array<RunFault>,
/**
 * Whether steps or instructions were left out, past a limit.
 */
truncated: boolean, };

/**
 * One statement, before it runs.
 */
export type DebugStep = { file: string, line: number, column: number,
/**
 * The statement, up to the end of its first line.
 */
text: string, function: string,
/**
 * How many calls are under way. 0 in the entry point.
 */
depth: number,
/**
 * The index of the step that made the innermost of them.
 */
caller: number | null,
/**
 * How often the thread has been at this statement before.
 */
visit: number,
/**
 * The variables in scope, as indices into `values`.
 */
variables: Array<number>,
/**
 * Those that the statement changed, as it left them. A result has the name `return`.
 */
assigned: Array<number>,
/**
 * The index in `instructions` of the first that runs from here on.
 */
firstInstruction: number,
/**
 * How many texts have been printed before it.
 */
printed: number, };

export type DebugValue = { name: string, typeName: string,
/**
 * Such as `(0.5, 1)` or `{ range: NaN }`.
 */
text: string, value: unknown,
/**
 * Whether the passes have left nothing of it here.
 */
removed: boolean, };

export type InstructionValue = {
/**
 * Its id, as in `Listing.instructions`.
 */
instruction: number,
/**
 * Its line in the stage's text.
 */
line: number,
/**
 * Empty if it has no result.
 */
value: string, };

/**
 * The operation that first made a NaN or an infinity.
 */
export type Culprit = { file: string, line: number, column: number,
/**
 * The index of its step.
 */
step: number | null,
/**
 * Such as `sqrt(-0.25) = NaN`.
 */
operation: string, };

/**
 * Something that a run did wrong.
 */
export type RunFault = {
/**
 * `out-of-bounds`, `uninitialized-read`, `race` or `divergent-barrier`.
 */
code: string, message: string,
/**
 * Empty, with the line and the column 0, in a container without debug information.
 */
file: string, line: number, column: number,
/**
 * The first thread that did it.
 */
thread: [number, number, number],
/**
 * How often it was done there.
 */
count: number, };

/**
 * Each lane of a thread's wave, at one of that thread's steps.
 */
export type Wave = { error: Finding | null, lanes: Array<WaveLane>, };

export type WaveLane = { thread: [number, number, number], state: LaneState,
/**
 * The step's variables. An inactive lane has them as it last left them.
 */
variables: Array<DebugValue>, };

export type LaneState = "active" | "inactive" | "helper";

/**
 * The pixels, or the threads by x and y, whose arithmetic gave a NaN or an infinity.
 */
export type NonFinite = { width: number, height: number,
/**
 * By rows from the top: 1 for a NaN, plus 2 for an infinity.
 */
marks: Array<number>, };

export type Reference = { version: string,
/**
 * Every profile that `-T` takes.
 */
targets: Array<string>, flags: Array<Term>,
/**
 * In the order of the pipeline, each once.
 */
passes: Array<Term>,
/**
 * HLSL's intrinsic functions.
 */
intrinsics: Array<Term>,
/**
 * The methods of HLSL's objects.
 */
methods: Array<Term>,
/**
 * The types of those objects.
 */
types: Array<Term>, semantics: Array<Term>, operations: Array<Operation>, rules: Array<Rule>,
/**
 * DXC's names for the validator's rules that we do not check.
 */
missingRules: Array<string>, };

export type Term = { name: string,
/**
 * A signature or the name of a value, where there is one.
 */
detail: string, help: string, };

/**
 * A DXIL operation.
 */
export type Operation = { opcode: number, name: string,
/**
 * The function that it is called through, such as `dx.op.unary`.
 */
function: string, operands: Array<string>, overloads: Array<string>,
/**
 * The first shader model that has it.
 */
since: string,
/**
 * Empty if every stage may use it.
 */
stages: Array<string>, help: string, };

/**
 * What a run starts from: the JSON of `dxilc run --inputs`.
 */
export type Inputs = {
/**
 * The thread groups of a compute shader. One by default.
 */
dispatch?: [number, number, number],
/**
 * 32 by default. A `WaveSize` attribute overrules it.
 */
waveSize?: number,
/**
 * How many times a vertex or domain shader runs. 4 by default.
 */
vertices?: number,
/**
 * How many primitives a geometry shader is given, or patches a hull shader. 2 by default.
 */
primitives?: number,
/**
 * Draws a pixel shader over this width and height, with each input's x and y going from 0 to 1 across it.
 */
picture?: [number, number],
/**
 * Draws only this part of the picture: x, y, width and height.
 */
region?: [number, number, number, number],
/**
 * Draws only every so many pixels each way, for a first look. Derivatives then span that many.
 */
stride?: number,
/**
 * Draws the picture on the triangles of a vertex or mesh shader.
 */
draw?: Draw,
/**
 * Draws an expression in place of the outputs.
 */
watch?: Watch,
/**
 * Finds the pixels or threads whose arithmetic gives a NaN or an infinity.
 */
markNonFinite?: boolean,
/**
 * What ray queries search. By default a floor, a pyramid, a pane and a box.
 */
scene?: Array<SceneInstance>,
/**
 * Generates whatever is not given. Without it, using a resource that has no binding is an error.
 */
seed?: number,
/**
 * The budget of a thread group: about the scalar operations of all its threads together.
 */
steps?: number, bindings?: Array<InputBinding>,
/**
 * The files that bindings name. The command line reads those that are not here from disk.
 */
files?: Record<string, Uint8Array | string>,
/**
 * Leaves out `Run.results`, `Run.types` and `Run.picture`, which for a large run take longer than it does.
 */
brief?: boolean,
/**
 * Numbers that stand in for generated ones, by the `key` or the `label` of a row in `Run.inputs`.
 */
values?: Record<string, number | string>, };

/**
 * The contents of one register, or a sampler's state.
 */
export type InputBinding = {
/**
 * Such as `u1`.
 */
slot?: string, space?: number,
/**
 * In place of `slot`, the resource's name in the source, such as `Albedo` or `Layers[2]`.
 */
name?: string,
/**
 * Whether to pass over the binding if the shader has no resource of that name.
 */
optional?: boolean,
/**
 * The type of one channel, such as `f32`.
 */
type?: string, channels?: number,
/**
 * In place of `type` and `channels`, a `DXGI_FORMAT` such as `R8G8B8A8_UNORM`.
 */
format?: string,
/**
 * Little-endian bytes.
 */
hex?: string,
/**
 * Numbers of `type`, or else elements by their fields.
 */
data?: unknown[] | Record<string, unknown>,
/**
 * An image, a table in CSV or JSON, or plain bytes.
 */
file?: string,
/**
 * An image for each slice or face.
 */
files?: Array<string>,
/**
 * How many elements a buffer with no contents has. They are zeros.
 */
count?: number, width?: number, height?: number,
/**
 * How many slices an array or a volume has. One image is cut into so many.
 */
slices?: number,
/**
 * How many mip levels. Those that the contents lack are made.
 */
mips?: number,
/**
 * Whether an image's bytes are sRGB.
 */
srgb?: boolean,
/**
 * For a texture in a descriptor heap, which has no declaration to say so.
 */
shape?: "flat" | "cube" | "volume", filter?: "point" | "linear", minFilter?: InputBinding["filter"], magFilter?: InputBinding["filter"], mipFilter?: InputBinding["filter"], maxAnisotropy?: number, reduction?: "average" | "minimum" | "maximum", address?: "wrap" | "mirror" | "clamp" | "border" | "mirrorOnce", addressU?: InputBinding["address"], addressV?: InputBinding["address"], addressW?: InputBinding["address"], mipLodBias?: number, comparison?: "never" | "less" | "equal" | "lessEqual" | "greater" | "notEqual" | "greaterEqual" | "always", border?: [number, number, number, number], minLod?: number, maxLod?: number, };

/**
 * The shader that feeds a pixel shader, and what it draws.
 */
export type Draw = {
/**
 * A vertex or mesh shader in the same file.
 */
entry: string,
/**
 * A vertex shader's shape, with `POSITION`, `NORMAL`, `TANGENT`, `TEXCOORD` and `COLOR`. A sphere by default.
 */
mesh?: Shape,
/**
 * In place of a shape: by semantic, a row of numbers for each vertex.
 */
attributes?: { [key in string]: Array<Array<number>> },
/**
 * Three for each triangle. By default the vertices are taken in order.
 */
indices?: Array<number>, };

export type Shape = "sphere" | "cube" | "quad";

/**
 * An expression to draw in place of the outputs.
 */
export type Watch = {
/**
 * HLSL, for a scalar or a vector.
 */
expression: string,
/**
 * It is evaluated before the first statement that starts on this line.
 */
line: number,
/**
 * The main file by default.
 */
file?: string,
/**
 * Which of a thread's visits to the statement counts, from 0. The last by default.
 */
visit?: number, };

/**
 * An instance in the scene. Its triangles are its first geometry, and its boxes the next.
 */
export type SceneInstance = {
/**
 * The corners of each triangle, clockwise as seen from its front.
 */
triangles?: Array<[[number, number, number], [number, number, number], [number, number, number]]>,
/**
 * The least and the greatest corner of each procedural primitive.
 */
boxes?: Array<[[number, number, number], [number, number, number]]>,
/**
 * From the instance's space to the world's, as three rows.
 */
transform?: [[number, number, number, number], [number, number, number, number], [number, number, number, number]],
/**
 * True by default.
 */
opaque?: boolean, id?: number,
/**
 * 255 by default.
 */
mask?: number, hitGroup?: number, };

/**
 * A question to a trace, such as `{"kind": "diff", "stage": 3, "base": 2}`. `stage` and `base` index
 * `Summary.stages`, and lines count from 1.
 */
export type Query = { "kind": "find", id: string, } | { "kind": "stage", stage: number, } | { "kind": "listing", stage: number, } | { "kind": "diff", stage: number, base: number, } | { "kind": "decode", stage: number, line: number, } | { "kind": "history", instruction: number, } | { "kind": "pictures", stage: number, } | { "kind": "flow", stage: number, } | { "kind": "readable", stage: number, base: number | null, } | { "kind": "cost", } | { "kind": "debug", stage: number | null, inputs: Inputs, thread: [number, number, number], } | { "kind": "wave", stage: number | null, inputs: Inputs, thread: [number, number, number], step: number, } | { "kind": "hazards", } | { "kind": "uniformity", stage: number, instruction: number, } | { "kind": "uniformityAt", file: string, line: number, column: number, } | { "kind": "reflection", } | { "kind": "container", };

/**
 * The type of the answer to each kind of query.
 */
export type Answers = { find: StageMatch, stage: Stage, listing: Listing, diff: Diff, decode: Decoded, history: History, pictures: Pictures, flow: Array<FlowGraph>, readable: Readable, cost: Cost, debug: Recording, wave: Wave, hazards: Array<Hazard>, uniformity: Uniformity, uniformityAt: Uniformity, reflection: Reflection, container: Container, };
