//! Which scalars of a variable an access reaches.

use ir::{Inst, Module, Opcode, Type};
use smallvec::SmallVec;

use crate::memory::{Address, Offset, fields_between};

/// All the scalars that one choice of struct fields leads to, through any arrays and vectors on the way.
pub struct Field {
    pub path: SmallVec<[u32; 4]>,
    pub scalar: Type,
    /// None where there is no array or vector on the way.
    pub count: Option<u64>,
}

/// The bytes of an access that lie in one scalar.
pub struct Piece {
    pub field: Field,
    pub index: Offset,
    pub start_in_scalar: u64,
    pub start_in_access: u64,
    pub bytes: u64,
}

/// The pieces of an access of type `ty`, without those in padding. None if they cannot be told.
pub fn pieces(
    module: &mut Module,
    shape: Type,
    inst: Inst,
    address: &Address,
    ty: Type,
) -> Option<SmallVec<[Piece; 1]>> {
    let mut pieces = SmallVec::<[Piece; 1]>::new();
    let mut done = 0;
    let total = module.store_size_of(ty);
    while done < total {
        let (field, index, start_in_scalar) = locate(module, shape, address.offset.plus(done), address.follows_types)?;
        let bytes = module.store_size_of(field.scalar).saturating_sub(start_in_scalar).min(total - done);
        pieces.extend((bytes != 0).then_some(Piece { field, index, start_in_scalar, start_in_access: done, bytes }));
        done += bytes.max(1);
    }
    let is_atomic = !matches!(module.opcode(inst), Opcode::Load(_) | Opcode::Store(_));
    let is_one_scalar = matches!(&pieces[..], [only] if module.bit_width(only.field.scalar) == module.bit_width(ty) && only.bytes == total);
    (is_one_scalar || !is_atomic).then_some(pieces)
}

/// The field at an offset, the index among its scalars, and how far past the start of that scalar the offset is.
fn locate(module: &mut Module, mut ty: Type, mut offset: Offset, follows_types: bool) -> Option<(Field, Offset, u64)> {
    let mut path = SmallVec::new();
    let mut count = None;
    let mut index = Offset::default();
    while has_members(module, ty) {
        let has_gaps = module.is_struct(ty) || module.size_of(ty) != module.store_size_of(ty);
        if has_gaps && !follows_types && !offset.terms.is_empty() {
            return None;
        }
        if module.is_struct(ty) {
            let last = module.field_at(ty, offset.constant.try_into().ok()?)?;
            let number = (0..=last).rfind(|&number| module.size_of(module.fields(ty)[number as usize]) != 0)?;
            let start = module.member_offset(ty, number);
            let field = module.fields(ty)[number as usize];
            path.push(number);
            offset.constant -= start as i64;
            ty = field;
            continue;
        }
        let element = module.member_type(ty, 0)?;
        let len = u64::from(module.member_count(ty));
        // What lies past an inner array is the padding after it.
        let is_past = (count.is_some() || !path.is_empty())
            && offset.constant as u64 >= len.saturating_mul(module.size_of(element));
        let inner = if is_past { Offset::default() } else { offset.take_units(module.size_of(element)) };
        index = index.times_plus(len as u32, &inner);
        count = Some(count.unwrap_or(1u64).saturating_mul(len));
        ty = element;
    }
    let scalar = module.vector_len(ty).filter(|&bits| bits <= 64).map_or(ty, |bits| module.int_type(bits));
    module.bit_width(scalar).filter(|_| offset.terms.is_empty())?;
    Some((Field { path, scalar, count }, index, u64::try_from(offset.constant).ok()?))
}

/// A vector of `i1` has none: in memory it is the bits of one integer.
pub fn has_members(module: &Module, ty: Type) -> bool {
    module.is_aggregate(ty) || (module.is_vector(ty) && module.scalar_type(ty) != Type::I1)
}

/// The array of scalars with the same bytes, for a type whose scalars are equally wide.
pub fn as_words(module: &mut Module, ty: Type, allows_gaps: bool) -> Option<Type> {
    let fields = fields_between(module, ty, 0..module.size_of(ty))?;
    let word = module.scalar_type(fields.first()?.1);
    let is_uniform =
        fields.iter().all(|&(_, field)| module.bit_width(module.scalar_type(field)) == module.bit_width(word));
    let bytes: u64 = fields.iter().map(|&(_, field)| module.store_size_of(field)).sum();
    let count = u32::try_from(module.size_of(ty) / module.size_of(word)).ok()?;
    (is_uniform && (allows_gaps || bytes == module.size_of(ty))).then(|| module.array_type(word, count))
}
