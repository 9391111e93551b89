//! Everything outside the shader: the resources that it is given, and those that are generated for it.

mod contents;
mod texels;

use std::collections::BTreeMap;

use diagnostics::{Diagnostic, Span, limits};
use dxil::eval::Scalar;
use dxil::resource::{HandleType, Properties, Resource, ResourceClass, ResourceKind};
use ir::{Inst, Module};
use rustc_hash::FxHashMap;
use shader::{Resources, Shader};

use crate::generate::Key;
use crate::{Baseline, Binding, Cell, Fallible, Inputs, Location, NamedValues, Outcome, Slot};

/// A view, by its number from 1. 0 is no resource: it reads 0 and takes no writes.
#[derive(Clone, Copy)]
pub struct Handle(pub u32);

/// Where a scalar of a resource is.
#[derive(Clone, Copy)]
pub enum Address {
    Bytes {
        handle: Handle,
        offset: u64,
    },
    /// A 64-bit number takes two channels.
    Texel {
        handle: Handle,
        coordinates: [u32; 4],
        channel: u32,
    },
}

/// A slot, and what the shader takes it for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct View {
    slot: Slot,
    properties: Properties,
}

pub struct Environment<'a> {
    pub inputs: &'a Inputs,
    pub has_native_16_bit_types: bool,
    /// What the running thread group has spent. Each kind of work counts by the time that it takes.
    pub steps: u64,
    named_values: Option<NamedValues<'a>>,
    resources: Resources,
    /// Each of `resources` as the precedent has it.
    settled: Vec<Resource>,
    views: Vec<View>,
    handles: FxHashMap<View, Handle>,
    given: FxHashMap<Slot, (&'a Binding, Vec<u8>)>,
    /// What generated buffers hold, 16 bits at a time, where that was written or settled by the precedent.
    halves: FxHashMap<(Slot, u64), u16>,
    /// The same for generated textures.
    texels: FxHashMap<Location, (Scalar, u64)>,
    written: BTreeMap<Location, (Scalar, u64)>,
    read: FxHashMap<Location, (Scalar, u64)>,
    /// A slot that was used, with no binding and no seed.
    missing: Option<Slot>,
}

impl Address {
    /// The address of the scalar that is `index` further on.
    pub fn plus(self, index: u32, ty: Scalar) -> Address {
        match self {
            Address::Bytes { handle, offset } => {
                Address::Bytes { handle, offset: offset + u64::from(index * ty.width() / 8) }
            }
            Address::Texel { handle, coordinates, channel } => {
                Address::Texel { handle, coordinates, channel: channel + index * ty.width().div_ceil(32) }
            }
        }
    }
}

impl<'a> Environment<'a> {
    /// How far apart pointers to the elements of a typed buffer are. It leaves room for four 64-bit channels.
    const TEXEL_STRIDE: u64 = 32;

    pub fn new(shader: &Shader, inputs: &'a Inputs, baseline: Baseline<'a>) -> Environment<'a> {
        let resources = Resources::of(shader);
        let named = baseline.resources.iter().rev().filter(|it| !it.name.is_empty());
        let earlier: FxHashMap<_, _> = named.map(|it| ((&it.name, it.properties.class), it)).collect();
        let settle = |own: &Resource| earlier.get(&(&own.name, own.properties.class)).copied().unwrap_or(own).clone();
        let mut environment = Environment {
            inputs,
            has_native_16_bit_types: shader.settings.has_native_16_bit_types(),
            steps: 0,
            named_values: baseline.named_values,
            settled: resources.list.iter().map(settle).collect(),
            resources,
            views: Vec::new(),
            handles: FxHashMap::default(),
            given: inputs.bindings.iter().map(|binding| (binding.slot, (binding, binding.bytes.clone()))).collect(),
            halves: FxHashMap::default(),
            texels: FxHashMap::default(),
            written: BTreeMap::new(),
            read: FxHashMap::default(),
            missing: None,
        };
        baseline.read.iter().for_each(|cell| environment.hold(&cell.place, cell.ty, cell.bits));
        environment
    }

    pub fn finish(self) -> Outcome {
        let cell = |(place, (ty, bits))| Cell { place, ty, bits };
        let is_writable = |slot: &Slot| !matches!(slot, Slot::Register { class, .. } if *class != ResourceClass::Uav);
        let buffers: BTreeMap<Slot, Vec<u8>> = self.given.into_iter().map(|(slot, (_, bytes))| (slot, bytes)).collect();
        Outcome {
            buffers: buffers.into_iter().filter(|(slot, _)| is_writable(slot)).collect(),
            written: self.written.into_iter().map(cell).collect(),
            read: self.read.into_iter().collect::<BTreeMap<_, _>>().into_iter().map(cell).collect(),
            picture: None,
        }
    }

    /// Reports what went wrong in the last instruction.
    #[inline]
    pub fn check(&self, module: &Module, inst: Inst) -> Fallible {
        if let Some(slot) = self.missing {
            return Err(module
                .error_at(
                    inst,
                    "run-inputs",
                    format!("nothing is bound to {slot}; add a binding to the inputs, or give a seed"),
                )
                .into());
        }
        if self.written.len() + self.views.len() > limits::RUN_SCALARS {
            return Err(module.blame(inst, Environment::too_many_scalars()).into());
        }
        Ok(())
    }

    pub fn too_many_scalars() -> Diagnostic {
        Diagnostic::limit(Span::NONE, format!("a run is limited to writing {} scalars", limits::RUN_SCALARS))
    }

    pub fn key(&self) -> Key {
        Key::new(self.inputs.seed.unwrap_or(0))
    }

    /// The handle that a call makes. `index` gives the place in an array of resources, from its first register.
    pub fn bind(&mut self, call: Inst, index: impl FnOnce(u32) -> u32) -> Handle {
        let Some(number) = self.resources.made_by(call) else { return Handle(0) };
        let Resource { binding, properties, .. } = self.settled[number];
        let register = binding.lower_bound.wrapping_add(index(self.resources.list[number].binding.lower_bound));
        self.handle_to(View {
            slot: Slot::Register { class: properties.class, space: binding.space, register },
            properties,
        })
    }

    /// Once lowered, the handle has no type, and [`Environment::annotate`] says what it is.
    pub fn bind_heap(&mut self, module: &Module, call: Inst, samplers: bool, index: u32) -> Handle {
        let untyped = Properties::new(ResourceClass::Uav, ResourceKind::RawBuffer);
        let properties = HandleType::of(module, module.type_of(call)).map_or(untyped, |handle| handle.properties);
        self.handle_to(View { slot: Slot::Heap { samplers, index }, properties })
    }

    pub fn annotate(&mut self, handle: Handle, words: [u32; 2]) -> Handle {
        match (self.view(handle), Properties::from_words(words)) {
            (Some(View { slot: slot @ Slot::Heap { .. }, .. }), Some(properties)) => {
                self.handle_to(View { slot, properties })
            }
            _ => handle,
        }
    }

    pub fn kind(&self, handle: Handle) -> ResourceKind {
        self.view(handle).map_or(ResourceKind::RawBuffer, |view| view.properties.kind)
    }

    /// The bytes from the pointer for one index to that for the next.
    pub fn element_stride(&self, handle: Handle) -> u64 {
        match self.view(handle).map(|view| view.properties) {
            Some(properties) if properties.kind.is_typed() => Environment::TEXEL_STRIDE,
            Some(properties) if properties.kind == ResourceKind::StructuredBuffer => properties.stride.into(),
            _ => 1,
        }
    }

    /// The greatest width and height that Direct3D allows a texture.
    const EXTENT: u64 = 1 << 14;
    /// The greatest depth or number of slices.
    const DEPTH: u64 = 1 << 11;

    /// The offset of a pointer to an element or a texel. None for a texel that no texture can have.
    pub fn element_offset(&self, handle: Handle, coordinates: [u32; 3]) -> Option<u64> {
        let [x, y, z] = coordinates.map(u64::from);
        let is_outside = self.kind(handle).is_texture() && (x.max(y) >= Environment::EXTENT || z >= Environment::DEPTH);
        (!is_outside).then(|| {
            (x + Environment::EXTENT * (y + Environment::EXTENT * z)).wrapping_mul(self.element_stride(handle))
        })
    }

    /// What the offset of a pointer into a resource stands for.
    pub fn address(&self, handle: Handle, offset: u64, ty: Scalar) -> Address {
        if !self.kind(handle).is_typed() {
            return Address::Bytes { handle, offset };
        }
        let index = offset / Environment::TEXEL_STRIDE;
        let coordinates = match self.kind(handle).is_texture() {
            true => [
                index % Environment::EXTENT,
                index / Environment::EXTENT % Environment::EXTENT,
                index / Environment::EXTENT.pow(2),
                0,
            ],
            false => [index, 0, 0, 0],
        };
        let first = Address::Texel { handle, coordinates: coordinates.map(|coordinate| coordinate as u32), channel: 0 };
        first.plus((offset % Environment::TEXEL_STRIDE) as u32 / ty.width().div_ceil(8), ty)
    }

    pub fn given(&self, handle: Handle) -> Option<&'a Binding> {
        Some(self.given.get(&self.view(handle)?.slot)?.0)
    }

    /// What samples of a texture are made from, unless it is given.
    pub fn generated_texture(&mut self, texture: Handle, sampler: Handle) -> Option<Key> {
        let slot = self.view(texture).map(|view| view.slot);
        if slot.is_some_and(|slot| !self.is_generated(slot)) {
            return None;
        }
        Some(slot.into_iter().chain(self.view(sampler).map(|view| view.slot)).fold(self.key(), Key::with_slot))
    }

    /// Gives the count before a step up, and after a step down.
    pub fn step_counter(&mut self, handle: Handle, step: i8) -> u32 {
        let Some(View { slot, .. }) = self.view(handle) else { return 0 };
        let (_, count) = self.written.entry(Location::Counter { slot }).or_insert((Scalar::I32, 0));
        let before = *count as u32;
        let after = (*count as u32).wrapping_add_signed(step.into());
        *count = after.into();
        if step < 0 { after } else { before }
    }

    fn view(&self, handle: Handle) -> Option<View> {
        self.views.get((handle.0 as usize).checked_sub(1)?).copied()
    }

    fn handle_to(&mut self, view: View) -> Handle {
        *self.handles.entry(view).or_insert_with(|| {
            self.views.push(view);
            Handle(self.views.len() as u32)
        })
    }

    fn is_generated(&mut self, slot: Slot) -> bool {
        let is_generated = !self.given.contains_key(&slot);
        if is_generated && self.inputs.seed.is_none() {
            self.missing.get_or_insert(slot);
        }
        is_generated
    }
}
