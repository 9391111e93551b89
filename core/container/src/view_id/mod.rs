//! `dxil-view-id-state`: records which outputs depend on which inputs, and on the view.

mod analysis;
mod state;

use diagnostics::Diagnostics;
use dxil::flags::ShaderFlags;
use dxil::metadata::{Datum, layout};
use dxil::shader::Shader;
use dxil::target::{Stage, Target};
use ir::{Module, Pass};
pub(crate) use state::{Table, ViewIdState};

use crate::derive::effective_validator;

pub static PASS: Pass = Pass {
    name: "dxil-view-id-state",
    summary: "Follows data and control flow to find which outputs depend on each input and on SV_ViewID, and records that \
              in !dx.viewIdState. With view instancing, a driver computes the rest once for all views.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    // A module without a target is reported when it is written.
    let stage = Target::read(module).ok().and_then(|target| target.stage);
    if matches!(stage, None | Some(Stage::Compute | Stage::Amplification | Stage::Library)) {
        return;
    }
    let shader = match Shader::read(module) {
        Ok(shader) => shader,
        Err(error) => return diagnostics.push(error),
    };
    let Some(entry) = shader.entry().filter(|_| effective_validator(&shader).at_least(1, 1)) else { return };
    let words = analysis::analyse(module, entry).to_words(entry.stage, shader.flags.contains(ShaderFlags::VIEW_ID));
    if words != shader.view_id_state && words.iter().any(|&word| word != 0) {
        layout::VIEW_ID_STATE.write(module, &[Datum::node([Datum::Array(words)])]);
    }
}
