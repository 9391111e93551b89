//! Containers, in and out.

use diagnostics::Span;
use shader::Shader;
use shader_metadata::Imported;

use crate::json::EmbeddedSources;
use crate::{Input, Options, Report};

pub(crate) fn read(input: Input<'_>, report: &mut Report) -> Option<Imported> {
    name_in_messages(input, report);
    report.record(container::read(input.bytes))
}

/// A message with no place names the first source file, so a container is added as one with no text.
pub(crate) fn name_in_messages(input: Input<'_>, report: &mut Report) {
    report.sources.add_file(input.name, "", Span::NONE);
}

pub fn write(shader: &Shader, options: &Options, report: &mut Report) -> Option<Vec<u8>> {
    let is_wanted = !options.strips_reflection || options.reflection_file.is_some();
    // Reflection that knew nothing of a buffer would report it as empty.
    let declarations = shader.resource_declarations().into_iter().zip(&shader.resources);
    let is_known =
        declarations.filter(|(_, resource)| resource.properties.kind.has_layout()).all(|(it, _)| it.is_some());
    report.record(container::write(&directx::typed_pointers::program_of(shader), is_wanted && is_known))
}

/// A container as text, as `dxc -dumpbin` prints it.
pub fn disassemble(input: Input<'_>) -> Result<String, Report> {
    let mut report = Report::default();
    name_in_messages(input, &mut report);
    report.record(container::disassemble(input.bytes)).ok_or(report)
}

/// The sources and flags in a container's debug information. None if it has none, or cannot be read.
pub fn embedded_sources(bytes: &[u8]) -> Option<EmbeddedSources> {
    let module = container::read(bytes).ok()?.shader.module;
    let strings = |node: &ir::Md| -> Vec<String> {
        let operands = module.md_operands(*node).unwrap_or_default().iter().flatten();
        operands.filter_map(|&operand| module.md_as_str(operand)).map(String::from).collect()
    };
    let nodes = |name: &str| module.named_metadata(name).unwrap_or_default().iter().map(strings);
    let main = nodes("dx.source.mainFileName").flatten().next()?;
    let pairs = nodes("dx.source.contents").filter_map(|pair| <[String; 2]>::try_from(pair).ok());
    let mut files: Vec<(String, String)> = pairs.map(Into::into).collect();
    files.sort_by_key(|(path, _)| *path != main);
    // IR names its source, and may not hold it.
    files.first()?;

    let mut args = Vec::new();
    let mut recorded = nodes("dx.source.args").flatten();
    while let Some(arg) = recorded.next() {
        match arg.strip_prefix(['-', '/']) {
            Some("Fo" | "Fc" | "Fd" | "Fe" | "Fh" | "Fre" | "Frs" | "Fsh") => _ = recorded.next(),
            _ if arg == main => {}
            _ => args.push(arg),
        }
    }
    // A program that calls DXC as a library can give definitions apart from the arguments.
    for define in nodes("dx.source.defines").flatten() {
        let name = define.split('=').next();
        let defines_it = |arg: &String| arg.trim_start_matches("-D").trim_start_matches("/D").split('=').next() == name;
        if !args.iter().any(defines_it) {
            args.extend(["-D".into(), define]);
        }
    }
    (!files.is_empty()).then_some(EmbeddedSources { files, args })
}
