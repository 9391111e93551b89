//! The module's storage.

use std::cell::Cell;
use std::ops::Index;

use diagnostics::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::layout::DataLayout;
use crate::pool::{ListPool, Pool, Strings};
use crate::types::{NamedStruct, TypeInfo};
use crate::*;

/// Which LLVM the module belongs to. It selects the printer's spelling and the verifier's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Opaque pointers.
    Llvm22,
    /// DXIL's LLVM 3.7, where every pointer type has a pointee.
    Dxil37,
}

pub(crate) type Attachments = List<(Symbol, Md)>;

#[derive(Clone)]
pub(crate) struct InstData {
    pub opcode: Opcode,
    pub flags: Flags,
    pub ty: Type,
    /// The operands are `len` slots from `start`, with room for `capacity`.
    pub start: u32,
    pub len: u32,
    pub capacity: u32,
    pub first_use: Option<Use>,
    pub block: Option<Block>,
    pub prev: Option<Inst>,
    pub next: Option<Inst>,
    /// Its index in the block, valid while the block is `numbered`.
    pub position: Cell<u32>,
    pub name: Option<Symbol>,
    pub attachments: Attachments,
}

/// An operand slot, as a node in the list of its value's uses.
#[derive(Clone, Copy)]
pub(crate) struct UseData {
    pub user: Inst,
    pub prev: Option<Use>,
    pub next: Option<Use>,
    /// In a phi, the block that the operand comes from.
    pub incoming: Option<Block>,
}

#[derive(Clone)]
pub(crate) struct BlockData {
    pub func: Func,
    pub erased: bool,
    pub first: Option<Inst>,
    pub last: Option<Inst>,
    pub prev: Option<Block>,
    pub next: Option<Block>,
    pub numbered: Cell<bool>,
    pub name: Option<Symbol>,
    pub first_use: Option<Use>,
}

#[derive(Clone)]
pub(crate) struct ArgData {
    pub func: Func,
    pub ty: Type,
    pub name: Option<Symbol>,
    pub first_use: Option<Use>,
}

#[derive(Clone)]
pub(crate) struct GlobalData {
    pub name: Option<Symbol>,
    pub span: Span,
    pub erased: bool,
    pub is_function: bool,
    pub value_type: Type,
    pub pointer_type: Type,
    pub props: GlobalProps,
    pub attrs: AttrList,
    pub attachments: Attachments,
    pub first_use: Option<Use>,
    pub initializer: Option<Value>,
    /// The constant expressions that are built on its address.
    pub expressions: Vec<Const>,
    pub args: std::ops::Range<usize>,
    pub first_block: Option<Block>,
    pub last_block: Option<Block>,
    /// The last number that was appended to a local name to make it unique.
    pub name_counter: u32,
    pub effects: Effects,
    pub class: Cell<Option<u32>>,
}

#[derive(Clone)]
pub struct Module {
    /// What the `; ModuleID` comment says.
    pub id: String,
    pub source_filename: String,
    pub triple: String,
    pub(crate) dialect: Dialect,
    pub(crate) data_layout: DataLayout,

    pub(crate) insts: Vec<InstData>,
    pub(crate) origins: Vec<Origin>,
    pub(crate) operands: Vec<Value>,
    pub(crate) uses: Vec<UseData>,
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) args: Vec<ArgData>,
    pub(crate) globals: Vec<GlobalData>,
    /// It keeps erased globals until the next step begins.
    pub(crate) global_order: Vec<Global>,
    pub(crate) has_erased_globals: bool,

    pub(crate) types: Pool<TypeData>,
    pub(crate) type_infos: Vec<TypeInfo>,
    pub(crate) field_offsets: Vec<u64>,
    pub(crate) structs: Vec<NamedStruct>,
    pub(crate) constants: Pool<(Type, Constant)>,
    /// The smallest `i32` constants, which are asked for too often to be hashed each time.
    pub(crate) small_ints: [Option<Const>; 256],
    pub(crate) has_expressions: bool,
    /// Only constant expressions have uses: a literal is shared too widely for its list to be of help.
    pub(crate) expression_uses: FxHashMap<Const, Option<Use>>,
    pub(crate) metadata: Pool<Metadata>,
    /// The metadata that wraps each constant and each string, by their ids. Most metadata is these, and needs no hashing.
    pub(crate) constant_metadata: Vec<Option<Md>>,
    pub(crate) string_metadata: Vec<Option<Md>>,
    pub(crate) metadata_spans: FxHashMap<Md, Span>,
    pub(crate) named_metadata: Vec<NamedMetadata>,

    pub(crate) strings: Strings,
    pub(crate) type_lists: ListPool<Type>,
    pub(crate) value_lists: ListPool<Value>,
    pub(crate) number_lists: ListPool<u32>,
    pub(crate) md_lists: ListPool<Option<Md>>,
    pub(crate) field_lists: ListPool<(Option<Symbol>, Field)>,
    pub(crate) attachment_lists: ListPool<(Symbol, Md)>,
    pub(crate) attr_sets: ListPool<Attr>,
    pub(crate) attr_lists: ListPool<AttrSet>,

    pub(crate) local_names: FxHashSet<(Func, Symbol)>,
    pub(crate) global_names: FxHashMap<Symbol, Global>,
    pub(crate) struct_names: FxHashMap<Symbol, Type>,
    pub(crate) global_name_counter: u32,
    pub(crate) struct_name_counter: u32,
    pub(crate) discards_local_names: bool,

    pub(crate) debug: Option<Box<debug::DebugInfo>>,

    pub(crate) step: u16,
    pub(crate) edits: u64,
    pub(crate) live_insts: usize,
    pub(crate) live_memory_insts: usize,
}

impl Module {
    pub fn new(dialect: Dialect) -> Module {
        Module::with_capacity(dialect, DataLayout::default(), 2048)
    }

    /// An empty module for the same target, with no room set aside for code.
    pub fn for_declarations(&self) -> Module {
        Module { triple: self.triple.clone(), ..Module::with_capacity(self.dialect, self.data_layout.clone(), 0) }
    }

    fn with_capacity(dialect: Dialect, data_layout: DataLayout, insts: usize) -> Module {
        let mut module = Module {
            id: String::new(),
            source_filename: String::new(),
            triple: String::new(),
            dialect,
            data_layout,
            insts: Vec::with_capacity(insts),
            origins: Vec::with_capacity(insts),
            operands: Vec::with_capacity(4 * insts),
            uses: Vec::with_capacity(4 * insts),
            blocks: Vec::with_capacity(insts / 32),
            args: Vec::with_capacity(insts / 8),
            globals: Vec::with_capacity(64),
            global_order: Vec::with_capacity(64),
            has_erased_globals: false,
            types: Pool::with_capacity(112),
            type_infos: Vec::with_capacity(112),
            field_offsets: Vec::with_capacity(128),
            structs: Vec::with_capacity(32),
            constants: Pool::with_capacity(256),
            small_ints: [None; _],
            has_expressions: false,
            expression_uses: FxHashMap::default(),
            metadata: Pool::with_capacity(128),
            constant_metadata: Vec::new(),
            string_metadata: Vec::new(),
            metadata_spans: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            named_metadata: Vec::with_capacity(16),
            strings: Strings::new(),
            type_lists: ListPool::with_capacity(56),
            value_lists: ListPool::with_capacity(56),
            number_lists: ListPool::with_capacity(14),
            md_lists: ListPool::with_capacity(112),
            field_lists: ListPool::with_capacity(0),
            attachment_lists: ListPool::with_capacity(0),
            attr_sets: ListPool::with_capacity(28),
            attr_lists: ListPool::with_capacity(28),
            local_names: FxHashSet::default(),
            global_names: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            struct_names: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            global_name_counter: 0,
            struct_name_counter: 0,
            discards_local_names: false,
            debug: None,
            step: 0,
            edits: 0,
            live_insts: 0,
            live_memory_insts: 0,
        };
        module.intern_predefined_types();
        module
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Switches the dialect. The caller retypes the pointers.
    pub fn set_dialect(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        self.edits += 1;
    }

    /// Names the step of the pipeline that is about to run, for the origins of what it makes and erases.
    pub fn begin_step(&mut self, step: u16) {
        self.step = step;
        if std::mem::take(&mut self.has_erased_globals) {
            self.global_order.retain(|global| !self.globals[global.index()].erased);
        }
    }

    /// A number that grows with each change to the module.
    pub fn edit_count(&self) -> u64 {
        self.edits
    }

    /// The number of instructions in the module's functions.
    pub fn inst_count(&self) -> usize {
        self.live_insts
    }

    /// Whether any instruction [handles memory](Opcode::handles_memory). Once optimised, most shaders have none.
    pub fn handles_memory(&self) -> bool {
        self.live_memory_insts > 0
    }

    /// The length of a side table indexed by [`Inst::index`].
    pub fn inst_ids(&self) -> usize {
        self.insts.len()
    }

    /// The length of a side table indexed by [`Block::index`].
    pub fn block_ids(&self) -> usize {
        self.blocks.len()
    }

    /// The length of a side table indexed by [`Arg::index`].
    pub fn arg_ids(&self) -> usize {
        self.args.len()
    }

    /// The length of a side table indexed by [`Global::index`].
    pub fn global_ids(&self) -> usize {
        self.globals.len()
    }

    /// The length of a side table indexed by [`Const::index`].
    pub fn const_ids(&self) -> usize {
        self.constants.items.len()
    }

    /// The length of a side table indexed by [`Type::index`].
    pub fn type_ids(&self) -> usize {
        self.types.items.len()
    }

    /// The length of a side table indexed by [`Md::index`].
    pub fn md_ids(&self) -> usize {
        self.metadata.items.len()
    }

    /// The length of a side table indexed by [`Symbol::index`].
    pub fn symbol_ids(&self) -> usize {
        self.strings.count()
    }

    pub fn symbol(&mut self, text: &str) -> Symbol {
        self.strings.intern(text)
    }

    pub fn number_list(&mut self, numbers: &[u32]) -> List<u32> {
        self.number_lists.intern(numbers)
    }
}

macro_rules! index_module {
    ($($key:ty => $output:ty, |$module:ident, $id:ident| $lookup:expr;)*) => {$(
        impl Index<$key> for Module {
            type Output = $output;

            #[inline]
            fn index(&self, $id: $key) -> &$output {
                let $module = self;
                $lookup
            }
        }
    )*};
}

index_module! {
    Symbol => str, |module, id| module.strings.get(id);
    Type => TypeData, |module, id| &module.types.items[id.index()];
    Const => Constant, |module, id| &module.constants.items[id.index()].1;
    Md => Metadata, |module, id| &module.metadata.items[id.index()];
    List<Type> => [Type], |module, list| module.type_lists.get(list);
    List<Value> => [Value], |module, list| module.value_lists.get(list);
    List<u32> => [u32], |module, list| module.number_lists.get(list);
    List<Option<Md>> => [Option<Md>], |module, list| module.md_lists.get(list);
    List<(Option<Symbol>, Field)> => [(Option<Symbol>, Field)], |module, list| module.field_lists.get(list);
    AttrSet => [Attr], |module, list| module.attr_sets.get(list);
}
