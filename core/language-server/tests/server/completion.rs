//! What completion offers at each kind of place.

use serde_json::json;

use crate::editor::{Editor, strings};

const LIGHT: &str = "struct Light { float3 color; float range; float fade(float d) { return d / range; } };\n";

fn labels(fixture: &str) -> String {
    strings(&Editor::new(fixture).ask("completion")["items"], "label").join(" ")
}

/// `expected` has the words that must be offered, and after `!` those that must not.
#[track_caller]
fn check(fixture: &str, expected: &str) {
    let labels = labels(fixture);
    for word in expected.split(' ') {
        let is_offered = labels.split(' ').any(|label| label == word.trim_start_matches('!'));
        assert_eq!(is_offered, !word.starts_with('!'), "{word} in {fixture}\n{labels}");
    }
}

#[test]
fn members_follow_a_dot_wherever_the_code_is_unfinished() {
    for body in [
        "l.$0",
        "l.$0 }",
        "l.ra$0nge; }",
        "float x = l.$0\n float3 y = 0; }",
        "float x = saturate(dot(l.$0\n return; }",
        "float x = 1 + ;\n int ) ( ;\n return l.$0 }",
        "if (l.$0 }",
        "if (l.$0\n float z = 1;\n }",
        "for (int i = 0; i < l.$0\n }",
        "while (true) { switch (1) { case 1: l.$0",
        "float x = true ? l.$0\n }",
        "float a[2] = { 1, l.$0\n }",
        "unknown(l.$0); }",
        "Unknown x = l.$0; }",
        "missing.x = l.$0; }",
        "missing[l.$0] = 1; }",
        "missing += missing ? 1 : l.$0; }",
        "Light all[2]; all[1].$0 }",
        "make().$0 }",
        "((Light)0).$0 }",
        "TWICE(l.$0) }",
        "TWICE(1 + l.$0\n }",
        "Lights[0].$0 }",
        "Constants.$0 }",
        "\n#ifdef A\n#elif 1\n#else\n#if B\nLight own;\n#if C\n#endif\nown.$0\n#endif\n#endif\n}",
        "l.$0\n [numthreads(1, 1, 1)] void main() {}",
    ] {
        let head = "#define TWICE(x) (x + x)\nLight make();\nStructuredBuffer<Light> Lights;\nConstantBuffer<Light> Constants;";
        assert_eq!(labels(&format!("{LIGHT}{head}\nvoid f(Light l) {{ {body}")), "color range fade", "{body}");
    }
}

#[test]
fn errors_elsewhere_leave_members_known() {
    for before in [
        "#include \"missing.hlsli\"\nvoid f(Light l)",
        "#include \"half\nvoid f(Light l)",
        "#error no\nvoid f(Light l)",
        "void g() { if (true) { \nvoid f(Light l)",
        "void g() { int a = \n}\nvoid f(Light l)",
        "float g(\nvoid h() {}\nvoid f(Light l)",
        "Unknown f(Other o, Light l)",
        "void f(Light l, )",
        "void f(Light l",
        "void f(Light l) {}\nvoid f(Light l)",
        "template <typename T> T f(T t, Light l)",
        "template <typename T> struct S { void f(Light l)",
    ] {
        assert_eq!(labels(&format!("{LIGHT}{before} {{ l.$0 }}")), "color range fade", "{before}");
    }
    assert_eq!(labels("struct S { Unknown a; int b; };\nvoid f(S s) { s.$0 }"), "a b");
    assert_eq!(labels("struct S { int a\n int b; }\nvoid f(S s) { s.$0 }"), "a b");
}

#[test]
fn members_come_from_bases_instances_and_built_in_types() {
    assert_eq!(labels("struct A { int a; }; struct B : A { int b; void f() { this.$0 } };"), "b f a");
    assert_eq!(
        labels("struct A { int a; }; template <class T> int f(T t) { return t.$0; } int g(A a) { return f(a); }"),
        "a"
    );
    assert_eq!(labels("template <class T> struct Box { T held; }; void f(Box<Box<int> > b) { b.held.$0 }"), "held");
    assert_eq!(labels("void f(RayDesc ray) { ray.$0 }"), "Origin TMin Direction TMax");
    check("Texture2D t; void f() { t.$0 }", "Sample Load GetDimensions mips !Append !Store");
    check("RWByteAddressBuffer b; void f() { b.$0 }", "Store4 InterlockedAdd !Sample");
    assert_eq!(labels("void f() { missing.$0 }"), "");
}

#[test]
fn swizzles_fit_the_shape() {
    assert_eq!(labels("void f(float2 v) { v.$0 }"), "x y xy r g rg");
    check("void f(float3 v) { v.zy$0 }", "zy zyx zyz !zyw !zyr");
    check("void f(float2x3 m) { m.$0 }", "_m00 _m12 _23 !_m20 !x");
    check("Texture2D t; SamplerState s; void f() { t.Sample(s, 0).$0 }", "rgb xyzw");
}

#[test]
fn names_are_those_in_scope() {
    let source = "#define EARLY 1\n#define GONE\n#undef GONE\nstatic int global;\nvoid other(int foreign) {}\n\
        void f(int parameter) { { int closed; } int before; for (int i;;) { $0 } int after; }\nint later;\n#define LATE\n";
    check(source, "i before parameter global other f EARLY lerp float3 Texture2D return RAY_FLAG_NONE");
    check(source, "!closed !after !foreign !later !LATE !GONE !__dxilc_cursor");
    assert!(labels(source).starts_with("i before parameter global"));
    check("struct S { int field; void f() { e$0 } int below; };", "field below !f");
    check("struct Light {};\nLi$0\n[numthreads(1, 1, 1)] void main() {}", "Light linear");
    check("struct Light {};\nStructuredBuffer<$0", "Light float4");
    check("struct Light {};\nvoid f(int a, $0", "Light inout");
    check("static int target;\n#define M(argument) (ar$0", "argument target");
    check("void f(int a) {\n#if 0\n $0\n#endif\n}", "a");
    assert_eq!(labels("namespace n { int a; struct B {}; } void f() { n::$0 }"), "a B");
    assert_eq!(labels("enum class E { A, B }; E e = E::$0"), "A B");
}

#[test]
fn nothing_is_offered_where_no_name_belongs() {
    for source in [
        "// $0",
        "/* a$0 */",
        "/* $0",
        "float x = 1.$0",
        "int x = 12$0",
        "float na$0",
        "#define NE$0",
        "string s = \"$0\";",
    ] {
        assert_eq!(labels(source), "", "{source}");
    }
    let typed = json!({ "context": { "triggerKind": 2, "triggerCharacter": "<" } });
    assert_eq!(Editor::new("bool f(int a) { return a <$0 }").request("completion", typed).unwrap()["items"], json!([]));
}

#[test]
fn directives_includes_attributes_and_semantics_have_their_own_words() {
    check("#$0", "include define !float");
    check("#define A\n#if defined($0", "A __HLSL_VERSION !float");
    let files = "\n//- a.hlsli\n//- sub/b-c.hlsli\n//- inc/d.h\n//- dxilc_flags.txt\n* -I inc\n";
    check(&format!("#include \"$0{files}"), "a.hlsli sub d.h !main.hlsl");
    let item = &Editor::new(&format!("#include \"sub/b-$0\"{files}")).ask("completion")["items"][0];
    assert_eq!((&item["label"], &item["textEdit"]["range"]["start"]["character"]), (&json!("b-c.hlsli"), &json!(14)));
    check("[$0", "numthreads RootSignature !float");
    check("void f() { [unroll][$0", "loop");
    check("void f(int a[2][2], int i) { a[0][$0", "i !loop");
    assert_eq!(labels("[domain(\"$0\")]"), "tri quad isoline");
    check("float4 main() : $0", "SV_Target !float");
    check("struct V { float2 a : MINE; float4 p : SV_$0 };", "SV_Position MINE TEXCOORD");
    check("Texture2D t : $0", "register");
    check("int f(int a) { return a ? 1 : $0", "a !SV_Target");
}

#[test]
fn root_signatures_get_the_words_that_their_parser_takes() {
    check("[RootSignature(\"$0\")]", "RootFlags CBV DescriptorTable StaticSampler !space");
    check("#define RS \"RootFlags(0), \" \\\n \"DescriptorTable(SRV(t0, $0", "numDescriptors space flags !Filter");
    check("#define RS \"StaticSampler(s0, filter = FI$0\"", "FILTER_ANISOTROPIC !space");
    check("GlobalRootSignature g = { \"RootFlags(ALLOW_STREAM_OUTPUT | $0\" };", "DENY_PIXEL_SHADER_ROOT_ACCESS");
    assert_eq!(labels("#define MESSAGE \"hello $0\""), "");
}
