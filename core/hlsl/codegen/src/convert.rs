//! Conversions, constructors and initialiser lists.

use hlsl_sema::hir::{self, Conversion, ExprId};
use hlsl_sema::types::{Field, Scalar, TypeId};
use ir::{CastOp, FloatPredicate, IntPredicate, Value};
use smallvec::SmallVec;

use crate::access::bit_mask;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::place::{Location, Place, consecutive};
use crate::types::{memory_scalar, scalar_type};

/// A flattened value: its scalars, each with its type, and its objects.
type Flat = SmallVec<[(Value, Option<Scalar>); 16]>;

/// What counts as one leaf where a struct has bit-fields.
#[derive(Clone, Copy, PartialEq)]
enum Granularity {
    /// Each bit-field, as in an initialiser list.
    Fields,
    /// Each integer that holds some, as in a cast. That is how shaders turn a struct into a key and back.
    Slots,
}

impl Generator<'_> {
    /// Converts between numeric types.
    pub fn convert_value(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let conversion = Conversion::between(self.types, from, to);
        if conversion == Conversion::Identity {
            return value;
        }
        let from = self.numeric(from);
        let to = self.numeric(to);
        let kept = if let Conversion::Truncate(numbers) = conversion { self.ir.swizzle(value, numbers) } else { value };
        let cast = self.ir.cast(kept, from.scalar, to.scalar);
        if conversion == Conversion::Splat { self.ir.splat(cast, to.shape.count()) } else { cast }
    }

    /// The value at `from` as a `ty`. It is the same place wherever no scalar changes.
    pub fn convert(&mut self, from: Place, ty: TypeId) -> Place {
        let conversion = Conversion::between(self.types, from.ty, ty);
        let keeps_scalar = || self.numeric(from.ty).scalar == self.numeric(ty).scalar;
        match conversion {
            Conversion::Identity | Conversion::Discard => from,
            Conversion::Truncate(numbers) if keeps_scalar() => self.select_elements(from, numbers, ty),
            Conversion::Cast if keeps_scalar() && !matches!(from.at, Location::Value(_)) => {
                self.select_elements(from, consecutive(0, self.numeric(ty).shape.count()), ty)
            }
            Conversion::Flat if self.is_base_of(ty, from.ty) => {
                let base = self.base(from);
                self.convert(base, ty)
            }
            Conversion::Flat => {
                let mut flat = Flat::new();
                self.flatten(from, Granularity::Slots, &mut flat);
                self.unflatten(&flat, Granularity::Slots, ty)
            }
            _ => {
                let value = self.load(from);
                Place::value(ty, self.convert_value(value, from.ty, ty))
            }
        }
    }

    fn is_base_of(&self, base: TypeId, derived: TypeId) -> bool {
        let base_of = |&ty: &TypeId| self.types.as_struct(ty)?.base;
        std::iter::successors(base_of(&derived), base_of).any(|ty| ty == base)
    }

    /// Writes a value over the start of a place that may be longer and of another type.
    pub fn copy_to_start(&mut self, to: Place, from: Place) {
        if self.types.same(to.ty, from.ty) {
            return self.copy(to, from);
        }
        if self.is_base_of(from.ty, to.ty) || self.types.numeric(to.ty).and(self.types.numeric(from.ty)).is_some() {
            let part = self
                .types
                .numeric(to.ty)
                .map_or(from.ty, |own| TypeId::numeric(own.scalar, self.numeric(from.ty).shape));
            let to = self.convert(to, part);
            let from = self.convert(from, part);
            return self.copy(to, from);
        }
        let mut flat = Flat::new();
        self.flatten(from, Granularity::Slots, &mut flat);
        let mut rest = &flat[..];
        self.for_each_leaf(to, &mut |this, leaf| {
            let (own, later) = rest.split_at(rest.len().min(this.layouts.leaves(leaf.ty).scalars.max(1) as usize));
            rest = later;
            match (this.types.numeric(leaf.ty), own) {
                (_, []) => {}
                (None, _) => this.store(leaf, own[0].0),
                (Some(numeric), _) => {
                    for (&(value, scalar), number) in own.iter().zip(0..) {
                        let value = this.ir.cast(value, scalar.unwrap_or(numeric.scalar), numeric.scalar);
                        let element =
                            this.select_elements(leaf, consecutive(number, 1), TypeId::scalar(numeric.scalar));
                        this.store(element, value);
                    }
                }
            }
        });
    }

    pub fn construct(&mut self, operands: &[ExprId], ty: TypeId) -> Place {
        let mut flat = Flat::new();
        for &operand in operands {
            let operand = self.place(operand);
            self.flatten(operand, Granularity::Fields, &mut flat);
        }
        self.unflatten(&flat, Granularity::Fields, ty)
    }

    /// Visits each number and object that a value is stored as. A run of bit-fields is one number.
    pub fn for_each_leaf(&mut self, place: Place, visit: &mut dyn FnMut(&mut Self, Place)) {
        self.walk(place, Granularity::Slots, visit);
    }

    fn walk(&mut self, place: Place, granularity: Granularity, visit: &mut dyn FnMut(&mut Self, Place)) {
        if !self.is_aggregate(place.ty) {
            return visit(self, place);
        }
        if !self.may_expand(place.ty) {
            return;
        }
        let Some(declared) = self.types.as_struct(place.ty).filter(|_| granularity == Granularity::Fields) else {
            for index in 0..self.member_count(place.ty) {
                let unit = self.member(place, index);
                self.walk(unit, granularity, visit);
            }
            return;
        };
        if declared.base.is_some() {
            let base = self.base(place);
            self.walk(base, granularity, visit);
        }
        for (field, index) in declared.fields.iter().zip(0..) {
            if !self.is_padding(field) {
                let field = self.field(place, index);
                self.walk(field, granularity, visit);
            }
        }
    }

    fn is_padding(&self, field: &Field) -> bool {
        field.bit_width.is_some() && self.program.name(field.name).is_empty()
    }

    fn flatten(&mut self, place: Place, granularity: Granularity, flat: &mut Flat) {
        self.walk(place, granularity, &mut |this, leaf| {
            let value = this.load(leaf);
            this.budget.steps += 1;
            match this.types.numeric(leaf.ty) {
                Some(numeric) => flat.extend(this.ir.lanes(value).into_iter().map(|lane| (lane, Some(numeric.scalar)))),
                None => flat.push((value, None)),
            }
        });
    }

    /// Builds a value from the first leaves of `flat`. A single leaf fills all of it.
    fn unflatten(&mut self, flat: &Flat, granularity: Granularity, ty: TypeId) -> Place {
        let mut source = flat.iter().copied().cycle();
        if self.types.numeric(ty).is_some() {
            return Place::value(ty, self.gather(ty, &mut |this, to| this.ir.cast_leaf(source.next(), to)));
        }
        let leaves = self.layouts.leaves(ty);
        let mut constants = source.clone();
        let is_table = leaves.has_arrays && leaves.objects == 0 && !leaves.has_bit_fields;
        if is_table
            && flat.iter().all(|(value, _)| value.is_constant())
            && self.may_expand(ty)
            && let Some(contents) = self.constant_aggregate(ty, &mut |this, to| this.ir.cast_leaf(constants.next(), to))
        {
            return self.constant_variable("__const", ty, contents, self.ir.span);
        }
        let result = self.temporary(ty);
        self.walk(result, granularity, &mut |this, leaf| {
            if this.types.numeric(leaf.ty).is_some() {
                let value = this.gather(leaf.ty, &mut |this, to| this.ir.cast_leaf(source.next(), to));
                this.store(leaf, value);
            } else if let Some((handle, None)) = source.next() {
                // Otherwise it is a number, as in `(S)0`, which leaves the resources of `S` unset.
                this.store(leaf, handle);
            }
        });
        result
    }

    /// A number of type `ty` from its scalars.
    pub fn gather(&mut self, ty: TypeId, next: &mut dyn FnMut(&mut Self, Scalar) -> Value) -> Value {
        let numeric = self.numeric(ty);
        let lanes: Values = (0..numeric.shape.count()).map(|_| next(self, numeric.scalar)).collect();
        self.ir.vector(&lanes)
    }

    /// What memory of type `ty` holds, if all the scalars are constants and there is no object.
    pub fn constant_aggregate(
        &mut self,
        ty: TypeId,
        next: &mut dyn FnMut(&mut Self, Scalar) -> Value,
    ) -> Option<Value> {
        self.is_within_budget().then_some(())?;
        self.budget.steps += 1;
        if let Some(numeric) = self.types.numeric(ty) {
            self.budget.steps += numeric.shape.count() as usize;
            let mut value = self.gather(ty, next);
            if self.ir_types.is_stored_by_columns(ty) {
                value = self.ir.transpose(value, numeric.shape);
            }
            return Some(self.ir.cast(value, numeric.scalar, memory_scalar(numeric.scalar)))
                .filter(|value| value.is_constant());
        }
        let lowered = self.memory_type(ty);
        let leaves = self.layouts.leaves(ty);
        if leaves.scalars == 0 {
            return (leaves.objects == 0).then(|| self.ir.module.zero(lowered));
        }
        let mut members = Vec::new();
        if let Some((element, length)) = self.layouts.array_parts(ty) {
            for _ in 0..length {
                members.push(self.constant_aggregate(element, next)?);
            }
        } else {
            let declared = self.types.as_struct(ty)?;
            let parts = &self.layouts.record(ty).parts[usize::from(declared.base.is_some())..];
            if let Some(base) = declared.base {
                members.push(self.constant_aggregate(base, next)?);
            }
            for (field, part) in declared.fields.iter().zip(parts).filter(|(field, _)| field.bit_width != Some(0)) {
                let unit = self.memory_type(field.ty);
                let value = if self.is_padding(field) {
                    self.ir.module.zero(unit)
                } else {
                    self.constant_aggregate(field.ty, next)?
                };
                let Some(width) = field.bit_width else {
                    members.push(value);
                    continue;
                };
                let earlier = if part.shift > 0 { self.ir.module.int_value(members.pop()?)? } else { 0 };
                let bits = (self.ir.module.int_value(value)? & bit_mask(width.into())) << part.shift;
                members.push(self.ir.module.const_bits(unit, earlier | bits));
            }
        }
        Some(self.ir.module.const_aggregate(lowered, &members))
    }
}

impl Emitter {
    /// Converts each element of a value in a register.
    pub fn cast(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let source = scalar_type(from);
        let target = scalar_type(to);
        if source == target {
            return value;
        }
        if let Some(folded) = self.cast_constant(value, from, to) {
            return folded;
        }
        let shape = self.module.type_of(value);
        if to == Scalar::Bool {
            let zero = self.module.zero(shape);
            let b = &mut self.b();
            b.named("tobool");
            return if from.is_float() {
                b.fcmp(FloatPredicate::Une, value, zero)
            } else {
                b.icmp(IntPredicate::Ne, value, zero)
            };
        }
        let op = match (from.is_float(), to.is_float()) {
            (true, true) if to.bits() < from.bits() => CastOp::FpTrunc,
            (true, true) => CastOp::FpExt,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (false, true) if from.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (false, false) if to.bits() < from.bits() => CastOp::Trunc,
            (false, false) if from.is_signed() => CastOp::SExt,
            (false, false) => CastOp::ZExt,
        };
        let ty = self.module.with_scalar_type(shape, target);
        self.b().named("conv").cast(op, value, ty)
    }

    /// A float that is out of an integer's range is left to the optimiser, which knows what the hardware gives.
    fn cast_constant(&mut self, value: Value, from: Scalar, to: Scalar) -> Option<Value> {
        value.as_const()?;
        if let Some(count) = self.module.vector_len(self.module.type_of(value)) {
            let lane = |lane| self.module.const_member(value, lane).and_then(|lane| self.cast_constant(lane, from, to));
            let lanes: Option<Values> = (0..count).map(lane).collect();
            return Some(self.module.const_vector(&lanes?));
        }
        let (whole, real) = if from.is_float() {
            let real = self.module.float_value(value)?;
            let lowest = if to.is_signed() { -32768.0 } else { 0.0 };
            if to.is_integer() && !(lowest..32768.0).contains(&real) {
                return None;
            }
            (real as i64, real)
        } else if from.is_signed() {
            self.module.signed_value(value).map(|whole| (whole, whole as f64))?
        } else {
            self.module.int_value(value).map(|whole| (whole as i64, whole as f64))?
        };
        Some(match to {
            Scalar::Bool => self.module.const_bool(real != 0.0),
            // The optimiser converts an integer that `real` does not hold exactly, so that it is rounded once.
            _ if to.is_float() && !from.is_float() && real.abs() >= 2f64.powi(53) => return None,
            _ if to.is_float() => self.module.const_float(scalar_type(to), real),
            _ => self.module.const_int(scalar_type(to), whole),
        })
    }

    /// A constant of type `ty`; for a vector, in every lane.
    pub fn constant(&mut self, value: hir::Value, ty: ir::Type) -> Value {
        match (value, self.module.scalar_type(ty).is_float()) {
            (hir::Value::Int(whole), false) => self.module.const_int(ty, whole),
            (hir::Value::Int(whole), true) => self.module.const_float(ty, whole as f64),
            (hir::Value::Float(real), false) => self.module.const_int(ty, real as i64),
            (hir::Value::Float(real), true) => self.module.const_float(ty, real),
        }
    }

    fn cast_leaf(&mut self, leaf: Option<(Value, Option<Scalar>)>, to: Scalar) -> Value {
        match leaf {
            Some((value, Some(from))) => self.cast(value, from, to),
            _ => self.module.poison(scalar_type(to)),
        }
    }
}
