//! Modifiers and type names.

use diagnostics::Span;
use smallvec::SmallVec;

use super::scope::{NameKind, ScopeId};
use super::{Parsed, Parser, is_identifier};
use crate::ast::{ExprId, Modifiers, Type, TypeId, TypeKind};
use crate::builtin::{NumericType, ScalarName, Shape};
use crate::{Symbol, TokenFlags, TokenKind};

#[inline]
fn modifier_named(word: Symbol) -> Option<Modifiers> {
    Some(match word {
        Symbol::CONST => Modifiers::CONST,
        Symbol::VOLATILE => Modifiers::VOLATILE,
        Symbol::ROW_MAJOR => Modifiers::ROW_MAJOR,
        Symbol::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        Symbol::SNORM => Modifiers::SNORM,
        Symbol::UNORM => Modifiers::UNORM,
        Symbol::GLOBALLYCOHERENT => Modifiers::GLOBALLY_COHERENT,
        Symbol::UNSIGNED => Modifiers::UNSIGNED,
        Symbol::STATIC => Modifiers::STATIC,
        Symbol::EXTERN => Modifiers::EXTERN,
        Symbol::UNIFORM => Modifiers::UNIFORM,
        Symbol::GROUPSHARED => Modifiers::GROUPSHARED,
        Symbol::SHARED => Modifiers::SHARED,
        Symbol::PRECISE => Modifiers::PRECISE,
        Symbol::INLINE => Modifiers::INLINE,
        Symbol::EXPORT => Modifiers::EXPORT,
        Symbol::IN => Modifiers::IN,
        Symbol::OUT => Modifiers::OUT,
        Symbol::INOUT => Modifiers::INOUT,
        Symbol::LINEAR => Modifiers::LINEAR,
        Symbol::CENTROID => Modifiers::CENTROID,
        Symbol::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        Symbol::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        Symbol::SAMPLE => Modifiers::SAMPLE,
        Symbol::CENTER => Modifiers::CENTER,
        Symbol::POINT => Modifiers::POINT,
        Symbol::LINE => Modifiers::LINE,
        Symbol::TRIANGLE => Modifiers::TRIANGLE,
        Symbol::LINEADJ => Modifiers::LINE_ADJ,
        Symbol::TRIANGLEADJ => Modifiers::TRIANGLE_ADJ,
        Symbol::VERTICES => Modifiers::VERTICES,
        Symbol::INDICES => Modifiers::INDICES,
        Symbol::PRIMITIVES => Modifiers::PRIMITIVES,
        Symbol::PAYLOAD => Modifiers::PAYLOAD,
        _ => return None,
    })
}

/// The modifiers that HLSL has from C, which may also follow the type.
const OF_C: Modifiers = Modifiers::CONST
    .union(Modifiers::VOLATILE)
    .union(Modifiers::UNSIGNED)
    .union(Modifiers::STATIC)
    .union(Modifiers::EXTERN)
    .union(Modifiers::INLINE);

impl Parser<'_> {
    /// `sample`, `payload` and their like are modifiers only in front of a type, and are otherwise plain names.
    #[inline]
    fn modifier_at(&mut self, at: usize) -> Option<Modifiers> {
        let word = self.token_at(at).symbol;
        let modifier = modifier_named(word)?;
        if word.is_keyword() {
            return Some(modifier);
        }
        let next = self.token_at(at + 1);
        let names_type = self.meaning(word).is_type() && is_identifier(next) && !self.meaning(next.symbol).is_type();
        (next.kind == TokenKind::Word && !names_type).then_some(modifier)
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        while let Some(modifier) = self.modifier_at(self.at) {
            if modifiers.intersects(modifier & OF_C) {
                self.warn(
                    "duplicate-decl-specifier",
                    self.token.span,
                    &format!("'{}' is given twice", self.spelling()),
                );
            }
            modifiers |= modifier;
            self.bump();
        }
        modifiers
    }

    fn is_at_type_keyword(&mut self, at: usize) -> bool {
        use Symbol as S;
        matches!(
            self.token_at(at).symbol,
            S::STRUCT | S::CLASS | S::INTERFACE | S::ENUM | S::TYPENAME | S::DECLTYPE | S::VOID
        ) || self.modifier_at(at).is_some()
    }

    /// Whether a type starts here that is not the start of an expression such as `float2(a, b)`.
    pub(super) fn is_at_type(&mut self, ahead: usize) -> bool {
        let at = self.at + ahead;
        matches!(self.token_at(at).kind, TokenKind::Word | TokenKind::ColonColon)
            && (self.is_at_type_keyword(at) || {
                let (meaning, end) = self.scan_path(at);
                meaning.is_type() && self.token_at(end).kind != TokenKind::LParen
            })
    }

    /// Like [`Self::is_at_type`], and two names in a row also make a declaration, even if the first is misspelt.
    pub(super) fn is_at_variable(&mut self) -> bool {
        if !matches!(self.token.kind, TokenKind::Word | TokenKind::ColonColon) {
            return false;
        }
        if self.is_at_type_keyword(self.at) {
            return true;
        }
        let (meaning, end) = self.scan_path(self.at);
        let mut next = self.token_at(end);
        if meaning.is_type() {
            return next.kind != TokenKind::LParen || self.is_parenthesized_declarator(end);
        }
        if next.kind == TokenKind::Less && self.is_at_type(end + 1 - self.at) {
            next = self.token_at(self.scan_template_args(end).unwrap_or(end));
        }
        self.is_at_path() && is_identifier(next) && !next.flags.contains(TokenFlags::LINE_START)
    }

    /// Whether the `(` at `at` starts the `(a)` of `float (a) = 1;`, which declares `a` as in C.
    fn is_parenthesized_declarator(&self, at: usize) -> bool {
        is_identifier(self.token_at(at + 1))
            && self.token_at(at + 2).kind == TokenKind::RParen
            && matches!(self.token_at(at + 3).kind, TokenKind::Semicolon | TokenKind::Equal | TokenKind::LBracket)
    }

    /// A type with no name declared, as in a cast or a template argument.
    pub(super) fn type_name(&mut self) -> Parsed<TypeId> {
        self.nested(|parser| {
            let start = parser.token.span;
            let mut modifiers = parser.modifiers();
            let (ty, _) = parser.simple_type(&mut modifiers, start)?;
            parser.array_suffixes(ty)
        })
    }

    /// The type after `modifiers`, which gains those that follow it. Also returns the scope of the type's members.
    pub(super) fn simple_type(&mut self, modifiers: &mut Modifiers, start: Span) -> Parsed<(TypeId, Option<ScopeId>)> {
        if matches!(self.token.symbol, Symbol::STRUCT | Symbol::CLASS) {
            let name = self.peek(1).symbol;
            modifiers.set(
                Modifiers::DECLARES_STRUCT,
                !matches!(self.meaning(name), NameKind::Type(_) | NameKind::TypeTemplate(_)),
            );
        }
        let (mut kind, members) = self.type_kind(*modifiers)?;
        if let TypeKind::Numeric(numeric) = &mut kind
            && modifiers.contains(Modifiers::UNSIGNED)
        {
            *modifiers -= Modifiers::UNSIGNED;
            match numeric.scalar.unsigned() {
                Some(scalar) => numeric.scalar = scalar,
                None => _ = self.error(self.span_from(start), "only an integer type can be 'unsigned'"),
            }
        }
        Ok((self.finish_type(kind, modifiers, start)?, members))
    }

    pub(super) fn finish_type(&mut self, kind: TypeKind, modifiers: &mut Modifiers, start: Span) -> Parsed<TypeId> {
        let span = self.span_from(start);
        let pragmas = self.orientations.partition_point(|&(position, _)| position < self.at);
        let orientation =
            self.orientations[..pragmas].last().map_or(Modifiers::empty(), |&(_, orientation)| orientation);
        while let Some(modifier) = self.modifier_at(self.at) {
            if !OF_C.contains(modifier) {
                if self.peek(1).kind != TokenKind::Word {
                    return Err(self.expected("a name"));
                }
                self.error(self.token.span, "modifiers must appear before type");
            }
            *modifiers |= modifier;
            self.bump();
        }
        let own = *modifiers & (Modifiers::OF_TYPE | Modifiers::DECLARES_STRUCT);
        *modifiers -= Modifiers::DECLARES_STRUCT;
        Ok(self.ast.add(Type { kind, modifiers: own | orientation, span }))
    }

    fn type_kind(&mut self, modifiers: Modifiers) -> Parsed<(TypeKind, Option<ScopeId>)> {
        match self.token.symbol {
            Symbol::VOID => {
                self.bump();
                return Ok((TypeKind::Void, None));
            }
            Symbol::DECLTYPE => {
                self.bump();
                return Ok((TypeKind::Of(self.parenthesized()?), None));
            }
            Symbol::STRUCT | Symbol::CLASS | Symbol::INTERFACE | Symbol::ENUM | Symbol::TYPENAME => _ = self.bump(),
            word if self.is(TokenKind::Word) => match self.meaning(word) {
                NameKind::Numeric(numeric) => {
                    self.bump();
                    return Ok((TypeKind::Numeric(numeric), None));
                }
                NameKind::Value if modifiers.contains(Modifiers::UNSIGNED) && self.peek(1).kind != TokenKind::Word => {
                    self.error(self.token.span, "'unsigned' needs a type after it; write 'uint' or 'unsigned int'");
                    return Ok((
                        TypeKind::Numeric(NumericType { scalar: ScalarName::Int, shape: Shape::Scalar }),
                        None,
                    ));
                }
                _ => {}
            },
            _ => {}
        }
        if !self.is_at_path() {
            return Err(self.expected("a type"));
        }
        let resolved = self.path(true)?;
        Ok(match resolved.meaning {
            NameKind::Numeric(numeric) => (TypeKind::Numeric(numeric), None),
            meaning => (TypeKind::Named(self.ast.add(resolved.path)), meaning.members()),
        })
    }

    #[inline]
    pub(super) fn array_suffixes(&mut self, element: TypeId) -> Parsed<TypeId> {
        if self.is(TokenKind::LBracket) { self.with_own_height(|parser| parser.array_of(element)) } else { Ok(element) }
    }

    fn array_of(&mut self, element: TypeId) -> Parsed<TypeId> {
        let mut sizes = SmallVec::<[Option<ExprId>; 4]>::new();
        while self.is(TokenKind::LBracket) && self.peek(1).kind != TokenKind::LBracket {
            self.add_level()?;
            let open = self.bump();
            sizes.push(if self.is(TokenKind::RBracket) { None } else { Some(self.bracketed_expression()?) });
            self.close(TokenKind::RBracket, open)?;
        }
        let span = self.span_from(self.ast[element].span);
        let wrap = |element, size| {
            self.ast.add(Type { kind: TypeKind::Array { element, size }, modifiers: Modifiers::empty(), span })
        };
        Ok(sizes.into_iter().rev().fold(element, wrap))
    }
}
