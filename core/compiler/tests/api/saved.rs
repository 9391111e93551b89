//! Files as editors save them and as people paste them.

use compiler::{Compiled, Files, Input, Inputs, MemoryFiles, Report, Style, compile, disassemble};
use expect_test::expect;

use crate::{input, options};

const HLSL: &str = "// @\n#include \"size é.hlsli\"\nRWBuffer<uint> Out;\n[numthreads(SIZE, 1, 1)]\nvoid main() {\n    Out[0] = 7;\n}\n";
const INCLUDE: &str = "// @\n#define SIZE \\\n    48\n";
const IR: &str = concat!("; @\n", include_str!("../../../../examples/ir-cbuffer.ll"));
const INPUTS: &str = "{\n    \"dispatch\": [2, 1, 1]\n}\n";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

/// In a single-byte encoding, with `remark` in place of the `@` in the first comment.
fn legacy(text: &str, remark: &[u8]) -> Vec<u8> {
    match text.split_once(" @\n") {
        Some((before, after)) => [before.as_bytes(), remark, b"\n", after.as_bytes()].concat(),
        None => text.into(),
    }
}

type Form = fn(&str) -> Vec<u8>;

const FORMS: [(&str, Form); 10] = [
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("big-endian UTF-16", |text| utf16(text, u16::to_be_bytes)),
    ("Windows-1252", |text| legacy(text, b"r\xe9sum\xe9 \x93a\x94")),
    ("Shift-JIS that ends like a backslash", |text| legacy(text, b"\x82\xa0\x95\x5c")),
    ("Shift-JIS that is partly valid UTF-8", |text| legacy(text, b"\x82\xcc\x95\x5c")),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("no last newline", |text| text.trim_end().into()),
    ("tabs", |text| text.replace("  ", "\t").into()),
];

struct Include(Form);

impl Files for Include {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        (path == "my shaders/size é.hlsli").then(|| self.0(INCLUDE))
    }

    fn list(&mut self, _: &str) -> Vec<String> {
        Vec::new()
    }
}

fn compile_as(text: &str, form: Form) -> Compiled {
    compile(Input { name: "my shaders/dégradé", bytes: &form(text) }, &options("-T cs_6_6"), &mut Include(form))
}

fn container_of(text: &str) -> Vec<u8> {
    compile_as(text, |text| text.into()).container.unwrap()
}

fn dxil() -> String {
    disassemble(Input { name: "shader", bytes: &container_of(HLSL) }).unwrap()
}

#[test]
fn every_form_gives_the_same_container() {
    let spaces: (&str, Form) = ("non-breaking spaces", |text| text.replace("  ", "\u{a0}\u{a0}").into());
    for text in [HLSL, IR, &dxil()] {
        let clean = Some(container_of(text));
        for (name, form) in FORMS.into_iter().chain([spaces]) {
            let compiled = compile_as(text, form);
            assert!(compiled.container == clean, "{name}: {}", compiled.report.render(Style::Brief));
        }
    }
}

#[test]
fn every_form_gives_the_same_inputs() {
    let read = |bytes: &[u8]| format!("{:?}", Inputs::parse(Input { name: "inputs", bytes }).unwrap());
    for (name, form) in FORMS {
        assert_eq!(read(&form(INPUTS)), read(INPUTS.as_bytes()), "{name}");
    }
}

#[test]
fn columns_count_characters() {
    for (name, form) in FORMS {
        let report = compile_as("\n\n/* é日本 */ static int a = b;", form).report;
        let finding = &report.findings()[0];
        assert_eq!((finding.line, finding.column), (Some(3), Some(26)), "{name}");
    }
}

#[test]
fn an_encoding_that_cannot_be_read_is_named() {
    let unmarked: Form = |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let included =
        compile(Input { name: "my shaders/a", bytes: HLSL.as_bytes() }, &options("-T cs_6_6"), &mut Include(unmarked));
    let reports =
        [compile_as(HLSL, unmarked).report, included.report, compile_as("", |_| b"float\xa0a;".into()).report];
    expect![[r#"
        error: 'my shaders/dégradé' is full of NUL bytes; if it is UTF-16, save it as UTF-8 or with a byte-order mark
        my shaders/a:2:10: error: 'my shaders/size é.hlsli' is full of NUL bytes; if it is UTF-16, save it as UTF-8 or with a byte-order mark
        my shaders/dégradé:1:6: error: this character is not UTF-8; only comments may be in another encoding
    "#]].assert_eq(&reports.each_ref().map(first_line).concat());
}

fn numbered(text: &str, separator: &str) -> String {
    text.lines().zip(1..).map(|(line, number)| format!("{number}{separator}{line}\n")).collect()
}

fn first_line(report: &Report) -> String {
    report.render(Style::Brief).split_inclusive('\n').next().unwrap_or("none\n").into()
}

#[test]
fn what_is_pasted_by_mistake_is_named() {
    let sources = [
        "#include “a.hlsli”",
        "target triple = “dxil”",
        &numbered("float a;\nfloat b;", "\n"),
        &numbered(IR, "  "),
        &numbered(&dxil(), ": "),
        "\x1b[32mfloat\x1b[0m a;",
        "```hlsl\nfloat a;\n```",
        "Buffer&lt;float&gt; b;",
        "float a；",
        "sampler s; static float4 a = tex2D(s, 0);",
        "CBUFFER_START(Material)\nfloat4 a;\nCBUFFER_END",
        "#version 450\nlayout(location = 0) out vec4 colour;",
        "Shader \"Unlit\" { SubShader { Pass {\nCGPROGRAM\n#include \"UnityCG.cginc\"\nENDCG\n} } }",
        "[numthreads(1, 1, 1)] void main() {}\ntechnique11 T { pass P {} }",
    ];
    let said = |source| first_line(&compile(input(source), &options("-T cs_6_6"), &mut MemoryFiles::default()).report);
    expect![[r#"
        shader:1:10: error: this is a typographic quote, as pasted from a web page; write " in its place
        shader:1:17: error: '“' is a typographic quote, as web pages make them; write '"' instead
        shader:1:1: error: this looks like a listing with line numbers; remove the number from the start of each line
        shader:1:1: error: this looks like a listing with line numbers; copy the IR without them
        shader:1:1: error: this looks like a listing with line numbers; copy the IR without them
        shader:1:1: error: this is a terminal's colour code; save the source without colours
        shader:1:1: error: this is a Markdown fence; copy only what is inside it
        shader:1:7: error: this text has HTML's escapes; write < for &lt;, > for &gt; and & for &amp;
        shader:1:8: error: unexpected character '；' (U+FF1B); code is written in ASCII
        shader:1:30: error: this is Direct3D 9 or Cg syntax, which Shader Model 6 does not have
        shader:1:1: error: this shader needs Unity's own include files, which are not among the files given
        shader:1:2: error: this looks like GLSL; only HLSL can be compiled
        shader:3:10: error: this looks like a Unity ShaderLab file; compile only the code inside HLSLPROGRAM or CGPROGRAM
        shader:2:1: warning: effect technique ignored - effect syntax is deprecated
    "#]].assert_eq(&sources.map(said).concat());
}

#[test]
fn what_json_lacks_is_named() {
    let files = [
        "",
        &numbered(INPUTS, " "),
        "```json\n{}\n```",
        "{ // none\n}",
        "{\u{a0}}",
        "{ \"seed\": −1 }",
        "{ \"seed\": NaN }",
    ];
    expect![[r#"
        shader:1:1: error: the file is empty; the least that it can hold is {}
        shader:1:1: error: this looks like a listing with line numbers; copy the JSON without them
        shader:1:1: error: this is a Markdown fence; copy only what is inside it
        shader:1:3: error: JSON has no comments
        shader:1:2: error: U+00A0 is a typographic quote, dash or space, as web pages make them; JSON needs plain ones
        shader:1:11: error: U+2212 is a typographic quote, dash or space, as web pages make them; JSON needs plain ones
        shader:1:11: error: JSON has no NaN or Infinity; put it in quotes
    "#]]
    .assert_eq(&files.map(|text| first_line(&Inputs::parse(input(text)).unwrap_err())).concat());
}
