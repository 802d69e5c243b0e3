//! All that is worked out once for a puzzle: its loose families, and the patches that move only those.

use std::ops::Range;

use super::board::{Board, Family, Place, Shift};
use super::commutators::layers;
use super::discovery::find_patches;
use super::parity::Parities;
use super::patch::{Patch, PatchIndex, PatchSet, Trail, exposed};
use super::three_cycles::ThreeCycles;
use crate::base::wording::{counted, with_commas};
use crate::base::{Budget, Result};
use crate::perm::Point;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::Turn;

pub struct Kit {
    pub board: Board,
    pub loose: Vec<LooseFamily>,
    pub parities: Parities,
    /// They include the layers that move only loose pieces.
    pub patches: Vec<Patch>,
    /// Each patch is listed under the trails that would cancel half of it, or one step less.
    pub nearly_free: PatchIndex,
    /// By generator and then by power, what it does to the loose pieces.
    pub shifts: Vec<Vec<Vec<Shift>>>,
    /// By colour, the error that a place counts for if it lacks that colour.
    pub weights: Vec<u16>,
    /// The fewest pieces that a loose layer moves, or 0 if there is none.
    pub layer_size: usize,
}

pub struct LooseFamily {
    pub places: Range<usize>,
    /// All of its stickers, as points of the problem.
    pub points: Vec<Point>,
    has_alike_pieces: bool,
    pub cycles: ThreeCycles,
    /// By generator.
    pub is_moved_by: Vec<bool>,
    /// The small patches that move no earlier family, each under the steps that it would cancel first.
    pub patches: PatchIndex,
}

impl Kit {
    /// There is none if no family is loose.
    pub fn new(board: Board, budget: &Budget) -> Result<Option<Self>> {
        let (alphabet, layers) = (&board.alphabet, layers(&board, budget)?);
        let singles = alphabet.single_turns(budget)?;
        let turns = Vec::from_iter(singles.iter().filter(|it| it.cost == 1).map(|it| it.word[0]));
        let found = find_patches(&board, &layers, &turns, budget)?;
        let mut loose = loose_families(&board, &found, &turns, budget)?;
        if loose.is_empty() {
            return Ok(None);
        }
        let mut loose_numbers = vec![None; board.size()];
        for (number, family) in loose.iter().enumerate() {
            loose_numbers[family.places.clone()].fill(Some(number));
        }
        let is_loose = |place: Place| loose_numbers[usize::from(place)].is_some();
        let found = found.into_iter().filter(|(_, shifts)| shifts.iter().all(|it| is_loose(it.0)));
        let mut patches =
            Vec::from_iter(found.map(|(word, shifts)| Patch::new(alphabet, word, shifts, 0)));
        // Patches that are tried one after another then lie together in memory.
        patches.sort_by_cached_key(|patch| (patch.word[0], patch.shifts.iter().min().copied()));
        index_by_family(&mut loose, &loose_numbers, &patches, &board, budget)?;

        let layers = layers.into_iter().filter(|layer| layer.places.iter().all(|&at| is_loose(at)));
        let layers = Vec::from_iter(layers);
        let layer_size = layers.iter().map(|layer| layer.places.len()).min().unwrap_or(0);
        let layers = Vec::from_iter(layers.into_iter().flat_map(|layer| layer.powers));
        let distinct = loose.iter().filter(|family| !family.has_alike_pieces);
        let parities = Parities::new(
            distinct.map(|it| it.places.clone()).collect(),
            &layers,
            alphabet,
            budget,
        )?;
        for word in layers {
            let shifts = board.shifts(&word, board.all_places()).collect();
            let odd = parities.of(&alphabet.effect(&word, budget)?);
            patches.extend(odd.map(|odd| Patch::new(alphabet, word, shifts, odd)));
        }
        let powers = |(generator, &order): (usize, &i64)| {
            let places = || board.all_places().filter(|&place| is_loose(place));
            (0..order)
                .map(|power| board.shifts(&[Turn { generator, power }], places()).collect())
                .collect()
        };
        budget.log(|| {
            let (families, patches) =
                (counted(loose.len(), "loose orbit"), with_commas(patches.len()));
            format!("insertions: {families}, and {patches} short words that move nothing else")
        });
        Ok(Some(Self {
            nearly_free: index_nearly_free(&patches, &board, budget)?,
            shifts: alphabet.orders.iter().enumerate().map(powers).collect(),
            weights: weights(&board, &loose),
            board,
            loose,
            parities,
            patches,
            layer_size,
        }))
    }

    /// About how many loose pieces `turn` moves.
    pub fn turn_size(&self, turn: Turn) -> usize {
        self.shifts[turn.generator].last().map_or(0, Vec::len)
    }

    /// The mean cost of a 3-cycle, which sets the scale for what a wrong piece costs.
    pub fn cycle_cost(&self) -> f64 {
        self.loose.iter().map(|family| family.cycles.mean_cost).sum::<f64>()
            / self.loose.len() as f64
    }
}

/// The families of which `patches` and set-ups by `turns` give every 3-cycle.
fn loose_families(
    board: &Board,
    patches: &PatchSet,
    turns: &[Turn],
    budget: &Budget,
) -> Result<Vec<LooseFamily>> {
    let mut three_cycles = vec![Vec::new(); board.families.len()];
    for (word, shifts) in patches.iter().filter(|(_, shifts)| shifts.len() == 3) {
        if let Some(family) = board.family_of(shifts[0].0) {
            three_cycles[family].push((word, shifts));
        }
    }
    let loose = |(family, patches): (&Family, Vec<_>)| {
        Ok(ThreeCycles::new((board, family), &patches, turns, budget)?.map(|cycles| LooseFamily {
            places: family.places.clone(),
            points: family.points.clone(),
            has_alike_pieces: family.has_alike_pieces,
            cycles,
            is_moved_by: board
                .alphabet
                .generators
                .iter()
                .map(|it| family.is_moved_by(it))
                .collect(),
            patches: PatchIndex::new(Vec::new()),
        }))
    };
    Ok(budget
        .in_parallel(board.families.iter().zip(three_cycles), loose)?
        .into_iter()
        .flatten()
        .collect())
}

/// Fills in [`LooseFamily::patches`]. `loose_numbers` gives each place's index in `loose`.
fn index_by_family(
    loose: &mut [LooseFamily],
    loose_numbers: &[Option<usize>],
    patches: &[Patch],
    board: &Board,
    budget: &Budget,
) -> Result<()> {
    let mut entries = vec![Vec::new(); loose.len()];
    for (patch, number) in patches.iter().zip(0..) {
        budget.spend(200)?;
        let first =
            patch.shifts.iter().filter_map(|shift| loose_numbers[usize::from(shift.0)]).min();
        if let Some(first) = first.filter(|_| patch.shifts.len() <= FINISHING_MAX_SHIFTS) {
            let trail = |turn| Trail::cancelled_by(&board.alphabet, &[turn], 1);
            entries[first]
                .extend(exposed(&board.alphabet, patch.word.iter()).map(|it| (trail(it), number)));
        }
    }
    loose
        .iter_mut()
        .zip(entries)
        .for_each(|(family, entries)| family.patches = PatchIndex::new(entries));
    Ok(())
}

fn index_nearly_free(patches: &[Patch], board: &Board, budget: &Budget) -> Result<PatchIndex> {
    let mut entries = Vec::new();
    for (patch, number) in patches.iter().zip(0..) {
        budget.allocate::<u8>(300)?;
        let half = (patch.cost.div_ceil(2) as usize).min(Trail::MAX_STEPS);
        let trail = |steps| Trail::cancelled_by(&board.alphabet, &patch.word, steps);
        entries.extend([half - 1, half].map(|steps| (trail(steps), number)));
    }
    Ok(PatchIndex::new(entries))
}

/// A piece with a colour of its own is dearer to place. Weighing it more also means that some 3-cycle always
/// lowers the error, even where two such pieces are exchanged and only others look alike.
fn weights(board: &Board, loose: &[LooseFamily]) -> Vec<u16> {
    let mut weights = vec![0; board.colours.len()];
    for &colour in loose.iter().flat_map(|family| &board.colours[family.places.clone()]) {
        let weight = &mut weights[usize::from(colour)];
        *weight = if *weight == 0 { 3 } else { 2 };
    }
    weights
}
