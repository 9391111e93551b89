//! The facts of DXIL: operations, intrinsics, resources, signatures and metadata.

mod numbered;
pub mod resource;
pub mod semantic;
pub mod signature;
pub mod target;
