//! Containers, in and out.

use diagnostics::Span;
use shader::Shader;
use shader_metadata::Imported;

use crate::{Input, Report};

pub(crate) fn read(input: Input<'_>, report: &mut Report) -> Option<Imported> {
    name_in_messages(input, report);
    report.record(container::read(input.bytes))
}

/// A message with no place names the first source file, so a container is added as one with no text.
pub(crate) fn name_in_messages(input: Input<'_>, report: &mut Report) {
    report.sources.add_file(input.name, "", Span::NONE);
}

pub fn write(shader: &Shader, report: &mut Report) -> Option<Vec<u8>> {
    report.record(container::write(&directx::typed_pointers::program_of(shader)))
}

/// A container as text, as `dxc -dumpbin` prints it.
pub fn disassemble(input: Input<'_>) -> Result<String, Report> {
    let mut report = Report::default();
    name_in_messages(input, &mut report);
    report.record(container::disassemble(input.bytes)).ok_or(report)
}
