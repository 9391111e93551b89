//! The files that a job can include.

use compiler::{Files, MemoryFiles};

use crate::protocol::FileUse;

/// The files whose text the page has sent, and the others of its folder, which it reads only once they are wanted.
pub struct JobFiles<'a> {
    sent: MemoryFiles,
    /// Sorted.
    unread: Vec<&'a str>,
    pub usage: FileUse,
}

impl JobFiles<'_> {
    pub fn new(sent: Vec<(String, String)>, unread: &str) -> JobFiles<'_> {
        let mut unread: Vec<&str> = unread.lines().collect();
        unread.sort_unstable();
        JobFiles { sent: MemoryFiles(sent), unread, usage: FileUse::default() }
    }
}

impl Files for JobFiles<'_> {
    /// An unread file is empty for now, so that one compile finds all that are wanted at one depth of includes.
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        if let Some(bytes) = self.sent.read(path) {
            self.usage.included.push(path.into());
            return Some(bytes);
        }
        self.unread.binary_search(&path).ok()?;
        self.usage.wanted.push(path.into());
        Some(Vec::new())
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut unread: Vec<&str> =
            self.unread.iter().filter_map(|path| path.strip_prefix(&prefix)?.split('/').next()).collect();
        unread.dedup();
        let mut names = self.sent.list(folder);
        names.extend(unread.into_iter().map(String::from));
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Has every file, empty, for a look at a source without its includes.
pub struct EmptyFiles;

impl Files for EmptyFiles {
    fn read(&mut self, _: &str) -> Option<Vec<u8>> {
        Some(Vec::new())
    }

    fn list(&mut self, _: &str) -> Vec<String> {
        Vec::new()
    }
}
