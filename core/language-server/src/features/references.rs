//! Every place that names the same thing as a name does, in all the shaders of the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use lsp_types::{DocumentHighlight, DocumentHighlightKind, Location, Range};
use rustc_hash::FxHashSet;

use super::Context;
use crate::analysis::{Analysis, FileRange, Kind, Meaning, Occurrence};
use crate::protocol::Error;

/// A path and a byte offset. Unlike a [`FileRange`], it means the same in every analysis.
pub type Key = (String, usize);

#[derive(Clone, Copy)]
pub struct Reference {
    pub range: Range,
    pub is_declaration: bool,
    pub is_pasted: bool,
}

#[derive(Default)]
pub struct Search {
    /// Whether to go on from each place to all else that it means, as a name in a macro or a template can. A rename
    /// must change those together.
    is_transitive: bool,
    pub found: BTreeMap<Key, Reference>,
    /// Places with the same spelling that no analysis has resolved, as in inactive code or unused macros and templates.
    pub unseen: BTreeSet<Key>,
    seen: BTreeSet<Key>,
    /// The main files in which something was found.
    pub mains: Vec<String>,
}

pub fn references(context: &mut Context) -> Result<Vec<Location>, Error> {
    let (analysis, Some(name)) = context.name()? else { return Ok(Vec::new()) };
    let wants_declarations = context.params["context"]["includeDeclaration"] != false;
    let found = Search::everywhere(context, &analysis, name, false).found.into_iter();
    let wanted = found.filter(|(_, reference)| wants_declarations || !reference.is_declaration);
    Ok(wanted.map(|((path, _), reference)| Location::new(context.workspace.uri(&path), reference.range)).collect())
}

pub fn highlights(context: &mut Context) -> Result<Vec<DocumentHighlight>, Error> {
    let (analysis, Some(name)) = context.name()? else { return Ok(Vec::new()) };
    let mut search = Search::default();
    search.collect(&analysis, analysis.slice(name), analysis.meanings(name));
    let here = search.found.into_iter().filter(|((path, _), _)| *path == analysis.files[name.file].path);
    let kind = Some(DocumentHighlightKind::TEXT);
    Ok(here.map(|(_, reference)| DocumentHighlight { range: reference.range, kind }).collect())
}

impl Search {
    pub fn everywhere(context: &mut Context, analysis: &Rc<Analysis>, name: FileRange, is_transitive: bool) -> Search {
        let spelling = analysis.slice(name);
        let meanings = analysis.meanings(name);
        let is_shared = |meaning: &Meaning| match *meaning {
            Meaning::Declaration(id) => !analysis.declarations[id].is_local,
            _ => false,
        };
        let is_shared = meanings.iter().any(is_shared);
        let mut search = Search { is_transitive, ..Search::default() };
        search.collect(analysis, spelling, meanings);
        let declaring = search.found.iter().filter(|(_, reference)| reference.is_declaration || is_transitive);
        let paths: BTreeSet<&str> = declaring.map(|((path, _), _)| path.as_str()).collect();
        // Other flags may make other code active, so even a local is looked for again if some of its function is not.
        if is_shared || !search.unseen.is_empty() {
            for main in context.workspace.includers(&Vec::from_iter(paths), context.disk) {
                if main != analysis.main() {
                    let other = context.workspace.analyze(&main, &mut context.workspace.files(context.disk));
                    search.collect(&other, spelling, search.meanings_in(&other));
                }
            }
        }
        search.unseen.retain(|key| !search.seen.contains(key));
        search
    }

    /// What the places that are found so far mean in another analysis.
    fn meanings_in(&self, analysis: &Analysis) -> Vec<Meaning> {
        let mut meanings = Vec::new();
        for ((path, start), reference) in
            self.found.iter().filter(|(_, each)| each.is_declaration || self.is_transitive)
        {
            let Some(file) = analysis.find_file(path) else { continue };
            let here = analysis.name_at(file, *start).map_or(&[][..], |name| analysis.occurrences_at(name));
            meanings.extend(here.iter().filter(|each| each.is_pasted == reference.is_pasted).map(|each| each.meaning));
        }
        meanings
    }

    fn collect(&mut self, analysis: &Analysis, spelling: &str, meanings: Vec<Meaning>) {
        let canonical = |meaning| match meaning {
            Meaning::Declaration(id) => Meaning::Declaration(analysis.declarations[id].canonical),
            other => other,
        };
        let is_macro = |meaning: &Meaning| match *meaning {
            Meaning::Declaration(id) => analysis.declarations[id].kind == Kind::Macro,
            other => other == Meaning::UndefinedMacro,
        };
        let mut wanted: BTreeSet<Meaning> = meanings.into_iter().map(canonical).collect();
        let wants_macro = wanted.iter().any(is_macro);
        let matches = |wanted: &BTreeSet<Meaning>, each: &Occurrence| match each.meaning {
            meaning if wants_macro && is_macro(&meaning) && analysis.slice(each.range) == spelling => true,
            Meaning::Declaration(_) | Meaning::MacroParameter(_) => wanted.contains(&canonical(each.meaning)),
            meaning => wanted.contains(&meaning) && analysis.slice(each.range) == spelling,
        };
        let found = loop {
            let found: Vec<&Occurrence> = analysis.occurrences().iter().filter(|each| matches(&wanted, each)).collect();
            let count = wanted.len();
            if self.is_transitive {
                let ranges: FxHashSet<FileRange> = found.iter().map(|each| each.range).collect();
                let beside = analysis.occurrences().iter().filter(|each| ranges.contains(&each.range));
                wanted.extend(beside.map(|each| canonical(each.meaning)));
            }
            if wanted.len() == count {
                break found;
            }
        };
        if found.is_empty() {
            return;
        }
        self.mains.push(analysis.main().into());
        for each in &found {
            self.add(analysis, each.range, each.is_declaration, each.is_pasted);
        }
        // What a local's name means outside its function is of no concern.
        let is_local = |meaning: &Meaning| match *meaning {
            Meaning::Declaration(id) => analysis.declarations[id].is_local,
            _ => true,
        };
        if wants_macro || !wanted.iter().all(is_local) {
            (0..analysis.files.len()).for_each(|file| self.note_unseen(analysis, file, spelling, wants_macro, None));
        } else if let Some(function) = analysis.enclosing_function(found[0].range) {
            self.note_unseen(analysis, function.file, spelling, false, Some(function));
        }
    }

    fn add(&mut self, analysis: &Analysis, range: FileRange, is_declaration: bool, is_pasted: bool) {
        let file = &analysis.files[range.file];
        if !file.is_command_line() {
            let new = Reference { range: analysis.range(range), is_declaration, is_pasted };
            let reference = self.found.entry((file.path.clone(), range.start)).or_insert(new);
            reference.is_declaration |= is_declaration;
            reference.is_pasted |= is_pasted;
        }
    }

    /// A macro replaces every word that is spelled like it, so for one the words that are not seen count as found.
    fn note_unseen(
        &mut self,
        analysis: &Analysis,
        file: usize,
        spelling: &str,
        is_macro: bool,
        within: Option<FileRange>,
    ) {
        if !analysis.files[file].source.contains(spelling) {
            return;
        }
        let words = analysis.words(file).filter(|&word| analysis.slice(word) == spelling);
        for word in words.filter(|&word| within.is_none_or(|within| within.contains(word))) {
            let key = (analysis.files[file].path.clone(), word.start);
            let before = analysis.files[file].source[..word.start].trim_end();
            if !analysis.occurrences_at(word).is_empty() {
                self.seen.insert(key);
            } else if is_macro {
                self.add(analysis, word, before.ends_with("define"), false);
            } else {
                self.unseen.insert(key);
            }
        }
    }
}
