//! Constants. They are interned in a canonical form, so equal constants are equal values.

use half::f16;
use smallvec::SmallVec;

use crate::{CastOp, Const, Flags, Global, List, Module, Opcode, Type, TypeData, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// Zero-extended from the type's width.
    Int(u64),
    /// The bits, in the type's own width.
    Float(u64),
    /// `null` or `zeroinitializer`; never of an integer or floating-point type.
    Zero,
    Undef,
    Poison,
    /// A vector, array or struct whose members are not all zero, all undef or all poison.
    Aggregate(List<Value>),
    /// A `getelementptr` or cast of constants.
    Expr {
        opcode: Opcode,
        flags: Flags,
        operands: List<Value>,
    },
}

/// Making constants.
impl Module {
    #[inline]
    fn intern_constant(&mut self, ty: Type, constant: Constant) -> Value {
        Const::from_index(self.constants.intern((ty, constant)).0).into()
    }

    /// An integer or floating-point constant from its bits, which are truncated to the type; a splat for a vector.
    pub fn const_bits(&mut self, ty: Type, bits: u64) -> Value {
        let truncated = |width: u32| bits & (u64::MAX >> (64 - width));
        match self[ty] {
            TypeData::Int(32) => self.const_i32(bits as u32),
            TypeData::Int(width) => self.intern_constant(ty, Constant::Int(truncated(width))),
            TypeData::Float(width) => self.intern_constant(ty, Constant::Float(truncated(width))),
            TypeData::Vector { element, len } => {
                let scalar = self.const_bits(element, bits);
                self.const_splat(scalar, len)
            }
            _ => panic!("only numbers and their vectors have bits"),
        }
    }

    /// An integer, truncated to its type; a splat for a vector.
    #[inline]
    pub fn const_int(&mut self, ty: Type, value: i64) -> Value {
        self.const_bits(ty, value as u64)
    }

    #[inline]
    pub fn const_i32(&mut self, value: u32) -> Value {
        match self.small_ints.get(value as usize) {
            Some(&Some(known)) => known.into(),
            _ => self.intern_i32(value),
        }
    }

    fn intern_i32(&mut self, value: u32) -> Value {
        let constant = self.intern_constant(Type::I32, Constant::Int(value.into()));
        if let Some(known) = self.small_ints.get_mut(value as usize) {
            *known = constant.as_const();
        }
        constant
    }

    #[inline]
    pub fn const_bool(&mut self, value: bool) -> Value {
        self.intern_constant(Type::I1, Constant::Int(value.into()))
    }

    /// A floating-point number, rounded to its type; a splat for a vector.
    pub fn const_float(&mut self, ty: Type, value: f64) -> Value {
        let bits = match self.scalar_type(ty) {
            Type::F16 => round_to_half(value).into(),
            Type::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.const_bits(ty, bits)
    }

    /// Zero, `null` or `zeroinitializer`.
    pub fn zero(&mut self, ty: Type) -> Value {
        if self.bit_width(ty).is_some() { self.const_bits(ty, 0) } else { self.intern_constant(ty, Constant::Zero) }
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern_constant(ty, Constant::Undef)
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.intern_constant(ty, Constant::Poison)
    }

    /// A vector, array or struct of constants.
    pub fn const_aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        let all = |kind: Constant| members.iter().all(|&member| self.constant(member) == Some(kind));
        let constant = if members.iter().all(|&member| self.is_zero(member)) {
            Constant::Zero
        } else if all(Constant::Undef) {
            Constant::Undef
        } else if all(Constant::Poison) {
            Constant::Poison
        } else {
            Constant::Aggregate(self.value_lists.intern(members))
        };
        self.intern_constant(ty, constant)
    }

    pub fn const_vector(&mut self, elements: &[Value]) -> Value {
        let ty = self.vector_type(self.type_of(elements[0]), elements.len() as u32);
        self.const_aggregate(ty, elements)
    }

    pub fn const_splat(&mut self, scalar: Value, len: u32) -> Value {
        self.const_vector(&SmallVec::<[Value; 16]>::from_elem(scalar, len as usize))
    }

    /// An array of `i8`. A C string needs its own last zero.
    pub fn const_bytes(&mut self, bytes: &[u8]) -> Value {
        let members: SmallVec<[Value; 32]> = bytes.iter().map(|&byte| self.const_bits(Type::I8, byte.into())).collect();
        let ty = self.array_type(Type::I8, bytes.len() as u32);
        self.const_aggregate(ty, &members)
    }

    /// A constant expression, exactly as given.
    pub fn const_expr(&mut self, opcode: Opcode, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        let expr = Constant::Expr { opcode, flags, operands: self.value_lists.intern(operands) };
        let (index, is_new) = self.constants.intern((ty, expr));
        let constant = Const::from_index(index);
        self.has_expressions = true;
        if is_new && let Some(global) = self.base_global(operands[0]) {
            self.globals[global.index()].expressions.push(constant);
        }
        constant.into()
    }

    /// A constant `getelementptr`. As in LLVM, all-zero indices on an opaque pointer give the pointer itself.
    pub fn const_gep(&mut self, source: Type, pointer: Value, indices: &[Value], flags: Flags) -> Value {
        let ty = self.gep_type(source, pointer, indices);
        if ty == self.type_of(pointer) && indices.iter().all(|&index| self.is_zero(index)) {
            return pointer;
        }
        let operands: SmallVec<[Value; 6]> = std::iter::once(pointer).chain(indices.iter().copied()).collect();
        self.const_expr(Opcode::Gep { source }, flags, ty, &operands)
    }

    /// A constant cast of an address.
    pub fn const_cast(&mut self, op: CastOp, pointer: Value, ty: Type) -> Value {
        self.const_expr(Opcode::Cast(op), Flags::empty(), ty, &[pointer])
    }

    /// The pointer type that a `getelementptr` gives.
    pub fn gep_type(&mut self, source: Type, pointer: Value, indices: &[Value]) -> Type {
        let base = self.type_of(pointer);
        match self[base] {
            TypeData::Ptr { space, pointee: Some(_) } => {
                let pointee = self.gep_result_type(source, indices).or(Some(source));
                self.intern_type(TypeData::Ptr { space, pointee })
            }
            _ => base,
        }
    }

    /// A member of a constant vector, array or struct, whatever its form.
    pub fn const_member(&mut self, aggregate: Value, index: u32) -> Option<Value> {
        let (ty, constant) = self.constants.items[aggregate.as_const()?.index()];
        let member = self.member_type(ty, index).filter(|_| index < self.member_count(ty))?;
        match constant {
            Constant::Aggregate(members) => Some(self[members][index as usize]),
            Constant::Zero => Some(self.zero(member)),
            Constant::Undef | Constant::Poison => Some(self.intern_constant(member, constant)),
            _ => None,
        }
    }
}

/// Asking about constants.
impl Module {
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Constant> {
        value.as_const().map(|constant| self[constant])
    }

    /// A scalar integer constant, zero-extended.
    #[inline]
    pub fn int_value(&self, value: Value) -> Option<u64> {
        if let Constant::Int(bits) = self[value.as_const()?] { Some(bits) } else { None }
    }

    /// A scalar integer constant, sign-extended.
    #[inline]
    pub fn signed_value(&self, value: Value) -> Option<i64> {
        let bits = self.int_value(value)?;
        let unused = 64 - self.bit_width(self.type_of(value))?;
        Some(((bits << unused) as i64) >> unused)
    }

    /// A scalar floating-point constant.
    pub fn float_value(&self, value: Value) -> Option<f64> {
        let Constant::Float(bits) = self[value.as_const()?] else { return None };
        Some(match self.type_of(value) {
            Type::F16 => f16::from_bits(bits as u16).to_f64(),
            Type::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    /// The bits of a scalar integer or floating-point constant.
    #[inline]
    pub fn bits_value(&self, value: Value) -> Option<u64> {
        if let Constant::Int(bits) | Constant::Float(bits) = self[value.as_const()?] { Some(bits) } else { None }
    }

    /// Whether the value is a constant with no bit set.
    #[inline]
    pub fn is_zero(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Int(0) | Constant::Float(0) | Constant::Zero))
    }

    /// Whether the value is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Undef | Constant::Poison))
    }

    /// The members of an aggregate or the operands of an expression; none for any other value.
    pub fn const_operands(&self, value: Value) -> &[Value] {
        match self.constant(value) {
            Some(Constant::Aggregate(operands) | Constant::Expr { operands, .. }) => &self[operands],
            _ => &[],
        }
    }

    /// The text of a constant `i8` array, or of a global that one initialises, up to the first zero.
    pub fn string_value(&self, value: Value) -> Option<String> {
        let array = value.as_global().map_or(Some(value), |global| self.initializer(global))?;
        self.member_type(self.type_of(array), 0).filter(|&element| element == Type::I8)?;
        let members = self.const_operands(array).iter();
        let mut bytes: Vec<u8> = members.map(|&byte| self.int_value(byte).unwrap_or(0) as u8).collect();
        bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
        Some(String::from_utf8(bytes).unwrap_or_else(|error| crate::name_of_bytes(error.as_bytes()).into_owned()))
    }

    /// The global whose address a constant is, or is computed from.
    pub fn base_global(&self, mut value: Value) -> Option<Global> {
        while let Some(Constant::Expr { operands, .. }) = self.constant(value) {
            value = self[operands][0];
        }
        value.as_global()
    }

    /// Lane `index` of a `shufflevector` mask; none where it is undefined.
    pub fn mask_lane(&self, mask: Value, index: u32) -> Option<u32> {
        match self.constant(mask)? {
            Constant::Zero => Some(0),
            Constant::Aggregate(lanes) => self.int_value(self[lanes][index as usize]).map(|lane| lane as u32),
            _ => None,
        }
    }
}

/// The bits of the nearest `half`, rounded once.
pub fn round_to_half(value: f64) -> u16 {
    // The `half` crate ignores the low word, so that word's being nonzero is moved into the bit above it.
    let sticky = u64::from(value.to_bits() as u32 != 0) << 32;
    f16::from_f64_const(f64::from_bits(value.to_bits() | sticky)).to_bits()
}
