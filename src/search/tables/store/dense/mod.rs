//! A store with a few bits for every position of an index.
//!
//! Each distance is found by one [`sweep`], in whichever direction is cheaper. It either *pushes*
//! from the last distance to its neighbours, or *pulls*: each unreached position looks for a
//! neighbour at the last distance. Pulling wins once few positions are left.
//!
//! Storing distances modulo 3 and searching backwards near the end are both usual for pruning
//! tables. See Kociemba's RubiksCube-TwophaseSolver (`pruning.py`) for both, and Tronto's *The H48
//! optimal solver* (nissy-core, `doc/h48.md`, "Pruning table computation") for the second.

mod block_set;
mod file;
mod planes;
mod scanner;
mod sweep;

use std::ops::Range;

use super::Frontier;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::tables::forecast::expected_occupied;
use crate::search::tables::graph::Graph;
use crate::search::tables::index::{Index, Moves};
use block_set::BlockSet;
use planes::{Found, Planes, RowBuffer, ones};
use scanner::RowScanner;
use sweep::Sweep;

/// A block takes about this many times longer to push from than to pull into, since what is pushed
/// must be written once for each move, and by one thread.
const PUSH_COST: f64 = 4.0;
/// The cost of seeing that a block has no unreached position, relative to pulling into it.
const SKIP_COST: f64 = 0.05;

pub struct Dense {
    pub index: Index,
    planes: Planes,
    /// The blocks that hold the last distance.
    last_blocks: BlockSet,
}

impl Dense {
    /// The store keeps exact distances as long as that takes at most `spare_bytes` more than two
    /// bits a position do.
    pub fn new(index: Index, spare_bytes: usize, budget: &Budget) -> Result<Self> {
        let planes = Planes::new(&index, spare_bytes, budget)?;
        Ok(Self { last_blocks: BlockSet::empty(&index), planes, index })
    }

    pub fn is_exact(&self) -> bool {
        self.planes.is_exact
    }

    pub fn label(&self, graph: &Graph, position: &Permutation) -> Option<usize> {
        self.planes.label(self.index.locate(graph, position)?)
    }

    /// The costs, in blocks, of pushing from `frontier` positions and of pulling into `unreached`
    /// ones.
    fn costs(&self, frontier: f64, unreached: f64) -> (f64, f64) {
        let blocks = self.index.blocks as f64;
        let share = blocks * self.index.lanes() as f64
            / self.index.layout.positions(self.index.blocks) as f64;
        let occupied = |positions| expected_occupied(share * positions, blocks);
        (PUSH_COST * occupied(frontier), occupied(unreached) + SKIP_COST * blocks)
    }

    /// The cost of a sweep in the cheaper direction.
    pub fn cost(&self, frontier: f64, unreached: f64) -> f64 {
        let (push, pull) = self.costs(frontier, unreached);
        push.min(pull)
    }

    pub fn expand(&mut self, frontier: &Frontier) -> Result<u64> {
        let (graph, distance) = (frontier.graph, frontier.counts.len());
        self.planes.make_room_for(distance, frontier.budget)?;
        let nearer = std::mem::replace(&mut self.last_blocks, BlockSet::empty(&self.index));
        let unreached = self
            .index
            .layout
            .positions(self.index.blocks)
            .saturating_sub(frontier.counts.iter().sum());
        let mut found = match frontier.counts.last() {
            Some(&last) => {
                let moves = distinct_moves(graph);
                let pulls = self.should_pull(last, unreached);
                Sweep::new(moves, pulls, &nearer, distance - 1).run(self, frontier)?
            }
            None => {
                for slot in
                    graph.starts.values().filter_map(|start| self.index.locate(graph, start))
                {
                    self.planes.mark(&mut [Found { block: slot.block, lanes: 1 << slot.lane }], 0);
                    self.last_blocks.insert(slot.block);
                }
                graph.starts.len() as u64
            }
        };
        // Close the new distance under the free generators. `closed` counts those in a row that the
        // positions are known to be closed under.
        let is_at_once = graph.shapes.is_some() || self.index.layout.reduction.is_some();
        let (free, mut closed) = (free_closures(graph, is_at_once), 0);
        let quiet = Frontier { report: &|_, _| {}, ..*frontier };
        for closure in free.iter().cycle() {
            if closed == free.len() || found == 0 {
                break;
            }
            let before = found;
            for moves in closure {
                let pulls = self.should_pull(found, unreached.saturating_sub(found));
                let sources = self.last_blocks.clone();
                found += Sweep::new(moves.clone(), pulls, &sources, distance).run(self, &quiet)?;
            }
            closed = if found > before { usize::from(!is_at_once) } else { closed + 1 };
        }
        if found == 0 {
            self.last_blocks = nearer;
        }
        Ok(found)
    }

    fn should_pull(&self, frontier: u64, unreached: u64) -> bool {
        let (push, pull) = self.costs(frontier as f64, unreached as f64);
        pull < push
    }

    /// All the blocks, in ranges that are large enough to be worth a task.
    fn chunks(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let (blocks, size) = (self.index.blocks, (1 << 17) / self.index.lanes());
        (0..blocks).step_by(size as usize).map(move |start| start..blocks.min(start + size))
    }

    pub fn fold<R: Default + Send>(
        &self,
        distance: usize,
        visit: impl Fn(&mut R, Permutation) -> Result<()> + Sync,
        budget: &Budget,
    ) -> Result<Vec<R>> {
        budget.in_parallel(self.chunks(), |blocks| {
            let mut result = R::default();
            let may_hold = |&block: &u64| self.is_exact() || self.last_blocks.contains(block);
            for block in blocks.filter(may_hold) {
                if let lanes @ 1.. = self.planes.lanes_at(block, distance) {
                    budget.check()?;
                    self.index.for_each_position(block, ones(lanes), |position| {
                        visit(&mut result, position)
                    })?;
                }
            }
            Ok(result)
        })
    }

    /// How many positions at `distance` have 0, 1, … of the moves leading farther, as one list of
    /// counts for each task. The store must be exact.
    pub fn outward(
        &self,
        graph: &Graph,
        distance: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<u64>>> {
        // Unreached positions are farther too, since the search may have stopped before the next
        // distance.
        let farther =
            |first, buffer: &mut RowBuffer| self.planes.copy_beyond(distance + 1, first, buffer);
        let moves = all_of(graph, 0..graph.move_count);
        let bit_count = (moves.count() + 1).ilog2() as usize + 1;
        budget.in_parallel(self.chunks(), |blocks| {
            let mut counts = vec![0; moves.count() + 1];
            let mut scanner = RowScanner::new(&self.index, &moves, false);
            // Bit-sliced counters: for each block of a row, one word for each binary digit of its
            // lanes' counts of moves.
            let mut digits = vec![0; bit_count * self.index.row_group.blocks.size() as usize];
            let tally = |row: &mut RowScanner| {
                let count = row.blocks().len();
                for step in 0..moves.count() {
                    row.pull(step, &self.planes, count, farther, |block, mut carry| {
                        for digit in &mut digits[bit_count * block.place..][..bit_count] {
                            (*digit, carry) = (*digit ^ carry, *digit & carry);
                        }
                        false
                    });
                }
                let weight = self.index.weight(row.first / self.index.width());
                for block in row.blocks() {
                    let digits = &mut digits[bit_count * block.place..][..bit_count];
                    for lane in ones(block.lanes) {
                        let bits = digits.iter().rev().map(|digit| digit >> lane & 1);
                        counts[bits.fold(0, |count, bit| 2 * count + bit) as usize] += weight;
                    }
                    digits.fill(0);
                }
            };
            scanner.visit(&[blocks], |block| self.planes.lanes_at(block, distance), tally);
            Ok(counts)
        })
    }
}

/// The steps that have these numbers.
fn all_of(graph: &Graph, steps: Range<usize>) -> Moves {
    match graph.shapes {
        Some(_) => Moves::Steps(steps),
        None => Moves::Effects(graph.steps[steps].to_vec()),
    }
}

fn distinct_moves(graph: &Graph) -> Moves {
    match graph.shapes {
        Some(_) => all_of(graph, 0..graph.move_count),
        None => Moves::Effects(
            graph.distinct_moves.iter().map(|&step| graph.steps[step].clone()).collect(),
        ),
    }
}

/// For each free generator, the sweeps that give all its powers: those with the powers 1, 2, 4, …
/// Where a power may be blocked, or a symmetry may turn it into another generator's, the free steps are
/// taken all `at_once`, in one sweep that may have to be repeated.
fn free_closures(graph: &Graph, at_once: bool) -> Vec<Vec<Moves>> {
    if at_once && !graph.free_steps().is_empty() {
        return vec![vec![all_of(graph, graph.free_steps())]];
    }
    let closure = |generator: &Permutation| {
        let powers =
            std::iter::successors(Some(generator.clone()), |power| Some(power.then(power)));
        let count = (generator.order() - 1u8).bits() as usize;
        powers.take(count).map(|power| Moves::Effects(vec![power])).collect()
    };
    graph.free_steps().step_by(2).map(|step| closure(&graph.steps[step])).collect()
}
