//! Compiles what JavaScript asks for.

use std::cell::RefCell;
use std::collections::BTreeSet;

use compiler::json::Linkage;
use compiler::{Input, Language, Options, PreambleCache, Trace};

use crate::clock::clock;
use crate::files::{EmptyFiles, JobFiles};
use crate::protocol::{FileUse, Identity, Job};

thread_local! {
    static PREAMBLES: RefCell<PreambleCache> = RefCell::default();
}

impl Job {
    pub fn trace(self, focus: Option<&str>) -> Result<(Trace, FileUse), String> {
        self.open(|input, options, files| {
            PREAMBLES.with_borrow_mut(|cache| Trace::cached(input, options, files, cache, &clock(), focus))
        })
    }

    pub fn linkage(self, vertex: &str, pixel: &str) -> Result<Linkage, String> {
        let checked = self.open(|input, options, files| compiler::check_linkage(input, options, files, vertex, pixel));
        checked.map(|(linkage, _)| linkage)
    }

    fn open<T>(mut self, work: impl FnOnce(Input, &Options, &mut JobFiles) -> T) -> Result<(T, FileUse), String> {
        self.args.extend(compiler::split_flags(&self.flags));
        let options = Options::parse(&self.args).map_err(|error| error.to_string())?;
        if let Some(stray) = options.inputs.first() {
            return Err(format!("'{stray}' is not a flag; flags start with '-' or '/'"));
        }
        let mut files = JobFiles::new(self.includes, &self.unread);
        let result = work(Input { name: &self.name, bytes: &self.bytes.0.to_vec() }, &options, &mut files);
        // A file is read twice when a preamble turns out to be stale.
        for paths in [&mut files.usage.included, &mut files.usage.wanted] {
            let mut seen = BTreeSet::new();
            paths.retain(|path| seen.insert(path.clone()));
        }
        Ok((result, files.usage))
    }
}

/// Tells what a file is, without compiling it.
pub fn identify(input: Input<'_>) -> Identity {
    let language = input.language();
    // With no target, a trace stops once it has parsed the source.
    let parse = || Trace::new(input, &Options::default(), &mut EmptyFiles, &|| 0.0).summary().entries.clone();
    Identity {
        language,
        entries: if language == Language::Hlsl { parse() } else { Vec::new() },
        sources: if language == Language::Container { compiler::embedded_sources(input.bytes) } else { None },
    }
}
