//! The rules on sampling, gathering, loading and measuring textures.

use std::ops::{Range, RangeInclusive};

use dxil::ops::{Op, OpCall};
use dxil::resource::{Properties, ResourceClass, ResourceKind, SamplerKind};
use ir::View;

use crate::checker::Checker;
use crate::operations::is_given;
use crate::resource_access::{wrong_class, wrong_kind};
use crate::rules::*;

const OFFSETS: RangeInclusive<i64> = -8..=7;
const BIASES: RangeInclusive<f32> = -16.0..=15.99;

/// Where the coordinates of an operation that takes a sampler start, and where its offsets do.
const FIRST_COORDINATE: usize = 2;
const FIRST_OFFSET: usize = 6;

pub(crate) fn check(checker: &mut Checker, call: OpCall, texture: Properties, sampler: Option<Properties>) {
    use Op::*;
    match call.op {
        Sample | SampleBias | SampleLevel | SampleGrad | TextureGather | CalculateLOD => {
            check_sampling(checker, call, texture, sampler, false);
        }
        SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGatherCmp => {
            check_sampling(checker, call, texture, sampler, true);
        }
        TextureLoad | TextureStore if !texture.kind.is_texture() || texture.kind.is_cube() => {
            wrong_kind(checker, call, texture);
        }
        TextureLoad => check_load(checker, call, texture),
        GetDimensions if checker.is_final => check_dimensions(checker, call, texture),
        _ => {}
    }
}

fn check_sampling(
    checker: &mut Checker,
    call: OpCall,
    texture: Properties,
    sampler: Option<Properties>,
    compares: bool,
) {
    let kind = texture.kind;
    let name = call.op.name();
    let is_gather = matches!(call.op, Op::TextureGather | Op::TextureGatherCmp);
    let is_lod = call.op == Op::CalculateLOD;
    let fits = |sampler: Properties| {
        let takes_either = is_lod && checker.has_model(8);
        sampler.class == ResourceClass::Sampler
            && (takes_either || (sampler.sampler == SamplerKind::Comparison) == compares)
    };
    if !sampler.is_none_or(fits) {
        let wanted = if compares { "SamplerComparisonState" } else { "SamplerState" };
        checker.at(call.inst, &SAMPLER_MODE, format!("{name} needs a {wanted}"));
    }
    if texture.class != ResourceClass::Srv {
        return wrong_class(checker, call, texture, "an SRV");
    }
    let is_unfit = match kind {
        ResourceKind::Texture3D => compares || is_gather,
        ResourceKind::Texture1D | ResourceKind::Texture1DArray => is_gather,
        _ => !kind.is_texture() || kind.is_multisampled(),
    };
    if is_unfit {
        return wrong_kind(checker, call, texture);
    }
    let (slots, needed) = if is_lod { (3, kind.dimensions()) } else { (4, kind.coordinates()) };
    check_count(checker, call, "coordinate", FIRST_COORDINATE..FIRST_COORDINATE + slots, needed, kind);
    if is_gather {
        let needed = if is_given(checker.module, call, FIRST_OFFSET) { kind.offsets() } else { 0 };
        check_count(checker, call, "offset", FIRST_OFFSET..FIRST_OFFSET + 2, needed, kind);
    } else if !is_lod {
        check_filtering(checker, call, texture, compares);
        check_offsets(checker, call, FIRST_OFFSET, kind);
    }
}

fn check_filtering(checker: &mut Checker, call: OpCall, texture: Properties, compares: bool) {
    let module = checker.module;
    let component = texture.stored_component();
    if !component.is_float() && (compares || !checker.has_model(7)) {
        let message = format!("{} cannot filter a texture of {} here", call.op.name(), texture.component.name());
        checker.at(call.inst, &SAMPLED_TYPE, message);
    }
    if matches!(call.op, Op::SampleBias | Op::SampleCmpBias)
        && let Some(bias) = call.named(module, "bias").and_then(|bias| module.float_value(bias))
        && !bias.is_nan()
        && !BIASES.contains(&(bias as f32))
    {
        checker.at(call.inst, &SAMPLE_BIAS, "a constant bias must be from -16 to 15.99");
    }
}

/// The first `needed` of some operands must be given, and the rest must be `undef`.
fn check_count(
    checker: &mut Checker,
    call: OpCall,
    what: &str,
    operands: Range<usize>,
    needed: u32,
    kind: ResourceKind,
) {
    let is_wrong = |&(index, position): &(usize, u32)| is_given(checker.module, call, index) != (position < needed);
    if let Some((_, position)) = operands.zip(0..).find(is_wrong).filter(|_| checker.is_final) {
        let message = match position < needed {
            true => format!("{what} {position} of this access to a {} is never set", kind.name()),
            false => format!("this access to a {} has no {what} {position}, so that must be undef", kind.name()),
        };
        checker.at(call.inst, &COORDINATES, message);
    }
}

fn check_offsets(checker: &mut Checker, call: OpCall, first: usize, kind: ResourceKind) {
    let module = checker.module;
    // The validator reads the first offset even of a cube, and takes an undefined one to mean that there are none.
    let used = kind.offsets().max(1);
    if !is_given(module, call, first) {
        let unused = first + used as usize..first + 3;
        if checker.is_final && unused.into_iter().any(|index| is_given(module, call, index)) {
            checker.at(call.inst, &COORDINATES, format!("a {} does not take this many offsets", kind.name()));
        }
        return;
    }
    check_count(checker, call, "offset", first..first + 3, used, kind);
    if checker.has_model(7) {
        return;
    }
    for offset in (first..first + used as usize).filter_map(|index| call.arg(module, index)) {
        match module.signed_value(offset) {
            Some(offset) if !OFFSETS.contains(&offset) => {
                checker.at(call.inst, &TEXTURE_OFFSET, format!("the texel offset {offset} is outside -8 to 7"));
            }
            None if checker.is_final && !module.is_undefined(offset) => {
                checker.at(call.inst, &TEXTURE_OFFSET, "a texel offset must be a constant before shader model 6.7");
            }
            _ => {}
        }
    }
}

fn check_load(checker: &mut Checker, call: OpCall, texture: Properties) {
    const LEVEL: usize = 1;
    const OFFSET: usize = 5;
    let given = |index| is_given(checker.module, call, index);
    let problem = match (texture.is_uav(), texture.kind.is_multisampled()) {
        _ if !checker.is_final => None,
        (_, true) if !given(LEVEL) => Some("a load from a multisampled texture needs the index of a sample"),
        (true, false) if given(LEVEL) => Some("a UAV has no mip levels, so that operand must be undef"),
        (true, _) if (OFFSET..OFFSET + 3).any(given) => Some("a load from a UAV takes no offsets"),
        _ => None,
    };
    match problem {
        Some(problem) => checker.at(call.inst, &TEXTURE_LEVEL, problem),
        None => check_offsets(checker, call, OFFSET, texture.kind),
    }
}

fn check_dimensions(checker: &mut Checker, call: OpCall, resource: Properties) {
    use ResourceKind::*;
    let module = checker.module;
    // A bit for each field of the result that has a meaning.
    let defined: u32 = match resource.kind {
        TypedBuffer | RawBuffer | StructuredBuffer | TBuffer => 0b0001,
        Texture1D => 0b1001,
        Texture1DArray | Texture2D | Texture2DMS | TextureCube => 0b1011,
        Texture2DArray | Texture2DMSArray | Texture3D | TextureCubeArray => 0b1111,
        _ => return wrong_kind(checker, call, resource),
    };
    if !resource.kind.is_texture() && is_given(module, call, 1) {
        checker.at(call.inst, &TEXTURE_LEVEL, "a buffer has no mip levels, so that operand must be undef");
    }
    for user in module.users(call.inst) {
        match module.view(user) {
            View::ExtractValue { indices: &[field @ 0..4], .. } if defined >> field & 1 == 0 => {
                let message = format!("field {field} of the dimensions of a {} has no meaning", resource.kind.name());
                checker.at(user, &DIMENSION_UNDEFINED, message);
            }
            View::ExtractValue { .. } | View::Phi => {}
            _ => checker.at(user, &ILLEGAL_INSTRUCTION, "the result of GetDimensions can only be taken apart"),
        }
    }
}
