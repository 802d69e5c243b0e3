//! A word with a point of insertion, and the puzzle as it is at that point.
//!
//! Each place knows the colour that it has there, and the colour that the rest of the word would need it to
//! have. So what a patch would put right is seen from its few places, however long the word is.

use std::ops::Range;

use rand::{Rng, RngExt};

use super::board::{Colour, Shift, of_power};
use super::kit::Kit;
use super::patch::{Patch, Trail, exposed, first_step};
use crate::puzzle::Metric;
use crate::search::space::alphabet::{Alphabet, Turn, Word};

/// How many turns on each side a patch is reckoned to cancel with.
const CANCEL_REACH: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub has: Colour,
    pub needs: Colour,
    /// The error that it counts for while those differ.
    pub weight: u16,
    /// It names the piece that is here, as the cursor moves.
    pub piece: u16,
}

impl Cell {
    /// The error that is put right when the piece of `source` comes here.
    #[inline]
    pub fn gain_from(self, source: Self) -> i32 {
        let change = i32::from(source.has == self.needs) - i32::from(self.has == self.needs);
        i32::from(self.weight) * change
    }
}

pub struct Cursor<'a> {
    kit: &'a Kit,
    /// The turns that it has passed.
    behind: Word,
    /// The inverse of the other turns, so that the next is the last.
    ahead: Word,
    /// By place of a family.
    pub cells: Vec<Cell>,
    /// Whether it is working on the inverse word, which leads from the goal to the position.
    is_reversed: bool,
    /// The steps since it last inserted or turned round.
    pub trail: Trail,
    in_transit: Vec<Cell>,
    /// The places of some families, which are the only ones that it keeps up to date.
    window: Range<usize>,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of the inverse of `word`. `start` has the position's colours by place.
    pub fn new(kit: &'a Kit, start: &[Colour], word: &[Turn]) -> Self {
        Self::within(0..start.len(), kit, start, word)
    }

    /// The same for the families in `window` alone, which is quicker on a huge puzzle.
    pub fn within(window: Range<usize>, kit: &'a Kit, start: &[Colour], word: &[Turn]) -> Self {
        let cells = Vec::from_iter(start.iter().map(|&has| Cell { has, ..Cell::default() }));
        let (behind, ahead, in_transit) = (word.to_vec(), Word::new(), cells.clone());
        let mut cursor = Self {
            kit,
            behind,
            ahead,
            cells,
            is_reversed: false,
            trail: Trail::default(),
            in_transit,
            window,
        };
        word.iter().for_each(|&turn| cursor.make(turn));
        for ((cell, &needs), piece) in cursor.cells.iter_mut().zip(&kit.board.colours).zip(0..) {
            *cell = Cell { needs, piece, ..*cell };
        }
        cursor.reverse();
        cursor
    }

    /// Turns round, to work on the inverse word. That has the same error.
    pub fn reverse(&mut self) {
        std::mem::swap(&mut self.behind, &mut self.ahead);
        (self.is_reversed, self.trail) = (!self.is_reversed, Trail::default());
        for cell in &mut self.cells {
            let weight = self.kit.weights[usize::from(cell.has)];
            *cell = Cell { has: cell.needs, needs: cell.has, weight, ..*cell };
        }
    }

    /// Reorders commuting turns at random, so that others come to stand beside each other.
    pub fn shuffle_ahead(&mut self, rng: &mut impl Rng) {
        let (alphabet, turns) = (&self.kit.board.alphabet, &mut self.ahead);
        for end in 0..turns.len() {
            let Turn { generator, power } = &mut turns[end];
            if alphabet.metric == Metric::Qtm
                && 2 * *power == alphabet.orders[*generator]
                && rng.random()
            {
                *power = -*power;
            }
            let commutes = |turn: &&Turn| alphabet.commute(turn.generator, turns[end].generator);
            let passable = turns[..end].iter().rev().take_while(commutes).count();
            turns[end - rng.random_range(0..=passable)..=end].rotate_right(1);
        }
    }

    fn make(&mut self, turn: Turn) {
        let mut shifts = of_power(&self.kit.shifts[turn.generator], turn.power).as_slice();
        if self.window.len() < self.cells.len() {
            let before =
                |place: usize| shifts.partition_point(|&(from, _)| usize::from(from) < place);
            shifts = &shifts[before(self.window.start)..before(self.window.end)];
        }
        for (&(from, _), moving) in shifts.iter().zip(&mut self.in_transit) {
            *moving = self.cells[usize::from(from)];
        }
        for (&(_, to), &moving) in shifts.iter().zip(&self.in_transit) {
            self.cells[usize::from(to)] = moving;
        }
    }

    /// Passes a turn, or in `qtm` a quarter of one, and returns it.
    pub fn advance(&mut self) -> Option<Turn> {
        let (alphabet, undone) = (&self.kit.board.alphabet, self.ahead.pop()?);
        let step = first_step(alphabet, undone);
        self.ahead.extend(
            (step != undone).then_some(Turn { power: undone.power - step.power, ..undone }),
        );
        let turn = alphabet.turn(step.generator, -step.power);
        self.pass(turn);
        self.trail = self.trail.then(turn);
        Some(turn)
    }

    fn pass(&mut self, turn: Turn) {
        self.make(turn);
        self.kit.board.alphabet.extend(&mut self.behind, &[turn]);
    }

    pub fn cost(&self) -> u64 {
        self.kit.board.alphabet.cost(&self.behind) + self.kit.board.alphabet.cost(&self.ahead)
    }

    /// The total weight of the places that the word leaves wrong.
    pub fn error(&self) -> i32 {
        let wrong = self.cells[self.window.clone()].iter().filter(|cell| cell.has != cell.needs);
        wrong.map(|cell| i32::from(cell.weight)).sum()
    }

    /// By how much a patch with these `shifts` would lower the error.
    #[inline]
    pub fn gain(&self, shifts: &[Shift]) -> i32 {
        let cell = |place| self.cells[usize::from(place)];
        shifts.iter().map(|&(from, to)| cell(to).gain_from(cell(from))).sum()
    }

    /// By how much `patch` would lengthen the word, once turns have cancelled on both sides.
    pub fn added_cost(&self, patch: &Patch) -> i32 {
        let (alphabet, word) = (&self.kit.board.alphabet, &patch.word);
        let (before, merged) = saving(alphabet, &self.behind, word.iter().copied());
        let inverse = word[merged..].iter().rev().map(|turn| Turn { power: -turn.power, ..*turn });
        patch.cost as i32 - before - saving(alphabet, &self.ahead, inverse).0
    }

    pub fn insert(&mut self, patch: &Patch) {
        for (&(from, _), moving) in patch.shifts.iter().zip(&mut self.in_transit) {
            *moving = self.cells[usize::from(from)];
        }
        for (&(_, to), moving) in patch.shifts.iter().zip(&self.in_transit) {
            self.cells[usize::from(to)].has = moving.has;
        }
        let alphabet = &self.kit.board.alphabet;
        alphabet.extend(&mut self.behind, &patch.word);
        self.trail = Trail::default();
        // The turns ahead that merge with the patch are passed at once.
        loop {
            let merges = |Turn { generator, .. }| {
                let passable = |last: &&Turn| alphabet.commute(last.generator, generator);
                self.behind
                    .iter()
                    .rev()
                    .take_while(passable)
                    .any(|last| last.generator == generator)
            };
            let Some(depth) = exposed(alphabet, self.ahead.iter().rev()).position(merges) else {
                break;
            };
            let undone = self.ahead.remove(self.ahead.len() - 1 - depth);
            self.pass(alphabet.turn(undone.generator, -undone.power));
        }
    }

    /// The whole word, from the position to the goal, with `inserted` at the cursor.
    pub fn word_with(&self, inserted: &[Turn]) -> Word {
        let alphabet = &self.kit.board.alphabet;
        let word = alphabet.joined([&self.behind, inserted, &alphabet.inverse(&self.ahead)]);
        if self.is_reversed { alphabet.inverse(&word) } else { word }
    }
}

/// The cost that merging saves when `turns` follow `word`, and how many of them it takes to save that.
fn saving(alphabet: &Alphabet, word: &[Turn], turns: impl Iterator<Item = Turn>) -> (i32, usize) {
    // `cancelled` has a bit for each turn of `word` that is gone, from its end.
    let (mut saved, mut count, mut cancelled, mut last_kept) = (0, 0, 0u32, None);
    for (index, turn) in turns.enumerate() {
        if last_kept.is_some_and(|kept| !alphabet.commute(kept, turn.generator)) {
            break;
        }
        let met = word.iter().rev().take(CANCEL_REACH).enumerate().find(|(depth, other)| {
            cancelled >> depth & 1 == 0
                && (other.generator == turn.generator
                    || !alphabet.commute(other.generator, turn.generator))
        });
        let Some((depth, &other)) = met.filter(|(_, other)| other.generator == turn.generator)
        else {
            last_kept = Some(turn.generator);
            continue;
        };
        let merged = alphabet.turn(turn.generator, other.power + turn.power);
        (saved, count) = (saved + alphabet.cost(&[other, turn]) as i32, index + 1);
        if merged.power == 0 {
            cancelled |= 1 << depth;
        } else {
            saved -= alphabet.cost(&[merged]) as i32;
            last_kept = Some(turn.generator);
        }
    }
    (saved, count)
}
