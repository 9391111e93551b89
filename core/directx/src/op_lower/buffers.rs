//! Buffer loads and stores, whose vectors DXIL spreads over four scalars and a mask.

use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use ir::{Builder, Inst, Module, Type, Value, View};
use smallvec::{SmallVec, smallvec};

use super::results::OTHER_USER;
use super::{Failure, Lowered, Lowerer, Operands};

/// The field of a `dx.types.ResRet` after the four values.
const STATUS: u32 = 4;

impl Lowerer<'_> {
    /// Before DXIL 1.2, raw and structured buffers use the operations of typed ones, which lack the last operands.
    pub(super) fn op_for_version(&self, op: Op, args: &mut Operands) -> Op {
        let older = match op {
            Op::RawBufferLoad if !self.ops.dxil.at_least(1, 2) => Op::BufferLoad,
            Op::RawBufferStore if !self.ops.dxil.at_least(1, 2) => Op::BufferStore,
            _ => return op,
        };
        args.truncate(older.info().class.params.len());
        older
    }

    /// The handle, the index and the offset within the element, and whether the intrinsic is the raw one.
    fn address(&mut self, inst: Inst) -> (Operands, bool) {
        let is_raw =
            matches!(Intrinsic::of(self.module, inst), Some(Intrinsic::LoadRawBuffer | Intrinsic::StoreRawBuffer));
        let given = self.module.operand(inst, 2);
        let offset = if is_raw && !self.module.is_undefined(given) { given } else { self.module.undef(Type::I32) };
        (smallvec![self.module.operand(inst, 0), self.module.operand(inst, 1), offset], is_raw)
    }

    fn mask_and_alignment(&mut self, ty: Type) -> [Value; 2] {
        let len = self.module.vector_len(ty).unwrap_or(1);
        let scalar = self.module.scalar_type(ty);
        let alignment = self.module.layout(scalar).align;
        [self.module.const_int(Type::I8, (1 << len) - 1), self.module.const_i32(alignment as u32)]
    }

    pub(super) fn lower_buffer_load(&mut self, inst: Inst) -> Lowered {
        let ty = self.module.fields(self.module.type_of(inst))[0];
        if self.module.vector_len(ty) > Some(4) {
            return Err(Failure::Invalid("Buffer load data must have at most 4 elements"));
        }
        let field = |user| match self.module.view(user) {
            View::ExtractValue { indices: &[field], .. } => Some((user, field)),
            _ => None,
        };
        let users: SmallVec<[_; 4]> = self.module.users(inst).map(field).collect::<Option<_>>().ok_or(OTHER_USER)?;
        let (mut args, is_raw) = self.address(inst);
        let mut op = Op::BufferLoad;
        if is_raw {
            args.extend(self.mask_and_alignment(ty));
            op = self.op_for_version(Op::RawBufferLoad, &mut args);
        }
        self.conform_operands(inst, op, &mut args);
        let scalar = if self.module.is_aggregate(ty) { Type::VOID } else { self.module.scalar_type(ty) };
        let loaded = self.ops.create(&mut self.module.build_before(inst), op, &args, Some(scalar))?;
        self.module.take_name(loaded, inst);

        let mut first = [None; 2];
        for (user, field) in users {
            match first[field as usize] {
                Some(twin) => self.module.replace_and_erase(user, twin),
                None => first[field as usize] = Some(user),
            }
        }
        if let Some(user) = first[1] {
            let mut b = self.module.build_before(inst);
            let status = b.extract_value(loaded, &[STATUS]);
            let is_mapped = self.ops.create(&mut b, Op::CheckAccessFullyMapped, &[status], None)?;
            self.module.replace_and_erase(user, is_mapped);
        }
        if let Some(user) = first[0] {
            self.replace_with_fields(user, loaded, inst);
        }
        self.module.erase(inst);
        Ok(())
    }

    pub(super) fn lower_buffer_store(&mut self, inst: Inst) -> Lowered {
        let (mut args, is_raw) = self.address(inst);
        let data = self.module.operand(inst, if is_raw { 3 } else { 2 });
        let ty = self.module.type_of(data);
        if self.module.vector_len(ty) > Some(4) {
            return Err(Failure::Invalid("Buffer store data must have at most 4 elements"));
        }
        let mut values = elements(&mut self.module.build_before(inst), data);
        // A typed store must write all four components, so the first one stands in for those that are missing.
        let filler = if is_raw { self.module.undef(self.module.scalar_type(ty)) } else { values[0] };
        values.resize(4, filler);
        args.extend(values);
        let mut op = Op::BufferStore;
        if is_raw {
            args.extend(self.mask_and_alignment(ty));
            op = self.op_for_version(Op::RawBufferStore, &mut args);
        } else {
            args.push(self.module.const_int(Type::I8, 0b1111));
        }
        self.conform_operands(inst, op, &mut args);
        self.ops.rewrite(self.module, inst, op, &args, None)?;
        erase_insertions(self.module, data);
        Ok(())
    }

    pub(super) fn lower_buffer_length(&mut self, inst: Inst) -> Lowered {
        let args = [self.module.operand(inst, 0), self.module.undef(Type::I32)];
        let dimensions = self.ops.create(&mut self.module.build_before(inst), Op::GetDimensions, &args, None)?;
        self.replace_with_fields(inst, dimensions, inst);
        Ok(())
    }
}

/// The elements of a scalar or vector, taken from the insertions that built it where there are any.
pub(super) fn elements(b: &mut Builder, data: Value) -> SmallVec<[Value; 4]> {
    let Some(len) = b.vector_len(b.type_of(data)) else { return smallvec![data] };
    let mut known = [None; 4];
    let mut rest = data;
    for _ in 0..b.inst_ids() {
        let Some(View::InsertElement { vector, element, index }) = b.definition(rest) else { break };
        let Some(lane) = b.int_value(index).and_then(|lane| known.get_mut(lane as usize)) else { break };
        lane.get_or_insert(element);
        rest = vector;
    }
    let element = |lane: u32| {
        known[lane as usize].or_else(|| b.const_member(rest, lane)).unwrap_or_else(|| b.extract_lane(rest, lane))
    };
    (0..len).map(element).collect()
}

pub(super) fn erase_insertions(module: &mut Module, mut data: Value) {
    while !module.is_erased(data)
        && let (Value::Inst(inst), Some(View::InsertElement { vector, .. })) = (data, module.definition(data))
        && !module.has_uses(inst)
    {
        module.erase(inst);
        data = vector;
    }
}
