//! Writes the constants of the module or of a function.

use ir::*;

use super::Writer;
use super::numbering::data_elements;
use crate::bitcode::codes::*;

impl Writer<'_> {
    /// Writes a block with the numbered constants from `first` on, unless there are none.
    pub(super) fn constants(&mut self, first: usize) {
        let end = self.numbers.constants.items.len();
        if first == end && !self.numbers.adds_one {
            return;
        }
        self.bits.enter_block(block::CONSTANTS);
        let mut current = None;
        for index in first..end {
            let constant = self.numbers.constants.items[index];
            self.set_type(&mut current, self.module.type_of(constant));
            let code = self.constant(constant);
            self.finish_record(code);
        }
        if self.numbers.adds_one {
            self.set_type(&mut current, Type::I32);
            self.bits.record(constant::INTEGER, &[encode_signed(1)]);
        }
        self.bits.end_block();
    }

    fn set_type(&mut self, current: &mut Option<Type>, ty: Type) {
        if current.replace(ty) != Some(ty) {
            self.bits.record(constant::SET_TYPE, &[self.numbers.ty(ty)]);
        }
    }

    /// Gathers the fields of a constant, and returns its code.
    fn constant(&mut self, constant: Const) -> u32 {
        let Writer { module, numbers, record, .. } = self;
        let operands = module.const_operands(constant.into()).iter();
        match module[constant] {
            Constant::Zero | Constant::Int(0) | Constant::Float(0) => constant::NULL,
            Constant::Undef | Constant::Poison => constant::UNDEF,
            Constant::Int(_) => {
                record.extend(module.signed_value(constant.into()).map(encode_signed));
                constant::INTEGER
            }
            Constant::Float(bits) => {
                record.push(bits);
                constant::FLOAT
            }
            Constant::Aggregate(_) if let Some(data) = data_elements(module, constant) => {
                record.extend(data);
                let is_bytes = matches!(module[module.type_of(constant)], TypeData::Array { element: Type::I8, .. });
                if is_bytes { constant::STRING } else { constant::DATA }
            }
            Constant::Aggregate(_) => {
                record.extend(operands.map(|&member| numbers.value(member)));
                constant::AGGREGATE
            }
            Constant::Expr { opcode, flags, .. } => {
                let (code, first) = match opcode {
                    Opcode::Gep { source } if flags.contains(Flags::INBOUNDS) => {
                        (constant::INBOUNDS_GEP, numbers.ty(source))
                    }
                    Opcode::Gep { source } => (constant::GEP, numbers.ty(source)),
                    Opcode::Cast(op) => (constant::CAST, op as u64),
                    _ => unreachable!("a constant expression is a getelementptr or a cast"),
                };
                record.push(first);
                record.extend(
                    operands.flat_map(|&operand| [numbers.ty(module.type_of(operand)), numbers.value(operand)]),
                );
                code
            }
        }
    }
}
