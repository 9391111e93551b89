//! Variables, buffers and functions, with their modifiers and annotations.

use diagnostics::Span;
use hlsl_syntax::Symbol;

use super::{BufferId, EntryAttributes, ExprId, GlobalId, LocalId, StmtId, Value};
use crate::types::TypeId;

bitflags::bitflags! {
    /// The keywords on a variable, parameter, field or result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        /// Every parameter has this, `OUT` or both.
        const IN = 1;
        const OUT = 1 << 1;
        const CONST = 1 << 2;
        const PRECISE = 1 << 3;
        const UNIFORM = 1 << 4;
        const LINEAR = 1 << 5;
        const CENTROID = 1 << 6;
        const NOINTERPOLATION = 1 << 7;
        const NOPERSPECTIVE = 1 << 8;
        const SAMPLE = 1 << 9;
        const POINT = 1 << 10;
        const LINE = 1 << 11;
        const TRIANGLE = 1 << 12;
        const LINEADJ = 1 << 13;
        const TRIANGLEADJ = 1 << 14;
        const VERTICES = 1 << 15;
        const INDICES = 1 << 16;
        const PRIMITIVES = 1 << 17;
        const PAYLOAD = 1 << 18;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PayloadStages: u8 {
        const CALLER = 1;
        const CLOSEST_HIT = 1 << 1;
        const MISS = 1 << 2;
        const ANY_HIT = 1 << 3;
    }
}

/// The `read(...)` and `write(...)` qualifiers of a ray payload's field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PayloadAccess {
    pub read: PayloadStages,
    pub write: PayloadStages,
    /// Whether there is any qualifier, even one that names no stage.
    pub(crate) is_given: bool,
}

/// A semantic as written, with its index at the end of the name.
#[derive(Clone, Copy, Debug)]
pub struct Semantic {
    pub name: Symbol,
    pub span: Span,
}

/// A parameter or a local variable.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    /// The namespaces, struct or function around it, as in `a::b::`; mostly empty.
    pub qualifier: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub storage: Storage,
    pub modifiers: Modifiers,
    /// Only a static has one. A static without one starts as zero.
    pub init: Option<ExprId>,
    /// The initialiser's scalars, flattened as for [`ExprKind::Construct`], if it is constant.
    pub value: Option<Box<[Value]>>,
    /// The `register(...)` annotations that apply to the target, at most one of each class.
    pub registers: Vec<Register>,
    /// A buffer member's offset in bytes, from `packoffset`, or from `register(cN)` in `$Globals`.
    pub offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// `static`, at file scope or in a struct. With [`Modifiers::CONST`] it is never written.
    Static,
    /// `static` in a function. See [`StmtKind::InitializeStatic`].
    StaticLocal,
    GroupShared,
    /// A member of a `cbuffer`, a `tbuffer` or `$Globals`. It may be a resource, or a struct that holds some.
    Buffer(BufferId),
    /// A resource or sampler, or an array of them.
    Resource,
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// `t`, `u`, `b` or `s`, and the number; `register(space1)` has neither.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: Symbol,
    pub span: Span,
    pub is_tbuffer: bool,
    pub register: Option<Register>,
    pub members: Vec<GlobalId>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    /// The namespaces or struct around it, as in `a::b::`; mostly empty.
    pub qualifier: Symbol,
    /// The name, in the definition if there is one.
    pub span: Span,
    pub params: Vec<LocalId>,
    pub result: TypeId,
    pub result_semantic: Option<Semantic>,
    pub result_modifiers: Modifiers,
    /// The struct, for a method that is not static.
    pub this: Option<TypeId>,
    /// Only a library may call a function that has none.
    pub body: Option<StmtId>,
    pub is_export: bool,
    /// `static` at file scope: never exported.
    pub is_static: bool,
    /// `inline`, a method defined in its struct, or an instance of a template.
    pub is_inline: bool,
    pub is_noinline: bool,
    pub attributes: Option<Box<EntryAttributes>>,
}
