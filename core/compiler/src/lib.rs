//! Compiles HLSL or LLVM IR to DXIL, and shows every step.

mod binary;
mod compile;
mod driver;
mod frontend;
mod input;
pub mod json;
mod llvm_tools;
mod options;
mod pipeline;
mod reference;
mod report;
mod suggest;
mod trace;

pub use binary::disassemble;
pub use compile::{Compiled, compile};
pub use diagnostics::Style;
pub use hlsl_syntax::{Files, MemoryFiles};
pub use input::Input;
pub use json::Language;
pub use llvm_tools::{LlvmTool, ToolOptions, ToolOutput, run_tool};
pub use options::{FLAGS, Flag, Options, UsageError, split_flags};
pub use reference::reference;
pub use report::{Report, Status};
pub use trace::{Answer, Inputs, Progress, Query, Trace, check_linkage};
