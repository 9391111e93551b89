//! Signatures: the values that a stage receives and hands on, and their places in the grid of registers.

mod packing;

use diagnostics::Span;
pub use packing::{Conflict, Grid};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::numbered;
use crate::resource::ComponentType;
use crate::semantic::{Interpretation, Point, Semantic};

/// The rows of the grid. Each has four columns.
pub const ROWS: u32 = 32;
/// The output streams of a geometry shader. Each has a grid of its own.
pub const STREAMS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignatureKind {
    Input,
    Output,
    /// The patch constants of a hull or domain shader, or the primitive outputs of a mesh shader.
    PatchConstant,
}

impl SignatureKind {
    pub const ALL: [SignatureKind; 3] = [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchConstant];

    pub fn name(self) -> &'static str {
        ["input", "output", "patch constant"][self as usize]
    }
}

numbered! {
    /// How the rasterizer derives a pixel's value from those of the vertices.
    pub enum Interpolation {
        Undefined = 0, "undefined";
        Constant = 1, "nointerpolation";
        Linear = 2, "linear";
        LinearCentroid = 3, "centroid";
        NoPerspective = 4, "noperspective";
        NoPerspectiveCentroid = 5, "noperspective centroid";
        LinearSample = 6, "sample";
        NoPerspectiveSample = 7, "noperspective sample";
    }
}

impl Interpolation {
    pub fn is_linear(self) -> bool {
        !matches!(self, Interpolation::Undefined | Interpolation::Constant)
    }

    pub fn is_per_sample(self) -> bool {
        matches!(self, Interpolation::LinearSample | Interpolation::NoPerspectiveSample)
    }

    #[must_use]
    pub fn without_perspective(self) -> Interpolation {
        match self {
            Interpolation::Linear => Interpolation::NoPerspective,
            Interpolation::LinearCentroid => Interpolation::NoPerspectiveCentroid,
            Interpolation::LinearSample => Interpolation::NoPerspectiveSample,
            other => other,
        }
    }
}

/// The top left corner of an element in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridPosition {
    pub row: u32,
    pub column: u8,
}

/// The most semantic indices of a sound element: one for each vertex of a mesh.
pub const MOST_INDICES: usize = 256;

/// A rectangle of components under one semantic name. Operations name it by its position in its signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    /// The semantic without its index; a system value's is in its usual spelling.
    pub name: String,
    #[serde(skip)]
    pub span: Span,
    /// `Arbitrary` also for the name of a system value at a point where it is plain data.
    pub semantic: Semantic,
    pub component: ComponentType,
    /// The semantic index of each row.
    pub indices: SmallVec<[u32; 4]>,
    /// Indices past the last row, which DXC lists for a mesh shader's output with the semantic on the parameter.
    pub spare_indices: Vec<u32>,
    pub interpolation: Interpolation,
    pub columns: u8,
    pub place: Option<GridPosition>,
    pub stream: u32,
    /// A bit for each of the element's own columns that the code reads or writes.
    pub used: u8,
    /// Likewise, for those reached through a row number that is not constant.
    pub dynamically_indexed: u8,
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// Says what an element that was read from a file lacks, of what all code relies on.
    pub fn check_shape(&self) -> Result<(), String> {
        let most_indices = if self.rows() == 1 { MOST_INDICES } else { self.indices.len() };
        let problem = if self.indices.is_empty() || self.all_indices().count() > most_indices {
            "must have one semantic index for each row"
        } else if !(1..=4).contains(&self.columns) {
            "must have from 1 to 4 columns"
        } else {
            return Ok(());
        };
        Err(format!("the signature element '{}' {problem}", self.name))
    }

    /// Those of the rows, then the spare ones.
    pub fn all_indices(&self) -> impl Iterator<Item = u32> {
        self.indices.iter().chain(&self.spare_indices).copied()
    }

    /// What the element means in the signature of `point`; `None` if it may not be there.
    pub fn interpretation(&self, point: Point) -> Option<Interpretation> {
        match (point, self.semantic) {
            // The one element of this signature that does not come with each vertex.
            (Point::GeometryVertexIn, Semantic::PrimitiveId) => self.semantic.at(Point::GeometryIn),
            _ => self.semantic.at(point),
        }
    }

    /// The columns of the grid that the element covers, a bit for each.
    pub fn mask(&self) -> u8 {
        self.in_grid(!(!0u32 << self.columns.min(4)) as u8)
    }

    /// Moves a mask of the element's own columns to its columns in the grid.
    pub fn in_grid(&self, mask: u8) -> u8 {
        mask << self.place.map_or(0, |place| place.column.min(4)) & 0xf
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub elements: Vec<Element>,
}

impl Signature {
    /// The number of rows of a stream's grid, up to the last that is in use.
    pub fn rows(&self, stream: u32) -> u32 {
        let ends = self.elements.iter().filter(|element| element.stream == stream);
        ends.filter_map(|element| Some(element.place?.row.saturating_add(element.rows()))).max().unwrap_or(0)
    }

    pub fn find(&self, semantic: Semantic) -> Option<&Element> {
        self.elements.iter().find(|element| element.semantic == semantic)
    }
}
