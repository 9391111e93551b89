//! Reads a function's body, with its names, debug locations and attachments.

use diagnostics::Span;
use ir::*;
use rustc_hash::FxHashMap;

use super::Reader;
use super::record::Record;
use crate::bitcode::codes::{block, inst, metadata};
use crate::bitcode::debug_info;
use crate::bitstream::Entry;
use crate::error::Result;

/// About what a block takes in memory, with the analyses that verify it.
const BLOCK_BYTES: usize = 256;

#[derive(Default)]
pub struct Body {
    pub blocks: Vec<Block>,
    /// The index of the block that is being filled.
    current: usize,
    insts: Vec<Inst>,
    /// Stand-ins for values that are used before they are read, by number.
    pub placeholders: FxHashMap<u64, Value>,
    /// The number of the value in each piece of the function's own metadata.
    local_metadata: Vec<u64>,
    /// The operands that are metadata: an instruction, an index and a number. They may hold values read later.
    pub metadata_operands: Vec<(usize, usize, u64)>,
    location: Option<Md>,
}

impl Body {
    /// The place of the instruction that is being read.
    pub fn next_index(&self) -> usize {
        self.insts.len()
    }
}

impl Reader<'_> {
    pub(super) fn function_block(&mut self) -> Result<()> {
        let func = self.bodiless.pop_front().ok_or_else(|| self.bits.error("a body belongs to no function"))?;
        let module_values = self.values.len();
        self.values.extend(self.module.args(func).map(Value::Arg));
        let mut body = Body::default();
        let mut fields = Vec::new();
        loop {
            match self.bits.next(&mut fields)? {
                Entry::Block(block::CONSTANTS) => self.constants_block()?,
                Entry::Block(block::SYMBOLS) => self.symbols_block(&body.blocks)?,
                Entry::Block(block::METADATA) => self.records(&mut |reader, mut record| {
                    reader.ty(&mut record)?;
                    body.local_metadata.push(record.number()?);
                    Ok(())
                })?,
                Entry::Block(block::ATTACHMENTS) => {
                    self.records(&mut |reader, record| reader.attachments(func, &body, record))?
                }
                Entry::Block(_) => self.bits.skip_block(),
                Entry::Record(code) => self.body_record(func, &mut body, self.record(code, &fields))?,
                Entry::End => break,
            }
        }
        self.finish_body(body)?;
        self.values.truncate(module_values);
        Ok(())
    }

    fn body_record(&mut self, func: Func, body: &mut Body, mut record: Record) -> Result<()> {
        match record.code {
            inst::DECLARE_BLOCKS => {
                let count = record.number()?;
                if !body.blocks.is_empty() {
                    return Err(record.error("a function declares its blocks twice"));
                }
                self.bits.expect_items(count, BLOCK_BYTES)?;
                body.blocks = (0..count).map(|_| self.module.add_block(func, "")).collect();
            }
            inst::LOCATION | inst::SAME_LOCATION => {
                if record.code == inst::LOCATION {
                    body.location = self.location(record)?;
                }
                let &inst =
                    body.insts.last().ok_or_else(|| record.error("a debug location precedes all instructions"))?;
                self.module.set_attachment(inst, "dbg", body.location);
            }
            _ => {
                let &block =
                    body.blocks.get(body.current).ok_or_else(|| record.error("an instruction is in no block"))?;
                let parts = self.instruction(body, record)?;
                let mut builder = self.module.build_at_end(block, Span::NONE);
                let inst = match parts.opcode {
                    Opcode::Phi => {
                        builder.phi(parts.ty, &parts.operands.iter().copied().zip(parts.incoming).collect::<Vec<_>>())
                    }
                    opcode => builder.with_flags(parts.flags).inst(opcode, parts.ty, &parts.operands),
                };
                body.insts.push(inst);
                body.current += usize::from(parts.opcode.is_terminator());
                if parts.ty != Type::VOID {
                    self.define(body, inst, &record)?;
                }
            }
        }
        Ok(())
    }

    fn define(&mut self, body: &mut Body, inst: Inst, record: &Record) -> Result<()> {
        if let Some(placeholder) = body.placeholders.remove(&(self.values.len() as u64)) {
            if self.module.type_of(placeholder) != self.module.type_of(inst) {
                return Err(record.error("a value was used with another type than it has"));
            }
            self.module.replace_all_uses(placeholder, inst);
        }
        self.values.push(inst.into());
        Ok(())
    }

    fn location(&mut self, mut record: Record) -> Result<Option<Md>> {
        let [line, column, scope, inlined_at] = [(); 4].map(|()| record.optional());
        let Some(scope) = scope.checked_sub(1) else { return Ok(None) };
        let node = Record { code: metadata::LOCATION, rest: &[0, line, column, scope, inlined_at], ..record };
        let (kind, fields) = debug_info::decode(&mut self.module, node, &mut |_, field| {
            field.checked_sub(1).map(|number| record.lookup(&self.metadata, number, "metadata")).transpose()
        })?;
        Ok(Some(self.module.md_special(kind, &fields)))
    }

    /// Pairs of a kind and a node, after the index of an instruction unless they are the function's own.
    fn attachments(&mut self, func: Func, body: &Body, mut record: Record) -> Result<()> {
        let inst = if record.rest.len() % 2 == 1 { Some(record.item(&body.insts, "instruction")?) } else { None };
        while !record.is_empty() {
            let kind = record.number()?;
            let node = self.metadata_node(&mut record)?;
            let kind = self.attachment_kinds.get(&kind).ok_or_else(|| record.missing("kind of metadata", kind))?;
            // Each attachment copies the list of those before it.
            let earlier = inst.map_or(self.module.global_attachments(func), |inst| self.module.attachments(inst));
            self.bits.expand(kind.len() + 4 * size_of_val(earlier))?;
            match inst {
                Some(inst) => self.module.set_attachment(inst, kind, Some(node)),
                None => self.module.set_global_attachment(func, kind, Some(node)),
            }
        }
        Ok(())
    }

    fn finish_body(&mut self, body: Body) -> Result<()> {
        let end = self.record(0, &[]);
        if body.blocks.is_empty() || body.current < body.blocks.len() {
            return Err(end.error("a function ends before its last block does"));
        }
        if let Some(&number) = body.placeholders.keys().min() {
            return Err(end.missing("value", number));
        }
        for (inst, index, number) in body.metadata_operands {
            let md = match number.checked_sub(self.metadata.len() as u64) {
                None => self.metadata[number as usize],
                Some(local) => {
                    let number = end.lookup(&body.local_metadata, local, "local metadata")?;
                    self.module.md_value(end.lookup(&self.values, number, "value")?)
                }
            };
            self.module.set_operand(body.insts[inst], index, md);
        }
        Ok(())
    }
}
