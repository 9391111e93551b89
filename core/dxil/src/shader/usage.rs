//! Which components of its signatures an entry's code reaches.

use ir::{Func, Inst, Module};
use rustc_hash::FxHashMap;

use super::Interface;
use crate::ops::{Op, OpCall};
use crate::signature::SignatureKind;

impl SignatureKind {
    /// The signature of which an operation names an element, a row and a column in its first three operands.
    pub fn accessed_by(op: Op) -> Option<SignatureKind> {
        match op {
            Op::LoadInput | Op::EvalSnapped | Op::EvalSampleIndex | Op::EvalCentroid | Op::AttributeAtVertex => {
                Some(SignatureKind::Input)
            }
            Op::StoreOutput | Op::StoreVertexOutput | Op::LoadOutputControlPoint => Some(SignatureKind::Output),
            Op::LoadPatchConstant | Op::StorePatchConstant | Op::StorePrimitiveOutput => {
                Some(SignatureKind::PatchConstant)
            }
            _ => None,
        }
    }
}

impl Interface {
    /// Sets the masks of used and of dynamically indexed columns from the code as it stands.
    pub fn measure(&mut self, module: &Module) {
        let functions =
            self.entries.iter().enumerate().flat_map(|(at, entry)| entry.functions().map(move |each| (each, at)));
        let mut owners: FxHashMap<Func, Vec<usize>> = FxHashMap::default();
        functions.for_each(|(function, at)| owners.entry(function).or_default().push(at));
        let access =
            |inst: Inst| OpCall::of(module, inst).and_then(|call| Some((call, SignatureKind::accessed_by(call.op)?)));
        // Each of these operations has a class to itself, so one call tells what all calls of a function are.
        let accessors = module.functions().filter(|&callee| module.users(callee).next().and_then(access).is_some());
        for (call, kind) in accessors.flat_map(|callee| module.users(callee)).filter_map(access) {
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
