//! A whole module: its header, types, globals, functions, attribute groups and metadata.

use smallvec::SmallVec;

use super::{Line, PrintOptions, Printer, is_debug_record};
use crate::text::OLD_LABEL_PREFIX;
use crate::*;

/// Where LLVM starts the comment that lists a block's predecessors.
const PREDECESSORS_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn write_module(&mut self, options: PrintOptions<'_>) {
        let module = self.module;
        self.write_header();
        self.write_structs();
        self.write_section(module.variables(), Self::write_variable);
        for func in module.functions().filter(|&func| !is_debug_record(module, func)) {
            if self.is_full() {
                return;
            }
            self.end_line(Line::Other);
            self.write_function(func, options);
        }
        self.write_section(0..self.numbering.groups.items.len(), |printer, number| {
            printer.write(&format!("attributes #{number} = {{"));
            printer.write_attrs(&module[printer.numbering.groups.items[number]]);
            printer.write(" }");
            printer.end_line(Line::Other);
        });
        self.write_all_metadata();
    }

    /// Writes the items after a blank line, if there are any.
    fn write_section<T>(&mut self, items: impl Iterator<Item = T>, mut write_item: impl FnMut(&mut Self, T)) {
        for (index, item) in items.enumerate() {
            if self.is_full() {
                return;
            }
            if index == 0 {
                self.end_line(Line::Other);
            }
            write_item(self, item);
        }
    }

    fn write_header(&mut self) {
        let module = self.module;
        let is_modern = module.dialect() == Dialect::Llvm22;
        if is_modern && !module.id.is_empty() && !module.id.contains(['\n', '\r']) {
            self.write(&format!("; ModuleID = '{}'", module.id));
            self.end_line(Line::Other);
        }
        let source_filename = if is_modern { &*module.source_filename } else { "" };
        let fields = [
            ("source_filename", source_filename),
            ("target datalayout", module.data_layout()),
            ("target triple", &module.triple),
        ];
        for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
            self.write(key);
            self.write(" = ");
            self.write_string(value);
            self.end_line(Line::Other);
        }
    }

    fn write_structs(&mut self) {
        let mut structs = self.numbering.structs.clone();
        structs.sort_by_key(|&ty| self.module.struct_name(ty).is_some());
        self.write_section(structs.into_iter(), |printer, ty| {
            printer.write_type(ty);
            printer.write(" = type ");
            printer.write_struct_body(ty);
            printer.end_line(Line::Type(ty));
        });
    }

    fn write_all_metadata(&mut self) {
        let named = self.module.all_named_metadata().iter();
        self.write_section(named, |printer, named| {
            printer.write_metadata_name(named.name);
            printer.write(" = !{");
            printer.write_list(named.operands.iter().copied().map(Some), Self::write_metadata);
            printer.write("}");
            printer.end_line(Line::NamedMetadata(named.name));
        });
        self.write_section(0..self.numbering.nodes.items.len(), |printer, number| {
            let md = printer.numbering.nodes.items[number];
            printer.write_metadata(Some(md));
            printer.write(" = ");
            printer.write_metadata_body(md);
            printer.end_line(Line::Metadata(md));
        });
    }

    /// Each keyword before a space.
    fn write_linkage(&mut self, props: GlobalProps, spell_external: bool) {
        let is_visible = props.visibility == Visibility::Default;
        let says_dso_local = props.dso_local && is_visible && !props.linkage.is_local();
        self.write_word_if(props.linkage != Linkage::External || spell_external, props.linkage.keyword());
        self.write_word_if(says_dso_local && self.module.dialect() == Dialect::Llvm22, "dso_local");
        self.write_word_if(!is_visible, props.visibility.keyword());
    }

    fn write_placement(&mut self, separator: &str, props: GlobalProps) {
        if let Some(section) = props.section {
            self.write(separator);
            self.write("section ");
            self.write_string(&self.module[section]);
        }
        self.write_alignment(separator, props.align);
    }

    fn write_variable(&mut self, global: Global) {
        let module = self.module;
        let props = self.module.props(global);
        self.write_value(global.into());
        self.write(" = ");
        self.write_linkage(props, module.is_declaration(global));
        props.unnamed_addr.into_iter().for_each(|unnamed| self.write_word_if(true, unnamed.keyword()));
        if let space @ 1.. = module.address_space_of(global) {
            self.write(&format!("addrspace({space}) "));
        }
        self.write_word_if(props.externally_initialized, "externally_initialized");
        self.write(if props.constant { "constant " } else { "global " });
        match module.initializer(global) {
            Some(initializer) => self.write_typed_value(initializer),
            None => self.write_type(module.value_type(global)),
        }
        self.write_placement(", ", props);
        self.write_attachments(", ", module.global_attachments(global));
        self.write_group_number(module.attrs(global));
        self.end_line(Line::Global(global));
    }

    fn write_function(&mut self, func: Func, options: PrintOptions<'_>) {
        let module = self.module;
        let attrs = &module[module.attrs_at(module.attrs(func), AttrSlot::Function)];
        let unquoted: SmallVec<[Attr; 12]> =
            attrs.iter().copied().filter(|attr| !matches!(attr, Attr::Quoted(..))).collect();
        if !unquoted.is_empty() {
            self.write("; Function Attrs:");
            self.write_attrs(&unquoted);
            self.end_line(Line::Other);
        }
        if module.is_declaration(func) {
            self.write("declare");
            self.write_attachments(" ", module.global_attachments(func));
            self.write_signature(func);
            return self.end_line(Line::Global(func));
        }
        self.write("define");
        self.write_signature(func);
        self.write_attachments(" ", module.global_attachments(func));
        self.write(" {");
        self.end_line(Line::Global(func));
        for block in module.blocks(func) {
            self.write_label(block);
            for inst in module.insts(block) {
                if self.is_full() {
                    return;
                }
                self.write("  ");
                self.write_inst(inst);
                options.comment.into_iter().for_each(|comment| comment(inst, &mut self.out));
                self.end_line(Line::Inst(inst));
            }
        }
        self.write("}");
        self.end_line(Line::Other);
    }

    fn write_signature(&mut self, func: Func) {
        let module = self.module;
        let props = self.module.props(func);
        let attrs = self.module.attrs(func);
        self.write(" ");
        self.write_linkage(props, false);
        props.calling_convention.into_iter().for_each(|convention| self.write_word_if(true, &module[convention]));
        self.out.pop();
        self.write_attrs(&module[module.attrs_at(attrs, AttrSlot::Result)]);
        self.write(" ");
        self.write_type(module.result_type(func));
        self.write(" ");
        self.write_value(func.into());
        self.write("(");
        self.write_list(module.args(func).enumerate(), |printer, (index, arg)| {
            printer.write_type(module.type_of(arg));
            printer.write_attrs(&module[module.attrs_at(attrs, AttrSlot::Param(index))]);
            let is_spelled = module.dialect() == Dialect::Llvm22 || !module.name(arg).is_empty();
            if is_spelled && !module.is_declaration(func) {
                printer.write(" ");
                printer.write_value(arg.into());
            }
        });
        self.write(")");
        if let Some(unnamed) = props.unnamed_addr {
            self.write(" ");
            self.write(unnamed.keyword());
        }
        self.write_group_number(attrs);
        self.write_placement(" ", props);
    }

    fn write_label(&mut self, block: Block) {
        let module = self.module;
        let name = module.name(block);
        let is_entry = module.prev_block(block).is_none();
        if is_entry && name.is_empty() {
            return;
        }
        if !is_entry {
            self.end_line(Line::Other);
        }
        let start = self.out.len();
        let number = self.numbering.value(block.into()).unwrap_or_default();
        match module.dialect() {
            _ if !name.is_empty() => {
                self.write_bare_name(name);
                self.write(":");
            }
            Dialect::Llvm22 => self.write(&format!("{number}:")),
            Dialect::Dxil37 if module.has_uses(block) => self.write(&format!("{OLD_LABEL_PREFIX}{number}")),
            Dialect::Dxil37 => {}
        }
        if !is_entry {
            self.write(&" ".repeat(PREDECESSORS_COLUMN.saturating_sub(self.out.len() - start).max(1)));
            self.write(if module.has_uses(block) { "; preds = " } else { "; No predecessors!" });
            self.write_list(module.predecessors(block).map(Value::from), Self::write_value);
        }
        self.end_line(Line::Label(block));
    }
}
