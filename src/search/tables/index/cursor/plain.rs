//! The cursor of an index that has a row for every coset.

use std::ops::Range;

use super::{Moves, Target};
use crate::perm::{Permutation, Point};
use crate::search::tables::index::{Index, Level};

/// Nearby rows share their upper digits, so it caches the result of sifting each move through each
/// of the upper levels, and redoes only the levels whose digits have changed.
pub struct PlainCursor<'a> {
    index: &'a Index,
    /// The levels of the row's number, but for the last.
    upper: &'a [Level],
    last: &'a Level,
    /// The number of moves.
    pub moves: usize,
    /// On a bandaged puzzle, the moves' steps, and the shape of this row.
    steps: Range<usize>,
    shape: Option<usize>,
    /// The first row with the same upper digits as this one.
    first_row: Option<u64>,
    /// The upper digits of this row.
    digits: Vec<u64>,
    /// Each move after 0, 1, … of the upper levels, level by level.
    sifted: Vec<Sifted>,
    /// The images, under the last digit's representative, of the last level's base points and then
    /// of the row group's.
    images: Vec<Point>,
}

/// A permutation that has been sifted through some of the upper levels.
struct Sifted {
    /// The number that the digits so far make.
    prefix: u64,
    residue: Permutation,
}

impl<'a> PlainCursor<'a> {
    pub fn new(index: &'a Index, moves: &Moves) -> Self {
        let (last, upper) = index.levels.split_last().expect("there is a level");
        let (effects, steps) = match moves {
            Moves::Effects(effects) => (&effects[..], 0..0),
            Moves::Steps(steps) => (&vec![Permutation::identity(); steps.len()][..], steps.clone()),
        };
        let unsifted = |effect: &Permutation| Sifted { prefix: 0, residue: effect.clone() };
        let sifted = (0..=upper.len()).flat_map(|_| effects.iter().map(unsifted)).collect();
        let (digits, images, moves) = (vec![u64::MAX; upper.len()], Vec::new(), moves.count());
        Self {
            index,
            upper,
            last,
            moves,
            steps,
            shape: None,
            first_row: None,
            digits,
            sifted,
            images,
        }
    }

    #[inline]
    pub fn go_to(&mut self, row: u64) {
        let digit = match self.first_row.map(|first| row.wrapping_sub(first)) {
            Some(digit) if digit < self.last.size() => digit,
            _ => self.change_upper_digits(row),
        };
        let rep = self.last.rep(digit);
        let base = self.last.base.iter().chain(&self.index.row_group.base);
        self.images.clear();
        self.images.extend(base.map(|&point| rep.image(point)));
    }

    /// Updates the cache for the upper digits of `row`, and returns its last digit.
    fn change_upper_digits(&mut self, row: u64) -> u64 {
        let (mut rest, last_digit) = (row / self.last.size(), row % self.last.size());
        self.first_row = Some(row - last_digit);
        let mut first_change = self.upper.len();
        for (depth, level) in self.upper.iter().enumerate().rev() {
            let digit = rest % level.size();
            if std::mem::replace(&mut self.digits[depth], digit) != digit {
                first_change = depth;
            }
            rest /= level.size();
        }
        let (index, shape) = (self.index, rest as usize);
        if let Some(shapes) = &index.shapes
            && self.shape.replace(shape) != Some(shape)
        {
            first_change = 0;
            for (step, unsifted) in self.steps.clone().zip(&mut self.sifted) {
                // A blocked move stays where it is, and so finds nothing.
                let (target, residue) = shapes
                    .schreier_generator(shape, step)
                    .unwrap_or((shape, Permutation::identity()));
                *unsifted = Sifted { prefix: target as u64, residue };
            }
        }
        for (depth, level) in self.upper.iter().enumerate().skip(first_change) {
            let (before, after) = self.sifted[depth * self.moves..].split_at_mut(self.moves);
            let rep = level.rep(self.digits[depth]);
            for (above, Sifted { prefix, residue }) in before.iter().zip(after) {
                *residue = rep.then(&above.residue);
                *prefix = above.prefix * level.size() + level.sift(residue).unwrap_or(0);
            }
        }
        last_digit
    }

    /// Where the move of this number takes the current row.
    #[inline]
    pub fn target(&self, step: usize) -> Target<'a> {
        let Sifted { prefix, residue } = &self.sifted[self.upper.len() * self.moves + step];
        let (last_images, row_images) = self.images.split_at(self.last.base.len());
        let moved = last_images.iter().map(|&image| residue.image(image));
        let (digit, group) = (self.last.digit(moved).unwrap_or(0), &self.index.row_group);
        let element = match row_images {
            [] => Default::default(),
            _ => {
                let inverse = self.last.inverse_rep(digit);
                group.element(|number| inverse.image(residue.image(row_images[number])))
            }
        };
        Target { row: prefix * self.last.size() + digit, map: group.map(None, element) }
    }
}
