//! Checks an entry's attributes against its stage.

use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::target::{Profile, ShaderStage, ShaderStages};
use hlsl_sema::attributes::AttributeKind;
use hlsl_sema::hir::{self, Attribute, EntryAttributes, OutputTopology};
use shader::{Domain, InputPrimitive, MeshTopology, Partitioning, TessellatorOutput};

struct Rule {
    kind: AttributeKind,
    place: fn(&EntryAttributes) -> Option<Span>,
    allowed: ShaderStages,
    required: ShaderStages,
    /// Whether it is only a warning on other stages.
    harmless: bool,
    /// Whether, in a library, it makes a function an entry of the last stage that allows it.
    implies_stage: bool,
}

fn place<T>(attribute: &Attribute<T>) -> Option<Span> {
    attribute.as_ref().map(|(_, span)| *span)
}

macro_rules! rules {
    ($($field:ident $kind:ident [$($allowed:ident)*] [$($required:ident)*] $($flag:ident)?;)*) => {
        [$(Rule {
            $($flag: true,)?
            ..Rule {
                kind: AttributeKind::$kind,
                place: |attributes| place(&attributes.$field),
                allowed: ShaderStages::empty()$(.union(ShaderStages::$allowed))*,
                required: ShaderStages::empty()$(.union(ShaderStages::$required))*,
                harmless: false,
                implies_stage: false,
            }
        }),*]
    };
}

// Each row: the field, the attribute, the stages that allow it and those that need it.
// The checker gives a node that has no `numthreads` one thread.
static RULES: [Rule; 12] = rules! {
    max_vertex_count MaxVertexCount [GEOMETRY] [GEOMETRY] implies_stage;
    instance Instance [GEOMETRY] [] implies_stage;
    num_threads NumThreads [THREAD_GROUPS] [THREAD_GROUPS];
    patch_constant_function PatchConstantFunc [HULL] [HULL] implies_stage;
    output_topology OutputTopology [HULL MESH] [HULL MESH] harmless;
    output_control_points OutputControlPoints [HULL] [HULL];
    partitioning Partitioning [HULL] [HULL] harmless;
    max_tess_factor MaxTessFactor [HULL] [];
    domain Domain [HULL DOMAIN] [HULL DOMAIN] implies_stage;
    clip_planes ClipPlanes [VERTEX] [] implies_stage;
    early_depth_stencil EarlyDepthStencil [PIXEL] [] implies_stage;
    wave_size WaveSize [WAVE_SIZED] [];
};

/// The stage of a function in a library, if it is an entry.
pub fn library_stage(attributes: &EntryAttributes, diagnostics: &mut Diagnostics) -> Option<ShaderStage> {
    if let Some((stage, _)) = attributes.shader {
        return Some(stage);
    }
    let present = || RULES.iter().filter_map(|rule| Some((rule, (rule.place)(attributes)?)));
    let (rule, span) = present().find(|(rule, _)| rule.implies_stage).or_else(|| present().next())?;
    let stage = rule.allowed.stages().last().filter(|_| rule.implies_stage);
    let message = match stage {
        Some(stage) => {
            format!(
                "attribute '{}' makes this a {} entry; say so with a shader attribute",
                rule.kind.name(),
                stage.name()
            )
        }
        None => format!("attribute '{}' ignored without accompanying shader attribute", rule.kind.name()),
    };
    diagnostics.push(Diagnostic::warning("misplaced-attributes", span, message));
    stage
}

pub fn check(
    attributes: &EntryAttributes,
    stage: ShaderStage,
    profile: Profile,
    name: Span,
    diagnostics: &mut Diagnostics,
) {
    let error = |span, message: String| Diagnostic::error("entry-attribute", span, message);
    if let Some((declared, span)) = attributes.shader.filter(|&(declared, _)| declared != stage) {
        diagnostics.push(error(
            span,
            format!("the profile {profile} conflicts with the attribute for a {} shader", declared.name()),
        ));
    } else if profile.model < stage.first_model() {
        let span = place(&attributes.shader).unwrap_or(name);
        diagnostics.push(error(span, format!("a {} shader needs shader model {}", stage.name(), stage.first_model())));
    }
    for rule in &RULES {
        // A library does not look at what neither picks a stage nor constrains the hardware.
        let is_ignored =
            profile.stage == ShaderStage::Library && !rule.implies_stage && rule.kind != AttributeKind::WaveSize;
        match (rule.place)(attributes) {
            None if rule.required.has(stage) => {
                diagnostics.push(error(
                    name,
                    format!("{} entry point must have a valid {} attribute", stage.name(), rule.kind.name()),
                ));
            }
            Some(span) if !rule.allowed.has(stage) && !is_ignored => {
                let stages: Vec<_> = rule.allowed.stages().map(ShaderStage::name).collect();
                let message =
                    format!("attribute '{}' is only valid for {} shaders", rule.kind.name(), stages.join(" or "));
                let report = if rule.harmless { Diagnostic::warning } else { Diagnostic::error };
                diagnostics.push(report("entry-attribute", span, message));
            }
            _ => {}
        }
    }
    match attributes.wave_size {
        Some((_, span)) if !profile.model.at_least(6, 6) => {
            diagnostics.push(error(span, "attribute wavesize requires shader model 6.6 or greater".into()));
        }
        Some(([_, max, _], span)) if max != 0 && !profile.model.at_least(6, 8) => {
            diagnostics.push(error(span, "a range of wave sizes requires shader model 6.8 or greater".into()));
        }
        _ => {}
    }
    if let Some((count, span)) = attributes.output_control_points
        && !(1..=InputPrimitive::MAX_PATCH_POINTS).contains(&count)
    {
        let most = InputPrimitive::MAX_PATCH_POINTS;
        diagnostics.push(error(span, format!("a patch has from 1 to {most} control points, not {count}")));
    }
    if let Some((_, span)) = attributes.output_topology
        && stage == ShaderStage::Hull
        && tessellator_output(attributes) == TessellatorOutput::Undefined
    {
        diagnostics.push(error(span, "a hull shader's triangles must be 'triangle_cw' or 'triangle_ccw'".into()));
    }
}

/// An attribute's value, without its place.
pub fn value<T: Copy>(attribute: Attribute<T>) -> Option<T> {
    attribute.map(|(value, _)| value)
}

pub fn domain(attributes: &EntryAttributes) -> Domain {
    match value(attributes.domain) {
        Some(hir::Domain::Isoline) => Domain::Isoline,
        Some(hir::Domain::Tri) => Domain::Triangle,
        Some(hir::Domain::Quad) => Domain::Quad,
        None => Domain::Undefined,
    }
}

pub fn partitioning(attributes: &EntryAttributes) -> Partitioning {
    match value(attributes.partitioning) {
        Some(hir::Partitioning::Integer) => Partitioning::Integer,
        Some(hir::Partitioning::Pow2) => Partitioning::Pow2,
        Some(hir::Partitioning::FractionalOdd) => Partitioning::FractionalOdd,
        Some(hir::Partitioning::FractionalEven) => Partitioning::FractionalEven,
        None => Partitioning::Undefined,
    }
}

pub fn tessellator_output(attributes: &EntryAttributes) -> TessellatorOutput {
    match value(attributes.output_topology) {
        Some(OutputTopology::Point) => TessellatorOutput::Point,
        Some(OutputTopology::Line) => TessellatorOutput::Line,
        Some(OutputTopology::TriangleCw) => TessellatorOutput::Clockwise,
        Some(OutputTopology::TriangleCcw) => TessellatorOutput::CounterClockwise,
        Some(OutputTopology::Triangle) | None => TessellatorOutput::Undefined,
    }
}

pub fn mesh_topology(attributes: &EntryAttributes) -> MeshTopology {
    match value(attributes.output_topology) {
        Some(OutputTopology::Line) => MeshTopology::Line,
        Some(OutputTopology::Triangle) => MeshTopology::Triangle,
        _ => MeshTopology::Undefined,
    }
}
