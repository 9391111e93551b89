//! The rules on the operations that read and write signatures, and on what they leave unwritten.

use dxil::ops::{Op, OpCall};
use dxil::resource::ComponentType;
use dxil::semantic::{Interpretation, Point, Semantic};
use dxil::signature::{Element, Grid, GridPosition, Interpolation, ROWS, SignatureKind};
use dxil::target::ShaderStage;
use ir::{Dialect, Func, Inst};
use shader::{Domain, Entry, State};

use crate::calls::Root;
use crate::checker::Checker;
use crate::operations::{constant_operand, is_given};
use crate::rules::*;

/// What an entry's code does with its signatures.
pub(crate) struct Usage {
    /// The columns that are written of each element of the signature that must be complete.
    written: Vec<u8>,
    coverage: Option<Inst>,
    inner_coverage: Option<Inst>,
    view_id: Option<Inst>,
}

impl Usage {
    pub fn new(entry: &Entry) -> Usage {
        let written = vec![0; entry.signature(complete_signature(entry)).elements.len()];
        Usage { written, coverage: None, inner_coverage: None, view_id: None }
    }
}

/// The signature whose system values fixed-function hardware reads next.
fn complete_signature(entry: &Entry) -> SignatureKind {
    if entry.stage == ShaderStage::Hull { SignatureKind::PatchConstant } else { SignatureKind::Output }
}

/// Whether the operation has a meaning only by the signatures or properties of an entry.
pub(crate) fn needs_entry(op: Op) -> bool {
    use Op::*;
    matches!(op, DomainLocation | OutputControlPointID | Coverage | InnerCoverage | ViewID)
        || matches!(op, EmitStream | CutStream | EmitThenCutStream)
        || (op != LoadPatchConstant && shader::accessed_signature(op).is_some())
}

pub(crate) fn check_call(checker: &mut Checker, call: OpCall, func: Func) {
    if checker.is_final && !checker.calls.is_root(func) {
        let message = format!("{} can be used only in an entry's own function", call.op.name());
        return checker.at(call.inst, &OPERATION_PHASE, message);
    }
    for &root in checker.calls.roots(func) {
        check_in_entry(checker, call, root);
    }
}

fn check_in_entry(checker: &mut Checker, call: OpCall, root: Root) {
    let entry = &checker.entries[root.entry];
    let is_patch_phase = root.function != entry.function;
    match (call.op, entry.state) {
        (Op::Coverage, _) => checker.usage[root.entry].coverage = Some(call.inst),
        (Op::InnerCoverage, _) => checker.usage[root.entry].inner_coverage = Some(call.inst),
        (Op::ViewID, _) => checker.usage[root.entry].view_id = Some(call.inst),
        (Op::OutputControlPointID, _) if is_patch_phase => {
            checker.at(call.inst, &OPERATION_PHASE, "a patch constant function has no output control point's id");
        }
        (Op::StorePatchConstant | Op::LoadOutputControlPoint, _) if !is_patch_phase => {
            let message = format!("{} can be used only in a patch constant function", call.op.name());
            checker.at(call.inst, &OPERATION_PHASE, message);
        }
        (Op::DomainLocation, State::Domain { domain, .. }) => {
            let components = if domain == Domain::Quad { 2 } else { 3 };
            if let Some(component) = constant_operand(checker, call, 0).filter(|&component| component >= components) {
                let message = format!("a location in the domain '{}' has no component {component}", domain.name());
                checker.at(call.inst, &DOMAIN_LOCATION, message);
            }
        }
        (Op::EmitStream | Op::CutStream | Op::EmitThenCutStream, State::Geometry(geometry)) => {
            let is_missing = |&stream: &u64| stream >= 4 || geometry.streams >> stream & 1 == 0;
            if let Some(stream) = constant_operand(checker, call, 0).filter(is_missing) {
                checker.at(call.inst, &OPERAND_RANGE, format!("the shader has no stream {stream}"));
            }
        }
        _ => check_element_access(checker, call, root.entry),
    }
}

fn check_element_access(checker: &mut Checker, call: OpCall, index: usize) {
    let module = checker.module;
    let entry = &checker.entries[index];
    let Some(kind) = shader::accessed_signature(call.op) else { return };
    // Clang records no signatures, which is not the shader's fault. `dxil-view-id-state` reports that.
    if module.dialect() == Dialect::Llvm22 && entry.signature(kind).elements.is_empty() {
        return;
    }
    let id = constant_operand(checker, call, 0);
    let column = constant_operand(checker, call, 2);
    let Some(id) = id else {
        // The id is not a constant yet, so assume that every element is written.
        return checker.usage[index].written.fill(u8::MAX);
    };
    let Some(element) = entry.signature(kind).elements.get(id as usize) else {
        return checker.at(call.inst, &OPERAND_RANGE, format!("the {} signature has no element {id}", kind.name()));
    };
    let name = &element.name;
    if let Some(row) = call.const_arg(module, 1).filter(|&row| row >= element.rows().into()) {
        checker.at(call.inst, &OPERAND_RANGE, format!("{name} has no row {}", row as i32));
    }
    // Microsoft's range check allows one column too many. Its check for complete outputs then refuses that column.
    let is_exact = kind == complete_signature(entry) && must_be_written(element);
    if let Some(column) = column.filter(|&column| column >= u64::from(element.columns) + u64::from(!is_exact)) {
        checker.at(call.inst, &OPERAND_RANGE, format!("{name} has no column {column}"));
    } else if kind == complete_signature(entry) {
        checker.usage[index].written[id as usize] |= column.map_or(all_columns(element), |column| 1 << column);
    }
    match call.op {
        Op::LoadInput => check_vertex(checker, call, entry),
        Op::EvalCentroid | Op::EvalSampleIndex | Op::EvalSnapped if element.semantic == Semantic::Position => {
            checker.at(call.inst, &ATTRIBUTE_EVALUATION, "SV_Position cannot be evaluated at another place");
        }
        Op::EvalCentroid | Op::EvalSampleIndex | Op::EvalSnapped if !element.interpolation.is_linear() => {
            checker.at(
                call.inst,
                &ATTRIBUTE_EVALUATION,
                format!("{name} is not interpolated, so it cannot be evaluated"),
            );
        }
        Op::AttributeAtVertex if element.interpolation != Interpolation::Constant => {
            checker.at(
                call.inst,
                &ATTRIBUTE_EVALUATION,
                format!("{name} must be nointerpolation to be read at a vertex"),
            );
        }
        _ => {}
    }
}

fn check_vertex(checker: &mut Checker, call: OpCall, entry: &Entry) {
    let vertices = match entry.state {
        State::Geometry(geometry) => geometry.input.vertices(),
        State::Hull(hull) => hull.input_points,
        State::Domain { input_points, .. } => input_points,
        _ if checker.is_final && is_given(checker.module, call, 3) => {
            let message =
                format!("a {} shader's input has no vertex, so that operand must be undef", entry.stage.name());
            return checker.at(call.inst, &OPERAND_RANGE, message);
        }
        _ => return,
    };
    if let Some(vertex) = call.const_arg(checker.module, 3).filter(|&vertex| vertex >= vertices.into()) {
        let message = format!("this reads vertex {} of an input that has {vertices}", vertex as i32);
        checker.at(call.inst, &OPERAND_RANGE, message);
    }
}

fn must_be_written(element: &Element) -> bool {
    !matches!(element.semantic, Semantic::Arbitrary | Semantic::Target)
}

fn all_columns(element: &Element) -> u8 {
    (1 << element.columns.min(4)) - 1
}

/// The rules that are decided once all of an entry's code has been seen.
pub(crate) fn check_use(checker: &mut Checker, index: usize) {
    let entry = &checker.entries[index];
    let Usage { coverage, inner_coverage, view_id, .. } = checker.usage[index];
    if let Some(inner) = coverage.and(inner_coverage) {
        checker.at(inner, &SEMANTIC_OVERLAP, "a shader cannot read both SV_Coverage and SV_InnerCoverage");
    }
    if let Some(call) = view_id.filter(|_| entry.stage == ShaderStage::Pixel && !has_room_for_view(checker, entry)) {
        checker.at(call, &VIEW_ID_SLOT, "the input signature has no room left for SV_ViewID");
    }
    // Writes to a stage's arrays are plain stores at first.
    if !checker.shader.stage_arrays.is_empty() {
        return;
    }
    let written = std::mem::take(&mut checker.usage[index].written);
    for (element, written) in entry.signature(complete_signature(entry)).elements.iter().zip(written) {
        let missing = all_columns(element) & !written;
        if missing != 0 && must_be_written(element) {
            let lanes: String =
                "xyzw".chars().zip(0..).filter(|lane| missing >> lane.1 & 1 != 0).map(|lane| lane.0).collect();
            let part = if element.columns == 1 { String::new() } else { format!(".{lanes}") };
            checker.at_span(element.span, &OUTPUT_NOT_WRITTEN, format!("{}{part} is never written", element.name));
        }
    }
}

/// Whether the input signature has a free slot for `SV_ViewID`, which the runtime adds to it.
fn has_room_for_view(checker: &Checker, entry: &Entry) -> bool {
    let Some(first) = entry.input.elements.first() else { return true };
    let mut grid = Grid::new(checker.settings.has_native_16_bit_types());
    for element in &entry.input.elements {
        if let Some((meaning, place)) = element.interpretation(Point::PixelIn).zip(element.place) {
            // A conflict is reported with the signature.
            _ = grid.insert(element, meaning, place);
        }
    }
    let view = Element {
        component: ComponentType::U32,
        interpolation: Interpolation::Constant,
        columns: 1,
        indices: [0].into_iter().collect(),
        ..first.clone()
    };
    let mut places = (0..ROWS).flat_map(|row| (0..4).map(move |column| GridPosition { row, column }));
    places.any(|place| grid.insert(&view, Interpretation::Generated, place).is_ok())
}
