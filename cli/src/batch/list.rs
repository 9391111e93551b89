//! The list of a batch: the arguments of one compile on each line.

use std::collections::HashMap;

use compiler::{Options, UsageError, limits, split_flags};

use crate::disk::{self, InputFile};
use crate::{outputs, system_names};

pub struct Job {
    /// As `list.txt:7`.
    pub place: String,
    /// The arguments that repeat this compile alone.
    pub command: String,
    pub options: Options,
}

/// Reads the list that `args` name. Their flags go before those of each line. A fault in any line stops the batch
/// before anything is written.
pub fn read(args: &[String]) -> Result<Vec<Job>, UsageError> {
    let file = InputFile::named_by(&Options::parse(args)?)?;
    let list = file.input();
    let is_list = |arg: &&String| *arg == list.name || *arg == "-";
    let mut common = args.to_vec();
    common.remove(args.iter().rposition(|arg| is_list(&arg)).unwrap_or(0));
    let text = compiler::decode(list.bytes);
    if list.bytes.len() > limits::SOURCE_BYTES || text.contains('\0') {
        let limit = limits::SOURCE_BYTES;
        let message =
            format!("'{}' must be text of at most {limit} bytes, in UTF-8 or with a byte-order mark", list.name);
        return Err(UsageError::new(message));
    }
    let mut jobs = Vec::new();
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let place = format!("{}:{number}", list.name);
        let args = [common.clone(), split_flags(line)].concat();
        let options = Options::parse(&args).map_err(|mut error| {
            error.message = format!("{place}: {error}");
            error
        })?;
        jobs.push(Job { place, command: args.iter().map(|arg| quote(arg)).collect::<Vec<_>>().join(" "), options });
    }
    check_outputs(&jobs)?;
    jobs.iter()
        .flat_map(|job| &job.options.inputs)
        .filter(|&path| path != "-")
        .for_each(|path| _ = disk::protect(path));
    Ok(jobs)
}

/// Refuses a list in which one compile would overwrite another's output.
fn check_outputs(jobs: &[Job]) -> Result<(), UsageError> {
    let mut writers = HashMap::new();
    for job in jobs {
        for (_, name) in outputs::requested(&job.options).filter(|&(flag, _)| outputs::is_made(flag, &job.options)) {
            let Ok(path) = system_names::to_path(name).and_then(std::path::absolute) else { continue };
            // A device takes any number of outputs, and a folder any number of PDBs.
            if name == "-" || name.ends_with(['/', '\\']) || path.metadata().is_ok_and(|found| !found.is_file()) {
                continue;
            }
            let resolved = path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?)));
            let path = path.canonicalize().ok().or(resolved).unwrap_or(path);
            if let Some(other) = writers.insert(path, &job.place).filter(|&other| *other != job.place) {
                return Err(UsageError::new(format!("{other} and {} both write '{name}'", job.place)));
            }
        }
    }
    Ok(())
}

/// An argument as a POSIX shell takes it.
fn quote(arg: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=./:,+@".contains(c);
    if !arg.is_empty() && arg.chars().all(is_plain) { arg.into() } else { format!("'{}'", arg.replace('\'', r"'\''")) }
}
