//! Types. They are interned, except that a named struct has an identity.

use crate::{Dialect, Layout, List, Module, StructId, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Label,
    Metadata,
    /// The type of a convergence control token.
    Token,
    /// From 1 to 64 bits.
    Int(u32),
    /// 16, 32 or 64 bits.
    Float(u32),
    /// Has a pointee exactly in the DXIL dialect.
    Ptr {
        space: u32,
        pointee: Option<Type>,
    },
    Vector {
        element: Type,
        len: u32,
    },
    Array {
        element: Type,
        len: u32,
    },
    /// A literal struct. [`Module::fields`] reads both kinds.
    Struct {
        fields: List<Type>,
        packed: bool,
    },
    Named(StructId),
    Function {
        result: Type,
        params: List<Type>,
    },
    /// `target("name", types..., numbers...)`
    Target {
        name: Symbol,
        types: List<Type>,
        numbers: List<u32>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct NamedStruct {
    pub name: Option<Symbol>,
    /// The literal struct of the same shape; none while opaque.
    pub body: Option<Type>,
}

/// What is worked out once for each type, so that no query recurses.
#[derive(Clone, Copy)]
pub(crate) struct TypeInfo {
    pub layout: Layout,
    pub height: u32,
    /// Where the offsets of a struct's fields start in the module's list of them.
    pub first_offset: u32,
}

macro_rules! predefined_types {
    ($($index:literal $name:ident = $data:expr;)*) => {
        impl Type {
            $(pub const $name: Type = Type::from_index($index);)*
        }

        impl Module {
            pub(crate) fn intern_predefined_types(&mut self) {
                $(self.intern_type($data);)*
            }
        }
    };
}

predefined_types! {
    0 VOID = TypeData::Void;
    1 LABEL = TypeData::Label;
    2 METADATA = TypeData::Metadata;
    3 I1 = TypeData::Int(1);
    4 I8 = TypeData::Int(8);
    5 I16 = TypeData::Int(16);
    6 I32 = TypeData::Int(32);
    7 I64 = TypeData::Int(64);
    8 F16 = TypeData::Float(16);
    9 F32 = TypeData::Float(32);
    10 F64 = TypeData::Float(64);
    11 PTR = TypeData::Ptr { space: 0, pointee: None };
    12 TOKEN = TypeData::Token;
}

impl Type {
    /// Whether this is `half`, `float` or `double`.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64)
    }
}

/// Making types.
impl Module {
    #[inline]
    pub fn intern_type(&mut self, data: TypeData) -> Type {
        let (index, is_new) = self.types.intern(data);
        if is_new {
            let info = self.measure(data);
            self.type_infos.push(info);
        }
        Type::from_index(index)
    }

    pub fn int_type(&mut self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            32 => Type::I32,
            _ => self.intern_type(TypeData::Int(bits)),
        }
    }

    /// An opaque pointer.
    pub fn ptr_type(&mut self, space: u32) -> Type {
        if space == 0 { Type::PTR } else { self.intern_type(TypeData::Ptr { space, pointee: None }) }
    }

    /// A pointer to `pointee` as the module's dialect has it: typed in DXIL, and otherwise opaque.
    pub fn pointer_to(&mut self, pointee: Type, space: u32) -> Type {
        match self.dialect {
            Dialect::Llvm22 => self.ptr_type(space),
            Dialect::Dxil37 => self.intern_type(TypeData::Ptr { space, pointee: Some(pointee) }),
        }
    }

    pub fn vector_type(&mut self, element: Type, len: u32) -> Type {
        self.intern_type(TypeData::Vector { element, len })
    }

    pub fn array_type(&mut self, element: Type, len: u32) -> Type {
        self.intern_type(TypeData::Array { element, len })
    }

    /// A literal struct.
    pub fn struct_type(&mut self, fields: &[Type], packed: bool) -> Type {
        let fields = self.type_lists.intern(fields);
        self.intern_type(TypeData::Struct { fields, packed })
    }

    pub fn function_type(&mut self, result: Type, params: &[Type]) -> Type {
        let params = self.type_lists.intern(params);
        self.intern_type(TypeData::Function { result, params })
    }

    pub fn target_type(&mut self, name: &str, types: &[Type], numbers: &[u32]) -> Type {
        let name = self.symbol(name);
        let types = self.type_lists.intern(types);
        let numbers = self.number_list(numbers);
        self.intern_type(TypeData::Target { name, types, numbers })
    }

    /// `scalar`, as a vector of the same length if `shape` is a vector.
    pub fn with_scalar_type(&mut self, shape: Type, scalar: Type) -> Type {
        self.vector_len(shape).map_or(scalar, |len| self.vector_type(scalar, len))
    }

    /// A new named struct. A name that is taken gets a number appended; an empty one prints as a number.
    pub fn add_struct(&mut self, name: &str, fields: &[Type], packed: bool) -> Type {
        let ty = self.add_opaque_struct(name);
        self.set_struct_body(ty, fields, packed);
        ty
    }

    pub fn add_opaque_struct(&mut self, name: &str) -> Type {
        let name = self.unique_struct_name(name);
        self.structs.push(NamedStruct { name, body: None });
        let ty = self.intern_type(TypeData::Named(StructId::from_index(self.structs.len() - 1)));
        self.struct_names.extend(name.map(|name| (name, ty)));
        ty
    }

    /// Completes an opaque struct. Types that already hold it by value keep the layout that they had.
    pub fn set_struct_body(&mut self, ty: Type, fields: &[Type], packed: bool) {
        let TypeData::Named(id) = self[ty] else { panic!("only a named struct has a body") };
        let body = self.struct_type(fields, packed);
        self.structs[id.index()].body = Some(body);
        self.type_infos[ty.index()] = self.type_infos[body.index()];
    }

    pub fn find_struct(&self, name: &str) -> Option<Type> {
        self.struct_names.get(&self.strings.find(name)?).copied()
    }
}

/// Asking about types.
impl Module {
    #[inline]
    pub fn is_int(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Int(_))
    }

    #[inline]
    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Ptr { .. })
    }

    #[inline]
    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Vector { .. })
    }

    #[inline]
    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Array { .. })
    }

    #[inline]
    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Struct { .. } | TypeData::Named(_))
    }

    /// Whether this is an array or a struct.
    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        self.is_array(ty) || self.is_struct(ty)
    }

    /// The width of an integer or floating-point type.
    #[inline]
    pub fn bit_width(&self, ty: Type) -> Option<u32> {
        if let TypeData::Int(bits) | TypeData::Float(bits) = self[ty] { Some(bits) } else { None }
    }

    /// A vector's element type, and any other type itself.
    #[inline]
    pub fn scalar_type(&self, ty: Type) -> Type {
        if let TypeData::Vector { element, .. } = self[ty] { element } else { ty }
    }

    #[inline]
    pub fn vector_len(&self, ty: Type) -> Option<u32> {
        if let TypeData::Vector { len, .. } = self[ty] { Some(len) } else { None }
    }

    pub fn address_space(&self, pointer: Type) -> Option<u32> {
        if let TypeData::Ptr { space, .. } = self[pointer] { Some(space) } else { None }
    }

    pub fn pointee(&self, pointer: Type) -> Option<Type> {
        if let TypeData::Ptr { pointee, .. } = self[pointer] { pointee } else { None }
    }

    /// The fields of a literal or named struct; none for any other type.
    #[inline]
    pub fn fields(&self, ty: Type) -> &[Type] {
        self.struct_body(ty).map_or(&[], |(fields, _)| &self[fields])
    }

    pub fn is_packed(&self, ty: Type) -> bool {
        self.struct_body(ty).is_some_and(|(_, packed)| packed)
    }

    /// A struct's fields and whether it is packed; none for an opaque struct or any other type.
    #[inline]
    pub fn struct_body(&self, ty: Type) -> Option<(List<Type>, bool)> {
        let literal = if let TypeData::Named(id) = self[ty] { self.structs[id.index()].body? } else { ty };
        if let TypeData::Struct { fields, packed } = self[literal] { Some((fields, packed)) } else { None }
    }

    pub fn struct_name(&self, ty: Type) -> Option<&str> {
        if let TypeData::Named(id) = self[ty] { Some(&self[self.structs[id.index()].name?]) } else { None }
    }

    /// The name, types and numbers of a `target(...)` type.
    pub fn target_parts(&self, ty: Type) -> Option<(&str, &[Type], &[u32])> {
        let TypeData::Target { name, types, numbers } = self[ty] else { return None };
        Some((&self[name], &self[types], &self[numbers]))
    }

    /// How many members a vector, array or struct has; 0 for any other type.
    pub fn member_count(&self, ty: Type) -> u32 {
        match self[ty] {
            TypeData::Vector { len, .. } | TypeData::Array { len, .. } => len,
            _ => self.fields(ty).len() as u32,
        }
    }

    /// The type of a member of a vector, array or struct. Only a struct checks the index.
    #[inline]
    pub fn member_type(&self, ty: Type, index: u32) -> Option<Type> {
        match self[ty] {
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => Some(element),
            _ => self.fields(ty).get(index as usize).copied(),
        }
    }

    /// How deeply the type nests, not looking through named structs behind pointers.
    pub fn type_height(&self, ty: Type) -> u32 {
        self.type_infos[ty.index()].height
    }

    /// Calls `visit` with each type that `ty` is directly made of.
    pub fn for_each_subtype(&self, ty: Type, mut visit: impl FnMut(Type)) {
        match self[ty] {
            TypeData::Ptr { pointee: Some(inner), .. }
            | TypeData::Vector { element: inner, .. }
            | TypeData::Array { element: inner, .. } => visit(inner),
            TypeData::Function { result, params, .. } => {
                visit(result);
                self[params].iter().copied().for_each(visit);
            }
            TypeData::Target { types, .. } => self[types].iter().copied().for_each(visit),
            _ => self.fields(ty).iter().copied().for_each(visit),
        }
    }
}
