//! Diagnostics, which are those of a real compile, and the code actions that fix them.

use inspect::json::{Finding, Hazard, Place, Severity};
use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Range,
    TextEdit, WorkspaceEdit,
};

use super::{Context, file_range, range_between};
use crate::analysis::{Analysis, FileRange};
use crate::protocol::Error;
use crate::uri::file_name;
use crate::workspace::is_configuration;

/// A finding or a hazard.
struct Problem {
    code: String,
    severity: DiagnosticSeverity,
    message: String,
    range: Option<FileRange>,
    notes: Vec<(Option<FileRange>, String)>,
    /// Whether it is also shown at the `#include` that brings its file in.
    concerns_includers: bool,
    fix: Option<Fix>,
}

struct Fix {
    title: String,
    edits: Vec<(FileRange, String)>,
}

pub fn diagnostics(context: &mut Context, path: &str) -> Vec<Diagnostic> {
    if is_configuration(path) {
        return Vec::new();
    }
    let (analysis, file) = context.analysis_of(path);
    problems(context, &analysis, file).into_iter().map(|(diagnostic, _)| diagnostic).collect()
}

pub fn code_actions(context: &mut Context) -> Result<Vec<CodeAction>, Error> {
    let (analysis, file) = context.document()?;
    let kinds = context.params["context"]["only"].as_array();
    if kinds.is_some_and(|kinds| kinds.iter().all(|kind| kind != "quickfix" && kind != "")) {
        return Ok(Vec::new());
    }
    let mut actions = Vec::new();
    for (diagnostic, fix) in problems(context, &analysis, file) {
        // A cursor anywhere on the line asks for its fixes.
        let mut lines = diagnostic.range;
        lines.start.character = 0;
        lines.end.character = u32::MAX;
        let Some(Fix { title, edits }) = fix.filter(|_| context.is_asked_for(lines)) else { continue };
        let mut edit = WorkspaceEdit::default();
        for (location, text) in
            edits.into_iter().filter_map(|(range, text)| Some((context.location(&analysis, range)?, text)))
        {
            edit.changes
                .get_or_insert_default()
                .entry(location.uri)
                .or_default()
                .push(TextEdit::new(location.range, text));
        }
        actions.push(CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(edit),
            is_preferred: Some(true),
            ..CodeAction::default()
        });
    }
    Ok(actions)
}

fn problems(context: &mut Context, analysis: &Analysis, file: usize) -> Vec<(Diagnostic, Option<Fix>)> {
    let build = context.build(analysis);
    let flags = analysis.flags.errors.iter().map(|message| Problem::of_flags(message));
    let findings = build.findings.iter().map(|finding| Problem::of_finding(analysis, finding));
    let hazards = build.hazards().iter().map(|hazard| Problem::of_hazard(analysis, hazard));
    let mut shown: Vec<(Diagnostic, Option<Fix>)> = Vec::new();
    for problem in flags.chain(findings).chain(hazards) {
        // Several entry points may have the same problem.
        if let Some(diagnostic) = problem.to_diagnostic(context, analysis, file)
            && !shown.iter().any(|(other, _)| other.range == diagnostic.range && other.message == diagnostic.message)
        {
            shown.push((diagnostic, problem.fix));
        }
    }
    shown
}

fn locate(analysis: &Analysis, place: Option<&Place>) -> Option<FileRange> {
    file_range(analysis, place?)
}

impl Problem {
    fn of_flags(message: &str) -> Problem {
        Problem {
            code: "usage".into(),
            severity: DiagnosticSeverity::ERROR,
            message: message.into(),
            range: None,
            notes: Vec::new(),
            concerns_includers: true,
            fix: None,
        }
    }

    fn of_finding(analysis: &Analysis, finding: &Finding) -> Problem {
        let ends = finding.line.zip(finding.column).zip(finding.end_line.zip(finding.end_column));
        let range =
            finding.file.as_ref().zip(ends).and_then(|(path, (start, end))| range_between(analysis, path, start, end));
        let is_error = finding.severity == Severity::Error;
        let advice = finding.rule.iter().map(|rule| format!("\nFix: {}", rule.fix));
        Problem {
            code: finding.code.clone(),
            severity: if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING },
            message: [finding.message.clone()].into_iter().chain(advice).collect(),
            range,
            notes: finding
                .notes
                .iter()
                .map(|note| (locate(analysis, note.place.as_ref()), note.message.clone()))
                .collect(),
            concerns_includers: is_error,
            fix: range.and_then(|range| Fix::of_message(analysis, &finding.message, range)),
        }
    }

    fn of_hazard(analysis: &Analysis, hazard: &Hazard) -> Problem {
        let fix = hazard.fix.as_ref().and_then(|fix| {
            let edits = fix.edits.iter().map(|edit| Some((file_range(analysis, &edit.place)?, edit.text.clone())));
            Some(Fix { title: fix.title.clone(), edits: edits.collect::<Option<_>>()? })
        });
        Problem {
            code: hazard.code.clone(),
            severity: DiagnosticSeverity::WARNING,
            message: format!("{}\nFix: {}", hazard.message, hazard.advice),
            range: locate(analysis, hazard.place.as_ref()),
            notes: hazard
                .causes
                .iter()
                .map(|cause| (locate(analysis, cause.place.as_ref()), cause.message.clone()))
                .collect(),
            concerns_includers: true,
            fix,
        }
    }

    /// None if it is no concern of this file. One with no place is shown at the start of the main file.
    fn to_diagnostic(&self, context: &Context, analysis: &Analysis, file: usize) -> Option<Diagnostic> {
        let mut message = self.message.clone();
        let mut notes = self.notes.clone();
        let range = match self.range.filter(|range| !analysis.files[range.file].is_command_line()) {
            None => (file == 0).then(Range::default)?,
            Some(range) if range.file == file => analysis.range(range),
            Some(range) => {
                let include = analysis.include_leading_to(range.file, file).filter(|_| self.concerns_includers)?;
                let line = analysis.range(range).start.line + 1;
                message = format!("in {}:{line}: {message}", file_name(&analysis.files[range.file].path));
                notes.insert(0, (Some(range), self.message.clone()));
                analysis.range(include)
            }
        };
        let mut related = Vec::new();
        for (range, note) in notes {
            match range.and_then(|range| context.location(analysis, range)) {
                Some(location) => related.push(DiagnosticRelatedInformation { location, message: note }),
                None => message.extend(["\n", &note]),
            }
        }
        Some(Diagnostic {
            range,
            severity: Some(self.severity),
            code: Some(NumberOrString::String(self.code.clone())),
            source: Some("dxilc".into()),
            message,
            related_information: (!related.is_empty()).then_some(related),
            ..Diagnostic::default()
        })
    }
}

impl Fix {
    /// For the errors whose message says what to write.
    fn of_message(analysis: &Analysis, message: &str, range: FileRange) -> Option<Fix> {
        if message.starts_with("expected ';'") && range.start == range.end {
            return Some(Fix { title: "Insert ';'".into(), edits: vec![(range, ";".into())] });
        }
        let (problem, suggestion) = message.strip_suffix("'?")?.rsplit_once("; did you mean '")?;
        // In a macro's expansion, the range is the invocation and not the misspelt name.
        let is_at_name = problem.split('\'').nth(1) == Some(analysis.slice(range));
        is_at_name.then(|| Fix { title: format!("Change to '{suggestion}'"), edits: vec![(range, suggestion.into())] })
    }
}
