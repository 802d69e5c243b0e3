//! One pass over the blocks, which finds the unreached neighbours of the positions at some
//! distance.
//!
//! Threads only read the planes. What they find is written between batches, so they need no locks.

use std::ops::Range;

use super::scanner::{ActiveBlock, RowScanner};
use super::{BlockSet, Dense, Found, Planes};
use crate::base::Result;
use crate::search::tables::index::{Index, Moves};
use crate::search::tables::store::Frontier;

/// The most blocks that a batch may find. Waking a thread can take a millisecond, so batches are
/// long.
const FOUND_PER_BATCH: usize = 1 << 20;
/// The most work in a task, as blocks times moves. It takes a few milliseconds.
const STEPS_PER_TASK: usize = 1 << 21;

pub struct Sweep<'a> {
    /// The moves, or their inverses if the sweep pulls.
    moves: Moves,
    /// Whether each unreached position looks for a neighbour among the sources. Otherwise each
    /// source marks its neighbours.
    pulls: bool,
    /// The blocks that hold the positions at the distance `from`.
    sources: &'a BlockSet,
    from: usize,
}

/// What one thread works on at a time. It is kept for the next batch, to spare allocations.
struct Task<'a> {
    ranges: Vec<Range<u64>>,
    scanner: RowScanner<'a>,
    found: Vec<Found>,
}

impl<'a> Sweep<'a> {
    pub fn new(moves: Moves, pulls: bool, sources: &'a BlockSet, from: usize) -> Self {
        let moves = if pulls { moves.inverses() } else { moves };
        Self { moves, pulls, sources, from }
    }

    /// Marks the positions that it finds with the distance being added, and counts them.
    pub fn run(&self, dense: &mut Dense, frontier: &Frontier) -> Result<u64> {
        let Dense { index, planes, last_blocks } = dense;
        let (mut table, mut sources) = (std::iter::once(0..index.blocks), self.sources.ranges());
        let ranges: &mut dyn Iterator<Item = _> =
            if self.pulls { &mut table } else { &mut sources };
        let (mut next, mut tasks, mut found) = (ranges.next(), Vec::<Task>::new(), 0);
        let max_tasks = (8 * frontier.budget.threads()).clamp(24, 128);
        let blocks_per_task =
            self.blocks_per_task(index.blocks, max_tasks, frontier.budget.free_memory());
        while next.is_some() {
            let mut used = 0;
            while used < max_tasks && next.is_some() {
                if used == tasks.len() {
                    let scanner = RowScanner::new(index, &self.moves, !self.pulls);
                    tasks.push(Task { ranges: Vec::new(), scanner, found: Vec::new() });
                }
                let mut room = blocks_per_task;
                while let Some(Range { start, end }) = next.clone().filter(|_| room > 0) {
                    let cut = end.min(start + room);
                    tasks[used].ranges.push(start..cut);
                    room -= cut - start;
                    next = if cut < end { Some(cut..end) } else { ranges.next() };
                }
                used += 1;
            }
            frontier.budget.in_parallel(&mut tasks[..used], |task| {
                match self.pulls {
                    true => self.pull(planes, task),
                    false => self.push(planes, task),
                }
                Ok(())
            })?;
            for task in &mut tasks[..used] {
                let stored = planes.mark(&mut task.found, frontier.counts.len());
                found += if index.layout.reduction.is_some() {
                    positions_in(&task.found, index)
                } else {
                    stored
                };
                task.found.drain(..).for_each(|Found { block, .. }| last_blocks.insert(block));
                task.ranges.clear();
            }
            let done = next.as_ref().map_or(index.blocks, |range| range.start);
            (frontier.report)(found, done as f64 / index.blocks as f64);
        }
        Ok(found)
    }

    /// Shares `blocks` among `tasks`, but keeps a batch's finds within the memory `room`.
    fn blocks_per_task(&self, blocks: u64, tasks: usize, room: usize) -> u64 {
        let (moves, found) = (self.moves.count() + 1, FOUND_PER_BATCH.min(room / 64) / tasks);
        let most = if self.pulls { (found / 2).min(STEPS_PER_TASK / moves) } else { found / moves };
        (blocks / tasks as u64).max(4096).min(most as u64 + 1)
    }

    fn push(&self, planes: &Planes, Task { ranges, scanner, found }: &mut Task) {
        let sources = planes.modulo_3(self.from);
        let push =
            |row: &mut RowScanner| (0..row.edges()).for_each(|edge| row.push(edge, planes, found));
        scanner.visit(ranges, |block| sources.of(block), push);
    }

    fn pull(&self, planes: &Planes, Task { ranges, scanner, found }: &mut Task) {
        let (sources, unreached) = (planes.modulo_3(self.from), planes.unreached());
        let fill = |row: &mut RowScanner| {
            let mut active = row.blocks().len();
            for step in 0..self.moves.count() {
                let take = |block: &mut ActiveBlock, reached: u64| {
                    block.left &= !reached;
                    block.left == 0
                };
                let closed =
                    row.pull(step, planes, active, |first, to| sources.copy(first, to), take);
                if closed == active {
                    break;
                } else if 4 * closed > active && step + 1 < self.moves.count() {
                    active = put_first(&mut row.blocks()[..active], |block| block.left != 0);
                }
            }
            let first = row.first;
            let count = put_first(row.blocks(), |block| block.left != block.lanes);
            found.extend(row.blocks()[..count].iter().map(|block| {
                let lanes = block.lanes ^ block.left;
                Found { block: first + block.place as u64, lanes }
            }));
        };
        scanner.visit(ranges, |block| unreached.of(block), fill);
    }
}

/// How many of the graph's positions the lanes of `found` stand for.
fn positions_in(found: &[Found], index: &Index) -> u64 {
    let (mut blocks, mut weight) = (0..0, 0);
    let positions = |&Found { block, lanes }: &Found| {
        if !blocks.contains(&block) {
            let row = block / index.width();
            (blocks, weight) = (row * index.width()..(row + 1) * index.width(), index.weight(row));
        }
        weight * u64::from(lanes.count_ones())
    };
    found.iter().map(positions).sum()
}

/// Moves the blocks that pass `test` to the front, and counts them. It has no branch, because the
/// outcomes are too random to predict.
#[inline]
fn put_first(blocks: &mut [ActiveBlock], test: impl Fn(&ActiveBlock) -> bool) -> usize {
    (0..blocks.len()).fold(0, |count, place| {
        let passes = test(&blocks[place]);
        blocks.swap(count, place);
        count + usize::from(passes)
    })
}
