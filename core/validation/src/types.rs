//! The rules on the types that DXIL can keep in memory.

use ir::{Module, Type, TypeData};
use rustc_hash::FxHashSet;

use crate::rules::*;

/// A rule that a type breaks, and a description of the offending part.
pub(crate) type Violation = (&'static Rule, &'static str);

/// Checks the types of variables, loads and stores, and caches the legal ones.
pub(crate) struct Types<'m> {
    module: &'m Module,
    is_library: bool,
    /// The types that are known to be legal inside an aggregate.
    is_legal: Vec<bool>,
}

impl<'m> Types<'m> {
    pub fn new(module: &'m Module, is_library: bool) -> Types<'m> {
        Types { module, is_library, is_legal: vec![false; module.type_ids()] }
    }

    pub fn violation(&mut self, ty: Type) -> Option<Violation> {
        let module = self.module;
        let ty = module.pointee(ty).unwrap_or(ty);
        match module[ty] {
            TypeData::Float(_) => None,
            TypeData::Array { element, .. } if module.is_array(element) => Some((&ILLEGAL_TYPE, "an array of arrays")),
            _ => self.inner_violation(ty),
        }
    }

    fn inner_violation(&mut self, ty: Type) -> Option<Violation> {
        let module = self.module;
        let mut pending = smallvec::SmallVec::<[Type; 8]>::from_elem(ty, 1);
        let mut seen = Vec::new();
        while let Some(ty) = pending.pop() {
            if self.is_legal[ty.index()] {
                continue;
            }
            let violation = match module[ty] {
                TypeData::Int(1 | 8 | 16 | 32 | 64) => None,
                TypeData::Int(_) => Some((&INTEGER_WIDTH, "an integer that is not of 1, 16, 32 or 64 bits")),
                TypeData::Ptr { .. } => Some((&ILLEGAL_TYPE, "a pointer in memory")),
                TypeData::Vector { .. } if !self.is_library => Some((&ILLEGAL_TYPE, "a vector")),
                TypeData::Function { .. } => Some((&ILLEGAL_TYPE, "a function in memory")),
                TypeData::Array { element, .. } => {
                    pending.push(element);
                    None
                }
                _ => match module.struct_name(ty) {
                    Some("dx.types.Handle") => None,
                    Some(name) if name.starts_with("dx.") => {
                        Some((&RESERVED_NAME, "a struct whose name starts with 'dx.'"))
                    }
                    _ => {
                        pending.extend_from_slice(module.fields(ty));
                        None
                    }
                },
            };
            if violation.is_some() {
                seen.into_iter().for_each(|ty: Type| self.is_legal[ty.index()] = false);
                return violation;
            }
            self.is_legal[ty.index()] = true;
            seen.push(ty);
        }
        None
    }
}

/// A type without its pointer and its arrays.
pub(crate) fn innermost(module: &Module, ty: Type) -> Type {
    let mut ty = module.pointee(ty).unwrap_or(ty);
    while let TypeData::Array { element, .. } = module[ty] {
        ty = element;
    }
    ty
}

/// Whether any of the types is or holds a resource or one of DXIL's structs. `plain` caches the types that do not.
pub(crate) fn contains_object(module: &Module, mut pending: Vec<Type>, plain: &mut FxHashSet<Type>) -> bool {
    while let Some(ty) = pending.pop() {
        if module.struct_name(ty).is_some_and(is_object_name) {
            plain.clear();
            return true;
        }
        if plain.insert(ty) {
            module.for_each_subtype(ty, |inner| pending.push(inner));
        }
    }
    false
}

/// The validator knows HLSL's objects by the names that DXC gives their structs.
fn is_object_name(name: &str) -> bool {
    const PLAIN: &str = "ByteAddressBuffer SamplerState SamplerComparisonState RaytracingAccelerationStructure \
                         EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray";
    const TEMPLATES: &str = "Buffer StructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer \
        TextureBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D \
        TextureCube TextureCubeArray FeedbackTexture2D FeedbackTexture2DArray PointStream LineStream TriangleStream \
        DispatchNodeInputRecord GroupNodeInputRecords ThreadNodeInputRecord NodeOutput NodeOutputArray \
        GroupNodeOutputRecords ThreadNodeOutputRecords";
    let prefixes = ["class.", "struct.", "RasterizerOrdered", "RW"];
    let bare = prefixes.into_iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    let (stem, names) = bare.split_once('<').map_or((bare, PLAIN), |(stem, _)| (stem, TEMPLATES));
    name.starts_with("dx.types.") || !name.ends_with("_slice_type") && names.split(' ').any(|known| known == stem)
}
