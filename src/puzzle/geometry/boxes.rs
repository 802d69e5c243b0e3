//! Folding a net of six rectangles, such as a cuboid's, into a box.

use super::folding::{Body, Face};
use super::space::{Polygon, Vector};
use crate::puzzle::model::Puzzle;

/// Each face, with the directions in space that are to the right and downwards on it in the usual net.
const FACES: [(&str, [f64; 3], [f64; 3]); 6] = [
    ("u", [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
    ("f", [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
    ("d", [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]),
    ("l", [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]),
    ("r", [0.0, 0.0, -1.0], [0.0, -1.0, 0.0]),
    ("b", [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
];

/// The box, if the puzzle has the cube's faces, and the rectangles round their stickers fit
/// together. Like the cube, it reaches from -1 to 1 in height.
pub fn fold(puzzle: &Puzzle) -> Option<Body> {
    let (layout, net) = (&puzzle.layout, puzzle.net());
    let on_face = |face: usize| {
        net.iter().filter(move |polygon| layout.face_of(polygon.sticker) == Some(face))
    };
    // The middle of a face's rectangle, and half of its width and height.
    let rectangle = |face: usize| {
        let along = |axis: usize| {
            on_face(face).flat_map(|polygon| &polygon.corners).map(move |corner| corner[axis])
        };
        let ends = |axis| along(axis).reduce(f64::min).zip(along(axis).reduce(f64::max));
        let [(left, right), (top, bottom)] = [ends(0)?, ends(1)?];
        Some((
            [(left + right) / 2.0, (top + bottom) / 2.0],
            [(right - left) / 2.0, (bottom - top) / 2.0],
        ))
    };
    let index = |name: &str| layout.faces().iter().position(|face| face.eq_ignore_ascii_case(name));
    let ((_, [width, height]), (_, [_, depth])) =
        (rectangle(index("f")?)?, rectangle(index("u")?)?);
    let reach = |direction: Vector| direction.dot(Vector([width, height, depth])).abs();
    let face = |(face, name): (usize, &String)| {
        let &(_, right, down) =
            FACES.iter().find(|(known, ..)| name.eq_ignore_ascii_case(known))?;
        let (right, down, ([x, y], [across, along])) =
            (Vector(right), Vector(down), rectangle(face)?);
        let normal = down.cross(right);
        let lifted = |corners: &[[f64; 2]]| {
            let lift =
                |&[a, b]: &[f64; 2]| normal * reach(normal) + right * (a - x) + down * (b - y);
            Polygon(corners.iter().map(|corner| lift(corner) * height.recip()).collect())
        };
        let flat = vec![
            [x - across, y - along],
            [x + across, y - along],
            [x + across, y + along],
            [x - across, y + along],
        ];
        let stickers =
            on_face(face).map(|polygon| (polygon.sticker, lifted(&polygon.corners))).collect();
        let misfit = (across - reach(right)).abs() + (along - reach(down)).abs();
        (misfit < 1e-6 * across.min(along)).then(|| Face {
            normal,
            shape: lifted(&flat),
            flat,
            stickers,
        })
    };
    let faces = layout.faces().iter().enumerate().map(face).collect::<Option<Vec<_>>>()?;
    (faces.len() == FACES.len()).then_some(Body { faces })
}
