//! The interpreter, against values worked out by hand.

use compiler::json::{Run, ValueRow, Verdict};
use compiler::{Inputs, Style};

use crate::{input, last_stage, trace};

/// Runs the first and the last stage, which must agree.
fn run(flags: &str, source: &str, inputs: &str) -> Run {
    let mut trace = trace(flags, source);
    assert!(trace.summary().ok, "{}", trace.report().render(Style::Plain));
    let inputs = Inputs::parse(input(inputs)).unwrap();
    let [first, last] = [1, last_stage(&trace)].map(|stage| trace.run(stage, &inputs, &mut |_, _| {}));
    assert_eq!((&first.outputs, &first.picture), (&last.outputs, &last.picture));
    last
}

/// The values of the first table of outputs.
fn values(run: &Run) -> String {
    assert_eq!(run.error, None);
    run.outputs[0].rows.iter().map(|row| &*row.value).collect::<Vec<_>>().join(" ")
}

const SEEDED: &str = r#"{ "seed": 1 }"#;

#[test]
fn a_prefix_sum_crosses_waves_through_groupshared_memory() {
    let source = "RWStructuredBuffer<uint> Data; groupshared uint sums[8];
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
          sums[i] = Data[i];
          for (uint step = 1; step < 8; step *= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint earlier = i >= step ? sums[i - step] : 0;
            GroupMemoryBarrierWithGroupSync();
            sums[i] += earlier;
          }
          Data[i] = sums[i];
        }";
    let inputs =
        r#"{ "waveSize": 4, "bindings": [{ "slot": "u0", "type": "u32", "data": [3, 1, 4, 1, 5, 9, 2, 6] }] }"#;
    assert_eq!(values(&run("-T cs_6_0", source, inputs)), "3 4 8 9 14 23 25 31");
}

#[test]
fn a_counter_gives_the_old_count_going_up_and_the_new_one_going_down() {
    let source = "AppendStructuredBuffer<int> Odd : register(u0); RWStructuredBuffer<int> Down : register(u1);
        [numthreads(6, 1, 1)] void main(uint i : SV_GroupIndex) {
          if (i & 1) Odd.Append(-10 * (int)i);
          if (i < 2) Down[i] = Down.DecrementCounter();
        }";
    let run = run("-T cs_6_0", source, SEEDED);
    assert_eq!(values(&run), "-10 -30 -50 3");
    assert_eq!(run.outputs[1].rows.iter().map(|row| &*row.value).collect::<Vec<_>>(), ["-1", "-2", "4294967294"]);
}

#[test]
fn a_given_texture_is_loaded_filtered_gathered_and_measured() {
    let source = "Texture2D<float> T; SamplerState Blend : register(s0); SamplerState Tile : register(s1); RWBuffer<float> Out;
        [numthreads(1, 1, 1)] void main() {
          float4 around = T.Gather(Blend, 0.5);
          uint width, height;
          T.GetDimensions(width, height);
          float all[] = { T[uint2(1, 0)], T.Load(int3(0, 0, 0), int2(0, 1)), T[uint2(2, 0)],
                          T.SampleLevel(Blend, 0.5, 0), T.SampleLevel(Blend, float2(0.375, 0.25), 0), T.SampleLevel(Blend, 9, 0),
                          T.SampleLevel(Tile, float2(1.3, 0.9), 0), around, width, height };
          for (uint i = 0; i < 13; ++i) Out[i] = all[i];
        }";
    let inputs = r#"{ "seed": 1, "bindings": [{ "slot": "t0", "type": "f32", "width": 2, "data": [1, 2, 4, 8] },
                                              { "slot": "s1", "filter": "point", "address": "wrap" }] }"#;
    assert_eq!(values(&run("-T cs_6_0", source, inputs)), "2.0 4.0 0.0 3.75 1.25 8.0 4.0 4.0 8.0 2.0 1.0 2.0 2.0");
}

#[test]
fn derivatives_are_differences_across_a_quad() {
    // x * y at the pixel centres is 0.25, 0.75 above 0.75, 2.25.
    let source = "float4 main(float4 p : SV_Position) : SV_Target {
          float area = p.x * p.y;
          float4 slopes = float4(ddx_coarse(area), ddx_fine(area), ddy_coarse(area), ddy_fine(area));
          clip(any(p.xy > 2) ? -1 : 1);
          return slopes;
        }";
    let expected = "0.5 0.5 0.5 0.5 0.5 0.5 0.5 1.5 0.5 1.5 0.5 0.5 0.5 1.5 0.5 1.5 1 1 1 1";
    assert_eq!(values(&run("-T ps_6_0", source, SEEDED)), expected);
}

#[test]
fn an_output_that_is_never_written_is_zero() {
    let run = run(
        "-T vs_6_0",
        "void main(uint i : SV_VertexID, out uint a[2] : A) { a[1] = i + 5; }",
        r#"{ "vertices": 2 }"#,
    );
    assert_eq!(values(&run), "0 5 0 6");
}

#[test]
fn a_picture_has_its_inputs_run_across_it() {
    let source =
        "float4 main(float2 uv : TEXCOORD) : SV_Target { if (all(uv > 0.5)) discard; return float4(uv, 1, 0); }";
    let picture = run("-T ps_6_0", source, r#"{ "picture": [2, 2] }"#).picture.unwrap();
    assert_eq!(picture.rgba, [64, 64, 255, 255, 191, 64, 255, 255, 64, 191, 255, 255, 0, 0, 0, 0]);
}

#[test]
fn lanes_meet_again_after_a_branch_that_may_break() {
    let source = "RWBuffer<uint> Out; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
          uint seen = 0;
          [loop] for (uint turn = 0; turn < 2; ++turn) {
            if (i & 1) { if (i == 3 && turn == 1) break; }
            seen = 10 * seen + WaveActiveCountBits(true);
          }
          Out[i] = 10 * seen + WaveActiveCountBits(true);
        }";
    assert_eq!(values(&run("-T cs_6_0", source, SEEDED)), "434 434 434 44");
}

#[test]
fn accesses_outside_a_given_buffer_read_zero_and_write_nothing() {
    let source = "RWByteAddressBuffer B; [numthreads(1, 1, 1)] void main() { B.Store2(4, B.Load2(4) + 1); B.Store(0, B.Load(8)); }";
    let run = run("-T cs_6_2", source, r#"{ "bindings": [{ "slot": "u0", "hex": "07000000 09000000" }] }"#);
    assert_eq!(run.results.into_iter().collect::<Vec<_>>(), [("u0 space0".into(), "000000000a000000".into())]);
}

#[test]
fn generated_inputs_have_names_and_can_be_changed_by_label() {
    let source = "struct Spark { float2 at; int age; }; RWStructuredBuffer<Spark> Sparks; cbuffer Step { float unused; int ticks; };
        [numthreads(1, 1, 1)] void main() { Sparks[2].age = -ticks; }";
    let generated = run("-T cs_6_0", source, SEEDED);
    let table = &generated.inputs[0];
    let row = &generated.inputs[0].rows[0];
    assert_eq!([&*table.name, &row.name, &row.label, &row.type_name], ["Step", "ticks", "b0 space0 +4", "i32"]);
    let changed = run("-T cs_6_0", source, r#"{ "seed": 1, "values": { "b0 space0 +4": 25 } }"#);
    assert_eq!([&*changed.outputs[0].rows[0].name, &values(&changed)], ["[2].age", "-25"]);
}

#[test]
fn an_endless_loop_is_stopped_at_its_line() {
    let source = "RWBuffer<uint> B;\n[numthreads(1, 1, 1)] void main() {\n  while (B[0] < 100) B[1] += 1;\n}";
    let error = run("-T cs_6_0", source, r#"{ "seed": 1, "steps": 5000 }"#).error.unwrap();
    assert_eq!((error.line, error.message.contains("limit of 5000 steps")), (Some(3), true));
}

#[test]
fn much_work_in_one_instruction_meets_a_limit() {
    for (code, limit) in [
        ("call void @llvm.memset(ptr @g, i8 1, i32 2000000000, i1 0)", "limit of 100000000 steps"),
        ("%all = load [100000 x <1024 x i1>], ptr @g", "limit of 16777216 bytes"),
    ] {
        let source = format!(
            "target triple = \"dxil-pc-shadermodel6.6-compute\"\n@g = global i32 0\ndefine void @main() #0 {{\n{code}\nret void\n}}\n\
             attributes #0 = {{ \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" }}"
        );
        let error = trace("", &source).run(0, &Inputs::default(), &mut |_, _| {}).error.unwrap();
        assert!(error.message.contains(limit), "{}", error.message);
    }
}

#[test]
fn faults_in_an_inputs_file_are_located() {
    let complaint = |text: &str| Inputs::parse(input(text)).unwrap_err().render(Style::Brief);
    assert_eq!(
        complaint("{ \"bindings\": [\n  { \"slot\": \"u0\", \"type\": \"u16\", \"data\": [70000] }] }"),
        "shader:2:51: error: the type of 'u0' cannot hold 70000\n"
    );
    assert!(complaint("{ \u{201c}seed\u{201d}: 1 }").starts_with("shader:1:3: error: U+201C is a typographic quote"));
    assert!(
        complaint(r#"{ "bindings": [{ "slot": "u0" }, { "slot": "U0" }] }"#).contains("'u0 space0' has two bindings")
    );
    let unbound =
        run("-T cs_6_0", "RWBuffer<int> B : register(u3); [numthreads(1, 1, 1)] void main() { B[0] = 1; }", "{}");
    assert!(unbound.error.unwrap().message.starts_with("nothing is bound to u3 space0"));
}

#[test]
fn every_pass_keeps_the_results_of_random_programs() {
    let count = std::env::var("PROGRAMS").map_or(24, |count| count.parse().unwrap());
    for seed in 0..count {
        let source = crate::programs::generate(seed);
        let mut trace = trace(if seed % 4 == 3 { "-T cs_6_0 -Od" } else { "-T cs_6_6" }, &source);
        assert!(trace.summary().ok, "seed {seed}: {}\n{source}", trace.report().render(Style::Plain));
        let stages = trace.summary().stages.clone();
        trace.check_every_pass(&Inputs::default().with_seed(seed), &mut |index, check| {
            assert!(
                index == 0 || check.verdict == Verdict::Same,
                "seed {seed}, {}: {}\n{source}",
                stages[index].name,
                check.detail
            );
        });
    }
}

/// Each input's name and value, with `!` where the given one was refused, and `=` where it was used.
fn inputs_read(run: &Run) -> String {
    let mark = |row: &ValueRow| {
        if row.refusal.is_some() {
            "!".into()
        } else if row.given {
            format!("={}", row.value)
        } else {
            String::new()
        }
    };
    let rows = run.inputs.iter().flat_map(|table| &table.rows);
    rows.map(|row| format!("{}{}", row.name, mark(row))).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_given_value_is_used_exactly_or_refused() {
    let source = "cbuffer C { uint64_t big; int a, b, c; uint d; float e, f, g, h; }; StructuredBuffer<int64_t> S;
        ByteAddressBuffer B; RWStructuredBuffer<uint64_t> Out;
        [numthreads(1, 1, 1)] void main() {
          Out[0] = big; Out[1] = S[0]; Out[2] = asuint(g); Out[3] = a + b + c + d + e + f + h + asfloat(B.Load(0)) + B.Load(4);
        }";
    let given = r#"{ "seed": 1, "values": { "C big": "9007199254740993", "C a": "7.5", "C b": 3000000000, "C c": "-7",
        "C d": -1, "C e": "NaN", "C f": "Infinity", "C g": "-0", "C h": "1e50", "S [0]": "-2", "B byte 0": "1.5f",
        "B byte 4": "1.5" } }"#;
    let run = run("-T cs_6_0", source, given);
    assert_eq!(
        inputs_read(&run),
        "[0]=-2 byte 0=1069547520 byte 4! big=9007199254740993 a! b! c=-7 d! e=NaN f=inf g=-0.0 h!"
    );
    assert!(values(&run).starts_with("9007199254740993 18446744073709551614 2147483648 "));
}

#[test]
fn a_given_value_follows_its_name() {
    for members in ["int a; int b;", "float4 first; int b; int a;"] {
        let source = format!(
            "cbuffer C {{ {members} }}; RWBuffer<int> Out; [numthreads(1, 1, 1)] void main() {{ Out[0] = a + b / 9; }}"
        );
        assert_eq!(values(&run("-T cs_6_0", &source, r#"{ "seed": 1, "values": { "C a": 77 } }"#)), "77");
    }
}

#[test]
fn a_negative_integer_shows_its_sign() {
    let raw =
        run("-T cs_6_2", "RWByteAddressBuffer B; [numthreads(1, 1, 1)] void main() { B.Store<int>(0, -5); }", SEEDED);
    let row = &raw.outputs[0].rows[0];
    assert_eq!((&*row.value, row.unsigned.as_deref()), ("-5", Some("4294967291")));
    let source = "void main(out int a : A, out uint b : B) { a = -5; b = -5; }";
    assert_eq!(values(&run("-T vs_6_0", source, r#"{ "vertices": 1 }"#)), "-5 4294967291");
}

#[test]
fn a_picture_shows_the_output_that_the_shader_has() {
    for (source, output, rgba) in [
        ("float4 main() : SV_Target1 { return float4(1, 0, 1, 1); }", "SV_Target1", [255, 0, 255, 255]),
        ("float main(out uint c : SV_Coverage) : SV_Depth { c = 1; return 0.2; }", "SV_Depth", [51, 51, 51, 255]),
        ("float main(out float2 c : SV_Target2) : SV_Depth { c = 1; return 0; }", "SV_Target2", [255, 255, 0, 255]),
    ] {
        let picture = run("-T ps_6_0", source, r#"{ "picture": [2, 2] }"#).picture.unwrap();
        assert_eq!((&*picture.output, &picture.rgba[..4]), (output, &rgba[..]));
    }
}
