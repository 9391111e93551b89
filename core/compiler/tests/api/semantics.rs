//! What the optimiser must keep: precision, uniformity, the lanes that run together, and exact constants.

use compiler::{Inputs, Style};

use crate::{input, last_stage, trace};

fn dxil(flags: &str, source: &str) -> String {
    let mut trace = trace(flags, source);
    assert!(trace.summary().ok, "{}", trace.report().render(Style::Plain));
    trace.stage(last_stage(&trace)).unwrap().ir
}

/// A compute shader of eight lanes, each with its number in `lane`.
fn compute(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> Out : register(u0); StructuredBuffer<float> In : register(t0); {declarations}
         [numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {{ {body} }}"
    )
}

/// What a shader leaves in `Out`, which must be the same before the first pass and after the last.
fn results(flags: &str, source: &str, words: usize) -> String {
    let mut trace = trace(flags, source);
    assert!(trace.summary().ok, "{}", trace.report().render(Style::Plain));
    let inputs = format!(r#"{{ "bindings": [{{ "slot": "u0", "type": "u32", "data": {:?} }}] }}"#, vec![0; words]);
    let inputs = Inputs::parse(input(&inputs)).unwrap();
    let [first, last] = [1, last_stage(&trace)].map(|stage| trace.run(stage, &inputs, &mut |_, _| {}));
    assert_eq!(last.error, None);
    assert_eq!(first.outputs, last.outputs);
    last.outputs[0].rows.iter().map(|row| &*row.value).collect::<Vec<_>>().join(" ")
}

fn assert_all_precise(listing: &str) {
    let is_arithmetic = |line: &&str| {
        ["unary", "binary", "tertiary", "dot"].iter().any(|class| line.contains(&format!("call float @dx.op.{class}")))
    };
    assert!(!listing.contains(" fast "), "{listing}");
    assert!(listing.lines().filter(is_arithmetic).all(|call| call.contains("!dx.precise")), "{listing}");
}

#[test]
fn precise_reaches_all_that_contributes() {
    let range = "struct Range { precise float low; float high; };";
    for body in [
        "precise int cell = In[0] * In[1] + In[2]; Out[0] = cell;",
        "precise bool above = In[0] * In[1] > In[2]; Out[0] = above;",
        "Range range = (Range)(In[0] * In[1] + In[2]); Out[0] = range.high;",
        "precise float x = In[2]; [branch] if (In[0] * In[1] > 0.5) x *= In[3]; Out[0] = x;",
        "precise float x = 1; if (In[0] * In[1] > 0.5) x = 2; Out[0] = x;",
        "precise float3 unit = normalize(float3(In[0], In[1], In[2])); Out[0] = unit.x;",
        "precise float x = pow(In[0], In[1]) + exp(In[2]) + clamp(In[3], In[4], In[5]); Out[0] = x;",
    ] {
        assert_all_precise(&dxil("-T cs_6_0", &compute(range, body)));
    }
    assert_all_precise(&dxil("-T cs_6_0 -Gis", &compute("", "Out[0] = dot(In[0].xx, In[1].xx) * exp(In[2]);")));
}

#[test]
fn an_index_of_any_type_can_be_non_uniform() {
    for ty in ["bool", "uint16_t", "int", "uint64_t", "half", "float", "double"] {
        let body = format!("Out[lane] = Tables[NonUniformResourceIndex(({ty})In[lane])][0];");
        let listing = dxil("-T cs_6_2 -enable-16bit-types", &compute("Buffer<uint> Tables[4] : register(t1);", &body));
        assert!(listing.lines().any(|line| line.contains("@dx.op.createHandle(") && line.contains("i1 true")), "{ty}");
    }
}

#[test]
fn forcecase_keeps_even_a_switch_of_one_case() {
    let listing = dxil("-T cs_6_0", &compute("", "[forcecase] switch (lane) { case 1: Out[0] = 1; break; }"));
    assert!(listing.contains("], !dx.controlflow.hints") && listing.contains("hints\", i32 5}"), "{listing}");
}

#[test]
fn a_wave_operation_before_an_exit_sees_the_lanes_of_its_iteration() {
    let count = "if (key == WaveReadLaneFirst(key)) return WaveActiveCountBits(true);";
    for function in [
        format!("for (;;) {{ {count} }}"),
        format!("for (;;) {{ [loop] for (uint i = 0; i <= key; ++i) if (i == 0) {{ {count} }} }}"),
        format!("for (;;) switch (key) {{ case 7: return 0; default: {count} }}"),
    ] {
        let source =
            compute(&format!("uint f(uint key) {{ {function} }}"), "Out[lane] = f(lane % 3) * 10 + f(lane % 2);");
        for flags in ["-T cs_6_0", "-T cs_6_0 -Od"] {
            assert_eq!(results(flags, &source, 8), "34 34 24 34 34 24 34 34", "{function}");
        }
    }
}

#[test]
fn an_index_that_a_waterfall_loop_makes_uniform_stays_in_the_loop() {
    let tables = "Buffer<uint> Tables[4] : register(t1); uint read(uint i) { return Tables[i][0]; }";
    for access in ["Tables[first][0]", "read(first)", "((Buffer<uint>)ResourceDescriptorHeap[first])[0]"] {
        for exit in ["break", "return"] {
            let body = format!(
                "for (;;) {{ uint first = WaveReadLaneFirst(lane & 3);
                             if (first == (lane & 3)) {{ Out[lane] = {access}; {exit}; }} }}"
            );
            let listing = dxil("-T cs_6_6", &compute(tables, &body));
            let after_load = listing.split_once("call %dx.types.ResRet.i32").unwrap().1;
            assert!(after_load.contains("  br i1 "), "{listing}");
        }
    }
}

#[test]
fn what_depends_on_the_lanes_is_not_hoisted_or_reused_after_its_loop() {
    let body = "if (lane < 4) Out[0] = Tables[lane / 4][0]; else Out[1] = Tables[lane / 4][1];";
    let listing = dxil("-T cs_6_0", &compute("Buffer<uint> Tables[2] : register(t1);", body));
    assert_eq!(listing.matches("@dx.op.createHandle(i32 57, i8 0").count(), 2, "{listing}");

    let source = "float main(float x : X) : SV_Target { float sum = 0; do sum += ddx(x); while (sum < x); return sum * ddx(x); }";
    assert_eq!(dxil("-T ps_6_0", source).matches("@dx.op.unary.f32(i32 83").count(), 2);
}

#[test]
fn a_wait_on_a_coherent_buffer_stays() {
    for (declaration, body) in [
        ("RWBuffer<uint> Flag", "while (Flag[0] == 0) {}"),
        ("RWBuffer<uint> Flag", "Flag[0] = 0; while (Flag[0] == 0) {}"),
        ("RWStructuredBuffer<uint2> Flag", "Flag[0].y = 0; while (Flag[0].y == 0) {}"),
        ("RWTexture2D<uint> Flag", "Flag[(uint2)0] = 0; while (Flag[(uint2)0] == 0) {}"),
    ] {
        let source =
            compute(&format!("globallycoherent {declaration} : register(u1);"), &format!("{body} Out[0] = 7;"));
        let listing = dxil("-T cs_6_0", &source);
        assert!(listing.contains("call %dx.types.ResRet.i32 @dx.op.") && listing.contains("  br i1 "), "{listing}");
    }
}

#[test]
fn conversions_round_as_direct3d_says_when_folded_and_when_run() {
    for (expression, bits) in [
        ("f32tof16(1000000.0f + $)", 0x7bff),
        ("f32tof16(-1.0009f + $)", 0xbc00),
        ("f32tof16(asfloat(0x7f800000 + $))", 0x7c00),
        ("asuint(frac(-1e-10f + $))", 0x3f7fffff),
        ("asuint16((half)(1.00048828125001L + $))", 0x3c01),
        ("asuint((float)(0x8000008000000001ull + $))", 0x5f000001),
    ] {
        let [folded, run] = ["0", "Out[2]"].map(|zero| expression.replace('$', zero));
        let source = compute("", &format!("Out[0] = {folded}; Out[1] = {run};"));
        assert_eq!(results("-T cs_6_2 -enable-16bit-types", &source, 3), format!("{bits} {bits}"), "{expression}");
    }
}

#[test]
fn the_status_of_a_split_load_covers_its_end() {
    let body = "uint status; Big big = Bigs.Load(lane, status); Out[lane] = CheckAccessFullyMapped(status);";
    let listing = dxil("-T cs_6_0", &compute("struct Big { float4 a, b, c; }; StructuredBuffer<Big> Bigs;", body));
    assert_eq!(listing.matches("call i1 @dx.op.checkAccessFullyMapped").count(), 2, "{listing}");
    assert!(listing.contains(", i32 32)"), "{listing}");
}

#[test]
fn a_double_in_a_tbuffer_needs_no_64_bit_integers() {
    let listing = dxil("-T cs_6_0", &compute("tbuffer Clock { double a, b; };", "Out[0] = (float)b;"));
    assert!(listing.contains("@dx.op.makeDouble") && !listing.contains("to i64"), "{listing}");
}

#[test]
fn helper_lanes_take_part_in_wave_operations_on_request() {
    let source = "RWStructuredBuffer<uint> Out; [WaveOpsIncludeHelperLanes] void main() {
          uint before = WaveActiveCountBits(true);
          if (WaveGetLaneIndex() & 1) discard;
          Out[0] = WaveActiveCountBits(true) == before;
        }";
    assert!(results("-T ps_6_7", source, 1).split(' ').all(|value| value == "1"));
}
