//! `dxilc reduce`: shrinks IR while it still shows a fault.

use std::io::IsTerminal;

use compiler::{Options, UsageError};
use llvm_utils::Goal;
use llvm_utils::json::Reduction;

use crate::disk::{Disk, InputFile};
use crate::{Outcome, console, outputs, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let error = take_value::<String>(&mut args, "--error")?;
    let stage = take_value::<String>(&mut args, "--changed-by")?;
    let inputs_path = take_value(&mut args, "--inputs")?;
    let seed = take_value(&mut args, "--seed")?;
    let output = take_value(&mut args, "-o")?.unwrap_or(String::from("-"));
    let options = Options::parse(&args)?;
    outputs::warn_of_unwritten(&options, &|_| false);
    let file = InputFile::named_by(&options)?;
    let inputs = match crate::run::read_inputs(inputs_path, seed)? {
        Ok(inputs) => inputs,
        Err(report) => return Ok(console::show(&report)),
    };
    let goal = match (&error, &stage) {
        (Some(text), None) => Goal::Error(text),
        (None, Some(stage)) => Goal::ChangedResults { stage, inputs: &inputs },
        _ => return Err(UsageError::new("say what must persist, with either '--error TEXT' or '--changed-by ID'")),
    };
    let is_watched = std::io::stderr().is_terminal();
    let mut progress = |best: &Reduction| {
        if is_watched {
            console::print_error(&format!("{}\x1b[K\r", describe(best)));
        }
    };
    match llvm_utils::reduce(file.input(), &options, &mut Disk, &goal, &mut progress) {
        Ok(best) => {
            console::print_error(&format!("{}\n", describe(&best)));
            outputs::write_one("-o", &output, best.ir.into_bytes())
        }
        Err(report) => Ok(console::show(&report)),
    }
}

fn describe(best: &Reduction) -> String {
    let Reduction { original_instructions, instructions, attempts, .. } = best;
    format!("reduced from {original_instructions} to {instructions} instructions in {attempts} attempts")
}
