//! The syntax of the effects framework, which is skipped with a warning as in DXC.

use diagnostics::Span;

use super::scope::NameKind;
use super::{Parsed, Parser, is_identifier};
use crate::{Symbol, TokenKind};

const OBJECT_TYPES: &str = "texture Texture BlendState DepthStencilState DepthStencilView RasterizerState \
    RenderTargetView ComputeShader DomainShader GeometryShader HullShader PixelShader VertexShader pixelshader \
    vertexshader pixelfragment vertexfragment StateBlock Rasterizer DepthStencil Blend";

impl Parser<'_> {
    fn warn_of_effect(&mut self, span: Span, what: &str) {
        self.warn("effects-syntax", span, &format!("effect {what} ignored - effect syntax is deprecated"));
    }

    /// Skips a technique or an effect object, if one starts here.
    pub(super) fn skip_effect_declaration(&mut self) -> Parsed<bool> {
        let word = self.token.symbol;
        let next = self.peek(1);
        let is_keyword = matches!(word, Symbol::TECHNIQUE | Symbol::TECHNIQUE10 | Symbol::TECHNIQUE11);
        let is_undeclared_type =
            is_identifier(self.token) && is_identifier(next) && self.meaning(word) == NameKind::Value;
        if !is_keyword && !is_undeclared_type {
            return Ok(false);
        }
        if is_keyword || matches!(self.spelling(), "Technique" | "fxgroup") {
            self.warn_of_effect(self.token.span, "technique");
            self.bump();
            self.optional_name();
            if self.is(TokenKind::Less) {
                self.skip_angles()?;
            }
            self.skip_effect_block()?;
        } else if OBJECT_TYPES.split(' ').any(|name| name == self.spelling()) {
            self.warn_of_effect(next.span, "object");
            self.seek(self.at + 2);
            while !matches!(self.token.kind, TokenKind::Semicolon | TokenKind::RBrace | TokenKind::End) {
                match self.token.kind {
                    TokenKind::Less => self.skip_angles()?,
                    TokenKind::LBrace => self.skip_effect_block()?,
                    _ => _ = self.bump(),
                }
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `<string name = "value"; ...>`.
    #[inline]
    pub(super) fn skip_effect_annotations(&mut self) -> Parsed<()> {
        if !self.is(TokenKind::Less) {
            return Ok(());
        }
        self.warn_of_effect(self.token.span, "annotation");
        self.skip_angles()
    }

    fn skip_angles(&mut self) -> Parsed<()> {
        let open = self.bump();
        while !matches!(self.token.kind, TokenKind::Greater | TokenKind::End) {
            self.bump();
        }
        self.close(TokenKind::Greater, open)
    }

    /// Skips `{ ... }` or `= sampler_state { ... }` after a variable.
    #[inline]
    pub(super) fn skip_effect_state(&mut self) -> Parsed<()> {
        if self.is(TokenKind::Equal) && self.peek(1).symbol == Symbol::SAMPLER_STATE {
            self.warn_of_effect(self.peek(1).span, "sampler_state assignment");
            self.seek(self.at + 2);
        } else if self.is(TokenKind::LBrace) {
            self.warn_of_effect(self.token.span, "state block");
        } else {
            return Ok(());
        }
        self.skip_effect_block()
    }

    fn skip_effect_block(&mut self) -> Parsed<()> {
        let open = self.token;
        if !self.is(TokenKind::LBrace) {
            return Err(self.expected("'{'"));
        }
        if self.skip_braces() { Ok(()) } else { self.close(TokenKind::RBrace, open) }
    }
}
