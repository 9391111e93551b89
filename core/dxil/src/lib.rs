//! The facts of DXIL: operations, intrinsics, resources, signatures and metadata.
