//! Writing a random module and reading it back gives the same module.

use fastrand::Rng;

use crate::run;

const INTEGERS: [&str; 3] = ["i16", "i32", "i64"];
const FLOATS: [&str; 3] = ["half", "float", "double"];

const HEADER: &str = r#"
%pair = type <{ i32, [2 x float] }>
@shared = addrspace(3) global [8 x i32] undef, align 4
@table = constant %pair <{ i32 -7, [2 x float] [float 1.5, float -0.0] }>, section "s"
@halves = unnamed_addr constant [2 x half] [half 1.0, half 2.0]
@"\01?odd\FF" = external global i64
declare { i32, float } @import(ptr noalias captures(none) dereferenceable(8), i32) nounwind memory(read)
!dx.shaderModel = !{!0}
!dx.valver = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"lib", i32 6, i32 3}
!1 = !{i32 1, i32 8}
!2 = !{null, !"", null, null, null}
!3 = distinct !{!3, !"loop", ptr addrspace(3) @shared, [2 x i8] c"a\00", null}
"#;

/// Writes a function in which each block follows from the one before, though they are laid out in any order.
struct Generator {
    random: Rng,
    /// The type of each value so far. Value `n` is named `%v{n}`.
    types: Vec<&'static str>,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn operand(&mut self, ty: &str) -> String {
        let known: Vec<usize> = (0..self.types.len()).filter(|&number| self.types[number] == ty).collect();
        match self.random.choice(known).filter(|_| self.random.u8(..4) > 0) {
            Some(number) => format!("%v{number}"),
            None if ty == "i1" => self.pick(&["true", "false", "undef"]).into(),
            None if ty == "i64" => {
                (self.random.choice([i64::MIN, i64::MAX, -1]).unwrap() >> self.random.u8(..2)).to_string()
            }
            None if INTEGERS.contains(&ty) => self.random.i16(..).to_string(),
            None if FLOATS.contains(&ty) => format!("{:.2}", f32::from(self.random.i8(..)) / 4.0),
            None => self.pick(&["zeroinitializer", "poison"]).into(),
        }
    }

    /// Fills in each `$` with an operand of the next of `operands`, and names the result unless `ty` is empty.
    fn line(&mut self, ty: &'static str, template: &str, operands: &[&str]) -> String {
        let text = operands.iter().fold(template.to_owned(), |text, ty| text.replacen('$', &self.operand(ty), 1));
        if ty.is_empty() {
            return format!("  {text}\n");
        }
        self.types.push(ty);
        format!("  %v{} = {text}\n", self.types.len() - 1)
    }

    fn instruction(&mut self) -> String {
        const VECTOR: &str = "<2 x float>";
        const RESULT: &str = "{ i32, float }";
        let int = self.pick(&INTEGERS);
        let float = self.pick(&FLOATS);
        let int_op = self.pick(&[
            "add nsw",
            "sub nuw",
            "mul",
            "sdiv exact",
            "urem",
            "shl",
            "lshr",
            "ashr",
            "or disjoint",
            "xor",
        ]);
        let float_op = self.pick(&["fadd fast", "fsub nnan", "fmul arcp nsz", "fdiv", "frem"]);
        let element =
            format!("ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 {})", 4 * self.random.u8(..8));
        let (ty, template, operands): (_, String, &[_]) = match self.random.u8(..17) {
            0 => (int, format!("{int_op} {int} $, $"), &[int, int]),
            1 => (float, format!("{float_op} {float} $, $, !precise !1"), &[float, float]),
            2 => ("i1", format!("icmp {} {int} $, $", self.pick(&["eq", "ult", "sge"])), &[int, int]),
            3 => ("i1", format!("fcmp {} {float} $, $", self.pick(&["fast olt", "uno"])), &[float, float]),
            4 => (float, format!("{} {int} $ to {float}", self.pick(&["sitofp", "uitofp"])), &[int]),
            5 => (int, format!("select i1 $, {int} $, {int} $"), &["i1", int, int]),
            6 => (float, format!("load volatile {float}, ptr %local, align 2"), &[]),
            7 => ("", format!("store i32 $, {element}"), &["i32"]),
            8 => ("i32", format!("atomicrmw umax {element}, i32 $ seq_cst"), &["i32"]),
            9 => ("{ i32, i1 }", format!("cmpxchg weak {element}, i32 $, i32 $ acq_rel monotonic"), &["i32", "i32"]),
            10 => (RESULT, format!("tail call {RESULT} @import(ptr @table, i32 $) nounwind"), &["i32"]),
            11 => ("float", format!("extractvalue {RESULT} $, 1"), &[RESULT]),
            12 => (RESULT, format!("insertvalue {RESULT} $, i32 $, 0"), &[RESULT, "i32"]),
            13 => (VECTOR, format!("insertelement {VECTOR} $, float $, i32 $"), &[VECTOR, "float", "i32"]),
            14 => ("float", format!("extractelement {VECTOR} $, i64 $"), &[VECTOR, "i64"]),
            15 => (
                VECTOR,
                format!("shufflevector {VECTOR} $, {VECTOR} $, <2 x i32> <i32 3, i32 poison>"),
                &[VECTOR, VECTOR],
            ),
            _ => ("ptr", "getelementptr inbounds float, ptr %local, i32 $".into(), &["i32"]),
        };
        self.line(ty, &template, operands)
    }

    fn block(&mut self, index: usize) -> String {
        let before = format!("%b{}", index - 1);
        let next = format!("label %b{}", index + 1);
        let incoming = self.operand("i32");
        let phi_number = self.types.len();
        self.types.push("i32");
        let body: String = (0..self.random.u8(..12)).map(|_| self.instruction()).collect();
        let again = format!(", [ {}, %b{index} ]", self.operand("i32"));
        let (again, end) = match self.random.u8(..3) {
            0 => ("", format!("  br {next}\n")),
            1 => (&again[..], self.line("", &format!("br i1 $, label %b{index}, {next}, !llvm.loop !3"), &["i1"])),
            _ => (&again[..], self.line("", &format!("switch i16 $, {next} [ i16 -3, label %b{index} ]"), &["i16"])),
        };
        format!("b{index}:\n  %v{phi_number} = phi i32 [ {incoming}, {before} ]{again}\n{body}{end}")
    }

    fn function(&mut self, name: &str) -> String {
        self.types = vec!["i32", "float"];
        let count = self.random.usize(1..6);
        let mut blocks: Vec<String> = (1..=count).map(|index| self.block(index)).collect();
        blocks.push(format!("b{}:\n{}", count + 1, self.line("", "ret float $", &["float"])));
        self.random.shuffle(&mut blocks);
        let start = "b0:\n  %local = alloca [4 x float]\n  br label %b1\n";
        format!("define float @{name}(i32 zeroext %v0, float %v1) \"key\"=\"value\" {{\n{start}{}}}\n", blocks.concat())
    }
}

/// Bitcode keeps neither the names of local values nor the order of a block's predecessors.
fn comparable_text(mut module: ir::Module) -> String {
    for func in module.defined_functions() {
        let blocks = module.blocks(func).map(ir::Value::Block);
        let locals = blocks.chain(module.function_insts(func).map(Into::into)).chain(module.args(func).map(Into::into));
        locals.collect::<Vec<_>>().into_iter().for_each(|local| module.set_name(local, ""));
    }
    module.id.clear();
    ir::text::print(&module).lines().flat_map(|line| [line.split("; preds").next().unwrap_or(line), "\n"]).collect()
}

#[test]
fn written_modules_read_back_the_same() {
    for seed in 0..150 {
        let mut generator = Generator { random: Rng::with_seed(seed), types: Vec::new() };
        let source = [HEADER, &generator.function("first"), &generator.function("second")].concat();
        let mut shader = crate::parse(&source);
        run(&directx::typed_pointers::PASS, &mut shader);
        let file = container::write(&shader, false).unwrap();
        let read_back = crate::read(&file).unwrap();
        assert_eq!(container::write(&read_back, false).unwrap(), file, "seed {seed}");
        assert_eq!(comparable_text(read_back.module), comparable_text(shader.module), "seed {seed}");
    }
}
