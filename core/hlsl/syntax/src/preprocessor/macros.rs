//! The table of macros, and `#define`.

use std::ops::Range;

use diagnostics::{Diagnostic, Span, limits};
use smallvec::SmallVec;

use super::{OrFatal, Preprocessor};
use crate::{Symbol, Token, TokenFlags, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Object,
    /// The `...` of a variadic macro is its last parameter.
    Function {
        parameters: usize,
        is_variadic: bool,
    },
    /// `__LINE__` and the like.
    Computed,
}

#[derive(Clone)]
pub(super) struct Macro {
    pub name: Span,
    pub form: Form,
    /// A range of [`Macros::bodies`].
    pub body: Range<usize>,
    pub is_expanding: bool,
}

#[derive(Clone)]
pub(super) struct Macros {
    /// Every definition so far. None is removed, because a directive among a macro's arguments may undefine it.
    pub list: Vec<Macro>,
    pub bodies: Vec<Token>,
    /// One more than the index in `list`, or 0.
    by_symbol: Vec<u32>,
}

impl Default for Macros {
    fn default() -> Macros {
        let mut macros = Macros { list: Vec::with_capacity(128), bodies: Vec::with_capacity(512), by_symbol: vec![] };
        for symbol in Symbol::LINE_MACRO.0..=Symbol::PRAGMA_OPERATOR.0 {
            macros.add(Symbol(symbol), Span::NONE, Form::Computed, 0..0);
        }
        macros
    }
}

impl Macros {
    #[inline]
    pub fn find(&self, symbol: Symbol) -> Option<usize> {
        (*self.by_symbol.get(symbol.index())? as usize).checked_sub(1)
    }

    pub fn remove(&mut self, symbol: Symbol) {
        if let Some(entry) = self.by_symbol.get_mut(symbol.index()) {
            *entry = 0;
        }
    }

    fn add(&mut self, symbol: Symbol, name: Span, form: Form, body: Range<usize>) {
        if self.by_symbol.len() <= symbol.index() {
            self.by_symbol.resize(symbol.index() * 2, 0);
        }
        self.list.push(Macro { name, form, body, is_expanding: false });
        self.by_symbol[symbol.index()] = self.list.len() as u32;
    }

    fn is_same(&self, old: &Macro, form: Form, body: Range<usize>) -> bool {
        let essence = |token: &Token| (token.kind, token.symbol);
        old.form == form && self.bodies[old.body.clone()].iter().map(essence).eq(self.bodies[body].iter().map(essence))
    }
}

type Parameters = SmallVec<[Symbol; 8]>;

impl Preprocessor<'_> {
    pub(super) fn define(&mut self) -> OrFatal {
        let Some(name) = self.macro_name()? else { return Ok(()) };
        if name.symbol == Symbol::DEFINED {
            return self.error(name.span, "'defined' cannot be used as a macro name");
        }
        let mut parameters = Parameters::new();
        let mut form = Form::Object;
        let mut token = self.next_raw();
        if token.kind == TokenKind::LParen && !token.has_space_before() {
            match self.parameters(&mut parameters) {
                Ok(is_variadic) => form = Form::Function { parameters: parameters.len(), is_variadic },
                Err(diagnostic) => return self.report(diagnostic),
            }
            token = self.next_raw();
        }

        let start = self.macros.bodies.len();
        while token.kind != TokenKind::End {
            self.spend_tokens(1, name.span)?;
            if let Some(position) = parameters.iter().position(|&parameter| parameter == token.symbol) {
                token.kind = TokenKind::Parameter;
                token.symbol = Symbol(position as u32);
            }
            token.flags -= TokenFlags::LINE_START;
            self.macros.bodies.push(token);
            token = self.next_raw();
        }
        let body = start..self.macros.bodies.len();
        if let Some((span, message)) = misplaced_operator(&self.macros.bodies[start..], form) {
            return self.error(span, message);
        }

        if let Some(old) = self.macros.find(name.symbol).map(|index| &self.macros.list[index])
            && !self.macros.is_same(old, form, body.clone())
        {
            let message = format!("'{}' macro redefined", self.interner.text(name.symbol));
            let warning = Diagnostic::warning("macro-redefined", name.span, message);
            self.report(warning.with_note(old.name, "previous definition is here"))?;
        }
        self.record_definition(name, token.span);
        self.macros.add(name.symbol, name.span, form, body);
        Ok(())
    }

    pub(super) fn macro_name(&mut self) -> OrFatal<Option<Token>> {
        let name = self.next_raw();
        match name.kind {
            TokenKind::Word => return Ok(Some(name)),
            TokenKind::End => self.error(name.span, "macro name missing")?,
            _ => self.error(name.span, "macro name must be an identifier")?,
        }
        Ok(None)
    }

    /// Reads up to the closing parenthesis. Returns whether the macro is variadic.
    fn parameters(&mut self, parameters: &mut Parameters) -> Result<bool, Diagnostic> {
        let error = |token: Token, message| Err(Diagnostic::error("preprocessor", token.span, message));
        loop {
            let mut token = self.next_raw();
            match token.kind {
                TokenKind::RParen if parameters.is_empty() => return Ok(false),
                TokenKind::Ellipsis => parameters.push(Symbol::VA_ARGS),
                TokenKind::Word if parameters.contains(&token.symbol) => {
                    return error(token, "duplicate macro parameter name");
                }
                TokenKind::Word if parameters.len() == limits::MACRO_PARAMETERS => {
                    let message = format!("the macro has more parameters than the limit of {}", parameters.len());
                    return Err(Diagnostic::limit(token.span, message));
                }
                TokenKind::Word => {
                    parameters.push(token.symbol);
                    token = self.next_raw();
                }
                _ => return error(token, "expected identifier in macro parameter list"),
            }
            let is_variadic = token.kind == TokenKind::Ellipsis;
            if is_variadic {
                token = self.next_raw();
            }
            match token.kind {
                TokenKind::RParen => return Ok(is_variadic),
                TokenKind::Comma if !is_variadic => {}
                _ => return error(token, "missing ')' in macro parameter list"),
            }
        }
    }
}

fn misplaced_operator(body: &[Token], form: Form) -> Option<(Span, &'static str)> {
    if let Some(paste) = [body.first()?, body.last()?].into_iter().find(|token| token.kind == TokenKind::HashHash) {
        return Some((paste.span, "'##' cannot appear at either end of a macro expansion"));
    }
    let is_parameter = |at: usize| body.get(at).is_some_and(|token| token.kind == TokenKind::Parameter);
    let at = (0..body.len())
        .find(|&at| form != Form::Object && body[at].kind == TokenKind::Hash && !is_parameter(at + 1))?;
    Some((body[at].span, "'#' is not followed by a macro parameter"))
}
