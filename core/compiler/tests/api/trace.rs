//! What a trace says of each stage.

use compiler::json::{HistoryEventKind, StageSummary};
use compiler::{MemoryFiles, Trace, compile};

use crate::{input, last_stage, options, stage, trace};

const SCALE: &str = "\
cbuffer Params : register(b0) { float3 offset; float gain; float bias; };
RWStructuredBuffer<float> Out : register(u1);
[RootSignature(\"CBV(b0), UAV(u1)\")]
[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  Out[id] = Out[id] * gain + 0.1;
}
";

fn line_with(text: &str, part: &str) -> usize {
    text.lines().position(|line| line.contains(part)).unwrap_or_else(|| panic!("no '{part}' in\n{text}"))
}

#[test]
fn a_trace_makes_the_container_that_a_plain_compile_makes() {
    let plain = compile(input(SCALE), &options("-T cs_6_6"), &mut MemoryFiles::default());
    assert_eq!(trace("-T cs_6_6", SCALE).container(), Some(&plain.container.unwrap()[..]));
}

#[test]
fn replay_gives_the_same_stage_in_any_order() {
    let mut forwards = trace("-T cs_6_6", SCALE);
    let mut backwards = trace("-T cs_6_6", SCALE);
    let count = forwards.summary().stages.len();
    let mut reversed: Vec<_> = (0..count).rev().map(|index| backwards.stage(index)).collect();
    reversed.reverse();
    assert_eq!((0..count).map(|index| forwards.stage(index)).collect::<Vec<_>>(), reversed);
}

#[test]
fn stages_in_turn_are_those_that_are_asked_for_singly() {
    for source in [SCALE, "void main( {", &SCALE.replace("UAV(u1)", "UAV(u2)")] {
        let mut singly = trace("-T cs_6_6", source);
        let mut in_turn = Vec::new();
        trace("-T cs_6_6", source).visit_stages(&mut |trace, index| in_turn.extend(trace.stage(index)));
        assert_eq!(in_turn, (0..=last_stage(&singly)).filter_map(|index| singly.stage(index)).collect::<Vec<_>>());
    }
}

#[test]
fn every_stage_can_be_resumed_from_its_text() {
    let mut whole = trace("-T cs_6_6", SCALE);
    for index in 1..=last_stage(&whole) {
        let stage = whole.stage(index).unwrap();
        let resumed = trace(&format!("-start-after {}", stage.name), &stage.ir);
        assert!(resumed.container() == whole.container(), "{}: {:?}", stage.name, resumed.summary().diagnostics);
    }
}

#[test]
fn metadata_is_projected_until_it_is_translated() {
    let mut trace = trace("-T cs_6_6", SCALE);
    let translation = stage(&trace, "dxil-translate-metadata");
    for (index, projected) in [(1, true), (translation - 1, true), (translation, false), (last_stage(&trace), false)] {
        let metadata = trace.stage(index).unwrap().metadata.unwrap();
        let resources: Vec<_> =
            metadata.resources.iter().map(|each| (&*each.name, &*each.class, &*each.slot)).collect();
        assert_eq!((metadata.projected, resources), (projected, vec![("Out", "UAV", "u1"), ("Params", "CBV", "b0")]));
        assert!(metadata.nodes.iter().any(|node| node.name == "dx.entryPoints" && node.line.is_some() != projected));
    }
}

#[test]
fn a_finding_names_the_first_stage_that_shows_it() {
    let source = "RWBuffer<int> A : register(u0);\nRWBuffer<int> B : register(u0);\n[numthreads(1,1,1)] void main() { A[0] = B[1]; }";
    let mut trace = trace("-T cs_6_0", source);
    let finding = trace.summary().diagnostics[0].clone();
    assert_eq!((&*finding.code, finding.first_stage.as_deref()), ("binding-overlap", Some("codegen")));
    assert_eq!(trace.stage(2).unwrap().diagnostics, [finding]);
}

#[test]
fn a_finding_that_optimisation_removes_is_provisional() {
    let source = "RWBuffer<int> A : register(u0);\nRWBuffer<int> B : register(u0);\n[numthreads(1,1,1)] void main() { int unused = B[1]; A[0] = 1; }";
    let mut trace = trace("-T cs_6_0", source);
    assert!(trace.summary().ok);
    assert!(trace.stage(1).unwrap().diagnostics[0].provisional);
    assert_eq!(trace.stage(last_stage(&trace)).unwrap().diagnostics, []);
}

#[test]
fn what_is_not_legal_yet_names_the_pass_that_removes_it() {
    let mut trace = trace("-T cs_6_6", SCALE);
    let pending = trace.stage(1).unwrap().pending;
    let globals = pending.iter().find(|each| each.kind == "accesses to constant buffer globals").unwrap();
    assert_eq!((globals.count, globals.removed_by.as_deref()), (1, Some("dxil-cbuffer-access")));
    assert_eq!(trace.stage(last_stage(&trace)).unwrap().pending, []);
}

#[test]
fn renumbering_is_no_change() {
    let source = "target triple = \"dxil-pc-shadermodel6.3-library\"\n\
                  define i32 @f(i32 %0) \"hlsl.export\" {\n  %2 = mul i32 %0, 3\n  %3 = xor i32 %0, 5\n  ret i32 %3\n}\n";
    let mut trace = trace("", source);
    let first_change = trace.summary().stages.iter().position(|stage| stage.delta == -1).unwrap();
    let diff = trace.diff(first_change, first_change - 1).unwrap();
    assert_eq!((diff.added.len(), diff.changed.len()), (0, 0));
    assert_eq!(diff.removed[0].lines, ["  %2 = mul i32 %0, 3"]);
}

#[test]
fn a_row_load_is_decoded_and_leads_back_to_its_source() {
    let mut trace = trace("-T cs_6_6", SCALE);
    let last = last_stage(&trace);
    let text = trace.stage(last).unwrap().ir;
    let at = line_with(&text, "@dx.op.cbufferLoadLegacy");
    let listing = trace.listing(last).unwrap();
    assert_eq!(listing.source_lines[at], 6);

    let decoded = trace.decode(last, at as u32 + 1).unwrap();
    let meanings: Vec<&str> = decoded.operands.iter().map(|operand| &*operand.meaning).collect();
    assert_eq!(meanings, ["CBufferLoadLegacy", "Params: CBuffer at b0, space 0", "offset, gain"]);
    assert_eq!(trace.decode(last, at as u32 + 2).unwrap().operands[0].meaning, "gain, at byte 12");
    assert_eq!(
        trace.decode(last, line_with(&text, "@dx.op.tertiary") as u32 + 1).unwrap().operands.last().unwrap().meaning,
        "0.1"
    );

    let history = trace.history(listing.instructions[at] as u32).unwrap();
    let stage_of = |kind| &history.events.iter().find(|event| event.kind == kind).unwrap().stage;
    assert_eq!(
        [stage_of(HistoryEventKind::Made), stage_of(HistoryEventKind::Changed)],
        ["dxil-resource-access", "dxil-op-lower"]
    );
    assert!(history.events[0].text.contains("@gain"), "{history:?}");
}

#[test]
fn an_unknown_stage_id_finds_the_nearest() {
    let trace = trace("-T cs_6_6 -Od", SCALE);
    let name = |id: &str| (&*trace.summary().stages[trace.find(id).index as usize].name, trace.find(id).exact);
    assert_eq!(name("dxil-op-lower.7"), ("dxil-op-lower", false));
    assert_eq!(name("input"), ("codegen", false));
}

#[test]
fn entry_points_are_suggested() {
    let source = "struct V { float4 p : SV_Position; };\nV Shape() { return (V)0; }\nfloat4 Paint(V v) : SV_Target { return v.p; }";
    let trace = trace("", source);
    let entries: Vec<_> = trace.summary().entries.iter().map(|entry| (&*entry.name, &*entry.target)).collect();
    assert_eq!(entries, [("Shape", "vs_6_6"), ("Paint", "ps_6_6")]);
    assert_eq!(trace.summary().diagnostics[0].message, "HLSL needs a target, such as '-T vs_6_6 -E Shape'");
}

#[test]
fn a_focus_changes_no_answer() {
    let source = "cbuffer C { float4 a; }; Buffer<float> Unused; RWBuffer<float4> Out;
        [numthreads(1, 1, 1)] void main() { float dead = Unused[0]; Out[0] = -a; }";
    let mut plain = trace("-T cs_6_6", source);
    for (index, StageSummary { name, .. }) in plain.summary().stages.clone().iter().enumerate() {
        let options = options("-T cs_6_6");
        let files = &mut MemoryFiles::default();
        let mut focused = Trace::focused(input(source), &options, files, &|| 0.0, Some(name));
        assert_eq!(focused.stage(index), plain.stage(index), "{name}");
        assert_eq!(focused.diff(index, index.saturating_sub(1)), plain.diff(index, index.saturating_sub(1)), "{name}");
    }
}

#[test]
fn a_pass_that_meets_a_limit_shows_the_module_as_it_found_it() {
    let source = "float main(float x : X) : SV_Target { [unroll] for (int i = 0; i < 100000; i++) x++; return x; }";
    let mut trace = trace("-T ps_6_6", source);
    let last = last_stage(&trace);
    let StageSummary { name, changed, first_error, .. } = trace.summary().stages[last].clone();
    assert_eq!((&*name, changed), ("loop-unroll", false));
    assert!(first_error.unwrap().contains("limit of"));
    assert_eq!(trace.stage(last).unwrap().ir, trace.stage(last - 1).unwrap().ir);
}

#[test]
fn errors_of_all_phases_are_in_the_order_of_the_source() {
    let source = "float main() : SV_Target { return 0; }\nstatic int a = missing;\nstatic int b = ;\n#error late\nstatic int c = gone;";
    let trace = trace("-T ps_6_0", source);
    let lines: Vec<_> = trace.summary().diagnostics.iter().filter_map(|finding| finding.line).collect();
    assert_eq!(lines, [2, 3, 4, 5]);
}

#[test]
fn the_id_of_a_pass_that_is_gone_opens_the_stage_before_it() {
    let trace = trace("-T ps_6_0", "float main() : SV_Target { return 0; }");
    let found = trace.find("dxil-validator-fixups");
    assert_eq!(found.index as usize - usize::from(found.exact), stage(&trace, "dxil-prepare"));
}

#[test]
fn a_stage_does_not_differ_from_itself() {
    let source =
        "cbuffer C { float a; int b; float c; }; Buffer<float> B; float main() : SV_Target { return a + B[b]; }";
    let diff = trace("-T ps_6_0", source).diff(1, 1).unwrap();
    assert_eq!((diff.added, diff.changed, diff.removed), (vec![], vec![], vec![]));
}
