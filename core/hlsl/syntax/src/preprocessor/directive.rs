//! Directives, and the skipping of groups whose condition is false.

use diagnostics::{Diagnostic, Span, limits};

use super::{OrFatal, Preprocessor};
use crate::{LocatedString, Symbol, Token, TokenKind};

/// An `#if` whose `#endif` is still to come.
#[derive(Clone)]
pub(super) struct Conditional {
    pub span: Span,
    /// Whether one of its groups has been chosen.
    is_taken: bool,
    has_else: bool,
    /// The macro of an `#ifndef` that may prove to enclose its whole file.
    guard: Option<Symbol>,
}

impl Preprocessor<'_> {
    /// Carries out the directive that `hash` starts, and skips whatever that makes inactive.
    pub(super) fn directive(&mut self, hash: Span) -> OrFatal {
        self.spend_tokens(2, hash)?;
        self.file.lexer.in_directive = true;
        let name = self.next_raw();
        let mut is_active = true;
        match name.symbol {
            Symbol::DEFINE => self.define()?,
            Symbol::UNDEF => {
                if let Some(undefined) = self.macro_name()? {
                    self.record_undefinition(undefined);
                    self.macros.remove(undefined.symbol);
                    self.warn_of_extra_tokens(name)?;
                }
            }
            Symbol::INCLUDE => return self.include(),
            Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => is_active = self.open_conditional(hash, name)?,
            Symbol::ELIF | Symbol::ELSE | Symbol::ENDIF => is_active = self.continue_conditional(name)?,
            Symbol::PRAGMA => self.pragma(hash.to(name.span))?,
            Symbol::LINE => {
                let number = self.next_expanded()?;
                self.line_marker(hash, number)?;
            }
            Symbol::ERROR | Symbol::WARNING => {
                let warned = self.file.lexer.warnings.len();
                let message = self.file.lexer.rest_of_line().to_owned();
                // To DXC, a comment here is a part of the message.
                self.file.lexer.warnings.truncate(warned);
                self.report(match name.symbol {
                    Symbol::ERROR => Diagnostic::error("error-directive", name.span, message),
                    _ => Diagnostic::warning("warning-directive", name.span, message),
                })?;
            }
            _ if name.kind == TokenKind::Number => self.line_marker(hash, name)?,
            _ if name.kind == TokenKind::End => {}
            _ => {
                let message = format!("invalid preprocessing directive '#{}'", name.spelling(&self.interner));
                self.error(name.span, message)?;
            }
        }
        self.finish_directive();
        if is_active { Ok(()) } else { self.skip_inactive() }
    }

    pub(super) fn finish_directive(&mut self) {
        while !self.pending.is_empty() {
            self.next_raw();
        }
        self.file.lexer.rest_of_line();
        self.file.lexer.in_directive = false;
        if let Some(guard) = self.file.closed_guard.take()
            && self.file.lexer.is_finished()
        {
            self.includes.known[self.file.known].guard = Some(guard);
        }
    }

    /// Returns whether the first group is active.
    fn open_conditional(&mut self, hash: Span, name: Token) -> OrFatal<bool> {
        let mut guard = None;
        let is_taken = if name.symbol == Symbol::IF {
            self.condition()?
        } else if let Some(tested) = self.macro_name()? {
            self.record_reference(tested, Span::NONE);
            let wants_defined = name.symbol == Symbol::IFDEF;
            guard = (!wants_defined && hash.start == self.file.first_token).then_some(tested.symbol);
            self.warn_of_extra_tokens(name)?;
            self.macros.find(tested.symbol).is_some() == wants_defined
        } else {
            false
        };
        self.conditionals.push(Conditional { span: name.span, is_taken, has_else: false, guard });
        Ok(is_taken)
    }

    /// Handles `#elif`, `#else` and `#endif`. Returns whether what follows is active.
    fn continue_conditional(&mut self, name: Token) -> OrFatal<bool> {
        let is_open = self.conditionals.len() > self.file.outer_conditionals;
        let Some(mut conditional) = self.conditionals.pop_if(|_| is_open) else {
            self.error(name.span, format!("#{} without #if", self.interner.text(name.symbol)))?;
            return Ok(true);
        };
        if name.symbol == Symbol::ENDIF {
            self.warn_of_extra_tokens(name)?;
            self.file.closed_guard = conditional.guard;
            return Ok(true);
        }
        if conditional.has_else {
            self.error(name.span, format!("#{} after #else", self.interner.text(name.symbol)))?;
        }
        let is_else = name.symbol == Symbol::ELSE;
        let is_active = !conditional.is_taken && (is_else || self.condition()?);
        conditional.is_taken |= is_active;
        conditional.has_else |= is_else;
        conditional.guard = None;
        self.conditionals.push(conditional);
        Ok(is_active)
    }

    fn skip_inactive(&mut self) -> OrFatal {
        let mut depth = 0u32;
        let start = self.file.lexer.offset();
        let warned = self.file.lexer.warnings.len();
        while self.file.lexer.skip_to_directive() {
            self.file.lexer.in_directive = true;
            let name = self.next_raw();
            // Inactive text gets no warnings.
            self.file.lexer.warnings.truncate(warned);
            match name.symbol {
                Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => depth += 1,
                Symbol::ELIF | Symbol::ELSE | Symbol::ENDIF if depth == 0 => {
                    let is_active = self.continue_conditional(name)?;
                    self.finish_directive();
                    if is_active {
                        self.record_skipped(start, name.span.start);
                        return Ok(());
                    }
                }
                Symbol::ENDIF => depth -= 1,
                _ => {}
            }
            self.file.lexer.in_directive = false;
        }
        self.record_skipped(start, self.file.lexer.offset());
        Ok(())
    }

    fn warn_of_extra_tokens(&mut self, directive: Token) -> OrFatal {
        let token = self.next_raw();
        if token.kind == TokenKind::End {
            return Ok(());
        }
        let message = format!("extra tokens at end of #{} directive", self.interner.text(directive.symbol));
        self.report(Diagnostic::warning("extra-tokens", token.span, message))
    }

    fn line_marker(&mut self, hash: Span, number: Token) -> OrFatal {
        let Ok(line) = self.interner.text(number.symbol).parse() else {
            return self.error(number.span, "#line directive requires a positive integer argument");
        };
        let name = self.next_expanded()?;
        let name = match name.kind {
            TokenKind::End => None,
            TokenKind::String if name.spelling(&self.interner).len() > limits::NAME_BYTES => {
                return Err(self.past_limit(name.span, "this name has more bytes than", limits::NAME_BYTES));
            }
            TokenKind::String => {
                let mut string = LocatedString::default();
                string.push(name, &self.interner);
                Some(string.text)
            }
            _ => return self.error(name.span, "invalid filename for #line directive"),
        };
        self.sources.add_line_marker(hash, line, name);
        Ok(())
    }
}
