//! Applying a move to all the blocks of a row at once. These are the inner loops of a sweep.

use super::planes::{Filter, Found, Planes, Selection, Spacing, word_at};
use super::scanner::ActiveBlock;
use super::shard::Shard;
use super::stripes::{Address, Stripes};
use crate::perm::kernel::bits::{self, BitPermutation, Job};
use crate::perm::kernel::prefetch;
use crate::search::tables::index::{Cursor, Index, MAX_BLOCKS, Moves, RowGroup, RowMap};

/// A bit for each position of one row, copied to where the blocks are quick to read in any order. It may
/// start at any bit of the first byte.
pub type RowBits = [u8; 8 * MAX_BLOCKS + 8];

/// Stands on one row of a shard at a time, and follows the edges from it.
pub struct Mover<'a> {
    pub index: &'a Index,
    pub stripes: Stripes,
    cursor: Cursor<'a>,
    /// The next edge, which is computed early so that its row can be prefetched.
    next: Edge<'a>,
    buffer: Box<RowBits>,
    /// The words of [`RowBits`] that a row may reach.
    pub row_words: usize,
}

/// The row that a move leads to, and what the move does to each block.
#[derive(Clone, Copy, Default)]
pub struct Edge<'a> {
    /// The first block of that row.
    pub to: Address,
    pub map: RowMap<'a>,
}

/// The selected positions of the rows that the moves lead to from one row.
pub trait Neighbours {
    /// Looks ahead by one move from each of `blocks`. The moves must be taken in order. `take` is given
    /// each block, and the lanes of it that the move takes to selected ones; the bits past its last lane
    /// are arbitrary. Returns how often `take` returned true.
    fn pull(
        &mut self,
        step: usize,
        blocks: &mut [ActiveBlock],
        take: impl FnMut(&mut ActiveBlock, u64) -> bool,
    ) -> usize;
}

/// The neighbours of the row that a mover is on, in a table that is all in this process.
pub struct Nearby<'m, 'a, S> {
    pub mover: &'m mut Mover<'a>,
    pub planes: &'m Planes,
    pub selection: &'m S,
}

impl<S: Selection> Neighbours for Nearby<'_, '_, S> {
    #[inline]
    fn pull(
        &mut self,
        step: usize,
        blocks: &mut [ActiveBlock],
        take: impl FnMut(&mut ActiveBlock, u64) -> bool,
    ) -> usize {
        let edge = self.mover.follow(step, Some(self.planes));
        self.mover.pull(edge, self.planes.spacing, TargetRow::Here(self.selection), blocks, take)
    }
}

impl<'a> Mover<'a> {
    /// See [`Cursor::new`] for `writes`.
    pub fn new(index: &'a Index, shard: &Shard, moves: &'a Moves, writes: bool) -> Self {
        let row_words = shard.row_words();
        let (cursor, buffer) = (Cursor::new(index, moves, writes), Box::new([0; _]));
        Self { index, stripes: shard.stripes, cursor, next: Edge::default(), buffer, row_words }
    }

    /// Goes to the shard's row of this number.
    #[inline]
    pub fn go_to(&mut self, row: u64) {
        self.cursor.go_to(self.stripes.row(row));
    }

    #[inline]
    pub fn edge(&mut self, number: usize) -> Edge<'a> {
        let target = self.cursor.target(number);
        Edge { to: self.stripes.address_of_row(target.row), map: target.map }
    }

    /// The edge of this number. They must be taken in order from 0, because each call computes the next,
    /// and prefetches it from `planes`.
    #[inline]
    fn follow(&mut self, number: usize, planes: Option<&Planes>) -> Edge<'a> {
        let edge = if number == 0 { self.edge(0) } else { self.next };
        if number + 1 < self.cursor.edges() {
            self.next = self.edge(number + 1);
            planes.into_iter().for_each(|planes| self.prefetch(self.next, planes));
        }
        edge
    }

    /// Starts to bring what following `edge` will read into the cache, if rows are wide enough for that to pay.
    #[inline]
    pub fn prefetch(&self, edge: Edge, planes: &Planes) {
        if self.index.width() > 8 {
            edge.map.products.iter().step_by(32).for_each(prefetch);
            if edge.to.rank == self.stripes.rank {
                planes.prefetch(edge.to.block, self.index.width());
            }
        }
    }

    /// Does [`Neighbours::pull`] along `edge`.
    #[inline]
    pub fn pull<S: Selection>(
        &mut self,
        edge: Edge,
        spacing: Spacing,
        row: TargetRow<S>,
        blocks: &mut [ActiveBlock],
        take: impl FnMut(&mut ActiveBlock, u64) -> bool,
    ) -> usize {
        let (group, buffer, words) = (&self.index.row_group, &mut *self.buffer, self.row_words);
        bits::run(Pull { blocks, edge, group, spacing, row, buffer, words, take })
    }

    /// Applies every move to `blocks`, and adds the positions that their lanes go to to the list in `found`
    /// of the rank that holds them. Of this rank's own, it adds only the unreached.
    #[inline]
    pub fn push(&mut self, blocks: &[ActiveBlock], planes: &Planes, found: &mut [Vec<Found>]) {
        let is_dense = 16 * blocks.len() as u64 > self.index.width();
        for number in 0..self.cursor.edges() {
            let edge = self.follow(number, is_dense.then_some(planes));
            let wanted = (edge.to.rank == self.stripes.rank).then(|| planes.unreached());
            let (group, all_lanes) = (&self.index.row_group, planes.spacing.all_lanes);
            let (known, list) = (found[edge.to.rank].len(), &mut found[edge.to.rank]);
            list.resize(known + blocks.len(), Found::default());
            let count = bits::run(Push {
                blocks,
                edge,
                group,
                wanted,
                all_lanes,
                found: &mut list[known..],
            });
            list.truncate(known + count);
        }
    }
}

/// Where the selected positions of the row that an edge leads to are.
pub enum TargetRow<'a, S> {
    /// In this process's planes.
    Here(&'a S),
    /// In a copy that another rank has sent.
    Fetched(&'a RowBits),
}

/// The loop of [`Mover::pull`].
struct Pull<'a, S, T> {
    blocks: &'a mut [ActiveBlock],
    edge: Edge<'a>,
    group: &'a RowGroup,
    spacing: Spacing,
    row: TargetRow<'a, S>,
    buffer: &'a mut RowBits,
    words: usize,
    take: T,
}

impl<S: Selection, T: FnMut(&mut ActiveBlock, u64) -> bool> Job for Pull<'_, S, T> {
    type Output = usize;

    #[inline(always)]
    fn run(self, permute: impl Fn(u64, &BitPermutation) -> u64) -> usize {
        let Self { blocks, edge: Edge { to, map }, group, spacing, row, buffer, words, mut take } =
            self;
        let bits: &RowBits = match row {
            TargetRow::Fetched(bits) => bits,
            TargetRow::Here(selection) => {
                selection.copy(to.block, &mut buffer.as_chunks_mut().0[..words]);
                buffer
            }
        };
        let (first_bit, stride) = (spacing.start(to.block).1 as usize, spacing.stride as usize);
        let (picks, mut count) = (&group.shuffles(map).pulls, 0);
        for block in blocks {
            let image = group.image(map, block.place);
            let bit = first_bit + image.block() * stride;
            // The remainder changes nothing, but spares a check of the bounds.
            let lanes = word_at(bits, bit / 8 % (8 * MAX_BLOCKS)) >> (bit % 8);
            count += usize::from(take(block, permute(lanes, &picks[image.lane()])));
        }
        count
    }
}

/// The loop of [`Mover::push`].
struct Push<'a> {
    blocks: &'a [ActiveBlock],
    edge: Edge<'a>,
    group: &'a RowGroup,
    wanted: Option<Filter<'a>>,
    all_lanes: u64,
    found: &'a mut [Found],
}

impl Job for Push<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, permute: impl Fn(u64, &BitPermutation) -> u64) -> usize {
        let Self { blocks, edge: Edge { to, map }, group, wanted, all_lanes, found } = self;
        let (picks, mut count) = (&group.shuffles(map).pushes, 0);
        for block in blocks {
            let image = group.image(map, block.place);
            let target = to.block + image.block() as u64;
            let wanted = wanted.as_ref().map_or(all_lanes, |wanted| wanted.of(target));
            let lanes = permute(block.lanes, &picks[image.lane()]) & wanted;
            // Always write, and keep the entry only if it has lanes. A branch here would be too
            // random to predict.
            found[count] = Found { block: target, lanes };
            count += usize::from(lanes != 0);
        }
        count
    }
}
