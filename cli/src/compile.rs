//! `dxilc FILE ...`: a compile with dxc's flags.

use std::path::Path;

use compiler::{Options, Status, Style};

use crate::disk::{self, Disk, InputFile};
use crate::{Outcome, console, outputs, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let rounds = take_value(&mut args, "--repeat")?.unwrap_or(1u32);
    let options = Options::parse(&args)?;
    let mut file = InputFile::named_by(&options)?;
    if options.dump_binary {
        outputs::warn_of_unwritten(&options, &["-Fc"]);
        return outputs::write_listing(file.input(), options.listing_file.as_deref().unwrap_or("-"));
    }
    let written: &[&str] =
        if options.preprocess_only { &["-Fi", "-Fe", "-MF"] } else { &["-Fo", "-Fc", "-Fh", "-Fe", "-MF"] };
    outputs::warn_of_unwritten(&options, written);
    for _ in 1..rounds {
        std::hint::black_box(compiler::compile(file.input(), &options, &mut Disk));
        // A pipe can be read only once.
        if Path::new(&options.inputs[0]).is_file() {
            file = InputFile::named_by(&options)?;
        }
    }
    let compiled = compiler::compile(file.input(), &options, &mut Disk);
    match &options.messages_file {
        Some(path) => disk::write(path, compiled.report.render(Style::Plain).as_bytes())?,
        None => _ = console::show(&compiled.report),
    }
    // Nothing else is written after a failure, so the files of the last good compile stay as they were.
    match compiled.report.status() {
        Status::Success => outputs::write(&compiled, &options),
        failure => Ok(failure),
    }
}
