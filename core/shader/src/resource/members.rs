//! The globals that stand for the members of constant buffers, until `dxil-cbuffer-access` removes them.

use diagnostics::{Diagnostic, Span};
use dxil::resource::{HandleType, ResourceKind, is_padding_type};
use ir::{Global, Module};

use crate::Shader;

/// A `cbuffer` or `tbuffer` block, as Clang lists it in `!hlsl.cbs`. A global that nothing uses may be absent.
#[derive(Clone, Debug)]
pub struct ConstantBuffer {
    /// The global that holds the buffer's handle.
    pub handle: Option<Global>,
    /// They pair with the fields of the handle's layout, in order.
    pub members: Vec<Option<Global>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct BufferMember {
    pub global: Global,
    /// The global that holds the buffer's handle.
    pub buffer: Global,
    pub offset: u32,
}

impl ConstantBuffer {
    pub(crate) fn globals_mut(&mut self) -> impl Iterator<Item = &mut Option<Global>> {
        std::iter::once(&mut self.handle).chain(&mut self.members)
    }

    /// The members that have a global, with their offsets.
    pub fn placed_members(&self, module: &Module) -> Result<Vec<BufferMember>, Diagnostic> {
        let malformed = |global: Option<Global>, problem: &str| {
            let span = global.map_or(Span::NONE, |global| module.global_span(global)).or(self.span);
            Diagnostic::error("cbuffer-metadata", span, format!("in !hlsl.cbs, {problem}"))
        };
        let Some(buffer) = self.handle else {
            return match self.members.iter().flatten().copied().find(|&member| module.is_used_by_code(member)) {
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
        let mut offsets = offsets.chain(stated.iter().copied());
        let mut members = Vec::new();
        for &member in &self.members {
            match (member, offsets.next()) {
                (Some(global), Some(offset)) => members.push(BufferMember { global, buffer, offset }),
                (None, _) => {}
                (global, None) => return Err(malformed(global, "this member has no field in its buffer's layout")),
            }
        }
        Ok(members)
    }
}

impl BufferMember {
    /// Those of every buffer that is well formed.
    pub fn all(shader: &Shader) -> Vec<BufferMember> {
        let buffers = shader.constant_buffers.iter();
        buffers.flat_map(|buffer| buffer.placed_members(&shader.module).unwrap_or_default()).collect()
    }

    /// Whether its buffer has LLVM 21's `dx.Layout`, whose arrays and structs do not have their padding in their types.
    pub fn has_unpadded_type(&self, module: &Module) -> bool {
        let layout = module.target_parts(module.value_type(self.buffer)).and_then(|(_, types, _)| types.first());
        layout.is_some_and(|&layout| module.target_parts(layout).is_some())
    }
}
