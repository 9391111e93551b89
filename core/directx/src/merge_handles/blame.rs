//! Where in the source a choice between resources is made.

use diagnostics::{Diagnostic, Span};
use ir::cfg::{Cfg, Dominators};
use ir::{Inst, Module, Opcode};

use crate::handles::ambiguous_resource;

const MAX_ERRORS: usize = 8;

/// An error for each of `choices`, which all flow into `user`. `sources` make the handles.
pub(super) fn ambiguous_choices(module: &Module, choices: &[Inst], sources: &[Inst], user: Inst) -> Vec<Diagnostic> {
    let used_at = module.span(user);
    let mut places: Vec<_> = choices.iter().take(MAX_ERRORS).map(|&choice| (decider(module, choice), choice)).collect();
    // A choice within the use itself is an index into a local array, and the fault is in what the array holds.
    if places.iter().all(|(span, _)| span.is_none() || used_at.start <= span.start && span.end <= used_at.end) {
        places = sources.iter().take(MAX_ERRORS).map(|&source| (module.span(source), source)).collect();
    }
    places.retain(|(span, _)| !span.is_none());
    places.sort_unstable();
    places.dedup_by_key(|place| place.0);
    let error = |&(span, inst): &(Span, Inst)| {
        Diagnostic { span, ..ambiguous_resource(module, inst) }.with_note(used_at, "the resource is used here")
    };
    if places.is_empty() { vec![ambiguous_resource(module, user)] } else { places.iter().map(error).collect() }
}

/// For a phi, the condition of the branch that its paths part at.
fn decider(module: &Module, choice: Inst) -> Span {
    let branch = || {
        let block = module.block_of(choice);
        let cfg = Cfg::new(module, module.function_of(choice));
        let fork = Dominators::new(&cfg).parent(cfg.node(block)?)?;
        module.terminator(cfg.blocks()[fork])
    };
    let branch = (module.opcode(choice) == Opcode::Phi).then(branch).flatten();
    module.span(branch.unwrap_or(choice))
}
