//! What the user gives us, and which language it is in.

use std::borrow::Cow;

use diagnostics::{Diagnostic, FileId, Span, limits};
use dxil::target::Target;
use ir::{Dialect, Module};
use shader::BindingCall;
use shader_metadata::Imported;

use crate::report::USAGE;
use crate::steps::Detail;
use crate::{Language, Report, split_file};

/// A file to compile, as it was saved: UTF-8, UTF-16 with a byte-order mark, or a container.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// For messages, and as the place from which includes are looked up.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl Input<'_> {
    /// Told from the first bytes, then from the name's ending, and last from the text.
    pub fn language(&self) -> Language {
        let ending = self.name.rsplit_once('.').map_or("", |(_, ending)| ending).to_ascii_lowercase();
        match &*ending {
            _ if container::is_binary(self.bytes) => Language::Container,
            "hlsl" | "hlsli" | "fx" => Language::Hlsl,
            "ll" => Language::Ir,
            _ if looks_like_ir(&diagnostics::decode(self.bytes)) => Language::Ir,
            "dxil" | "cso" | "bin" => Language::Container,
            _ => Language::Hlsl,
        }
    }

    /// Decodes the text and adds it to the report's sources.
    #[doc(hidden)]
    pub fn load(&self, report: &mut Report) -> Option<FileId> {
        let text = self.text(report)?;
        Some(report.sources.add_file(self.name, text, Span::NONE))
    }

    fn text(&self, report: &mut Report) -> Option<Cow<'_, str>> {
        if self.bytes.len() > limits::SOURCE_BYTES {
            let message =
                format!("'{}' is past the limit of {} bytes for a source file", self.name, limits::SOURCE_BYTES);
            return report.record(Err(Diagnostic::limit(Span::NONE, message)));
        }
        let text = diagnostics::decode(self.bytes);
        report.record(diagnostics::check_decoded(self.name, &text, Span::NONE))?;
        Some(text)
    }

    /// Reads the text as LLVM IR, and verifies it. `triple` takes the place of its own, and `part` names the only part
    /// of a `split-file` input to read.
    pub(crate) fn parse_ir(
        &self,
        triple: Option<&str>,
        part: Option<&str>,
        detail: Detail,
        report: &mut Report,
    ) -> Option<Imported> {
        if container::is_binary(self.bytes) {
            let message = format!("'{}' is bitcode or a container, and only IR as text can be read here", self.name);
            return report.record(Err(Diagnostic::unsupported(Span::NONE, message)));
        }
        let mut text = self.text(report)?;
        if let Some(name) = part {
            let missing = || Diagnostic::error(USAGE, Span::NONE, format!("the input has no line ';--- {name}'"));
            let part = split_file::parts(&text).into_iter().find(|part| part.name == name);
            let part = report.record(part.ok_or_else(missing))?;
            text = ("\n".repeat(part.skipped_lines) + part.text).into();
        }
        let file = report.sources.add_file(self.name, shader_metadata::uncomment_metadata(&text), Span::NONE);
        let mut empty = Module::new(Dialect::Llvm22);
        if detail == Detail::ContainerOnly {
            empty.discard_local_names();
        }
        let mut module = report.record(ir::text::parse_into(report.sources.file(file), empty))?;
        if let Some(triple) = triple {
            module.triple = Target::normalize(triple);
        }
        report.diagnostics.extend(ir::verify(&module));
        if report.is_ok() {
            report.record(dxil::intrinsics::upgrade(&mut module));
            BindingCall::place_declarations(&mut module);
        }
        report.is_ok().then(|| shader_metadata::import_text(module, report.sources.file(file)))
    }
}

fn looks_like_ir(text: &str) -> bool {
    const OPENINGS: [&str; 5] = ["target triple", "target datalayout", "; ModuleID", "source_filename", "!dx."];
    text.split(['\n', '\r'])
        .map(|line| line.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || c == ':'))
        .any(|line| {
            let is_function = (line.starts_with("define ") || line.starts_with("declare ")) && line.contains('@');
            is_function || OPENINGS.iter().any(|opening| line.starts_with(opening))
        })
}
