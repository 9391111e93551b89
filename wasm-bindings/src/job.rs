//! What JavaScript asks to have compiled.

use compiler::json::Linkage;
use compiler::{Input, MemoryFiles, Options, Trace};
use js_sys::Uint8Array;
use serde::Deserialize;
use wasm_bindgen::JsError;

use crate::clock::clock;

/// Matches `Job` in `web/src/api/job.ts`.
#[derive(Deserialize)]
pub struct Job {
    name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
    /// Paths and their text.
    includes: Vec<(String, String)>,
    args: Vec<String>,
    /// More arguments, as one line with quotes.
    flags: String,
}

impl Job {
    pub fn trace(self, focus: Option<&str>) -> Result<Trace, JsError> {
        self.open(|input, options, files| Trace::focused(input, options, files, &clock(), focus))
    }

    pub fn linkage(self, vertex: &str, pixel: &str) -> Result<Linkage, JsError> {
        self.open(|input, options, files| compiler::check_linkage(input, options, files, vertex, pixel))
    }

    fn open<T>(mut self, work: impl FnOnce(Input, &Options, &mut MemoryFiles) -> T) -> Result<T, JsError> {
        self.args.extend(compiler::split_flags(&self.flags));
        let options = Options::parse(&self.args)?;
        if let Some(stray) = options.inputs.first() {
            return Err(JsError::new(&format!("'{stray}' is not a flag; flags start with '-' or '/'")));
        }
        Ok(work(Input { name: &self.name, bytes: &self.bytes.to_vec() }, &options, &mut MemoryFiles(self.includes)))
    }
}
