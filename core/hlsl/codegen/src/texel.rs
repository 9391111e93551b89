//! Reading and writing the elements of textures and typed buffers, which are always loaded and stored whole.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::ResourceKind;
use hlsl_interface::packing::Packing;
use hlsl_sema::types::{Numeric, Scalar, Shape, TypeId};
use ir::{CastOp, Type, Value};

use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::place::{Elements, Texel, swizzle_of};
use crate::types::{channels_of, lanes_type, memory_scalar, scalar_type};

/// The field of a load's or a sample's result that holds its status.
pub const STATUS_FIELD: u32 = 4;

impl Generator<'_> {
    pub fn load_channels(&mut self, texel: Texel, elements: Elements) -> Value {
        let channels = self.load_texel(texel);
        let scalar = self.numeric(elements.whole).scalar;
        let value = self.pick_channels(channels, texel, elements);
        self.ir.cast(value, memory_scalar(channels_of(self.layouts, texel.object.element).scalar), scalar)
    }

    pub fn store_channels(&mut self, texel: Texel, elements: Elements, value: Value) {
        let Numeric { scalar, shape, .. } = channels_of(self.layouts, texel.object.element);
        let value = self.ir.cast(value, self.numeric(elements.whole).scalar, memory_scalar(scalar));
        let channels = if self.are_all_channels(texel, elements) {
            value
        } else {
            let is_replaced = u32::from(elements.numbers.count()) == shape.count();
            let old =
                if is_replaced { self.ir.module.poison(self.ir.module.type_of(value)) } else { self.load_texel(texel) };
            let indices = self.channel_indices(texel, elements);
            self.ir.replace_lanes(old, &indices, value)
        };
        self.store_texel(texel, channels);
    }

    fn are_all_channels(&self, texel: Texel, elements: Elements) -> bool {
        let is_matrix = matches!(self.numeric(elements.whole).shape, Shape::Matrix(..));
        elements.whole == texel.object.element && self.covers_whole(elements) && !is_matrix
    }

    fn pick_channels(&mut self, channels: Value, texel: Texel, elements: Elements) -> Value {
        if self.are_all_channels(texel, elements) {
            return channels;
        }
        let indices = self.channel_indices(texel, elements);
        let constants: Option<Vec<u32>> =
            indices.iter().map(|&index| Some(self.ir.module.int_value(index)? as u32 % 4)).collect();
        match constants {
            Some(constants) => self.ir.swizzle(channels, swizzle_of(constants)),
            None => self.ir.lanes_at(channels, &indices),
        }
    }

    /// Channels are in the order of memory, which for a matrix depends on its orientation.
    fn channel_indices(&mut self, texel: Texel, elements: Elements) -> Values {
        let grid = self.layouts.grid(self.numeric(elements.whole), Packing::Natural);
        let mut first = texel.channel;
        for (index, step) in elements.moved_by.into_iter().zip(grid.steps()) {
            first = index.map_or(first, |index| self.ir.advance(first, index, step / grid.scalar_bytes));
        }
        let channel = |number: u8| first.plus(grid.offset(number.into()) / grid.scalar_bytes);
        elements.numbers.elements().map(|number| self.ir.offset_value(channel(number))).collect()
    }

    fn is_in_typed_buffer(texel: Texel) -> bool {
        texel.object.kind.resource_kind() == ResourceKind::TypedBuffer
    }

    fn load_texel(&mut self, texel: Texel) -> Value {
        if Self::is_in_typed_buffer(texel) {
            let channels = channels_of(self.layouts, texel.object.element);
            let ty =
                lanes_type(&mut self.ir.module, scalar_type(memory_scalar(channels.scalar)), channels.shape.count());
            let pointer = self.ir.intrinsic(Intrinsic::GetPointer, Type::PTR, &[texel.handle, texel.coordinates]);
            return self.ir.b().load(ty, pointer);
        }
        self.load_level(texel, None).unwrap_or_else(|| {
            let result = self.fetch(texel, None);
            self.result_channels(result, texel.object.element)
        })
    }

    /// Reads a texel's channels with LLVM's intrinsic, which knows no samples and no 64-bit channels.
    pub fn load_level(&mut self, texel: Texel, offset: Option<Value>) -> Option<Value> {
        let kind =
            Some(texel.object.kind.resource_kind()).filter(|kind| kind.is_texture() && !kind.is_multisampled())?;
        let ty = self.texel_type(texel.object.element)?;
        let level = texel.level.unwrap_or_else(|| self.ir.int(0));
        let offset = self.ir.offset_vector(offset, kind);
        Some(self.ir.intrinsic(Intrinsic::LoadLevel, ty, &[texel.handle, texel.coordinates, level, offset]))
    }

    /// The type of the channels of an element, as memory would hold them. None if they have 64 bits.
    pub fn texel_type(&mut self, element: TypeId) -> Option<Type> {
        let Numeric { scalar, shape, .. } = channels_of(self.layouts, element);
        (scalar.bits() < 64).then(|| lanes_type(&mut self.ir.module, scalar_type(memory_scalar(scalar)), shape.count()))
    }

    /// The value of type `ty` in a texel's channels.
    pub fn texel_value(&mut self, channels: Value, ty: TypeId) -> Value {
        let scalar = channels_of(self.layouts, ty).scalar;
        self.ir.cast(channels, memory_scalar(scalar), scalar)
    }

    /// The operation that reads a texel, which gives four values and a status.
    pub fn fetch(&mut self, texel: Texel, offset: Option<Value>) -> Value {
        let overload = self.channel_overload(texel.object.element);
        let undef = self.ir.module.undef(Type::I32);
        if Self::is_in_typed_buffer(texel) {
            return self.ir.op(Op::BufferLoad, overload, &[texel.handle, texel.coordinates, undef]);
        }
        let has_levels = !texel.object.kind.is_writable() || texel.object.kind.is_multisampled();
        let level = texel.level.unwrap_or_else(|| if has_levels { self.ir.int(0) } else { undef });
        let mut operands = Values::from_slice(&[texel.handle, level]);
        operands.extend(self.ir.padded_lanes(texel.coordinates, 3));
        operands.extend(self.ir.padded_lanes(offset.unwrap_or(undef), 3));
        self.ir.op(Op::TextureLoad, overload, &operands)
    }

    /// No format has 64-bit channels: those values move as pairs of words.
    pub fn channel_overload(&self, element: TypeId) -> Type {
        let scalar = memory_scalar(channels_of(self.layouts, element).scalar);
        if scalar.bits() == 64 { Type::I32 } else { scalar_type(scalar) }
    }

    /// The channels in the result of a load or a sample, as memory would hold them.
    pub fn result_channels(&mut self, result: Value, element: TypeId) -> Value {
        let Numeric { scalar, shape, .. } = channels_of(self.layouts, element);
        if scalar.bits() < 64 {
            return self.ir.fields_as_vector(result, shape.count());
        }
        let pair = |channel: u32| [0, 1].map(|half| (2 * channel + half) % 4);
        let mut lanes = Values::new();
        for channel in 0..shape.count() {
            let [low, high] = pair(channel).map(|field| self.ir.b().extract_value(result, &[field]));
            lanes.push(self.ir.join_words(low, high, scalar));
        }
        self.ir.vector(&lanes)
    }

    /// The value of type `ty` in the result of a load or a sample.
    pub fn result_value(&mut self, result: Value, ty: TypeId) -> Value {
        let channels = self.result_channels(result, ty);
        self.texel_value(channels, ty)
    }

    fn store_texel(&mut self, texel: Texel, channels: Value) {
        if Self::is_in_typed_buffer(texel) {
            let pointer = self.ir.intrinsic(Intrinsic::GetPointer, Type::PTR, &[texel.handle, texel.coordinates]);
            self.ir.b().store(channels, pointer);
            return;
        }
        let mut values = self.ir.lanes(channels);
        if channels_of(self.layouts, texel.object.element).scalar.bits() == 64 {
            let [first, last] = [values[0], values[values.len() - 1]].map(|lane| self.ir.split_words(lane));
            values = first.into_iter().chain(last).collect();
        }
        // A typed store writes all four channels, and none of them may be undefined.
        values.resize(4, values[0]);
        let mut operands = Values::from_slice(&[texel.handle]);
        operands.extend(self.ir.padded_lanes(texel.coordinates, 3));
        operands.extend(values);
        operands.push(self.ir.byte(0b1111));
        let is_multisampled = texel.object.kind.is_multisampled();
        operands.extend(is_multisampled.then(|| texel.level.unwrap_or_else(|| self.ir.int(0))));
        self.ir.op(if is_multisampled { Op::TextureStoreSample } else { Op::TextureStore }, Type::VOID, &operands);
    }
}

impl Emitter {
    pub fn join_words(&mut self, low: Value, high: Value, scalar: Scalar) -> Value {
        if scalar.is_float() {
            return self.intrinsic(Intrinsic::AsDouble, Type::F64, &[low, high]);
        }
        let shift = self.module.const_int(Type::I64, 32);
        let b = &mut self.b();
        let [low, high] = [low, high].map(|word| b.cast(CastOp::ZExt, word, Type::I64));
        let high = b.shl(high, shift);
        b.or(low, high)
    }

    /// The low and the high word of each 64-bit lane.
    pub fn split_words(&mut self, value: Value) -> [Value; 2] {
        let ty = self.module.type_of(value);
        let word = self.module.with_scalar_type(ty, Type::I32);
        if self.module.scalar_type(ty).is_float() {
            let pair = self.module.struct_type(&[word, word], false);
            let words = self.intrinsic(Intrinsic::SplitDouble, pair, &[value]);
            return [0, 1].map(|field| self.b().extract_value(words, &[field]));
        }
        let shift = self.module.const_int(ty, 32);
        let high = self.b().lshr(value, shift);
        [value, high].map(|half| self.b().cast(CastOp::Trunc, half, word))
    }
}
