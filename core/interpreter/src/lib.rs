//! Runs a module at any stage, from the front end's first IR to the DXIL in a container.
//!
//! The lanes of a wave run in lockstep, waves take turns between barriers, and groups run one after another, so the
//! results are the same on every host. The meaning of arithmetic is in [`dxil::eval`], which the folder shares.

mod bindings;
mod code;
mod dispatch;
mod environment;
mod format;
mod generate;
mod grid;
mod inputs;
mod kernel;
mod machine;
mod outcome;
mod program;
mod scene;
mod stages;
mod value;

pub use bindings::{Binding, Contents, Declared, FileBytes, TextureCache, WrittenBinding, bind, parse_json};
use diagnostics::Diagnostic;
use dispatch::Dispatch;
use dxil::eval::Scalar;
use dxil::resource::Resource;
pub use inputs::Inputs;
pub use machine::{Event, Observer, Probe, WATCH_FORMAT};
pub use outcome::{
    Cell, Fault, FaultKind, Item, Location, NonFinite, Outcome, Part, Picture, Printed, Slot, WrittenTexture,
};
pub use scene::Instance;
use shader::Shader;
pub use stages::Watch;
pub use stages::raster::Mesh;
pub use stages::shapes::{Draw, Shape};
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
    /// The triangles that a pixel shader is drawn on, from [`make_mesh`].
    pub mesh: Option<&'a Mesh>,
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
    Dispatch::new(shader, inputs, baseline, false).and_then(|dispatch| dispatch.run(progress)).map_err(|error| *error)
}

/// Runs as far as the end of one thread's group, and tells `observer` of all that its wave does. What was done before
/// an error is given with it.
pub fn observe(
    shader: &Shader,
    inputs: &Inputs,
    baseline: Baseline<'_>,
    thread: [u32; 3],
    observer: &mut dyn Observer,
) -> (Outcome, Option<Diagnostic>) {
    match Dispatch::new(shader, inputs, baseline, true).and_then(|dispatch| dispatch.observe(thread, observer)) {
        Ok((outcome, result)) => (outcome, result.err().map(|error| *error)),
        Err(error) => (Outcome::default(), Some(*error)),
    }
}

/// Runs the vertex or mesh shader of `draw`. The outcome has what it read, and its outputs are in the mesh.
pub fn make_mesh(
    shader: &Shader,
    inputs: &Inputs,
    draw: &Draw,
    baseline: Baseline<'_>,
) -> Result<(Mesh, Outcome), Diagnostic> {
    let make = || -> Fallible<_> {
        let is_vertex_shader = shader.entry().is_some_and(|entry| entry.stage == dxil::target::ShaderStage::Vertex);
        let geometry = is_vertex_shader.then(|| stages::shapes::Geometry::new(draw, inputs.vertices)).transpose()?;
        let vertices = geometry.as_ref().map(|geometry| geometry.vertices);
        let inputs = Inputs { vertices, watch: None, mark_non_finite: None, ..inputs.clone() };
        let mut dispatch = Dispatch::new(shader, &inputs, baseline, false)?;
        dispatch.geometry = geometry.as_ref();
        let mut outcome = dispatch.run(&mut |_, _| {})?;
        let indices = geometry.as_ref().map_or(&[][..], |geometry| &geometry.indices);
        Ok((Mesh::new(std::mem::take(&mut outcome.written), indices), outcome))
    };
    make().map_err(|error| *error)
}
