//! Gives each leaf of an entry's parameters its meaning, and lists it in a signature.

use diagnostics::{Diagnostic, Diagnostics, Span};
use dxil::ops::Op;
use dxil::resource::ComponentType;
use dxil::semantic::{Interpretation, Point, Semantic, split_index};
use dxil::signature::{Element, Interpolation, Signature, SignatureKind};
use dxil::target::Profile;
use hlsl_sema::hir::{Modifiers, Program};
use hlsl_sema::types::Scalar;
use shader::{Entry, Footprint};

use super::leaves::{Declaration, Leaf, flatten, footprint};
use crate::Options;
use crate::packing::{Layouts, component_type};

/// What Direct3D 9 called a system value at a point.
const LEGACY_SEMANTICS: [(Point, &str, Semantic); 4] = [
    (Point::VertexOut, "POSITION", Semantic::Position),
    (Point::PixelIn, "VPOS", Semantic::Position),
    (Point::PixelOut, "COLOR", Semantic::Target),
    (Point::PixelOut, "DEPTH", Semantic::Depth),
];

/// Where a leaf is read from or written to.
#[derive(Clone, Copy)]
pub enum Route {
    Element(u32),
    /// Each instance has an element to itself, from this one on.
    Elements(u32),
    /// A system value of which an operation gives this many components. Any others are zero.
    Op(Option<Op>, u32),
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub route: Route,
    pub footprint: Footprint,
    pub span: Span,
}

impl Slot {
    pub fn element(self) -> Option<u32> {
        if let Route::Element(id) = self.route { Some(id) } else { None }
    }
}

/// A name and an index that something has taken.
struct Claim<'a> {
    signature: SignatureKind,
    stream: u32,
    name: &'a str,
    index: u32,
    span: Span,
}

pub struct Signatures<'a> {
    program: &'a Program,
    layouts: &'a Layouts<'a>,
    profile: Profile,
    has_legacy_semantics: bool,
    pub entry: Entry,
    /// The name of the function whose parameters are being added.
    function: Span,
    claims: Vec<Claim<'a>>,
    pub warnings: Vec<Diagnostic>,
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("semantic", span, message)
}

/// Files an error under a narrower rule than that of semantics in general.
fn under(code: &'static str, error: Diagnostic) -> Diagnostic {
    Diagnostic { code, ..error }
}

impl<'a> Signatures<'a> {
    pub fn new(program: &'a Program, layouts: &'a Layouts<'a>, options: &Options, entry: Entry) -> Signatures<'a> {
        let profile = options.profile;
        let has_legacy_semantics = options.legacy_semantics;
        Signatures {
            program,
            layouts,
            profile,
            has_legacy_semantics,
            entry,
            function: Span::NONE,
            claims: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn begin_function(&mut self, name: Span) {
        self.function = name;
        self.claims.clear();
    }

    /// A mistake that only shows once a function is an entry is reported at the function, as DXC does.
    fn entry_error(&self, leaf: &Leaf, message: String) -> Diagnostic {
        error(self.function, message)
            .with_note(leaf.semantic.map_or(leaf.span, |semantic| semantic.span), "declared here")
    }

    fn leaves(&self, declaration: Declaration) -> Result<Vec<Leaf>, Diagnostic> {
        flatten(self.layouts, declaration, &|semantic| self.program.name(semantic.name))
    }

    fn name_of(&self, leaf: &Leaf, point: Point) -> Result<&'a str, Diagnostic> {
        let Some(semantic) = leaf.semantic else {
            let what = if point.is_output() { "outputs" } else { "parameters" };
            return Err(self.entry_error(
                leaf,
                format!("semantic must be defined for all {what} of an entry function or patch constant function"),
            ));
        };
        let name = split_index(self.program.name(semantic.name)).0;
        let mut legacy = LEGACY_SEMANTICS.iter().filter(|_| self.has_legacy_semantics);
        Ok(legacy.find(|row| row.0 == point && row.1.eq_ignore_ascii_case(name)).map_or(name, |row| row.2.name()))
    }

    fn slot(&self, leaf: &Leaf, route: Route) -> Slot {
        let footprint = footprint(&self.program.types, leaf.numeric);
        Slot { route, footprint, span: leaf.semantic.map_or(leaf.span, |semantic| semantic.span) }
    }

    pub fn add(&mut self, declaration: Declaration, point: Point, stream: u32) -> Result<Vec<Slot>, Diagnostic> {
        let leaves = self.leaves(declaration)?;
        let add_leaf = |leaf: Leaf| {
            if let Some(hidden) = leaf.overridden {
                let name = self.program.name(hidden.name);
                let message = format!("semantic '{name}' on field overridden by function or enclosing type");
                self.warnings.push(Diagnostic::warning("overridden-semantic", hidden.span, message));
            }
            let name = self.name_of(&leaf, point)?;
            let known = Semantic::from_name(name)
                .and_then(|kind| Some((kind, kind.interpretation(point, self.profile.model)?)));
            let Some((semantic, meaning)) = known else { return Err(self.misplaced(&leaf, name, point, declaration)) };
            if point != Point::ComputeIn {
                self.claim(&leaf, name, point, stream)?;
            } else if leaf.indices[0] != 0 {
                return Err(self.entry_error(&leaf, format!("semantic '{name}' cannot have an index")));
            }
            let semantic = if meaning == Interpretation::Arbitrary { Semantic::Arbitrary } else { semantic };
            let route = self.route(&leaf, self.element(&leaf, name, semantic, point, stream)?, point, meaning)?;
            Ok(self.slot(&leaf, route))
        };
        leaves.into_iter().map(add_leaf).collect()
    }

    /// For a patch-constant function's view of a patch, finds the elements that the hull shader declared.
    pub fn find(&self, declaration: Declaration, point: Point) -> Result<Vec<Slot>, Diagnostic> {
        let elements = &self.entry.signature(point.signature()).elements;
        let find_leaf = |leaf: Leaf| {
            let name = self.name_of(&leaf, point)?;
            let matches = |element: &Element| {
                element.name.eq_ignore_ascii_case(name) && element.indices.first() == leaf.indices.first()
            };
            let Some(id) = elements.iter().position(matches) else {
                let signature = point.signature().name();
                return Err(self.entry_error(
                    &leaf,
                    format!("the patch constant function reads {name}, which is not in the hull shader's {signature}"),
                ));
            };
            Ok(self.slot(&leaf, Route::Element(id as u32)))
        };
        self.leaves(declaration)?.into_iter().map(find_leaf).collect()
    }

    fn misplaced(&self, leaf: &Leaf, name: &str, point: Point, declaration: Declaration) -> Diagnostic {
        let direction = if point.is_output() { "output" } else { "input" };
        let message = match Semantic::from_name(name) {
            None => format!("invalid semantic '{name}': there is no such system value"),
            Some(kind) if kind.at(point).is_some() => {
                format!("semantic '{name}' requires shader model 6.{}", kind.info().since)
            }
            Some(_) => {
                format!("invalid semantic '{name}' for this {direction} of a {} shader", self.entry.stage.name())
            }
        };
        match declaration
            .semantic
            .filter(|_| self.program.entry.is_some() && !matches!(point, Point::PatchIn | Point::PatchOut))
        {
            Some(semantic) => error(semantic.span, message),
            None => self.entry_error(leaf, message),
        }
    }

    fn claim(&mut self, leaf: &Leaf, name: &'a str, point: Point, stream: u32) -> Result<(), Diagnostic> {
        let signature = point.signature();
        let rival = match Semantic::from_name(name) {
            Some(Semantic::Coverage) if !point.is_output() => Semantic::InnerCoverage.name(),
            Some(Semantic::InnerCoverage) => Semantic::Coverage.name(),
            _ => name,
        };
        for claim in self.claims.iter().filter(|claim| (claim.signature, claim.stream) == (signature, stream)) {
            let message = if claim.name.eq_ignore_ascii_case(name) && leaf.indices.contains(&claim.index) {
                format!("semantic {name} has overlapping semantic index at {}", claim.index)
            } else if rival != name && claim.name.eq_ignore_ascii_case(rival) {
                "pixel shader inputs SV_Coverage and SV_InnerCoverage are mutually exclusive".into()
            } else {
                continue;
            };
            return Err(under("semantic-overlap", self.entry_error(leaf, message).with_note(claim.span, "and here")));
        }
        let span = leaf.semantic.map_or(leaf.span, |semantic| semantic.span);
        self.claims.extend(leaf.indices.iter().map(|&index| Claim { signature, stream, name, index, span }));
        Ok(())
    }

    fn element(
        &self,
        leaf: &Leaf,
        name: &str,
        semantic: Semantic,
        point: Point,
        stream: u32,
    ) -> Result<Element, Diagnostic> {
        let component = match leaf.numeric.scalar {
            Scalar::Bool if semantic != Semantic::IsFrontFace => ComponentType::I1,
            Scalar::Int8x4 | Scalar::UInt8x4 => ComponentType::U32,
            _ => component_type(leaf.numeric),
        };
        let interpolation = match (declared_interpolation(leaf)?, point) {
            (Some(mode), Point::MeshPrimitiveOut) if mode.is_linear() => {
                return Err(under(
                    "interpolation",
                    self.entry_error(leaf, "a mesh shader's primitive outputs cannot be interpolated".into()),
                ));
            }
            (_, Point::MeshPrimitiveOut) => Interpolation::Constant,
            _ if !point.interpolates() => Interpolation::Undefined,
            (Some(mode), _) => mode,
            // As in DXC, `snorm` and `unorm` values are not interpolated unless they ask to be.
            (None, _) if component.is_float() && leaf.numeric.norm.is_none() => Interpolation::Linear,
            (None, _) => Interpolation::Constant,
        };
        if semantic == Semantic::Position && leaf.modifiers.contains(Modifiers::NOINTERPOLATION) {
            return Err(under("interpolation", error(leaf.span, "nointerpolation cannot be used with SV_Position")));
        }
        Ok(Element {
            name: if semantic == Semantic::Arbitrary { name } else { semantic.name() }.into(),
            span: leaf.span,
            semantic,
            component,
            indices: leaf.indices.clone(),
            interpolation: if semantic == Semantic::Position {
                interpolation.without_perspective()
            } else {
                interpolation
            },
            columns: footprint(&self.program.types, leaf.numeric).columns as u8,
            place: None,
            stream,
            used: 0,
            dynamically_indexed: 0,
            spare_indices: Vec::new(),
        })
    }

    fn route(
        &mut self,
        leaf: &Leaf,
        element: Element,
        point: Point,
        meaning: Interpretation,
    ) -> Result<Route, Diagnostic> {
        let info = element.semantic.info();
        let (least, most) = info.columns;
        // What an operation gives is converted to the declared type, whatever that is, and padded with zeros.
        let fits = if meaning == Interpretation::NotInSignature {
            element.rows() == 1
        } else {
            info.components.allows(element.component) && (least..=most).contains(&element.columns)
        };
        if !fits {
            let size = if most == 1 || least == 1 && most == 4 { String::new() } else { most.to_string() };
            return Err(under(
                "semantic-type",
                error(leaf.span, format!("{} must be {}{size}", info.name, info.components.example())),
            ));
        }
        if meaning != Interpretation::NotInSignature && element.component.bits() == 64 {
            return Err(self.entry_error(
                leaf,
                format!("{} has a 64-bit type, which cannot be a shader input or output", element.name),
            ));
        }
        let id = self.entry.signature(point.signature()).elements.len() as u32;
        Ok(match meaning {
            Interpretation::NotInSignature => Route::Op(info.op, info.op.map_or(0, |_| most.into())),
            Interpretation::Shadow => {
                self.push(element, point);
                Route::Op(info.op, 1)
            }
            Interpretation::Target => {
                for indices in element.indices.chunks(footprint(&self.program.types, leaf.numeric).rows as usize) {
                    self.push(Element { indices: indices.into(), ..element.clone() }, point);
                }
                Route::Elements(id)
            }
            _ => Route::Element(self.push(element, point)),
        })
    }

    fn push(&mut self, element: Element, point: Point) -> u32 {
        let elements = &mut self.entry.signature_mut(point.signature()).elements;
        elements.push(element);
        elements.len() as u32 - 1
    }

    /// Adds the output for one plane of `[clipplanes]`, and returns its id.
    pub fn add_clip_distance(&mut self, index: u32, span: Span) -> u32 {
        let semantic = Semantic::ClipDistance;
        let element = Element {
            name: semantic.name().into(),
            span,
            semantic,
            component: ComponentType::F32,
            indices: [index][..].into(),
            interpolation: Interpolation::Linear,
            columns: 1,
            place: None,
            stream: 0,
            used: 0,
            dynamically_indexed: 0,
            spare_indices: Vec::new(),
        };
        self.push(element, Point::VertexOut)
    }

    pub fn pack(mut self, is_optimized: bool, diagnostics: &mut Diagnostics) -> Entry {
        let pack = if is_optimized { Signature::pack_optimized } else { Signature::pack };
        for kind in SignatureKind::ALL {
            if let Some(point) = self.entry.stage.signature_point(kind)
                && let Err(id) = pack(self.entry.signature_mut(kind), point, self.program.types.native_16bit)
            {
                let Element { name, span, .. } = &self.entry.signature(kind).elements[id];
                diagnostics.push(under(
                    "signature-packing",
                    error(*span, format!("there is no room for {name} in the {} signature", kind.name())),
                ));
            }
        }
        self.entry
    }
}

fn declared_interpolation(leaf: &Leaf) -> Result<Option<Interpolation>, Diagnostic> {
    let has = |modifier| leaf.modifiers.contains(modifier);
    let linear = match () {
        () if has(Modifiers::SAMPLE) => Some(Interpolation::LinearSample),
        () if has(Modifiers::CENTROID) => Some(Interpolation::LinearCentroid),
        () => (has(Modifiers::LINEAR) || has(Modifiers::NOPERSPECTIVE)).then_some(Interpolation::Linear),
    };
    match linear {
        Some(_) if has(Modifiers::NOINTERPOLATION) => {
            Err(under("interpolation", error(leaf.span, "nointerpolation excludes the other interpolation modes")))
        }
        Some(mode) if has(Modifiers::NOPERSPECTIVE) => Ok(Some(mode.without_perspective())),
        _ => Ok(linear.or(has(Modifiers::NOINTERPOLATION).then_some(Interpolation::Constant))),
    }
}
