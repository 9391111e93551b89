//! A compile that starts from a kept preamble gives what a cold one gives.

use compiler::{Input, MemoryFiles, PreambleCache, Style, compile};

use crate::options;

const COMMON: &str = r#"#pragma once
#include "Constants.hlsli"
#ifndef GAIN
#define GAIN 2
#endif
#define TWICE(x) ((x) * GAIN)
#define LIMIT 1
#define LIMIT 4
#pragma pack_matrix(row_major)
namespace lights { struct Light { float3 color; float2x3 turn; float power() { return color.x * GAIN; } }; }
template <typename T> T square(T x) { return x * x; }
template <typename T> struct Pair { T a, b; T sum() { return a + b + late(a); } };
float late(float x);
float shade(float x) { float2 narrow = float3(x, 1, 2); return square(narrow.x) + __COUNTER__; }
int pick(int x) { return 1; }
cbuffer View { float4x4 view; lights::Light sun; }
"#;

const MAIN: &str = r#"// A shader.
#define LOCAL 3
#include "common.hlsli"
RWStructuredBuffer<float> Out;
#if LOCAL > 2
#include "more.hlsli"
#endif
float late(float x) { return x + __LINE__ + __COUNTER__; }
int pick(float x) { return 2; }
namespace lights { float boost(Light light) { return light.power() + light.turn[1].z; } }
float loose;
[numthreads(4, 1, 1)] void other() { Out[1] = loose; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Pair<float> pair = { shade(i), TWICE(i) };
  Out[i] = pair.sum() + lights::boost(sun) + pick(1.5f) + square(i) + view[1].x + more() + EXPOSURE + loose + LIMIT;
}
"#;

const FLAGS: [&str; 7] =
    ["", "-E other", "-D GAIN=5", "-Zi -Qembed_debug", "-Zpr -HV 202x", "-enable-16bit-types -WX", "-P"];

fn headers() -> MemoryFiles {
    let files = [
        ("common.hlsli", COMMON),
        ("constants.hlsli", "static const float EXPOSURE = 0.5;\nfloat early;\n"),
        ("more.hlsli", "#include \"common.hlsli\"\nfloat more() { return Out[7] * LOCAL; }\n"),
    ];
    MemoryFiles(files.map(|(name, text)| (name.into(), text.into())).into())
}

/// Returns whether it compiles.
fn assert_same(cache: &mut PreambleCache, source: &str, flags: &str, files: &mut MemoryFiles) -> bool {
    let input = Input { name: "main.hlsl", bytes: source.as_bytes() };
    let options = options(&format!("-T cs_6_6 {flags}"));
    let [cold, warm] = [compile(input, &options, files), cache.compile(input, &options, files)];
    assert_eq!(warm.report.render(Style::Plain), cold.report.render(Style::Plain), "{flags}\n{source}\n{files:?}");
    assert_eq!(warm.report.files_read(), cold.report.files_read());
    assert_eq!(warm.preprocessed, cold.preprocessed);
    assert!(warm.container == cold.container, "{flags}\n{source}\n{files:?}");
    cold.report.is_ok()
}

fn edit(text: &mut String, random: &mut fastrand::Rng) {
    const PIECES: [&str; 12] = [
        " ",
        "\n",
        "1",
        "x",
        ";",
        "}",
        "/*",
        "//",
        "\\",
        "\n#undef GAIN\n",
        "\n#include \"more.hlsli\"\n",
        "\nnamespace n {\n",
    ];
    let at = random.usize(..text.len());
    match random.u8(..4) {
        0 => _ = text.remove(at),
        1 => text.insert_str(at, PIECES[random.usize(..PIECES.len())]),
        _ => {
            if let Some(digit) = text[at..].find(|c: char| c.is_ascii_digit()) {
                text.replace_range(at + digit..=at + digit, &random.u8(1..5).to_string());
            }
        }
    }
}

#[test]
fn any_edit_define_or_change_of_a_header_gives_a_cold_compiles_bytes() {
    let mut random = fastrand::Rng::with_seed(21);
    let mut cache = PreambleCache::default();
    let mut source = MAIN.to_owned();
    let mut files = headers();
    let mut flags = FLAGS[0];
    let mut valid = 0;
    for _ in 0..300 {
        match random.u8(..12) {
            0 => flags = FLAGS[random.usize(..FLAGS.len())],
            1 => edit(&mut files.0[random.usize(..3)].1, &mut random),
            _ => edit(&mut source, &mut random),
        }
        if assert_same(&mut cache, &source, flags, &mut files) {
            valid += 1;
        } else if random.bool() {
            source = MAIN.to_owned();
            files = headers();
        }
    }
    assert!(valid > 100 && cache.hits() > 75, "{valid} compiled, {} from a preamble", cache.hits());
}

#[test]
fn a_header_that_appears_earlier_on_the_path_is_noticed() {
    let mut cache = PreambleCache::default();
    let mut files = headers();
    (0..3).for_each(|_| assert!(assert_same(&mut cache, MAIN, "", &mut files)));
    files.0.push(("Constants.hlsli".into(), "#define EXPOSURE 9".into()));
    assert!(assert_same(&mut cache, MAIN, "", &mut files));
    assert_eq!(cache.hits(), 1);
}

#[test]
fn a_file_that_includes_itself_keeps_nothing() {
    let source = |value: u32| {
        format!(
            "#ifndef AGAIN\n#define AGAIN\n#include \"main.hlsl\"\nRWBuffer<uint> Out;\n\
             [numthreads(1, 1, 1)] void main() {{ Out[0] = VALUE; }}\n#else\n#define VALUE {value}\n#endif\n"
        )
    };
    let mut cache = PreambleCache::default();
    (0..4).for_each(|value| assert!(assert_same(&mut cache, &source(value), "", &mut headers())));
    assert_eq!(cache.hits(), 0);
}
