//! Each directive and kind of pattern, with the verdict that LLVM 22's FileCheck gives.

use driver::MemoryFiles;
use llvm_utils::json::{CheckStatus, TestVerdict};

use crate::input;

/// Whether it passes, the flags, the checks and the input.
#[rustfmt::skip]
const CASES: &[(bool, &str, &str, &str)] = &[
    (true, "", "CHECK: a\nCHECK-NEXT: b\nCHECK-SAME: c\nCHECK-EMPTY:\nCHECK-NEXT: d", "a\nb  c\n\nd\n"),
    (false, "", "CHECK: a\nCHECK-NEXT: b", "a\nx\nb\n"),
    (false, "", "CHECK: a\nCHECK-NEXT: b", "a b\nb\n"),
    (false, "", "CHECK: a\nCHECK-SAME: b", "a\nb\n"),
    (false, "", "CHECK: a\nCHECK-EMPTY:", "a\nb\n\n"),
    (true, "", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a y b x\n"),
    (false, "", "CHECK: a\nCHECK-NOT: x", "a\nx\n"),
    (true, "", "CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a b c\n"),
    (false, "", "CHECK-DAG: a\nCHECK-DAG: a", "a\n"),
    (false, "", "CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b\n"),
    (false, "", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g", "f\ng\nx\n"),
    (true, "", "CHECK-COUNT-2: a\nCHECK-NOT: a", "a\na\n"),
    (false, "", "CHECK-COUNT-3: a", "a\na\n"),
    (true, "", "CHECK: [[R:%[0-9]+]] = [[R]]\nCHECK: use [[R]]", "%1 = %2\n%3 = %3\nuse %3\n"),
    (false, "", "CHECK: [[R:%.*]] =\nCHECK: use [[R]];", "%3 = 1\nuse %31;\n"),
    (false, "", "CHECK: {{a|ab}}\nCHECK-SAME: b", "ab\n"),
    (true, "", "CHECK: {{^[[:alpha:]]{2,3}$}}", "a\nabcd\nabc\n"),
    (false, "", "CHECK: a{{[^x]*}}b", "a\nb\n"),
    (true, "", "CHECK: #0 = {{{.*}} b {{.*}}}", "#0 = { a b c }\n"),
    (true, "", "CHECK: r[[#N:]]\nCHECK: r[[#N+1]] [[#mul(N,2)]] [[#%.4X,N]]", "r10\nr11 20 000A\n"),
    (false, "", "CHECK: [[#%x,N:]]\nCHECK: [[#N+1]]", "ff\n256\n"),
    (true, "", "CHECK: line [[@LINE+1]] [[#@LINE]]", "line 3 2\n"),
    (true, "", "CHECK: [[#N:]]\nCHECK: [[#N:]] = [[#N]]", "1\n2 = 1\n"),
    (false, "", "CHECK-NOT: [[UNDEFINED]]", "a\n"),
    (true, "", "CHECK{LITERAL}: [[a]]", "[[a]]\n"),
    (true, "", "COM: CHECK: x\nMY-CHECK: x\nCHECK: a", "a\n"),
    (false, "", "CHECK_NEXT: a\nCHECK: a", "a\n"),
    (false, "", "CHECK-NEXT: a", "a\n"),
    (false, "", "CHECK: {{(a}}", "a\n"),
    (false, "", "CHECK-NOT: a", ""),
    (true, "--check-prefixes=A,B", "A: a\nB-NEXT: b\nCHECK: x", "a\nb\n"),
    (false, "--check-prefixes=A,B", "A: a", "a\n"),
    (false, "--implicit-check-not=x", "CHECK: a\nCHECK: b", "a x b\n"),
    (false, "--match-full-lines", "CHECK: a", "a b\n"),
    (false, "--strict-whitespace", "CHECK: a b", "a  b\n"),
    (true, "--ignore-case -DX=b -D#N=3", "CHECK: A [[X]] [[#N]]", "a b 3\n"),
    (false, "--enable-var-scope", "CHECK-LABEL: f\nCHECK: [[X:a]]\nCHECK-LABEL: g\nCHECK: [[X]]", "f a\ng a\n"),
];

fn check(flags: &str, checks: &str, text: &str) -> llvm_utils::json::TestResult {
    let test = format!("RUN: FileCheck %s {flags} < text\n{checks}\n");
    llvm_utils::run_test(input(&test), &mut MemoryFiles(vec![("text".into(), text.into())]))
}

#[test]
fn the_verdicts_are_those_of_filecheck() {
    for &(passes, flags, checks, text) in CASES {
        let expected = if passes { TestVerdict::Passed } else { TestVerdict::Failed };
        assert_eq!(check(flags, checks, text).verdict, expected, "{flags} {checks:?} on {text:?}");
    }
}

#[test]
fn a_failure_ends_only_its_own_region() {
    use CheckStatus::*;
    let result = check("", "CHECK-LABEL: f\nCHECK: x\nCHECK: y\nCHECK-LABEL: g\nCHECK-NEXT: x", "f\ny\ng\nx\n");
    let checks: Vec<_> = result.runs[0].checks.iter().map(|it| (it.line, it.status, it.output_line)).collect();
    let expected = [
        (2, Matched, Some(1)),
        (3, Failed, Some(2)),
        (4, NotReached, None),
        (5, Matched, Some(3)),
        (6, Matched, Some(4)),
    ];
    assert_eq!(checks, expected);
}

#[test]
fn nested_repetition_does_not_take_exponential_time() {
    assert_eq!(check("", "CHECK: {{(a*)*b}}", &"a".repeat(10_000)).verdict, TestVerdict::Failed);
}
