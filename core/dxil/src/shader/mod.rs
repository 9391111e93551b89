//! All that an application and the runtime know of a shader.

mod declared;
mod decode;
mod encode;
mod entry;
mod raytracing;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use decode::read_resources;
pub use encode::write_subobjects;
pub use entry::*;
pub use raytracing::*;

use diagnostics::Diagnostic;
use ir::Module;

use crate::Settings;
use crate::flags::{RequiredFlags, ShaderFlags};
use crate::resource::{Resource, Resources};
use crate::target::{Target, Version};

/// The part of a shader's description that its source states, as opposed to what analyses find in its code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    pub entries: Vec<Entry>,
    /// The space in which resources without a register are given one.
    pub auto_binding_space: Option<u32>,
    pub subobjects: Vec<Subobject>,
    pub payloads: Vec<PayloadQualifiers>,
}

impl Interface {
    /// The interface of a module at any stage.
    pub fn of(module: &Module) -> Result<Interface, Diagnostic> {
        if Shader::is_described(module) { Ok(Shader::read(module)?.interface) } else { Interface::declared(module) }
    }
}

#[derive(Clone, Debug)]
pub struct Shader {
    pub target: Target,
    pub validator: Version,
    pub interface: Interface,
    pub resources: Vec<Resource>,
    pub flags: ShaderFlags,
    /// The words of `dx.viewIdState`: which outputs depend on which inputs and on the view. Empty without it.
    pub view_id_state: Vec<u32>,
    /// Whether this is what the analyses would emit, for a module that has no `dx.*` metadata yet.
    pub projected: bool,
}

impl Shader {
    /// The description of a module at any stage: decoded once it has its metadata, and projected until then.
    pub fn of(module: &Module) -> Result<Shader, Diagnostic> {
        if Shader::is_described(module) {
            return Shader::read(module);
        }
        let (settings, resources) = (Settings::of(module), Resources::of(module));
        let mut interface = Interface::declared(module)?;
        interface.measure(module);
        Ok(Shader {
            target: settings.target,
            validator: settings.validator,
            flags: RequiredFlags::of(module, &settings, &resources, &interface.entries).module,
            interface,
            resources: resources.list,
            view_id_state: Vec::new(),
            projected: true,
        })
    }

    /// The one entry of a shader that is not a library.
    pub fn entry(&self) -> Option<&Entry> {
        self.interface.entries.first().filter(|_| !self.target.is_library())
    }
}
