//! One pass over the blocks, which finds the unreached neighbours of the positions at some
//! distance.
//!
//! Threads only read the planes. What they find is written between batches, so they need no locks.

use std::ops::Range;

use super::batch::{Batches, Task};
use super::block_set::BlockSet;
use super::fetch::Fetcher;
use super::mover::{Nearby, Neighbours};
use super::planes::Found;
use super::scanner::{ActiveBlock, put_first};
use super::shard::Shard;
use crate::base::{Budget, Parcels, Result};
use crate::search::tables::index::Moves;

/// On a cluster, a pull fetches the rows of so many moves at a time. A row that is done fetches no more.
const MOVES_PER_ROUND: usize = 3;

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

impl<'a> Sweep<'a> {
    pub fn new(moves: Moves, pulls: bool, sources: &'a BlockSet, from: usize) -> Self {
        let moves = if pulls { moves.inverses() } else { moves };
        Self { moves, pulls, sources, from }
    }

    /// Marks the positions that it finds with `distance`, and counts them on all ranks. `report` is given
    /// the count so far, and the fraction of the work that is done.
    pub fn run(
        &self,
        shard: &mut Shard,
        distance: usize,
        report: &dyn Fn(u64, f64),
        budget: &Budget,
    ) -> Result<u64> {
        let (index, cluster, blocks) =
            (shard.index.clone(), shard.cluster.clone(), shard.stripes.blocks());
        let (mut table, mut sources) =
            ((blocks > 0).then_some(0..blocks).into_iter(), self.sources.ranges());
        let (ranges, words_per_block): (&mut dyn Iterator<Item = _>, _) = match self.pulls {
            true => (&mut table, if cluster.is_alone() { 2 } else { MOVES_PER_ROUND }),
            false => (&mut sources, self.moves.count() + 1),
        };
        let mut batches =
            Batches::new(&index, shard, &self.moves, !self.pulls, ranges, words_per_block, budget)?;
        let (mut fetcher, [mut sent, mut received], mut found) =
            (Fetcher::default(), <[Parcels<Found>; 2]>::default(), 0);
        while let Some(tasks) = batches.next(shard)? {
            match self.pulls {
                false => self.push(shard, tasks, budget)?,
                true if cluster.is_alone() => self.pull_nearby(shard, tasks, budget)?,
                true => self.pull_across(shard, tasks, &mut fetcher, budget)?,
            }
            for task in &mut *tasks {
                found += shard.mark(&mut task.found[cluster.rank], distance);
            }
            if !self.pulls && !cluster.is_alone() {
                sent.pack(cluster.ranks, |rank| {
                    tasks.iter().map(move |task| &task.found[rank][..])
                });
                tasks.iter_mut().flat_map(|task| &mut task.found).for_each(Vec::clear);
                cluster.exchange(&sent, &mut received)?;
                found += shard.mark(&mut received.items, distance);
            }
            // The ranks find about equally many.
            let done = batches.position().unwrap_or(blocks);
            report(found * cluster.ranks as u64, done as f64 / blocks as f64);
        }
        cluster.sum(found)
    }

    fn push(&self, shard: &Shard, tasks: &mut [Task], budget: &Budget) -> Result<()> {
        let sources = shard.planes.modulo_3(self.from);
        let push = |Task { ranges, scanner, mover, found, .. }: &mut Task| {
            let push_row = |row, blocks: &mut [ActiveBlock]| {
                mover.go_to(row);
                mover.push(blocks, &shard.planes, found);
            };
            scanner.visit(ranges, |block| sources.of(block), push_row);
            Ok(())
        };
        budget.in_parallel(tasks, push).map(drop)
    }

    fn pull_nearby(&self, shard: &Shard, tasks: &mut [Task], budget: &Budget) -> Result<()> {
        let (planes, width) = (&shard.planes, shard.index.width());
        let (selection, unreached) = (&planes.modulo_3(self.from), planes.unreached());
        let pull = |Task { ranges, scanner, mover, found, .. }: &mut Task| {
            let pull_row = |row, blocks: &mut [ActiveBlock]| {
                mover.go_to(row);
                self.look_for_sources(
                    blocks,
                    0..self.moves.count(),
                    &mut Nearby { mover, planes, selection },
                );
                keep_reached(row * width, blocks, &mut found[0]);
            };
            scanner.visit(ranges, |block| unreached.of(block), pull_row);
            Ok(())
        };
        budget.in_parallel(tasks, pull).map(drop)
    }

    fn pull_across(
        &self,
        shard: &Shard,
        tasks: &mut [Task],
        fetcher: &mut Fetcher,
        budget: &Budget,
    ) -> Result<()> {
        let (sources, unreached) = (shard.planes.modulo_3(self.from), shard.planes.unreached());
        budget.in_parallel(&mut *tasks, |task| {
            task.open_rows(|block| unreached.of(block));
            Ok(())
        })?;
        for first in (0..self.moves.count()).step_by(MOVES_PER_ROUND) {
            let is_active = |task: &Task| task.open.rows.iter().any(|row| row.active > 0);
            if !shard.cluster.any(tasks.iter().any(is_active))? {
                break;
            }
            let steps = first..self.moves.count().min(first + MOVES_PER_ROUND);
            fetcher.round(
                shard,
                tasks,
                steps.clone(),
                &sources,
                |(), row, blocks, neighbours| {
                    row.active =
                        self.look_for_sources(&mut blocks[..row.active], steps.clone(), neighbours);
                },
                budget,
            )?;
        }
        let close = |Task { open, found, .. }: &mut Task| {
            for row in &open.rows {
                let (first, blocks) =
                    (row.number * shard.index.width(), &mut open.blocks[row.blocks.clone()]);
                keep_reached(first, blocks, &mut found[shard.cluster.rank]);
            }
            Ok(())
        };
        budget.in_parallel(tasks, close).map(drop)
    }

    /// Takes off `left` the lanes of `blocks` that one of `steps` leads to a source. Afterwards, only so many
    /// of the first blocks as it returns can have lanes left.
    #[inline]
    fn look_for_sources(
        &self,
        blocks: &mut [ActiveBlock],
        steps: Range<usize>,
        neighbours: &mut impl Neighbours,
    ) -> usize {
        let mut active = blocks.len();
        for step in steps {
            let take = |block: &mut ActiveBlock, reached: u64| {
                block.left &= !reached;
                block.left == 0
            };
            let closed = neighbours.pull(step, &mut blocks[..active], take);
            if closed == active {
                return 0;
            } else if 4 * closed > active && step + 1 < self.moves.count() {
                active = put_first(&mut blocks[..active], |block| block.left != 0);
            }
        }
        active
    }
}

/// Adds to `found` the lanes of `blocks` that are no longer left. Their row starts with the block `first`.
#[inline]
fn keep_reached(first: u64, blocks: &mut [ActiveBlock], found: &mut Vec<Found>) {
    let count = put_first(blocks, |block| block.left != block.lanes);
    let reached = |block: &ActiveBlock| Found {
        block: first + block.place as u64,
        lanes: block.lanes ^ block.left,
    };
    found.extend(blocks[..count].iter().map(reached));
}
