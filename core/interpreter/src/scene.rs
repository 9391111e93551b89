//! The scene that ray queries search, whichever acceleration structure they name.

use std::sync::LazyLock;

use serde::Deserialize;

pub type Vector = [f32; 3];
/// The three rows of an affine transform.
pub type Transform = [[f32; 4]; 3];

const IDENTITY: Transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

/// An instance in the scene. Its triangles are its first geometry, and its boxes the next.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SceneInstance"))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Instance {
    /// The corners of each triangle, clockwise as seen from its front.
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<[Vector; 3]>>", optional))]
    pub triangles: Vec<[Vector; 3]>,
    /// The least and the greatest corner of each procedural primitive.
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<[Vector; 2]>>", optional))]
    pub boxes: Vec<[Vector; 2]>,
    /// From the instance's space to the world's, as three rows.
    #[cfg_attr(feature = "typescript", ts(as = "Option<Transform>", optional))]
    pub transform: Transform,
    /// True by default.
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub opaque: bool,
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
    pub id: u32,
    /// 255 by default.
    #[cfg_attr(feature = "typescript", ts(as = "Option<u8>", optional))]
    pub mask: u8,
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
    pub hit_group: u32,
}

impl Default for Instance {
    fn default() -> Instance {
        Instance {
            triangles: Vec::new(),
            boxes: Vec::new(),
            transform: IDENTITY,
            opaque: true,
            id: 0,
            mask: 255,
            hit_group: 0,
        }
    }
}

/// A floor, a pyramid on it, a pane that is not opaque, and a box: near enough to the origin for generated rays.
pub static DEFAULT_SCENE: LazyLock<[Instance; 4]> = LazyLock::new(|| {
    let floor = [[-4.0, -1.0, -4.0], [-4.0, -1.0, 4.0], [4.0, -1.0, 4.0], [4.0, -1.0, -4.0]];
    let base = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0]];
    let pane = [[0.0, -1.0, 1.0], [0.0, 2.0, 1.0], [2.0, 2.0, 1.0], [2.0, -1.0, 1.0]];
    let halves = |[a, b, c, d]: [Vector; 4]| vec![[a, b, c], [a, c, d]];
    let sides = (0..4).map(|side| [base[side], base[(side + 1) % 4], [0.0, 2.0, 0.0]]).collect();
    let lowered = [IDENTITY[0], [0.0, 1.0, 0.0, -1.0], IDENTITY[2]];
    [
        Instance { triangles: halves(floor), ..Instance::default() },
        Instance { triangles: sides, transform: lowered, id: 1, ..Instance::default() },
        Instance { triangles: halves(pane), opaque: false, id: 2, ..Instance::default() },
        Instance { boxes: vec![[[1.0, -1.0, -0.5], [2.0, 0.5, 0.5]]], id: 3, ..Instance::default() },
    ]
});

#[derive(Clone, Copy, Default)]
pub struct Ray {
    pub origin: Vector,
    pub direction: Vector,
}

/// Where a ray's line meets a triangle.
#[derive(Clone, Copy, Default)]
pub struct Intersection {
    pub distance: f32,
    pub barycentrics: [f32; 2],
    pub is_front: bool,
}

impl Instance {
    pub fn world_to_object(&self) -> Transform {
        let column = |index: usize| self.transform.map(|row| f64::from(row[index]));
        let determinant = dot(column(0), cross(column(1), column(2)));
        [0, 1, 2].map(|index| {
            let row = cross(column((index + 1) % 3), column((index + 2) % 3)).map(|entry| entry / determinant);
            // Adding 0 turns -0 into 0.
            [row[0], row[1], row[2], -dot(row, column(3))].map(|entry| entry as f32 + 0.0)
        })
    }
}

impl Ray {
    pub fn transformed(self, transform: &Transform) -> Ray {
        let apply = |[x, y, z]: Vector, w: f32| transform.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3] * w);
        Ray { origin: apply(self.origin, 1.0), direction: apply(self.direction, 0.0) }
    }

    /// By Möller and Trumbore's method.
    pub fn meet_triangle(self, corners: [Vector; 3]) -> Option<Intersection> {
        let from_first = |point: Vector| [0, 1, 2].map(|axis| f64::from(point[axis]) - f64::from(corners[0][axis]));
        let [first_edge, second_edge, origin] = [corners[1], corners[2], self.origin].map(from_first);
        let direction = self.direction.map(f64::from);
        let across = cross(direction, second_edge);
        let up = cross(origin, first_edge);
        let determinant = dot(first_edge, across);
        let [u, v, distance] =
            [dot(origin, across), dot(direction, up), dot(second_edge, up)].map(|it| it / determinant + 0.0);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(Intersection {
            distance: distance as f32,
            barycentrics: [u as f32, v as f32],
            is_front: determinant > 0.0,
        })
    }

    /// Whether the ray is inside a box anywhere between two distances.
    pub fn meets_box(self, corners: [Vector; 2], mut near: f32, mut far: f32) -> bool {
        for axis in 0..3 {
            let [a, b] = corners.map(|corner| (corner[axis] - self.origin[axis]) / self.direction[axis]);
            if !a.is_nan() && !b.is_nan() {
                near = near.max(a.min(b));
                far = far.min(a.max(b));
            }
        }
        near <= far
    }
}

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
