//! `llvm-utils` for JavaScript. It is a module of its own, so that it is no part of the page's first download.

use wasm_bindgen::prelude::*;

/// See [`llvm_utils::answer`].
#[wasm_bindgen]
pub fn answer(request: &str, progress: &js_sys::Function) -> Result<String, String> {
    console_error_panic_hook::set_once();
    llvm_utils::answer(request, &mut |best| _ = progress.call1(&JsValue::NULL, &best.into()))
}
