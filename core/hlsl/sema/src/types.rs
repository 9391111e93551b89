//! HLSL's types, interned so that equal types have equal ids.

use diagnostics::Span;
use hlsl_syntax::{Symbol, builtin};
use rustc_hash::FxHashMap;

use crate::hir::{Modifiers, PayloadAccess, Semantic};
use crate::objects::Object;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    /// The type of `1`. No expression of a checked program has it.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16UInt,
    Int16,
    UInt16,
    Int,
    UInt,
    /// `int8_t4_packed`, held as a `uint`.
    Int8x4,
    /// `uint8_t4_packed`, held as a `uint`.
    UInt8x4,
    Int64,
    UInt64,
    /// The type of `1.0`. No expression of a checked program has it.
    LiteralFloat,
    Min10Float,
    Min16Float,
    /// `float16_t`, and `half` when 16-bit types are enabled.
    Float16,
    /// `half` when 16-bit types are not enabled: a `float` in all but overloading.
    Half32,
    Float,
    Double,
}

impl Scalar {
    pub(crate) const ALL: [Scalar; 20] = {
        use Scalar::*;
        [
            Bool,
            LiteralInt,
            Min12Int,
            Min16Int,
            Min16UInt,
            Int16,
            UInt16,
            Int,
            UInt,
            Int8x4,
            UInt8x4,
            Int64,
            UInt64,
            LiteralFloat,
            Min10Float,
            Min16Float,
            Float16,
            Half32,
            Float,
            Double,
        ]
    };

    pub const fn is_float(self) -> bool {
        self as u8 >= Scalar::LiteralFloat as u8
    }

    /// `bool` is not an integer.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Scalar::Bool)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        use Scalar::*;
        matches!(self, LiteralInt | Min12Int | Min16Int | Int16 | Int | Int64)
    }

    pub const fn is_unsigned(self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    /// With 16-bit types enabled, these are ordinary 16-bit types.
    pub const fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16UInt | Min10Float | Min16Float)
    }

    /// The width in a register. For the width in a buffer, see [`Types::storage_bytes`].
    pub const fn bits(self) -> u32 {
        use Scalar::*;
        match self {
            Bool => 1,
            Min12Int | Min16Int | Min16UInt | Int16 | UInt16 | Min10Float | Min16Float | Float16 => 16,
            Int | UInt | Int8x4 | UInt8x4 | Half32 | Float => 32,
            LiteralInt | Int64 | UInt64 | LiteralFloat | Double => 64,
        }
    }

    pub const fn name(self) -> &'static str {
        use Scalar::*;
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            Min12Int => "min12int",
            Min16Int => "min16int",
            Min16UInt => "min16uint",
            Int16 => "int16_t",
            UInt16 => "uint16_t",
            Int => "int",
            UInt => "uint",
            Int8x4 => "int8_t4_packed",
            UInt8x4 => "uint8_t4_packed",
            Int64 => "int64_t",
            UInt64 => "uint64_t",
            LiteralFloat => "literal float",
            Min10Float => "min10float",
            Min16Float => "min16float",
            Float16 | Half32 => "half",
            Float => "float",
            Double => "double",
        }
    }
}

/// Every dimension is from 1 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns. Elements are always numbered row by row, whatever the orientation in memory.
    Matrix(u8, u8),
}

impl Shape {
    const COUNT: usize = 21;

    #[inline]
    pub const fn count(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length as u32,
            Shape::Matrix(rows, columns) => (rows * columns) as u32,
        }
    }

    const fn index(self) -> usize {
        match self {
            Shape::Scalar => 0,
            Shape::Vector(length) => length as usize,
            Shape::Matrix(rows, columns) => (rows * 4 + columns) as usize,
        }
    }

    const fn from_index(index: u8) -> Shape {
        match index {
            0 => Shape::Scalar,
            1..=4 => Shape::Vector(index),
            _ => Shape::Matrix((index - 1) / 4, (index - 1) % 4 + 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Norm {
    Snorm,
    Unorm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
    pub norm: Option<Norm>,
    /// As declared. [`Types::is_row_major`] applies the default.
    pub orientation: Option<Orientation>,
}

impl Numeric {
    pub const fn new(scalar: Scalar, shape: Shape) -> Numeric {
        Numeric { scalar, shape, norm: None, orientation: None }
    }

    pub(crate) fn from_syntax(ty: builtin::NumericType, native_16bit: bool) -> Numeric {
        use builtin::ScalarName as Name;
        let scalar = match ty.scalar {
            Name::Bool => Scalar::Bool,
            Name::Int => Scalar::Int,
            Name::Uint => Scalar::UInt,
            Name::Half if !native_16bit => Scalar::Half32,
            Name::Half | Name::Float16 => Scalar::Float16,
            Name::Float => Scalar::Float,
            Name::Double => Scalar::Double,
            Name::Min10Float => Scalar::Min10Float,
            Name::Min16Float => Scalar::Min16Float,
            Name::Min12Int => Scalar::Min12Int,
            Name::Min16Int => Scalar::Min16Int,
            Name::Min16Uint => Scalar::Min16UInt,
            Name::Int16 => Scalar::Int16,
            Name::Uint16 => Scalar::UInt16,
            Name::Int64 => Scalar::Int64,
            Name::Uint64 => Scalar::UInt64,
            Name::Int8x4Packed => Scalar::Int8x4,
            Name::Uint8x4Packed => Scalar::UInt8x4,
        };
        let shape = match ty.shape {
            builtin::Shape::Scalar => Shape::Scalar,
            builtin::Shape::Vector(length) => Shape::Vector(length),
            builtin::Shape::Matrix { rows, columns } => Shape::Matrix(rows, columns),
        };
        Numeric::new(scalar, shape)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of whatever had an error. A program without errors has none.
    Error,
    Void,
    String,
    Numeric(Numeric),
    /// The element and the length. Only an unbounded array of resources has no length.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
}

crate::ids!(TypeId, StructId, EnumId);

impl TypeId {
    pub const ERROR: TypeId = TypeId(PLAIN_NUMERICS as u32);
    pub const VOID: TypeId = TypeId(PLAIN_NUMERICS as u32 + 1);
    pub const STRING: TypeId = TypeId(PLAIN_NUMERICS as u32 + 2);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const INT: TypeId = TypeId::scalar(Scalar::Int);
    pub const UINT: TypeId = TypeId::scalar(Scalar::UInt);
    pub const FLOAT: TypeId = TypeId::scalar(Scalar::Float);

    pub const fn numeric(scalar: Scalar, shape: Shape) -> TypeId {
        TypeId((scalar as usize * Shape::COUNT + shape.index()) as u32)
    }

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId::numeric(scalar, Shape::Scalar)
    }

    pub const fn vector(scalar: Scalar, length: u8) -> TypeId {
        TypeId::numeric(scalar, Shape::Vector(length))
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// With its namespaces and template arguments; empty if it has no name.
    pub name: String,
    pub span: Span,
    /// Its fields come before this struct's own, and are not repeated in `fields`.
    pub base: Option<TypeId>,
    pub fields: Vec<Field>,
    /// Whether it is marked `[raypayload]`.
    pub is_ray_payload: bool,
    /// Whether it is declared with `class`, which shows only in decorated names.
    pub is_class: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an unnamed bit-field.
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    /// The width of a bit-field.
    pub bit_width: Option<u8>,
    pub semantic: Option<Semantic>,
    pub modifiers: Modifiers,
    pub payload_access: PayloadAccess,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub underlying: Scalar,
    /// Whether it is an `enum class`.
    pub is_scoped: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    ty: Type,
    canonical: TypeId,
}

const PLAIN_NUMERICS: usize = Scalar::ALL.len() * Shape::COUNT;

/// The types whose ids are computed and not looked up.
static FIXED: [Entry; PLAIN_NUMERICS + 3] = {
    let mut entries = [Entry { ty: Type::Error, canonical: TypeId::ERROR }; PLAIN_NUMERICS + 3];
    let mut index = 0;
    while index < PLAIN_NUMERICS {
        let numeric = Numeric::new(Scalar::ALL[index / Shape::COUNT], Shape::from_index((index % Shape::COUNT) as u8));
        entries[index] = Entry { ty: Type::Numeric(numeric), canonical: TypeId(index as u32) };
        index += 1;
    }
    entries[TypeId::VOID.index()] = Entry { ty: Type::Void, canonical: TypeId::VOID };
    entries[TypeId::STRING.index()] = Entry { ty: Type::String, canonical: TypeId::STRING };
    entries
};

/// Every type of a program. Index it with a [`TypeId`], a [`StructId`] or an [`EnumId`].
pub struct Types {
    entries: Vec<Entry>,
    ids: FxHashMap<Type, TypeId>,
    pub(crate) structs: Vec<Struct>,
    pub(crate) enums: Vec<Enum>,
    /// `-Zpr`.
    pub default_row_major: bool,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
}

impl Types {
    pub fn new(default_row_major: bool, native_16bit: bool) -> Types {
        let (entries, ids) = (FIXED.to_vec(), FxHashMap::default());
        Types { entries, ids, structs: vec![], enums: vec![], default_row_major, native_16bit }
    }

    /// One more than the highest id, for side tables.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        let plain = match ty {
            Type::Error => return TypeId::ERROR,
            Type::Void => return TypeId::VOID,
            Type::String => return TypeId::STRING,
            Type::Numeric(Numeric { scalar, shape, norm: None, orientation: None }) => {
                return TypeId::numeric(scalar, shape);
            }
            Type::Numeric(numeric) => Type::Numeric(Numeric::new(numeric.scalar, numeric.shape)),
            Type::Array(element, length) => Type::Array(self.canonical(element), length),
            Type::Object(object) => {
                Type::Object(Object { element: self.canonical(object.element), globally_coherent: false, ..object })
            }
            Type::Struct(_) | Type::Enum(_) => ty,
        };
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let canonical = (plain != ty).then(|| self.intern(plain));
        let id = TypeId(self.entries.len() as u32);
        self.entries.push(Entry { ty, canonical: canonical.unwrap_or(id) });
        self.ids.insert(ty, id);
        id
    }

    /// The type without orientation, `snorm`, `unorm` and `globallycoherent`, at any depth.
    ///
    /// Types with one canonical type are the same to the language: no conversion stands between them.
    #[inline]
    pub fn canonical(&self, ty: TypeId) -> TypeId {
        self.entries[ty.index()].canonical
    }

    #[inline]
    pub fn same(&self, a: TypeId, b: TypeId) -> bool {
        a == b || self.canonical(a) == self.canonical(b)
    }

    /// The scalar, vector or matrix that `ty` is. An enum is its underlying integer.
    #[inline]
    pub fn numeric(&self, ty: TypeId) -> Option<Numeric> {
        match self[ty] {
            Type::Numeric(numeric) => Some(numeric),
            Type::Enum(id) => Some(Numeric::new(self[id].underlying, Shape::Scalar)),
            _ => None,
        }
    }

    pub fn object(&self, ty: TypeId) -> Option<Object> {
        if let Type::Object(object) = self[ty] { Some(object) } else { None }
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        if let Type::Struct(id) = self[ty] { Some(&self[id]) } else { None }
    }

    /// What is left of `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    pub fn is_row_major(&self, matrix: Numeric) -> bool {
        matrix.orientation.map_or(self.default_row_major, |orientation| orientation == Orientation::RowMajor)
    }

    /// The size of a scalar in a buffer.
    pub fn storage_bytes(&self, scalar: Scalar) -> u32 {
        if scalar == Scalar::Bool || (scalar.is_min_precision() && !self.native_16bit) { 4 } else { scalar.bits() / 8 }
    }

    /// Whether `test` holds for a numeric, enum or object type anywhere in `ty`.
    pub fn any_leaf(&self, ty: TypeId, test: &dyn Fn(Type) -> bool) -> bool {
        match self[self.innermost(ty)] {
            Type::Struct(id) => self[id].parts().any(|part| self.any_leaf(part, test)),
            leaf => test(leaf),
        }
    }

    pub fn contains_object(&self, ty: TypeId) -> bool {
        self.any_leaf(ty, &|leaf| matches!(leaf, Type::Object(_)))
    }

    /// The type as it is written in HLSL.
    pub fn name(&self, ty: TypeId) -> String {
        match self[ty] {
            Type::Error => "<error>".into(),
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Numeric(Numeric { scalar, shape, .. }) => match shape {
                Shape::Scalar => scalar.name().into(),
                Shape::Vector(length) => format!("{}{length}", scalar.name()),
                Shape::Matrix(rows, columns) => format!("{}{rows}x{columns}", scalar.name()),
            },
            Type::Array(..) => {
                let (mut text, mut rest) = (self.name(self.innermost(ty)), ty);
                while let Type::Array(element, length) = self[rest] {
                    text += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    rest = element;
                }
                text
            }
            Type::Struct(id) if self[id].name.is_empty() => "(anonymous struct)".into(),
            Type::Struct(id) => self[id].name.clone(),
            Type::Enum(id) => self[id].name.clone(),
            Type::Object(Object { kind, element, count, .. }) => match (element, count) {
                (TypeId::VOID, 0) => kind.name().into(),
                (TypeId::VOID, _) => format!("{}<{count}>", kind.name()),
                (_, 0) => format!("{}<{}>", kind.name(), self.name(element)),
                _ => format!("{}<{}, {count}>", kind.name(), self.name(element)),
            },
        }
    }
}

impl Struct {
    /// The types of the base and of the fields, in the order of memory.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> {
        self.base.into_iter().chain(self.fields.iter().map(|field| field.ty))
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id.index()].ty
    }
}

crate::arenas!(Types { structs: StructId => Struct, enums: EnumId => Enum });
