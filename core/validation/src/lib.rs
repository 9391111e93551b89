//! The rules that a shader must keep, as plain functions that work on a module at any stage.

pub mod bindings;
mod pending;
mod rules;

use diagnostics::{Diagnostic, Diagnostics};
use dxil::resource::Resources;
use ir::Module;
pub use pending::Pending;
pub use rules::{MISSING_RULES, RULES, Rule, rule};

/// Checks each rule that can be decided on the module as it stands.
pub fn check(module: &Module) -> Vec<Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    bindings::check(module, &Resources::of(module), &mut diagnostics);
    diagnostics.into_vec()
}
