//! `-Zi` and its kin.

use compiler::{Compiled, Input, MemoryFiles, Style};

use crate::{input, options};

const SOURCE: &str = "\
RWStructuredBuffer<float> Out;
struct Pair { float first; float2 rest; };
float twice(float x) { return x * 2; }
void bump(inout float y) { y += 1; }
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
  Pair pair = { Out[0], Out[1], 7 };
  float table[2] = { Out[2], Out[3] };
  bump(pair.first);
  float sum = twice(pair.first);
  [loop] for (uint i = 0; i < lane; ++i)
    sum += twice(pair.rest.x);
  Out[lane] = sum + table[lane & 1];
}";

fn compile(flags: &str, source: &str) -> Compiled {
    let compiled = compiler::compile(input(source), &options(flags), &mut MemoryFiles::default());
    assert!(compiled.report.is_ok(), "{}", compiled.report.render(Style::Plain));
    compiled
}

fn listing(flags: &str, source: &str) -> String {
    compiler::disassemble(Input { name: "shader", bytes: &compile(flags, source).container.unwrap() }).unwrap()
}

/// The contents of a container's part.
fn part<'a>(container: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let word = |at: usize| u32::from_le_bytes(container[at..at + 4].try_into().unwrap()) as usize;
    let start =
        (0..word(28)).map(|index| word(32 + 4 * index)).find(|&at| container[at..].starts_with(name.as_bytes()))?;
    Some(&container[start + 8..][..word(start + 4)])
}

/// The instruction or constant that each record of a variable names, in order.
fn values_of<'a>(listing: &'a str, variable: &str) -> Vec<&'a str> {
    let describe = |record: &'a str| {
        let value = record.split_once("(metadata ").unwrap().1.split(',').next().unwrap().rsplit(' ').next().unwrap();
        let definition = listing.split_once(&format!("  {value} = "));
        definition.map_or(value, |(_, rest)| rest.split(' ').next().unwrap())
    };
    listing.lines().filter(|line| line.contains(&format!("var:\"{variable}\""))).map(describe).collect()
}

#[test]
fn variables_follow_their_values_through_inlining_promotion_and_splitting() {
    for flags in ["-T cs_6_0 -Zi", "-T cs_6_0 -Zi -Od"] {
        let listing = listing(flags, SOURCE);
        assert_eq!(values_of(&listing, "pair"), ["extractvalue", "extractvalue", "7.000000e+00", "fadd"]);
        assert_eq!(values_of(&listing, "y"), ["extractvalue", "fadd"]);
        assert_eq!(values_of(&listing, "x"), ["fadd", "extractvalue"]);
        assert_eq!(values_of(&listing, "i"), ["0", "phi", "add"]);
        assert_eq!(values_of(&listing, "sum"), ["fmul", "phi", "fadd"]);
        assert_eq!(values_of(&listing, "table"), ["alloca"]);
    }
}

#[test]
fn each_inlined_call_has_its_own_location() {
    let listing = listing("-T cs_6_0 -Zi", SOURCE);
    let calls = listing.lines().filter_map(|line| line.split_once("distinct !DILocation(line: ")?.1.split(',').next());
    let mut lines: Vec<u32> = calls.map(|line| line.parse().unwrap()).collect();
    lines.sort_unstable();
    assert_eq!(lines, [8, 9, 11]);
    let store = listing.lines().find(|line| line.contains("call void @dx.op.bufferStore")).unwrap();
    assert!(store.contains("line:12 "), "{store}");
}

#[test]
fn debug_information_never_changes_the_code() {
    for seed in 0..4 {
        let source = crate::programs::generate(seed);
        let flags = if seed % 2 == 0 { "-T cs_6_6" } else { "-T cs_6_0 -Od" };
        let [plain, debug] = ["", "-Zi"].map(|more| compile(&format!("{flags} {more}"), &source).container.unwrap());
        assert_eq!(part(&plain, "DXIL"), part(&debug, "DXIL"), "seed {seed}");
        assert!(compiler::disassemble(Input { name: "shader", bytes: &debug }).unwrap().contains("@llvm.dbg.value"));
    }
}

#[test]
fn the_flags_decide_what_the_container_and_the_pdb_hold() {
    let holds = |flags: &str| {
        let Compiled { container, pdb, .. } = compile(&format!("-T cs_6_0 {flags}"), SOURCE);
        let container = container.unwrap();
        let pdb = pdb.map(|pdb| pdb.bytes).unwrap_or_default();
        let in_pdb = &pdb[pdb.windows(4).position(|magic| magic == b"DXBC").unwrap_or(0)..];
        let names = |file: &[u8]| {
            Vec::from_iter(
                ["ILDB", "ILDN", "SRCI"].into_iter().filter(|name| !file.is_empty() && part(file, name).is_some()),
            )
        };
        format!("{} | {}", names(&container).join(" "), names(in_pdb).join(" "))
    };
    assert_eq!(holds(""), " | ");
    assert_eq!(holds("-Zi"), "ILDB ILDN | ");
    assert_eq!(holds("-Zi -Qstrip_debug"), "ILDN | ");
    assert_eq!(holds("-Zi -Fd a.pdb"), "ILDN | ILDB ILDN");
    assert_eq!(holds("-Zi -Fd a.pdb -Qembed_debug"), "ILDB ILDN | ILDB ILDN");
    assert_eq!(holds("-Zs -Fd a.pdb"), "ILDN | ILDN SRCI");
}

#[test]
fn a_pdb_in_a_folder_is_named_after_the_hash() {
    let path = |flags: &str, comment: &str| {
        compile(&format!("-T cs_6_0 -Zi -Fd out/ {flags}"), &format!("{SOURCE} // {comment}")).pdb.unwrap().path
    };
    let hash = compile("-T cs_6_0", SOURCE).container.unwrap();
    let digits: String = part(&hash, "HASH").unwrap()[4..].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(path("-Zsb", "one"), format!("out/{digits}.pdb"));
    assert_ne!(path("-Zss", "one"), path("-Zss", "two"));
}

/// The nodes of one kind, from their first field on.
fn nodes<'a>(listing: &'a str, kind: &str) -> Vec<&'a str> {
    listing.lines().filter_map(|line| Some(line.split_once(&format!("!{kind}("))?.1)).collect()
}

#[test]
fn global_variables_are_described() {
    let source = "RWStructuredBuffer<float> Out;
        cbuffer Settings { float scale; }
        groupshared float cache[4];
        static float total = 1;
        [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
          cache[lane] = scale;
          total += cache[0];
          Out[lane] = total;
        }";
    let listing = listing("-T cs_6_0 -Zi", source);
    let globals = nodes(&listing, "DIGlobalVariable");
    let global = |name: &str| *globals.iter().find(|it| it.starts_with(&format!("name: \"{name}\""))).unwrap();
    assert!(global("cache").ends_with("variable: [4 x float] addrspace(3)* @cache)"), "{listing}");
    for (name, line) in [("Out", 1), ("scale", 2), ("total", 4)] {
        assert!(global(name).contains(&format!("line: {line},")) && !global(name).contains("variable:"), "{listing}");
    }
    assert_eq!(values_of(&listing, "global.total"), ["1.000000e+00", "fadd"]);
    assert_eq!(nodes(&listing, "DISubprogram").len(), 1);
}

#[test]
fn the_nodes_are_ones_that_renderdoc_reads() {
    let source = "RWStructuredBuffer<float> Out;
        struct Base { float a; };
        struct Derived : Base { float b; };
        #line 20 \"header.hlsli\"
        static const float first = Out[0] * 3;
        #line 6 \"main.hlsl\"
        [numthreads(1, 1, 1)] void main() {
          Derived both = { first, Out[1] };
          #line 40 \"body.hlsli\"
          Out[2] = both.a + both.b;
        }";
    let listing = listing("-T cs_6_0 -Zi", source);
    assert!(!listing.contains("DILexicalBlockFile"), "{listing}");
    assert!(listing.contains("tag: DW_TAG_inheritance, name: \"Base\""), "{listing}");
    // It takes a line's file from the function, so the initialiser must be one.
    let initializer = nodes(&listing, "DISubprogram").into_iter().find(|it| it.starts_with("name: \"first\"")).unwrap();
    let file = initializer.split_once("file: ").unwrap().1.split(',').next().unwrap();
    assert!(listing.contains(&format!("{file} = !DIFile(filename: \"header.hlsli\"")), "{listing}");
}

const CLANG_IR: &str = include_str!("clang-debug-info.ll");

#[test]
fn the_debug_information_in_clangs_ir_survives() {
    let listing = listing("", CLANG_IR);
    assert_eq!(values_of(&listing, "lane"), ["call"]);
    assert_eq!(values_of(&listing, "y"), ["uitofp", "fadd"]);
    assert_eq!(values_of(&listing, "pair"), ["uitofp", "7.000000e+00", "fadd"]);
    let line_of =
        |text: &str| listing.lines().find(|line| line.contains(text)).unwrap().split_once("; line:").unwrap().1;
    assert_eq!(line_of(" = fadd "), "2 col:30");
    assert_eq!(line_of("store float"), "6 col:15");
    assert!(listing.contains("distinct !DILocation(line: 5, column: 3"), "{listing}");
    assert!(nodes(&listing, "DIGlobalVariable")[0].ends_with("@cache)"), "{listing}");
    assert!(listing.contains("!{!\"bump.hlsl\", !\"groupshared float cache[4];\\0A"), "{listing}");

    let container = compile("", CLANG_IR).container.unwrap();
    assert_eq!(crate::trace("", CLANG_IR).container(), Some(&container[..]));
    let stripped = compile("-Qstrip_debug", CLANG_IR).container.unwrap();
    assert_eq!((part(&stripped, "ILDB"), part(&stripped, "DXIL")), (None, part(&container, "DXIL")));
    assert!(compile("-Zi -Fd a.pdb", CLANG_IR).pdb.is_some());
}

#[test]
fn debug_nodes_that_form_cycles_are_passed_over() {
    let references: Vec<_> = CLANG_IR.match_indices(": !").map(|(at, _)| at + 3).collect();
    for at in references.into_iter().filter(|&at| CLANG_IR.as_bytes()[at].is_ascii_digit()) {
        let own = CLANG_IR[..at].rsplit("\n!").next().unwrap().split(' ').next().unwrap();
        let text = [&CLANG_IR[..at], own, CLANG_IR[at..].trim_start_matches(char::is_numeric)].concat();
        assert!(listing("", &text).contains("store float"), "{text}");
    }
}

#[test]
fn constant_addresses_are_ones_that_renderdoc_reads() {
    let source = "groupshared uint4 mask;
        [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) { mask = 0; InterlockedOr(mask[lane], 1); }";
    let listing = listing("-T cs_6_0", source);
    assert!(listing.contains("getelementptr inbounds (") && !listing.contains("getelementptr ("), "{listing}");
}
