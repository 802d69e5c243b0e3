//! Unfolding a Platonic solid into its net, and folding a puzzle's net back onto the solid.
//!
//! A puzzle is taken to lie on a solid if its faces have that solid's names. So a net folds up
//! again after an export, and a cube that is written by hand gets the usual net and colours without
//! declaring them.

use super::grips::SolidMatch;
use super::solid::{Flattening, Grip, GripKind, Solid};
use super::space::{Polygon, Vector};
use crate::perm::Point;
use crate::puzzle::model::{Colour, Layout, NetPolygon, Puzzle, PuzzleBuilder};

/// A solid laid flat. Its net starts at 0 and has y downwards.
pub struct Unfolding {
    faces: Vec<Flattening>,
    left: f64,
    top: f64,
}

impl Unfolding {
    pub fn of(solid: &Solid) -> Self {
        let faces = solid.unfolded();
        let corners = faces.iter().enumerate().flat_map(|(face, flat)| {
            solid.face_polygon(face).0.into_iter().map(|corner| flat.place(corner))
        });
        let (left, top) = corners.fold((0.0, 0.0), |(left, top), [x, y]| (x.min(left), y.max(top)));
        Self { faces, left, top }
    }

    /// Rounded, so that the net is the same on every machine.
    pub fn flatten(&self, face: usize, shape: &Polygon) -> Vec<[f64; 2]> {
        let flat = shape.0.iter().map(|&corner| self.faces[face].place(corner));
        let round = |along: f64| (along * 1e6).round().abs() / 1e6;
        flat.map(|[x, y]| [x - self.left, self.top - y].map(round)).collect()
    }

    fn lift(&self, face: usize, corners: &[[f64; 2]]) -> Polygon {
        let lift = |&[x, y]: &[f64; 2]| self.faces[face].lift([x + self.left, self.top - y]);
        Polygon(corners.iter().map(lift).collect())
    }
}

/// A puzzle's shape in three dimensions.
pub struct Body {
    /// The faces, in the puzzle's order.
    pub faces: Vec<Face>,
}

pub struct Face {
    pub normal: Vector,
    /// Its corners in space, clockwise.
    pub shape: Polygon,
    /// Its corners in the net.
    pub flat: Vec<[f64; 2]>,
    pub stickers: Vec<(Point, Polygon)>,
}

impl SolidMatch {
    /// The net with the usual cuts, if no two pieces share a corner, an edge or a centre.
    fn usual_net(&self, layout: &Layout) -> Option<Vec<NetPolygon>> {
        let mut grips = Vec::<(&Grip, _)>::new();
        for piece in layout.pieces() {
            let faces = Vec::from_iter(piece.faces.iter().map(|&face| self.faces[face]));
            let grip = self.solid.grips.iter().find(|grip| are_same(&grip.faces, &faces))?;
            if grips.iter().any(|(taken, _)| std::ptr::eq(*taken, grip)) {
                return None;
            }
            grips.push((grip, faces));
        }
        let has = |faces: &[usize]| grips.iter().any(|(grip, _)| are_same(&grip.faces, faces));
        let has_corners = grips.iter().any(|(grip, _)| grip.kind == GripKind::Vertex);
        let (unfolding, mut net) = (Unfolding::of(&self.solid), Vec::new());
        for (piece, (_, faces)) in layout.pieces().iter().zip(&grips) {
            for (&sticker, &face) in piece.stickers.iter().zip(faces) {
                let ring = &self.solid.neighbours[face];
                let edges = Vec::from_iter(ring.iter().map(|&other| has(&[face, other])));
                let cuts =
                    FaceCuts::new(self.solid.face_polygon(face), &edges, has_corners, has(&[face]));
                let touches = |side: usize| faces.contains(&ring[side % ring.len()]);
                let corner = (0..ring.len()).find(|&side| touches(side) && touches(side + 1));
                let shape = match (corner, (0..ring.len()).find(|&side| touches(side))) {
                    (Some(corner), _) => cuts.corner(corner),
                    (None, Some(side)) => cuts.edge(side),
                    (None, None) => cuts.centre(),
                };
                net.push(NetPolygon { sticker, corners: unfolding.flatten(face, &shape) });
            }
        }
        Some(net)
    }
}

/// Whether two lists hold the same set of faces.
fn are_same(a: &[usize], b: &[usize]) -> bool {
    a.iter().all(|face| b.contains(face)) && b.iter().all(|face| a.contains(face))
}

/// A face with cuts round its corners. The corner `i` lies between the sides `i` and `i + 1`.
struct FaceCuts {
    face: Polygon,
    /// For each side, the fraction of it that each of its two corners takes.
    shares: Vec<f64>,
    /// How the cuts from a corner's two sides meet.
    meeting: Meeting,
}

#[derive(Clone, Copy, PartialEq)]
enum Meeting {
    /// As on the 3x3x3, where a corner is a parallelogram.
    Parallel,
    /// As on the 2x2x2.
    Centre,
    /// As on the skewb, where a corner is a triangle.
    Straight,
}

impl FaceCuts {
    /// `edges` says for each side whether it has a piece of its own.
    fn new(face: Polygon, edges: &[bool], has_corners: bool, has_centre: bool) -> Self {
        let usual = if edges.len() == 3 { 0.25 } else { 1.0 / 3.0 };
        let (meeting, shares) = match (has_corners, edges.contains(&true), has_centre) {
            (false, true, false) => (Meeting::Centre, vec![0.0; edges.len()]),
            (true, false, false) => (Meeting::Centre, vec![0.5; edges.len()]),
            (true, false, true) => (Meeting::Straight, vec![0.5; edges.len()]),
            // A side of a cuboid has edge pieces in only one direction.
            (true, true, false) if edges.len() == 4 => {
                let shares = edges.iter().map(|&edge| if edge { usual } else { 0.5 });
                (Meeting::Parallel, shares.collect())
            }
            _ => (Meeting::Parallel, vec![usual; edges.len()]),
        };
        Self { face, shares, meeting }
    }

    fn vertex(&self, corner: usize) -> Vector {
        self.face.0[corner % self.face.0.len()]
    }

    /// Where the cuts round a corner meet the side before it, and the side after it.
    fn on_sides(&self, corner: usize) -> [Vector; 2] {
        let (sides, vertex) = (self.shares.len(), self.vertex(corner));
        [(corner + sides - 1, corner), (corner + 1, corner + 1)].map(|(towards, side)| {
            vertex + (self.vertex(towards) - vertex) * self.shares[side % sides]
        })
    }

    /// Where the two cuts round a corner meet inside the face.
    fn inner(&self, corner: usize) -> Vector {
        let [before, after] = self.on_sides(corner);
        match self.meeting {
            Meeting::Parallel => before + after - self.vertex(corner),
            Meeting::Centre => self.face.centre(),
            Meeting::Straight => (before + after) * 0.5,
        }
    }

    fn corner(&self, corner: usize) -> Polygon {
        let [before, after] = self.on_sides(corner);
        Polygon(vec![self.vertex(corner), after, self.inner(corner), before])
    }

    fn edge(&self, side: usize) -> Polygon {
        let (from, to) = (side + self.shares.len() - 1, side);
        let ([_, start], [end, _]) = (self.on_sides(from), self.on_sides(to));
        Polygon(vec![start, end, self.inner(to), self.inner(from)])
    }

    fn centre(&self) -> Polygon {
        let point = |corner| match self.meeting {
            Meeting::Straight => self.on_sides(corner)[1],
            _ => self.inner(corner),
        };
        Polygon((0..self.shares.len()).map(point).collect())
    }
}

impl Puzzle {
    /// The declared net, or else the usual one of the puzzle's solid. Empty when there is neither.
    pub fn net(&self) -> Vec<NetPolygon> {
        let declared = Some(self.declared_net()).filter(|net| !net.is_empty());
        let usual = || SolidMatch::of(&self.layout)?.usual_net(&self.layout);
        declared.or_else(usual).unwrap_or_default()
    }

    /// By face: the declared colours, or else the usual ones.
    pub fn face_colours(&self) -> Vec<Colour> {
        let face_count = self.layout.faces().len();
        let declared = Some(self.colours()).filter(|colours| colours.len() == face_count);
        let usual = || {
            let SolidMatch { solid, faces } = SolidMatch::of(&self.layout)?;
            Some(faces.iter().map(|&face| solid.spec.colour(face)).collect())
        };
        let distinct = || (0..face_count).map(Colour::nth).collect();
        declared.or_else(usual).unwrap_or_else(distinct)
    }

    /// The net folded up, if it is that of a Platonic solid or of a box.
    pub fn body(&self) -> Option<Body> {
        self.platonic_body().or_else(|| super::boxes::fold(self))
    }

    /// There is one if each sticker lies on its own face of the solid's net.
    fn platonic_body(&self) -> Option<Body> {
        let SolidMatch { solid, faces: numbers } = SolidMatch::of(&self.layout)?;
        let unfolding = Unfolding::of(&solid);
        let face = |&number: &usize| {
            let shape = solid.face_polygon(number);
            let flat = unfolding.flatten(number, &shape);
            Face { normal: solid.normals[number], shape, flat, stickers: Vec::new() }
        };
        let mut faces = Vec::from_iter(numbers.iter().map(face));
        let is_on_solid =
            |corner: &Vector| solid.normals.iter().all(|normal| normal.dot(*corner) < 1.001);
        // A piece without faces lies beside the net, and is not on the solid.
        let mut net = self.net();
        net.retain(|polygon| self.layout.face_of(polygon.sticker).is_some());
        for NetPolygon { sticker, corners } in Some(net).filter(|net| !net.is_empty())? {
            let face = self.layout.face_of(sticker)?;
            let shape = unfolding.lift(numbers[face], &corners);
            faces[face].stickers.push((sticker, shape.0.iter().all(is_on_solid).then_some(shape)?));
        }
        Some(Body { faces })
    }
}

impl PuzzleBuilder {
    /// Keeps the net of `base`, whose stickers `kept` are this puzzle's first, although more pieces have
    /// been added. Unless the usual net of the solid has room for those, they get a row below it.
    pub fn extend_net(&mut self, base: &Puzzle, kept: &[Point]) {
        if self.declared_net().is_empty() && !self.net().is_empty() {
            return;
        }
        let (layout, mut net) = (&self.layout, base.net());
        let renumbered = |old: Point| {
            kept.binary_search(&old)
                .ok()
                .map(|index| if layout.is_named() { index as Point } else { old })
        };
        net.retain_mut(|polygon| {
            renumbered(polygon.sticker).map(|new| polygon.sticker = new).is_some()
        });
        if net.is_empty() {
            return;
        }
        let corners = || net.iter().flat_map(|polygon| &polygon.corners);
        let least = |axis: usize| corners().map(|corner| corner[axis]).fold(f64::MAX, f64::min);
        let greatest = |axis: usize| corners().map(|corner| corner[axis]).fold(f64::MIN, f64::max);
        let (left, width, bottom) = (least(0), greatest(0) - least(0), greatest(1));
        // The stickers of a net cover about half of the box round it.
        let side = (width * (bottom - least(1)) / 2.0 / net.len() as f64).sqrt();
        let is_new = |&sticker: &Point| {
            if layout.is_named() {
                sticker as usize >= kept.len()
            } else {
                kept.binary_search(&sticker).is_err()
            }
        };
        let is_shown = |&sticker: &Point| {
            !layout.is_named()
                || layout.face_of(sticker).is_some()
                || layout.first_sticker(sticker) == sticker
        };
        let columns = ((width / side).round() as usize).max(1);
        for (index, sticker) in
            layout.stickers().iter().copied().filter(is_new).filter(is_shown).enumerate()
        {
            let (column, row) = ((index % columns) as f64, (index / columns) as f64);
            net.push(NetPolygon::square(
                sticker,
                [left + column * side, bottom + (row + 0.5) * side],
                side,
            ));
        }
        self.set_net(net);
    }
}
