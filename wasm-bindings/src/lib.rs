//! The compiler for JavaScript. `web/src/api` gives these functions their types.

mod clock;
mod job;
mod worker;

use js_sys::Uint8Array;
use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

use crate::job::Job;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// A compile, with all its stages.
#[wasm_bindgen]
pub struct Trace(compiler::Trace);

#[wasm_bindgen]
impl Trace {
    /// Compiles. Only flags that cannot be understood are an exception; faults of the source are in the summary.
    #[wasm_bindgen(constructor)]
    pub fn new(job: JsValue) -> Result<Trace, JsError> {
        from_value::<Job>(job)?.trace().map(Trace)
    }

    pub fn summary(&self) -> Result<JsValue, JsError> {
        to_js(self.0.summary())
    }

    pub fn answer(&mut self, query: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.answer(&from_value(query)?))
    }

    pub fn container(&self) -> Option<Uint8Array> {
        self.0.container().map(Uint8Array::from)
    }
}

/// The tables of flags, passes, intrinsics, operations and rules.
#[wasm_bindgen]
pub fn reference() -> Result<JsValue, JsError> {
    to_js(&compiler::reference())
}

/// Compares the outputs of a vertex shader with the inputs of a pixel shader in the same source.
#[wasm_bindgen]
pub fn linkage(job: JsValue, vertex: &str, pixel: &str) -> Result<JsValue, JsError> {
    to_js(&from_value::<Job>(job)?.linkage(vertex, pixel)?)
}

/// With `null` and plain objects, so that JavaScript sees what `dxilc trace --json` prints.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}
