//! The analyses as text, in the forms that LLVM's printer passes give.

mod flags;
mod resources;

use std::fmt::Write;

use diagnostics::Diagnostics;
use dxil::Settings;
use dxil::shader::{Entry, Interface};
use ir::Module;

pub type Printer = fn(&Module, &mut Diagnostics) -> String;

/// Each printer under its name in `opt -passes=`.
pub static PRINTERS: &[(&str, Printer)] = &[
    ("print<dxil-resources>", resources::records),
    ("print<dxil-metadata>", module_metadata),
    ("print<dxil-root-signature>", root_signature::print_analysis),
    ("print-dx-shader-flags", flags::shader_flags),
    ("dxil-pretty-printer", resources::binding_table),
];

fn entries(module: &Module, diagnostics: &mut Diagnostics) -> Vec<Entry> {
    Interface::of(module).map_err(|error| diagnostics.push(error)).unwrap_or_default().entries
}

fn module_metadata(module: &Module, diagnostics: &mut Diagnostics) -> String {
    let Settings { target, validator, .. } = Settings::of(module);
    let stage = target.stage.map_or("unknown", |stage| stage.name());
    let validator = if module.named_metadata("dx.valver").is_some() { validator.to_string() } else { "0".into() };
    let mut out = format!("Shader Model Version : {}\nDXIL Version : {}\n", target.model, target.dxil);
    let _ = writeln!(out, "Target Shader Stage : {stage}\nValidator Version : {validator}");
    for entry in entries(module, diagnostics) {
        let [x, y, z] = entry.threads.unwrap_or_default();
        let _ = writeln!(out, " {}\n  Function Shader Stage : {}", entry.name, entry.stage.name());
        let _ = writeln!(out, "  NumThreads: {x},{y},{z}");
    }
    out
}
