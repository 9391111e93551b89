//! The language, the bytes and the checks, each against the others.

use diagnostics::{Diagnostics, Span};
use dxil::resource::{Binding, ResourceClass};
use dxil::target::ShaderStage;
use expect_test::expect;

use crate::*;

const EVERYTHING: &str = "rootflags(ALLOW_STREAM_OUTPUT |\u{a0}deny_pixel_shader_root_access), CBV(b1, space = 2, \
    flags = DATA_STATIC), RootConstants(b0, num32BitConstants = 3, visibility = SHADER_VISIBILITY_VERTEX), \
    StaticSampler(s1, filter = FILTER_MAXIMUM_ANISOTROPIC, mipLODBias = -1.5f, maxLOD = 1e3), \
    DescriptorTable(SRV(t2, numDescriptors = unbounded), UAV(u0, offset = 7, flags = DESCRIPTORS_VOLATILE))";

fn unlocated(text: &str, version: Version) -> RootSignature {
    parse(text, version, Scope::Global, &|_, _| Span::NONE, &mut Diagnostics::default()).unwrap()
}

/// Each error, after the text that it points at.
fn errors(texts: &[&str]) -> String {
    let mut out = String::new();
    for text in texts {
        let mut diagnostics = Diagnostics::default();
        let locate = |start, end| Span::new(start as u32, end as u32);
        assert_eq!(parse(text, Version::V1_1, Scope::Global, &locate, &mut diagnostics), None);
        for error in diagnostics.iter() {
            out += &format!("`{}`: {}\n", &text[error.span.start as usize..error.span.end as usize], error.message);
        }
    }
    out
}

#[test]
fn text_and_bytes_survive_a_round_trip() {
    let signature = unlocated(EVERYTHING, Version::V1_1);
    expect![[r#"
        RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS | ALLOW_STREAM_OUTPUT),
        CBV(b1, space=2, flags=DATA_STATIC),
        RootConstants(num32BitConstants=3, b0, visibility=SHADER_VISIBILITY_VERTEX),
        DescriptorTable(SRV(t2, numDescriptors=unbounded), UAV(u0, offset=7, flags=DESCRIPTORS_VOLATILE)),
        StaticSampler(s1, filter=FILTER_MAXIMUM_ANISOTROPIC, mipLODBias=-1.5, maxLOD=1000.0)"#]]
    .assert_eq(&signature.to_string());
    assert_eq!(signature.cost(), 6);
    let old = unlocated("SRV(t0), DescriptorTable(Sampler(s0)), DescriptorTable(UAV(u0))", Version::V1_0);
    for signature in [signature, old] {
        assert_eq!(unlocated(&signature.to_string(), signature.version), signature);
        assert_eq!(RootSignature::from_bytes(&signature.to_bytes()), Ok(signature));
    }
}

#[test]
fn bytes_are_laid_out_as_by_dxc() {
    let bytes = unlocated(EVERYTHING, Version::V1_1).to_bytes();
    let words: Vec<String> =
        bytes.as_chunks().0.iter().map(|&word| format!("{:x}", u32::from_le_bytes(word))).collect();
    expect!["2 3 18 1 8c 60 2 0 3c 1 1 48 0 0 54 1 2 8 0 0 3 2 5c 0 ffffffff 2 0 0 ffffffff 1 1 0 0 1 7 1d5 1 1 1 bfc00000 10 4 2 0 447a0000 1 0 0"].assert_eq(&words.join(" "));
}

#[test]
fn damaged_bytes_are_read_or_refused() {
    let sound = unlocated(EVERYTHING, Version::V1_1).to_bytes();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut bytes = sound[..if random.bool() { sound.len() } else { random.usize(1..sound.len()) }].to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        if let Ok(signature) = RootSignature::from_bytes(&bytes) {
            signature.check(&mut Diagnostics::default());
            signature.check_overlaps(&mut Diagnostics::default());
            assert!(!signature.to_string().is_empty());
        }
    }
}

#[test]
fn syntax_errors_point_at_their_token() {
    expect![[r#"
        `t0`: root signature error - incorrect register type 't0' in CBV (expected b#)
        `space`: root signature error - 'space' can be specified only once
        `SRV`: root signature error - expected ',', found 'SRV'
        `UAV(space=1)`: root signature error - a register is needed here, such as u0
        `RootConstants(b0)`: root signature error - num32BitConstants must be defined for each RootConstants
        `DESCRIPTORS_VOLATILE`: root signature error - expected a root descriptor flag, found 'DESCRIPTORS_VOLATILE'
        `LOCAL_ROOT_SIGNATURE`: root signature error - LOCAL_ROOT_SIGNATURE flag used in global root signature
        `1e39`: root signature error - expected a number that fits a float, found '1e39'
        `-1`: root signature error - expected an unsigned 32-bit decimal integer, found '-1'
        `é`: root signature error - expected CBV, SRV, UAV, Sampler or visibility, found 'é'
    "#]]
    .assert_eq(&errors(&[
        "CBV(t0)",
        "CBV(b0, space=1, space=2)",
        "CBV(b0) SRV(t0)",
        "UAV(space=1)",
        "RootConstants(b0)",
        "SRV(t0, flags=DESCRIPTORS_VOLATILE)",
        "RootFlags(LOCAL_ROOT_SIGNATURE)",
        "StaticSampler(s0, minLOD=1e39)",
        "DescriptorTable(SRV(t0, numDescriptors=-1))",
        "DescriptorTable(SRV(t0), é",
    ]));
}

#[test]
fn rules_point_at_their_element() {
    expect![[r#"
        `DescriptorTable(SRV(t0), Sampler(s0))`: Samplers cannot be mixed with other resource types in a descriptor table, SRV(location=0)
        `UAV(u0)`: Range UAV(register=0, space=0) cannot be appended after an unbounded range
        `SRV(t4294967295, numDescriptors=2)`: Overflow for shader register range: SRV(register=4294967295, space=0)
        `CBV(b0, flags=DATA_STATIC|DATA_VOLATILE)`: Invalid value for RootDescriptorFlag: 10
        `StaticSampler(s0, mipLODBias=16)`: Invalid value for MipLODBias: 16
        `SRV(t9, visibility=SHADER_VISIBILITY_PIXEL)`: resource SRV (space=0, registers=[9, 9]) overlaps with resource SRV (space=0, registers=[1, 4294967295])
        `UAV(u0)`: resource UAV (space=0, registers=[0, 0]) overlaps with resource UAV (space=0, registers=[0, 0])
    "#]].assert_eq(&errors(&[
        "DescriptorTable(SRV(t0), Sampler(s0))",
        "DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))",
        "DescriptorTable(SRV(t4294967295, numDescriptors=2))",
        "CBV(b0, flags=DATA_STATIC|DATA_VOLATILE)",
        "StaticSampler(s0, mipLODBias=16)",
        "DescriptorTable(SRV(t1, numDescriptors=unbounded)), SRV(t9, visibility=SHADER_VISIBILITY_PIXEL)",
        "DescriptorTable(UAV(u0), UAV(u0))",
    ]));
}

#[test]
fn stages_see_their_own_registers() {
    let text = "DescriptorTable(SRV(t0, numDescriptors=4), SRV(t4), visibility=SHADER_VISIBILITY_PIXEL), \
        SRV(t0, visibility=SHADER_VISIBILITY_AMPLIFICATION)";
    let bindings = unlocated(text, Version::V1_1).bindings();
    let find = |lower_bound, size, stage| {
        let resource = Binding { space: 0, lower_bound, size };
        bindings.iter().find(|root| root.covers(ResourceClass::Srv, resource, stage)).map(|root| root.element)
    };
    assert_eq!(find(1, 3, ShaderStage::Pixel), Some(Element::Range { parameter: 0, range: 0 }));
    assert_eq!(find(4, Binding::UNBOUNDED, ShaderStage::Pixel), Some(Element::Range { parameter: 0, range: 1 }));
    assert_eq!(find(0, 1, ShaderStage::Amplification), Some(Element::Descriptor { parameter: 1 }));
    assert_eq!(find(1, 4, ShaderStage::Pixel), None);
    assert_eq!(find(0, 1, ShaderStage::Compute), None);
}

#[test]
fn only_a_global_signature_cannot_call_itself_local() {
    let text = "RootFlags(LOCAL_ROOT_SIGNATURE)";
    let flags = |scope| Some(parse(text, Version::V1_1, scope, &|_, _| Span::NONE, &mut Diagnostics::default())?.flags);
    assert_eq!([Scope::Global, Scope::Either].map(flags), [None, Some(RootFlags::LOCAL_ROOT_SIGNATURE)]);
}

#[test]
fn elements_are_limited() {
    let text = "CBV(b0),".repeat(diagnostics::limits::ROOT_ELEMENTS + 1);
    expect![[r#"
        `(`: root signatures are past the limit of 65536 elements
    "#]]
    .assert_eq(&errors(&[&text]));
}
