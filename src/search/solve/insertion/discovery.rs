//! Which patches are looked for: those that move the fewest pieces first, until there are enough.

use super::board::Board;
use super::collisions::collisions;
use super::commutators::{CommutatorSearch, Layer};
use super::patch::{PatchSet, add_with_cyclic_shifts};
use crate::base::{Budget, Result};
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::{Turn, Word};

/// Patches that twist nothing, and are even on each family whose pieces all differ. `turns` are those of cost 1.
pub fn find_patches(
    board: &Board,
    layers: &[Layer],
    turns: &[Turn],
    budget: &Budget,
) -> Result<PatchSet> {
    let small_turns =
        Vec::from_iter(turns.iter().filter(|turn| turn.power.abs() <= 2).map(|&turn| vec![turn]));
    let single_layers = layers.iter().filter(|layer| layer.is_single);
    let quarter_turns =
        Vec::from_iter(single_layers.flat_map(|layer| layer.powers.iter().take(2).cloned()));
    let (no_set_up, mut patches) = ([Word::new()], PatchSet::default());
    let mut add = |set_ups: &[Word], shared, powers, max_patches| {
        CommutatorSearch { board, layers, shared, powers, max_patches }.run(
            set_ups,
            &mut patches,
            budget,
        )
    };
    // Every family needs its share of the first two kinds, however many there are.
    add(&no_set_up, 1..=2, usize::MAX, usize::MAX)?;
    add(&quarter_turns, 1..=1, 2, usize::MAX)?;
    add(&no_set_up, 3..=MAX_SHARED_PLACES, usize::MAX, MAX_PATCHES)?;
    for shared in 1..=MAX_SHARED_WITH_SET_UP {
        add(&small_turns, shared..=shared, usize::MAX, MAX_PATCHES)?;
    }
    if board.size() <= COLLISION_MAX_PLACES && patches.len() < MAX_PATCHES {
        let max_words = COLLISION_WORK / board.families.len() / (board.size() + 200);
        let search = |family| collisions(board, family, max_words, budget);
        let mut found = budget.in_parallel(&board.families, search)?.concat();
        found.sort_by_key(|(word, shifts)| (shifts.len(), board.alphabet.cost(word)));
        for patch in found {
            if patches.len() < MAX_PATCHES {
                add_with_cyclic_shifts(&mut patches, patch, board, budget)?;
            }
        }
    }
    Ok(patches)
}
