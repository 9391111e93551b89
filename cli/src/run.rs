//! `dxilc run`: runs a shader, or checks that every pass keeps its results.

use std::path::Path;

use compiler::json::{Run, RunFault, StageCheck, StageSummary, Verdict};
use compiler::{Inputs, Language, Options, Report, Status, Trace, UsageError};
use serde_json::{Value, json};

use crate::disk::{self, Disk, InputFile};
use crate::pictures::{self, Size};
use crate::{Outcome, console, outputs, take_switch, take_value};

/// What `run` and `debug` start from.
pub struct Session {
    pub trace: Trace,
    pub inputs: Inputs,
    /// The one that `--stage` names.
    pub stage: Option<usize>,
}

impl Session {
    /// Compiles, and reads the inputs. The status is that of errors which have been shown.
    pub fn open(mut args: Vec<String>) -> Result<Result<Session, Status>, UsageError> {
        let inputs_path = take_value::<String>(&mut args, "--inputs")?;
        let stage = take_value::<String>(&mut args, "--stage")?;
        let seed = take_value(&mut args, "--seed")?;
        let size = take_value::<Size>(&mut args, "--size")?;
        let options = Options::parse(&args)?;
        outputs::warn_of_unwritten(&options, &|_| false);
        let file = InputFile::named_by(&options)?;
        // A compiled shader is run as it is, whatever our validator would say of it.
        args.extend((file.input().language() == Language::Container).then(|| "-Vd".into()));
        let inputs = match read_inputs(inputs_path, seed)? {
            Ok(inputs) => size.into_iter().fold(inputs, |inputs, size| inputs.with_picture(size.0)),
            Err(report) => return Ok(Err(console::show(&report))),
        };

        let trace = Trace::new(file.input(), &Options::parse(&args)?, &mut Disk, &|| 0.0);
        let status = console::show(&if trace.can_run() { trace.report().warnings() } else { trace.report().clone() });
        let stage = match &stage {
            None if status == Status::Success => None,
            Some(id) if status == Status::Success || trace.find(id).exact => {
                Some(crate::trace::find_stage(&trace, id)?)
            }
            _ => return Ok(Err(status)),
        };
        Ok(Ok(Session { trace, inputs, stage }))
    }
}

pub fn warn_of_faults(faults: &[RunFault]) {
    for RunFault { code, message, file, line, column, count, .. } in faults {
        let place = if file.is_empty() { "dxilc".into() } else { format!("{file}:{line}:{column}") };
        let others = if *count > 1 { format!(" (the first of {count} times)") } else { String::new() };
        console::print_error(&format!("{place}: warning: {message}{others} [{code}]\n"));
    }
}

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let as_json = take_switch(&mut args, "--json");
    let every_pass = take_switch(&mut args, "--every-pass");
    let folder = take_value::<String>(&mut args, "--pictures")?;
    if every_pass && folder.is_some() {
        return Err(UsageError::new("'--every-pass' only compares, so it takes no '--pictures'"));
    }
    if every_pass && args.iter().any(|arg| arg.split('=').next() == Some("--stage")) {
        return Err(UsageError::new("'--every-pass' runs all stages, so it takes no '--stage'"));
    }
    let Session { mut trace, inputs, stage } = match Session::open(args)? {
        Ok(session) => session,
        Err(status) => return Ok(status),
    };
    let index = stage.unwrap_or(trace.summary().stages.len() - 1);
    if every_pass {
        return check_every_pass(&mut trace, &inputs, as_json);
    }
    let run = match trace.try_run(index, &if as_json { inputs } else { inputs.brief() }, &mut |_, _| {}) {
        Ok(run) => run,
        Err(report) => return Ok(console::show(&report)),
    };
    for row in run.inputs.iter().flat_map(|table| &table.rows) {
        if let Some(refusal) = &row.refusal {
            console::warn(&format!("the value given for '{}' is not used: {refusal}", row.key));
        }
    }
    warn_of_faults(&run.faults);
    if let Some(folder) = folder {
        pictures::write(&run.pictures, &folder)?;
    }
    if !as_json {
        return console::print(to_text(&run).as_bytes());
    }
    for (slot, count) in &run.unlisted {
        console::warn(&format!(
            "{count} scalars of {slot} are past the limit on those listed; bind it to get it whole"
        ));
    }
    console::print(&to_json(&run))
}

/// What `--inputs` and `--seed` ask for. The report is of a file that is malformed.
pub fn read_inputs(path: Option<String>, seed: Option<u64>) -> Result<Result<Inputs, Report>, UsageError> {
    let mut inputs = match &path {
        None => Ok(Inputs::default()),
        Some(path) => Inputs::parse(InputFile::read(path)?.input()),
    };
    if let Some((inputs, path)) = inputs.as_mut().ok().zip(path) {
        let folder = Path::new(&path).parent().unwrap_or(Path::new(""));
        for name in inputs.missing_files() {
            let bytes = disk::read_resource(&folder.join(&name).to_string_lossy())?;
            inputs.add_file(name, bytes);
        }
    }
    Ok(inputs.map(|inputs| seed.into_iter().fold(inputs, Inputs::with_seed)))
}

/// Exits with 1 if a pass changes the results, and with 3 if no stage can be run.
fn check_every_pass(trace: &mut Trace, inputs: &Inputs, as_json: bool) -> Outcome {
    let mut checks = Vec::new();
    trace.check_every_pass(inputs, &mut |_, check| checks.push(check));
    let changed = trace.summary().stages.iter().zip(&checks).filter(|(stage, _)| stage.changed);
    let text: String = if as_json {
        let row = |(stage, check): (&StageSummary, &StageCheck)| json!({ "name": stage.name, "verdict": check.verdict, "detail": check.detail });
        format!("{}\n", json!({ "stages": changed.map(row).collect::<Value>() }))
    } else {
        changed.map(|(stage, check)| format!("{:36}{}\n", stage.name, in_words(check))).collect()
    };
    console::print(text.as_bytes())?;
    let has = |verdict| checks.iter().any(|check| check.verdict == verdict);
    Ok(match (has(Verdict::Different), has(Verdict::Same)) {
        (true, _) => Status::Invalid,
        (false, true) => Status::Success,
        (false, false) => Status::Unsupported,
    })
}

fn in_words(check: &StageCheck) -> String {
    match check.verdict {
        Verdict::Same => "same results".into(),
        Verdict::Different => format!("DIFFERENT: {}", check.detail),
        _ => format!("not run: {}", check.detail),
    }
}

/// Serialises without `json!`, whose copy of a million results would take a hundred megabytes.
fn to_json(run: &Run) -> Vec<u8> {
    let mut json = Vec::new();
    for (opening, map) in [(r#"{"results":"#, &run.results), (r#","types":"#, &run.types)] {
        json.extend_from_slice(opening.as_bytes());
        serde_json::to_writer(&mut json, map).expect("the keys are strings");
    }
    let extras = [("faults", json!(run.faults)), ("printed", json!(run.printed)), ("nonFinite", json!(run.non_finite))];
    for (name, value) in extras {
        if !value.is_null() && value != json!([]) {
            json.extend_from_slice(format!(r#","{name}":{value}"#).as_bytes());
        }
    }
    json.extend_from_slice(b"}\n");
    json
}

fn to_text(run: &Run) -> String {
    let mut text: String = run.printed.iter().map(|text| format!("{}\n", text.trim_end_matches('\n'))).collect();
    for table in &run.outputs {
        let is_bare = table.slot.is_empty() || table.slot == table.name;
        text += &if is_bare { format!("{}\n", table.name) } else { format!("{} ({})\n", table.name, table.slot) };
        text.extend(table.rows.iter().map(|row| format!("  {} = {}\n", row.name, row.value)));
        text.extend((table.omitted > 0).then(|| format!("  and {} more; --json lists them\n", table.omitted)));
    }
    let drawn = run.pictures.iter().filter(|picture| picture.slot.is_empty());
    text.extend(
        drawn.map(|it| format!("{} is a picture of {} by {}; --pictures writes it\n", it.name, it.width, it.height)),
    );
    text
}
