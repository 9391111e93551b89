//! The data of the pictures.

use compiler::{MemoryFiles, check_linkage};
use expect_test::expect;

use crate::{input, last_stage, options, trace};

#[test]
fn a_member_sits_in_the_last_row_of_an_array() {
    let source = "struct Light { float3 colour; };
        cbuffer Scene { float weights[3]; float after; Light lights[2]; float2x3 turn; };
        float4 main() : SV_Target { return after; }";
    let layout = trace("-T ps_6_0", source).pictures(1).unwrap().buffers.remove(0);
    let cells: String = layout
        .cells
        .iter()
        .map(|cell| format!("{:3} +{:<2} {}", cell.offset, cell.size, cell.name).trim_end().to_owned() + "\n")
        .collect();
    expect![[r#"
          0 +4  weights[0]
          4 +12
         16 +4  weights[1]
         20 +12
         32 +4  weights[2]
         36 +4  after
         40 +8
         48 +12 lights[0].colour
         60 +4
         64 +12 lights[1].colour
         76 +4
         80 +8  turn column 0
         88 +8
         96 +8  turn column 1
        104 +8
        112 +8  turn column 2
        120 +8

        #include <cstdint>

        struct Light {
            float colour[3];   // 0
            uint8_t _pad12[4]; // 12
        };
        static_assert(sizeof(Light) == 16);

        struct Scene {
            float weights[2][4]; // 0
            float weights_last;  // 32
            float after;         // 36
            uint8_t _pad40[8];   // 40
            Light lights[2];     // 48
            float turn[3][4];    // 80
        };
        static_assert(sizeof(Scene) == 128);

        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct Light {
            pub colour: [f32; 3], // 0
            pub _pad12: [u8; 4],  // 12
        }
        const _: () = assert!(size_of::<Light>() == 16);

        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct Scene {
            pub weights: [[f32; 4]; 2], // 0
            pub weights_last: f32,      // 32
            pub after: f32,             // 36
            pub _pad40: [u8; 8],        // 40
            pub lights: [Light; 2],     // 48
            pub turn: [[f32; 4]; 3],    // 80
        }
        const _: () = assert!(size_of::<Scene>() == 128);
    "#]]
    .assert_eq(&format!("{cells}\n{}\n{}", layout.cpp, layout.rust));
}

#[test]
fn a_dropped_resource_names_the_pass_that_dropped_it() {
    let source = "RWBuffer<int> Kept; Buffer<int> Read : register(t3); Buffer<int> Never;
        [numthreads(1, 1, 1)] void main() { int unused = Read[0]; Kept[0] = 1; }";
    let mut trace = trace("-T cs_6_0", source);
    let registers = trace.pictures(last_stage(&trace)).unwrap().registers;
    let rows: Vec<_> = registers
        .iter()
        .map(|row| (&*row.resource.name, &*row.resource.slot, row.automatic, row.dropped_by.is_some()))
        .collect();
    assert_eq!(rows, [("Kept", "u0", true, false), ("Read", "t3", false, true), ("Never", "", false, true)]);
    let dropper = crate::stage(&trace, registers[1].dropped_by.as_ref().unwrap());
    assert!(
        trace
            .pictures(dropper - 1)
            .unwrap()
            .registers
            .iter()
            .any(|row| row.resource.name == "Read" && row.dropped_by.is_none())
    );
}

#[test]
fn each_root_parameter_lists_what_it_covers() {
    let source = "Texture2D Albedo : register(t1); SamplerState Linear : register(s0); cbuffer Tint : register(b0) { float4 tint; };
        [RootSignature(\"RootConstants(num32BitConstants = 4, b0), DescriptorTable(SRV(t0, numDescriptors = 4)), StaticSampler(s0)\")]
        float4 main(float2 uv : UV) : SV_Target { return Albedo.Sample(Linear, uv) * tint; }";
    let mut trace = trace("-T ps_6_0", source);
    let signature = trace.pictures(last_stage(&trace)).unwrap().root_signatures.remove(0);
    let rows: Vec<_> = signature.parameters.iter().map(|row| (&*row.kind, row.cost, row.covers.join(" "))).collect();
    assert_eq!(
        rows,
        [("constants", 4, "Tint".into()), ("table", 1, "Albedo".into()), ("static sampler", 0, "Linear".into())]
    );
    assert_eq!((signature.cost, signature.budget), (5, 64));
}

#[test]
fn a_loop_has_a_back_edge() {
    let source =
        "RWBuffer<int> B; [numthreads(1, 1, 1)] void main() { [loop] for (int i = 0; i < B[0]; ++i) B[i + 1] = i; }";
    let mut trace = trace("-T cs_6_0", source);
    let graphs = trace.flow(last_stage(&trace)).unwrap();
    assert_eq!(graphs[0].blocks.iter().flat_map(|block| &block.edges).filter(|edge| edge.back).count(), 1);
}

#[test]
fn a_work_graph_connects_outputs_to_nodes() {
    let source = r#"[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(2)]
        void Root([MaxRecords(3)] [NodeArraySize(2)] EmptyNodeOutputArray Leaf,
                  [MaxRecordsSharedWith(Leaf)] EmptyNodeOutput Root, [MaxRecords(1)] EmptyNodeOutput Other) {}
        [Shader("node")] [NodeLaunch("thread")] [NodeId("Leaf", 1)] void Inside() {}
        [Shader("node")] [NodeLaunch("thread")] [NodeId("Leaf", 2)] void Outside() {}"#;
    let mut trace = trace("-T lib_6_8", source);
    let graph = trace.flow(last_stage(&trace)).unwrap().remove(0);
    let labels: Vec<_> = graph.blocks.iter().map(|block| &block.label).collect();
    assert_eq!(labels, ["Root", "Leaf[1]", "Leaf[2]", "Other"]);
    let edges: Vec<_> = graph.blocks[0].edges.iter().map(|edge| (edge.to, &*edge.label, edge.back)).collect();
    assert_eq!(edges, [(1, "≤ 3", false), (0, "≤ 3", true), (3, "≤ 1", false)]);
}

#[test]
fn linkage_finds_a_missing_and_a_misplaced_input() {
    let source = "void Shape(out float4 p : SV_Position, out float4 c : COLOR, out float2 uv : UV) { p = c = 0; uv = 0; }
        float4 Paint(float4 p : SV_Position, float2 uv : UV, float4 n : NORMAL, bool front : SV_IsFrontFace) : SV_Target { return n; }";
    let linkage = check_linkage(input(source), &options(""), &mut MemoryFiles::default(), "Shape", "Paint");
    let rows: Vec<_> = linkage.rows.iter().map(|row| (&*row.semantic, row.problem.is_some())).collect();
    assert_eq!(
        rows,
        [("SV_Position", false), ("UV0", true), ("NORMAL0", true), ("SV_IsFrontFace", false), ("COLOR0", false)]
    );
    assert!(!linkage.ok);
}

#[test]
fn every_overlap_is_marked_and_few_are_named() {
    let each = |text: &str| (0..30).map(|at| text.replace('$', &at.to_string())).collect::<String>();
    let declarations = each("Buffer<float> B$ : register(t$);");
    let sum = each(" + B$[0]");
    let source = format!(
        "Buffer<float> All[40] : register(t0); {declarations} float main() : SV_Target {{ return All[1][0]{sum}; }}"
    );
    let mut trace = trace("-T ps_6_6", &source);
    for row in trace.pictures(last_stage(&trace)).unwrap().registers {
        match &*row.resource.name {
            "All" => assert_eq!(row.overlaps, ["B0", "B1", "B2", "B3", "B4", "B5", "B6", "B7"]),
            _ => assert_eq!(row.overlaps, ["All"]),
        }
    }
}

#[test]
fn a_member_is_named_past_what_is_drawn() {
    let source = "struct S { float a, b, c, d; }; S big[2000]; float main() : SV_Target { return big[1999].b; }";
    let mut trace = trace("-T ps_6_6", source);
    let last = last_stage(&trace);
    assert!(trace.pictures(last).unwrap().buffers[0].truncated);
    let line = trace.stage(last).unwrap().ir.lines().position(|line| line.contains("extractvalue")).unwrap();
    let decoded = trace.decode(last, line as u32 + 1).unwrap();
    assert_eq!(decoded.operands.last().unwrap().meaning, "big[1999].b, at byte 31988");
}

#[test]
fn a_library_shows_its_subobjects_and_has_nothing_pending_in_the_end() {
    let source = "GlobalRootSignature Global = { \"UAV(u0)\" }; RWByteAddressBuffer Out; RaytracingAccelerationStructure Scene;
        struct Payload { float x; };
        [shader(\"raygeneration\")] void main() { Payload p = { 0 }; TraceRay(Scene, 0, 1, 0, 1, 0, (RayDesc)0, p); Out.Store(0, p.x); }";
    let mut trace = trace("-T lib_6_6", source);
    let last = last_stage(&trace);
    for stage in [1, last] {
        let signature = trace.pictures(stage).unwrap().root_signatures.remove(0);
        assert_eq!((&*signature.entry, signature.subobject.as_deref(), signature.cost), ("Global", Some("global"), 2));
        assert!(signature.uncovered.is_empty());
    }
    assert_eq!(trace.stage(last).unwrap().pending, []);
}
