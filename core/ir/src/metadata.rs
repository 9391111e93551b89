//! Metadata: nodes, named lists, and attachments to instructions and globals.

use diagnostics::Span;
use smallvec::SmallVec;

use crate::module::Attachments;
use crate::pool::Pool;
use crate::{Global, Inst, List, Md, Module, Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Symbol),
    /// A constant or global; or a local value, as the operand of a debug intrinsic. It does not count as a use.
    Value(Value),
    /// `!{...}`. A missing operand is `null`.
    Node {
        operands: List<Option<Md>>,
        distinct: bool,
    },
    /// `!DILocation(line: 1, ...)` and its kin, as generic data. The fields of a `!DIExpression` have no names.
    Special {
        kind: Symbol,
        fields: List<(Option<Symbol>, Field)>,
        distinct: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Md(Md),
    /// Printed in quotes.
    String(Symbol),
    /// A number, `null`, or names such as `DIFlagA | DIFlagB`, printed as it is.
    Text(Symbol),
}

#[derive(Clone, Debug)]
pub struct NamedMetadata {
    pub name: Symbol,
    pub operands: Vec<Md>,
}

/// The attachment kinds to which LLVM gives fixed numbers, in their order. Others follow by first appearance.
#[rustfmt::skip]
const FIXED_KINDS: &[&str] = &[
    "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias", "nontemporal",
    "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null", "make.implicit",
    "unpredictable", "invariant.group", "align", "llvm.loop", "type", "llvm.access.group", "noundef", "annotation",
];

/// The metadata that wraps the string or constant with this index, which is added if `known` lacks it.
#[inline]
fn wrapper(pool: &mut Pool<Metadata>, known: &mut Vec<Option<Md>>, index: usize, metadata: Metadata) -> Md {
    if known.len() <= index {
        known.resize(2 * index + 256, None);
    }
    *known[index].get_or_insert_with(|| Md::from_index(pool.push_unique(metadata)))
}

/// Making and reading nodes.
impl Module {
    fn intern_metadata(&mut self, metadata: Metadata) -> Md {
        Md::from_index(self.metadata.intern(metadata).0)
    }

    pub fn md_string(&mut self, text: &str) -> Md {
        let symbol = self.symbol(text);
        wrapper(&mut self.metadata, &mut self.string_metadata, symbol.index(), Metadata::String(symbol))
    }

    #[inline]
    pub fn md_value(&mut self, value: Value) -> Md {
        let metadata = Metadata::Value(value);
        match value {
            Value::Const(constant) => {
                wrapper(&mut self.metadata, &mut self.constant_metadata, constant.index(), metadata)
            }
            _ => self.intern_metadata(metadata),
        }
    }

    pub fn md_i32(&mut self, value: u32) -> Md {
        let value = self.const_i32(value);
        self.md_value(value)
    }

    pub fn md_node(&mut self, operands: &[Option<Md>]) -> Md {
        let operands = self.md_lists.intern(operands);
        self.intern_metadata(Metadata::Node { operands, distinct: false })
    }

    /// A node of `i32` constants.
    pub fn md_i32_node(&mut self, values: &[u32]) -> Md {
        let operands: SmallVec<[Option<Md>; 8]> = values.iter().map(|&value| Some(self.md_i32(value))).collect();
        self.md_node(&operands)
    }

    pub fn md_special(&mut self, kind: &str, fields: &[(Option<Symbol>, Field)]) -> Md {
        let kind = self.symbol(kind);
        let fields = self.field_lists.intern(fields);
        self.intern_metadata(Metadata::Special { kind, fields, distinct: false })
    }

    /// An empty node with an identity of its own, to be filled by `define_node` or `define_special`.
    /// This is how distinct nodes and cycles are made.
    pub fn reserve_node(&mut self) -> Md {
        Md::from_index(self.metadata.push_unique(Metadata::Node { operands: List::EMPTY, distinct: true }))
    }

    pub fn define_node(&mut self, reserved: Md, operands: &[Option<Md>], distinct: bool) {
        let operands = self.md_lists.intern(operands);
        self.metadata.overwrite(reserved.index(), Metadata::Node { operands, distinct });
        self.edits += 1;
    }

    pub fn define_special(&mut self, reserved: Md, kind: &str, fields: &[(Option<Symbol>, Field)], distinct: bool) {
        let kind = self.symbol(kind);
        let fields = self.field_lists.intern(fields);
        self.metadata.overwrite(reserved.index(), Metadata::Special { kind, fields, distinct });
    }

    /// `distinct !{itself, rest...}`, the shape of loop metadata.
    pub fn md_self_node(&mut self, rest: &[Md]) -> Md {
        let node = self.reserve_node();
        let operands: SmallVec<[Option<Md>; 4]> = [node].iter().chain(rest).copied().map(Some).collect();
        self.define_node(node, &operands, true);
        node
    }

    /// Where the input states what a node says, if that is known.
    pub fn md_span(&self, md: Md) -> Span {
        self.metadata_spans.get(&md).copied().unwrap_or_default()
    }

    /// Equal nodes are uniqued, and keep the first span that they are given.
    pub fn set_md_span(&mut self, md: Md, span: Span) {
        self.metadata_spans.entry(md).or_insert(span);
    }

    /// The operands of a `!{...}` node.
    pub fn md_operands(&self, md: Md) -> Option<&[Option<Md>]> {
        if let Metadata::Node { operands, .. } = self[md] { Some(&self[operands]) } else { None }
    }

    /// An operand of a node; none if it is `null` or absent, or `md` is no node.
    pub fn md_operand(&self, md: Md, index: usize) -> Option<Md> {
        *self.md_operands(md)?.get(index)?
    }

    /// A field of a node such as `!DILocation`.
    pub fn md_field(&self, md: Md, name: &str) -> Option<Field> {
        let Metadata::Special { fields, .. } = self[md] else { return None };
        self[fields].iter().find(|field| field.0.is_some_and(|key| &self[key] == name)).map(|field| field.1)
    }

    pub fn md_as_str(&self, md: Md) -> Option<&str> {
        if let Metadata::String(symbol) = self[md] { Some(&self[symbol]) } else { None }
    }

    /// The value in `md`. A global that was erased reads as `null`, as in LLVM.
    pub fn md_as_value(&self, md: Md) -> Option<Value> {
        let Metadata::Value(value) = self[md] else { return None };
        self.base_global(value).is_none_or(|global| !self.is_erased(global)).then_some(value)
    }

    /// The integer constant in `md`, zero-extended.
    #[inline]
    pub fn md_as_int(&self, md: Md) -> Option<u64> {
        if let Metadata::Value(value) = self[md] { self.int_value(value) } else { None }
    }

    /// Calls `visit` with each operand or field of a node.
    pub fn for_each_md_child(&self, md: Md, mut visit: impl FnMut(Md)) {
        match self[md] {
            Metadata::Node { operands, .. } => self[operands].iter().flatten().copied().for_each(visit),
            Metadata::Special { fields, .. } => {
                for (_, field) in &self[fields] {
                    if let Field::Md(child) = *field {
                        visit(child);
                    }
                }
            }
            Metadata::String(_) | Metadata::Value(_) => {}
        }
    }
}

/// Named metadata.
impl Module {
    /// All of it, in order.
    pub fn all_named_metadata(&self) -> &[NamedMetadata] {
        &self.named_metadata
    }

    /// The operands of `!name`.
    pub fn named_metadata(&self, name: &str) -> Option<&[Md]> {
        Some(&self.named_metadata[self.named_metadata_index(name)?].operands)
    }

    pub fn set_named_metadata(&mut self, name: &str, operands: &[Md]) {
        operands.clone_into(self.named_metadata_mut(name));
    }

    pub fn push_named_metadata(&mut self, name: &str, operand: Md) {
        self.named_metadata_mut(name).push(operand);
    }

    pub(crate) fn extend_named_metadata(&mut self, name: &str, operands: &[Md]) {
        self.named_metadata_mut(name).extend_from_slice(operands);
    }

    pub fn remove_named_metadata(&mut self, name: &str) {
        if let Some(index) = self.named_metadata_index(name) {
            self.named_metadata.remove(index);
            self.edits += 1;
        }
    }

    fn named_metadata_index(&self, name: &str) -> Option<usize> {
        let name = self.strings.find(name)?;
        self.named_metadata.iter().position(|named| named.name == name)
    }

    fn named_metadata_mut(&mut self, name: &str) -> &mut Vec<Md> {
        self.edits += 1;
        let index = self.named_metadata_index(name).unwrap_or_else(|| {
            let name = self.symbol(name);
            self.named_metadata.push(NamedMetadata { name, operands: Vec::new() });
            self.named_metadata.len() - 1
        });
        &mut self.named_metadata[index].operands
    }
}

/// Attachments.
impl Module {
    /// The kind and node of each attachment, in LLVM's order.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[(Symbol, Md)] {
        self.attachment_lists.get(self.insts[inst.index()].attachments)
    }

    #[inline]
    pub fn attachment(&self, inst: Inst, kind: &str) -> Option<Md> {
        self.attachments(inst).iter().find(|&&(key, _)| &self[key] == kind).map(|&(_, md)| md)
    }

    /// Sets an attachment, or with `None` removes it.
    pub fn set_attachment(&mut self, inst: Inst, kind: &str, md: Option<Md>) {
        self.insts[inst.index()].attachments = self.with_attachment(self.insts[inst.index()].attachments, kind, md);
    }

    /// Gives `to` exactly the attachments of `from`.
    pub fn copy_attachments(&mut self, from: Inst, to: Inst) {
        self.insts[to.index()].attachments = self.insts[from.index()].attachments;
    }

    pub fn global_attachments(&self, global: Global) -> &[(Symbol, Md)] {
        self.attachment_lists.get(self.globals[global.index()].attachments)
    }

    pub fn set_global_attachment(&mut self, global: Global, kind: &str, md: Option<Md>) {
        let attachments = self.with_attachment(self.globals[global.index()].attachments, kind, md);
        self.globals[global.index()].attachments = attachments;
    }

    fn with_attachment(&mut self, old: Attachments, kind: &str, md: Option<Md>) -> Attachments {
        let kind = self.symbol(kind);
        let others = self.attachment_lists.get(old).iter().copied().filter(|&(key, _)| key != kind);
        let mut all: SmallVec<[(Symbol, Md); 4]> = others.collect();
        let rank = |key: Symbol| FIXED_KINDS.iter().position(|&fixed| fixed == &self[key]).unwrap_or(usize::MAX);
        if let Some(md) = md {
            all.insert(all.partition_point(|&(key, _)| (rank(key), key) < (rank(kind), kind)), (kind, md));
        }
        let new = self.attachment_lists.intern(&all);
        self.edits += u64::from(new != old);
        new
    }
}
