//! Which names are types and templates, scope by scope.
//!
//! Most names are only ever values. Those are not recorded, and are answered without a search.

use std::cell::Cell;

use diagnostics::limits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::builtin::NumericType;
use crate::{Interner, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    /// Also what is not declared, and what depends on a template parameter.
    Value,
    /// A function or variable template.
    ValueTemplate,
    Numeric(NumericType),
    /// With the scope of its members, where that is known.
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    TypeParameter,
    Namespace(ScopeId),
}

impl NameKind {
    pub fn is_type(self) -> bool {
        matches!(self, NameKind::Numeric(_) | NameKind::Type(_) | NameKind::TypeTemplate(_) | NameKind::TypeParameter)
    }

    pub fn is_template(self) -> bool {
        matches!(self, NameKind::ValueTemplate | NameKind::TypeTemplate(_))
    }

    pub fn members(self) -> Option<ScopeId> {
        match self {
            NameKind::Type(members) | NameKind::TypeTemplate(members) => members,
            NameKind::Namespace(members) => Some(members),
            _ => None,
        }
    }
}

#[derive(Clone)]
struct Scope {
    parent: Option<ScopeId>,
    /// Base classes and used namespaces, with theirs in turn.
    imports: SmallVec<[ScopeId; 2]>,
    has_names: bool,
}

#[derive(Clone, Copy, Default)]
struct NameInfo {
    /// What the name means where no declaration hides it. It is worked out at first use.
    undeclared: Option<NameKind>,
    is_recorded: bool,
    is_value_template: bool,
}

#[derive(Clone)]
pub(super) struct Scopes {
    pub current: ScopeId,
    scopes: Vec<Scope>,
    names: FxHashMap<(ScopeId, Symbol), NameKind>,
    /// The structs and enums that a variable or function of the same scope hides.
    hidden_types: FxHashMap<(ScopeId, Symbol), NameKind>,
    name_info: Vec<NameInfo>,
    /// How many scopes have been searched, since a name can be far from its uses.
    steps: Cell<usize>,
}

impl Default for Scopes {
    fn default() -> Scopes {
        let scopes = vec![Scope { parent: None, imports: SmallVec::new(), has_names: false }];
        Scopes {
            current: ScopeId::GLOBAL,
            scopes,
            names: FxHashMap::default(),
            hidden_types: FxHashMap::default(),
            name_info: Vec::new(),
            steps: Cell::new(0),
        }
    }
}

impl Scopes {
    pub fn reserve_symbols(&mut self, count: usize) {
        self.name_info.resize(count, NameInfo::default());
    }

    /// From then on nothing is found, and the parser must give up.
    #[inline]
    pub fn is_out_of_steps(&self) -> bool {
        self.steps.get() > limits::CHECK_STEPS
    }

    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        !self.is_out_of_steps()
    }

    /// A new scope inside the current one.
    pub fn create(&mut self) -> ScopeId {
        self.scopes.push(Scope { parent: Some(self.current), imports: SmallVec::new(), has_names: false });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// Makes the names of `other` visible in `scope`.
    pub fn import(&mut self, scope: ScopeId, other: ScopeId) {
        let inherited = self.scopes[other.0 as usize].imports.clone();
        for import in [other].into_iter().chain(inherited) {
            if !self.spend(1 + self.scopes[scope.0 as usize].imports.len() / 16) {
                return;
            }
            let imports = &mut self.scopes[scope.0 as usize].imports;
            if !imports.contains(&import) {
                imports.push(import);
            }
        }
    }

    /// For a member that is defined out of line, which sees its owner's names and those around the owner.
    pub fn import_with_surroundings(&mut self, scope: ScopeId, owner: ScopeId) {
        let mut next = Some(owner);
        while let Some(outer) = next.filter(|&outer| outer != ScopeId::GLOBAL) {
            self.import(scope, outer);
            next = self.scopes[outer.0 as usize].parent;
        }
    }

    pub fn declare(&mut self, scope: ScopeId, name: Symbol, meaning: NameKind, interner: &Interner) {
        let hides_nothing = self.undeclared(name, interner) == NameKind::Value;
        let Some(info) = self.name_info.get_mut(name.index()).filter(|_| name != Symbol::EMPTY) else { return };
        if meaning == NameKind::Value && hides_nothing && !info.is_recorded {
            return;
        }
        info.is_recorded = true;
        info.is_value_template |= meaning == NameKind::ValueTemplate;
        self.scopes[scope.0 as usize].has_names = true;
        let entry = self.names.entry((scope, name)).or_insert(meaning);
        if entry.is_type() && !meaning.is_type() {
            self.hidden_types.insert((scope, name), *entry);
        }
        // A plain overload leaves a function template a template.
        if (*entry, meaning) != (NameKind::ValueTemplate, NameKind::Value) {
            *entry = meaning;
        }
    }

    #[inline]
    pub fn lookup(&mut self, name: Symbol, interner: &Interner) -> NameKind {
        if self.is_recorded(name)
            && let Some(meaning) = self.outwards().find_map(|scope| self.member(scope, name))
        {
            return meaning;
        }
        self.undeclared(name, interner)
    }

    /// What a name before `::` means, in `qualifier` or else in the scopes around. Only namespaces and types count.
    pub fn lookup_qualifier(&self, qualifier: Option<ScopeId>, name: Symbol) -> Option<NameKind> {
        let declared = |scope| {
            let can_qualify = |kind: &NameKind| kind.is_type() || kind.members().is_some();
            self.declared_in(scope, name).filter(can_qualify).or_else(|| self.hidden_types.get(&(scope, name)).copied())
        };
        let member = |scope| declared(scope).or_else(|| self.imports(scope).find_map(declared));
        match qualifier {
            _ if !self.is_recorded(name) => None,
            Some(scope) => member(scope),
            None => self.outwards().find_map(member),
        }
    }

    /// What `scope::name` means.
    pub fn lookup_in(&mut self, scope: Option<ScopeId>, name: Symbol, interner: &Interner) -> NameKind {
        match scope.filter(|_| self.is_recorded(name)).and_then(|scope| self.member(scope, name)) {
            Some(meaning) => meaning,
            None if scope == Some(ScopeId::GLOBAL) => self.undeclared(name, interner),
            None => NameKind::Value,
        }
    }

    /// What a name has been declared as in the scope itself.
    pub fn declared_in(&self, scope: ScopeId, name: Symbol) -> Option<NameKind> {
        self.scopes[scope.0 as usize].has_names.then(|| self.names.get(&(scope, name)).copied())?
    }

    /// Whether any scope has a function template of this name. The type to the left of a `.` is not known here.
    pub fn may_be_value_template(&self, name: Symbol) -> bool {
        self.name_info.get(name.index()).is_some_and(|info| info.is_value_template)
    }

    /// Whether the current scope is `scope`, lies in it, or belongs to one of its members.
    pub fn is_inside(&self, scope: ScopeId) -> bool {
        self.outwards().any(|outer| outer == scope || self.imports(outer).any(|import| import == scope))
    }

    #[inline]
    fn is_recorded(&self, name: Symbol) -> bool {
        self.name_info.get(name.index()).is_some_and(|info| info.is_recorded)
    }

    fn imports(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        self.scopes[scope.0 as usize].imports.iter().copied().take_while(|_| self.spend(1))
    }

    fn outwards(&self) -> impl Iterator<Item = ScopeId> {
        let parent = |scope: &ScopeId| self.scopes[scope.0 as usize].parent.filter(|_| self.spend(1));
        std::iter::successors(Some(self.current), parent)
    }

    fn member(&self, scope: ScopeId, name: Symbol) -> Option<NameKind> {
        self.declared_in(scope, name).or_else(|| self.imports(scope).find_map(|import| self.declared_in(import, name)))
    }

    #[inline]
    fn undeclared(&mut self, name: Symbol, interner: &Interner) -> NameKind {
        let Some(info) = self.name_info.get_mut(name.index()) else { return NameKind::Value };
        *info.undeclared.get_or_insert_with(|| match name.builtin_type() {
            Some(builtin) if builtin.is_template() => NameKind::TypeTemplate(None),
            Some(_) => NameKind::Type(None),
            None => NumericType::from_name(interner.text(name)).map_or(NameKind::Value, NameKind::Numeric),
        })
    }
}
