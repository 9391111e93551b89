//! The diagnostics of a run, with the sources that they point into.

use diagnostics::{Diagnostic, Diagnostics, Fault, SourceMap, Style};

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
    pub(crate) sources: SourceMap,
    pub(crate) diagnostics: Diagnostics,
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
        self.diagnostics.iter().map(|diagnostic| diagnostics::render(diagnostic, &self.sources, style)).collect()
    }

    /// The name of each file that was read, the input first.
    pub fn files_read(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for file in self.sources.files().iter().filter(|file| !file.name.starts_with('<')) {
            if !names.contains(&&*file.name) {
                names.push(&file.name);
            }
        }
        names
    }

    /// Keeps the error of a step that stops at its first.
    pub(crate) fn record<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }
}
