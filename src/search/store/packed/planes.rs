//! The bits themselves. A plane has one for each position, row after row with no gaps.
//!
//! The first two planes hold 0 for a position not yet reached, and else 1 plus its distance modulo
//! 3. That is all that a search needs. Any others hold the distance divided by 3.

use std::array::from_fn;

use crate::base::{Budget, Diagnostic, DiagnosticKind, Result};
use crate::perm::kernel::{Picks, prefetch, zeroed_words};
use crate::search::index::{Cell, Index};

/// A bit for each column.
pub type Bits<const WORDS: usize> = [u64; WORDS];

const WIDEST: usize = Picks::MOST_BITS / 64;

pub struct Planes {
    /// Each is padded, so that the widest window can be read at any row.
    pub planes: Vec<Vec<u64>>,
    /// The words of a plane that hold positions.
    pub words: usize,
    columns: u64,
    all_columns: Bits<WIDEST>,
    pub is_exact: bool,
    /// The bytes that the planes after the first two may take. Without a bound they must be kept.
    spare: usize,
}

/// The columns that are set.
pub fn ones<const WORDS: usize>(bits: &Bits<WORDS>) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(at, &word)| {
        let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        rest.take_while(|&word| word != 0).map(move |word| 64 * at + word.trailing_zeros() as usize)
    })
}

#[inline]
pub fn count<const WORDS: usize>(bits: &Bits<WORDS>) -> u32 {
    bits.iter().map(|word| word.count_ones()).sum()
}

/// Bit by bit, what the planes hold for a distance.
fn code(distance: usize) -> usize {
    (distance / 3) << 2 | (distance % 3 + 1)
}

impl Planes {
    pub fn new(index: &Index, spare: usize, budget: &Budget) -> Result<Self> {
        let within = |word: usize| index.columns.saturating_sub(64 * word).min(64);
        let mut own = Self {
            planes: Vec::new(),
            words: index.size().div_ceil(64) as usize,
            columns: index.columns as u64,
            all_columns: from_fn(|word| ((1u128 << within(word)) - 1) as u64),
            is_exact: true,
            spare,
        };
        own.add_plane(budget).and_then(|()| own.add_plane(budget)).map(|()| own)
    }

    pub fn add_plane(&mut self, budget: &Budget) -> Result<()> {
        budget.allocate::<u64>(self.words)?;
        let refusal =
            || Diagnostic::new(DiagnosticKind::OverBudget, "the system has no more memory");
        self.planes.push(zeroed_words(self.words + WIDEST + 1).ok_or_else(refusal)?);
        Ok(())
    }

    /// Adds the planes that `distance` needs, or else gives up being exact.
    pub fn make_room_for(&mut self, distance: usize, budget: &Budget) -> Result<()> {
        while self.is_exact && code(distance) >> self.planes.len() > 0 {
            let bytes = 8 * self.words;
            let fits = bytes * (self.planes.len() - 1) <= self.spare && 2 * bytes < budget.room();
            if fits || self.spare == usize::MAX {
                self.add_plane(budget)?;
            } else {
                self.planes.truncate(2);
                self.is_exact = false;
            }
        }
        Ok(())
    }

    pub fn label(&self, cell: Cell) -> Option<usize> {
        let at = cell.row * self.columns + cell.column as u64;
        let bit = |plane: &Vec<u64>| (plane[(at / 64) as usize] >> (at % 64) & 1) as usize;
        let code = self.planes.iter().rev().fold(0, |code, plane| 2 * code + bit(plane));
        Some(3 * (code >> 2) + (code & 3).checked_sub(1)?)
    }

    /// Whether `cell` is at `distance`, or nearer by a multiple of 3.
    #[inline]
    pub fn is_like(&self, cell: Cell, distance: usize) -> bool {
        let at = cell.row * self.columns + cell.column as u64;
        let bit = |plane: usize| (self.planes[plane][(at / 64) as usize] >> (at % 64) & 1) as usize;
        2 * bit(1) + bit(0) == code(distance) & 3
    }

    #[inline]
    pub fn prefetch(&self, row: u64) {
        let (first, last) = (row * self.columns / 64, (row + 1) * self.columns / 64);
        for plane in &self.planes[..2] {
            prefetch(&plane[first as usize]);
            prefetch(&plane[(first + last) as usize / 2]);
            prefetch(&plane[last as usize]);
        }
    }

    /// The columns of `row` whose first two bits are those of `code`.
    #[inline(always)]
    fn matching<const WORDS: usize>(&self, row: u64, code: usize) -> Bits<WORDS> {
        self.matching_in(0, row, code)
    }

    /// The columns of `row` that match `code` in the plane `first` and the next, if there is one.
    #[inline(always)]
    fn matching_in<const WORDS: usize>(&self, first: usize, row: u64, code: usize) -> Bits<WORDS> {
        let (start, shift) = ((row * self.columns / 64) as usize, row * self.columns % 64);
        let window = |plane: usize| {
            (
                &self.planes[plane][start..][..WORDS + 1],
                ((code >> plane & 1) as u64).wrapping_sub(1),
            )
        };
        let ((a, flip_a), (b, flip_b)) =
            (window(first), window((first + 1).min(self.planes.len() - 1)));
        let word = |at: usize| (a[at] ^ flip_a) & (b[at] ^ flip_b);
        from_fn(|at| (word(at) >> shift | word(at + 1) << 1 << (63 - shift)) & self.all_columns[at])
    }

    #[inline(always)]
    pub fn unseen<const WORDS: usize>(&self, row: u64) -> Bits<WORDS> {
        self.matching(row, 0)
    }

    /// The columns at `distance`, or nearer by a multiple of 3.
    #[inline(always)]
    pub fn like<const WORDS: usize>(&self, row: u64, distance: usize) -> Bits<WORDS> {
        self.matching(row, code(distance))
    }

    /// The columns at `distance`, as far as the planes can tell.
    pub fn at<const WORDS: usize>(&self, row: u64, distance: usize) -> Bits<WORDS> {
        if self.is_exact && code(distance) >> self.planes.len() > 0 {
            return [0; WORDS];
        }
        let pairs = (0..self.planes.len()).step_by(2);
        let matches = pairs.map(|first| self.matching_in::<WORDS>(first, row, code(distance)));
        matches.fold([!0; WORDS], |all, own| from_fn(|at| all[at] & own[at]))
    }

    /// Puts the columns `bits`, which must be unseen, at `distance`.
    #[inline(always)]
    pub fn mark<const WORDS: usize>(&mut self, row: u64, bits: &Bits<WORDS>, distance: usize) {
        let (start, shift) = ((row * self.columns / 64) as usize, row * self.columns % 64);
        let low: Bits<WORDS> = from_fn(|at| bits[at] << shift);
        let high: Bits<WORDS> = from_fn(|at| bits[at] >> 1 >> (63 - shift));
        let code = code(distance);
        for (_, plane) in self.planes.iter_mut().enumerate().filter(|(at, _)| code >> at & 1 == 1) {
            let words = &mut plane[start..][..WORDS + 1];
            (0..WORDS)
                .for_each(|at| words[at] |= low[at] | at.checked_sub(1).map_or(0, |at| high[at]));
            words[WORDS] |= high[WORDS - 1];
        }
    }
}
