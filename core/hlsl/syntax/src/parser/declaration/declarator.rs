//! Declarations that start with a type: variables, functions, parameters and typedefs.

use super::{DeclContext, DeclPrefix, Decls};
use crate::ast::{Decl, DeclId, DeclKind, ExprKind, List, Modifiers, Path, Type, TypeId, TypeKind};
use crate::parser::record::DeferredBody;
use crate::parser::scope::{NameKind, ScopeId};
use crate::parser::{Parsed, Parser, is_identifier};
use crate::{Symbol, TokenFlags, TokenKind};

impl Parser<'_> {
    pub(super) fn typed_declaration(
        &mut self,
        mut prefix: DeclPrefix,
        context: DeclContext,
        decls: &mut Decls,
    ) -> Parsed<()> {
        let start = self.token.span;
        prefix.modifiers |= self.modifiers();
        prefix.attributes = self.more_attributes(prefix.attributes)?;
        let is_typedef = self.eat_word(Symbol::TYPEDEF);
        if is_typedef && context == DeclContext::Record {
            self.error(start, "nested typedefs are not supported in HLSL; write 'using Name = Type;'");
        }
        prefix.modifiers |= self.modifiers();

        let (ty, members) = if self.is_at_type_definition() {
            let (definition, scope) = self.type_definition(&prefix)?;
            let id = self.ast.add(definition);
            decls.push(id);
            if self.eat(TokenKind::Semicolon) {
                if context == DeclContext::Record && definition.name.symbol == Symbol::EMPTY && !is_typedef {
                    decls.extend(self.anonymous_member(&prefix, id));
                }
                return Ok(());
            }
            if self.is_past_type_definition() {
                return self.semicolon("after the definition of a type");
            }
            (self.finish_type(TypeKind::Defined(id), &mut prefix.modifiers, start)?, Some(scope))
        } else {
            self.check_for_type(context)?;
            self.simple_type(&mut prefix.modifiers, start)?
        };
        if self.eat(TokenKind::Semicolon) {
            self.warn("missing-declarations", self.ast[ty].span, "declaration does not declare anything");
            return Ok(());
        }

        loop {
            self.reject_pointer();
            let is_padding = context == DeclContext::Record && self.is(TokenKind::Colon);
            let (mut decl, owner) =
                if is_padding { (prefix.decl(self.optional_name()), None) } else { self.declared_name(&prefix)? };
            let meaning = match decl.template {
                _ if is_typedef => NameKind::Type(members),
                Some(_) => NameKind::ValueTemplate,
                None => NameKind::Value,
            };
            if decl.owner.is_none() && decl.specialization.is_none() {
                self.scopes.declare(prefix.scope, decl.name.symbol, meaning, self.interner);
            }
            let outcome = if is_typedef {
                self.array_suffixes(ty).map(|ty| decl.kind = DeclKind::Alias(ty)).map(|()| None)
            } else if self.is(TokenKind::LParen) {
                self.function(&mut decl, ty, owner).map(Some)
            } else {
                self.variable(&mut decl, ty, context).map(|()| None)
            };
            let id = self.finish_decl(decl, decl.kind);
            decls.push(id);
            if let Some(scope) = outcome?.filter(|_| self.is(TokenKind::LBrace)) {
                return self.function_body(id, scope, context);
            }
            if !self.eat(TokenKind::Comma) {
                return self.semicolon("at end of declaration");
            }
        }
    }

    /// The field without a name that `struct { ... };` declares in another struct.
    fn anonymous_member(&mut self, prefix: &DeclPrefix, definition: DeclId) -> Option<DeclId> {
        let Decl { kind: DeclKind::Record { .. }, name, span, .. } = self.ast[definition] else { return None };
        let ty = self.ast.add(Type { kind: TypeKind::Defined(definition), modifiers: Modifiers::empty(), span });
        Some(self.finish_decl(prefix.decl(name), DeclKind::Variable { ty, init: None, bit_width: None }))
    }

    /// Whether what follows a struct's `}` is the next declaration, so that the `;` has been forgotten.
    fn is_past_type_definition(&mut self) -> bool {
        let starts_line = self.token.flags.contains(TokenFlags::LINE_START);
        !self.is(TokenKind::Word) || starts_line && (!is_identifier(self.token) || self.is_at_variable())
    }

    /// Says what is wrong with a declaration that does not start with a type.
    fn check_for_type(&mut self, context: DeclContext) -> Parsed<()> {
        if self.token.symbol == Symbol::OPERATOR {
            return self.member_name().map(drop);
        }
        if !matches!(self.token.kind, TokenKind::Word | TokenKind::ColonColon) {
            return Err(self.expected("a declaration"));
        }
        if !is_identifier(self.token) || !matches!(self.peek(1).kind, TokenKind::LParen | TokenKind::Equal) {
            return Ok(());
        }
        let message = match self.meaning(self.token.symbol) {
            NameKind::Type(_) | NameKind::TypeTemplate(_) if context == DeclContext::Record => {
                "constructors are unsupported in HLSL"
            }
            meaning if meaning.is_type() => return Ok(()),
            _ => "HLSL requires a type specifier for all declarations",
        };
        Err(self.error(self.token.span, message))
    }

    fn reject_pointer(&mut self) {
        while matches!(self.token.kind, TokenKind::Star | TokenKind::Amp | TokenKind::AmpAmp) {
            let message = match self.token.kind {
                TokenKind::Star => "pointers are unsupported in HLSL",
                _ => "references are unsupported in HLSL; a parameter can be 'inout'",
            };
            self.error(self.token.span, message);
            self.bump();
        }
    }

    /// The name being declared, with its owner and its specialisation's arguments. Also returns the owner's scope.
    pub(in crate::parser) fn declared_name(&mut self, prefix: &DeclPrefix) -> Parsed<(Decl, Option<ScopeId>)> {
        if self.is(TokenKind::LParen) {
            let open = self.bump();
            let name = self.name()?;
            self.close(TokenKind::RParen, open)?;
            return Ok((prefix.decl(name), None));
        }
        if !matches!(self.peek(1).kind, TokenKind::ColonColon | TokenKind::Less) {
            return Ok((prefix.decl(self.member_name()?), None));
        }
        let resolved = self.path(false)?;
        let Path { global, qualifier, last, span } = resolved.path;
        let mut decl = Decl { specialization: last.args, ..prefix.decl(last.name) };
        if let [outer @ .., owner] = self.ast[qualifier].to_vec().as_slice() {
            let qualifier = self.ast.add_list(outer);
            decl.owner = Some(self.ast.add(Path { global, qualifier, last: *owner, span: span.to(owner.name.span) }));
            // A single header belongs to the class, if that is a template.
            if decl.owner_template.is_none() && outer.iter().chain([owner]).any(|segment| segment.args.is_some()) {
                decl.owner_template = decl.template.take();
            }
        }
        Ok((decl, resolved.owner))
    }

    fn variable(&mut self, decl: &mut Decl, element: TypeId, context: DeclContext) -> Parsed<()> {
        let ty = self.array_suffixes(element)?;
        decl.attributes = self.more_attributes(decl.attributes)?;
        decl.annotations = self.annotations()?;
        let mut bit_width = None;
        if self.eat(TokenKind::Colon) {
            if context != DeclContext::Record {
                return Err(self.expected("a semantic, 'register' or 'packoffset'"));
            }
            self.require_2021(decl.name.span, "bit-fields");
            bit_width = Some(self.nested(|parser| parser.binary(1))?);
            if decl.annotations.is_empty() {
                decl.annotations = self.annotations()?;
            }
        }
        self.skip_effect_annotations()?;
        self.skip_effect_state()?;
        let start = self.token.span;
        let init = self.eat(TokenKind::Equal).then(|| self.initializer()).transpose();
        let value = init.as_ref().map_or_else(|_| Some(self.add_expr(ExprKind::Error, start)), |&value| value);
        decl.kind = DeclKind::Variable { ty, init: value, bit_width };
        init.map(drop)
    }

    /// From the `(` up to the body. Returns the scope of the parameters.
    fn function(&mut self, decl: &mut Decl, result: TypeId, owner: Option<ScopeId>) -> Parsed<ScopeId> {
        let scope = self.scopes.create();
        if let Some(owner) = owner {
            self.scopes.import_with_surroundings(scope, owner);
        }
        let params = self.in_scope(scope, Self::parameters)?;
        let result = self.array_suffixes(result)?;
        let is_const = self.eat_word(Symbol::CONST);
        decl.annotations = self.annotations()?;
        decl.kind = DeclKind::Function { result, params, body: None, is_const };
        Ok(scope)
    }

    fn function_body(&mut self, function: DeclId, scope: ScopeId, context: DeclContext) -> Parsed<()> {
        let open = self.token;
        let at = self.at;
        let mut block = None;
        match context {
            DeclContext::Block => return Err(self.error(open.span, "function definition is not allowed here")),
            DeclContext::Global => block = Some(self.in_scope(scope, Self::block)),
            DeclContext::Record => {
                self.deferred_bodies.push(DeferredBody { function, at, scope, depth: self.depth });
                self.skip_braces();
            }
        }
        let span = self.span_from(self.ast[function].span);
        let decl = &mut self.ast.decls[function.0 as usize];
        decl.span = span;
        if let DeclKind::Function { body, .. } = &mut decl.kind {
            *body = block;
        }
        Ok(())
    }

    fn parameters(&mut self) -> Parsed<List<DeclId>> {
        let open = self.bump();
        if self.token.symbol == Symbol::VOID && self.peek(1).kind == TokenKind::RParen {
            self.bump();
        }
        let mut params = Decls::new();
        let mut is_first = true;
        while std::mem::take(&mut is_first) && !self.is(TokenKind::RParen) || self.eat(TokenKind::Comma) {
            if self.is_for_editor && self.is_past_function() {
                break;
            }
            match self.nested(Self::parameter) {
                Ok(param) => params.push(param),
                Err(_) if self.is_for_editor => self.skip_parameter(),
                Err(reported) => return Err(reported),
            }
        }
        self.close(TokenKind::RParen, open)?;
        Ok(self.ast.add_list(&params))
    }

    /// Also the variable of a condition.
    pub(in crate::parser) fn parameter(&mut self) -> Parsed<DeclId> {
        let mut prefix = DeclPrefix::new(self.token.span, self.attributes()?, self.scopes.current);
        let start = self.token.span;
        prefix.modifiers = self.modifiers();
        prefix.attributes = self.more_attributes(prefix.attributes)?;
        prefix.modifiers |= self.modifiers();
        if !matches!(self.token.kind, TokenKind::Word | TokenKind::ColonColon) {
            return Err(self.expected("parameter declarator"));
        }
        let (ty, _) = self.simple_type(&mut prefix.modifiers, start)?;
        self.reject_pointer();
        let mut decl = prefix.decl(self.optional_name());
        self.declare(decl.name.symbol, NameKind::Value);
        let ty = self.array_suffixes(ty)?;
        decl.annotations = self.annotations()?;
        let init = if self.eat(TokenKind::Equal) { Some(self.initializer()?) } else { None };
        if decl.annotations.is_empty() {
            decl.annotations = self.annotations()?;
        }
        Ok(self.finish_decl(decl, DeclKind::Variable { ty, init, bit_width: None }))
    }
}
