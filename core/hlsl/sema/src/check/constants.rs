//! Evaluates constant expressions.

use super::*;

/// The scalars of a flattened value.
pub type Values = SmallVec<[Value; 4]>;

/// A larger value is left for the shader to compute.
const LARGEST_CONSTANT: u64 = 1 << 20;

impl Checker<'_> {
    /// `what` starts the error if the expression is not a constant integer.
    pub(super) fn integer_constant(&mut self, id: ast::ExprId, what: &str) -> Option<i64> {
        let expr = self.expr(id);
        let problem = match (self.numeric(expr), self.evaluate(expr).as_deref()) {
            _ if self.ty(expr) == TypeId::ERROR || self.has_failed_value(expr) => return None,
            (Some(_), Some(&[Value::Int(value)])) => return Some(value),
            (Some(_), None) if self.is_rehearsal => return None,
            (Some(numeric), _) if !numeric.scalar.is_float() && numeric.shape.count() == 1 => "a constant".into(),
            _ => format!("an integer, not '{}'", self.type_name(self.ty(expr))),
        };
        self.error("not-constant", self.ast[id].span, format!("{what} must be {problem}"));
        None
    }

    fn has_failed_value(&self, expr: ExprId) -> bool {
        matches!(self.program[expr].kind, ExprKind::Global(id) if self.program[id].init == Some(POISON))
    }

    pub(super) fn float_constant(&mut self, id: ast::ExprId) -> Option<f32> {
        let expr = self.expr(id);
        let expr = self.convert(expr, TypeId::FLOAT);
        match self.evaluate(expr).as_deref() {
            Some(&[Value::Float(value)]) => return Some(value as f32),
            _ if expr == POISON => {}
            _ => self.error("not-constant", self.ast[id].span, "expected a constant number".into()),
        }
        None
    }

    pub(super) fn string_constant(&mut self, id: ast::ExprId) -> Option<Symbol> {
        let expr = self.expr(id);
        match self.program[expr].kind {
            ExprKind::String(text) => return Some(text),
            ExprKind::Error => {}
            _ => self.error("not-constant", self.ast[id].span, "expected a string".into()),
        }
        None
    }

    pub(super) fn evaluate(&self, id: ExprId) -> Option<Values> {
        self.spend(1).then(|| self.compute(id))?.filter(|values| self.spend(values.len() * steps::CONSTANT_SCALAR))
    }

    fn compute(&self, id: ExprId) -> Option<Values> {
        let Expr { kind, ty, .. } = self.program[id];
        match kind {
            ExprKind::Constant(value) => Some(smallvec::smallvec![value; self.scalar_count(ty) as usize]),
            ExprKind::Local(_) | ExprKind::Global(_) => self.stored(id).map(Values::from_slice),
            ExprKind::Field(..) | ExprKind::Base(_) | ExprKind::Index(..) => self.evaluate_part(id),
            ExprKind::Swizzle(base, swizzle) => pick(&self.evaluate(base)?, swizzle),
            ExprKind::Convert(operand) => self.evaluate_conversion(operand, ty),
            ExprKind::Construct(operands) => {
                let mut values = Values::new();
                for &operand in &self.program[operands] {
                    self.append(&mut values, &self.evaluate(operand)?, self.ty(operand), ty)?;
                }
                self.without_bit_fields(values, ty)
            }
            ExprKind::Unary(op, operand) => {
                let scalar = self.numeric(operand)?.scalar;
                Some(self.evaluate(operand)?.iter().map(|value| value.unary(op, scalar)).collect())
            }
            ExprKind::Binary(op, left, right) => {
                let scalar = self.numeric(left)?.scalar;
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
                let scalar = self.numeric(*args.last()?)?.scalar;
                let args = args.iter().map(|&arg| self.evaluate(arg)).collect::<Option<SmallVec<[Values; 3]>>>()?;
                let element = |at| args.iter().map(|arg| arg.get(at).copied()).collect::<Option<Values>>();
                (0..self.scalar_count(ty) as usize)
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
        let (mut start, count) = (0, self.scalar_count(self.ty(expr)));
        loop {
            expr = match self.program[expr].kind {
                ExprKind::Base(base) => base,
                ExprKind::Field(base, index) => {
                    let part = index as usize + usize::from(self.types().as_struct(self.ty(base))?.base.is_some());
                    start += self.record(self.ty(base))?.measures.start_of(part)?;
                    base
                }
                ExprKind::Index(base, index) => {
                    let index = u32::try_from(self.evaluate(index)?.first()?.as_int()).ok()?;
                    start = start.checked_add(u64::from(index) * self.scalar_count(self.ty(expr)))?;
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
        let (from, count) = (self.ty(operand), self.scalar_count(to));
        if count > LARGEST_CONSTANT || to == TypeId::VOID {
            return None;
        }
        let mut source = self.evaluate(operand)?;
        match Conversion::between(self.types(), from, to) {
            Conversion::Truncate(swizzle) => source = pick(&source, swizzle)?,
            _ => source.resize(count as usize, *source.first()?),
        }
        let mut values = Values::new();
        self.append(&mut values, &source, from, to)?;
        self.without_bit_fields(values, to)
    }

    /// Adds the scalars of a `from` to those of a `to`, each cast for its place.
    fn append(&self, values: &mut Values, source: &[Value], from: TypeId, to: TypeId) -> Option<()> {
        let scalar = |ty, at: usize| Some(self.types().numeric(self.leaf(ty, at as u64))?.scalar);
        let from_count = self.scalar_count(from).max(1) as usize;
        for (at, value) in source.iter().enumerate() {
            values.push(value.cast(scalar(from, at % from_count)?, scalar(to, values.len())?));
        }
        (values.len() as u64 <= LARGEST_CONSTANT).then_some(())
    }

    /// Storing to a bit-field drops bits, which is left to the generated code.
    fn without_bit_fields(&self, values: Values, ty: TypeId) -> Option<Values> {
        (!self.types().holds(ty).contains(Holds::BIT_FIELD)).then_some(values)
    }
}

fn pick(values: &[Value], swizzle: Swizzle) -> Option<Values> {
    swizzle.elements().map(|at| values.get(usize::from(at)).copied()).collect()
}
