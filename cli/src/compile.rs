//! `dxilc FILE ...`: a compile with dxc's flags.

use compiler::Options;

use crate::disk::{Disk, InputFile};
use crate::{Outcome, outputs, passes, system_names, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let rounds = take_value(&mut args, "--repeat")?.unwrap_or(1u32);
    let options = Options::parse(&args)?;
    let mut file = InputFile::named_by(&options)?;
    outputs::warn_of_unwritten(&options, &|flag| outputs::is_made(flag, &options));
    for _ in 1..rounds {
        std::hint::black_box(compiler::compile(file.input(), &options, &mut Disk));
        // A pipe can be read only once.
        if options.inputs[0] != "-" && system_names::to_path(&options.inputs[0]).is_ok_and(|path| path.is_file()) {
            file = InputFile::named_by(&options)?;
        }
    }
    let time_trace = passes::report(file.input(), &options)?;
    outputs::write(&compiler::compile(file.input(), &options, &mut Disk), time_trace, &options)
}
