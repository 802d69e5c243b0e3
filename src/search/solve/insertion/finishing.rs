//! A beam search for the insertions that put the last loose pieces right.
//!
//! Every insertion lowers the error. So words are taken in the order of their errors, the greatest first,
//! and of each error only the `width` cheapest are kept. The cheapest with no error is the solution.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rustc_hash::FxHashSet;

use super::board::Colour;
use super::cursor::{Cell, Cursor};
use super::kit::{Kit, LooseFamily};
use super::three_cycles::Triple;
use crate::base::{Budget, Result};
use crate::group::seeded_rng;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::Word;

/// However little time there is, this share of the patches is tried.
const LEAST_PATCH_SHARE: f64 = 0.01;

/// A word that may be made: one of the beam's, with an insertion.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: i32,
    tie_break: u32,
    parent: usize,
    /// The steps of a cursor to the point of insertion.
    steps: usize,
    insertion: Insertion,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Insertion {
    Patch(u32),
    ThreeCycle { loose: usize, triple: Triple },
}

/// The cheapest candidates that have one error.
#[derive(Default)]
struct Bucket {
    candidates: Vec<Candidate>,
    /// No candidate that costs more will be taken.
    cutoff: Option<i32>,
}

struct Beam<'a, R> {
    kit: &'a Kit,
    start: &'a [Colour],
    window: Range<usize>,
    /// How many words of one error are expanded.
    width: usize,
    /// So far, in rough nanoseconds.
    work: usize,
    /// That of the last word alone.
    word_work: usize,
    /// The share of the patches that are tried at each point.
    patch_share: f64,
    /// The inverses of the words that were expanded, as their cursors passed them.
    words: Vec<Word>,
    /// By error, for those that are still to come.
    buckets: Vec<Bucket>,
    rng: R,
}

/// Three pieces of a family, each of which would go where the next is.
struct GoodCycle {
    pieces: [u16; 3],
    gain: i32,
}

/// Completes `word`, which solves the core of `start` and leaves no parity odd, in about `work` nanoseconds.
pub fn finish(
    kit: &Kit,
    start: &[Colour],
    word: Word,
    work: usize,
    budget: &Budget,
) -> Result<Word> {
    let size =
        if kit.loose.len() <= FINISHING_ALL_FAMILIES { kit.loose.len() } else { FINISHING_WINDOW };
    let work = work / kit.loose.len().div_ceil(size);
    kit.loose.chunks(size).try_fold(word, |word, families| {
        let window = families[0].places.start..families[families.len() - 1].places.end;
        finish_within(window, kit, start, word, work, budget)
    })
}

/// The same for the families whose places are in `window`. It disturbs no others.
fn finish_within(
    window: Range<usize>,
    kit: &Kit,
    start: &[Colour],
    word: Word,
    work: usize,
    budget: &Budget,
) -> Result<Word> {
    let error = Cursor::within(window.clone(), kit, start, &word).error() as usize;
    if error == 0 {
        return Ok(word);
    }
    let buckets = std::iter::repeat_with(Bucket::default).take(error).collect();
    let mut beam = Beam {
        kit,
        start,
        window,
        width: 1,
        work: 0,
        word_work: 1,
        patch_share: 1.0,
        words: Vec::new(),
        buckets,
        rng: seeded_rng(),
    };
    // The first word is expanded twice, since its work says how many candidates to keep.
    beam.expand(word.clone(), budget)?;
    beam.share_out(work);
    beam.expand(word, budget)?;
    loop {
        beam.share_out(work);
        let mut bucket = beam.buckets.pop().expect("each word leads to one with less error");
        bucket.candidates.sort_unstable();
        let mut seen = FxHashSet::default();
        for candidate in bucket.candidates {
            let word = beam.word_of(candidate);
            if beam.buckets.is_empty() {
                return Ok(word);
            } else if seen.len() == beam.width {
                break;
            } else if seen.insert(kit.board.alphabet.in_order(word.clone())) {
                beam.expand(word, budget)?;
            }
        }
    }
}

impl<R: Rng> Beam<'_, R> {
    /// Shares what is left of `work` among the errors still to come. If that is too little for one word each, fewer
    /// patches are tried.
    fn share_out(&mut self, work: usize) {
        let share = work.saturating_sub(self.work) / self.buckets.len();
        self.width = (share / self.word_work).max(1);
        if share < self.word_work {
            self.patch_share = (self.patch_share * 0.7).max(LEAST_PATCH_SHARE);
        } else {
            self.patch_share = (self.patch_share * 1.2).min(1.0);
        }
    }

    fn word_of(&self, Candidate { parent, steps, insertion, .. }: Candidate) -> Word {
        let alphabet = &self.kit.board.alphabet;
        let inserted = match insertion {
            Insertion::Patch(patch) => &self.kit.patches[patch as usize].word,
            Insertion::ThreeCycle { loose, triple } => {
                &self.kit.loose[loose].cycles.word(alphabet, triple)
            }
        };
        let (behind, ahead) = self.words[parent].split_at(steps);
        alphabet.inverse(&alphabet.joined([behind, inserted, ahead]))
    }

    /// Tries insertions at each point of `word`. On a large puzzle they are for the first few unsolved families.
    fn expand(&mut self, word: Word, budget: &Budget) -> Result<()> {
        let (kit, work_before) = (self.kit, self.work);
        let alphabet = &kit.board.alphabet;
        let mut cursor = Cursor::within(self.window.clone(), kit, self.start, &word);
        cursor.shuffle_ahead(&mut self.rng);
        let (cost, error, parent) = (alphabet.cost(&word) as i32, cursor.error(), self.words.len());
        let is_unsolved = |(_, loose): &(usize, &LooseFamily)| {
            self.window.contains(&loose.places.start)
                && cursor.cells[loose.places.clone()].iter().any(|cell| cell.has != cell.needs)
        };
        let unsolved = kit.loose.iter().enumerate().filter(is_unsolved).take(FINISHING_FAMILIES);
        let unsolved = Vec::from_iter(unsolved.map(|(number, loose)| {
            (number, loose, good_cycles(&cursor.cells[loose.places.clone()], &mut self.rng))
        }));
        let (mut steps, mut place_of) = (Word::new(), vec![0; self.start.len()]);
        loop {
            let offer = |beam: &mut Self, gain: i32, added_cost: i32, insertion| {
                let bucket = &mut beam.buckets[(error - gain) as usize];
                let cost = cost + added_cost;
                if bucket.cutoff.is_none_or(|cutoff| cost <= cutoff) {
                    let tie_break = beam.rng.random();
                    bucket.add(
                        Candidate { cost, tie_break, parent, steps: steps.len(), insertion },
                        beam.width,
                    );
                }
            };
            for (number, loose, good) in &unsolved {
                if steps.last().is_some_and(|turn| !loose.is_moved_by[turn.generator]) {
                    continue;
                }
                let patches = loose.patches.cancelling(cursor.trail, 1);
                let count = (patches.len() as f64 * self.patch_share) as usize;
                let patches = &patches[self.rng.random_range(0..=patches.len() - count)..][..count];
                let mut work = 50 + 5 * good.len() + 12 * patches.len();
                for (cell, place) in cursor.cells[loose.places.clone()].iter().zip(0..=u8::MAX) {
                    place_of[usize::from(cell.piece)] = place;
                }
                for &GoodCycle { pieces, gain } in good {
                    let triple = pieces.map(|piece| place_of[usize::from(piece)]);
                    let insertion = Insertion::ThreeCycle { loose: *number, triple };
                    offer(self, gain, loose.cycles.cost(triple).into(), insertion);
                }
                for &number in patches {
                    let patch = &kit.patches[number as usize];
                    let gain = cursor.gain(&patch.shifts);
                    if gain > 0
                        && patch.shifts.iter().all(|shift| self.window.contains(&shift.0.into()))
                    {
                        offer(self, gain, cursor.added_cost(patch), Insertion::Patch(number));
                        work += 80;
                    }
                }
                self.work += work;
                budget.spend(work)?;
            }
            let Some(turn) = cursor.advance() else { break };
            steps.push(turn);
            self.work += 100 + 2 * kit.turn_size(turn) * self.window.len() / self.start.len();
        }
        budget.allocate::<u64>(2 * steps.len())?;
        self.words.push(steps);
        self.word_work = (self.work - work_before).max(1);
        Ok(())
    }
}

impl Bucket {
    fn add(&mut self, candidate: Candidate, width: usize) {
        // Many candidates are the same word, so more are kept than will be taken.
        let kept = 4 * width;
        self.candidates.push(candidate);
        if self.candidates.len() >= 2 * kept {
            self.cutoff = Some(self.candidates.select_nth_unstable(kept).1.cost);
            self.candidates.truncate(kept);
        }
    }
}

/// The 3-cycles that gain most in a family with these `cells`. If the family is even, or has alike pieces,
/// then there is at least one.
fn good_cycles(cells: &[Cell], rng: &mut impl Rng) -> Vec<GoodCycle> {
    let mut wrong = Vec::from_iter(cells.iter().filter(|cell| cell.has != cell.needs));
    wrong.shuffle(rng);
    let mut good = Vec::new();

    for &&a in &wrong {
        for &&b in wrong.iter().filter(|b| b.needs == a.has) {
            // While many are wrong, only cycles that bring two pieces home are worth trying.
            let is_worthy = |c: &&Cell| c.needs == b.has || b.has == a.needs;
            for &c in
                cells.iter().filter(is_worthy).filter(|c| ![a.piece, b.piece].contains(&c.piece))
            {
                let gain = b.gain_from(a) + c.gain_from(b) + a.gain_from(c);
                let mut pieces = [a.piece, b.piece, c.piece];
                let least = (0..3).min_by_key(|&at| pieces[at]).unwrap_or(0);
                pieces.rotate_left(least);
                good.extend((gain > 0).then_some(GoodCycle { pieces, gain }));
            }
        }
    }
    good.sort_by_key(|cycle| -cycle.gain);
    let mut seen = FxHashSet::default();
    good.into_iter().filter(|cycle| seen.insert(cycle.pieces)).take(GOOD_CYCLES).collect()
}
