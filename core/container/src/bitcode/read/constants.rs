//! Reads a block of constants, which may refer to later ones.

use diagnostics::limits::NESTING;
use ir::{CastOp, Flags, Opcode, Type, TypeData, Value};

use super::Reader;
use super::record::{Record, SavedRecord};
use super::types::too_deep;
use crate::bitcode::codes::{constant, decode_signed};
use crate::error::Result;

/// A constant, with the size of the tree that it is when spelled out.
#[derive(Clone, Copy)]
struct Built {
    value: Value,
    height: u32,
    weight: usize,
}

struct Pool<'p> {
    records: &'p [(Type, SavedRecord)],
    built: Vec<Option<Built>>,
    /// How many constants are waiting for their parts. A cycle makes it run over.
    depth: u32,
}

impl Reader<'_> {
    pub(super) fn constants_block(&mut self) -> Result<()> {
        let mut ty = Type::I32;
        let mut records = Vec::new();
        self.records(&mut |reader, mut record| {
            match record.code {
                constant::SET_TYPE => ty = reader.storable_type(&mut record)?,
                _ => records.push((ty, record.save())),
            }
            Ok(())
        })?;
        let mut pool = Pool { records: &records, built: vec![None; records.len()], depth: 0 };
        for ((_, record), number) in records.iter().zip(self.values.len() as u64..) {
            self.constant(&mut pool, number, &record.get())?;
        }
        self.values.extend(pool.built.iter().flatten().map(|built| built.value));
        Ok(())
    }

    fn constant(&mut self, pool: &mut Pool, number: u64, user: &Record) -> Result<Built> {
        let Some(index) = number.checked_sub(self.values.len() as u64) else {
            return match self.values[number as usize] {
                value if value.is_constant() => Ok(Built { value, height: 0, weight: 1 }),
                _ => Err(user.missing("constant", number)),
            };
        };
        if let Some(built) = user.lookup(&pool.built, index, "constant")? {
            return Ok(built);
        }
        let (ty, record) = &pool.records[index as usize];
        let record = record.get();
        let mut parts = Vec::new();
        let mut height = 0;
        let mut weight = record.rest.len() + 1;
        pool.depth += 1;
        for &number in part_numbers(record) {
            if pool.depth >= NESTING {
                return Err(too_deep(&record));
            }
            let part = self.constant(pool, number, &record)?;
            height = height.max(part.height + 1);
            weight = weight.saturating_add(part.weight);
            parts.push(part.value);
        }
        pool.depth -= 1;
        if height >= NESTING {
            return Err(too_deep(&record));
        }
        self.bits.expand(weight.saturating_mul(size_of::<Value>()))?;
        let built = Built { value: self.build_constant(*ty, record, parts)?, height, weight };
        pool.built[index as usize] = Some(built);
        Ok(built)
    }

    fn build_constant(&mut self, ty: Type, mut record: Record, mut parts: Vec<Value>) -> Result<Value> {
        let module = &mut self.module;
        let value = match (record.code, module[ty]) {
            (constant::NULL, _) => Some(module.zero(ty)),
            (constant::UNDEF, _) => Some(module.undef(ty)),
            (constant::INTEGER, TypeData::Int(_)) => Some(module.const_int(ty, decode_signed(record.number()?))),
            (constant::FLOAT, TypeData::Float(_)) => Some(module.const_bits(ty, record.number()?)),
            (constant::INTEGER | constant::FLOAT, _) => None,
            (constant::AGGREGATE | constant::DATA | constant::STRING | constant::C_STRING, _) => {
                let element = module.member_type(ty, 0).filter(|&element| module.bit_width(element).is_some());
                if let Some(element) = element.filter(|_| record.code != constant::AGGREGATE) {
                    let numbers = record.rest.iter().chain((record.code == constant::C_STRING).then_some(&0));
                    parts.extend(numbers.map(|&bits| module.const_bits(element, bits)));
                }
                let fits = parts.len() == module.member_count(ty) as usize
                    && parts
                        .iter()
                        .zip(0..)
                        .all(|(&part, index)| module.member_type(ty, index) == Some(module.type_of(part)));
                (fits && !parts.is_empty()).then(|| module.const_aggregate(ty, &parts))
            }
            (constant::CAST, _) => {
                let op = record.item(CastOp::ALL, "cast")?;
                (parts.len() == 1).then(|| module.const_cast(op, parts[0], ty))
            }
            (constant::GEP | constant::INBOUNDS_GEP, _) => {
                let flags = if record.code == constant::GEP { Flags::empty() } else { Flags::INBOUNDS };
                let source = parts.first().and_then(|&base| module.pointee(module.type_of(base)));
                let source = source.filter(|&source| module.gep_result_type(source, &parts[1..]).is_some());
                source.map(|source| module.const_expr(Opcode::Gep { source }, flags, ty, &parts))
            }
            _ => return Err(record.unknown("a constant")),
        };
        value.ok_or_else(|| record.error("a constant does not fit its type"))
    }
}

/// The numbers of the constants that a record is made of.
fn part_numbers<'r>(record: Record<'r>) -> impl Iterator<Item = &'r u64> {
    let (fields, step) = match record.code {
        constant::AGGREGATE => (record.rest, 1),
        // Each operand follows its type, and one field may precede them all.
        constant::CAST | constant::GEP | constant::INBOUNDS_GEP => {
            (record.rest.get(record.rest.len() % 2 + 1..).unwrap_or(&[]), 2)
        }
        _ => (&[][..], 1),
    };
    fields.iter().step_by(step)
}
