//! The data of the pictures: layouts, registers, the root signature, signatures, control flow and the container.

use super::{Place, Resource};

driver::json_types! {
    pub struct Pictures {
        pub buffers: Vec<BufferLayout>,
        /// By class, space and register, with the dropped ones last.
        pub registers: Vec<Register>,
        pub root_signatures: Vec<RootSignature>,
        pub signatures: Vec<SignatureGrid>,
    }

    /// A constant buffer, or one element of a structured buffer.
    pub struct BufferLayout {
        pub name: String,
        /// `cbuffer`, `tbuffer` or `structured`.
        pub kind: String,
        pub size: u32,
        /// The members and the padding between them, by offset. No cell crosses a multiple of 16 bytes.
        pub cells: Vec<LayoutCell>,
        /// Whether `cells` stops before the end of a very large buffer.
        pub truncated: bool,
        /// Declarations with the same offsets, to copy.
        pub cpp: String,
        pub rust: String,
    }

    pub struct LayoutCell {
        /// Such as `lights[1].colour`. Empty for padding.
        pub name: String,
        /// The HLSL type. Empty for padding.
        pub type_name: String,
        pub offset: u32,
        pub size: u32,
        /// Which member of the buffer it belongs to, so that one colour can serve each.
        pub member: Option<u32>,
    }

    pub struct Register {
        pub resource: Resource,
        /// Whether the compiler chooses the register.
        pub automatic: bool,
        /// The id of the stage that dropped it as unused, if that has happened yet.
        pub dropped_by: Option<String>,
        /// The names of the resources that share a register with it, or of the first eight.
        pub overlaps: Vec<String>,
    }

    pub struct RootSignature {
        /// The name of the entry point, or of the subobject.
        pub entry: String,
        /// `global` or `local` for a library's subobject, which only a state object ties to shaders.
        pub subobject: Option<String>,
        pub version: String,
        pub flags: Vec<String>,
        /// In DWORDs.
        pub cost: u32,
        pub budget: u32,
        /// The root parameters in order, then the static samplers.
        pub parameters: Vec<RootParameter>,
        /// The resources that nothing covers.
        pub uncovered: Vec<String>,
    }

    pub struct RootParameter {
        /// Its place among the root parameters. Absent for a static sampler.
        pub index: Option<u32>,
        /// `table`, `constants`, `descriptor` or `static sampler`.
        pub kind: String,
        /// In the root signature language.
        pub text: String,
        pub visibility: String,
        pub cost: u32,
        /// The names of the resources that it covers.
        pub covers: Vec<String>,
        pub place: Option<Place>,
    }

    pub struct SignatureGrid {
        pub entry: String,
        /// `input`, `output` or `patch constant`.
        pub kind: String,
        pub elements: Vec<SignatureElement>,
    }

    pub struct SignatureElement {
        /// With its first index, such as `TEXCOORD1`.
        pub semantic: String,
        pub system_value: bool,
        pub component: String,
        pub interpolation: String,
        pub stream: u32,
        /// The top left corner in the grid of four columns. Absent if it takes no register.
        pub row: Option<u32>,
        pub column: Option<u32>,
        pub rows: u32,
        pub columns: u32,
        /// A bit for each of its own columns that the code reads or writes.
        pub used: u32,
    }

    /// Whether a vertex shader gives all that a pixel shader takes.
    pub struct Linkage {
        pub vertex: String,
        pub pixel: String,
        pub ok: bool,
        pub rows: Vec<LinkageRow>,
        /// Why the two could not be compared, such as an error in one of them.
        pub error: Option<String>,
    }

    pub struct LinkageRow {
        pub semantic: String,
        /// Register, components and type on each side, such as `r1.xy float`.
        pub output: Option<String>,
        pub input: Option<String>,
        pub problem: Option<String>,
    }

    pub struct FlowGraph {
        pub function: String,
        /// Whether its blocks are the nodes of a work graph, and its edges their outputs.
        pub is_work_graph: bool,
        pub blocks: Vec<FlowBlock>,
    }

    pub struct FlowBlock {
        pub label: String,
        /// The line of `ir` on which it starts.
        pub line: u32,
        /// A block's number of instructions, or a node's launch type.
        pub note: String,
        pub edges: Vec<FlowEdge>,
    }

    pub struct FlowEdge {
        /// An index into the function's blocks.
        pub to: u32,
        /// `true`, `false`, a case's value, `default`, an output's limit on records, or empty.
        pub label: String,
        /// Whether it goes back to the head of a loop, or from a node to itself.
        pub back: bool,
    }

    pub struct Container {
        pub size: u32,
        /// In hexadecimal.
        pub digest: String,
        pub digest_ok: bool,
        /// False if the digest is all zeros, as a compiler leaves it when no validator ran.
        pub signed: bool,
        pub parts: Vec<ContainerPart>,
    }

    pub struct ContainerPart {
        /// Its four characters, such as `PSV0`.
        pub name: String,
        pub help: String,
        pub offset: u32,
        pub size: u32,
        /// Names and values.
        pub fields: Vec<(String, String)>,
    }
}
