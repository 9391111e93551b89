//! `dxilc debug`: prints one thread's way through the source.

use std::str::FromStr;

use compiler::json::{Culprit, DebugStep, Language, Recording};
use compiler::{Status, UsageError, limits};
use serde_json::json;

use crate::run::{self, Session};
use crate::{Outcome, console, take_switch, take_value};

/// `X,Y,Z`, where Y and Z may be left out.
struct Thread([u32; 3]);

impl FromStr for Thread {
    type Err = ();

    fn from_str(text: &str) -> Result<Thread, ()> {
        let mut thread = [0; 3];
        for (axis, number) in text.split(',').enumerate() {
            *thread.get_mut(axis).ok_or(())? = number.trim().parse().map_err(|_| ())?;
        }
        Ok(Thread(thread))
    }
}

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let as_json = take_switch(&mut args, "--json");
    let Thread(thread) = take_value(&mut args, "--thread")?
        .ok_or_else(|| UsageError::new("'debug' needs '--thread X,Y,Z': SV_DispatchThreadID, a pixel or a vertex"))?;
    let Session { mut trace, inputs, stage } = match Session::open(args)? {
        Ok(session) => session,
        Err(status) => return Ok(status),
    };
    let (recording, report) = trace.try_debug(stage, &inputs, thread);
    if recording.steps.is_empty() && !report.is_ok() {
        return Ok(console::show(&report));
    }
    if recording.steps.is_empty() && trace.summary().language == Language::Container && !trace.has_debug_info() {
        console::complain("this container has no debug information; compile it with -Zi -Qembed_debug");
        return Ok(Status::Unsupported);
    }
    console::print(&if as_json { to_json(&recording, stage.is_some()) } else { to_text(&recording).into_bytes() })?;
    run::warn_of_faults(&recording.faults);
    if recording.truncated && report.is_ok() {
        console::complain(&format!(
            "the rest was not recorded: a thread is limited to {} steps, {} instructions and {} changed scalars",
            limits::DEBUG_STEPS,
            limits::DEBUG_INSTRUCTIONS,
            limits::DEBUG_VALUES
        ));
        return Ok(Status::Unsupported);
    }
    Ok(console::show(&report))
}

/// Written by hand, since a `serde_json::Value` would sort the variables and their members by name.
fn to_json(recording: &Recording, has_instructions: bool) -> Vec<u8> {
    let text = |value: Result<String, serde_json::Error>| value.expect("the keys are strings");
    let entries: Vec<String> = recording
        .values
        .iter()
        .map(|it| format!("{}:{}", json!(it.name), text(serde_json::to_string(&it.value))))
        .collect();
    let object = |indices: &[u32]| indices.iter().map(|&index| &*entries[index as usize]).collect::<Vec<_>>().join(",");
    let step = |(index, step): (usize, &DebugStep)| {
        let DebugStep { line, column, depth, visit, .. } = step;
        let instructions = match has_instructions {
            true => format!(r#","instructions":{}"#, json!(instructions_of(recording, index))),
            false => String::new(),
        };
        format!(
            r#"{{"file":{},"line":{line},"column":{column},"function":{},"depth":{depth},"caller":{},"visit":{visit},"variables":{{{}}},"assigned":{{{}}}{instructions}}}"#,
            json!(step.file),
            json!(step.function),
            json!(step.caller),
            object(&step.variables),
            object(&step.assigned),
        )
    };
    let steps: Vec<String> = recording.steps.iter().enumerate().map(step).collect();
    let Recording { printed, first_nan, first_infinity, faults, .. } = recording;
    let rest = json!({ "printed": printed, "firstNaN": first_nan, "firstInfinity": first_infinity, "faults": faults });
    format!("{{\"steps\":[{}],{}\n", steps.join(","), &rest.to_string()[1..]).into_bytes()
}

fn instructions_of(recording: &Recording, step: usize) -> &[compiler::json::InstructionValue] {
    let first = |step: usize| {
        recording.steps.get(step).map_or(recording.instructions.len(), |it| it.first_instruction as usize)
    };
    &recording.instructions[if step == 0 { 0 } else { first(step) }..first(step + 1)]
}

/// A function's first step lists its variables, and each step what it changed.
fn to_text(recording: &Recording) -> String {
    let list = |indices: &[u32]| {
        let values = indices.iter().map(|&index| &recording.values[index as usize]);
        values.map(|value| format!("{} = {}", value.name, value.text)).collect::<Vec<_>>().join(", ")
    };
    let mut text = String::new();
    let mut previous: Option<&DebugStep> = None;
    for (index, step) in recording.steps.iter().enumerate() {
        let indent = "  ".repeat(step.depth as usize);
        if previous
            .is_none_or(|it| it.depth <= step.depth && (it.caller, &it.function) != (step.caller, &step.function))
        {
            text += &format!("{indent}{}({}) in {}\n", step.function, list(&step.variables), step.file);
        }
        let changes = if step.assigned.is_empty() { String::new() } else { format!("  // {}", list(&step.assigned)) };
        text += &format!("{indent}{:4}  {}{changes}\n", step.line, step.text);
        let printed_by_end =
            recording.steps.get(index + 1).map_or(recording.printed.len(), |next| next.printed as usize);
        for printed in &recording.printed[step.printed as usize..printed_by_end] {
            text += &format!("{indent}      printed: {}\n", printed.trim_end_matches('\n'));
        }
        previous = Some(step);
    }
    for (noun, culprit) in [("NaN", &recording.first_nan), ("infinity", &recording.first_infinity)] {
        if let Some(Culprit { file, line, column, operation, .. }) = culprit {
            text += &format!("{file}:{line}:{column}: the first {noun}: {operation}\n");
        }
    }
    text
}
