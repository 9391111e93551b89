//! Everything outside the shader: the resources that it is given, and those that are generated for it.

mod access;
mod contents;
mod results;
mod store;
mod texels;

use std::borrow::Cow;

use diagnostics::{Diagnostic, Span, limits};
use dxil::eval::Scalar;
use dxil::resource::{HandleType, Properties, Resource, ResourceClass, ResourceKind};
use ir::{Inst, Module};
use rustc_hash::FxHashMap;
use shader::{Resources, Shader};
use store::Store;
use texture::Layout;

use crate::generate::Key;
use crate::{Baseline, Contents, Fallible, Inputs, Location, NamedValues, Slot};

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

/// A resource, and what the shader takes it for.
struct View {
    /// Its index in [`Environment::bound`].
    resource: u32,
    properties: Properties,
    /// Of a given texture or typed buffer.
    layout: Option<Box<Layout>>,
    /// The channels that a texel has, with two for each 64-bit one.
    channels: u32,
}

/// What is in a slot.
struct Bound<'a> {
    slot: Slot,
    /// None if it is generated.
    contents: Option<&'a Contents>,
    /// The given contents as they now are.
    bytes: Option<Cow<'a, [u8]>>,
    /// None until it is used.
    counter: Option<u32>,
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
    handles: FxHashMap<(Slot, Properties), Handle>,
    bound: Vec<Bound<'a>>,
    slots: FxHashMap<Slot, u32>,
    store: Store,
    read: FxHashMap<Location, (Scalar, u64)>,
    /// A slot that was used, with no binding and no seed.
    missing: Option<Slot>,
}

impl Address {
    #[inline]
    pub fn handle(self) -> Handle {
        let (Address::Bytes { handle, .. } | Address::Texel { handle, .. }) = self;
        handle
    }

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
            bound: Vec::new(),
            slots: FxHashMap::default(),
            store: Store::default(),
            read: FxHashMap::default(),
            missing: None,
        };
        for binding in baseline.bindings {
            let resource = environment.resource_at(binding.slot);
            let bound = &mut environment.bound[resource as usize];
            bound.contents = Some(&binding.contents);
            bound.bytes = Some(binding.contents.bytes().into());
        }
        baseline.read.iter().for_each(|cell| environment.hold(&cell.place, cell.ty, cell.bits));
        environment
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
        let message = if self.store.page_count() > limits::RUN_WRITTEN_PAGES {
            format!("a run is limited to writing {} pages of 64 bytes or 8 texels", limits::RUN_WRITTEN_PAGES)
        } else if self.views.len() > limits::RUN_HANDLES {
            format!("a run is limited to using {} resources", limits::RUN_HANDLES)
        } else {
            return Ok(());
        };
        Err(module.blame(inst, Diagnostic::limit(Span::NONE, message)).into())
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
        self.handle_to(Slot::Register { class: properties.class, space: binding.space, register }, properties)
    }

    /// Once lowered, the handle has no type, and [`Environment::annotate`] says what it is.
    pub fn bind_heap(&mut self, module: &Module, call: Inst, samplers: bool, index: u32) -> Handle {
        let untyped = Properties::new(ResourceClass::Uav, ResourceKind::RawBuffer);
        let properties = HandleType::of(module, module.type_of(call)).map_or(untyped, |handle| handle.properties);
        self.handle_to(Slot::Heap { samplers, index }, properties)
    }

    pub fn annotate(&mut self, handle: Handle, words: [u32; 2]) -> Handle {
        match self.slot(handle) {
            Some(slot @ Slot::Heap { .. }) => {
                Properties::from_words(words).map_or(handle, |it| self.handle_to(slot, it))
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

    pub fn slot(&self, handle: Handle) -> Option<Slot> {
        Some(self.bound[self.view(handle)?.resource as usize].slot)
    }

    /// Gives the count before a step up, and after a step down.
    pub fn step_counter(&mut self, handle: Handle, step: i8) -> u32 {
        let Some(&View { resource, .. }) = self.view(handle) else { return 0 };
        let count = self.bound[resource as usize].counter.get_or_insert(0);
        let before = *count;
        *count = before.wrapping_add_signed(step.into());
        if step < 0 { *count } else { before }
    }

    #[inline]
    fn view(&self, handle: Handle) -> Option<&View> {
        self.views.get((handle.0 as usize).wrapping_sub(1))
    }

    /// The index in `bound` of what is in a slot.
    fn resource_at(&mut self, slot: Slot) -> u32 {
        *self.slots.entry(slot).or_insert_with(|| {
            self.bound.push(Bound { slot, contents: None, bytes: None, counter: None });
            self.bound.len() as u32 - 1
        })
    }

    fn handle_to(&mut self, slot: Slot, properties: Properties) -> Handle {
        if let Some(&handle) = self.handles.get(&(slot, properties)) {
            return handle;
        }
        let resource = self.resource_at(slot);
        let layout = self.bound[resource as usize].contents.and_then(|contents| contents.layout(properties));
        let declared = Some(properties.components).filter(|&count| count > 0).unwrap_or(4);
        let words = (declared * properties.component.bits().div_ceil(32).max(1)).min(4);
        let channels = layout.as_ref().map_or(words, |layout| layout.format.channels());
        self.views.push(View { resource, properties, layout: layout.map(Box::new), channels });
        let handle = Handle(self.views.len() as u32);
        self.handles.insert((slot, properties), handle);
        handle
    }

    /// The slot of a resource that is not given. Without a seed, using it is an error.
    #[inline]
    fn generated_slot(&mut self, resource: u32) -> Slot {
        let slot = self.bound[resource as usize].slot;
        if self.inputs.seed.is_none() {
            self.missing.get_or_insert(slot);
        }
        slot
    }
}
