//! The vertices that a vertex shader is given when it draws.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use serde::Deserialize;

use super::table::Component;
use crate::Fallible;
use crate::grid::bad_inputs;
use crate::scene::cross;

/// The shader that feeds a pixel shader, and what it draws.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Draw {
    /// A vertex or mesh shader in the same file.
    pub entry: String,
    /// A vertex shader's shape, with `POSITION`, `NORMAL`, `TANGENT`, `TEXCOORD` and `COLOR`. A sphere by default.
    pub mesh: Option<Shape>,
    /// In place of a shape: by semantic, a row of numbers for each vertex.
    pub attributes: Option<BTreeMap<String, Vec<Vec<f64>>>>,
    /// Three for each triangle. By default the vertices are taken in order.
    pub indices: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    Sphere,
    Cube,
    Quad,
}

#[derive(Default)]
pub struct Geometry {
    pub vertices: u32,
    pub indices: Vec<u32>,
    /// By semantic in capitals, and its index.
    attributes: BTreeMap<(String, u32), Vec<Vec<f64>>>,
}

/// A point of a surface, its normal and its tangent, from texture coordinates.
type Surface<'a> = &'a dyn Fn(f64, f64) -> [[f64; 3]; 3];

impl Geometry {
    /// `count` is how many vertices the inputs ask for, which is all that a shader without attributes needs.
    pub fn new(draw: &Draw, count: Option<u32>) -> Fallible<Geometry> {
        let mut geometry = Geometry { vertices: count.unwrap_or(0), ..Geometry::default() };
        match (&draw.attributes, draw.mesh, count) {
            (Some(_), Some(_), _) => {
                return Err(bad_inputs("'draw' has both 'mesh' and 'attributes'; give one".into()));
            }
            (Some(attributes), ..) => {
                attributes.iter().try_for_each(|(name, rows)| geometry.add_attribute(name, rows))?
            }
            (None, None, Some(_)) => {}
            (None, shape, _) => geometry = Geometry::of_shape(shape.unwrap_or(Shape::Sphere)),
        }
        match &draw.indices {
            Some(indices) => geometry.indices.clone_from(indices),
            None if geometry.indices.is_empty() => {
                geometry.indices.extend(0..geometry.vertices.min(diagnostics::limits::RUN_THREADS))
            }
            None => {}
        }
        if !geometry.indices.len().is_multiple_of(3) {
            return Err(bad_inputs(format!(
                "'draw' has {} indices or vertices, and each triangle takes 3",
                geometry.indices.len()
            )));
        }
        match geometry.indices.iter().find(|&&index| index >= geometry.vertices) {
            Some(index) => {
                Err(bad_inputs(format!("'draw' has the index {index}, and only {} vertices", geometry.vertices)))
            }
            None => Ok(geometry),
        }
    }

    fn add_attribute(&mut self, name: &str, rows: &[Vec<f64>]) -> Fallible {
        if !self.attributes.is_empty() && rows.len() != self.vertices as usize {
            return Err(bad_inputs(format!(
                "'{name}' has {} vertices, and another attribute {}",
                rows.len(),
                self.vertices
            )));
        }
        let semantic = name.trim_end_matches(|c: char| c.is_ascii_digit());
        self.vertices = rows.len() as u32;
        self.attributes
            .insert((semantic.to_ascii_uppercase(), name[semantic.len()..].parse().unwrap_or(0)), rows.to_vec());
        Ok(())
    }

    /// Each reaches from -1 to 1, and its outside is clockwise.
    fn of_shape(shape: Shape) -> Geometry {
        let mut geometry = Geometry::default();
        let face = |normal: [f64; 3], up: [f64; 3], distance: f64| {
            let right = cross(normal, up);
            move |u: f64, v: f64| {
                let at =
                    |axis: usize| distance * normal[axis] + (2.0 * u - 1.0) * right[axis] + (1.0 - 2.0 * v) * up[axis];
                [[0, 1, 2].map(at), normal, right]
            }
        };
        match shape {
            Shape::Quad => geometry.add_surface([1, 1], &face([0.0, 0.0, -1.0], [0.0, 1.0, 0.0], 0.0)),
            Shape::Cube => {
                for (axis, sign) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                    let normal = [0, 1, 2].map(|other| if other == axis { sign } else { 0.0 });
                    let up = if axis == 1 { [0.0, 0.0, sign] } else { [0.0, 1.0, 0.0] };
                    geometry.add_surface([1, 1], &face(normal, up, 1.0));
                }
            }
            Shape::Sphere => geometry.add_surface([32, 16], &|u, v| {
                let [sine, cosine] = [libm::sin(TAU * u), libm::cos(TAU * u)];
                let radius = libm::sin(PI * v);
                let point = [-radius * sine, libm::cos(PI * v), radius * cosine];
                [point, point, [-cosine, 0.0, -sine]]
            }),
        }
        geometry
    }

    fn add_surface(&mut self, [columns, rows]: [u32; 2], surface: Surface<'_>) {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = [f64::from(column) / f64::from(columns), f64::from(row) / f64::from(rows)];
            let [position, normal, tangent] = surface(uv[0], uv[1]);
            let colour = position.map(|coordinate| 0.5 + coordinate / 2.0);
            let attributes: [(&str, &[f64]); 5] = [
                ("POSITION", &position),
                ("NORMAL", &normal),
                ("TANGENT", &tangent),
                ("TEXCOORD", &uv),
                ("COLOR", &colour),
            ];
            for (name, values) in attributes {
                self.attributes.entry((name.into(), 0)).or_default().push(values.into());
            }
            if row < rows && column < columns {
                self.indices.extend([0, 1, columns + 2, 0, columns + 2, columns + 1].map(|step| self.vertices + step));
            }
            self.vertices += 1;
        }
    }

    /// As the input assembler does, it fills a short row with 0, and with 1 for w.
    pub fn attribute(&self, vertex: u32, component: &Component<'_>) -> Option<f64> {
        let semantic = component.semantic.trim_start_matches("SV_");
        let (_, rows) = self
            .attributes
            .iter()
            .find(|((name, index), _)| name.trim_start_matches("SV_") == semantic && *index == component.index)?;
        let given = rows.get(vertex as usize)?.get(component.column as usize).copied();
        Some(given.unwrap_or((component.column == 3).into()))
    }
}
