//! Going through blocks a row at a time, and applying a move to all the blocks of a row at once.
//! These are the inner loops of a sweep.

use std::ops::Range;

use super::planes::{Filter, Found, Planes, RowBuffer};

use crate::perm::kernel::bits::{self, BitPermutation, Job};
use crate::perm::kernel::prefetch;
use crate::search::tables::index::{Cursor, Index, Moves, RowGroup, RowMap, Target};

/// Stands on one row at a time, and holds those of its blocks that have work to do.
pub struct RowScanner<'a> {
    index: &'a Index,
    cursor: Cursor<'a>,
    /// The first block of this row.
    pub first: u64,
    /// This has room for a whole row. Only the first `count` blocks are active.
    blocks: Vec<ActiveBlock>,
    count: usize,
    buffer: RowBuffer,
    /// The target of the next move, which is computed early so that it can be prefetched.
    next: Target<'a>,
}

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

impl<'a> RowScanner<'a> {
    /// See [`Cursor::new`] for `writes`.
    pub fn new(index: &'a Index, moves: &'a Moves, writes: bool) -> Self {
        let blocks = vec![ActiveBlock::default(); index.row_group.blocks.size() as usize];
        let (cursor, buffer) = (Cursor::new(index, moves, writes), RowBuffer::new(index));
        Self { index, cursor, first: 0, blocks, count: 0, buffer, next: Target::default() }
    }

    /// The number of blocks in a row.
    fn width(&self) -> u64 {
        self.blocks.len() as u64
    }

    /// The number of edges from this row.
    pub fn edges(&self) -> usize {
        self.cursor.edges()
    }

    /// The active blocks of this row.
    pub fn blocks(&mut self) -> &mut [ActiveBlock] {
        &mut self.blocks[..self.count]
    }

    /// Visits each row that has an active block: one in `ranges` for which `lanes` is not 0. The
    /// ranges must ascend.
    #[inline]
    pub fn visit(
        &mut self,
        ranges: &[Range<u64>],
        lanes: impl Fn(u64) -> u64,
        mut visit: impl FnMut(&mut Self),
    ) {
        let (mut ranges, width) = (ranges.iter().cloned(), self.width());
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
                (self.first, self.count) = (first, count);
                self.cursor.go_to(row);
                visit(self);
            }
        }
    }

    /// The first block of the row that a move leads to, and what the move does to each block. The
    /// moves must be taken in order from 0, because each call computes and prefetches the target of
    /// the next.
    #[inline]
    fn target(&mut self, step: usize, planes: Option<&Planes>) -> (u64, RowMap<'a>) {
        let target = if step == 0 { self.cursor.target(0) } else { self.next };
        if step + 1 < self.edges() {
            self.next = self.cursor.target(step + 1);
            if let Some(planes) = planes.filter(|_| self.width() > 8) {
                self.next.map.products.iter().step_by(32).for_each(prefetch);
                planes.prefetch(self.next.row * self.width(), self.width());
            }
        }
        (target.row * self.width(), target.map)
    }

    /// Looks ahead by one move from each of the first `count` active blocks. `read` is given the
    /// first block of the target row, and copies the lanes of interest in that row. `take` is given
    /// each block, and the lanes of it that the move takes to those; the bits past its last lane
    /// are arbitrary. Returns how often `take` returned true.
    #[inline]
    pub fn pull(
        &mut self,
        step: usize,
        planes: &Planes,
        count: usize,
        read: impl Fn(u64, &mut RowBuffer),
        take: impl FnMut(&mut ActiveBlock, u64) -> bool,
    ) -> usize {
        let (first, map) = self.target(step, Some(planes));
        let (blocks, group) = (&mut self.blocks[..count], &self.index.row_group);
        bits::run(Pull { blocks, first, map, group, buffer: &mut self.buffer, read, take })
    }

    /// Applies one move to each active block, and adds to `found` the unreached positions that its
    /// lanes go to.
    #[inline]
    pub fn push(&mut self, step: usize, planes: &Planes, found: &mut Vec<Found>) {
        let is_dense = 16 * self.count > self.blocks.len();
        let (first, map) = self.target(step, is_dense.then_some(planes));
        let (wanted, known) = (planes.unreached(), found.len());
        let (blocks, group) = (&self.blocks[..self.count], &self.index.row_group);
        found.resize(known + blocks.len(), Found::default());
        let count =
            bits::run(Push { blocks, first, map, group, wanted, found: &mut found[known..] });
        found.truncate(known + count);
    }
}

/// The loop of [`RowScanner::pull`].
struct Pull<'a, R, T> {
    blocks: &'a mut [ActiveBlock],
    first: u64,
    map: RowMap<'a>,
    group: &'a RowGroup,
    buffer: &'a mut RowBuffer,
    read: R,
    take: T,
}

impl<R: Fn(u64, &mut RowBuffer), T: FnMut(&mut ActiveBlock, u64) -> bool> Job for Pull<'_, R, T> {
    type Output = usize;

    #[inline(always)]
    fn run(self, permute: impl Fn(u64, &BitPermutation) -> u64) -> usize {
        let Self { blocks, first, map, group, buffer, read, mut take } = self;
        read(first, buffer);
        let (lanes, mut count) = (buffer.reader(), 0);
        let picks = &group.shuffles(map).pulls;
        for block in blocks {
            let to = group.image(map, block.place);
            count += usize::from(take(block, permute(lanes(to.block()), &picks[to.lane()])));
        }
        count
    }
}

/// The loop of [`RowScanner::push`].
struct Push<'a> {
    blocks: &'a [ActiveBlock],
    first: u64,
    map: RowMap<'a>,
    group: &'a RowGroup,
    wanted: Filter<'a>,
    found: &'a mut [Found],
}

impl Job for Push<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, permute: impl Fn(u64, &BitPermutation) -> u64) -> usize {
        let (Self { blocks, first, map, group, wanted, found }, mut count) = (self, 0);
        let picks = &group.shuffles(map).pushes;
        for block in blocks {
            let product = group.image(map, block.place);
            let (to, lane) = (first + product.block() as u64, product.lane());
            let lanes = permute(block.lanes, &picks[lane]) & wanted.of(to);
            // Always write, and keep the entry only if it has lanes. A branch here would be too
            // random to predict.
            found[count] = Found { block: to, lanes };
            count += usize::from(lanes != 0);
        }
        count
    }
}
