//! Expressions, as values in registers or as places.

use hlsl_sema::hir::{self, BinaryOp, Conversion, Expr, ExprId, ExprKind};
use hlsl_sema::types::{Scalar, TypeId};
use ir::{Type, Value};
use smallvec::SmallVec;

use crate::generator::Generator;
use crate::place::{Place, Selection};
use crate::types::memory_scalar;

/// An assignment, as the place that it wrote and as its value.
struct Assignment {
    place: Place,
    value: Place,
}

impl Generator<'_> {
    /// Evaluates a number or a handle.
    pub fn value(&mut self, id: ExprId) -> Value {
        let Expr { kind, ty, span } = self.program[id];
        if !self.descend(span) {
            let ty = self.value_type(ty);
            return self.ir.module.poison(ty);
        }
        let outer = self.enter(span);
        let value = match kind {
            ExprKind::Constant(constant) => {
                let ty = self.value_type(ty);
                self.ir.constant(constant, ty)
            }
            ExprKind::Convert(operand)
                if self.types.numeric(self.program[operand].ty).and(self.types.numeric(ty)).is_some() =>
            {
                let value = self.value(operand);
                self.convert_value(value, self.program[operand].ty, ty)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.ir.unary(op, operand)
            }
            ExprKind::Binary(..) => self.binary_chain(id),
            ExprKind::ShortCircuit { is_and, left, right } => self.short_circuit(is_and, left, right),
            ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } | ExprKind::Step { .. } => {
                let written = self.write(id);
                self.load(written.value)
            }
            ExprKind::FromHeap { index, is_sampler_heap } => self.heap_handle(index, is_sampler_heap, ty),
            ExprKind::Intrinsic(intrinsic, args) => self.builtin(intrinsic, &self.program[args], ty),
            ExprKind::String(_) | ExprKind::Error => self.ir.module.poison(Type::PTR),
            _ => {
                let place = self.locate(id);
                self.load(place)
            }
        };
        self.leave(outer);
        value
    }

    /// Evaluates an expression of any type, without loading from the memory that it names.
    pub fn place(&mut self, id: ExprId) -> Place {
        let Expr { ty, span, .. } = self.program[id];
        if !self.descend(span) {
            return self.placeholder(ty);
        }
        let outer = self.enter(span);
        let place = self.locate(id);
        self.leave(outer);
        place
    }

    /// A place for the result of something that failed, or that has none.
    pub fn placeholder(&mut self, ty: TypeId) -> Place {
        if ty == TypeId::VOID { Place::value(ty, self.ir.module.poison(Type::I32)) } else { self.temporary(ty) }
    }

    fn locate(&mut self, id: ExprId) -> Place {
        let Expr { kind, ty, .. } = self.program[id];
        match kind {
            ExprKind::Local(local) => {
                let place = self.local(local);
                self.describe_mention(self.program[id].span, place);
                place
            }
            ExprKind::Global(global) => self.global(global),
            ExprKind::This(_) => self.frame.call.this.expect("`this` is only in methods"),
            ExprKind::Field(whole, index) => {
                let whole = self.place(whole);
                self.field(whole, index)
            }
            ExprKind::Base(whole) => {
                let whole = self.place(whole);
                self.base(whole)
            }
            ExprKind::Index(whole, index) => {
                let array = self.program[whole].span;
                let whole = self.place(whole);
                let index = self.index(index);
                self.describe_subscript(array, whole.ty, index);
                self.element(whole, index)
            }
            ExprKind::Swizzle(whole, numbers) => {
                let whole = self.place(whole);
                self.select_elements(whole, numbers, ty)
            }
            ExprKind::ResourceElement(resource, index) => {
                let resource = self.resource(resource);
                let index = self.value(index);
                if resource.object.kind.is_node() {
                    self.node_element(resource, index, ty)
                } else {
                    self.resource_element(resource, index, None)
                }
            }
            ExprKind::ResourceLevelElement { resource, level, index } => {
                let resource = self.resource(resource);
                let level = self.value(level);
                let index = self.value(index);
                self.resource_element(resource, index, Some(level))
            }
            ExprKind::BufferContents(buffer) => self.buffer_contents(buffer),
            ExprKind::Convert(operand) => {
                let operand = self.place(operand);
                self.convert(operand, ty)
            }
            ExprKind::Construct(operands) => self.construct(&self.program[operands], ty),
            ExprKind::Conditional { condition, then, otherwise } => self.conditional(condition, [then, otherwise], ty),
            ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } | ExprKind::Step { is_postfix: false, .. } => {
                self.write(id).place
            }
            ExprKind::Comma(first, second) => {
                self.place(first);
                self.place(second)
            }
            ExprKind::Call { function, this, args } => self.call(function, this, &self.program[args]),
            ExprKind::Method { method, object, args } => self.method(method, object, &self.program[args], ty),
            ExprKind::OutArgument { place, .. } => self.place(place),
            _ => Place::value(ty, self.value(id)),
        }
    }

    /// An integer scalar as an `i32`.
    pub fn index(&mut self, id: ExprId) -> Value {
        let value = self.value(id);
        self.ir.cast(value, self.numeric(self.program[id].ty).scalar, Scalar::Int)
    }

    /// Evaluates a value once and for all: reading the result later runs no expression again.
    pub fn operand(&mut self, id: ExprId) -> Place {
        let ty = self.program[id].ty;
        if self.is_aggregate(ty) || ty == TypeId::VOID { self.place(id) } else { Place::value(ty, self.value(id)) }
    }

    /// A chain such as `a + b + c` is a deep tree to the left, so it is walked without recursion.
    fn binary_chain(&mut self, mut id: ExprId) -> Value {
        let mut pending = SmallVec::<[_; 8]>::new();
        while let ExprKind::Binary(op, left, right) = self.program[id].kind {
            pending.push((op, right, self.program[id].span));
            id = left;
        }
        let mut result = self.value(id);
        for (op, right, span) in pending.into_iter().rev() {
            let operand = self.value(right);
            self.ir.span = span;
            result = self.ir.binary(op, result, operand, self.numeric(self.program[right].ty).scalar);
        }
        result
    }

    /// An assignment of any kind, an increment or a decrement.
    fn write(&mut self, id: ExprId) -> Assignment {
        let (place, value) = match self.program[id].kind {
            ExprKind::CompoundAssign { op, place, value } => {
                let operand = self.value(value);
                let place = self.place(place);
                (place, Place::value(place.ty, self.update(place, op, operand, self.program[value].ty).1))
            }
            ExprKind::Step { place, is_increment, is_postfix } => {
                let place = self.place(place);
                let numeric = self.numeric(place.ty);
                let ty = TypeId::numeric(memory_scalar(numeric.scalar), numeric.shape);
                let op = if is_increment { BinaryOp::Add } else { BinaryOp::Subtract };
                let lowered = self.value_type(ty);
                let one = self.ir.constant(hir::Value::Int(1), lowered);
                let (old, new) = self.update(place, op, one, ty);
                if is_postfix {
                    return Assignment { place, value: Place::value(place.ty, old) };
                }
                (place, Place::value(place.ty, new))
            }
            ExprKind::Assign(mut target, value) => {
                // A cast on the left names the leading part of its operand.
                while let ExprKind::Convert(whole) = self.program[target].kind
                    && Conversion::between(self.types, self.program[whole].ty, self.program[target].ty)
                        == Conversion::Flat
                {
                    target = whole;
                }
                let value = self.operand(value);
                let place = self.place(target);
                self.copy_to_start(place, value);
                (if self.types.same(place.ty, value.ty) { place } else { value }, value)
            }
            _ => unreachable!("nothing else writes"),
        };
        // A bit-field keeps only some of what it is given.
        Assignment { place, value: if matches!(place.selection, Some(Selection::Bits { .. })) { place } else { value } }
    }

    /// Applies `op` to a place, working in type `ty`. Gives the value before and the value after.
    fn update(&mut self, place: Place, op: BinaryOp, operand: Value, ty: TypeId) -> (Value, Value) {
        let old = self.load(place);
        let left = self.convert_value(old, place.ty, ty);
        let result = self.ir.binary(op, left, operand, self.numeric(ty).scalar);
        let new = self.convert_value(result, ty, place.ty);
        self.store(place, new);
        (old, new)
    }

    fn short_circuit(&mut self, is_and: bool, left: ExprId, right: ExprId) -> Value {
        let left = self.value(left);
        let decided = self.ir.module.const_bool(!is_and);
        if self.ir.module.int_value(left).is_some() {
            return if left == decided { decided } else { self.value(right) };
        }
        let [more, end] =
            if is_and { ["land.rhs", "land.end"] } else { ["lor.rhs", "lor.end"] }.map(|name| self.ir.block(name));
        let first = self.ir.cursor.block;
        let (if_true, if_false) = if is_and { (more, end) } else { (end, more) };
        self.ir.branch(left, if_true, if_false);
        self.ir.begin(more);
        let right = self.value(right);
        let last = self.ir.cursor.block;
        self.ir.begin(end);
        self.ir.b().phi(Type::I1, &[(decided, first), (right, last)]).into()
    }

    fn conditional(&mut self, condition: ExprId, arms: [ExprId; 2], ty: TypeId) -> Place {
        let condition = self.value(condition);
        if let Some(holds) = self.ir.module.int_value(condition) {
            return self.operand(arms[usize::from(holds == 0)]);
        }
        let is_in_register = ty != TypeId::VOID && !self.is_aggregate(ty);
        if self.types.numeric(ty).is_some() && arms.iter().all(|&arm| self.is_trivial(arm)) {
            let [then, otherwise] = arms.map(|arm| self.value(arm));
            return Place::value(ty, self.ir.b().named("cond").select(condition, then, otherwise));
        }
        let [then, otherwise, end] = ["cond.true", "cond.false", "cond.end"].map(|name| self.ir.block(name));
        let result = (!is_in_register).then(|| self.placeholder(ty));
        self.ir.branch(condition, then, otherwise);
        let mut incoming = SmallVec::<[_; 2]>::new();
        for (block, arm) in [then, otherwise].into_iter().zip(arms) {
            self.ir.begin(block);
            let value = self.operand(arm);
            match result {
                None => {
                    let value = self.load(value);
                    let lowered = self.value_type(ty);
                    incoming.push((self.ir.retype_handle(value, lowered), self.ir.cursor.block));
                }
                Some(result) if ty != TypeId::VOID => self.copy(result, value),
                Some(_) => {}
            }
            self.ir.jump(end);
        }
        self.ir.begin(end);
        result.unwrap_or_else(|| {
            let lowered = self.ir.module.type_of(incoming[0].0);
            Place::value(ty, self.ir.b().named("cond").phi(lowered, &incoming).into())
        })
    }

    /// Whether evaluating an expression that is not needed does no harm and costs next to nothing.
    fn is_trivial(&self, mut id: ExprId) -> bool {
        loop {
            id = match self.program[id].kind {
                ExprKind::Constant(_) | ExprKind::Local(_) => return true,
                ExprKind::Swizzle(inner, _) | ExprKind::Unary(_, inner) | ExprKind::Convert(inner) => inner,
                _ => return false,
            }
        }
    }
}
