//! LLVM IR: model, editing, text, verifier and control-flow analyses.
//!
//! A [`Module`] is a set of flat arenas, and everything in it is named by a `Copy` id that is never reused. Its fields
//! are private: each change goes through a method that keeps use lists, names and origins right, and new instructions
//! come only from a [`Builder`], which knows where in the source they are from.

mod attributes;
mod builder;
pub mod cfg;
mod complexity;
mod constants;
pub mod debug;
mod edit;
mod global;
mod ids;
mod indexed;
mod inst;
mod layout;
mod metadata;
mod module;
mod names;
mod pass;
mod pool;
mod query;
pub mod text;
mod types;
mod verify;
mod view;

pub use attributes::{Attr, AttrList, AttrSet, AttrSlot, Effects};
pub use builder::{Builder, Position};
pub use complexity::check_complexity;
pub use constants::{Constant, round_to_half};
pub use global::{GlobalProps, Linkage, UnnamedAddr, Visibility};
pub use ids::{
    Arg, Block, Const, Func, Global, Inst, Md, Scope, SourceType, StructId, Symbol, Type, Use, Value, Variable,
};
pub use indexed::Indexed;
pub use inst::{Align, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Opcode, Ordering, Origin, RmwOp};
pub use layout::{DEFAULT_DATA_LAYOUT, Layout};
pub use metadata::{Field, Metadata, NamedMetadata};
pub use module::{Dialect, Module};
pub use names::{bytes_of_name, name_of_bytes};
pub use pass::Pass;
pub use pool::List;
pub use query::Walk;
pub use types::TypeData;
pub use verify::verify;
pub use view::View;
