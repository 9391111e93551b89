//! The rules on signatures: which semantics may stand where, with what type, and at which place in the grid.

use dxil::resource::ComponentType;
use dxil::semantic::{Interpretation, Point, Semantic};
use dxil::signature::{Conflict, Element, Grid, Interpolation, MOST_INDICES, ROWS, STREAMS, SignatureKind};
use dxil::target::ShaderStage;
use rustc_hash::FxHashSet;
use shader::Entry;

use crate::checker::Checker;
use crate::rules::*;

const NAME_BYTES: usize = 64;
const RENDER_TARGETS: u32 = 8;

pub(crate) fn check(checker: &mut Checker, entry: &Entry) {
    for kind in SignatureKind::ALL {
        let elements = &entry.signature(kind).elements;
        let Some(first) = elements.first() else { continue };
        let Some(point) = entry.stage.signature_point(kind) else {
            let message = format!("a {} shader has no {} signature", entry.stage.name(), kind.name());
            checker.at_span(first.span, &SEMANTIC, message);
            continue;
        };
        // Comparing elements is quadratic, so first refuse a signature with more than could ever be valid.
        if elements.len() > (STREAMS * ROWS * 4) as usize + Semantic::ALL.len() {
            checker.at_span(first.span, &SIGNATURE_PACKING, "the signature has more elements than can fit");
            continue;
        }
        let mut grids = vec![Grid::new(checker.settings.has_native_16_bit_types()); streams(point) as usize];
        for (index, element) in elements.iter().enumerate() {
            let found = violation(checker, element, point).or_else(|| clash(element, &elements[..index]));
            if let Some((rule, problem)) = found.or_else(|| misplacement(element, point, &mut grids)) {
                checker.at_span(element.span, rule, format!("the {} {} {problem}", kind.name(), element.name));
            }
        }
    }
    if entry.stage == ShaderStage::Pixel {
        check_conservative_depth(checker, entry);
    }
}

/// A rule that an element breaks, and the end of a sentence that starts with the element's name.
type Violation = Option<(&'static Rule, String)>;

fn streams(point: Point) -> u32 {
    if point == Point::GeometryOut { STREAMS } else { 1 }
}

/// What is wrong with an element by itself.
fn violation(checker: &Checker, element: &Element, point: Point) -> Violation {
    let semantic = element.semantic;
    let info = semantic.info();
    let is_allowed = element.interpretation(point).is_some_and(|meaning| meaning != Interpretation::NotInSignature);
    let (least, most) = info.columns;
    let fits = info.components.allows(element.component) && (least..=most).contains(&element.columns);
    let (last_index, rows) = match semantic {
        Semantic::Arbitrary | Semantic::ClipDistance | Semantic::CullDistance => (u32::MAX, u32::MAX),
        Semantic::TessFactor | Semantic::InsideTessFactor => (0, u32::MAX),
        Semantic::Target => (RENDER_TARGETS - 1, 1),
        Semantic::Barycentrics => (1, 1),
        _ => (0, 1),
    };
    Some(match () {
        () if !(1..=NAME_BYTES).contains(&element.name.len()) => {
            (&SEMANTIC_NAME, format!("must have a name of 1 to {NAME_BYTES} characters"))
        }
        () if semantic != Semantic::Arbitrary && !info.name.eq_ignore_ascii_case(&element.name) => {
            (&SEMANTIC_NAME, format!("has the kind of {}, and so must have that name", info.name))
        }
        () if !is_allowed || !checker.has_model(info.since) => (&SEMANTIC, "is not allowed in this signature".into()),
        () if element.component == ComponentType::Invalid => (&SEMANTIC_TYPE, "has no valid component type".into()),
        () if semantic == Semantic::Target && element.component.bits() > 32 => {
            (&SEMANTIC_TYPE, "cannot have 64-bit components".into())
        }
        () if !fits => {
            let size = if least > 1 { least.to_string() } else { String::new() };
            (&SEMANTIC_TYPE, format!("must be {}{size}", info.components.example()))
        }
        () if element.indices.first().is_some_and(|&index| index > last_index) => {
            (&SEMANTIC_INDEX, format!("cannot have an index above {last_index}"))
        }
        () if element.rows() > rows => (&SEMANTIC_INDEX, "must have one row".into()),
        () if element.in_grid(element.used).count_ones() != element.used.count_ones() => {
            (&SIGNATURE_PACKING, "is said to use columns beyond its row".into())
        }
        () if element.stream >= streams(point) => {
            (&GEOMETRY_STREAMS, format!("cannot be in stream {}", element.stream))
        }
        () => (&INTERPOLATION, interpolation_violation(element, point)?.into()),
    })
}

fn interpolation_violation(element: &Element, point: Point) -> Option<&'static str> {
    let mode = element.interpolation;
    Some(match point {
        _ if mode.is_linear() && !element.component.is_float() => "is an integer, which cannot be interpolated",
        _ if !mode.is_linear() && element.semantic == Semantic::Barycentrics => "must be interpolated",
        Point::MeshPrimitiveOut if mode != Interpolation::Constant => "is per primitive, and cannot be interpolated",
        _ if !point.interpolates() && mode != Interpolation::Undefined => "cannot have an interpolation mode here",
        _ => return None,
    })
}

/// What is wrong with an element, given the elements before it.
fn clash(element: &Element, earlier: &[Element]) -> Violation {
    let peers = || earlier.iter().filter(|other| other.stream == element.stream);
    let namesakes = peers().filter(|other| other.name.eq_ignore_ascii_case(&element.name));
    let mut taken: FxHashSet<u32> = namesakes.flat_map(|other| other.all_indices().take(MOST_INDICES)).collect();
    if let Some(index) = element.all_indices().take(MOST_INDICES).find(|&index| !taken.insert(index)) {
        return Some((&SEMANTIC_OVERLAP, format!("has the index {index}, which is already taken")));
    }
    if is_depth(element) && peers().any(is_depth) {
        return Some((&SEMANTIC_OVERLAP, "is a second depth output".into()));
    }
    let is_barycentric = |element: &Element| element.semantic == Semantic::Barycentrics;
    let has_perspective = |element: &Element| element.interpolation.without_perspective() != element.interpolation;
    let is_alike = |other| is_barycentric(other) && has_perspective(other) == has_perspective(element);
    if is_barycentric(element) && peers().any(is_alike) {
        return Some((&SEMANTIC_OVERLAP, "is declared twice with the same kind of perspective".into()));
    }
    let is_distance = |element: &&Element| matches!(element.semantic, Semantic::ClipDistance | Semantic::CullDistance);
    if is_distance(&element) {
        let rows_of = |each: &Element| {
            let rows = each.place.map_or(0..0, |place| place.row..place.row.saturating_add(each.rows()).min(ROWS));
            rows.fold(0u32, |mask, row| mask | 1 << row)
        };
        let rows = peers().filter(is_distance).fold(rows_of(element), |mask, other| mask | rows_of(other));
        return (rows.count_ones() > 2).then(|| (&CLIP_CULL_SIZE, "takes the distances beyond two rows".into()));
    }
    None
}

fn is_depth(element: &Element) -> bool {
    matches!(element.semantic, Semantic::Depth | Semantic::DepthLessEqual | Semantic::DepthGreaterEqual)
}

/// Puts an element in the grid of its stream, or says why it cannot be where it claims to be.
fn misplacement(element: &Element, point: Point, grids: &mut [Grid]) -> Violation {
    let meaning = element.interpretation(point)?;
    let problem = match element.place {
        None if meaning.is_packed() => "has no place in the registers",
        None => return None,
        Some(_) if !meaning.is_packed() => "is not held in registers, so its row and column must be -1",
        Some(place) if meaning == Interpretation::Target => {
            let is_in_place = place.column == 0 && element.indices.first() == Some(&place.row);
            (!is_in_place).then_some("must start in column 0 of the row that its index names")?
        }
        Some(place) => match grids[element.stream as usize].insert(element, meaning, place).err()? {
            Conflict::OutOfRange => "reaches beyond the 32 rows of 4 columns",
            Conflict::Indexing | Conflict::TessFactorIndexing => "makes a system value share a row with an array",
            Conflict::Interpolation => "shares a row with an element that has another interpolation mode",
            Conflict::Width => "shares a row with components of another width",
            Conflict::Overlap => "overlaps another element",
            Conflict::Order => "breaks the order of a row: plain data, then system values, then generated values",
        },
    };
    Some((&SIGNATURE_PACKING, problem.into()))
}

/// A conservative depth is compared with `SV_Position.z`, which must therefore be interpolated inside the primitive.
fn check_conservative_depth(checker: &mut Checker, entry: &Entry) {
    let is_bounded =
        entry.output.elements.iter().any(|element| is_depth(element) && element.semantic != Semantic::Depth);
    let is_per_sample =
        |element: &Element| element.semantic == Semantic::SampleIndex || element.interpolation.is_per_sample();
    if let Some(position) = entry.input.find(Semantic::Position).filter(|_| is_bounded)
        && !entry.input.elements.iter().any(is_per_sample)
        && !matches!(position.interpolation, Interpolation::Undefined | Interpolation::NoPerspectiveCentroid)
    {
        let message = "SV_Position must be 'centroid' or 'sample' in a shader that writes a bounded depth";
        checker.at_span(position.span, &CONSERVATIVE_DEPTH, message);
    }
}
