//! The operands of buffer and texture operations, in the forms that DXC gives them and LLVM does not.

use dxil::ops::Op;
use dxil::resource::{HandleType, ResourceKind};
use ir::{Constant, Inst, Type, Value};

use super::Lowerer;
use crate::Flavor;

impl Lowerer<'_> {
    /// `args` are the operands after the opcode, for the operation that `call` is about to become.
    pub(super) fn conform_operands(&mut self, call: Inst, op: Op, args: &mut [Value]) {
        if self.ops.flavor == Flavor::Llvm {
            return;
        }
        if matches!(op, Op::BufferStore | Op::RawBufferStore | Op::TextureStore | Op::TextureStoreSample) {
            self.replace_stored_poison(op, args);
        }
        if matches!(op, Op::BufferLoad | Op::BufferStore | Op::RawBufferLoad | Op::RawBufferStore)
            && self.is_on_byte_address_buffer(call)
        {
            self.use_one_coordinate(call, args);
            // The address is known to be a multiple of 4, whatever the size of the values.
            if let Some(index) = op.info().class.param_index("alignment")
                && self.module.int_value(args[index]) > Some(4)
            {
                args[index] = self.module.const_i32(4);
            }
        }
    }

    /// The handle has been lowered already, so its type is found in the intrinsic's declaration.
    fn is_on_byte_address_buffer(&self, call: Inst) -> bool {
        let declared = self.module.callee(call).and_then(|callee| self.module.param_types(callee).first());
        let handle = declared.and_then(|&ty| HandleType::of(self.module, ty));
        handle.is_some_and(|handle| handle.properties.kind == ResourceKind::RawBuffer)
    }

    /// A byte-address buffer takes the whole address as its first coordinate, and the second must be undefined.
    fn use_one_coordinate(&mut self, call: Inst, args: &mut [Value]) {
        let [_, index, offset, ..] = args else { return };
        if !self.module.is_undefined(*offset) {
            *index = match (self.module.int_value(*index), self.module.int_value(*offset)) {
                (_, Some(0)) => *index,
                (Some(index), Some(offset)) => self.module.const_i32((index + offset) as u32),
                _ => self.module.build_before(call).add(*index, *offset),
            };
            *offset = self.module.undef(Type::I32);
        }
    }

    /// Any value may stand for poison, which Clang makes of an out-of-range conversion, and a UAV must be given one.
    /// `undef` stays to be reported, as it comes from a variable that was never set.
    fn replace_stored_poison(&mut self, op: Op, args: &mut [Value]) {
        let [Some(first), Some(mask)] = ["value0", "mask"].map(|name| op.info().class.param_index(name)) else {
            return;
        };
        let mask = self.module.int_value(args[mask]).unwrap_or(0);
        for index in (0..4).filter(|lane| mask >> lane & 1 != 0).map(|lane| first + lane) {
            if self.module.constant(args[index]) == Some(Constant::Poison) {
                args[index] = self.module.zero(self.module.type_of(args[index]));
            }
        }
    }
}
