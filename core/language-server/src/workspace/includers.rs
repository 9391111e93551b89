//! Finds the shaders of the workspace, and those of them that may include a file.

use std::collections::{BTreeSet, VecDeque};

use driver::Files;
use hlsl_syntax::join_path;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use crate::uri::{file_name, folder_of};

const SHADER_ENDINGS: [&str; 12] =
    ["hlsl", "hlsli", "fx", "fxh", "usf", "ush", "vsh", "psh", "csh", "gsh", "compute", "cginc"];
/// Files that are read only if a shader names them, since most are C++.
const HEADER_ENDINGS: [&str; 4] = ["h", "hpp", "inl", "inc"];
/// The search ends after this many files and folders, so that a workspace of any size gets an answer.
const MOST_ENTRIES: usize = 100_000;

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|each| each.eq_ignore_ascii_case(ending)))
}

impl Workspace {
    /// The open documents, and then the shaders on disk.
    pub fn shaders(&self, disk: &mut dyn Files) -> Vec<String> {
        self.shaders_among(&self.sources(disk))
    }

    fn shaders_among(&self, sources: &BTreeSet<String>) -> Vec<String> {
        let open: Vec<&String> = self.open_paths().chain(self.project.as_ref().map(|(main, _)| main)).collect();
        let closed = sources.iter().filter(|path| has_ending(path, &SHADER_ENDINGS) && !open.contains(path));
        open.iter().copied().chain(closed).cloned().collect()
    }

    /// The sources in the workspace's folders, and beside the open documents.
    fn sources(&self, disk: &mut dyn Files) -> BTreeSet<String> {
        let beside = self.open_paths().map(|path| folder_of(path)).filter(|folder| !folder.is_empty());
        let mut pending: VecDeque<(String, bool)> = self.folders.iter().map(|folder| (folder.clone(), true)).collect();
        pending.extend(beside.map(|folder| (folder.into(), false)));
        let mut found = BTreeSet::new();
        let mut entries = 0;
        while let Some((folder, is_deep)) = pending.pop_front().filter(|_| entries < MOST_ENTRIES) {
            for name in disk.list(&folder).iter().filter(|name| !name.starts_with('.') && *name != "node_modules") {
                entries += 1;
                if has_ending(name, &SHADER_ENDINGS) || has_ending(name, &HEADER_ENDINGS) {
                    found.insert(join_path(&folder, name));
                } else if is_deep {
                    pending.push_back((join_path(&folder, name), true));
                }
            }
        }
        found
    }

    /// The shaders that are one of `paths` or may include one, at any depth. Those that nothing includes come first.
    ///
    /// It goes by the file names after `#include`, so it finds too many: only an analysis can tell.
    pub fn includers(&self, paths: &[&str], disk: &mut dyn Files) -> Vec<String> {
        let key = |path: &str| file_name(path).to_lowercase();
        let sources = self.sources(disk);
        let mut shaders = self.shaders_among(&sources);
        let mut headers = FxHashMap::<String, Vec<&String>>::default();
        for header in sources.iter().filter(|path| has_ending(path, &HEADER_ENDINGS)) {
            headers.entry(key(header)).or_default().push(header);
        }
        let mut included_by = FxHashMap::<String, Vec<&String>>::default();
        let mut files = self.files(disk);
        let mut unread: Vec<&String> = shaders.iter().collect();
        while let Some(path) = unread.pop() {
            for name in files.peek(path).unwrap_or_default().lines().filter_map(included_name).map(key) {
                unread.extend(headers.remove(&name).into_iter().flatten());
                included_by.entry(name).or_default().push(path);
            }
        }
        let mut reached: FxHashSet<String> = paths.iter().map(|&path| path.into()).collect();
        let mut pending = paths.to_vec();
        while let Some(path) = pending.pop() {
            let includers = included_by.get(&key(path)).into_iter().flatten();
            pending.extend(includers.filter(|path| reached.insert(path.to_string())).map(|path| path.as_str()));
        }
        let included: FxHashSet<String> = included_by.into_keys().collect();
        shaders.retain(|path| reached.contains(path));
        shaders.sort_by_key(|path| included.contains(&key(path)));
        shaders
    }
}

fn included_name(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['"', '<', '>']).nth(1)
}
