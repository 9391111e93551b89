//! Tests, their checks and reductions, through the crate's public functions.

mod filecheck;
mod lit;
mod reduce;

use driver::json::declaration;
use driver::{Input, MemoryFiles};
use llvm_utils::json::TestResult;
use llvm_utils::{Job, Request};

fn input(text: &str) -> Input<'_> {
    Input { name: "my test.ll", bytes: text.as_bytes() }
}

fn run(test: &str) -> TestResult {
    llvm_utils::run_test(input(test), &mut MemoryFiles::default())
}

#[test]
fn the_typescript_declarations_are_current() {
    let header = "// Generated from core/llvm-utils by `UPDATE_EXPECT=1 cargo test -p dxilc-llvm-utils`.\n\n";
    let mut declarations = llvm_utils::json::declarations();
    declarations.extend([declaration::<Job>(), declaration::<Request>()]);
    let text: String = declarations.join("\n").lines().map(|line| format!("{}\n", line.trim_end())).collect();
    expect_test::expect_file!["../../../../web/src/llvm/types.ts"].assert_eq(&format!("{header}{text}"));
}
