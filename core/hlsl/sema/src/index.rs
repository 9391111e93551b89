//! What each name in a program means, for an editor. It is recorded only on request.
//!
//! A declaration is known by its name where it is written, so all instances of a template share their declarations.

use diagnostics::Span;
use hlsl_syntax::ast::Name;

use crate::hir::Value;
use crate::types::TypeId;

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In the order of checking. A name in a template is here once for each instance.
    pub references: Vec<(Name, Target)>,
    /// Each later declaration of something, with the span of an earlier one's name.
    pub redeclarations: Vec<(Name, Span)>,
    /// The spans of the functions' names, for [`Target::Overloads`].
    pub overload_sets: Vec<Vec<Span>>,
    /// The values of enumerators and of constant locals, by the spans of their names.
    pub constants: Vec<(Span, TypeId, Vec<Value>)>,
    /// What the name of each struct, enum and alias outside functions stands for.
    pub types: Vec<(Span, TypeId)>,
    pub cursor: Option<Name>,
    /// What may stand at the cursor.
    pub completions: Completions,
    /// The names at file scope, if there is a cursor and the checker has not met it.
    pub file_scope: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The span of the declaration's name.
    Declaration(Span),
    /// The functions that a call may mean. Where one is chosen, the name also has a `Declaration`.
    Overloads(u32),
    /// An intrinsic, or a built-in constant or heap.
    Builtin,
    /// A swizzle, a method or a field of this built-in type.
    BuiltinMember(TypeId),
}

/// The names are those of declarations, innermost first. Built-in names are left out.
#[derive(Clone, Debug, Default)]
pub enum Completions {
    /// The cursor was not reached.
    #[default]
    Unknown,
    /// What is in scope.
    Visible(Vec<Name>),
    /// What may follow `::`.
    Qualified(Vec<Name>),
    /// What may follow a value of this type and a `.`.
    Members(TypeId, Vec<Name>),
}
