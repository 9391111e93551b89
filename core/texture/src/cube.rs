//! Directions, and the faces of a cube that they point at.

/// For each face, the axis and the sign of what runs to its right, and of what runs down it.
const FACES: [[(usize, f32); 2]; 6] = [
    [(2, -1.0), (1, -1.0)],
    [(2, 1.0), (1, -1.0)],
    [(0, 1.0), (2, 1.0)],
    [(0, 1.0), (2, -1.0)],
    [(0, 1.0), (1, -1.0)],
    [(0, -1.0), (1, -1.0)],
];

/// The direction of a point of a face, whose coordinates go from -1 to 1.
pub fn direction(face: u32, point: [f32; 2]) -> [f32; 3] {
    let mut direction = [if face.is_multiple_of(2) { 1.0 } else { -1.0 }; 3];
    for ((axis, sign), coordinate) in FACES[face as usize].into_iter().zip(point) {
        direction[axis] = sign * coordinate;
    }
    direction
}

/// The face, and the point on it from 0 to 1. In a tie, z wins over y, and y over x.
pub fn project(direction: [f32; 3]) -> (u32, [f32; 2]) {
    let [x, y, z] = direction.map(f32::abs);
    let major = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    let face = 2 * major + usize::from(direction[major] < 0.0);
    (face as u32, FACES[face].map(|(axis, sign)| 0.5 + 0.5 * sign * direction[axis] / direction[major].abs()))
}

/// How far the point on a face moves as the direction does.
pub fn project_gradient(face: u32, direction: [f32; 3], gradient: [f32; 3]) -> [f32; 3] {
    let major = face as usize / 2;
    let growth = gradient[major] / direction[major];
    let [across, down] = FACES[face as usize]
        .map(|(axis, sign)| 0.5 * sign * (gradient[axis] - direction[axis] * growth) / direction[major].abs());
    [across, down, 0.0]
}

/// The texel of the next face that lies just over one edge.
pub fn over_edge(face: u32, texel: [i32; 2], side: u32) -> [u32; 3] {
    let centre = texel.map(|index| (2 * index + 1) as f32 / side as f32 - 1.0);
    let next = project(direction(face, centre)).0;
    // The point on the edge itself is on both faces, and has no perspective to undo.
    let edge = direction(face, centre.map(|coordinate| coordinate.clamp(-1.0, 1.0)));
    let [x, y] = FACES[next as usize].map(|(axis, sign)| ((0.5 + 0.5 * sign * edge[axis]) * side as f32) as u32);
    [x.min(side - 1), y.min(side - 1), next]
}
