//! The bits themselves. A plane has one for each position, block after block.
//!
//! The first two planes hold 0 for a position not yet reached, and else 1 plus its distance modulo
//! 3. That is all that a search needs. Any others hold the distance divided by 3.

use crate::base::{Budget, Diagnostic, DiagnosticKind, Result};
use crate::perm::kernel::{prefetch, zeroed_bytes};
use crate::search::index::{Cell, Index};

pub struct Planes {
    /// Each is whole words, with one to spare so that any block can be read as a word.
    pub planes: Vec<Vec<u8>>,
    bytes: usize,
    spacing: Spacing,
    pub is_exact: bool,
    /// The bytes that the planes after the first two may take. Without a bound they must be kept.
    spare: usize,
}

#[derive(Clone, Copy)]
struct Spacing {
    /// The bits from one block to the next.
    stride: u64,
    all_lanes: u64,
}

/// Picks the lanes that have one value in the first two planes.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    planes: [&'a [u8]; 2],
    flips: [u64; 2],
    spacing: Spacing,
}

/// The bits that are set.
pub fn ones(word: u64) -> impl Iterator<Item = u32> {
    let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
    rest.take_while(|&word| word != 0).map(u64::trailing_zeros)
}

/// Bit by bit, what the planes hold for a distance.
fn code(distance: usize) -> usize {
    (distance / 3) << 2 | (distance % 3 + 1)
}

/// What turns a plane's bits to ones where they agree with `code`.
fn flip(code: usize, plane: usize) -> u64 {
    ((code >> plane & 1) as u64).wrapping_sub(1)
}

#[inline(always)]
fn word_at(plane: &[u8], byte: usize) -> u64 {
    u64::from_le_bytes(plane[byte..byte + 8].try_into().expect("it is eight bytes"))
}

impl Spacing {
    /// The byte and the bit at which a block starts.
    #[inline(always)]
    fn start(self, block: u64) -> (usize, u64) {
        ((block * self.stride / 8) as usize, block * self.stride % 8)
    }
}

impl Filter<'_> {
    #[inline(always)]
    pub fn of(&self, block: u64) -> u64 {
        let (byte, bit) = self.spacing.start(block);
        let agrees = |plane: usize| word_at(self.planes[plane], byte) ^ self.flips[plane];
        (agrees(0) & agrees(1)) >> bit & self.spacing.all_lanes
    }

    /// Starts to bring some blocks into the cache.
    #[inline]
    pub fn prefetch(&self, first: u64, count: u64) {
        let (start, end) = (self.spacing.start(first).0, self.spacing.start(first + count).0);
        for byte in (start / 64..=end / 64).map(|line| 64 * line) {
            self.planes.iter().for_each(|plane| prefetch(&plane[byte]));
        }
    }
}

impl Planes {
    pub fn new(index: &Index, spare: usize, budget: &Budget) -> Result<Self> {
        // A block may start at any bit of a byte, as long as it ends within eight bytes.
        let stride = if index.lanes() <= 57 { index.lanes() } else { 64 };
        let spacing = Spacing { stride, all_lanes: u64::MAX >> (64 - index.lanes()) };
        let bytes = 8 * ((index.blocks * stride).div_ceil(64) as usize + 1);
        let mut own = Self { planes: Vec::new(), bytes, spacing, is_exact: true, spare };
        own.add_plane(budget).and_then(|()| own.add_plane(budget)).map(|()| own)
    }

    pub fn add_plane(&mut self, budget: &Budget) -> Result<()> {
        budget.allocate::<u8>(self.bytes)?;
        let refusal =
            || Diagnostic::new(DiagnosticKind::OverBudget, "the system has no more memory");
        self.planes.push(zeroed_bytes(self.bytes).ok_or_else(refusal)?);
        Ok(())
    }

    /// Adds the planes that `distance` needs, or else gives up being exact.
    pub fn make_room_for(&mut self, distance: usize, budget: &Budget) -> Result<()> {
        while self.is_exact && code(distance) >> self.planes.len() > 0 {
            let is_spare = self.bytes * (self.planes.len() - 1) <= self.spare;
            if is_spare && 2 * self.bytes < budget.room() || self.spare == usize::MAX {
                self.add_plane(budget)?;
            } else {
                self.planes.truncate(2);
                self.is_exact = false;
            }
        }
        Ok(())
    }

    pub fn label(&self, cell: Cell) -> Option<usize> {
        let (byte, bit) = self.spacing.start(cell.block);
        let own = |plane: &Vec<u8>| (word_at(plane, byte) >> bit >> cell.lane & 1) as usize;
        let code = self.planes.iter().rev().fold(0, |code, plane| 2 * code + own(plane));
        Some(3 * (code >> 2) + (code & 3).checked_sub(1)?)
    }

    #[inline(always)]
    fn filter(&self, code: usize) -> Filter<'_> {
        let planes = [&self.planes[0][..self.bytes], &self.planes[1][..self.bytes]];
        Filter { planes, flips: [flip(code, 0), flip(code, 1)], spacing: self.spacing }
    }

    #[inline(always)]
    pub fn unseen(&self) -> Filter<'_> {
        self.filter(0)
    }

    /// The lanes at `distance`, or nearer by a multiple of 3.
    #[inline(always)]
    pub fn like(&self, distance: usize) -> Filter<'_> {
        self.filter(code(distance))
    }

    /// The lanes at `distance`, as far as the planes can tell.
    #[inline]
    pub fn at(&self, block: u64, distance: usize) -> u64 {
        let (code, (byte, bit)) = (code(distance), self.spacing.start(block));
        if self.is_exact && code >> self.planes.len() > 0 {
            return 0;
        }
        let planes = self.planes.iter().enumerate();
        let agreeing =
            planes.fold(!0, |all, (at, plane)| all & (word_at(plane, byte) ^ flip(code, at)));
        agreeing >> bit & self.spacing.all_lanes
    }

    /// Puts those of some lanes of some blocks that are unseen at `distance`, and counts them.
    pub fn mark(&mut self, found: &mut [(u64, u64)], distance: usize) -> u64 {
        let (code, spacing, mut count) = (code(distance), self.spacing, 0);
        let ([low, high], others) = self.planes.split_first_chunk_mut().expect("there are two");
        let add = |plane: &mut [u8], byte: usize, bits: u64| {
            let word = word_at(plane, byte) | bits;
            plane[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        };
        for (block, lanes) in &mut *found {
            let (byte, bit) = spacing.start(*block);
            let new = *lanes << bit & !(word_at(low, byte) | word_at(high, byte));
            add(low, byte, new & !flip(code, 0));
            add(high, byte, new & !flip(code, 1));
            (*lanes, count) = (new, count + u64::from(new.count_ones()));
        }
        for (_, plane) in (2..).zip(others).filter(|(at, _)| code >> at & 1 == 1) {
            found.iter().for_each(|&(block, new)| add(plane, spacing.start(block).0, new));
        }
        count
    }
}
