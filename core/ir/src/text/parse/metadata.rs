//! Metadata nodes, named metadata and attachments.

use std::borrow::Cow;

use diagnostics::limits;

use super::cursor::Items;
use super::{Entity, Name, Parsed, Parser};
use crate::text::lexer::{Kind, unescape};
use crate::{Field, Md, Symbol};

enum Node<'t> {
    Tuple(Items<Option<Md>>),
    Special(&'t str, Items<(Option<Symbol>, Field)>),
}

impl<'t> Parser<'t> {
    pub(super) fn node_definitions(&mut self, entities: &[Entity]) -> Parsed<()> {
        // Operands come first, so that equal nodes are seen to be equal.
        let order = self.dependency_order(entities, Kind::Meta)?;
        for entity in entities {
            self.at = entity.start;
            self.nodes.insert(self.name(), None);
        }
        order.into_iter().try_for_each(|entity| self.read_entity(entity, Self::node_definition))
    }

    fn node_definition(&mut self) -> Parsed<()> {
        let first = self.at;
        let name = self.name();
        self.at += 2;
        let distinct = self.eat_word("distinct");
        let node = self.node()?;
        let md = match self.nodes[&name].or_else(|| distinct.then(|| self.module.reserve_node())) {
            None => self.intern_node(node),
            Some(md) => {
                match node {
                    // As in LLVM, a node that is its own operand cannot be uniqued.
                    Node::Tuple(operands) => {
                        self.module.define_node(md, &operands, distinct || operands.contains(&Some(md)))
                    }
                    Node::Special(kind, fields) => self.module.define_special(md, kind, &fields, distinct),
                }
                md
            }
        };
        self.module.set_md_span(md, self.span_from(first));
        self.nodes.insert(name, Some(md));
        Ok(())
    }

    pub(super) fn named_metadata(&mut self) -> Parsed<()> {
        let name = self.name();
        self.at += 2;
        self.expect(b'!')?;
        self.expect(b'{')?;
        if self.module.named_metadata(name.as_str()).is_none() {
            self.module.set_named_metadata(name.as_str(), &[]);
            self.check_count(self.module.all_named_metadata().len(), limits::IR_LIST_LENGTH, "metadata names")?;
        }
        let operands = self.list(b'}', Self::metadata_node)?;
        self.module.extend_named_metadata(name.as_str(), &operands);
        Ok(())
    }

    /// `!kind !node`, after some on the same instruction or global. Each makes a new list of them all.
    pub(super) fn attachment(&mut self, earlier: usize) -> Parsed<(Cow<'t, str>, Md)> {
        self.expand(earlier * size_of::<(Symbol, Md)>())?;
        if self.token().kind != Kind::Meta {
            return self.expected("a metadata attachment");
        }
        let kind = unescape(&self.text()[1..]);
        self.advance();
        Ok((kind, self.metadata_node()?))
    }

    /// A node, a string or a typed value.
    pub(super) fn metadata(&mut self) -> Parsed<Md> {
        if self.is_at(b'!') && self.ahead(1).kind == Kind::String {
            self.advance();
            let text = self.string()?;
            return Ok(self.module.md_string(&text));
        }
        if self.is_at(b'!') || self.token().kind == Kind::Meta {
            return self.metadata_node();
        }
        let value = self.typed_value()?;
        Ok(self.module.md_value(value))
    }

    fn metadata_node(&mut self) -> Parsed<Md> {
        if self.token().kind != Kind::Meta || matches!(self.name(), Name::Text(_)) {
            let node = self.nested(Self::node)?;
            return Ok(self.intern_node(node));
        }
        let name = self.name();
        let Some(slot) = self.nodes.get_mut(&name) else {
            return self.fail(format!("use of undefined metadata '{}'", self.text()));
        };
        let md = *slot.get_or_insert_with(|| self.module.reserve_node());
        self.advance();
        Ok(md)
    }

    fn node(&mut self) -> Parsed<Node<'t>> {
        if self.token().kind == Kind::Meta && self.ahead(1).kind == Kind::Punct(b'(') {
            let kind = &self.text()[1..];
            self.at += 2;
            return Ok(Node::Special(kind, self.list(b')', Self::field)?));
        }
        if !self.eat(b'!') {
            return self.expected("a metadata node");
        }
        self.expect(b'{')?;
        let operand = |parser: &mut Self| if parser.eat_word("null") { Ok(None) } else { parser.metadata().map(Some) };
        self.list(b'}', operand).map(Node::Tuple)
    }

    fn intern_node(&mut self, node: Node<'_>) -> Md {
        match node {
            Node::Tuple(operands) => self.module.md_node(&operands),
            Node::Special(kind, fields) => self.module.md_special(kind, &fields),
        }
    }

    fn field(&mut self) -> Parsed<(Option<Symbol>, Field)> {
        let key = (self.token().kind == Kind::Label).then(|| self.module.symbol(self.text()));
        self.at += usize::from(key.is_some());
        let is_alone = matches!(self.ahead(1).kind, Kind::Punct(b',' | b')' | b'|'));
        let field = match self.token().kind {
            Kind::String => {
                let text = self.string()?;
                Field::String(self.module.symbol(&text))
            }
            Kind::Word | Kind::Number if is_alone => {
                let mut names = vec![self.text()];
                self.advance();
                while self.eat(b'|') {
                    names.push(self.text());
                    self.advance();
                }
                Field::Text(self.module.symbol(&names.join(" | ")))
            }
            _ => Field::Md(self.metadata()?),
        };
        Ok((key, field))
    }
}
