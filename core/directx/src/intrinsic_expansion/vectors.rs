//! Intrinsics that combine the elements of a vector.

use dxil::intrinsics::Intrinsic;
use ir::{BinaryOp, FloatPredicate, IntPredicate, Type, Value};
use smallvec::SmallVec;

use super::Expansion;

impl Expansion<'_, '_> {
    pub(super) fn any_or_all(&mut self, op: BinaryOp) -> Value {
        let (x, ty) = (self.args[0], self.b.type_of(self.args[0]));
        let zero = self.b.zero(ty);
        let is_set = match self.b.scalar_type(ty).is_float() {
            true => self.b.fcmp(FloatPredicate::Une, x, zero),
            false => self.b.icmp(IntPredicate::Ne, x, zero),
        };
        self.reduce(op, is_set, None)
    }

    pub(super) fn reduce(&mut self, op: BinaryOp, vector: Value, start: Option<Value>) -> Value {
        let mut first = self.lane(vector, 0);
        if let Some(start) = start.filter(|&start| self.b.float_value(start) != Some(0.0)) {
            first = self.b.binary(op, first, start);
        }
        (1..self.len(vector)).fold(first, |so_far, lane| {
            let element = self.lane(vector, lane);
            self.b.binary(op, so_far, element)
        })
    }

    /// DXIL's dot products take no doubles.
    pub(super) fn float_dot(&mut self) -> Value {
        let (left, right) = (self.args[0], self.args[1]);
        if self.ty == Type::F64 { self.chained_dot(left, right, Intrinsic::FMulAdd) } else { self.dot(left, right) }
    }

    fn dot(&mut self, left: Value, right: Value) -> Value {
        let len = self.len(left);
        let intrinsic = match len {
            2 => Intrinsic::Dot2,
            3 => Intrinsic::Dot3,
            4 => Intrinsic::Dot4,
            _ => return self.chained_dot(left, right, Intrinsic::FMulAdd),
        };
        let lanes = [left, right].into_iter().flat_map(|vector| (0..len).map(move |lane| (vector, lane)));
        let args: SmallVec<[Value; 8]> = lanes.map(|(vector, lane)| self.b.extract_lane(vector, lane)).collect();
        self.apply(intrinsic, "dot", &args)
    }

    pub(super) fn chained_dot(&mut self, left: Value, right: Value, multiply_add: Intrinsic) -> Value {
        let multiply = if multiply_add == Intrinsic::FMulAdd { BinaryOp::FMul } else { BinaryOp::Mul };
        let (x, y) = (self.lane(left, 0), self.lane(right, 0));
        let first = self.b.binary(multiply, x, y);
        (1..self.len(left)).fold(first, |sum, lane| {
            let args = [self.lane(left, lane), self.lane(right, lane), sum];
            self.apply(multiply_add, "dx.mad", &args)
        })
    }

    pub(super) fn normalize(&mut self) -> Value {
        let x = self.args[0];
        if !self.b.is_vector(self.ty) {
            // LLVM stops at the quotient, which loses the sign.
            let (unit, zero) = (self.b.fdiv(x, x), self.number(0.0));
            let (is_negative, negated) = (self.b.fcmp(FloatPredicate::Olt, x, zero), self.b.fneg(unit));
            return self.b.select(is_negative, negated, unit);
        }
        let squared_length = self.dot(x, x);
        let factor = self.apply(Intrinsic::Rsqrt, "dx.rsqrt", &[squared_length]);
        let factors = self.splat(factor);
        self.b.fmul(x, factors)
    }

    pub(super) fn cross(&mut self) -> Option<Value> {
        self.b.vector_len(self.ty).filter(|&len| len == 3)?;
        let [x, y] = [(self.args[0], ["x0", "x1", "x2"]), (self.args[1], ["y0", "y1", "y2"])].map(|(vector, names)| {
            [0, 1, 2].map(|lane| {
                let element = self.lane(vector, lane);
                self.name(element, names[lane as usize])
            })
        });
        let components = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            let (forward, backward) = (self.b.fmul(x[i], y[j]), self.b.fmul(x[j], y[i]));
            let component = self.b.fsub(forward, backward);
            self.b.derive_name(component, self.call.into(), format_args!(""));
            component
        });
        Some(components.into_iter().zip(0..).fold(self.b.poison(self.ty), |vector, (component, lane)| {
            let index = self.b.const_int(Type::I64, lane);
            self.b.insert_element(vector, component, index)
        }))
    }
}
