//! The C++ and Rust structs of the Layouts tab, marked by a C++ compiler and by rustc.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use compiler::json::BufferLayout;

use crate::trace;

const AWKWARD: &str = "
    struct Base { float3 a; }; struct Derived : Base { float b; Base inner; };
    struct Camera { float4x4 view; float near, far; }; struct Wide { double d; float f; };
    struct f32 { float x; }; struct std { int y; }; struct Empty {}; struct Bits { uint low : 3; uint high : 5; int rest; };
    struct Names { float bitand, Self, type, type_, _pad4, self, unsafe, linux, INT32_MAX, _, __LINE, constexpr; };
    cbuffer Scene { Derived derived; Wide wide; float after; Wide wides[2]; float last; Empty nothing; f32 odd; std s; };
    cbuffer View { Camera Camera; float w[2]; float w_last; double3x2 m; row_major float2x3 r[2]; Names names; Bits bits; };
    cbuffer Nothing {};
    StructuredBuffer<Derived> Many; StructuredBuffer<Wide> Wides; StructuredBuffer<float3x3> Self; ConstantBuffer<Names> type;
    float main() : SV_Target { return 0; }";

#[test]
fn awkward_names_and_layouts_compile_with_their_offsets() {
    let mut trace = trace("-T ps_6_6", AWKWARD);
    assert_eq!(trace.report().render(compiler::Style::Brief), "");
    let layouts = trace.pictures(1).unwrap().buffers;
    assert_eq!(layouts.len(), 6);
    assert!(layouts[1].cpp.contains("struct Camera Camera;"));
    assert!(layouts[1].rust.contains("pub type_2: f32, ") && layouts[1].rust.contains("pub type_: f32, "));
    check(&layouts);
}

/// `SHADERS` names another folder to search.
#[test]
fn the_layouts_of_the_examples_compile_with_their_offsets() {
    let folder = std::env::var("SHADERS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples").into());
    let mut layouts = Vec::new();
    for path in shaders_in(folder.as_ref()) {
        let source = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        for flags in ["-T lib_6_6", "-T lib_6_6 -enable-16bit-types -HV 2018"] {
            layouts.extend(trace(flags, &source).pictures(1).into_iter().flat_map(|pictures| pictures.buffers));
        }
    }
    layouts.sort_by(|a, b| a.cpp.cmp(&b.cpp));
    layouts.dedup_by(|a, b| a.cpp == b.cpp);
    println!("{} layouts", layouts.len());
    assert!(layouts.len() >= 10);
    check(&layouts);
}

fn shaders_in(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| shaders_in(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|&ending| ending == "hlsl").map(|_| path.into()).into_iter().collect(),
    }
}

/// Each member's struct, name and offset, as the comments of the Rust declarations give them.
fn offsets(rust: &str) -> Vec<(&str, &str, u32)> {
    let mut structure = "";
    let mut members = Vec::new();
    for line in rust.lines() {
        if let Some(name) = line.strip_prefix("pub struct ") {
            structure = name.trim_end_matches(" {");
        } else if let Some((name, rest)) = line.strip_prefix("    pub ").and_then(|member| member.split_once(':')) {
            members.push((structure, name, rest.split_once("// ").unwrap().1.parse().unwrap()));
        }
    }
    members
}

fn check(layouts: &[BufferLayout]) {
    let mut cpp = String::from("#include <cstddef>\n#include <cstdint>\n");
    let mut rust = String::from("#![allow(warnings)]\n");
    for (number, layout) in layouts.iter().enumerate() {
        cpp += &format!("namespace layout{number} {{\n{}", layout.cpp);
        rust += &format!("mod layout{number} {{\n{}", layout.rust);
        for (structure, member, offset) in offsets(&layout.rust) {
            cpp += &format!("static_assert(offsetof({structure}, {member}) == {offset});\n");
            rust += &format!("const _: () = assert!(::core::mem::offset_of!({structure}, {member}) == {offset});\n");
            if let Some(cell) = layout.cells.iter().find(|cell| cell.name == member && structure == layout.name) {
                assert_eq!(cell.offset, offset, "{structure}.{member}");
            }
        }
        cpp += "}\n";
        rust += "}\n";
    }
    let output = concat!(env!("CARGO_TARGET_TMPDIR"), "/layouts");
    let name = format!("layouts{}", layouts.len());
    compile(Command::new("c++").args(["-std=gnu++20", "-fsyntax-only", "-xc++", "-"]), &cpp);
    compile(
        Command::new("rustc").args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--crate-name",
            &name,
            "--out-dir",
            output,
            "-",
        ]),
        &rust,
    );
}

fn compile(command: &mut Command, source: &str) {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success(), "{command:?} refused the declarations");
}
