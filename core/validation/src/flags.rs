//! The rule that a shader's flags are exactly those that its code needs.

use diagnostics::Diagnostic;
use dxil::flags::{FlagInfo, ShaderFlags as Flag};
use dxil::ops::Op;
use shader::{Cause, RequiredFlags};
use shader_metadata::layout::ENTRY_POINTS;

use crate::checker::Checker;
use crate::metadata::span_of;
use crate::rules::*;

/// The flags that the validator does not compare, mostly because they record compiler options.
const UNCHECKED: Flag = Flag::DISABLE_OPTIMIZATIONS
    .union(Flag::DISABLE_MATH_REFACTORING)
    .union(Flag::FORCE_EARLY_DEPTH_STENCIL)
    .union(Flag::ALL_RESOURCES_BOUND)
    .union(Flag::NATIVE_LOW_PRECISION)
    .union(Flag::LEVEL_9_COMPARISON_FILTERING)
    .union(Flag::ROVS);

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let settings = checker.settings;
    let declared = checker.shader.flags;
    let required = RequiredFlags::of(checker.shader, checker.resources);
    let mut differing = (declared ^ required.module) - UNCHECKED;
    // Validators before 1.8 also set this one for subobjects.
    if !settings.validator.at_least(1, 8) {
        differing -= declared & Flag::RAYTRACING_TIER_1_1;
    }
    for FlagInfo { flag, name, .. } in differing.infos() {
        let bit = flag.bits().trailing_zeros();
        let span = span_of(module, ENTRY_POINTS.name);
        if declared.contains(*flag) {
            checker.at_span(
                span,
                &SHADER_FLAGS,
                format!("the shader flag {name} (bit {bit}) is set, but nothing needs it"),
            );
            continue;
        }
        let (place, cause) = match required.cause(*flag) {
            Some(Cause::Instruction(inst)) => {
                let what = Op::of(module, inst).map_or(module.opcode(inst).keyword(), Op::name);
                (module.span(inst), format!("this {what}"))
            }
            Some(Cause::Entry(func)) => (module.global_span(func), format!("the entry '{}'", module.name(func))),
            Some(Cause::Resource(index)) => {
                let resource = &checker.resources.list[index];
                (resource.span, crate::resources::describe(resource))
            }
            None => (span, "the shader".into()),
        };
        let message = format!("{cause} needs the shader flag {name} (bit {bit}), which is not set");
        let note = format!("the flags are {}, and should be {}", declared.bits(), (declared ^ differing).bits());
        checker.push(Diagnostic::error(SHADER_FLAGS.code, place, message).with_note(span, note));
    }
}
