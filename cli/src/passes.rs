//! The flags that report on a compile's passes: `-print-after` and its kin, `-ftime-report` and `-ftime-trace`.
//!
//! They are answered from a trace, so a compile without them pays nothing.

use std::time::Instant;

use compiler::json::StageSummary;
use compiler::{Input, Options, Trace, UsageError};
use serde_json::{Value, json};

use crate::console;
use crate::disk::Disk;

/// Prints the IR and the times that the flags ask for. Returns the contents of the file of `-ftime-trace`.
pub fn report(input: Input<'_>, options: &Options) -> Result<Option<String>, UsageError> {
    let selections = [("Before", &options.print_before, 1), ("After", &options.print_after, 0)];
    if selections.iter().all(|row| row.1.is_empty()) && !options.time_report && options.time_trace_file.is_none() {
        return Ok(None);
    }
    let start = Instant::now();
    let mut trace = Trace::new(input, options, &mut Disk, &|| start.elapsed().as_secs_f64() * 1e3);
    let stages = trace.summary().stages.clone();
    // A pass's name selects each of its runs, and a stage's id only one.
    let selects = |name: &str, id: &str| name == "*" || name == id || Some(name) == id.split('.').next();
    for name in selections.iter().flat_map(|row| row.1).filter(|_| trace.report().is_ok()) {
        if !stages.iter().any(|stage| selects(name, &stage.name)) {
            crate::trace::find_stage(&trace, name)?;
        }
    }
    for (index, stage) in stages.iter().enumerate() {
        for (when, names, back) in selections {
            if names.iter().any(|name| selects(name, &stage.name))
                && let Some(shown) = index.checked_sub(back).and_then(|index| trace.stage(index))
            {
                console::print_error(&format!("; *** IR Dump {when} {} ***\n{}\n", stage.name, shown.ir));
            }
        }
    }
    if options.time_report {
        console::print_error(&time_report(&stages));
    }
    Ok(options.time_trace_file.as_ref().map(|_| time_trace(&stages)))
}

fn time_report(stages: &[StageSummary]) -> String {
    let total: f64 = stages.iter().map(|stage| stage.milliseconds).sum();
    let mut rows: Vec<(&str, f64)> = stages.iter().map(|stage| (&*stage.name, stage.milliseconds)).collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    rows.push(("total", total));
    rows.iter().map(|(name, time)| format!("{time:10.3} ms {:5.1}%  {name}\n", 100.0 * time / total)).collect()
}

/// In Chrome's Trace Event format, which counts microseconds.
fn time_trace(stages: &[StageSummary]) -> String {
    let mut end = 0.0;
    let event = |stage: &StageSummary| {
        let start = end;
        end += stage.milliseconds * 1e3;
        json!({ "name": stage.name, "ph": "X", "pid": 1, "tid": 1, "ts": start, "dur": end - start })
    };
    format!("{}\n", json!({ "traceEvents": stages.iter().map(event).collect::<Value>() }))
}
