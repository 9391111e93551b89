//! A signature part, from an entry's signature.

use dxil::resource::ComponentType;
use dxil::semantic::{Interpretation, Semantic};
use dxil::signature::{Element, SignatureKind};
use dxil::target::{ShaderStage, Version};
use shader::{Domain, Entry, State};

use crate::parts::signature::{NO_REGISTER, Row, SignaturePart};

const LINE_DETAIL: u32 = 15;
const LINE_DENSITY: u32 = 16;

/// Each `D3D_NAME` with its semantic, the domain to which it is confined, and what listings call it.
pub(crate) const SYSTEM_VALUES: [(u32, Semantic, Option<Domain>, &str); 27] = [
    (0, Semantic::Arbitrary, None, "NONE"),
    (1, Semantic::Position, None, "POS"),
    (2, Semantic::ClipDistance, None, "CLIPDST"),
    (3, Semantic::CullDistance, None, "CULLDST"),
    (4, Semantic::RenderTargetArrayIndex, None, "RTINDEX"),
    (5, Semantic::ViewportArrayIndex, None, "VPINDEX"),
    (6, Semantic::VertexId, None, "VERTID"),
    (7, Semantic::PrimitiveId, None, "PRIMID"),
    (8, Semantic::InstanceId, None, "INSTID"),
    (9, Semantic::IsFrontFace, None, "FFACE"),
    (10, Semantic::SampleIndex, None, "SAMPLE"),
    (11, Semantic::TessFactor, Some(Domain::Quad), "QUADEDGE"),
    (12, Semantic::InsideTessFactor, Some(Domain::Quad), "QUADINT"),
    (13, Semantic::TessFactor, Some(Domain::Triangle), "TRIEDGE"),
    (14, Semantic::InsideTessFactor, Some(Domain::Triangle), "TRIINT"),
    (LINE_DENSITY, Semantic::TessFactor, Some(Domain::Isoline), "LINEDEN"),
    (LINE_DETAIL, Semantic::TessFactor, Some(Domain::Isoline), "LINEDET"),
    (23, Semantic::Barycentrics, None, "BARYCEN"),
    (24, Semantic::ShadingRate, None, "SHDINGRATE"),
    (25, Semantic::CullPrimitive, None, "CULLPRIM"),
    (64, Semantic::Target, None, "TARGET"),
    (65, Semantic::Depth, None, "DEPTH"),
    (66, Semantic::Coverage, None, "COVERAGE"),
    (67, Semantic::DepthGreaterEqual, None, "DEPTHGE"),
    (68, Semantic::DepthLessEqual, None, "DEPTHLE"),
    (69, Semantic::StencilRef, None, "STENCILREF"),
    (70, Semantic::InnerCoverage, None, "INNERCOV"),
];

/// By `D3D_REGISTER_COMPONENT_TYPE`: the type, what listings call it, and its `D3D_MIN_PRECISION`.
pub(crate) const COMPONENT_TYPES: [(ComponentType, &str, u32); 10] = [
    (ComponentType::Invalid, "unknown", 0),
    (ComponentType::U32, "uint", 0),
    (ComponentType::I32, "int", 0),
    (ComponentType::F32, "float", 0),
    (ComponentType::U16, "uint16", 5),
    (ComponentType::I16, "int16", 4),
    (ComponentType::F16, "fp16", 1),
    (ComponentType::U64, "uint64", 0),
    (ComponentType::I64, "int64", 0),
    (ComponentType::F64, "double", 0),
];

/// The index into `COMPONENT_TYPES`.
pub(super) fn component_type(element: &Element, validator: Version) -> usize {
    let component = match element.component {
        ComponentType::I1 if validator.at_least(1, 5) => ComponentType::U32,
        ComponentType::PackedS8x32 | ComponentType::PackedU8x32 => ComponentType::U32,
        other => other,
    };
    COMPONENT_TYPES.iter().position(|row| row.0 == component).unwrap_or(0)
}

fn system_value(element: &Element, entry: &Entry) -> u32 {
    let domain = match entry.state {
        State::Hull(hull) => Some(hull.domain),
        State::Domain { domain, .. } => Some(domain),
        _ => None,
    };
    let row = SYSTEM_VALUES.iter().find(|row| row.1 == element.semantic && (row.2.is_none() || row.2 == domain));
    row.map_or(0, |row| row.0)
}

pub(super) fn signature(
    entry: &Entry,
    kind: SignatureKind,
    validator: Version,
    min_precision: bool,
) -> SignaturePart<'_> {
    let is_input =
        kind == SignatureKind::Input || (kind == SignatureKind::PatchConstant && entry.stage == ShaderStage::Domain);
    let mut part = SignaturePart::default();
    for element in &entry.signature(kind).elements {
        let shares_name = validator.at_least(1, 7) || element.semantic != Semantic::Arbitrary;
        let known = part.names.iter().position(|&name| shares_name && name == element.name);
        let name = known.unwrap_or_else(|| {
            part.names.push(&element.name);
            part.names.len() - 1
        });
        let interpretation = entry.stage.signature_point(kind).and_then(|point| element.interpretation(point));
        if matches!(interpretation, None | Some(Interpretation::NotInSignature)) {
            continue;
        }

        let access_mask = match (is_input, validator.at_least(1, 5)) {
            (true, true) => element.in_grid(element.used),
            (false, true) => element.in_grid(element.used) ^ 0xf,
            (true, false) => 0,
            (false, false) => !element.mask(),
        };
        let component_type = component_type(element, validator);
        let system_value = system_value(element, entry);
        let rows = (0..).map(|row| row % element.rows());
        part.rows.extend(element.all_indices().zip(rows).map(|(index, row)| Row {
            stream: element.stream,
            name,
            index,
            system_value: if system_value == LINE_DENSITY && row > 0 { LINE_DETAIL } else { system_value },
            component_type: component_type as u32,
            register: element.place.map_or(NO_REGISTER, |place| place.row.saturating_add(row)),
            mask: element.mask(),
            access_mask,
            min_precision: if min_precision { COMPONENT_TYPES[component_type].2 } else { 0 },
        }));
    }
    part
}
