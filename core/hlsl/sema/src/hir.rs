//! The typed tree: a program with every name, overload, template and conversion resolved.
//!
//! Nodes live in the arenas of a [`Program`], which is indexed by their ids and lists. Each operand already has the
//! type that its user needs, up to [`Types::canonical`]. There is no node for reading a variable: an expression that
//! names memory is a place where it is assigned to, and is read anywhere else.

mod pipeline;

use std::marker::PhantomData;

use diagnostics::Span;

use hlsl_syntax::{Interner, Symbol};

pub use self::pipeline::*;
use crate::intrinsics::{Intrinsic, Method};
use crate::types::{Shape, Type, TypeId, Types};

crate::ids!(ExprId, StmtId, LocalId, GlobalId, FunctionId, BufferId);

/// A run of ids in a [`Program`]: `program[list]` is a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct List<T> {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) item: PhantomData<T>,
}

pub struct Program {
    pub names: Interner,
    pub types: Types,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    /// The parameters and local variables of all functions.
    pub locals: Vec<Local>,
    /// In the order of declaration, which is the order of initialisation and of implicit binding.
    pub globals: Vec<Global>,
    /// Functions, methods and the instances of templates, whether or not anything calls them.
    pub functions: Vec<Function>,
    /// The `cbuffer` and `tbuffer` blocks, and `$Globals` if anything is in it.
    pub buffers: Vec<Buffer>,
    pub subobjects: Vec<Subobject>,
    /// The function that `-E` names. A library has none.
    pub entry: Option<FunctionId>,
    pub(crate) expr_lists: Vec<ExprId>,
    pub(crate) stmt_lists: Vec<StmtId>,
}

crate::arenas!(Program {
    exprs: ExprId => Expr,
    stmts: StmtId => Stmt,
    locals: LocalId => Local,
    globals: GlobalId => Global,
    functions: FunctionId => Function,
    buffers: BufferId => Buffer
});

impl std::ops::Index<List<ExprId>> for Program {
    type Output = [ExprId];

    fn index(&self, list: List<ExprId>) -> &[ExprId] {
        &self.expr_lists[list.start as usize..list.end as usize]
    }
}

impl std::ops::Index<List<StmtId>> for Program {
    type Output = [StmtId];

    fn index(&self, list: List<StmtId>) -> &[StmtId] {
        &self.stmt_lists[list.start as usize..list.end as usize]
    }
}

impl Program {
    pub fn name(&self, symbol: Symbol) -> &str {
        self.names.text(symbol)
    }
}

/// A constant scalar, already wrapped or rounded to its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// Sign-extended if the type is signed, and zero-extended if not. A `bool` is 0 or 1.
    Int(i64),
    Float(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// Stands for whatever had an error. A program without errors has none.
    Error,
    /// A scalar or an enum; or a vector or matrix with this value in every element.
    Constant(Value),
    /// Only an argument of `printf`, or the initialiser of a `string`.
    String(Symbol),
    Local(LocalId),
    Global(GlobalId),
    /// The object of the method that this is in, as a place.
    This(FunctionId),
    /// One of a struct's own fields, by its index in `fields`. This and the next three are places if their base is.
    Field(ExprId, u32),
    /// The direct base of a struct.
    Base(ExprId),
    /// An element of an array, vector or patch, or a row of a matrix. The index is an integer scalar of any width.
    Index(ExprId, ExprId),
    /// Elements of a scalar, vector or matrix. One element makes a scalar, unless the type says otherwise.
    Swizzle(ExprId, Swizzle),
    /// `resource[index]` of a buffer or texture, a place. The index is a `uint` or a vector of them.
    ResourceElement(ExprId, ExprId),
    /// `texture.mips[level][index]` or `texture.sample[level][index]`, a place. All are `uint`s or vectors of them.
    ResourceLevelElement {
        resource: ExprId,
        level: ExprId,
        index: ExprId,
    },
    /// The struct in a `ConstantBuffer<T>` or `TextureBuffer<T>`, a place.
    BufferContents(ExprId),
    /// The resource of this expression's type at a `uint` index of a descriptor heap.
    FromHeap {
        index: ExprId,
        is_sampler_heap: bool,
    },
    /// The operand as this expression's type. [`Conversion::between`] says how.
    Convert(ExprId),
    /// A constructor or an initialiser list.
    ///
    /// The operands are flattened to scalars and objects: bases before fields, and matrices row by row. Each of those
    /// is cast to the type of its place in this expression's type, flattened likewise. The counts agree.
    Construct(List<ExprId>),
    /// The operand has the type of the result.
    Unary(UnaryOp, ExprId),
    /// Both operands have one numeric type, shifts too. It is the result's, but comparisons give `bool`s.
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` or `||` on `bool` scalars, which evaluates its right side only if needed.
    ShortCircuit {
        is_and: bool,
        left: ExprId,
        right: ExprId,
    },
    /// `?:` on a `bool` scalar, which evaluates one side only. Before HLSL 2021, `?:` is [`Intrinsic::Select`].
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// The place and the value. Its own value is the one stored.
    Assign(ExprId, ExprId),
    /// Reads the place, converts that to the type of `value`, applies `op`, converts back and stores.
    CompoundAssign {
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
    },
    /// `++` or `--` on a numeric place.
    Step {
        place: ExprId,
        is_increment: bool,
        is_postfix: bool,
    },
    Comma(ExprId, ExprId),
    /// Has one argument for each parameter. `this` is a place, or else a value that needs a temporary.
    Call {
        function: FunctionId,
        this: Option<ExprId>,
        args: List<ExprId>,
    },
    /// The arguments are those written, converted to the chosen overload. A `ref` argument is a bare place.
    Intrinsic(Intrinsic, List<ExprId>),
    /// Likewise. Optional arguments that were left out are missing from the end.
    Method {
        method: Method,
        object: ExprId,
        args: List<ExprId>,
    },
    /// The argument for an `out` or `inout` parameter, with the parameter's type.
    ///
    /// Where the place's type differs, the value is converted on its way in and on its way back.
    OutArgument {
        place: ExprId,
        copy_in: bool,
    },
}

/// Up to 16 element numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swizzle {
    nibbles: [u8; 8],
    count: u8,
}

impl Swizzle {
    #[inline]
    pub fn push(&mut self, element: u8) {
        self.nibbles[usize::from(self.count / 2)] |= element << (self.count % 2 * 4);
        self.count += 1;
    }

    pub fn count(self) -> u8 {
        self.count
    }

    /// A matrix element's number is `row * columns + column`.
    pub fn elements(self) -> impl ExactSizeIterator<Item = u8> {
        (0..self.count).map(move |at| self.nibbles[usize::from(at / 2)] >> (at % 2 * 4) & 15)
    }

    /// The elements of `from` that a value of the smaller shape `to` keeps: a matrix's upper left, or else the first.
    pub fn truncation(from: Shape, to: Shape) -> Swizzle {
        let mut swizzle = Swizzle::default();
        for at in 0..to.count() as u8 {
            swizzle.push(match (from, to) {
                (Shape::Matrix(_, stride), Shape::Matrix(_, columns)) => at / columns * stride + at % columns,
                _ => at,
            });
        }
        swizzle
    }
}

/// How a value of one type becomes one of another. Every scalar that is kept is also cast to its new type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Nothing changes.
    Identity,
    /// To `void`.
    Discard,
    /// Between numeric types with the same number of elements, which keep their order.
    Cast,
    /// From one element to every element of a numeric type.
    Splat,
    /// To a numeric type that keeps these elements.
    Truncate(Swizzle),
    /// To or from an array or struct, both flattened as for [`ExprKind::Construct`]. A source of one scalar fills the
    /// whole result, and what a longer source has to spare is dropped.
    Flat,
}

impl Conversion {
    pub fn between(types: &Types, from: TypeId, to: TypeId) -> Conversion {
        match (types.numeric(from), types.numeric(to)) {
            _ if types.same(from, to) => Conversion::Identity,
            (Some(from), Some(to)) if from.shape.count() == to.shape.count() => Conversion::Cast,
            (Some(from), Some(_)) if from.shape.count() == 1 => Conversion::Splat,
            (Some(from), Some(to)) => Conversion::Truncate(Swizzle::truncation(from.shape, to.shape)),
            _ if types[to] == Type::Void => Conversion::Discard,
            _ => Conversion::Flat,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `!`, on `bool`s.
    Not,
    /// `~`, on integers.
    Complement,
}

/// All work element by element. Arithmetic and shifts never have `bool` operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// The count is not yet masked to the width.
    ShiftLeft,
    ShiftRight,
    /// Also `&&` on `bool`s before HLSL 2021, which evaluates both sides.
    And,
    Or,
    Xor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        self as u8 >= BinaryOp::Less as u8
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Every condition is a `bool` scalar.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Block(List<StmtId>),
    Expr(ExprId),
    /// A local variable and its initialiser.
    Declare(LocalId, Option<ExprId>),
    /// A static local whose initialiser is not constant. It runs the first time that control gets here.
    InitializeStatic(GlobalId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: Option<BranchHint>,
    },
    /// `for`, `while` or `do`. The first clause of a `for` is a statement before it. `continue` goes to `step`.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        hint: Option<LoopHint>,
    },
    /// On an integer scalar or an enum. The labels are statements inside `body`, and control falls through them.
    Switch {
        value: ExprId,
        body: StmtId,
        hint: Option<BranchHint>,
    },
    /// `case`, with a value of the switch's type, or `default`.
    Label(Option<i64>),
    Break,
    Continue,
    Discard,
    /// In a function that returns nothing, the operand may be a `void` expression.
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    Branch,
    Flatten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    /// `[unroll]`, or `[unroll(count)]`.
    Unroll(Option<u32>),
    /// `[loop]`.
    Loop,
}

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
