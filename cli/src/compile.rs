//! `dxilc FILE ...`: a compile with dxc's flags.

use std::fmt::Write;
use std::path::Path;

use compiler::{Compiled, Input, Options, Report, Status, Style};

use crate::disk::{self, Disk, InputFile};
use crate::{Outcome, console, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let rounds = take_value(&mut args, "--repeat")?.unwrap_or(1u32);
    let options = Options::parse(&args)?;
    let mut file = InputFile::named_by(&options)?;
    if options.dump_binary {
        return write_listing(file.input(), options.listing_file.as_deref().unwrap_or("-"));
    }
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
        Status::Success => write_outputs(&compiled, &options),
        failure => Ok(failure),
    }
}

fn write_outputs(compiled: &Compiled, options: &Options) -> Outcome {
    if let Some(path) = &options.dependency_file {
        disk::write(path, make_rule(&compiled.report, options).as_bytes())?;
    }
    if let Some(text) = &compiled.preprocessed {
        disk::write(options.preprocessed_file.as_deref().unwrap_or("-"), text.as_bytes())?;
    }
    let Some(container) = &compiled.container else { return Ok(Status::Success) };
    if let Some(path) = &options.object_file {
        disk::write(path, container)?;
    }
    if let Some(path) = &options.header_file {
        disk::write(path, c_array(container, options).as_bytes())?;
    }
    let has_no_output = options.object_file.is_none() && options.header_file.is_none();
    match options.listing_file.as_deref().or(has_no_output.then_some("-")) {
        Some(path) => write_listing(Input { name: &options.inputs[0], bytes: container }, path),
        None => Ok(Status::Success),
    }
}

fn write_listing(container: Input<'_>, path: &str) -> Outcome {
    match compiler::disassemble(container) {
        Ok(text) => disk::write(path, text.as_bytes()).map(|()| Status::Success),
        Err(report) => Ok(console::show(&report)),
    }
}

fn make_rule(report: &Report, options: &Options) -> String {
    let escape = |path: &str| path.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let target = options.object_file.as_ref().or(options.header_file.as_ref()).unwrap_or(&options.inputs[0]);
    let sources: Vec<String> = report.files_read().into_iter().map(escape).collect();
    format!("{}: {}\n", escape(target), sources.join(" \\\n  "))
}

fn c_array(container: &[u8], options: &Options) -> String {
    let name = options.header_variable.clone().unwrap_or_else(|| format!("g_{}", options.entry()));
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut text = format!("const unsigned char {name}[] = {{\n");
    for row in container.chunks(12) {
        text.push(' ');
        row.iter().for_each(|byte| _ = write!(text, " 0x{byte:02x},"));
        text.push('\n');
    }
    text + "};\n"
}
