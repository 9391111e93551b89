//! DXIL as tables: operations, intrinsics, semantics, flags, targets, kinds of resource, and what each scalar
//! operation computes.

pub mod break_flag;
mod callee;
pub mod eval;
pub mod flags;
pub mod intrinsics;
pub mod llvm37;
pub mod node;
mod numbered;
pub mod ops;
pub mod resource;
pub mod semantic;
pub mod signature;
pub mod target;

pub use callee::reachable;
