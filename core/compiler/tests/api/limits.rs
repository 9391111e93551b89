//! Input past each limit is refused as such, and input just within it compiles.

use compiler::{Input, MemoryFiles, Status, Style, compile, limits};

use crate::options;

/// Test builds have large frames, and a test's own thread has a quarter of the stack of a program's.
fn on_a_main_stack(test: fn()) {
    std::thread::Builder::new().stack_size(8 << 20).spawn(test).unwrap().join().unwrap();
}

/// Each line's name, which lacks its closing parenthesis, and its pattern.
fn rows(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).map(|line| line.split_once("): ").unwrap())
}

/// The value of a limit, from the manual's table of them all.
fn value_of(constant: &str) -> String {
    let row = include_str!("../../../../docs/limits.md").lines().find(|row| row.ends_with(&format!("`{constant}` |")));
    row.unwrap().rsplit(" | ").nth(1).unwrap().replace(',', "")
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
        for (name, pattern) in rows(include_str!("nesting.txt")) {
            let compile = |count| outcome(expand(pattern, count).as_bytes(), &mut MemoryFiles::default());
            let depth: Option<usize> = name.rsplit('(').next().unwrap().parse().ok();
            let (status, message) = compile(depth.map_or(2000, |depth| 2000.max(2 * depth)));
            if let Some(depth) = depth {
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
        for (name, pattern) in rows(include_str!("excess.txt")) {
            let (count, limit) = name.rsplit('(').next().unwrap().split_once(", ").unwrap();
            let (status, message) =
                outcome(expand(pattern, count.parse().unwrap()).as_bytes(), &mut MemoryFiles::default());
            let names_limit = message.contains(&format!("limit of {}", value_of(limit)));
            assert!(status == Status::Unsupported && names_limit, "{name}): {message}");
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
