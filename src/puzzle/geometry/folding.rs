//! Between a Platonic solid and its net.
//!
//! A puzzle is taken to lie on a solid if it has that solid's faces. So a net folds up again after
//! an export, and a cube that is written by hand needs none.

use super::solid::{Flattening, SHAPES, Solid};
use super::space::{Polygon, Vector};
use crate::perm::Point;
use crate::puzzle::{Colour, Layout, Outline, Piece, Puzzle};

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
            solid.outline(face).0.into_iter().map(|corner| flat.place(corner))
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

/// A puzzle in space.
pub struct Body {
    /// In the puzzle's order.
    pub faces: Vec<Face>,
}

pub struct Face {
    pub normal: Vector,
    /// Clockwise.
    pub shape: Polygon,
    /// Its corners in the net.
    pub flat: Vec<[f64; 2]>,
    pub stickers: Vec<(Point, Polygon)>,
}

/// The solid with a layout's faces, and the solid's number for each of those.
struct Fit {
    solid: Solid,
    faces: Vec<usize>,
}

impl Fit {
    fn of(layout: &Layout) -> Option<Self> {
        let shape = SHAPES.iter().find(|shape| shape.faces().count() == layout.faces().len())?;
        let find = |name: &String| shape.faces().position(|own| own.eq_ignore_ascii_case(name));
        let faces = layout.faces().iter().map(find).collect::<Option<Vec<_>>>()?;
        let is_each_once = (0..faces.len()).all(|face| faces.contains(&face));
        is_each_once.then(|| Self { solid: Solid::new(shape), faces })
    }

    /// The usual cuts, if each piece is alone at its corner, edge or centre.
    fn usual_net(&self, layout: &Layout) -> Option<Vec<Outline>> {
        let has = |kind: fn(&Piece) -> bool| layout.pieces().iter().any(kind);
        let has_edges = has(|piece| !piece.is_centre() && piece.faces.len() == 2);
        let has_corners = has(|piece| !piece.is_centre() && piece.faces.len() > 2);
        let has_centres = has(Piece::is_centre);
        let (unfolding, mut net) = (Unfolding::of(&self.solid), Vec::new());
        let mut taken = Vec::new();
        for piece in layout.pieces() {
            let faces = Vec::from_iter(piece.faces.iter().map(|&face| self.faces[face]));
            let is_at = |own: &[usize]| {
                own.iter().all(|face| faces.contains(face))
                    && faces.iter().all(|face| own.contains(face))
            };
            let grip = self.solid.grips.iter().position(|grip| is_at(&grip.faces))?;
            if taken.contains(&grip) {
                return None;
            }
            taken.push(grip);
            for (&sticker, &face) in piece.stickers.iter().zip(&faces) {
                let cuts = Cuts::new(self.solid.outline(face), has_corners, has_edges, has_centres);
                let ring = &self.solid.neighbours[face];
                let touches = |side: usize| faces.contains(&ring[side % ring.len()]);
                let corner = (0..ring.len()).find(|&side| touches(side) && touches(side + 1));
                let shape = match (corner, (0..ring.len()).find(|&side| touches(side))) {
                    (Some(corner), _) => cuts.corner(corner),
                    (None, Some(side)) => cuts.edge(side),
                    (None, None) => cuts.centre(),
                };
                net.push(Outline { sticker, corners: unfolding.flatten(face, &shape) });
            }
        }
        Some(net)
    }
}

/// A face with cuts round its corners. The corner `i` lies between the sides `i` and `i + 1`.
struct Cuts {
    face: Polygon,
    /// The share of a side that each of its corners takes.
    along: f64,
    /// How far a corner reaches towards the centre, as a share of the way.
    inwards: f64,
}

impl Cuts {
    fn new(face: Polygon, has_corners: bool, has_edges: bool, has_centres: bool) -> Self {
        let mut cuts = Self { face, along: 0.0, inwards: 0.0 };
        // How far the middle of a corner's two neighbours is on that way.
        let chord = 1.0 - (std::f64::consts::TAU / cuts.face.0.len() as f64).cos();
        let third = if chord > 1.0 { 0.25 } else { 1.0 / 3.0 };
        (cuts.along, cuts.inwards) = match (has_corners, has_edges, has_centres) {
            (false, true, false) => (0.0, 1.0),
            (true, false, false) => (0.5, 1.0),
            (true, false, true) => (0.5, chord / 2.0),
            _ => (third, 2.0 * third * chord),
        };
        cuts
    }

    fn vertex(&self, at: usize) -> Vector {
        self.face.0[at % self.face.0.len()]
    }

    fn on_side(&self, from: usize, to: usize) -> Vector {
        self.vertex(from) + (self.vertex(to) - self.vertex(from)) * self.along
    }

    fn inner(&self, at: usize) -> Vector {
        self.vertex(at) + (self.face.centre() - self.vertex(at)) * self.inwards
    }

    fn corner(&self, at: usize) -> Polygon {
        let [before, after] = [at + self.face.0.len() - 1, at + 1].map(|to| self.on_side(at, to));
        Polygon(vec![self.vertex(at), after, self.inner(at), before])
    }

    fn edge(&self, side: usize) -> Polygon {
        let (from, to) = (side + self.face.0.len() - 1, side);
        Polygon(vec![
            self.on_side(from, to),
            self.on_side(to, from),
            self.inner(to),
            self.inner(from),
        ])
    }

    fn centre(&self) -> Polygon {
        let point = |at| if self.along == 0.5 { self.on_side(at, at + 1) } else { self.inner(at) };
        Polygon((0..self.face.0.len()).map(point).collect())
    }
}

impl Puzzle {
    /// The declared net, or else the usual one of the puzzle's solid. Empty when there is neither.
    pub fn net(&self) -> Vec<Outline> {
        let declared = Some(self.declared_net()).filter(|net| !net.is_empty());
        declared.or_else(|| Fit::of(&self.layout)?.usual_net(&self.layout)).unwrap_or_default()
    }

    /// By face: the declared colours, or else the usual ones.
    pub fn painted_colours(&self) -> Vec<Colour> {
        let declared = Some(self.colours()).filter(|colours| !colours.is_empty());
        let usual = || {
            let Fit { solid, faces } = Fit::of(&self.layout)?;
            Some(faces.iter().map(|&face| solid.shape.colour(face)).collect())
        };
        declared
            .or_else(usual)
            .unwrap_or_else(|| (0..self.layout.faces().len()).map(Colour::nth).collect())
    }

    /// The net folded up, if each of its stickers lies on its own face of the solid's net.
    pub fn body(&self) -> Option<Body> {
        let Fit { solid, faces: numbers } = Fit::of(&self.layout)?;
        let unfolding = Unfolding::of(&solid);
        let face = |&number: &usize| {
            let shape = solid.outline(number);
            let flat = unfolding.flatten(number, &shape);
            Face { normal: solid.normals[number], shape, flat, stickers: Vec::new() }
        };
        let mut faces = Vec::from_iter(numbers.iter().map(face));
        let is_on = |corner: &Vector| solid.normals.iter().all(|own| own.dot(*corner) < 1.001);
        for Outline { sticker, corners } in Some(self.net()).filter(|net| !net.is_empty())? {
            let face = self.layout.face_of(sticker)?;
            let shape = Some(unfolding.lift(numbers[face], &corners));
            faces[face].stickers.push((sticker, shape.filter(|own| own.0.iter().all(is_on))?));
        }
        Some(Body { faces })
    }
}
