//! Pointers that come from a phi or a select. DXIL needs each access to name its variable or resource, so the choice
//! moves into integers: an offset, an element index and, where the bases differ, the number of the base.

use diagnostics::{Diagnostic, Span, limits};
use dxil::intrinsics::Intrinsic;
use ir::{Builder, Func, Inst, IntPredicate, Module, Opcode, Position, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Address, Object, Offset, access_of, in_reverse_block_order};
use crate::handles::are_identical_handles;

/// About what it takes to repeat an access for one more base.
const INSTRUCTIONS_PER_BASE: usize = 8;

/// Rewrites the accesses through merged pointers, wherever all that is merged points into variables or resources.
pub fn separate_merged_pointers(module: &mut Module, func: Func) -> Result<(), Diagnostic> {
    let mut seen = FxHashSet::default();
    let mut webs = Vec::new();
    let mut added = 0;
    for merge in module.function_insts(func).filter(|&inst| is_merge(module, inst.into())) {
        let Some(graph) = HandleGraph::around(module, merge, &mut seen) else { continue };
        if graph.bases.len() > limits::POINTER_CHOICES {
            let message = format!("this pointer is chosen from more than the limit of {}", limits::POINTER_CHOICES);
            return Err(module.blame(merge, Diagnostic::limit(Span::NONE, message + " variables or resources")));
        }
        added += INSTRUCTIONS_PER_BASE * graph.accesses.len() * graph.bases.len();
        module.growth_error(merge, added).map_or(Ok(()), Err)?;
        webs.push(graph);
    }
    let mut made = FxHashMap::default();
    let mut web_of = FxHashMap::default();
    let mut accesses = Vec::new();
    for (index, graph) in webs.iter().enumerate() {
        graph.choose_integers(module, &mut made);
        web_of.extend(graph.accesses.iter().map(|&access| (access, index)));
        accesses.extend(&graph.accesses);
    }
    for access in in_reverse_block_order(module, &accesses) {
        module.growth_error(access, 0).map_or(Ok(()), Err)?;
        webs[web_of[&access]].rewrite_access(module, access, &made);
    }
    webs.iter().for_each(|graph| graph.erase(module, &made));
    Ok(())
}

fn is_merge(module: &Module, value: Value) -> bool {
    matches!(module.operation(value), Some((Opcode::Phi | Opcode::Select, _)))
        && module.is_pointer(module.type_of(value))
}

/// The operands of a phi or select that it chooses between.
fn choices(module: &Module, merge: Inst) -> &[Value] {
    &module.operands(merge)[usize::from(!module.is_phi(merge))..]
}

/// Merges that feed each other, with all that comes into them and all that is done with them.
#[derive(Default)]
struct HandleGraph {
    merges: Vec<Inst>,
    /// The `getelementptr`s on the merges.
    steps: Vec<Inst>,
    accesses: Vec<Inst>,
    /// Variables, and one `getpointer` for each resource.
    bases: Vec<Value>,
    /// Every offset in the graph is `remainder` plus a multiple of `unit`, which keeps what is known of alignment.
    unit: u64,
    remainder: i64,
    /// Whether some pointer is into an element of a buffer.
    has_indices: bool,
}

/// The number of the base, the index given to `getpointer`, and the offset in units.
type Choice = [Value; 3];

impl HandleGraph {
    fn around(module: &Module, first: Inst, seen: &mut FxHashSet<Inst>) -> Option<HandleGraph> {
        let mut graph = HandleGraph::default();
        let mut pending = vec![first];
        let mut remainder = None;
        let mut is_closed = true;
        while let Some(pointer) = pending.pop() {
            if !seen.insert(pointer) {
                continue;
            }
            for slot in module.uses(pointer) {
                let user = module.user(slot);
                if access_of(module, user).is_some_and(|(operand, _)| operand == module.operand_number(slot)) {
                    graph.accesses.push(user);
                } else if is_merge(module, user.into()) || matches!(module.opcode(user), Opcode::Gep { .. }) {
                    pending.push(user);
                } else {
                    is_closed = false;
                }
            }
            if !is_merge(module, pointer.into()) {
                graph.steps.push(pointer);
                continue;
            }
            graph.merges.push(pointer);
            for &choice in choices(module, pointer).iter().filter(|&&choice| !module.is_undefined(choice)) {
                let (base, offset, index) = locate(module, choice);
                graph.has_indices |= index.is_some();
                let mut step = offset.constant;
                if is_merge(module, base) {
                    pending.extend(base.as_inst());
                } else {
                    step = step.wrapping_sub(*remainder.get_or_insert(step));
                    is_closed &= Object::at(module, base).is_some()
                        || handle_of(module, base).is_some_and(|h| is_remade(module, h));
                    if graph.bases.len() <= limits::POINTER_CHOICES && graph.number_of(module, base).is_none() {
                        graph.bases.push(base);
                    }
                }
                graph.unit = offset.terms.iter().map(|term| term.1).fold(gcd(graph.unit, step.unsigned_abs()), gcd);
            }
        }
        graph.remainder = remainder?;
        is_closed.then_some(graph)
    }

    fn number_of(&self, module: &Module, base: Value) -> Option<usize> {
        let handle = handle_of(module, base);
        let same_resource = |other| {
            handle.is_some_and(|handle| {
                handle_of(module, other).is_some_and(|it| are_identical_handles(module, handle, it))
            })
        };
        self.bases.iter().position(|&other| other == base || same_resource(other))
    }

    /// Adds the integer phis and selects that stand for the merges.
    fn choose_integers(&self, module: &mut Module, made: &mut FxHashMap<Value, Choice>) {
        // Selects start on zeros, so that merges can refer to each other in any order.
        let zero = module.const_i32(0);
        let varies = [self.bases.len() > 1, self.has_indices, self.unit != 0];
        for &merge in &self.merges {
            let operands = if module.is_phi(merge) { vec![] } else { vec![module.operand(merge, 0), zero, zero] };
            let b = &mut module.build_before(merge);
            made.insert(
                merge.into(),
                varies.map(|varies| if varies { b.copy(merge, Type::I32, &operands).into() } else { zero }),
            );
        }
        self.merges.iter().for_each(|&merge| self.connect(module, merge, made));
    }

    fn erase(&self, module: &mut Module, made: &FxHashMap<Value, Choice>) {
        let old = || self.merges.iter().chain(&self.steps).copied();
        let sources: Vec<Value> = old().flat_map(|pointer| module.operands(pointer).to_vec()).collect();
        old().for_each(|pointer| module.drop_operands(pointer));
        old().for_each(|pointer| module.erase(pointer));
        sources
            .into_iter()
            .chain(self.merges.iter().flat_map(|&merge| made[&merge.into()]))
            .for_each(|value| module.erase_if_dead(value));
    }

    /// Gives the integer phis or selects that stand for `merge` their operands.
    fn connect(&self, module: &mut Module, merge: Inst, made: &FxHashMap<Value, Choice>) {
        let parts = made[&merge.into()].map(Value::as_inst);
        let paired = |choice: Choice| parts.into_iter().zip(choice).filter_map(|(part, value)| Some((part?, value)));
        let mut by_block = FxHashMap::default();
        for (value, from) in module.incoming(merge).collect::<Vec<_>>() {
            let end = module.terminator(from).unwrap_or(merge);
            let choice =
                *by_block.entry(from).or_insert_with(|| self.choice(&mut module.build_before(end), value, made));
            paired(choice).for_each(|(phi, value)| module.add_incoming(phi, value, from));
        }
        if let Some(first) = parts.into_iter().flatten().next().filter(|_| !module.is_phi(merge)) {
            for operand in [1, 2] {
                let value = module.operand(merge, operand);
                let choice = self.choice(&mut module.build_before(first), value, made);
                paired(choice).for_each(|(select, value)| module.set_operand(select, operand, value));
            }
        }
    }

    fn choice(&self, b: &mut Builder, pointer: Value, made: &FxHashMap<Value, Choice>) -> Choice {
        let (base, mut offset, index) = locate(b, pointer);
        let zero = b.const_i32(0);
        let (number, index) = match made.get(&base) {
            Some(&[number, index, units]) => {
                offset.add_term(b, units, self.unit);
                (number, index)
            }
            None => {
                offset.constant = offset.constant.wrapping_sub(self.remainder);
                let number = self.number_of(b, base).unwrap_or(0);
                (b.const_i32(number as u32), index.unwrap_or(zero))
            }
        };
        [number, index, offset.take_units(self.unit).build(b)]
    }

    fn rewrite_access(&self, module: &mut Module, access: Inst, made: &FxHashMap<Value, Choice>) {
        let Some((operand, _)) = access_of(module, access) else { return };
        let Address { base, mut offset, .. } = Address::of(module, module.operand(access, operand));
        let Some(&[number, index, units]) = made.get(&base) else { return };
        offset.add_term(module, units, self.unit);
        offset.constant = offset.constant.wrapping_add(self.remainder);
        for (position, &base) in self.bases.iter().enumerate() {
            let copy =
                if position + 1 == self.bases.len() { access } else { peel_off(module, access, number, position) };
            let pointer = build_pointer(&mut module.build_before(copy), base, index, &offset);
            module.set_operand(copy, operand, pointer);
        }
    }
}

/// Makes a copy of `access` that runs in its place when `number` is `position`.
fn peel_off(module: &mut Module, access: Inst, number: Value, position: usize) -> Inst {
    let head = module.block_of(access);
    let ty = module.type_of(access);
    let operands = module.operands(access).to_vec();
    let join = module.split_block(module.next_inst(access).unwrap_or(access), "");
    let others = module.split_block(access, "");
    let this = module.add_block_after(head, "");
    let b = &mut module.build_from(Position::End(head), access);
    let position = b.const_i32(position as u32);
    let is_this = b.icmp(IntPredicate::Eq, number, position);
    b.branch(is_this, this, others);
    b.set_position(Position::End(others));
    b.jump(join);
    b.set_position(Position::End(this));
    let copy = b.copy(access, ty, &operands);
    b.jump(join);
    if b.has_uses(access) {
        b.set_position(b.start_of(join));
        let phi = b.phi(ty, &[(copy.into(), this)]);
        b.replace_all_uses(access, phi);
        b.add_incoming(phi, access.into(), others);
    }
    copy
}

fn build_pointer(b: &mut Builder, base: Value, index: Value, offset: &Offset) -> Value {
    let mut pointer = base;
    if let (Some(handle), Some(call)) = (handle_of(b, base), base.as_inst()) {
        let operands = [remake(b, handle), index, b.operand(call, 2)];
        let ty = b.type_of(call);
        pointer = b.copy(call, ty, &operands).into();
    }
    let constant = b.const_i32(offset.constant as u32);
    for &(count, stride) in offset.terms.iter().chain(&[(constant, 1)]) {
        let step = b.array_type(Type::I8, stride as u32);
        pointer = b.gep(step, pointer, &[count]);
    }
    pointer
}

/// A pointer's base and offset, and the element index if the base is a `getpointer`. In a constant buffer that index
/// is a byte offset, and is counted with the rest.
fn locate(module: &Module, pointer: Value) -> (Value, Offset, Option<Value>) {
    let Address { base, mut offset, .. } = Address::of(module, pointer);
    let index = handle_of(module, base).and(base.as_inst()).map(|call| module.operand(call, 1));
    let handle_name = handle_of(module, base).and_then(|handle| module.target_parts(module.type_of(handle)));
    match index {
        Some(bytes) if matches!(handle_name, Some(("dx.CBuffer" | "dx.TBuffer", ..))) => {
            offset.add_term(module, bytes, 1);
            (base, offset, None)
        }
        _ => (base, offset, index),
    }
}

fn handle_of(module: &Module, pointer: Value) -> Option<Value> {
    let call = pointer.as_inst().filter(|&call| Intrinsic::of(module, call) == Some(Intrinsic::GetPointer))?;
    Some(module.operand(call, 0))
}

/// Whether a handle can be had anywhere: it is made in the entry block, or by a load or call whose operands
/// are.
fn is_remade(module: &Module, handle: Value) -> bool {
    let Some(inst) = handle.as_inst().filter(|_| !is_from_entry(module, handle)) else { return true };
    matches!(module.opcode(inst), Opcode::Load(_) | Opcode::Call(_))
        && module.operands(inst).iter().all(|&operand| is_from_entry(module, operand))
}

fn remake(b: &mut Builder, handle: Value) -> Value {
    let Some(inst) = handle.as_inst().filter(|_| !is_from_entry(b, handle)) else { return handle };
    let ty = b.type_of(inst);
    let operands = b.operands(inst).to_vec();
    b.copy(inst, ty, &operands).into()
}

fn is_from_entry(module: &Module, value: Value) -> bool {
    value.as_inst().is_none_or(|inst| module.prev_block(module.block_of(inst)).is_none())
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
