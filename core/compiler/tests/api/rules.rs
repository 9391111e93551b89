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

/// A valid library, of which each row of the next test edits one place.
const LIBRARY: &str = r#"target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%Frame = type { i32, [2 x float] }
@frame = external constant %dx.types.Handle
@dx.ishelper = global i32 0
@sum = addrspace(3) global i32 undef, align 4
define void @main() {
  %symbol = load %dx.types.Handle, %dx.types.Handle* @frame, align 8
  %bare = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %symbol)
  %handle = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %bare, %dx.types.ResourceProperties { i32 13, i32 36 })
  %helper = load i32, i32* @dx.ishelper
  %old = atomicrmw add i32 addrspace(3)* @sum, i32 1 seq_cst
  ret void
}
declare %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32, %dx.types.Handle) nounwind readonly
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) nounwind readnone
!llvm.ident = !{!{!"someone"}}
!dx.version = !{!{i32 1, i32 6}}
!dx.valver = !{!{i32 1, i32 8}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 6}}
!dx.resources = !{!0}
!dx.typeAnnotations = !{!{i32 0, %Frame undef, !{i32 36, !{i32 3, i32 0, i32 7, i32 5}, !{i32 3, i32 16, i32 7, i32 9}}}}
!dx.entryPoints = !{!{null, !"", null, !0, null}, !1}
!0 = !{null, null, !{!{i32 0, %Frame* bitcast (%dx.types.Handle* @frame to %Frame*), !"frame", i32 0, i32 0, i32 1, i32 36, null}}, null}
!1 = !{void ()* @main, !"main", null, null, !{i32 8, i32 5, i32 4, !{i32 1, i32 1, i32 1}, i32 11, !{i32 32}}}
"#;

#[test]
fn edits_that_microsofts_validator_refuses() {
    let first_error = |text: &str| {
        let report = compile(input(text), &options(""), &mut MemoryFiles::default()).report;
        report.findings().first().map(|finding| finding.code.clone())
    };
    assert_eq!(first_error(LIBRARY), None);
    for (old, new, code) in [
        ("!llvm.ident", "!dx.counters", "unknown-metadata"),
        ("!\"someone\"", "i32 1", "invalid-module"),
        ("!{i32 32}", "!{i32 0}", "wave-size"),
        ("{ i32 13, i32 36 }", "undef", "operand-constant"),
        ("{ i32 13, i32 36 }", "{ i32 13, i32 undef }", "operand-constant"),
        ("seq_cst", "unordered", "invalid-module"),
        ("align 4", "align 1073741824", "invalid-module"),
        ("align 8", "align 1073741824", "invalid-module"),
        ("align 8", "align 8, !dbg !0", "malformed-metadata"),
        ("nounwind readonly", "readnone readonly", "invalid-module"),
        ("nounwind readonly", "noalias", "invalid-module"),
        ("(i32, %dx", "(i32 nocapture, %dx", "invalid-module"),
        ("%bare = call", "%bare = musttail call", "invalid-module"),
        ("@sum = ", "@sum = appending ", "invalid-module"),
        ("target triple", "target datalayout = \"E-p:64:64\"\ntarget triple", "invalid-module"),
        ("dx.types.ResourceProperties", "dx.types.Properties", "operation-function"),
        ("i32 3, i32 16", "i32 3, i32 4", "cbuffer-layout"),
        ("i32 3, i32 0", "i32 3, i32 20", "packoffset-overlap"),
        ("i32 3, i32 0", "i32 30, i32 0", "malformed-metadata"),
        ("!dx.resources = !{!0}", "!dx.resources = !{!0, !0}", "malformed-metadata"),
    ] {
        assert_eq!(first_error(&LIBRARY.replace(old, new)).as_deref(), Some(code), "{new}");
    }
    let float_flag = LIBRARY.replace("global i32 0", "global float 0.0").replace("i32, i32* @dx", "float, float* @dx");
    assert_eq!(first_error(&float_flag).as_deref(), Some("external-symbol"));
}

#[test]
fn an_amplification_shader_declares_a_payload_of_at_least_four_bytes() {
    let source = "struct Nothing {}; [numthreads(1, 1, 1)] void main() { Nothing it; DispatchMesh(1, 1, 1, it); }";
    let bytes = compile(input(source), &options("-T as_6_5"), &mut MemoryFiles::default()).container.unwrap();
    let listing = compiler::disassemble(compiler::Input { name: "as.dxil", bytes: &bytes }).unwrap();
    let edited = listing.replace(", i32 4}\n", ", i32 2}\n");
    let report = compile(input(&edited), &options(""), &mut MemoryFiles::default()).report;
    assert!(report.render(Style::Brief).contains("declares a payload of 2 bytes, and needs at least 4"));
}
