//! Containers, in and out.

use diagnostics::Span;
use dxil::target::{Stage, Target};
use ir::Module;

use crate::{Input, Options, Report};

pub(crate) fn read(input: Input<'_>, report: &mut Report) -> Option<Module> {
    name_in_messages(input, report);
    report.record(container::read(input.bytes))
}

/// A message with no place names the first source file, so a container is added as one with no text.
fn name_in_messages(input: Input<'_>, report: &mut Report) {
    report.sources.add_file(input.name, "", Span::NONE);
}

/// Applies `-Qstrip_rootsignature`, once the shader has been checked against it. A library keeps those of its entries.
pub fn strip(module: &mut Module, options: &Options) {
    if options.strips_root_signature && Target::parse(&module.triple).stage != Some(Stage::Library) {
        module.remove_named_metadata(root_signature::METADATA);
    }
}

pub fn write(module: &Module, report: &mut Report) -> Option<Vec<u8>> {
    report.record(container::write(module))
}

/// A container as text, as `dxc -dumpbin` prints it.
pub fn disassemble(input: Input<'_>) -> Result<String, Report> {
    let mut report = Report::default();
    name_in_messages(input, &mut report);
    report.record(container::disassemble(input.bytes)).ok_or(report)
}
