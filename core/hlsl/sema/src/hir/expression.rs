//! Expressions, with their operators and conversions.

use diagnostics::Span;
use hlsl_syntax::Symbol;

use super::{ExprId, FunctionId, GlobalId, List, LocalId};
use crate::intrinsics::{Intrinsic, Method};
use crate::types::{Shape, Type, TypeId, Types};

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

impl ExprKind {
    /// The place that the expression itself writes to.
    pub fn written_place(self) -> Option<ExprId> {
        match self {
            ExprKind::Assign(place, _)
            | ExprKind::CompoundAssign { place, .. }
            | ExprKind::Step { place, .. }
            | ExprKind::OutArgument { place, .. } => Some(place),
            _ => None,
        }
    }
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
