//! The syntax tree. Nodes are `Copy`, live in the arenas of an [`Ast`], and are reached as `ast[id]` and `ast[list]`.
//!
//! **Types and values.** HLSL's grammar depends on what a name means: `(a)-b` and `a<b>(c)` have two readings. The
//! parser settles this by tracking, scope by scope, which names are types, templates and values, with
//! [`builtin`](crate::builtin) for the names that nobody declares. It resolves nothing further: a [`Path`] is looked up
//! by the type checker, which must expect an undeclared name, or a value where a type should be.
//!
//! **Height.** Chains of binary operators and ladders of `else if` are flat lists. Nothing else nests deeper than
//! [`NESTING`](diagnostics::limits::NESTING), so the tree can be walked by recursion.
//!
//! **Errors.** An `Error` node stands for text that has been reported already. It should get no further diagnostics.

mod declaration;
mod expression;

use std::marker::PhantomData;
use std::ops::Index;

pub use declaration::*;
use diagnostics::Span;
pub use expression::*;

use crate::Symbol;
use crate::builtin::NumericType;

/// A run of consecutive items in an arena.
#[derive(Debug, PartialEq, Eq)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List { start: 0, len: 0, item: PhantomData };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// All but the first `count` items.
    #[must_use]
    pub fn skip(self, count: usize) -> List<T> {
        List { start: self.start + count as u32, len: self.len - count as u32, item: PhantomData }
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> List<T> {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> List<T> {
        List::EMPTY
    }
}

/// What is stored singly and named by an id.
pub(crate) trait Node {
    type Id;

    fn add_to(self, ast: &mut Ast) -> Self::Id;
}

/// What is stored in lists.
pub(crate) trait Item: Copy {
    fn arena(ast: &mut Ast) -> &mut Vec<Self>;
}

macro_rules! arenas {
    (nodes { $($nodes:ident: $id:ident => $node:ty,)* } lists { $($items:ident: $item:ty,)* }) => {
        #[derive(Clone, Debug, Default)]
        pub struct Ast {
            /// The declarations at file scope, in order.
            pub root: List<DeclId>,
            pub(crate) empty_bodies: Vec<crate::empty_bodies::EmptyBody>,
            $(pub $nodes: Vec<$node>,)*
            $($items: Vec<$item>,)*
        }

        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $id(pub u32);

            impl Index<$id> for Ast {
                type Output = $node;

                #[inline]
                fn index(&self, id: $id) -> &$node {
                    &self.$nodes[id.0 as usize]
                }
            }

            impl Node for $node {
                type Id = $id;

                #[inline]
                fn add_to(self, ast: &mut Ast) -> $id {
                    ast.$nodes.push(self);
                    $id(ast.$nodes.len() as u32 - 1)
                }
            }
        )*

        $(
            impl Index<List<$item>> for Ast {
                type Output = [$item];

                #[inline]
                fn index(&self, list: List<$item>) -> &[$item] {
                    &self.$items[list.start as usize..][..list.len()]
                }
            }

            impl Item for $item {
                #[inline]
                fn arena(ast: &mut Ast) -> &mut Vec<$item> {
                    &mut ast.$items
                }
            }
        )*
    };
}

arenas! {
    nodes {
        exprs: ExprId => Expr,
        stmts: StmtId => Stmt,
        decls: DeclId => Decl,
        types: TypeId => Type,
        paths: PathId => Path,
    }
    lists {
        expr_lists: ExprId,
        stmt_lists: StmtId,
        decl_lists: DeclId,
        type_lists: TypeId,
        operands: Operand,
        branches: Branch,
        segments: Segment,
        template_args: TemplateArg,
        template_params: TemplateParam,
        attributes: Attribute,
        annotations: Annotation,
        enumerators: Enumerator,
        names: Name,
    }
}

impl Ast {
    /// Empty for what is not a template, and for an explicit specialisation.
    pub fn template_params(&self, decl: DeclId) -> &[TemplateParam] {
        &self[self[decl].template.unwrap_or_default()]
    }

    /// Makes the room that most shaders need, since growing an arena copies it.
    pub(crate) fn reserve_for_tokens(&mut self, tokens: usize) {
        self.exprs.reserve(tokens / 2);
        self.stmts.reserve(tokens / 10);
        self.decls.reserve(tokens / 6);
        self.types.reserve(tokens / 6);
        self.paths.reserve(tokens / 8);
        self.expr_lists.reserve(tokens / 6);
        self.stmt_lists.reserve(tokens / 10);
        self.decl_lists.reserve(tokens / 6);
        self.operands.reserve(tokens / 10);
        self.annotations.reserve(tokens / 32);
    }

    #[inline]
    pub(crate) fn add<T: Node>(&mut self, node: T) -> T::Id {
        node.add_to(self)
    }

    #[inline]
    pub(crate) fn add_list<T: Item>(&mut self, items: &[T]) -> List<T> {
        let arena = T::arena(self);
        let start = arena.len() as u32;
        arena.extend_from_slice(items);
        List { start, len: items.len() as u32, item: PhantomData }
    }
}

/// An identifier where it is written. What has no name has [`Symbol::EMPTY`]. An overloaded operator is named by one
/// symbol without spaces, such as `operator+`, `operator[]` or `operator()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// `a`, `a<int>`, `::a` or `a::b<int>::c`.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Whether it starts with `::`.
    pub global: bool,
    /// All segments but the last.
    pub qualifier: List<Segment>,
    pub last: Segment,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub name: Name,
    /// `Some` of an empty list for `<>`.
    pub args: Option<List<TemplateArg>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArg {
    Type(TypeId),
    Value(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: TypeKind,
    /// Those of [`Modifiers::OF_TYPE`], and the `#pragma pack_matrix` in force. An array's are on its innermost element.
    pub modifiers: Modifiers,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind {
    Void,
    /// `float`, `unsigned int`, `uint3`, `half4x4`.
    Numeric(NumericType),
    /// Any other name: the user's, an object such as `Texture2D<float4>`, `vector<float, 3>`, `matrix` or `string`.
    Named(PathId),
    /// The struct or enum defined in this declaration, as in `struct { int a; } b;`. That `Decl` comes earlier in the
    /// same list of declarations.
    Defined(DeclId),
    /// `int a[2][3]` is an array of 2 arrays of 3. `[]` has no size.
    Array {
        element: TypeId,
        size: Option<ExprId>,
    },
    /// `__decltype(a)`.
    Of(ExprId),
    Error,
}

/// `[name(args)]` or `[[namespace::name(args)]]`. DXC ignores letter case in the names of the first kind.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    pub name: Name,
    pub args: List<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Expr(ExprId),
    Decls(List<DeclId>),
    Block(List<StmtId>),
    /// The `if` and each `else if`. The statement's attributes belong to the first branch. An `else [branch] if` is a
    /// statement of its own in `otherwise`.
    If {
        branches: List<Branch>,
        otherwise: Option<StmtId>,
    },
    For {
        init: Option<StmtId>,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// The body is always a `Block`.
    Switch {
        selector: Condition,
        body: StmtId,
    },
    /// A label alone: the statements that it labels follow it in the block.
    Case(ExprId),
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub condition: Condition,
    pub body: StmtId,
    /// From `if` to the closing parenthesis.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// The variable of `if (int a = b)`. `value` is then an expression that names it.
    pub variable: Option<DeclId>,
    pub value: ExprId,
}
