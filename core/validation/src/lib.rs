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
mod nodes;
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
pub use pending::Pending;
pub use rules::{MISSING_RULES, Rule, all_rules, rule};
use shader::{Pass, Resources, Shader};

use crate::calls::CallGraph;
use crate::checker::Checker;

pub static PASS: Pass = Pass {
    name: "dxil-validate",
    summary: "Checks the finished DXIL against the rules of Microsoft's validator. Direct3D trusts a signed shader to \
              follow them. It changes nothing.",
    run: |shader, diagnostics| diagnostics.extend(check(shader)),
};

/// Checks each rule that can be decided on the shader as it stands.
pub fn check(shader: &Shader) -> Vec<Diagnostic> {
    let resources = Resources::of(shader);
    let calls = CallGraph::new(&shader.module, &shader.entries);
    let mut checker = Checker::new(shader, &resources, &calls);
    let is_final = checker.is_final;
    if is_final {
        llvm_verifier::check(&mut checker);
        metadata::check(&mut checker);
        annotations::check(&mut checker);
        declarations::check(&mut checker);
    }
    for entry in &shader.entries {
        entries::check(&mut checker, entry);
        nodes::check_entry(&mut checker, entry);
        signatures::check(&mut checker, entry);
    }
    resources::check(&mut checker);
    resources::check_group_shared(&mut checker);
    flow::check(&mut checker);
    instructions::check(&mut checker);
    nodes::check_completed_records(&mut checker);
    for (index, entry) in shader.entries.iter().enumerate() {
        signature_access::check_use(&mut checker, index);
        mesh::check(&mut checker, entry);
    }
    // The analysis of flags assumes that every operation is well formed.
    if is_final && !checker.has_errors() {
        flags::check(&mut checker);
    }
    let mut diagnostics = Diagnostics::default();
    bindings::check(shader, &resources, &mut diagnostics);
    diagnostics.into_vec().into_iter().for_each(|error| checker.push(error));
    checker.finish()
}
