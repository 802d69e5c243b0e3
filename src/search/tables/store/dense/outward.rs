//! Counting, for each position at some distance, the moves that lead farther out.

use super::batch::{Batches, Task};
use super::fetch::Fetcher;
use super::mover::{Nearby, Neighbours};
use super::planes::{Beyond, ones};
use super::scanner::ActiveBlock;
use super::shard::Shard;
use crate::base::{Budget, Result};
use crate::search::tables::index::Moves;

/// What one task has counted.
#[derive(Default)]
struct Tally {
    /// How many positions have 0, 1, … moves that lead farther.
    counts: Vec<u64>,
    /// Bit-sliced counters: for each block of a row, one word for each binary digit of its lanes' counts
    /// of moves.
    digits: Vec<u64>,
}

impl Tally {
    /// Counts the lanes of `blocks`, which are in the shard's `row`.
    fn add(
        &mut self,
        shard: &Shard,
        row: u64,
        blocks: &mut [ActiveBlock],
        moves: usize,
        farther: &mut impl Neighbours,
    ) {
        let bit_count = (moves + 1).ilog2() as usize + 1;
        self.counts.resize(moves + 1, 0);
        self.digits.resize(bit_count * shard.index.width() as usize, 0);
        for step in 0..moves {
            farther.pull(step, blocks, |block, mut carry| {
                for digit in &mut self.digits[bit_count * block.place..][..bit_count] {
                    (*digit, carry) = (*digit ^ carry, *digit & carry);
                }
                false
            });
        }
        let weight = shard.index.weight(shard.stripes.row(row));
        for block in blocks {
            let digits = &mut self.digits[bit_count * block.place..][..bit_count];
            for lane in ones(block.lanes) {
                let bits = digits.iter().rev().map(|digit| digit >> lane & 1);
                self.counts[bits.fold(0, |count, bit| 2 * count + bit) as usize] += weight;
            }
            digits.fill(0);
        }
    }
}

impl Shard {
    /// How many positions at `distance`, on all ranks, have 0, 1, … of `moves` leading farther. The store
    /// must be exact.
    pub fn outward(&self, moves: &Moves, distance: usize, budget: &Budget) -> Result<Vec<u64>> {
        // Unreached positions are farther too, since the search may have stopped before the next distance.
        let (planes, move_count) = (&self.planes, moves.count());
        let selection = &Beyond { planes, distance: distance + 1 };
        let lanes = |block| planes.lanes_at(block, distance);
        let words_per_block = if self.cluster.is_alone() { 1 } else { move_count + 1 };
        let mut batches = Batches::new(
            &self.index,
            self,
            moves,
            false,
            self.stripes.chunks(),
            words_per_block,
            budget,
        )?;
        let (mut counts, mut fetcher) = (vec![0; move_count + 1], Fetcher::default());
        while let Some(tasks) = batches.next(self)? {
            let tallies = if self.cluster.is_alone() {
                budget.in_parallel(tasks, |Task { ranges, scanner, mover, .. }| {
                    let mut tally = Tally::default();
                    scanner.visit(ranges, lanes, |row, blocks| {
                        mover.go_to(row);
                        tally.add(
                            self,
                            row,
                            blocks,
                            move_count,
                            &mut Nearby { mover, planes, selection },
                        );
                    });
                    Ok(tally)
                })?
            } else {
                tasks.iter_mut().for_each(|task| task.open_rows(lanes));
                fetcher.round(
                    self,
                    tasks,
                    0..move_count,
                    selection,
                    |tally: &mut Tally, row, blocks, farther| {
                        tally.add(self, row.number, blocks, move_count, farther)
                    },
                    budget,
                )?
            };
            for tally in tallies {
                counts.iter_mut().zip(tally.counts).for_each(|(count, more)| *count += more);
            }
        }
        counts.into_iter().map(|count| self.cluster.sum(count)).collect()
    }
}
