//! HLSL name resolution and type checking: a syntax tree in, a typed tree out.

pub mod attributes;
mod check;
pub mod hir;
pub mod index;
pub mod intrinsics;
pub mod objects;
mod promotion;
pub mod types;
mod value;

pub use check::{BUILTIN_CONSTANTS, CheckedPreamble, Options, check};

/// Declares indexes into arenas.
macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

/// Lets the owner of some arenas be indexed by their ids.
macro_rules! arenas {
    ($owner:ty { $($field:ident: $id:ty => $item:ty),* }) => {$(
        impl std::ops::Index<$id> for $owner {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for $owner {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

use {arenas, ids};

/// The code of the error at each `printf`, which keeps a shader out of a container but not from running.
pub const PRINTF_ERROR: &str = "printf";
