//! An entry point, with the properties that its stage has.

use dxil::node::{Launch, Node};
use dxil::numbered;
use dxil::signature::{Signature, SignatureKind};
use dxil::target::ShaderStage;
use ir::Func;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(with = "crate::global_ref")]
    pub function: Func,
    pub name: String,
    pub stage: ShaderStage,
    pub input: Signature,
    pub output: Signature,
    /// Also the primitive outputs of a mesh shader.
    pub patch_constant: Signature,
    /// The size of a thread group, where one is given.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub early_depth_stencil: bool,
    pub state: State,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<Box<Node>>,
    /// The bytes of the root signature that an entry of a library names; empty without one.
    pub root_signature: Vec<u8>,
}

impl Entry {
    pub fn new(function: Func, name: impl Into<String>, stage: ShaderStage) -> Entry {
        Entry {
            function,
            name: name.into(),
            stage,
            input: Signature::default(),
            output: Signature::default(),
            patch_constant: Signature::default(),
            threads: None,
            wave_size: None,
            early_depth_stencil: false,
            state: State::None,
            node: None,
            root_signature: Vec::new(),
        }
    }

    pub fn signature(&self, kind: SignatureKind) -> &Signature {
        match kind {
            SignatureKind::Input => &self.input,
            SignatureKind::Output => &self.output,
            SignatureKind::PatchConstant => &self.patch_constant,
        }
    }

    pub fn signature_mut(&mut self, kind: SignatureKind) -> &mut Signature {
        match kind {
            SignatureKind::Input => &mut self.input,
            SignatureKind::Output => &mut self.output,
            SignatureKind::PatchConstant => &mut self.patch_constant,
        }
    }

    pub fn launch(&self) -> Option<Launch> {
        self.node.as_ref().map(|node| node.launch)
    }

    /// Whether its threads run in groups, with shared memory and barriers.
    pub fn has_thread_groups(&self) -> bool {
        self.stage.has_thread_groups() && self.launch() != Some(Launch::Thread)
    }

    /// The functions that the runtime calls: the entry itself, then a hull shader's patch-constant function.
    pub fn functions(&self) -> impl Iterator<Item = Func> + use<> {
        let patch_function = match self.state {
            State::Hull(hull) => Some(hull.patch_function),
            _ => None,
        };
        std::iter::once(self.function).chain(patch_function)
    }

    /// The bytes of a ray's or a mesh's payload, or of a callable shader's parameter.
    pub fn payload_size(&self) -> u32 {
        match self.state {
            State::Mesh(Mesh { payload_size, .. })
            | State::Amplification { payload_size }
            | State::Ray { payload_size, .. } => payload_size,
            _ => 0,
        }
    }

    /// The bytes of a hit's attributes.
    pub fn attribute_size(&self) -> u32 {
        match self.state {
            State::Ray { attribute_size: Some(size), .. } => size,
            _ => 0,
        }
    }
}

/// The lanes that a wave may have. `max` and `preferred` are 0 when not given; without `max`, `min` is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: u32,
}

/// What only some stages have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    None,
    Geometry(Geometry),
    Hull(Hull),
    Domain {
        domain: Domain,
        input_points: u32,
    },
    Mesh(Mesh),
    Amplification {
        payload_size: u32,
    },
    /// Any-hit and closest-hit shaders have attributes; miss and callable shaders do not.
    Ray {
        payload_size: u32,
        attribute_size: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Geometry {
    pub input: InputPrimitive,
    pub max_vertices: u32,
    /// A bit for each stream that is declared.
    pub streams: u32,
    pub topology: Topology,
    pub instances: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hull {
    #[serde(with = "crate::global_ref")]
    pub patch_function: Func,
    pub input_points: u32,
    pub output_points: u32,
    pub domain: Domain,
    pub partitioning: Partitioning,
    pub output: TessellatorOutput,
    pub max_factor: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mesh {
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub topology: MeshTopology,
    pub payload_size: u32,
}

/// What a geometry shader receives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputPrimitive {
    #[default]
    Undefined,
    Point,
    Line,
    Triangle,
    LineWithAdjacency,
    TriangleWithAdjacency,
    /// A patch of 1 to 32 control points.
    Patch(u32),
}

impl InputPrimitive {
    /// Each plain primitive with its code, its keyword and its number of vertices.
    const PLAIN: [(InputPrimitive, u32, &str, u32); 6] = [
        (InputPrimitive::Undefined, 0, "undefined", 0),
        (InputPrimitive::Point, 1, "point", 1),
        (InputPrimitive::Line, 2, "line", 2),
        (InputPrimitive::Triangle, 3, "triangle", 3),
        (InputPrimitive::LineWithAdjacency, 6, "lineadj", 4),
        (InputPrimitive::TriangleWithAdjacency, 7, "triangleadj", 6),
    ];
    /// A patch's code is this much more than its number of points.
    const PATCH_BASE: u32 = 7;
    pub const MAX_PATCH_POINTS: u32 = 32;

    fn row(self) -> (InputPrimitive, u32, &'static str, u32) {
        match self {
            InputPrimitive::Patch(points) => (self, Self::PATCH_BASE + points, "patch", points),
            _ => Self::PLAIN.into_iter().find(|row| row.0 == self).unwrap_or(Self::PLAIN[0]),
        }
    }

    pub fn code(self) -> u32 {
        self.row().1
    }

    pub fn name(self) -> &'static str {
        self.row().2
    }

    pub fn vertices(self) -> u32 {
        self.row().3
    }

    pub fn from_code(code: u32) -> Option<InputPrimitive> {
        match code.saturating_sub(Self::PATCH_BASE) {
            0 => Self::PLAIN.into_iter().find(|row| row.1 == code).map(|row| row.0),
            points => (points <= Self::MAX_PATCH_POINTS).then_some(InputPrimitive::Patch(points)),
        }
    }
}

numbered! {
    /// What a geometry shader emits.
    #[derive(Default)]
    pub enum Topology {
        #[default]
        Undefined = 0, "undefined";
        PointList = 1, "point list";
        LineList = 2, "line list";
        LineStrip = 3, "line strip";
        TriangleList = 4, "triangle list";
        TriangleStrip = 5, "triangle strip";
    }
}

numbered! {
    /// The shape of a patch.
    #[derive(Default)]
    pub enum Domain {
        #[default]
        Undefined = 0, "undefined";
        Isoline = 1, "isoline";
        Triangle = 2, "tri";
        Quad = 3, "quad";
    }
}

impl Domain {
    /// How many edge factors and inside factors a patch needs.
    pub fn factors(self) -> (u32, u32) {
        [(0, 0), (2, 0), (3, 1), (4, 2)][self as usize]
    }
}

numbered! {
    #[derive(Default)]
    pub enum Partitioning {
        #[default]
        Undefined = 0, "undefined";
        Integer = 1, "integer";
        Pow2 = 2, "pow2";
        FractionalOdd = 3, "fractional_odd";
        FractionalEven = 4, "fractional_even";
    }
}

numbered! {
    #[derive(Default)]
    pub enum TessellatorOutput {
        #[default]
        Undefined = 0, "undefined";
        Point = 1, "point";
        Line = 2, "line";
        Clockwise = 3, "triangle_cw";
        CounterClockwise = 4, "triangle_ccw";
    }
}

numbered! {
    #[derive(Default)]
    pub enum MeshTopology {
        #[default]
        Undefined = 0, "undefined";
        Line = 1, "line";
        Triangle = 2, "triangle";
    }
}

/// The least payload size that an amplification shader may declare. Microsoft's validator compares that size with the
/// size of the pointer to the payload.
pub const MIN_AMPLIFICATION_PAYLOAD: u32 = 4;
