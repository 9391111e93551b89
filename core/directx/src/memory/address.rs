//! Pointers as a base and a byte offset, whatever chain of `getelementptr` made them.

use ir::{Builder, CastOp, Constant, Flags, Module, Type, Value, View};
use smallvec::SmallVec;

/// A constant plus run-time integers, each times its stride.
#[derive(Clone, Default)]
pub struct Offset {
    pub constant: i64,
    pub terms: SmallVec<[(Value, u64); 2]>,
}

impl Offset {
    pub fn add_term(&mut self, module: &Module, index: Value, stride: u64) {
        if let Some(count) = module.signed_value(index) {
            self.constant = self.constant.wrapping_add(count.wrapping_mul(stride as i64));
        } else if stride != 0 {
            self.terms.push((index, stride));
        }
    }

    /// The same offset with one term for each integer. Its strides no longer tell which array each step is in.
    #[must_use]
    pub fn merged(&self) -> Offset {
        let mut merged = Offset { constant: self.constant, ..Offset::default() };
        for &(index, stride) in &self.terms {
            match merged.terms.iter_mut().find(|term| term.0 == index) {
                Some(term) => term.1 = term.1.wrapping_add(stride),
                None => merged.terms.push((index, stride)),
            }
        }
        merged
    }

    #[must_use]
    pub fn plus(&self, bytes: u64) -> Offset {
        Offset { constant: self.constant.wrapping_add(bytes as i64), terms: self.terms.clone() }
    }

    pub fn is_zero(&self) -> bool {
        self.constant == 0 && self.terms.is_empty()
    }

    /// Takes out what is sure to be whole `unit`s and counts them. The constant that stays is less than one unit.
    pub fn take_units(&mut self, unit: u64) -> Offset {
        let unit = unit.clamp(1, i64::MAX as u64);
        let whole = self.terms.iter().filter(|term| term.1.is_multiple_of(unit)).map(|term| (term.0, term.1 / unit));
        let units = Offset { constant: self.constant.div_euclid(unit as i64), terms: whole.collect() };
        self.constant = self.constant.rem_euclid(unit as i64);
        self.terms.retain(|term| !term.1.is_multiple_of(unit));
        units
    }

    /// Steps into the member of `ty` that the offset lies in, and gives its index and its type.
    pub fn take_member(&mut self, module: &Module, ty: Type) -> Option<(Offset, Type)> {
        if !module.is_struct(ty) {
            let element = module.member_type(ty, 0)?;
            return Some((self.take_units(module.size_of(element)), element));
        }
        let offset = u64::try_from(self.constant).ok()?;
        let index = module.field_at(ty, offset)?;
        let start = module.member_offset(ty, index);
        let field = module.member_type(ty, index)?;
        if offset - start >= module.size_of(field) {
            return None;
        }
        self.constant -= start as i64;
        Some((Offset { constant: index.into(), ..Offset::default() }, field))
    }

    /// `self * factor + other`
    #[must_use]
    pub fn times_plus(&self, factor: u32, other: &Offset) -> Offset {
        let scaled = self.terms.iter().map(|&(index, stride)| (index, stride.wrapping_mul(factor.into())));
        let constant = self.constant.wrapping_mul(factor.into()).wrapping_add(other.constant);
        Offset { constant, terms: scaled.chain(other.terms.iter().copied()).collect() }
    }

    /// The offset as an `i32`, in as few instructions as it takes.
    pub fn build(&self, b: &mut Builder) -> Value {
        let constant = b.const_i32(self.constant as u32);
        let mut sum = (self.constant != 0).then_some(constant);
        for (index, stride) in self.merged().terms {
            let mut term = b.resize_int(index, Type::I32, true);
            if stride != 1 {
                let stride = b.const_i32(stride as u32);
                term = b.mul(term, stride);
            }
            sum = Some(sum.map_or(term, |sum| b.add(sum, term)));
        }
        sum.unwrap_or(constant)
    }

    /// How many whole `unit`s the offset is, as an `i32`. `unit` is a power of two.
    pub fn build_in_units(&self, b: &mut Builder, unit: u64) -> Value {
        let mut rest = self.clone();
        let mut units = rest.take_units(unit);
        if !rest.terms.is_empty() {
            let bytes = rest.build(b);
            let shift = b.const_i32(unit.trailing_zeros());
            units.terms.push((b.ashr(bytes, shift), 1));
        }
        units.build(b)
    }
}

#[derive(Clone)]
pub struct Address {
    /// The first pointer on the way up that is neither a `getelementptr` nor a cast.
    pub base: Value,
    /// In bytes. The terms of the last `getelementptr` come first.
    pub offset: Offset,
    /// Whether the constant alone tells which field of a struct is meant, and each run-time index stays in its own
    /// array. It is not known after a step back, or a run-time step that counts bytes.
    pub follows_types: bool,
}

impl Address {
    pub fn of(module: &Module, pointer: Value) -> Address {
        let mut address = Address { base: pointer, offset: Offset::default(), follows_types: true };
        // Unreachable code may define a pointer from itself.
        for _ in 0..=module.inst_ids() + module.const_ids() {
            address.base = match module.definition(address.base) {
                Some(View::Gep { source, pointer, indices }) => {
                    let offset = &mut address.offset;
                    let step =
                        module.gep_offset(source, indices, |index, stride| offset.add_term(module, index, stride));
                    offset.constant = offset.constant.wrapping_add(step);
                    let counts_bytes = module.member_type(source, 0).unwrap_or(source) == Type::I8;
                    address.follows_types &=
                        step >= 0 && !(counts_bytes && indices.first().is_some_and(|first| !first.is_constant()));
                    pointer
                }
                Some(View::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, operand }) => operand,
                _ => break,
            };
        }
        address
    }
}

/// `getelementptr`, as a constant if it can be one.
pub fn folded_gep(b: &mut Builder, source: Type, pointer: Value, indices: &[Value], flags: Flags) -> Value {
    if pointer.is_constant() && indices.iter().all(|index| index.is_constant()) {
        return b.const_gep(source, pointer, indices, flags);
    }
    b.with_flags(flags).gep(source, pointer, indices)
}

/// The flags of a `getelementptr`, whether it is an instruction or a constant.
pub fn gep_flags(module: &Module, gep: Value) -> Flags {
    match (gep, module.constant(gep)) {
        (Value::Inst(gep), _) => module.flags(gep),
        (_, Some(Constant::Expr { flags, .. })) => flags,
        _ => Flags::empty(),
    }
}

/// The pointer `bytes` further on in the same object.
pub fn byte_pointer(b: &mut Builder, pointer: Value, bytes: u64) -> Value {
    let bytes = b.const_i32(bytes as u32);
    folded_gep(b, Type::I8, pointer, &[bytes], Flags::INBOUNDS)
}
