//! `dxilc opt` and `dxilc llc`.

use compiler::{LlvmTool, ToolOptions};

use crate::disk::InputFile;
use crate::{Outcome, console, outputs};

pub fn run(tool: LlvmTool, args: &[String]) -> Outcome {
    let options = ToolOptions::parse(tool, args)?;
    let result = compiler::run_tool(InputFile::read(&options.input)?.input(), &options);
    console::print_error(&result.printed);
    let status = console::show(&result.report);
    if let Some(output) = result.output {
        outputs::write_one("-o", &options.output, output)?;
    }
    Ok(status)
}
