//! Statements.

use diagnostics::Span;

use super::{ExprId, GlobalId, List, LocalId, StmtId};

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    /// The statement of the source that it comes from. One with several declarators gives several.
    pub written: Span,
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

/// With the numbers that DXIL gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchHint {
    Branch = 1,
    Flatten = 2,
    ForceCase = 5,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    /// `[unroll]`, or `[unroll(count)]`.
    Unroll(Option<u32>),
    /// `[unroll]` in HLSL 2016, where a loop with no known count stays a loop.
    TryUnroll,
    /// `[loop]`.
    Loop,
}
