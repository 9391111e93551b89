//! Standard output and standard error.

use std::io::{ErrorKind, IsTerminal, Write};

use compiler::{Report, Status, Style, UsageError};

use crate::{Outcome, system_names};

fn style() -> Style {
    let is_disabled = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if std::io::stderr().is_terminal() && !is_disabled { Style::Colour } else { Style::Plain }
}

/// A closed pipe is not an error: a reader such as `head` has had all that it wants.
pub fn print(bytes: &[u8]) -> Outcome {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(UsageError::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(Status::Success),
    }
}

pub fn print_error(text: &str) {
    let _ = std::io::stderr().write_all(&system_names::to_bytes(text));
}

pub fn show(report: &Report) -> Status {
    print_error(&report.render(style()));
    report.status()
}

pub fn complain(message: &str) {
    let label = if style() == Style::Colour { "\x1b[1;31merror\x1b[0m" } else { "error" };
    print_error(&format!("dxilc: {label}: {message}\n"));
}

pub fn warn(message: &str) {
    let label = if style() == Style::Colour { "\x1b[1;35mwarning\x1b[0m" } else { "warning" };
    print_error(&format!("dxilc: {label}: {message}\n"));
}
