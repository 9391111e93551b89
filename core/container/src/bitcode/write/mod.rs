//! Writes a module as bitcode. Names of local values are left out, so the bytes do not depend on whether they were kept.
//!
//! Blocks and records come in the order and the place that DXC gives them, since readers were written against its output.

mod constants;
mod function;
mod metadata;
mod numbering;

use diagnostics::{Diagnostic, Span};
use ir::*;

use self::numbering::{Numbering, index_in};
use super::codes::*;
use crate::bitstream::BitWriter;

struct Writer<'m> {
    module: &'m Module,
    numbers: Numbering<'m>,
    bits: BitWriter,
    /// The fields of the record being built.
    record: Vec<u64>,
}

/// The module must verify, and be in the DXIL dialect.
pub(crate) fn write(module: &Module) -> Result<Vec<u8>, Diagnostic> {
    let bits = BitWriter::new(Vec::with_capacity(4096 + 12 * module.inst_count()));
    let mut writer = Writer { module, numbers: Numbering::of(module), bits, record: Vec::with_capacity(64) };
    writer.block(block::MODULE, Writer::module);
    match writer.numbers.unsupported {
        None => Ok(writer.bits.finish()),
        Some(what) => {
            Err(Diagnostic::unsupported(Span::NONE, format!("writing {what} as DXIL bitcode is not supported")))
        }
    }
}

impl Writer<'_> {
    fn block(&mut self, id: u32, contents: impl FnOnce(&mut Self)) {
        self.bits.enter_block(id);
        contents(self);
        self.bits.end_block();
    }

    /// Writes the fields gathered so far as a record.
    #[inline]
    fn finish_record(&mut self, code: u32) {
        self.bits.record(code, &self.record);
        self.record.clear();
    }

    fn text(&mut self, code: u32, fields: &[u64], text: &str) {
        self.bits.text_record(code, fields, &bytes_of_name(text));
    }

    fn module(&mut self) {
        let module = self.module;
        self.bits.record(module::VERSION, &[module::RELATIVE_OPERANDS]);
        if !self.numbers.attribute_lists.items.is_empty() {
            self.attributes();
        }
        self.block(block::TYPES, Writer::types);
        self.text(module::TRIPLE, &[], &module.triple);
        self.text(module::DATA_LAYOUT, &[], module.data_layout());
        let mut sections = Indexed::default();
        module.variables().chain(module.functions()).for_each(|global| self.global(global, &mut sections));
        self.constants(0);
        self.block(block::METADATA, Writer::metadata);
        self.block(block::METADATA, Writer::attachment_kinds);
        self.block(block::SYMBOLS, |writer| {
            for global in module.variables().chain(module.functions()).filter(|&global| !module.name(global).is_empty())
            {
                writer.text(symbol::VALUE, &[writer.numbers.value(global.into())], module.name(global));
            }
        });
        for func in module.functions().filter(|&func| !module.is_declaration(func)) {
            self.block(block::FUNCTION, |writer| writer.function(func));
        }
    }

    /// A group is the set of one slot, and a list names its groups.
    fn attributes(&mut self) {
        let mut groups: Indexed<(u64, AttrSet)> = Indexed::default();
        let mut lists: Vec<Vec<u64>> = Vec::new();
        for &list in &self.numbers.attribute_lists.items {
            let slots = [attribute::FUNCTION_SLOT].into_iter().chain(0..);
            let used = slots.zip(self.module.attr_sets(list)).filter(|(_, set)| !set.is_empty());
            lists.push(used.map(|(slot, &set)| index_in(&mut groups, (slot, set)) + 1).collect());
        }
        self.block(block::ATTRIBUTE_GROUPS, |writer| {
            for ((slot, set), id) in groups.items.into_iter().zip(1..) {
                writer.record.extend([id, slot]);
                writer.module[set].iter().for_each(|&attr| writer.attribute(attr));
                writer.finish_record(attribute::GROUP);
            }
        });
        self.block(block::ATTRIBUTE_LISTS, |writer| {
            lists.iter().for_each(|list| writer.bits.record(attribute::LIST, list))
        });
    }

    fn attribute(&mut self, attr: Attr) {
        let module = self.module;
        match (attr, attribute_code(&module[attr.key()])) {
            (Attr::Quoted(key, value), _) => {
                let has_value = !module[value].is_empty();
                self.record.push(if has_value { attribute::KEY_AND_VALUE } else { attribute::KEY });
                for text in [key].into_iter().chain(has_value.then_some(value)) {
                    self.record.extend(bytes_of_name(&module[text]).iter().map(|&byte| u64::from(byte)).chain([0]));
                }
            }
            (Attr::Flag(_), Some(code)) => self.record.extend([attribute::FLAG, code]),
            (Attr::Arguments(_, text), Some(code)) if let Ok(number) = module[text].parse() => {
                self.record.extend([attribute::NUMBER, code, number]);
            }
            _ => self.numbers.unsupported = Some("an attribute that LLVM 3.7 lacks"),
        }
    }

    fn types(&mut self) {
        let module = self.module;
        self.bits.record(types::COUNT, &[self.numbers.types.items.len() as u64]);
        for index in 0..self.numbers.types.items.len() {
            let ty = self.numbers.types.items[index];
            if let Some(name) = module.struct_name(ty) {
                self.text(types::STRUCT_NAME, &[], name);
            }
            let (code, before, after) = match module[ty] {
                TypeData::Int(bits) => (types::INTEGER, Some(bits), None),
                TypeData::Ptr { space, pointee: Some(_) } => (types::POINTER, None, Some(space)),
                TypeData::Vector { len, .. } => (types::VECTOR, Some(len), None),
                TypeData::Array { len, .. } => (types::ARRAY, Some(len), None),
                TypeData::Struct { packed, .. } => (types::LITERAL_STRUCT, Some(packed.into()), None),
                TypeData::Named(_) if module.struct_body(ty).is_none() => (types::OPAQUE, Some(0), None),
                TypeData::Named(_) => (types::NAMED_STRUCT, Some(module.is_packed(ty).into()), None),
                // No function is variadic.
                TypeData::Function { .. } => (types::FUNCTION, Some(0), None),
                _ if let Some(plain) = types::PLAIN.iter().find(|row| row.1 == ty) => (plain.0, None, None),
                _ => return self.numbers.unsupported = Some("an opaque pointer or a target type"),
            };
            self.record.extend(before.map(u64::from));
            module.for_each_subtype(ty, |inner| self.record.push(self.numbers.ty(inner)));
            self.record.extend(after.map(u64::from));
            self.finish_record(code);
        }
    }

    fn calling_convention(&self, func: Func) -> u64 {
        let Some(name) = self.module.props(func).calling_convention else { return 0 };
        CALLING_CONVENTIONS.iter().find(|row| row.1 == &self.module[name]).map_or(0, |row| row.0)
    }

    fn global(&mut self, global: Global, sections: &mut Indexed<Symbol>) {
        let module = self.module;
        let props = self.module.props(global);
        let section = props.section.map_or(0, |name| {
            if sections.insert(name) {
                self.text(module::SECTION_NAME, &[], &module[name]);
            }
            index_in(sections, name) + 1
        });
        let ty = self.numbers.ty(module.value_type(global));
        let linkage = LINKAGES.iter().find(|row| row.1 == props.linkage).map_or(0, |row| row.0);
        let unnamed_addr = u64::from(props.unnamed_addr == Some(UnnamedAddr::Global));
        let placement = [props.align.0.into(), section, props.visibility as u64, 0, unnamed_addr];
        if module.is_function(global) {
            let attributes = self.numbers.attribute_list(module.attrs(global));
            self.record.extend([
                ty,
                self.calling_convention(global),
                module.is_declaration(global).into(),
                linkage,
                attributes,
            ]);
            // Nothing has a prologue, DLL storage, a comdat, a prefix or a personality.
            self.record.extend(placement.into_iter().chain([0; 5]));
            self.finish_record(module::FUNCTION);
        } else {
            let kind =
                u64::from(module.address_space_of(global)) << 2 | module::EXPLICIT_TYPE | u64::from(props.constant);
            let initializer = module.initializer(global).map_or(0, |value| self.numbers.value(value) + 1);
            self.record.extend([ty, kind, initializer, linkage]);
            self.record.extend(placement.into_iter().chain([props.externally_initialized.into(), 0, 0]));
            // The fields after the section are left out when all have their defaults.
            if self.record[6..].iter().all(|&field| field == 0) {
                self.record.truncate(6);
            }
            self.finish_record(module::VARIABLE);
        }
    }
}
