//! Root signatures as LLVM's analysis prints them.

use std::fmt::Write;

use diagnostics::Diagnostics;
use root_signature::*;
use shader::Shader;

/// What `opt -passes='print<dxil-root-signature>'` shows.
pub(super) fn definitions(shader: &Shader, diagnostics: &mut Diagnostics) -> String {
    let errors = diagnostics.error_count();
    shader.root_signatures.iter().for_each(|(_, signature)| signature.check(diagnostics));
    if diagnostics.error_count() > errors {
        return String::new();
    }
    let mut out = String::from("Root Signature Definitions\n");
    for (entry, signature) in &shader.root_signatures {
        let _ = write_analysis(&mut out, shader.module.name(*entry), signature);
    }
    out
}

fn write_analysis(out: &mut String, entry: &str, signature: &RootSignature) -> std::fmt::Result {
    let has_flags = signature.version > Version::V1_0;
    writeln!(out, "Definition for '{entry}':\nFlags: {:#08x}", signature.flags.bits())?;
    writeln!(out, "Version: {}\nRootParametersOffset: {}", signature.version as u32, 4 * HEADER_WORDS)?;
    writeln!(out, "NumParameters: {}", signature.parameters.len())?;
    for Parameter { kind, visibility, .. } in &signature.parameters {
        writeln!(out, "- Parameter Type: {}\n  Shader Visibility: {}", kind.type_number(), *visibility as u32)?;
        match *kind {
            ParameterKind::Constants { register, space, count } => {
                writeln!(
                    out,
                    "  Register Space: {space}\n  Shader Register: {register}\n  Num 32 Bit Values: {count}"
                )?;
            }
            ParameterKind::Descriptor { register, space, flags, .. } => {
                writeln!(out, "  Register Space: {space}\n  Shader Register: {register}")?;
                if has_flags {
                    writeln!(out, "  Flags: {}", flags.bits())?;
                }
            }
            ParameterKind::Table(ref ranges) => {
                writeln!(out, "  NumRanges: {}", ranges.len())?;
                for &Range { class, register, space, count, offset, flags, .. } in ranges {
                    writeln!(out, "  - Range Type: {}\n    Register Space: {space}", class.code())?;
                    writeln!(out, "    Base Shader Register: {register}\n    Num Descriptors: {count}")?;
                    writeln!(out, "    Offset In Descriptors From Table Start: {offset}")?;
                    if has_flags {
                        writeln!(out, "    Flags: {}", flags.bits())?;
                    }
                }
            }
        }
    }
    // LLVM's analysis lays nothing out, so it has no offset for the samplers.
    writeln!(out, "NumStaticSamplers: {}\nStaticSamplersOffset: 0", signature.static_samplers.len())
}
