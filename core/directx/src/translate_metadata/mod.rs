//! `dxil-translate-metadata`: writes the `dx.*` metadata, and removes what DXIL does not know.

mod hints;
mod resources;
mod symbols;

use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::target::{ShaderStage, Target};
use ir::Module;
pub(crate) use resources::recorded_component;
use shader::{Entry, MIN_AMPLIFICATION_PAYLOAD, Pass, Resources, Shader, State};

use crate::Flavor;

pub static PASS: Pass = Pass {
    name: "dxil-translate-metadata",
    summary: "Writes what the runtime and the driver need to know as dx.* metadata: versions, resources, entry points \
              with their signatures, and shader flags. It translates branch and loop hints, and removes the metadata \
              that DXIL does not know.",
    run: |shader, diagnostics| run(shader, Flavor::Dxc, diagnostics),
};

pub static AS_IN_LLVM: Pass = Pass { run: |shader, diagnostics| run(shader, Flavor::Llvm, diagnostics), ..PASS };

/// The named metadata that DXIL has, besides `llvm.dbg.*`.
const KEPT: [&str; 11] = [
    "llvm.ident",
    "llvm.module.flags",
    "dx.resources",
    "dx.valver",
    "dx.shaderModel",
    "dx.version",
    "dx.entryPoints",
    "dx.subobjects",
    "dx.dxrPayloadAnnotations",
    "dx.viewIdState",
    "dx.typeAnnotations",
];

fn run(shader: &mut Shader, flavor: Flavor, diagnostics: &mut Diagnostics) {
    if !shader.is_translated {
        translate(shader, flavor, diagnostics);
    }
    let module = &mut shader.module;
    hints::translate(module, flavor, diagnostics);
    weaken_module_flags(module);
    let names = module.all_named_metadata().iter().map(|named| &module[named.name]);
    let unknown = names.filter(|name| !KEPT.contains(name) && !name.starts_with("llvm.dbg."));
    for name in unknown.map(String::from).collect::<Vec<_>>() {
        module.remove_named_metadata(&name);
    }
}

fn translate(shader: &mut Shader, flavor: Flavor, diagnostics: &mut Diagnostics) {
    let resources = Resources::of(shader);
    shader.update_usage_masks();
    shader.update_flags(&resources);
    shader.resources = resources::records(shader, flavor, &resources);
    if shader.settings.target.stage.is_none() {
        let message = format!("the target triple '{}' names no shader stage", shader.module.triple);
        return diagnostics.push(Diagnostic::error("unknown-stage", Span::NONE, message));
    }
    check_entries(&shader.module, shader.settings.target, &shader.entries, diagnostics);
    shader.entries.iter_mut().for_each(fit_to_stage);
    shader.settings.adopt_flags(shader.flags);
    shader.is_translated = true;
    shader_metadata::export(shader);
}

/// Leaves an entry with what DXIL records for its stage.
fn fit_to_stage(entry: &mut Entry) {
    entry.wave_size.take_if(|_| !entry.stage.has_wave_size());
    entry.threads.take_if(|_| !entry.stage.has_thread_groups());
    // Clang describes these two stages by their thread counts alone.
    entry.state = match (entry.state, entry.stage, entry.threads) {
        (State::None, ShaderStage::Mesh, Some(_)) => State::Mesh(Default::default()),
        (State::None, ShaderStage::Amplification, Some(_)) => {
            State::Amplification { payload_size: MIN_AMPLIFICATION_PAYLOAD }
        }
        (State::Amplification { payload_size }, ..) => {
            State::Amplification { payload_size: payload_size.max(MIN_AMPLIFICATION_PAYLOAD) }
        }
        (state, ..) => state,
    };
}

fn check_entries(module: &Module, target: Target, entries: &[Entry], diagnostics: &mut Diagnostics) {
    check_optimization_levels(module, entries, diagnostics);
    let mut error = |code, entry: &Entry, message: &str| {
        diagnostics.push(Diagnostic::error(code, module.global_span(entry.function), message));
    };
    let profile = target.stage.filter(|&stage| stage != ShaderStage::Library);
    if let (Some(_), [_, second, ..]) = (profile, entries) {
        error("entry-count", second, "Non-library shader: One and only one entry expected");
    }
    for entry in entries {
        if let Some(profile) = profile.filter(|&profile| profile != entry.stage) {
            let stage = if entry.stage.is_library_only() { entry.stage.name() } else { entry.stage.short_name() };
            let name = &entry.name;
            let profile = profile.name();
            let message = format!(
                "Shader stage '{stage}' for entry '{name}' different from specified target profile '{profile}'"
            );
            error("stage-mismatch", entry, &message);
        }
        let needed = match entry.wave_size.filter(|_| entry.stage == ShaderStage::Compute) {
            Some(_) if !target.model.at_least(6, 6) => "6.6 or greater is required to specify",
            Some(size) if size.max != 0 && !target.model.at_least(6, 8) => {
                "6.8 or greater is required to specify wave size range values of"
            }
            _ => continue,
        };
        error("wave-size-model", entry, &format!("Shader model {needed} the \"hlsl.wavesize\" function attribute"));
    }
}

/// One flag says whether a whole module is optimised, so its entries must agree.
pub(crate) fn check_optimization_levels(module: &Module, entries: &[Entry], diagnostics: &mut Diagnostics) {
    let is_unoptimized = |entry: &Entry| module.has_fn_attr(entry.function, "optnone");
    for entry in entries.iter().filter(|entry| is_unoptimized(entry) != is_unoptimized(&entries[0])) {
        let message = format!("in function {}: Inconsistent optnone attribute", entry.name);
        diagnostics.push(Diagnostic::error("optnone-mismatch", module.global_span(entry.function), message));
    }
}

/// The first operand of a module flag says how to merge it. Those that LLVM 3.7 lacks become a warning.
fn weaken_module_flags(module: &mut Module) {
    const LAST_KNOWN_BEHAVIOUR: u64 = 6;
    const WARNING: u32 = 2;
    let Some(mut flags) = module.named_metadata("llvm.module.flags").map(<[_]>::to_vec) else { return };
    for flag in &mut flags {
        if let Some(&[Some(behaviour), key, value]) = module.md_operands(*flag)
            && module.md_as_int(behaviour) > Some(LAST_KNOWN_BEHAVIOUR)
        {
            let warning = module.md_i32(WARNING);
            *flag = module.md_node(&[Some(warning), key, value]);
        }
    }
    module.set_named_metadata("llvm.module.flags", &flags);
}
