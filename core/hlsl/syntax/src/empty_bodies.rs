//! The warning about a `;` that is the whole body of a statement. It depends on the layout of the text, so the parser
//! only notes the candidates.

use diagnostics::{Diagnostic, Diagnostics, SourceMap, Span};

use crate::ast::Ast;
use crate::{Symbol, Token, TokenKind};

#[derive(Clone, Copy, Debug)]
pub(crate) struct EmptyBody {
    pub keyword: Token,
    /// The `)` of a `for`, or else the last token of the condition.
    pub header_end: Span,
    pub semicolon: Span,
    /// The token after the statement.
    pub next: Token,
}

pub fn warn_of_empty_bodies(ast: &Ast, sources: &SourceMap, diagnostics: &mut Diagnostics) {
    for body in &ast.empty_bodies {
        let (message, is_loop) = match body.keyword.symbol {
            Symbol::IF => ("if statement has empty body", false),
            Symbol::SWITCH => ("switch statement has empty body", false),
            Symbol::FOR => ("for loop has empty body", true),
            _ => ("while loop has empty body", true),
        };
        if body.follows_header(sources) == Some(true) && (!is_loop || body.precedes_intended_body(sources)) {
            diagnostics.push(Diagnostic::warning("empty-body", body.semicolon, message));
        }
    }
}

impl EmptyBody {
    /// A `;` on a line of its own is deliberate, and one after a macro that expands to nothing is unavoidable.
    fn follows_header(&self, sources: &SourceMap) -> Option<bool> {
        let (file, line) =
            sources.line(self.header_end).filter(|_| sources.written(self.semicolon) == self.semicolon)?;
        let between = sources.text(Span::new(sources.written(self.header_end).end, self.semicolon.end));
        // DXC compares the header's line as `#line` gives it with the real line of the `;`.
        Some(sources.file(file).presumed(line).1 == line && between.trim_start_matches([' ', '\t', ')']) == ";")
    }

    /// Loops with no body are common, so one is suspect only before a block or a statement that is indented more.
    fn precedes_intended_body(&self, sources: &SourceMap) -> bool {
        let column = |span| sources.locate(span).map(|(start, _)| start.column);
        let next = self.next.span;
        // A macro's argument stands to the right of where its statement starts.
        let is_argument = || sources.written(next) == next && sources.is_in_macro(next);
        self.next.kind == TokenKind::LBrace || column(next) > column(self.keyword.span) && !is_argument()
    }
}
