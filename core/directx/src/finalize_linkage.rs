//! Settles which functions and variables can be seen from outside the module.

use diagnostics::Diagnostics;
use ir::{Linkage, Module, Pass, Visibility};

pub static PASS: Pass = Pass {
    name: "dxil-finalize-linkage",
    summary: "DXIL knows only internal and external linkage. Private variables, unused variables and hidden functions \
              that are not entry points become internal, and internal functions that nothing calls are removed.",
    run,
};

fn run(module: &mut Module, _: &mut Diagnostics) {
    for variable in module.variables().collect::<Vec<_>>() {
        let linkage = module.props(variable).linkage;
        let is_unused = linkage == Linkage::External && !module.is_used_by_code(variable);
        if (is_unused || linkage.is_discardable()) && !module.is_declaration(variable) {
            module.set_linkage(variable, Linkage::Internal);
        }
    }
    let in_initializers = crate::memory::globals_in_initializers(module);
    for func in module.defined_functions() {
        if module.has_fn_attr(func, "hlsl.shader") || module.has_fn_attr(func, "hlsl.export") {
            continue;
        }
        let props = module.props(func);
        if props.visibility == Visibility::Hidden || props.linkage.is_discardable() {
            module.set_linkage(func, Linkage::Internal);
            if !module.is_used_by_code(func) && !in_initializers.contains(&func) {
                module.erase_global(func);
            }
        }
    }
}
