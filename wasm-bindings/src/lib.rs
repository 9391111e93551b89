//! The compiler for JavaScript. `web/src/api` gives these functions their types.

mod clock;
mod files;
mod job;
mod language;
mod protocol;
mod view;
mod worker;

use js_sys::{Function, TypeError, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

use crate::protocol::Job;

/// Quicker and smaller than the standard library's.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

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
        let (trace, _) = from_value::<Job>(job)?.trace(None).map_err(|message| JsError::new(&message))?;
        Ok(Trace(trace))
    }

    pub fn summary(&self) -> Result<JsValue, JsError> {
        to_js(self.0.summary())
    }

    pub fn answer(&mut self, query: JsValue) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.answer(&argument("query", query)?))?)
    }

    pub fn container(&self) -> Option<Uint8Array> {
        self.0.container().map(Uint8Array::from)
    }

    /// Runs the shader as it stands at a stage. `progress` is told how many of how many thread groups are done.
    pub fn run(&mut self, stage: usize, inputs: JsValue, progress: &Function) -> Result<JsValue, JsValue> {
        let mut report = |done: u32, total: u32| drop(progress.call2(&JsValue::NULL, &done.into(), &total.into()));
        Ok(to_js(&self.0.run(stage, &argument("inputs", inputs)?, &mut report))?)
    }

    /// The resources that the shader uses, and what the inputs bind to them.
    #[wasm_bindgen(js_name = boundResources)]
    pub fn bound_resources(&mut self, inputs: JsValue) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.bound_resources(&argument("inputs", inputs)?))?)
    }

    /// How `other` differs from this compile. With `inputs` that are not null, both are run.
    pub fn compare(&mut self, other: &mut Trace, inputs: JsValue) -> Result<JsValue, JsValue> {
        let inputs: Option<compiler::Inputs> = argument("inputs", inputs)?;
        Ok(to_js(&self.0.compare(&mut other.0, inputs.as_ref()))?)
    }

    /// Runs every stage on the same inputs, and tells how each compares with the one before.
    #[wasm_bindgen(js_name = checkEveryPass)]
    pub fn check_every_pass(&mut self, inputs: JsValue) -> Result<JsValue, JsValue> {
        let mut checks = Vec::new();
        self.0.check_every_pass(&argument("inputs", inputs)?, &mut |_, check| checks.push(check));
        Ok(to_js(&checks)?)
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
    to_js(&from_value::<Job>(job)?.linkage(vertex, pixel).map_err(|message| JsError::new(&message))?)
}

/// See [`llvm_utils::answer`].
#[wasm_bindgen(js_name = askLlvmUtils)]
pub fn ask_llvm_utils(request: &str, progress: &Function) -> Result<String, String> {
    llvm_utils::answer(request, &mut |best| _ = progress.call1(&JsValue::NULL, &best.into()))
}

/// With `null` and plain objects, so that JavaScript sees what `dxilc trace --json` prints.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible().serialize_bytes_as_arrays(false))?)
}

/// Reads an argument, or gives a `TypeError` that names it.
fn argument<T: DeserializeOwned>(name: &str, value: JsValue) -> Result<T, TypeError> {
    from_value(value).map_err(|error| {
        let cause: js_sys::Error = JsValue::from(error).unchecked_into();
        TypeError::new(&format!("{name}: {}", String::from(cause.message())))
    })
}
