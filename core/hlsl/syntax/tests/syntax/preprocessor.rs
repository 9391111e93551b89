//! Macros, conditionals, includes and pragmas.

use diagnostics::Diagnostic;
use expect_test::{Expect, expect};
use hlsl_syntax::Options;

use crate::Run;

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&Run::new(text).text());
}

pub const MACROS: &str = r#"#define self self + other
#define other self
#define call(f, x) f(x)
#define twice(x) x x
#define apply twice
#define quote(...) #__VA_ARGS__
#define show(...) quote(__VA_ARGS__)
#define cat(a, b, c) a ## b ## c
#define log(format, ...) print(format, ## __VA_ARGS__)
#define minus -
#define nothing()
self; call(twice, call(twice, 1)); apply(2) apply;
quote( a  "b\n", self ) show(self) show(nothing())
cat(a, , 1) cat(, , ) cat(<, <, =) cat(se, l, f) cat(1, ., xx)
log(a) log(a, b, c) -minus minus-
twice(
#ifdef self
  yes
#endif
) lo\
ng __LINE__ __COUNTER__ twice(__COUNTER__) __FILE__
"#;

#[test]
fn macros() {
    check(
        MACROS,
        expect![[r#"
        self + self; 1 1 1 1; 2 2 twice;
        "a \"b\\n\", self" "self + self" ""
        a1 <<= self + self 1. xx
        print(a) print(a, b, c) - - - -

          yes yes long 21 0 1 1 "src/main.hlsl"
    "#]],
    );
}

pub const CONDITIONALS: &str = r#"#define ONE 1
#define HAS defined(ONE)
#if -1 < 0u || 1 / 1 - ONE
  no
#elif HAS && !defined TWO && (0 ? 1 / 0 : 'a' == 97) && (1 || 1 % 0) && -8 >> 1 == -4 && true && !unknown
  first
#elif 1 / 0
#else
#endif
#if 0
  don't /*
#endif */ "/*" // \
#endif
# if garbage(
# endif
  /* c */ #else
  second __has_include("missing.h") __HLSL_VERSION
#endif
"#;

#[test]
fn conditionals() {
    assert_eq!(Run::new(CONDITIONALS).text(), "  first\n\n  second 0 2021\n");
}

#[test]
fn every_line_ending_gives_the_same_text() {
    for text in [MACROS, CONDITIONALS] {
        for ending in ["\r\n", "\r"] {
            assert_eq!(Run::new(text.replace('\n', ending).trim_end()).text(), Run::new(text).text());
        }
    }
}

#[test]
fn faulty_directives() {
    let text = "#define A 1\n#define A 2\n#define B(a, a)\n#define C(a) #b\n#define D(a) a ## +\nD(x) D(1, 2)
#if 1 +\n#else\n#else\n#endif A\n#endif\n#wrong\n#line 70 \"other\"\n#error don't // stop\n@\n#ifdef A";
    check(
        text,
        expect![[r#"
        x + 1 +
        src/main.hlsl:2:9: warning: 'A' macro redefined
        src/main.hlsl:1:9: note: previous definition is here
        src/main.hlsl:3:14: error: duplicate macro parameter name
        src/main.hlsl:4:14: error: '#' is not followed by a macro parameter
        src/main.hlsl:6:1: error: pasting formed 'x+', an invalid preprocessing token
        src/main.hlsl:5:19: note: expanded from macro 'D'
        src/main.hlsl:6:12: error: too many arguments provided to function-like macro invocation
        src/main.hlsl:5:9: note: macro 'D' defined here
        src/main.hlsl:7:8: error: expected value in expression
        src/main.hlsl:9:2: error: #else after #else
        src/main.hlsl:10:8: warning: extra tokens at end of #endif directive
        src/main.hlsl:11:2: error: #endif without #if
        src/main.hlsl:12:2: error: invalid preprocessing directive '#wrong'
        other:70:2: error: don't
        other:71:1: error: unexpected character '@'
        other:72:2: error: unterminated conditional directive
    "#]],
    );
}

#[test]
fn includes_are_found_as_on_windows() {
    let files = [
        ("src/Lib/a.h", "#pragma once\na\n#include \"beside_main.h\"\n#include \"..\\..\\up.h\""),
        ("src/beside_main.h", "// guarded\n#ifndef G\n#define G\nguarded\n#endif\n"),
        ("up.h", "#ifndef U\n#define U\n#endif\nup"),
        ("system/up.h", "system"),
    ];
    let text = "#include \"lib\\A.H\"\n#include \"./Lib/a.h\"\n#include \"beside_main.h\"\n#include \"../up.h\"
#include NAME\n\n\nlast";
    let defines = &["NAME=<up.h>".into()];
    let include_folders = &["system".into()];
    let run = Run::with(text, &Options { defines, include_folders, ..Options::default() }, &files);
    expect![[r##"
        #line 2 "src/Lib/a.h"
        a
        #line 4 "src/beside_main.h"
        guarded
        #line 4 "up.h"
        up
        #line 4 "up.h"
        up
        #line 1 "system/up.h"
        system
        #line 8 "src/main.hlsl"
        last
        src/main.hlsl src/Lib/a.h src/beside_main.h up.h system/up.h"##]]
    .assert_eq(&(run.preprocessed.print(&run.sources, true).text + &run.preprocessed.files_read.join(" ")));
}

#[test]
fn letter_case_is_not_guessed_between_two_files() {
    let run = Run::with("#include \"ab.h\"\nx", &Options::default(), &[("src/Ab.h", ""), ("src/aB.h", "")]);
    expect![[r#"
        src/main.hlsl:1:10: error: 'ab.h' file not found
    "#]]
    .assert_eq(&run.text());
}

#[test]
fn printed_lines_know_their_source() {
    let run = Run::new("#define A(x) x + x\n  int a = A(\n1);\n\n\nint b;");
    let lines = run.preprocessed.print(&run.sources, false).lines;
    assert_eq!(lines.iter().map(|&span| run.sources.text(span)).collect::<Vec<_>>(), ["int a = A(\n1);", "", "int b;"]);
}

#[test]
fn a_root_signature_macro_keeps_its_places() {
    let options = Options { root_signature_macro: Some("RS"), ..Options::default() };
    let run = Run::with("#define B \"b\\tWrong\"\n#define RS \"a, \" \\\n B", &options, &[]);
    let string = run.preprocessed.root_signature.unwrap();
    assert_eq!(string.text, "a, b\tWrong");
    assert_eq!(run.sources.text(run.sources.spelled(string.span(5, 10))), "Wrong");
}

#[test]
fn pragmas_silence_and_promote_warnings() {
    let text = "a\n#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wconversion\"\n#include \"b.h\"
#pragma dxc diagnostic error \"-Wconversion\"\nc\n#pragma dxc diagnostic pop\nd";
    let mut run = Run::with(text, &Options::default(), &[("src/b.h", "b")]);
    let warnings = run.preprocessed.tokens[..4].iter().map(|token| Diagnostic::warning("conversion", token.span, "w"));
    run.diagnostics.extend(warnings);
    run.preprocessed.diagnostic_pragmas().apply(
        &run.sources,
        &|_| Some(diagnostics::Severity::Warning),
        &mut run.diagnostics,
    );
    expect![[r#"
        src/main.hlsl:1:1: warning: w
        src/main.hlsl:6:1: error: w
        src/main.hlsl:8:1: warning: w
    "#]]
    .assert_eq(&run.messages());
}
