//! The rules on the types that DXIL can keep in memory.

use ir::{Module, Type, TypeData};

use crate::rules::*;

/// A rule that a type breaks, and the words for what it is or holds.
pub(crate) type Fault = (&'static Rule, &'static str);

/// Judges the types of variables and of what is loaded and stored, each once.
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

    pub fn fault(&mut self, ty: Type) -> Option<Fault> {
        let module = self.module;
        let ty = module.pointee(ty).unwrap_or(ty);
        match module[ty] {
            TypeData::Float(_) => None,
            TypeData::Array { element, .. } if module.is_array(element) => Some((&ILLEGAL_TYPE, "an array of arrays")),
            _ => self.inner_fault(ty),
        }
    }

    fn inner_fault(&mut self, ty: Type) -> Option<Fault> {
        let module = self.module;
        let (mut pending, mut seen) = (smallvec::SmallVec::<[Type; 8]>::from_elem(ty, 1), Vec::new());
        while let Some(ty) = pending.pop() {
            if self.is_legal[ty.index()] {
                continue;
            }
            let fault = match module[ty] {
                TypeData::Int(1 | 8 | 16 | 32 | 64) => None,
                TypeData::Int(_) => Some((&INTEGER_WIDTH, "an integer that is not of 1, 16, 32 or 64 bits")),
                TypeData::Ptr { .. } => Some((&ILLEGAL_TYPE, "a pointer in memory")),
                TypeData::Vector { .. } if !self.is_library => Some((&ILLEGAL_TYPE, "a vector")),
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
            if fault.is_some() {
                seen.into_iter().for_each(|ty: Type| self.is_legal[ty.index()] = false);
                return fault;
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
