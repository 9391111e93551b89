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
use rustc_hash::FxHashSet;

/// A program and its flags, which answer the questions that code generation has.
pub struct Interface<'a> {
    program: &'a Program,
    types: &'a Types,
    layouts: &'a Layouts<'a>,
    options: &'a Options,
    /// The names that globals in several namespaces have.
    shared_names: FxHashSet<&'a str>,
}

impl<'a> Interface<'a> {
    pub fn new(program: &'a Program, layouts: &'a Layouts<'a>, options: &'a Options) -> Interface<'a> {
        let mut seen = FxHashSet::default();
        let mut shared_names = FxHashSet::default();
        if program.globals.iter().any(|global| !program.name(global.qualifier).is_empty()) {
            let names = program.globals.iter().map(|global| program.name(global.name));
            shared_names.extend(names.filter(|name| !seen.insert(*name)));
        }
        Interface { program, types: &program.types, layouts, options, shared_names }
    }

    /// As in DXC it has no namespace, unless that is all that tells it from another.
    fn resource_name(&self, global: GlobalId) -> String {
        let name = self.program.name(self.program[global].name);
        if self.shared_names.contains(name) { self.qualified_name(global) } else { name.into() }
    }

    pub fn qualified_name(&self, global: GlobalId) -> String {
        [self.program[global].qualifier, self.program[global].name].map(|part| self.program.name(part)).concat()
    }

    pub fn is_library(&self) -> bool {
        self.options.profile.stage == ShaderStage::Library
    }

    /// Whether another shader or library may see a variable, as a payload or as an argument.
    pub fn shares_variables(&self) -> bool {
        self.is_library() || self.options.profile.stage.is_mesh_pipeline()
    }
}
