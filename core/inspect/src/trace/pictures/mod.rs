//! The data of the pictures.

mod buffers;
mod flow;
mod host_names;
mod host_structs;
mod parts;
mod registers;
mod root_signatures;
mod signatures;
mod work_graph;

pub use buffers::Buffer;
use driver::Report;
use dxil::resource::Resource;
pub(super) use parts::describe_container;
pub use signatures::{check_linkage, describe as describe_signatures};

use super::Trace;
use super::metadata::describe_resource;
use crate::json::Pictures;

impl Trace {
    /// Layouts, registers, root signatures and signatures, as they stand at a stage.
    pub fn pictures(&mut self, index: usize) -> Option<Pictures> {
        let snapshot = self.snapshot(index)?;
        let described = snapshot.described();
        Some(Pictures {
            buffers: buffers::describe(&self.buffers()),
            registers: self.registers(index, &described.resources),
            root_signatures: root_signatures::describe(&snapshot.shader, &described.resources, &self.report),
            signatures: signatures::describe(&described.entries),
        })
    }
}

/// A resource's name, or its register where names were stripped.
pub fn display_name(resource: &Resource, report: &Report) -> String {
    if resource.name.is_empty() { describe_resource(resource, report).slot } else { resource.name.clone() }
}
