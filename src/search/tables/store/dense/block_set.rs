//! A coarse bit set of blocks. Neighbouring blocks share a bit, so it may also contain blocks that
//! were never inserted.

use std::ops::Range;

use super::planes::ones;

/// A bit covers at least this many positions, so that the set stays far smaller than the table.
const POSITIONS_PER_BIT: u64 = 128;

#[derive(Clone)]
pub struct BlockSet {
    pub words: Vec<u64>,
    /// A bit stands for `1 << shift` blocks.
    shift: u32,
    /// The number of blocks that there are.
    end: u64,
}

impl BlockSet {
    /// The empty set among so many `blocks` of so many `lanes`.
    pub fn empty(blocks: u64, lanes: u64) -> Self {
        let shift = (Self::blocks_per_word(lanes) / 64).ilog2();
        Self { words: vec![0; Self::words(blocks, lanes) as usize], shift, end: blocks }
    }

    /// The length of such a set.
    pub fn words(blocks: u64, lanes: u64) -> u64 {
        blocks / Self::blocks_per_word(lanes) + 1
    }

    /// This is a power of 2.
    pub fn blocks_per_word(lanes: u64) -> u64 {
        64 * POSITIONS_PER_BIT.div_ceil(lanes).next_power_of_two()
    }

    #[inline]
    pub fn insert(&mut self, block: u64) {
        self.words[((block >> self.shift) / 64) as usize] |= 1 << ((block >> self.shift) % 64);
    }

    #[inline]
    pub fn contains(&self, block: u64) -> bool {
        self.words[((block >> self.shift) / 64) as usize] >> ((block >> self.shift) % 64) & 1 == 1
    }

    /// The set as short ranges, ascending.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        let words = (0..).zip(&self.words).filter(|(_, word)| **word != 0);
        words.flat_map(move |(number, &word): (u64, _)| {
            let (firsts, lasts) = (word & !(word << 1), word & !(word >> 1));
            let block = move |bit: u32| self.end.min((64 * number + u64::from(bit)) << self.shift);
            ones(firsts).zip(ones(lasts)).map(move |(first, last)| block(first)..block(last + 1))
        })
    }
}
