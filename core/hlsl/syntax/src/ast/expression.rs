//! Expression nodes and their operators.

use diagnostics::Span;

use super::{ExprId, List, Name, PathId, TemplateArg, TypeId};
use crate::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// `decimal` is false for hexadecimal, octal and binary literals.
    Int {
        value: u64,
        suffix: IntSuffix,
        decimal: bool,
    },
    /// The value is rounded to `f32` when the suffix is `f`.
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    Char(u8),
    /// The contents, with escapes resolved and adjacent literals joined.
    String(Symbol),
    /// A name with no qualifier and no template arguments.
    Ident(Symbol),
    Path(PathId),
    This,
    Paren(ExprId),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// `((first op a) op b) op c`, to be folded from the left. Precedence is settled already: in `a * b + c * d`, `rest`
    /// is `* b` and `+ (c * d)`.
    Binary {
        first: ExprId,
        rest: List<Operand>,
    },
    /// `op` is `None` for `=`.
    Assign {
        op: Option<BinaryOp>,
        op_span: Span,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        condition: ExprId,
        /// The `?`.
        op_span: Span,
        then: ExprId,
        otherwise: ExprId,
    },
    Call {
        callee: ExprId,
        args: List<ExprId>,
    },
    /// `float3(a, b)`, `T(a)`.
    Construct {
        ty: TypeId,
        args: List<ExprId>,
    },
    /// `(T)a`.
    Cast {
        ty: TypeId,
        operand: ExprId,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `a.b` and `a.Load<T>`. A field, a swizzle, or a method when it is a callee.
    Member {
        base: ExprId,
        name: Name,
        args: Option<List<TemplateArg>>,
    },
    /// `a.Base::b`.
    QualifiedMember {
        base: ExprId,
        path: PathId,
    },
    SizeOfType(TypeId),
    SizeOfExpr(ExprId),
    /// `{ a, b }`, in an initialiser.
    InitList(List<ExprId>),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub op: BinaryOp,
    pub op_span: Span,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSuffix {
    None,
    U,
    L,
    Ul,
    Ll,
    Ull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    H,
    F,
    L,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Minus => "-",
            UnaryOp::Not => "!",
            UnaryOp::BitNot => "~",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        }
    }
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        ["*", "/", "%", "+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||", ","]
            [self as usize]
    }

    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Mul | Div | Rem => 10,
            Add | Sub => 9,
            Shl | Shr => 8,
            Less | Greater | LessEqual | GreaterEqual => 7,
            Equal | NotEqual => 6,
            BitAnd => 5,
            BitXor => 4,
            BitOr => 3,
            And => 2,
            Or => 1,
            Comma => 0,
        }
    }
}
