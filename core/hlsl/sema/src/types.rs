//! HLSL's types, interned so that equal types have equal ids.

mod measures;
mod numeric;

use diagnostics::Span;
use dxil::node::IoFlags;
use hlsl_syntax::Symbol;
pub use hlsl_syntax::builtin::Shape;
use rustc_hash::FxHashMap;

pub(crate) use self::measures::Measures;
pub use self::numeric::{Norm, Numeric, Orientation, Scalar};
use crate::hir::{Modifiers, PayloadAccess, Semantic};
use crate::objects::Object;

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
        let shape = match shape {
            Shape::Scalar => 0,
            Shape::Vector(length) => length,
            Shape::Matrix(rows, columns) => rows * 4 + columns,
        };
        TypeId((scalar as usize * SHAPES + shape as usize) as u32)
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
    /// Those of a template's instance.
    pub arguments: Vec<Argument>,
    pub span: Span,
    /// Its fields come before this struct's own, and are not repeated in `fields`.
    pub base: Option<TypeId>,
    pub fields: Vec<Field>,
    /// Whether it is marked `[raypayload]`.
    pub is_ray_payload: bool,
    /// Whether it is marked `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
    /// Whether it is declared with `class`, which shows only in decorated names.
    pub is_class: bool,
    pub(crate) contents: Contents,
    pub(crate) measures: Measures,
}

/// An argument of a template's instance, as decorated names need it.
#[derive(Clone, Debug)]
pub enum Argument {
    Type(TypeId),
    Value(i64),
    Template(String),
}

bitflags::bitflags! {
    /// What a type has in it, at any depth.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Contents: u8 {
        const NUMBER = 1;
        const DOUBLE = 1 << 1;
        /// An object or a string.
        const OBJECT = 1 << 2;
        const BIT_FIELD = 1 << 3;
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an unnamed bit-field, and for a struct whose members are named as if they were its owner's.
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
    /// The name and the value of each enumerator, in order.
    pub names: Vec<Symbol>,
    pub values: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Entry {
    ty: Type,
    canonical: TypeId,
}

/// A scalar, 4 vectors and 16 matrices.
const SHAPES: usize = 21;
const PLAIN_NUMERICS: usize = Scalar::ALL.len() * SHAPES;

/// The types whose ids are computed and not looked up.
static FIXED: [Entry; PLAIN_NUMERICS + 3] = {
    let mut entries = [Entry { ty: Type::Error, canonical: TypeId::ERROR }; PLAIN_NUMERICS + 3];
    let mut index = 0;
    while index < PLAIN_NUMERICS {
        let shape = match (index % SHAPES) as u8 {
            0 => Shape::Scalar,
            length @ 1..=4 => Shape::Vector(length),
            number => Shape::Matrix((number - 1) / 4, (number - 1) % 4 + 1),
        };
        let numeric = Numeric::new(Scalar::ALL[index / SHAPES], shape);
        entries[index] = Entry { ty: Type::Numeric(numeric), canonical: TypeId(index as u32) };
        index += 1;
    }
    entries[TypeId::VOID.index()] = Entry { ty: Type::Void, canonical: TypeId::VOID };
    entries[TypeId::STRING.index()] = Entry { ty: Type::String, canonical: TypeId::STRING };
    entries
};

/// Every type of a program. Index it with a [`TypeId`], a [`StructId`] or an [`EnumId`].
#[derive(Clone)]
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
        let mut entries = Vec::with_capacity(FIXED.len() + 56);
        entries.extend_from_slice(&FIXED);
        let ids = FxHashMap::with_capacity_and_hasher(56, Default::default());
        Types { entries, ids, structs: Vec::with_capacity(16), enums: vec![], default_row_major, native_16bit }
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

    pub fn contains_node_object(&self, ty: TypeId) -> bool {
        self.contains_object(ty)
            && self.any_leaf(ty, &|leaf| matches!(leaf, Type::Object(object) if object.kind.is_node()))
    }

    /// The kind of a node's input, output or records, with what its record type and its modifiers add.
    pub fn node_flags(&self, ty: TypeId) -> Option<IoFlags> {
        let object = self.object(ty).filter(|object| object.kind.is_node())?;
        let mut flags = object.kind.node_flags();
        flags.set(IoFlags::TRACKS_SHARING, self.as_struct(object.element).is_some_and(|record| record.tracks_sharing));
        flags.set(IoFlags::GLOBALLY_COHERENT, object.globally_coherent);
        Some(flags)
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

    pub(crate) fn contents(&self, ty: TypeId) -> Contents {
        match self[self.innermost(ty)] {
            Type::Struct(id) => self[id].contents,
            Type::Numeric(Numeric { scalar: Scalar::Double, .. }) => Contents::NUMBER | Contents::DOUBLE,
            Type::Numeric(_) => Contents::NUMBER,
            Type::Object(_) | Type::String => Contents::OBJECT,
            _ => Contents::empty(),
        }
    }

    pub fn contains_object(&self, ty: TypeId) -> bool {
        self.contents(ty).contains(Contents::OBJECT)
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
                let mut text = self.name(self.innermost(ty));
                let mut rest = ty;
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

/// The parts of a qualified name, from the inside out. A `::` among template arguments parts nothing.
pub fn name_segments(qualified: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        c == ':' && depth == 0
    };
    qualified.rsplit(is_separator).filter(|segment| !segment.is_empty())
}

impl Struct {
    /// Its name without namespaces and template arguments.
    pub fn identifier(&self) -> &str {
        name_segments(&self.name).next().and_then(|segment| segment.split('<').next()).unwrap_or_default()
    }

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
