//! The table of rules, against the compiler itself.

use compiler::json::Severity;
use compiler::{MemoryFiles, Style, compile, reference};

use crate::{input, options, trace};

#[test]
fn every_example_breaks_its_rule_on_some_line() {
    let mut failures = String::new();
    for rule in reference().rules {
        let report = compile(input(&rule.example), &options(&rule.example_args), &mut MemoryFiles::default()).report;
        let errors: Vec<_> = report.findings().into_iter().filter(|it| it.severity == Severity::Error).collect();
        if errors.first().is_none_or(|first| first.code != rule.code) || errors.iter().any(|it| it.line.is_none()) {
            let codes: Vec<_> = errors.iter().map(|error| &error.code).collect();
            failures += &format!("{} gave {codes:?}\n{}", rule.code, report.render(Style::Brief));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn each_code_has_one_row_and_no_missing_rule_has_any() {
    let reference = reference();
    for (index, rule) in reference.rules.iter().enumerate() {
        assert!(reference.rules[..index].iter().all(|earlier| earlier.code != rule.code), "{}", rule.code);
        assert!(rule.dxc_name.split(", ").all(|name| !reference.missing_rules.iter().any(|missing| missing == name)));
    }
}

#[test]
fn a_finding_is_traced_to_the_first_stage_that_shows_it() {
    let source = "float4 main() : SV_Target {\n    GroupMemoryBarrier();\n    return 0;\n}";
    let trace = trace("-T ps_6_0", source);
    let finding = &trace.summary().diagnostics[0];
    assert_eq!((&*finding.code, finding.first_stage.as_deref()), ("barrier-stage", Some("codegen")));
}

#[test]
fn validation_can_be_skipped() {
    let source = "[numthreads(1, 1, 128)] void main() {}";
    assert!(!trace("-T cs_6_0", source).report().is_ok());
    assert!(trace("-T cs_6_0 -Vd", source).report().is_ok());
}
