//! A compile that keeps nothing but its result.

use diagnostics::{Diagnostic, Span};
use ir::Dialect;

use crate::report::USAGE;
use crate::steps::{self, Detail};
use crate::{Files, Input, Options, Pdb, PreambleCache, Report, binary, debug_info, parts};

/// What [`compile()`] gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    pub report: Report,
    /// The signed container, unless there are errors or `-P` is given.
    pub container: Option<Vec<u8>>,
    /// What `-Fd` asks for.
    pub pdb: Option<Pdb>,
    /// The text that `-P` asks for.
    pub preprocessed: Option<String>,
    /// A container with only the root signature, for `-Frs`.
    pub root_signature: Option<Vec<u8>>,
    /// The parts that reflection reads, for `-Fre`.
    pub reflection: Option<Vec<u8>>,
    /// The contents of the `HASH` part, for `-Fsh`.
    pub hash: Option<Vec<u8>>,
    /// The contents of the `PRIV` part, for `-getprivate`.
    pub private_data: Option<Vec<u8>>,
}

/// Compiles HLSL or LLVM IR to a container. DXIL, as text or in a container, is validated and written again.
///
/// With `-dumpbin` the input is taken as the container, and only the flags that edit or extract parts apply.
pub fn compile(input: Input<'_>, options: &Options, files: &mut dyn Files) -> Compiled {
    PreambleCache::default().compile(input, options, files)
}

impl PreambleCache {
    /// Does what [`compile()`] does, but not again for headers that have not changed.
    pub fn compile(&mut self, input: Input<'_>, options: &Options, files: &mut dyn Files) -> Compiled {
        let mut compiled =
            if options.dump_binary { take_as_it_is(input) } else { translate(input, options, files, self) };
        if let Some(container) = compiled.container.take() {
            parts::finish(container, options, files, &mut compiled);
        }
        limit_errors(&mut compiled.report, options.error_limit);
        compiled
    }
}

fn take_as_it_is(input: Input<'_>) -> Compiled {
    let mut report = Report::default();
    binary::name_in_messages(input, &mut report);
    // Bare bitcode has no parts, but can be disassembled.
    let is_readable = container::is_binary(input.bytes) || report.record(container::describe(input.bytes)).is_some();
    Compiled { container: is_readable.then(|| input.bytes.into()), report, ..Compiled::default() }
}

/// Applies `-ferror-limit`.
fn limit_errors(report: &mut Report, limit: usize) {
    let mut errors = report.diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.is_error());
    if let Some((first_hidden, _)) = errors.nth(limit).filter(|_| limit > 0) {
        let message =
            format!("too many errors; '-ferror-limit' hides {} more", report.diagnostics.error_count() - limit);
        report.diagnostics.truncate(first_hidden);
        report.diagnostics.push(Diagnostic::error("error-limit", Span::NONE, message));
    }
}

fn translate(input: Input<'_>, options: &Options, files: &mut dyn Files, cache: &mut PreambleCache) -> Compiled {
    let mut report = Report::default();
    let start = steps::start_with(input, options, files, cache, Detail::ContainerOnly, &mut report);
    let judged = report.diagnostics.len();
    let mut pdb = None;
    let container = start.shader.and_then(|mut shader| {
        shader.module.discard_local_names();
        shader_metadata::import_debug_info(&mut shader.module);
        let steps = steps::plan(&shader.module, options, &mut report);
        steps::run_steps(&steps, &mut shader, &mut report);
        if report.is_ok() && shader.module.dialect() != Dialect::Dxil37 {
            let message = "without 'dxil-typed-pointers' these passes make no container; 'dxilc trace' shows their IR";
            report.diagnostics.push(Diagnostic::error(USAGE, Span::NONE, message));
        }
        let bytes = report.is_ok().then(|| binary::write(&shader, options, &mut report))??;
        let bytes = report.record(container::carry_over(input.bytes, bytes))?;
        let container;
        (container, pdb) = report.record(debug_info::attach(bytes, &shader, &report.sources, options))?;
        Some(container)
    });
    steps::apply_warning_flags(options, judged, &mut report);
    let container = container.or(start.container).filter(|_| report.is_ok());
    Compiled {
        pdb: pdb.filter(|_| container.is_some()),
        container,
        preprocessed: start.preprocessed.map(|tokens| tokens.print(&report.sources, true).text),
        report,
        ..Compiled::default()
    }
}
