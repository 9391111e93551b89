//! What a program says about the pipeline around it: the attributes of entry points, and subobjects.

use diagnostics::Span;
use dxil::node::Node;
use dxil::target::ShaderStage;
use hlsl_syntax::Symbol;

use super::{ExprId, FunctionId};
use crate::types::TypeId;

/// An attribute's value, and where the attribute is.
pub type Attribute<T> = Option<(T, Span)>;

/// The attributes that describe an entry point. Each is well formed; whether they suit the stage is not checked here.
#[derive(Clone, Debug, Default)]
pub struct EntryAttributes {
    pub shader: Attribute<ShaderStage>,
    pub num_threads: Attribute<[u32; 3]>,
    /// The span is that of the string.
    pub root_signature: Attribute<Symbol>,
    pub max_vertex_count: Attribute<u32>,
    pub instance: Attribute<u32>,
    pub domain: Attribute<Domain>,
    pub partitioning: Attribute<Partitioning>,
    pub output_topology: Attribute<OutputTopology>,
    pub output_control_points: Attribute<u32>,
    pub patch_constant_function: Attribute<FunctionId>,
    pub max_tess_factor: Attribute<f32>,
    pub early_depth_stencil: Attribute<()>,
    pub wave_ops_include_helper_lanes: Attribute<()>,
    /// The least, the greatest and the preferred size; 0 for each that is left out.
    pub wave_size: Attribute<[u32; 3]>,
    /// Each is a `float4`.
    pub clip_planes: Attribute<Vec<ExprId>>,
    pub node: Option<NodeDeclaration>,
}

/// A node of a work graph, checked against its parameters.
#[derive(Clone, Debug, Default)]
pub struct NodeDeclaration {
    /// The layouts of its records are yet to be filled in. Its inputs and outputs are in the order of the parameters.
    pub node: Node,
    /// Each type of record that has `SV_DispatchGrid`, with the way to that field. A base is part 0 of its struct.
    pub grid_fields: Vec<(TypeId, Vec<u32>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Isoline,
    Tri,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Integer,
    Pow2,
    FractionalOdd,
    FractionalEven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputTopology {
    Point,
    Line,
    Triangle,
    TriangleCw,
    TriangleCcw,
}

/// A part of a ray tracing state object that a library declares.
#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: Symbol,
    pub span: Span,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        is_local: bool,
        text: Symbol,
        span: Span,
    },
    /// `exports` is a list with `;` between its names.
    Association {
        subobject: Symbol,
        exports: Symbol,
    },
    ShaderConfig {
        max_payload_bytes: u32,
        max_attribute_bytes: u32,
    },
    /// Only `RaytracingPipelineConfig1` has flags.
    PipelineConfig {
        max_recursion: u32,
        flags: Option<u32>,
    },
    /// Only a procedural group has an intersection shader. An empty name stands for no shader.
    HitGroup {
        any_hit: Symbol,
        closest_hit: Symbol,
        intersection: Option<Symbol>,
    },
}
