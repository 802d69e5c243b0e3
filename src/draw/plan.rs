//! Where a puzzle's places lie in a flat picture.

use indexmap::IndexMap;

use super::area::{Area, hull, polygon};
use super::rings;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Classes, Permutation, Point};
use crate::puzzle::geometry::{Polygon, Vector};
use crate::puzzle::{Layout, Piece, Puzzle, Role};

/// Up to this many numbered points stand in their own order, whatever their orbits.
const SHORT_ROW: usize = 32;
/// On more points than this, nobody will look for pieces.
const MOST_SORTED: usize = 2_000;

pub enum Plan {
    Net(Vec<Tile>),
    /// Tokens, whose neighbours are 1 apart.
    Rings(Vec<(Point, Vector)>),
    Shelves(Vec<Shelf>),
}

/// It shows the sticker that sits in `place`.
#[derive(Clone)]
pub struct Tile {
    pub place: Point,
    pub shape: Polygon,
}

/// A row of pieces.
pub struct Shelf {
    /// Empty if it is the only one.
    pub title: String,
    /// The places of each piece that are shown, side by side.
    pub pieces: Vec<Vec<Point>>,
}

impl Plan {
    pub fn of(puzzle: &Puzzle, budget: &Budget) -> Result<Self> {
        let layout = &puzzle.layout;
        budget.allocate::<[u8; 300]>(layout.degree())?;
        let net = puzzle.net().into_iter().map(|own| (own.sticker, polygon(&own.corners)));
        let net = tiles(layout, net);
        let area = Area::of(net.iter().map(|tile| &tile.shape));
        // A declared net may be one that cannot be drawn.
        let is_drawn = |tile: &Tile| tile.shape.width() > 1e-5 * (area.width() + area.height());
        if !net.is_empty() && net.iter().all(is_drawn) {
            return Ok(Self::Net(net));
        }

        if layout.pieces().is_empty()
            && let Some(tokens) = rings::find(layout.stickers(), &generators(puzzle))
        {
            return Ok(Self::Rings(tokens));
        }
        Self::shelves(puzzle, budget).map(Self::Shelves)
    }

    /// The plan that suits any puzzle.
    pub fn shelves(puzzle: &Puzzle, budget: &Budget) -> Result<Vec<Shelf>> {
        let layout = &puzzle.layout;
        let family = |(name, pieces): (&str, &[Piece])| Shelf {
            title: name.to_owned(),
            pieces: pieces.iter().map(|piece| shown_places(layout, piece)).collect(),
        };
        let mut shelves = Vec::from_iter(layout.families().map(family));
        let loose = layout.stickers().iter().copied().filter(|&own| layout.slot(own).is_none());
        shelves.extend(loose_shelves(
            loose.collect(),
            &Group::new(generators(puzzle)),
            layout,
            budget,
        )?);
        if let [only] = &mut shelves[..] {
            only.title.clear();
        }
        Ok(shelves)
    }
}

fn generators(puzzle: &Puzzle) -> Vec<Permutation> {
    puzzle.moves_of(Role::Generator).iter().map(|turn| turn.permutation.clone()).collect()
}

/// A tile for each sticker. A centre whose twists show is one tile, in the place of its first.
pub fn tiles(layout: &Layout, shapes: impl IntoIterator<Item = (Point, Polygon)>) -> Vec<Tile> {
    let (mut tiles, mut centres) = (Vec::new(), IndexMap::<Point, Vec<Vector>>::new());
    for (place, shape) in shapes {
        match layout.slot(place).filter(|(piece, _)| piece.is_centre() && piece.faces.len() > 1) {
            Some((piece, _)) => centres.entry(piece.stickers[0]).or_default().extend(shape.0),
            None => tiles.push(Tile { place, shape }),
        }
    }
    tiles.extend(centres.into_iter().map(|(place, corners)| Tile { place, shape: hull(corners) }));
    tiles
}

/// One label tells all about a named piece, unless its stickers have colours or keep no order.
fn shown_places(layout: &Layout, piece: &Piece) -> Vec<Point> {
    let is_one = piece.is_centre() || piece.faces.is_empty() && layout.is_cyclic(piece);
    let count = if layout.is_named() && is_one { 1 } else { piece.stickers.len() };
    piece.stickers[..count].to_vec()
}

/// Numbered points that are on no declared piece: a shelf for each orbit, with those that move
/// together side by side.
fn loose_shelves(
    points: Vec<Point>,
    group: &Group,
    layout: &Layout,
    budget: &Budget,
) -> Result<Vec<Shelf>> {
    let row = |title: &str, points: &[Point]| {
        let pieces = Vec::from_iter(points.iter().map(|&point| vec![point]));
        (!pieces.is_empty()).then(|| Shelf { title: title.to_owned(), pieces })
    };
    if !layout.pieces().is_empty() || !(SHORT_ROW + 1..=MOST_SORTED).contains(&points.len()) {
        return Ok(row("others", &points).into_iter().collect());
    }
    let mut pieces = group.pieces(budget)?;
    pieces.sort();
    let mut orbits = Classes::new(layout.degree());
    group.generators().iter().for_each(|generator| orbits.follow(generator));
    pieces.iter().for_each(|piece| piece.iter().for_each(|&own| _ = orbits.join(piece[0], own)));
    let mut shelves = IndexMap::<_, Vec<_>>::new();
    for piece in pieces {
        let shelf = shelves.entry(orbits.least(piece[0])).or_default();
        // Many points that move together are a ring, and no piece.
        match piece.len() {
            ..=6 => shelf.push(piece),
            _ => shelf.extend(piece.iter().map(|&point| vec![point])),
        }
    }
    let shelf = |(first, pieces)| Shelf { title: format!("with {first}"), pieces };
    let moved = group.moved();
    let fixed = Vec::from_iter(points.into_iter().filter(|own| moved.binary_search(own).is_err()));
    Ok(shelves.into_iter().map(shelf).chain(row("fixed", &fixed)).collect())
}
