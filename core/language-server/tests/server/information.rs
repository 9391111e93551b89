//! Hover, signature help, inlay hints and colours.

use expect_test::expect;
use serde_json::json;

use crate::editor::{Editor, items, strings};

#[test]
fn hover_tells_what_the_compiler_knows() {
    let hovers = [
        "/// How far it reaches.\n/// In metres.\nstatic const float Range = 2 * 1.25;\nfloat f() { return Range$0; }",
        "void f() { const uint mask = 1 << 5; // The sixth bit.\n mask$0; }",
        "enum Mode { A = 3, B$0 };",
        "/* Scales\n * a colour. */\nfloat3 scale(float3 c, float by = 2);\nfloat3 scale$0(float3 c, float by) { return c * by; }",
        "int a; // Not b's.\nint b$0;\n",
        "typedef float3 Color; void f(inout Color c$0[2]) {}",
        "cbuffer C { float2 a; float3 b$0; float4 c; };",
        "struct S { float2 a; float3 b$0; };",
        "struct S { float2 a; float3 b$0; }; StructuredBuffer<S> all;",
        "Texture2D<float4> Albedo$0 : register(t3, space1);",
        "Buffer<int> A : register(t0); Buffer<int> B$0; int main() : SV_Target { return A[0] + B[0]; }",
        "Buffer<int> Unused$0; int main() : SV_Target { return 1; }",
        "#define TWO 2\n// Doubles.\n#define TWICE(x) (x * TWO)\nint a = TWICE$0(3 + 4);",
        "template <typename T, int N> T first$0(T all[N]);",
        "float a = lerp$0(0, 1, 2);",
        "Texture2DArray<float2> t; SamplerState s; float2 a = t.SampleLevel$0(s, 0, 0);",
        "void f(int4 v) { v.zy$0; }",
        "float4 main() : SV_Target1$0;",
        "[numthreads$0(1, 1, 1)] void main();",
    ];
    let texts = hovers
        .map(|fixture| Editor::new(fixture).ask("hover")["contents"]["value"].as_str().unwrap().replace("\n\n", " | "));
    expect![[r#"
        static const float Range = 2.5 | How far it reaches.
        In metres.
        const uint mask = 32 (0x20) | The sixth bit.
        Mode::B = 4
        float3 scale(float3 c, float by) | Scales
        a colour.
        int b | Offset: 4 bytes, size: 4 bytes
        inout Color c[2] | Type: float3[2]
        float3 b | Offset: 16 bytes, size: 12 bytes, then 4 bytes of padding
        float3 S::b | Offset: 16 bytes, size: 12 bytes in a constant buffer | Offset: 8 bytes, size: 12 bytes in a structured buffer
        float3 S::b | Offset: 8 bytes, size: 12 bytes
        Texture2D<float4> Albedo : register(t3, space1) | Register: t3, space1
        Buffer<int> B | Register: t1, space0, assigned automatically
        Buffer<int> Unused | Register: none, as the code does not use it
        #define TWICE(x) (x * TWO)
        // Expands to
        (3 + 4 * 2) | Doubles.
        template <typename T, int N> T first(T all[N])
        floating lerp(floating a, floating b, floating t) | The blend from a, where t is 0, to b, where t is 1.
        float2 SampleLevel(SamplerState s, float3 at, float level, [int2 offset], [out uint status]) | Filters the texture at the given mip level. | A method of Texture2DArray<float2>.
        int2 zy | A swizzle of int4.
        float : SV_Target | The value for the render target whose number is the index.
        [numthreads(x, y, z)] | The threads of one group."#]].assert_eq(&texts.join("\n"));
    assert_eq!(Editor::new("int a; // a$0").ask("hover"), json!(null));
}

#[test]
fn signature_help_marks_the_overload_and_the_argument() {
    let helps = [
        "int f(int a); int f(int a, float2 b); void g() { f(1, $0",
        "int f(int a); int f(float2 a); void g() { f(float2(1, 2)$0); }",
        "int f(int a, int b); void g(int c[2]) { f(max(1, 2), (c[$0",
        "struct S { int m(int a); }; void g(S s) { s.m($0 }",
        "template <class T> T f(T t, int n); void g() { f<int>(1, $0 }",
        "#define M(a, ...) a\nint b = M(1, 2, $0",
        "void g() { clamp(1, 2,$0\n int a; }",
        "TextureCube t; void g() { t.Sample(missing, $0",
        "ByteAddressBuffer b; void g() { b.Load2($0",
        "float3 a = float3(1, $0",
        "[numthreads(8, $0",
    ];
    let texts = helps.map(|fixture| {
        let help = Editor::new(fixture).ask("signatureHelp");
        let signature = &help["signatures"][help["activeSignature"].as_u64().expect(fixture) as usize];
        let parameter = &signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"];
        format!("{} at {parameter}, of {}", signature["label"], items(&help["signatures"]).len())
    });
    expect![[r#"
        "int f(int a, float2 b)" at "float2 b", of 2
        "int f(float2 a)" at "float2 a", of 2
        "int f(int a, int b)" at "int b", of 1
        "int S::m(int a)" at "int a", of 1
        "T f(T t, int n)" at "int n", of 1
        "M(a, ...)" at "...", of 1
        "numeric clamp(numeric x, numeric low, numeric high)" at "numeric high", of 1
        "float4 Sample(SamplerState s, float3 at, [float clamp], [out uint status])" at "float3 at", of 1
        "uint2 Load2(uint offset, [out uint status])" at "uint offset", of 1
        "float3(float x, float y, float z)" at "float y", of 1
        "numthreads(x, y, z)" at "y", of 1"#]]
    .assert_eq(&texts.join("\n"));
    assert_eq!(Editor::new("void g() { sin(1)$0; }").ask("signatureHelp"), json!(null));
    assert_eq!(Editor::new("void g() { if ($0").ask("signatureHelp"), json!(null));
}

#[test]
fn inlay_hints_give_offsets_padding_registers_and_costs() {
    let mut editor = Editor::new(
        "struct Item { float a; double b; };\nstruct Plain { int c; };\ncbuffer Frame {\nfloat2 size;\nfloat3 tint;\n};\n\
         StructuredBuffer<Item> Items : register(t0);\nTexture2D Image;\nfloat wave(float x) { return sin(x) * x; }\n\
         float4 main() : SV_Target\n{ return Image[size] * wave(Items[0].a) * wave(tint.x); }",
    );
    let hints = editor.ask("inlayHint");
    let shown = items(&hints).iter().map(|hint| {
        let range = json!({ "start": hint["position"], "end": hint["position"] });
        editor.show("main.hlsl", &range).replace("«»", &format!("«{}»", hint["label"].as_str().unwrap()))
    });
    expect![[r#"
        main.hlsl: struct Item { float a;«offset 0, then 4 bytes of padding» double b; };
        main.hlsl: struct Item { float a; double b;«offset 8» };
        main.hlsl: cbuffer Frame«register(b0)» {
        main.hlsl: float2 size;«offset 0, then 8 bytes of padding»
        main.hlsl: float3 tint;«offset 16»
        main.hlsl: Texture2D Image;«register(t1)»
        main.hlsl: float wave(float x) { return sin(x) * x; }«2 arithmetic, 2 transcendental in 2 calls»
        main.hlsl: float4 main() : SV_Target«9 arithmetic, 2 transcendental, 4 loads»"#]]
    .assert_eq(&shown.collect::<Vec<_>>().join("\n"));
    let line = json!({ "range": { "start": { "line": 7, "character": 0 }, "end": { "line": 8, "character": 0 } } });
    assert_eq!(strings(&editor.request("inlayHint", line).unwrap(), "label"), ["register(t1)"]);
}

#[test]
fn colours_follow_meaning_and_inactive_lines_are_dimmed() {
    let mut editor = Editor::new(
        "#define ON 1\nstruct S { float3 é; };\n#if !ON\nint hidden;\n#else\nstatic const S s;\n#endif\n\
         float f(int p) : SV_Depth { return sin(s.é.x) + p + missing; }",
    );
    let legend = language_server::Server::default().request("initialize", &json!({}), &mut editor.disk).unwrap();
    let legend = &legend["capabilities"]["semanticTokensProvider"]["legend"];
    let data: Vec<usize> = serde_json::from_value(editor.ask("semanticTokens/full")["data"].take()).unwrap();
    let mut line = 0;
    let mut column = 0;
    let tokens = data.chunks(5).map(|token| {
        column = token[1] + if token[0] == 0 { column } else { 0 };
        line += token[0];
        let text: String = editor.open.1.lines().nth(line).unwrap().chars().skip(column).take(token[2]).collect();
        let modifiers = items(&legend["tokenModifiers"]).iter().enumerate().filter(|(bit, _)| token[4] >> bit & 1 == 1);
        let names = [&legend["tokenTypes"][token[3]]].into_iter().chain(modifiers.map(|(_, name)| name));
        format!("{text}: {}", names.map(|name| name.as_str().unwrap()).collect::<Vec<_>>().join(" "))
    });
    expect![[r#"
        ON: macro declaration
        S: struct declaration
        float3: type defaultLibrary
        é: property declaration
        ON: macro
        int hidden;: comment inactive
        S: struct
        s: variable declaration readonly static
        float: type defaultLibrary
        f: function declaration
        int: type defaultLibrary
        p: parameter declaration
        SV_Depth: decorator
        sin: function defaultLibrary
        s: variable readonly static
        é: property
        x: property defaultLibrary
        p: parameter"#]]
    .assert_eq(&tokens.collect::<Vec<_>>().join("\n"));
}
