//! Which components of its signatures an entry's code reaches.

use dxil::ops::{Op, OpCall};
use dxil::signature::SignatureKind;
use ir::Func;
use rustc_hash::FxHashMap;

use crate::Shader;

const ACCESSES: [(Op, SignatureKind); 11] = [
    (Op::LoadInput, SignatureKind::Input),
    (Op::EvalSnapped, SignatureKind::Input),
    (Op::EvalSampleIndex, SignatureKind::Input),
    (Op::EvalCentroid, SignatureKind::Input),
    (Op::AttributeAtVertex, SignatureKind::Input),
    (Op::StoreOutput, SignatureKind::Output),
    (Op::StoreVertexOutput, SignatureKind::Output),
    (Op::LoadOutputControlPoint, SignatureKind::Output),
    (Op::LoadPatchConstant, SignatureKind::PatchConstant),
    (Op::StorePatchConstant, SignatureKind::PatchConstant),
    (Op::StorePrimitiveOutput, SignatureKind::PatchConstant),
];

/// The signature of which an operation names an element, a row and a column in its first three operands.
pub fn accessed_signature(op: Op) -> Option<SignatureKind> {
    ACCESSES.iter().find(|access| access.0 == op).map(|access| access.1)
}

impl Shader {
    /// Sets the masks of used and of dynamically indexed columns from the code as it stands.
    pub fn update_usage_masks(&mut self) {
        let module = &self.module;
        let functions =
            self.entries.iter().enumerate().flat_map(|(at, entry)| entry.functions().map(move |each| (each, at)));
        let mut owners: FxHashMap<Func, Vec<usize>> = FxHashMap::default();
        functions.for_each(|(function, at)| owners.entry(function).or_default().push(at));
        for call in OpCall::all(module, &ACCESSES.map(|access| access.0)) {
            let Some(kind) = accessed_signature(call.op) else { continue };
            let (Some(id), Some(column @ 0..4)) = (call.const_arg(module, 0), call.const_arg(module, 2)) else {
                continue;
            };
            for &owner in owners.get(&module.function_of(call.inst)).into_iter().flatten() {
                if let Some(element) = self.entries[owner].signature_mut(kind).elements.get_mut(id as usize) {
                    element.used |= 1 << column;
                    element.dynamically_indexed |= u8::from(call.const_arg(module, 1).is_none()) << column;
                }
            }
        }
    }
}
