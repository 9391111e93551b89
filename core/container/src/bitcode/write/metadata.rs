//! Writes metadata: the module's nodes, a function's local values, and attachments with their kinds.

use ir::{Inst, Metadata, Value};

use super::Writer;
use super::numbering::Location;
use crate::bitcode::codes::metadata;
use crate::bitcode::debug_info;

impl Writer<'_> {
    pub(super) fn metadata(&mut self) {
        let module = self.module;
        for index in 0..self.numbers.metadata.items.len() {
            match self.numbers.metadata.items[index] {
                Metadata::String(text) => self.text(metadata::STRING, &[], &module[text]),
                Metadata::Value(value) => self.value_as_metadata(value),
                Metadata::Node { operands, distinct } => {
                    self.record.extend(module[operands].iter().map(|&operand| self.numbers.optional_metadata(operand)));
                    self.finish_record(if distinct { metadata::DISTINCT_NODE } else { metadata::NODE });
                }
                Metadata::Special { kind, fields, distinct } => {
                    let number = |field| self.numbers.field(field);
                    match debug_info::encode(
                        module,
                        &module[kind],
                        &module[fields],
                        distinct,
                        &number,
                        &mut self.record,
                    ) {
                        Some(code) => self.finish_record(code),
                        None => return self.numbers.unsupported = Some("debug information that LLVM 3.7 lacks"),
                    }
                }
            }
        }
        for named in module.all_named_metadata().iter() {
            self.text(metadata::NAME, &[], &module[named.name]);
            self.record.extend(named.operands.iter().map(|&node| self.numbers.value(node.into())));
            self.finish_record(metadata::NAMED_NODE);
        }
    }

    pub(super) fn local_metadata(&mut self) {
        for index in 0..self.numbers.local_metadata.items.len() {
            self.value_as_metadata(self.numbers.local_metadata.items[index]);
        }
    }

    fn value_as_metadata(&mut self, value: Value) {
        self.bits.record(metadata::VALUE, &[self.numbers.ty(self.module.type_of(value)), self.numbers.value(value)]);
    }

    pub(super) fn attachment_kinds(&mut self) {
        let module = self.module;
        let others = self.numbers.attachment_kinds.items.clone().into_iter().map(|kind| &module[kind]);
        for (kind, number) in metadata::FIXED_KINDS.into_iter().chain(others).zip(0..) {
            self.text(metadata::KIND, &[number], kind);
        }
    }

    /// `position` is the instruction's index in its function.
    pub(super) fn attachments(&mut self, inst: Inst, position: u64) {
        let module = self.module;
        let has_location = Location::of(module, inst).is_some();
        self.record.push(position);
        for &(kind, node) in
            module.attachments(inst).iter().filter(|(kind, _)| !has_location || &module[*kind] != "dbg")
        {
            self.record.extend([self.numbers.attachment_kind(kind), self.numbers.value(node.into())]);
        }
        self.finish_record(metadata::ATTACHMENT);
    }
}
