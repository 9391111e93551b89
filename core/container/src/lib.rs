//! LLVM 3.7 bitcode and the DXBC container, both ways.
//!
//! From the bottom: `bitstream` and `dxbc` are the two file formats, `bitcode` and `parts` what they hold, and `derive`
//! fills the parts from a shader.

mod bitcode;
mod bitstream;
mod bytes;
pub mod debug;
mod derive;
mod describe;
mod digest;
mod dxbc;
mod edit;
mod error;
mod listing;
mod parts;
mod read;
mod reflection;

pub use derive::{write, write_root_signature};
pub use describe::{Description, Digest, PartDescription, describe};
pub use edit::{OptionalPart, carry_over, reflection_file};
pub use listing::{annotate, disassemble};
pub use read::{is_binary, read};
