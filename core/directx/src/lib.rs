//! The passes and analyses of the DirectX back end.

/// The passes that `opt` can name.
pub static PASSES: &[&ir::Pass] = &[];

/// Prints an analysis.
pub type Printer = fn(&ir::Module, &mut diagnostics::Diagnostics) -> String;

/// The printers that `opt` can name.
pub static PRINTERS: &[(&str, Printer)] = &[];
