//! The numbers of unnamed values, metadata nodes and attribute groups, and the order of named types, all as LLVM
//! assigns them.

use super::is_debug_record;
use crate::*;

#[derive(Default)]
pub struct Numbering {
    insts: Vec<u32>,
    args: Vec<u32>,
    blocks: Vec<u32>,
    globals: Vec<u32>,
    pub nodes: Indexed<Md>,
    pub groups: Indexed<AttrSet>,
    pub structs: Vec<Type>,
    pub unnamed_structs: Indexed<Type>,
}

impl Numbering {
    pub fn of(module: &Module) -> Numbering {
        let mut numbering = Numbering {
            insts: vec![0; module.inst_ids()],
            args: vec![0; module.arg_ids()],
            blocks: vec![0; module.block_ids()],
            globals: vec![0; module.global_ids()],
            ..Numbering::default()
        };
        let in_order =
            || module.variables().chain(module.functions()).filter(|&global| !is_debug_record(module, global));
        for (global, number) in in_order().filter(|&global| module.name(global).is_empty()).zip(0..) {
            numbering.globals[global.index()] = number;
        }
        in_order().for_each(|global| numbering.add_group(module, module.attrs(global)));
        let named = || module.all_named_metadata().iter().flat_map(|named| &named.operands);
        module.variables().for_each(|global| numbering.add_attached(module, module.global_attachments(global)));
        named().for_each(|&md| numbering.add_node(module, md));
        module.functions().for_each(|func| numbering.add_function(module, func));

        let mut finder = TypeFinder::new(module);
        in_order().for_each(|global| finder.visit_global(global));
        named().for_each(|&md| finder.visit(md.into()));
        numbering.structs = finder.structs;
        for &ty in numbering.structs.iter().filter(|&&ty| module.struct_name(ty).is_none()) {
            numbering.unnamed_structs.insert(ty);
        }
        numbering
    }

    /// The number of a value that has no name.
    pub fn value(&self, value: Value) -> Option<u32> {
        match value {
            Value::Inst(inst) => self.insts.get(inst.index()).copied(),
            Value::Arg(arg) => self.args.get(arg.index()).copied(),
            Value::Block(block) => self.blocks.get(block.index()).copied(),
            Value::Global(global) => self.globals.get(global.index()).copied(),
            Value::Const(_) | Value::Metadata(_) => None,
        }
    }

    fn add_function(&mut self, module: &Module, func: Func) {
        self.add_attached(module, module.global_attachments(func));
        let mut count = 0;
        let mut number = |value: Value, slot: &mut u32| {
            if module.name_symbol(value).is_none() && module.type_of(value) != Type::VOID {
                *slot = count;
                count += 1;
            }
        };
        module.args(func).for_each(|arg| number(arg.into(), &mut self.args[arg.index()]));
        for block in module.blocks(func) {
            number(block.into(), &mut self.blocks[block.index()]);
            for inst in module.insts(block) {
                number(inst.into(), &mut self.insts[inst.index()]);
                if let Opcode::Call(attrs) = module.opcode(inst) {
                    self.add_group(module, attrs);
                    module
                        .operands(inst)
                        .iter()
                        .filter_map(|operand| operand.as_metadata())
                        .for_each(|md| self.add_node(module, md));
                }
                self.add_attached(module, module.attachments(inst));
            }
        }
    }

    fn add_group(&mut self, module: &Module, attrs: AttrList) {
        let set = module.attrs_at(attrs, AttrSlot::Function);
        if !set.is_empty() {
            self.groups.insert(set);
        }
    }

    fn add_attached(&mut self, module: &Module, attachments: &[(Symbol, Md)]) {
        attachments.iter().for_each(|&(_, md)| self.add_node(module, md));
    }

    fn add_node(&mut self, module: &Module, root: Md) {
        let mut pending = vec![root];
        while let Some(md) = pending.pop() {
            if has_number(module, md) && self.nodes.insert(md) {
                let first = pending.len();
                module.for_each_md_child(md, |child| pending.push(child));
                pending[first..].reverse();
            }
        }
    }
}

/// Whether metadata is printed on a line of its own. LLVM 22 writes expressions where they are used.
pub fn has_number(module: &Module, md: Md) -> bool {
    match module[md] {
        Metadata::Node { .. } => true,
        Metadata::Special { kind, fields, .. } => {
            let is_flat = module[fields].iter().all(|(_, field)| match *field {
                Field::Md(child) => matches!(module[child], Metadata::Value(_)),
                _ => true,
            });
            module.dialect() == Dialect::Dxil37 || !is_flat || !matches!(&module[kind], "DIExpression" | "DIArgList")
        }
        Metadata::String(_) | Metadata::Value(_) => false,
    }
}

/// Finds the named structs that a module uses.
struct TypeFinder<'m> {
    module: &'m Module,
    structs: Vec<Type>,
    seen_types: Vec<bool>,
    seen_constants: Vec<bool>,
    seen_metadata: Vec<bool>,
}

impl<'m> TypeFinder<'m> {
    fn new(module: &'m Module) -> TypeFinder<'m> {
        TypeFinder {
            module,
            structs: Vec::new(),
            seen_types: vec![false; module.type_ids()],
            seen_constants: vec![false; module.const_ids()],
            seen_metadata: vec![false; module.md_ids()],
        }
    }

    fn visit_global(&mut self, global: Global) {
        let module = self.module;
        self.visit_type(module.value_type(global));
        self.visit_attrs(module.attrs(global));
        module.initializer(global).into_iter().for_each(|value| self.visit(value));
        for inst in module.function_insts(global) {
            self.visit_type(module.type_of(inst));
            module.operands(inst).iter().for_each(|&operand| self.visit(operand));
            self.visit_opcode(module.opcode(inst));
            module.attachments(inst).iter().for_each(|&(_, md)| self.visit(md.into()));
        }
    }

    fn visit_opcode(&mut self, opcode: Opcode) {
        match opcode {
            Opcode::Gep { source: ty } | Opcode::Alloca { allocated: ty, .. } => self.visit_type(ty),
            Opcode::Call(attrs) => self.visit_attrs(attrs),
            _ => {}
        }
    }

    fn visit_attrs(&mut self, attrs: AttrList) {
        let module = self.module;
        for &attr in module.attr_sets(attrs).iter().flat_map(|&set| &module[set]) {
            if let Attr::Typed(_, ty) = attr {
                self.visit_type(ty);
            }
        }
    }

    fn visit(&mut self, root: Value) {
        let module = self.module;
        let mut next = Some(root);
        let mut pending = Vec::new();
        while let Some(value) = next {
            let first = pending.len();
            match value {
                Value::Const(constant) if !std::mem::replace(&mut self.seen_constants[constant.index()], true) => {
                    self.visit_type(module.type_of(value));
                    if let Constant::Expr { opcode, .. } = module[constant] {
                        self.visit_opcode(opcode);
                    }
                    pending.extend_from_slice(module.const_operands(value));
                }
                Value::Metadata(md) if !std::mem::replace(&mut self.seen_metadata[md.index()], true) => {
                    pending.extend(module.md_as_value(md));
                    module.for_each_md_child(md, |child| pending.push(child.into()));
                }
                _ => {}
            }
            pending[first..].reverse();
            next = pending.pop();
        }
    }

    fn visit_type(&mut self, root: Type) {
        if std::mem::replace(&mut self.seen_types[root.index()], true) {
            return;
        }
        let mut pending = vec![root];
        let mut inner = Vec::new();
        while let Some(ty) = pending.pop() {
            if matches!(self.module[ty], TypeData::Named(_)) {
                self.structs.push(ty);
            }
            self.module.for_each_subtype(ty, |subtype| inner.push(subtype));
            pending
                .extend(inner.drain(..).rev().filter(|ty| !std::mem::replace(&mut self.seen_types[ty.index()], true)));
        }
    }
}
