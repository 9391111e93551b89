//! `dxilc trace`: every stage of a compile.

use std::time::Instant;

use compiler::json::{Severity, Stage, StageSummary};
use compiler::{Options, Trace, UsageError};
use serde_json::{Value, json};

use crate::disk::{Disk, InputFile};
use crate::{Outcome, console, outputs, take_switch, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let as_json = take_switch(&mut args, "--json");
    let is_readable = take_switch(&mut args, "--readable");
    let only = take_value::<String>(&mut args, "--stage")?;
    let options = Options::parse(&args)?;
    outputs::warn_of_unwritten(&options, &|_| false);
    let began = Instant::now();
    let clock = || began.elapsed().as_secs_f64() * 1e3;
    let mut trace = Trace::new(InputFile::named_by(&options)?.input(), &options, &mut Disk, &clock);
    let status = console::show(trace.report());
    let only = only.map(|id| find_stage(&trace, &id)).transpose()?;
    let mut printed = if as_json { console::print(json_opening(&trace).as_bytes()) } else { Ok(status) };
    let mut separator = "";
    // All stages together can be a hundred times the size of one, so each is printed as it is made.
    let mut print = |trace: &mut Trace, index: usize| {
        let Some(mut stage) = trace.stage(index) else { return };
        if let Some(readable) = is_readable.then(|| trace.readable(index, None)).flatten() {
            stage.ir = readable.text;
        }
        let text = match only {
            _ if as_json => {
                format!("{}{}", std::mem::replace(&mut separator, ","), merged(&trace.summary().stages[index], &stage))
            }
            Some(_) => stage.printed.unwrap_or(stage.ir),
            None => to_text(&stage),
        };
        printed = printed.clone().and_then(|_| console::print(text.as_bytes()));
    };
    match only {
        Some(index) => print(&mut trace, index),
        None => trace.visit_stages(&mut print),
    }
    printed.and_then(|_| console::print(if as_json { b"]}\n" } else { b"" })).and(Ok(status))
}

/// Compiles the one file that the arguments name, for a command that writes no output file.
pub fn open(args: &[String]) -> Result<Trace, UsageError> {
    let options = Options::parse(args)?;
    outputs::warn_of_unwritten(&options, &|_| false);
    Ok(Trace::new(InputFile::named_by(&options)?.input(), &options, &mut Disk, &|| 0.0))
}

pub fn find_stage(trace: &Trace, id: &str) -> Result<usize, UsageError> {
    let stages = &trace.summary().stages;
    stages.iter().position(|stage| stage.name == id).ok_or_else(|| {
        let names: Vec<&str> = stages.iter().map(|stage| &*stage.name).collect();
        UsageError::new(format!("this compile has no stage named '{id}'; it has {}", names.join(", ")))
    })
}

/// The summary as JSON, up to the bracket that opens its stages.
fn json_opening(trace: &Trace) -> String {
    let Value::Object(mut fields) = json!(trace.summary()) else { unreachable!("a summary is a struct") };
    fields.remove("stages");
    let fields: String = fields.iter().map(|(name, value)| format!("{}:{value},", json!(name))).collect();
    format!("{{{fields}\"stages\":[")
}

/// A stage's row of the summary, with all that is known of the stage.
fn merged(row: &StageSummary, stage: &Stage) -> Value {
    let mut row = json!(row);
    if let (Value::Object(row), Value::Object(rest)) = (&mut row, json!(stage)) {
        row.extend(rest);
    }
    row
}

fn to_text(stage: &Stage) -> String {
    let mut text = format!("; *** {}{} ***\n", stage.name, if stage.changed { "" } else { " (no change)" });
    for finding in
        stage.diagnostics.iter().filter(|finding| stage.changed || finding.first_stage.as_ref() == Some(&stage.name))
    {
        let severity = if finding.severity == Severity::Error { "error" } else { "warning" };
        let line = finding.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        let message = finding.message.trim_end().replace('\n', " ");
        text += &format!("; {}{severity}{line}: {message}\n", if finding.provisional { "provisional " } else { "" });
    }
    text.extend(stage.printed.as_deref());
    if stage.changed {
        for resource in stage.metadata.iter().flat_map(|metadata| &metadata.resources) {
            text += &format!(
                "; resource {:?}: {} at {}, space {}\n",
                resource.name, resource.kind, resource.slot, resource.space
            );
        }
        text += &stage.ir;
        text += "\n";
    }
    text
}
