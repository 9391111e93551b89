//! LLVM's text, both ways, and the verifier behind it.

use diagnostics::{SourceMap, Span, Style};
use expect_test::expect;
use ir::text::{PrintOptions, parse, parse_str, print, print_listing};
use ir::{Dialect, Module};

const MODERN: &str = include_str!("modern.ll");
const DXIL: &str = include_str!("dxil.ll");

fn checked(text: &str) -> Module {
    let module = parse_str(text).unwrap();
    assert_eq!(ir::verify(&module), []);
    module
}

/// What a user is told of the text.
fn errors(text: &str) -> String {
    let mut sources = SourceMap::default();
    let file = sources.add_file("in.ll", text, Span::NONE);
    let errors = parse(sources.file(file)).map_or_else(|error| vec![error], |module| ir::verify(&module));
    errors.iter().map(|error| diagnostics::render(error, &sources, Style::Brief)).collect()
}

#[test]
fn both_dialects_print_back_unchanged() {
    for (text, dialect) in [(MODERN, Dialect::Llvm22), (DXIL, Dialect::Dxil37)] {
        let module = checked(text);
        assert_eq!((&*print(&module), module.dialect()), (text, dialect));
    }
}

#[test]
fn numbers_are_reassigned_and_equal_nodes_merge() {
    let text = "define i32 @f(i32* %5) {\n  %9 = load i32, i32* %5\n  ret i32 %9\n}\n!a = !{!7, !3}\n!7 = !{!9}\n!3 = !{!4}\n!9 = !{}\n!4 = !{}";
    expect![[r#"
        define i32 @f(ptr %0) {
          %2 = load i32, ptr %0, align 4
          ret i32 %2
        }

        !a = !{!0, !0}

        !0 = !{!1}
        !1 = !{}
    "#]]
    .assert_eq(print(&checked(text)).split_once("\n\n").unwrap().1);
}

#[test]
fn a_name_that_is_taken_gets_the_next_number_of_its_function() {
    let mut module = checked("define void @f(i32 %a, i32 %b, i32 %c, i32 %d) {\n  ret void\n}");
    let args: Vec<_> = module.args(module.find_global("f").unwrap()).collect();
    module.set_name(args[2], "a");
    module.set_name(args[3], "b");
    assert_eq!([module.name(args[2]), module.name(args[3])], ["a1", "b2"]);
}

#[test]
fn errors_say_where_and_what() {
    let in_function = |body: &str| errors(&format!("define i32 @f(i32 %a, i1 %c) {{\n{body}\n}}"));
    let bodies = [
        "  ret i32 %b",
        "  %x = add i32 %a, 1.5",
        "  %x = fadd float %a, 1.0",
        "  %x = fadd i32 %a, %a\n  ret i32 %x",
        "  %x = frobnicate i32 %a",
        "  %x = add i32 %a, 1",
        "  %3 = add i32 %a, 1\n  %2 = add i32 %a, 1",
        "  %a = add i32 1, 1",
        "  %x = call i32 @missing()",
        "  %x = add i128 1, 1",
        "  br i1 %c, label %l, label %r\nl:\n  %x = add i32 %a, 1\n  br label %r\nr:\n  ret i32 %x",
        "  br label %l\nl:\n  %x = phi i32 [ 1, %l ]\n  ret i32 %x",
        "  ret i32 \u{201c}a\u{201d}",
    ];
    let modules = [
        "%T = type { %T }",
        "@g = global [2 x i8] [i8 1]",
        "!0 = !{!1}",
        "1 define void @f() {\n2   ret void\n3 }",
        "@s = constant [1 x i8] c\"a",
    ];
    expect![[r#"
        in.ll:2:11: error: use of undefined value '%b'
        in.ll:2:20: error: '1.5' is not a constant of the type 'i32'
        in.ll:2:19: error: this value has the type 'i32', not 'float'
        in.ll:2:3: error: invalid 'fadd': the operands must be floating-point numbers
        in.ll:2:8: error: expected an instruction, found 'frobnicate'
        in.ll:3:1: error: expected a terminator such as 'br' or 'ret' to end the block, found '}'
        in.ll:3:3: error: numbers must rise: this must be '%4' or later
        in.ll:2:3: error: '%a' is defined twice
        in.ll:2:17: error: use of undefined function '@missing'
        in.ll:2:12: error: integers wider than 64 bits are not supported
        in.ll:7:3: error: an operand is not defined on every path to this use
        in.ll:4:3: note: it is defined here
        in.ll:4:3: error: invalid 'phi': it needs one entry for each edge into its block
        in.ll:2:11: error: '“' is a typographic quote, as web pages make them; write '"' instead
        in.ll:1:1: error: a struct cannot hold itself or an opaque struct
        in.ll:1:22: error: '[2 x i8]' has 2 members, not 1
        in.ll:1:8: error: use of undefined metadata '!1'
        in.ll:1:1: error: this looks like a listing with line numbers; copy the IR without them
        in.ll:1:25: error: this string has no closing quote
    "#]]
    .assert_eq(&bodies.map(in_function).into_iter().chain(modules.map(errors)).collect::<String>());
}

#[test]
fn deep_input_is_refused_and_long_chains_are_not() {
    let deep = format!("@g = external global {}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    assert!(errors(&deep).contains("limit of 256 levels"));
    let structs: String = (0..1000).map(|index| format!("%T{index} = type {{ %T{} }}\n", index + 1)).collect();
    assert!(errors(&format!("{structs}%T1000 = type {{}}")).contains("limit of 256 levels"));
    let nodes: String = (0..20_000).map(|index| format!("!{index} = !{{!{}}}\n", index + 1)).collect();
    assert!(print(&checked(&format!("!all = !{{!0}}\n{nodes}!20000 = !{{}}"))).ends_with("!20000 = !{}\n"));
}

#[test]
fn what_survives_mutation_prints_as_a_fixed_point() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut survivors = 0;
    for _ in 0..3000 {
        let mut words: Vec<&str> = [MODERN, DXIL][random.usize(..2)].split_inclusive([' ', '\n']).collect();
        let at = random.usize(..words.len());
        let other = random.usize(..words.len());
        match random.u8(..3) {
            0 => words.truncate(at),
            1 => words[at] = words[other],
            _ => _ = words.remove(at),
        }
        if let Some(module) = parse_str(&words.concat()).ok().filter(|module| ir::verify(module).is_empty()) {
            let printed = print(&module);
            assert_eq!(print(&checked(&printed)), printed);
            survivors += 1;
        }
    }
    assert!(survivors > 100);
}

#[test]
fn text_that_repeats_a_long_name_is_cut_short() {
    let mut module = Module::new(Dialect::Llvm22);
    let name = module.md_string(&"x".repeat(1 << 20));
    let node = module.md_node(&vec![Some(name); 1 << 20]);
    module.set_named_metadata("all", &[node]);
    let listing = print_listing(&module, PrintOptions::default());
    assert!(listing.text.ends_with("past the limit of 134217728 bytes\n") && listing.into_whole_text().is_err());
}
