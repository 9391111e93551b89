//! `atomicrmw` and `cmpxchg` on a resource.

use dxil::ops::Op;
use dxil::resource::ResourceKind;
use ir::{CastOp, Inst, IntPredicate, RmwOp, Type, Value, View};

use super::{Access, Lowered};

/// The operations that `atomicBinOp` has, by their numbers.
const OPERATIONS: [RmwOp; 9] = {
    use RmwOp::*;
    [Add, And, Or, Xor, Min, Max, UMin, UMax, Xchg]
};

impl Access<'_, '_> {
    pub(super) fn atomic(&mut self, inst: Inst, ty: Type) -> Lowered<Value> {
        let [x, y, z] = self.atomic_coordinates()?;
        let bits = self.b.bit_width(ty).ok_or("an atomic operation needs a scalar")?;
        let integer = self.b.int_type(bits);
        let View::AtomicRmw { op, value, .. } = self.b.view(inst) else {
            let expected = self.b.operand(inst, 1);
            let replacement = self.b.operand(inst, 2);
            let pair = self.b.type_of(inst);
            let old = self.call(Op::AtomicCompareExchange.into(), ty, &[self.handle, x, y, z, expected, replacement]);
            return Ok(self.pair_for(inst, pair, old, expected));
        };
        let mut value = self.b.cast(CastOp::Bitcast, value, integer);
        if op == RmwOp::Sub {
            let zero = self.b.zero(integer);
            value = self.b.sub(zero, value);
        }
        let code = OPERATIONS.iter().position(|&known| known == if op == RmwOp::Sub { RmwOp::Add } else { op });
        let code = self.b.const_i32(code.ok_or("DXIL has no such atomic operation")? as u32);
        let old = self.call(Op::AtomicBinOp.into(), integer, &[self.handle, code, x, y, z, value]);
        Ok(self.b.cast(CastOp::Bitcast, old, ty))
    }

    fn atomic_coordinates(&mut self) -> Lowered<[Value; 3]> {
        if self.properties.kind.is_typed() {
            let is_scalar = self.properties.components == 1 && self.offset.is_zero();
            return is_scalar.then(|| self.texel_coordinates()).ok_or("an atomic operation needs a scalar element");
        }
        let [index, offset] = self.raw_coordinates(0);
        let none = self.b.undef(Type::I32);
        Ok([index, if self.properties.kind == ResourceKind::StructuredBuffer { offset } else { none }, none])
    }

    /// What stands for the `{ old value, succeeded }` of a `cmpxchg`. DXIL cannot build a struct, so the users that
    /// take it apart get their fields here.
    fn pair_for(&mut self, exchange: Inst, pair: Type, old: Value, expected: Value) -> Value {
        let fields = [old, self.b.icmp(IntPredicate::Eq, old, expected)];
        for user in self.b.users(exchange).collect::<Vec<_>>() {
            if let View::ExtractValue { indices: &[field], .. } = self.b.view(user) {
                self.b.replace_and_erase(user, fields[field as usize]);
            }
        }
        let empty = self.b.poison(pair);
        if !self.b.has_uses(exchange) {
            return empty;
        }
        fields.into_iter().zip(0..).fold(empty, |pair, (field, index)| self.b.insert_value(pair, field, &[index]))
    }
}
