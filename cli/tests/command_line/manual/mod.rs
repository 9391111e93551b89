//! Holds the manual to the product, by reading its pages.

mod examples;
mod repository;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use crate::Folder;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A Markdown file.
struct Page {
    /// From the root of the repository.
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: impl Into<PathBuf>) -> Page {
        let path = path.into();
        Page { text: fs::read_to_string(root().join(&path)).unwrap(), path }
    }

    fn all() -> Vec<Page> {
        let names = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
        let docs =
            names.map(|name| Path::new("docs").join(name)).filter(|path| path.extension() == Some("md".as_ref()));
        docs.chain(["README.md".into(), "CHANGELOG.md".into()]).map(Page::read).collect()
    }

    /// The text of each fenced block in a language.
    fn blocks(&self, language: &str) -> Vec<&str> {
        let opening = format!("\n```{language}\n");
        let rests = self.text.match_indices(&opening).map(|(start, _)| &self.text[start + opening.len()..]);
        rests.map(|rest| rest.split_once("```").unwrap().0).collect()
    }

    /// The text outside fenced blocks.
    fn prose(&self) -> String {
        let mut is_fenced = false;
        let is_prose = |line: &&str| {
            let is_fence = line.starts_with("```");
            is_fenced ^= is_fence;
            !is_fenced && !is_fence
        };
        self.text.split_inclusive('\n').filter(is_prose).collect()
    }

    /// The cells of each row of the first table whose header starts so.
    fn table(&self, header: &str) -> Vec<Vec<&str>> {
        let rows = self.text.lines().skip_while(|line| !line.starts_with(header)).skip(2);
        let rows = rows.take_while(|line| line.starts_with('|'));
        let rows: Vec<_> = rows.map(|row| row.trim_matches('|').split(" | ").map(str::trim).collect()).collect();
        assert!(!rows.is_empty(), "{} has no table '{header}'", self.path.display());
        rows
    }

    /// The code spans in the first column of a table.
    fn names_in(&self, header: &str) -> Vec<&str> {
        self.table(header).into_iter().flat_map(|row| code_spans(row[0])).collect()
    }
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// Has what the manual's examples name, for whichever stage they compile.
const SHADER: &str = include_str!("shader.hlsl");

impl Folder {
    fn for_manual(test: &str) -> Folder {
        let folder = Folder::new(&format!("manual/{test}"));
        folder.write("shader.hlsl", SHADER);
        folder
    }

    fn json(&self, line: &str) -> serde_json::Value {
        let output = self.shell(line);
        let messages = String::from_utf8_lossy(&output.stderr);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{line}\n{messages}"))
    }
}
