//! Splits local structs and arrays into their members.

mod copies;
mod forwarding;
mod pieces;

use diagnostics::limits::INSTRUCTIONS;
use diagnostics::{Diagnostic, Diagnostics};
use ir::{Func, Inst, Module, Pass, Type};

use self::pieces::Plan;
use crate::budget::Budget;
use crate::mem2reg::{Promoter, is_promotable};
use crate::pointers::{Accesses, locals};

pub static PASS: Pass = Pass {
    name: "sroa",
    summary: "Scalar replacement of aggregates. It splits each local struct and array into one local for each member, \
              copies included, and puts those in SSA form. Only arrays indexed by a value that is not constant stay in \
              memory.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut replacer = Replacer::default();
    diagnostics.extend(module.defined_functions().into_iter().find_map(|func| replacer.replace(module, func).err()));
}

/// Keeps its tables from one function to the next.
#[derive(Default)]
pub(crate) struct Replacer {
    pub promoter: Promoter,
    accesses: Accesses,
    forwarding: Budget,
}

impl Replacer {
    pub fn replace(&mut self, module: &mut Module, func: Func) -> Result<(), Diagnostic> {
        split_locals(module, func, &mut self.accesses, &mut self.forwarding)?;
        self.promoter.promote(module, func)
    }
}

fn split_locals(
    module: &mut Module,
    func: Func,
    accesses: &mut Accesses,
    budget: &mut Budget,
) -> Result<(), Diagnostic> {
    let is_candidate = |&(alloca, ty): &(Inst, Type)| !is_promotable(module, alloca, ty);
    let candidates: Vec<(Inst, Type)> = locals(module, func).filter(is_candidate).collect();
    forwarding::forward_copies(module, func, &candidates, accesses, budget);
    for (alloca, ty) in candidates {
        if module.is_erased(alloca) {
            continue;
        }
        let Some(plan) = accesses.collect(module, alloca.into()).and_then(|list| Plan::new(module, ty, list)) else {
            continue;
        };
        let before = module.edit_count();
        for &access in &accesses.list {
            if copies::expand(module, &plan, access).is_err() {
                let message = format!("copying this takes more than the limit of {INSTRUCTIONS} instructions");
                return Err(module.blame(access.inst, Diagnostic::limit(module.span(access.inst), message)));
            }
        }
        if module.edit_count() == before || accesses.collect(module, alloca.into()).is_some() {
            plan.split(module, alloca, accesses);
        }
    }
    Ok(())
}
