//! The files that a compile's flags ask for.

use std::fmt::Write;

use compiler::{Compiled, Input, Options, Report, Status, Style, TextEncoding};

use crate::transaction::Transaction;
use crate::{Outcome, console, depfile, system_names};

/// Each flag that names an output, with its file if it is given.
pub fn requested(options: &Options) -> impl Iterator<Item = (&'static str, &str)> {
    let files = [
        ("-Fo", &options.object_file),
        ("-Fc", &options.listing_file),
        ("-Fh", &options.header_file),
        ("-Fi", &options.preprocessed_file),
        ("-Fe", &options.messages_file),
        ("-MF", &options.dependency_file),
        ("-Fd", &options.pdb_file),
        ("-Frs", &options.root_signature_file),
        ("-Fre", &options.reflection_file),
        ("-Fsh", &options.hash_file),
        ("-getprivate", &options.private_data_file),
        ("-ftime-trace", &options.time_trace_file),
    ];
    files.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
}

/// Whether a compile with these options makes the output that a flag names.
pub fn is_made(flag: &str, options: &Options) -> bool {
    match flag {
        "-Fe" | "-MF" => true,
        // With `-M` it names the rule's target.
        "-Fo" if options.dependencies_only => true,
        "-Fi" => options.preprocess_only && !options.dependencies_only,
        _ => !options.preprocess_only,
    }
}

/// Flags may be copied from a build script to a command that does not write all that they name.
pub fn warn_of_unwritten(options: &Options, is_written: &dyn Fn(&str) -> bool) {
    for (flag, path) in requested(options).filter(|(flag, _)| !is_written(flag)) {
        console::warn(&format!("'{flag} {path}' has no effect: this command does not write that file"));
    }
}

/// The output that goes to standard output when the flags name no file for the result.
fn default_output(options: &Options) -> Option<(&'static str, &'static str)> {
    let is_result = |flag| {
        !matches!(flag, "-Fe" | "-MF" | "-Fd" | "-Fre" | "-Frs" | "-Fsh" | "-ftime-trace") && is_made(flag, options)
    };
    let has_result = requested(options).any(|(flag, _)| is_result(flag));
    let flag = if options.preprocess_only { "-Fi" } else { "-Fc" };
    (!has_result && !options.dependencies_only && options.root_signature_to_verify.is_none()).then_some((flag, "-"))
}

/// Whether something goes to standard output.
pub fn prints(options: &Options) -> bool {
    options.shows_includes || requested(options).chain(default_output(options)).any(|(_, path)| path == "-")
}

/// After a failed compile only the messages are written, so the files of the last good one stay as they were.
pub fn write(compiled: &Compiled, time_trace: Option<String>, options: &Options) -> Outcome {
    let report = &compiled.report;
    if options.shows_includes {
        show_includes(report, options)?;
    }
    if options.messages_file.is_none() {
        console::show(report);
    }
    let container = compiled.container.as_deref();
    let encode = |text: &str| options.encoding.encode(text);
    let mut transaction = Transaction::default();
    for (flag, path) in requested(options).filter(|(flag, _)| is_made(flag, options)).chain(default_output(options)) {
        let contents = match flag {
            "-Fe" if options.encoding == TextEncoding::Utf8 => {
                Some(system_names::to_bytes(&report.render(Style::Plain)))
            }
            "-Fe" => Some(encode(&report.render(Style::Plain))),
            _ if !report.is_ok() => None,
            "-MF" => Some(depfile::rule(options, &report.files_read())?),
            "-Fi" => compiled.preprocessed.as_deref().map(encode),
            "-Fo" => container.map(Vec::from),
            "-Fh" => container.map(|container| encode(&c_array(container, options))),
            "-Fd" => compiled.pdb.as_ref().map(|pdb| pdb.bytes.clone()),
            "-Frs" => compiled.root_signature.clone(),
            "-Fre" => compiled.reflection.clone(),
            "-Fsh" => compiled.hash.clone(),
            "-getprivate" => compiled.private_data.clone(),
            "-ftime-trace" => time_trace.clone().map(String::into_bytes),
            "-Fc" => match container.map(|bytes| compiler::disassemble(Input { name: &options.inputs[0], bytes })) {
                Some(Err(report)) => return Ok(console::show(&report)),
                listing => listing.and_then(Result::ok).as_deref().map(encode),
            },
            _ => unreachable!("'{flag}' is not an output"),
        };
        // In a folder, the PDB is named after the hash.
        let path = compiled.pdb.as_ref().filter(|_| flag == "-Fd").map_or(path, |pdb| &pdb.path);
        transaction.add(flag, path, contents);
    }
    commit(transaction, report, options)
}

/// Prints dxc's lines for `-H`, which build tools parse. They go to standard error if an output takes their place.
fn show_includes(report: &Report, options: &Options) -> Outcome {
    let line = |(index, path)| format!("; Opening file [{path}], stack top [{index}]\n");
    let text: String =
        report.files_read().into_iter().filter(|&path| path != options.inputs[0]).enumerate().map(line).collect();
    if options.preprocess_only || requested(options).any(|(_, path)| path == "-") {
        console::print_error(&text);
        return Ok(Status::Success);
    }
    console::print(&system_names::to_bytes(&text))
}

/// If nothing can be written, the messages that `-Fe` was to get go to standard error.
fn commit(transaction: Transaction, report: &Report, options: &Options) -> Outcome {
    let result = transaction.commit();
    if result.is_err() && options.messages_file.is_some() {
        console::show(report);
    }
    result.map(|()| report.status())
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
