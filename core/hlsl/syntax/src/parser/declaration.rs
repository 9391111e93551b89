//! Declarations: what starts one, and those that start with a keyword.

mod declarator;

use diagnostics::Span;
use smallvec::SmallVec;

use super::scope::{NameKind, ScopeId};
use super::{Parsed, Parser};
use crate::ast::{Attribute, Decl, DeclId, DeclKind, List, Modifiers, Name, TemplateParam};
use crate::{Symbol, TokenKind};

pub(super) type Decls = SmallVec<[DeclId; 8]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DeclContext {
    /// The file, a namespace or a `cbuffer`.
    Global,
    Record,
    Block,
}

/// What stands in front of a declaration's type.
#[derive(Clone, Copy)]
pub(super) struct DeclPrefix {
    pub start: Span,
    pub attributes: List<Attribute>,
    /// The scope that gets the declared names. The parameters of a template have their own scope inside it.
    pub scope: ScopeId,
    modifiers: Modifiers,
    template: Option<List<TemplateParam>>,
    /// The first of two template headers.
    outer_template: Option<List<TemplateParam>>,
}

impl DeclPrefix {
    pub fn new(start: Span, attributes: List<Attribute>, scope: ScopeId) -> DeclPrefix {
        DeclPrefix { start, attributes, scope, modifiers: Modifiers::empty(), template: None, outer_template: None }
    }

    /// A declaration whose kind is yet to be filled in.
    pub fn decl(&self, name: Name) -> Decl {
        Decl {
            kind: DeclKind::Error,
            name,
            owner: None,
            template: self.template,
            owner_template: self.outer_template,
            specialization: None,
            modifiers: self.modifiers,
            attributes: self.attributes,
            annotations: List::EMPTY,
            span: self.start.to(name.span),
        }
    }
}

impl Parser<'_> {
    pub(super) fn translation_unit(&mut self) -> List<DeclId> {
        let mut decls = Decls::from_slice(&self.ast[self.ast.root]);
        self.declarations(DeclContext::Global, &mut decls);
        while self.is(TokenKind::RBrace) {
            self.error(self.token.span, "extraneous closing brace ('}')");
            self.bump();
            self.declarations(DeclContext::Global, &mut decls);
        }
        self.ast.add_list(&decls)
    }

    /// Up to a `}` or the end.
    pub(super) fn declarations(&mut self, context: DeclContext, decls: &mut Decls) {
        while !matches!(self.token.kind, TokenKind::RBrace | TokenKind::End) {
            self.in_template_args = false;
            if self.nested(|parser| parser.declaration(context, decls)).is_err() {
                self.recover();
            }
        }
    }

    fn declaration(&mut self, context: DeclContext, decls: &mut Decls) -> Parsed<()> {
        let mut prefix = DeclPrefix::new(self.token.span, self.attributes()?, self.scopes.current);
        if self.token.symbol != Symbol::TEMPLATE {
            return self.declaration_after(prefix, context, decls);
        }
        if self.peek(1).kind == TokenKind::Word && self.has_2021_features {
            self.bump();
            prefix.modifiers = Modifiers::EXPLICIT_INSTANTIATION;
            return self.typed_declaration(prefix, context, decls);
        }
        self.in_new_scope(|parser| {
            prefix.template = Some(parser.template_header()?);
            if parser.token.symbol == Symbol::TEMPLATE {
                prefix.outer_template = prefix.template.replace(parser.template_header()?);
            }
            prefix.attributes = parser.more_attributes(prefix.attributes)?;
            parser.declaration_after(prefix, context, decls)
        })
    }

    pub(super) fn declaration_after(
        &mut self,
        prefix: DeclPrefix,
        context: DeclContext,
        decls: &mut Decls,
    ) -> Parsed<()> {
        if self.token.symbol == Symbol::SHARED && matches!(self.peek(1).symbol, Symbol::CBUFFER | Symbol::TBUFFER) {
            self.bump();
        }
        let word = self.token.symbol;
        let (name, kind) = match word {
            Symbol::CBUFFER | Symbol::TBUFFER if context == DeclContext::Global => return self.buffer(&prefix, decls),
            Symbol::NAMESPACE if context == DeclContext::Global => self.namespace()?,
            Symbol::USING => self.using(&prefix)?,
            Symbol::C_STATIC_ASSERT => self.static_assertion()?,
            Symbol::PUBLIC | Symbol::PROTECTED | Symbol::PRIVATE if self.peek(1).kind == TokenKind::Colon => {
                self.expected("a member");
                self.seek(self.at + 2);
                return Ok(());
            }
            _ if self.eat(TokenKind::Semicolon) => return Ok(()),
            _ if self.skip_effect_declaration()? => return Ok(()),
            _ => return self.typed_declaration(prefix, context, decls),
        };
        decls.push(self.finish_decl(prefix.decl(name), kind));
        Ok(())
    }

    fn finish_decl(&mut self, decl: Decl, kind: DeclKind) -> DeclId {
        self.ast.add(Decl { kind, span: self.span_from(decl.span), ..decl })
    }

    fn expect_open_brace(&mut self) -> Parsed<()> {
        if self.is(TokenKind::LBrace) { Ok(()) } else { Err(self.expected("'{'")) }
    }

    fn buffer(&mut self, prefix: &DeclPrefix, decls: &mut Decls) -> Parsed<()> {
        let texture = self.bump().symbol == Symbol::TBUFFER;
        let mut decl = prefix.decl(self.name()?);
        // The members are worth declaring even if the register is wrong.
        decl.annotations = self.annotations().unwrap_or_else(|_| {
            self.skip_to(TokenKind::LBrace);
            self.eat(TokenKind::RParen);
            List::EMPTY
        });
        self.skip_effect_annotations()?;
        self.expect_open_brace()?;
        let members = self.braced_declarations(DeclContext::Global);
        decls.push(self.finish_decl(decl, DeclKind::Buffer { texture, members }));
        Ok(())
    }

    fn namespace(&mut self) -> Parsed<(Name, DeclKind)> {
        self.bump();
        let name = self.optional_name();
        if self.is(TokenKind::ColonColon) {
            return Err(
                self.error(self.token.span, "nested namespace definition must define each namespace separately")
            );
        }
        self.expect_open_brace()?;
        let scope = match self.scopes.declared_in(self.scopes.current, name.symbol) {
            Some(NameKind::Namespace(scope)) => scope,
            _ if name.symbol == Symbol::EMPTY => self.scopes.current,
            _ => self.scopes.create(),
        };
        self.declare(name.symbol, NameKind::Namespace(scope));
        Ok((name, DeclKind::Namespace(self.in_scope(scope, |parser| parser.braced_declarations(DeclContext::Global)))))
    }

    fn using(&mut self, prefix: &DeclPrefix) -> Parsed<(Name, DeclKind)> {
        self.bump();
        let (name, kind) = if self.peek(1).kind == TokenKind::Equal {
            let name = self.name()?;
            self.bump();
            let members = self.scan_path(self.at).0.members();
            let ty = self.type_name()?;
            let meaning = if prefix.template.is_some() { NameKind::TypeTemplate } else { NameKind::Type };
            self.scopes.declare(prefix.scope, name.symbol, meaning(members), self.interner);
            (name, DeclKind::Alias(ty))
        } else if self.eat_word(Symbol::NAMESPACE) {
            let used = self.path(false)?;
            if let NameKind::Namespace(scope) = used.meaning {
                self.scopes.import(prefix.scope, scope);
            }
            (Name { symbol: Symbol::EMPTY, span: used.path.span }, DeclKind::UsingNamespace(self.ast.add(used.path)))
        } else {
            let is_type = self.eat_word(Symbol::TYPENAME);
            let used = self.path(false)?;
            self.declare(used.path.last.name.symbol, if is_type { NameKind::Type(None) } else { used.meaning });
            (used.path.last.name, DeclKind::Using(self.ast.add(used.path)))
        };
        self.semicolon("after using declaration")?;
        Ok((name, kind))
    }

    fn static_assertion(&mut self) -> Parsed<(Name, DeclKind)> {
        let name = Name { symbol: Symbol::EMPTY, span: self.bump().span };
        let open = self.token;
        self.expect(TokenKind::LParen)?;
        let condition = self.assignment()?;
        let mut message = None;
        if self.eat(TokenKind::Comma) {
            if !self.is(TokenKind::String) {
                return Err(self.expected("string literal"));
            }
            message = Some(self.string());
        }
        self.close(TokenKind::RParen, open)?;
        self.semicolon("after static assertion")?;
        Ok((name, DeclKind::StaticAssert { condition, message }))
    }
}
