//! The ways to make a module smaller. Each takes something away for good, so a reduction ends.

use ir::cfg::Cfg;
use ir::{Block, Global, Inst, Module, Opcode, Type, Value};
use opt::flow::{remove_unreachable_blocks, replace_terminator};

/// Something that an edit can be tried on. An earlier edit may have removed it.
#[derive(Clone)]
pub enum Target {
    Value(Value),
    NamedMetadata(String),
}

pub struct Edit {
    pub targets: fn(&Module) -> Vec<Target>,
    pub apply: fn(&mut Module, &[Target]),
}

/// The edits that remove the most come first.
pub static EDITS: [Edit; 9] = [
    Edit { targets: |module| insts(module, |module, inst| !is_terminator(module, inst)), apply: erase_insts },
    Edit { targets: globals, apply: erase_unused_globals },
    Edit { targets: |module| insts(module, is_choice), apply: |module, branches| decide(module, branches, 0) },
    Edit { targets: |module| insts(module, is_choice), apply: |module, branches| decide(module, branches, 1) },
    Edit { targets: |module| insts(module, |module, inst| module.has_uses(inst)), apply: replace_by_operand },
    Edit { targets: |module| insts(module, is_terminator), apply: merge_blocks },
    Edit { targets: named_metadata, apply: remove_named_metadata },
    Edit { targets: |module| insts(module, has_attachments), apply: remove_attachments },
    Edit { targets: |module| insts(module, |module, inst| module.callee(inst).is_some()), apply: zero_arguments },
];

fn insts(module: &Module, wanted: fn(&Module, Inst) -> bool) -> Vec<Target> {
    let all = module.functions().flat_map(|func| module.function_insts(func));
    all.filter(|&inst| wanted(module, inst)).map(|inst| Target::Value(inst.into())).collect()
}

fn globals(module: &Module) -> Vec<Target> {
    module.globals().map(|global| Target::Value(global.into())).collect()
}

fn named_metadata(module: &Module) -> Vec<Target> {
    module.all_named_metadata().iter().map(|named| Target::NamedMetadata(module[named.name].to_owned())).collect()
}

fn is_terminator(module: &Module, inst: Inst) -> bool {
    module.opcode(inst).is_terminator()
}

fn is_choice(module: &Module, inst: Inst) -> bool {
    matches!(module.opcode(inst), Opcode::Br | Opcode::Switch) && module.operands(inst).len() > 1
}

fn has_attachments(module: &Module, inst: Inst) -> bool {
    !module.attachments(inst).is_empty()
}

/// Edits each instruction that is still there, the last first.
fn each_inst(module: &mut Module, targets: &[Target], mut edit: impl FnMut(&mut Module, Inst)) {
    for target in targets.iter().rev() {
        if let &Target::Value(Value::Inst(inst)) = target
            && !module.is_erased(inst)
        {
            edit(module, inst);
        }
    }
}

/// Users get a zero. A handle, a pointer or a token has none that would mean anything, so one that is used stays.
fn erase_insts(module: &mut Module, targets: &[Target]) {
    each_inst(module, targets, |module, inst| {
        let ty = module.type_of(inst);
        if !module.has_uses(inst) {
            module.erase(inst);
        } else if has_zero(module, ty) {
            let zero = module.zero(ty);
            module.replace_and_erase(inst, zero);
        }
    });
}

fn has_zero(module: &Module, ty: Type) -> bool {
    module.bit_width(module.scalar_type(ty)).is_some()
}

fn erase_unused_globals(module: &mut Module, targets: &[Target]) {
    let in_initializers = globals_in_initializers(module);
    for target in targets.iter().rev() {
        if let &Target::Value(Value::Global(global)) = target
            && !module.is_erased(global)
            && !module.is_used_by_code(global)
            && !in_initializers.contains(&global)
        {
            module.erase_global(global);
        }
    }
}

fn globals_in_initializers(module: &Module) -> rustc_hash::FxHashSet<Global> {
    let mut pending: Vec<Value> = module.variables().filter_map(|global| module.initializer(global)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(value) = pending.pop() {
        if seen.insert(value) {
            pending.extend_from_slice(module.const_operands(value));
        }
    }
    seen.into_iter().filter_map(Value::as_global).collect()
}

/// Makes each branch always go to one successor: its first for `side` 0, and otherwise its last.
fn decide(module: &mut Module, targets: &[Target], side: usize) {
    let edits = module.edit_count();
    each_inst(module, targets, |module, branch| {
        let successors: Vec<Block> = module.successors(module.block_of(branch)).collect();
        replace_terminator(module, branch, Some(successors[side * (successors.len() - 1)]));
    });
    for func in module.defined_functions().into_iter().filter(|_| module.edit_count() != edits).collect::<Vec<_>>() {
        let cfg = Cfg::new(module, func);
        remove_unreachable_blocks(module, func, &cfg);
    }
}

/// Cuts an instruction out of a chain, by giving its users one of its operands.
fn replace_by_operand(module: &mut Module, targets: &[Target]) {
    each_inst(module, targets, |module, inst| {
        let is_alike = |&&operand: &&Value| operand != inst.into() && module.type_of(operand) == module.type_of(inst);
        let operands = if module.callee(inst).is_some() { module.call_args(inst) } else { module.operands(inst) };
        if let Some(&operand) = operands.iter().filter(is_alike).min_by_key(|operand| operand.is_constant()) {
            module.replace_and_erase(inst, operand);
        }
    });
}

/// Joins a block that ends in a jump to a successor that has no other predecessor.
fn merge_blocks(module: &mut Module, targets: &[Target]) {
    each_inst(module, targets, |module, jump| {
        let &[Value::Block(next)] = module.operands(jump) else { return };
        let block = module.block_of(jump);
        if next != block && module.predecessors(next).count() == 1 && module.phis(next).next().is_none() {
            module.erase(jump);
            module.merge_blocks(block, next);
        }
    });
}

fn remove_named_metadata(module: &mut Module, targets: &[Target]) {
    for target in targets {
        if let Target::NamedMetadata(name) = target {
            module.remove_named_metadata(name);
        }
    }
}

fn remove_attachments(module: &mut Module, targets: &[Target]) {
    each_inst(module, targets, |module, inst| {
        let kinds: Vec<String> = module.attachments(inst).iter().map(|&(kind, _)| module[kind].to_owned()).collect();
        kinds.iter().for_each(|kind| module.set_attachment(inst, kind, None));
    });
}

/// Frees a call from values that the fault needs only elsewhere.
fn zero_arguments(module: &mut Module, targets: &[Target]) {
    each_inst(module, targets, |module, call| {
        for index in 0..module.call_args(call).len() {
            let arg = module.operand(call, index);
            let ty = module.type_of(arg);
            if !arg.is_constant() && has_zero(module, ty) {
                let zero = module.zero(ty);
                module.set_operand(call, index, zero);
            }
        }
    });
}
