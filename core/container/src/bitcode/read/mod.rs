//! Reads bitcode into a module. Every number in it is checked before it is used; types are left to the verifier.

mod constants;
mod function;
mod instruction;
mod metadata;
pub(super) mod record;
mod types;

use std::collections::VecDeque;

use diagnostics::Span;
use ir::*;
use rustc_hash::FxHashMap;

use self::record::Record;
use super::codes::*;
use crate::bitstream::{BitReader, Entry};
use crate::bytes::Cursor;
use crate::error::Result;

struct Reader<'a> {
    bits: BitReader<'a>,
    module: Module,
    types: Vec<Type>,
    /// The module's values, then those of the function being read.
    values: Vec<Value>,
    metadata: Vec<Md>,
    attachment_kinds: FxHashMap<u64, String>,
    attribute_groups: FxHashMap<u64, (u64, AttrSet)>,
    attribute_lists: Vec<AttrList>,
    sections: Vec<Symbol>,
    /// Variables, each with the number of a constant that is read later.
    initializers: Vec<(Global, u64)>,
    /// The functions whose bodies are yet to come, in order.
    bodiless: VecDeque<Func>,
}

pub(crate) fn read(bitcode: Cursor) -> Result<Module> {
    let mut reader = Reader {
        bits: BitReader::new(bitcode)?,
        module: Module::new(Dialect::Dxil37),
        types: Vec::new(),
        values: Vec::new(),
        metadata: Vec::new(),
        attachment_kinds: FxHashMap::default(),
        attribute_groups: FxHashMap::default(),
        attribute_lists: vec![AttrList::EMPTY],
        sections: Vec::new(),
        initializers: Vec::new(),
        bodiless: VecDeque::new(),
    };
    while reader.bits.next(&mut Vec::new())? != Entry::Block(block::MODULE) {
        reader.bits.skip_block();
    }
    reader.module_block()?;
    Ok(reader.module)
}

impl Reader<'_> {
    /// Reads the rest of a block that holds only records.
    fn records(&mut self, each: &mut dyn FnMut(&mut Self, Record) -> Result<()>) -> Result<()> {
        let mut fields = Vec::new();
        while let Some(code) = self.bits.next_record(&mut fields)? {
            each(self, self.record(code, &fields))?;
        }
        Ok(())
    }

    fn record<'f>(&self, code: u32, fields: &'f [u64]) -> Record<'f> {
        Record { code, rest: fields, offset: self.bits.offset() }
    }

    fn module_block(&mut self) -> Result<()> {
        let mut fields = Vec::new();
        loop {
            match self.bits.next(&mut fields)? {
                Entry::Block(block::ATTRIBUTE_GROUPS) => self.records(&mut Reader::attribute_group)?,
                Entry::Block(block::ATTRIBUTE_LISTS) => self.records(&mut Reader::attribute_list)?,
                Entry::Block(block::TYPES) => self.types_block()?,
                Entry::Block(block::CONSTANTS) => self.constants_block()?,
                Entry::Block(block::METADATA) => self.metadata_block()?,
                Entry::Block(block::SYMBOLS) => self.symbols_block(&[])?,
                Entry::Block(block::FUNCTION) => self.function_block()?,
                Entry::Block(_) => self.bits.skip_block(),
                Entry::Record(code) => self.module_record(self.record(code, &fields))?,
                Entry::End if self.bodiless.is_empty() => break,
                Entry::End => return Err(self.bits.error("a function's body is missing")),
            }
        }
        let end = self.record(0, &[]);
        for &(variable, number) in &self.initializers {
            self.module.set_initializer(variable, Some(end.lookup(&self.values, number, "constant")?));
        }
        Ok(())
    }

    fn module_record(&mut self, record: Record) -> Result<()> {
        match record.code {
            module::VERSION if record.rest != [module::RELATIVE_OPERANDS] => {
                return Err(record.unsupported("bitcode from an LLVM other than 3.7"));
            }
            module::TRIPLE => self.module.triple = record.text(),
            module::DATA_LAYOUT => {
                // Every type is measured again.
                self.bits.expand(record.rest.len().saturating_mul(self.types.len()))?;
                self.module.set_data_layout(&record.text());
            }
            module::SECTION_NAME => self.sections.push(self.module.symbol(&record.text())),
            module::VARIABLE => self.variable(record)?,
            module::FUNCTION => self.function_header(record)?,
            module::ALIAS | module::OLD_ALIAS => return Err(record.unsupported("an alias")),
            _ => {}
        }
        Ok(())
    }

    fn variable(&mut self, mut record: Record) -> Result<()> {
        let stated = self.ty(&mut record)?;
        let kind = record.small()?;
        let (ty, space) = match self.module[stated] {
            _ if u64::from(kind) & module::EXPLICIT_TYPE != 0 => (stated, kind >> 2),
            TypeData::Ptr { space, pointee: Some(pointee) } => (pointee, space),
            _ => return Err(record.error("a variable's address is not a pointer")),
        };
        let variable = self.module.add_variable("", self.storable(ty, &record)?, space, Span::NONE);
        self.initializers.extend(record.number()?.checked_sub(1).map(|number| (variable, number)));
        let linkage = record.number()?;
        let props = self.props(linkage, &mut record)?;
        let externally_initialized = record.optional() != 0;
        self.module.set_props(variable, GlobalProps { constant: kind & 1 != 0, externally_initialized, ..props });
        self.values.push(variable.into());
        Ok(())
    }

    fn function_header(&mut self, mut record: Record) -> Result<()> {
        let stated = self.ty(&mut record)?;
        let ty = self.module.pointee(stated).unwrap_or(stated);
        let TypeData::Function { params, .. } = self.module[ty] else {
            return Err(record.error("a function's type is not a function type"));
        };
        self.bits.expand(params.len() * size_of::<[Value; 4]>())?;
        let func = self.module.add_function("", ty, Span::NONE);
        let calling_convention = match record.number()? {
            0 => None,
            code if let Some(row) = CALLING_CONVENTIONS.iter().find(|row| row.0 == code) => {
                Some(self.module.symbol(row.1))
            }
            code => return Err(record.unsupported(&format!("calling convention {code}"))),
        };
        if record.number()? == 0 {
            self.bodiless.push_back(func);
        }
        let linkage = record.number()?;
        self.module.set_attrs(func, record.item(&self.attribute_lists, "attribute list")?);
        self.module.set_props(func, GlobalProps { calling_convention, ..self.props(linkage, &mut record)? });
        self.values.push(func.into());
        Ok(())
    }

    /// The fields that variables and functions share.
    fn props(&self, linkage: u64, record: &mut Record) -> Result<GlobalProps> {
        let linkage = LINKAGES.iter().find(|row| row.0 == linkage).ok_or_else(|| record.missing("linkage", linkage))?.1;
        let align = record.align()?;
        let section = record.number()?.checked_sub(1).map(|index| record.lookup(&self.sections, index, "section"));
        let [visibility, thread_local_or_collector, unnamed_addr] = [(); 3].map(|()| record.optional());
        if thread_local_or_collector != 0 {
            return Err(record.unsupported("thread-local storage or a garbage collector"));
        }
        Ok(GlobalProps {
            linkage,
            align,
            section: section.transpose()?,
            visibility: record.lookup(&VISIBILITIES, visibility, "visibility")?,
            unnamed_addr: (unnamed_addr != 0).then_some(UnnamedAddr::Global),
            ..GlobalProps::default()
        })
    }

    fn attribute_group(&mut self, mut record: Record) -> Result<()> {
        let id = record.number()?;
        let slot = record.number()?;
        let mut attrs = Vec::new();
        while !record.is_empty() {
            attrs.push(match record.number()? {
                form @ (attribute::FLAG | attribute::NUMBER) => {
                    let code = record.number()?;
                    let name = record.lookup(&ATTRIBUTES, code.wrapping_sub(1), "attribute")?;
                    match form {
                        attribute::FLAG => self.module.attr(name),
                        _ => self.module.attr(&format!("{name}({})", record.number()?)),
                    }
                }
                attribute::KEY => self.module.quoted_attr(&record.terminated_text()?, ""),
                attribute::KEY_AND_VALUE => {
                    self.module.quoted_attr(&record.terminated_text()?, &record.terminated_text()?)
                }
                form => return Err(record.missing("attribute form", form)),
            });
        }
        self.attribute_groups.insert(id, (slot, self.module.attr_set(&attrs)));
        Ok(())
    }

    fn attribute_list(&mut self, record: Record) -> Result<()> {
        if record.code != attribute::LIST {
            return Err(record.unknown("an attribute list"));
        }
        let mut sets = Vec::new();
        for id in record.rest {
            let &(slot, set) = self.attribute_groups.get(id).ok_or_else(|| record.missing("attribute group", *id))?;
            // The function's slot wraps around to the front, which is where the IR has it.
            let index = (slot as u32).wrapping_add(1) as usize;
            self.bits.expand(index.saturating_mul(size_of::<[AttrSet; 2]>()))?;
            sets.resize(sets.len().max(index + 1), AttrSet::EMPTY);
            sets[index] = set;
        }
        self.attribute_lists.push(self.module.attr_list(&sets));
        Ok(())
    }

    fn symbols_block(&mut self, blocks: &[Block]) -> Result<()> {
        self.records(&mut |reader, mut record| {
            let value = match record.code {
                symbol::VALUE => record.item(&reader.values, "value")?,
                symbol::BLOCK => record.item(blocks, "block")?.into(),
                _ => return Ok(()),
            };
            reader.module.set_name(value, &record.text());
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitcode::codes;
    use crate::bitstream::BitWriter;

    /// The refusal of a module whose contents `write` gives.
    fn refusal(write: &dyn Fn(&mut BitWriter)) -> String {
        let mut bits = BitWriter::new(Vec::new());
        bits.enter_block(block::MODULE);
        write(&mut bits);
        bits.end_block();
        read(Cursor::new(&bits.finish())).err().unwrap().report("it").message
    }

    #[test]
    fn a_few_bits_cannot_ask_for_much() {
        let huge_vector = refusal(&|bits| {
            bits.enter_block(block::TYPES);
            bits.record(codes::types::INTEGER, &[32]);
            bits.record(codes::types::VECTOR, &[1 << 30, 0]);
            bits.end_block();
        });
        assert!(huge_vector.ends_with("limit of 1024 elements in a vector"), "{huge_vector}");
        let empty_records = refusal(&|bits| (0..4 << 20).for_each(|_| bits.record(0, &[])));
        assert!(empty_records.ends_with("limit of 268435456 bytes"), "{empty_records}");
    }
}
