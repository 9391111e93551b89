//! Checks each file in `cases` as a library. A line that should have a diagnostic ends in `// error: CODE` or
//! `// warning: CODE`, and no other line may have one. Types and constants are tested with static assertions.

use std::fs;
use std::path::Path;

use diagnostics::{Diagnostic, Diagnostics, Fault, SourceMap};
use dxil::target::Profile;
use hlsl_sema::Options;
use hlsl_sema::hir::{ExprKind, Program};
use hlsl_sema::types::TypeId;

fn check(text: &str) -> (Program, Vec<Diagnostic>, SourceMap) {
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let (ast, names) = hlsl_syntax::parse_text(text, &mut sources, &mut diagnostics);
    let options = Options {
        profile: Profile::parse("lib_6_8").unwrap(),
        entry: "main",
        version: if text.contains("-HV 2018") {
            2018
        } else if text.contains("-HV 202x") {
            2029
        } else {
            2021
        },
        native_16bit: text.contains("-enable-16bit-types"),
        default_row_major: false,
        writable_uniforms: false,
        exports_by_default: false,
        payload_qualifiers: true,
        is_for_editor: false,
    };
    (hlsl_sema::check(&ast, names, &options, &mut diagnostics), diagnostics.into_vec(), sources)
}

fn cases() -> Vec<(String, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
    let mut cases: Vec<_> = folder.map(Result::unwrap).map(read).collect();
    cases.sort();
    cases
}

#[test]
fn each_case_has_the_diagnostics_that_it_names() {
    let mut faults = vec![];
    for (name, text) in cases() {
        let (_, diagnostics, sources) = check(&text);
        let mut found = vec![String::new(); text.lines().count()];
        for diagnostic in &diagnostics {
            let severity = if diagnostic.is_error() { "error" } else { "warning" };
            let line = sources.line(sources.written(diagnostic.span)).unwrap().1 as usize;
            found[line - 1] += &format!("// {severity}: {}", diagnostic.code);
        }
        for (line, found) in text.lines().zip(found) {
            let wanted = line.find("// error: ").or(line.find("// warning: ")).map_or("", |at| &line[at..]);
            if found != wanted {
                faults.push(format!("{name}: {line}\n    has '{found}'"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Whatever a body reaches has a real type: no error and no literal is left in a program that is accepted.
fn assert_fit_for_code_generation(program: &Program, text: &str) {
    let mut pending: Vec<_> = program.stmts.iter().flat_map(reachable::exprs_of).collect();
    while let Some(id) = pending.pop() {
        let expr = program[id];
        let is_literal = program.types.numeric(expr.ty).is_some_and(|numeric| numeric.scalar.is_literal());
        let is_error = expr.ty == TypeId::ERROR || matches!(expr.kind, ExprKind::Error);
        assert!(!is_literal && !is_error, "{expr:?} in\n{text}");
        pending.extend(program.operands(id));
    }
}

mod reachable {
    use hlsl_sema::hir::*;

    pub fn exprs_of(stmt: &Stmt) -> Vec<ExprId> {
        match stmt.kind {
            StmtKind::Expr(a) | StmtKind::If { condition: a, .. } | StmtKind::Switch { value: a, .. } => vec![a],
            StmtKind::Declare(_, a) | StmtKind::Return(a) => a.into_iter().collect(),
            StmtKind::Loop { condition, step, .. } => condition.into_iter().chain(step).collect(),
            _ => vec![],
        }
    }
}

fn random_expression(random: &mut fastrand::Rng, depth: u32) -> String {
    const LEAVES: &[&str] = &["1", "-7", "2.5", "0xffffffff", "true", "1u", "i", "u3", "f", "f2", "h", "d", "m", "b"];
    const FORMS: &[&str] = &[
        "(@ + @)",
        "(@ / @)",
        "(@ << @)",
        "(@ & @)",
        "(@ < @)",
        "(@ && @)",
        "(@ ? @ : @)",
        "(@, @)",
        "(-@)",
        "(!@)",
        "(@).xx",
        "(@)[@]",
        "(float)@",
        "(S)@",
        "int2(@, @)",
        "max(@, @)",
        "sin(@)",
        "dot(@, @)",
        "mul(@, @)",
        "select(@, @, @)",
        "asuint(@)",
        "lerp(@, @, @)",
        "any(@)",
        "(f2 += @)",
        "WaveActiveSum(@)",
        "same(@)",
    ];
    if depth == 0 || random.u8(..4) == 0 {
        return LEAVES[random.usize(..LEAVES.len())].into();
    }
    let mut pieces = FORMS[random.usize(..FORMS.len())].split('@');
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, piece| text + &random_expression(random, depth - 1) + piece)
}

#[test]
fn no_literal_type_survives() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..3000 {
        let version = if random.bool() { "// -HV 2018" } else { "" };
        let text = format!(
            "struct S {{ int a; double b; }}; template <typename T> T same(T x) {{ return x; }} {version}
             void g(int i, uint3 u3, float f, float2 f2, min16float h, double d, float2x2 m, bool b)
             {{ same(i); {}; }}",
            random_expression(&mut random, 3)
        );
        let (program, diagnostics, _) = check(&text);
        if !diagnostics.iter().any(Diagnostic::is_error) {
            accepted += 1;
            assert_fit_for_code_generation(&program, &text);
        }
    }
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn half_typed_source_does_not_panic() {
    let mut random = fastrand::Rng::with_seed(2);
    for (_, text) in cases() {
        let words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..60 {
            let mut words = words.clone();
            for _ in 0..8 {
                let at = random.usize(..words.len());
                words[at] = if random.bool() { "" } else { words[random.usize(..words.len())] };
            }
            check(&words.concat());
        }
    }
}

#[test]
fn growth_stops_at_a_limit() {
    let doubling: String = (1..40).map(|n| format!("struct S{n} {{ S{0} a, b; }};", n - 1)).collect();
    for text in [
        format!("struct S0 {{}}; {doubling}"),
        format!("int f(int a) {{ return a{}; }}", " + a".repeat(5000)),
        format!("void f(int a) {{ if (a) {{}} {} }}", "else if (a) {}".repeat(5000)),
        "float a[65536][65536];".into(),
        "template <int N> struct S { static const int n = S<N + 1>::n; }; static int a = S<0>::n;".into(),
        "template <int N> void f() { f<N * 2>(); f<N * 2 + 1>(); } void g() { f<1>(); }".into(),
    ] {
        let check = move || check(&text).1.iter().any(|diagnostic| diagnostic.fault == Fault::Limit);
        assert!(std::thread::Builder::new().stack_size(8 << 20).spawn(check).unwrap().join().unwrap());
    }
}

#[test]
fn each_use_of_a_template_is_not_another_instance() {
    let uses = "{ Alias<int> a; Box<int> b; }".repeat(diagnostics::limits::TEMPLATE_INSTANCES);
    let text = format!(
        "template <typename T> using Alias = T; template <typename T, int N = 2> struct Box {{}}; void f() {{ {uses} }}"
    );
    assert_eq!(check(&text).1, []);
}

#[test]
fn errors_explain_themselves() {
    let text = "struct Light { float3 color; };
        float scale(float2 a, Light b) { return b.colour.x * lenght(a); }
        template <typename T> T twice(T x) { return x + x; }
        void f(Light light) { scale(1, 2); twice(light); }";
    let describe = |diagnostic: &Diagnostic| {
        let notes = diagnostic.notes.iter().map(|note| format!("  {}\n", note.message));
        format!("{}\n{}", diagnostic.message, notes.collect::<String>())
    };
    expect_test::expect![[r#"
        no member named 'colour' in 'Light'; did you mean 'color'?
        use of undeclared identifier 'lenght'; did you mean 'length'?
        no matching function for call to 'scale(literal int, literal int)'
          this candidate does not fit: its parameter 2 is 'Light', not 'literal int'
        '+' needs a scalar, vector or matrix, not 'Light'
          in the instance 'twice<Light>', requested here
    "#]]
    .assert_eq(&check(text).1.iter().map(describe).collect::<String>());
}
