//! Puzzles from geometry: a Platonic solid, cut by planes across its faces, edges or vertices.
//!
//! `description` parses the solid and its cuts, `cutting` divides the surface into tiles, `pieces`
//! gathers those into pieces, and `turns` finds the moves. `folding` maps any puzzle's net onto its
//! solid, for pictures, or else `boxes` onto a box.
//! `grips` and `twizzle` know what Twizzle calls the parts and the moves, and
//! `named` its puzzles. A `cuboid` is not cut, but built from whole numbers.

mod boxes;
mod cuboid;
mod cutting;
mod description;
mod distance;
mod folding;
mod grips;
mod named;
mod pieces;
mod solid;
mod space;
mod turns;
mod twizzle;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::model::{Puzzle, PuzzleBuilder, Role};
use crate::base::{At, Budget, Diagnostic, Result, Span};
use crate::perm::{Point, UnionFind};
pub use cuboid::dimensions;
use cutting::Surface;
pub use description::{Description, describe_alike, normalised_description};
pub use folding::Body;
pub use grips::SolidMatch;
pub use named::named_description;
pub use solid::GripKind;
pub use space::{Frame, Polygon, Vector};
use turns::MoveBuilder;

/// The puzzle that `description` describes, and a warning if its cuts were taken to meet where they
/// nearly do. With `marked` no two pieces look alike, and the twists of the centres show.
pub fn cut(
    name: String,
    description: &Span,
    marked: bool,
    budget: &Budget,
) -> Result<(Rc<Puzzle>, Option<Diagnostic>)> {
    let _task = budget.task("cutting a solid");
    if let Some(dimensions) = dimensions(description.text()) {
        return Ok((cuboid::build(name, dimensions, marked, budget).at(description)?, None));
    }
    let cuts = Description::read(description)?;
    let (twizzle_description, twizzle) = (cuts.to_string(), twizzle::dialect(&cuts));
    let surface = Surface::cut(cuts, marked, budget).at(description)?;
    let net = pieces::net(&surface);
    let (layout, tiles) = pieces::lay_out(&surface, &net).at(description)?;
    budget.check()?;
    let mut puzzle = PuzzleBuilder::new(name, layout);
    MoveBuilder::new(&surface, &mut puzzle, &tiles, budget).add_moves().at(description)?;
    if !marked {
        merge_look_alikes(&mut puzzle);
    }
    budget.allocate::<[u8; 300]>(tiles.len())?;
    let mut facelets = puzzle.layout.stickers().to_vec();
    facelets.retain(|&sticker| puzzle.facelet_at(sticker) == sticker);
    facelets.sort_by_cached_key(|&sticker| {
        let is_on_facelet = |&other: &Point| puzzle.facelet_at(other) == sticker;
        let parts = puzzle.layout.place_stickers(sticker).filter(is_on_facelet);
        let corners = Vec::from_iter(parts.flat_map(|part| net[tiles[part as usize]].clone()));
        (puzzle.layout.face_of(sticker), pieces::reading_order(&corners))
    });
    budget.check()?;
    puzzle.add_facelets(&facelets)?;
    let colours = puzzle.face_colours();
    puzzle.set_colours(colours)?;
    puzzle.set_net(pieces::net_polygons(&net, &tiles));
    puzzle.set_twizzle_description(twizzle_description);
    if named_description(description.text()).is_some() {
        puzzle.set_twizzle_name(description.text().trim());
    }
    puzzle.set_dialect(twizzle.into());
    let warning = surface.lost_slivers.then(|| {
        Diagnostic::warning("some of these cuts nearly meet, and are taken to meet")
            .at(description)
            .hint("more digits, or a fraction, say so")
    });
    Ok((puzzle.freeze(), warning))
}

/// Makes pieces look alike if they have the same colours and the same shape, which is to say that a
/// rotation takes one to the other.
fn merge_look_alikes(puzzle: &mut PuzzleBuilder) {
    let layout = &puzzle.layout;
    let mut orbits = UnionFind::new(layout.degree());
    puzzle.moves_of(Role::Rotation).iter().for_each(|turn| orbits.join_cycles(&turn.permutation));
    let mut alike = FxHashMap::<_, Vec<Point>>::default();
    for piece in layout.pieces() {
        for &sticker in &piece.stickers {
            let appearance = (orbits.least(sticker), layout.face_of(sticker), &piece.faces);
            alike.entry(appearance).or_default().push(sticker);
        }
    }
    let classes = Vec::from_iter(alike.into_values());
    puzzle.merge_colour_classes(classes);
}
