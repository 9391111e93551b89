//! Reductions, by an error and by a change of results.

use std::fmt::Write;

use driver::{MemoryFiles, Options, compile, split_flags};
use inspect::Inputs;
use llvm_utils::json::Reduction;
use llvm_utils::{Goal, reduce};

use crate::input;

const BUFFER: &str = r#"target("dx.RawBuffer", i32, 1, 0)"#;

/// A chain of arithmetic and branches that goes through twenty buffers, and then through `last`.
fn module(steps: usize, last: &str) -> String {
    let mut code = String::from("%v0 = call i32 @llvm.dx.thread.id(i32 0)\n");
    let mut names = String::new();
    for buffer in 0..20 {
        let size = if buffer == 7 { 2 } else { 1 };
        writeln!(names, r#"@n{buffer} = private constant [4 x i8] c"B{buffer:02}\00""#).unwrap();
        let binding = format!(
            "i32 0, i32 {}, i32 {size}, i32 0, ptr @n{buffer}",
            buffer + usize::from(!last.is_empty()) * buffer
        );
        writeln!(code, "%h{buffer} = call {BUFFER} @llvm.dx.resource.handlefrombinding({binding})").unwrap();
    }
    for step in 0..steps {
        let next = step + 1;
        writeln!(
            code,
            "%p{step} = call ptr @llvm.dx.resource.getpointer({BUFFER} %h{}, i32 {step})
             %l{step} = load i32, ptr %p{step}
             %v{next} = xor i32 %v{step}, %l{step}
             %c{step} = icmp ult i32 %v{next}, {step}
             br i1 %c{step}, label %then{step}, label %join{step}
             then{step}:
             %m{step} = mul i32 %v{next}, 3
             store i32 %m{step}, ptr %p{step}
             br label %join{step}
             join{step}:",
            step % 20
        )
        .unwrap();
    }
    format!(
        r#"target triple = "dxilv1.0-pc-shadermodel6.0-compute"
        {names}
        define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {{ {code} {last} ret void }}"#
    )
}

fn reduced(source: &str, flags: &str, goal: &Goal) -> Result<Reduction, String> {
    let options = Options::parse(&split_flags(flags)).unwrap();
    reduce(input(source), &options, &mut MemoryFiles::default(), goal, &mut |_| {})
        .map_err(|report| report.findings().pop().unwrap().message)
}

#[test]
fn two_thousand_instructions_with_one_overlap_become_a_few() {
    let best = reduced(&module(250, ""), "", &Goal::Error("overlaps with")).unwrap();
    assert!(best.original_instructions > 2000 && best.instructions <= 12, "{}", best.ir);
    let report = compile(input(&best.ir), &Options::default(), &mut MemoryFiles::default()).report;
    assert_eq!(
        report.findings()[0].message,
        "resource B07 at register 7 overlaps with resource B08 at register 8 in space 0"
    );
}

#[test]
fn a_change_of_results_is_kept() {
    // LLVM's `dxil-legalize` takes it that an `i8` does not overflow.
    let last = "%byte = trunc nuw i32 %v0 to i8\n %sum = add i8 %byte, 200\n %twice = add i8 %sum, 200
        %wide = zext i8 %twice to i32\n store i32 %wide, ptr %p0\n";
    let goal = Goal::ChangedResults { stage: "dxil-legalize", inputs: &Inputs::default() };
    let best = reduced(&module(10, last), "-passes=dxil-legalize", &goal).unwrap();
    assert!(best.instructions <= 8 && best.ir.contains("i8"), "{}", best.ir);
}

#[test]
fn a_fault_that_is_not_there_is_an_error() {
    assert!(
        reduced(&module(1, ""), "", &Goal::Error("no such text")).unwrap_err().starts_with("no error of this module")
    );
}
