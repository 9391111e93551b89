//! The globals that stand for the members of constant buffers, until `dxil-cbuffer-access` removes them.

use diagnostics::{Diagnostic, Span};
use ir::{Global, Md, Module};

use super::{HandleType, ResourceKind, is_padding_type};

#[derive(Clone, Copy, Debug)]
pub struct BufferMember {
    pub global: Global,
    /// The global that holds the buffer's handle.
    pub buffer: Global,
    pub offset: u32,
}

impl BufferMember {
    /// Each of its nodes is `{ handle global, member globals... }`, any of which may be null.
    pub const METADATA: &str = "hlsl.cbs";

    /// Those of every buffer whose node is sound.
    pub fn all(module: &Module) -> Vec<BufferMember> {
        let nodes = module.named_metadata(BufferMember::METADATA).unwrap_or_default();
        nodes.iter().flat_map(|&node| BufferMember::listed_in(module, node).unwrap_or_default()).collect()
    }

    /// The members of one buffer, which pair with the fields of its layout in order.
    pub fn listed_in(module: &Module, node: Md) -> Result<Vec<BufferMember>, Diagnostic> {
        let global_at =
            |md: &Option<Md>| module.md_as_value((*md)?)?.as_global().filter(|&global| !module.is_function(global));
        let malformed = |global: Option<Global>, problem: &str| {
            let span = global.map_or(Span::NONE, |global| module.global_span(global)).or(module.md_span(node));
            Diagnostic::error("cbuffer-metadata", span, format!("in !{}, {problem}", BufferMember::METADATA))
        };
        let Some([buffer, listed @ ..]) = module.md_operands(node) else {
            return Err(malformed(None, "a buffer must list its handle and then its members"));
        };
        let Some(buffer) = global_at(buffer) else {
            return match listed.iter().filter_map(global_at).find(|&member| module.is_used_by_code(member)) {
                None => Ok(Vec::new()),
                used => Err(malformed(used, "this member is used, but its buffer has no handle")),
            };
        };
        let layout = HandleType::of(module, module.value_type(buffer))
            .filter(|handle| matches!(handle.properties.kind, ResourceKind::CBuffer | ResourceKind::TBuffer))
            .ok_or_else(|| malformed(Some(buffer), "this global is not the handle of a constant buffer"))?
            .element;
        let fields = module.field_offsets(layout).zip(module.fields(layout));
        let offsets = fields.filter(|(_, field)| !is_padding_type(module, **field)).map(|(offset, _)| offset as u32);
        // LLVM 21 lists the offsets after the size.
        let stated = module.target_parts(layout).and_then(|(.., numbers)| numbers.get(1..)).unwrap_or_default();
        let (mut offsets, mut members) = (offsets.chain(stated.iter().copied()), Vec::new());
        for member in listed {
            match (global_at(member), offsets.next()) {
                (Some(global), Some(offset)) => members.push(BufferMember { global, buffer, offset }),
                (None, _) => {}
                (global, None) => return Err(malformed(global, "this member has no field in its buffer's layout")),
            }
        }
        Ok(members)
    }

    /// Whether its buffer has LLVM 21's `dx.Layout`, whose arrays and structs do not have their padding in their types.
    pub fn has_unpadded_type(&self, module: &Module) -> bool {
        let layout = module.target_parts(module.value_type(self.buffer)).and_then(|(_, types, _)| types.first());
        layout.is_some_and(|&layout| module.target_parts(layout).is_some())
    }
}
