//! The globals that stand for the members of constant buffers, until `dxil-cbuffer-access` removes them.

use ir::{Global, Md, Module};

use super::HandleType;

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

    /// Those that are listed and have a field in their buffer's layout. Members pair with the fields in order.
    pub fn all(module: &Module) -> Vec<BufferMember> {
        let nodes = module.named_metadata(BufferMember::METADATA).unwrap_or_default();
        nodes.iter().filter_map(|&node| BufferMember::listed_in(module, node)).flatten().collect()
    }

    /// None if the node names no handle.
    pub fn listed_in(module: &Module, node: Md) -> Option<Vec<BufferMember>> {
        let global_at =
            |md: &Option<Md>| module.md_as_value((*md)?)?.as_global().filter(|&global| !module.is_function(global));
        let (buffer, listed) = module.md_operands(node)?.split_first()?;
        let buffer = global_at(buffer)?;
        let layout = HandleType::of(module, module.value_type(buffer))?.element;
        let is_padding = |ty| module.target_parts(ty).is_some_and(|(name, ..)| name == "dx.Padding");
        let fields = module.field_offsets(layout).zip(module.fields(layout)).filter(|(_, field)| !is_padding(**field));
        // LLVM 21 lists the offsets after the size.
        let stated = module.target_parts(layout).and_then(|(.., numbers)| numbers.get(1..)).unwrap_or_default();
        let offsets = fields.map(|(offset, _)| offset as u32).chain(stated.iter().copied());
        Some(
            listed
                .iter()
                .zip(offsets)
                .filter_map(|(md, offset)| Some(BufferMember { global: global_at(md)?, buffer, offset }))
                .collect(),
        )
    }
}
