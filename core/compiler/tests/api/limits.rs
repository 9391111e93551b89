//! Input past each limit is refused as such, and input just within it compiles.

use compiler::{Input, MemoryFiles, Status, Style, compile, limits};

use crate::options;

/// Test builds have large frames, and a test's own thread has a quarter of the stack of a program's.
fn on_a_main_stack(test: fn()) {
    std::thread::Builder::new().stack_size(8 << 20).spawn(test).unwrap().join().unwrap();
}

/// The source of a pattern, as `nesting.txt` describes them.
fn expand(pattern: &str, count: usize) -> String {
    let repeat = |part: &str| -> String {
        (0..count).map(|at| part.replace('$', &at.to_string()).replace('§', &(at + 1).to_string())).collect()
    };
    let parts = pattern.split(['«', '»']).enumerate();
    let text: String = parts.map(|(index, part)| if index % 2 == 1 { repeat(part) } else { part.into() }).collect();
    let text = text.replace('∞', &count.to_string()).replace('¶', "\n");
    match text.split_once('|') {
        Some((declarations, body)) => format!(
            "RWBuffer<float> Out;\n{declarations}\n[numthreads(1, 1, 1)] void main() {{ float x = Out[0]; {body} Out[0] = x; }}"
        ),
        None => format!("target triple = \"dxil-pc-shadermodel6.6-library\"\n{text}"),
    }
}

/// The status, and the first error.
fn outcome(bytes: &[u8], files: &mut MemoryFiles) -> (Status, String) {
    let report = compile(Input { name: "shader", bytes }, &options("-T cs_6_6 -no-warnings"), files).report;
    (report.status(), report.render(Style::Brief).lines().next().unwrap_or_default().into())
}

#[track_caller]
fn assert_refused(bytes: &[u8], files: &mut MemoryFiles, limit: &dyn std::fmt::Display) {
    let (status, message) = outcome(bytes, files);
    assert!(status == Status::Unsupported && message.contains(&format!("limit of {limit}")), "{limit}: {message}");
}

#[test]
fn nesting_is_bounded_and_chains_are_not() {
    on_a_main_stack(|| {
        for line in include_str!("nesting.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
            let (name, pattern) = line.split_once("): ").unwrap();
            let compile = |count| outcome(expand(pattern, count).as_bytes(), &mut MemoryFiles::default());
            let (status, message) = compile(2000);
            if let Ok(depth) = name.rsplit('(').next().unwrap().parse() {
                assert!(status == Status::Unsupported && message.contains("limit of"), "{name}): {message}");
                assert_eq!(compile(depth), (Status::Success, String::new()), "{name})");
            } else {
                assert_eq!(status, Status::Success, "{name}): {message}");
            }
        }
    });
}

#[test]
fn what_multiplies_is_refused() {
    on_a_main_stack(|| {
        let tree = "template<int N, int K> struct F { static const int v = F<N - 1, 2 * K>::v + F<N - 1, 2 * K + 1>::v; };\
                    template<int K> struct F<0, K> { static const int v = 1; }; | x = F<∞, 0>::v;";
        for (pattern, count, limit) in [
            ("#define M0 x++;¶«#define M§ M$ M$¶» | M∞", 40, limits::TOKENS),
            ("#define F(«a$, »b)¶ |", 300, limits::MACRO_PARAMETERS),
            ("«#if __has_include(\"a\")¶#endif¶» |", 9000, limits::INCLUDES),
            (tree, 20, limits::TEMPLATE_INSTANCES),
            ("struct S0 { float a; }; «struct S§ { S$ a, b; }; » |", 40, limits::STRUCT_FIELDS as usize),
            ("| float4 a[100000][1000];", 0, limits::TYPE_SCALARS as usize),
            ("| float a[200000] = (float[200000])x;", 0, limits::AGGREGATE_ELEMENTS),
            ("@g = external global <2000 x i8>", 0, limits::VECTOR_LANES as usize),
            ("| [unroll] for (int i = 0; i < 100000; i++) x++;", 0, limits::UNROLLED_TURNS),
            ("| [unroll] for (int i = 0; i < 60000; i++) { «x = x * x + 1; » }", 20, limits::INSTRUCTIONS),
            (
                "float f0(float a) { return a * a; } «float f§(float a) { return f$(f$(a)); } » | x = f∞(x);",
                40,
                limits::INSTRUCTIONS,
            ),
            (
                "float f0(float a = 1) { return a; } «float f§(float a = f$() + f$()) { return a; } » | x = f∞();",
                40,
                limits::INSTRUCTIONS,
            ),
        ] {
            assert_refused(expand(pattern, count).as_bytes(), &mut MemoryFiles::default(), &limit);
        }
    });
}

#[test]
fn large_files_are_refused() {
    let comment = |bytes: usize| format!("//{}", "x".repeat(bytes));
    let mut files = MemoryFiles(vec![
        ("huge".into(), comment(limits::SOURCE_BYTES)),
        ("large".into(), comment(limits::SOURCE_BYTES / 2)),
        ("itself".into(), "#include \"itself\"".into()),
    ]);
    assert_refused(comment(limits::SOURCE_BYTES).as_bytes(), &mut files, &limits::SOURCE_BYTES);
    assert_refused(b"#include \"huge\"", &mut files, &limits::SOURCE_BYTES);
    assert_refused("#include \"large\"\n".repeat(9).as_bytes(), &mut files, &limits::PREPROCESSED_BYTES);
    assert_refused(b"#include \"itself\"", &mut files, &limits::INCLUDE_DEPTH);
    for magic in [b"DXBC", b"BC\xc0\xde"] {
        assert_refused(&[&magic[..], &vec![0; limits::CONTAINER_BYTES]].concat(), &mut files, &limits::CONTAINER_BYTES);
    }
}
