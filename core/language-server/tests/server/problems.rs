//! Diagnostics, their fixes, and the flags that they depend on.

use expect_test::expect;
use serde_json::json;

use crate::editor::Editor;

fn problems(fixture: &str) -> String {
    let mut editor = Editor::new(fixture);
    let name = editor.open.0.clone();
    let published = &editor.check()[&name];
    let lines = published
        .iter()
        .map(|each| format!("{} {}", each["code"].as_str().unwrap(), editor.show(&name, &each["range"])));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn valid_files_need_no_flags() {
    for fixture in [
        "",
        "float4 shade() : SV_Target { return 1; }\nfloat4 place() : SV_Position { return 1; }",
        "struct V { float4 p : SV_Position; }; V make(float4 p) { return (V)p; }",
        "RWBuffer<int> b; [shader(\"raygeneration\")] void rays() { b[0] = 1; }",
        "//- header.hlsli\nfloat twice$0(float x) { return 2 * x; }",
        "static int a;\n#include \"part.hlsli\"\n//- part.hlsli\nint f$0() { return a; }",
        "//- deep/a.hlsl\n#include \"common/b.hlsli\"$0\n//- common/b.hlsli\n",
    ] {
        assert_eq!(problems(fixture), "", "{fixture}");
    }
}

#[test]
fn every_phase_of_the_compile_reports() {
    let all = [
        "void unreached() { /* é😀 */ missing = 1; }\n[numthreads(1, 1, 1)] void main() {}",
        "#include \"missing.hlsli\"\nUnknown a;",
        "#include \"a.hlsli\"\n//- a.hlsli\n#include \"b.hlsli\"\n//- b.hlsli\nint a = ;",
        "int f(float2 v) { return v; }",
        "RWBuffer<int> A : register(u0);\nRWBuffer<int> B : register(u0);\n[numthreads(1, 1, 1)] void run() { A[0] = B[0]; }",
    ];
    expect![[r#"
        undeclared-name main.hlsl: void unreached() { /* é😀 */ «missing» = 1; }
        include-not-found main.hlsl: #include «"missing.hlsli"»
        syntax main.hlsl: #include «"a.hlsli"»
        conversion main.hlsl: int f(float2 v) { return «v»; }
        binding-overlap main.hlsl: RWBuffer<int> «B» : register(u0);"#]]
    .assert_eq(&all.map(problems).join("\n"));
}

#[test]
fn flags_come_from_the_patterns_that_match() {
    let source = "//- post/blur.hlsl\n$0#if A + B != 3 || defined(C)\n#error wrong\n#endif\nfloat16_t run() : SV_Target { return 1; }\n";
    let flags = "//- dxilc_flags.txt\n# Comment\r\n* -D A=1 -enable-16bit-types\r\n\r\npost/**/*.{hlsl,fx} -D B=2 -T ps_6_2 -E run\r\nother/* -D C\r\n";
    assert_eq!(problems(&format!("{source}{flags}")), "");
    let published = Editor::new(&format!("{source}{flags}blur.hlsl -nonsense")).check();
    assert_eq!(published["post/blur.hlsl"][0]["message"], "/project/dxilc_flags.txt:6: unknown flag '-nonsense'");
    assert_eq!(published["post/blur.hlsl"].len(), 1);
}

#[test]
fn code_actions_apply_the_fixes() {
    for (fixture, fixed) in [
        ("int f(int length) { return lenght; }", "int f(int length) { return length; }"),
        ("int f() { return 1 }", "int f() { return 1; }"),
        (
            "Buffer<int> All[4]; int main(uint i : I) : SV_Target { /* é😀 */ return All[i][0]; }",
            "Buffer<int> All[4]; int main(uint i : I) : SV_Target { /* é😀 */ return All[NonUniformResourceIndex(i)][0]; }",
        ),
    ] {
        let mut editor = Editor::new(fixture);
        let start = json!({ "line": 0, "character": 0 });
        let actions = editor.request("codeAction", json!({ "range": { "start": start, "end": start } })).unwrap();
        assert_eq!(editor.apply(&actions[0]["edit"]), fixed);
    }
}

#[test]
fn a_hazard_is_a_warning_with_its_causes() {
    let source =
        "[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {\nif (i < 3)\nGroupMemoryBarrierWithGroupSync();\n}";
    let hazard = &Editor::new(source).check()["main.hlsl"][0];
    assert_eq!((&hazard["code"], &hazard["severity"]), (&json!("divergent-barrier"), &json!(2)));
    assert_eq!(hazard["range"]["start"]["line"], 2);
    assert_eq!(hazard["relatedInformation"][0]["location"]["range"]["start"]["line"], 1);
}
