//! The text of a root signature: alone, and on a shader whose resources are checked against it.
#![no_main]

const SHADER: &str = "
cbuffer Frame : register(b0) { float4 tint; };
Texture2D albedo : register(t0);
SamplerState smooth : register(s0);
[RootSignature(RS)]
float4 main(float2 uv : UV) : SV_Target { return tint * albedo.Sample(smooth, uv); }
";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).replace(['"', '\\', '\n', '\r'], " ");
    let source = format!("#define RS \"{text}\"{SHADER}");
    for flags in ["-T rootsig_1_0 -E RS", "-T ps_6_6"] {
        fuzz::check("input.hlsl", source.as_bytes(), flags);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate_text(data, size, max_size, seed)
});
