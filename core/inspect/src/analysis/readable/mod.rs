//! DXIL in a short form for people, such as `%3 = Sample(Albedo, Linear, %uv.x, %uv.y)`.
//!
//! An instruction that only names something (a handle, a constant, an input, an address or a member of a result) has no
//! line, and is spelled out where it is used. Every other value has the name that it has in the exact text.

mod instructions;
mod members;
mod names;
mod operations;

use driver::Report;
use ir::text::Printer;
use ir::{Module, Value};
use shader::layout::Declaration;
use shader::{Resources, Shader};

pub use self::members::{contents_of, member_name};
pub use self::names::{library_address, thread_semantic};
use super::sites::unmangled;

pub struct Speller<'a> {
    shader: &'a Shader,
    module: &'a Module,
    report: &'a Report,
    printer: Printer<'a>,
    resources: Resources,
    /// By resource.
    declarations: Vec<Option<&'a Declaration>>,
    /// Whether code is spelled to be compared: results and labels as `%`, inputs by their semantics, and operands that
    /// commute in a fixed order.
    pub is_anonymous: bool,
}

impl<'a> Speller<'a> {
    /// Costs a walk over the module.
    pub fn new(shader: &'a Shader, report: &'a Report) -> Speller<'a> {
        let module = &shader.module;
        let resources = Resources::of(shader);
        let declarations = Declaration::of_each(&shader.declarations, &resources.list);
        Speller { shader, module, report, printer: Printer::new(module), resources, declarations, is_anonymous: false }
    }
}

/// The name in the source of a local or a global, without what passes have appended.
pub fn variable_name(module: &Module, variable: Value) -> &str {
    let in_ir = || unmangled(module.name(variable)).split('.').next().unwrap_or_default();
    let name = module.source_name(variable).unwrap_or_else(in_ir);
    if name.is_empty() { "an array" } else { name }
}

/// A name as HLSL allows it.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn component(index: u64) -> &'static str {
    [".x", ".y", ".z", ".w"].get(index as usize).unwrap_or(&".?")
}
