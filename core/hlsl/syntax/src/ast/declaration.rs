//! Declaration nodes, with their modifiers and annotations.

use diagnostics::Span;

use super::{Attribute, DeclId, ExprId, List, Name, PathId, StmtId, TemplateArg, TypeId};
use crate::Symbol;

/// One declared name: `int a, b;` is two of these, which share their attributes and their element type.
///
/// Effects syntax (`<...>` annotations, state blocks, techniques) is skipped with a warning, as in DXC, and has no node.
#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub name: Name,
    /// The `S` of an out-of-line definition `S::name`.
    pub owner: Option<PathId>,
    /// The parameters of `template <...>`, an empty list for an explicit specialisation. The out-of-line member of a
    /// class template has the class's parameters in `owner_template`, and only its own here.
    pub template: Option<List<TemplateParam>>,
    pub owner_template: Option<List<TemplateParam>>,
    /// The arguments after the name of a specialisation: `struct S<int>`, `void f<int>()`.
    pub specialization: Option<List<TemplateArg>>,
    /// Every modifier that is written, those of the type too.
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
    pub annotations: List<Annotation>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// A global, a local, a parameter (`init` is its default) or a field. Also a subobject, whose type tells it apart.
    Variable {
        ty: TypeId,
        init: Option<ExprId>,
        bit_width: Option<ExprId>,
    },
    /// `params` are `Variable`s. `is_const` is the `const` after a method's parameters.
    Function {
        result: TypeId,
        params: List<DeclId>,
        body: Option<StmtId>,
        is_const: bool,
    },
    /// `members` is `None` for a forward declaration.
    Record {
        keyword: RecordKeyword,
        bases: List<TypeId>,
        members: Option<List<DeclId>>,
    },
    Enum {
        scoped: bool,
        underlying: Option<TypeId>,
        enumerators: Option<List<Enumerator>>,
    },
    /// `typedef T name;` and `using name = T;`.
    Alias(TypeId),
    /// `cbuffer`, or `tbuffer` when `texture` is set.
    Buffer {
        texture: bool,
        members: List<DeclId>,
    },
    Namespace(List<DeclId>),
    /// `using namespace a;`.
    UsingNamespace(PathId),
    /// `using a::name;`.
    Using(PathId),
    StaticAssert {
        condition: ExprId,
        message: Option<Symbol>,
    },
    /// A declaration that could not be parsed. Uses of its name, if it has one, should not be reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKeyword {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParam {
    pub name: Name,
    /// The type of a value parameter. `None` for `typename` and `class`.
    pub ty: Option<TypeId>,
    /// Whether it is a template template parameter.
    pub is_template: bool,
    pub default: Option<TemplateArg>,
}

/// What follows a `:` after a declarator.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub kind: AnnotationKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AnnotationKind {
    /// As written, with its index: `TEXCOORD3`.
    Semantic(Symbol),
    Register(Register),
    /// `packoffset(c2.y)` has register 2 and component 1.
    PackOffset {
        register: u32,
        component: u8,
    },
    /// `read(caller, miss)` or `write(...)`, on a field of a ray payload.
    PayloadAccess {
        write: bool,
        stages: List<Name>,
    },
}

/// `register(t3)`, `register(ps, t3[2], space1)` or `register(space1)`.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub profile: Option<Symbol>,
    /// The letter, in lower case, and the number.
    pub slot: Option<(u8, u32)>,
    /// The `[2]`.
    pub offset: Option<ExprId>,
    pub space: Option<u32>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const VOLATILE = 1 << 1;
        const ROW_MAJOR = 1 << 2;
        const COLUMN_MAJOR = 1 << 3;
        const SNORM = 1 << 4;
        const UNORM = 1 << 5;
        const GLOBALLY_COHERENT = 1 << 6;
        /// `unsigned` before a type that is not a built-in name, as in `unsigned vector<int, 2>`.
        const UNSIGNED = 1 << 7;

        const STATIC = 1 << 8;
        const EXTERN = 1 << 9;
        const UNIFORM = 1 << 10;
        const GROUPSHARED = 1 << 11;
        const SHARED = 1 << 12;
        const PRECISE = 1 << 13;
        const INLINE = 1 << 14;
        const EXPORT = 1 << 15;

        /// `inout` sets both.
        const IN = 1 << 16;
        const OUT = 1 << 17;

        const LINEAR = 1 << 18;
        const CENTROID = 1 << 19;
        const NOINTERPOLATION = 1 << 20;
        const NOPERSPECTIVE = 1 << 21;
        const SAMPLE = 1 << 22;
        const CENTER = 1 << 23;

        const POINT = 1 << 24;
        const LINE = 1 << 25;
        const TRIANGLE = 1 << 26;
        const LINE_ADJ = 1 << 27;
        const TRIANGLE_ADJ = 1 << 28;

        const VERTICES = 1 << 29;
        const INDICES = 1 << 30;
        const PRIMITIVES = 1 << 31;
        const PAYLOAD = 1 << 32;

        /// The `#pragma pack_matrix` in force where a type is written: the orientation of a matrix that states none.
        const PRAGMA_ROW_MAJOR = 1 << 33;
        const PRAGMA_COLUMN_MAJOR = 1 << 34;

        /// `template` with no `<...>`, as in `template void f<int>();`. It declares nothing, and asks for an instance.
        const EXPLICIT_INSTANTIATION = 1 << 35;
        /// `struct Name` as a type, where no type has that name yet. It declares the struct.
        const DECLARES_STRUCT = 1 << 36;
    }
}

impl Modifiers {
    /// Those that qualify a type: `CONST` to `UNSIGNED`.
    pub const OF_TYPE: Modifiers = Modifiers::from_bits_retain(0xff);
    pub const OF_PRAGMA: Modifiers = Modifiers::PRAGMA_ROW_MAJOR.union(Modifiers::PRAGMA_COLUMN_MAJOR);
    pub const INOUT: Modifiers = Modifiers::IN.union(Modifiers::OUT);
}
