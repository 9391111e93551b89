//! Signatures as grids, and whether a vertex shader's output fits a pixel shader's input.

use diagnostics::Style;
use driver::steps::{self, Detail};
use driver::{Files, Input, Options, Report};
use dxil::semantic::{Interpretation, Point, Semantic};
use dxil::signature::{Element, Interpolation, SignatureKind};
use dxil::target::{Profile, ShaderStage, Version};
use shader::Entry;

use crate::json::{Linkage, LinkageRow, SignatureElement, SignatureGrid};

pub fn describe(entries: &[Entry]) -> Vec<SignatureGrid> {
    let all = entries.iter().flat_map(|entry| SignatureKind::ALL.map(|kind| (entry, kind)));
    all.filter(|(entry, kind)| !entry.signature(*kind).elements.is_empty())
        .map(|(entry, kind)| SignatureGrid {
            entry: entry.name.clone(),
            kind: kind.name().into(),
            elements: entry.signature(kind).elements.iter().map(describe_element).collect(),
        })
        .collect()
}

fn describe_element(element: &Element) -> SignatureElement {
    let is_interpolated = element.interpolation != Interpolation::Undefined;
    SignatureElement {
        semantic: semantic_name(element, element.indices.first().copied().unwrap_or(0)),
        system_value: element.semantic != Semantic::Arbitrary,
        component: element.component.name().into(),
        interpolation: if is_interpolated { element.interpolation.name().into() } else { String::new() },
        stream: element.stream,
        row: element.place.map(|place| place.row),
        column: element.place.map(|place| place.column.into()),
        rows: element.rows(),
        columns: element.columns.into(),
        used: element.used.into(),
    }
}

fn semantic_name(element: &Element, index: u32) -> String {
    let is_indexed = index > 0 || matches!(element.semantic, Semantic::Arbitrary | Semantic::Target);
    if is_indexed { format!("{}{index}", element.name) } else { element.name.clone() }
}

/// One row of an element that has a register.
struct Slot<'a> {
    element: &'a Element,
    semantic: String,
    row: u32,
    column: u8,
}

/// Compiles two entry points of one file, and compares them as Direct3D 12 does when it makes a pipeline.
pub fn check_linkage(input: Input<'_>, options: &Options, files: &mut dyn Files, vertex: &str, pixel: &str) -> Linkage {
    let mut linkage = Linkage { vertex: vertex.into(), pixel: pixel.into(), ok: false, rows: Vec::new(), error: None };
    let mut elements_of = |name: &str, stage: ShaderStage, kind: SignatureKind| {
        let model = options.profile.map_or(Version::LATEST_MODEL, |profile| profile.model);
        let options = options.for_entry(name, Profile { stage, model });
        let mut report = Report::default();
        let shader = steps::start(input, &options, files, Detail::ContainerOnly, &mut report).shader;
        shader
            .and_then(|shader| Some(shader.entry()?.signature(kind).elements.clone()))
            .ok_or_else(|| report.render(Style::Brief))
    };
    let outputs = elements_of(vertex, ShaderStage::Vertex, SignatureKind::Output);
    match (outputs, elements_of(pixel, ShaderStage::Pixel, SignatureKind::Input)) {
        (Ok(outputs), Ok(inputs)) => linkage.rows = compare(&slots(&outputs), &slots(&inputs)),
        (Err(error), _) | (_, Err(error)) => linkage.error = Some(error),
    }
    linkage.ok = linkage.error.is_none() && linkage.rows.iter().all(|row| row.problem.is_none());
    linkage
}

fn slots(elements: &[Element]) -> Vec<Slot<'_>> {
    let mut slots = Vec::new();
    for (element, place) in elements.iter().filter_map(|element| Some((element, element.place?))) {
        let slot = |(&index, row)| Slot { element, semantic: semantic_name(element, index), row, column: place.column };
        slots.extend(element.indices.iter().zip(place.row..).map(slot));
    }
    slots
}

fn compare(outputs: &[Slot<'_>], inputs: &[Slot<'_>]) -> Vec<LinkageRow> {
    let same = |a: &Slot<'_>, b: &Slot<'_>| a.semantic.eq_ignore_ascii_case(&b.semantic);
    let taken = inputs.iter().map(|input| {
        let output = outputs.iter().find(|output| same(output, input));
        let problem = input.problem_with(output).map(Into::into);
        LinkageRow {
            semantic: input.semantic.clone(),
            output: output.map(Slot::text),
            input: Some(input.text()),
            problem,
        }
    });
    let ignored = outputs.iter().filter(|output| !inputs.iter().any(|input| same(output, input)));
    let ignored = ignored.map(|output| LinkageRow {
        semantic: output.semantic.clone(),
        output: Some(output.text()),
        input: None,
        problem: None,
    });
    taken.chain(ignored).collect()
}

impl Slot<'_> {
    fn text(&self) -> String {
        let components: String = "xyzw".chars().skip(self.column.into()).take(self.element.columns.into()).collect();
        format!("r{}.{components} {}", self.row, self.element.component.name())
    }

    fn problem_with(&self, output: Option<&Slot<'_>>) -> Option<&'static str> {
        let Some(output) = output else {
            let is_generated = self.element.interpretation(Point::PixelIn) == Some(Interpretation::Generated);
            return (!is_generated).then_some("The vertex shader does not write it.");
        };
        if (output.row, output.column) != (self.row, self.column) {
            Some("It is in another register. Declare the same members in the same order in both shaders.")
        } else if output.element.component != self.element.component {
            Some("Its type differs.")
        } else {
            (output.element.columns < self.element.columns).then_some("The vertex shader writes fewer components.")
        }
    }
}
