//! Working out from a move's permutation how it turns a solid: about which axis, between which
//! planes, and how far.

use std::f64::consts::PI;

use indexmap::IndexMap;

use crate::perm::{Permutation, Point};
use crate::puzzle::geometry::{Polygon, Vector};

/// Lengths and angles that differ by less than this are equal. Nets are rounded to a millionth.
const TOLERANCE: f64 = 1e-3;
/// How far the tiles of one slab may reach into the next. A net that was drawn by eye does so a little,
/// and one with curved cuts, such as the Ivy Cube's, too much to be turned in slabs.
const MAX_OVERLAP: f64 = 0.35;

/// Parallel planes cut the solid into slabs, each of which turns about `axis` by its own angle.
pub struct Motion {
    pub axis: Vector,
    /// The heights of the planes along the axis, ascending.
    pub cuts: Vec<f64>,
    /// For each slab, in radians, anticlockwise as seen from the tip of the axis.
    pub angles: Vec<f64>,
}

/// The places of a puzzle in space.
#[derive(Default)]
pub struct Surface {
    /// Each place's tile, with the centre of that.
    pub(super) tiles: IndexMap<Point, (Polygon, Vector)>,
    /// The unit vectors that a move may turn about.
    pub axes: Vec<Vector>,
}

/// How a move turns one tile.
struct Sample<'a> {
    height: f64,
    angle: f64,
    shape: &'a Polygon,
}

impl Surface {
    pub fn add_tile(&mut self, place: Point, shape: &Polygon) {
        self.tiles.insert(place, (shape.clone(), shape.centre()));
    }

    /// There is none if `turn` is no turn of layers, as a reflection or a whole maneuver is not.
    pub fn motion(&self, turn: &Permutation) -> Option<Motion> {
        // The mean of the tiles that move lies on the axis, unless it is the centre of the solid.
        let bulk = Vector::sum(turn.moved().filter_map(|place| Some(self.tiles.get(&place)?.1)));
        let through_bulk = (bulk.length() > TOLERANCE).then(|| bulk.unit());
        let outwards = |axis: Vector| if axis.dot(bulk) < -TOLERANCE { axis * -1.0 } else { axis };
        self.axes
            .iter()
            .copied()
            .chain(through_bulk)
            .find_map(|axis| self.about(outwards(axis), turn))
    }

    fn about(&self, axis: Vector, turn: &Permutation) -> Option<Motion> {
        let mut samples = Vec::new();
        for (&place, (shape, from)) in &self.tiles {
            let (to, height) = (self.tiles.get(&turn.image(place))?.1, from.dot(axis));
            let [from, to] = [*from, to].map(|centre| centre - axis * height);
            if to.dot(axis).abs() + (from.length() - to.length()).abs() > TOLERANCE {
                return None;
            }
            // A tile on the axis tells nothing, and goes with the slab that it is in.
            if from.length() > TOLERANCE {
                let angle = from.cross(to).dot(axis).atan2(from.dot(to));
                // A half turn is made clockwise.
                samples.push(Sample {
                    height,
                    angle: if angle > PI - TOLERANCE { -PI } else { angle },
                    shape,
                });
            }
        }
        samples.sort_by(|a, b| a.height.total_cmp(&b.height));
        let slabs =
            Vec::from_iter(samples.chunk_by(|a, b| (a.angle - b.angle).abs() < 10.0 * TOLERANCE));
        let cuts = slabs
            .windows(2)
            .map(|pair| cut_between(pair[0], pair[1], axis))
            .collect::<Option<_>>()?;
        let angles = Vec::from_iter(slabs.iter().map(|slab| slab[0].angle));
        angles.iter().any(|angle| angle.abs() > TOLERANCE).then_some(Motion { axis, cuts, angles })
    }
}

/// The height of the plane between two slabs, if their tiles are apart. It runs along the edge of the
/// one that turns, since a puzzle may have a gap there, where it has no pieces.
fn cut_between(lower: &[Sample], upper: &[Sample], axis: Vector) -> Option<f64> {
    let (floor, ceiling) = (lower.last()?.height + TOLERANCE, upper.first()?.height - TOLERANCE);
    let edge = |slab: &[Sample], furthest: fn(f64, f64) -> f64| {
        slab.iter()
            .flat_map(|sample| &sample.shape.0)
            .map(|corner| corner.dot(axis))
            .reduce(furthest)
    };
    let (top_of_lower, bottom_of_upper) = (edge(lower, f64::max)?, edge(upper, f64::min)?);
    let height = if upper[0].angle.abs() > TOLERANCE { bottom_of_upper } else { top_of_lower };
    (floor < ceiling && top_of_lower - bottom_of_upper < MAX_OVERLAP)
        .then(|| height.clamp(floor, ceiling))
}
