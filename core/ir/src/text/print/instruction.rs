//! Instructions.

use super::{Line, Printer, is_debug_record};
use crate::text::{CONVERGENCE_BUNDLE, DEBUG_INTRINSIC_PREFIX, TAIL_KEYWORDS};
use crate::*;

impl Printer<'_> {
    pub(super) fn write_inst(&mut self, inst: Inst) {
        let module = self.module;
        if let Some(callee) = module.callee(inst).filter(|&callee| is_debug_record(module, callee)) {
            return self.write_debug_record(inst, callee);
        }
        if module.type_of(inst) != Type::VOID {
            self.write_value(inst.into());
            self.write(" = ");
        }
        let flags = module.flags(inst);
        TAIL_KEYWORDS.iter().for_each(|&(keyword, flag)| self.write_word_if(flags.contains(flag), keyword));
        self.write(module.opcode(inst).keyword());
        self.write_flags(flags);
        self.write_operation(inst);
        self.write_attachments(", ", module.attachments(inst));
    }

    fn write_operation(&mut self, inst: Inst) {
        let module = self.module;
        let opcode = module.opcode(inst);
        let ty = module.type_of(inst);
        let operands = module.operands(inst);
        match opcode {
            Opcode::Ret if operands.is_empty() => self.write(" void"),
            Opcode::Switch => self.write_switch(inst),
            Opcode::Binary(_) => self.write_two_of_a_type(operands),
            Opcode::ICmp(predicate) => {
                self.write_word(predicate.keyword());
                self.write_two_of_a_type(operands);
            }
            Opcode::FCmp(predicate) => {
                self.write_word(predicate.keyword());
                self.write_two_of_a_type(operands);
            }
            Opcode::Cast(_) | Opcode::Gep { .. } => {
                self.write(" ");
                self.write_conversion(opcode, ty, operands);
            }
            Opcode::Phi => self.write_phi(inst),
            Opcode::ShuffleVector if !module.const_operands(operands[2]).is_empty() => self.write_shuffle(operands),
            Opcode::ExtractValue(path) | Opcode::InsertValue(path) => {
                self.write_operands(operands);
                for &index in &module[path] {
                    self.write(", ");
                    self.write_number(index);
                }
            }
            Opcode::Alloca { allocated, align } => {
                self.write_type_and_operands(allocated, operands);
                self.write_alignment(", ", align);
                if let space @ 1.. = module.address_space_of(inst) {
                    self.write(&format!(", addrspace({space})"));
                }
            }
            Opcode::Load(align) => {
                self.write_type_and_operands(ty, operands);
                self.write_alignment(", ", align);
            }
            Opcode::Store(align) => {
                self.write_operands(operands);
                self.write_alignment(", ", align);
            }
            Opcode::AtomicRmw { op, ordering, align } => {
                self.write_word(op.keyword());
                self.write_atomic(operands, &[ordering], align);
            }
            Opcode::CmpXchg { success, failure, align } => self.write_atomic(operands, &[success, failure], align),
            Opcode::Fence(ordering) => self.write_word(ordering.keyword()),
            Opcode::Call(attrs) => self.write_call(inst, attrs),
            _ => self.write_operands(operands),
        }
    }

    fn write_word(&mut self, word: &str) {
        self.write(" ");
        self.write(word);
    }

    fn write_operands(&mut self, operands: &[Value]) {
        self.write(if operands.is_empty() { "" } else { " " });
        self.write_list(operands.iter().copied(), Self::write_typed_value);
    }

    fn write_type_and_operands(&mut self, ty: Type, operands: &[Value]) {
        self.write(" ");
        self.write_type(ty);
        self.write(if operands.is_empty() { "" } else { "," });
        self.write_operands(operands);
    }

    fn write_two_of_a_type(&mut self, operands: &[Value]) {
        self.write_operands(&operands[..1]);
        self.write(", ");
        self.write_value(operands[1]);
    }

    pub(super) fn write_alignment(&mut self, separator: &str, align: Align) {
        if align != Align::NONE {
            self.write(separator);
            self.write("align ");
            self.write_number(align.bytes() as i64);
        }
    }

    fn write_atomic(&mut self, operands: &[Value], orderings: &[Ordering], align: Align) {
        self.write_operands(operands);
        orderings.iter().for_each(|ordering| self.write_word(ordering.keyword()));
        if self.module.dialect() == Dialect::Llvm22 {
            self.write_alignment(", ", align);
        }
    }

    fn write_switch(&mut self, inst: Inst) {
        for (index, pair) in self.module.operands(inst).chunks(2).enumerate() {
            self.write(if index == 0 { "" } else { "   " });
            self.write_operands(pair);
            self.write(if index == 0 { " [" } else { "" });
            self.end_line(Line::Inst(inst));
        }
        self.write("  ]");
    }

    /// A mask is spelled lane by lane, even where another constant would be a `splat`.
    fn write_shuffle(&mut self, operands: &[Value]) {
        let module = self.module;
        self.write_operands(&operands[..2]);
        self.write(", ");
        self.write_type(module.type_of(operands[2]));
        self.write(" <");
        self.write_list(module.const_operands(operands[2]).iter().copied(), Self::write_typed_value);
        self.write(">");
    }

    fn write_phi(&mut self, inst: Inst) {
        self.write_type_and_operands(self.module.type_of(inst), &[]);
        self.write(" ");
        self.write_list(self.module.incoming(inst), |printer, (value, from)| {
            printer.write("[ ");
            printer.write_list([value, from.into()], Self::write_value);
            printer.write(" ]");
        });
    }

    fn write_call(&mut self, inst: Inst, attrs: AttrList) {
        let module = self.module;
        if let Some(convention) = module.callee(inst).and_then(|callee| module.props(callee).calling_convention) {
            self.write_word(&module[convention]);
        }
        self.write_attrs(&module[module.attrs_at(attrs, AttrSlot::Result)]);
        self.write_type_and_operands(module.type_of(inst), &[]);
        self.write(" ");
        module.operands(inst).last().into_iter().for_each(|&callee| self.write_value(callee));
        self.write("(");
        let token = module.convergence_token(inst);
        let args = module.call_args(inst);
        self.write_list(
            args[..args.len() - usize::from(token.is_some())].iter().enumerate(),
            |printer, (index, &arg)| {
                printer.write_type(module.type_of(arg));
                printer.write_attrs(&module[module.attrs_at(attrs, AttrSlot::Param(index))]);
                printer.write(" ");
                printer.write_value(arg);
            },
        );
        self.write(")");
        self.write_group_number(attrs);
        if let Some(token) = token {
            self.write(&format!(" [ \"{CONVERGENCE_BUNDLE}\"("));
            self.write_typed_value(token);
            self.write(") ]");
        }
    }

    fn write_debug_record(&mut self, inst: Inst, callee: Func) {
        let module = self.module;
        self.write("  #dbg_");
        self.write(&module.name(callee)[DEBUG_INTRINSIC_PREFIX.len()..]);
        self.write("(");
        let location = module.attachment(inst, "dbg").map(Value::from);
        self.write_list(module.call_args(inst).iter().copied().chain(location), Self::write_value);
        self.write(")");
    }
}
