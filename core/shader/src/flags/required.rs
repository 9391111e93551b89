//! The shader flags that a module needs, exactly as Microsoft's validator 1.8 recomputes them, at any stage.

use dxil::flags::ShaderFlags as Flag;
use dxil::reachable;
use dxil::resource::Resource;
use dxil::semantic::Semantic;
use dxil::target::ShaderStage;
use ir::{Func, Inst, Module};
use rustc_hash::FxHashSet;

use super::code::Scanner;
use crate::{Entry, Resources, Settings, Shader};

/// More UAV registers than this need a device with 64.
const FEW_UAVS: u64 = 8;

/// Why a flag is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Instruction(Inst),
    /// An entry's signature, stage or attributes.
    Entry(Func),
    /// A place in [`Resources::list`].
    Resource(usize),
}

#[derive(Clone, Debug, Default)]
pub struct RequiredFlags {
    /// The word for `!dx.entryPoints`.
    pub module: Flag,
    /// The part of that which the list of resources implies.
    pub of_resources: Flag,
    /// Each defined function, in order, with the flags of its own code and signature.
    pub own: Vec<(Func, Flag)>,
    /// The first cause found for each flag. Those that options set have none.
    pub causes: Vec<(Flag, Cause)>,
}

impl RequiredFlags {
    pub fn of(shader: &Shader, resources: &Resources) -> RequiredFlags {
        let Shader { module, settings, entries, .. } = shader;
        let mut required = RequiredFlags::default();
        let mut options = settings.options;
        if entries.first().is_some_and(|entry| module.has_fn_attr(entry.function, "optnone")) {
            options |= Flag::DISABLE_OPTIMIZATIONS;
        }
        let scanner = Scanner::new(shader, resources);
        let everywhere = required.resource_flags(settings, &resources.list);
        let ignored = unknown_flags(settings);
        let mut by_function: Vec<&Entry> = entries.iter().collect();
        by_function.sort_unstable_by_key(|entry| entry.function);
        for func in module.defined_functions() {
            let mut flags = scanner.scan(func, &mut |flags, inst| required.note(flags, Cause::Instruction(inst)));
            let first = by_function.partition_point(|entry| entry.function < func);
            for entry in by_function[first..].iter().take_while(|entry| entry.function == func) {
                flags |= signature_flags(settings, entry);
                required.note(flags, Cause::Entry(func));
            }
            required.own.push((func, (flags | everywhere | options) - ignored));
        }
        required.module = required.own.iter().fold(required.of_resources, |all, own| all | own.1);
        let mut seen = FxHashSet::default();
        for entry in entries.iter().filter(|entry| entry.stage.is_mesh_pipeline()) {
            let has_quads = |func| module.function_insts(func).any(|inst| scanner.takes_derivatives(inst));
            if reachable(module, entry.function, &mut seen).into_iter().any(has_quads) {
                required.note(Flag::DERIVATIVES_IN_MESH_AND_AMP, Cause::Entry(entry.function));
                required.module |= Flag::DERIVATIVES_IN_MESH_AND_AMP;
            }
        }
        required.module -= Flag::PER_FUNCTION;
        required
    }

    /// The flags of a function and of all that it calls.
    pub fn with_callees(&self, module: &Module, func: Func) -> Flag {
        let mut called = FxHashSet::default();
        reachable(module, func, &mut called);
        self.own.iter().filter(|own| called.contains(&own.0)).map(|own| own.1).collect()
    }

    pub fn cause(&self, flag: Flag) -> Option<Cause> {
        self.causes.iter().find(|cause| cause.0.contains(flag)).map(|cause| cause.1)
    }

    fn note(&mut self, flags: Flag, cause: Cause) {
        let new = self.causes.iter().fold(flags, |new, known| new - known.0);
        if !new.is_empty() {
            self.causes.push((new, cause));
        }
    }

    /// Fills in `of_resources`, and returns the flags that validators before 1.8 give to every function.
    fn resource_flags(&mut self, settings: &Settings, resources: &[Resource]) -> Flag {
        let is_modern = settings.validator.at_least(1, 8);
        let at_every_stage = match settings.target.stage {
            Some(ShaderStage::Vertex | ShaderStage::Hull | ShaderStage::Domain | ShaderStage::Geometry) => true,
            Some(ShaderStage::Compute | ShaderStage::Pixel) => false,
            _ => !is_modern,
        };
        let mut uavs = 0;
        let mut everywhere = Flag::empty();
        for (index, Resource { properties, binding, .. }) in resources.iter().enumerate() {
            let mut flags = Flag::empty();
            flags.set(Flag::RAW_AND_STRUCTURED_BUFFERS, properties.kind.is_raw_or_structured());
            if properties.is_uav() {
                uavs += if settings.validator.at_least(1, 6) { binding.size.into() } else { 1 };
                flags.set(Flag::MAX_64_UAVS, uavs > FEW_UAVS);
                flags.set(Flag::UAVS_AT_EVERY_STAGE, at_every_stage);
                flags.set(Flag::ROVS, properties.rasterizer_ordered);
            }
            self.of_resources |= flags;
            if !is_modern {
                everywhere |= super::code::handle_flags(properties);
            }
            self.note(flags | everywhere, Cause::Resource(index));
        }
        everywhere
    }
}

/// The flags that are never set for this module, because its validator or its DXIL version does not know them.
fn unknown_flags(settings: &Settings) -> Flag {
    let mut flags = Flag::empty();
    flags.set(Flag::RES_MAY_NOT_ALIAS, settings.resources_may_alias || !settings.target.dxil.at_least(1, 7));
    flags.set(Flag::BARYCENTRICS, settings.validator.major == 1 && settings.validator.minor < 6);
    flags.set(Flag::PER_FUNCTION, !settings.validator.at_least(1, 8));
    flags
}

fn signature_flags(settings: &Settings, entry: &Entry) -> Flag {
    let is_tessellation = matches!(entry.stage, ShaderStage::Hull | ShaderStage::Domain);
    let checks_input = entry.stage == ShaderStage::Geometry || (is_tessellation && settings.validator.at_least(1, 4));
    let checks_output = entry.stage == ShaderStage::Vertex || is_tessellation;
    let sides = [(&entry.input, checks_input), (&entry.output, checks_output)];
    let elements =
        sides.iter().flat_map(|(side, checked)| side.elements.iter().map(move |element| (element, *checked)));
    let flags = elements.map(|(element, checked)| match element.semantic {
        Semantic::ViewportArrayIndex | Semantic::RenderTargetArrayIndex if checked => Flag::VIEWPORT_AND_RT_ARRAY_INDEX,
        Semantic::ShadingRate => Flag::SHADING_RATE,
        Semantic::Barycentrics => Flag::BARYCENTRICS,
        Semantic::StencilRef => Flag::STENCIL_REF,
        _ => Flag::empty(),
    });
    flags.collect()
}
