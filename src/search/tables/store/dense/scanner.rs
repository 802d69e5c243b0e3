//! Going through a shard a row at a time, and finding the blocks of each that have work to do.

use std::ops::Range;

/// A block in which some lanes were selected.
#[derive(Clone, Copy, Default)]
pub struct ActiveBlock {
    /// Its place in its row.
    pub place: usize,
    pub lanes: u64,
    /// A copy of `lanes` for the caller to change. A pull keeps here the lanes that have found no
    /// neighbour yet.
    pub left: u64,
}

pub struct RowScanner {
    /// This has room for a whole row.
    blocks: Vec<ActiveBlock>,
}

impl RowScanner {
    /// The scanner for rows of `width` blocks.
    pub fn new(width: u64) -> Self {
        Self { blocks: vec![ActiveBlock::default(); width as usize] }
    }

    /// Visits each row that has an active block: one in `ranges` for which `lanes` is not 0. The
    /// ranges must ascend. `visit` is given the row's number in its shard, and those blocks.
    #[inline]
    pub fn visit(
        &mut self,
        ranges: &[Range<u64>],
        lanes: impl Fn(u64) -> u64,
        mut visit: impl FnMut(u64, &mut [ActiveBlock]),
    ) {
        let (mut ranges, width) = (ranges.iter().cloned(), self.blocks.len() as u64);
        let (mut range, mut row) = (ranges.next(), 0);
        while let Some(Range { start, .. }) = range {
            // Dividing is slow, and most often this is the next row.
            row = if start == (row + 1) * width { row + 1 } else { start / width };
            let (first, end, mut count) = (row * width, (row + 1) * width, 0);
            while let Some(within) = range.clone().filter(|range| range.start < end) {
                for block in within.start..within.end.min(end) {
                    let (lanes, place) = (lanes(block), (block - first) as usize);
                    self.blocks[count] = ActiveBlock { place, lanes, left: lanes };
                    count += usize::from(lanes != 0);
                }
                range = if within.end > end { Some(end..within.end) } else { ranges.next() };
            }
            if count > 0 {
                visit(row, &mut self.blocks[..count]);
            }
        }
    }
}

/// Moves the blocks that pass `test` to the front, and counts them. It has no branch, because the
/// outcomes are too random to predict.
#[inline]
pub fn put_first(blocks: &mut [ActiveBlock], test: impl Fn(&ActiveBlock) -> bool) -> usize {
    (0..blocks.len()).fold(0, |count, place| {
        let passes = test(&blocks[place]);
        blocks.swap(count, place);
        count + usize::from(passes)
    })
}
