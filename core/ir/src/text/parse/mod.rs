//! The parser. It finds the top-level entities first, and then reads them kind by kind, so that types, attribute
//! groups, globals and metadata are all known before anything refers to them.

mod attributes;
mod cursor;
mod function;
mod globals;
mod instruction;
mod metadata;
mod types;
mod values;

use std::borrow::Cow;
use std::cmp::Reverse;

use diagnostics::{Diagnostic, SourceFile, SourceMap, Span, limits};
use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token, tokenize};
use crate::{Attr, Dialect, Func, Global, Md, Module, Type};

type Parsed<T> = Result<T, Box<Diagnostic>>;

/// What follows a `%`, `@` or `!`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Name<'t> {
    Number(u32),
    Text(Cow<'t, str>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntityKind {
    Header,
    Type,
    AttributeGroup,
    Variable,
    Function,
    Node,
    NamedMetadata,
}

/// A top-level entity, as a range of tokens.
#[derive(Clone, Copy)]
struct Entity {
    kind: EntityKind,
    start: usize,
    end: usize,
}

struct Parser<'t> {
    file: &'t SourceFile,
    tokens: Vec<Token>,
    at: usize,
    depth: u32,
    module: Module,
    /// The bytes that writing out the text's abbreviations would add to it.
    expansion: usize,
    /// Named types and attribute groups, each with the bytes that one use adds to `expansion`.
    types: FxHashMap<Name<'t>, (Type, usize)>,
    attribute_groups: FxHashMap<&'t str, (Vec<Attr>, usize)>,
    globals: FxHashMap<Name<'t>, Global>,
    /// The intrinsics that are called without a declaration, by name and type, each with the token of its last call.
    implicit_functions: FxHashMap<(Cow<'t, str>, Type), (Func, usize)>,
    /// Each numbered node, once it is read or a cycle has made it necessary to reserve it.
    nodes: FxHashMap<Name<'t>, Option<Md>>,
    locals: function::Locals<'t>,
}

/// Reads a module in LLVM 21's, LLVM 22's or DXIL's dialect. It still has to be verified.
pub fn parse(file: &SourceFile) -> Result<Module, Diagnostic> {
    parse_into(file, Module::new(Dialect::Llvm22))
}

/// Like [`parse`], into an empty module that the caller has set up, for one by [`Module::discard_local_names`].
pub fn parse_into(file: &SourceFile, module: Module) -> Result<Module, Diagnostic> {
    let mut parser = Parser {
        file,
        tokens: tokenize(file)?,
        at: 0,
        depth: 0,
        expansion: 0,
        module,
        types: FxHashMap::default(),
        attribute_groups: FxHashMap::default(),
        globals: FxHashMap::default(),
        implicit_functions: FxHashMap::default(),
        nodes: FxHashMap::default(),
        locals: function::Locals::default(),
    };
    parser.module.id = file.name.clone();
    parser.module.source_filename = file.name.clone();
    parser.read_module().map_err(|error| *error)?;
    Ok(parser.module)
}

/// Like [`parse`], with spans as if the text were the first file of a source map.
pub fn parse_str(text: &str) -> Result<Module, Diagnostic> {
    let mut sources = SourceMap::default();
    let file = sources.add_file("input.ll", text, Span::NONE);
    parse(sources.file(file))
}

impl<'t> Parser<'t> {
    fn read_module(&mut self) -> Parsed<()> {
        let entities = self.find_entities()?;
        let of_kind = |kind| entities.iter().copied().filter(|entity| entity.kind == kind).collect::<Vec<Entity>>();
        for entity in of_kind(EntityKind::Header) {
            self.read_entity(entity, Self::header)?;
        }
        self.choose_dialect();
        self.type_definitions(&of_kind(EntityKind::Type))?;
        for entity in of_kind(EntityKind::AttributeGroup) {
            self.read_entity(entity, Self::attribute_group)?;
        }
        let mut declared = Vec::new();
        for entity in of_kind(EntityKind::Variable).into_iter().chain(of_kind(EntityKind::Function)) {
            self.at = entity.start;
            let is_variable = entity.kind == EntityKind::Variable;
            let global = if is_variable { self.variable_head()? } else { self.function_head()? };
            declared.push((global, entity, self.at));
        }
        self.node_definitions(&of_kind(EntityKind::Node))?;
        for entity in of_kind(EntityKind::NamedMetadata) {
            self.read_entity(entity, Self::named_metadata)?;
        }
        for (global, entity, tail) in declared {
            self.at = tail;
            match entity.kind {
                EntityKind::Variable => self.variable_tail(global, entity)?,
                _ => self.function_tail(global, entity)?,
            }
            self.expect_entity_end(entity.end)?;
        }
        self.order_implicit_functions();
        Ok(())
    }

    /// LLVM declares them by name, and the overloads of one name from the last call back.
    fn order_implicit_functions(&mut self) {
        let mut all: Vec<_> =
            self.implicit_functions.iter().map(|((name, _), &(func, last))| (name, Reverse(last), func)).collect();
        all.sort_unstable();
        self.module.move_globals_to_end(&all.into_iter().map(|(.., func)| func).collect::<Vec<_>>());
    }

    fn find_entities(&mut self) -> Parsed<Vec<Entity>> {
        let end = self.tokens.len() - 1;
        let mut entities: Vec<Entity> = Vec::new();
        for start in 0..end {
            self.at = start;
            if let Some(kind) = self.entity_kind() {
                entities.last_mut().into_iter().for_each(|last| last.end = start);
                entities.push(Entity { kind, start, end });
            }
        }
        self.at = 0;
        if self.text().starts_with(|c: char| c.is_ascii_digit()) {
            return self.fail("this looks like a listing with line numbers; copy the IR without them");
        }
        self.expect_entity_end(entities.first().map_or(end, |first| first.start))?;
        Ok(entities)
    }

    fn entity_kind(&self) -> Option<EntityKind> {
        let is_assigned = self.ahead(1).kind == Kind::Punct(b'=');
        Some(match self.token().kind {
            Kind::Word => match self.text() {
                "source_filename" => EntityKind::Header,
                "target" if self.ahead(1).kind == Kind::Word => EntityKind::Header,
                "attributes" => EntityKind::AttributeGroup,
                "define" | "declare" => EntityKind::Function,
                _ => return None,
            },
            Kind::Local if is_assigned && self.text_of(self.ahead(2)) == "type" => EntityKind::Type,
            Kind::Global if is_assigned => EntityKind::Variable,
            Kind::Meta if is_assigned => match self.name() {
                Name::Number(_) => EntityKind::Node,
                Name::Text(_) => EntityKind::NamedMetadata,
            },
            _ => return None,
        })
    }

    fn read_entity(&mut self, entity: Entity, read: fn(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.at = entity.start;
        read(self)?;
        self.expect_entity_end(entity.end)
    }

    fn expect_entity_end(&self, end: usize) -> Parsed<()> {
        match self.text() {
            _ if self.at == end => Ok(()),
            "module" | "uselistorder" => self.unsupported(format!("'{}' is not supported", self.text())),
            comdat if comdat.starts_with('$') => self.unsupported("comdats are not supported"),
            _ => self.expected("a global, a function, a type or metadata"),
        }
    }

    fn header(&mut self) -> Parsed<()> {
        self.eat_word("target");
        let key = self.text();
        if !matches!(key, "source_filename" | "triple" | "datalayout") {
            return self.expected("'triple' or 'datalayout'");
        }
        self.advance();
        self.expect(b'=')?;
        let value = self.string()?.into_owned();
        match key {
            "source_filename" => self.module.source_filename = value,
            "triple" => self.module.triple = value,
            _ => {
                self.check_count(value.split('-').count(), limits::IR_LIST_LENGTH, "entries in a data layout")?;
                self.module.set_data_layout(&value);
            }
        }
        Ok(())
    }

    /// Typed pointers stay typed in DXIL disassembly. Elsewhere they are read as opaque, as LLVM 22 reads them.
    fn choose_dialect(&mut self) {
        let has = |text: &str| self.tokens.iter().any(|&token| self.text_of(token) == text);
        let is_dxil = self.module.triple == "dxil-ms-dx" || self.module.triple.is_empty() && has("!dx.entryPoints");
        if is_dxil && !has("ptr") {
            self.module.set_dialect(Dialect::Dxil37);
        }
    }

    /// Orders definitions so that each comes after those that it names with a token of `kind`, cycles aside.
    fn dependency_order(&mut self, entities: &[Entity], kind: Kind) -> Parsed<Vec<Entity>> {
        let mut by_name = FxHashMap::default();
        for (index, entity) in entities.iter().enumerate() {
            self.at = entity.start;
            if by_name.insert(self.name(), index).is_some() {
                return self.fail(format!("'{}' is defined twice", self.text()));
            }
        }
        let mut order = Vec::with_capacity(entities.len());
        let mut seen = vec![false; entities.len()];
        let mut stack = Vec::new();
        for root in 0..entities.len() {
            if !std::mem::replace(&mut seen[root], true) {
                stack.push((root, entities[root].start));
            }
            while let Some((index, next)) = stack.last_mut() {
                self.at = *next;
                *next += 1;
                if self.at == entities[*index].end {
                    order.push(entities[*index]);
                    stack.pop();
                } else if self.token().kind == kind
                    && let Some(&used) = by_name.get(&self.name())
                    && !std::mem::replace(&mut seen[used], true)
                {
                    stack.push((used, entities[used].start));
                }
            }
        }
        Ok(order)
    }
}
