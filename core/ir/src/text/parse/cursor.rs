//! Looking at tokens, taking them, and saying what is wrong with them.

use std::borrow::Cow;

use diagnostics::{Diagnostic, Span, limits};
use smallvec::SmallVec;

use super::{Name, Parsed, Parser};
use crate::text::lexer::{Kind, Token, unescape};

pub type Items<T> = SmallVec<[T; 12]>;

impl<'t> Parser<'t> {
    pub(super) fn token(&self) -> Token {
        self.tokens[self.at]
    }

    pub(super) fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub(super) fn text_of(&self, token: Token) -> &'t str {
        &self.file.text[token.start as usize..token.end as usize]
    }

    pub(super) fn text(&self) -> &'t str {
        self.text_of(self.token())
    }

    /// The text of the token if it is a word, and otherwise nothing.
    pub(super) fn word(&self) -> &'t str {
        if self.token().kind == Kind::Word { self.text() } else { "" }
    }

    /// The name in a label, or in a token with a sigil.
    pub(super) fn name(&self) -> Name<'t> {
        let text = &self.text()[usize::from(self.token().kind != Kind::Label)..];
        text.parse().map_or_else(|_| Name::Text(unescape(text)), Name::Number)
    }

    pub(super) fn span(&self) -> Span {
        self.file.span(self.token().start as usize, self.token().end as usize)
    }

    /// From the token at `first` to the last one taken.
    pub(super) fn span_from(&self, first: usize) -> Span {
        self.file.span(self.tokens[first].start as usize, self.tokens[self.at.max(first + 1) - 1].end as usize)
    }

    /// The length of the text from the token at `first` to the last one taken.
    pub(super) fn bytes_from(&self, first: usize) -> usize {
        (self.tokens[self.at - 1].end - self.tokens[first].start) as usize
    }

    pub(super) fn advance(&mut self) {
        self.at += usize::from(self.token().kind != Kind::End);
    }

    pub(super) fn is_at(&self, punct: u8) -> bool {
        self.token().kind == Kind::Punct(punct)
    }

    pub(super) fn eat(&mut self, punct: u8) -> bool {
        self.is_at(punct).then(|| self.advance()).is_some()
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    /// Takes a word that `lookup` knows.
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        lookup(self.word()).inspect(|_| self.advance())
    }

    /// Takes a comma that is followed by `word`, and the word.
    pub(super) fn eat_comma_and(&mut self, word: &str) -> bool {
        (self.is_at(b',') && self.text_of(self.ahead(1)) == word).then(|| self.at += 2).is_some()
    }

    pub(super) fn expect(&mut self, punct: u8) -> Parsed<()> {
        if self.eat(punct) { Ok(()) } else { self.expected(&format!("'{}'", char::from(punct))) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    pub(super) fn keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        self.eat_keyword(lookup).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn string(&mut self) -> Parsed<Cow<'t, str>> {
        if self.token().kind != Kind::String {
            return self.expected("a string");
        }
        let text = unescape(self.text());
        self.advance();
        Ok(text)
    }

    pub(super) fn number(&mut self) -> Parsed<u32> {
        match self.text().parse() {
            Ok(number) if self.token().kind == Kind::Number => {
                self.advance();
                Ok(number)
            }
            _ => self.expected("a number from 0 to 4294967295"),
        }
    }

    /// Reads items between commas, up to and including `close`.
    pub(super) fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Items<T>> {
        let mut items = Items::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return self.expected(&format!("',' or '{}'", char::from(close)));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads something that may hold more of its kind, within the limit on nesting.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.check_nesting(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub(super) fn check_nesting(&self, depth: u32) -> Parsed<()> {
        self.check_count(depth as usize, limits::NESTING as usize, "levels of nesting")
    }

    /// Counts the bytes that an abbreviation, such as a splat or an attribute group, expands to, against the limit.
    pub(super) fn expand(&mut self, bytes: usize) -> Parsed<()> {
        self.expansion += bytes;
        let what = "bytes made from attribute groups, splats, type aliases and attachments";
        self.check_count(self.expansion, limits::IR_EXPANSION_BYTES, what)
    }

    #[inline]
    pub(super) fn check_count(&self, count: usize, limit: usize, what: &str) -> Parsed<()> {
        if count <= limit { Ok(()) } else { Err(past_limit(self.span(), limit, what)) }
    }

    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        match self.token().kind {
            Kind::End => self.fail(format!("expected {what}, found the end of the input")),
            _ => self.fail(format!("expected {what}, found '{:.60}'", self.text())),
        }
    }

    pub(super) fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(error(self.span(), message.into()))
    }

    pub(super) fn unsupported<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Diagnostic::unsupported(self.span(), message).into())
    }
}

#[cold]
pub fn past_limit(span: Span, limit: usize, what: &str) -> Box<Diagnostic> {
    Diagnostic::limit(span, format!("this is past the limit of {limit} {what}")).into()
}

pub fn error(span: Span, message: String) -> Box<Diagnostic> {
    Diagnostic::error("ir-syntax", span, message).into()
}

impl Name<'_> {
    /// The name as the module stores it: a number is no name.
    pub(super) fn as_str(&self) -> &str {
        match self {
            Name::Number(_) => "",
            Name::Text(text) => text,
        }
    }
}
