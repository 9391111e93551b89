//! Writes a function's body.

use ir::*;

use super::Writer;
use super::numbering::{Location, Numbering};
use crate::bitcode::codes::*;

impl Writer<'_> {
    pub(super) fn function(&mut self, func: Func) {
        let module = self.module;
        self.bits.record(inst::DECLARE_BLOCKS, &[module.blocks(func).count() as u64]);
        let first_constant = self.numbers.enter_function(func);
        self.constants(first_constant);
        if !self.numbers.local_metadata.items.is_empty() {
            self.block(block::METADATA, Writer::local_metadata);
        }
        let mut attached = Vec::new();
        let mut last_location = None;
        for (inst, position) in module.function_insts(func).zip(0..) {
            let convention = module.callee(inst).map_or(0, |callee| self.calling_convention(callee));
            let own_number = self.numbers.value(inst.into());
            let mut fields = Fields { module, numbers: &self.numbers, record: &mut self.record, own_number };
            match fields.instruction(inst, convention) {
                Some(code) => self.finish_record(code),
                None => return self.numbers.unsupported = Some("an instruction that LLVM 3.7 lacks"),
            }
            let location = Location::of(module, inst);
            match location {
                Some(_) if location == last_location => self.bits.record(inst::SAME_LOCATION, &[]),
                Some(Location { line, column, scope, inlined_at }) => {
                    let [scope, inlined_at] = [scope, inlined_at].map(|md| self.numbers.optional_metadata(md));
                    self.bits.record(inst::LOCATION, &[line, column, scope, inlined_at]);
                    last_location = location;
                }
                None => {}
            }
            if module.attachments(inst).len() > usize::from(location.is_some()) {
                attached.push((inst, position));
            }
        }
        if !attached.is_empty() {
            self.block(block::ATTACHMENTS, |writer| {
                attached.iter().for_each(|&(inst, position)| writer.attachments(inst, position))
            });
        }
        self.numbers.leave_function(first_constant);
    }
}

/// Gathers the fields of one instruction's record.
struct Fields<'a> {
    module: &'a Module,
    numbers: &'a Numbering<'a>,
    record: &'a mut Vec<u64>,
    /// Operands are counted back from here.
    own_number: u64,
}

impl Fields<'_> {
    #[inline]
    fn numbers<const N: usize>(&mut self, numbers: [u64; N]) -> &mut Self {
        self.record.extend(numbers);
        self
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> &mut Self {
        self.numbers([self.numbers.ty(ty)])
    }

    fn absolute(&mut self, value: impl Into<Value>) -> &mut Self {
        self.numbers([self.numbers.value(value.into())])
    }

    /// An operand whose type the reader can work out.
    #[inline]
    fn value(&mut self, value: Value) -> &mut Self {
        self.numbers([(self.own_number as u32).wrapping_sub(self.numbers.value(value) as u32).into()])
    }

    /// An operand, with its type if it is defined later.
    fn typed(&mut self, value: Value) -> &mut Self {
        self.value(value);
        if self.numbers.value(value) >= self.own_number { self.ty(self.module.type_of(value)) } else { self }
    }

    fn unless_zero(&mut self, number: u64) -> &mut Self {
        if number == 0 { self } else { self.numbers([number]) }
    }

    fn path(&mut self, indices: &[u32]) -> &mut Self {
        self.record.extend(indices.iter().map(|&index| u64::from(index)));
        self
    }

    fn code(&self, code: u32) -> Option<u32> {
        Some(code)
    }

    /// Returns the record's code; none if there is no such record.
    fn instruction(&mut self, inst: Inst, convention: u64) -> Option<u32> {
        let module = self.module;
        let opcode = module.opcode(inst);
        let ty = module.type_of(inst);
        let flags = encode_flags(opcode, module.flags(inst));
        let ordering = |ordering: Ordering| ordering as u64 + 1;
        match (opcode, module.operands(inst)) {
            (Opcode::Call(list), &[ref args @ .., callee @ Value::Global(func)]) => {
                self.numbers([self.numbers.attribute_list(list), flags | convention << 1 | inst::CALL_EXPLICIT_TYPE]);
                self.ty(module.value_type(func)).typed(callee);
                args.iter().fold(self, |fields, &arg| fields.value(arg)).code(inst::CALL)
            }
            (Opcode::Binary(op), &[left, right]) => self
                .typed(left)
                .value(right)
                .numbers([BINARY_OPS[op as usize].into()])
                .unless_zero(flags)
                .code(inst::BINARY),
            (Opcode::Cast(op), &[operand]) => self.typed(operand).ty(ty).numbers([op as u64]).code(inst::CAST),
            (Opcode::ICmp(predicate), &[left, right]) => self
                .typed(left)
                .value(right)
                .numbers([inst::FIRST_INT_PREDICATE + predicate as u64])
                .code(inst::COMPARE),
            (Opcode::FCmp(predicate), &[left, right]) => {
                self.typed(left).value(right).numbers([predicate as u64]).unless_zero(flags).code(inst::COMPARE)
            }
            (Opcode::Select, &[condition, if_true, if_false]) => {
                self.typed(if_true).value(if_false).typed(condition).code(inst::SELECT)
            }
            (Opcode::Phi, _) => {
                self.ty(ty);
                for (value, from) in module.incoming(inst) {
                    let distance = self.own_number as i64 - self.numbers.value(value) as i64;
                    self.numbers([encode_signed(distance)]).absolute(from);
                }
                Some(inst::PHI)
            }
            (Opcode::ExtractValue(path), &[whole]) => self.typed(whole).path(&module[path]).code(inst::EXTRACT_VALUE),
            (Opcode::InsertValue(path), &[whole, part]) => {
                self.typed(whole).typed(part).path(&module[path]).code(inst::INSERT_VALUE)
            }
            (Opcode::ExtractElement, &[vector, index]) => self.typed(vector).typed(index).code(inst::EXTRACT_ELEMENT),
            (Opcode::InsertElement, &[vector, element, index]) => {
                self.typed(vector).value(element).typed(index).code(inst::INSERT_ELEMENT)
            }
            (Opcode::ShuffleVector, &[left, right, mask]) => {
                self.typed(left).value(right).value(mask).code(inst::SHUFFLE_VECTOR)
            }

            (Opcode::Alloca { allocated, align }, count) => {
                let count = count.first().map(|&count| (module.type_of(count), self.numbers.value(count)));
                let (count_type, count) = count.unwrap_or((Type::I32, self.numbers.one()));
                let align = u64::from(align.0) | inst::ALLOCA_EXPLICIT_TYPE;
                self.ty(allocated).ty(count_type).numbers([count, align]).code(inst::ALLOCA)
            }
            (Opcode::Load(align), &[pointer]) => {
                self.typed(pointer).ty(ty).numbers([align.0.into(), flags]).code(inst::LOAD)
            }
            (Opcode::Store(align), &[value, pointer]) => {
                self.typed(pointer).typed(value).numbers([align.0.into(), flags]).code(inst::STORE)
            }
            (Opcode::Gep { source }, operands) => operands
                .iter()
                .fold(self.numbers([flags]).ty(source), |fields, &operand| fields.typed(operand))
                .code(inst::GEP),
            (Opcode::AtomicRmw { op, ordering: order, .. }, &[pointer, value]) if op as u8 <= RmwOp::UMin as u8 => {
                let details = [op as u64, flags, ordering(order), inst::ALL_THREADS];
                self.typed(pointer).value(value).numbers(details).code(inst::ATOMIC_RMW)
            }
            (Opcode::CmpXchg { success, failure, .. }, &[pointer, expected, replacement]) => {
                let details = [flags & 1, ordering(success), inst::ALL_THREADS, ordering(failure), flags >> 1];
                self.typed(pointer).typed(expected).value(replacement).numbers(details).code(inst::CMPXCHG)
            }
            (Opcode::Fence(order), []) => self.numbers([ordering(order), inst::ALL_THREADS]).code(inst::FENCE),

            (Opcode::Ret, []) => Some(inst::RET),
            (Opcode::Ret, &[value]) => self.typed(value).code(inst::RET),
            (Opcode::Br, &[target]) => self.absolute(target).code(inst::BR),
            (Opcode::Br, &[condition, if_true, if_false]) => {
                self.absolute(if_true).absolute(if_false).value(condition).code(inst::BR)
            }
            (Opcode::Switch, &[value, ref rest @ ..]) => {
                self.ty(module.type_of(value)).value(value);
                rest.iter().fold(self, |fields, &operand| fields.absolute(operand)).code(inst::SWITCH)
            }
            (Opcode::Unreachable, []) => Some(inst::UNREACHABLE),
            _ => None,
        }
    }
}
