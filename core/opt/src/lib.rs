//! The optimiser.

/// The passes that `opt` can name.
pub static PASSES: &[&ir::Pass] = &[];
