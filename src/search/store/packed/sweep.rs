//! One pass over the blocks, which finds the unseen neighbours of the positions at some distance.
//!
//! Threads only read the planes. What they find is written between batches, so they need no locks.

use std::ops::Range;

use super::{Blocks, Packed, Planes, Rows};
use crate::base::Result;
use crate::perm::Permutation;
use crate::search::store::Wave;

/// Blocks times moves, which makes about a fifth of a millisecond.
const STEPS_PER_TASK: u64 = 1 << 15;

pub struct Sweep<'a> {
    /// Their inverses, if it pulls.
    pub moves: &'a [Permutation],
    /// Whether each unseen position looks for a neighbour, rather than each source marking its own.
    pub pulls: bool,
    /// The blocks that hold the positions at the distance `from`.
    pub sources: &'a Blocks,
    pub from: usize,
}

/// What one thread works on at a time. It is kept for the next batch, to spare allocations.
struct Task<'a> {
    ranges: Vec<Range<u64>>,
    rows: Rows<'a>,
    /// Blocks, and lanes of them.
    found: Vec<(u64, u64)>,
}

impl Sweep<'_> {
    /// Marks what it finds with the wave's distance, and counts it.
    pub fn run(&self, packed: &mut Packed, wave: &Wave) -> Result<u64> {
        let Packed { index, planes, frontier } = packed;
        let (mut all, mut sources) = (std::iter::once(0..index.blocks), self.sources.ranges());
        let ranges: &mut dyn Iterator<Item = _> = if self.pulls { &mut all } else { &mut sources };
        let (mut next, mut tasks, mut found) = (ranges.next(), Vec::<Task>::new(), 0);
        let blocks_per_task = STEPS_PER_TASK.div_ceil(self.moves.len() as u64 + 1);
        let most_tasks = (8 * wave.budget.threads()).clamp(32, 64);
        while next.is_some() {
            let mut used = 0;
            while used < most_tasks && next.is_some() {
                if used == tasks.len() {
                    let rows = Rows::new(index, self.moves);
                    tasks.push(Task { ranges: Vec::new(), rows, found: Vec::new() });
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
            wave.budget.in_parallel(&mut tasks[..used], |task| {
                if self.pulls {
                    self.pull(planes, task)
                } else {
                    self.push(planes, task)
                };
                Ok(())
            })?;
            for task in &mut tasks[..used] {
                found += planes.mark(&mut task.found, wave.counts.len());
                task.found.drain(..).for_each(|(block, _)| frontier.insert(block));
                task.ranges.clear();
            }
            let done = next.as_ref().map_or(index.blocks, |range| range.start);
            (wave.report)(found, done as f64 / index.blocks as f64);
        }
        Ok(found)
    }

    fn push(&self, planes: &Planes, Task { ranges, rows, found }: &mut Task) {
        let (sources, unseen) = (planes.like(self.from), planes.unseen());
        rows.visit(
            ranges,
            |block| sources.of(block),
            |row| {
                for turn in 0..self.moves.len() {
                    let (first, blocks) = row.carry(turn);
                    let blocks = blocks.iter().map(|own| (first + u64::from(own.tag), own.bits));
                    add_any(found, blocks.map(|(block, lanes)| (block, lanes & unseen.of(block))));
                }
            },
        );
    }

    fn pull(&self, planes: &Planes, Task { ranges, rows, found }: &mut Task) {
        let (sources, unseen) = (planes.like(self.from), planes.unseen());
        rows.visit(
            ranges,
            |block| unseen.of(block),
            |row| {
                let first = row.first;
                for turn in 0..self.moves.len() {
                    if turn + 1 < self.moves.len() && row.blocks.len() as u64 > row.width / 4 + 4 {
                        sources.prefetch(row.target(turn + 1), row.width);
                    }
                    let (reached, open) = row.look_ahead(turn, |block| sources.of(block));
                    let mut closed = 0;
                    for own in reached {
                        let left = &mut open[own.tag as usize].bits;
                        *left &= !own.bits;
                        closed += usize::from(*left == 0);
                    }
                    // Blocks with nothing left to find are dropped, once they are worth the pass.
                    if 4 * closed > open.len() {
                        let blocks = open.iter().map(|own| (first + u64::from(own.tag), own.bits));
                        add_any(
                            found,
                            blocks.map(|(block, left)| {
                                (block, if left == 0 { unseen.of(block) } else { 0 })
                            }),
                        );
                        let mut count = 0;
                        for at in 0..open.len() {
                            open[count] = open[at];
                            count += usize::from(open[at].bits != 0);
                        }
                        open.truncate(count);
                        if count == 0 {
                            break;
                        }
                    }
                }
                let blocks =
                    row.blocks.iter().map(|own| (row.first + u64::from(own.tag), own.bits));
                add_any(found, blocks.map(|(block, left)| (block, unseen.of(block) & !left)));
            },
        );
    }
}

/// Adds those of `blocks` that have any lanes. Which those are is too random to branch on.
#[inline(always)]
fn add_any(found: &mut Vec<(u64, u64)>, blocks: impl ExactSizeIterator<Item = (u64, u64)>) {
    let mut count = found.len();
    found.resize(count + blocks.len(), (0, 0));
    for block in blocks {
        found[count] = block;
        count += usize::from(block.1 != 0);
    }
    found.truncate(count);
}
