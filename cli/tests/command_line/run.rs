//! The files that `dxilc run` reads and writes.

use std::fs;

use crate::Folder;

const DRAW: &str = "float4 main(float4 p : SV_Position) : SV_Target { return float4(p.x * 100, 0.2, 0, 1); }";
const READ: &str = "Texture2D Png, Dds; RWBuffer<float> Out;
    [numthreads(1, 1, 1)] void main() { Out[0] = Png[uint2(1, 0)].x; Out[1] = Dds[uint2(1, 0)].x; }";
const INPUTS: &str = r#"{ "seed": 1, "bindings": [{ "name": "Png", "file": "SV_Target0.png" }, { "name": "Dds", "file": "SV_Target0.dds" }] }"#;

#[test]
fn pictures_are_written_and_read_beside_the_inputs_file() {
    let folder = Folder::new("pictures");
    folder.write("draw.hlsl", DRAW);
    folder.write("read.hlsl", READ);
    assert!(
        folder.run(&["run", "draw.hlsl", "-T", "ps_6_0", "--size", "2x2", "--pictures", "out"], "").status.success()
    );
    folder.write("out/in.json", INPUTS);
    let read = || folder.run(&["run", "read.hlsl", "-T", "cs_6_0", "--inputs", "out/in.json"], "");
    assert_eq!(String::from_utf8_lossy(&read().stdout), "Out (u0 space0)\n  [0] = 1.0\n  [1] = 150.0\n");

    fs::write(folder.0.join("out/SV_Target0.png"), &folder.read("out/SV_Target0.png")[..45]).unwrap();
    let refused = read();
    assert_eq!((refused.status.code(), &refused.stdout[..]), (Some(1), &[][..]));
    assert!(
        String::from_utf8_lossy(&refused.stderr)
            .contains("'Png': 'SV_Target0.png': it is a damaged PNG file: it ends early")
    );
}

#[test]
fn a_refused_value_is_named_and_threads_that_make_a_nan_are_marked() {
    let folder = Folder::new("refused value");
    let source = "uint Count; RWBuffer<float> Out;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = sqrt(0.5 - i) + Count; }";
    folder.write("main.hlsl", source);
    folder.write("in.json", r#"{ "seed": 1, "markNonFinite": true, "values": { "$Globals Count": 0.5 } }"#);
    let output = folder.run(&["run", "main.hlsl", "-T", "cs_6_0", "--inputs", "in.json", "--json"], "");
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(warnings.contains("the value given for '$Globals Count' is not used"), "{warnings}");
    let run: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(run["nonFinite"]["marks"], serde_json::json!([0, 1]));
}
