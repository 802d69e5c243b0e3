//! A set of rows, which may also hold some neighbours of those put in.

use std::ops::Range;

use crate::search::index::Index;

/// Narrow rows share a bit, so that the set stays far smaller than the table.
const POSITIONS_PER_BIT: usize = 64;

#[derive(Clone)]
pub struct Rows {
    pub words: Vec<u64>,
    /// A bit stands for `1 << shift` rows.
    shift: u32,
}

impl Rows {
    pub fn none_of(index: &Index) -> Self {
        let shift = POSITIONS_PER_BIT.div_ceil(index.columns).next_power_of_two().ilog2();
        Self { words: vec![0; ((index.rows >> shift) / 64) as usize + 1], shift }
    }

    #[inline]
    pub fn insert(&mut self, row: u64) {
        self.words[((row >> self.shift) / 64) as usize] |= 1 << ((row >> self.shift) % 64);
    }

    #[inline]
    pub fn contains(&self, row: u64) -> bool {
        self.words[((row >> self.shift) / 64) as usize] >> ((row >> self.shift) % 64) & 1 == 1
    }

    /// The set as ascending ranges, of which the last may pass the index's end.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        let words = (0..).zip(&self.words).filter(|(_, word)| **word != 0);
        let bits = words.flat_map(|(at, &word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * at + bit)
        });
        bits.map(|bit: u64| bit << self.shift..(bit + 1) << self.shift)
    }
}
