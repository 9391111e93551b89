//! `RUN` lines, and the checks that are written for them.

use driver::{MemoryFiles, Options, split_flags};
use expect_test::expect;
use inspect::Trace;
use llvm_utils::json::TestVerdict::*;
use llvm_utils::{test_for_next_pass, update_checks};

use crate::{input, run};

const NEGATE: &str = "define float @negate(float %x) {\n  %1 = fneg float %x\n  ret float %1\n}\n";

fn trace(flags: &str, source: &str) -> Trace {
    let input = driver::Input { name: "input", ..input(source) };
    Trace::new(input, &Options::parse(&split_flags(flags)).unwrap(), &mut MemoryFiles::default(), &|| 0.0)
}

#[test]
fn commands_combine_as_in_a_shell() {
    let cases = [
        (Passed, "opt -S -passes='function(dxil-legalize)' < %s | \\\n; RUN: FileCheck \"%s\""),
        (Passed, "opt -S -dxil-legalize %s -o %t && FileCheck %s --input-file %t"),
        (Passed, "opt -S %s | not FileCheck %s"),
        (Failed, "opt -S %s | FileCheck %s"),
        (Failed, "not opt -S -dxil-legalize %s | FileCheck %s"),
        (Unsupported, "llc %s --filetype=obj -o - | obj2yaml | FileCheck %s"),
        (Unsupported, "not opt -S -passes=loop-vectorize %s"),
        (Unsupported, "not grep x %s"),
    ];
    for (verdict, command) in cases {
        let result = run(&format!("; RUN: {command}\r\n; CHECK: fsub float -0\r\n{NEGATE}"));
        assert_eq!(result.verdict, verdict, "{command}: {:?}", result.runs[0].message);
    }
    assert_eq!(run("; RUN: obj2yaml").runs[0].message.as_deref(), Some("the command 'obj2yaml' is not built in"));
    assert_eq!(run(NEGATE).verdict, Failed);
    assert_eq!(run("; XFAIL: *\n; RUN: not true").verdict, Passed);
}

#[test]
fn a_part_of_a_split_file_keeps_its_lines_and_can_be_traced() {
    let test = format!(
        "; RUN: split-file %s %t\n; RUN: not opt -S %t/bad.ll 2>&1 | FileCheck %t/bad.ll\n\
         ; RUN: opt -S -dxil-legalize -mtriple=dxil-- %t/good.ll\n;--- bad.ll\n; CHECK: error:\nnonsense\n;--- good.ll\n{NEGATE}"
    );
    let result = run(&test);
    assert_eq!(result.verdict, Passed);
    assert_eq!(result.runs[1].checks[0].line, 5);
    let flags = result.runs[2].flags.as_deref().unwrap();
    assert_eq!(flags, "-passes=dxil-legalize -as-in-llvm -mtriple=dxil-- -part=good.ll");
    assert!(trace(flags, &test).stage(1).unwrap().ir.contains("fsub float -0"));
}

#[test]
fn checks_are_replaced_under_the_prefix_on_which_the_runs_agree() {
    let test = format!(
        "; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,OLD\n\
         ; RUN: opt -S -dxil-legalize %s | FileCheck %s --check-prefixes=CHECK,NEW\n\n\
         ; CHECK: stale\n{NEGATE}\ndefine void @same() {{\n  ret void ; NEW: stale\n}}\n"
    );
    let updated = update_checks(input(&test), &mut MemoryFiles::default()).unwrap();
    expect![[r#"
        ; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,OLD
        ; RUN: opt -S -dxil-legalize %s | FileCheck %s --check-prefixes=CHECK,NEW

        define float @negate(float %x) {
        ; NEW-LABEL: define float @negate(float %x)
        ; NEW-NEXT:   [[TMP1:%.*]] = fsub float -0.000000e+00, %x
        ; NEW-NEXT:   ret float [[TMP1]]
        ; NEW-NEXT: }
        ; OLD-LABEL: define float @negate(float %x)
        ; OLD-NEXT:   [[TMP1:%.*]] = fneg float %x
        ; OLD-NEXT:   ret float [[TMP1]]
        ; OLD-NEXT: }
          %1 = fneg float %x
          ret float %1
        }

        define void @same() {
        ; CHECK-LABEL: define void @same()
        ; CHECK-NEXT:   ret void
        ; CHECK-NEXT: }
          ret void
        }
    "#]]
    .assert_eq(&updated);
    assert_eq!(update_checks(input(&updated), &mut MemoryFiles::default()), Ok(updated.clone()));
    assert_eq!(run(&updated.replace("= fneg float %x\n  ret", "= freeze float %x\n  ret")).verdict, Failed);
}

#[test]
fn checks_stay_when_a_command_fails() {
    let test = "; RUN: opt -S %s | FileCheck %s\n; CHECK: define\nnonsense\n";
    assert!(update_checks(input(test), &mut MemoryFiles::default()).unwrap_err().contains("opt failed"));
}

#[test]
fn every_stage_becomes_a_test_that_passes() {
    let source = "cbuffer C { float4 tint; }; Texture2D T; SamplerState S;
        float4 main(float2 uv : UV) : SV_Target { return pow(T.Sample(S, uv), tint); }";
    let mut trace = trace("-T ps_6_0", source);
    for index in 1..trace.find("dxil-typed-pointers").index as usize {
        if trace.summary().stages[index].changed {
            let test = test_for_next_pass(&mut trace, index).unwrap();
            assert!(test.contains("; CHECK-NEXT:"));
            assert_eq!(run(&test).verdict, Passed);
        }
    }
}

#[test]
fn a_list_of_passes_may_repeat_them_and_print_analyses() {
    let source = "RWBuffer<float> Out : register(u3); [numthreads(1, 1, 1)] void main() { Out[0] = 1; }";
    let mut trace = trace("-T cs_6_0 -passes=inline,print<dxil-resources>,sroa,inline", source);
    let names: Vec<&str> = trace.summary().stages.iter().map(|stage| &*stage.name).collect();
    assert_eq!(names, ["preprocess", "codegen", "inline", "print<dxil-resources>", "sroa", "inline.2"]);
    assert!(trace.summary().ok && trace.container().is_none());
    assert!(trace.stage(3).unwrap().printed.unwrap().contains("Lower Bound: 3"));
    let late = self::trace("-T cs_6_0 -passes=dxil-typed-pointers,gvn", source);
    assert!(late.summary().diagnostics[0].message.contains("'gvn' cannot run on DXIL"));
}
