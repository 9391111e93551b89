//! Attributes in square brackets, and the semantics and registers that follow a colon.

use diagnostics::limits;
use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::ast::{Annotation, AnnotationKind, Attribute, List, Name, Register};
use crate::{Symbol, TokenKind};

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<List<Attribute>> {
        self.more_attributes(List::EMPTY)
    }

    /// `earlier`, and the attributes that stand here.
    #[inline]
    pub(super) fn more_attributes(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        if self.is(TokenKind::LBracket) { self.attribute_groups(earlier) } else { Ok(earlier) }
    }

    fn attribute_groups(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        let mut attributes = SmallVec::<[Attribute; 4]>::from_slice(&self.ast[earlier]);
        while self.is(TokenKind::LBracket) {
            let open = self.bump();
            let is_double = self.eat(TokenKind::LBracket);
            while !self.is(TokenKind::RBracket) {
                if attributes.len() == limits::ATTRIBUTES {
                    return Err(self.past_limit("there are more attributes here than", limits::ATTRIBUTES));
                }
                attributes.push(self.attribute()?);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.close(TokenKind::RBracket, open)?;
            if is_double {
                self.close(TokenKind::RBracket, open)?;
            }
        }
        Ok(self.ast.add_list(&attributes))
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let first = self.word("an attribute")?;
        let (namespace, name) = if self.eat(TokenKind::ColonColon) {
            (Some(first.symbol), self.word("an attribute")?)
        } else {
            (None, first)
        };
        let args = if self.is(TokenKind::LParen) { self.arguments()? } else { List::EMPTY };
        Ok(Attribute { namespace, name, args, span: self.span_from(first.span) })
    }

    /// An identifier or a keyword.
    fn word(&mut self, what: &str) -> Parsed<Name> {
        if self.is(TokenKind::Word) { Ok(self.take_name()) } else { Err(self.expected(what)) }
    }

    /// A colon before anything but a word is left for a bit-field's width.
    #[inline]
    pub(super) fn annotations(&mut self) -> Parsed<List<Annotation>> {
        let mut annotations = SmallVec::<[Annotation; 2]>::new();
        while self.is(TokenKind::Colon) && self.peek(1).kind == TokenKind::Word && self.peek(1).symbol != Symbol::SIZEOF
        {
            self.bump();
            let start = self.token.span;
            annotations.push(Annotation { kind: self.annotation()?, span: self.span_from(start) });
        }
        Ok(self.ast.add_list(&annotations))
    }

    fn annotation(&mut self) -> Parsed<AnnotationKind> {
        let word = self.take_name().symbol;
        let open = self.token;
        let is_access = matches!(word, Symbol::READ | Symbol::WRITE) && self.is(TokenKind::LParen);
        if !is_access && !matches!(word, Symbol::REGISTER | Symbol::PACKOFFSET) {
            return Ok(AnnotationKind::Semantic(word));
        }
        self.expect(TokenKind::LParen)?;
        let kind = match word {
            Symbol::REGISTER => AnnotationKind::Register(self.register()?),
            Symbol::PACKOFFSET => self.pack_offset()?,
            _ => {
                let mut stages = Vec::new();
                while !self.is(TokenKind::RParen) && (stages.is_empty() || self.eat(TokenKind::Comma)) {
                    stages.push(self.name()?);
                }
                AnnotationKind::PayloadAccess { write: word == Symbol::WRITE, stages: self.ast.add_list(&stages) }
            }
        };
        self.close(TokenKind::RParen, open)?;
        Ok(kind)
    }

    fn register(&mut self) -> Parsed<Register> {
        let mut register = Register { profile: None, slot: None, offset: None, space: None };
        let mut word = self.word("a register, such as 't0'")?;
        if is_profile(self.interner.text(word.symbol)) && self.eat(TokenKind::Comma) {
            register.profile = Some(word.symbol);
            word = self.word("a register, such as 't0'")?;
        }
        if !self.interner.text(word.symbol).starts_with("space") {
            let letter = self.interner.text(word.symbol).as_bytes()[0].to_ascii_lowercase();
            if !b"bcistu".contains(&letter) {
                let message = "register type is unsupported - available types are 'b', 'c', 'i', 's', 't', 'u'";
                return Err(self.error(word.span, message));
            }
            register.slot = Some((letter, self.register_number(word)?));
            if self.is(TokenKind::LBracket) {
                let open = self.bump();
                register.offset = Some(self.bracketed_expression()?);
                self.close(TokenKind::RBracket, open)?;
            }
            if !self.eat(TokenKind::Comma) {
                return Ok(register);
            }
            word = self.word("a space, such as 'space1'")?;
        }
        register.space = self.interner.text(word.symbol).strip_prefix("space").and_then(|digits| digits.parse().ok());
        match register.space {
            Some(_) => Ok(register),
            None => Err(self.error(word.span, "expected a space of the form 'spaceN', where N is an integer")),
        }
    }

    /// The number after a register's letter. A letter alone means 0.
    fn register_number(&mut self, word: Name) -> Parsed<u32> {
        match &self.interner.text(word.symbol)[1..] {
            "" => Ok(0),
            digits => digits
                .parse()
                .map_err(|_| self.error(word.span, "register number should be an integral numeric string")),
        }
    }

    fn pack_offset(&mut self) -> Parsed<AnnotationKind> {
        let word = self.word("a constant register, such as 'c0'")?;
        if !self.interner.text(word.symbol).starts_with(['c', 'C']) {
            return Err(self.error(word.span, "packoffset takes a constant register, such as 'c0'"));
        }
        let register = self.register_number(word)?;
        let mut component = 0;
        if self.eat(TokenKind::Dot) {
            let word = self.word("a component")?;
            let letters = ["x", "y", "z", "w", "r", "g", "b", "a"];
            match letters.iter().position(|&letter| letter == self.interner.text(word.symbol)) {
                Some(index) => component = index as u8 % 4,
                None => {
                    return Err(self.error(word.span, "packoffset component should be one of x, y, z, w, r, g, b or a"));
                }
            }
        }
        Ok(AnnotationKind::PackOffset { register, component })
    }
}

/// `ps` or `ps_5_0`, as against `t0`.
fn is_profile(word: &str) -> bool {
    word.len() > 1 && !word.as_bytes()[1].is_ascii_digit()
}
