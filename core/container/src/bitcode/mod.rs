//! LLVM 3.7 bitcode, to and from a module in the DXIL dialect.

mod codes;
mod debug_info;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
