//! Lists of passes that the user gives, in `opt -passes=` and in `-passes=`.

use diagnostics::{Diagnostic, Diagnostics, Span, limits};
use directx::Printer;
use ir::{Dialect, Module};
use shader::Shader;

use crate::UsageError;
use crate::pipeline::{Pass, Step};
use crate::report::USAGE;

static VERIFY: ir::Pass = ir::Pass {
    name: "verify",
    summary: "Checks that the module is well-formed IR.",
    run: |module, diagnostics| diagnostics.extend(ir::verify(module)),
};

impl Pass for Printer {
    fn name(&self) -> &'static str {
        self.name
    }

    fn summary(&self) -> &'static str {
        self.summary
    }

    fn run(&self, shader: &mut Shader, diagnostics: &mut Diagnostics) {
        (self.print)(shader, diagnostics);
    }

    fn reads_shader(&self) -> bool {
        true
    }

    fn print(&self, shader: &Shader, diagnostics: &mut Diagnostics) -> Option<String> {
        Some((self.print)(shader, diagnostics))
    }
}

/// Which variant a name stands for, where a pass has two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// The one that a compile runs.
    #[default]
    Compile,
    /// The one that does just as LLVM's does, with the quirks that LLVM's tests pin.
    Llvm,
}

/// Every pass that a list can name. A name may occur twice, and the first counts.
pub fn all(variant: Variant) -> impl Iterator<Item = &'static dyn Pass> {
    let as_in_llvm = || directx::AS_IN_LLVM.iter().map(|&pass| pass as &dyn Pass);
    let preferred = as_in_llvm().filter(move |_| variant == Variant::Llvm);
    let optimizer = opt::PASSES.iter().map(|&pass| pass as &dyn Pass);
    preferred.chain(Step::all().map(|step| step.pass)).chain(optimizer).chain(as_in_llvm()).chain(observers())
}

/// The passes that change nothing.
fn observers() -> impl Iterator<Item = &'static dyn Pass> {
    directx::PRINTERS.iter().map(|printer| printer as &dyn Pass).chain([&VERIFY as &dyn Pass])
}

fn changes_module(pass: &dyn Pass) -> bool {
    pass.name() != validation::PASS.name && observers().all(|observer| observer.name() != pass.name())
}

pub fn find(name: &str, variant: Variant) -> Option<&'static dyn Pass> {
    all(variant).find(|pass| pass.name() == name)
}

/// Adds the names in `a,b,c` to `names`. Every pass runs on the whole module, so `function(...)` and its kin only group.
pub fn parse(list: &str, names: &mut Vec<&'static str>) -> Result<(), UsageError> {
    for item in list.split(',').filter(|_| !list.is_empty()) {
        let name = item.rsplit('(').next().unwrap_or(item).trim_end_matches(')').trim();
        let pass = find(name, Variant::Compile).ok_or_else(|| UsageError::new(format!("unknown pass '{name}'")))?;
        if names.len() == limits::LISTED_PASSES {
            let message = format!("the list is past the limit of {} passes", limits::LISTED_PASSES);
            return Err(UsageError::unsupported(message));
        }
        names.push(pass.name());
    }
    Ok(())
}

/// The passes for these names. The first that changes the module is preceded by `pre-isel-intrinsic-lowering` if the
/// module needs that.
pub fn resolve(names: &[&str], variant: Variant, module: &Module) -> Vec<&'static dyn Pass> {
    let mut passes: Vec<_> = names.iter().filter_map(|name| find(name, variant)).collect();
    let lowering = &directx::pre_isel_lowering::PASS;
    if let Some(first) = passes.iter().position(|&pass| changes_module(pass))
        && ![lowering.name, directx::pre_isel_lowering::STRIP_CONVERGENCE.name].contains(&passes[first].name())
        && directx::pre_isel_lowering::is_needed(module)
    {
        passes.insert(first, lowering);
    }
    passes
}

/// The passes take opaque pointers, so once a module is DXIL it can only be looked at, or lose its reflection.
pub fn check_order(passes: &[&'static dyn Pass], module: &Module) -> Result<(), Diagnostic> {
    let last_change = directx::typed_pointers::PASS.name;
    let on_dxil = match passes.iter().position(|pass| pass.name() == last_change) {
        _ if module.dialect() == Dialect::Dxil37 => passes,
        Some(position) => &passes[position + 1..],
        None => &[],
    };
    let needs_opaque = |pass: &dyn Pass| changes_module(pass) && pass.name() != directx::strip_reflection::PASS.name;
    let Some(pass) = on_dxil.iter().find(|&&pass| needs_opaque(pass)) else { return Ok(()) };
    let message = format!("'{}' cannot run on DXIL, so it must come before '{last_change}'", pass.name());
    Err(Diagnostic::error(USAGE, Span::NONE, message))
}
