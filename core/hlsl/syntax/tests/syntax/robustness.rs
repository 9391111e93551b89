//! Input that is huge, cut short or damaged.

use diagnostics::Fault;

use crate::outline::Outline;
use crate::{Run, parser, preprocessor};

const SAMPLES: [&str; 7] = [
    parser::EXPRESSIONS,
    parser::STATEMENTS,
    parser::DECLARATIONS,
    parser::TEMPLATES,
    parser::EFFECTS,
    preprocessor::MACROS,
    preprocessor::CONDITIONALS,
];

/// Does all that can be done with a text, and returns the fault of a diagnostic, a limit for choice.
fn exercise(text: &str) -> Option<Fault> {
    let mut run = Run::new(text);
    let ast = run.parse();
    Outline { ast: &ast, interner: &run.preprocessed.interner }.decls(ast.root, "");
    run.preprocessed.print(&run.sources, true);
    run.messages();
    let faults = || run.diagnostics.iter().map(|diagnostic| diagnostic.fault);
    faults().find(|&fault| fault == Fault::Limit).or(faults().next())
}

#[test]
fn prefixes_are_survived() {
    for sample in SAMPLES {
        for end in 0..sample.len() {
            exercise(&sample[..end]);
        }
    }
}

#[test]
fn mutations_are_survived() {
    let pieces: Vec<&str> =
        "( ) { } [ ] < > >> :: : ; , . # ## \n \n# \\ \\\n \" ' /* // é “ − \u{a0} \u{200b} \0 0x 1e \
        template operator struct enum case else typename defined include _Pragma( __has_include( twice( ..."
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut text = SAMPLES[random.usize(..SAMPLES.len())].to_owned();
        for _ in 0..random.usize(1..8) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..6));
            text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        assert!(std::panic::catch_unwind(|| exercise(&text)).is_ok(), "{text:?}");
    }
}

#[test]
fn long_chains_are_flat() {
    for (first, link) in [("a", " + a * a"), ("a", ", a"), ("if (a) a", "; else if (a) a")] {
        assert_eq!(exercise(&format!("void f() {{ {first}{}; }}", link.repeat(10_000))), None);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let in_body = ["(", "{", "-", "(int)", "a = ", "a ? a : ", "f(", "a[", "if (a) ", "for (;;) ", "vector<", "int("];
    let others = [
        ("void f() { a", ".x"),
        ("int a", "[1]"),
        ("int a = ", "{"),
        ("", "struct S { "),
        ("", "struct S { void f() { "),
        ("", "namespace n { "),
        ("", "__decltype("),
        ("#if ", "("),
    ];
    for (start, level) in in_body.map(|level| ("void f() { ", level)).into_iter().chain(others) {
        assert_eq!(exercise(&format!("{start}{}", level.repeat(2000))), Some(Fault::Limit), "{level}");
    }
    let tall = (0..100).fold("a".to_owned(), |inner, _| format!("({inner}){}", ".x".repeat(100)));
    assert_eq!(exercise(&format!("int a = {tall};")), Some(Fault::Limit));
}

#[test]
fn runaway_preprocessing_is_refused() {
    let nest = |definitions: &str, depth| format!("{definitions}\n{}x{}", "F(".repeat(depth), ")".repeat(depth));
    let doubling: String = (0..40).map(|level| format!("#define A{level} A{0} A{0}\n", level + 1)).collect();
    for text in [
        "#include \"main.hlsl\"".to_owned(),
        doubling + "#define A40\nA0",
        nest(&format!("#define x \"{}\"\n#define F(a) a a", "x".repeat(100_000)), 10),
        nest("#define F(a) a", 300),
        nest("#define F(a) a a", 40),
        nest("#define G(a) a ## a\n#define F(a) G(a)", 40),
        nest("#define G(a) #a\n#define F(a) G(a)", 40),
    ] {
        assert_eq!(exercise(&text), Some(Fault::Limit), "{text}");
    }
}

#[test]
fn what_later_stages_would_copy_is_bounded() {
    let long = "a".repeat(2000);
    for text in [format!("int {long};"), format!("#line 1 \"{long}\""), format!("{} int a;", "[a]".repeat(300))] {
        assert_eq!(exercise(&text), Some(Fault::Limit));
    }
}
