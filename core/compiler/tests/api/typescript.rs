//! Keeps the TypeScript declarations equal to the Rust ones.

#[test]
fn the_typescript_declarations_are_current() {
    let header = "// Generated from core/inspect/src/json by `UPDATE_EXPECT=1 cargo test -p dxilc-compiler`.\n\n";
    let text: String =
        compiler::json::declarations().join("\n").lines().map(|line| format!("{}\n", line.trim_end())).collect();
    expect_test::expect_file!["../../../../web/src/api/types.ts"].assert_eq(&format!("{header}{text}"));
}
