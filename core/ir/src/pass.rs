//! A step of a pipeline.

use diagnostics::Diagnostics;

use crate::Module;

/// `Unit` is what it works on.
pub struct Pass<Unit = Module> {
    /// LLVM's name, where LLVM has the pass.
    pub name: &'static str,
    /// What the pass does and why, as the page and the manual show it.
    pub summary: &'static str,
    /// Leaves a module that can be printed, even when it reports errors.
    pub run: fn(&mut Unit, &mut Diagnostics),
}
