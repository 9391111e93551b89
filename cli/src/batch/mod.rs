//! `dxilc batch`: a list of compiles, on all cores.
//!
//! Threads compile, and the main thread writes their outputs and messages in the list's order.

mod list;
mod progress;
mod shared_files;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use compiler::{Compiled, PreambleCache, Status, UsageError};

use self::list::Job;
use self::progress::Progress;
use self::shared_files::SharedFiles;
use crate::disk::InputFile;
use crate::{Outcome, console, outputs, passes, take_value};

/// The stack size of a main thread, which the limits on nesting assume.
const STACK_BYTES: usize = 8 << 20;

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let threads: Option<NonZero<usize>> = take_value(&mut args, "--jobs")?;
    let threads = threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let jobs = list::read(&args)?;
    let files = SharedFiles::default();
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::sync_channel(threads.min(jobs.len()));
    thread::scope(|scope| {
        for _ in 0..threads.min(jobs.len()) {
            let sender = sender.clone();
            let jobs = &jobs;
            let files = &files;
            let next = &next;
            let work = move || {
                let mut cache = PreambleCache::default();
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(index) else { return };
                    _ = sender.send((index, compile(job, &mut cache, files)));
                }
            };
            let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            spawned.expect("the system can start a thread");
        }
        drop(sender);
        Ok(write_in_order(&jobs, receiver))
    })
}

/// A compile, and the contents of its `-ftime-trace`.
type Finished = Result<(Compiled, Option<String>), UsageError>;

fn compile(job: &Job, cache: &mut PreambleCache, mut files: &SharedFiles) -> Finished {
    let file = InputFile::named_by(&job.options)?;
    let time_trace = passes::report(file.input(), &job.options)?;
    Ok((cache.compile(file.input(), &job.options, &mut files), time_trace))
}

/// Gives the status of the first compile that fails.
fn write_in_order(jobs: &[Job], results: mpsc::Receiver<(usize, Finished)>) -> Status {
    let mut progress = Progress::new(jobs.len());
    let mut early = BTreeMap::new();
    let mut failures = Vec::new();
    let mut written = 0;
    for (index, finished) in results {
        early.insert(index, finished);
        while let Some(finished) = early.remove(&written) {
            failures.extend(Some(write(&jobs[written], finished, &mut progress)).filter(|&it| it != Status::Success));
            written += 1;
            progress.show(written, failures.len());
        }
    }
    progress.clear();
    if !failures.is_empty() {
        console::complain(&format!("{} of {} compiles failed", failures.len(), jobs.len()));
    }
    failures.first().copied().unwrap_or(Status::Success)
}

fn write(job: &Job, finished: Finished, progress: &mut Progress) -> Status {
    let has_messages = finished.as_ref().is_ok_and(|(compiled, _)| !compiled.report.diagnostics.is_empty());
    if has_messages || outputs::prints(&job.options) {
        progress.clear();
    }
    outputs::warn_of_unwritten(&job.options, &|flag| outputs::is_made(flag, &job.options));
    let written = finished.and_then(|(compiled, time_trace)| outputs::write(&compiled, time_trace, &job.options));
    let status = written.unwrap_or_else(|error| {
        progress.clear();
        console::complain(&error.message);
        error.status
    });
    if status != Status::Success {
        console::print_error(&format!("{}: FAILED: dxilc {}\n", job.place, job.command));
    }
    status
}
