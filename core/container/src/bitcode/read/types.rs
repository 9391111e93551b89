//! Reads the table of types.

use diagnostics::limits::{NESTING, VECTOR_LANES};
use ir::{Type, TypeData};

use super::Reader;
use super::record::Record;
use crate::bitcode::codes::types;
use crate::error::{ReadError, Result};

pub fn too_deep(record: &Record) -> ReadError {
    record.past_limit(NESTING as usize, "levels of nesting")
}

impl Reader<'_> {
    pub(super) fn ty(&self, record: &mut Record) -> Result<Type> {
        record.item(&self.types, "type")
    }

    /// `ty`, if memory can hold a value of it.
    pub(super) fn storable(&self, ty: Type, record: &Record) -> Result<Type> {
        match self.module[ty] {
            TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Function { .. } => {
                Err(record.error("a type that has no values stands where one is needed"))
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn storable_type(&self, record: &mut Record) -> Result<Type> {
        self.storable(self.ty(record)?, record)
    }

    pub(super) fn types_block(&mut self) -> Result<()> {
        let mut name = String::new();
        // By type id, how many types it takes to spell each out. Sharing lets that grow exponentially.
        let mut weights: Vec<usize> = Vec::new();
        self.records(&mut |reader, record| {
            match record.code {
                types::COUNT => {}
                types::STRUCT_NAME => name = record.text(),
                _ => {
                    let ty = reader.type_record(record, &mut name)?;
                    let module = &reader.module;
                    if module.type_height(ty) >= NESTING {
                        return Err(too_deep(&record));
                    }
                    weights.resize(module.type_ids(), 1);
                    let mut weight = 1usize;
                    module.for_each_subtype(ty, |inner| weight = weight.saturating_add(weights[inner.index()]));
                    weights[ty.index()] = weight;
                    reader.bits.expand(weight.saturating_mul(size_of::<TypeData>()))?;
                    reader.types.push(ty);
                }
            }
            Ok(())
        })
    }

    fn type_record(&mut self, mut record: Record, name: &mut String) -> Result<Type> {
        let data = match record.code {
            types::INTEGER => match record.small()? {
                0 => return Err(record.error("an integer type has no bits")),
                bits @ 1..=64 => TypeData::Int(bits),
                _ => return Err(record.unsupported("an integer of more than 64 bits")),
            },
            types::POINTER => TypeData::Ptr { pointee: Some(self.ty(&mut record)?), space: record.optional() as u32 },
            types::ARRAY => TypeData::Array { len: record.small()?, element: self.storable_type(&mut record)? },
            types::VECTOR => match (record.small()?, self.ty(&mut record)?) {
                (len, _) if len > VECTOR_LANES => {
                    return Err(record.past_limit(VECTOR_LANES as usize, "elements in a vector"));
                }
                (len @ 1.., element) if self.module.bit_width(element).is_some() => TypeData::Vector { element, len },
                _ => return Err(record.error("a vector must hold at least one number")),
            },
            types::LITERAL_STRUCT | types::NAMED_STRUCT => {
                let packed = record.number()? != 0;
                let fields = self.type_list(record, Reader::storable_type)?;
                return Ok(match record.code {
                    types::LITERAL_STRUCT => self.module.struct_type(&fields, packed),
                    _ => self.module.add_struct(&std::mem::take(name), &fields, packed),
                });
            }
            types::OPAQUE => return Ok(self.module.add_opaque_struct(&std::mem::take(name))),
            types::FUNCTION => {
                if record.number()? != 0 {
                    return Err(record.unsupported("a variadic function"));
                }
                let result = self.ty(&mut record)?;
                let params = self.type_list(record, Reader::ty)?;
                return Ok(self.module.function_type(result, &params));
            }
            code => {
                return types::PLAIN
                    .iter()
                    .find(|row| row.0 == code)
                    .map(|row| row.1)
                    .ok_or_else(|| record.unknown("a type"));
            }
        };
        Ok(self.module.intern_type(data))
    }

    fn type_list(&self, mut record: Record, next: fn(&Self, &mut Record) -> Result<Type>) -> Result<Vec<Type>> {
        (0..record.rest.len()).map(|_| next(self, &mut record)).collect()
    }
}
