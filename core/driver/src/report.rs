//! The diagnostics of a run, with the sources that they point into.

use diagnostics::{Diagnostic, Diagnostics, Fault, Severity, SourceMap, Span, Style};
use rustc_hash::FxHashSet;

use crate::json;

/// How a run ended. The discriminant is the command line's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// The input has errors.
    Invalid = 1,
    /// The flags are wrong.
    Usage = 2,
    /// The input is valid, but not supported or past a limit.
    Unsupported = 3,
}

/// The errors and warnings of a run.
#[derive(Clone, Debug, Default)]
pub struct Report {
    #[doc(hidden)]
    pub sources: SourceMap,
    #[doc(hidden)]
    pub diagnostics: Diagnostics,
    #[doc(hidden)]
    pub pragmas: hlsl_syntax::DiagnosticPragmas,
}

/// The code of an error that the flags cause, though it takes the input to see it.
pub(crate) const USAGE: &str = "usage";

impl Report {
    /// The first error decides, since later ones may only follow from it.
    pub fn status(&self) -> Status {
        match self.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            None => Status::Success,
            Some(error) if error.code == USAGE => Status::Usage,
            Some(error) if error.fault == Fault::Input => Status::Invalid,
            Some(_) => Status::Unsupported,
        }
    }

    pub fn is_ok(&self) -> bool {
        !self.diagnostics.has_errors()
    }

    /// Every diagnostic as text, each starting `file:line:column: error: message`.
    pub fn render(&self, style: Style) -> String {
        let render = |(index, diagnostic): (usize, &Diagnostic)| {
            let text = diagnostics::render(diagnostic, &self.sources, style);
            let is_first = || self.diagnostics[..index].iter().rev().all(|earlier| earlier.code != diagnostic.code);
            match validation::rule(diagnostic.code).filter(|_| style != Style::Brief && is_first()) {
                Some(rule) => format!("{text}  rule {}: {}\n  fix: {}\n", rule.code, rule.explanation, rule.fix),
                None => text,
            }
        };
        self.diagnostics.iter().enumerate().map(render).collect()
    }

    /// The same without its errors.
    #[must_use]
    pub fn warnings(&self) -> Report {
        let mut report = Report { sources: self.sources.clone(), ..Report::default() };
        report.diagnostics.extend(self.diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).cloned());
        report
    }

    /// Every diagnostic as data.
    pub fn findings(&self) -> Vec<json::Finding> {
        self.diagnostics.iter().map(|diagnostic| self.finding(diagnostic)).collect()
    }

    #[doc(hidden)]
    pub fn finding(&self, diagnostic: &Diagnostic) -> json::Finding {
        let place = self.place(diagnostic.span);
        let note = |note: diagnostics::Note| json::FindingNote { place: self.place(note.span), message: note.message };
        json::Finding {
            code: diagnostic.code.into(),
            severity: match diagnostic.severity {
                Severity::Error => json::Severity::Error,
                Severity::Warning => json::Severity::Warning,
            },
            fault: match diagnostic.fault {
                Fault::Input => json::Fault::Input,
                Fault::Unsupported => json::Fault::Unsupported,
                Fault::Limit => json::Fault::Limit,
            },
            message: diagnostic.message.trim_end().into(),
            line: place.as_ref().map(|place| place.line),
            column: place.as_ref().map(|place| place.column),
            end_line: place.as_ref().map(|place| place.end_line),
            end_column: place.as_ref().map(|place| place.end_column),
            file: place.map(|place| place.file),
            notes: self.sources.notes(diagnostic).into_iter().map(note).collect(),
            rule: validation::rule(diagnostic.code).map(json::Rule::from),
            instruction: diagnostic.inst,
            first_stage: None,
            provisional: false,
        }
    }

    #[doc(hidden)]
    pub fn place(&self, span: Span) -> Option<json::Place> {
        let (start, end) = self.sources.locate(span)?;
        let file = self.sources.file(start.file).name.clone();
        Some(json::Place {
            file,
            line: start.line,
            column: start.utf16_column,
            end_line: end.line,
            end_column: end.utf16_column,
        })
    }

    /// The name of each file that was read, the input first.
    pub fn files_read(&self) -> Vec<&str> {
        let mut seen = FxHashSet::default();
        let names = self.sources.files().iter().map(|file| &*file.name);
        names.filter(|name| !name.starts_with('<') && seen.insert(*name)).collect()
    }

    /// Merges the diagnostics from `first` on, which a later phase made, into the earlier ones by their position.
    /// Each phase keeps its own order, as in Clang an error in a template comes where it is instantiated.
    pub(crate) fn interleave(&mut self, first: usize) {
        if first == 0 || first >= self.diagnostics.len() {
            return;
        }
        let mut earlier = std::mem::take(&mut self.diagnostics).into_vec();
        let mut later = earlier.split_off(first).into_iter().peekable();
        for diagnostic in earlier {
            let position = self.position(diagnostic.span);
            while let Some(next) = later.next_if(|next| !next.span.is_none() && self.position(next.span) < position) {
                self.diagnostics.push(next);
            }
            self.diagnostics.push(diagnostic);
        }
        self.diagnostics.extend(later);
    }

    /// The lines of the `#include`s that lead to a span, and then its own.
    fn position(&self, span: Span) -> Vec<u32> {
        let includer = |&(file, _): &_| self.sources.line(self.sources.file(file).included_at);
        let mut lines: Vec<u32> =
            std::iter::successors(self.sources.line(span), includer).map(|(_, line)| line).collect();
        lines.reverse();
        lines
    }

    /// Keeps the error of a step that stops at its first.
    #[doc(hidden)]
    pub fn record<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }
}
