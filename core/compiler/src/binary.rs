//! Containers, in and out.

use ir::Module;

use crate::{Input, Report};

pub(crate) fn read(input: Input<'_>, report: &mut Report) -> Option<Module> {
    report.record(container::read(input.bytes))
}

pub(crate) fn write(module: &Module, report: &mut Report) -> Option<Vec<u8>> {
    report.record(container::write(module))
}

/// A container as text, as `dxc -dumpbin` prints it.
pub fn disassemble(input: Input<'_>) -> Result<String, Report> {
    let mut report = Report::default();
    report.record(container::disassemble(input.bytes)).ok_or(report)
}
