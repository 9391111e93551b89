//! The files that a compile's flags ask for.

use std::fmt::Write;

use compiler::{Compiled, Input, Options, Report, Status, Style};

use crate::transaction::Transaction;
use crate::{Outcome, console, depfile, system_names};

/// Each flag that names an output, with its file if it is given.
fn requested(options: &Options) -> [(&'static str, Option<&str>); 6] {
    [
        ("-Fo", options.object_file.as_deref()),
        ("-Fc", options.listing_file.as_deref()),
        ("-Fh", options.header_file.as_deref()),
        ("-Fi", options.preprocessed_file.as_deref()),
        ("-Fe", options.messages_file.as_deref()),
        ("-MF", options.dependency_file.as_deref()),
    ]
}

/// Flags may be copied from a build script to a command that does not write all that they name.
pub fn warn_of_unwritten(options: &Options, written: &[&str]) {
    for (flag, path) in requested(options) {
        if let Some(path) = path.filter(|_| !written.contains(&flag)) {
            console::warn(&format!("'{flag} {path}' has no effect: this command does not write that file"));
        }
    }
}

/// After a failed compile only the messages are written, so the files of the last good one stay as they were.
pub fn write(compiled: &Compiled, options: &Options) -> Outcome {
    let report = &compiled.report;
    let container = compiled.container.as_deref();
    let mut transaction = Transaction::default();
    match &options.messages_file {
        Some(path) => transaction.add("-Fe", path, Some(system_names::to_bytes(&report.render(Style::Plain)))),
        None => _ = console::show(report),
    }
    if let Some(path) = &options.dependency_file {
        let rule = report.is_ok().then(|| depfile::rule(options, &report.files_read()));
        transaction.add("-MF", path, rule.transpose()?);
    }
    if options.preprocess_only {
        let text = compiled.preprocessed.clone().filter(|_| report.is_ok());
        transaction.add("-Fi", options.preprocessed_file.as_deref().unwrap_or("-"), text.map(String::into_bytes));
        return commit(transaction, report, options);
    }
    if let Some(path) = &options.object_file {
        transaction.add("-Fo", path, container.map(Vec::from));
    }
    if let Some(path) = &options.header_file {
        transaction.add("-Fh", path, container.map(|container| c_array(container, options).into_bytes()));
    }
    let has_no_output = options.object_file.is_none() && options.header_file.is_none();
    if let Some(path) = options.listing_file.as_deref().or(has_no_output.then_some("-")) {
        match container.map(|bytes| compiler::disassemble(Input { name: &options.inputs[0], bytes })).transpose() {
            Ok(listing) => transaction.add("-Fc", path, listing.map(String::into_bytes)),
            Err(report) => return Ok(console::show(&report)),
        }
    }
    commit(transaction, report, options)
}

/// If nothing can be written, the messages that `-Fe` was to get go to standard error.
fn commit(transaction: Transaction, report: &Report, options: &Options) -> Outcome {
    let result = transaction.commit();
    if result.is_err() && options.messages_file.is_some() {
        console::show(report);
    }
    result.map(|()| report.status())
}

pub fn write_listing(container: Input<'_>, path: &str) -> Outcome {
    match compiler::disassemble(container) {
        Ok(text) => write_one("-Fc", path, text.into_bytes()),
        Err(report) => Ok(console::show(&report)),
    }
}

/// For a command that has a single output.
pub fn write_one(flag: &str, path: &str, contents: Vec<u8>) -> Outcome {
    let mut transaction = Transaction::default();
    transaction.add(flag, path, Some(contents));
    transaction.commit().map(|()| Status::Success)
}

fn c_array(container: &[u8], options: &Options) -> String {
    let default_name = || format!("g_{}", options.entry().replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
    let name = options.header_variable.clone().unwrap_or_else(default_name);
    let mut text = format!("const unsigned char {name}[] = {{\n");
    for row in container.chunks(12) {
        text.push(' ');
        row.iter().for_each(|byte| _ = write!(text, " 0x{byte:02x},"));
        text.push('\n');
    }
    text + "};\n"
}
