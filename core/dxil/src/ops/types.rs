//! The IR types behind the table's operand types.

use ir::{Module, Type};
use smallvec::{SmallVec, smallvec};

use super::{Op, Overloads, Ty};

impl Ty {
    /// Whether it is a handle to a resource, to a node or to records.
    pub fn is_handle(self) -> bool {
        matches!(self, Ty::Handle | Ty::NodeHandle | Ty::NodeRecordHandle)
    }

    /// The type, if it is not a struct.
    pub fn scalar(self, overload: Type) -> Option<Type> {
        Some(match self {
            Ty::Void => Type::VOID,
            Ty::I1 => Type::I1,
            Ty::I8 => Type::I8,
            Ty::I16 => Type::I16,
            Ty::I32 => Type::I32,
            Ty::I64 => Type::I64,
            Ty::F16 => Type::F16,
            Ty::F32 => Type::F32,
            Ty::F64 => Type::F64,
            Ty::F32Ptr => Type::PTR,
            Ty::T => overload,
            _ => return None,
        })
    }

    /// The fields of a struct. A constant buffer's row is taken to hold 16-bit values at their own size.
    pub fn fields(self, overload: Type) -> SmallVec<[Type; 8]> {
        match self {
            Ty::ResRet => smallvec![overload, overload, overload, overload, Type::I32],
            Ty::CBufRet => match overload {
                Type::I64 | Type::F64 => smallvec![overload; 2],
                Type::I16 | Type::F16 => smallvec![overload; 8],
                _ => smallvec![overload; 4],
            },
            Ty::FourT => smallvec![overload; 4],
            Ty::FourI32 | Ty::Dimensions => smallvec![Type::I32; 4],
            Ty::TwoI32 | Ty::SplitDouble | Ty::ResourceProperties | Ty::NodeInfo | Ty::NodeRecordInfo => {
                smallvec![Type::I32; 2]
            }
            Ty::I32Carry => smallvec![Type::I32, Type::I1],
            Ty::SamplePos => smallvec![Type::F32; 2],
            Ty::ResBind => smallvec![Type::I32, Type::I32, Type::I32, Type::I8],
            Ty::Handle | Ty::NodeHandle | Ty::NodeRecordHandle => smallvec![Type::PTR],
            _ => SmallVec::new(),
        }
    }

    /// The name of a struct that has these [`fields`](Ty::fields).
    pub fn struct_name(self, module: &Module, fields: &[Type]) -> String {
        let stem = match self {
            Ty::ResRet => "ResRet.",
            Ty::CBufRet => "CBufRet.",
            Ty::FourT => "four",
            Ty::FourI32 => "fouri32",
            Ty::TwoI32 => "twoi32",
            Ty::I32Carry => "i32c",
            Ty::SplitDouble => "splitdouble",
            Ty::Dimensions => "Dimensions",
            Ty::SamplePos => "SamplePos",
            Ty::ResBind => "ResBind",
            Ty::ResourceProperties => "ResourceProperties",
            Ty::NodeHandle => "NodeHandle",
            Ty::NodeRecordHandle => "NodeRecordHandle",
            Ty::NodeInfo => "NodeInfo",
            Ty::NodeRecordInfo => "NodeRecordInfo",
            _ => "Handle",
        };
        let mut name = ["dx.types.", stem].concat();
        if self.is_overloaded() {
            crate::intrinsics::mangle_type(&mut name, module, fields[0]);
        }
        name + if fields.len() == 8 { ".8" } else { "" }
    }
}

impl Op {
    /// The result type of the operation's intrinsic, for scalars. `overload` is ignored where it plays no part.
    pub fn intrinsic_result(self, module: &mut Module, overload: Type) -> Type {
        let result = self.info().class.result;
        result.scalar(overload).unwrap_or_else(|| module.struct_type(&result.fields(overload), false))
    }
}

impl Overloads {
    /// The set that holds just this type. It is empty for a type that no operation takes.
    pub fn of(module: &Module, ty: Type) -> Overloads {
        match ty {
            Type::F16 => Overloads::F16,
            Type::F32 => Overloads::F32,
            Type::F64 => Overloads::F64,
            Type::I1 => Overloads::I1,
            Type::I8 => Overloads::I8,
            Type::I16 => Overloads::I16,
            Type::I32 => Overloads::I32,
            Type::I64 => Overloads::I64,
            _ if module.is_pointer(ty) => Overloads::USER,
            _ if module.struct_name(ty).is_some() => Overloads::OBJECT,
            _ => Overloads::empty(),
        }
    }
}
