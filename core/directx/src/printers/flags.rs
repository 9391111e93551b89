//! `print-dx-shader-flags`.

use std::fmt::Write;

use diagnostics::Diagnostics;
use dxil::flags::ShaderFlags;
use shader::{RequiredFlags, Resources, Shader};

use crate::translate_metadata::check_optimization_levels;

pub(super) fn shader_flags(shader: &Shader, diagnostics: &mut Diagnostics) -> String {
    let module = &shader.module;
    check_optimization_levels(module, &shader.entries, diagnostics);
    let required = RequiredFlags::of(shader, &Resources::of(shader));
    let combined = required.module;
    let mut out = format!("; Combined Shader Flags for Module\n; Shader Flags Value: {:#010x}\n;\n", combined.bits());
    if !combined.is_empty() {
        out += "; Note: shader requires additional functionality:\n";
        features(combined).into_iter().for_each(|(_, description)| _ = writeln!(out, ";       {description}"));
        out += "; Note: extra DXIL module flags:\n";
        let others = combined.infos().filter(|info| info.feature_bit.is_none());
        others.for_each(|info| _ = writeln!(out, ";       {}", info.description));
        out += ";\n";
    }
    out += "; Shader Flags for Module Functions\n";
    // LLVM charges the module's UAVs to every function, but a raw buffer only to those that bind it.
    let shared = required.of_resources - ShaderFlags::RAW_AND_STRUCTURED_BUFFERS;
    for &(func, _) in &required.own {
        let flags = (required.with_callees(module, func) | shared) - ShaderFlags::PER_FUNCTION;
        let _ = writeln!(out, "; Function {} : {:#010x}\n;", module.name(func), flags.bits());
    }
    out
}

/// Each feature's mask and description, in order.
fn features(flags: ShaderFlags) -> Vec<(u64, &'static str)> {
    let precisions = [
        (ShaderFlags::MINIMUM_PRECISION_FEATURE, "Minimum-precision data types"),
        (ShaderFlags::NATIVE_LOW_PRECISION_FEATURE, "Native low-precision data types"),
    ];
    let plain = flags.infos().filter_map(|info| Some((1 << info.feature_bit?, info.description)));
    let mut features: Vec<_> = plain.chain(precisions).filter(|feature| flags.features() & feature.0 != 0).collect();
    features.sort_unstable();
    features
}
