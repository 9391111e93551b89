//! The compiler for JavaScript. `web/src/api` gives these functions their types.

mod clock;
mod job;
mod view;
mod worker;

use compiler::Progress;
use compiler::json::StageCheck;
use js_sys::{Function, Uint8Array};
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
        from_value::<Job>(job)?.trace(None).map(Trace)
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

    /// Runs the shader as it stands at a stage. `progress` is told how many of how many thread groups are done.
    pub fn run(&mut self, stage: usize, inputs: JsValue, progress: &Function) -> Result<JsValue, JsError> {
        self.run_with(stage, inputs, &mut |done, total| {
            drop(progress.call2(&JsValue::NULL, &done.into(), &total.into()))
        })
    }

    /// Runs every stage on the same inputs, and tells how each compares with the one before.
    #[wasm_bindgen(js_name = checkEveryPass)]
    pub fn check_every_pass(&mut self, inputs: JsValue) -> Result<JsValue, JsError> {
        let mut checks = Vec::new();
        self.check_with(inputs, &mut |check| checks.push(check))?;
        to_js(&checks)
    }
}

impl Trace {
    fn run_with(&mut self, stage: usize, inputs: JsValue, progress: Progress) -> Result<JsValue, JsError> {
        to_js(&self.0.run(stage, &from_value(inputs)?, progress))
    }

    fn check_with(&mut self, inputs: JsValue, report: &mut dyn FnMut(StageCheck)) -> Result<(), JsError> {
        self.0.check_every_pass(&from_value(inputs)?, &mut |_, check| report(check));
        Ok(())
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
