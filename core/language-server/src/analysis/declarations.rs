//! Every declaration and macro of a translation unit. They come from the syntax, so those with errors are here too.

use diagnostics::Span;
use driver::editor::Unit;
use hlsl_syntax::Symbol;
use hlsl_syntax::ast::{Ast, DeclId, DeclKind, Modifiers, Name};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Local,
    Parameter,
    Global,
    Field,
    Function,
    Method,
    Struct,
    Enum,
    Enumerator,
    Alias,
    Namespace,
    Buffer,
    TypeParameter,
    ValueParameter,
    Macro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclarationId(usize);

pub struct Declaration {
    pub name: Name,
    pub kind: Kind,
    /// All of it. A macro's starts at its name.
    pub span: Span,
    /// Enumerators, template parameters and macros have none.
    pub node: Option<DeclId>,
    pub parent: Option<DeclarationId>,
    /// The first declaration of the same thing. All macros of one name count as the same.
    pub canonical: DeclarationId,
    pub is_definition: bool,
    /// Whether only one function or template can name it.
    pub is_local: bool,
    pub modifiers: Modifiers,
}

/// A parent comes before its children.
#[derive(Default)]
pub struct Declarations {
    all: Vec<Declaration>,
    by_name: FxHashMap<Name, DeclarationId>,
}

impl std::ops::Index<DeclarationId> for Declarations {
    type Output = Declaration;

    fn index(&self, id: DeclarationId) -> &Declaration {
        &self.all[id.0]
    }
}

impl Declarations {
    pub fn new(unit: &Unit) -> Declarations {
        let ast = &unit.ast;
        let mut walk = Walk { ast, table: Declarations::default(), is_seen: vec![false; ast.decls.len()] };
        ast[ast.root].iter().for_each(|&node| walk.declaration(node, None, false));
        // The rest are in blocks. A node is made after its children, so this meets parents first.
        for node in (0..ast.decls.len()).rev() {
            if !walk.is_seen[node] {
                walk.declaration(DeclId(node as u32), None, true);
            }
        }
        let mut table = walk.table;
        let mut first_macros = FxHashMap::default();
        for definition in &unit.record.macros {
            let id = table.add(definition.name, Kind::Macro, definition.span, None, false);
            table.all[id.0].canonical = *first_macros.entry(definition.name.symbol).or_insert(id);
        }
        for &(later, span) in &unit.index.redeclarations {
            if let Some((later, earlier)) = table.find(later).zip(table.find(Name { span, ..later })) {
                let roots = [table.root(later), table.root(earlier)];
                table.all[roots[0].max(roots[1]).0].canonical = roots[0].min(roots[1]);
            }
        }
        for index in 0..table.all.len() {
            table.all[index].canonical = table.all[table.all[index].canonical.0].canonical;
        }
        table
    }

    pub fn find(&self, name: Name) -> Option<DeclarationId> {
        self.by_name.get(&name).copied()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (DeclarationId, &Declaration)> {
        self.all.iter().enumerate().map(|(index, declaration)| (DeclarationId(index), declaration))
    }

    /// All declarations of what `id` declares.
    pub fn redeclarations(&self, id: DeclarationId) -> impl Iterator<Item = DeclarationId> {
        self.iter().filter(move |(_, each)| each.canonical == self[id].canonical).map(|(each, _)| each)
    }

    fn root(&self, mut id: DeclarationId) -> DeclarationId {
        while self[id].canonical != id {
            id = self[id].canonical;
        }
        id
    }

    fn add(
        &mut self,
        name: Name,
        kind: Kind,
        span: Span,
        parent: Option<DeclarationId>,
        is_local: bool,
    ) -> DeclarationId {
        let id = DeclarationId(self.all.len());
        // A macro's argument may be declared twice, and one name then stands for both.
        let canonical = if name.symbol == Symbol::EMPTY { id } else { *self.by_name.entry(name).or_insert(id) };
        let modifiers = Modifiers::empty();
        self.all.push(Declaration {
            name,
            kind,
            span,
            node: None,
            parent,
            canonical,
            is_definition: true,
            is_local,
            modifiers,
        });
        id
    }
}

struct Walk<'a> {
    ast: &'a Ast,
    table: Declarations,
    is_seen: Vec<bool>,
}

impl Walk<'_> {
    fn declaration(&mut self, node: DeclId, parent: Option<DeclarationId>, is_local: bool) {
        self.is_seen[node.0 as usize] = true;
        let ast = self.ast;
        let decl = &ast[node];
        let owner = parent.map(|parent| self.table[parent].kind);
        let variable = match owner {
            Some(Kind::Function | Kind::Method) => Kind::Parameter,
            Some(Kind::Struct) => Kind::Field,
            _ if is_local => Kind::Local,
            _ => Kind::Global,
        };
        let function = if owner == Some(Kind::Struct) || decl.owner.is_some() { Kind::Method } else { Kind::Function };
        let (kind, children, is_definition) = match decl.kind {
            DeclKind::Variable { .. } | DeclKind::Error => (variable, None, true),
            DeclKind::Function { params, body, .. } => (function, Some(params), body.is_some()),
            DeclKind::Record { members, .. } => (Kind::Struct, members, members.is_some()),
            DeclKind::Enum { enumerators, .. } => (Kind::Enum, None, enumerators.is_some()),
            DeclKind::Alias(_) => (Kind::Alias, None, true),
            DeclKind::Buffer { members, .. } => (Kind::Buffer, Some(members), true),
            DeclKind::Namespace(members) => (Kind::Namespace, Some(members), true),
            DeclKind::Using(_) => (Kind::Alias, None, false),
            DeclKind::UsingNamespace(_) | DeclKind::StaticAssert { .. } => return,
        };
        let id = self.table.add(decl.name, kind, decl.span, parent, is_local);
        let added = &mut self.table.all[id.0];
        added.node = Some(node);
        added.is_definition = is_definition;
        added.modifiers = decl.modifiers;
        for param in [decl.owner_template, decl.template].into_iter().flatten().flat_map(|params| &ast[params]) {
            let kind = if param.ty.is_some() { Kind::ValueParameter } else { Kind::TypeParameter };
            let span = param.ty.map_or(param.name.span, |ty| ast[ty].span.to(param.name.span));
            self.table.add(param.name, kind, span, Some(id), true);
        }
        if let DeclKind::Enum { enumerators: Some(enumerators), .. } = decl.kind {
            for enumerator in &ast[enumerators] {
                let span = enumerator.name.span.to(enumerator.value.map_or(Span::NONE, |value| ast[value].span));
                self.table.add(enumerator.name, Kind::Enumerator, span, Some(id), is_local);
            }
        }
        for &child in &ast[children.unwrap_or_default()] {
            self.declaration(child, Some(id), is_local || kind == function);
        }
    }
}
