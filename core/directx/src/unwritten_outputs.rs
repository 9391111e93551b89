//! `dxil-unwritten-outputs`: an output that was never given a value is not written.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::ops::{Op, OpCall};
use dxil::semantic::Semantic;
use shader::{Pass, Shader};

pub static PASS: Pass = Pass {
    name: "dxil-unwritten-outputs",
    summary: "The entry's wrapper stores every component of every output. This removes the stores of undefined \
              values, so that the signature's masks and the validator see what the shader really writes.",
    run,
};

/// Patch constants are not among these: DXC stores the undefined value, and the validator asks for every component.
const STORES: [Op; 3] = [Op::StoreOutput, Op::StoreVertexOutput, Op::StorePrimitiveOutput];
const VALUE_OPERAND: usize = 3;

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let module = &mut shader.module;
    let mut stores = OpCall::all(module, &STORES);
    stores.retain(|store| store.arg(module, VALUE_OPERAND).is_some_and(|value| module.is_undefined(value)));
    stores.iter().for_each(|store| module.erase(store.inst));
    if !stores.is_empty() {
        shader.update_usage_masks();
        let outputs = shader.entries.iter().flat_map(|entry| &entry.output.elements);
        for target in
            outputs.filter(|output| output.semantic == Semantic::Target && output.in_grid(output.used) != output.mask())
        {
            let message = format!("declared output {}{} is not fully written", target.name, target.indices[0]);
            diagnostics.push(Diagnostic::warning("output-not-written", target.span, message));
        }
    }
}
