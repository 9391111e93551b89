//! `#pragma` and `_Pragma`. As in DXC, one that is not known is ignored.

use diagnostics::{Diagnostic, Diagnostics, Severity, SourceMap, Span, warnings};

use super::{OrFatal, Preprocessed, Preprocessor};
use crate::ast::Modifiers;
use crate::{LocatedString, Token, TokenKind};

#[derive(Clone)]
pub(crate) struct Pragma {
    /// How many tokens come before it.
    pub position: usize,
    pub span: Span,
    /// What follows `#pragma`.
    pub text: String,
    pub kind: PragmaKind,
}

/// The `#pragma dxc diagnostic` lines of a compile, in the order of reading.
#[derive(Clone, Debug, Default)]
pub struct DiagnosticPragmas(Vec<(Span, PragmaKind)>);

#[derive(Clone, Debug)]
pub(crate) enum PragmaKind {
    PackMatrix(Modifiers),
    PushWarnings,
    PopWarnings,
    /// What becomes of the warnings of a group. `None` silences them.
    Warning {
        code: String,
        severity: Option<Severity>,
    },
    Other,
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, span: Span) -> OrFatal {
        let text = self.file.lexer.rest_of_line().to_owned();
        self.interpret_pragma(text, span)
    }

    pub(super) fn pragma_operator(&mut self, operator: Token) -> OrFatal {
        self.expect_in_operator(operator, TokenKind::LParen)?;
        let operand = self.next_expanded()?;
        self.pending.push(operand);
        let mut string = LocatedString::default();
        string.push(self.expect_in_operator(operator, TokenKind::String)?, &self.interner);
        self.expect_in_operator(operator, TokenKind::RParen)?;
        self.spend_text(string.text.len(), operator.span)?;
        self.interpret_pragma(string.text, operator.span)
    }

    fn interpret_pragma(&mut self, text: String, span: Span) -> OrFatal {
        let words = text.split(|c: char| c.is_whitespace() || "()\"".contains(c)).filter(|word| !word.is_empty());
        let kind = match *words.take(4).collect::<Vec<&str>>() {
            ["once", ..] => {
                self.includes.known[self.file.known].is_once = true;
                // An editor opens headers as main files.
                if !self.includes.is_in_main_file() || self.is_for_editor() {
                    return Ok(());
                }
                return self.report(Diagnostic::warning(
                    "pragma-once-outside-header",
                    span,
                    "#pragma once in main file",
                ));
            }
            ["message", ..] => {
                let message = text["message".len()..].trim_matches(['(', ')', '"', ' ']);
                return self.report(Diagnostic::warning("pragma-messages", span, message));
            }
            ["pack_matrix", "row_major", ..] => PragmaKind::PackMatrix(Modifiers::PRAGMA_ROW_MAJOR),
            ["pack_matrix", "column_major", ..] => PragmaKind::PackMatrix(Modifiers::PRAGMA_COLUMN_MAJOR),
            ["pack_matrix", ..] => {
                let message = "expected 'row_major' or 'column_major' in '#pragma pack_matrix'; it is ignored";
                return self.report(Diagnostic::warning("ignored-pragmas", span, message));
            }
            ["dxc" | "clang", "diagnostic", "push"] => PragmaKind::PushWarnings,
            ["dxc" | "clang", "diagnostic", "pop"] => PragmaKind::PopWarnings,
            ["dxc" | "clang", "diagnostic", action @ ("ignored" | "warning" | "error" | "fatal"), flag] => {
                let severity = if action == "warning" { Severity::Warning } else { Severity::Error };
                let code = flag.trim_start_matches("-W").to_owned();
                PragmaKind::Warning { code, severity: (action != "ignored").then_some(severity) }
            }
            _ => PragmaKind::Other,
        };
        self.pragmas.push(Pragma { position: self.output.len(), span, text, kind });
        Ok(())
    }
}

impl Preprocessed {
    pub fn diagnostic_pragmas(&self) -> DiagnosticPragmas {
        let kept = self.pragmas.iter().filter(|it| !matches!(it.kind, PragmaKind::PackMatrix(_) | PragmaKind::Other));
        DiagnosticPragmas(kept.map(|pragma| (pragma.span, pragma.kind.clone())).collect())
    }
}

impl DiagnosticPragmas {
    /// Gives each warning its severity, or drops it. A pragma overrides `initial`, which is the severity that the
    /// command line gives to a code.
    pub fn apply(
        &self,
        sources: &SourceMap,
        initial: &dyn Fn(&str) -> Option<Severity>,
        diagnostics: &mut Diagnostics,
    ) {
        for mut diagnostic in std::mem::take(diagnostics).into_vec() {
            let severity = match diagnostic.severity {
                Severity::Error => Some(Severity::Error),
                _ if warnings::is_hidden_in_macros(diagnostic.code) && sources.is_in_macro(diagnostic.span) => None,
                Severity::Warning => self.severity_of(&diagnostic, initial(diagnostic.code), sources),
            };
            if let Some(severity) = severity {
                diagnostic.severity = severity;
                diagnostics.push(diagnostic);
            }
        }
    }

    /// `current` is the severity that the command line gives to the warning.
    pub fn severity_of(
        &self,
        warning: &Diagnostic,
        mut current: Option<Severity>,
        sources: &SourceMap,
    ) -> Option<Severity> {
        let place = reading_order(warning.span, sources);
        let is_at_end = warnings::is_governed_by_last_pragma(warning.code);
        let count = self.0.partition_point(|&(span, _)| is_at_end || reading_order(span, sources) <= place);
        let mut saved = Vec::new();
        for (_, kind) in &self.0[..count] {
            match kind {
                PragmaKind::PushWarnings => saved.push(current),
                PragmaKind::PopWarnings => current = saved.pop().unwrap_or(current),
                PragmaKind::Warning { code, severity } if warnings::is_in_group(warning.code, code) => {
                    current = *severity;
                }
                _ => {}
            }
        }
        current
    }
}

/// A key that sorts places as they are read: the offsets of the `#include`s that lead to one, and then its own.
fn reading_order(mut span: Span, sources: &SourceMap) -> Vec<u32> {
    let mut offsets = Vec::new();
    while let Some((file, _)) = sources.line(span) {
        offsets.push(sources.written(span).start);
        span = sources.file(file).included_at;
    }
    offsets.reverse();
    offsets
}
