//! Values of struct or array type are replaced by their scalars and vectors.

use diagnostics::{Diagnostic, Diagnostics, limits};
use dxil::intrinsics::Intrinsic;
use ir::cfg::Cfg;
use ir::{Builder, Flags, Func, Inst, Module, Opcode, Pass, Type, Value, View};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::mem_intrinsics;
use crate::memory::{MAX_PARTS, Object, access_of, byte_pointer, is_padding, scalar_count};

pub static PASS: Pass = Pass {
    name: "dxil-split-aggregates",
    summary: "DXIL cannot load, store, build or choose a whole struct or array. Each such instruction becomes one for \
              every scalar or vector in it. LLVM has no such pass.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut fills = Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::MemSet);
    fills.retain(|&call| !module.operand(call, 1).is_constant());
    let split_all = |module: &mut Module| {
        mem_intrinsics::expand(module, &fills, true)?;
        module.defined_functions().into_iter().try_for_each(|func| split_aggregates(module, func))
    };
    diagnostics.extend(split_all(module).err());
}

/// How many listed parts take the memory of one instruction.
const PARTS_PER_INSTRUCTION: usize = 16;

/// A scalar, vector or handle inside an aggregate.
struct Leaf {
    path: SmallVec<[u32; 4]>,
    offset: u64,
    ty: Type,
}

#[derive(Default)]
struct Splitter {
    leaves: FxHashMap<Type, Vec<Leaf>>,
    /// The value of each leaf, for the instructions that are taken apart.
    parts: FxHashMap<Inst, Vec<Value>>,
    split: Vec<Inst>,
    /// About how many instructions the work that is planned comes to.
    cost: usize,
}

pub(crate) fn split_aggregates(module: &mut Module, func: Func) -> Result<(), Diagnostic> {
    if module.function_insts(func).any(|inst| moved_aggregate(module, inst).is_some()) {
        let mut splitter = Splitter::default();
        for (inst, ty) in splitter.plan(module, func)? {
            splitter.visit(&mut module.build_before(inst), inst, ty);
        }
        splitter.finish(module);
    }
    Ok(())
}

/// The type of the struct or array that an instruction loads, stores, builds or chooses.
fn moved_aggregate(module: &Module, inst: Inst) -> Option<Type> {
    let ty = match module.opcode(inst) {
        Opcode::Phi | Opcode::Select | Opcode::Freeze | Opcode::InsertValue(_) => module.type_of(inst),
        _ => access_of(module, inst)?.1,
    };
    module.is_aggregate(ty).then_some(ty)
}

impl Splitter {
    /// The instructions to take apart, each with the aggregate that it works on, unless they come to too much in all.
    fn plan(&mut self, module: &Module, func: Func) -> Result<Vec<(Inst, Type)>, Diagnostic> {
        let mut planned = Vec::new();
        for inst in Cfg::new(module, func).blocks().iter().flat_map(|&block| module.insts(block)) {
            let is_split = |value: Value| value.as_inst().is_some_and(|inst| self.parts.contains_key(&inst));
            let ty = match module.view(inst) {
                View::ExtractValue { aggregate, .. } if is_split(aggregate) || aggregate.is_constant() => {
                    module.type_of(aggregate)
                }
                _ if let Some(ty) = moved_aggregate(module, inst) => ty,
                _ => continue,
            };
            let result = Some(module.type_of(inst)).filter(|&result| module.is_aggregate(result));
            if !self.learn(module, ty) || result.is_some_and(|result| !self.learn(module, result)) {
                return Err(module.blame(inst, Object::too_large(module.span(inst))));
            }
            if let Some(result) = result {
                self.parts.insert(inst, Vec::new());
                self.cost += self.leaves[&result].len() / PARTS_PER_INSTRUCTION;
            }
            let per_scalar = match module.opcode(inst) {
                Opcode::Load(_) | Opcode::Store(_) | Opcode::Select => 2,
                Opcode::Phi => module.operands(inst).len(),
                _ => 0,
            };
            if per_scalar != 0 {
                let scalars: usize = self.leaves[&ty].iter().map(|leaf| scalar_count(module, leaf.ty)).sum();
                self.cost = self.cost.saturating_add(scalars.saturating_mul(per_scalar)).min(limits::INSTRUCTIONS);
            }
            module.growth_error(inst, self.cost).map_or(Ok(()), Err)?;
            planned.push((inst, ty));
        }
        Ok(planned)
    }

    /// Lists the leaves of a type, unless there are too many.
    fn learn(&mut self, module: &Module, ty: Type) -> bool {
        if self.leaves.contains_key(&ty) {
            return true;
        }
        let mut pending = vec![Leaf { path: SmallVec::new(), offset: 0, ty }];
        let mut leaves = Vec::new();
        let mut seen = 0;
        while let Some(node) = pending.pop() {
            if is_padding(module, node.ty) {
                continue;
            } else if !module.is_aggregate(node.ty) {
                leaves.push(node);
                continue;
            }
            let count = (module.member_count(node.ty) as usize).min(MAX_PARTS);
            seen += count;
            if seen > MAX_PARTS || leaves.len() + pending.len() + count > limits::AGGREGATE_ELEMENTS {
                return false;
            }
            for index in (0..module.member_count(node.ty)).rev() {
                let path = node.path.iter().copied().chain([index]).collect();
                let offset = node.offset.saturating_add(module.member_offset(node.ty, index));
                pending.extend(module.member_type(node.ty, index).map(|ty| Leaf { path, offset, ty }));
            }
        }
        self.cost += seen / 2;
        self.leaves.insert(ty, leaves);
        true
    }

    /// `ty` is the aggregate that `inst` works on.
    fn visit(&mut self, b: &mut Builder, inst: Inst, ty: Type) {
        let leaves = &self.leaves[&ty];
        let volatile = b.flags(inst) & Flags::VOLATILE;
        let operand = |b: &Builder, index| b.operand(inst, index);
        let parts: Vec<Value> = match b.opcode(inst) {
            Opcode::Phi => leaves.iter().map(|leaf| b.phi(leaf.ty, &[]).into()).collect(),
            Opcode::Load(_) => Vec::from_iter(leaves.iter().map(|leaf| {
                let pointer = byte_pointer(b, operand(b, 0), leaf.offset);
                b.with_flags(volatile).load(leaf.ty, pointer)
            })),
            Opcode::Store(_) => {
                for (leaf, value) in leaves.iter().zip(self.parts_of(b, operand(b, 0), leaves, 0)) {
                    if !b.is_undefined(value) {
                        let pointer = byte_pointer(b, operand(b, 1), leaf.offset);
                        b.with_flags(volatile).store(value, pointer);
                    }
                }
                return b.erase(inst);
            }
            Opcode::Select => {
                let [if_true, if_false] = [1, 2].map(|index| self.parts_of(b, operand(b, index), leaves, 0));
                let condition = operand(b, 0);
                if_true.into_iter().zip(if_false).map(|(first, second)| b.select(condition, first, second)).collect()
            }
            Opcode::InsertValue(path) => {
                let inside = leaves_under(leaves, &b[path]);
                let depth = b[path].len();
                let mut parts = self.parts_of(b, operand(b, 0), leaves, 0);
                parts[inside.clone()].copy_from_slice(&self.parts_of(b, operand(b, 1), &leaves[inside], depth));
                parts
            }
            Opcode::ExtractValue(path) => {
                let inside = leaves_under(leaves, &b[path]);
                let result = b.type_of(inst);
                let parts = match operand(b, 0) {
                    Value::Inst(aggregate) => self.parts[&aggregate][inside].to_vec(),
                    constant => self.parts_of(b, constant, &leaves[inside], 0),
                };
                if !b.is_aggregate(result) {
                    let value = parts.first().copied().unwrap_or_else(|| b.poison(result));
                    return b.replace_and_erase(inst, value);
                }
                parts
            }
            _ => self.parts_of(b, operand(b, 0), leaves, 0),
        };
        self.parts.insert(inst, parts);
        self.split.push(inst);
    }

    /// The value of each leaf in `value`, which is what the first `depth` steps of their paths lead to.
    fn parts_of(&self, b: &mut Builder, value: Value, leaves: &[Leaf], depth: usize) -> Vec<Value> {
        if let Some(parts) = value.as_inst().and_then(|inst| self.parts.get(&inst)) {
            return parts.clone();
        }
        let part = |leaf: &Leaf| {
            let path = &leaf.path[depth..];
            let known = path.iter().try_fold(value, |aggregate, &index| b.const_member(aggregate, index));
            known.unwrap_or_else(|| b.extract_value(value, path))
        };
        leaves.iter().map(part).collect()
    }

    fn finish(self, module: &mut Module) {
        for &phi in self.split.iter().filter(|&&inst| module.is_phi(inst)).collect::<Vec<_>>() {
            let mut by_block: FxHashMap<_, Vec<Value>> = FxHashMap::default();
            for (value, from) in module.incoming(phi).collect::<Vec<_>>() {
                let leaves = &self.leaves[&module.type_of(phi)];
                let end = module.terminator(from).unwrap_or(phi);
                let parts = by_block
                    .entry(from)
                    .or_insert_with(|| self.parts_of(&mut module.build_before(end), value, leaves, 0));
                for (part_phi, &part) in self.parts[&phi].iter().filter_map(|part| part.as_inst()).zip(&*parts) {
                    module.add_incoming(part_phi, part, from);
                }
            }
        }
        self.split.iter().for_each(|&inst| module.drop_operands(inst));
        for &inst in &self.split {
            // A call or return takes the aggregate whole.
            if module.has_uses(inst) {
                let ty = module.type_of(inst);
                let b = &mut module.build_after(inst);
                let parts = self.leaves[&ty].iter().zip(&self.parts[&inst]);
                let whole = parts.fold(b.poison(ty), |whole, (leaf, &part)| b.insert_value(whole, part, &leaf.path));
                module.replace_all_uses(inst, whole);
            }
            module.erase(inst);
        }
        for inst in self.split.iter().rev() {
            self.parts[inst].iter().for_each(|&part| module.erase_if_dead(part));
        }
    }
}

fn leaves_under(leaves: &[Leaf], path: &[u32]) -> std::ops::Range<usize> {
    let start = leaves.partition_point(|leaf| leaf.path[..] < *path);
    start..start + leaves[start..].partition_point(|leaf| leaf.path.starts_with(path))
}
