//! Which rank holds which rows of a table.
//!
//! The rows are cut into stripes, which are dealt to the ranks in turn: a block-cyclic distribution. The
//! work of one distance gathers in some parts of the index, and short stripes give each rank a fair share
//! of those. A rank numbers its own rows, and their blocks, from 0 and without gaps.

use std::ops::Range;

use super::block_set::BlockSet;
use crate::search::tables::index::Index;

/// Stripes are made this long, if each rank still gets so many of them. A cursor is quickest on
/// consecutive rows.
const WANTED_BLOCKS: u64 = 1 << 11;
const FEWEST_STRIPES: u64 = 32;
/// So many positions are worth a task.
const POSITIONS_PER_CHUNK: u64 = 1 << 17;

#[derive(Clone, Copy)]
pub struct Stripes {
    /// The rank whose view this is.
    pub rank: usize,
    pub ranks: usize,
    /// A stripe has `1 << shift` rows.
    pub shift: u32,
    /// The blocks in a row, the lanes in a block, and the blocks in the whole index.
    width: u64,
    lanes: u64,
    all_blocks: u64,
}

/// Where a block is held.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pub rank: usize,
    /// Its number among the blocks of that rank.
    pub block: u64,
}

impl Stripes {
    pub fn new(index: &Index, rank: usize, ranks: usize) -> Self {
        let blocks = WANTED_BLOCKS.min(index.blocks / ranks as u64 / FEWEST_STRIPES);
        let shift = (blocks / index.width()).max(1).ilog2().max(Self::least_shift(index));
        Self {
            rank,
            ranks,
            shift,
            width: index.width(),
            lanes: index.lanes(),
            all_blocks: index.blocks,
        }
    }

    /// A stripe is a whole number of words, both in a plane and in a set of blocks, so it is easy to move.
    pub fn least_shift(index: &Index) -> u32 {
        BlockSet::blocks_per_word(index.lanes())
            .ilog2()
            .saturating_sub(index.width().trailing_zeros())
    }

    /// The view of another rank, perhaps in a cluster of another size.
    pub fn of(self, rank: usize, ranks: usize) -> Self {
        Self { rank, ranks, ..self }
    }

    pub fn with_shift(self, shift: u32) -> Self {
        Self { shift, ..self }
    }

    pub fn blocks_per_stripe(&self) -> u64 {
        self.width << self.shift
    }

    /// How many blocks this rank holds.
    pub fn blocks(&self) -> u64 {
        let (stripe, round) =
            (self.blocks_per_stripe(), self.blocks_per_stripe() * self.ranks as u64);
        let last = (self.all_blocks % round).saturating_sub(self.rank as u64 * stripe);
        self.all_blocks / round * stripe + last.min(stripe)
    }

    /// All of this rank's blocks, in ranges that are worth a task.
    pub fn chunks(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let (blocks, size) = (self.blocks(), POSITIONS_PER_CHUNK / self.lanes);
        (0..blocks).step_by(size as usize).map(move |start| start..blocks.min(start + size))
    }

    /// The index's number for this rank's row `local`.
    #[inline]
    pub fn row(&self, local: u64) -> u64 {
        let stripe = (local >> self.shift) * self.ranks as u64 + self.rank as u64;
        stripe << self.shift | local & ((1 << self.shift) - 1)
    }

    /// The index's number for this rank's block `local`.
    pub fn block(&self, local: u64) -> u64 {
        self.row(local / self.width) * self.width + local % self.width
    }

    /// Where the first block of the index's `row` is.
    #[inline]
    pub fn address_of_row(&self, row: u64) -> Address {
        if self.ranks == 1 {
            return Address { rank: 0, block: row * self.width };
        }
        let (stripe, ranks) = (row >> self.shift, self.ranks as u64);
        let local = (stripe / ranks) << self.shift | row & ((1 << self.shift) - 1);
        Address { rank: (stripe % ranks) as usize, block: local * self.width }
    }

    /// Where the index's `block` is.
    #[inline]
    pub fn address(&self, block: u64) -> Address {
        if self.ranks == 1 {
            return Address { rank: 0, block };
        }
        let first = self.address_of_row(block / self.width);
        Address { block: first.block + block % self.width, ..first }
    }
}
