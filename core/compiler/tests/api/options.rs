//! Flags, as `Options::parse` reads them.

use compiler::{Compiled, Input, MemoryFiles, Options, Status, split_flags};

use crate::{input, options};

#[test]
fn flags_take_either_prefix_and_values_joined_or_apart() {
    let parsed = options("/Tcs_6_6 -E Blur /Fo out.dxil -Fcout.txt /usr/src/blur.hlsl -nologo -Qstrip_debug");
    assert_eq!(parsed.entry(), "Blur");
    assert_eq!(parsed.object_file.as_deref(), Some("out.dxil"));
    assert_eq!(parsed.listing_file.as_deref(), Some("out.txt"));
    assert_eq!(parsed.inputs, ["/usr/src/blur.hlsl"]);
}

#[test]
fn a_path_from_the_root_may_start_like_a_flag() {
    for path in ["/Engine/blur.usf", "/Data/blur.txt", "/Temp/blur", "/Work/a.dxil", "/Images/blur.hlsl", "/x.ll"] {
        assert_eq!(options(&format!("/DROOT=a/b.h /I/usr/include /Fo/tmp/out.dxil {path}")).inputs, [path]);
    }
}

#[test]
fn a_flag_that_is_not_honoured_is_named() {
    let refusal =
        |flags: &str| Options::parse(&split_flags(flags)).map(drop).map_err(|error| (error.status, error.message));
    assert_eq!(refusal("-spirv"), Err((Status::Unsupported, "dxc's flag '-spirv' is not supported".into())));
    assert_eq!(refusal("-frobnicate"), Err((Status::Usage, "unknown flag '-frobnicate'".into())));
    assert_eq!(refusal("-T"), Err((Status::Usage, "'-T' needs a value: PROFILE".into())));
    assert_eq!(refusal("-frobnicate -Qunused-arguments"), Ok(()));
    for flags in ["-T ps_6_1 -denorm ftz", "-Gec -HV 2018", "-T ps_6_7 -validator-version 1.6"] {
        assert_eq!(refusal(flags).unwrap_err().0, Status::Usage, "{flags}");
    }
    assert_eq!(refusal("-T ps_5_0").unwrap_err().0, Status::Unsupported);
    assert_eq!(refusal("-T ms_6_0").unwrap_err().0, Status::Usage);
}

#[test]
fn quotes_keep_a_value_whole() {
    assert_eq!(split_flags(r#" -I "my shaders"  -D 'A=1 + 2'"#), ["-I", "my shaders", "-D", "A=1 + 2"]);
}

fn compile(flags: &str, source: &str) -> Compiled {
    compiler::compile(input(source), &options(flags), &mut MemoryFiles::default())
}

#[test]
fn the_last_flag_about_a_warning_decides() {
    let outcome = |flags: &str| {
        let compiled = compile(&format!("-T ps_6_0 {flags}"), "float2 main(float3 v : V) : SV_Target { return v; }");
        (compiled.report.findings().len(), compiled.report.is_ok())
    };
    assert_eq!(outcome("-Wall -Wno-for-redefinition"), (1, true));
    assert_eq!(outcome("-WX -Wno-conversion"), (0, true));
    assert_eq!(outcome("-Wno-conversion -Wconversion -Werror"), (1, false));
    assert_eq!(outcome("-Werror=conversion"), (1, false));
    assert_eq!(outcome("-WX -Wno-error=conversion"), (1, true));
}

#[test]
fn a_pragma_overrules_the_flags_about_a_warning() {
    let source = "#pragma dxc diagnostic warning \"-Wconversion\"\nfloat2 main(float3 v : V) : SV_Target { return v; }";
    for flag in ["-WX", "-Wno-conversion"] {
        let flags = format!("-T ps_6_0 {flag}");
        for report in [&compile(&flags, source).report, crate::trace(&flags, source).report()] {
            assert_eq!((report.findings().len(), report.is_ok()), (1, true), "{flag}");
        }
    }
}

#[test]
fn the_pipeline_given_as_a_list_makes_the_same_container() {
    let source = "Buffer<float4> Tints; float4 main(uint i : I) : SV_Target { return Tints[i] * 2; }";
    let trace = crate::trace("-T ps_6_0", source);
    let stages = trace.summary().stages.iter().skip_while(|stage| stage.name != "codegen").skip(1);
    let passes: Vec<&str> = stages.filter_map(|stage| stage.name.split('.').next()).collect();
    let listed = compile(&format!("-T ps_6_0 -passes={}", passes.join(",")), source);
    assert_eq!(listed.container.unwrap(), compile("-T ps_6_0", source).container.unwrap());
}

#[test]
fn a_stripped_root_signature_is_still_checked() {
    let source = "float4 tint; [RootSignature(ROOT)] float4 main() : SV_Target { return tint; }";
    let has_part = |flags| compile(flags, source).container.map(|bytes| bytes.windows(4).any(|name| name == b"RTS0"));
    assert_eq!(has_part(r#"-T ps_6_0 -D 'ROOT="CBV(b0)"'"#), Some(true));
    assert_eq!(has_part(r#"-T ps_6_0 -D 'ROOT="CBV(b0)"' -Qstrip_rootsignature"#), Some(false));
    assert_eq!(has_part(r#"-T ps_6_0 -D 'ROOT="CBV(b1)"' -Qstrip_rootsignature"#), None);
}

#[test]
fn legacy_expansion_pastes_the_values_of_arguments() {
    let source = "#define SLOT 3\n#define JOIN(a, b) a##b #b\nJOIN(t, SLOT)";
    let last_line = |flags| compile(flags, source).preprocessed.unwrap().lines().last().unwrap().to_owned();
    assert_eq!(last_line("-P"), r#"tSLOT "SLOT""#);
    assert_eq!(last_line("-P -flegacy-macro-expansion"), r#"t3 "SLOT""#);
}

#[test]
fn resources_may_be_said_to_alias() {
    let source = "RWBuffer<uint> counts; [numthreads(1, 1, 1)] void main() { counts[0] = 1; }";
    let promises_no_alias = |flags| {
        let container = compile(flags, source).container.unwrap();
        compiler::disassemble(Input { name: "shader", bytes: &container })
            .unwrap()
            .contains(&format!("i64 {}", 1u64 << 33))
    };
    assert!(promises_no_alias("-T cs_6_7"));
    assert!(!promises_no_alias("-T cs_6_7 -res-may-alias"));
}

#[test]
fn a_shader_may_lack_the_root_signature_macro() {
    let source = "[numthreads(1, 1, 1)] void main() {}";
    let shader = compile("-T cs_6_0 -rootsig-define ROOT", source);
    assert!(shader.container.is_some() && shader.report.findings().len() == 1);
    assert_eq!(compile("-T rootsig_1_1 -E ROOT", source).report.status(), Status::Invalid);
}

fn listing(flags: &str, source: &str) -> String {
    compiler::disassemble(Input { name: "shader", bytes: &compile(flags, source).container.unwrap() }).unwrap()
}

#[test]
fn a_flag_that_leaves_the_code_alone_is_only_warned_of() {
    let source = "[numthreads(1, 1, 1)] void main() {}";
    let outcome = |flags: &str| {
        let compiled = compile(&format!("-T cs_6_0 {flags}"), source);
        (compiled.report.findings().len(), compiled.container)
    };
    let plain = outcome("").1;
    assert_eq!(outcome("-WX -Gfa -Fdout.pdb"), (2, plain.clone()));
    assert_eq!(outcome("-Gfa -Qunused-arguments"), (0, plain));
    assert_eq!(outcome("-Gfa -Werror=unused-command-line-argument"), (1, None));
}

#[test]
fn the_module_states_its_denormals_and_its_validator() {
    let text = listing("-T cs_6_2 -denorm preserve -validator-version 1.6", "[numthreads(1, 1, 1)] void main() {}");
    assert!(text.contains(r#""fp32-denorm-mode"="preserve" }"#), "{text}");
    assert!(text.contains("!{i32 1, i32 6}"), "{text}");
}

#[test]
fn the_semantics_of_direct3d_9_are_system_values_on_request() {
    let vertex = "struct V { float4 p : POSITION; float4 c : COLOR; }; V main(V v) { return v; }";
    let pixel = "float4 main(float4 p : VPOS, float4 c : COLOR, out float d : DEPTH) : COLOR1 { d = p.x; return c; }";
    let names = |flags, source| {
        let text = listing(flags, source);
        let rows = text.lines().filter(|line| line.contains("  float ") && line.starts_with(';'));
        rows.map(|row| row.split_whitespace().skip(1).take(2).collect()).collect::<Vec<String>>().join(" ")
    };
    assert_eq!(names("-T vs_6_0", vertex), "POSITION0 COLOR0 POSITION0 COLOR0");
    assert_eq!(names("-T vs_6_0 -Gec", vertex), "POSITION0 COLOR0 SV_Position0 COLOR0");
    assert_eq!(names("-T ps_6_0 -Gec", pixel), "SV_Position0 COLOR0 SV_Target1 SV_Depth0");
}

#[test]
fn spirv_flags_take_their_values_and_change_nothing() {
    let parsed = options("-fvk-t-shift 8 0 -fvk-bind-register t1 0 2 3 '-fvk-b-shift 1 all' -fspv-debug=line a.hlsl");
    assert_eq!(parsed.inputs, ["a.hlsl"]);
}

#[test]
fn a_flag_and_its_value_may_be_one_argument() {
    assert_eq!(options("'-E Blur' '/HV 2018'").entry(), "Blur");
}

#[test]
fn the_old_form_of_preprocessing_names_its_output_first() {
    for (flags, output) in
        [("-Po out.txt in.hlsl", "out.txt"), ("in.hlsl -Po out.txt", "out.txt"), ("-Po in.hlsl", "in.i")]
    {
        let parsed = options(flags);
        assert_eq!((parsed.inputs, parsed.preprocessed_file), (vec!["in.hlsl".into()], Some(output.into())));
    }
}

#[test]
fn errors_can_be_limited() {
    let messages = |flags| compile(flags, "void main() { a; b; c; d; }").report.findings();
    assert_eq!(messages("-T vs_6_0 -ferror-limit=0").len(), 4);
    let limited = messages("-T vs_6_0 -ferror-limit=1");
    assert_eq!((limited.len(), &*limited[1].message), (2, "too many errors; '-ferror-limit' hides 3 more"));
}

#[test]
fn optimised_packing_takes_fewer_rows() {
    let source = "struct V { float a : A; float b : B; float3 c : C; float3 d : D; }; V main() { return (V)1; }";
    let last_row = |flags| {
        let text = listing(flags, source);
        let rows = text.lines().filter(|line| line.contains(" NONE "));
        rows.map(|row| row.split_whitespace().nth(4).unwrap().to_owned()).max().unwrap()
    };
    assert_eq!([last_row("-T vs_6_0"), last_row("-T vs_6_0 -pack-optimized")], ["2", "1"]);
}

#[test]
fn legacy_reservation_keeps_the_registers_of_unused_resources() {
    let source = "Texture2D unused[2] : register(t0); Texture2D used;
        cbuffer Unused : register(b0) { float a; } cbuffer Used { uint2 at; }
        float4 main() : SV_Target { return used[at]; }";
    let registers = |flags| {
        let text = listing(flags, source);
        let rows = text.lines().filter(|line| line.to_lowercase().starts_with("; used "));
        rows.map(|row| row.split_whitespace().nth_back(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(registers("-T ps_6_0"), ["cb0", "t0"]);
    assert_eq!(registers("-T ps_6_0 -flegacy-resource-reservation"), ["cb1", "t2"]);
}
