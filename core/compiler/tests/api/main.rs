//! The public API, used as a program would use it.

mod analysis;
mod bindings;
mod builtins;
mod damage;
mod debug_info;
mod debugger;
mod exercise;
mod faults;
mod host_structs;
mod limits;
mod llvm_intrinsics;
mod optimizer;
mod options;
mod pictures;
mod preamble;
mod programs;
mod reflection;
mod rules;
mod run;
mod saved;
mod semantics;
mod stages;
mod trace;
mod typescript;

use compiler::{Input, MemoryFiles, Options, Trace, split_flags};

fn options(flags: &str) -> Options {
    Options::parse(&split_flags(flags)).unwrap()
}

fn input(source: &str) -> Input<'_> {
    Input { name: "shader", bytes: source.as_bytes() }
}

fn trace(flags: &str, source: &str) -> Trace {
    Trace::new(input(source), &options(flags), &mut MemoryFiles::default(), &|| 0.0)
}

/// The index of a stage that must exist.
fn stage(trace: &Trace, id: &str) -> usize {
    let found = trace.find(id);
    assert!(found.exact, "no stage {id}: {}", trace.report().render(compiler::Style::Brief));
    found.index as usize
}

fn last_stage(trace: &Trace) -> usize {
    trace.summary().stages.len() - 1
}
