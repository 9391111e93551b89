//! Byte layouts. The offsets in the snapshots are those that DXC reflects.

use expect_test::expect;

use crate::try_generate;

/// The path and the offset of each number in the first resource, and then its size.
fn offsets(source: &str, native_16bit: bool) -> String {
    let contents = try_generate(source, native_16bit).0.declarations.remove(0).contents.unwrap();
    let mut text = String::new();
    contents.for_each_number(&mut |path, offset, _, _| {
        text += &format!("{path}@{offset} ");
        true
    });
    format!("{text}size {}", contents.size)
}

#[test]
fn constant_buffers_pack_into_rows() {
    expect![".a@0 .b@4 .c@16 .d[0]@32 .d[1]@48 .e@52 .f@56 size 64"]
        .assert_eq(&offsets("cbuffer C { float a; float2 b; float2 c; float d[2]; float e; double f; }", false));
    expect![".a@0 .b@16 .c@52 .d@56 .e@64 size 152"]
        .assert_eq(&offsets("cbuffer C { float a; float1x3 b; float c; row_major float1x2 d; double3x3 e; }", false));
    expect![".a@36 .b@40 .c@0 size 48"]
        .assert_eq(&offsets("cbuffer C { float a : packoffset(c2.y); float2 b; float c : packoffset(c0); }", false));
}

#[test]
fn a_struct_opens_a_row_and_leaves_the_rest_of_its_last() {
    let source = "struct A { float w[2]; }; struct B : A { float x; A y; }; cbuffer C { float a; B b; float c; }";
    expect![".a@0 .b.A.w[0]@16 .b.A.w[1]@32 .b.x@36 .b.y.w[0]@48 .b.y.w[1]@64 .c@68 size 72"]
        .assert_eq(&offsets(source, false));
}

#[test]
fn narrow_types_depend_on_the_mode() {
    let source = "cbuffer C { float a; min16float b; min16float2 c; float d; }";
    expect![".a@0 .b@16 .c@20 .d@32 size 36"].assert_eq(&offsets(source, false));
    expect![".a@0 .b@4 .c@6 .d@12 size 16"].assert_eq(&offsets(source, true));
}

#[test]
fn structured_buffers_align_to_scalars() {
    let source = "struct S { float a; double b; float3 c; float2x3 d; bool e; uint f : 30; uint g : 2; uint h : 1; };
                  StructuredBuffer<S> s;";
    expect![".a@0 .b@8 .c@16 .d@28 .e@52 .f@56 .g@56 .h@60 size 64"].assert_eq(&offsets(source, false));
}

/// Whatever the members, none overlaps the next, and no vector of 16 bytes or fewer straddles a row.
#[test]
fn random_constant_buffers_keep_the_rules() {
    const SCALARS: [&str; 5] = ["float", "half", "double", "bool", "int16_t"];
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut source = String::new();
        for level in 0..3 {
            source += &if level < 2 { format!("struct S{level} {{") } else { "cbuffer C {".into() };
            for member in 0..random.usize(1..6) {
                let scalar = SCALARS[random.usize(..SCALARS.len())];
                let rows = random.u8(1..5);
                let columns = random.u8(1..5);
                let ty = match random.u8(..4) {
                    0 if level > 0 => format!("S{}", random.u8(..level)),
                    1 => format!("{} {scalar}{rows}x{columns}", if random.bool() { "row_major" } else { "" }),
                    _ => format!("{scalar}{columns}"),
                };
                source += &format!("{ty} m{member}{};", if random.u8(..4) == 0 { "[2]" } else { "" });
            }
            source += "};";
        }
        let contents = try_generate(&source, true).0.declarations.remove(0).contents.unwrap();
        let mut end = 0;
        contents.for_each_number(&mut |path, offset, number, _| {
            let length = number.offset(number.rows - 1, number.columns - 1) + number.component.bits() / 8;
            let is_matrix = number.rows > 1 || number.column_stride >= 16;
            assert!(
                offset >= end && (is_matrix || offset % 16 == 0 || offset % 16 + length <= 16),
                "{path} in {source}"
            );
            end = offset + length;
            true
        });
        assert!(end <= contents.size, "{source}");
    }
}
