//! Compiles HLSL or LLVM IR to DXIL, and shows every step.
//!
//! [`compile()`] gives a container that Direct3D 12 loads. Nothing here does I/O: includes come from a [`Files`].
//!
//! ```
//! use compiler::{Input, MemoryFiles, Options, Style};
//!
//! let source = b"#include \"colours.hlsli\"\n float4 main() : SV_Target { return RED; }";
//! let mut files = MemoryFiles(vec![("colours.hlsli".into(), "#define RED float4(1, 0, 0, 1)".into())]);
//! let options = Options::parse(&["-T", "ps_6_6"])?;
//! let compiled = compiler::compile(Input { name: "red.hlsl", bytes: source }, &options, &mut files);
//! assert_eq!(compiled.report.render(Style::Plain), "");
//! assert!(compiled.container.is_some_and(|bytes| bytes.starts_with(b"DXBC")));
//! # Ok::<(), compiler::UsageError>(())
//! ```
//!
//! A [`Trace`] does the same, and can then be asked about each stage, or to run it. Its answers are the plain data of
//! [`json`].
//!
//! ```
//! use compiler::{Input, Inputs, MemoryFiles, Options, Trace};
//!
//! let source = b"RWBuffer<uint> Out; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = i + 7; }";
//! let input = Input { name: "count.hlsl", bytes: source };
//! let mut trace = Trace::new(input, &Options::parse(&["-T", "cs_6_6"])?, &mut MemoryFiles::default(), &|| 0.0);
//! let lowered = trace.find("dxil-op-lower").index as usize;
//! assert!(trace.stage(lowered).is_some_and(|stage| stage.ir.contains("@dx.op.bufferStore.i32")));
//! assert_eq!(trace.run(lowered, &Inputs::default(), &mut |_, _| {}).outputs[0].rows[1].value, "8");
//! # Ok::<(), compiler::UsageError>(())
//! ```

pub use diagnostics::{Style, decode, limits};
pub use driver::json::Language;
pub use driver::{
    Compiled, FLAGS, Files, Flag, Input, LlvmTool, MemoryFiles, Options, Pdb, PreambleCache, Report, Status,
    TextEncoding, ToolOptions, ToolOutput, UsageError, compile, disassemble, embedded_sources, run_tool, split_flags,
};
pub use inspect::{Answer, Inputs, Progress, Query, Trace, check_linkage, json, reference};
