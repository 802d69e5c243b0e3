//! The solid of a puzzle like Square-1, whose shape changes as it turns.
//!
//! It is recognised by its net: two discs of wedges, which are the top from above and the bottom from
//! below. Each wedge, or each block of glued ones, becomes a prism that the player carries from place
//! to place. One more piece that the slice flips is the equator.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::layers::Surface;
use super::{corners, point};
use crate::draw::palette::Palette;
use crate::draw::plane::{distance_to_segment, hull, polygon, xy};
use crate::perm::Point;
use crate::puzzle::geometry::{Frame, Polygon, Vector};
use crate::puzzle::{Colour, Role};

const UP: Vector = Vector([0.0, 1.0, 0.0]);
const FEWEST_WEDGES: usize = 6;
/// Half of the equator's thickness, where the whole puzzle reaches from -1 to 1.
const EQUATOR: f64 = 0.24;

pub struct Wedges {
    pub surface: Surface,
    /// For each place that a prism can be at, the directions that its own axes then have.
    poses: IndexMap<Point, Frame>,
    prisms: Vec<Prism>,
}

/// A wedge at home, as seen from above, with z downwards.
struct Wedge {
    place: Point,
    /// 1 in the top layer, and -1 in the bottom one.
    side: f64,
    colour: Colour,
    wall: [Vector; 2],
    wall_colour: Colour,
}

struct Prism {
    /// The sticker that it moves with, unless it is fixed.
    sticker: Option<Point>,
    /// In space, at home. A face without a colour is bare plastic.
    faces: Vec<(Polygon, Option<Colour>)>,
}

fn raised(Vector([x, z, _]): Vector, height: f64) -> Vector {
    Vector([x, height, z])
}

impl Wedges {
    pub fn of(palette: &Palette) -> Option<Self> {
        let (wedges, puzzle) = (find(palette)?, palette.puzzle);
        let (mut surface, mut poses) = (Surface::default(), IndexMap::new());
        surface.axes.push(UP);
        let mut blocks = IndexMap::<_, Vec<&Wedge>>::new();
        for wedge in &wedges {
            // The places are all alike, whatever the shapes of the wedges that start there.
            let [from, to] = wedge.wall.map(Vector::unit);
            let [inner, outer] = [EQUATOR, 1.0].map(|height| height * wedge.side);
            surface.add_tile(wedge.place, &wall([from, to], inner, outer));
            poses.insert(wedge.place, Frame::new(raised(from + to, 0.0).unit(), UP * wedge.side));
            blocks.entry(palette.block(wedge.place).ok_or(wedge.place)).or_default().push(wedge);
        }
        let mut prisms = Vec::from_iter(blocks.values().map(|block| {
            let Wedge { place, side, colour, .. } = *block[0];
            Prism::new(Some(place), block, [EQUATOR * side, side], Some(colour))
        }));
        let slice = puzzle.moves_of(Role::Generator).into_iter().find_map(|turn| {
            let axis = surface.motion(&turn.permutation)?.axis;
            let is_flipped =
                |&place: &Point| !poses.contains_key(&puzzle.layout.first_sticker(place));
            let flipped =
                turn.permutation.moved().find(is_flipped).filter(|_| axis.dot(UP).abs() < 0.5)?;
            Some((axis, flipped, turn.permutation.image(flipped)))
        });
        let (axis, middle, flipped) = slice?;
        poses.extend([(middle, Frame::new(axis, UP)), (flipped, Frame::new(axis, UP * -1.0))]);
        // The equator starts with the shape and the colours of the top.
        let top = wedges.iter().filter(|wedge| wedge.side > 0.0);
        let (sliced, fixed): (Vec<_>, _) =
            top.partition(|wedge| raised(wedge.wall[0] + wedge.wall[1], 0.0).dot(axis) > 0.0);
        prisms.extend(
            [(Some(middle), sliced), (None, fixed)]
                .map(|(sticker, half)| Prism::new(sticker, &half, [-EQUATOR, EQUATOR], None)),
        );
        Some(Self { surface, poses, prisms })
    }

    /// Each prism is given in the frame of its place.
    pub fn json(&self) -> Json {
        let prism = |Prism { sticker, faces }: &Prism| {
            let local = |corner| {
                sticker.map_or(corner, |home| Vector(self.poses[&home].coordinates(corner)))
            };
            let face = |(shape, colour): &(Polygon, Option<Colour>)| json!({ "corners": corners(&shape.map(local)), "fill": colour.map(Colour::code) });
            json!({ "sticker": sticker, "faces": Json::from_iter(faces.iter().map(face)) })
        };
        let pose = |(place, frame): (&Point, &Frame)| {
            let axes =
                [[1.0, 0.0, 0.0], UP.0, [0.0, 0.0, 1.0]].map(|axis| point(frame.point(axis)));
            (place.to_string(), json!(axes))
        };
        json!({
            "kind": "prisms",
            "eye": [0.55, 0.5, 0.8],
            "poses": Json::from_iter(self.poses.iter().map(pose)),
            "prisms": Json::from_iter(self.prisms.iter().map(prism)),
        })
    }
}

fn wall([from, to]: [Vector; 2], low: f64, high: f64) -> Polygon {
    Polygon(vec![raised(from, low), raised(to, low), raised(to, high), raised(from, high)])
}

impl Prism {
    /// The prism over `wedges` between two heights. The face at the second height has the colour `cap`.
    fn new(
        sticker: Option<Point>,
        wedges: &[&Wedge],
        [low, high]: [f64; 2],
        cap: Option<Colour>,
    ) -> Self {
        // The ends of one straight wall must be in line exactly, and a net's numbers are rounded.
        let snapped = |end: Vector| Vector(end.0.map(|along| (along * 1e3).round() / 1e3 + 0.0));
        let plan = hull(
            wedges.iter().flat_map(|wedge| wedge.wall).map(snapped).chain([xy(0.0, 0.0)]).collect(),
        );
        let level = |height| plan.map(|corner| raised(corner, height));
        let walls = plan.sides().map(|(from, to)| {
            let lies_on = |wedge: &&&Wedge| {
                distance_to_segment((wedge.wall[0] + wedge.wall[1]) * 0.5, [from, to]) < 0.01
            };
            (
                wall([from, to], low, high),
                wedges.iter().find(lies_on).map(|wedge| wedge.wall_colour),
            )
        });
        Self { sticker, faces: walls.chain([(level(low), None), (level(high), cap)]).collect() }
    }
}

/// The wedges, if the first stickers of the net's pieces are sectors round exactly two points, and each
/// such piece has one more sticker, beyond the first.
fn find(palette: &Palette) -> Option<Vec<Wedge>> {
    let (layout, net) = (&palette.puzzle.layout, palette.puzzle.net());
    let mut by_corner = IndexMap::<_, Vec<Point>>::new();
    for tile in net.iter().filter(|tile| {
        layout.faces().is_empty() && layout.first_sticker(tile.sticker) == tile.sticker
    }) {
        for corner in &tile.corners {
            by_corner
                .entry(corner.map(|along| (along * 1e4).round() as i64))
                .or_default()
                .push(tile.sticker);
        }
    }
    by_corner.values_mut().for_each(Vec::dedup);
    by_corner.retain(|_, places| places.len() >= FEWEST_WEDGES);
    by_corner.sort_keys();
    let discs = <[_; 2]>::try_from(Vec::from_iter(by_corner)).ok()?;
    let mut wedges = Vec::new();
    for ((apex, places), side) in discs.into_iter().zip([1.0, -1.0]) {
        for place in places {
            let &[_, outer] = &layout.piece_of(place)?.stickers[..] else { return None };
            let outlines = palette
                .markings
                .outlines
                .iter()
                .filter(|outline| outline.stickers.contains(&outer));
            let shape = outlines
                .map(|outline| &outline.polygon)
                .chain(&net)
                .find(|shape| shape.sticker == outer)?;
            let from_apex =
                |Vector([x, y, _])| xy(x - apex[0] as f64 / 1e4, (y - apex[1] as f64 / 1e4) * side);
            let shape = polygon(&shape.corners).map(from_apex);
            // The wall is the side whose line passes furthest from the apex.
            let distance = |&(from, to): &(Vector, Vector)| {
                from.cross(to).length() / (to - from).length().max(1e-9)
            };
            let wall = shape.sides().max_by(|a, b| distance(a).total_cmp(&distance(b)))?.into();
            wedges.push(Wedge {
                place,
                side,
                colour: palette.colour(place),
                wall,
                wall_colour: palette.colour(outer),
            });
        }
    }
    let nearest = wedges
        .iter()
        .map(|wedge| distance_to_segment(xy(0.0, 0.0), wedge.wall))
        .reduce(f64::min)?;
    wedges.iter_mut().for_each(|wedge| wedge.wall = wedge.wall.map(|end| end * nearest.recip()));
    (nearest > 0.0).then_some(wedges)
}
