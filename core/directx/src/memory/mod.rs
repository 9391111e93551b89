//! What the passes that rewrite memory accesses have in common.

mod address;
mod merged;
mod objects;

pub use address::{Address, Offset, byte_pointer, folded_gep};
pub use merged::separate_merged_pointers;
pub use objects::{
    Object, PointerUses, access_of, fields_between, globals_in_initializers, is_padding, stated_pointee,
};
