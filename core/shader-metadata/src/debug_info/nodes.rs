//! Makes `!DI...` nodes.

use diagnostics::{SourceMap, Span};
use ir::debug::DebugInfo;
use ir::{Field, Md, Module, SourceType, Symbol};
use rustc_hash::FxHashMap;

/// The value of a node's field.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Node(Md),
    Text(&'a str),
    Keyword(&'a str),
    Number(u64),
    Bool(bool),
    /// The field is left out.
    Absent,
}

/// Where a span starts, as `#line` directives have it.
#[derive(Clone, Copy)]
pub struct Position {
    pub file: Md,
    pub line: u64,
    pub column: u64,
}

pub struct Nodes<'a> {
    pub module: &'a mut Module,
    pub debug: &'a DebugInfo,
    sources: &'a SourceMap,
    pub types: FxHashMap<SourceType, Md>,
}

impl<'a> Nodes<'a> {
    pub fn new(module: &'a mut Module, debug: &'a DebugInfo, sources: &'a SourceMap) -> Nodes<'a> {
        Nodes { module, debug, sources, types: FxHashMap::default() }
    }

    pub fn node(&mut self, kind: &str, fields: &[(&str, Operand)]) -> Md {
        let fields = self.fields(fields);
        self.module.md_special(kind, &fields)
    }

    pub fn distinct(&mut self, kind: &str, fields: &[(&str, Operand)]) -> Md {
        let node = self.module.reserve_node();
        self.define(node, kind, fields, true);
        node
    }

    /// Fills in a node that was reserved so that others could name it.
    pub fn define(&mut self, node: Md, kind: &str, fields: &[(&str, Operand)], is_distinct: bool) {
        let fields = self.fields(fields);
        self.module.define_special(node, kind, &fields, is_distinct);
    }

    pub fn list(&mut self, items: &[Md]) -> Md {
        self.module.md_node(&items.iter().copied().map(Some).collect::<Vec<_>>())
    }

    /// A field with an empty name has none.
    fn fields(&mut self, fields: &[(&str, Operand)]) -> Vec<(Option<Symbol>, Field)> {
        let module = &mut *self.module;
        let field = |&(name, operand): &(&str, Operand)| {
            let field = match operand {
                Operand::Node(node) => Field::Md(node),
                Operand::Text(text) => Field::String(module.symbol(text)),
                Operand::Keyword(text) => Field::Text(module.symbol(text)),
                Operand::Number(number) => Field::Text(module.symbol(&number.to_string())),
                Operand::Bool(value) => Field::Text(module.symbol(&value.to_string())),
                Operand::Absent => return None,
            };
            Some(((!name.is_empty()).then(|| module.symbol(name)), field))
        };
        fields.iter().filter_map(field).collect()
    }

    pub fn file(&mut self, name: &str) -> Md {
        self.node("DIFile", &[("filename", Operand::Text(name)), ("directory", Operand::Text(""))])
    }

    /// Whether a span stands for a place in the source.
    pub fn has_position(&self, span: Span) -> bool {
        self.debug.original_source.as_ref().map_or(!span.is_none(), |source| source.positions.contains_key(&span))
    }

    /// Line 0 of the main file, for a span that is nowhere.
    pub fn position(&mut self, span: Span) -> Position {
        let sources = self.sources;
        let (name, line, column) = if let Some(source) = &self.debug.original_source {
            let (file, line, column) = source.positions.get(&span).copied().unwrap_or_default();
            (&*source.files[file].0, line, column)
        } else if let Some((start, _)) = sources.locate(span) {
            let (name, line) = sources.file(start.file).presumed(start.line);
            (name, line, start.column)
        } else {
            (&*sources.files()[0].name, 0, 0)
        };
        // LLVM keeps a column in 16 bits, and has 0 for one that is unknown.
        let column = u16::try_from(column).unwrap_or(0);
        Position { file: self.file(name), line: line.into(), column: column.into() }
    }
}
