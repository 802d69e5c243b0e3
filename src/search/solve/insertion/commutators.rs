//! Finding patches as commutators `[x, s y s']`.
//!
//! A commutator moves only the places that both of its halves move, and those that they bring there.
//! So if the halves share one place, it is a 3-cycle. That is tested on bit sets, without multiplying.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::board::{Board, Place};
use super::patch::{PatchSet, Shifts, add_with_cyclic_shifts};
use crate::base::{Budget, Result};
use crate::search::space::alphabet::{Turn, Word};

/// A generator, or two that turn a single layer between them, as `Rw R'` does.
pub struct Layer {
    /// Those of its powers 1, -1, 2 and -2 that differ, and that cost no more than the first.
    pub powers: Vec<Word>,
    pub places: Vec<Place>,
    /// Whether it is a generator that turns no smaller one with it.
    pub is_single: bool,
}

/// The generators, and the layers by which one of them exceeds another.
pub fn layers(board: &Board, budget: &Budget) -> Result<Vec<Layer>> {
    let alphabet = &board.alphabet;
    let layer = |turns: &[Turn]| {
        let power = |times: i64| {
            let powers = turns.iter().map(|turn| [Turn { power: times * turn.power, ..*turn }]);
            alphabet.joined(powers)
        };
        let is_cheap = |word: &Word| alphabet.cost(word) == alphabet.cost(&power(1));
        let powers =
            IndexSet::from([1, -1, 2, -2].map(power)).into_iter().filter(is_cheap).collect();
        let places = board.shifts(&power(1), board.all_places()).map(|(from, _)| from).collect();
        Layer { powers, places, is_single: false }
    };
    let turn = |generator, power| alphabet.turn(generator, power);
    let generators = 0..alphabet.generators.len();
    let mut layers = Vec::from_iter(generators.clone().map(|outer| layer(&[turn(outer, 1)])));
    for outer in generators.clone() {
        budget.spend(20 * generators.len())?;
        let is_within = |&(inner, power): &(usize, i64)| {
            let [part, whole] = [turn(inner, power), turn(outer, 1)].map(|it| board.images(it));
            let places = &layers[inner].places;
            (1..layers[outer].places.len()).contains(&places.len())
                && places.iter().all(|&at| part[usize::from(at)] == whole[usize::from(at)])
        };
        let parts = generators.clone().flat_map(|inner| [(inner, 1), (inner, -1)]);
        let largest = parts.filter(is_within).max_by_key(|&(inner, _)| layers[inner].places.len());
        layers[outer].is_single = largest.is_none();
        layers.extend(largest.map(|(inner, power)| layer(&[turn(outer, 1), turn(inner, -power)])));
    }
    layers.retain(|layer| !layer.places.is_empty());
    Ok(layers)
}

/// A search for `[x, s y s']`, where `x` and `y` are powers of layers and `s` is a set-up.
pub struct CommutatorSearch<'a> {
    pub board: &'a Board,
    pub layers: &'a [Layer],
    /// How many places the two halves may share.
    pub shared: RangeInclusive<usize>,
    /// How many of each layer's powers are tried.
    pub powers: usize,
    /// It stops once there are this many patches.
    pub max_patches: usize,
}

/// A bit for each place of the board.
struct PlaceSet(Vec<u64>);

impl PlaceSet {
    fn new(board: &Board, places: impl Iterator<Item = Place>) -> Self {
        let mut bits = vec![0; board.size().div_ceil(64)];
        places.for_each(|place| bits[usize::from(place / 64)] |= 1 << (place % 64));
        Self(bits)
    }

    fn contains(&self, place: Place) -> bool {
        self.0[usize::from(place / 64)] >> (place % 64) & 1 == 1
    }

    fn count_shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }
}

impl CommutatorSearch<'_> {
    pub fn run(&self, set_ups: &[Word], patches: &mut PatchSet, budget: &Budget) -> Result<()> {
        let (board, alphabet) = (self.board, &self.board.alphabet);
        let support = |layer: &Layer| PlaceSet::new(board, layer.places.iter().copied());
        let supports = Vec::from_iter(self.layers.iter().map(support));
        for set_up in set_ups {
            // A set-up that commutes with either layer gives only a conjugate of a shorter commutator.
            let is_moved = |layer: &Layer| {
                let commutes = |a: &Turn| {
                    layer.powers[0].iter().all(|b| alphabet.commute(a.generator, b.generator))
                };
                !set_up.iter().any(commutes)
            };
            let undone = alphabet.inverse(set_up);
            for y in self.layers.iter().filter(|y| is_moved(y)) {
                if patches.len() >= self.max_patches {
                    return Ok(());
                }
                budget.spend(self.layers.len() * board.size() / 32)?;
                let moved =
                    PlaceSet::new(board, y.places.iter().map(|&at| board.image(at, &undone)));
                let conjugate = |power| alphabet.joined([set_up, power, &undone]);
                let conjugates = Vec::from_iter(y.powers.iter().take(self.powers).map(conjugate));
                for (x, support) in self.layers.iter().zip(&supports) {
                    if self.shared.contains(&support.count_shared(&moved)) && is_moved(x) {
                        let shared = Vec::from_iter(
                            x.places.iter().copied().filter(|&at| moved.contains(at)),
                        );
                        self.add_all(x, &conjugates, &shared, patches, budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the commutator of each power of `x` with each of `conjugates`, unless they share pieces that twist.
    fn add_all(
        &self,
        x: &Layer,
        conjugates: &[Word],
        shared: &[Place],
        patches: &mut PatchSet,
        budget: &Budget,
    ) -> Result<()> {
        if shared.iter().all(|&place| self.board.family_of(place).is_some()) {
            for power in x.powers.iter().take(self.powers) {
                for conjugate in conjugates {
                    budget.spend(500 * shared.len())?;
                    let (word, shifts) = commutator(self.board, [power, conjugate], shared);
                    if !shifts.is_empty() {
                        add_with_cyclic_shifts(patches, (word, shifts), self.board, budget)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The commutator of two words that have just the places `shared` in common.
fn commutator(board: &Board, halves: [&Word; 2], shared: &[Place]) -> (Word, Shifts) {
    let inverses = halves.map(|half| board.alphabet.inverse(half));
    let word = board.alphabet.joined(halves.into_iter().chain(&inverses));
    let mut places = shared.to_vec();
    for inverse in &inverses {
        places.extend(shared.iter().map(|&place| board.image(place, inverse)));
    }
    places.sort_unstable();
    places.dedup();
    let shifts = board.shifts(&word, places.into_iter()).collect();
    (word, shifts)
}
