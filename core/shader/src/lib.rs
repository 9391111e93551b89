//! The typed [`Shader`] that the front end returns and everything after it shares, and the analyses that fill it in.

mod counters;
mod entry;
mod flags;
pub mod global_ref;
pub mod layout;
mod parameters;
mod raytracing;
mod resource;
mod settings;
mod stage_array;
mod usage;
mod used_members;
pub mod view_id;

pub use counters::counters;
use dxil::flags::ShaderFlags;
use dxil::resource::{Binding, Resource, ResourceClass};
pub use entry::*;
pub use flags::{Cause, RequiredFlags};
use ir::{Func, Module};
use layout::Declaration;
pub use parameters::{Direction, FunctionAnnotation, LinkedStruct, Parameter};
pub use raytracing::*;
pub use resource::{BindingCall, BufferMember, ConstantBuffer, CounterUpdate, Resources, handle_sources};
use root_signature::RootSignature;
pub use settings::Settings;
pub use stage_array::{ArrayLeaf, Footprint, StageArray};
pub use usage::accessed_signature;
pub use used_members::used_members;

/// The attribute that makes a declared function a `printf`, and has its format. Only a run can call one.
pub const PRINTF_FORMAT: &str = "hlsl-printf";

/// A pass that needs more than the module.
pub type Pass = ir::Pass<Shader>;

/// A module, with all that an application and the runtime know of it.
#[derive(Clone)]
pub struct Shader {
    pub module: Module,
    pub settings: Settings,
    /// In the order of their functions.
    pub entries: Vec<Entry>,
    /// Each with the function of the entry that it is for.
    pub root_signatures: Vec<(Func, RootSignature)>,
    pub subobjects: Vec<Subobject>,
    pub payloads: Vec<PayloadQualifiers>,
    /// The space in which resources without a register are given one.
    pub auto_binding_space: Option<u32>,
    /// Registers that are never given automatically, even if the resources that name them are unused.
    pub reserved_registers: Vec<(ResourceClass, Binding)>,
    /// The resources as the source declares them, used or not, with their types and layouts.
    pub declarations: Vec<Declaration>,
    /// The members of constant buffers that code reaches by an index, by name. `dxil-cbuffer-access` finds them.
    pub indexed_members: Vec<String>,
    /// What the source says of the parameters of a library's functions.
    pub function_annotations: Vec<FunctionAnnotation>,
    /// Empty after `dxil-typed-pointers`.
    pub linked_structs: Vec<LinkedStruct>,
    /// Empty after `dxil-cbuffer-access`.
    pub constant_buffers: Vec<ConstantBuffer>,
    /// Empty after `dxil-signature-access`.
    pub stage_arrays: Vec<StageArray>,

    /// Whether `dxil-translate-metadata` has run, or another compiler's equivalent. The fields below are set from then.
    pub is_translated: bool,
    /// The resources that are bound, by class and then by id. [`Resources::of`] finds them at any stage.
    pub resources: Vec<Resource>,
    pub flags: ShaderFlags,
    /// Which outputs depend on which inputs and on the view, as [`view_id::ViewIdState::to_words`] gives it.
    pub view_id_state: Vec<u32>,
}

impl Shader {
    /// A shader of which nothing is known yet but its code.
    pub fn new(module: Module, settings: Settings) -> Shader {
        Shader {
            module,
            settings,
            entries: Vec::new(),
            root_signatures: Vec::new(),
            subobjects: Vec::new(),
            payloads: Vec::new(),
            auto_binding_space: None,
            reserved_registers: Vec::new(),
            declarations: Vec::new(),
            indexed_members: Vec::new(),
            function_annotations: Vec::new(),
            linked_structs: Vec::new(),
            constant_buffers: Vec::new(),
            stage_arrays: Vec::new(),
            is_translated: false,
            resources: Vec::new(),
            flags: ShaderFlags::empty(),
            view_id_state: Vec::new(),
        }
    }

    /// The one entry of a shader that is not a library.
    pub fn entry(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.settings.target.is_library())
    }

    pub fn root_signature(&self, entry: &Entry) -> Option<&RootSignature> {
        self.root_signatures.iter().find(|(function, _)| *function == entry.function).map(|(_, signature)| signature)
    }

    /// The declaration of each of [`Shader::resources`], where it is known.
    pub fn resource_declarations(&self) -> Vec<Option<&Declaration>> {
        Declaration::of_each(&self.declarations, &self.resources)
    }

    /// Sets `flags` to what the code needs as it stands.
    pub fn update_flags(&mut self, resources: &Resources) {
        self.flags = RequiredFlags::of(self, resources).module;
        let is_early = self.entry().is_some_and(|entry| entry.early_depth_stencil);
        self.flags.set(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL, is_early);
    }

    /// Drops what is said of the globals that a pass over the module alone has erased.
    pub fn forget_erased_globals(&mut self) {
        let module = &self.module;
        self.entries.retain(|entry| entry.functions().all(|function| !module.is_erased(function)));
        self.root_signatures.retain(|&(function, _)| !module.is_erased(function));
        self.function_annotations.retain(|annotation| !module.is_erased(annotation.function));
        self.stage_arrays.retain(|array| !module.is_erased(array.variable));
        let of_buffers = self.constant_buffers.iter_mut().flat_map(ConstantBuffer::globals_mut);
        for global in of_buffers.chain(self.resources.iter_mut().map(|resource| &mut resource.symbol)) {
            global.take_if(|global| module.is_erased(*global));
        }
    }
}
