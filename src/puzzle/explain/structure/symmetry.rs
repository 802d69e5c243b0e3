//! The rotations and mirrors of a puzzle that declares none, from the symmetries of its moves.

use crate::base::{Budget, Result};
use crate::group::Symmetry;
use crate::perm::{Permutation, Point};
use crate::puzzle::model::{Puzzle, Role};

/// Generators of the rotations and mirrors that the moves of `puzzle` show, beyond those that it has.
pub fn find(puzzle: &Puzzle, budget: &Budget) -> Result<Vec<(Role, Permutation)>> {
    let group = puzzle.permutation_group(&[Role::Generator]);
    let layout = &puzzle.layout;
    let mut found = group.move_symmetries(layout.degree(), budget)?;
    found.retain(|symmetry| {
        layout.torn_piece(&symmetry.on_points).is_none() && keeps_looks(puzzle, &symmetry.on_points)
    });
    let is_mirror = |symmetry: &Symmetry| {
        symmetry.reversals > 0 || layout.reflected_piece(&symmetry.on_points).is_some()
    };
    found.sort_by_cached_key(|symmetry| (is_mirror(symmetry), symmetry.rank()));
    let declared = [Role::Rotation, Role::Mirror].map(|role| puzzle.moves_of(role));
    let lacking =
        found.iter().filter(|symmetry| declared[usize::from(is_mirror(symmetry))].is_empty());
    let with_role = |symmetry: &Symmetry| {
        (
            if is_mirror(symmetry) { Role::Mirror } else { Role::Rotation },
            symmetry.on_points.clone(),
        )
    };
    Ok(Symmetry::generators(lacking, budget)?.into_iter().map(with_role).collect())
}

/// Whether `symmetry` takes stickers that look alike to stickers that look alike, on a puzzle with no
/// rules about single places.
fn keeps_looks(puzzle: &Puzzle, symmetry: &Permutation) -> bool {
    let class = |sticker: Point| puzzle.colour_class(symmetry.image(sticker));
    let keeps_classes = puzzle
        .layout
        .stickers()
        .iter()
        .all(|&sticker| class(sticker) == class(puzzle.colour_class(sticker)));
    keeps_classes && puzzle.bandaging().rules.is_empty()
}
