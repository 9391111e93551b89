//! `dxil-view-id-state`: records which outputs depend on which inputs, and on the view.

mod analysis;

use diagnostics::{Diagnostic, Diagnostics};
use dxil::flags::ShaderFlags;
use dxil::ops::{Op, OpCall};
use dxil::signature::SignatureKind;
use ir::Module;
use shader::{Entry, Pass, Shader};

pub static PASS: Pass = Pass {
    name: "dxil-view-id-state",
    summary: "Follows data and control flow to find which outputs depend on each input and on SV_ViewID, and records that \
              in !dx.viewIdState. With view instancing, a driver computes the rest once for all views.",
    run,
};

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let Some(entry) = shader.entry().filter(|_| shader.is_translated) else { return };
    if let Some(error) = missing_signature(&shader.module, entry) {
        return diagnostics.push(error);
    }
    if entry.stage.signature_point(SignatureKind::Output).is_none()
        || !shader.settings.container_version().at_least(1, 1)
    {
        return;
    }
    let uses_view = shader.flags.contains(ShaderFlags::VIEW_ID);
    let words = analysis::analyse(&shader.module, entry).to_words(entry.stage, uses_view);
    if words != shader.view_id_state && words.iter().any(|&word| word != 0) {
        shader.view_id_state = words;
        shader_metadata::export_view_id_state(shader);
    }
}

/// Clang reads inputs and writes outputs, but does not yet say what they are. This is the first pass that must know.
fn missing_signature(module: &Module, entry: &Entry) -> Option<Diagnostic> {
    let is_missing = |call: &&OpCall| {
        shader::accessed_signature(call.op).is_some_and(|kind| entry.signature(kind).elements.is_empty())
    };
    let access = OpCall::all(module, &[Op::LoadInput, Op::StoreOutput]).iter().find(is_missing)?.inst;
    let message = format!(
        "this {} shader has inputs or outputs, but the module records no signature for them, as Clang writes none \
         yet; a container cannot be made without one",
        entry.stage.name()
    );
    Some(module.unsupported_at(access, message))
}
