//! Textures, samplers and buffers from files, against values worked out by hand.

use compiler::json::Run;
use compiler::{Inputs, Style};
use expect_test::expect;

use crate::{input, last_stage, trace};

const PARTICLES: &str = "struct Particle { float2 at; int age; uint flags : 4; uint kind : 4; };
    StructuredBuffer<Particle> In; RWBuffer<float> Out;
    [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
      Particle p = In[i];
      Out[4 * i] = p.at.x; Out[4 * i + 1] = p.at.y; Out[4 * i + 2] = p.age; Out[4 * i + 3] = 10 * p.flags + p.kind;
    }";

fn inputs(json: &str, files: &[(&str, &[u8])]) -> Inputs {
    let mut inputs = Inputs::parse(input(json)).unwrap().with_seed(1);
    files.iter().for_each(|&(name, bytes)| inputs.add_file(name.into(), bytes.into()));
    inputs
}

/// Runs the first and the last stage, which must agree.
fn run(flags: &str, source: &str, inputs: &Inputs) -> Run {
    let mut trace = trace(flags, source);
    assert!(trace.summary().ok, "{}", trace.report().render(Style::Plain));
    let [first, last] = [1, last_stage(&trace)].map(|stage| trace.run(stage, inputs, &mut |_, _| {}));
    assert_eq!((&first.outputs, &first.pictures), (&last.outputs, &last.pictures));
    last
}

/// The first table of outputs, or the error.
fn values(run: Run) -> String {
    let listed =
        || run.outputs[0].rows.iter().map(|row| row.value.trim_end_matches(".0")).collect::<Vec<_>>().join(" ");
    run.error.as_ref().map_or_else(listed, |error| error.message.clone())
}

fn particles(name: &str, file: &[u8]) -> String {
    let json = format!(r#"{{ "bindings": [{{ "name": "In", "file": "{name}" }}] }}"#);
    values(run("-T cs_6_0", PARTICLES, &inputs(&json, &[(name, file)])))
}

/// A PNG file that a shader drew: red is 0, 0.2, 0.4 and so on across it, and green likewise down it.
fn ramp(width: u32, height: u32) -> Vec<u8> {
    let source = "float4 main(float4 p : SV_Position) : SV_Target { return float4((p.xy - 0.5) / 5, 0, 1); }";
    run("-T ps_6_0", source, &Inputs::default().with_picture([width, height])).pictures[0].png_file()
}

#[test]
fn a_table_fills_a_struct_however_it_is_saved() {
    let binary = [1.5f32.to_bits(), 2f32.to_bits(), -3i32 as u32, 0x21, 0, 0.25f32.to_bits(), 7, 0x05];
    let files: [(&str, &[u8]); 9] = [
        ("a.csv", b"at.x,at.y,age,flags,kind\n1.5,2,-3,1,2\n0,0.25,7,5,0\n"),
        ("a.csv", b"\xef\xbb\xbfElement, Age, AT[0], at_y, kind, flags\r\n0, -3, 1.5, 2, 2, 1\r\n\r\n1, 7, 0, .25, 0, 5\r\n,,,,,"),
        ("a.csv", b"1.5,2,-3,1,2\n0,2.5e-1,7.0,5,0"),
        ("a.CSV", b"sep=;\nat.x;at.y;age;flags;kind;remark\n1,5;2;-3;1;2;new\n0;0,25;7;5;0\n"),
        ("a.tsv", b"\"1.5\"\t2\t-3\t1\t2\n0\t0.25\t7\t5\t0\n"),
        ("a.json", br#"[{ "at": [1.5, 2], "age": -3, "flags": 1, "kind": 2 }, { "at": { "y": "0.25" }, "age": 7, "flags": 5 }]"#),
        ("a.json", b"[[[1.5, 2], -3, 1, 2], [0, 0.25, 7, 5, 0]]"),
        ("a.json", b"[1.5, 2, -3, 1, 2, 0, 0.25, 7, 5, 0]"),
        ("a.bin", &binary.map(u32::to_le_bytes).concat()),
    ];
    for (name, file) in files {
        assert_eq!(particles(name, file), "1.5 2 -3 12 0 0.25 7 50", "{}", file.escape_ascii());
    }
}

#[test]
fn a_damaged_table_is_refused_at_its_line() {
    let files: [(&str, &[u8]); 12] = [
        ("a.csv", b"at.x,at.y,agee,flags,kind\n1,2,3,4,5"),
        ("a.csv", b"1,2,3,4,5\n\n1,2,2.5,4,5"),
        ("a.csv", b"1,2,3,4,5\n1,2"),
        ("a.csv", b"\"1,234.5\",2,3,4,5"),
        ("a.csv", b"1,2,3,16,5"),
        ("a.csv", b"# A comment\n1,2,3,4,5\n#DIV/0!,2,3,4,5"),
        ("a.csv", b"age,Age\n1,2"),
        ("a.json", b"[{ \"at\": [1, 2, 3] }]"),
        ("a.json", b"[{}, { \"mass\": 1 }]"),
        ("a.json", b"[\n{ \"age\": 1 "),
        ("a.bin", &[0; 20]),
        ("a.png", b""),
    ];
    expect![[r#"
        'In': 'a.csv': line 1: the header, which starts with 'at.x', has no column for age
        'In': 'a.csv': line 3: age cannot be '2.5': it must be a whole number from -2147483648 to 2147483647
        'In': 'a.csv': line 2: it needs 5 values, and has 2
        'In': 'a.csv': line 1: at.x cannot be '1,234.5': the file has both commas and points in use; save it with points and no grouping
        'In': 'a.csv': line 1: flags cannot be '16': it must be a whole number from 0 to 15
        'In': 'a.csv': line 3: at.x cannot be '#DIV/0!': it is not a number
        'In': 'a.csv': line 1: the column 'Age' comes twice
        'In': 'a.json': element 0: 'at' holds 2 numbers, and 3 items are given
        'In': 'a.json': element 1: the element has no member 'mass'; it has: at, age, flags, kind
        'In': 'a.json': line 2: EOF while parsing an object
        'In': 'a.bin': its 20 bytes do not fill elements of 16 each
        'In': it is a buffer, which takes one CSV, JSON or binary file, and no image
    "#]].assert_eq(&files.map(|(name, file)| particles(name, file) + "\n").concat());
}

#[test]
fn a_given_buffer_is_shown_and_edited_by_field() {
    let json =
        r#"{ "bindings": [{ "name": "In", "data": [{ "age": 1 }, { "age": 2 }] }], "values": { "In [1].at.y": 8 } }"#;
    assert_eq!(values(run("-T cs_6_0", PARTICLES, &inputs(json, &[]))), "0 0 1 0 0 8 2 0");
    let bound = trace("-T cs_6_0", PARTICLES).bound_resources(&inputs(json, &[]));
    let buffer = bound.resources.iter().find(|resource| resource.name == "In").unwrap();
    let edited = buffer.contents.as_ref().unwrap().rows.iter().find(|row| row.given).unwrap();
    assert_eq!([&*buffer.summary, &edited.name, &edited.value], ["2 elements", "[1].at.y", "8.0"]);
}

#[test]
fn constants_are_given_by_name_in_any_packing() {
    let source = "cbuffer C { float a; float2x2 m; float list[3]; bool on; }; RWBuffer<float> Out;
        [numthreads(1, 1, 1)] void main() { Out[0] = a; Out[1] = m[0][1]; Out[2] = list[1]; Out[3] = list[2]; Out[4] = on; }";
    let json =
        r#"{ "bindings": [{ "name": "C", "data": { "a": 1, "m": [[2, 3], [4, 5]], "list": [6, 7], "on": true } }] }"#;
    assert_eq!(values(run("-T cs_6_0", source, &inputs(json, &[]))), "1 3 7 0 1");
}

#[test]
fn an_image_gets_mips_and_its_static_sampler() {
    let source = r#"Texture2D T; SamplerState S : register(s0); RWBuffer<float> Out;
        [RootSignature("DescriptorTable(SRV(t0), UAV(u0)), StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT, addressU = TEXTURE_ADDRESS_BORDER)")]
        [numthreads(1, 1, 1)] void main() {
          uint width, height, levels;
          T.GetDimensions(0, width, height, levels);
          float all[] = { T[uint2(3, 1)].xy, T.mips[1][uint2(1, 0)].x, T.SampleLevel(S, 0.3, 0).x, T.SampleLevel(S, 1.3, 0).x };
          for (uint i = 0; i < 5; ++i) Out[i] = round(255 * all[i]);
          Out[5] = 100 * width + 10 * height + levels;
        }"#;
    let json = r#"{ "bindings": [{ "name": "T", "file": "ramp.png" }] }"#;
    assert_eq!(values(run("-T cs_6_0", source, &inputs(json, &[("ramp.png", &ramp(4, 2))]))), "153 51 128 51 255 423");
}

#[test]
fn a_sample_takes_its_level_from_the_quad() {
    let source = "Texture2D T; SamplerState S;
        float2 main(float4 p : SV_Position) : SV_Target {
          return float2(T.CalculateLevelOfDetail(S, p.xy / 2), round(255 * T.Sample(S, p.xy / 2).x));
        }";
    let json = r#"{ "bindings": [{ "slot": "t0", "file": "ramp.png" }, { "slot": "s0", "filter": "point" }] }"#;
    assert!(values(run("-T ps_6_0", source, &inputs(json, &[("ramp.png", &ramp(4, 4))]))).starts_with("1 26 1 128 "));
}

#[test]
fn one_image_is_cut_into_slices_or_faces() {
    let source = "Texture2DArray A; Texture3D V; TextureCube C; SamplerState S; RWBuffer<float> Out;
        [numthreads(1, 1, 1)] void main() {
          Out[0] = round(255 * A.SampleLevel(S, float3(0.5, 0.5, 2), 0).x);
          Out[1] = round(255 * V.SampleLevel(S, float3(0.5, 0.5, 1.75 / 6), 0).x);
          Out[2] = round(255 * C.SampleLevel(S, float3(0, -1, 0), 0).x);
        }";
    let json = r#"{ "bindings": [{ "name": "A", "file": "s.png", "slices": 6 }, { "name": "V", "file": "s.png", "slices": 6 },
                                 { "name": "C", "file": "s.png" }] }"#;
    assert_eq!(values(run("-T cs_6_0", source, &inputs(json, &[("s.png", &ramp(6, 1))]))), "102 64 153");
}

#[test]
fn a_written_texture_is_a_picture_in_its_format() {
    let source = "RWTexture2D<float2> Out; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Out[uint2(i, i)] = 0.3 + i; }";
    let texels = |json: &str| {
        let picture = run("-T cs_6_0", source, &inputs(json, &[])).pictures.remove(0);
        let reds = picture.texels.as_chunks::<4>().0.iter().step_by(4).map(|&bytes| f32::from_le_bytes(bytes));
        (picture.name, reds.collect::<Vec<_>>(), picture.drawn)
    };
    assert_eq!(texels("{}"), ("Out".into(), vec![0.3, 0.0, 0.0, 1.3], vec![1, 0, 0, 1]));
    let given = r#"{ "bindings": [{ "name": "Out", "width": 2, "height": 2, "format": "R8G8_UNORM" }] }"#;
    assert_eq!(texels(given), ("Out".into(), vec![77.0 / 255.0, 0.0, 0.0, 1.0], vec![1; 4]));
}
