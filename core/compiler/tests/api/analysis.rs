//! The answers about cost, uniformity and differences that the command line does not print.

use compiler::json::{UniformityLevel, Verdict};
use compiler::{Input, Inputs, MemoryFiles, Options, Trace};

const SOURCE: &str = "\
RWStructuredBuffer<uint> Data;
uint Count;
uint doubled(uint x) { return x * 2; }
[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
  uint own = doubled(id.x);
  uint first = WaveReadLaneFirst(own);
  uint chosen = Count;
  if (own > 9) chosen = Data[group.x];
  Data[id.x] = first + chosen + id.y + doubled(Count);
}
";

fn trace(bytes: &[u8], flags: &str) -> Trace {
    let options = Options::parse(&compiler::split_flags(flags)).unwrap();
    Trace::new(Input { name: "a.hlsl", bytes }, &options, &mut MemoryFiles::default(), &|| 0.0)
}

fn last(trace: &Trace) -> usize {
    trace.summary().stages.len() - 1
}

#[test]
fn an_expression_tells_which_threads_agree_on_it() {
    use UniformityLevel::*;
    let mut trace = trace(SOURCE.as_bytes(), "-T cs_6_0");
    let mut at = |line: u32, text: &str| {
        let column = SOURCE.lines().nth(line as usize - 1).unwrap().find(text).unwrap() as u32 + 1;
        trace.uniformity_at("a.hlsl", line, column)
    };
    let cases = [
        (3, "x * 2", Divergent),
        (6, "own", Divergent),
        (7, "first", Wave),
        (8, "Count", Uniform),
        (9, "Data", Group),
        (10, "y +", Group),
        (10, "doubled", Uniform),
    ];
    for (line, text, level) in cases {
        assert_eq!(at(line, text).map(|answer| answer.level), Some(level), "{text}");
    }
    assert_eq!(at(2, "uint"), None);

    let chosen = at(10, "chosen").unwrap();
    assert_eq!(chosen.summary, "'chosen' is not uniform: it may differ between the lanes of a wave.");
    let causes: Vec<_> =
        chosen.causes.iter().map(|cause| (cause.place.as_ref().unwrap().line, &*cause.message)).collect();
    let expected = [
        (9, "'own > 9' may differ between lanes, so they take different paths"),
        (3, "'x * 2' differs between lanes"),
        (5, "SV_DispatchThreadID.x differs between lanes"),
    ];
    assert_eq!(causes, expected);
}

#[test]
fn every_instruction_of_every_stage_has_a_uniformity() {
    let mut trace = trace(SOURCE.as_bytes(), "-T cs_6_0");
    for stage in (1..=last(&trace)).step_by(6) {
        let readable = trace.readable(stage, Some(stage - 1)).unwrap();
        for (text, id) in readable.text.lines().zip(readable.listing.instructions).filter(|&(_, id)| id >= 0) {
            let level = trace.uniformity(stage, id as u32).unwrap().level;
            assert!(!text.contains("ReadLaneFirst(") || level == UniformityLevel::Wave, "{text}");
        }
    }
    assert_eq!(trace.uniformity(1, u32::MAX), None);
}

#[test]
fn a_readable_line_knows_its_exact_line_and_its_call() {
    let mut trace = trace(SOURCE.as_bytes(), "-T cs_6_0");
    let stage = last(&trace);
    let readable = trace.readable(stage, None).unwrap();
    let row = readable.text.lines().position(|line| line.contains("= %SV_DispatchThreadID.x")).unwrap();
    let exact = trace.stage(stage).unwrap().ir.lines().nth(readable.exact_lines[row] as usize - 1).unwrap().to_owned();
    assert!(exact.contains("= mul i32") || exact.contains("= shl i32"), "{exact}");
    let listing = &readable.listing;
    assert_eq!((listing.source_lines[row], listing.calls[listing.inlined_at[row] as usize].line), (3, 6));
}

#[test]
fn the_lines_own_costs_add_up_to_the_total() {
    let cost = trace(SOURCE.as_bytes(), "-T cs_6_0").cost().unwrap();
    let mut sum = compiler::json::Counts::default();
    cost.lines.iter().for_each(|line| sum += line.own);
    assert_eq!(sum, cost.total);
    let functions: Vec<_> = cost.functions.iter().map(|it| (&*it.name, it.copies, it.counts.arithmetic)).collect();
    assert_eq!(functions, [("doubled", 2, 2), ("main", 1, cost.total.arithmetic)]);
}

#[test]
fn a_container_is_compared_by_line_if_it_has_debug_information() {
    let edited = SOURCE.replace("uint Count;", "\nuint Count;").replace("own > 9", "own > 19");
    for (flags, lines) in [("-T cs_6_0 -Zi", Some((9, 10))), ("-T cs_6_0 -Qstrip_reflect", None)] {
        let options = Options::parse(&compiler::split_flags(flags)).unwrap();
        let input = Input { name: "a.hlsl", bytes: SOURCE.as_bytes() };
        let container = compiler::compile(input, &options, &mut MemoryFiles::default()).container.unwrap();
        let mut a = trace(&container, "");
        let same = a.compare(&mut trace(SOURCE.as_bytes(), "-T cs_6_0"), Some(&Inputs::default()));
        assert_eq!((same.interface.len(), same.renamed.len(), same.results), (0, 0, Verdict::Same));
        assert_eq!(same.cost[0].as_ref().unwrap().total, same.cost[1].as_ref().unwrap().total);

        let other = a.compare(&mut trace(edited.as_bytes(), "-T cs_6_0"), Some(&Inputs::default()));
        assert_eq!(other.results, Verdict::Different);
        let changed = other.code.iter().filter(|section| section.changed);
        let changed: Vec<_> =
            changed.map(|it| it.a.as_ref().zip(it.b.as_ref()).map(|(a, b)| (a.line, b.line))).collect();
        assert_eq!(changed, [lines]);
    }
}

#[test]
fn hazards_fail_no_compile() {
    let source = b"RWBuffer<uint> Out[4]; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i][0] = 1; }";
    let mut trace = trace(source, "-T cs_6_0 -WX");
    assert!(trace.summary().ok && trace.summary().diagnostics.is_empty());
    assert_eq!(trace.hazards().unwrap().iter().map(|hazard| &*hazard.code).collect::<Vec<_>>(), ["missing-nonuniform"]);
}

#[test]
fn a_comparison_of_pictures_counts_their_pixels() {
    let source = b"float2 main(float2 uv : UV) : SV_Target { return uv * 2; }";
    let inputs = Inputs::parse(crate::input(r#"{ "picture": [4, 2] }"#)).unwrap();
    let comparison = trace(source, "-T ps_6_0").compare(&mut trace(source, "-T ps_6_0 -Od"), Some(&inputs));
    assert!(comparison.results_detail.starts_with("16 values"), "{}", comparison.results_detail);
}

#[test]
fn a_container_from_dxc_differs_from_its_source_in_nothing_but_spelling() {
    let mut a = trace(include_bytes!("analysis/from-dxc.dxil"), "");
    let mut b = trace(include_bytes!("analysis/from-dxc.hlsl"), "-T ps_6_0 -HV 2021");
    let comparison = a.compare(&mut b, Some(&Inputs::default()));
    assert_eq!([comparison.interface, comparison.renamed].concat(), [""; 0]);
    assert_eq!(comparison.results, Verdict::Same);
    let rows = comparison.code.iter().flat_map(|section| &section.rows);
    let differing = rows.filter(|row| !row.same).flat_map(|row| [&row.a, &row.b]).flatten();
    assert_eq!(differing.map(|line| &*line.text).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_comparison_says_when_nothing_was_written() {
    let source = b"[numthreads(1, 1, 1)] void main() {}";
    let comparison = trace(source, "-T cs_6_0").compare(&mut trace(source, "-T cs_6_0"), Some(&Inputs::default()));
    assert!(comparison.results_detail.starts_with("neither wrote anything"), "{}", comparison.results_detail);
}

#[test]
fn an_address_with_a_debug_location_is_named_where_it_is_used() {
    let source = b"groupshared uint Tile[4]; RWBuffer<uint> Out;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { Tile[3 - i] = i; Out[i] = Tile[i]; }";
    let mut read = trace(trace(source, "-T cs_6_0 -Zi -Qembed_debug").container().unwrap(), "");
    let text = read.readable(last(&read), None).unwrap().text;
    assert!(text.contains("load Tile[%SV_GroupIndex]"), "{text}");
}
