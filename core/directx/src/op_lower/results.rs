//! Hands the struct that an operation returns to the users of the intrinsic's result.

use dxil::ops::{Op, Ty};
use ir::{Builder, Inst, Module, Opcode, Position, Type, Value, View};
use smallvec::SmallVec;

use super::{Failure, Lowered, Lowerer};
use crate::Flavor;
use crate::canonicalize::hoist_alloca;

const MISMATCH: Failure = Failure::Invalid("Type mismatch between intrinsic and DXIL op");
pub(super) const OTHER_USER: Failure =
    Failure::Invalid("DXIL ops that return structs may only be used by insert- and extractvalue");

impl Lowerer<'_> {
    /// For an intrinsic whose literal struct has the fields of the operation's named one.
    pub(super) fn rewrite_with_struct_result(&mut self, inst: Inst, op: Op, args: &[Value]) -> Lowered {
        let literal = self.module.type_of(inst);
        let is_extraction = |module: &Module, user| matches!(module.opcode(user), Opcode::ExtractValue(_));
        let is_copied = !self.module.users(inst).all(|user| is_extraction(self.module, user));
        if !is_copied && self.has_usual_fields(op, literal) {
            return Ok(self.ops.rewrite(self.module, inst, op, args, Some(literal))?);
        }
        let call = self.ops.create(&mut self.module.build_before(inst), op, args, Some(literal))?;
        let is_accessed = |user| matches!(self.module.opcode(user), Opcode::ExtractValue(_) | Opcode::InsertValue(_));
        let problem = match self.module.fields(self.module.type_of(call)) == self.module.fields(literal) {
            true if self.module.users(inst).all(is_accessed) => None,
            true => Some(OTHER_USER),
            false => Some(MISMATCH),
        };
        if let Some(problem) = problem {
            call.as_inst().into_iter().for_each(|call| self.module.erase(call));
            return Err(problem);
        }
        let mut b = self.module.build_before(inst);
        let mut copy = call;
        if is_copied {
            copy = b.poison(literal);
            for field in 0..b.member_count(literal) {
                let value = b.extract_value(call, &[field]);
                copy = b.insert_value(copy, value, &[field]);
            }
        }
        self.module.replace_and_erase(inst, copy);
        Ok(())
    }

    fn has_usual_fields(&self, op: Op, literal: Type) -> bool {
        let result = op.info().class.result;
        let fields = self.module.fields(literal);
        result != Ty::Handle && fields.first().is_some_and(|&first| result.fields(first)[..] == *fields)
    }

    pub(super) fn lower_ballot(&mut self, inst: Inst) -> Lowered {
        let condition = self.module.operand(inst, 0);
        let words = self.ops.create(&mut self.module.build_before(inst), Op::WaveActiveBallot, &[condition], None)?;
        self.replace_with_fields(inst, words, inst);
        Ok(())
    }

    /// Replaces and erases a scalar or vector, whose elements are the first fields of `result`. The new code goes before
    /// `place`. Where only single elements are used, no vector is built.
    pub(super) fn replace_with_fields(&mut self, old: Inst, result: Value, place: Inst) {
        self.replace_with_chosen_fields(old, result, place, &[0, 1, 2, 3]);
    }

    /// Like [`Lowerer::replace_with_fields`], where `chosen` gives the field of each element.
    pub(super) fn replace_with_chosen_fields(&mut self, old: Inst, result: Value, place: Inst, chosen: &'static [u32]) {
        let module = &mut *self.module;
        let ty = module.type_of(old);
        let users: SmallVec<[Inst; 8]> = module.users(old).collect();
        let mut b = module.build_before(place);
        let Some(len) = b.vector_len(ty) else {
            let only = b.extract_value(result, &[0]);
            return module.replace_and_erase(old, only);
        };
        let mut fields = Fields { result, chosen, extracted: SmallVec::from_elem(None, len as usize) };
        let mut computed = SmallVec::<[(Inst, Value); 2]>::new();
        for user in users {
            let View::ExtractElement { index, .. } = b.view(user) else { continue };
            match b.int_value(index) {
                Some(lane) if lane < len.into() => {
                    let field = fields.get(&mut b, lane as u32);
                    b.replace_and_erase(user, field);
                }
                _ => computed.push((user, index)),
            }
        }
        if !computed.is_empty() {
            let element = b.scalar_type(ty);
            let array = b.array_type(element, len);
            let memory = b.alloca(array);
            if let (Flavor::Dxc, Value::Inst(alloca)) = (self.ops.flavor, memory) {
                hoist_alloca(&mut b, alloca);
            }
            for lane in 0..len {
                let field = fields.get(&mut b, lane);
                let index = b.const_i32(lane);
                let pointer = b.member_pointer(array, memory, index);
                b.store(field, pointer);
            }
            for (user, index) in computed {
                b.set_position(Position::Before(user));
                let pointer = b.member_pointer(array, memory, index);
                let loaded = b.load(element, pointer);
                b.replace_and_erase(user, loaded);
            }
            b.set_position(Position::Before(place));
        }
        if b.has_uses(old) {
            let elements: SmallVec<[Value; 4]> = (0..len).map(|lane| fields.get(&mut b, lane)).collect();
            let vector = b.vector(&elements);
            b.replace_all_uses(old, vector);
        }
        module.erase(old);
    }
}

struct Fields {
    result: Value,
    chosen: &'static [u32],
    extracted: SmallVec<[Option<Value>; 4]>,
}

impl Fields {
    fn get(&mut self, b: &mut Builder, lane: u32) -> Value {
        *self.extracted[lane as usize]
            .get_or_insert_with(|| b.extract_value(self.result, &[self.chosen[lane as usize]]))
    }
}
