//! The passes and analyses of the DirectX back end.

pub mod attribute_evaluation;
pub mod signature_access;

/// The passes that `opt` can name.
pub static PASSES: &[&ir::Pass] = &[&attribute_evaluation::PASS, &signature_access::PASS];

/// Prints an analysis.
pub type Printer = fn(&ir::Module, &mut diagnostics::Diagnostics) -> String;

/// The printers that `opt` can name.
pub static PRINTERS: &[(&str, Printer)] = &[];
