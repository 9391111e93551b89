//! Keeps the TypeScript declarations equal to the Rust ones.

use ts_rs::{Config, TS};

pub fn declaration<T: TS>() -> String {
    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::default()))
}

#[test]
fn the_typescript_declarations_are_current() {
    use super::*;
    let all = [
        summary::declarations(),
        stage::declarations(),
        pictures::declarations(),
        run::declarations(),
        reference::declarations(),
    ];
    let header = "// Generated from core/compiler/src/json by `UPDATE_EXPECT=1 cargo test -p compiler`.\n\n";
    let text: String = all.concat().join("\n").lines().map(|line| format!("{}\n", line.trim_end())).collect();
    expect_test::expect_file!["../../../../web/src/api/types.ts"].assert_eq(&format!("{header}{text}"));
}
