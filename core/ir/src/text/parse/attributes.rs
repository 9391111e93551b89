//! Attributes and attribute groups.

use super::cursor::Items;
use super::{Parsed, Parser};
use crate::attributes::rank_of_known;
use crate::text::lexer::Kind;
use crate::{Attr, AttrSet, Dialect};

impl Parser<'_> {
    pub(super) fn attribute_group(&mut self) -> Parsed<()> {
        self.advance();
        if self.token().kind != Kind::Hash {
            return self.expected("a group's number, such as '#0'");
        }
        let id = self.text();
        self.advance();
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut attrs = Vec::new();
        let first = self.at;
        while !self.eat(b'}') {
            if !matches!(self.token().kind, Kind::Word | Kind::String) {
                return self.expected("an attribute or '}'");
            }
            attrs.push(self.attribute()?);
        }
        let bytes = self.bytes_from(first);
        let group = self.attribute_groups.entry(id).or_default();
        group.0.extend(attrs);
        group.1 += bytes;
        Ok(())
    }

    /// The attributes of a parameter or result. Outside a group, only known words can be told from what follows.
    pub(super) fn value_attributes(&mut self) -> Parsed<AttrSet> {
        let mut attrs = Items::new();
        while self.is_at_attribute() {
            attrs.push(self.attribute()?);
        }
        Ok(if attrs.is_empty() { AttrSet::EMPTY } else { self.module.attr_set(&attrs) })
    }

    /// The attributes and groups after a parameter list. As in LLVM, a group that is not defined is empty.
    pub(super) fn function_attributes(&mut self) -> Parsed<AttrSet> {
        let mut attrs = Items::new();
        loop {
            if self.token().kind == Kind::Hash && !self.text().starts_with("#dbg") {
                if let Some((group, bytes)) = self.attribute_groups.get(self.text()) {
                    attrs.extend_from_slice(group);
                    self.expand(*bytes)?;
                }
                self.advance();
            } else if self.is_at_attribute() && self.word() != "align" {
                attrs.push(self.attribute()?);
            } else {
                attrs.iter_mut().for_each(|attr| *attr = self.upgrade_memory_attribute(*attr));
                return Ok(self.module.attr_set(&attrs));
            }
        }
    }

    /// Outside DXIL, the old ways to say what a function does to memory are read as `memory(...)`.
    fn upgrade_memory_attribute(&mut self, attr: Attr) -> Attr {
        let modern = match (attr, &self.module[attr.key()]) {
            _ if self.module.dialect() == Dialect::Dxil37 => return attr,
            (Attr::Flag(_), "readnone") => "memory(none)",
            (Attr::Flag(_), "readonly") => "memory(read)",
            (Attr::Flag(_), "writeonly") => "memory(write)",
            _ => return attr,
        };
        self.module.attr(modern)
    }

    fn is_at_attribute(&self) -> bool {
        self.token().kind == Kind::String || self.token().kind == Kind::Word && rank_of_known(self.text()).is_some()
    }

    fn attribute(&mut self) -> Parsed<Attr> {
        if self.token().kind == Kind::String {
            let key = self.string()?;
            let value = if self.eat(b'=') { self.string()? } else { "".into() };
            return Ok(self.module.quoted_attr(&key, &value));
        }
        let word = self.text();
        let key = self.module.symbol(word);
        self.advance();
        if self.eat(b'=') || word == "align" && !self.is_at(b'(') {
            let bytes = self.number()?.to_string();
            return Ok(Attr::Arguments(key, self.module.symbol(&bytes)));
        }
        if !self.eat(b'(') {
            return Ok(Attr::Flag(key));
        }
        if matches!(word, "byref" | "byval" | "elementtype" | "inalloca" | "sret") {
            let ty = self.ty()?;
            self.expect(b')')?;
            return Ok(Attr::Typed(key, ty));
        }
        let start = self.token().start as usize;
        let mut open = 0;
        while open > 0 || !self.is_at(b')') {
            open += i32::from(self.is_at(b'(')) - i32::from(self.is_at(b')'));
            if matches!(self.token().kind, Kind::End | Kind::Punct(b'{' | b'}')) {
                return self.expected("')'");
            }
            self.advance();
        }
        let words: Vec<&str> = self.file.text[start..self.token().start as usize].split_whitespace().collect();
        self.advance();
        Ok(Attr::Arguments(key, self.module.symbol(&words.join(" "))))
    }
}
