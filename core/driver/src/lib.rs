//! The flags, the pipeline of passes, and a whole compile.

pub mod binary;
mod compile;
pub mod debug_info;
pub mod editor;
mod encoding;
mod former_stages;
pub mod frontend;
mod input;
pub mod json;
mod llvm_tools;
mod options;
pub mod parts;
pub mod pass_list;
pub mod pipeline;
pub mod preamble;
mod report;
pub mod split_file;
pub mod steps;
mod suggest;
mod usage;

pub use binary::{disassemble, embedded_sources};
pub use compile::{Compiled, compile};
pub use debug_info::Pdb;
pub use encoding::TextEncoding;
pub use former_stages::nearest_step;
#[doc(hidden)]
pub use hlsl_codegen::Stepping;
pub use hlsl_syntax::{Files, MemoryFiles};
pub use input::Input;
use json::Language;
pub use llvm_tools::{LlvmTool, ToolOptions, ToolOutput, run_tool};
pub use options::{FLAGS, Flag, Options, split_flags};
pub use preamble::PreambleCache;
pub use report::{Report, Status};
pub use usage::UsageError;
