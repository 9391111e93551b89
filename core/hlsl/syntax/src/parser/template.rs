//! Template parameters and arguments.

use smallvec::SmallVec;

use super::scope::NameKind;
use super::{Parsed, Parser, is_identifier};
use crate::ast::{List, Modifiers, TemplateArg, TemplateParam};
use crate::{Symbol, Token, TokenKind};

impl Parser<'_> {
    /// `template <...>`. The parameters are declared in the current scope.
    pub(super) fn template_header(&mut self) -> Parsed<List<TemplateParam>> {
        let keyword = self.bump().span;
        if !self.has_2021_features {
            self.error(keyword, "'template' is a reserved keyword in HLSL before 2021; templates need -HV 2021");
        }
        let open = self.token;
        self.expect(TokenKind::Less)?;
        let mut params = SmallVec::<[TemplateParam; 4]>::new();
        while !self.is(TokenKind::Greater) && (params.is_empty() || self.eat(TokenKind::Comma)) {
            params.push(self.template_param()?);
        }
        self.close_angle(open)?;
        Ok(self.ast.add_list(&params))
    }

    fn template_param(&mut self) -> Parsed<TemplateParam> {
        if self.token.symbol == Symbol::TEMPLATE {
            return self.nested(Self::template_template_param);
        }
        // `typename T::Index n` is a value parameter.
        let starts_path = is_identifier(self.peek(1))
            && matches!(self.peek(2).kind, TokenKind::ColonColon | TokenKind::Less)
            || self.peek(1).kind == TokenKind::ColonColon;
        let is_type = matches!(self.token.symbol, Symbol::TYPENAME | Symbol::CLASS) && !starts_path;
        let ty = if is_type && self.eat(TokenKind::Word) { None } else { Some(self.type_name()?) };
        if self.is(TokenKind::Ellipsis) {
            return Err(self.error(self.token.span, "variadic templates are unsupported in HLSL"));
        }
        let name = self.optional_name();
        let default = if self.eat(TokenKind::Equal) { Some(self.template_arg(is_type)?) } else { None };
        self.declare(name.symbol, if is_type { NameKind::TypeParameter } else { NameKind::Value });
        Ok(TemplateParam { name, ty, is_template: false, default })
    }

    /// `template <typename> class Name = Default`. Its own parameters are not kept.
    fn template_template_param(&mut self) -> Parsed<TemplateParam> {
        self.in_new_scope(Self::template_header)?;
        if !self.eat_word(Symbol::CLASS) && !self.eat_word(Symbol::TYPENAME) {
            return Err(self.expected("'class' after the parameters of a template template parameter"));
        }
        let name = self.optional_name();
        let default = if self.eat(TokenKind::Equal) { Some(self.template_arg(true)?) } else { None };
        self.declare(name.symbol, NameKind::TypeTemplate(None));
        Ok(TemplateParam { name, ty: None, is_template: true, default })
    }

    pub(super) fn template_args(&mut self) -> Parsed<List<TemplateArg>> {
        let open = self.bump();
        let mut args = SmallVec::<[TemplateArg; 4]>::new();
        while !matches!(self.token.kind, TokenKind::Greater | TokenKind::Shr)
            && (args.is_empty() || self.eat(TokenKind::Comma))
        {
            let is_type = self.is_at_type(0) || is_identifier(self.token) && self.peek(1).kind == TokenKind::Word;
            args.push(self.template_arg(is_type)?);
        }
        self.close_angle(open)?;
        Ok(self.ast.add_list(&args))
    }

    fn template_arg(&mut self, is_type: bool) -> Parsed<TemplateArg> {
        if is_type {
            let ty = self.type_name()?;
            // In DXC, `#pragma pack_matrix` does not reach the element of a `StructuredBuffer<float4x4>`.
            self.ast.types[ty.0 as usize].modifiers -= Modifiers::OF_PRAGMA;
            return Ok(TemplateArg::Type(ty));
        }
        let outer = std::mem::replace(&mut self.in_template_args, true);
        let value = self.assignment();
        self.in_template_args = outer;
        value.map(TemplateArg::Value)
    }

    /// Takes a `>`, which may be the first character of a longer token.
    fn close_angle(&mut self, open: Token) -> Parsed<()> {
        self.token.kind = match self.token.kind {
            TokenKind::Shr => TokenKind::Greater,
            TokenKind::GreaterEqual => TokenKind::Equal,
            _ => return self.close(TokenKind::Greater, open),
        };
        Ok(())
    }
}
