//! Reflection, as a container holds it. The offsets, strides and used flags are those that DXC reflects.

use compiler::json::Reflection;
use compiler::{Compiled, Input, MemoryFiles, Trace};
use expect_test::expect;

use crate::{input, options, trace};

const SOURCE: &str = "
struct Light { float3 position; bool lit; row_major float2x3 basis; uint low : 3; uint high : 5; };
struct Padded { float near; double far; };
cbuffer Scene { float4 unused; float weights[4]; Light lights[2]; float3x2 turn; uint count; }
cbuffer Moved { float second : packoffset(c1); float first : packoffset(c0); }
tbuffer Table { float4 skipped; float entry; }
StructuredBuffer<Padded> Ranges;
float4 main() : SV_Target { return lights[count - 1].position.x + first + entry + Ranges[0].near; }";

fn compile(flags: &str, input: Input<'_>) -> Compiled {
    let compiled = compiler::compile(input, &options(flags), &mut MemoryFiles::default());
    assert_eq!(compiled.report.render(compiler::Style::Brief), "");
    compiled
}

fn container(flags: &str) -> Vec<u8> {
    compile(&format!("-T ps_6_6 {flags}"), input(SOURCE)).container.unwrap()
}

fn reflect(bytes: &[u8]) -> Reflection {
    Trace::new(Input { name: "shader", bytes }, &options(""), &mut MemoryFiles::default(), &|| 0.0)
        .reflection()
        .unwrap()
}

fn outline(reflection: &Reflection) -> String {
    let mut text = String::new();
    for buffer in &reflection.buffers {
        text += &format!("{} {}:", buffer.name, buffer.size);
        for variable in &buffer.variables {
            let ty = &reflection.types[variable.ty as usize].name;
            let used = if variable.used == Some(true) { " used" } else { "" };
            text += &format!(" [{ty} {}@{}{used}]", variable.name, variable.offset);
        }
        text += "\n";
    }
    text
}

fn has(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn buffers_have_their_variables() {
    expect![[r#"
        Ranges 16: [Padded $Element@0 used]
        Table 32: [float4 skipped@0] [float entry@16 used]
        Scene 208: [float4 unused@0] [float[4] weights@16] [Light[2] lights@80 used] [float3x2 turn@176] [uint count@204 used]
        Moved 32: [float second@16] [float first@0 used]
    "#]].assert_eq(&outline(&trace("-T ps_6_6", SOURCE).reflection().unwrap()));
}

#[test]
fn a_container_holds_the_same_layouts() {
    let places = |reflection: Reflection| {
        let variables = reflection.buffers.iter().flat_map(|buffer| &buffer.variables);
        let members = reflection.types.iter().flat_map(|ty| &ty.members);
        variables.chain(members).map(|it| (it.name.clone(), it.offset, it.bits)).collect::<Vec<_>>()
    };
    let expected = places(trace("-T ps_6_6", SOURCE).reflection().unwrap());
    assert_eq!(places(reflect(&container(""))), expected);
    assert_eq!(places(reflect(&container("-Qkeep_reflect_in_dxil -Qstrip_reflect"))), expected);
}

#[test]
fn stripping_leaves_no_name_and_the_same_program() {
    let stripped = reflect(&container("-Qstrip_reflect"));
    assert!(stripped.buffers.is_empty() && stripped.resources.iter().all(|resource| resource.name.is_empty()));
    let hash = |flags| compile(&format!("-T ps_6_6 -Fsh hash {flags}"), input(SOURCE)).hash.unwrap();
    assert_eq!(hash("-Qstrip_reflect"), hash(""));
}

#[test]
fn the_reflection_file_does_not_need_the_part() {
    let compiled = compile("-T ps_6_6 -Qstrip_reflect -Fre shader.refl", input(SOURCE));
    assert!(compiled.reflection.unwrap().starts_with(b"STAT"));
    assert!(!has(&compiled.container.unwrap(), "STAT"));
}

#[test]
fn a_container_that_is_written_back_keeps_its_parts() {
    let again = compile("", Input { name: "shader", bytes: &container("-Zi -Qembed_debug") }).container.unwrap();
    assert!(["STAT", "ILDB", "ILDN"].iter().all(|part| has(&again, part)));
}

#[test]
fn a_listing_that_is_written_back_keeps_its_layouts() {
    let original = container("");
    let listing = compiler::disassemble(Input { name: "shader", bytes: &original }).unwrap();
    let again = compile("", input(&listing)).container.unwrap();
    assert_eq!(outline(&reflect(&again)), outline(&reflect(&original)));
}

#[test]
fn instructions_are_counted() {
    let counts = trace("-T ps_6_6", SOURCE).reflection().unwrap().counts;
    assert_eq!((counts["sig_st"], counts["tex_load"]), (4, 2));
}

#[test]
fn a_resource_has_a_namespace_only_where_it_needs_one() {
    let source = "namespace A { StructuredBuffer<float> Data; Buffer<float> Font; }
        namespace B { StructuredBuffer<float2> Data; }
        export float f() { return A::Data[0] + B::Data[0].y + A::Font[0]; }";
    let reflection = trace("-T lib_6_6", source).reflection().unwrap();
    let mut buffers: Vec<_> = reflection.buffers.iter().map(|buffer| (&*buffer.name, buffer.size)).collect();
    buffers.sort();
    assert_eq!(buffers, [("A::Data", 4), ("B::Data", 8)]);
    assert!(reflection.resources.iter().any(|resource| resource.name == "Font"));
}

#[test]
fn bases_and_instances_have_the_names_that_dxc_gives_them() {
    let source =
        "namespace N { enum Mode { Off, On }; template<typename T, bool B, Mode M> struct Handle { T index; }; }
        struct Scene : N::Handle<uint2, true, N::On> { float time; };
        StructuredBuffer<Scene> Scenes;
        float main() : SV_Target { return Scenes[0].time; }";
    let reflection = reflect(&compile("-T ps_6_6", input(source)).container.unwrap());
    let base = &reflection.types.iter().find(|ty| ty.name == "Scene").unwrap().members[0];
    assert_eq!(base.name, "Handle");
    assert_eq!(reflection.types[base.ty as usize].name, "N::Handle<vector<unsigned int, 2>, true, N::Mode::On>");
}

#[test]
fn records_have_the_types_that_dxc_gives_them() {
    let source = "struct Texel { int a, b; };
        TextureBuffer<Texel> Tables[2][3];
        Buffer<Texel> Texels;
        float main() : SV_Target { return Tables[1][2].a + Texels[0].b; }";
    let bytes = compile("-T ps_6_0 -Fre shader.refl", input(source)).reflection.unwrap();
    // After the part's header and the program's.
    let listing = compiler::disassemble(Input { name: "shader", bytes: &bytes[32..] }).unwrap();
    assert!(listing.contains("[6 x %Tables]* undef"), "{listing}");
    assert!(listing.contains("%\"class.Buffer<Texel>\" = type { %struct.Texel }"), "{listing}");
}
