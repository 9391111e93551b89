//! The layouts of a node's records.

use dxil::node::{GridField, IoFlags, Node, Record};
use hlsl_sema::hir::{FunctionId, NodeDeclaration};
use hlsl_sema::types::TypeId;

use crate::Interface;
use crate::packing::{Packing, component_type};

impl Interface<'_> {
    /// The node that a function declares, if it does.
    pub(super) fn node(&self, id: FunctionId) -> Option<Node> {
        let function = &self.program[id];
        let declared = function.attributes.as_ref()?.node.as_ref()?;
        let mut node = declared.node.clone();
        let mut inputs = node.inputs.iter_mut();
        let mut outputs = node.outputs.iter_mut();
        let objects = function.params.iter().filter_map(|&param| self.types.object(self.program[param].ty));
        for object in objects.filter(|object| object.kind.is_node()) {
            let io = if object.kind.node_flags().contains(IoFlags::INPUT) { inputs.next() } else { outputs.next() }?;
            if object.element != TypeId::VOID {
                io.record = self.node_record(object.element, declared);
            }
        }
        Some(node)
    }

    fn node_record(&self, ty: TypeId, declared: &NodeDeclaration) -> Record {
        let path = declared.grid_fields.iter().find(|field| field.0 == ty).map(|field| &field.1);
        Record {
            size: self.layouts.size(ty, Packing::Natural),
            alignment: self.layouts.alignment(ty),
            grid: path.and_then(|path| self.grid_field(ty, path)),
        }
    }

    fn grid_field(&self, mut ty: TypeId, path: &[u32]) -> Option<GridField> {
        let mut offset = 0;
        for &part in path {
            let record = self.layouts.record(ty);
            let slot = record.slots[record.parts[part as usize].slot as usize];
            offset += slot.offset(Packing::Natural);
            ty = slot.ty;
        }
        let component = component_type(self.types.numeric(self.types.innermost(ty))?);
        Some(GridField { offset, component, count: self.layouts.leaves(ty).scalars })
    }
}
