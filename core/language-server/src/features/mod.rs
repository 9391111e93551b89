//! The answers to requests. Each is a function of a [`Context`].

pub mod completion;
pub mod hover;
pub mod inlay_hints;
pub mod navigation;
pub mod problems;
pub mod references;
pub mod rename;
pub mod semantic_tokens;
pub mod signature_help;
pub mod symbols;

use std::rc::Rc;

use driver::Files;
use inspect::json::Place;
use lsp_types::{Location, Position, Range};
use serde_json::Value;

use crate::analysis::{Analysis, Build, FileRange};
use crate::protocol::{self, Client, Error};
use crate::uri::to_path;
use crate::workspace::Workspace;

pub struct Context<'a> {
    pub workspace: &'a mut Workspace,
    pub disk: &'a mut dyn Files,
    pub client: Client,
    pub params: &'a Value,
}

impl Context<'_> {
    fn path(&self) -> Result<String, Error> {
        protocol::string(self.params, "/textDocument/uri").map(to_path)
    }

    fn analysis_of(&mut self, path: &str) -> (Rc<Analysis>, usize) {
        let analysis = self.workspace.analysis(path, self.disk);
        let file = analysis.find_file(path).unwrap_or(0);
        (analysis, file)
    }

    /// The request's document, as a file of an analysis.
    fn document(&mut self) -> Result<(Rc<Analysis>, usize), Error> {
        Ok(self.analysis_of(&self.path()?))
    }

    /// The request's position, as an empty range.
    fn cursor(&mut self) -> Result<(Rc<Analysis>, FileRange), Error> {
        let position = protocol::position(&self.params["position"])?;
        let (analysis, file) = self.document()?;
        let offset = analysis.files[file].text().offset(position);
        Ok((analysis, FileRange { file, start: offset, end: offset }))
    }

    /// The name at the request's position, if there is one.
    fn name(&mut self) -> Result<(Rc<Analysis>, Option<FileRange>), Error> {
        let (analysis, cursor) = self.cursor()?;
        let name = analysis.name_at(cursor.file, cursor.start);
        Ok((analysis, name))
    }

    /// Whether a range meets that of the request. Every one does, if the request has none.
    fn is_asked_for(&self, range: Range) -> bool {
        let asked = self.params.get("range").and_then(|asked| protocol::range(asked).ok());
        asked.is_none_or(|asked| asked.start <= range.end && range.start <= asked.end)
    }

    fn build<'a>(&mut self, analysis: &'a Analysis) -> &'a Build {
        self.workspace.build(analysis, self.disk)
    }

    /// None for a macro of the command line.
    fn location(&self, analysis: &Analysis, range: FileRange) -> Option<Location> {
        let file = Some(&analysis.files[range.file]).filter(|file| !file.is_command_line())?;
        Some(Location::new(self.workspace.uri(&file.path), analysis.range(range)))
    }
}

/// A place that a compile gives, as a range of the analysis.
fn file_range(analysis: &Analysis, place: &Place) -> Option<FileRange> {
    range_between(analysis, &place.file, (place.line, place.column), (place.end_line, place.end_column))
}

/// The lines and columns count from 1.
fn range_between(analysis: &Analysis, path: &str, start: (u32, u32), end: (u32, u32)) -> Option<FileRange> {
    let file = analysis.find_file(path)?;
    let text = analysis.files[file].text();
    let offset =
        |(line, column): (u32, u32)| text.offset(Position::new(line.saturating_sub(1), column.saturating_sub(1)));
    Some(FileRange { file, start: offset(start), end: offset(start.max(end)) })
}
