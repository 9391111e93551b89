//! `dxilc trace`: every stage of a compile.

use std::time::Instant;

use compiler::json::{Severity, Stage};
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
    let indices = match &only {
        Some(id) => find_stage(&trace, id).map(|index| index..index + 1)?,
        None => 0..trace.summary().stages.len(),
    };
    let describe = |index| {
        let mut stage = trace.stage(index)?;
        if let Some(readable) = is_readable.then(|| trace.readable(index, None)).flatten() {
            stage.ir = readable.text;
        }
        Some((index, stage))
    };
    let stages: Vec<(usize, Stage)> = indices.filter_map(describe).collect();
    let text = match &stages[..] {
        _ if as_json => format!("{}\n", to_json(&trace, &stages)),
        [(_, stage)] if only.is_some() => stage.printed.as_ref().unwrap_or(&stage.ir).clone(),
        _ => stages.iter().map(|(_, stage)| to_text(stage)).collect(),
    };
    console::print(text.as_bytes()).and(Ok(status))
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

/// The summary, with all that is known of each stage merged into its row.
fn to_json(trace: &Trace, stages: &[(usize, Stage)]) -> Value {
    let merged = |(index, stage): &(usize, Stage)| {
        let mut row = json!(trace.summary().stages[*index]);
        if let (Value::Object(row), Value::Object(rest)) = (&mut row, json!(stage)) {
            row.extend(rest);
        }
        row
    };
    let mut summary = json!(trace.summary());
    summary["stages"] = stages.iter().map(merged).collect();
    summary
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
