//! LLVM's `lit`, for one test: it runs the `RUN` lines in a shell of its own, whose files exist only in memory.

mod commands;
mod script;
mod shell;

pub use self::commands::Checked;
use self::commands::{Shell, Unsupported};
use self::script::Script;
use crate::json::{CheckStatus, RunLine, TestResult, TestVerdict};
use driver::{Files, Input};

/// Runs a test. `files` gives whatever else its commands read.
pub fn run_test(test: Input<'_>, files: &mut dyn Files) -> TestResult {
    run_and_record(test.name, &diagnostics::decode(test.bytes), files).0
}

/// Also gives what each `FileCheck` was asked.
pub fn run_and_record(name: &str, text: &str, files: &mut dyn Files) -> (TestResult, Vec<Checked>) {
    let script = Script::of(name, text);
    let mut shell = Shell::new(name, text, files);
    let mut checked = Vec::new();
    let mut runs = Vec::new();
    for command in &script.commands {
        let outcome = command.expanded.clone().map_err(Unsupported).and_then(|line| shell.run(&line));
        let record = std::mem::take(&mut shell.record);
        let failed_check = record.checks.iter().find(|check| check.status == CheckStatus::Failed);
        let (verdict, message) = match outcome {
            Ok(None) => (TestVerdict::Passed, None),
            Ok(Some(failure)) if failure.is_filecheck => {
                (TestVerdict::Failed, failed_check.and_then(|check| check.message.clone()).or(Some(failure.message)))
            }
            Ok(Some(failure)) => (TestVerdict::Failed, Some(failure.message)),
            Err(Unsupported(message)) => (TestVerdict::Unsupported, Some(message)),
        };
        let shown = record.checked.iter().map(|checked| &*checked.input).collect::<String>();
        runs.push(RunLine {
            line: command.line,
            command: command.text.clone(),
            verdict,
            message,
            flags: record.flags,
            output: if record.checked.is_empty() { record.printed } else { shown },
            checks: record.checks,
        });
        checked.extend(record.checked);
    }
    let (verdict, message) = conclude(&script, &runs);
    (TestResult { verdict, message: message.map(Into::into), runs }, checked)
}

fn conclude(script: &Script, runs: &[RunLine]) -> (TestVerdict, Option<&'static str>) {
    let has = |verdict| runs.iter().any(|run| run.verdict == verdict);
    match (has(TestVerdict::Failed), script.is_expected_to_fail) {
        _ if runs.is_empty() => (TestVerdict::Failed, Some("the test has no 'RUN:' line")),
        (true, false) => (TestVerdict::Failed, None),
        _ if has(TestVerdict::Unsupported) => (TestVerdict::Unsupported, None),
        (true, true) => (TestVerdict::Passed, Some("it fails, as 'XFAIL:' expects")),
        (false, true) => (TestVerdict::Failed, Some("it passes, but 'XFAIL:' expects it to fail")),
        (false, false) => (TestVerdict::Passed, None),
    }
}
