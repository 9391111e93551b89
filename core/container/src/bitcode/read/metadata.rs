//! Reads the module's metadata, whose nodes may refer to later ones and form cycles.

use diagnostics::limits::IR_LIST_LENGTH;
use ir::{Md, Module};

use super::Reader;
use super::record::Record;
use crate::bitcode::codes::metadata;
use crate::bitcode::debug_info;
use crate::error::Result;

/// The metadata of the module, by number. A node that is named before it is read gets its identity early.
struct Slots(Vec<Option<Md>>);

impl Slots {
    /// What a field names that holds one more than a number, or 0 for `null`.
    fn get(&mut self, module: &mut Module, field: u64, record: &Record) -> Result<Option<Md>> {
        let Some(number) = field.checked_sub(1) else { return Ok(None) };
        record.lookup(&self.0, number, "metadata")?;
        Ok(Some(*self.0[number as usize].get_or_insert_with(|| module.reserve_node())))
    }
}

impl Reader<'_> {
    pub(super) fn metadata_block(&mut self) -> Result<()> {
        let mut slots = Slots(Vec::new());
        let mut nodes = Vec::new();
        let mut named = Vec::new();
        let mut name = String::new();
        self.records(&mut |reader, mut record| {
            match record.code {
                metadata::STRING => slots.0.push(Some(reader.module.md_string(&record.text()))),
                metadata::VALUE => {
                    reader.ty(&mut record)?;
                    slots.0.push(Some(reader.module.md_value(record.item(&reader.values, "value")?)));
                }
                metadata::NAME => name = record.text(),
                metadata::NAMED_NODE => named.push((std::mem::take(&mut name), record.save())),
                metadata::KIND => _ = reader.attachment_kinds.insert(record.number()?, record.text()),
                _ => {
                    nodes.push((reader.metadata.len() + slots.0.len(), record.save()));
                    slots.0.push(None);
                }
            }
            Ok(())
        })?;

        self.bits.expand(size_of_val(&self.metadata[..]))?;
        slots.0.splice(..0, self.metadata.drain(..).map(Some));
        for (number, record) in &nodes {
            slots.0[*number] = Some(self.node(record.get(), *number, &mut slots)?);
        }
        self.metadata = slots.0.into_iter().flatten().collect();
        for (name, record) in named {
            let mut record = record.get();
            if self.module.all_named_metadata().len() == IR_LIST_LENGTH {
                return Err(record.past_limit(IR_LIST_LENGTH, "metadata names"));
            }
            let operands =
                (0..record.rest.len()).map(|_| self.metadata_node(&mut record)).collect::<Result<Vec<Md>>>()?;
            self.module.set_named_metadata(&name, &operands);
        }
        Ok(())
    }

    /// The node that the next field names, where a string or a value may not stand.
    pub(super) fn metadata_node(&self, record: &mut Record) -> Result<Md> {
        let md = record.item(&self.metadata, "metadata")?;
        match self.module[md] {
            ir::Metadata::Node { .. } | ir::Metadata::Special { .. } => Ok(md),
            _ => Err(record.error("expected a metadata node")),
        }
    }

    fn node(&mut self, record: Record, number: usize, slots: &mut Slots) -> Result<Md> {
        let module = &mut self.module;
        let identity = |module: &mut Module, slots: &Slots, distinct: bool| {
            slots.0[number].or_else(|| distinct.then(|| module.reserve_node()))
        };
        if matches!(record.code, metadata::NODE | metadata::DISTINCT_NODE) {
            let operands =
                record.rest.iter().map(|&field| slots.get(module, field, &record)).collect::<Result<Vec<_>>>()?;
            let distinct = record.code == metadata::DISTINCT_NODE;
            let Some(node) = identity(module, slots, distinct) else { return Ok(module.md_node(&operands)) };
            module.define_node(node, &operands, distinct);
            Ok(node)
        } else {
            let (kind, fields) =
                debug_info::decode(module, record, &mut |module, field| slots.get(module, field, &record))?;
            let distinct = record.rest.first().is_some_and(|first| first & 1 != 0);
            let Some(node) = identity(module, slots, distinct) else { return Ok(module.md_special(kind, &fields)) };
            module.define_special(node, kind, &fields, distinct);
            Ok(node)
        }
    }
}
