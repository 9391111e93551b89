//! The built-in object types: resources, samplers, streams, patches, ray queries and the parameters of nodes.

use dxil::node::IoFlags;
use dxil::resource::ResourceKind;

use crate::intrinsics::Method;
use crate::types::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    /// The type argument, or `void` if the kind takes none.
    pub element: TypeId,
    /// The number argument, or 0: samples, control points, ray flags, or the feedback type (0 min mip, 1 region used).
    pub count: u32,
    pub globally_coherent: bool,
}

/// The template arguments of a kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateParameters {
    None,
    /// A scalar or vector, `float4` by default.
    Texel,
    /// A scalar or vector, and a sample count that may be left out.
    Multisampled,
    /// Any type.
    Element,
    /// Any type, and a count.
    Patch,
    Feedback,
    RayFlags,
}

macro_rules! object_kinds {
    ($($kind:ident $class:literal ($($resource:ident)?) $parameters:ident $dimensions:literal [$($traits:ident)*] $help:literal)*) => {
        /// Each is named as in HLSL.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ObjectKind { $(#[doc = $help] $kind),* }

        static ROWS: &[Row] = &[$(Row {
            name: stringify!($kind),
            class: $class,
            resource: &[$(ResourceKind::$resource)?],
            parameters: TemplateParameters::$parameters,
            dimensions: $dimensions,
            traits: 0 $(| $traits)*,
            help: $help,
        }),*];

        impl ObjectKind {
            pub const ALL: &[ObjectKind] = &[$(ObjectKind::$kind),*];

            pub fn from_name(name: &str) -> Option<ObjectKind> {
                match name {
                    $(stringify!($kind) => Some(ObjectKind::$kind),)*
                    _ => None,
                }
            }
        }
    };
}

struct Row {
    name: &'static str,
    class: char,
    /// Empty for an object that is no resource.
    resource: &'static [ResourceKind],
    parameters: TemplateParameters,
    dimensions: u8,
    traits: u8,
    help: &'static str,
}

const TEXTURE: u8 = 1;
const ARRAYED: u8 = 1 << 1;
/// Rasterizer ordered.
const ORDERED: u8 = 1 << 2;

// Name, register class, DXIL's kind of resource, template arguments, dimensions, traits, help.
object_kinds! {
    Buffer 't' (TypedBuffer) Texel 1 [] "A read-only buffer whose elements are converted from its view's format."
    RWBuffer 'u' (TypedBuffer) Texel 1 []
        "A writable buffer whose elements are converted to and from its view's format."
    RasterizerOrderedBuffer 'u' (TypedBuffer) Texel 1 [ORDERED] "An RWBuffer that pixels reach in primitive order."
    ByteAddressBuffer 't' (RawBuffer) None 0 [] "A read-only buffer of bytes."
    RWByteAddressBuffer 'u' (RawBuffer) None 0 [] "A writable buffer of bytes."
    RasterizerOrderedByteAddressBuffer 'u' (RawBuffer) None 0 [ORDERED]
        "An RWByteAddressBuffer that pixels reach in primitive order."
    StructuredBuffer 't' (StructuredBuffer) Element 1 [] "A read-only array of any type."
    RWStructuredBuffer 'u' (StructuredBuffer) Element 1 [] "A writable array of any type, which may have a counter."
    RasterizerOrderedStructuredBuffer 'u' (StructuredBuffer) Element 1 [ORDERED]
        "An RWStructuredBuffer that pixels reach in primitive order."
    AppendStructuredBuffer 'u' (StructuredBuffer) Element 0 [] "A buffer that is filled by appending to it."
    ConsumeStructuredBuffer 'u' (StructuredBuffer) Element 0 [] "A buffer that is emptied by taking from its end."
    ConstantBuffer 'b' (CBuffer) Element 0 [] "A struct in a constant buffer."
    TextureBuffer 't' (TBuffer) Element 0 [] "A struct laid out as in a constant buffer and read as a texture."
    Texture1D 't' (Texture1D) Texel 1 [TEXTURE] "A read-only texture of one dimension."
    Texture1DArray 't' (Texture1DArray) Texel 1 [TEXTURE ARRAYED] "A read-only array of textures of one dimension."
    Texture2D 't' (Texture2D) Texel 2 [TEXTURE] "A read-only texture of two dimensions."
    Texture2DArray 't' (Texture2DArray) Texel 2 [TEXTURE ARRAYED] "A read-only array of textures of two dimensions."
    Texture2DMS 't' (Texture2DMS) Multisampled 2 [TEXTURE] "A read-only multisampled texture."
    Texture2DMSArray 't' (Texture2DMSArray) Multisampled 2 [TEXTURE ARRAYED]
        "A read-only array of multisampled textures."
    Texture3D 't' (Texture3D) Texel 3 [TEXTURE] "A read-only volume texture."
    TextureCube 't' (TextureCube) Texel 3 [TEXTURE] "A cube map, sampled by direction."
    TextureCubeArray 't' (TextureCubeArray) Texel 3 [TEXTURE ARRAYED] "An array of cube maps."
    RWTexture1D 'u' (Texture1D) Texel 1 [TEXTURE] "A writable texture of one dimension."
    RWTexture1DArray 'u' (Texture1DArray) Texel 1 [TEXTURE ARRAYED] "A writable array of textures of one dimension."
    RWTexture2D 'u' (Texture2D) Texel 2 [TEXTURE] "A writable texture of two dimensions."
    RWTexture2DArray 'u' (Texture2DArray) Texel 2 [TEXTURE ARRAYED] "A writable array of textures of two dimensions."
    RWTexture2DMS 'u' (Texture2DMS) Multisampled 2 [TEXTURE] "A writable multisampled texture."
    RWTexture2DMSArray 'u' (Texture2DMSArray) Multisampled 2 [TEXTURE ARRAYED]
        "A writable array of multisampled textures."
    RWTexture3D 'u' (Texture3D) Texel 3 [TEXTURE] "A writable volume texture."
    RasterizerOrderedTexture1D 'u' (Texture1D) Texel 1 [TEXTURE ORDERED]
        "An RWTexture1D that pixels reach in primitive order."
    RasterizerOrderedTexture1DArray 'u' (Texture1DArray) Texel 1 [TEXTURE ARRAYED ORDERED]
        "An RWTexture1DArray that pixels reach in primitive order."
    RasterizerOrderedTexture2D 'u' (Texture2D) Texel 2 [TEXTURE ORDERED]
        "An RWTexture2D that pixels reach in primitive order."
    RasterizerOrderedTexture2DArray 'u' (Texture2DArray) Texel 2 [TEXTURE ARRAYED ORDERED]
        "An RWTexture2DArray that pixels reach in primitive order."
    RasterizerOrderedTexture3D 'u' (Texture3D) Texel 3 [TEXTURE ORDERED]
        "An RWTexture3D that pixels reach in primitive order."
    FeedbackTexture2D 'u' (FeedbackTexture2D) Feedback 2 [TEXTURE]
        "A record of which parts of a Texture2D were sampled."
    FeedbackTexture2DArray 'u' (FeedbackTexture2DArray) Feedback 2 [TEXTURE ARRAYED]
        "A record of which parts of a Texture2DArray were sampled."
    RaytracingAccelerationStructure 't' (AccelerationStructure) None 0 [] "A scene that rays are traced against."
    SamplerState 's' (Sampler) None 0 [] "How a texture is filtered and addressed."
    SamplerComparisonState 's' (Sampler) None 0 [] "A sampler that compares each texel with a value before it filters."
    RayQuery '-' () RayFlags 0 [] "The state of one ray that is traced inline."
    InputPatch '-' () Patch 0 [] "The control points that enter a hull or geometry shader."
    OutputPatch '-' () Patch 0 [] "The control points that a hull shader made."
    PointStream '-' () Element 0 [] "The points that a geometry shader emits."
    LineStream '-' () Element 0 [] "The line strips that a geometry shader emits."
    TriangleStream '-' () Element 0 [] "The triangle strips that a geometry shader emits."
    DispatchNodeInputRecord '-' () Element 0 [] "The record that a broadcasting node's whole grid reads."
    RWDispatchNodeInputRecord '-' () Element 0 [] "The record that a broadcasting node's whole grid reads and writes."
    GroupNodeInputRecords '-' () Element 1 [] "The records that a coalescing node's group reads."
    RWGroupNodeInputRecords '-' () Element 1 [] "The records that a coalescing node's group reads and writes."
    ThreadNodeInputRecord '-' () Element 0 [] "The record that a thread node reads."
    RWThreadNodeInputRecord '-' () Element 0 [] "The record that a thread node reads and writes."
    EmptyNodeInput '-' () None 0 [] "The input of a coalescing node whose records are only counted."
    NodeOutput '-' () Element 0 [] "A node that records can be sent to."
    NodeOutputArray '-' () Element 1 [] "An array of nodes that records can be sent to."
    EmptyNodeOutput '-' () None 0 [] "A node that can be started with records that hold nothing."
    EmptyNodeOutputArray '-' () None 1 [] "An array of nodes that can be started with records that hold nothing."
    GroupNodeOutputRecords '-' () Element 1 [] "Records for another node, which a group fills in together."
    ThreadNodeOutputRecords '-' () Element 1 [] "Records for another node, which one thread fills in."
}

impl ObjectKind {
    const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn help(self) -> &'static str {
        self.row().help
    }

    pub fn template_parameters(self) -> TemplateParameters {
        self.row().parameters
    }

    /// `t`, `u`, `b` or `s` for whatever is bound to a register.
    pub fn register_class(self) -> Option<char> {
        Some(self.row().class).filter(|&class| class != '-')
    }

    /// Panics for an object that is no resource.
    pub const fn resource_kind(self) -> ResourceKind {
        self.row().resource[0]
    }

    pub const fn is_resource(self) -> bool {
        self.row().class != '-'
    }

    pub const fn is_writable(self) -> bool {
        self.row().class == 'u'
    }

    pub fn is_sampler(self) -> bool {
        self.row().class == 's'
    }

    pub fn is_rasterizer_ordered(self) -> bool {
        self.row().traits & ORDERED != 0
    }

    pub fn is_arrayed(self) -> bool {
        self.row().traits & ARRAYED != 0
    }

    pub fn is_texture(self) -> bool {
        self.row().traits & TEXTURE != 0
    }

    pub fn is_cube(self) -> bool {
        matches!(self, ObjectKind::TextureCube | ObjectKind::TextureCubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        self.template_parameters() == TemplateParameters::Multisampled
    }

    /// Whether it stands for the struct that it holds.
    pub fn is_constant_buffer(self) -> bool {
        matches!(self, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer)
    }

    pub fn is_stream(self) -> bool {
        matches!(self, ObjectKind::PointStream | ObjectKind::LineStream | ObjectKind::TriangleStream)
    }

    pub fn is_patch(self) -> bool {
        self.template_parameters() == TemplateParameters::Patch
    }

    /// The members that are not methods.
    pub fn properties(self) -> impl Iterator<Item = &'static str> {
        let has_mips = !self.is_cube() && Method::Sample.overloads(self).next().is_some();
        let all = [("mips", has_mips), ("sample", self.is_multisampled()), ("Length", self.is_patch())];
        all.into_iter().filter(|&(_, has)| has).map(|(name, _)| name)
    }

    /// Empty unless it is an input, an output or output records of a node.
    pub fn node_flags(self) -> IoFlags {
        use ObjectKind::*;
        let writable_input = IoFlags::INPUT | IoFlags::WRITABLE;
        let output = IoFlags::OUTPUT | IoFlags::WRITABLE;
        match self {
            DispatchNodeInputRecord => IoFlags::INPUT | IoFlags::DISPATCH,
            RWDispatchNodeInputRecord => writable_input | IoFlags::DISPATCH,
            GroupNodeInputRecords => IoFlags::INPUT | IoFlags::GROUP,
            RWGroupNodeInputRecords => writable_input | IoFlags::GROUP,
            ThreadNodeInputRecord => IoFlags::INPUT | IoFlags::THREAD,
            RWThreadNodeInputRecord => writable_input | IoFlags::THREAD,
            EmptyNodeInput => IoFlags::INPUT | IoFlags::EMPTY,
            NodeOutput => output,
            NodeOutputArray => output | IoFlags::ARRAY,
            EmptyNodeOutput => IoFlags::OUTPUT | IoFlags::EMPTY,
            EmptyNodeOutputArray => IoFlags::OUTPUT | IoFlags::EMPTY | IoFlags::ARRAY,
            GroupNodeOutputRecords => output | IoFlags::GROUP,
            ThreadNodeOutputRecords => output | IoFlags::THREAD,
            _ => IoFlags::empty(),
        }
    }

    pub fn is_node(self) -> bool {
        !self.node_flags().is_empty()
    }

    /// Whether it is a node's input, or records for an output.
    pub fn holds_records(self) -> bool {
        self.is_node() && !self.node_flags().is_node_output()
    }

    /// Whether what a subscript gives can be assigned to.
    pub fn has_writable_elements(self) -> bool {
        self.is_writable() || self.holds_records() && self.node_flags().contains(IoFlags::WRITABLE)
    }

    pub fn can_be_coherent(self) -> bool {
        self.is_writable() || self == ObjectKind::RWDispatchNodeInputRecord
    }

    /// The coordinates of a place in one slice: 3 for a cube, and 1 for a buffer that can be indexed.
    pub fn dimensions(self) -> u8 {
        self.row().dimensions
    }

    /// The dimensions, and one more for an array's slice.
    pub fn coordinates(self) -> u8 {
        self.dimensions() + u8::from(self.is_arrayed())
    }
}
