//! Arrows for a permutation's cycles, and marks for its twists.

use rustc_hash::FxHashMap;

use super::drawing::{Drawing, pair};
use super::scene::{STICKER, Scene, Style};
use crate::base::{Budget, Result};
use crate::draw::area::{Area, at};
use crate::draw::plan::Tile;
use crate::perm::{Permutation, Point};
use crate::puzzle::Layout;
use crate::puzzle::geometry::Vector;

/// The places that one sticker passes, up to its return to the first piece, and that piece's twist.
pub struct Trail {
    pub places: Vec<Point>,
    /// As a share of a full turn clockwise.
    pub twist: f64,
}

/// The tile that stands for each sticker: its own, or else one of its piece.
struct Anchors<'a>(FxHashMap<Point, &'a Tile>);

impl<'a> Anchors<'a> {
    fn of(scene: &'a Scene, layout: &Layout) -> Self {
        let of_pieces = scene
            .tiles
            .iter()
            .flat_map(|tile| layout.whole_place(tile.place).map(move |own| (own, tile)));
        Self(of_pieces.chain(scene.tiles.iter().map(|tile| (tile.place, tile))).collect())
    }

    fn steps(&self, places: &[Point]) -> impl Iterator<Item = (&'a Tile, &'a Tile)> {
        places.windows(2).filter_map(|step| Some((*self.0.get(&step[0])?, *self.0.get(&step[1])?)))
    }

    fn length(&self, trail: &Trail) -> f64 {
        let length =
            |(from, to): (&Tile, &Tile)| (from.shape.centre() - to.shape.centre()).length();
        self.steps(&trail.places).map(length).sum()
    }
}

/// A trail for each cycle, by the sticker whose arrows are shortest.
pub fn trails(scene: &Scene, layout: &Layout, permutation: &Permutation) -> Vec<Trail> {
    if !layout.is_named() || !layout.follows_one_sticker(permutation) {
        let closed =
            |cycle: Vec<Point>| Trail { places: [&cycle[..], &cycle[..1]].concat(), twist: 0.0 };
        return permutation.cycles().into_iter().map(closed).collect();
    }
    let (anchors, mut trails) = (Anchors::of(scene, layout), Vec::new());
    let mut is_seen = vec![false; layout.degree()];
    for piece in layout.pieces() {
        if is_seen[piece.stickers[0] as usize]
            || permutation.image(piece.stickers[0]) == piece.stickers[0]
        {
            continue;
        }
        let trail = |(start, &sticker): (usize, &Point)| {
            let mut places = vec![sticker];
            loop {
                places.push(permutation.image(places[places.len() - 1]));
                if let Some(end) = piece.stickers.iter().position(|own| Some(own) == places.last())
                {
                    let size = piece.stickers.len();
                    return Trail {
                        places,
                        twist: ((end + size - start) % size) as f64 / size as f64,
                    };
                }
            }
        };
        let all = piece.stickers.iter().enumerate().take(6).map(trail);
        // The first is the one that the printed cycle follows.
        let cost = |own: &Trail| {
            anchors.length(own) * if own.places[0] == piece.stickers[0] { 0.6 } else { 1.0 }
        };
        let best = all.min_by_key(|own| cost(own) as u64).expect("a piece has a sticker");
        best.places
            .iter()
            .flat_map(|&own| layout.whole_place(own))
            .for_each(|own| is_seen[own as usize] = true);
        trails.push(best);
    }
    trails
}

/// A line, with the heads that are filled in.
struct Stroke {
    class: &'static str,
    line: String,
    heads: String,
    reach: Vec<Vector>,
}

struct Pen {
    thickness: f64,
    style: Style,
    bow: f64,
    /// How far from the middle of a sticker an arrow stops, as a share of its width.
    clearance: f64,
    /// The place with the mark of a twist, at which arrows stop short.
    marked: Option<Point>,
}

pub fn draw(
    drawing: &mut Drawing,
    scene: &Scene,
    layout: &Layout,
    trails: &[Trail],
    budget: &Budget,
) -> Result<()> {
    let thickness = (drawing.area.width() / 400.0).max(2.5);
    let anchors = Anchors::of(scene, layout);
    // Without faces, stickers have labels.
    let clearance = if layout.faces().is_empty() { 0.3 } else { 0.14 };
    let mut strokes = Vec::new();
    for Trail { places, twist } in trails {
        // A box has a label that tells its twist.
        let is_marked = *twist > 0.0 && scene.style == Style::Stickers;
        let landing = anchors.0.get(&places[places.len() - 1]).filter(|_| is_marked);
        let pen = Pen {
            thickness,
            style: scene.style,
            bow: scene.bow,
            clearance,
            marked: landing.map(|tile| tile.place),
        };
        let steps =
            Vec::from_iter(anchors.steps(places).filter(|(from, to)| from.place != to.place));
        // Arrows bow away from the middle of their cycle, and on a ring towards the ring's.
        let middle = match scene.style {
            Style::Tokens => drawing.area.centre(),
            _ => {
                Vector::sum(steps.iter().map(|(from, _)| from.shape.centre()))
                    * (steps.len() as f64).recip()
            }
        };
        match steps[..] {
            _ if places.len() == 2 => {}
            [(a, b), (c, d)] if (a.place, b.place) == (d.place, c.place) => {
                strokes.push(pen.arrow([a, b], middle, true))
            }
            _ => {
                strokes.extend(steps.iter().map(|&(from, to)| pen.arrow([from, to], middle, false)))
            }
        }
        strokes.extend(landing.map(|tile| pen.twist(tile, *twist)));
    }
    // A white edge shows each stroke on any colour, and where it crosses another.
    let inks = |is_filled: bool, width: f64| {
        [("#fff", 0.9), ("#111", 0.0)].map(|(colour, edge)| {
            let (fill, width) =
                (if is_filled { colour } else { "none" }, (width + edge) * thickness);
            format!(r#" fill="{fill}" stroke="{colour}" stroke-width="{width:.1}""#)
        })
    };
    for Stroke { class, line, reach, .. } in &strokes {
        budget.spend(3000)?;
        drawing.group(&format!(r#" class="{class}""#), |drawing| {
            inks(false, 1.0).iter().for_each(|ink| drawing.path(line, reach.clone(), ink));
        });
    }
    // The heads come last, so that no line hides one.
    let heads = String::from_iter(strokes.iter().map(|stroke| &stroke.heads[..]));
    inks(true, 0.1).iter().for_each(|ink| drawing.path(&heads, None, ink));
    Ok(())
}

impl Pen {
    /// A triangle with its point at `tip`, and where the line that leads to it stops.
    fn head(&self, tip: Vector, from: Vector, size: f64) -> (String, Vector) {
        let back = (from - tip).unit() * (size * self.thickness);
        let side = at(back.0[1], -back.0[0]) * 0.45;
        let [left, right] = [tip + back + side, tip + back - side].map(pair);
        (format!("M{}L{left}L{right}Z", pair(tip)), tip + back * 0.8)
    }

    fn arrow(&self, [from, to]: [&Tile; 2], middle: Vector, is_double: bool) -> Stroke {
        let (a, b) = (from.shape.centre(), to.shape.centre());
        let along = b - a;
        let (halfway, left) = (a + along * 0.5, at(along.0[1], -along.0[0]).unit());
        let away = if left.dot(halfway - middle) < -1.0 { left * -1.0 } else { left };
        let bow = self.bow * along.length();
        let control = halfway
            + match self.style {
                Style::Stickers => away * bow,
                // An arrow between neighbours needs room for its heads, and must clear the row.
                Style::Tokens if is_double => away * -(1.5 * STICKER - bow).max(0.0),
                Style::Tokens => away * -bow,
                Style::Boxes => left * (1.2 * STICKER + 0.6 * bow),
            };
        let end = |tile: &Tile, centre: Vector| match self.style {
            Style::Stickers => {
                let clear = if self.marked == Some(tile.place) { 0.48 } else { self.clearance };
                centre + (control - centre).unit() * (clear * tile.shape.width())
            }
            Style::Tokens => centre + (control - centre).unit() * (STICKER / 2.0),
            Style::Boxes => {
                let Vector([x, y, _]) = (control - centre).unit();
                let area = Area::of([&tile.shape]);
                centre + at(x * area.width() * 0.25, y.signum() * area.height() * 0.45)
            }
        };
        let (mut start, (mut heads, stop)) = (end(from, a), self.head(end(to, b), control, 4.0));
        if is_double {
            let (head, stop) = self.head(start, control, 4.0);
            (start, heads) = (stop, heads + &head);
        }
        let line = format!("M{}Q{} {}", pair(start), pair(control), pair(stop));
        let middle = (start + stop) * 0.25 + control * 0.5;
        Stroke { class: "arrow", line, heads, reach: vec![start, middle, stop] }
    }

    /// Most of a circle, with a head for each way that the piece may be said to turn.
    fn twist(&self, tile: &Tile, twist: f64) -> Stroke {
        let (centre, radius) =
            (tile.shape.centre(), (0.3 * tile.shape.width()).max(3.0 * self.thickness));
        let point = |degrees: f64| {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            centre + at(sine, -cosine) * radius
        };
        let head = |way: f64| self.head(point(way * 170.0), point(way * 115.0), 3.0).0;
        let ways = [(1.0, twist <= 0.5), (-1.0, twist >= 0.5)];
        let heads =
            ways.into_iter().filter(|&(_, is_drawn)| is_drawn).map(|(way, _)| head(way)).collect();
        let line = format!(
            "M{}A{radius:.1},{radius:.1} 0 1 1 {}",
            pair(point(-130.0)),
            pair(point(130.0))
        );
        Stroke { class: "twist", line, heads, reach: Vec::new() }
    }
}
