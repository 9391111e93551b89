//! `dxilc lit`: runs LLVM's tests, refreshes their checks, or makes one from a stage.

use compiler::{Options, Status, Trace, UsageError};
use llvm_utils::json::{CheckStatus, RunLine, TestResult, TestVerdict};

use crate::disk::{self, Disk, InputFile};
use crate::{Outcome, console, outputs, take_switch, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    if let Some(stage) = take_value::<String>(&mut args, "--from-stage")? {
        return from_stage(&stage, args);
    }
    let updates = take_switch(&mut args, "--update");
    let as_json = take_switch(&mut args, "--json");
    if let Some(flag) = args.iter().find(|arg| arg.starts_with('-') && *arg != "-") {
        return Err(UsageError::new(format!("unknown flag '{flag}'; a test's flags are in its 'RUN:' lines")));
    } else if args.is_empty() {
        return Err(UsageError::new("no input; name a test, or '-' for standard input"));
    }
    let statuses = args.iter().map(|path| if updates { update(path) } else { test(path, as_json) });
    let statuses = statuses.collect::<Result<Vec<Status>, UsageError>>()?;
    Ok([Status::Invalid, Status::Unsupported].into_iter().find(|it| statuses.contains(it)).unwrap_or(Status::Success))
}

fn test(path: &str, as_json: bool) -> Outcome {
    let file = InputFile::read(path)?;
    let result = llvm_utils::run_test(file.input(), &mut Disk);
    let text = if as_json { format!("{}\n", serde_json::json!(result)) } else { describe(file.input().name, &result) };
    console::print(text.as_bytes())?;
    Ok(match result.verdict {
        TestVerdict::Passed => Status::Success,
        TestVerdict::Unsupported => Status::Unsupported,
        _ => Status::Invalid,
    })
}

fn describe(name: &str, result: &TestResult) -> String {
    let label = match result.verdict {
        TestVerdict::Passed => "PASS",
        TestVerdict::Unsupported => "UNSUPPORTED",
        _ => "FAIL",
    };
    let reason = result.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
    let faults =
        result.runs.iter().filter(|run| run.verdict != TestVerdict::Passed && result.verdict != TestVerdict::Passed);
    format!("{}{label}: {name}{reason}\n", faults.map(|run| describe_fault(name, run)).collect::<String>())
}

fn describe_fault(name: &str, run: &RunLine) -> String {
    let mut text = String::new();
    for check in run.checks.iter().filter(|check| check.status == CheckStatus::Failed) {
        let line = if check.line == 0 { run.line } else { check.line };
        text += &format!("{name}:{line}: error: {}\n", check.message.as_deref().unwrap_or_default());
        if let Some(number) = check.output_line {
            let output = run.output.lines().nth(number as usize - 1).unwrap_or("(the end)");
            text += &format!("  at line {number} of the output: {}\n", output.trim());
        }
    }
    let message = run.message.as_ref().filter(|message| !text.contains(*message));
    text.extend(message.map(|message| format!("{name}:{}: error: {message}\n", run.line)));
    format!("{text}  RUN: {}\n", run.command)
}

fn update(path: &str) -> Outcome {
    let file = InputFile::read(path)?;
    if str::from_utf8(file.input().bytes).is_err() {
        return Err(UsageError::new(format!("'{path}' is not UTF-8, so writing it again would change its text")));
    }
    match llvm_utils::update_checks(file.input(), &mut Disk) {
        Ok(updated) => {
            disk::allow_overwriting(path);
            outputs::write_one("--update", path, updated.into_bytes())
        }
        Err(problem) => Ok(report(file.input().name, &problem)),
    }
}

fn from_stage(id: &str, mut args: Vec<String>) -> Outcome {
    let output = take_value(&mut args, "-o")?.unwrap_or(String::from("-"));
    let options = Options::parse(&args)?;
    outputs::warn_of_unwritten(&options, &|_| false);
    let file = InputFile::named_by(&options)?;
    let mut trace = Trace::new(file.input(), &options, &mut Disk, &|| 0.0);
    if !trace.summary().ok && !trace.find(id).exact {
        return Ok(console::show(trace.report()));
    }
    let index = crate::trace::find_stage(&trace, id)?;
    match llvm_utils::test_for_next_pass(&mut trace, index) {
        Ok(test) => outputs::write_one("-o", &output, test.into_bytes()),
        Err(problem) => Ok(report(file.input().name, &problem)),
    }
}

fn report(name: &str, problem: &str) -> Status {
    console::print_error(&format!("{name}: error: {problem}\n"));
    Status::Invalid
}
