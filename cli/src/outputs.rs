//! The files that a compile's flags ask for.

use std::fmt::Write;

use compiler::{Compiled, Input, Options, Report, Status};

use crate::{Outcome, console, disk};

/// Flags may be copied from a build script to a command that does not write all that they name.
pub fn warn_of_unwritten(options: &Options, written: &[&str]) {
    for (flag, path) in [
        ("-Fo", &options.object_file),
        ("-Fc", &options.listing_file),
        ("-Fh", &options.header_file),
        ("-Fi", &options.preprocessed_file),
        ("-Fe", &options.messages_file),
        ("-MF", &options.dependency_file),
    ] {
        if let Some(path) = path.as_ref().filter(|_| !written.contains(&flag)) {
            console::warn(&format!("'{flag} {path}' has no effect: this command does not write that file"));
        }
    }
}

pub fn write(compiled: &Compiled, options: &Options) -> Outcome {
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

pub fn write_listing(container: Input<'_>, path: &str) -> Outcome {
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
