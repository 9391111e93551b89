//! Evaluates constant expressions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{self, Budget};
use super::conversion_rules::leaf;
use crate::hir::{Conversion, Expr, ExprId, ExprKind, LocalId, Modifiers, Program, Swizzle, Value};
use crate::types::{Contents, TypeId};

/// The scalars of a flattened value.
pub type Values = SmallVec<[Value; 4]>;

/// A larger value is left for the shader to compute.
const LARGEST_CONSTANT: u64 = 1 << 20;

/// The values that constant locals have, and that some others start with.
pub type LocalValues = FxHashMap<LocalId, Values>;

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub program: &'a Program,
    pub local_values: &'a LocalValues,
    pub budget: &'a Budget,
}

impl Evaluator<'_> {
    pub fn evaluate(&self, id: ExprId) -> Option<Values> {
        self.budget
            .spend(1)
            .then(|| self.compute(id))?
            .filter(|values| self.budget.spend(values.len() * budget::CONSTANT_SCALAR))
    }

    fn compute(&self, id: ExprId) -> Option<Values> {
        let Expr { kind, ty, .. } = self.program[id];
        match kind {
            ExprKind::Constant(value) => Some(smallvec::smallvec![value; self.program.types.scalar_count(ty) as usize]),
            ExprKind::Local(_) | ExprKind::Global(_) => self.stored(id).map(Values::from_slice),
            ExprKind::Field(..) | ExprKind::Base(_) | ExprKind::Index(..) => self.evaluate_part(id),
            ExprKind::Swizzle(base, swizzle) => pick(&self.evaluate(base)?, swizzle),
            ExprKind::Convert(operand) => self.evaluate_conversion(operand, ty),
            ExprKind::Construct(operands) => {
                let mut values = Values::new();
                for &operand in &self.program[operands] {
                    self.append(&mut values, &self.evaluate(operand)?, self.program.ty(operand), ty)?;
                }
                self.without_bit_fields(values, ty)
            }
            ExprKind::Unary(op, operand) => {
                let scalar = self.program.numeric(operand)?.scalar;
                Some(self.evaluate(operand)?.iter().map(|value| value.unary(op, scalar)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                let scalar = self.program.numeric(left)?.scalar;
                // The right side first: it is the shallow one in a long chain.
                let right = self.evaluate(right)?;
                self.evaluate(left)?.iter().zip(right).map(|(left, right)| left.binary(op, right, scalar)).collect()
            }
            ExprKind::ShortCircuit { is_and, left, right } => {
                let left = self.evaluate(left)?;
                if left.first()?.is_true() == is_and { self.evaluate(right) } else { Some(left) }
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.evaluate(if self.evaluate(condition)?.first()?.is_true() { then } else { otherwise })
            }
            ExprKind::Comma(left, right) => self.evaluate(left).and_then(|_| self.evaluate(right)),
            ExprKind::Intrinsic(intrinsic, args) => {
                let args = &self.program[args];
                let scalar = self.program.numeric(*args.last()?)?.scalar;
                let args = args.iter().map(|&arg| self.evaluate(arg)).collect::<Option<SmallVec<[Values; 3]>>>()?;
                let element = |at| args.iter().map(|arg| arg.get(at).copied()).collect::<Option<Values>>();
                (0..self.program.types.scalar_count(ty) as usize)
                    .map(|at| Value::intrinsic(intrinsic, &element(at)?, scalar))
                    .collect()
            }
            _ => None,
        }
    }

    /// The value of a constant variable.
    fn stored(&self, expr: ExprId) -> Option<&[Value]> {
        match self.program[expr].kind {
            ExprKind::Local(id) if self.program[id].modifiers.contains(Modifiers::CONST) => {
                self.local_values.get(&id).map(|values| &values[..])
            }
            ExprKind::Global(id) if self.program[id].modifiers.contains(Modifiers::CONST) => {
                self.program[id].value.as_deref()
            }
            _ => None,
        }
    }

    /// A field or an element, without a copy of the whole that it is in.
    fn evaluate_part(&self, mut expr: ExprId) -> Option<Values> {
        let mut start = 0;
        let count = self.program.types.scalar_count(self.program.ty(expr));
        loop {
            expr = match self.program[expr].kind {
                ExprKind::Base(base) => base,
                ExprKind::Field(base, index) => {
                    let part = index as usize
                        + usize::from(self.program.types.as_struct(self.program.ty(base))?.base.is_some());
                    start += self.program.types.as_struct(self.program.ty(base))?.measures.start_of(part)?;
                    base
                }
                ExprKind::Index(base, index) => {
                    let index = u32::try_from(self.evaluate(index)?.first()?.as_int()).ok()?;
                    start =
                        start.checked_add(u64::from(index) * self.program.types.scalar_count(self.program.ty(expr)))?;
                    base
                }
                _ => break,
            };
        }
        let range = usize::try_from(start).ok()?..usize::try_from(start.checked_add(count)?).ok()?;
        match self.stored(expr) {
            Some(values) => values.get(range).map(Values::from_slice),
            None => self.evaluate(expr)?.get(range).map(Values::from_slice),
        }
    }

    fn evaluate_conversion(&self, operand: ExprId, to: TypeId) -> Option<Values> {
        let from = self.program.ty(operand);
        let count = self.program.types.scalar_count(to);
        if count > LARGEST_CONSTANT || to == TypeId::VOID {
            return None;
        }
        let mut source = self.evaluate(operand)?;
        match Conversion::between(&self.program.types, from, to) {
            Conversion::Truncate(swizzle) => source = pick(&source, swizzle)?,
            _ => source.resize(count as usize, *source.first()?),
        }
        let mut values = Values::new();
        self.append(&mut values, &source, from, to)?;
        self.without_bit_fields(values, to)
    }

    /// Adds the scalars of a `from` to those of a `to`, each cast for its place.
    fn append(&self, values: &mut Values, source: &[Value], from: TypeId, to: TypeId) -> Option<()> {
        let scalar = |ty, at: usize| {
            Some(self.program.types.numeric(leaf(&self.program.types, self.budget, ty, at as u64))?.scalar)
        };
        let from_count = self.program.types.scalar_count(from).max(1) as usize;
        for (at, value) in source.iter().enumerate() {
            values.push(value.cast(scalar(from, at % from_count)?, scalar(to, values.len())?));
        }
        (values.len() as u64 <= LARGEST_CONSTANT).then_some(())
    }

    /// Storing to a bit-field drops bits, which is left to the generated code.
    fn without_bit_fields(&self, values: Values, ty: TypeId) -> Option<Values> {
        (!self.program.types.contents(ty).contains(Contents::BIT_FIELD)).then_some(values)
    }

    pub fn known_truth(&self, condition: ExprId) -> Option<bool> {
        Some(self.evaluate(condition)?.first()?.is_true())
    }
}

fn pick(values: &[Value], swizzle: Swizzle) -> Option<Values> {
    swizzle.elements().map(|at| values.get(usize::from(at)).copied()).collect()
}
