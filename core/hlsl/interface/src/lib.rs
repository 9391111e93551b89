//! What an application sees of a checked HLSL program, exactly as DXC decides it: registers, the layouts of buffers,
//! signatures, entries and exported names. It makes no code.

pub mod bindings;
pub mod buffers;
mod declarations;
pub mod entry;
mod options;
pub mod packing;

use dxil::target::ShaderStage;
use hlsl_sema::hir::{GlobalId, Program};
use hlsl_sema::types::Types;
pub use options::Options;
use packing::Layouts;

/// A program and its flags, which answer the questions that code generation has.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    program: &'a Program,
    types: &'a Types,
    layouts: &'a Layouts<'a>,
    options: &'a Options,
}

impl<'a> Interface<'a> {
    pub fn new(program: &'a Program, layouts: &'a Layouts<'a>, options: &'a Options) -> Interface<'a> {
        Interface { program, types: &program.types, layouts, options }
    }

    pub fn qualified_name(&self, global: GlobalId) -> String {
        [self.program[global].qualifier, self.program[global].name].map(|part| self.program.name(part)).concat()
    }

    pub fn is_library(&self) -> bool {
        self.options.profile.stage == ShaderStage::Library
    }

    /// Whether another shader or library may see a variable, as a payload or as an argument.
    pub fn shares_variables(&self) -> bool {
        matches!(self.options.profile.stage, ShaderStage::Library | ShaderStage::Mesh | ShaderStage::Amplification)
    }
}
