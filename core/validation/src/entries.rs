//! The rules on an entry's properties: thread counts, wave sizes, and the state of each stage.

use dxil::semantic::Semantic;
use dxil::signature::{ROWS, STREAMS, Signature};
use dxil::target::ShaderStage;
use shader::*;

use crate::checker::Checker;
use crate::rules::*;

const PATCH_POINTS: u64 = InputPrimitive::MAX_PATCH_POINTS as u64;

pub(crate) fn check(checker: &mut Checker, entry: &Entry) {
    if checker.is_final
        && (entry.stage == ShaderStage::Library || !checker.is_library() && entry.stage != checker.stage())
    {
        let stage = if checker.is_library() { "its stage" } else { "no other stage than the module's" };
        let message = format!("the entry '{}' must state {stage} in its properties", entry.name);
        return checker.at_global(entry.function, &ENTRY_ATTRIBUTE, message);
    }
    check_threads(checker, entry);
    entry.wave_size.into_iter().for_each(|size| check_wave_size(checker, entry, size));
    match (entry.stage, entry.state) {
        (ShaderStage::Geometry, State::Geometry(geometry)) => check_geometry(checker, entry, geometry),
        (ShaderStage::Hull, State::Hull(hull)) => check_hull(checker, entry, hull),
        (ShaderStage::Domain, State::Domain { domain, input_points }) => {
            let points = input_points.into();
            checker.bound(entry, &CONTROL_POINTS, "the number of input control points", points, 0..=PATCH_POINTS);
            check_factors(checker, entry, domain);
        }
        (ShaderStage::Mesh, State::Mesh(mesh)) => check_mesh(checker, entry, mesh),
        (ShaderStage::Amplification, State::Amplification { .. }) => {}
        (
            ShaderStage::Geometry
            | ShaderStage::Hull
            | ShaderStage::Domain
            | ShaderStage::Mesh
            | ShaderStage::Amplification,
            _,
        ) if checker.is_final => {
            let message = format!("'{}' lacks the properties of a {} shader", entry.name, entry.stage.name());
            checker.at_global(entry.function, &ENTRY_ATTRIBUTE, message);
        }
        _ => {}
    }
}

/// Such as "pixel shader" or "thread node".
pub(crate) fn kind_of(entry: &Entry) -> String {
    entry.launch().map_or_else(|| format!("{} shader", entry.stage.name()), |launch| format!("{} node", launch.name()))
}

fn check_threads(checker: &mut Checker, entry: &Entry) {
    if !entry.stage.has_thread_groups() {
        return;
    }
    let (each, total) = if entry.stage.is_mesh_pipeline() { ([128; 3], 128) } else { ([1024, 1024, 64], 1024) };
    let Some(threads) = entry.threads else {
        let message = format!("the {} shader '{}' has no thread group size", entry.stage.name(), entry.name);
        return checker.at_global(entry.function, &THREAD_GROUP_SIZE, message);
    };
    for ((axis, size), most) in "XYZ".chars().zip(threads).zip(each) {
        checker.bound(entry, &THREAD_GROUP_SIZE, format_args!("the thread group's {axis} size"), size.into(), 1..=most);
    }
    let count = threads.iter().fold(1u64, |count, &size| count.saturating_mul(size.into()));
    checker.bound(entry, &THREAD_GROUP_SIZE, "the number of threads in a group", count, 0..=total);
}

fn check_wave_size(checker: &mut Checker, entry: &Entry, WaveSize { min, max, preferred }: WaveSize) {
    let is_size = |lanes: u32| lanes.is_power_of_two() && (4..=128).contains(&lanes);
    let problem = match () {
        () if !entry.stage.has_wave_size() => "only a compute shader or a node can have a wave size",
        () if !is_size(min) || [max, preferred].iter().any(|&lanes| lanes != 0 && !is_size(lanes)) => {
            "a wave size must be a power of two from 4 to 128"
        }
        () if max != 0 && max < min => "the greatest wave size is less than the least",
        () if preferred != 0 && !(min..=max).contains(&preferred) => "the preferred wave size is outside the range",
        () => return,
    };
    checker.at_global(entry.function, &WAVE_SIZE, problem);
}

fn check_geometry(checker: &mut Checker, entry: &Entry, geometry: Geometry) {
    let vertices = u64::from(geometry.max_vertices);
    checker.bound(entry, &GEOMETRY_OUTPUT_SIZE, "the greatest number of output vertices", vertices, 0..=1024);
    let per_vertex = scalars(&entry.output);
    let what = format_args!("the output of {vertices} vertices with {per_vertex} scalars each");
    checker.bound(entry, &GEOMETRY_OUTPUT_SIZE, what, vertices.saturating_mul(per_vertex), 0..=1024);
    checker.bound(entry, &GEOMETRY_INSTANCES, "the number of instances", geometry.instances.into(), 1..=32);
    let is_strip = matches!(geometry.topology, Topology::LineStrip | Topology::TriangleStrip);
    if geometry.streams == 0 || !(is_strip || geometry.topology == Topology::PointList) {
        let message = "a geometry shader needs a stream of points, of line strips or of triangle strips";
        checker.at_global(entry.function, &GEOMETRY_STREAMS, message);
    } else if geometry.streams >> STREAMS != 0 {
        checker.at_global(entry.function, &GEOMETRY_STREAMS, format!("there are only {STREAMS} output streams"));
    } else if is_strip && !checker.is_library() && entry.output.elements.iter().any(|element| element.stream != 0) {
        checker.at_global(entry.function, &GEOMETRY_STREAMS, "with several output streams, each must hold points");
    }
}

fn check_hull(checker: &mut Checker, entry: &Entry, hull: Hull) {
    let inputs = hull.input_points.into();
    let outputs = hull.output_points.into();
    let least = u64::from(!entry.input.elements.is_empty());
    checker.bound(entry, &CONTROL_POINTS, "the number of input control points", inputs, least..=PATCH_POINTS);
    checker.bound(entry, &CONTROL_POINTS, "the number of output control points", outputs, 1..=PATCH_POINTS);
    // A hull shader without a body passes its control points through.
    if checker.module.is_declaration(entry.function) {
        checker.bound(entry, &CONTROL_POINTS, "the number of control points passed through", outputs, 0..=inputs);
        let total = outputs.saturating_mul(scalars(&entry.output));
        checker.bound(entry, &CONTROL_POINTS, "the number of scalars in the output patch", total, 0..=3968);
    }
    let mut report = |rule, message: String| checker.at_global(entry.function, rule, message);
    if hull.max_factor < 1.0 || hull.max_factor > 64.0 {
        report(&MAX_TESS_FACTOR, "the greatest tessellation factor must be from 1 to 64".into());
    }
    if hull.partitioning == Partitioning::Undefined || hull.output == TessellatorOutput::Undefined {
        report(&ENTRY_ATTRIBUTE, "a hull shader needs a valid partitioning and output topology".into());
    }
    let fits = match hull.output {
        TessellatorOutput::Line => hull.domain == Domain::Isoline,
        TessellatorOutput::Clockwise | TessellatorOutput::CounterClockwise => hull.domain != Domain::Isoline,
        _ => true,
    };
    if !fits {
        let message = format!("the domain '{}' cannot be cut into '{}'", hull.domain.name(), hull.output.name());
        report(&TESSELLATOR_OUTPUT, message);
    }
    check_factors(checker, entry, hull.domain);
}

fn check_factors(checker: &mut Checker, entry: &Entry, domain: Domain) {
    if domain == Domain::Undefined {
        return checker.at_global(entry.function, &ENTRY_ATTRIBUTE, "the domain must be isoline, tri or quad");
    }
    let (edges, inside) = domain.factors();
    for (semantic, rows) in [(Semantic::TessFactor, edges), (Semantic::InsideTessFactor, inside)] {
        let (span, found) = match entry.patch_constant.find(semantic) {
            Some(element) if element.rows() == rows && element.columns == 1 => continue,
            None if rows == 0 || entry.stage == ShaderStage::Domain => continue,
            Some(element) => (element.span, element.rows() * u32::from(element.columns)),
            None => (checker.module.global_span(entry.functions().last().unwrap_or(entry.function)), 0),
        };
        let domain = domain.name();
        let name = semantic.name();
        let message =
            format!("the domain '{domain}' takes {rows} separate floats as {name}, and there are {found} here");
        checker.at_span(span, &TESS_FACTORS, message);
    }
}

fn check_mesh(checker: &mut Checker, entry: &Entry, mesh: Mesh) {
    let vertices = u64::from(mesh.max_vertices);
    let primitives = u64::from(mesh.max_primitives);
    checker.bound(entry, &MESH_OUTPUT_SIZE, "the greatest number of vertices", vertices, 0..=256);
    checker.bound(entry, &MESH_OUTPUT_SIZE, "the greatest number of primitives", primitives, 0..=256);
    let rows = u64::from(entry.output.rows(0)) + u64::from(entry.patch_constant.rows(0));
    checker.bound(entry, &MESH_OUTPUT_SIZE, "the number of rows of both output signatures", rows, 0..=ROWS.into());
    let size = |count: u64, signature| count.next_multiple_of(32).saturating_mul(4 * scalars(signature));
    let bytes = size(vertices, &entry.output).saturating_add(size(primitives, &entry.patch_constant));
    checker.bound(entry, &MESH_OUTPUT_SIZE, "the size of the outputs in bytes", bytes, 0..=32768);
    let with_payload = bytes.saturating_add(mesh.payload_size.into());
    checker.bound(
        entry,
        &MESH_OUTPUT_SIZE,
        "the size of the outputs and the payload in bytes",
        with_payload,
        0..=48128,
    );
}

fn scalars(signature: &Signature) -> u64 {
    signature.elements.iter().map(|element| u64::from(element.rows()) * u64::from(element.columns)).sum()
}
