//! Structs, classes, interfaces and enums.

use diagnostics::Span;
use smallvec::SmallVec;

use super::declaration::{DeclContext, DeclPrefix, Decls};
use super::scope::{NameKind, ScopeId};
use super::{Parsed, Parser, is_identifier};
use crate::ast::{Attribute, Decl, DeclId, DeclKind, Enumerator, List, Modifiers, RecordKeyword, TypeId};
use crate::{Symbol, TokenKind};

/// A method's body. It is parsed after the outermost record, because it may use members that are declared below it.
pub(super) struct DeferredBody {
    pub function: DeclId,
    /// The position of the `{`.
    pub at: usize,
    pub scope: ScopeId,
    pub depth: u32,
}

impl Parser<'_> {
    /// Whether `struct`, `enum` or the like starts a definition or a forward declaration, and does not merely name a
    /// type.
    pub(super) fn is_at_type_definition(&mut self) -> bool {
        if !matches!(self.token.symbol, Symbol::STRUCT | Symbol::CLASS | Symbol::INTERFACE | Symbol::ENUM) {
            return false;
        }
        if !is_identifier(self.peek(1)) {
            return true;
        }
        let (_, end) = self.scan_path(self.at + 1);
        let next = self.token_at(end);
        !is_identifier(next) && !matches!(next.symbol, Symbol::CONST | Symbol::OPERATOR)
    }

    /// Returns the declaration, and the scope of its members.
    pub(super) fn type_definition(&mut self, prefix: &DeclPrefix) -> Parsed<(Decl, ScopeId)> {
        let keyword = match self.bump().symbol {
            Symbol::STRUCT => RecordKeyword::Struct,
            Symbol::CLASS => RecordKeyword::Class,
            Symbol::INTERFACE => RecordKeyword::Interface,
            _ => return self.enumeration(prefix),
        };
        let attributes = self.more_attributes(prefix.attributes)?;
        let (mut decl, scope) = self.type_head(prefix, attributes)?;
        let bases = self.bases(scope)?;
        let mut members = None;
        if self.is(TokenKind::LBrace) {
            self.record_depth += 1;
            members = Some(self.in_scope(scope, |parser| parser.braced_declarations(DeclContext::Record)));
            self.record_depth -= 1;
            if self.record_depth == 0 {
                self.parse_deferred_bodies();
            }
        } else if !bases.is_empty() || decl.name.symbol == Symbol::EMPTY {
            return Err(self.expected("'{'"));
        }
        decl.kind = DeclKind::Record { keyword, bases, members };
        decl.span = self.span_from(prefix.start);
        Ok((decl, scope))
    }

    /// Reads and declares the name, if there is one.
    fn type_head(&mut self, prefix: &DeclPrefix, attributes: List<Attribute>) -> Parsed<(Decl, ScopeId)> {
        let (mut decl, owner) =
            if self.is_at_path() { self.declared_name(prefix)? } else { (prefix.decl(self.optional_name()), None) };
        decl.attributes = attributes;
        decl.modifiers &= Modifiers::EXPLICIT_INSTANTIATION;
        let parent = owner.unwrap_or(prefix.scope);
        let scope = self.scopes.create();
        let earlier = self.scopes.declared_in(parent, decl.name.symbol).and_then(NameKind::members);
        // The members of a specialisation are looked for through its template.
        if let Some(earlier) = earlier {
            self.scopes.import(earlier, scope);
        } else {
            let meaning = if decl.template.is_some() { NameKind::TypeTemplate } else { NameKind::Type };
            self.scopes.declare(parent, decl.name.symbol, meaning(Some(scope)), self.interner);
        }
        if let Some(owner) = owner {
            self.scopes.import(scope, owner);
        }
        Ok((decl, scope))
    }

    fn bases(&mut self, derived: ScopeId) -> Parsed<List<TypeId>> {
        let mut bases = SmallVec::<[TypeId; 2]>::new();
        while self.eat(if bases.is_empty() { TokenKind::Colon } else { TokenKind::Comma }) {
            if matches!(self.token.symbol, Symbol::PUBLIC | Symbol::PROTECTED | Symbol::PRIVATE | Symbol::VIRTUAL) {
                self.error(self.token.span, "base type access specifier is unsupported in HLSL");
                self.bump();
            }
            let (base, members) = self.simple_type(&mut Modifiers::empty(), self.token.span)?;
            if let Some(members) = members {
                self.scopes.import(derived, members);
            }
            bases.push(base);
        }
        Ok(self.ast.add_list(&bases))
    }

    fn parse_deferred_bodies(&mut self) {
        let resume = self.at;
        let depth = self.depth;
        for deferred in std::mem::take(&mut self.deferred_bodies) {
            self.seek(deferred.at);
            self.depth = deferred.depth;
            let block = self.in_scope(deferred.scope, Self::block);
            if let DeclKind::Function { body, .. } = &mut self.ast.decls[deferred.function.0 as usize].kind {
                *body = Some(block);
            }
        }
        self.depth = depth;
        self.seek(resume);
    }

    fn enumeration(&mut self, prefix: &DeclPrefix) -> Parsed<(Decl, ScopeId)> {
        let scoped = self.eat_word(Symbol::CLASS) || self.eat_word(Symbol::STRUCT);
        let (mut decl, scope) = self.type_head(prefix, prefix.attributes)?;
        let underlying = if self.eat(TokenKind::Colon) { Some(self.type_name()?) } else { None };
        let mut enumerators = None;
        if self.is(TokenKind::LBrace) {
            let open = self.bump();
            let mut list = Vec::new();
            while !self.is(TokenKind::RBrace) {
                match self.enumerator(if scoped { scope } else { prefix.scope }) {
                    Ok(enumerator) => list.push(enumerator),
                    Err(_) => self.skip_to(TokenKind::Comma),
                }
                if is_identifier(self.token) {
                    let end = self.span_from(open.span).end;
                    self.error(Span::new(end, end), "missing ',' between enumerators");
                } else if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.close(TokenKind::RBrace, open)?;
            enumerators = Some(self.ast.add_list(&list));
        } else if decl.name.symbol == Symbol::EMPTY {
            return Err(self.expected("identifier or '{'"));
        }
        decl.kind = DeclKind::Enum { scoped, underlying, enumerators };
        decl.span = self.span_from(prefix.start);
        Ok((decl, scope))
    }

    fn enumerator(&mut self, scope: ScopeId) -> Parsed<Enumerator> {
        let name = self.name()?;
        self.scopes.declare(scope, name.symbol, NameKind::Value, self.interner);
        Ok(Enumerator { name, value: if self.eat(TokenKind::Equal) { Some(self.assignment()?) } else { None } })
    }

    /// From `{` to `}`.
    pub(super) fn braced_declarations(&mut self, context: DeclContext) -> List<DeclId> {
        let open = self.bump();
        let mut decls = Decls::new();
        self.declarations(context, &mut decls);
        let _ = self.close(TokenKind::RBrace, open);
        self.ast.add_list(&decls)
    }
}
