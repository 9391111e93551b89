//! Decodes the record of one instruction.

use ir::*;
use smallvec::SmallVec;

use super::Reader;
use super::function::Body;
use super::record::Record;
use crate::bitcode::codes::*;
use crate::error::Result;

/// All that it takes to build an instruction.
pub struct Parts {
    pub opcode: Opcode,
    pub flags: Flags,
    pub ty: Type,
    pub operands: SmallVec<[Value; 8]>,
    /// For a phi, the block that each operand comes from.
    pub incoming: Vec<Block>,
}

impl Parts {
    fn new(opcode: Opcode, ty: Type, operands: &[Value]) -> Parts {
        Parts { opcode, flags: Flags::empty(), ty, operands: operands.into(), incoming: Vec::new() }
    }

    fn with_flags(self, bits: u64) -> Parts {
        Parts { flags: decode_flags(self.opcode, bits), ..self }
    }
}

struct Decoder<'d, 'a> {
    reader: &'d mut Reader<'a>,
    body: &'d mut Body,
    record: Record<'d>,
}

impl Reader<'_> {
    pub(super) fn instruction(&mut self, body: &mut Body, record: Record) -> Result<Parts> {
        let mut decoder = Decoder { reader: self, body, record };
        match record.code {
            inst::CALL => decoder.call(),
            inst::BINARY | inst::CAST | inst::COMPARE | inst::SELECT => decoder.arithmetic(),
            inst::EXTRACT_VALUE | inst::INSERT_VALUE => decoder.aggregate(),
            inst::EXTRACT_ELEMENT | inst::INSERT_ELEMENT | inst::SHUFFLE_VECTOR => decoder.vector(),
            inst::ALLOCA => decoder.alloca(),
            inst::GEP => decoder.gep(),
            inst::LOAD | inst::STORE | inst::ATOMIC_RMW | inst::CMPXCHG => decoder.access(),
            inst::FENCE => Ok(Parts::new(Opcode::Fence(decoder.ordering()?), Type::VOID, &[])),
            inst::PHI => decoder.phi(),
            inst::RET | inst::BR | inst::SWITCH | inst::UNREACHABLE => decoder.terminator(),
            _ => Err(record.unknown("an instruction")),
        }
    }
}

/// Fields.
impl Decoder<'_, '_> {
    fn module(&mut self) -> &mut Module {
        &mut self.reader.module
    }

    fn type_of(&self, value: Value) -> Type {
        self.reader.module.type_of(value)
    }

    fn ty(&mut self) -> Result<Type> {
        self.reader.storable_type(&mut self.record)
    }

    fn block(&mut self) -> Result<Block> {
        self.record.item(&self.body.blocks, "block")
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let code = self.record.number()?;
        self.record.lookup(Ordering::ALL, code.wrapping_sub(1), "atomic ordering")
    }

    /// The number of an operand that is counted back from this instruction.
    fn relative(&mut self) -> Result<u64> {
        Ok((self.reader.values.len() as u32).wrapping_sub(self.record.number()? as u32).into())
    }

    fn numbered(&mut self, number: u64, ty: Type) -> Result<Value> {
        let value = match self.reader.values.get(number as usize) {
            Some(&value) => value,
            None => *self.body.placeholders.entry(number).or_insert_with(|| self.reader.module.placeholder(ty)),
        };
        if self.type_of(value) == ty { Ok(value) } else { Err(self.record.error("an operand has the wrong type")) }
    }

    /// An operand whose type is known.
    fn value(&mut self, ty: Type) -> Result<Value> {
        let number = self.relative()?;
        self.numbered(number, ty)
    }

    /// An operand that is followed by its type if it has not been read yet.
    fn typed(&mut self) -> Result<Value> {
        let number = self.relative()?;
        match self.reader.values.get(number as usize) {
            Some(&value) => Ok(value),
            None => self.ty().and_then(|ty| self.numbered(number, ty)),
        }
    }

    fn pointee(&self, pointer: Value) -> Result<Type> {
        let pointee = self.reader.module.pointee(self.type_of(pointer));
        self.reader.storable(pointee.ok_or_else(|| self.record.error("an address is not a pointer"))?, &self.record)
    }
}

/// Instructions.
impl Decoder<'_, '_> {
    fn call(&mut self) -> Result<Parts> {
        let attrs = self.record.item(&self.reader.attribute_lists, "attribute list")?;
        let details = self.record.number()?;
        if details & inst::CALL_EXPLICIT_TYPE != 0 {
            self.record.number()?;
        }
        let callee = self.typed()?.as_global().filter(|&global| self.reader.module.is_function(global));
        let callee = callee.ok_or_else(|| self.record.unsupported("an indirect call"))?;
        let mut parts = Parts::new(Opcode::Call(attrs), self.module().result_type(callee), &[]).with_flags(details);
        for index in 0..self.module().param_types(callee).len() {
            parts.operands.push(match self.module().param_types(callee)[index] {
                Type::METADATA => {
                    let number = self.relative()?;
                    self.body.metadata_operands.push((self.body.next_index(), index, number));
                    self.module().md_node(&[]).into()
                }
                ty => self.value(ty)?,
            });
        }
        parts.operands.push(callee.into());
        Ok(parts)
    }

    fn arithmetic(&mut self) -> Result<Parts> {
        let left = self.typed()?;
        let ty = self.type_of(left);
        if self.record.code == inst::CAST {
            let ty = self.ty()?;
            let op = self.record.item(CastOp::ALL, "cast")?;
            return Ok(Parts::new(Opcode::Cast(op), ty, &[left]));
        }
        let right = self.value(ty)?;
        if self.record.code == inst::SELECT {
            return Ok(Parts::new(Opcode::Select, ty, &[self.typed()?, left, right]));
        }
        let code = self.record.number()?;
        let is_float = self.module().scalar_type(ty).is_float();
        let (opcode, ty) = if self.record.code == inst::BINARY {
            let op = BinaryOp::ALL
                .iter()
                .find(|op| op.is_float() == is_float && u64::from(BINARY_OPS[**op as usize]) == code);
            (Opcode::Binary(*op.ok_or_else(|| self.record.missing("binary operation", code))?), ty)
        } else {
            let opcode = match code.checked_sub(inst::FIRST_INT_PREDICATE) {
                Some(index) => Opcode::ICmp(self.record.lookup(IntPredicate::ALL, index, "predicate")?),
                None => Opcode::FCmp(self.record.lookup(FloatPredicate::ALL, code, "predicate")?),
            };
            (opcode, self.module().with_scalar_type(ty, Type::I1))
        };
        Ok(Parts::new(opcode, ty, &[left, right]).with_flags(self.record.optional()))
    }

    fn aggregate(&mut self) -> Result<Parts> {
        let whole = self.typed()?;
        let inserted = if self.record.code == inst::INSERT_VALUE { Some(self.typed()?) } else { None };
        let indices: SmallVec<[u32; 4]> = self.record.rest.iter().map(|&index| index as u32).collect();
        let ty = self.type_of(whole);
        let module = &mut self.reader.module;
        let member = indices
            .iter()
            .try_fold(ty, |ty, &index| module.member_type(ty, index).filter(|_| index < module.member_count(ty)));
        let member = member.ok_or_else(|| self.record.error("the indices do not fit the aggregate"))?;
        let path = module.number_list(&indices);
        Ok(match inserted {
            Some(part) => Parts::new(Opcode::InsertValue(path), ty, &[whole, part]),
            None => Parts::new(Opcode::ExtractValue(path), member, &[whole]),
        })
    }

    fn vector(&mut self) -> Result<Parts> {
        let vector = self.typed()?;
        let ty = self.type_of(vector);
        let element = self.module().scalar_type(ty);
        Ok(match self.record.code {
            inst::EXTRACT_ELEMENT => Parts::new(Opcode::ExtractElement, element, &[vector, self.typed()?]),
            inst::INSERT_ELEMENT => {
                Parts::new(Opcode::InsertElement, ty, &[vector, self.value(element)?, self.typed()?])
            }
            _ => {
                let other = self.value(ty)?;
                let mask = self.typed()?;
                let shape = self.type_of(mask);
                Parts::new(
                    Opcode::ShuffleVector,
                    self.module().with_scalar_type(shape, element),
                    &[vector, other, mask],
                )
            }
        })
    }

    fn alloca(&mut self) -> Result<Parts> {
        let stated = self.ty()?;
        let count_type = self.ty()?;
        let count = self.record.small()?;
        let count = self.numbered(count.into(), count_type)?;
        let is_explicit = self.record.rest.first().is_some_and(|bits| bits & inst::ALLOCA_EXPLICIT_TYPE != 0);
        let allocated = self.module().pointee(stated).filter(|_| !is_explicit).unwrap_or(stated);
        let opcode = Opcode::Alloca { allocated, align: self.record.align()? };
        let count = (count != self.module().const_i32(1)).then_some(count);
        Ok(Parts::new(opcode, self.module().pointer_to(allocated, 0), count.as_slice()))
    }

    fn gep(&mut self) -> Result<Parts> {
        let flags = self.record.number()?;
        let source = self.ty()?;
        let base = self.typed()?;
        let mut parts = Parts::new(Opcode::Gep { source }, Type::VOID, &[base]).with_flags(flags);
        while !self.record.is_empty() {
            parts.operands.push(self.typed()?);
        }
        let indices = &parts.operands[1..];
        if self.pointee(base)? != source || self.module().gep_result_type(source, indices).is_none() {
            return Err(self.record.error("the indices of a getelementptr do not fit its pointer"));
        }
        parts.ty = self.module().gep_type(source, base, indices);
        Ok(parts)
    }

    fn access(&mut self) -> Result<Parts> {
        let pointer = self.typed()?;
        let ty = self.pointee(pointer)?;
        let parts = match self.record.code {
            inst::LOAD => {
                // The type that is loaded, which old writers leave out.
                if self.record.rest.len() > 2 {
                    self.record.number()?;
                }
                Parts::new(Opcode::Load(self.record.align()?), ty, &[pointer])
            }
            inst::STORE => {
                let value = self.typed()?;
                Parts::new(Opcode::Store(self.record.align()?), Type::VOID, &[value, pointer])
            }
            inst::ATOMIC_RMW => {
                let value = self.value(ty)?;
                let op = self.record.item(RmwOp::ALL, "atomic operation")?;
                let volatile = self.record.number()?;
                let ordering = self.ordering()?;
                let opcode = Opcode::AtomicRmw { op, ordering, align: Align::NONE };
                return Ok(Parts::new(opcode, ty, &[pointer, value]).with_flags(volatile));
            }
            _ => {
                let operands = [pointer, self.typed()?, self.value(ty)?];
                let volatile = self.record.number()?;
                let success = self.ordering()?;
                let _scope = self.record.number()?;
                let opcode = Opcode::CmpXchg { success, failure: self.ordering()?, align: Align::NONE };
                let pair = self.module().struct_type(&[ty, Type::I1], false);
                return Ok(Parts::new(opcode, pair, &operands).with_flags(volatile & 1 | self.record.optional() << 1));
            }
        };
        Ok(parts.with_flags(self.record.optional()))
    }

    fn phi(&mut self) -> Result<Parts> {
        let mut parts = Parts::new(Opcode::Phi, self.ty()?, &[]);
        while !self.record.is_empty() {
            let distance = decode_signed(self.record.number()?);
            let number = (self.reader.values.len() as u32).wrapping_sub(distance as u32);
            parts.operands.push(self.numbered(number.into(), parts.ty)?);
            parts.incoming.push(self.block()?);
        }
        Ok(parts)
    }

    fn terminator(&mut self) -> Result<Parts> {
        let void = |opcode, operands: &[Value]| Parts::new(opcode, Type::VOID, operands);
        Ok(match (self.record.code, self.record.rest.len()) {
            (inst::RET, 0) => void(Opcode::Ret, &[]),
            (inst::RET, _) => void(Opcode::Ret, &[self.typed()?]),
            (inst::BR, 1) => void(Opcode::Br, &[self.block()?.into()]),
            (inst::BR, _) => {
                let if_true = self.block()?;
                let if_false = self.block()?;
                void(Opcode::Br, &[self.value(Type::I1)?, if_true.into(), if_false.into()])
            }
            (inst::SWITCH, _) => {
                let ty = self.ty()?;
                let mut parts = void(Opcode::Switch, &[self.value(ty)?, self.block()?.into()]);
                while !self.record.is_empty() {
                    parts.operands.extend([self.record.item(&self.reader.values, "value")?, self.block()?.into()]);
                }
                parts
            }
            _ => void(Opcode::Unreachable, &[]),
        })
    }
}
