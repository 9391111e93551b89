//! Where the elements of a signature lie in the arrays that stand for it, until `dxil-signature-access`.

use dxil::eval::Scalar;
use dxil::ops::Op;
use ir::{Module, Type, TypeData};
use shader::{ArrayLeaf, StageArray};

pub struct ArrayLayout {
    /// What an access to it stands for.
    pub op: Op,
    /// The bytes of one vertex or primitive.
    stride: u64,
    /// By offset.
    scalars: Vec<ArrayScalar>,
}

#[derive(Clone, Copy)]
pub struct ArrayScalar {
    offset: u64,
    pub ty: Scalar,
    /// The element, its row and its column.
    pub cell: [u32; 3],
}

impl ArrayLayout {
    pub fn new(module: &Module, array: &StageArray) -> ArrayLayout {
        let contents = module.value_type(array.variable);
        let item = module.member_type(contents, 0).unwrap_or(contents);
        let mut layout = ArrayLayout { op: array.op, stride: module.size_of(item).max(1), scalars: Vec::new() };
        // No signature is nearly as large, but text can say anything.
        if layout.stride <= u16::MAX.into() {
            layout.add(module, item, 0, 0, &array.leaves);
        }
        layout
    }

    /// Adds the scalars of a type, whose leaves are the first of `leaves`. Gives the rest.
    fn add<'l>(
        &mut self,
        module: &Module,
        ty: Type,
        offset: u64,
        instance: u32,
        leaves: &'l [ArrayLeaf],
    ) -> &'l [ArrayLeaf] {
        let member_offset = |index| offset + module.member_offset(ty, index);
        if let TypeData::Array { element, .. } = module[ty] {
            let count = module.member_count(ty).min(u16::MAX.into());
            let add = |_, index| {
                self.add(
                    module,
                    element,
                    member_offset(index),
                    instance.wrapping_mul(count).wrapping_add(index),
                    leaves,
                )
            };
            return (0..if module.size_of(element) == 0 { count.min(1) } else { count }).fold(leaves, add);
        }
        if module.is_struct(ty) {
            let fields = module.fields(ty).iter().zip(0..);
            return fields
                .fold(leaves, |rest, (&field, index)| self.add(module, field, member_offset(index), instance, rest));
        }
        let scalar = Scalar::of(module, ty).unwrap_or(Scalar::I32);
        for lane in 0..module.vector_len(ty).unwrap_or(1) {
            // A primitive's indices have no leaves.
            let cell = leaves.first().map_or([0, 0, lane], |leaf| {
                let (row, column) = leaf.footprint.cell(lane);
                [leaf.element, instance.wrapping_mul(leaf.footprint.rows).wrapping_add(row), column]
            });
            self.scalars.push(ArrayScalar { offset: offset + u64::from(lane * scalar.width() / 8), ty: scalar, cell });
        }
        leaves.get(1..).unwrap_or_default()
    }

    /// The vertex or primitive at an offset, and each of its scalars that an access overlaps, with how many bits after
    /// the start of the access it starts. A `memcpy` does not go scalar by scalar.
    pub fn overlapped(&self, offset: u64, ty: Scalar) -> (u32, impl Iterator<Item = (ArrayScalar, i32)>) {
        let start = offset % self.stride;
        let first = self.scalars.partition_point(|it| it.offset + u64::from(it.ty.width() / 8) <= start);
        let scalars = self.scalars[first..].iter().map(move |&it| (it, 8 * (it.offset as i32 - start as i32)));
        let number = u32::try_from(offset / self.stride).unwrap_or(u32::MAX);
        (number, scalars.take_while(move |&(_, shift)| shift < ty.width() as i32))
    }
}
