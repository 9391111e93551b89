//! Cuts and edits sources at random places, and asks everything of what is left.
//!
//! `ROUNDS` and `SEED` make a longer or another run, and `SOURCES` names another folder than the gallery.

use std::path::Path;

use serde_json::{Value, json};

use crate::editor::{Editor, position};

const AT_A_POSITION: [&str; 10] = [
    "completion",
    "signatureHelp",
    "hover",
    "definition",
    "declaration",
    "typeDefinition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
];
const OF_A_DOCUMENT: [&str; 5] = ["documentSymbol", "documentLink", "semanticTokens/full", "inlayHint", "codeAction"];
const HEADER: &str = "header.hlsli";
const INSERTIONS: [&str; 36] = [
    ".",
    "::",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    ",",
    ";",
    ":",
    "=",
    "\"",
    "'",
    "/*",
    "//",
    "\\\n",
    "\n",
    "é😀",
    "\n#if 0\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define M(a) a##",
    "\n#include \"",
    " M(",
    " struct ",
    " template <class T> ",
    " T ",
    " operator",
    " Unknown ",
    " this",
    " enum ",
    " namespace ",
    " using ",
];

/// Uses what the gallery has little of.
const LANGUAGE: &str = "#define FIELD(type, name) type name; type name##2;\n\
    namespace n { enum class E : uint { A = 1, B }; typedef float3 V; using W = V; }\n\
    struct Base { uint bits : 3; FIELD(n::V, v) static const int K = 2; float get(); };\n\
    float Base::get() { return v2.x; }\n\
    template <class T, int N = 2> struct Box : Base { T all[N]; T operator[](int i) { return all[i]; } };\n\
    template <class T> struct Box<T, 1> { T one; };\ntemplate <class T> T twice(T t) { return t + t; }\n\
    cbuffer C : register(b0) { Box<float> box; float4x4 m : packoffset(c9); };\nRWStructuredBuffer<Base> Out;\n\
    [RootSignature(\"CBV(b0), UAV(u0)\")] [numthreads(Base::K, 1, 1)]\n\
    void main(uint i : SV_GroupIndex) { switch (i) { case 1: Out[i].v = twice(box[0]) + m._m00; } }\n";

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn sources() -> Vec<String> {
    let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let folder = std::fs::read_dir(std::env::var_os("SOURCES").map_or(gallery, Into::into)).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "hlsl"));
    paths.sort();
    paths.iter().map(|path| diagnostics::decode(&std::fs::read(path).unwrap()).replace('\r', "")).collect()
}

/// Returns where the edit is.
fn edit(text: &mut String, random: &mut fastrand::Rng) -> usize {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = text.floor_char_boundary(start + random.usize(..40));
    match random.u8(..8) {
        0 => text.truncate(start),
        1..=3 => text.replace_range(start..end, ""),
        4 => {
            let copy = text[start..end].to_owned();
            text.insert_str(text.floor_char_boundary(random.usize(..=text.len())), &copy);
        }
        _ => text.insert_str(start, INSERTIONS[random.usize(..INSERTIONS.len())]),
    }
    start
}

/// Every position in an answer lies in the text, and no range is backwards.
fn check_positions(answer: &Value, lines: &[usize]) {
    if answer["uri"].as_str().is_some_and(|uri| uri.ends_with(HEADER)) {
        return;
    }
    let pair = |position: &Value| position["line"].as_u64().zip(position["character"].as_u64());
    if let Some((line, column)) = pair(answer) {
        assert!(column as usize <= lines[line as usize], "{answer}");
    }
    assert!(pair(&answer["start"]) <= pair(&answer["end"]), "{answer}");
    let children =
        answer.as_array().into_iter().flatten().chain(answer.as_object().into_iter().flat_map(|map| map.values()));
    children.for_each(|child| check_positions(child, lines));
}

fn ask_everything(text: &str, offsets: impl Iterator<Item = usize>) {
    let mut editor = Editor::new("");
    editor.disk.0.push((format!("/project/{HEADER}"), "#define H(a) a\nstruct Held { int held; };".into()));
    editor.open("main.hlsl", text);
    let lines: Vec<usize> = editor.open.1.split('\n').map(|line| line.encode_utf16().count()).collect();
    check_positions(&json!(editor.check()), &lines);
    OF_A_DOCUMENT.iter().for_each(|method| check_positions(&editor.ask(method), &lines));
    for offset in offsets {
        let params = json!({ "position": position(text, text.floor_char_boundary(offset)), "newName": "renamed" });
        for method in AT_A_POSITION {
            match editor.request(method, params.clone()) {
                Ok(answer) if !matches!(method, "completion" | "rename") => check_positions(&answer, &lines),
                Ok(_) => {}
                Err(error) => assert!(method.ends_with("ename"), "{error:?}"),
            }
        }
    }
}

#[test]
fn no_edit_makes_the_server_panic() {
    let sources = sources();
    let first = setting("SEED", 0);
    for seed in first..first + setting("ROUNDS", 40) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut text = if seed % 3 == 0 { LANGUAGE.into() } else { sources[random.usize(..sources.len())].clone() };
        // With an include, analyses after the first start from a preamble.
        if seed % 2 == 0 {
            text.insert_str(0, &format!("#include \"{HEADER}\"\n"));
        }
        let mut offsets: Vec<usize> = (0..random.u8(1..4)).map(|_| edit(&mut text, random)).collect();
        offsets.extend([random.usize(..=text.len()), random.usize(..=text.len())]);
        let outcome = std::panic::catch_unwind(|| ask_everything(&text, offsets.into_iter()));
        assert!(outcome.is_ok(), "SEED={seed}:\n{text}");
    }
}

#[test]
fn every_position_of_a_half_typed_source_has_answers() {
    let text = "#define M(a) a.é\nstruct S { int é; };\nint f(S s : A) { return M(s) + f(s.";
    ask_everything(text, 0..=text.len());
}

#[test]
fn what_stops_the_preprocessor_leaves_the_code_before_it() {
    let mut editor = Editor::new(
        "#include \"a.hlsli\"\nvoid f(S s) { s.$0 }\n#if __has_include(\n//- a.hlsli\nstruct S { int a; };",
    );
    for _ in 0..3 {
        assert_eq!(editor.ask("completion")["items"][0]["label"], "a");
    }
}
