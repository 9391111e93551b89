//! The open documents, and the analysis that each file is seen through.

mod configuration;
mod includers;
mod overlay;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use driver::{Files, PreambleCache};
use hlsl_syntax::join_path;
use lsp_types::{Range, Uri};

pub use self::configuration::{Flags, is_configuration};
pub use self::overlay::Overlay;
use self::overlay::Reads;
use crate::analysis::{Analysis, Build};
use crate::text::Text;
use crate::uri::to_uri;

/// How many analyses are kept beyond one for each open document.
const SPARE_ANALYSES: usize = 4;
/// How many of the shaders that include a header are tried as its context.
const CONTEXTS_TRIED: usize = 8;

struct Document {
    /// As the client spells it.
    uri: String,
    text: Arc<str>,
    version: Option<i32>,
}

#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<String>,
    documents: BTreeMap<String, Document>,
    /// The main file and its flags, where the client gives them.
    project: Option<(String, Vec<String>)>,
    /// With all that each has read. The last was used most recently.
    analyses: Vec<(Rc<Analysis>, Reads)>,
    /// The main file that each file is analysed as a part of. It does not change while the user types.
    contexts: BTreeMap<String, String>,
    preambles: RefCell<PreambleCache>,
}

impl Workspace {
    pub fn set_project(&mut self, main: &str, flags: &[String]) {
        let project = Some((join_path("", main), flags.to_vec()));
        if self.project != project {
            self.project = project;
            self.analyses.clear();
        }
    }

    pub fn open(&mut self, path: &str, uri: &str, text: &str, version: Option<i32>) {
        self.documents.insert(path.into(), Document { uri: uri.into(), text: text.into(), version });
        self.forget_includers();
    }

    /// Without a range, the whole text is replaced.
    pub fn edit(&mut self, path: &str, range: Option<Range>, new: &str, version: Option<i32>) {
        let Some(document) = self.documents.get_mut(path) else { return };
        document.version = version;
        document.text = match range {
            None => new.into(),
            Some(Range { start, end }) => {
                let old = Text::new(document.text.clone());
                let before = &old.text[..old.offset(start.min(end))];
                [before, new, &old.text[old.offset(start.max(end))..]].concat().into()
            }
        };
    }

    pub fn close(&mut self, path: &str) {
        self.documents.remove(path);
        self.contexts.remove(path);
    }

    pub fn forget_includers(&mut self) {
        self.contexts.clear();
    }

    pub fn open_paths(&self) -> impl Iterator<Item = &String> {
        self.documents.keys()
    }

    pub fn version(&self, path: &str) -> Option<i32> {
        self.documents.get(path)?.version
    }

    pub fn uri(&self, path: &str) -> Uri {
        let given = self.documents.get(path).and_then(|document| document.uri.parse().ok());
        given.unwrap_or_else(|| to_uri(path).parse().expect("every character that a URI cannot hold is escaped"))
    }

    pub fn files<'a>(&'a self, disk: &'a mut dyn Files) -> Overlay<'a> {
        Overlay::new(&self.documents, disk)
    }

    /// Analyses a main file as `files` give it, and keeps nothing.
    pub fn analyze(&self, main: &str, files: &mut Overlay) -> Analysis {
        let flags = match &self.project {
            Some((_, flags)) => Flags::given(flags),
            None => Flags::configured(main, &self.folders, files),
        };
        Analysis::new(main, flags, files, &mut self.preambles.borrow_mut())
    }

    pub fn build<'a>(&self, analysis: &'a Analysis, disk: &mut dyn Files) -> &'a Build {
        analysis.build(&mut self.files(disk), &mut self.preambles.borrow_mut())
    }

    /// The analysis of a main file. It is made again if any file that it has read or looked for has changed.
    pub fn analysis_of_main(&mut self, main: &str, disk: &mut dyn Files) -> Rc<Analysis> {
        let kept = self.analyses.iter().position(|(analysis, _)| analysis.main() == main);
        let kept = kept.map(|at| self.analyses.remove(at));
        let mut files = self.files(disk);
        let (analysis, reads) = kept
            .filter(|(_, reads)| files.still_gives(reads))
            .unwrap_or_else(|| (Rc::new(self.analyze(main, &mut files)), files.into_reads()));
        if self.analyses.len() > self.documents.len() + SPARE_ANALYSES {
            self.analyses.remove(0);
        }
        self.analyses.push((analysis.clone(), reads));
        analysis
    }

    /// An analysis that has this file in it.
    pub fn analysis(&mut self, path: &str, disk: &mut dyn Files) -> Rc<Analysis> {
        let main = self.main_file(path, disk);
        let analysis = self.analysis_of_main(&main, disk);
        if analysis.find_file(path).is_some() { analysis } else { self.analysis_of_main(path, disk) }
    }

    /// The file itself, unless it is a header that has errors alone, and fewer in a shader that includes it.
    pub fn main_file(&mut self, path: &str, disk: &mut dyn Files) -> String {
        if let Some(main) = self.project.as_ref().map(|(main, _)| main).or(self.contexts.get(path)) {
            return main.clone();
        }
        let mut best = (self.analysis_of_main(path, disk).errors_in(path), path.to_owned());
        if best.0 != Some(0) {
            for main in self.includers(&[path], disk).into_iter().filter(|main| main != path).take(CONTEXTS_TRIED) {
                let errors = self.analyze(&main, &mut self.files(disk)).errors_in(path);
                if errors.is_some() && errors < best.0 {
                    best = (errors, main);
                }
            }
        }
        self.contexts.insert(path.into(), best.1.clone());
        best.1
    }
}
