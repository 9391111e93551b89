//! Containers, in and out.

use diagnostics::{Diagnostic, Span};
use ir::Module;

use crate::{Input, Report};

pub(crate) fn read(_input: Input<'_>, report: &mut Report) -> Option<Module> {
    report.record(Err(Diagnostic::unsupported(Span::NONE, "reading containers is not supported")))
}

pub(crate) fn write(_module: &Module, report: &mut Report) -> Option<Vec<u8>> {
    report.record(Err(Diagnostic::unsupported(Span::NONE, "writing containers is not supported")))
}

/// A container as text, as `dxc -dumpbin` prints it.
pub fn disassemble(input: Input<'_>) -> Result<String, Report> {
    let mut report = Report::default();
    read(input, &mut report).map(|module| ir::text::print(&module)).ok_or(report)
}
