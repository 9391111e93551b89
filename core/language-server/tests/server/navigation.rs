//! Going from a name to its definition and its uses.

use expect_test::expect;
use serde_json::{Value, json};

use crate::editor::{Editor, items, strings};

/// The definition of the name at `$0` is the text between `«` and `»`.
#[track_caller]
fn check_definition(fixture: &str) {
    let line = fixture.lines().find(|line| line.contains('«')).unwrap().replace("$0", "");
    let found = Editor::new(&fixture.replace(['«', '»'], "")).locations("definition");
    let lines: Vec<&str> = found.iter().map(|location| location.split_once(": ").unwrap().1).collect();
    assert_eq!(lines, [line.trim_start()], "{fixture}");
}

#[test]
fn definitions_follow_the_rules_of_the_language() {
    for fixture in [
        "int a; void f(int «a») { { int a; } a$0 = 1; }",
        "int f(int a); int «f»(float2 a); int g() { return $0f(float2(0, 0)); }",
        "int f(int a); int g() { return f$0(1); } int «f»(int a) { return a; }",
        "struct A { int «x»; }; struct B : A {}; struct C { int x; }; int f(B b) { return b.x$0; }",
        "struct S { int f(); }; int S::«f»() { return 1; } int g(S s) { return s.f$0(); }",
        "struct S; struct «S» {}; void f(S$0 s);",
        "namespace a { namespace b { int «x»; } } int x; using namespace a; int y = b::x$0;",
        "enum E { A, «B» }; static const int c = E::B$0;",
        "typedef float3 «Color»; StructuredBuffer<Color$0> all;",
        "cbuffer C { float «scale»; }; float f() { return scale$0; }",
        "static const int «N» = 8; [numthreads(N$0, 1, 1)] void main() {}",
        "/* é😀 */ int «größe»; /* 日本 */ int b = grö$0ße;",
    ] {
        check_definition(fixture);
    }
}

#[test]
fn definitions_are_found_through_macros_and_templates() {
    for fixture in [
        "#define A 1\n#undef A\n#define «A» 2\nint a = A$0;",
        "#define «A»\n#if defined(A$0)\n#endif",
        "#define TWICE(«x») (x$0 + x)",
        "#define TWICE(x) (x + x)\nint f(int «a») { return TWICE(a$0); }",
        "#define DECLARE(name) float name;\nDECLARE(«speed»)\nfloat f() { return speed$0; }",
        "#define FIELDS int «a»;\nstruct S { FIELDS }; int f(S s) { return s.a$0; }",
        "#define USE (g$0 + 1)\nint «g»; int f() { return USE; }",
        "int «g»;\n#define UNUSED (g$0 + 1)",
        "int a; int f(int «a») {\n#if 0\nreturn a$0;\n#endif\n}",
        "template <typename «T»> T f(T$0 t) { return t; }",
        "template <typename T> T f(T «t») { T u = t$0; return u; }",
        "template <typename T> T «f»(T t) { return t; } int a = f$0(1);",
        "struct S { int «x»; }; template <class T> int f(T t) { return t.x$0; } int g(S s) { return f(s); }",
        "template <class T> struct B { T «v»; T unused() { return v$0; } }; B<int> b;",
        "template <class T> struct B { T «v»; template <class U> U as() { return (U)v$0; } };",
        "struct S { int «v»; template <class U> U as() { return (U)this.v$0; } };",
        "int «g»(); template <class T> T f(T t = g$0());",
        "static const int «SLOT» = 1; [[vk::binding(SLOT$0)]] Texture2D t;",
        "#define «A» 1\n#if 1\n#elif A$0\n#endif",
        "void «patch»() {} [patchconstantfunc(\"pat$0ch\")] void hull() {}",
    ] {
        check_definition(fixture);
    }
}

#[test]
fn definitions_are_found_across_files_and_past_errors() {
    for fixture in [
        "#include \"sub/a.hlsli\"\nint b = a$0;\n//- sub/a.hlsli\n#include \"b.hlsli\"\n//- sub/b.hlsli\nint «a»;",
        "#include \"a.hlsli$0\"\n//- a.hlsli\n«»int a;",
        "#include <a.h>\nint b = a$0;\n//- inc/a.h\nint «a»;\n//- dxilc_flags.txt\n*.hlsl -I inc",
        "int «a»;\n#include \"part.hlsli\"\n//- part.hlsli\nint b = a$0;",
        "//- alone.hlsli\nfloat «half_of»(Unknown u) { return 1; }\nfloat g() { return half_of$0(missing); }",
        "void f() { int «a» = ; a$0 = 1; }",
        "void f() { int «a» = 1\n foo(a$0, \n }",
        "void f() { if (true) {\nint «g»() { return 1; }\nint h() { return g$0(); }",
        "int «a»; int b = a$0; /* open",
    ] {
        check_definition(fixture);
    }
    assert!(Editor::new("void f() { { int a; } a$0 = sin(1); }").locations("definition").is_empty());
}

#[test]
fn a_declaration_and_a_type_can_be_reached_too() {
    let mut editor = Editor::new("struct S {};\nS f();\nS f() { return f$0(); }");
    assert_eq!(editor.locations("declaration"), ["main.hlsl: S «f»();"]);
    assert_eq!(editor.locations("typeDefinition"), ["main.hlsl: struct «S» {};"]);
}

#[test]
fn references_are_found_in_shaders_that_are_not_open() {
    let mut editor = Editor::new(
        "#include \"a.hlsli\"\nint b = shared_one$0(1);\n\
         //- a.hlsli\nint shared_one(int a);\nint shared_one(float2 other);\n\
         //- deep/other.hlsl\n#include \"../a.hlsli\"\nint c = shared_one(2); // shared_one\n\
         //- unrelated.hlsl\nint shared_one(int a);\n",
    );
    expect![[r#"
        a.hlsli: int «shared_one»(int a);
        deep/other.hlsl: int c = «shared_one»(2); // shared_one
        main.hlsl: int b = «shared_one»(1);"#]]
    .assert_eq(&editor.locations("references").join("\n"));
    let uses = editor.request("references", json!({ "context": { "includeDeclaration": false } })).unwrap();
    assert_eq!(items(&uses).len(), 2);
    assert_eq!(items(&editor.ask("documentHighlight")).len(), 1);
    assert_eq!(strings(&editor.ask("documentLink"), "target"), ["file:///project/a.hlsli"]);
    let symbols = editor.server.request("workspace/symbol", &json!({ "query": "SHARED" }), &mut editor.disk).unwrap();
    assert_eq!(strings(&symbols, "name"), ["shared_one"; 3]);
}

#[test]
fn the_outline_nests_as_the_source_does() {
    fn outline(symbols: &Value) -> String {
        let symbol = |symbol: &Value| match &symbol["children"] {
            Value::Null => symbol["name"].as_str().unwrap().to_owned(),
            children => format!("{}({})", symbol["name"].as_str().unwrap(), outline(children)),
        };
        items(symbols).iter().map(symbol).collect::<Vec<_>>().join(" ")
    }
    let source = "#include \"a.hlsli\"\n#define M 1\nnamespace n { struct S { int a; void f(int p) { int l; } }; }\n\
        cbuffer C { float b; }\nenum E { A };\nvoid main() {\n//- a.hlsli\nint elsewhere;";
    assert_eq!(outline(&Editor::new(source).ask("documentSymbol")), "M n(S(a f)) C(b) E(A) main");
}
