//! Masks, shifts and `or`s that move fields of bits, with only the bits that their user demands.
//!
//! Such an expression is taken apart into the fields that reach its result, and built again if that takes fewer
//! instructions. So a field that is read from a packed word comes straight from the value that was packed.

use dxil::eval::Scalar;
use ir::BinaryOp::*;
use ir::{Builder, Flags, Inst, Module, Opcode, Type, Value};
use smallvec::SmallVec;

use crate::known_bits::{fill_below, possible_bits};
use crate::simplify::splat;

/// How many instructions of one expression are looked through.
const MAX_NODES: u32 = 24;

/// The bits `mask` of `source` shifted left, or right if `shift` is negative.
#[derive(Clone, Copy)]
struct Field {
    source: Value,
    shift: i32,
    mask: u64,
    /// Whether the shifted source may have demanded bits outside the mask.
    needs_mask: bool,
}

/// An expression as the `or` of its fields and a constant.
struct Fields {
    ty: Scalar,
    list: SmallVec<[Field; 4]>,
    constant: u64,
    /// The instructions that were looked through, and those of them that nothing else uses.
    nodes: u32,
    private_nodes: u32,
    enters_shared: bool,
    has_met_shared: bool,
}

/// A simpler value for a mask, a shift or an `or`.
pub fn rebuild(module: &mut Module, inst: Inst) -> Option<Value> {
    module.operands(inst).iter().any(|&operand| moves_bits(module, operand)).then_some(())?;
    simpler(module, inst, inst.into(), u64::MAX)
}

/// Simplifies an operand of which `user` needs only some bits. Returns `user` if it did.
pub fn demand(module: &mut Module, user: Inst, index: usize, demanded: u64) -> Option<Value> {
    let operand = module.operand(user, index).as_inst()?;
    match module.opcode(operand) {
        // The low bits of these depend on no higher ones.
        Opcode::Binary(Add | Sub | Mul) if module.only_user(operand).is_some() => {
            let narrowed = [0, 1].map(|index| demand_bits(module, operand, index, fill_below(demanded)));
            narrowed.contains(&Some(())).then(|| module.forget_value(operand))?;
        }
        _ => demand_bits(module, user, index, demanded)?,
    }
    module.set_flags(user, module.flags(user) & Flags::FAST);
    Some(user.into())
}

fn demand_bits(module: &mut Module, user: Inst, index: usize, demanded: u64) -> Option<()> {
    let operand = Some(module.operand(user, index)).filter(|&operand| moves_bits(module, operand))?;
    let value = simpler(module, user, operand, demanded)?;
    module.set_operand(user, index, value);
    module.set_flags(user, module.flags(user) & Flags::FAST);
    module.erase_if_dead(operand);
    Some(())
}

fn moves_bits(module: &Module, value: Value) -> bool {
    value
        .as_inst()
        .is_some_and(|inst| matches!(module.opcode(inst), Opcode::Binary(And | Or | Xor | Shl | LShr | AShr | Add)))
}

/// Builds, before `user`, a value that has the demanded bits of `value`. It takes no more instructions than it frees,
/// and fewer than were looked through, so that rebuilding ends.
fn simpler(module: &mut Module, user: Inst, value: Value, demanded: u64) -> Option<Value> {
    let ty = module.type_of(value);
    let scalar = Scalar::of(module, ty).filter(|scalar| scalar.width() > 1)?;
    let is_private = value == user.into() || module.only_user(value).is_some();
    let analyse =
        |enters_shared| Fields::of(module, value, scalar, scalar.truncate(demanded), is_private, enters_shared);
    let deep = analyse(true);
    let shallow = deep.has_met_shared.then(|| analyse(false));
    let pays = |fields: &Fields| fields.cost() <= fields.private_nodes && fields.cost() < fields.nodes;
    let best = [Some(deep), shallow].into_iter().flatten().filter(pays).min_by_key(Fields::cost)?;
    Some(best.build(&mut module.build_before(user), ty))
}

impl Fields {
    fn of(module: &Module, value: Value, ty: Scalar, demanded: u64, is_private: bool, enters_shared: bool) -> Fields {
        let mut fields = Fields {
            ty,
            list: SmallVec::new(),
            constant: 0,
            nodes: 0,
            private_nodes: 0,
            enters_shared,
            has_met_shared: false,
        };
        fields.add(module, value, 0, demanded, is_private);
        let mut list = std::mem::take(&mut fields.list);
        list.retain(|field| {
            let possible = fields.shifted(possible_bits(module, field.source, ty), field.shift) & !fields.constant;
            field.needs_mask = possible & demanded & !field.mask != 0;
            possible & field.mask != 0
        });
        Fields { list, ..fields }
    }

    fn shifted(&self, bits: u64, shift: i32) -> u64 {
        self.ty.truncate(if shift < 0 { bits >> -shift } else { bits << shift })
    }

    /// Adds the bits `mask` of `value` shifted by `shift`.
    fn add(&mut self, module: &Module, value: Value, shift: i32, mask: u64, is_private: bool) {
        if mask == 0 {
            return;
        }
        if let Some(bits) = splat(module, value) {
            self.constant |= self.shifted(bits, shift) & mask;
        } else if let Some(parts) = self.parts(module, value, shift, mask).filter(|_| is_private || self.enters_shared)
        {
            self.nodes += 1;
            self.private_nodes += u32::from(is_private);
            self.has_met_shared |= !is_private;
            for (part, shift, mask) in parts {
                self.add(module, part, shift, mask, is_private && module.only_user(part).is_some());
            }
        } else if let Some(field) = self.list.iter_mut().find(|field| (field.source, field.shift) == (value, shift)) {
            field.mask |= mask;
        } else {
            self.list.push(Field { source: value, shift, mask, needs_mask: true });
        }
    }

    /// The operands of an instruction that moves bits, each with its shift and its mask.
    fn parts(&self, module: &Module, value: Value, shift: i32, mask: u64) -> Option<[(Value, i32, u64); 2]> {
        let inst = value.as_inst().filter(|_| self.nodes < MAX_NODES)?;
        let (Opcode::Binary(op), &[left, right]) = (module.opcode(inst), module.operands(inst)) else { return None };
        let ones = self.ty.all_ones();
        let count = || splat(module, right).filter(|&count| count < self.ty.width().into()).map(|count| count as i32);
        let are_disjoint = || possible_bits(module, left, self.ty) & possible_bits(module, right, self.ty) == 0;
        let (moved, kept) = match op {
            Or => return Some([(left, shift, mask), (right, shift, mask)]),
            Xor | Add => return are_disjoint().then_some([(left, shift, mask), (right, shift, mask)]),
            And => (0, splat(module, right)?),
            Shl => (count()?, self.ty.truncate(ones << count()?)),
            LShr | AShr => (-count()?, ones >> count()?),
            _ => return None,
        };
        let kept = mask & self.shifted(kept, shift);
        (op != AShr || kept == mask).then_some([(left, shift + moved, kept), (right, 0, 0)])
    }

    fn cost(&self) -> u32 {
        let terms = self.list.len() as u32 + u32::from(self.constant != 0);
        let moves: u32 = self.list.iter().map(|field| u32::from(field.shift != 0) + u32::from(field.needs_mask)).sum();
        moves + terms.saturating_sub(1)
    }

    fn build(&self, b: &mut Builder<'_>, ty: Type) -> Value {
        let with_constant = |b: &mut Builder<'_>, op, value, bits| {
            let constant = b.const_bits(ty, bits);
            b.binary(op, value, constant)
        };
        let mut all = None;
        for field in &self.list {
            let mut value = field.source;
            if field.shift != 0 {
                value = with_constant(
                    b,
                    if field.shift < 0 { LShr } else { Shl },
                    value,
                    field.shift.unsigned_abs().into(),
                );
            }
            if field.needs_mask {
                value = with_constant(b, And, value, field.mask);
            }
            all = Some(all.map_or(value, |earlier| b.or(earlier, value)));
        }
        match all {
            Some(all) if self.constant != 0 => with_constant(b, Or, all, self.constant),
            Some(all) => all,
            None => b.const_bits(ty, self.constant),
        }
    }
}
