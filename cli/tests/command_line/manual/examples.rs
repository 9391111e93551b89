//! Runs the commands, shaders and inputs files that the manual shows.

use std::os::unix::fs::symlink;

use super::{Page, SHADER, root};
use crate::Folder;

/// Lines that install, build or serve the project, which CI does by itself.
const SET_UP: [&str; 6] = ["npm ", "npx ", "node ", "cargo ", "cd ", "code "];

/// The inputs file of the page on running, as `in.json`, with the files that it names.
fn write_inputs(folder: &Folder) {
    let page = Page::read("docs/running.md");
    folder.write("in.json", page.blocks("json")[0]);
    folder.write("particles.csv", page.blocks("csv")[0]);
    folder.succeed("dxilc run shader.hlsl -T ps_6_6 --size 2x2 --pictures . && mv SV_Target0.png bricks.png");
}

#[test]
fn the_commands_succeed() {
    let folder = Folder::for_manual("commands");
    write_inputs(&folder);
    symlink(root().join("examples"), folder.0.join("examples")).unwrap();
    folder.succeed("cp examples/ir-test.ll abs.ll && cp abs.ll clamp.ll && cp examples/ir-binding-overlap.ll big.ll");
    folder.succeed("dxilc shader.hlsl -T ps_6_6 -Fo from-dxc.dxil && dxilc shader.hlsl -T cs_6_6 -Zi -Fo compute.dxil");
    let mut count = 0;
    for page in Page::all() {
        for block in page.blocks("sh") {
            let is_source = |word: &&str| word.ends_with(".hlsl") && !word.contains('/');
            block.split_whitespace().filter(is_source).for_each(|name| folder.write(name, SHADER));
            // No pass is known to change a result, so there is nothing for `--changed-by` to reduce.
            let can_run =
                |line: &&str| !SET_UP.iter().any(|tool| line.starts_with(tool)) && !line.contains("--changed-by");
            let script: String = block.split_inclusive('\n').filter(can_run).collect();
            // An unoptimised build takes seconds over a picture of that size.
            let script = script.replace("640x360", "64x36");
            folder.succeed(&format!("set -ex; cp compute.dxil blur.dxil\n{script}"));
            count += script.matches("dxilc ").count();
        }
    }
    assert!(count >= 30, "only {count} commands were found");
}

#[test]
fn the_inputs_files_do_what_their_pages_say() {
    let folder = Folder::for_manual("inputs");
    write_inputs(&folder);
    let run = |inputs: &str, flags: &str| {
        folder.write("in.json", inputs);
        folder.succeed(&format!("dxilc run shader.hlsl --inputs in.json {flags}"))
    };
    let running = Page::read("docs/running.md");
    let [inputs, particles] = running.blocks("json")[..] else { panic!("the page has other examples") };
    folder.write("particles.json", particles);
    for table in ["particles.csv", "particles.json"] {
        let printed = run(&inputs.replace("particles.csv", table), "-T cs_6_6");
        assert!(printed.contains("[0].x = -19.0\n  [0].y = -17.5"), "{table}: {printed}");
    }

    let stages = Page::read("docs/stages.md");
    let [draw, scene] = stages.blocks("json")[..] else { panic!("the page has other examples") };
    let printed = run(scene, "-T cs_6_6 -D RAYS --seed 0");
    assert!(printed.contains("[0].x = 5.0\n  [0].y = 7.0"), "{printed}");

    // A DDS file ends with the floats of its last texels.
    let last_texels = |inputs: &str, file: &str| {
        run(inputs, "-T ps_6_6 --size 4x4 --seed 0 --pictures out");
        let bytes = folder.read(file);
        let floats: Vec<f32> = bytes.as_rchunks().1.iter().copied().map(f32::from_le_bytes).collect();
        floats.as_rchunks::<4>().1.last_chunk::<16>().copied().unwrap()
    };
    let cube = last_texels(draw, "out/SV_Target0.dds");
    assert_eq!([cube[0], cube[5]], [[0.0; 4], [0.0, 0.0, 1.0, 1.0]]);
    let watched = last_texels(Page::read("docs/debugging.md").blocks("json")[0], "out/normal-0-5-0-5.dds");
    assert_eq!(watched[0][..3], [0.5, 0.5, 1.0]);
}

#[test]
fn the_live_examples_compile_unless_they_show_a_refusal() {
    let folder = Folder::for_manual("live examples");
    let pages = Page::all();
    let sources: Vec<&str> = pages.iter().flat_map(|page| page.blocks("hlsl")).collect();
    let marked: Vec<&str> = sources.into_iter().filter(|source| source.starts_with("// dxil-playground")).collect();
    assert!(marked.len() >= 5);
    for source in marked {
        let attribute = |name: &str| Some(source.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0);
        let flags = attribute("args").unwrap();
        folder.write("live.hlsl", source);
        if attribute("panes").is_some_and(|panes| panes.contains("validation")) {
            assert_eq!(folder.shell(format!("dxilc live.hlsl {flags}")).status.code(), Some(1), "{source}");
            folder.write("live.hlsl", &source.replace("register(t2)", "register(t4)"));
        }
        let stage = attribute("pass").unwrap_or("codegen");
        folder.succeed(&format!("dxilc live.hlsl {flags} -WX && dxilc trace live.hlsl {flags} --stage {stage}"));
    }
}
