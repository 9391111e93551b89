//! Runs a module at any stage, from the front end's first IR to the DXIL in a container.
//!
//! The lanes of a wave run in lockstep, waves take turns between barriers, and groups run one after another, so the
//! results are the same on every host. The meaning of arithmetic is in [`dxil::eval`], which the folder shares.

mod bindings;
mod dispatch;
mod environment;
mod generate;
mod inputs;
mod machine;
mod outcome;
mod program;
mod schedule;
mod value;

pub use bindings::{Binding, Contents, Declared, FileBytes, TextureCache, WrittenBinding, bind, parse_json};
use diagnostics::Diagnostic;
use dxil::eval::Scalar;
use dxil::resource::Resource;
pub use inputs::Inputs;
pub use outcome::{Cell, Location, Outcome, Picture, Slot, WrittenTexture};
use shader::Shader;
pub use value::{Signedness, Value};

/// What another stage of the same shader has settled, so that this one sees the same inputs.
#[derive(Clone, Copy, Default)]
pub struct Baseline<'a> {
    /// By name, the registers and the declared formats of the resources. An early stage does not know which implicit
    /// registers will be left, and a late one has forgotten 64-bit formats.
    pub resources: &'a [Resource],
    /// What [`bind`] made of the inputs' bindings.
    pub bindings: &'a [Binding],
    /// Generated values, which later stages may load in other types.
    pub read: &'a [Cell],
    /// Finds the values that are given under the source's names, which only the first stage knows.
    pub named_values: Option<NamedValues<'a>>,
}

/// The bits that are given for a place, when it is loaded in a type.
pub type NamedValues<'a> = &'a dyn Fn(&Location, Scalar) -> Option<u64>;

type Fallible<T = ()> = Result<T, Box<Diagnostic>>;

/// Runs the shader's entry point. `progress` is told how many of how many thread groups are done.
pub fn run(
    shader: &Shader,
    inputs: &Inputs,
    baseline: Baseline<'_>,
    progress: &mut dyn FnMut(u32, u32),
) -> Result<Outcome, Diagnostic> {
    dispatch::run(shader, inputs, baseline, progress).map_err(|error| *error)
}
