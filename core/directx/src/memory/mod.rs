//! What the passes that rewrite memory accesses have in common.

mod address;
mod merged;
mod objects;
mod types;
mod uses;

pub use address::{Address, Offset, byte_pointer, folded_gep, gep_flags};
pub use merged::separate_merged_pointers;
pub use objects::{InitializerBudget, Object, globals_in_initializers};
pub use types::{MAX_PARTS, contains, fields_between, holds_handles, is_padding, retyped_constant, scalar_count};
pub use uses::{PointerUses, access_of, declared_pointee, in_reverse_block_order};
