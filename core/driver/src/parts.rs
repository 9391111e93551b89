//! The flags that add, remove and extract parts of a finished container, whether it was compiled or given.

use container::OptionalPart::{self, *};
use diagnostics::{Diagnostic, Span};

use crate::report::USAGE;
use crate::{Compiled, Files, Input, Options, Report};

/// Applies `-Qstrip_rootsignature` and its kin. The shader has been checked against its root signature by now.
pub fn strip(mut bytes: Vec<u8>, options: &Options) -> Result<Vec<u8>, Diagnostic> {
    let stripped = [
        (options.strips_root_signature, RootSignature),
        (options.strips_debug_info, DebugProgram),
        (options.strips_reflection, Reflection),
        (options.strips_private_data, PrivateData),
    ];
    for (_, part) in stripped.into_iter().filter(|row| row.0) {
        bytes = part.replace(&bytes, None)?;
    }
    Ok(bytes)
}

/// Fills in the container of `compiled`, and the parts that the flags extract from it.
pub(crate) fn finish(
    mut bytes: Vec<u8>,
    options: &Options,
    files: &mut dyn Files,
    compiled: &mut Compiled,
) -> Option<()> {
    let report = &mut compiled.report;
    if let Some(path) = &options.root_signature_to_verify {
        with_root_signature(&bytes, path, files, report)?;
    }
    if let Some(path) = &options.root_signature_to_set {
        bytes = with_root_signature(&bytes, path, files, report)?;
    }
    if options.root_signature_file.is_some() || options.extracts_root_signature {
        compiled.root_signature = Some(RootSignature.wrap(extract(&bytes, RootSignature, "root signature", report)?));
    }
    if options.reflection_file.is_some() {
        extract(&bytes, Reflection, "reflection", report)?;
        compiled.reflection = report.record(container::reflection_file(&bytes))?;
    }
    if options.hash_file.is_some() {
        compiled.hash = Some(extract(&bytes, Hash, "hash", report)?.into());
    }
    if options.private_data_file.is_some() {
        compiled.private_data = Some(extract(&bytes, PrivateData, "private data", report)?.into());
    }
    bytes = report.record(strip(bytes, options))?;
    if let Some(path) = &options.private_data_to_set {
        let data = read_file(path, files, report)?;
        bytes = report.record(PrivateData.replace(&bytes, Some(&data)))?;
    }
    compiled.container = if options.extracts_root_signature { compiled.root_signature.clone() } else { Some(bytes) };
    Some(())
}

fn extract<'a>(bytes: &'a [u8], part: OptionalPart, what: &str, report: &mut Report) -> Option<&'a [u8]> {
    let missing = || Diagnostic::error("container-part-missing", Span::NONE, format!("the container has no {what}"));
    report.record(part.read(bytes).and_then(|data| data.ok_or_else(missing)))
}

/// Reads a file that a flag names, and records it as a dependency.
fn read_file(path: &str, files: &mut dyn Files, report: &mut Report) -> Option<Vec<u8>> {
    report.sources.add_file(path, "", Span::NONE);
    report.record(files.read(path).ok_or_else(|| Diagnostic::error(USAGE, Span::NONE, format!("cannot read '{path}'"))))
}

/// The container with the root signature of another, if the shader is valid with it.
fn with_root_signature(bytes: &[u8], path: &str, files: &mut dyn Files, report: &mut Report) -> Option<Vec<u8>> {
    let source = read_file(path, files, report)?;
    let Ok(Some(signature)) = RootSignature.read(&source) else {
        let message = format!("'{path}' is not a container with a root signature");
        return report.record(Err(Diagnostic::error("container-part-missing", Span::NONE, message)));
    };
    let edited = report.record(RootSignature.replace(bytes, Some(signature)))?;
    let verdict = crate::compile(Input { name: path, bytes: &edited }, &Options::default(), files).report;
    // The spans of that report point into its own sources.
    let unlocated = |error| Diagnostic { span: Span::NONE, notes: Vec::new(), inst: None, ..error };
    report.diagnostics.extend(verdict.diagnostics.into_vec().into_iter().map(unlocated));
    report.is_ok().then_some(edited)
}
