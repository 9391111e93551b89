//! Gives each type, value, metadata node and attribute list the number by which bitcode refers to it.

use std::hash::Hash;

use diagnostics::limits::NESTING;
use ir::*;
use smallvec::{SmallVec, smallvec};

use crate::bitcode::codes::metadata::FIXED_KINDS;

/// Items in the order in which they are written, and the way back from an item's id to its place.
pub struct Order<T> {
    pub items: Vec<T>,
    numbers: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;
const SEEN: u32 = u32::MAX - 1;

impl<T> Order<T> {
    fn new(ids: usize) -> Order<T> {
        Order { items: Vec::with_capacity(ids), numbers: vec![UNSEEN; ids] }
    }

    /// Whether this is the first time that `id` is met.
    #[inline]
    fn visit(&mut self, id: usize) -> bool {
        let is_new = self.numbers[id] == UNSEEN;
        if is_new {
            self.numbers[id] = SEEN;
        }
        is_new
    }

    fn push(&mut self, id: usize, item: T) {
        self.numbers[id] = self.items.len() as u32;
        self.items.push(item);
    }
}

/// Values are numbered in this order: globals, the module's constants, and then the current function's parameters,
/// constants and instructions. The module's constants are only those that initialisers and metadata need.
pub struct Numbering<'m> {
    module: &'m Module,
    pub types: Order<Type>,
    /// Variables, then functions.
    pub globals: Order<Global>,
    pub constants: Order<Const>,
    /// How many of `constants` are the module's.
    module_constants: usize,
    /// The number of the current function's parameters.
    parameters: usize,
    /// Whether the function's constants end with an `i32 1` that is not in `constants`, as the count of its allocas.
    pub adds_one: bool,
    one: u64,
    pub metadata: Order<Metadata>,
    /// The numbers of metadata strings, by symbol, since debug information names them by their text alone.
    strings: Vec<Option<u32>>,
    /// The current function's values that debug intrinsics name.
    pub local_metadata: Indexed<Value>,
    /// Those that are not empty.
    pub attribute_lists: Indexed<AttrList>,
    /// Those that have no fixed number.
    pub attachment_kinds: Indexed<Symbol>,
    /// Counted from the function's first instruction.
    insts: Vec<u32>,
    blocks: Vec<u32>,
    /// Something that was met and that bitcode cannot hold.
    pub unsupported: Option<&'static str>,
}

/// An instruction's `!dbg`, which has a record of its own and is not an attachment in bitcode.
#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    pub line: u64,
    pub column: u64,
    pub scope: Option<Md>,
    pub inlined_at: Option<Md>,
}

impl Location {
    #[inline]
    pub fn of(module: &Module, inst: Inst) -> Option<Location> {
        let Metadata::Special { fields, .. } = module[module.attachment(inst, "dbg")?] else { return None };
        let mut location = Location { line: 0, column: 0, scope: None, inlined_at: None };
        for &(name, field) in &module[fields] {
            match (&module[name?], field) {
                ("line", Field::Text(text)) => location.line = module[text].parse().ok()?,
                ("column", Field::Text(text)) => location.column = module[text].parse().ok()?,
                ("scope", Field::Md(md)) => location.scope = Some(md),
                ("inlinedAt", Field::Md(md)) => location.inlined_at = Some(md),
                _ => {}
            }
        }
        Some(location)
    }
}

/// The place of `item` in a list, to which it is added if it is new.
pub fn index_in<T: Copy + Eq + Hash>(list: &mut Indexed<T>, item: T) -> u64 {
    list.insert(item);
    list.number(item).map_or(0, u64::from)
}

/// The bits of each element of a constant that a single record can hold in full.
pub fn data_elements(module: &Module, constant: Const) -> Option<impl Iterator<Item = u64>> {
    let (TypeData::Array { element, .. } | TypeData::Vector { element, .. }) = module[module.type_of(constant)] else {
        return None;
    };
    let bits = module.const_operands(constant.into()).iter().map(|&member| module.bits_value(member));
    let fits = matches!(element, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64);
    (fits && bits.clone().all(|bits| bits.is_some())).then(|| bits.flatten())
}

impl<'m> Numbering<'m> {
    pub fn of(module: &'m Module) -> Numbering<'m> {
        let mut numbering = Numbering {
            module,
            types: Order::new(module.type_ids()),
            globals: Order::new(module.global_ids()),
            constants: Order::new(module.const_ids()),
            module_constants: 0,
            parameters: 0,
            adds_one: false,
            one: 0,
            metadata: Order::new(module.md_ids()),
            strings: vec![None; module.symbol_ids()],
            local_metadata: Indexed::default(),
            attribute_lists: Indexed::default(),
            attachment_kinds: Indexed::default(),
            insts: vec![0; module.inst_ids()],
            blocks: vec![0; module.block_ids()],
            unsupported: None,
        };
        numbering.add_type(Type::I32);
        for global in module.variables().chain(module.functions()) {
            numbering.globals.push(global.index(), global);
            numbering.add_type(module.type_of(global));
            module.initializer(global).into_iter().for_each(|value| numbering.add_value(value));
        }
        // vkd3d refuses a module that lacks this type, although only debug intrinsics use it.
        numbering.add_type(Type::METADATA);
        for named in module.all_named_metadata().iter() {
            named.operands.iter().for_each(|&node| numbering.add_metadata(node));
        }
        module.functions().for_each(|func| numbering.add_function(func));
        numbering.group_constants(0);
        numbering.module_constants = numbering.constants.items.len();
        numbering
    }

    /// Numbers a function's own constants and metadata, and returns the index in `constants` of the first.
    pub fn enter_function(&mut self, func: Func) -> usize {
        let module = self.module;
        let mut has_allocas = false;
        for inst in module.function_insts(func) {
            has_allocas |= matches!(module.opcode(inst), Opcode::Alloca { .. });
            for &operand in module.operands(inst) {
                match operand {
                    Value::Metadata(md) => {
                        self.local_value(md).into_iter().for_each(|it| _ = self.local_metadata.insert(it))
                    }
                    _ => self.add_value(operand),
                }
            }
        }
        self.group_constants(self.module_constants);
        self.parameters = module.args(func).len();
        self.adds_one = false;
        if has_allocas {
            let is_one = |value: &Value| module.type_of(*value) == Type::I32 && module.int_value(*value) == Some(1);
            let one = self.constants.items.iter().map(|&constant| Value::Const(constant)).find(is_one);
            self.one = one.map_or(self.first_inst(), |one| self.value(one));
            self.adds_one = one.is_none();
        }
        self.module_constants
    }

    pub fn leave_function(&mut self, first_constant: usize) {
        for constant in self.constants.items.drain(first_constant..) {
            self.constants.numbers[constant.index()] = UNSEEN;
        }
        self.local_metadata = Indexed::default();
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> u64 {
        self.types.numbers[ty.index()].into()
    }

    /// The value `i32 1`, which every `alloca` names as its count.
    pub fn one(&self) -> u64 {
        self.one
    }

    #[inline]
    fn first_inst(&self) -> u64 {
        (self.globals.items.len() + self.constants.items.len() + self.parameters + usize::from(self.adds_one)) as u64
    }

    /// The parameter or instruction that a piece of metadata wraps.
    fn local_value(&self, md: Md) -> Option<Value> {
        let Metadata::Value(value) = self.module[md] else { return None };
        (!value.is_constant()).then_some(value)
    }

    /// Blocks and metadata are each counted apart from all else.
    #[inline]
    pub fn value(&self, value: Value) -> u64 {
        match value {
            Value::Global(global) => self.globals.numbers[global.index()].into(),
            Value::Const(constant) => {
                let index = self.constants.numbers[constant.index()] as usize;
                let parameters = if index < self.module_constants { 0 } else { self.parameters };
                (self.globals.items.len() + parameters + index) as u64
            }
            Value::Arg(arg) => (self.globals.items.len() + self.module_constants + self.module.arg_number(arg)) as u64,
            Value::Inst(inst) => self.first_inst() + u64::from(self.insts[inst.index()]),
            Value::Block(block) => self.blocks[block.index()].into(),
            Value::Metadata(md) => match self.local_value(md).and_then(|value| self.local_metadata.number(value)) {
                Some(local) => self.metadata.items.len() as u64 + u64::from(local),
                None => self.metadata.numbers[md.index()].into(),
            },
        }
    }

    /// One more than the number of a string or a node that debug information names; 0 for anything else.
    pub fn field(&self, field: Field) -> u64 {
        match field {
            Field::Md(md) => self.optional_metadata(Some(md)),
            Field::String(text) => self.strings[text.index()].map_or(0, |number| u64::from(number) + 1),
            Field::Text(_) => 0,
        }
    }

    pub fn attachment_kind(&mut self, kind: Symbol) -> u64 {
        match FIXED_KINDS.iter().position(|&fixed| fixed == &self.module[kind]) {
            Some(number) => number as u64,
            None => FIXED_KINDS.len() as u64 + index_in(&mut self.attachment_kinds, kind),
        }
    }

    /// One more than the number; 0 stands for `null`, and for a global that was erased.
    pub fn optional_metadata(&self, md: Option<Md>) -> u64 {
        md.map(|md| self.metadata.numbers[md.index()])
            .filter(|&number| number < SEEN)
            .map_or(0, |number| u64::from(number) + 1)
    }

    /// Counted from 1, with 0 for the empty list.
    pub fn attribute_list(&self, list: AttrList) -> u64 {
        if list.is_empty() { 0 } else { self.attribute_lists.number(list).map_or(0, |number| u64::from(number) + 1) }
    }

    fn add_attributes(&mut self, list: AttrList) {
        if !list.is_empty() {
            self.attribute_lists.insert(list);
        }
    }

    fn add_function(&mut self, func: Func) {
        let module = self.module;
        self.add_attributes(module.attrs(func));
        let mut next = 0;
        for (block, number) in module.blocks(func).zip(0..) {
            self.blocks[block.index()] = number;
            for inst in module.insts(block) {
                self.insts[inst.index()] = next;
                next += u32::from(module.type_of(inst) != Type::VOID);
                self.add_type(module.type_of(inst));
                for &operand in module.operands(inst) {
                    match operand {
                        Value::Inst(_) | Value::Global(_) => {}
                        Value::Const(_) if module.bits_value(operand).is_some() => {
                            self.add_type(module.type_of(operand))
                        }
                        _ => self.add_operand(operand),
                    }
                }
                if let Opcode::Call(list) = module.opcode(inst) {
                    self.add_attributes(list);
                }
                let location = Location::of(module, inst);
                for &(kind, node) in module.attachments(inst) {
                    match location {
                        Some(Location { scope, inlined_at, .. }) if &module[kind] == "dbg" => {
                            scope.into_iter().chain(inlined_at).for_each(|node| self.add_metadata(node));
                        }
                        _ => {
                            self.attachment_kind(kind);
                            self.add_metadata(node);
                        }
                    }
                }
            }
        }
    }

    /// Adds what the module must hold for an operand. The operand itself is numbered with its function.
    #[inline]
    fn add_operand(&mut self, operand: Value) {
        let module = self.module;
        match operand {
            Value::Const(_) => {
                self.add_type(module.type_of(operand));
                module.const_operands(operand).iter().for_each(|&inner| self.add_operand(inner));
            }
            Value::Block(_) => self.add_type(Type::LABEL),
            Value::Metadata(md) if self.local_value(md).is_none() => self.add_metadata(md),
            _ => {}
        }
    }

    #[inline]
    fn add_type(&mut self, ty: Type) {
        if self.types.numbers[ty.index()] == UNSEEN {
            self.add_type_within(ty, NESTING);
        }
    }

    fn add_type_within(&mut self, ty: Type, depth_left: u32) {
        if depth_left == 0 || self.types.numbers[ty.index()] == SEEN {
            self.unsupported = Some("a type that contains a pointer to itself");
        } else if self.types.visit(ty.index()) {
            self.module.for_each_subtype(ty, |inner| self.add_type_within(inner, depth_left - 1));
            self.types.push(ty.index(), ty);
        }
    }

    #[inline]
    fn add_value(&mut self, value: Value) {
        if let Value::Const(constant) = value
            && self.constants.visit(constant.index())
        {
            self.add_constant(constant);
        }
    }

    fn add_constant(&mut self, constant: Const) {
        let module = self.module;
        self.add_type(module.type_of(constant));
        if data_elements(module, constant).is_none() {
            module.const_operands(constant.into()).iter().for_each(|&operand| self.add_value(operand));
        }
        self.constants.push(constant.index(), constant);
    }

    /// Brings scalars of one type together, as each change of type costs a record. The rest stay after their parts.
    fn group_constants(&mut self, first: usize) {
        let module = self.module;
        let mut constants = self.constants.items.split_off(first);
        constants.sort_by_cached_key(|&constant| match module[constant] {
            Constant::Aggregate(_) | Constant::Expr { .. } => u64::MAX,
            _ => self.ty(module.type_of(constant)),
        });
        constants.into_iter().for_each(|constant| self.constants.push(constant.index(), constant));
    }

    /// Numbers operands before their nodes, except around a cycle.
    fn add_metadata(&mut self, root: Md) {
        let module = self.module;
        if !self.metadata.visit(root.index()) {
            return;
        }
        let mut stack: SmallVec<[(Md, usize); 16]> = smallvec![(root, 0)];
        while let Some((md, next)) = stack.pop() {
            match module[md] {
                Metadata::Node { operands, .. } => {
                    let mut children = module[operands].iter().enumerate().skip(next);
                    let unseen = children.find(|(_, child)| child.is_some_and(|it| self.metadata.visit(it.index())));
                    if let Some((position, &Some(child))) = unseen {
                        stack.push((md, position + 1));
                        stack.push((child, 0));
                        continue;
                    }
                }
                Metadata::Special { fields, .. } if next < fields.len() => {
                    stack.push((md, next + 1));
                    match module[fields][next].1 {
                        Field::Md(child) if self.metadata.visit(child.index()) => stack.push((child, 0)),
                        Field::String(text) if !module[text].is_empty() => _ = self.add_string(text),
                        _ => {}
                    }
                    continue;
                }
                Metadata::String(text) => {
                    self.metadata.numbers[md.index()] = self.add_string(text);
                    continue;
                }
                Metadata::Value(_) if module.md_as_value(md).is_none() => continue,
                Metadata::Value(value) if value.is_constant() => self.add_value(value),
                Metadata::Value(_) => self.unsupported = Some("a local value inside a metadata node"),
                Metadata::Special { .. } => {}
            }
            self.metadata.push(md.index(), module[md]);
        }
    }

    fn add_string(&mut self, text: Symbol) -> u32 {
        *self.strings[text.index()].get_or_insert_with(|| {
            self.metadata.items.push(Metadata::String(text));
            self.metadata.items.len() as u32 - 1
        })
    }
}
