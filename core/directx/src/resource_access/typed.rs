//! Typed buffers and textures, which are read and written only in whole elements.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::ResourceKind;
use ir::{CastOp, Type, Value};
use smallvec::SmallVec;

use super::{Access, Lowered};

type Lanes = SmallVec<[Value; 4]>;

impl Access<'_, '_> {
    pub(super) fn load_typed(&mut self, ty: Type) -> Lowered<Value> {
        let (texel_type, part_type) = self.texel_and_part(ty)?;
        let mut part = self.load_texel(texel_type);
        if part_type != texel_type {
            let is_vector = self.b.is_vector(texel_type);
            let lanes = self.part_lanes(part_type);
            let lanes: Lanes = lanes
                .into_iter()
                .map(|lane| if is_vector { self.b.extract_element(part, lane) } else { part })
                .collect();
            part = self.assemble(part_type, &lanes);
        }
        Ok(self.b.cast(CastOp::Bitcast, part, ty))
    }

    /// Part of an element is written by reading the element, changing it and writing it back.
    pub(super) fn store_typed(&mut self, value: Value) -> Lowered<()> {
        let (texel_type, part_type) = self.texel_and_part(self.b.type_of(value))?;
        let part = self.b.cast(CastOp::Bitcast, value, part_type);
        if self.b.store_size_of(part_type) == self.b.store_size_of(texel_type) {
            let texel = self.b.cast(CastOp::Bitcast, part, texel_type);
            self.store_texel(texel);
            return Ok(());
        }
        let mut texel = self.load_texel(texel_type);
        for (lane, index) in self.part_lanes(part_type).into_iter().zip(0..) {
            let component = if self.b.is_vector(part_type) { self.b.extract_lane(part, index) } else { part };
            texel = self.b.insert_element(texel, component, lane);
        }
        self.store_texel(texel);
        Ok(())
    }

    /// The element as a scalar or vector, and `ty` as so many of its components.
    fn texel_and_part(&mut self, ty: Type) -> Lowered<(Type, Type)> {
        let component = std::iter::successors(Some(self.element), |&ty| self.b.member_type(ty, 0)).last().unwrap_or(ty);
        let bytes = self.b.store_size_of(ty);
        let size = self.b.size_of(component);
        let count = bytes / size;
        let components = self.properties.components;
        if !bytes.is_multiple_of(size)
            || !(self.offset.constant as u64).is_multiple_of(size)
            || count > components.into()
        {
            return Err("it is not made of whole components of the element");
        }
        let is_aggregate = self.b.is_aggregate(self.element);
        let texel = if is_aggregate { self.b.vector_type(component, components) } else { self.element };
        let is_scalar = count == 1 && !self.b.is_vector(ty);
        Ok((texel, if is_scalar { component } else { self.b.vector_type(component, count as u32) }))
    }

    /// The index in the element of each component of the part.
    fn part_lanes(&mut self, part: Type) -> Lanes {
        let size = self.b.size_of(self.b.scalar_type(part));
        let lanes = 0..u64::from(self.b.vector_len(part).unwrap_or(1));
        lanes.map(|lane| self.offset.plus(lane * size).build_in_units(self.b, size)).collect()
    }

    /// The three coordinate operands of the element, with those that the resource lacks undefined.
    pub(super) fn texel_coordinates(&mut self) -> [Value; 3] {
        let undefined = self.b.undef(Type::I32);
        let len = self.b.vector_len(self.b.type_of(self.index));
        [0, 1, 2].map(|axis| match len {
            Some(len) if axis < len => self.b.extract_lane(self.index, axis),
            None if axis == 0 => self.index,
            _ => undefined,
        })
    }

    fn load_texel(&mut self, ty: Type) -> Value {
        if self.properties.kind == ResourceKind::TypedBuffer {
            return self.call_for_value(Intrinsic::LoadTypedBuffer, ty, &[self.handle, self.index]);
        }
        let [x, y, z] = self.texel_coordinates();
        let none = self.b.undef(Type::I32);
        let has_levels = !self.properties.is_uav() || self.properties.kind.is_multisampled();
        let level = if has_levels { self.b.const_i32(0) } else { none };
        let scalar = self.b.scalar_type(ty);
        let result = Op::TextureLoad.intrinsic_result(self.b, scalar);
        let loaded = self.call(Op::TextureLoad.into(), result, &[self.handle, level, x, y, z, none, none, none]);
        let lanes: Lanes =
            (0..self.b.vector_len(ty).unwrap_or(1).min(4)).map(|lane| self.b.extract_value(loaded, &[lane])).collect();
        self.assemble(ty, &lanes)
    }

    fn store_texel(&mut self, texel: Value) {
        if self.properties.kind == ResourceKind::TypedBuffer {
            self.call(Intrinsic::StoreTypedBuffer, Type::VOID, &[self.handle, self.index, texel]);
            return;
        }
        let mut args = SmallVec::<[Value; 10]>::from_slice(&[self.handle]);
        args.extend(self.texel_coordinates());
        // All four components must be given, whatever the format has.
        let len = self.b.vector_len(self.b.type_of(texel));
        args.extend(
            (0..4).map(|lane| len.map_or(texel, |len| self.b.extract_lane(texel, if lane < len { lane } else { 0 }))),
        );
        args.push(self.b.const_int(Type::I8, 0xf));
        let is_multisampled = self.properties.kind.is_multisampled();
        args.extend(is_multisampled.then(|| self.b.const_i32(0)));
        let op = if is_multisampled { Op::TextureStoreSample } else { Op::TextureStore };
        self.call(op.into(), Type::VOID, &args);
    }
}
