//! Runs of the stages beyond compute, of ray queries and of whole draws, against values worked out from the source.

use compiler::json::{Run, Verdict};
use compiler::{Inputs, Style};

use crate::{input, last_stage, trace};

/// Runs the first and the last stage, which must agree.
fn run(flags: &str, source: &str, inputs: &str) -> Run {
    let mut trace = trace(flags, source);
    assert!(trace.summary().ok, "{}", trace.report().render(Style::Plain));
    let inputs = Inputs::parse(input(inputs)).unwrap();
    let [first, last] = [1, last_stage(&trace)].map(|stage| trace.run(stage, &inputs, &mut |_, _| {}));
    assert_eq!((&first.outputs, &first.pictures), (&last.outputs, &last.pictures));
    last
}

fn assert_every_pass_agrees(flags: &str, source: &str) {
    trace(flags, source).check_every_pass(&Inputs::default(), &mut |index, check| {
        assert!(index == 0 || check.verdict == Verdict::Same, "stage {index}: {}", check.detail)
    });
}

fn outputs(run: &Run) -> Vec<String> {
    assert_eq!(run.error, None);
    let rows = run.outputs.iter().flat_map(|table| &table.rows);
    rows.map(|row| format!("{}={}", row.label.trim_start_matches("output "), row.value)).collect()
}

fn values(run: &Run) -> String {
    outputs(run).iter().map(|row| row.split_once('=').unwrap().1).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_geometry_shader_fills_its_streams() {
    let source = "struct V { int a : A; }; [maxvertexcount(3)] [instance(2)]
        void main(line V ends[2], uint copy : SV_GSInstanceID, inout LineStream<V> strip) {
          V v = { ends[copy].a + 100 }; strip.Append(v); strip.Append(ends[1]); strip.RestartStrip();
          for (uint i = 0; i < 2 * copy; i++) strip.Append(ends[0]);
        }";
    let given = r#"{ "primitives": 1, "values": { "input 0 vertex 0 A0.x": 7, "input 0 vertex 1 A0.x": 8 } }"#;
    let run = run("-T gs_6_0", source, given);
    let expected = "0 vertex 0 A0.x=107,0 vertex 1 A0.x=8,1 vertex 0 A0.x=108,1 vertex 1 A0.x=8,1 vertex 2 A0.x=7,\
        0 vertices=2,0 vertex 1 cut=1,1 vertices=3,1 vertex 1 cut=1";
    assert_eq!(outputs(&run).join(","), expected);
    assert!(run.faults[0].message.ends_with("appends more vertices than its maxvertexcount"));
}

#[test]
fn a_patch_function_sees_the_control_points() {
    let source = r#"struct P { float a : A; }; struct K { float edges[2] : SV_TessFactor; };
        K Factors(InputPatch<P, 2> i, OutputPatch<P, 2> o, uint patch : SV_PrimitiveID) { K k = { i[1].a + patch, o[0].a * o[1].a }; return k; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)] [patchconstantfunc("Factors")]
        P main(InputPatch<P, 2> i, uint n : SV_OutputControlPointID) { P p = { i[1 - n].a * 2 }; return p; }"#;
    let given = r#"{ "primitives": 1, "values": { "input 0 vertex 0 A0.x": 3, "input 0 vertex 1 A0.x": 5 } }"#;
    assert_eq!(
        outputs(&run("-T hs_6_0", source, given)),
        [
            "0 vertex 0 A0.x=10.0",
            "0 vertex 1 A0.x=6.0",
            "0 patch SV_TESSFACTOR0.x=5.0",
            "0 patch SV_TESSFACTOR1.x=60.0"
        ]
    );
}

#[test]
fn a_domain_shader_blends_its_patch() {
    let source = r#"struct P { float a : A; }; struct K { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        [domain("tri")] float main(K k, float3 w : SV_DomainLocation, OutputPatch<P, 3> p) : B { return w.z * p[2].a + k.edges[1]; }"#;
    let given = r#"{ "vertices": 1, "values": { "input 0 location.x": 0.5, "input 0 location.y": 0.25,
        "input 0 vertex 2 A0.x": 8, "input 0 patch SV_TESSFACTOR1.x": 40 } }"#;
    assert_eq!(outputs(&run("-T ds_6_0", source, given)), ["0 B0.x=42.0"]);
}

#[test]
fn an_amplification_shader_sends_what_all_its_waves_wrote() {
    let source = "struct P { uint first; float2 rest; }; groupshared P p;
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { if (i == 0) p.first = 9; if (i >= 6) p.rest[i - 6] = i; DispatchMesh(3, 2, 1, p); }";
    assert_every_pass_agrees("-T as_6_5", source);
    assert_eq!(
        outputs(&run("-T as_6_5", source, r#"{ "waveSize": 4 }"#)),
        ["0 groups.x=3", "0 groups.y=2", "0 groups.z=1", "0 payload +0=9", "0 payload +4=6.0", "0 payload +8=7.0"]
    );
}

#[test]
fn a_mesh_shader_lists_what_it_asked_for() {
    let source = r#"struct P { int a, b; }; struct V { float4 p : SV_Position; }; struct E { int c : C; };
        [numthreads(2, 1, 1)] [outputtopology("line")]
        void main(uint i : SV_GroupIndex, in payload P p, out vertices V v[3], out indices uint2 l[2], out primitives E e[2]) {
          SetMeshOutputCounts(2, 1); v[i].p = float4(i, p.b, 0, 1);
          if (i == 0) { l[0] = uint2(1, 0); e[0].c = -p.b; }
        }"#;
    assert_every_pass_agrees("-T ms_6_5", source);
    let run = run("-T ms_6_5", source, r#"{ "values": { "input 0 payload +4": 6 } }"#);
    assert_eq!(values(&run), "0.0 6.0 0.0 1.0 1.0 6.0 0.0 1.0 -6 2 1 1 0");
    assert_eq!(
        outputs(&run)[8..12],
        ["0 primitive 0 C0.x=-6", "0 vertices=2", "0 primitives=1", "0 primitive 0 indices.x=1"]
    );
}

#[test]
fn a_ray_query_finds_the_nearest_hit_that_it_accepts() {
    let source = "RaytracingAccelerationStructure Scene; RWStructuredBuffer<float4> Out;
        [numthreads(5, 1, 1)] void main(uint i : SV_GroupIndex) {
          RayQuery<RAY_FLAG_NONE> q; RayDesc ray = { float3(1, 2, 0), 0, float3(0, 0, 1), 100 };
          q.TraceRayInline(Scene, i == 3 ? RAY_FLAG_CULL_FRONT_FACING_TRIANGLES : 0, i == 4 ? 0 : 255, ray);
          while (q.Proceed()) {
            if (q.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) { if (i == 2) q.CommitProceduralPrimitiveHit(1.5); }
            else if (i == 1) q.CommitNonOpaqueTriangleHit();
          }
          Out[i] = float4(q.CommittedStatus(), q.CommittedRayT(), q.CommittedInstanceID(), q.CommittedTriangleBarycentrics().x);
        }";
    let given = r#"{ "seed": 1, "scene": [
        { "id": 7, "triangles": [[[0, 0, 0], [0, 4, 0], [4, 0, 0]]], "transform": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 5]] },
        { "id": 8, "opaque": false, "triangles": [[[0, 0, 3], [0, 8, 3], [8, 0, 3]]] },
        { "id": 9, "boxes": [[[0, 0, 1], [3, 3, 2]]] }] }"#;
    assert_eq!(
        values(&run("-T cs_6_5", source, given)),
        "1.0 5.0 7.0 0.5 1.0 3.0 8.0 0.25 2.0 1.5 9.0 0.0 0.0 100.0 0.0 0.0 0.0 100.0 0.0 0.0"
    );
}

/// The first channel of each pixel of a picture, with -1 where nothing was drawn.
fn levels(run: &Run, picture: usize) -> Vec<f32> {
    assert_eq!(run.error, None);
    let image = &run.pictures[picture];
    let level = |(texel, &drawn): (&[u8], &u8)| {
        if drawn == 0 { -1.0 } else { f32::from_le_bytes(texel[..4].try_into().unwrap()) }
    };
    image.texels.chunks(16).zip(&image.drawn).map(level).collect()
}

const DRAW: &str = r#"struct V { float4 p : SV_Position; float a : A; };
    V vs(float4 p : POSITION, float a : A) { V v = { p, a }; return v; }
    [numthreads(1, 1, 1)] [outputtopology("triangle")] void ms(out vertices V v[3], out indices uint3 t[1]) {
      SetMeshOutputCounts(3, 1); t[0] = uint3(0, 1, 2);
      v[0] = vs(float4(-1, 1, 0, 1), 0); v[1] = vs(float4(1, 1, 0, 1), 4); v[2] = vs(float4(-1, -1, 0, 1), 0);
    }
    float main(V v) : SV_Target { return v.a; }"#;

#[test]
fn a_draw_has_perspective_a_depth_test_and_no_seams() {
    // A square whose right edge is three times as far, then a triangle in front of its first pixel, and one behind all.
    let given = r#"{ "picture": [2, 2], "draw": { "entry": "vs", "indices": [0, 1, 2, 0, 2, 3, 4, 5, 6, 7, 8, 9], "attributes": {
        "POSITION": [[-1, 1, 0.5], [3, 3, 1.5, 3], [3, -3, 1.5, 3], [-1, -1, 0.5], [-1, 1, 0.25], [0.2, 1, 0.25], [-1, -0.2, 0.25],
                     [-1, 1, 0.75], [9, 1, 0.75], [-1, -9, 0.75]],
        "A": [[0], [10], [10], [0], [77], [77], [77], [99], [99], [99]] } } }"#;
    let run = run("-T ps_6_0", DRAW, given);
    // A quarter of the way across, a is (10/3 * 1/4) / (3/4 + 1/3 * 1/4) = 1. At three quarters it is 5.
    assert_eq!(levels(&run, 0), [77.0, 5.0, 1.0, 5.0]);
    assert_eq!((&*run.pictures[1].name, levels(&run, 1)), ("SV_Depth", vec![0.25, 0.5, 0.5, 0.5]));
    let recording = trace("-T ps_6_0", DRAW).debug(None, &Inputs::parse(input(given)).unwrap(), [0; 3]);
    assert_eq!(recording.values[0].text, "{ p: (0.5, 0.5, 0.25, 1), a: 77 }");
}

#[test]
fn a_mesh_shader_draws_by_the_top_left_rule() {
    let run = run("-T ps_6_0", DRAW, r#"{ "picture": [2, 2], "draw": { "entry": "ms" } }"#);
    assert_eq!(levels(&run, 0), [1.0, -1.0, -1.0, -1.0]);
}

#[test]
fn each_shape_faces_outwards() {
    let source = "float4 vs(float3 p : POSITION) : SV_Position { return float4(p.xy / 2, p.z / 4 + 0.5, 1); }
        float main(bool front : SV_IsFrontFace) : SV_Target { return front; }";
    for shape in ["sphere", "cube", "quad"] {
        let given = format!(r#"{{ "picture": [4, 4], "draw": {{ "entry": "vs", "mesh": "{shape}" }} }}"#);
        let rows = [[-1.0; 4], [-1.0, 1.0, 1.0, -1.0], [-1.0, 1.0, 1.0, -1.0], [-1.0; 4]];
        assert_eq!(levels(&run("-T ps_6_0", source, &given), 0), rows.concat(), "{shape}");
    }
}

#[test]
fn a_draw_that_cannot_be_made_says_why() {
    let error = |source: &str, draw: &str| {
        run("-T ps_6_0", source, &format!(r#"{{ "picture": [2, 2], "draw": {{ {draw} }} }}"#)).error.unwrap().message
    };
    assert!(error(DRAW, r#""entry": "nothing""#).starts_with("in 'nothing', as vs_6_0: "));
    assert_eq!(
        error(DRAW, r#""entry": "vs", "mesh": "quad", "indices": [0, 1, 4]"#),
        "'draw' has the index 4, and only 4 vertices"
    );
    assert_eq!(
        error(&DRAW.replace("main(V v)", "main(V v, float b : B)"), r#""entry": "ms""#),
        "the pixel shader takes B0.x, which the shader before it does not give"
    );
}

#[test]
fn a_part_of_a_picture_has_the_pixels_of_the_whole() {
    let source =
        "float main(float4 p : SV_Position) : SV_Target { return 100 * p.y + p.x + 1000 * ddx_fine(p.x * p.x); }";
    let part = |fields: &str| levels(&run("-T ps_6_0", source, &format!(r#"{{ "picture": [40, 4], {fields} }}"#)), 0);
    // x * x grows by 2 from 0.5 to 1.5, and by 6 from 2.5 to 3.5.
    assert_eq!(part(r#""region": [1, 3, 2, 1]"#), [2351.5, 6352.5]);
    // From 0.5 to 20.5 it grows by 420.
    assert_eq!(part(r#""stride": 20"#), [420050.5, 420070.5]);
}
