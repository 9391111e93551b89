//! Samples, gathers and texel loads, whose vectors DXIL spreads over scalar operands and the fields of a struct.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::resource::{HandleType, Properties};
use ir::{Func, Inst, Type, Value};
use smallvec::SmallVec;

use super::buffers::erase_insertions;
use super::{Failure, Lowered, Lowerer, Operands};

impl Lowerer<'_> {
    pub(super) fn lower_texture_access(&mut self, inst: Inst, callee: Func, intrinsic: Intrinsic, op: Op) -> Lowered {
        let ty = self.module.type_of(inst);
        if self.module.vector_len(ty) > Some(4) || self.module.bit_width(self.module.scalar_type(ty)).is_none() {
            return Err(Failure::Invalid("a texel must be at most four numbers"));
        }
        // The operand may already be a `dx.types.Handle`, but the declaration still has its type.
        let texture = HandleType::of(self.module, self.module.param_types(callee)[0]).map(|handle| handle.properties);
        let vectors = SmallVec::<[Value; 8]>::from_slice(self.module.call_args(inst));
        let mut operands = self.operands_of(inst, intrinsic, op)?;
        texture.into_iter().for_each(|texture| self.drop_inapplicable_operands(op, texture, &mut operands));
        if op == Op::CalculateLOD {
            self.ops.rewrite(self.module, inst, op, &operands, Some(ty))?;
        } else {
            let channel = self.module.scalar_type(ty);
            let texel = self.ops.create(&mut self.module.build_before(inst), op, &operands, Some(channel))?;
            self.module.take_name(texel, inst);
            texel.as_inst().into_iter().for_each(|call| self.module.copy_attachments(inst, call));
            self.replace_with_fields(inst, texel, inst);
        }
        vectors.into_iter().for_each(|vector| erase_insertions(self.module, vector));
        Ok(())
    }

    /// LLVM's intrinsics always take a mip level and offsets. DXIL wants `undef` where the texture has none, and DXC
    /// also gives that for a load whose offsets are 0.
    fn drop_inapplicable_operands(&mut self, op: Op, texture: Properties, operands: &mut Operands) {
        let Some(first) = op.info().class.param_index("offset0") else { return };
        let count = if op.info().class.param_index("offset2").is_some() { 3 } else { 2 };
        let undef = self.module.undef(Type::I32);
        let offsets = &mut operands[first..first + count];
        let are_zero = offsets.iter().all(|&offset| offset == undef || self.module.is_zero(offset));
        if are_zero && (op == Op::TextureLoad || texture.kind.is_cube()) {
            offsets.fill(undef);
        }
        if op == Op::TextureLoad && texture.is_uav() && !texture.kind.is_multisampled() {
            operands[1] = undef;
        }
    }

    pub(super) fn lower_texture_size(&mut self, inst: Inst) -> Lowered {
        /// The field that holds the number of mip levels, after the depth.
        const LEVELS: u32 = 3;
        let handle = self.module.operand(inst, 0);
        let level = self.module.call_args(inst).get(1).copied().unwrap_or_else(|| self.module.const_i32(0));
        let size = self.ops.create(&mut self.module.build_before(inst), Op::GetDimensions, &[handle, level], None)?;
        self.replace_with_chosen_fields(inst, size, inst, &[0, 1, LEVELS]);
        Ok(())
    }
}
