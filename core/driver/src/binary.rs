//! Containers, in and out.

use diagnostics::Span;
use shader::Shader;
use shader_metadata::Imported;

use crate::{Input, Options, Report};

pub(crate) fn read(input: Input<'_>, report: &mut Report) -> Option<Imported> {
    name_in_messages(input, report);
    report.record(container::read(input.bytes))
}

/// A message with no place names the first source file, so a container is added as one with no text.
fn name_in_messages(input: Input<'_>, report: &mut Report) {
    report.sources.add_file(input.name, "", Span::NONE);
}

/// Applies `-Qstrip_rootsignature`, once the shader has been checked against it. A library keeps those of its entries.
pub fn strip(shader: &mut Shader, options: &Options) {
    if options.strips_root_signature && !shader.settings.target.is_library() {
        shader.root_signatures.clear();
    }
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
