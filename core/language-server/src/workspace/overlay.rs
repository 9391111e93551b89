//! The files as the user sees them: open documents over the disk.

use std::collections::BTreeMap;

use driver::Files;

use super::Document;
use crate::uri::{file_name, folder_of};

/// Each path that was asked for, and what it held.
pub type Reads = Vec<(String, Option<Vec<u8>>)>;

pub struct Overlay<'a> {
    documents: &'a BTreeMap<String, Document>,
    disk: &'a mut dyn Files,
    /// Texts that override even the documents, to see what an edit would do.
    pub edited: BTreeMap<String, String>,
    reads: Reads,
}

impl<'a> Overlay<'a> {
    pub(super) fn new(documents: &'a BTreeMap<String, Document>, disk: &'a mut dyn Files) -> Overlay<'a> {
        Overlay { documents, disk, edited: BTreeMap::new(), reads: Vec::new() }
    }

    /// Decoding takes off one byte-order mark. So a document gets one, and keeps any that the client counts as text.
    fn bytes(&mut self, path: &str) -> Option<Vec<u8>> {
        let text = self.edited.get(path).map(String::as_str).or(self.documents.get(path).map(|open| &*open.text));
        text.map(|text| ["\u{feff}", text].concat().into_bytes()).or_else(|| self.disk.read(path))
    }

    /// The text of a file, which is not noted as read.
    pub fn peek(&mut self, path: &str) -> Option<String> {
        self.bytes(path).map(|bytes| diagnostics::decode(&bytes).into_owned())
    }

    pub(super) fn still_gives(&mut self, reads: &Reads) -> bool {
        reads.iter().all(|(path, bytes)| self.bytes(path) == *bytes)
    }

    pub(super) fn into_reads(self) -> Reads {
        self.reads
    }
}

impl Files for Overlay<'_> {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let bytes = self.bytes(path);
        self.reads.push((path.into(), bytes.clone()));
        bytes
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let mut names = self.disk.list(folder);
        names.extend(self.documents.keys().filter(|path| folder_of(path) == folder).map(|path| file_name(path).into()));
        names.sort_unstable();
        names.dedup();
        names
    }
}
