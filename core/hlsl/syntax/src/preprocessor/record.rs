//! What an editor needs to know of macros, includes and conditionals, none of which reach the parser.

use std::ops::Range;

use diagnostics::Span;

use super::Preprocessor;
use crate::ast::Name;
use crate::{Symbol, Token, TokenKind};

/// As in Clang, it is kept only on request: see [`Options::is_for_editor`](super::Options::is_for_editor).
#[derive(Clone, Debug, Default)]
pub struct PreprocessingRecord {
    pub macros: Vec<MacroDefinition>,
    pub references: Vec<MacroReference>,
    /// The name after each `#include`, and the path that it was found at.
    pub includes: Vec<(Span, String)>,
    /// The text that conditionals leave out, from the end of one directive to the name of another.
    pub skipped: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct MacroDefinition {
    pub name: Name,
    /// From the name to the end of the line.
    pub span: Span,
    /// The positions in the output for which it is defined.
    pub tokens: Range<usize>,
}

/// An expansion, or the operand of `#ifdef`, `defined` or `#undef`.
#[derive(Clone, Copy, Debug)]
pub struct MacroReference {
    pub name: Name,
    /// The name in the `#define`, or [`Span::NONE`] if there is none in force.
    pub definition: Span,
    /// The whole invocation, or [`Span::NONE`] if the macro is not expanded.
    pub invocation: Span,
}

impl Preprocessor<'_> {
    /// Whether to go on after errors that end a compile.
    pub(super) fn is_for_editor(&self) -> bool {
        self.record.is_some()
    }

    pub(super) fn record_definition(&mut self, name: Token, end: Span) {
        if let Some(record) = &mut self.record {
            let span = Span::new(name.span.start, end.start);
            let name = Name { symbol: name.symbol, span: name.span };
            record.macros.push(MacroDefinition { name, span, tokens: self.output.len()..usize::MAX });
        }
    }

    #[inline]
    pub(super) fn record_reference(&mut self, name: Token, invocation: Span) {
        if let Some(record) = &mut self.record {
            let definition = self.macros.find(name.symbol).map_or(Span::NONE, |index| self.macros.list[index].name);
            let name = Name { symbol: name.symbol, span: name.span };
            record.references.push(MacroReference { name, definition, invocation });
        }
    }

    pub(super) fn record_undefinition(&mut self, name: Token) {
        self.record_reference(name, Span::NONE);
        if let Some(record) = &mut self.record
            && self.macros.find(name.symbol).is_some()
            && let Some(definition) = record.macros.iter_mut().rfind(|each| each.name.symbol == name.symbol)
        {
            definition.tokens.end = self.output.len();
        }
    }

    pub(super) fn record_skipped(&mut self, start: u32, end: u32) {
        if let Some(record) = &mut self.record {
            record.skipped.push(Span::new(start, end));
        }
    }

    /// Puts back what an invocation with no `)` has taken, which is the rest of the file, up to `end`.
    pub(super) fn unread_arguments(&mut self, open: Token, starts: &[usize], end: Token) {
        self.pending.push(end);
        for (index, &start) in starts.iter().enumerate().rev() {
            self.pending.extend(self.scratch.drain(start..).rev());
            self.pending.push(if index == 0 { open } else { Token::new(TokenKind::Comma, Symbol::EMPTY, open.span) });
        }
    }
}
