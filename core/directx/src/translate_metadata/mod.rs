//! `dxil-translate-metadata`: writes the `dx.*` metadata, and removes what DXIL does not know.

mod hints;
mod resources;
mod symbols;

use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::Settings;
use dxil::flags::RequiredFlags;
use dxil::metadata::{Datum, layout};
use dxil::resource::Resources;
use dxil::shader::{Entry, Interface, Shader};
use dxil::target::{Stage, Target};
use ir::{Module, Pass};

use crate::Flavor;
pub(crate) use resources::recorded_component;

pub static PASS: Pass = Pass {
    name: "dxil-translate-metadata",
    summary: "Writes what the runtime and the driver need to know as dx.* metadata: versions, resources, entry points \
              with their signatures, and shader flags. It translates branch and loop hints, and removes the metadata \
              that DXIL does not know.",
    run: |module, diagnostics| run(module, Flavor::Dxc, diagnostics),
};

pub static AS_IN_LLVM: Pass = Pass { run: |module, diagnostics| run(module, Flavor::Llvm, diagnostics), ..PASS };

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

fn run(module: &mut Module, flavor: Flavor, diagnostics: &mut Diagnostics) {
    if !Shader::is_described(module) {
        describe(module, flavor, diagnostics);
    }
    hints::translate(module, flavor, diagnostics);
    weaken_module_flags(module);
    let names =
        module.all_named_metadata().iter().filter(|named| !named.aside).map(|named| module[named.name].to_owned());
    for name in names.filter(|name| !KEPT.contains(&&**name) && !name.starts_with("llvm.dbg.")).collect::<Vec<_>>() {
        if name.starts_with("llvm.") { module.remove_named_metadata(&name) } else { module.set_aside(&name) }
    }
}

fn describe(module: &mut Module, flavor: Flavor, diagnostics: &mut Diagnostics) {
    let settings = Settings::of(module);
    let target = settings.target;
    let Some(stage) = target.stage else {
        let message = format!("the target triple '{}' names no shader stage", module.triple);
        return diagnostics.push(Diagnostic::error("unknown-stage", Span::NONE, message));
    };
    let mut interface = match Interface::declared(module) {
        Ok(interface) => interface,
        Err(error) => return diagnostics.push(error),
    };
    check_entries(module, target, &interface.entries, diagnostics);
    interface.measure(module);
    let resources = Resources::of(module);
    let flags = RequiredFlags::of(module, &settings, &resources, &interface.entries).module;

    let records = resources::write(module, &settings, flavor, &resources);
    let model = [stage.short_name().into(), target.model.major.into(), target.model.minor.into()];
    layout::SHADER_MODEL.write(module, &[Datum::node(model)]);
    layout::VERSION.write(module, &[Datum::ints(&[target.dxil.major, target.dxil.minor])]);
    interface.write(module, target, flags, records);
}

fn check_entries(module: &Module, target: Target, entries: &[Entry], diagnostics: &mut Diagnostics) {
    check_optimization_levels(module, entries, diagnostics);
    let mut error = |code, entry: &Entry, message: &str| {
        diagnostics.push(Diagnostic::error(code, module.global_span(entry.function), message));
    };
    let profile = target.stage.filter(|&stage| stage != Stage::Library);
    if let (Some(_), [_, second, ..]) = (profile, entries) {
        error("entry-count", second, "Non-library shader: One and only one entry expected");
    }
    for entry in entries {
        if let Some(profile) = profile.filter(|&profile| profile != entry.stage) {
            let stage = if entry.stage.short_name() == "lib" { entry.stage.name() } else { entry.stage.short_name() };
            let (name, profile) = (&entry.name, profile.name());
            let message = format!(
                "Shader stage '{stage}' for entry '{name}' different from specified target profile '{profile}'"
            );
            error("stage-mismatch", entry, &message);
        }
        let needed = match entry.wave_size.filter(|_| entry.stage == Stage::Compute) {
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
