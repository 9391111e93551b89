//! The analyses as text, in the forms that LLVM's printer passes give.

mod flags;
mod resources;
mod root_signatures;

use std::fmt::Write;

use diagnostics::Diagnostics;
use shader::{Settings, Shader};

pub type Printer = fn(&Shader, &mut Diagnostics) -> String;

/// Each printer under its name in `opt -passes=`.
pub static PRINTERS: &[(&str, Printer)] = &[
    ("print<dxil-resources>", resources::records),
    ("print<dxil-metadata>", module_metadata),
    ("print<dxil-root-signature>", root_signatures::definitions),
    ("print-dx-shader-flags", flags::shader_flags),
    ("dxil-pretty-printer", resources::binding_table),
];

fn module_metadata(shader: &Shader, _: &mut Diagnostics) -> String {
    let Settings { target, validator, names_validator, .. } = shader.settings;
    let stage = target.stage.map_or("unknown", |stage| stage.name());
    let validator = if names_validator { validator.to_string() } else { "0".into() };
    let mut out = format!("Shader Model Version : {}\nDXIL Version : {}\n", target.model, target.dxil);
    let _ = writeln!(out, "Target Shader Stage : {stage}\nValidator Version : {validator}");
    for entry in &shader.entries {
        let [x, y, z] = entry.threads.unwrap_or_default();
        let _ = writeln!(out, " {}\n  Function Shader Stage : {}", entry.name, entry.stage.name());
        let _ = writeln!(out, "  NumThreads: {x},{y},{z}");
    }
    out
}
