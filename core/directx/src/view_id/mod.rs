//! `dxil-view-id-state`: records which outputs depend on which inputs, and on the view.

mod analysis;

use diagnostics::Diagnostics;
use dxil::flags::ShaderFlags;
use dxil::target::Stage;
use shader::{Pass, Shader};

pub static PASS: Pass = Pass {
    name: "dxil-view-id-state",
    summary: "Follows data and control flow to find which outputs depend on each input and on SV_ViewID, and records that \
              in !dx.viewIdState. With view instancing, a driver computes the rest once for all views.",
    run,
};

fn run(shader: &mut Shader, _: &mut Diagnostics) {
    let Some(entry) = shader.entry().filter(|_| shader.is_translated) else { return };
    if matches!(entry.stage, Stage::Compute | Stage::Amplification)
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
