//! What is bound to each register: the inputs' descriptions and files, read as the shader's declarations say.

mod fields;
mod images;
mod json;
mod reader;
mod table;
mod written;

use std::sync::Arc;

use diagnostics::Diagnostic;
use dxil::resource::{Properties, Resource, ResourceKind};
use fields::{Element, Field, checked_size};
pub use images::TextureCache;
pub use json::parse_json;
use reader::Reader;
use rustc_hash::FxHashSet;
use shader::layout::{Declaration, ROW_BYTES};
use texture::{Encoding, Format, Layout, Sampler, Texture, invalid};
use written::ChannelType;
pub use written::{Description, FileBytes, WrittenBinding, distinct_bindings};

use crate::program::read_bytes;
use crate::{Cell, Fallible, Inputs, Location, Slot};

/// The contents of one register.
#[derive(Clone, Debug)]
pub struct Binding {
    pub slot: Slot,
    pub contents: Contents,
}

#[derive(Clone, Debug)]
pub enum Contents {
    Sampler(Sampler),
    Texture(Arc<Texture>),
    /// A buffer, or a texture of one level. In a descriptor heap, only a handle says which.
    Bytes(Packing, Vec<u8>),
}

/// What is said of the texels in plain bytes. The declaration and the number of bytes give the rest.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    format: Option<Format>,
    ty: Option<ChannelType>,
    channels: Option<u32>,
    width: Option<u32>,
    height: Option<u32>,
}

/// The shader's resources, at their final registers, and what the source says of them.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub resources: &'a [Resource],
    pub declarations: &'a [Declaration],
}

/// A register that the shader declares.
#[derive(Clone, Copy)]
struct Target<'a> {
    resource: &'a Resource,
    index: u32,
    declaration: Option<&'a Declaration>,
}

/// Reads every binding of the inputs.
pub fn bind(inputs: &Inputs, declared: Declared<'_>, textures: &TextureCache) -> Result<Vec<Binding>, Diagnostic> {
    let mut bindings = Vec::new();
    let mut slots = FxHashSet::default();
    let mut bytes = 0;
    for description in &inputs.bindings {
        let mut add = || -> Fallible {
            let Some(slot) = declared.slot_of(description)? else { return Ok(()) };
            if !slots.insert(slot) {
                return Err(invalid(format!("{slot} has two bindings; give one")));
            }
            let contents = Reader { inputs, description, target: declared.at(slot) }.contents(slot, textures)?;
            bytes = checked_size(bytes as u64 + contents.bytes().len() as u64)?;
            bindings.push(Binding { slot, contents });
            Ok(())
        };
        add().map_err(|error| *about(&description.label)(error))?;
    }
    Ok(bindings)
}

/// Says in an error which binding or file it is about.
fn about(name: &str) -> impl Fn(Box<Diagnostic>) -> Box<Diagnostic> {
    move |mut error| {
        error.message = format!("'{name}': {}", error.message);
        error
    }
}

impl<'a> Declared<'a> {
    /// The resource, and which element of it the slot is.
    pub fn resource_at(&self, slot: Slot) -> Option<(&'a Resource, u32)> {
        let Slot::Register { class, space, register } = slot else { return None };
        let holds = |resource: &&Resource| {
            let binding = resource.binding;
            (resource.properties.class, binding.space) == (class, space)
                && (binding.lower_bound..=binding.upper_bound()).contains(&register)
        };
        self.resources.iter().find(holds).map(|resource| (resource, register - resource.binding.lower_bound))
    }

    /// Up to `most` scalars of a given buffer, in the types of its fields, and how many it has in all.
    pub fn scalars(&self, binding: &Binding, most: usize) -> Option<(Vec<Cell>, usize)> {
        let Binding { slot, contents: Contents::Bytes(_, bytes) } = binding else { return None };
        let element = self.at(*slot)?.element()?.ok()?;
        let starts = (0..bytes.len()).step_by(element.stride.max(1));
        let count = starts.len() * element.fields.len();
        let cell = |start: usize, field: &Field| {
            let offset = start as u64 + u64::from(field.offset);
            Cell {
                place: Location::Bytes { slot: *slot, offset },
                ty: field.ty,
                bits: read_bytes(bytes, offset, field.ty),
            }
        };
        let cells = starts.flat_map(|start| element.fields.iter().map(move |field| cell(start, field)));
        Some((cells.take(most.min(count)).collect(), count))
    }

    fn at(&self, slot: Slot) -> Option<Target<'a>> {
        let (resource, index) = self.resource_at(slot)?;
        Some(Target { resource, index, declaration: self.declarations.iter().find(|it| it.name == resource.name) })
    }

    /// None for a resource that the shader does not use.
    fn slot_of(&self, description: &Description) -> Fallible<Option<Slot>> {
        let Some(name) = &description.written.name else { return Ok(description.slot) };
        let element = name.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let (stem, index) = element.and_then(|(stem, index)| Some((stem, index.parse().ok()?))).unwrap_or((name, 0));
        let named = |name: &str, index: u32| Slot::of(self.resources.iter().find(|it| it.name == name)?, index);
        // In a container without reflection, a resource goes by its slot.
        let as_slot =
            || name.split_once(" space").and_then(|(register, space)| Slot::parse(register, space.parse().ok()?));
        let slot = named(name, 0).or_else(|| named(stem, index)).or_else(as_slot);
        let is_unused = self.declarations.iter().any(|it| it.name == stem) && named(stem, 0).is_none();
        if slot.is_some() || is_unused || description.written.optional == Some(true) {
            return Ok(slot);
        }
        let names: Vec<&str> = self.resources.iter().take(12).map(|it| &*it.name).filter(|it| !it.is_empty()).collect();
        Err(invalid(match names[..] {
            [] => "the shader has no resource with a name; give a 'slot'".into(),
            _ => format!("the shader has no such resource; it has: {}", names.join(", ")),
        }))
    }
}

impl Target<'_> {
    /// The fields of a constant or structured buffer.
    fn element(&self) -> Option<Fallible<Element>> {
        let Properties { kind, stride, .. } = self.resource.properties;
        let ty = self.declaration.filter(|_| kind.has_layout())?.contents.as_ref()?;
        Some(match kind {
            ResourceKind::StructuredBuffer => Element::declared(ty, stride, false),
            _ => Element::declared(ty, ty.size.checked_next_multiple_of(ROW_BYTES).unwrap_or(u32::MAX), true),
        })
    }
}

impl Contents {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Contents::Sampler(_) => &[],
            Contents::Texture(texture) => &texture.bytes,
            Contents::Bytes(_, bytes) => bytes,
        }
    }

    /// Where the texels are, for a shader that takes this for a texture or a typed buffer.
    pub fn layout(&self, declared: Properties) -> Option<Layout> {
        match self {
            Contents::Texture(texture) => Some(texture.layout.clone()),
            Contents::Bytes(packing, bytes) if declared.kind.is_typed() => Some(packing.layout(declared, bytes.len())),
            _ => None,
        }
    }
}

impl Packing {
    /// The channels of a texel, where a 64-bit number is one.
    fn channels(&self, declared: Properties) -> u32 {
        self.channels.or(Some(declared.components).filter(|&count| count > 0)).unwrap_or(4)
    }

    fn format(&self, declared: Properties) -> Format {
        let width = self.ty.map_or(declared.component.bits().max(32), |ty| ty.scalar().width());
        let usual = if declared.component.is_float() { Encoding::Float } else { Encoding::Uint };
        let channels = (self.channels(declared) * width.div_ceil(32)).min(4);
        let encoding = self.ty.map_or(usual, ChannelType::encoding);
        self.format.unwrap_or(Format::uniform(encoding, width.min(32) as u8, channels as u8))
    }

    /// The bytes decide the last dimension.
    fn layout(&self, declared: Properties, bytes: usize) -> Layout {
        let format = self.format(declared);
        let count = (bytes / format.bytes()) as u32;
        let width = self.width.unwrap_or(count).max(1);
        let height = self.height.unwrap_or(count / width).max(1);
        let slices = count / width / height;
        let is_row_a_slice = declared.kind == ResourceKind::Texture1DArray;
        Layout::packed(
            format,
            if is_row_a_slice { [width, 1, height * slices] } else { [width.min(count), height, slices] },
        )
    }
}
