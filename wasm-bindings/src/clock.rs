//! The clock that times the passes. `std::time` panics in wasm.

use js_sys::{Date, Reflect};
use wasm_bindgen::JsCast;
use web_sys::Performance;

/// Milliseconds from `performance`, which pages, workers and Node all have as a global.
pub fn clock() -> impl Fn() -> f64 {
    let performance = Reflect::get(&js_sys::global(), &"performance".into())
        .ok()
        .filter(|value| value.is_object())
        .map(JsCast::unchecked_into::<Performance>);
    move || performance.as_ref().map_or_else(Date::now, Performance::now)
}
