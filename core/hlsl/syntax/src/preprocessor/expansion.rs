//! Macro expansion: arguments, substitution, `#` and `##`.

use std::ops::Range;

use diagnostics::{Diagnostic, Span, limits};
use smallvec::SmallVec;

use super::macros::{Form, Macro};
use super::{OrFatal, Preprocessor};
use crate::lexer::Lexer;
use crate::{Symbol, Token, TokenFlags, TokenKind};

/// Ranges of the scratch stack.
#[derive(Default)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 4]>;

impl Preprocessor<'_> {
    /// Puts the expansion of `name` in front of the input. Returns false if `name`, perhaps changed, stands for itself.
    pub(super) fn expand(&mut self, index: usize, name: &mut Token) -> OrFatal<bool> {
        let definition = self.macros.list[index].clone();
        if definition.is_expanding || name.flags.contains(TokenFlags::NEVER_EXPAND) {
            name.flags |= TokenFlags::NEVER_EXPAND;
            return Ok(false);
        }
        if self.depth == limits::NESTING {
            return Err(self.past_limit(name.span, "macro arguments nest deeper than", limits::NESTING as usize));
        }
        let floor = self.scratch.len();
        self.depth += 1;
        let is_replaced = match definition.form {
            Form::Computed => self.compute(name),
            Form::Object => self.replace(index, *name, name.span, &mut []).map(|()| true),
            Form::Function { parameters, is_variadic } => self.invoke(index, *name, parameters, is_variadic),
        };
        self.depth -= 1;
        self.scratch.truncate(floor);
        is_replaced
    }

    fn invoke(&mut self, index: usize, name: Token, parameters: usize, is_variadic: bool) -> OrFatal<bool> {
        let next = self.next_raw();
        if next.kind != TokenKind::LParen {
            self.pending.push(next);
            return Ok(false);
        }
        let mut arguments = Arguments::new();
        let most = if is_variadic { parameters } else { usize::MAX };
        let Some(close) = self.arguments(name, next, most, &mut arguments)? else { return Ok(false) };
        if parameters == 0 && arguments.len() == 1 && arguments[0].written.is_empty() {
            arguments.clear();
        } else if is_variadic && arguments.len() == parameters - 1 {
            arguments.push(Argument::default());
        }
        if arguments.len() != parameters {
            let amount = if arguments.len() < parameters { "few" } else { "many" };
            let message = format!("too {amount} arguments provided to function-like macro invocation");
            let note = format!("macro '{}' defined here", self.interner.text(name.symbol));
            let defined_at = self.macros.list[index].name;
            self.report(Diagnostic::error("preprocessor", close, message).with_note(defined_at, note))?;
            arguments.resize_with(parameters, Argument::default);
        }
        self.replace(index, name, name.span.to(close), &mut arguments)?;
        Ok(true)
    }

    /// Reads at most `most` arguments, of which the last takes any further commas. Returns the closing parenthesis,
    /// which only an editor can do without.
    fn arguments(&mut self, name: Token, open: Token, most: usize, arguments: &mut Arguments) -> OrFatal<Option<Span>> {
        let mut start = self.scratch.len();
        let mut depth = 0u32;
        loop {
            let mut token = self.next_raw();
            self.spend_tokens(1, name.span)?;
            match token.kind {
                TokenKind::RParen | TokenKind::Comma
                    if depth == 0 && (token.kind == TokenKind::RParen || arguments.len() + 1 < most) =>
                {
                    arguments.push(Argument { written: start..self.scratch.len(), expanded: None });
                    start = self.scratch.len();
                    if token.kind == TokenKind::RParen {
                        return Ok(Some(token.span));
                    }
                    continue;
                }
                TokenKind::LParen => depth += 1,
                TokenKind::RParen => depth -= 1,
                TokenKind::Directive => {
                    self.directive(token.span)?;
                    continue;
                }
                TokenKind::End | TokenKind::FileEnd if self.is_for_editor() => {
                    let starts: Vec<usize> = arguments.iter().map(|each| each.written.start).chain([start]).collect();
                    self.unread_arguments(open, &starts, token);
                    self.record_reference(name, Span::NONE);
                    return Ok(None);
                }
                TokenKind::End | TokenKind::FileEnd => {
                    return Err(self.fatal(name.span, "unterminated function-like macro invocation"));
                }
                _ if self.macros.find(token.symbol).is_some_and(|index| self.macros.list[index].is_expanding) => {
                    token.flags |= TokenFlags::NEVER_EXPAND;
                }
                _ => {}
            }
            // Recovery from errors goes by the ends of lines.
            if token.flags.contains(TokenFlags::LINE_START) && !self.is_for_editor() {
                token.flags = (token.flags - TokenFlags::LINE_START) | TokenFlags::SPACE_BEFORE;
            }
            self.scratch.push(token);
        }
    }

    fn replace(&mut self, index: usize, name: Token, site: Span, arguments: &mut [Argument]) -> OrFatal {
        let definition = self.macros.list[index].clone();
        self.record_reference(name, site);
        self.spend_tokens(definition.body.len() + 1, site)?;
        let start = if definition.body.is_empty() {
            self.scratch.len()
        } else {
            self.expand_arguments(definition.body.clone(), arguments)?;
            let start = self.scratch.len();
            self.substitute(&definition, site, arguments)?;
            start
        };
        // One long literal would otherwise be as cheap to repeat as a comma.
        let bytes: u64 = self.scratch[start..].iter().map(|token| self.interner.text(token.symbol).len() as u64).sum();
        self.spend_tokens((bytes / 32).min(u64::from(u32::MAX / 2)) as usize, site)?;
        if let Some(first) = self.scratch.get_mut(start) {
            first.take_spacing_of(name);
            self.macros.list[index].is_expanding = true;
            self.pending.push(Token::new(TokenKind::ExpansionEnd, Symbol(index as u32), site));
            self.pending.extend(self.scratch[start..].iter().rev());
        } else if let Some(next) = self.pending.last_mut() {
            next.flags |= name.flags & TokenFlags::SPACING;
        } else {
            self.file.lexer.keep_spacing_of(name);
        }
        Ok(())
    }

    /// Whether the parameter at `at` is an operand of `#` or `##`, which take their arguments as written.
    fn is_operand(&self, body: &Range<usize>, at: usize) -> bool {
        let kind = |at: usize| body.contains(&at).then(|| self.macros.bodies[at].kind);
        let neighbours = [kind(at.wrapping_sub(1)), kind(at + 1)];
        neighbours[0] == Some(TokenKind::Hash)
            || neighbours.contains(&Some(TokenKind::HashHash)) && !self.options.expands_pasted_arguments
    }

    fn expand_arguments(&mut self, body: Range<usize>, arguments: &mut [Argument]) -> OrFatal {
        for at in body.clone() {
            let token = self.macros.bodies[at];
            if token.kind == TokenKind::Parameter && !self.is_operand(&body, at) {
                let argument = &mut arguments[token.symbol.index()];
                if argument.expanded.is_none() {
                    argument.expanded = Some(self.expand_argument(argument.written.clone())?);
                }
            }
        }
        Ok(())
    }

    fn expand_argument(&mut self, written: Range<usize>) -> OrFatal<Range<usize>> {
        let tokens = &self.scratch[written.clone()];
        let Some(first_macro) = tokens.iter().find(|token| self.macros.find(token.symbol).is_some()) else {
            return Ok(written);
        };
        self.pending.push(Token::new(TokenKind::End, Symbol::EMPTY, first_macro.span));
        self.pending.extend(tokens.iter().rev());
        let start = self.scratch.len();
        loop {
            match self.next_expanded()? {
                Token { kind: TokenKind::End, .. } => return Ok(start..self.scratch.len()),
                token => self.scratch.push(token),
            }
        }
    }

    /// Pushes the body, with its parameters replaced, on the scratch stack.
    fn substitute(&mut self, definition: &Macro, site: Span, arguments: &[Argument]) -> OrFatal {
        let body = &definition.body;
        let body_span = self.macros.bodies[body.start].span.to(self.macros.bodies[body.end - 1].span);
        let Some(shift) = self.sources.add_expansion(definition.name, body_span, site) else {
            return Err(self.past_limit(site, "macros expand to more gigabytes of text than", 3));
        };
        let variadic = match definition.form {
            Form::Function { parameters, is_variadic: true } => Some(parameters - 1),
            _ => None,
        };
        // Where the left operand of the next `##` starts. If nothing follows that place, the operand is empty.
        let mut left = self.scratch.len();
        let mut is_pasting = false;
        let mut positions = body.clone();
        while let Some(at) = positions.next() {
            let mut token = self.macros.bodies[at];
            token.span = Span::new(token.span.start + shift, token.span.end + shift);
            let right = self.scratch.len();
            match token.kind {
                TokenKind::HashHash => {
                    is_pasting = true;
                    continue;
                }
                TokenKind::Hash if definition.form != Form::Object => {
                    positions.next();
                    let argument = &arguments[self.macros.bodies[at + 1].symbol.index()];
                    let symbol = self.stringify(argument.written.clone(), site)?;
                    self.scratch.push(Token { kind: TokenKind::String, symbol, ..token });
                }
                TokenKind::Parameter => {
                    let Argument { written, expanded } = &arguments[token.symbol.index()];
                    let tokens = expanded.as_ref().filter(|_| !self.is_operand(body, at)).unwrap_or(written);
                    self.spend_tokens(tokens.len(), site)?;
                    self.scratch.extend_from_within(tokens.clone());
                    if let Some(first) = self.scratch.get_mut(right) {
                        first.take_spacing_of(token);
                    }
                    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no arguments.
                    let follows_comma = left < right && self.scratch[right - 1].kind == TokenKind::Comma;
                    if is_pasting && follows_comma && variadic == Some(token.symbol.index()) {
                        is_pasting = false;
                        if written.is_empty() {
                            self.scratch.pop();
                        }
                    }
                }
                _ => self.scratch.push(token),
            }
            if !std::mem::take(&mut is_pasting) {
                left = right;
            } else if left < right && right < self.scratch.len() {
                self.paste(right, token.span)?;
            }
        }
        Ok(())
    }

    /// Joins the token at `right` on the scratch stack to the one before it.
    fn paste(&mut self, right: usize, span: Span) -> OrFatal {
        let text = [right - 1, right].map(|at| self.scratch[at].spelling(&self.interner)).concat();
        self.spend_text(text.len(), span)?;
        let mut lexer = Lexer::new(text.as_str().into(), 0);
        lexer.in_directive = true;
        let joined = lexer.next(&mut self.interner);
        // `1 ## .xx` is one number in C, and here a number and its swizzle.
        let is_whole = joined.span == Span::new(0, text.len() as u32) && joined.kind != TokenKind::End;
        if is_whole {
            self.scratch.remove(right);
            let left = &mut self.scratch[right - 1];
            *left = Token { flags: left.flags & TokenFlags::SPACING, span: left.span, ..joined };
        } else if joined.kind != TokenKind::Number {
            self.error(span, format!("pasting formed '{text}', an invalid preprocessing token"))?;
        }
        Ok(())
    }

    fn stringify(&mut self, tokens: Range<usize>, site: Span) -> OrFatal<Symbol> {
        let mut text = String::from('"');
        for at in tokens.clone() {
            let token = self.scratch[at];
            let length = text.len();
            if at > tokens.start && token.has_space_before() {
                text.push(' ');
            }
            for character in token.spelling(&self.interner).chars() {
                if character == '"' || character == '\\' && token.kind != TokenKind::Stray {
                    text.push('\\');
                }
                text.push(character);
            }
            self.spend_text(text.len() - length, site)?;
        }
        text.push('"');
        Ok(self.interner.intern(&text))
    }

    /// Text is charged too, since `#` and `##` can double a single token again and again.
    pub(super) fn spend_text(&mut self, bytes: usize, span: Span) -> OrFatal {
        self.spend_tokens(1 + bytes / 4, span)
    }

    #[inline]
    pub(super) fn spend_tokens(&mut self, count: usize, span: Span) -> OrFatal {
        self.expanded_tokens += count;
        if self.expanded_tokens > limits::TOKENS {
            return Err(self.past_limit(span, "macros and directives take more tokens than", limits::TOKENS));
        }
        Ok(())
    }
}
