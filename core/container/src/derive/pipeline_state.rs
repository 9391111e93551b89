//! The PSV0 part, from a shader's entry and resources.

use diagnostics::Diagnostic;
use dxil::flags::ShaderFlags;
use dxil::resource::{Resource, ResourceKind};
use dxil::semantic::Semantic;
use dxil::signature::{self, SignatureKind};
use dxil::target::{GROUP_SHARED_SPACE, ShaderStage, Version};
use ir::Module;
use shader::view_id::ViewIdState;
use shader::{Entry, Shader, State};
use shader_metadata::layout::VIEW_ID_STATE;

use super::signature::component_type;
use super::{lane_range, resources_in_order};
use crate::parts::psv::{Binding, Element, PipelineState};

pub(super) fn pipeline_state<'a>(
    module: &Module,
    shader: &Shader,
    entry: &'a Entry,
) -> Result<PipelineState<'a>, Diagnostic> {
    let uses_view_id = shader.flags.contains(ShaderFlags::VIEW_ID);
    let state = match &shader.view_id_state[..] {
        [] => Some(ViewIdState::default()),
        words => ViewIdState::from_words(words, entry.stage, uses_view_id),
    };
    let dependencies = state.and_then(|state| state.to_pipeline_state(entry, uses_view_id));
    let dependencies = dependencies.ok_or_else(|| VIEW_ID_STATE.malformed("its counts do not fit the signatures"))?;
    let patch_rows = entry.patch_constant.rows(0) as u8;
    let elements = |kind| {
        entry.signature(kind).elements.iter().map(|it| element(it, shader.settings.container_version())).collect()
    };
    Ok(PipelineState {
        version: PipelineState::version_for(shader.settings.container_version()),
        stage_info: stage_info(module, entry),
        wave_size: entry.wave_size.filter(|_| entry.stage.has_wave_size()).map_or([0, u32::MAX], lane_range),
        stage: entry.stage.kind() as u8,
        uses_view_id,
        stage_extra: match entry.state {
            State::Geometry(geometry) => (geometry.max_vertices as u16).to_le_bytes(),
            State::Mesh(mesh) => [patch_rows, mesh.topology.code() as u8],
            _ => [patch_rows, 0],
        },
        input_rows: entry.input.rows(0) as u8,
        output_rows: [0, 1, 2, 3].map(|stream| entry.output.rows(stream) as u8),
        threads: entry.threads.filter(|_| entry.stage.has_thread_groups()).unwrap_or_default(),
        entry_name: &entry.name,
        bindings: resources_in_order(shader).map(|(_, resource)| binding(resource)).collect(),
        signatures: SignatureKind::ALL.map(elements),
        dependencies,
    })
}

fn stage_info(module: &Module, entry: &Entry) -> [u32; 4] {
    let writes = |semantic| entry.output.find(semantic).is_some();
    let has_position = u32::from(writes(Semantic::Position));
    match entry.state {
        State::Hull(hull) => [hull.input_points, hull.output_points, hull.domain.code(), hull.output.code()],
        State::Domain { domain, input_points } => [input_points, has_position, domain.code(), 0],
        State::Geometry(geometry) => {
            [geometry.input.code(), geometry.topology.code(), geometry.streams.max(1), has_position]
        }
        State::Mesh(mesh) => {
            let shared = module.variables().filter(|&variable| module.address_space_of(variable) == GROUP_SHARED_SPACE);
            let shared_bytes =
                shared.fold(0u32, |sum, it| sum.wrapping_add(module.size_of(module.value_type(it)) as u32));
            [shared_bytes, 0, mesh.payload_size, mesh.max_primitives << 16 | mesh.max_vertices & 0xffff]
        }
        State::Amplification { payload_size } => [payload_size, 0, 0, 0],
        _ if entry.stage == ShaderStage::Vertex => [has_position, 0, 0, 0],
        _ if entry.stage == ShaderStage::Pixel => {
            let writes_depth =
                [Semantic::Depth, Semantic::DepthLessEqual, Semantic::DepthGreaterEqual].into_iter().any(writes);
            let is_per_sample =
                |it: &signature::Element| it.interpolation.is_per_sample() || it.semantic == Semantic::SampleIndex;
            [u32::from(entry.input.elements.iter().any(is_per_sample)) << 8 | u32::from(writes_depth), 0, 0, 0]
        }
        _ => [0; 4],
    }
}

fn binding(Resource { binding, properties, atomic64, .. }: &Resource) -> Binding {
    // The types of SRV are followed by those of UAV, each in the order typed, raw, structured.
    let typed = if properties.is_uav() { 6 } else { 3 };
    let binding_type = match properties.kind {
        ResourceKind::Sampler => 1,
        ResourceKind::CBuffer => 2,
        ResourceKind::RawBuffer | ResourceKind::AccelerationStructure => typed + 1,
        ResourceKind::StructuredBuffer => typed + 2 + u32::from(properties.has_counter),
        _ => typed,
    };
    Binding {
        binding_type,
        space: binding.space,
        first: binding.lower_bound,
        last: binding.upper_bound(),
        kind: properties.kind.code(),
        flags: u32::from(*atomic64 && properties.is_uav()),
    }
}

fn element(element: &signature::Element, validator: Version) -> Element<'_> {
    Element {
        name: if element.semantic == Semantic::Arbitrary { &element.name } else { "" },
        indices: element.all_indices().collect(),
        rows: element.rows() as u8,
        start: element.place.map(|place| (place.row as u8, place.column)),
        columns: element.columns,
        semantic_kind: element.semantic as u8,
        component_type: component_type(element, validator) as u8,
        interpolation: element.interpolation.code() as u8,
        dynamic_mask: element.dynamically_indexed,
        stream: element.stream as u8,
    }
}
