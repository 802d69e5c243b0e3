//! Finding patches as `u v'`, where the short words `u` and `v` have nearly the same effect.
//!
//! This finds patches that are no commutators, such as a globe's 3-cycles. It is locality-sensitive
//! hashing: the places are dealt into four parts, and two effects that differ by a 3-cycle agree on one.

use indexmap::IndexMap;
use rand::RngExt;
use rustc_hash::FxBuildHasher;

use super::board::{Board, Family, Place, Shift};
use super::patch::Shifts;
use crate::base::{Budget, Result};
use crate::group::seeded_rng;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::{Turn, Word};

const PARTS: usize = 4;

/// The turns of one cycle type, such as a globe's flips.
type Class = Vec<Turn>;

/// Patches in the turns that move `family`, from at most `max_words` words. They twist nothing, and are even on
/// each family whose pieces all differ.
pub fn collisions(
    board: &Board,
    family: &Family,
    max_words: usize,
    budget: &Budget,
) -> Result<Vec<(Word, Shifts)>> {
    let (alphabet, classes) = (&board.alphabet, classes(board, family));
    let rooms = std::iter::successors(Some(max_words), |room| Some(room * 7 / 8));
    let fits = |&room: &usize| count(&classes, COLLISION_TURNS, room) <= max_words.max(1);
    let room = rooms.take_while(|&room| room > 0).find(fits).unwrap_or(0);
    let mut rng = seeded_rng();
    let multipliers = Vec::from_iter(board.all_places().map(|_| rng.random::<u64>() | 1));
    let mut lister = Lister { board, classes: &classes, multipliers, hashed: Vec::new(), budget };
    lister.list(&mut Word::new(), &Vec::from_iter(board.all_places()), room)?;
    let (hashed, mut found) = (lister.hashed, Vec::new());
    // Once there are plenty, only patches that move fewer pieces are kept.
    let mut max_shifts = COLLISION_MAX_SHIFTS;
    for part in 0..PARTS {
        let mut sorted = Vec::from_iter(&hashed);
        sorted.sort_by_cached_key(|it| it.hashes[part]);
        let buckets = sorted.chunk_by(|a, b| a.hashes[part] == b.hashes[part]);
        let tails = buckets.flat_map(|bucket| (0..bucket.len()).map(|first| &bucket[first..]));
        for (u, v) in
            tails.flat_map(|tail| tail[1..].iter().take(COLLISION_NEIGHBOURS).map(|v| (tail[0], v)))
        {
            budget.spend(20)?;
            let is_met_before = (0..part).any(|part| u.hashes[part] == v.hashes[part]);
            // Words that start or end alike give a conjugate of a shorter patch.
            let is_conjugate = u.word.first() == v.word.first() || u.word.last() == v.word.last();
            if is_met_before || is_conjugate || u.hashes == v.hashes {
                continue;
            }
            budget.spend(8 * board.size())?;
            let word = alphabet.joined([&u.word, &alphabet.inverse(&v.word)]);
            // The pieces that twist come last on the board, and rule out the most.
            let is_untwisted = |shift: &Shift| board.family_of(shift.0).is_some();
            let shifts = board.shifts(&word, board.all_places().rev()).take(max_shifts + 1);
            let shifts = shifts
                .map(|shift| is_untwisted(&shift).then_some(shift))
                .collect::<Option<Shifts>>();
            if let Some(shifts) = shifts.filter(|it| it.len() <= max_shifts && is_even(board, it)) {
                budget.push(&mut found, (word, shifts))?;
            }
            if found.len() > MAX_PATCHES / board.families.len() && max_shifts > 3 {
                max_shifts -= 1;
                found.retain(|(_, shifts)| shifts.len() <= max_shifts);
            }
        }
    }
    Ok(found)
}

/// Whether `shifts` are even on each family whose pieces all differ.
fn is_even(board: &Board, shifts: &[Shift]) -> bool {
    let is_inversion = |a: &Shift, b: &Shift| a.0 < b.0 && a.1 > b.1;
    board.families.iter().filter(|family| !family.has_alike_pieces).all(|family| {
        let within = shifts.iter().filter(|shift| family.places.contains(&shift.0.into()));
        within.clone().flat_map(|a| within.clone().filter(|b| is_inversion(a, b))).count() % 2 == 0
    })
}

/// The generators that move `family`, and their inverses.
fn classes(board: &Board, family: &Family) -> Vec<Class> {
    let mut classes = IndexMap::<_, Class, FxBuildHasher>::default();
    for (generator, effect) in board.alphabet.generators.iter().enumerate() {
        if family.is_moved_by(effect) {
            let class = classes.entry(effect.cycle_type()).or_default();
            class.extend([1, -1].map(|power| board.alphabet.turn(generator, power)));
            class.dedup();
        }
    }
    classes.into_values().collect()
}

/// At most how many words [`Lister::list`] gives.
fn count(classes: &[Class], turns: usize, room: usize) -> usize {
    let fitting = classes.iter().filter(|class| turns > 0 && class.len() <= room);
    1 + fitting
        .map(|class| class.len() * count(classes, turns - 1, room / class.len()))
        .sum::<usize>()
}

struct HashedWord {
    word: Word,
    /// Of its effect on each part.
    hashes: [u64; PARTS],
}

struct Lister<'a> {
    board: &'a Board,
    classes: &'a [Class],
    /// By place, a random number for the hash.
    multipliers: Vec<u64>,
    hashed: Vec<HashedWord>,
    budget: &'a Budget,
}

impl Lister<'_> {
    /// Lists `word`, which has these `images`, and the short words that go on from it. The sizes of their
    /// further turns' classes multiply to at most `room`, so few of them come from a large class.
    fn list(&mut self, word: &mut Word, images: &[Place], room: usize) -> Result<()> {
        let (alphabet, mut hashes) = (&self.board.alphabet, [0u64; PARTS]);
        for (&image, multiplier) in images.iter().zip(&self.multipliers) {
            let hash = &mut hashes[(multiplier >> 32) as usize % PARTS];
            *hash = hash.wrapping_add(multiplier.wrapping_mul(image.into()));
        }
        self.budget.spend(100 + 2 * images.len())?;
        self.budget.push(&mut self.hashed, HashedWord { word: word.clone(), hashes })?;
        let has_room = word.len() < COLLISION_TURNS;
        for class in self.classes.iter().filter(|class| has_room && class.len() <= room) {
            for &turn in class {
                // Of the turns that commute, only one order is taken.
                let follows = |last: &Turn| match last.generator == turn.generator {
                    true => *last == turn && alphabet.orders[turn.generator] > 2,
                    false => {
                        last.generator < turn.generator
                            || !alphabet.commute(last.generator, turn.generator)
                    }
                };
                if word.last().is_none_or(follows) {
                    let next = self.board.images(turn);
                    let images = Vec::from_iter(images.iter().map(|&at| next[usize::from(at)]));
                    word.push(turn);
                    self.list(word, &images, room / class.len())?;
                    word.pop();
                }
            }
        }
        Ok(())
    }
}
