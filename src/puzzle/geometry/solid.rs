//! The five Platonic solids, each with its faces at distance 1 from its centre.

use super::space::{Frame, Polygon, Vector};
use crate::puzzle::model::Colour;

/// The table entry from which a [`Solid`] is computed.
pub struct SolidSpec {
    /// Its letter in a description.
    pub letter: &'static str,
    pub noun: &'static str,
    /// The names of the faces, in the order of a facelet string.
    faces: &'static str,
    colours: &'static str,
    rings: &'static [Ring],
    /// Each face of the net with those that hinge on it. The first stands upright.
    net: &'static str,
    /// The corners and edges, where custom has settled their order and spelling.
    customary_pieces: &'static str,
}

/// Faces whose centres are level.
struct Ring {
    /// The y coordinate of their normals.
    height: f64,
    /// How many degrees the first face lies to the right of the front.
    start: f64,
    /// The faces, going round to the right.
    names: &'static str,
}

const fn ring(height: f64, start: f64, names: &'static str) -> Ring {
    Ring { height, start, names }
}

impl SolidSpec {
    pub fn faces(&self) -> impl Iterator<Item = &'static str> {
        self.faces.split(' ')
    }

    pub fn colour(&self, face: usize) -> Colour {
        let colour = self.colours.split(' ').nth(face).and_then(|name| name.parse().ok());
        colour.expect("the table names a colour for each face")
    }
}

const THIRD: f64 = 1.0 / 3.0;
/// 1 / √5
const PENTAGON_RING: f64 = 0.447_213_595_499_957_9;
/// √((5 ± 2√5) / 15)
const TRIANGLE_RINGS: [f64; 2] = [0.794_654_472_291_766_1, 0.187_592_474_085_079_9];

/// The faces have Twizzle's names, but for the icosahedron's `t`, since a `c` marks a centre.
pub static SOLIDS: [SolidSpec; 5] = [
    SolidSpec {
        letter: "t",
        noun: "tetrahedron",
        faces: "f r l d",
        colours: "green blue red yellow",
        rings: &[ring(THIRD, 0.0, "f r l"), ring(-1.0, 0.0, "d")],
        net: "f:l,r,d",
        customary_pieces: "",
    },
    SolidSpec {
        letter: "c",
        noun: "cube",
        faces: "u r f d l b",
        colours: "white red green yellow orange blue",
        rings: &[ring(1.0, 0.0, "u"), ring(0.0, 0.0, "f r b l"), ring(-1.0, 0.0, "d")],
        net: "f:u,l,r,d r:b",
        customary_pieces: "urf ufl ulb ubr dfr dlf dbl drb ur uf ul ub dr df dl db fr fl bl br",
    },
    SolidSpec {
        letter: "o",
        noun: "octahedron",
        faces: "u f r l d b br bl",
        colours: "white green red purple yellow blue gray orange",
        rings: &[
            ring(1.0, 0.0, "u"),
            ring(THIRD, 60.0, "r b l"),
            ring(-THIRD, 0.0, "f br bl"),
            ring(-1.0, 0.0, "d"),
        ],
        net: "f:l,r,d r:br br:b b:u,bl",
        customary_pieces: "",
    },
    SolidSpec {
        letter: "d",
        noun: "dodecahedron",
        faces: "u f r l br bl fr fl dr dl b d",
        colours: "white green red purple blue yellow pink cream sky orange lime gray",
        rings: &[
            ring(1.0, 0.0, "u"),
            ring(PENTAGON_RING, 0.0, "f r br bl l"),
            ring(-PENTAGON_RING, 36.0, "fr dr b dl fl"),
            ring(-1.0, 0.0, "d"),
        ],
        net: "f:u,r,fr,fl,l r:dr dr:b b:br,bl,dl,d",
        customary_pieces: "",
    },
    SolidSpec {
        letter: "i",
        noun: "icosahedron",
        faces: "f r e g u l t i j q a h s m p n d b k o",
        colours: "white red green yellow orange blue purple gray pink cream lime sky brown teal \
            navy maroon olive magenta mint black",
        rings: &[
            ring(TRIANGLE_RINGS[0], 0.0, "f r e g u"),
            ring(TRIANGLE_RINGS[1], 0.0, "l t i j q"),
            ring(-TRIANGLE_RINGS[1], 36.0, "a h s m p"),
            ring(-TRIANGLE_RINGS[0], 36.0, "n d b k o"),
        ],
        net: "l:f,a a:n,t t:r,h h:d,i i:e,s s:b,j j:g,m m:k,q q:u,p p:o",
        customary_pieces: "",
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GripKind {
    Face,
    Edge,
    Vertex,
}

impl GripKind {
    /// Its letter in a description.
    pub fn letter(self) -> char {
        match self {
            Self::Face => 'f',
            Self::Edge => 'e',
            Self::Vertex => 'v',
        }
    }
}

/// A face, an edge or a vertex: something that the solid turns about.
#[derive(Clone)]
pub struct Grip {
    pub kind: GripKind,
    /// The faces that meet there, clockwise.
    pub faces: Vec<usize>,
    pub direction: Vector,
    /// How many turns about it make a full one.
    pub order: usize,
}

pub struct Solid {
    pub spec: &'static SolidSpec,
    pub names: Vec<&'static str>,
    pub normals: Vec<Vector>,
    /// For each face, the faces beside it, clockwise.
    pub neighbours: Vec<Vec<usize>>,
    /// Every face, edge and vertex. The faces come first, in their order.
    pub grips: Vec<Grip>,
}

impl Solid {
    pub fn new(spec: &'static SolidSpec) -> Self {
        let names = Vec::from_iter(spec.faces());
        let normals = vec![Vector::default(); names.len()];
        let mut solid = Self { spec, names, normals, neighbours: Vec::new(), grips: Vec::new() };
        for &Ring { height, start, names } in spec.rings {
            let radius = (1.0 - height * height).sqrt();
            let step = 360.0 / names.split(' ').count() as f64;
            for (name, index) in names.split(' ').zip(0..) {
                let (sine, cosine) = (start + step * f64::from(index)).to_radians().sin_cos();
                let face = solid.face(name);
                solid.normals[face] = Vector([radius * sine, height, radius * cosine]);
            }
        }
        solid.neighbours = solid.normals.iter().map(|&normal| solid.faces_around(normal)).collect();
        solid.grips = solid.find_grips();
        solid
    }

    pub fn face(&self, name: &str) -> usize {
        let face = self.names.iter().position(|face| *face == name);
        face.expect("the table names only its own faces")
    }

    /// The faces nearest to `direction`, clockwise from the lowest-numbered. A face that it points
    /// straight at is left out.
    fn faces_around(&self, direction: Vector) -> Vec<usize> {
        let nearness = |&face: &usize| self.normals[face].dot(direction);
        let others = (0..self.names.len()).filter(|&face| !self.normals[face].is_near(direction));
        let nearest = others.clone().map(|face| nearness(&face)).fold(-1.0, f64::max);
        let ring = Vec::from_iter(others.filter(|face| nearness(face) > nearest - 1e-6));
        let next =
            |face: usize| self.nearest_face(self.normals[face].rotated(direction, ring.len()));
        std::iter::successors(Some(ring[0]), |&face| Some(next(face))).take(ring.len()).collect()
    }

    /// The face that `point` lies on or under.
    pub fn nearest_face(&self, point: Vector) -> usize {
        let nearness = |face: usize| self.normals[face].dot(point);
        (0..self.names.len()).max_by(|&a, &b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0)
    }

    /// The corners of a face, clockwise.
    pub fn face_polygon(&self, face: usize) -> Polygon {
        let ring = &self.neighbours[face];
        let corner = |(&a, &b): (&usize, &usize)| {
            let [a, b, c] = [a, b, face].map(|face| self.normals[face]);
            (a.cross(b) + b.cross(c) + c.cross(a)) * a.dot(b.cross(c)).recip()
        };
        Polygon(ring.iter().zip(ring.iter().cycle().skip(1)).map(corner).collect())
    }

    /// The frame of a viewer who looks at `face`, with the face `above` straight above it.
    pub fn frame(&self, face: usize, above: usize) -> Frame {
        Frame::new(self.normals[face], self.normals[above])
    }

    fn find_grips(&self) -> Vec<Grip> {
        let mut meetings = Vec::from_iter((0..self.names.len()).map(|face| vec![face]));
        let parse =
            |name: &str| Vec::from_iter(name.split_inclusive(|_| true).map(|face| self.face(face)));
        meetings.extend(self.spec.customary_pieces.split_whitespace().map(parse));
        for face in (0..self.names.len()).filter(|_| self.spec.customary_pieces.is_empty()) {
            let corners = self.face_polygon(face).0.into_iter();
            let corners = corners.map(|corner| self.faces_around(corner.unit()));
            let edges = self.neighbours[face].iter().map(|&other| vec![face, other]);
            meetings.extend(corners.chain(edges).filter(|faces| faces.iter().min() == Some(&face)));
        }
        let grip = |faces: Vec<usize>| {
            let (kind, order) = match faces.len() {
                1 => (GripKind::Face, self.neighbours[0].len()),
                2 => (GripKind::Edge, 2),
                meeting => (GripKind::Vertex, meeting),
            };
            let direction = Vector::sum(faces.iter().map(|&face| self.normals[face])).unit();
            Grip { kind, faces, direction, order }
        };
        meetings.into_iter().map(grip).collect()
    }

    /// How far the solid reaches in the direction of a grip of this kind, and in the opposite one.
    pub fn extent(&self, kind: GripKind) -> [f64; 2] {
        let grip = self.grips.iter().find(|grip| grip.kind == kind).expect("a solid has each kind");
        let corners = (0..self.names.len()).flat_map(|face| self.face_polygon(face).0);
        let heights = Vec::from_iter(corners.map(|corner| corner.dot(grip.direction)));
        [1.0, -1.0].map(|sign| heights.iter().map(|height| height * sign).fold(0.0, f64::max))
    }

    /// For each face, where its points lie in the net, with y upwards.
    pub fn unfolded(&self) -> Vec<Flattening> {
        let hinges =
            Vec::from_iter(self.spec.net.split(' ').filter_map(|hinge| hinge.split_once(':')));
        let upright = Frame::new(self.normals[self.face(hinges[0].0)], Vector([0.0, 1.0, 0.0]));
        let mut flat = vec![Flattening { frame: upright, origin: [0.0; 2] }; self.names.len()];
        for (parent, children) in hinges {
            for child in children.split(',') {
                let [parent, child] = [parent, child].map(|name| self.face(name));
                flat[child] = flat[parent].across(self.normals[parent], self.normals[child]);
            }
        }
        flat
    }
}

/// How a face is laid flat.
#[derive(Clone, Copy)]
pub struct Flattening {
    frame: Frame,
    origin: [f64; 2],
}

impl Flattening {
    /// The position in the net of a point of the face.
    pub fn place(&self, point: Vector) -> [f64; 2] {
        let [x, y, _] = self.frame.coordinates(point);
        [self.origin[0] + x, self.origin[1] + y]
    }

    /// The point of the face at this position in the net: the inverse of `place`.
    pub fn lift(&self, [x, y]: [f64; 2]) -> Vector {
        self.frame.point([x - self.origin[0], y - self.origin[1], 1.0])
    }

    /// The flattening of a face that hinges on this one. `from` is this face's normal, and `to` is
    /// the other's.
    fn across(&self, from: Vector, to: Vector) -> Self {
        let hinge = from.cross(to);
        let up = Frame::new(from, hinge).carry(self.frame.up(), Frame::new(to, hinge));
        let unplaced = Self { frame: Frame::new(to, up), origin: [0.0; 2] };
        let shared = (from + to) * (1.0 + from.dot(to)).recip();
        let (wanted, found) = (self.place(shared), unplaced.place(shared));
        Self { origin: [0, 1].map(|axis| wanted[axis] - found[axis]), ..unplaced }
    }
}
