//! Gives each type, value, metadata node and attribute list the number by which bitcode refers to it.

use std::hash::Hash;

use diagnostics::limits::NESTING;
use ir::*;

/// Items in the order in which they are written, and the way back from an item's id to its place.
pub struct Order<T> {
    pub items: Vec<T>,
    numbers: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;
const SEEN: u32 = u32::MAX - 1;

impl<T> Order<T> {
    fn new(ids: usize) -> Order<T> {
        Order { items: Vec::new(), numbers: vec![UNSEEN; ids] }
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

/// All constants are the module's, so a function's own values are just its parameters and instructions.
pub struct Numbering<'m> {
    module: &'m Module,
    pub types: Order<Type>,
    /// Variables, then functions.
    pub globals: Order<Global>,
    pub constants: Order<Const>,
    pub metadata: Order<Md>,
    /// Those that are not empty.
    pub attribute_lists: Indexed<AttrList>,
    pub attachment_kinds: Indexed<Symbol>,
    /// Counted from the function's first parameter.
    insts: Vec<u32>,
    blocks: Vec<u32>,
    /// Something that was met and that bitcode cannot hold.
    pub problem: Option<&'static str>,
}

/// The place of `item` in a list, to which it is added if it is new.
pub fn place_in<T: Copy + Eq + Hash>(list: &mut Indexed<T>, item: T) -> u64 {
    list.insert(item);
    list.number(item).map_or(0, u64::from)
}

/// The bits of each element of a constant that a single record can hold in full.
pub fn plain_data(module: &Module, constant: Const) -> Option<impl Iterator<Item = u64>> {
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
            metadata: Order::new(module.md_ids()),
            attribute_lists: Indexed::default(),
            attachment_kinds: Indexed::default(),
            insts: vec![0; module.inst_ids()],
            blocks: vec![0; module.block_ids()],
            problem: None,
        };
        numbering.add_type(Type::I32);
        for global in module.variables().chain(module.functions()) {
            numbering.globals.push(global.index(), global);
            numbering.add_type(module.type_of(global));
            module.initializer(global).into_iter().for_each(|value| numbering.add_value(value));
        }
        module.functions().for_each(|func| numbering.add_function(func));
        for named in module.all_named_metadata().iter().filter(|named| !named.aside) {
            named.operands.iter().for_each(|&node| numbering.add_metadata(node));
        }
        numbering.group_constants();
        numbering
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> u64 {
        self.types.numbers[ty.index()].into()
    }

    /// The value `i32 1`, which every `alloca` names as its count. It follows the module's own constants.
    pub fn one(&self) -> u64 {
        (self.globals.items.len() + self.constants.items.len()) as u64
    }

    pub fn first_local(&self) -> u64 {
        self.one() + 1
    }

    /// Blocks and metadata are each counted apart from all else.
    #[inline]
    pub fn value(&self, value: Value) -> u64 {
        match value {
            Value::Global(global) => self.globals.numbers[global.index()].into(),
            Value::Const(constant) => {
                self.globals.items.len() as u64 + u64::from(self.constants.numbers[constant.index()])
            }
            Value::Arg(arg) => self.first_local() + self.module.arg_number(arg) as u64,
            Value::Inst(inst) => self.first_local() + u64::from(self.insts[inst.index()]),
            Value::Block(block) => self.blocks[block.index()].into(),
            Value::Metadata(md) => self.metadata.numbers[md.index()].into(),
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
        let mut next = module.args(func).len() as u32;
        for (block, number) in module.blocks(func).zip(0..) {
            self.blocks[block.index()] = number;
            for inst in module.insts(block) {
                self.insts[inst.index()] = next;
                next += u32::from(module.type_of(inst) != Type::VOID);
                self.add_type(module.type_of(inst));
                module.operands(inst).iter().for_each(|&operand| self.add_value(operand));
                if let Opcode::Call(list) = module.opcode(inst) {
                    self.add_attributes(list);
                }
                for &(kind, node) in module.attachments(inst) {
                    self.attachment_kinds.insert(kind);
                    self.add_metadata(node);
                }
            }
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
            self.problem = Some("a type that contains a pointer to itself");
        } else if self.types.visit(ty.index()) {
            self.module.for_each_subtype(ty, |inner| self.add_type_within(inner, depth_left - 1));
            self.types.push(ty.index(), ty);
        }
    }

    #[inline]
    fn add_value(&mut self, value: Value) {
        match value {
            Value::Const(constant) if self.constants.visit(constant.index()) => self.add_constant(constant),
            Value::Metadata(_) => self.problem = Some("metadata as an operand"),
            _ => {}
        }
    }

    fn add_constant(&mut self, constant: Const) {
        let module = self.module;
        self.add_type(module.type_of(constant));
        if plain_data(module, constant).is_none() {
            module.const_operands(constant.into()).iter().for_each(|&operand| self.add_value(operand));
        }
        self.constants.push(constant.index(), constant);
    }

    /// Brings scalars of one type together, as each change of type costs a record. The rest stay after their parts.
    fn group_constants(&mut self) {
        let module = self.module;
        let mut constants = std::mem::take(&mut self.constants.items);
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
        let mut stack = vec![(root, 0)];
        while let Some((md, next)) = stack.pop() {
            match module[md] {
                Metadata::Node { operands, .. } if next < operands.len() => {
                    stack.push((md, next + 1));
                    stack.extend(
                        module[operands][next]
                            .filter(|child| self.metadata.visit(child.index()))
                            .map(|child| (child, 0)),
                    );
                    continue;
                }
                Metadata::Value(_) if module.md_as_value(md).is_none() => continue,
                Metadata::Value(value) if value.is_constant() => self.add_value(value),
                Metadata::Value(_) | Metadata::Special { .. } => self.problem = Some("debug information"),
                Metadata::Node { .. } | Metadata::String(_) => {}
            }
            self.metadata.push(md.index(), md);
        }
    }
}
