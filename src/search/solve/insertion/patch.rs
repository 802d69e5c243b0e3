//! *Patches*: short words that move few pieces, and so can be inserted anywhere in a solution.
//!
//! On a large cube `[2R, 3U]` cycles six centres, and `[2R, U 3R U']` three.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::board::{Board, Place, Shift};
use crate::base::{Budget, Result};
use crate::puzzle::Metric;
use crate::search::space::alphabet::{Alphabet, Turn, Word};

/// All that a word does.
pub type Shifts = SmallVec<[Shift; 8]>;

/// Words with their effects. Each is in the form that [`Alphabet::in_order`] gives.
pub type PatchSet = IndexMap<Word, Shifts, FxBuildHasher>;

pub struct Patch {
    pub shifts: Shifts,
    pub word: Word,
    pub cost: u32,
    /// The parities that it changes, as [`super::parity::Parities`] writes them.
    pub parities: u64,
}

impl Patch {
    pub fn new(alphabet: &Alphabet, word: Word, shifts: Shifts, parities: u64) -> Self {
        Self { shifts, cost: alphabet.cost(&word) as u32, word, parities }
    }
}

/// Adds a word to `patches`, with its inverse and its cyclic shifts. Those are the conjugates that cost
/// no more. Between them, they let any stretch of the word cancel with the turns before it.
pub fn add_with_cyclic_shifts(
    patches: &mut PatchSet,
    (word, shifts): (Word, Shifts),
    board: &Board,
    budget: &Budget,
) -> Result<()> {
    let (alphabet, mut pending) = (&board.alphabet, vec![(word, shifts)]);
    while let Some((word, shifts)) = pending.pop() {
        let word = alphabet.in_order(word);
        if patches.contains_key(&word) {
            continue;
        }
        budget.allocate::<Turn>(8 * word.len() + shifts.len())?;
        pending.push((alphabet.inverse(&word), shifts.iter().map(|&(a, b)| (b, a)).collect()));
        for first in exposed(alphabet, word.iter()).map(|turn| first_step(alphabet, turn)) {
            let shifted = alphabet.joined([&alphabet.inverse(&[first]), &word, &vec![first]]);
            if alphabet.cost(&shifted) <= alphabet.cost(&word) {
                let image = |place: Place| board.images(first)[usize::from(place)];
                pending
                    .push((shifted, shifts.iter().map(|&(a, b)| (image(a), image(b))).collect()));
            }
        }
        patches.insert(word, shifts);
    }
    Ok(())
}

/// The turns at the start of `turns` that commute with each other, any of which could come first.
pub fn exposed<'a>(
    alphabet: &'a Alphabet,
    turns: impl Iterator<Item = &'a Turn> + Clone,
) -> impl Iterator<Item = Turn> {
    let earlier = turns.clone();
    let is_exposed = move |&(count, turn): &(usize, &Turn)| {
        earlier.clone().take(count).all(|other| alphabet.commute(other.generator, turn.generator))
    };
    turns.enumerate().take_while(is_exposed).map(|(_, &turn)| turn)
}

/// The first part of `turn` that costs 1.
pub fn first_step(alphabet: &Alphabet, turn: Turn) -> Turn {
    if alphabet.metric == Metric::Qtm { Turn { power: turn.power.signum(), ..turn } } else { turn }
}

/// The last few steps that a cursor has made, 16 bits for each, with the latest lowest. A step is a turn,
/// or in `qtm` a quarter of one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trail(u64);

impl Trail {
    pub const MAX_STEPS: usize = 4;

    pub fn then(self, step: Turn) -> Self {
        // Where steps share a number, a patch is merely tried in vain.
        let number = (step.generator as i64 * 131 + step.power) as u16 | 1 << 15;
        Self(self.0 << 16 | u64::from(number))
    }

    /// Its last `count` steps, if it has so many.
    pub fn last(self, count: usize) -> Option<Self> {
        let mask = u64::MAX.checked_shr(64 - 16 * count as u32).unwrap_or(0);
        (count == 0 || self.0 >> (16 * count - 1) & 1 == 1).then_some(Self(self.0 & mask))
    }

    /// The steps that the first `count` of `word` would cancel.
    pub fn cancelled_by(alphabet: &Alphabet, word: &[Turn], count: usize) -> Self {
        let steps = word.iter().flat_map(|&turn| {
            std::iter::repeat_n(first_step(alphabet, turn), alphabet.cost(&[turn]) as usize)
        });
        let steps = SmallVec::<[Turn; Self::MAX_STEPS]>::from_iter(steps.take(count));
        let undone = steps.iter().rev().map(|step| alphabet.turn(step.generator, -step.power));
        undone.fold(Self::default(), Self::then)
    }
}

/// The numbers of some patches, by a trail that they cancel.
pub struct PatchIndex {
    numbers: Vec<u32>,
    ranges: FxHashMap<Trail, Range<u32>>,
}

impl PatchIndex {
    pub fn new(mut entries: Vec<(Trail, u32)>) -> Self {
        entries.sort_unstable();
        let (mut ranges, mut end) = (FxHashMap::default(), 0);
        for alike in entries.chunk_by(|a, b| a.0 == b.0) {
            ranges.insert(alike[0].0, end..end + alike.len() as u32);
            end += alike.len() as u32;
        }
        Self { numbers: entries.into_iter().map(|(_, number)| number).collect(), ranges }
    }

    /// The patches that are listed under the last `count` steps of `trail`.
    #[inline]
    pub fn cancelling(&self, trail: Trail, count: usize) -> &[u32] {
        let range = trail.last(count).and_then(|steps| self.ranges.get(&steps));
        range.map_or(&[], |range| &self.numbers[range.start as usize..range.end as usize])
    }
}
