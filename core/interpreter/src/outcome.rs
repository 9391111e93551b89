//! What a run did. Its labels depend only on bindings, semantics and addresses, so any two compilers' agree.

use std::fmt;
use std::rc::Rc;

use dxil::eval::Scalar;
use dxil::resource::{Resource, ResourceClass};

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Slot {
    Register { class: ResourceClass, space: u32, register: u32 },
    Heap { samplers: bool, index: u32 },
}

/// Where a scalar is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    /// In a constant, raw or structured buffer.
    Bytes {
        slot: Slot,
        offset: u64,
    },
    /// In a texture or typed buffer. The last coordinate is the mip level or the sample.
    Texel {
        slot: Slot,
        coordinates: [u32; 4],
        channel: u32,
    },
    Counter {
        slot: Slot,
    },
    /// An input or output of one vertex, pixel, primitive, patch or mesh. The semantic is in capitals.
    Signature {
        output: bool,
        invocation: u32,
        part: Part,
        semantic: Rc<str>,
        index: u32,
        column: u32,
    },
    Discarded {
        invocation: u32,
    },
    Item {
        invocation: u32,
        item: Item,
    },
}

/// Which part of an invocation's signature a value is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// That of a vertex or a pixel, which has only one.
    Own,
    /// A vertex of a primitive, a stream or a mesh, or a control point.
    Vertex {
        stream: u32,
        number: u32,
    },
    Primitive(u32),
    Patch,
}

/// What a stage is given or hands on outside its signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    DomainLocation {
        axis: u32,
    },
    /// How many a stream or a mesh has.
    Vertices {
        stream: u32,
    },
    Primitives,
    /// A strip ends with this vertex.
    Cut {
        stream: u32,
        vertex: u32,
    },
    Index {
        primitive: u32,
        corner: u32,
    },
    /// How many groups of the mesh shader are launched.
    Groups {
        axis: u32,
    },
    Payload {
        output: bool,
        offset: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub place: Location,
    pub ty: Scalar,
    pub bits: u64,
}

/// One output of a pixel shader, or a watched expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its semantic, such as `SV_Target1`, or the expression. Empty if the shader has no outputs.
    pub output: String,
    pub width: u32,
    pub height: u32,
    pub channels: u32,
    /// Set if the channels are integers, each held as the float with its bits.
    pub integers: Option<crate::Signedness>,
    /// By rows from the top. A pixel that was discarded or not covered has no colour.
    pub pixels: Vec<Option<[f32; 4]>>,
}

/// An `RWTexture` as a run left it.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenTexture {
    pub slot: Slot,
    pub texture: texture::Texture,
    /// For a generated one, whether each texel was written.
    pub is_written: Option<Vec<bool>>,
}

/// Which pixels or threads had a NaN or an infinity as the result of arithmetic.
#[derive(Clone, Debug, PartialEq)]
pub struct NonFinite {
    pub width: u32,
    pub height: u32,
    pub marks: Vec<u8>,
}

impl NonFinite {
    pub const NAN: u8 = 1;
    pub const INFINITY: u8 = 2;
}

/// Something that a thread did and Direct3D leaves undefined, or that is seldom meant.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub inst: ir::Inst,
    /// The first thread that did it, of which the message speaks.
    pub thread: [u32; 3],
    pub message: String,
    /// How often it happened.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    OutOfBounds,
    UninitializedRead,
    Race,
    DivergentBarrier,
}

impl FaultKind {
    pub fn code(self) -> &'static str {
        ["out-of-bounds", "uninitialized-read", "race", "divergent-barrier"][self as usize]
    }
}

/// The text of one `printf`.
#[derive(Clone, Debug)]
pub struct Printed {
    pub thread: [u32; 3],
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The final contents of each UAV that was given.
    pub buffers: Vec<(Slot, Vec<u8>)>,
    /// Each scalar that was written to a UAV, each counter that was used and each output, by place.
    pub written: Vec<Cell>,
    /// How many scalars of each resource `written` had no room for.
    pub unlisted: Vec<(Slot, usize)>,
    pub textures: Vec<WrittenTexture>,
    /// Each generated scalar that was read, by place.
    pub read: Vec<Cell>,
    /// Each render target, and then the depth and the other outputs.
    pub pictures: Vec<Picture>,
    pub non_finite: Option<NonFinite>,
    pub faults: Vec<Fault>,
    pub printed: Vec<Printed>,
}

impl Slot {
    /// The slot of an element of an array of resources, if it has one with that index.
    pub fn of(resource: &Resource, index: u32) -> Option<Slot> {
        let binding = resource.binding;
        let register = binding.lower_bound.checked_add(index).filter(|&register| register <= binding.upper_bound())?;
        Some(Slot::Register { class: resource.properties.class, space: binding.space, register })
    }

    /// What the source calls that element.
    pub fn name_in(resource: &Resource, index: u32) -> String {
        if resource.binding.size == 1 { resource.name.clone() } else { format!("{}[{index}]", resource.name) }
    }

    pub(crate) fn parse(name: &str, space: u32) -> Option<Slot> {
        let (letters, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let number = number.parse().ok()?;
        Some(match &*letters.to_ascii_lowercase() {
            "heap" => Slot::Heap { samplers: false, index: number },
            "samplerheap" => Slot::Heap { samplers: true, index: number },
            letter => Slot::Register {
                class: ResourceClass::from_register_letter(letter.parse().ok()?)?,
                space,
                register: number,
            },
        })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Slot::Register { class, space, register } => {
                write!(f, "{}{register} space{space}", class.register_letter())
            }
            Slot::Heap { samplers, index } => write!(f, "{}heap{index}", if *samplers { "sampler" } else { "" }),
        }
    }
}

impl Location {
    pub const CHANNELS: [char; 4] = ['x', 'y', 'z', 'w'];

    /// The resource that the scalar is in.
    pub fn contents_of(&self) -> Option<Slot> {
        if let Location::Bytes { slot, .. } | Location::Texel { slot, .. } = *self { Some(slot) } else { None }
    }

    /// The resource that the scalar is in, or is the counter of.
    pub fn slot(&self) -> Option<Slot> {
        if let Location::Counter { slot } = *self { Some(slot) } else { self.contents_of() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |channel: &u32| Location::CHANNELS[*channel as usize % 4];
        match self {
            Location::Bytes { slot, offset } => write!(f, "{slot} +{offset}"),
            Location::Texel { slot, coordinates: [x, y, z, level], channel } => {
                write!(f, "{slot} ({x},{y},{z},{level}).{}", letter(channel))
            }
            Location::Counter { slot } => write!(f, "{slot} counter"),
            Location::Signature { output, invocation, part, semantic, index, column } => {
                write!(f, "{} {invocation} {part}{semantic}{index}.{}", direction(*output), letter(column))
            }
            Location::Discarded { invocation } => write!(f, "output {invocation} discarded"),
            Location::Item { invocation, item } => write!(f, "{} {invocation} {item}", direction(item.is_output())),
        }
    }
}

fn direction(output: bool) -> &'static str {
    if output { "output" } else { "input" }
}

impl Part {
    pub fn vertex(number: u32) -> Part {
        Part::Vertex { stream: 0, number }
    }
}

/// With a space after it, unless it is empty.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Part::Own => Ok(()),
            Part::Vertex { stream: 0, number } => write!(f, "vertex {number} "),
            Part::Vertex { stream, number } => write!(f, "stream {stream} vertex {number} "),
            Part::Primitive(number) => write!(f, "primitive {number} "),
            Part::Patch => write!(f, "patch "),
        }
    }
}

impl Item {
    pub fn is_output(self) -> bool {
        !matches!(self, Item::DomainLocation { .. } | Item::Payload { output: false, .. })
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |axis: u32| Location::CHANNELS[axis as usize % 4];
        match *self {
            Item::DomainLocation { axis } => write!(f, "location.{}", letter(axis)),
            Item::Vertices { stream: 0 } => write!(f, "vertices"),
            Item::Vertices { stream } => write!(f, "stream {stream} vertices"),
            Item::Primitives => write!(f, "primitives"),
            Item::Cut { stream, vertex } => write!(f, "{}cut", Part::Vertex { stream, number: vertex }),
            Item::Index { primitive, corner } => write!(f, "{}indices.{}", Part::Primitive(primitive), letter(corner)),
            Item::Groups { axis } => write!(f, "groups.{}", letter(axis)),
            Item::Payload { offset, .. } => write!(f, "payload +{offset}"),
        }
    }
}

impl Cell {
    /// Little-endian.
    pub fn bytes(&self) -> Vec<u8> {
        self.bits.to_le_bytes()[..self.ty.width().div_ceil(8) as usize].to_vec()
    }
}
