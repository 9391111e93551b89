//! The analyses as text, in the forms that LLVM's printer passes give.

mod flags;
mod resources;
mod root_signatures;

use std::fmt::Write;

use diagnostics::Diagnostics;
use shader::{Settings, Shader};

/// A pass that changes nothing, and prints an analysis.
pub struct Printer {
    /// Its name in `opt -passes=`.
    pub name: &'static str,
    pub summary: &'static str,
    pub print: fn(&Shader, &mut Diagnostics) -> String,
}

pub static PRINTERS: &[Printer] = &[
    Printer {
        name: "print<dxil-resources>",
        summary: "Prints each resource with its binding and properties, and the calls that make its handles.",
        print: resources::records,
    },
    Printer {
        name: "print<dxil-metadata>",
        summary: "Prints the shader model, the stage, the validator's version and each entry point.",
        print: module_metadata,
    },
    Printer {
        name: "print<dxil-root-signature>",
        summary: "Prints each entry point's root signature, parameter by parameter.",
        print: root_signatures::definitions,
    },
    Printer {
        name: "print-dx-shader-flags",
        summary: "Prints the shader flags that the module and each of its functions need.",
        print: flags::shader_flags,
    },
    Printer {
        name: "dxil-pretty-printer",
        summary: "Prints the table of resource bindings that heads a disassembly.",
        print: resources::binding_table,
    },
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
