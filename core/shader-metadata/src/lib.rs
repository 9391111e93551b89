//! A [`Shader`] to and from metadata: Clang's, which LLVM's back end takes, and DXIL's own `dx.*` nodes.
//!
//! Metadata is only a format. It is imported once, where text or a container comes in, and exported where a stage has to
//! show it or a container to hold it. The layout of every `dx.*` node is a table in [`layout`], which drives the encoder,
//! the decoder and the explainer.

mod annotations;
mod buffer_types;
mod clang;
mod datum;
mod debug_info;
mod decode;
mod encode;
mod explain;
mod facts;
pub mod layout;
mod nodes;
mod reflection;
mod root_signatures;
mod schema;
#[cfg(test)]
mod tests;
mod upgrade;

pub use annotations::export_reflection;
pub use buffer_types::{BufferTypes, matrix_type};
pub use clang::{CONSTANT_BUFFERS, export_as_clang};
pub use datum::Datum;
pub use debug_info::import::{has_llvm_debug_info, import_debug_info};
pub use debug_info::{Invocation, fields as debug_fields, with_debug_info};
pub use decode::recorded_types;
use diagnostics::{Diagnostic, SourceFile, Span};
use dxil::target::Target;
pub use encode::{export, export_entries, export_view_id_state};
pub use explain::{Explained, explain};
pub use facts::{has_facts, print_with_facts};
use ir::{Dialect, Module};
pub use reflection::{reflection_module, strip_resource_names, with_reflection};
pub use root_signatures::ROOT_SIGNATURES;
pub use schema::{Field, Kind, Node, Rest};
use shader::{Settings, Shader};
pub use upgrade::uncomment_metadata;

/// A shader with as much as could be read of it, which is enough to show what is wrong.
pub struct Imported {
    pub shader: Shader,
    pub errors: Vec<Diagnostic>,
}

impl Imported {
    pub fn into_result(self) -> Result<Shader, Diagnostic> {
        self.errors.into_iter().next().map_or(Ok(self.shader), Err)
    }
}

/// Reads what the metadata of a verified module says. The nodes stay, until a pass removes them as LLVM's does.
pub fn import(module: Module) -> Imported {
    import_onto(bare_shader(module), Vec::new())
}

/// Like [`import`], with the `; fact:` comments of the text that the module was parsed from.
pub fn import_text(module: Module, file: &SourceFile) -> Imported {
    let mut shader = bare_shader(module);
    let mut errors = Vec::new();
    let mut names = Vec::new();
    errors.extend(facts::read(&mut shader, &mut names, file).err());
    errors.extend(upgrade::import_private_metadata(&mut shader).err());
    let mut imported = import_onto(shader, errors);
    upgrade::remove_private_metadata(&mut imported.shader.module);
    if imported.shader.declarations.is_empty() && !imported.shader.is_translated {
        imported.shader.declarations = shader::layout::infer(&imported.shader);
    }
    facts::restore_names(&mut imported.shader, names);
    imported
}

fn bare_shader(module: Module) -> Shader {
    let settings = Settings::new(Target::parse(&module.triple));
    Shader::new(module, settings)
}

/// Where metadata and `shader` both say something, the metadata holds.
fn import_onto(mut shader: Shader, mut errors: Vec<Diagnostic>) -> Imported {
    let module = &shader.module;
    let has_dx_nodes = [&layout::ENTRY_POINTS, &layout::SHADER_MODEL].iter().all(|list| list.is_in(module));
    shader.is_translated = has_dx_nodes || module.dialect() == Dialect::Dxil37;
    clang::import_settings(&mut shader);
    let entries = if shader.is_translated { decode::import(&mut shader) } else { clang::import_entries(&mut shader) };
    errors.extend(entries.err());
    errors.extend(decode::import_ray_tracing(&mut shader).err());
    errors.extend(clang::import_constant_buffers(&mut shader).err());
    root_signatures::import(&mut shader, &mut errors);

    let module = &shader.module;
    let first_function = module.functions().next().map_or(Span::NONE, |func| module.global_span(func));
    errors.iter_mut().for_each(|error| error.span = error.span.or(first_function));
    Imported { shader, errors }
}
