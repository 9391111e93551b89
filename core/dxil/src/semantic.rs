//! The system values, and what each one means at every place where a semantic can stand.

use serde::{Deserialize, Serialize};

use crate::ops::Op;
use crate::resource::ComponentType;
use crate::signature::SignatureKind;
use crate::target::Version;

/// A place where a semantic can stand. DXIL calls it a signature point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    VertexIn,
    VertexOut,
    /// A parameter of a patch-constant function, outside its patches.
    PatchIn,
    PatchOut,
    /// A parameter of a hull shader, outside its patch.
    HullIn,
    HullPointIn,
    HullPointOut,
    /// A parameter of a domain shader, outside its patch.
    DomainIn,
    DomainPointIn,
    DomainOut,
    /// A parameter of a geometry shader, outside its primitive.
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
    AmplificationIn,
}

impl Point {
    /// The signature that lists the elements of this point.
    pub fn signature(self) -> SignatureKind {
        use Point::*;
        match self {
            VertexOut | HullPointOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut => SignatureKind::Output,
            PatchOut | DomainIn | MeshPrimitiveOut => SignatureKind::PatchConstant,
            _ => SignatureKind::Input,
        }
    }

    pub fn is_output(self) -> bool {
        self.signature() != SignatureKind::Input && self != Point::DomainIn
    }

    /// Whether elements here have an interpolation mode.
    pub fn interpolates(self) -> bool {
        self.is_in(PER_VERTEX | mask(&[Point::MeshVertexOut, Point::MeshPrimitiveOut]))
    }

    fn is_in(self, points: u32) -> bool {
        points >> self as u32 & 1 != 0
    }
}

/// What a semantic amounts to at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    /// Data that only shaders look at.
    Arbitrary,
    /// A value that fixed-function hardware reads or supplies.
    System,
    /// A value that the hardware makes up when the stage before leaves it out. It is last in its row.
    Generated,
    /// Read by an operation of its own, and not listed in the signature.
    NotInSignature,
    /// Listed, but not in the grid of registers.
    NotPacked,
    /// Read by an operation of its own, yet listed, because the runtime must know of it.
    Shadow,
    Target,
    TessFactor,
    ClipCull,
}

impl Interpretation {
    /// Whether the element has a place in the grid of registers.
    pub fn is_packed(self) -> bool {
        !matches!(self, Interpretation::NotInSignature | Interpretation::NotPacked | Interpretation::Shadow)
    }
}

/// The component types that a semantic allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Components {
    Any,
    /// Floats of 16 or 32 bits.
    Float,
    /// Unsigned integers of 16 or 32 bits.
    Unsigned,
    Unsigned32,
    Integer32,
    Bool,
}

impl Components {
    pub fn allows(self, component: ComponentType) -> bool {
        use ComponentType::*;
        match self {
            Components::Any => true,
            Components::Float => matches!(component, F16 | F32 | SNormF16 | UNormF16 | SNormF32 | UNormF32),
            Components::Unsigned => matches!(component, U16 | U32),
            Components::Unsigned32 => component == U32,
            Components::Integer32 => matches!(component, I32 | U32),
            Components::Bool => component == I1,
        }
    }

    /// The name of an allowed type in HLSL.
    pub fn example(self) -> &'static str {
        match self {
            Components::Any | Components::Float => "float",
            Components::Unsigned | Components::Unsigned32 | Components::Integer32 => "uint",
            Components::Bool => "bool",
        }
    }
}

/// One row of the table of semantics.
pub struct SemanticInfo {
    pub name: &'static str,
    pub components: Components,
    /// The least and the greatest number of columns.
    pub columns: (u8, u8),
    /// The operation that reads the value where it is [`Interpretation::NotInSignature`] or a shadow.
    pub op: Option<Op>,
    /// The first minor version of shader model 6 that has it.
    pub since: u32,
    pub help: &'static str,
    meanings: &'static [(Interpretation, u32)],
}

const fn mask(points: &[Point]) -> u32 {
    match points {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | mask(rest),
    }
}

macro_rules! at {
    ($($point:ident)*) => { mask(&[$(Point::$point),*]) };
}

/// The points through which a vertex travels from the vertex shader to the rasterizer and beyond.
const PER_VERTEX: u32 =
    at!(VertexOut HullPointIn HullPointOut DomainPointIn DomainOut GeometryVertexIn GeometryOut PixelIn);
const PER_PATCH: u32 = at!(PatchOut DomainIn);
/// Where the names of the rasterizer's values are plain data.
const UNSEEN_BY_RASTERIZER: u32 = at!(VertexIn) | PER_PATCH;
const THREAD_GROUP: u32 = at!(ComputeIn MeshIn AmplificationIn);

macro_rules! semantics {
    ($($variant:ident $name:literal $components:ident $least:literal..=$most:literal since $since:literal
       $(by $op:ident)? [$($meaning:ident: $points:expr),*] $help:literal;)*) => {
        /// The kind of a semantic. Its value is its code in metadata.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Semantic { $($variant),* }

        impl Semantic {
            pub const ALL: &[Semantic] = &[$(Semantic::$variant),*];
            pub const NAMES: &[&str] = &[$($name),*];
        }

        static TABLE: &[SemanticInfo] = &[$(SemanticInfo {
            name: $name,
            components: Components::$components,
            columns: ($least, $most),
            op: semantics!(@op $($op)?),
            since: $since,
            help: $help,
            meanings: &[$((Interpretation::$meaning, $points)),*],
        }),*];
    };
    (@op) => { None };
    (@op $op:ident) => { Some(Op::$op) };
}

semantics! {
    Arbitrary "Arbitrary" Any 1..=4 since 0
        [Arbitrary: PER_VERTEX | UNSEEN_BY_RASTERIZER | at!(MeshVertexOut MeshPrimitiveOut)]
        "Data that one stage hands to the next, matched by name and index.";
    VertexId "SV_VertexID" Unsigned 1..=1 since 0 [System: at!(VertexIn)]
        "The number of the vertex within the draw.";
    InstanceId "SV_InstanceID" Unsigned 1..=1 since 0 [System: at!(VertexIn), Arbitrary: PER_VERTEX]
        "The number of the instance within the draw.";
    Position "SV_Position" Float 4..=4 since 0
        [System: PER_VERTEX | at!(MeshVertexOut), Arbitrary: UNSEEN_BY_RASTERIZER]
        "The position in clip space; a pixel shader gets it in pixels.";
    RenderTargetArrayIndex "SV_RenderTargetArrayIndex" Unsigned 1..=1 since 0
        [System: PER_VERTEX | at!(MeshPrimitiveOut), Arbitrary: UNSEEN_BY_RASTERIZER]
        "The slice of the render target that the primitive is drawn into.";
    ViewportArrayIndex "SV_ViewportArrayIndex" Unsigned 1..=1 since 0
        [System: PER_VERTEX | at!(MeshPrimitiveOut), Arbitrary: UNSEEN_BY_RASTERIZER]
        "The viewport that the primitive is drawn with.";
    ClipDistance "SV_ClipDistance" Float 1..=4 since 0
        [ClipCull: PER_VERTEX | at!(MeshVertexOut), Arbitrary: UNSEEN_BY_RASTERIZER]
        "A distance to a plane. The part of a primitive where it is negative is cut away.";
    CullDistance "SV_CullDistance" Float 1..=4 since 0
        [ClipCull: PER_VERTEX | at!(MeshVertexOut), Arbitrary: UNSEEN_BY_RASTERIZER]
        "A distance to a plane. A primitive is dropped when it is negative at every vertex.";
    OutputControlPointId "SV_OutputControlPointID" Unsigned32 1..=1 since 0 by OutputControlPointID
        [NotInSignature: at!(HullIn)]
        "The control point that this run of the hull shader computes.";
    DomainLocation "SV_DomainLocation" Float 1..=3 since 0 by DomainLocation [NotInSignature: at!(DomainIn)]
        "Where on the patch the tessellator put this vertex.";
    PrimitiveId "SV_PrimitiveID" Unsigned 1..=1 since 0 by PrimitiveID
        [NotInSignature: at!(PatchIn HullIn DomainIn), Shadow: at!(GeometryIn), Generated: at!(GeometryOut PixelIn),
         System: at!(MeshPrimitiveOut)]
        "The number of the primitive or patch within the draw.";
    GsInstanceId "SV_GSInstanceID" Unsigned 1..=1 since 0 by GSInstanceID [NotInSignature: at!(GeometryIn)]
        "Which of the geometry shader's runs on one primitive this is.";
    SampleIndex "SV_SampleIndex" Unsigned 1..=1 since 0 by SampleIndex [Shadow: at!(PixelIn)]
        "The sample being shaded. Declaring it makes the shader run once for each sample.";
    IsFrontFace "SV_IsFrontFace" Integer32 1..=1 since 0 [Generated: at!(GeometryOut PixelIn)]
        "Whether the triangle faces the viewer.";
    Coverage "SV_Coverage" Unsigned32 1..=1 since 0 by Coverage
        [NotInSignature: at!(PixelIn), NotPacked: at!(PixelOut)]
        "A bit for each sample that the primitive covers, or that the shader lets through.";
    InnerCoverage "SV_InnerCoverage" Unsigned32 1..=1 since 0 by InnerCoverage [NotInSignature: at!(PixelIn)]
        "Under conservative rasterization, 1 if the primitive surely covers the whole pixel.";
    Target "SV_Target" Any 1..=4 since 0 [Target: at!(PixelOut)]
        "The value for the render target whose number is the index.";
    Depth "SV_Depth" Float 1..=1 since 0 [NotPacked: at!(PixelOut)]
        "A depth that replaces the rasterizer's.";
    DepthLessEqual "SV_DepthLessEqual" Float 1..=1 since 0 [NotPacked: at!(PixelOut)]
        "A depth no greater than the rasterizer's, which keeps some early depth tests possible.";
    DepthGreaterEqual "SV_DepthGreaterEqual" Float 1..=1 since 0 [NotPacked: at!(PixelOut)]
        "A depth no less than the rasterizer's, which keeps some early depth tests possible.";
    StencilRef "SV_StencilRef" Unsigned 1..=1 since 0 [NotPacked: at!(PixelOut)]
        "The reference value of this pixel's stencil test.";
    DispatchThreadId "SV_DispatchThreadID" Unsigned 1..=3 since 0 by ThreadId [NotInSignature: THREAD_GROUP]
        "The thread's coordinates within the whole dispatch.";
    GroupId "SV_GroupID" Unsigned 1..=3 since 0 by GroupId [NotInSignature: THREAD_GROUP]
        "The group's coordinates within the dispatch.";
    GroupIndex "SV_GroupIndex" Unsigned 1..=1 since 0 by FlattenedThreadIdInGroup [NotInSignature: THREAD_GROUP]
        "The thread's number within its group.";
    GroupThreadId "SV_GroupThreadID" Unsigned 1..=3 since 0 by ThreadIdInGroup [NotInSignature: THREAD_GROUP]
        "The thread's coordinates within its group.";
    TessFactor "SV_TessFactor" Float 1..=1 since 0 [TessFactor: PER_PATCH]
        "How finely each edge of the patch is divided.";
    InsideTessFactor "SV_InsideTessFactor" Float 1..=1 since 0 [TessFactor: PER_PATCH]
        "How finely the inside of the patch is divided.";
    ViewId "SV_ViewID" Unsigned32 1..=1 since 1 by ViewID
        [NotInSignature: at!(VertexIn PatchIn HullIn DomainIn GeometryIn PixelIn MeshIn)]
        "The view being drawn, when one draw feeds several.";
    Barycentrics "SV_Barycentrics" Float 3..=3 since 1 [NotPacked: at!(PixelIn)]
        "The weights of the triangle's three vertices at this pixel.";
    ShadingRate "SV_ShadingRate" Unsigned 1..=1 since 4 [System: PER_VERTEX | at!(MeshPrimitiveOut)]
        "How many pixels one run of the pixel shader colours.";
    CullPrimitive "SV_CullPrimitive" Bool 1..=1 since 0
        [NotInSignature: at!(PixelIn), NotPacked: at!(MeshPrimitiveOut)]
        "Whether to drop the primitive. A pixel shader always reads false.";
    StartVertexLocation "SV_StartVertexLocation" Integer32 1..=1 since 8 by StartVertexLocation
        [NotInSignature: at!(VertexIn)]
        "The first vertex that the draw call names.";
    StartInstanceLocation "SV_StartInstanceLocation" Integer32 1..=1 since 8 by StartInstanceLocation
        [NotInSignature: at!(VertexIn)]
        "The first instance that the draw call names.";
}

impl Semantic {
    /// The kind that a name without its index stands for; `None` if it starts with `SV_` and is no system value.
    pub fn from_name(name: &str) -> Option<Semantic> {
        if !name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Some(Semantic::Arbitrary);
        }
        Semantic::ALL.iter().copied().find(|semantic| semantic.name().eq_ignore_ascii_case(name))
    }

    pub fn from_code(code: u32) -> Option<Semantic> {
        Semantic::ALL.get(code as usize).copied()
    }

    pub fn info(self) -> &'static SemanticInfo {
        &TABLE[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// What the semantic means at a point in the newest shader model; `None` where it is not allowed.
    pub fn at(self, point: Point) -> Option<Interpretation> {
        self.info().meanings.iter().find(|(_, points)| point.is_in(*points)).map(|&(meaning, _)| meaning)
    }

    /// As [`Semantic::at`], in a given shader model.
    pub fn interpretation(self, point: Point, model: Version) -> Option<Interpretation> {
        self.at(point).filter(|_| model >= Version::new(6, self.info().since))
    }
}

/// Splits `TEXCOORD3` into `TEXCOORD` and 3. An index that does not fit is the greatest that does.
pub fn split_index(semantic: &str) -> (&str, u32) {
    let (name, digits) = semantic.split_at(semantic.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (name, if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_reserve_their_prefix() {
        assert_eq!(Semantic::from_name("sv_POSITION"), Some(Semantic::Position));
        assert_eq!(Semantic::from_name("Position"), Some(Semantic::Arbitrary));
        assert_eq!(Semantic::from_name("SV_Positron"), None);
        assert_eq!(split_index("UV2x10"), ("UV2x", 10));
    }

    #[test]
    fn meaning_depends_on_the_point_and_the_model() {
        assert_eq!(Semantic::Position.at(Point::VertexIn), Some(Interpretation::Arbitrary));
        assert_eq!(Semantic::Position.at(Point::PixelOut), None);
        assert_eq!(Semantic::ViewId.interpretation(Point::PixelIn, Version::new(6, 0)), None);
        assert!(Semantic::ViewId.interpretation(Point::PixelIn, Version::new(6, 1)).is_some());
    }
}
