//! Matching a function's type against an intrinsic's signature.

use ir::{Module, Type};
use smallvec::SmallVec;

use super::row::Row;
use super::{Intrinsic, Pattern};
use crate::ops::{Op, Traits, Ty};

type Types = SmallVec<[Type; 8]>;

impl Intrinsic {
    /// The types that follow the base name in a declaration of this type.
    pub(super) fn overload_types(self, module: &Module, result: Type, params: &[Type]) -> Types {
        match self.row() {
            Ok(row) => {
                let is_named = |&(pattern, ty): &(Pattern, Type)| {
                    pattern.is_named() || pattern == Pattern::Index && module.is_vector(ty)
                };
                self.slots(row, module, result, params).filter(is_named).map(|(_, ty)| ty).collect()
            }
            Err(op) => derived_overload_types(op, module, result, params),
        }
    }

    /// Whether a function of this type can be the intrinsic.
    pub fn accepts(self, module: &Module, result: Type, params: &[Type]) -> bool {
        let row = match self.row() {
            Ok(row) => row,
            Err(op) => return derived_accepts(op, module, result, params),
        };
        let results = match row.results.len() {
            0 => result == Type::VOID,
            1 => result != Type::VOID,
            count => module.fields(result).len() == count,
        };
        let overload = self.overload_types(module, result, params).first().copied().unwrap_or(Type::VOID);
        results
            && params.len() == row.params.len() + usize::from(self.extra_operand(row, params).is_some())
            && self.has_matching_lengths(module, result, params)
            && self
                .slots(row, module, result, params)
                .all(|(pattern, ty)| pattern.accepts(module, ty, overload, params))
    }

    /// Whether the vectors of an element-wise intrinsic have one length. Its parameters may also be scalars.
    fn has_matching_lengths(self, module: &Module, result: Type, params: &[Type]) -> bool {
        let fields = module.fields(result);
        let len = module.vector_len(*fields.first().unwrap_or(&result));
        !self.is_elementwise()
            || result == Type::VOID
            || fields.iter().all(|&field| module.vector_len(field) == len)
                && params.first().is_none_or(|&first| module.vector_len(first) == len)
                && params.iter().all(|&param| !module.is_vector(param) || module.vector_len(param) == len)
    }

    /// The index of an operand that only LLVM 21 has: a binding's non-uniform flag, or a lifetime's size.
    fn extra_operand(self, row: &Row, params: &[Type]) -> Option<usize> {
        let (index, ty) = match self {
            Intrinsic::HandleFromBinding | Intrinsic::HandleFromImplicitBinding => (4, Type::I1),
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => (0, Type::I64),
            _ => return None,
        };
        (params.len() > row.params.len() && params[index] == ty).then_some(index)
    }

    /// Each result and then each parameter, with its pattern.
    fn slots(self, row: &Row, module: &Module, result: Type, params: &[Type]) -> impl Iterator<Item = (Pattern, Type)> {
        let results = if row.results.len() > 1 { module.fields(result) } else { &[] };
        let results = results.iter().copied().chain((row.results.len() == 1).then_some(result));
        let extra = self.extra_operand(row, params);
        let params = params.iter().enumerate().filter(move |&(index, _)| Some(index) != extra).map(|(_, &ty)| ty);
        row.results.iter().copied().zip(results).chain(row.params.iter().copied().zip(params))
    }
}

impl Pattern {
    fn accepts(self, module: &Module, ty: Type, overload: Type, params: &[Type]) -> bool {
        let scalar = module.scalar_type(ty);
        let each = |element| scalar == element && module.vector_len(ty) == module.vector_len(overload);
        let is_i32_vector = |len| scalar == Type::I32 && module.vector_len(ty) == Some(len);
        match self {
            Pattern::Any => true,
            Pattern::AnyInt => module.is_int(scalar),
            Pattern::AnyFloat => scalar.is_float(),
            Pattern::AnyPtr | Pattern::Ptr => module.is_pointer(ty),
            Pattern::Same => ty == overload,
            Pattern::SameAsFirstParam => ty == params[0],
            Pattern::Index => scalar == Type::I32,
            Pattern::Element => ty == module.scalar_type(overload),
            Pattern::EachI1 => each(Type::I1),
            Pattern::EachI32 => each(Type::I32),
            Pattern::EachF32 => each(Type::F32),
            Pattern::EachF64 => each(Type::F64),
            Pattern::I1 => ty == Type::I1,
            Pattern::I8 => ty == Type::I8,
            Pattern::I32 => ty == Type::I32,
            Pattern::I64 => ty == Type::I64,
            Pattern::F16 => ty == Type::F16,
            Pattern::F32 => ty == Type::F32,
            Pattern::F64 => ty == Type::F64,
            Pattern::TwoI32 => is_i32_vector(2),
            Pattern::ThreeI32 => is_i32_vector(3),
            Pattern::FourI32 => is_i32_vector(4),
            Pattern::Token => ty == Type::TOKEN,
            Pattern::Metadata => ty == Type::METADATA,
        }
    }
}

impl Op {
    /// The overload type of a call with this result and these operands, which exclude the opcode. A struct counts as
    /// its first field.
    pub fn overload_type(self, module: &Module, result: Type, params: &[Type]) -> Option<Type> {
        let class = self.info().class;
        match class.result {
            Ty::T => Some(result),
            Ty::ResRet | Ty::CBufRet | Ty::FourT => module.fields(result).first().copied(),
            _ => params.get(class.overloaded_param()?).copied(),
        }
    }
}

/// A handle that is made, or else the overload or the shape of an element-wise result; then each handle taken.
fn derived_overload_types(op: Op, module: &Module, result: Type, params: &[Type]) -> Types {
    let info = op.info();
    let shaped = info.class.result.is_handle() || info.traits.contains(Traits::ELEMENTWISE);
    let handles = info.class.params.iter().zip(params).filter(|(param, _)| param.ty.is_handle()).map(|(_, &ty)| ty);
    op.overload_type(module, result, params).or(shaped.then_some(result)).into_iter().chain(handles).collect()
}

fn derived_accepts(op: Op, module: &Module, result: Type, params: &[Type]) -> bool {
    let info = op.info();
    let scalar = |ty| if info.traits.contains(Traits::ELEMENTWISE) { module.scalar_type(ty) } else { ty };
    let overload = scalar(op.overload_type(module, result, params).unwrap_or(Type::VOID));
    let fits = |wanted: Ty, ty: Type| match wanted.scalar(overload) {
        Some(wanted) => scalar(ty) == wanted,
        None if wanted.is_handle() => module.target_parts(ty).is_some(),
        None => module.fields(ty).iter().map(|&field| scalar(field)).eq(wanted.fields(overload)),
    };
    params.len() == info.class.params.len()
        && fits(info.class.result, result)
        && info.class.params.iter().zip(params).all(|(param, &ty)| fits(param.ty, ty))
}
