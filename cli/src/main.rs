//! `dxilc`, the command line of DXIL Playground.

mod batch;
mod check;
mod compile;
mod console;
mod cost;
mod debug;
mod depfile;
mod diff;
mod disk;
mod help;
mod lit;
mod llvm_tools;
mod lsp;
mod outputs;
mod passes;
mod pictures;
mod reduce;
mod reflect;
mod run;
mod system_names;
mod trace;
mod transaction;

use std::process::ExitCode;

use compiler::{LlvmTool, Status, UsageError};

/// A compile makes thousands of small allocations, and the system's allocator would take a tenth of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A command's exit status, or an error in its arguments or files.
type Outcome = Result<Status, UsageError>;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args_os().skip(1).map(|arg| system_names::to_text(&arg)).collect();
    let status = dispatch(&args).unwrap_or_else(|error| {
        console::complain(&error.message);
        error.status
    });
    ExitCode::from(status as u8)
}

fn dispatch(args: &[String]) -> Outcome {
    let has = |names: &[&str]| args.iter().any(|arg| names.contains(&&**arg));
    match args.split_first().map(|(first, rest)| (&**first, rest)) {
        None => Err(UsageError::new("no input; 'dxilc --help' shows how to give one")),
        _ if has(&["--help", "-help", "/help", "--help-hidden", "-h", "-?", "/?"]) => {
            console::print(help::text().as_bytes())
        }
        _ if has(&["--version", "-version", "/version"]) => console::print(help::VERSION.as_bytes()),
        Some(("opt", rest)) => llvm_tools::run(LlvmTool::Opt, rest),
        Some(("llc", rest)) => llvm_tools::run(LlvmTool::Llc, rest),
        Some(("batch", rest)) => batch::run(rest),
        Some(("check", rest)) => check::run(rest),
        Some(("cost", rest)) => cost::run(rest),
        Some(("debug", rest)) => debug::run(rest),
        Some(("diff", rest)) => diff::run(rest),
        Some(("lit", rest)) => lit::run(rest),
        Some(("lsp", rest)) => lsp::run(rest),
        Some(("reduce", rest)) => reduce::run(rest),
        Some(("reflect", rest)) => reflect::run(rest),
        Some(("run", rest)) => run::run(rest),
        Some(("trace", rest)) => trace::run(rest),
        Some(_) => compile::run(args),
    }
}

/// Removes `--name` from the arguments, and tells whether it was there.
fn take_switch(args: &mut Vec<String>, name: &str) -> bool {
    args.extract_if(.., |arg| arg == name).count() > 0
}

/// Removes `--name VALUE` or `--name=VALUE` from the arguments, and gives the value.
fn take_value<T: std::str::FromStr>(args: &mut Vec<String>, name: &str) -> Result<Option<T>, UsageError> {
    let Some(at) = args.iter().position(|arg| arg.split('=').next() == Some(name)) else { return Ok(None) };
    let value = match args.remove(at).split_once('=') {
        Some((_, value)) => value.to_owned(),
        None if at < args.len() => args.remove(at),
        None => return Err(UsageError::new(format!("'{name}' needs a value"))),
    };
    value.parse().map(Some).map_err(|_| UsageError::new(format!("'{value}' is not a valid value for '{name}'")))
}
