//! Intrinsics that combine the elements of a vector.

use dxil::intrinsics::{Combiner, Intrinsic};
use ir::{BinaryOp, FloatPredicate, IntPredicate, Type, Value};
use smallvec::SmallVec;

use super::Expansion;

impl Expansion<'_, '_> {
    pub(super) fn any_or_all(&mut self, op: BinaryOp) -> Value {
        let x = self.args[0];
        let ty = self.b.type_of(self.args[0]);
        let zero = self.b.zero(ty);
        let is_set = match self.b.scalar_type(ty).is_float() {
            true => self.b.fcmp(FloatPredicate::Une, x, zero),
            false => self.b.icmp(IntPredicate::Ne, x, zero),
        };
        self.reduce(Combiner::Binary(op), is_set, None)
    }

    /// `fadd` and `fmul` take a starting value before the vector.
    pub(super) fn vector_reduction(&mut self) -> Option<Value> {
        let (&vector, start) = self.args.split_last()?;
        // As in LLVM, a sum that starts at zero starts at its first element.
        let is_needed =
            |&start: &Value| self.intrinsic != Intrinsic::ReduceFAdd || self.b.float_value(start) != Some(0.0);
        let start = start.first().copied().filter(is_needed);
        Some(self.reduce(self.intrinsic.reduction()?, vector, start))
    }

    fn reduce(&mut self, combiner: Combiner, vector: Value, start: Option<Value>) -> Value {
        let mut first = self.lane(vector, 0);
        if let Some(start) = start {
            first = self.combine(combiner, first, start);
        }
        (1..self.len(vector)).fold(first, |so_far, lane| {
            let element = self.lane(vector, lane);
            self.combine(combiner, so_far, element)
        })
    }

    fn combine(&mut self, combiner: Combiner, left: Value, right: Value) -> Value {
        match combiner {
            Combiner::Binary(BinaryOp::Add) if self.width(left) == 1 => self.b.xor(left, right),
            Combiner::Binary(BinaryOp::Mul) if self.width(left) == 1 => self.b.and(left, right),
            Combiner::Binary(op) => self.b.binary(op, left, right),
            Combiner::Intrinsic(extreme @ (Intrinsic::Maximum | Intrinsic::Minimum)) => {
                self.ordered_extreme(extreme, left, right)
            }
            Combiner::Intrinsic(extreme) => self.extreme(extreme, left, right),
        }
    }

    /// The sizes that are the last `N` arguments of a matrix intrinsic.
    fn matrix_sizes<const N: usize>(&self) -> Option<[u32; N]> {
        let args: [Value; N] = *self.args.last_chunk()?;
        let sizes = args.map(|size| self.b.int_value(size).unwrap_or(0));
        sizes.iter().all(|size| (1..=u16::MAX.into()).contains(size)).then(|| sizes.map(|size| size as u32))
    }

    pub(super) fn transpose(&mut self) -> Option<Value> {
        let [rows, columns] = self.matrix_sizes()?;
        (self.b.vector_len(self.ty) == Some(rows * columns)).then_some(())?;
        let lanes: Vec<_> = (0..rows * columns).map(|at| Some(at % columns * rows + at / columns)).collect();
        let unused = self.b.poison(self.ty);
        Some(self.b.shuffle(self.args[0], unused, &lanes))
    }

    /// The sum of one outer product for each column on the left.
    pub(super) fn matrix_product(&mut self) -> Option<Value> {
        let [rows, inner, columns] = self.matrix_sizes()?;
        let left = self.args[0];
        let right = self.args[1];
        let scalar = self.b.scalar_type(self.ty);
        let fits = |ty, len| self.b.vector_len(ty) == Some(len) && self.b.scalar_type(ty) == scalar;
        let factors_fit = fits(self.b.type_of(left), rows * inner) && fits(self.b.type_of(right), inner * columns);
        (factors_fit && fits(self.ty, rows * columns) && self.b.bit_width(scalar).is_some()).then_some(())?;
        let (multiply, add) =
            if scalar.is_float() { (BinaryOp::FMul, BinaryOp::FAdd) } else { (BinaryOp::Mul, BinaryOp::Add) };
        let mut sum = None;
        for step in 0..inner {
            let mut spread = |matrix: Value, lane: &dyn Fn(u32) -> u32| {
                let lanes: Vec<_> = (0..rows * columns).map(|at| Some(lane(at))).collect();
                let ty = self.b.type_of(matrix);
                let unused = self.b.poison(ty);
                self.b.shuffle(matrix, unused, &lanes)
            };
            let column = spread(left, &|at| step * rows + at % rows);
            let row = spread(right, &|at| at / rows * inner + step);
            let product = self.b.binary(multiply, column, row);
            sum = Some(sum.map_or(product, |sum| self.b.binary(add, sum, product)));
        }
        sum
    }

    /// DXIL's dot products take no doubles.
    pub(super) fn float_dot(&mut self) -> Value {
        let left = self.args[0];
        let right = self.args[1];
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
        let x = self.lane(left, 0);
        let y = self.lane(right, 0);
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
            let unit = self.b.fdiv(x, x);
            let zero = self.number(0.0);
            let is_negative = self.b.fcmp(FloatPredicate::Olt, x, zero);
            let negated = self.b.fneg(unit);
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
            let forward = self.b.fmul(x[i], y[j]);
            let backward = self.b.fmul(x[j], y[i]);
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
