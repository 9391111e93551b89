//! The typed tree: a program with every name, overload, template and conversion resolved.
//!
//! Nodes live in the arenas of a [`Program`], which is indexed by their ids and lists. Each operand already has the
//! type that its user needs, up to [`Types::canonical`]. There is no node for reading a variable: an expression that
//! names memory is a place where it is assigned to, and is read anywhere else.

mod declaration;
mod expression;
mod pipeline;
mod statement;

use std::marker::PhantomData;

use diagnostics::Span;
use hlsl_syntax::{Interner, Symbol};
use smallvec::{SmallVec, smallvec};

pub use self::declaration::*;
pub use self::expression::*;
pub use self::pipeline::*;
pub use self::statement::*;
use crate::types::{Numeric, Scalar, TypeId, Types};

crate::ids!(ExprId, StmtId, LocalId, GlobalId, FunctionId, BufferId);

/// A run of ids in a [`Program`]: `program[list]` is a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct List<T> {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) item: PhantomData<T>,
}

#[derive(Clone)]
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

    /// With its namespaces or struct.
    pub fn function_name(&self, id: FunctionId) -> String {
        [self.name(self[id].qualifier), self.name(self[id].name)].concat()
    }

    #[inline]
    pub fn ty(&self, expr: ExprId) -> TypeId {
        self[expr].ty
    }

    #[inline]
    pub fn numeric(&self, expr: ExprId) -> Option<Numeric> {
        self.types.numeric(self.ty(expr))
    }

    /// The variable or resource element that an expression is a part of.
    pub fn root(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Field(base, _)
        | ExprKind::Base(base)
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _) = self[expr].kind
        {
            expr = base;
        }
        expr
    }

    /// The operands of an expression, from left to right.
    pub fn operands(&self, expr: ExprId) -> SmallVec<[ExprId; 4]> {
        use ExprKind::*;
        match self[expr].kind {
            Error | Constant(_) | String(_) | Local(_) | Global(_) | This(_) => smallvec![],
            Field(a, _) | Base(a) | Swizzle(a, _) | BufferContents(a) | Convert(a) | Unary(_, a) => smallvec![a],
            FromHeap { index: a, .. } | Step { place: a, .. } | OutArgument { place: a, .. } => smallvec![a],
            Index(a, b) | ResourceElement(a, b) | Binary(_, a, b) | Assign(a, b) | Comma(a, b) => smallvec![a, b],
            ShortCircuit { left: a, right: b, .. } | CompoundAssign { place: a, value: b, .. } => smallvec![a, b],
            ResourceLevelElement { resource, level, index } => smallvec![resource, level, index],
            Conditional { condition, then, otherwise } => smallvec![condition, then, otherwise],
            Construct(args) | Intrinsic(_, args) => self[args].into(),
            Call { this, args, .. } => this.into_iter().chain(self[args].iter().copied()).collect(),
            Method { object, args, .. } => std::iter::once(object).chain(self[args].iter().copied()).collect(),
        }
    }

    /// The scalar type of an expression that still has a literal type.
    pub(crate) fn literal_scalar(&self, expr: ExprId) -> Option<Scalar> {
        self.numeric(expr).map(|numeric| numeric.scalar).filter(|scalar| scalar.is_literal())
    }

    #[inline]
    pub(crate) fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, ty, span });
        ExprId(self.exprs.len() as u32 - 1)
    }
}
