//! From the outputs of a vertex or a mesh shader to the inputs of pixels.
//!
//! Edges are functions of homogeneous coordinates, as Olano and Greer describe, so no triangle has to be clipped.

use std::ops::Range;

use diagnostics::{Diagnostic, Span, limits};
use dxil::eval::Scalar;
use dxil::semantic::Semantic;
use rustc_hash::FxHashMap;
use shader::Entry;

use super::table::{Component, Table};
use crate::grid::{Grid, bad_inputs};
use crate::scene::{cross, dot};
use crate::{Cell, Fallible, Item, Location, Part};

/// Whose outputs a corner or a primitive has.
type Source = (u32, Part);

/// The triangles that a vertex or a mesh shader has made.
pub struct Mesh {
    outputs: FxHashMap<Location, (Scalar, u64)>,
    /// The three corners, and then the primitive itself.
    triangles: Vec<[Source; 4]>,
    /// The indices and columns of `SV_ClipDistance`.
    clip_distances: Vec<[u32; 2]>,
}

pub struct Triangle {
    /// For each corner, the function of a pixel that is 0 on the opposite edge and positive inside.
    edges: [[f64; 3]; 3],
    /// The sum of the edges' functions is this much times 1/w.
    scale: f64,
    z: [f64; 3],
    w: [f64; 3],
    clip_distances: Vec<[f64; 3]>,
    quads: [Range<u32>; 2],
    /// For each component of the pixel shader's input: its bits at each corner, in the component's type.
    inputs: Vec<[u64; 3]>,
}

impl Mesh {
    /// `indices` are those of a vertex shader's draw. A mesh shader's are among what it has written.
    pub(crate) fn new(written: Vec<Cell>, indices: &[u32]) -> Mesh {
        let of_vertices = |corners: &[u32]| [0, 1, 2, 0].map(|corner| (corners[corner], Part::Own));
        let mut triangles: Vec<[Source; 4]> = indices.chunks_exact(3).map(of_vertices).collect();
        let mut corners = [0; 3];
        let mut clip_distances = Vec::new();
        for cell in &written {
            match cell.place {
                Location::Item { invocation, item: Item::Index { primitive, corner } } => {
                    corners[corner as usize] = cell.bits as u32;
                    let [a, b, c] = corners.map(|vertex| (invocation, Part::vertex(vertex)));
                    triangles.extend((corner == 2).then_some([a, b, c, (invocation, Part::Primitive(primitive))]));
                }
                Location::Signature { ref semantic, index, column, .. }
                    if &**semantic == "SV_CLIPDISTANCE" && !clip_distances.contains(&[index, column]) =>
                {
                    clip_distances.push([index, column])
                }
                _ => {}
            }
        }
        let outputs = written.into_iter().map(|cell| (cell.place, (cell.ty, cell.bits))).collect();
        Mesh { outputs, triangles, clip_distances }
    }

    fn output(&self, (invocation, part): Source, semantic: &str, index: u32, column: u32) -> Option<(Scalar, u64)> {
        let place = Location::Signature { output: true, invocation, part, semantic: semantic.into(), index, column };
        self.outputs.get(&place).copied()
    }

    /// A float at the three corners.
    fn at_corners(&self, sources: &[Source; 4], semantic: &str, index: u32, column: u32) -> Option<[f64; 3]> {
        let at = |corner: usize| self.output(sources[corner], semantic, index, column).map(|(ty, bits)| ty.float(bits));
        Some([at(0)?, at(1)?, at(2)?])
    }

    /// The triangles that may be seen, ready for a pixel shader.
    pub(crate) fn set_up(&self, entry: &Entry, grid: &Grid) -> Fallible<Vec<Triangle>> {
        let table = Table::new(&entry.input);
        let mut triangles = Vec::new();
        let mut pixels = 0;
        for (sources, number) in self.triangles.iter().zip(0..) {
            let Some((mut triangle, is_front)) = self.project(sources, grid) else { continue };
            pixels += 4 * triangle.quads[0].len() as u64 * triangle.quads[1].len() as u64;
            if pixels > limits::RUN_DRAWN_PIXELS {
                let message = format!(
                    "the rectangles around a mesh's triangles are limited to {} pixels",
                    limits::RUN_DRAWN_PIXELS
                );
                return Err(Diagnostic::limit(Span::NONE, message).into());
            }
            for component in &table.components {
                let input = self.input(sources, component).or(match component.element.semantic {
                    Semantic::PrimitiveId => Some([number; 3]),
                    Semantic::IsFrontFace => Some([is_front.into(); 3]),
                    Semantic::Barycentrics => {
                        Some([0, 1, 2].map(|at| component.ty.round((at == component.column).into())))
                    }
                    Semantic::Arbitrary => None,
                    _ => Some([0; 3]),
                });
                triangle.inputs.push(input.ok_or_else(|| {
                    let Component { element, index, column, .. } = component;
                    let letter = Location::CHANNELS[*column as usize % 4];
                    bad_inputs(format!(
                        "the pixel shader takes {}{index}.{letter}, which the shader before it does not give",
                        element.name
                    ))
                })?);
            }
            triangles.push(triangle);
        }
        Ok(triangles)
    }

    fn input(&self, sources: &[Source; 4], component: &Component<'_>) -> Option<[u64; 3]> {
        let at = |source| {
            let (ty, bits) = self.output(source, &component.semantic, component.index, component.column)?;
            Some(crate::machine::convert(ty, component.ty, bits))
        };
        match at(sources[0]) {
            Some(first) => Some([first, at(sources[1])?, at(sources[2])?]),
            None => Some([at(sources[3])?; 3]),
        }
    }

    /// A triangle without its inputs, and whether it is clockwise. None if it is culled or has no area.
    fn project(&self, sources: &[Source; 4], grid: &Grid) -> Option<(Triangle, bool)> {
        let position = |column| self.at_corners(sources, "SV_POSITION", 0, column);
        let [x, y, z, w] = [position(0)?, position(1)?, position(2)?, position(3)?];
        let [width, height] = grid.frame.map(f64::from);
        let corners = [0, 1, 2].map(|at| [(w[at] + x[at]) * width / 2.0, (w[at] - y[at]) * height / 2.0, w[at]]);
        let edges = [0, 1, 2].map(|at| cross(corners[(at + 1) % 3], corners[(at + 2) % 3]));
        let determinant = dot(corners[0], edges[0]);
        let is_culled = self.output(sources[3], "SV_CULLPRIMITIVE", 0, 0).is_some_and(|(_, bits)| bits != 0);
        let is_beyond = |index, column| {
            self.at_corners(sources, "SV_CULLDISTANCE", index, column).is_some_and(|it| it.iter().all(|&it| it < 0.0))
        };
        if !determinant.is_normal()
            || is_culled
            || w.iter().all(|&w| w <= 0.0)
            || (0..8).any(|at| is_beyond(at / 4, at % 4))
        {
            return None;
        }
        // A triangle that passes the eye can reach any pixel.
        let bounds = |axis: usize| match corners.map(|corner| corner[axis] / corner[2]) {
            _ if w.iter().any(|&w| w <= 0.0) => [f64::MIN, f64::MAX],
            [a, b, c] => [a.min(b).min(c), a.max(b).max(c)],
        };
        let clip_distances = self.clip_distances.iter();
        let triangle = Triangle {
            edges: edges.map(|edge| edge.map(|term| term * determinant.signum())),
            scale: determinant.abs(),
            z,
            w,
            clip_distances: clip_distances
                .filter_map(|&[index, column]| self.at_corners(sources, "SV_CLIPDISTANCE", index, column))
                .collect(),
            quads: [0, 1].map(|axis| grid.quads_between(axis, bounds(axis))),
            inputs: Vec::new(),
        };
        Some((triangle, determinant > 0.0))
    }
}

impl Triangle {
    pub fn quads(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [columns, rows] = self.quads.clone();
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    fn weights(&self, [x, y, _]: [u32; 3]) -> [f64; 3] {
        self.edges.map(|edge| dot(edge, [f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0]))
    }

    /// The depth at a pixel, if its centre is inside. Of two triangles that share an edge, the top-left rule picks one.
    pub fn covers(&self, pixel: [u32; 3]) -> Option<f32> {
        let weights = self.weights(pixel);
        let is_inside = |(weight, [x, y, _]): (&f64, [f64; 3])| (*weight, x, y) > (0.0, 0.0, 0.0);
        let depth = dot(weights, self.z) / self.scale;
        let is_clipped = !(0.0..=1.0).contains(&depth) || self.clip_distances.iter().any(|&it| dot(weights, it) < 0.0);
        (weights.iter().zip(self.edges).all(is_inside) && !is_clipped).then_some(depth as f32)
    }

    /// A component of the input at a pixel, or as it is at a corner.
    pub fn input(&self, number: usize, component: &Component<'_>, pixel: [u32; 3], corner: Option<usize>) -> u64 {
        let Component { ty, element, column, .. } = *component;
        let corners = self.inputs[number];
        if corner.is_some() || !ty.is_float() || !element.interpolation.is_linear() {
            return corners[corner.unwrap_or(0) % 3];
        }
        let weights = self.weights(pixel);
        let values = corners.map(|bits| ty.float(bits));
        ty.round(match (element.semantic, column) {
            (Semantic::Position, 0 | 1) => f64::from(pixel[column as usize]) + 0.5,
            (Semantic::Position, 2) => dot(weights, self.z) / self.scale,
            (Semantic::Position, _) => self.scale / weights.iter().sum::<f64>(),
            _ if element.interpolation == element.interpolation.without_perspective() => {
                dot([0, 1, 2].map(|at| weights[at] * self.w[at]), values) / self.scale
            }
            _ => dot(weights, values) / weights.iter().sum::<f64>(),
        })
    }
}
