//! The facts of DXIL: operations, intrinsics, resources, signatures and metadata.

mod callee;
pub mod eval;
pub mod flags;
pub mod intrinsics;
pub mod layout;
pub mod metadata;
mod numbered;
pub mod ops;
pub mod resource;
pub mod semantic;
mod settings;
pub mod shader;
pub mod signature;
pub mod target;

pub use callee::reachable;
pub use settings::{Settings, declared_flags};
