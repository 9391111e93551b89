//! The instructions that neither branch nor call.

use dxil::eval;
use ir::{CastOp, Inst, Type, Value, View};

use super::{Lane, Machine};
use crate::program::Register;

impl Machine<'_> {
    pub(super) fn execute(&mut self, inst: Inst, view: View<'_>, lanes: &[Lane]) {
        let module = self.module;
        let result = self.register(inst);
        let [a, b, c] = [0, 1, 2].map(|index| {
            module.operands(inst).get(index).map_or(Register::default(), |&operand| self.register(operand))
        });
        let ty = module.operands(inst).first().map_or(eval::Scalar::I32, |&first| self.scalar_of(first));
        match view {
            View::FNeg(_) => self.fill(result, lanes, |m, i, lane| eval::negate(ty, m.get(a, i, lane))),
            View::Binary { op, .. } => {
                self.fill(result, lanes, |m, i, lane| eval::binary(op, ty, m.get(a, i, lane), m.get(b, i, lane)))
            }
            View::ICmp { predicate, .. } => {
                self.fill(result, lanes, |m, i, lane| {
                    eval::compare_ints(predicate, ty, m.get(a, i, lane), m.get(b, i, lane)).into()
                });
            }
            View::FCmp { predicate, .. } => {
                self.fill(result, lanes, |m, i, lane| {
                    eval::compare_floats(predicate, ty, m.get(a, i, lane), m.get(b, i, lane)).into()
                });
            }
            View::Cast { op: CastOp::Bitcast, .. } if a.len != result.len => self.repack(inst, a, ty.width(), lanes),
            View::Freeze(_)
            | View::Cast {
                op: CastOp::Bitcast | CastOp::AddrSpaceCast | CastOp::PtrToInt | CastOp::IntToPtr, ..
            } => {
                self.fill(result, lanes, |m, i, lane| m.get(a, i, lane));
            }
            View::Cast { op, .. } => {
                let to = self.scalar_of(inst);
                self.fill(result, lanes, |m, i, lane| eval::cast(op, ty, to, m.get(a, i, lane)));
            }
            View::Select { .. } => {
                self.fill(result, lanes, |m, i, lane| m.get(if m.get(a, i, lane) != 0 { b } else { c }, i, lane))
            }
            View::ExtractElement { .. } => self.fill(result, lanes, |m, _, lane| match m.get(b, 0, lane) {
                index if index < a.len.into() => m.get(a, index as u32, lane),
                _ => 0,
            }),
            View::InsertElement { .. } => self.fill(result, lanes, |m, i, lane| {
                m.get(if m.get(c, 0, lane) == u64::from(i) { b } else { a }, i, lane)
            }),
            View::ShuffleVector { mask, .. } => {
                self.fill(result, lanes, |m, i, lane| match module.mask_lane(mask, i) {
                    Some(index) if index < a.len => m.get(a, index, lane),
                    Some(index) => m.get(b, index - a.len, lane),
                    None => 0,
                })
            }
            View::ExtractValue { aggregate, indices } => {
                let member = a.part(self.first_scalar(aggregate, indices), result.len);
                self.fill(result, lanes, |m, i, lane| m.get(member, i, lane));
            }
            View::InsertValue { aggregate, indices, .. } => {
                let first = self.first_scalar(aggregate, indices);
                self.fill(result, lanes, |m, i, lane| {
                    if (first..first + b.len).contains(&i) { m.get(b, i - first, lane) } else { m.get(a, i, lane) }
                });
            }
            _ => self.access_memory(inst, view, lanes),
        }
    }

    /// A bitcast between types with different numbers of elements.
    fn repack(&mut self, inst: Inst, source: Register, source_width: u32, lanes: &[Lane]) {
        let width = self.scalar_of(inst).width();
        self.fill(self.register(inst), lanes, |m, index, lane| {
            let bit = |at: u32| m.get(source, at / source_width, lane) >> (at % source_width) & 1;
            (0..width).fold(0, |bits, at| bits | bit(index * width + at) << at)
        });
    }

    /// How many scalars of an aggregate come before a member.
    fn first_scalar(&self, aggregate: Value, path: &[u32]) -> u32 {
        let count = |ty: Type| self.program.leaves(ty).len() as u32;
        let mut ty = self.module.type_of(aggregate);
        let mut first = 0;
        for &index in path {
            let member = self.module.member_type(ty, index).unwrap_or(ty);
            let earlier_fields = self.module.fields(ty).iter().take(index as usize).map(|&field| count(field));
            first += if self.module.is_struct(ty) { earlier_fields.sum() } else { index * count(member) };
            ty = member;
        }
        first
    }
}
