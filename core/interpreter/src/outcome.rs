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
    /// An input or output of one vertex or pixel. The semantic is in capitals.
    Signature {
        output: bool,
        invocation: u32,
        semantic: Rc<str>,
        index: u32,
        column: u32,
    },
    Discarded {
        invocation: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub place: Location,
    pub ty: Scalar,
    pub bits: u64,
}

/// One output of a pixel shader: its first render target, or else its depth or whatever it has.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its semantic, such as `SV_Target1`. Empty if the shader has no outputs.
    pub output: String,
    pub width: u32,
    pub height: u32,
    /// By rows from the top. A pixel that was discarded has no colour.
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
    pub picture: Option<Picture>,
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
            Location::Signature { output, invocation, semantic, index, column } => {
                write!(
                    f,
                    "{} {invocation} {semantic}{index}.{}",
                    if *output { "output" } else { "input" },
                    letter(column)
                )
            }
            Location::Discarded { invocation } => write!(f, "output {invocation} discarded"),
        }
    }
}

impl Cell {
    /// Little-endian.
    pub fn bytes(&self) -> Vec<u8> {
        self.bits.to_le_bytes()[..self.ty.width().div_ceil(8) as usize].to_vec()
    }
}
