//! Going through some blocks a row at a time, and following moves from all of a row's at once.

use std::ops::Range;

use crate::perm::Permutation;
use crate::perm::kernel::{Kernel, Word};
use crate::search::index::{Cursor, Index, MOST_BLOCKS};

pub struct Rows<'a> {
    index: &'a Index,
    cursor: Cursor<'a>,
    /// The blocks in a row.
    pub width: u64,
    /// The first block of this row.
    pub first: u64,
    /// Those of its blocks that have any lanes of interest. The tag is the place in the row.
    pub blocks: Vec<Word>,
    moved: Box<[Word; MOST_BLOCKS]>,
}

impl<'a> Rows<'a> {
    pub fn new(index: &'a Index, moves: &[Permutation]) -> Self {
        let (cursor, width) = (Cursor::new(index, moves), index.row.blocks.size());
        let moved = Box::new([Word::default(); _]);
        Self { index, cursor, width, first: 0, blocks: Vec::new(), moved }
    }

    /// Visits each row in which `lanes` picks any of the blocks in `ranges`, which are ascending.
    #[inline]
    pub fn visit(
        &mut self,
        ranges: &[Range<u64>],
        lanes: impl Fn(u64) -> u64,
        mut visit: impl FnMut(&mut Self),
    ) {
        let mut ranges = ranges.iter().cloned();
        let (mut range, mut row) = (ranges.next(), 0);
        while let Some(Range { start, .. }) = range {
            // Dividing is slow, and most often this is the next row.
            row = if start == (row + 1) * self.width { row + 1 } else { start / self.width };
            let (first, mut count) = (row * self.width, 0);
            let end = first + self.width;
            while let Some(within) = range.clone().filter(|range| range.start < end) {
                for block in within.start..within.end.min(end) {
                    let (bits, tag) = (lanes(block), (block - first) as u32);
                    self.moved[count % MOST_BLOCKS] = Word { bits, picks: 0, tag };
                    count += usize::from(bits != 0);
                }
                range = if within.end > end { Some(end..within.end) } else { ranges.next() };
            }
            if count > 0 {
                self.first = first;
                self.blocks.clear();
                self.blocks.extend(&self.moved[..count]);
                self.cursor.go_to(row);
                visit(self);
            }
        }
    }

    /// The first block of the row that a move leads to.
    pub fn target(&self, turn: usize) -> u64 {
        self.cursor.target(turn).0 * self.width
    }

    /// For each block, its lanes that a move takes to those that `lanes` picks, if it picks any
    /// there. The tag is the place in [`Rows::blocks`].
    #[inline]
    pub fn look_ahead(
        &mut self,
        turn: usize,
        lanes: impl Fn(u64) -> u64,
    ) -> (&[Word], &mut Vec<Word>) {
        let (row, shift) = self.cursor.target(turn);
        let (first, mut count) = (row * self.width, 0);
        for (tag, own) in (0..).zip(&self.blocks) {
            let (block, picks) = shift.of(own.tag);
            let bits = lanes(first + u64::from(block));
            self.moved[count % MOST_BLOCKS] = Word { bits, picks, tag };
            count += usize::from(bits != 0);
        }
        Kernel::best().gather(&mut self.moved[..count], &self.index.row.pulls);
        (&self.moved[..count], &mut self.blocks)
    }

    /// Where a move takes each block's lanes: the first block of a row, and the blocks in that.
    /// Bits past the last lane mean nothing.
    #[inline]
    pub fn carry(&mut self, turn: usize) -> (u64, &[Word]) {
        let ((row, shift), moved) =
            (self.cursor.target(turn), &mut self.moved[..self.blocks.len()]);
        for (moved, own) in moved.iter_mut().zip(&self.blocks) {
            let (tag, picks) = shift.of(own.tag);
            *moved = Word { bits: own.bits, picks, tag };
        }
        Kernel::best().gather(moved, &self.index.row.pushes);
        (row * self.width, moved)
    }
}
