//! The intrinsics that LLVM's optimiser can leave in a shader, against the results of LLVM 22's `lli`.
//!
//! Each line of `llvm_intrinsics.txt` is `RESULT TYPES name(PARAMETER TYPES): ARGUMENTS => RESULTS; ...`, with values as
//! hexadecimal bits. `3 x T` is one vector parameter, and `false` after the parameters is a last `i1` argument.

use std::fmt::Write;

use compiler::{Inputs, Style};

use crate::{input, last_stage, trace};

const HANDLE: &str = r#"target("dx.RawBuffer", i32, 1, 0)"#;

/// The body of a shader that writes each result as two words.
#[derive(Default)]
struct Shader {
    code: String,
    values: usize,
    expected: Vec<u32>,
}

fn integer_of(ty: &str) -> &str {
    match ty {
        "half" => "i16",
        "float" => "i32",
        "double" => "i64",
        _ => ty,
    }
}

impl Shader {
    fn value(&mut self, instruction: String) -> String {
        self.values += 1;
        writeln!(self.code, "%v{} = {instruction}", self.values).unwrap();
        format!("%v{}", self.values)
    }

    /// A typed argument that depends on the thread's id, so that nothing folds.
    fn argument(&mut self, ty: &str, bits: &str) -> String {
        let integer = integer_of(ty);
        let bits = self.value(format!("select i1 %first, {integer} u0x{bits}, {integer} 0"));
        format!("{ty} {}", self.value(format!("bitcast {integer} {bits} to {ty}")))
    }

    fn expect(&mut self, ty: &str, value: &str, bits: &str) {
        let integer = integer_of(ty);
        let mut wide = self.value(format!("bitcast {ty} {value} to {integer}"));
        if integer != "i64" {
            wide = self.value(format!("zext {integer} {wide} to i64"));
        }
        for shift in [0, 32] {
            let shifted = self.value(format!("lshr i64 {wide}, {shift}"));
            let word = self.value(format!("trunc i64 {shifted} to i32"));
            let index = self.expected.len();
            let pointer = self.value(format!("call ptr @llvm.dx.resource.getpointer({HANDLE} %out, i32 {index})"));
            writeln!(self.code, "store i32 {word}, ptr {pointer}").unwrap();
            self.expected.push((u64::from_str_radix(bits, 16).unwrap() >> shift) as u32);
        }
    }

    fn call(&mut self, signature: &str, case: &str) {
        let (head, rest) = signature.split_once('(').unwrap();
        let (results, name) = head.rsplit_once(' ').unwrap();
        let (params, flag) = rest.split_once(')').unwrap();
        let (args, expected) = case.split_once(" => ").unwrap();
        let mut args: Vec<String> = match params.strip_prefix("3 x ") {
            Some(ty) => vec![args.split(' ').zip(0..).fold(format!("<{params}> poison"), |vector, (bits, lane)| {
                let element = self.argument(ty, bits);
                format!("<{params}> {}", self.value(format!("insertelement {vector}, {element}, i32 {lane}")))
            })],
            None => params.split(' ').zip(args.split(' ')).map(|(ty, bits)| self.argument(ty, bits)).collect(),
        };
        args.extend((!flag.is_empty()).then(|| format!("i1{flag}")));
        let is_pair = results.contains(' ');
        let result_type = if is_pair { format!("{{ {} }}", results.replace(' ', ", ")) } else { results.into() };
        let result = self.value(format!("call {result_type} @llvm.{name}({})", args.join(", ")));
        for (field, (ty, bits)) in results.split(' ').zip(expected.split(' ')).enumerate() {
            let value = if is_pair {
                self.value(format!("extractvalue {result_type} {result}, {field}"))
            } else {
                result.clone()
            };
            self.expect(ty, &value, bits);
        }
    }

    fn source(&self) -> String {
        format!(
            r#"target triple = "dxilv1.6-pc-shadermodel6.6-compute"
            define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {{
              %out = call {HANDLE} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
              %id = call i32 @llvm.dx.thread.id(i32 0)
              %first = icmp eq i32 %id, 0
              {}
              ret void
            }}
            !llvm.module.flags = !{{!0}}
            !0 = !{{i32 1, !"dx.nativelowprec", i32 1}}"#,
            self.code
        )
    }
}

#[test]
fn each_gives_the_result_of_lli_before_and_after_expansion() {
    for line in include_str!("llvm_intrinsics.txt").lines() {
        let (signature, cases) = line.split_once(": ").unwrap();
        let mut shader = Shader::default();
        cases.split("; ").for_each(|case| shader.call(signature, case));
        let mut trace = trace("", &shader.source());
        assert!(trace.summary().ok, "{signature}: {}", trace.report().render(Style::Plain));
        let zeros = vec![0; shader.expected.len()];
        let inputs = format!(r#"{{ "bindings": [{{ "slot": "u0", "type": "u32", "data": {zeros:?} }}] }}"#);
        let inputs = Inputs::parse(input(&inputs)).unwrap();
        for stage in [0, last_stage(&trace)] {
            let run = trace.run(stage, &inputs, &mut |_, _| {});
            assert_eq!(run.error, None, "{signature}");
            let words: Vec<u32> =
                run.outputs[0].rows.iter().map(|row| row.value.parse::<i64>().unwrap() as u32).collect();
            assert_eq!(words, shader.expected, "{signature} at stage {stage}");
        }
    }
}
