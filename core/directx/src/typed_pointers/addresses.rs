//! Address arithmetic that agrees with what pointers point at.
//!
//! With opaque pointers, an array and its first element have one address, and any type may be used to step through
//! memory. The validator refuses most casts and any constant step off a lone element, so each such address is
//! restated as a path into the variable's own type.

use ir::*;
use smallvec::{SmallVec, smallvec};

/// A pointer and then indices, as the operands of a `getelementptr`.
type Operands = SmallVec<[Value; 6]>;

pub struct Addresses<'m> {
    module: &'m mut Module,
    /// The instruction before which code goes. Without one, all operands are constants.
    at: Option<Inst>,
}

impl<'m> Addresses<'m> {
    pub fn new(module: &'m mut Module, at: Option<Inst>) -> Addresses<'m> {
        Addresses { module, at }
    }

    /// The same address as a pointer to `wanted`: by entering first members as far as helps, and then by a cast.
    pub fn point_at(&mut self, pointer: Value, wanted: Type) -> Value {
        let Some(current) = self.pointee(pointer).filter(|&current| current != wanted) else { return pointer };
        let ty = self.module.pointer_to(wanted, self.module.address_space_of(pointer));
        match self.module.constant(pointer) {
            Some(Constant::Undef) => return self.module.undef(ty),
            Some(Constant::Zero) => return self.module.zero(ty),
            _ => {}
        }
        let fits = |member: &Type| self.module.size_of(*member) >= self.module.size_of(wanted);
        let exact = self.first_members(current).position(|member| member == wanted);
        let depth = exact.unwrap_or_else(|| self.first_members(current).skip(1).take_while(fits).count());
        let mut pointer = pointer;
        if depth > 0 {
            let mut operands: Operands = smallvec![self.module.const_i32(0); depth + 2];
            operands[0] = pointer;
            pointer = self.gep(current, &operands, Flags::INBOUNDS);
        }
        match self.at.filter(|_| !pointer.is_constant()) {
            _ if exact.is_some() => pointer,
            Some(at) => self.module.build_before(at).cast(CastOp::Bitcast, pointer, ty),
            None => self.module.const_cast(CastOp::Bitcast, pointer, ty),
        }
    }

    /// Builds a `getelementptr` whose base may not point at `source`.
    pub fn fitted_gep(&mut self, source: Type, operands: &[Value], flags: Flags) -> Value {
        let (source, mut operands) = self.fit(source, operands).unwrap_or_else(|| (source, operands.into()));
        operands[0] = self.point_at(operands[0], source);
        self.gep(source, &operands, flags & Flags::INBOUNDS)
    }

    /// The source type and operands of a `getelementptr` that gives the same address and needs no cast.
    /// None where it needs no change, or where there is no such path.
    pub fn fit(&mut self, source: Type, operands: &[Value]) -> Option<(Type, Operands)> {
        let (&base, indices) = operands.split_first()?;
        let pointee = self.pointee(base)?;
        let &first = indices.first()?;
        if self.module.is_zero(first) && self.first_members(pointee).any(|member| member == source) {
            let depth = self.first_members(pointee).position(|member| member == source).filter(|&depth| depth > 0)?;
            let zeros = std::iter::repeat_n(self.module.const_i32(0), depth);
            return Some((pointee, [base].into_iter().chain(zeros).chain(indices.iter().copied()).collect()));
        }
        let (outer, mut path) = self.path_to(base, pointee);
        // A constant step may leave an array for the next field of a struct, so it is looked up from the outside.
        if let Some(found) = self.by_offset(outer, path.clone(), source, indices) {
            return Some(found);
        }
        let element = self.enter_array(outer, &mut path, source)?;
        let (step, rest) = if element == source {
            (first, &indices[1..])
        } else {
            (self.steps_of(element, source, indices)?, &[][..])
        };
        let last = path.len() - 1;
        path[last] = self.arithmetic(BinaryOp::Add, path[last], step);
        path.extend_from_slice(rest);
        Some((outer, path))
    }

    fn pointee(&self, pointer: Value) -> Option<Type> {
        self.module.pointee(self.module.type_of(pointer))
    }

    /// `ty`, its first member, that one's first member, and so on.
    fn first_members(&self, ty: Type) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(ty), |&ty| self.module.member_type(ty, 0))
    }

    /// A pointer as the source type and operands of a `getelementptr`: its own if it is one, and else a trivial one.
    fn path_to(&mut self, pointer: Value, pointee: Type) -> (Type, Operands) {
        match self.module.definition(pointer) {
            Some(View::Gep { source, pointer: base, indices: indices @ [_, _, ..] })
                if self.pointee(base) == Some(source) =>
            {
                (source, [base].iter().chain(indices).copied().collect())
            }
            _ => (pointee, smallvec![pointer, self.module.const_i32(0)]),
        }
    }

    /// Extends a path through first members until it ends at an element of an array, one that is a `preferred` or else
    /// a scalar, and returns the element's type.
    fn enter_array(&mut self, outer: Type, path: &mut Operands, preferred: Type) -> Option<Type> {
        let mut longer = path.clone();
        loop {
            let ty = self.module.gep_result_type(outer, &longer[1..])?;
            if ty == preferred || self.module.member_count(ty) == 0 {
                let container = self.module.gep_result_type(outer, &longer[1..longer.len() - 1])?;
                return (longer.len() > 2 && self.module.is_array(container)).then(|| {
                    *path = longer;
                    ty
                });
            }
            longer.push(self.module.const_i32(0));
        }
    }

    /// How many of `element` a `getelementptr` moves by, if that is sure to be a whole number.
    fn steps_of(&mut self, element: Type, source: Type, indices: &[Value]) -> Option<Value> {
        let size = i64::try_from(self.module.size_of(element)).ok().filter(|&size| size > 0)?;
        let mut terms = SmallVec::<[(Value, i64); 4]>::new();
        let offset = self.module.gep_offset(source, indices, |index, stride| terms.push((index, stride as i64)));
        if offset % size != 0 || terms.iter().any(|term| term.1 % size != 0) {
            return None;
        }
        let mut sum = self.module.const_int(Type::I32, offset / size);
        for (index, stride) in terms {
            let factor = self.module.const_int(Type::I32, stride / size);
            let term = self.arithmetic(BinaryOp::Mul, index, factor);
            sum = self.arithmetic(BinaryOp::Add, term, sum);
        }
        Some(sum)
    }

    /// Finds the member at a constant offset from the end of a constant path.
    fn by_offset(
        &mut self,
        outer: Type,
        mut path: Operands,
        source: Type,
        indices: &[Value],
    ) -> Option<(Type, Operands)> {
        let mut is_constant = true;
        let [start, step] = [(outer, &path[1..]), (source, indices)]
            .map(|(ty, indices)| self.module.gep_offset(ty, indices, |_, _| is_constant = false));
        let mut offset = u64::try_from(start.checked_add(step)?)
            .ok()
            .filter(|&offset| is_constant && offset < self.module.size_of(outer))?;
        path.truncate(1);
        path.push(self.module.const_i32(0));
        let mut ty = outer;
        while offset > 0 {
            let index = match self.module.is_struct(ty) {
                true => self.module.field_at(ty, offset)?,
                false => offset.checked_div(self.module.size_of(self.module.member_type(ty, 0)?))? as u32,
            };
            offset -= self.module.member_offset(ty, index);
            ty = self.module.member_type(ty, index)?;
            path.push(self.module.const_i32(index));
        }
        Some((outer, path))
    }

    /// Adds or multiplies two indices, as 32-bit numbers.
    fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let identity = Some(i64::from(op == BinaryOp::Mul));
        match (self.module.signed_value(left), self.module.signed_value(right), self.at) {
            (Some(left), Some(right), _) if op == BinaryOp::Add => {
                self.module.const_int(Type::I32, left.wrapping_add(right))
            }
            (Some(left), Some(right), _) => self.module.const_int(Type::I32, left.wrapping_mul(right)),
            (constant, _, _) if constant == identity => right,
            (_, constant, _) if constant == identity => left,
            (_, _, Some(at)) => {
                let mut builder = self.module.build_before(at);
                let [left, right] = [left, right].map(|index| match builder.signed_value(index) {
                    Some(constant) => builder.const_int(Type::I32, constant),
                    None => builder.resize_int(index, Type::I32, true),
                });
                builder.binary(op, left, right)
            }
            (_, _, None) => self.module.undef(Type::I32),
        }
    }

    fn gep(&mut self, source: Type, operands: &[Value], flags: Flags) -> Value {
        match self.at.filter(|_| !operands.iter().all(|operand| operand.is_constant())) {
            Some(at) => self.module.build_before(at).with_flags(flags).gep(source, operands[0], &operands[1..]),
            // RenderDoc does not know the record of a constant address that is not `inbounds`.
            None => self.module.const_gep(source, operands[0], &operands[1..], Flags::INBOUNDS),
        }
    }
}
