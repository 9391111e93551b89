//! `dxil-strip-reflection`: the program keeps only what a driver needs.

use shader::Pass;

pub static PASS: Pass = Pass {
    name: "dxil-strip-reflection",
    summary: "Removes the names of resources, which the container's STAT part holds for reflection, so that renaming one \
              does not change the program's hash. A library keeps them for the linker. With -Qkeep_reflect_in_dxil the \
              names stay, and the layouts of buffers are added as !dx.typeAnnotations.",
    run: |shader, _| {
        if shader.settings.keeps_reflection {
            shader_metadata::export_reflection(shader);
        } else if !shader.settings.target.is_library() {
            shader_metadata::strip_resource_names(&mut shader.module);
        }
    },
};
