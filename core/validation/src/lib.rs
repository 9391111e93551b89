//! The DXIL validator, which works on a module at any stage.
//!
//! Microsoft's validator 1.8 decides what is refused. Finished DXIL is checked against every rule. An earlier stage is
//! checked against the rules that can be decided on it, so that an error can be traced to the stage where it appears.

mod annotations;
mod attachments;
mod barriers;
pub mod bindings;
mod calls;
mod checker;
mod declarations;
mod entries;
mod flags;
mod flow;
mod instructions;
mod llvm_verifier;
mod mesh;
mod metadata;
mod operations;
mod pending;
mod resource_access;
mod resources;
mod rules;
mod signature_access;
mod signatures;
mod textures;
mod types;

use diagnostics::{Diagnostic, Diagnostics};
use dxil::resource::Resources;
use dxil::shader::{Interface, Shader};
use ir::{Dialect, Module, Pass};
pub use pending::Pending;
pub use rules::{MISSING_RULES, Rule, all_rules, rule};

use crate::calls::CallGraph;
use crate::checker::Checker;

pub static PASS: Pass = Pass {
    name: "dxil-validate",
    summary: "Checks the finished DXIL against the rules of Microsoft's validator. Direct3D trusts a signed shader to \
              follow them. It changes nothing.",
    run: |module, diagnostics| diagnostics.extend(check(module)),
};

/// Checks each rule that can be decided on the module as it stands.
pub fn check(module: &Module) -> Vec<Diagnostic> {
    let is_final = module.dialect() == Dialect::Dxil37;
    let (interface, resources) = match describe(module, is_final) {
        Ok(description) => description,
        // Before the last stage, the pass that reads the description reports its errors.
        Err(error) => return Vec::from_iter(is_final.then(|| metadata::locate(module, error))),
    };
    let calls = CallGraph::new(module, &interface.entries);
    let mut checker = Checker::new(module, &interface.entries, &resources, &calls);
    if is_final {
        llvm_verifier::check(&mut checker);
        metadata::check(&mut checker);
        annotations::check(&mut checker);
        declarations::check(&mut checker);
    }
    for entry in &interface.entries {
        entries::check(&mut checker, entry);
        signatures::check(&mut checker, entry);
    }
    resources::check(&mut checker);
    resources::check_group_shared(&mut checker);
    flow::check(&mut checker);
    instructions::check(&mut checker);
    for (index, entry) in interface.entries.iter().enumerate() {
        signature_access::check_use(&mut checker, index);
        mesh::check(&mut checker, entry);
    }
    // The analysis of flags assumes that every operation is well formed.
    if is_final && !checker.has_errors() {
        flags::check(&mut checker);
    }
    let mut diagnostics = Diagnostics::default();
    bindings::check(module, &resources, &mut diagnostics);
    diagnostics.into_vec().into_iter().for_each(|error| checker.push(error));
    checker.finish()
}

fn describe(module: &Module, is_final: bool) -> Result<(Interface, Resources), Diagnostic> {
    if is_final {
        let shader = Shader::read(module)?;
        return Ok((shader.interface, Resources::lowered(module, shader.resources)));
    }
    Ok((Interface::of(module)?, Resources::of(module)))
}
