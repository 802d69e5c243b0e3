//! Cutting a shard's blocks into batches of tasks, so that a pass over them needs bounded memory.

use std::iter::Peekable;
use std::ops::Range;

use super::fetch::OpenRows;
use super::mover::Mover;
use super::planes::Found;
use super::scanner::RowScanner;
use super::shard::Shard;
use crate::base::{Budget, Result};
use crate::search::tables::index::{Index, Moves};

/// The most blocks that a batch may find. Waking a thread can take a millisecond, so batches are long.
const FOUND_PER_BATCH: usize = 1 << 20;
/// The most work in a task, as blocks times moves. It takes a few milliseconds.
const STEPS_PER_TASK: usize = 1 << 21;
/// A rank with one thread has none to wake, and does better with batches that stay in the cache. They grow
/// with the cluster, so that the messages do not become too short.
const FOUND_PER_RANK: usize = 1 << 15;

/// What one thread works on at a time. It is kept for the next batch, to spare allocations.
pub struct Task<'a> {
    pub ranges: Vec<Range<u64>>,
    pub scanner: RowScanner,
    pub mover: Mover<'a>,
    /// By the rank that holds them, the positions that have been reached.
    pub found: Vec<Vec<Found>>,
    pub open: OpenRows<'a>,
}

pub struct Batches<'a, R: Iterator> {
    index: &'a Index,
    moves: &'a Moves,
    writes: bool,
    ranges: Peekable<R>,
    tasks: Vec<Task<'a>>,
    most_tasks: usize,
    blocks_per_task: u64,
}

impl<'a, R: Iterator<Item = Range<u64>>> Batches<'a, R> {
    /// The batches that go through `ranges` of the blocks of `shard`, and hold up to `words_per_block` for each
    /// at a time. A pass that `writes` pushes its moves. The `index` is the shard's, borrowed apart so that the shard
    /// can be changed between batches.
    pub fn new(
        index: &'a Index,
        shard: &Shard,
        moves: &'a Moves,
        writes: bool,
        ranges: R,
        words_per_block: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let (cluster, threads) = (&shard.cluster, budget.threads());
        let (most_tasks, found) = match threads {
            _ if cluster.is_alone() => ((8 * threads).clamp(24, 128), FOUND_PER_BATCH),
            1 => (1, FOUND_PER_BATCH.min(FOUND_PER_RANK * cluster.ranks)),
            _ => (2 * threads, FOUND_PER_BATCH),
        };
        // A rank receives about as much as it sends, so the one with the least memory sets the size.
        let room = cluster.least(budget.free_memory())? / if cluster.is_alone() { 64 } else { 256 };
        let most = (found.min(room) / most_tasks / words_per_block)
            .min(STEPS_PER_TASK / (moves.count() + 1));
        let blocks_per_task =
            (shard.stripes.blocks() / most_tasks as u64).max(4096).min(most as u64 + 1);
        let (ranges, tasks) = (ranges.peekable(), Vec::new());
        Ok(Self { index, moves, writes, ranges, tasks, most_tasks, blocks_per_task })
    }

    /// The first block that no batch has had yet.
    pub fn position(&mut self) -> Option<u64> {
        self.ranges.peek().map(|range| range.start)
    }

    /// The tasks of the next batch, while any rank has one. This rank's may be empty.
    pub fn next(&mut self, shard: &Shard) -> Result<Option<&mut [Task<'a>]>> {
        let mut used = 0;
        while used < self.most_tasks && self.position().is_some() {
            if used == self.tasks.len() {
                self.tasks.push(Task {
                    ranges: Vec::new(),
                    scanner: RowScanner::new(self.index.width()),
                    mover: Mover::new(self.index, shard, self.moves, self.writes),
                    found: vec![Vec::new(); shard.cluster.ranks],
                    open: OpenRows::new(shard.cluster.ranks),
                });
            }
            let (task, mut room) = (&mut self.tasks[used], self.blocks_per_task);
            task.ranges.clear();
            while let Some(range) = self.ranges.peek_mut().filter(|_| room > 0) {
                let cut = range.end.min(range.start + room);
                task.ranges.push(range.start..cut);
                (room, range.start) = (room - (cut - range.start), cut);
                self.ranges.next_if(Range::is_empty);
            }
            used += 1;
        }
        Ok(shard.cluster.any(used > 0)?.then_some(&mut self.tasks[..used]))
    }
}
