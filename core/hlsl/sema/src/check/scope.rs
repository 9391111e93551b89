//! The table of scopes, and of the names in them.

use super::*;
use crate::intrinsics::Intrinsic;

crate::ids!(ScopeId);

impl ScopeId {
    pub const FILE: ScopeId = ScopeId(0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entity {
    Local(LocalId),
    Global(GlobalId),
    /// A struct, and the index of one of its own fields.
    Field(TypeId, u32),
    /// An enumerator, a template's value parameter or a built-in constant.
    Constant(TypeId, i64),
    /// A value parameter of a template that is checked without arguments.
    UnknownValue(TypeId),
    String(Symbol),
    Type(TypeId),
    /// An alias of a type that has qualifiers.
    QualifiedType(TypeId, Qualifiers),
    Namespace(ScopeId),
    /// An index into `overload_sets`.
    Functions(u32),
    /// The template of a struct or of an alias.
    Template(TemplateId),
    VariableTemplate(TemplateId),
    Intrinsic(Intrinsic),
    Heap {
        is_sampler_heap: bool,
    },
    Subobject,
    /// A name whose declaration had an error.
    Error,
}

impl Entity {
    pub fn is_type(self) -> bool {
        matches!(self, Entity::Type(_) | Entity::QualifiedType(..) | Entity::Template(_))
    }

    /// Whether it may stand before `::`.
    pub fn can_qualify(self) -> bool {
        self.is_type() || matches!(self, Entity::Namespace(_) | Entity::Error)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Namespace,
    Record(TypeId),
    Enum,
    /// A template's parameters, or the names of the function around a local struct. Nothing is declared into it.
    Bindings,
}

#[derive(Clone)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// As in `a::b::`.
    pub qualifier: Symbol,
    /// The bases of a struct, or the namespaces of `using namespace`.
    pub imports: Vec<ScopeId>,
    /// The declaration whose template parameters this binds.
    pub template: Option<ast::DeclId>,
    /// Whether the last import is a base that depends on a template's parameters.
    pub has_dependent_base: bool,
}

impl Scope {
    fn new(kind: ScopeKind, parent: Option<ScopeId>, qualifier: Symbol) -> Scope {
        Scope { kind, parent, qualifier, imports: vec![], template: None, has_dependent_base: false }
    }
}

/// A name in a scope.
#[derive(Clone, Copy)]
pub struct Member {
    pub entity: Entity,
    pub span: Span,
    /// What [`Scopes::latest`] was when it was declared.
    pub follows: Option<ast::DeclId>,
}

/// A name in a block.
#[derive(Clone, Copy)]
pub struct Binding {
    pub name: ast::Name,
    pub entity: Entity,
    /// One more than the index of the binding that this one hides, or 0.
    hidden: u32,
    /// Declared by a `for` before HLSL 2021, which leaves it in the enclosing block.
    has_leaked: bool,
}

#[derive(Clone)]
pub struct Scopes {
    budget: Rc<Budget>,
    scopes: Vec<Scope>,
    members: FxHashMap<(ScopeId, Symbol), Member>,
    /// The structs and enums that a variable or function of the same scope hides.
    hidden_types: FxHashMap<(ScopeId, Symbol), Member>,
    bindings: Vec<Binding>,
    /// By symbol: one more than the index of its innermost binding, or 0.
    innermost: Vec<u32>,
    block_start: usize,
    /// The last declaration of a namespace that is complete. Declarations are numbered in the order of the source.
    pub latest: Option<ast::DeclId>,
}

impl Scopes {
    pub fn new(symbols: usize, budget: Rc<Budget>) -> Scopes {
        let file = Scope::new(ScopeKind::Namespace, None, Symbol::EMPTY);
        let members = FxHashMap::with_capacity_and_hasher(symbols / 2, Default::default());
        Scopes {
            budget,
            scopes: vec![file],
            members,
            hidden_types: FxHashMap::default(),
            bindings: vec![],
            innermost: vec![],
            block_start: 0,
            latest: None,
        }
    }

    pub fn reserve_symbols(&mut self, count: usize) {
        self.innermost.resize(count, 0);
    }

    pub fn add(&mut self, kind: ScopeKind, parent: ScopeId, qualifier: Option<Symbol>) -> ScopeId {
        let qualifier = qualifier.unwrap_or(self[parent].qualifier);
        self.scopes.push(Scope::new(kind, Some(parent), qualifier));
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// A scope for the parameters of the template `decl`.
    pub fn add_template(&mut self, decl: ast::DeclId, parent: ScopeId) -> ScopeId {
        let scope = self.add(ScopeKind::Bindings, parent, None);
        self[scope].template = Some(decl);
        scope
    }

    pub fn remember_builtin(&mut self, symbol: Symbol, entity: Entity) {
        self.members.entry((ScopeId::FILE, symbol)).or_insert(Member { entity, span: Span::NONE, follows: None });
    }

    pub fn insert(&mut self, scope: ScopeId, name: ast::Name, entity: Entity) {
        let earlier =
            self.members.insert((scope, name.symbol), Member { entity, span: name.span, follows: self.latest });
        if let Some(hidden) = earlier.filter(|earlier| earlier.entity.can_qualify() && !entity.can_qualify()) {
            self.hidden_types.insert((scope, name.symbol), hidden);
        }
    }

    /// What a name before `::` means in a scope or its imports. Variables and functions are skipped.
    pub fn find_qualifier(&self, scope: ScopeId, symbol: Symbol) -> Option<Entity> {
        self.with_imports(scope).into_iter().find_map(|scope| {
            let member = self.member(scope, symbol).filter(|member| member.entity.can_qualify());
            Some(member.or_else(|| self.hidden_types.get(&(scope, symbol)).copied())?.entity)
        })
    }

    /// Likewise, among the names of the open blocks from the one at `first` on.
    pub fn find_local_qualifier(&self, symbol: Symbol, first: usize) -> Option<Entity> {
        let outer = |binding: &&Binding| {
            let position = binding.hidden as usize;
            (position > first && self.budget.spend(1)).then(|| &self.bindings[position - 1])
        };
        let bindings = std::iter::successors(self.binding(symbol, first), outer);
        bindings.map(|binding| binding.entity).find(|entity| entity.can_qualify())
    }

    /// What is declared in this very scope.
    pub fn own(&self, scope: ScopeId, symbol: Symbol) -> Option<(Entity, Span)> {
        self.member(scope, symbol).map(|member| (member.entity, member.span))
    }

    pub fn member(&self, scope: ScopeId, symbol: Symbol) -> Option<Member> {
        self.members.get(&(scope, symbol)).copied()
    }

    /// What is declared in a scope, or in those that it imports.
    pub fn find_member(&self, scope: ScopeId, symbol: Symbol) -> Option<Entity> {
        Some(self.find_with_owner(scope, symbol)?.1.entity)
    }

    pub fn find_with_owner(&self, scope: ScopeId, symbol: Symbol) -> Option<(ScopeId, Member)> {
        let find = |scope| Some((scope, self.member(scope, symbol)?));
        match find(scope) {
            None if !self[scope].imports.is_empty() => self.with_imports(scope).into_iter().find_map(find),
            found => found,
        }
    }

    pub fn with_imports(&self, scope: ScopeId) -> SmallVec<[ScopeId; 8]> {
        let mut found: SmallVec<[ScopeId; 8]> = smallvec::smallvec![scope];
        let mut next = 0;
        while let Some(&scope) = found.get(next) {
            for import in &self[scope].imports {
                if !self.budget.spend(2 + found.len() / budget::COMPARISONS) {
                    return found;
                }
                if !found.contains(import) {
                    found.push(*import);
                }
            }
            next += 1;
        }
        found
    }

    /// A scope and all those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent.filter(|_| self.budget.spend(1)))
    }

    /// The names in a scope and its imports, in no fixed order, for a suggestion.
    pub fn names_in(&self, scope: ScopeId) -> impl Iterator<Item = Symbol> {
        let scopes = self.with_imports(scope);
        let cost = 1 + scopes.len() / budget::COMPARISONS;
        let keys = self.all_names().take_while(move |_| self.budget.spend_on_suggestion(cost));
        keys.filter(move |key| scopes.contains(&key.0)).map(|key| key.1)
    }

    /// The innermost namespace that a scope is or lies in.
    pub fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self[scope].kind == ScopeKind::Namespace).unwrap_or(ScopeId::FILE)
    }

    pub fn is_in_dependent_base(&self, record: ScopeId, owner: ScopeId) -> bool {
        let base = self[record].imports.last().filter(|_| self[record].has_dependent_base);
        base.is_some_and(|&base| self.with_imports(base).contains(&owner))
    }

    /// Every name of every scope, in no fixed order.
    pub fn all_names(&self) -> impl Iterator<Item = (ScopeId, Symbol)> {
        self.members.keys().copied()
    }

    /// The names of the open blocks, from the one at `first` on.
    pub fn bindings_from(&self, first: usize) -> &[Binding] {
        &self.bindings[first..]
    }

    /// What the innermost block itself declares by this name.
    pub fn own_in_block(&self, symbol: Symbol) -> Option<(Entity, Span)> {
        let binding = self.binding(symbol, self.block_start)?;
        (!binding.has_leaked).then_some((binding.entity, binding.name.span))
    }

    /// The variable of an earlier `for` in the innermost block, which HLSL before 2021 leaves in scope.
    pub fn leaked_binding(&self, symbol: Symbol, block_start: usize) -> Option<Span> {
        self.binding(symbol, block_start).filter(|binding| binding.has_leaked).map(|binding| binding.name.span)
    }

    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }

    /// Returns what [`Scopes::close_block`] needs.
    pub fn open_block(&mut self) -> usize {
        std::mem::replace(&mut self.block_start, self.bindings.len())
    }

    pub fn close_block(&mut self, outer_start: usize) {
        for binding in self.bindings.drain(self.block_start..).rev() {
            self.innermost[binding.name.symbol.index()] = binding.hidden;
        }
        self.block_start = outer_start;
    }

    /// Closes a block, and leaves its names in the one around it.
    pub fn leak_block(&mut self, outer_start: usize) {
        self.bindings[self.block_start..].iter_mut().for_each(|binding| binding.has_leaked = true);
        self.block_start = outer_start;
    }

    #[inline]
    pub fn binding(&self, symbol: Symbol, first: usize) -> Option<&Binding> {
        let position = *self.innermost.get(symbol.index())? as usize;
        (position > first).then(|| &self.bindings[position - 1])
    }

    pub fn is_visible(&self, name: Symbol, local: LocalId) -> bool {
        self.binding(name, 0).is_some_and(|binding| binding.entity == Entity::Local(local))
    }

    pub fn bind(&mut self, name: ast::Name, entity: Entity) {
        let hidden = std::mem::replace(&mut self.innermost[name.symbol.index()], self.bindings.len() as u32 + 1);
        self.bindings.push(Binding { name, entity, hidden, has_leaked: false });
    }
}

crate::arenas!(Scopes { scopes: ScopeId => Scope });
