//! The name, type and meaning of every operand of every `dx.*` node.
//!
//! The encoder takes integer widths from here, the decoder its checks, and the page its labels and help.

use dxil::flags::FLAGS;
use dxil::node::{IoFlags, Launch};
use dxil::resource::{ComponentType, FeedbackKind, ResourceKind, SamplerKind};
use dxil::semantic::Semantic;
use dxil::signature::Interpolation;
use dxil::target::ShaderStage;
use shader::{
    Domain, InputPrimitive, MeshTopology, Partitioning, PayloadStage, SubobjectKind, TessellatorOutput, Topology,
};

use crate::schema::Kind::{Array, Code, Float, Int, Mask, Signed, Symbol, Text, Type, Unknown};
use crate::schema::{Field, Kind, Node, Rest, field, list, record, tags};

/// The tags of an entry's properties.
pub mod entry_tag {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const AUTO_BINDING_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const LAUNCH: u32 = 13;
    pub const PROGRAM_ENTRY: u32 = 14;
    pub const NODE_ID: u32 = 15;
    pub const ROOT_ARGUMENTS: u32 = 16;
    pub const SHARES_INPUT_OF: u32 = 17;
    pub const GRID: u32 = 18;
    pub const MAX_RECURSION: u32 = 19;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const MAX_GRID: u32 = 22;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

/// The tags of a node's input or output.
pub mod node_io_tag {
    pub const TARGET: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const SHARES_LIMIT_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const SPARSE: u32 = 6;
}

/// The tags of the type of a node's records.
pub mod record_tag {
    pub const SIZE: u32 = 0;
    pub const GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

/// The tags of a signature element's properties.
pub mod element_tag {
    pub const STREAM: u32 = 0;
    pub const DYNAMIC_MASK: u32 = 2;
    pub const USAGE_MASK: u32 = 3;
}

/// The tags of a resource's properties.
pub mod resource_tag {
    pub const COMPONENT: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK: u32 = 2;
    pub const ATOMIC_64: u32 = 3;
}

/// The tags of a field's or a parameter's annotation.
pub mod field_tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}

/// A matrix's orientation in its annotation.
pub const ROW_MAJOR: u32 = 1;
pub const COLUMN_MAJOR: u32 = 2;

macro_rules! code {
    ($bits:literal, $enumeration:ty) => {
        Code($bits, |code| <$enumeration>::from_code(code).map(<$enumeration>::name))
    };
}

macro_rules! node {
    ($layout:ident: $($field:expr),* $(,)?) => { Kind::Node(&const { $layout(&const { [$($field),*] }) }) };
}

const I32: Kind = Int(32);
const BOOL: Kind = Int(1);
const COLUMNS: Kind = Mask(32, |bit| ["x", "y", "z", "w"].get(bit as usize).copied());

fn flag_name(bit: u32) -> Option<&'static str> {
    FLAGS.iter().find(|info| info.flag.bits() == 1 << bit).map(|info| info.name)
}

/// Each kind of named metadata, with the layout of each of its operands.
pub static NAMED: [&Field; 10] = [
    &VERSION,
    &VALIDATOR_VERSION,
    &SHADER_MODEL,
    &RESOURCES,
    &TYPE_ANNOTATIONS,
    &VIEW_ID_STATE,
    &PAYLOAD_ANNOTATIONS,
    &SUBOBJECTS,
    &ENTRY_POINTS,
    &ROOT_SIGNATURE,
];

const MAJOR: Field = field("major", I32, "The number before the dot.");
const MINOR: Field = field("minor", I32, "The number after the dot.");

pub static VERSION: Field =
    field("dx.version", node!(record: MAJOR, MINOR), "The version of DXIL that the module is in.");

pub static VALIDATOR_VERSION: Field = field(
    "dx.valver",
    node!(record: MAJOR, MINOR),
    "The validator whose rules the module follows. It also fixes the layout of the container's parts.",
);

pub static SHADER_MODEL: Field = field(
    "dx.shaderModel",
    node!(record: field("stage", Text, "The first part of the profile, such as cs."), MAJOR, MINOR),
    "The profile: the stage, and the shader model that a driver must have.",
);

const ID: Field = field("id", I32, "The position among the resources of its class. createHandle names it.");
const SYMBOL: Field = field("symbol", Symbol, "A variable of the resource's type. Only libraries use it.");
const NAME: Field = field("name", Text, "The name in the source, unless it was stripped.");
const SPACE: Field = field("space", Signed(32), "The register space; -1 in a library that leaves it open.");
const REGISTER: Field = field("register", Signed(32), "The first register; -1 in a library that leaves it open.");
const COUNT: Field = field("count", Signed(32), "The number of registers; -1 for an unbounded array.");
const SHAPE: Field = field("kind", code!(32, ResourceKind), "Which sort of buffer or texture it is.");
const RESOURCE_PROPERTIES: Field = field(
    "properties",
    node!(tags:
        (resource_tag::COMPONENT, field("component type", code!(32, ComponentType), "What elements hold.")),
        (resource_tag::STRIDE, field("stride", I32, "The bytes in one element of a structured buffer.")),
        (resource_tag::FEEDBACK, field("feedback", code!(32, FeedbackKind), "What a feedback texture records.")),
        (resource_tag::ATOMIC_64, field("64-bit atomics", I32, "Whether a 64-bit atomic operation reaches it.")),
    ),
    "What only some kinds of resource have.",
);

const NO_TAGS: Node = tags(&[]);

const SRV: Kind = node!(record: ID, SYMBOL, NAME, SPACE, REGISTER, COUNT, SHAPE,
    field("samples", I32, "The samples in a pixel of a multisampled texture, if the source says."),
    RESOURCE_PROPERTIES,
);
const UAV: Kind = node!(record: ID, SYMBOL, NAME, SPACE, REGISTER, COUNT, SHAPE,
    field("globally coherent", BOOL, "Whether writes become visible beyond the thread group at a barrier."),
    field("counter", BOOL, "Whether the buffer's hidden counter is used."),
    field("rasterizer ordered", BOOL, "Whether overlapping pixels reach it in the order of their primitives."),
    RESOURCE_PROPERTIES,
);
const CBV: Kind = node!(record: ID, SYMBOL, NAME, SPACE, REGISTER, COUNT,
    field("size", I32, "The bytes up to the end of the last member."),
    field("properties", Kind::Node(&NO_TAGS), "Unused."),
);
const SAMPLER: Kind = node!(record: ID, SYMBOL, NAME, SPACE, REGISTER, COUNT,
    field("kind", code!(32, SamplerKind), "Whether the sampler compares."),
    field("properties", Unknown, "Unused."),
);

const RESOURCE_LISTS: Kind = node!(record:
    field("SRVs", node!(list: field("SRV", SRV, "A read-only buffer or texture.")), "The t registers."),
    field("UAVs", node!(list: field("UAV", UAV, "A writable buffer or texture.")), "The u registers."),
    field("CBVs", node!(list: field("CBV", CBV, "A constant buffer.")), "The b registers."),
    field("samplers", node!(list: field("sampler", SAMPLER, "A sampler.")), "The s registers."),
);

pub static RESOURCES: Field = field("dx.resources", RESOURCE_LISTS, "Everything that the application must bind.");

const ELEMENT: Kind = node!(record:
    field("id", I32, "The position in the signature. Loads and stores name it."),
    field("name", Text, "The semantic, without its index."),
    field("type", code!(8, ComponentType), "The type of each component."),
    field("system value", code!(8, Semantic), "What the hardware takes the element for."),
    field("indices", node!(list: field("index", I32, "The number after the name.")), "The semantic index of each row."),
    field("interpolation", code!(8, Interpolation), "How a pixel's value comes from those of the vertices."),
    field("rows", I32, "More than 1 for an array or a matrix."),
    field("columns", Int(8), "The components in each row."),
    field("start row", Signed(32), "The first register; -1 if the element has none."),
    field("start column", Signed(8), "The first component in the register; -1 if the element has none."),
    field(
        "properties",
        node!(tags:
            (element_tag::STREAM, field("stream", I32, "The geometry shader's output stream, if it is not 0.")),
            (element_tag::DYNAMIC_MASK, field("indexed", COLUMNS, "The columns reached by a computed row.")),
            (element_tag::USAGE_MASK, field("used", COLUMNS, "The columns that the code reads or writes.")),
        ),
        "What only some elements have.",
    ),
);
const SIGNATURE: Kind = node!(list: field("element", ELEMENT, "A rectangle of components under one semantic."));
const SIGNATURES: Kind = node!(record:
    field("input", SIGNATURE, "What the shader receives from the stage before."),
    field("output", SIGNATURE, "What the shader hands to the next stage."),
    field("patch constant", SIGNATURE, "Values for each patch, or a mesh shader's for each primitive."),
);

const SIZES: Kind =
    node!(record: field("x", I32, "The width."), field("y", I32, "The height."), field("z", I32, "The depth."));
const THREADS: Field = field("threads", SIZES, "The size of a thread group, from [numthreads].");
const DOMAIN: Field = field("domain", code!(32, Domain), "The shape that is tessellated.");
const INPUT_POINTS: Field = field("input points", I32, "The control points in a patch that comes in.");
const PAYLOAD_SIZE: Field = field("payload size", I32, "The bytes that the calling shader passes to the called one.");
const BYTES: Kind = node!(record: field("bytes", Array(8), "As in a container's RTS0 part."));

const GEOMETRY: Kind = node!(record:
    field("input primitive", code!(32, InputPrimitive), "What one run receives."),
    field("max vertices", I32, "The most vertices that one run emits."),
    field("streams", Mask(32, |bit| ["0", "1", "2", "3"].get(bit as usize).copied()), "The output streams declared."),
    field("topology", code!(32, Topology), "What the emitted vertices make."),
    field("instances", I32, "How many times the shader runs on each primitive."),
);
const HULL: Kind = node!(record:
    field("patch function", Symbol, "The function that runs once for each patch."),
    INPUT_POINTS,
    field("output points", I32, "The control points that go out. The entry runs once for each."),
    DOMAIN,
    field("partitioning", code!(32, Partitioning), "How factors are rounded to numbers of segments."),
    field("output", code!(32, TessellatorOutput), "What the tessellator makes."),
    field("max factor", Float, "A promise that no tessellation factor is greater."),
);
const MESH: Kind = node!(record:
    THREADS,
    field("max vertices", I32, "The length of the vertices array."),
    field("max primitives", I32, "The length of the indices and primitives arrays."),
    field("topology", code!(32, MeshTopology), "What the indices make."),
    PAYLOAD_SIZE,
);
const WAVE_RANGE: Kind = node!(record:
    field("min", I32, "The fewest lanes."),
    field("max", I32, "The most lanes; 0 if the size is exact."),
    field("preferred", I32, "The size to use where there is a choice; 0 for any."),
);

fn io_flag_name(bit: u32) -> Option<&'static str> {
    IoFlags::from_bits_retain(1u32.checked_shl(bit)?).iter_names().next().map(|(name, _)| name)
}

const NODE_ID: Kind = node!(record:
    field("name", Text, "The name that other nodes' outputs use."),
    field("index", I32, "The position in an array of nodes."),
);
const GRID_FIELD: Kind = node!(record:
    field("offset", I32, "The bytes before the field."),
    field("type", code!(32, ComponentType), "The type of each size."),
    field("count", I32, "The number of sizes; the others are 1."),
);
const RECORD: Kind = node!(tags:
    (record_tag::SIZE, field("size", I32, "The bytes in one record.")),
    (record_tag::GRID, field("grid field", GRID_FIELD, "The field with SV_DispatchGrid.")),
    (record_tag::ALIGNMENT, field("alignment", I32, "What a record's address is a multiple of.")),
);
const NODE_IO: Kind = node!(tags:
    (node_io_tag::TARGET, field("target", NODE_ID, "The node that the output leads to.")),
    (node_io_tag::FLAGS, field("kind", Mask(32, io_flag_name), "The HLSL type. THREAD and GROUP together mean the whole grid.")),
    (node_io_tag::RECORD, field("record", RECORD, "The layout of the records.")),
    (node_io_tag::MAX_RECORDS, field("max records", I32, "The most records for one group or thread.")),
    (node_io_tag::SHARES_LIMIT_WITH, field("shares limit with", Signed(32), "The output whose limit this one counts against.")),
    (node_io_tag::ARRAY_SIZE, field("array size", Signed(32), "The nodes in the array; -1 for no bound.")),
    (node_io_tag::SPARSE, field("sparse", BOOL, "Whether the graph may lack the target.")),
);
const NODE_IOS: Kind = node!(list: field("parameter", NODE_IO, "A parameter of the node."));

const PROPERTIES: Kind = node!(tags:
    (entry_tag::FLAGS, field("flags", Mask(64, flag_name), "The features that the code needs.")),
    (entry_tag::GEOMETRY, field("geometry", GEOMETRY, "The state of a geometry shader.")),
    (entry_tag::DOMAIN, field("domain", node!(record: DOMAIN, INPUT_POINTS), "The state of a domain shader.")),
    (entry_tag::HULL, field("hull", HULL, "The state of a hull shader.")),
    (entry_tag::THREADS, THREADS),
    (entry_tag::AUTO_BINDING_SPACE, field(
        "auto-binding space",
        node!(record: field("space", I32, "A register space.")),
        "Where resources without a register were given one.",
    )),
    (entry_tag::PAYLOAD_SIZE, PAYLOAD_SIZE),
    (entry_tag::ATTRIBUTE_SIZE, field("attribute size", I32, "The bytes that describe a hit.")),
    (entry_tag::STAGE, field(
        "stage",
        Code(32, |kind| ShaderStage::from_kind(kind).map(ShaderStage::name)),
        "The stage of an entry in a library.",
    )),
    (entry_tag::MESH, field("mesh", MESH, "The state of a mesh shader.")),
    (entry_tag::AMPLIFICATION, field(
        "amplification",
        node!(record: THREADS, PAYLOAD_SIZE),
        "The state of an amplification shader.",
    )),
    (entry_tag::WAVE_SIZE, field(
        "wave size",
        node!(record: field("lanes", I32, "The exact number.")),
        "The lanes that a wave must have.",
    )),
    (entry_tag::ROOT_SIGNATURE, field("root signature", BYTES, "The root signature of an entry in a library.")),
    (entry_tag::LAUNCH, field("launch", code!(32, Launch), "What a node starts for the records that it gets.")),
    (entry_tag::PROGRAM_ENTRY, field("program entry", BOOL, "Whether the application can send the node records.")),
    (entry_tag::NODE_ID, field("node", NODE_ID, "The node's name in the graph.")),
    (entry_tag::ROOT_ARGUMENTS, field("root arguments", Signed(32), "The row of local root arguments; -1 for any.")),
    (entry_tag::SHARES_INPUT_OF, field("shares input of", NODE_ID, "The node whose records this one also gets.")),
    (entry_tag::GRID, field("grid", SIZES, "The thread groups that each record starts.")),
    (entry_tag::MAX_RECURSION, field("max recursion", I32, "How deeply the node may send records to itself.")),
    (entry_tag::NODE_INPUTS, field("inputs", NODE_IOS, "The records that the node takes.")),
    (entry_tag::NODE_OUTPUTS, field("outputs", NODE_IOS, "The nodes that it can send records to.")),
    (entry_tag::MAX_GRID, field("max grid", SIZES, "The most thread groups that a record may ask for.")),
    (entry_tag::WAVE_SIZE_RANGE, field("wave size", WAVE_RANGE, "The lanes that a wave may have.")),
);

pub(crate) const ENTRY: Kind = node!(record:
    field("function", Symbol, "The function that runs; null in the node that describes a whole library."),
    field("name", Text, "The name that the application asks for."),
    field("signatures", SIGNATURES, "The values that pass between stages."),
    field("resources", RESOURCE_LISTS, "The same node as in dx.resources."),
    field("properties", PROPERTIES, "Flags, and whatever is special to the stage."),
);

pub static ENTRY_POINTS: Field = field("dx.entryPoints", ENTRY, "The functions that the runtime can call.");

pub static VIEW_ID_STATE: Field = field(
    "dx.viewIdState",
    node!(record: field("words", Array(32), "Counts of components, and bit sets of the outputs that each affects.")),
    "Which outputs depend on which inputs and on SV_ViewID, so that a driver can share work between views.",
);

pub static ROOT_SIGNATURE: Field = field("dx.rootSignature", BYTES, "The root signature, serialized.");

const ROOT_SIGNATURE_OBJECT: Node =
    record(&[field("root signature", BYTES, "Serialized."), field("text", Text, "As it was written.")]);
const MAX_DEPTH: Field = field("max depth", I32, "How deeply TraceRay calls may nest.");

static SUBOBJECT: Node = Node {
    fields: &[
        field("name", Text, "The name that a state object exports."),
        field("kind", code!(32, SubobjectKind), "Decides the operands that follow."),
    ],
    rest: Rest::Choice(&[
        (SubobjectKind::StateObjectConfig.code(), record(&[field("flags", I32, "D3D12_STATE_OBJECT_FLAGS.")])),
        (SubobjectKind::GlobalRootSignature.code(), ROOT_SIGNATURE_OBJECT),
        (SubobjectKind::LocalRootSignature.code(), ROOT_SIGNATURE_OBJECT),
        (
            SubobjectKind::Association.code(),
            record(&[
                field("subobject", Text, "The subobject that is applied."),
                field(
                    "exports",
                    node!(list: field("export", Text, "A shader or a hit group.")),
                    "What it is applied to.",
                ),
            ]),
        ),
        (
            SubobjectKind::ShaderConfig.code(),
            record(&[
                field("max payload size", I32, "The bytes in the largest payload."),
                field("max attribute size", I32, "The bytes in the largest attributes of a hit."),
            ]),
        ),
        (SubobjectKind::PipelineConfig.code(), record(&[MAX_DEPTH])),
        (
            SubobjectKind::HitGroup.code(),
            record(&[
                field(
                    "geometry",
                    Code(32, |code| ["triangles", "procedural"].get(code as usize).copied()),
                    "What is hit.",
                ),
                field("intersection", Text, "The intersection shader, or nothing."),
                field("any hit", Text, "The any-hit shader, or nothing."),
                field("closest hit", Text, "The closest-hit shader, or nothing."),
            ]),
        ),
        (
            SubobjectKind::PipelineConfig1.code(),
            record(&[MAX_DEPTH, field("flags", I32, "D3D12_RAYTRACING_PIPELINE_FLAGS.")]),
        ),
    ]),
};

pub static SUBOBJECTS: Field = field(
    "dx.subobjects",
    Kind::Node(&SUBOBJECT),
    "The pieces of a ray-tracing state object that the source declares.",
);

const STRUCT: Field = field("struct", Type, "The struct that the next operand describes.");
const ACCESS: Kind = node!(tags: (0, field("access", Mask(32, PayloadStage::bit_name), "Who may read and write it.")));

static PAYLOADS: Node = Node {
    fields: &[field("tag", I32, "Always 0.")],
    rest: Rest::Repeat(&[
        STRUCT,
        field("fields", node!(list: field("field", ACCESS, "Its qualifiers.")), "One node for each field, in order."),
    ]),
};

pub static PAYLOAD_ANNOTATIONS: Field = field(
    "dx.dxrPayloadAnnotations",
    Kind::Node(&PAYLOADS),
    "Which stages touch each field of a ray's payload, so that a driver need not keep the others alive.",
);

const ORIENTATION: Kind = Code(32, |code| ["undefined", "row_major", "column_major"].get(code as usize).copied());
const MATRIX: Kind = node!(record:
    field("rows", I32, "As in the source."),
    field("columns", I32, "As in the source."),
    field("orientation", ORIENTATION, "Its order in memory."),
);
pub(crate) const ANNOTATION: Kind = node!(tags:
    (field_tag::MATRIX, field("matrix", MATRIX, "The shape of a matrix.")),
    (field_tag::OFFSET, field("offset", I32, "The bytes from the start of the struct, in a constant buffer's layout.")),
    (4, field("semantic", Text, "As in the source.")),
    (5, field("interpolation", code!(32, Interpolation), "The modifier in the source.")),
    (field_tag::NAME, field("name", Text, "As in the source.")),
    (field_tag::COMPONENT, field("component type", code!(32, ComponentType), "The scalar type, with its sign.")),
    (8, field("precise", BOOL, "Whether it is marked precise.")),
    (field_tag::USED, field("used", BOOL, "Whether the code reads this member of a constant buffer.")),
    (10, field("resource", Unknown, "The properties of a resource, as annotateHandle takes them.")),
    (field_tag::BIT_FIELDS, field("bit-fields", Unknown, "The bit-fields that share this field.")),
    (field_tag::BIT_WIDTH, field("width", I32, "The bits in a bit-field.")),
    (field_tag::VECTOR_SIZE, field("vector size", I32, "The components of a vector.")),
);
static MEMBERS: Node = Node {
    fields: &[field("size", I32, "The bytes in a constant buffer's layout.")],
    rest: Rest::Repeat(&[field("field", ANNOTATION, "What the source says of it.")]),
};
const PARAMETER: Kind = node!(record:
    field("direction", I32, "0 for in, 1 for out and 2 for inout; others for patches, streams and mesh outputs."),
    field("annotation", ANNOTATION, "What the source says of it."),
    field("indices", node!(list: field("index", I32, "The number after the name.")), "Its semantic indices."),
);

static ANNOTATIONS: Node = Node {
    fields: &[field(
        "subject",
        Code(32, |code| ["structs", "functions"].get(code as usize).copied()),
        "What is listed.",
    )],
    rest: Rest::Choice(&[
        (0, list(&[STRUCT, field("members", Kind::Node(&MEMBERS), "Its size and its fields.")])),
        (
            1,
            list(&[
                field("function", Symbol, "The function that the next operand describes."),
                field(
                    "parameters",
                    node!(list: field("parameter", PARAMETER, "One of them.")),
                    "The result comes first.",
                ),
            ]),
        ),
    ]),
};

pub static TYPE_ANNOTATIONS: Field = field(
    "dx.typeAnnotations",
    Kind::Node(&ANNOTATIONS),
    "What LLVM's types do not say of structs and functions. Linkers and reflection read it.",
);
