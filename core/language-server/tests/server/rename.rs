//! What a rename changes, and when it is refused.

use serde_json::json;

use crate::editor::Editor;

fn rename(fixture: &str, new_name: &str) -> Result<String, String> {
    let mut editor = Editor::new(fixture);
    let edit = editor.request("rename", json!({ "newName": new_name })).map_err(|error| error.message)?;
    Ok(editor.apply(&edit))
}

/// `OLD` marks the places that must change, and `old` those that must not.
#[track_caller]
fn check(fixture: &str) {
    let expected = fixture.replace("$0", "").replace("OLD", "new_name");
    assert_eq!(rename(&fixture.replace("OLD", "old"), "new_name"), Ok(expected));
}

#[test]
fn only_what_means_the_same_is_renamed() {
    for fixture in [
        "int old; void f(int OLD$0) { { int old = 1; } /* é😀 old */ OLD++; ::old; }",
        "int OLD(int a); int old(float2 a); int OLD(int a) { return old(float2(0, 0)); } int b = $0OLD(1);",
        "struct OLD; struct OLD$0 { static int f(); }; int OLD::f() { return sizeof(OLD); } StructuredBuffer<OLD> b;",
        "struct A { int OLD; }; struct B { int old; }; int f(A a, B b) { return a.OLD$0 + b.old; }",
        "namespace OLD { int a; } namespace OLD$0 { int b = OLD::a; } using namespace OLD;",
        "namespace n { int OLD; } using n::OLD; int b = OLD$0;",
        "namespace n { int OLD(); } using n::OLD; int b = OLD$0();",
        "template <class T> struct OLD { T t; }; template <> struct OLD<int> {}; OLD$0<float> a; OLD<int> b;",
        "template <class T> T OLD(T t); template <class T> T OLD(T t) { return t; } template <> int OLD(int t) { return 1; } int a = OLD$0(1.0);",
        "template <class OLD$0> OLD f(OLD t) { return (OLD)t; } template <class old> old g(old t);",
        "template <class T> T old(T a); template <class T> T OLD(T a, T b); int a = OLD$0(1, 2) + old(3);",
        "void OLD$0() {} [patchconstantfunc(\"OLD\")] void hull() {}",
    ] {
        check(fixture);
    }
}

#[test]
fn a_name_in_a_macro_or_a_template_takes_along_all_that_it_means() {
    for fixture in [
        "#define GET(s) s.OLD\nstruct A { int OLD$0; }; struct B { int OLD; }; int f(A a, B b) { return GET(a) + GET(b); }",
        "struct A { int OLD$0; }; struct B { int OLD; }; template <class T> int f(T t) { return t.OLD; } int g(A a, B b) { return f(a) + f(b); }",
        "#define DECLARE(name) static int name;\nDECLARE(OLD) int a = OLD$0;",
        "#define M(OLD$0) (OLD * OLD)\nint old = M(2);",
        "#ifndef OLD\n#define OLD$0 1\n#endif\n#if 0\nint a = OLD;\n#endif\n#define UNUSED OLD\nint b = OLD;\n#undef OLD\n",
    ] {
        check(fixture);
    }
}

#[test]
fn every_shader_that_includes_a_header_is_changed() {
    check(
        "//- a.hlsli\nint OLD$0;\n#ifdef EXTRA\nint extra = OLD;\n#endif\n\
         //- one.hlsl\n#include \"a.hlsli\"\nint b = OLD;\n\
         //- two.hlsl\n#define EXTRA\n#include \"a.hlsli\"\nint c = OLD;\n",
    );
}

#[test]
fn a_use_in_inactive_code_is_reported() {
    let mut editor = Editor::new("int old$0;\n#if 0\nint a = old;\n#endif\n");
    editor.request("rename", json!({ "newName": "b" })).unwrap();
    let notifications = editor.server.take_notifications();
    assert!(notifications[0].params["message"].as_str().unwrap().ends_with("Places: 1, the first at main.hlsl:3."));
}

#[test]
fn a_rename_that_would_change_the_program_is_refused() {
    for (fixture, new_name, reason) in [
        ("int a$0; int b;", "b", "would change its meaning"),
        ("int a$0; int f(int b) { return a + b; }", "b", "would change its meaning"),
        ("float f(float a$0) { return sin(a); }", "sin", "would change its meaning"),
        ("float own$0(float a) { return a; } float b = own(1.0);", "sin", "would change its meaning"),
        ("#define B 1\nint a$0;", "B", "would change its meaning"),
        ("#define D(n) int n; int n##_2;\nD(a) int b = a$0 + a_2;", "c", "joins names"),
        ("float a = sin$0(1);", "b", "built in"),
        ("float a = __FLT_MAX__$0;", "b", "predefined"),
        ("float4 f() : SV_Target$0;", "b", "semantic"),
        ("int a = missing$0;", "b", "not known"),
        ("int a$0;", "while", "keyword"),
        ("int a$0;", "float3", "built-in type"),
        ("int a$0;", "1 a", "not an identifier"),
        ("int a$0;", "", "not an identifier"),
    ] {
        let outcome = rename(fixture, new_name);
        assert!(outcome.as_ref().is_err_and(|message| message.contains(reason)), "{fixture}: {outcome:?}");
    }
    assert!(Editor::new("float a = sin$0(1);").request("prepareRename", json!({})).is_err());
    assert_eq!(Editor::new("float ab$0c;").ask("prepareRename")["placeholder"], "abc");
}
