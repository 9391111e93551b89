//! The arithmetic that has no kernel, such as that on 16 and 64 bits.

use dxil::eval;
use ir::{CastOp, View};

use super::{Lane, Machine};
use crate::program::Register;

impl Machine<'_> {
    pub(super) fn compute(&mut self, lanes: &[Lane]) {
        let inst = self.inst;
        let operands = self.module.operands(inst);
        let result = self.register(inst);
        let [a, b] = [0, 1].map(|index| operands.get(index).map_or(Register::default(), |&it| self.register(it)));
        let ty = operands.first().map_or(eval::Scalar::I32, |&first| self.scalar_of(first));
        match self.module.view(inst) {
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
            View::Cast { op: CastOp::Bitcast, .. } => return self.repack(a, ty.width(), lanes),
            View::Cast { op, .. } => {
                let to = self.scalar_of(inst);
                self.fill(result, lanes, |m, i, lane| eval::cast(op, ty, to, m.get(a, i, lane)));
            }
            _ => {}
        }
        self.mark_non_finite(lanes);
    }

    /// A bitcast between types with different numbers of elements.
    fn repack(&mut self, source: Register, source_width: u32, lanes: &[Lane]) {
        let width = self.scalar_of(self.inst).width();
        self.fill(self.register(self.inst), lanes, |m, index, lane| {
            let bit = |at: u32| m.get(source, at / source_width, lane) >> (at % source_width) & 1;
            (0..width).fold(0, |bits, at| bits | bit(index * width + at) << at)
        });
    }
}
