//! Turns locals that are only loaded and stored into SSA values.
//!
//! Joins are placed at iterated dominance frontiers, after Cytron et al., but one becomes a phi only once a load or
//! another phi turns out to need it.

use diagnostics::{Diagnostic, Diagnostics};
use ir::cfg::{Cfg, Dominators, Node};
use ir::{Flags, Func, Inst, Module, Opcode, Pass, Position, Type, Value};

use crate::budget::{Budget, phi_search_steps, too_many_steps};
use crate::calls::is_hint;
use crate::flow::remove_unreachable_blocks;
use crate::pointers::locals;
use crate::simplify::is_replaceable_undef;

pub static PASS: Pass = Pass {
    name: "mem2reg",
    summary: "Builds SSA form. A local whose address is only loaded from and stored to disappears: each load becomes \
              the value last stored, with a phi where paths that stored different values meet.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut promoter = Promoter { reports_unset: true, ..Promoter::default() };
    diagnostics.extend(module.defined_functions().into_iter().find_map(|func| promoter.promote(module, func).err()));
}

pub fn is_promotable(module: &Module, alloca: Inst, ty: Type) -> bool {
    let is_plain = |user: Inst| match module.opcode(user) {
        _ if module.flags(user).contains(Flags::VOLATILE) => false,
        Opcode::Load(_) => module.type_of(user) == ty,
        Opcode::Store(_) => module.operand(user, 0) != alloca.into() && module.type_of(module.operand(user, 0)) == ty,
        _ => is_hint(module, user),
    };
    !module.is_aggregate(ty) && module.users(alloca).all(is_plain)
}

/// What a variable holds at some point.
#[derive(Clone, Copy)]
enum Definition {
    Undefined,
    Value(Value),
    Join(usize),
}

/// A place where definitions of a variable meet.
struct Join {
    variable: usize,
    node: Node,
    /// Where its definitions start in `Promoter::incoming`, one for each predecessor.
    incoming: usize,
    next_in_block: Option<usize>,
    phi: Option<Inst>,
}

/// Keeps its tables from one function to the next.
#[derive(Default)]
pub struct Promoter {
    /// Whether a variable that is not set gives `undef`, whose use in arithmetic or in a store to a UAV is an error.
    /// That is right only for code as it was written. After inlining, the store may just have been folded away, so the
    /// variable gives `poison`, which becomes zero.
    reports_unset: bool,
    variables: Vec<(Inst, Type)>,
    /// By instruction: one more than the number of the variable that it allocates, or 0.
    numbers: Vec<u32>,
    joins: Vec<Join>,
    first_join: Vec<Option<usize>>,
    incoming: Vec<Definition>,
    current: Vec<Definition>,
    /// The joins that have become phis.
    needed: Vec<usize>,
    budget: Budget,
}

impl Promoter {
    pub fn promote(&mut self, module: &mut Module, func: Func) -> Result<(), Diagnostic> {
        // Promoting a local that held the address of another may free that one.
        while self.promote_once(module, func) && self.variables.iter().any(|&(_, ty)| module.is_pointer(ty)) {
            self.budget.spend(module.function_insts(func).count());
        }
        // Later passes search phis by block, whether those are new or not.
        for phi in module.blocks(func).flat_map(|block| module.phis(block)) {
            self.budget.spend(phi_search_steps(module.operands(phi).len()));
        }
        match module.function_insts(func).next() {
            Some(first) if self.budget.left() == 0 => {
                Err(too_many_steps(module, first, "merging the values of variables where paths meet"))
            }
            _ => Ok(()),
        }
    }

    fn promote_once(&mut self, module: &mut Module, func: Func) -> bool {
        self.variables.clear();
        self.variables.extend(locals(module, func).filter(|&(alloca, ty)| is_promotable(module, alloca, ty)));
        if self.variables.is_empty() || self.budget.left() == 0 {
            return false;
        }
        self.numbers.resize(module.inst_ids(), 0);
        self.variables.iter().zip(1..).for_each(|(&(alloca, _), number)| self.numbers[alloca.index()] = number);
        self.current.clear();
        self.current.resize(self.variables.len(), Definition::Undefined);

        if module.entry_block(func) == module.last_block(func) {
            let first = module.entry_block(func).and_then(|entry| module.first_inst(entry));
            self.rename_block(module, None, first, &mut Vec::new());
        } else {
            let cfg = Cfg::new(module, func);
            remove_unreachable_blocks(module, func, &cfg);
            let dominators = Dominators::new(&cfg);
            if !self.place_joins(module, &dominators) {
                return false;
            }
            self.rename(module, &dominators);
            self.fill_phis(module, &dominators);
        }
        for &(alloca, _) in &self.variables {
            let hints: Vec<Inst> = module.users(alloca).collect();
            hints.into_iter().for_each(|hint| module.erase(hint));
            module.erase(alloca);
        }
        true
    }

    /// Returns false if the budget runs out.
    fn place_joins(&mut self, module: &Module, dominators: &Dominators<'_>) -> bool {
        let cfg = dominators.cfg();
        let frontiers = dominators.frontiers();
        self.joins.clear();
        self.incoming.clear();
        self.first_join.clear();
        self.first_join.resize(cfg.blocks().len(), None);
        let mut pending = Vec::new();
        for (variable, &(alloca, _)) in self.variables.iter().enumerate() {
            let scope = scope_of(module, dominators, alloca);
            let stores = module.users(alloca).filter(|&user| matches!(module.opcode(user), Opcode::Store(_)));
            pending.extend(stores.filter_map(|store| cfg.node(module.block_of(store))));
            while let Some(defining) = pending.pop() {
                if !self.budget.spend(frontiers[defining].len() / 8) {
                    return false;
                }
                for &node in
                    frontiers[defining].iter().filter(|&&node| node != scope && dominators.dominates(scope, node))
                {
                    let next_in_block = self.first_join[node];
                    if next_in_block.is_none_or(|join| self.joins[join].variable != variable) {
                        self.first_join[node] = Some(self.joins.len());
                        let incoming = self.incoming.len();
                        self.joins.push(Join { variable, node, incoming, next_in_block, phi: None });
                        self.incoming.resize(incoming + cfg.predecessors(node).len(), Definition::Undefined);
                        self.budget.spend(cfg.predecessors(node).len() + 2);
                        pending.push(node);
                    }
                }
            }
        }
        true
    }

    fn rename(&mut self, module: &mut Module, dominators: &Dominators<'_>) {
        let cfg = dominators.cfg();
        let mut undo = Vec::new();
        let mut scopes: Vec<(Node, usize)> = Vec::new();
        for node in dominators.preorder() {
            while let Some((_, start)) = scopes.pop_if(|(open, _)| !dominators.dominates(*open, node)) {
                undo.drain(start..).rev().for_each(|(variable, old)| self.current[variable] = old);
            }
            scopes.push((node, undo.len()));
            let joins_at = |node: Node| self.first_join[node];
            for join in std::iter::successors(joins_at(node), |&join| self.joins[join].next_in_block) {
                let variable = self.joins[join].variable;
                undo.push((variable, std::mem::replace(&mut self.current[variable], Definition::Join(join))));
            }
            self.rename_block(module, Some(cfg), module.first_inst(cfg.blocks()[node]), &mut undo);
            for &successor in cfg.successors(node) {
                let edge = cfg.predecessors(successor).partition_point(|&from| from < node);
                for join in std::iter::successors(self.first_join[successor], |&join| self.joins[join].next_in_block) {
                    self.incoming[self.joins[join].incoming + edge] = self.current[self.joins[join].variable];
                }
            }
        }
    }

    /// A function of one block has no joins, and needs no `cfg`.
    fn rename_block(
        &mut self,
        module: &mut Module,
        cfg: Option<&Cfg>,
        mut next: Option<Inst>,
        undo: &mut Vec<(usize, Definition)>,
    ) {
        while let Some(inst) = next {
            next = module.next_inst(inst);
            match module.opcode(inst) {
                Opcode::Load(_) if let Some(variable) = self.variable_at(module.operand(inst, 0)) => {
                    let value = self.value_of(module, cfg, variable, self.current[variable]);
                    module.replace_and_erase(inst, value);
                }
                Opcode::Store(_) if let Some(variable) = self.variable_at(module.operand(inst, 1)) => {
                    let stored = Definition::Value(module.operand(inst, 0));
                    module.record_promoted(
                        self.variables[variable].0,
                        module.operand(inst, 0),
                        Position::Before(inst),
                        Some(inst),
                    );
                    undo.push((variable, std::mem::replace(&mut self.current[variable], stored)));
                    module.erase(inst);
                }
                _ => {}
            }
        }
    }

    fn variable_at(&self, pointer: Value) -> Option<usize> {
        (*self.numbers.get(pointer.as_inst()?.index())? as usize).checked_sub(1)
    }

    fn value_of(&mut self, module: &mut Module, cfg: Option<&Cfg>, variable: usize, definition: Definition) -> Value {
        let (alloca, ty) = self.variables[variable];
        match (definition, cfg) {
            (Definition::Value(value), _) => value,
            (Definition::Join(index), Some(cfg)) => {
                let join = &mut self.joins[index];
                let phi = join.phi.get_or_insert_with(|| {
                    let phi = module.build_from(module.start_of(cfg.blocks()[join.node]), alloca).phi(ty, &[]);
                    module.derive_name(phi.into(), alloca.into(), format_args!(".{}", self.needed.len()));
                    module.record_promoted(alloca, phi.into(), Position::Before(phi), None);
                    self.needed.push(index);
                    phi
                });
                (*phi).into()
            }
            _ if self.reports_unset => module.undef(ty),
            _ => module.poison(ty),
        }
    }

    fn fill_phis(&mut self, module: &mut Module, dominators: &Dominators<'_>) {
        let cfg = dominators.cfg();
        let mut phis = Vec::new();
        while let Some(&Join { variable, node, incoming, phi: Some(phi), .. }) =
            self.needed.get(phis.len()).map(|&join| &self.joins[join])
        {
            let predecessors = cfg.predecessors(node);
            let lanes = module.vector_len(self.variables[variable].1).unwrap_or(1) as usize;
            if !self.budget.spend(3 * lanes * predecessors.len()) {
                // The pass fails, and only has to leave a module that can be shown.
                self.needed.drain(phis.len()..).filter_map(|join| self.joins[join].phi).for_each(|phi| {
                    let poison = module.poison(module.type_of(phi));
                    module.replace_and_erase(phi, poison);
                });
                break;
            }
            for &from in predecessors {
                let definition = self.incoming[incoming + predecessors.partition_point(|&other| other < from)];
                let value = self.value_of(module, Some(cfg), variable, definition);
                module.add_incoming(phi, value, cfg.blocks()[from]);
            }
            phis.push(phi);
        }
        self.needed.clear();
        // Oldest first: otherwise each phi of a chain would move all the uses so far to the one before it.
        phis.reverse();
        while let Some(phi) = phis.pop() {
            if let Some(value) = only_value(module, dominators, phi)
                && self.budget.spend(module.users(phi).count() / 4)
            {
                phis.extend(module.users(phi).filter(|&user| module.is_phi(user)));
                module.replace_and_erase(phi, value);
            }
        }
    }
}

/// A block outside which a variable needs no joins: that of a store which dominates all its accesses, or else the entry.
fn scope_of(module: &Module, dominators: &Dominators<'_>, alloca: Inst) -> Node {
    let node = |user| dominators.cfg().node(module.block_of(user));
    let is_earlier = |user, other| {
        if module.block_of(user) == module.block_of(other) {
            module.comes_before(user, other)
        } else {
            node(user) < node(other)
        }
    };
    let first = module.users(alloca).reduce(|first, user| if is_earlier(user, first) { user } else { first });
    let dominates_all =
        |&scope: &Node| module.users(alloca).filter_map(node).all(|user| dominators.dominates(scope, user));
    first
        .filter(|&first| matches!(module.opcode(first), Opcode::Store(_)))
        .and_then(node)
        .filter(dominates_all)
        .unwrap_or(0)
}

/// The one defined value that reaches a phi, if it is available there.
fn only_value(module: &Module, dominators: &Dominators<'_>, phi: Inst) -> Option<Value> {
    let mut defined =
        module.operands(phi).iter().filter(|&&value| value != phi.into() && !is_replaceable_undef(module, value));
    let only = *defined.next()?;
    let is_available = |inst| {
        let from = module.block_of(inst);
        let to = module.block_of(phi);
        from != to && dominators.block_dominates(from, to)
    };
    (defined.all(|&other| other == only) && only.as_inst().is_none_or(is_available)).then_some(only)
}
