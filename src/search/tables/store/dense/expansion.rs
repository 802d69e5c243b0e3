//! Adding one distance to a table: which sweeps that takes, and in which direction each goes.
//!
//! A sweep either *pushes* from the last distance to its neighbours, or *pulls*: each unreached position
//! looks for a neighbour at the last distance. Pulling wins once few positions are left.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::planes::Found;
use super::shard::Shard;
use super::sweep::Sweep;
use crate::base::wording::with_commas;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::tables::forecast::expected_occupied;
use crate::search::tables::graph::Graph;
use crate::search::tables::index::{Index, Moves, Slot};

/// A block takes about this many times longer to push from than to pull into, since what is pushed
/// must be written once for each move, and by one thread.
const PUSH_COST: f64 = 4.0;
/// The cost of seeing that a block has no unreached position, relative to pulling into it.
const SKIP_COST: f64 = 0.05;

/// All that a rank needs to know of a graph, to add the next distance.
#[derive(Clone, Serialize, Deserialize)]
pub struct Expansion {
    distance: usize,
    /// How many positions are not yet reached.
    unreached: u64,
    origin: Origin,
    /// For each free generator, the moves of each sweep that its closure takes.
    closures: Vec<Vec<Moves>>,
    /// Whether a closure may have to be repeated.
    is_at_once: bool,
}

#[derive(Clone, Serialize, Deserialize)]
enum Origin {
    /// Distance 0 is the starts. With symmetries, some have the same slot.
    Starts(Vec<Slot>),
    /// Any other is one of `moves` away from the distance before, which has so many `positions`.
    Frontier { moves: Moves, positions: u64 },
}

impl Expansion {
    /// `counts` has the number of positions at each distance so far.
    pub fn new(graph: &Graph, index: &Index, counts: &[u64]) -> Self {
        let origin = match counts.last() {
            Some(&positions) => Origin::Frontier { moves: distinct_moves(graph), positions },
            None => Origin::Starts(
                graph.starts.values().filter_map(|start| index.locate(graph, start)).collect(),
            ),
        };
        let unreached = index.layout.positions(index.blocks).saturating_sub(counts.iter().sum());
        let is_at_once = graph.shapes.is_some() || index.layout.reduction.is_some();
        Self {
            distance: counts.len(),
            unreached,
            origin,
            closures: free_closures(graph, is_at_once),
            is_at_once,
        }
    }

    /// Marks the new distance, and counts its positions on all ranks. See [`Sweep::run`] for `report`.
    fn run(&self, shard: &mut Shard, report: &dyn Fn(u64, f64), budget: &Budget) -> Result<u64> {
        let (distance, none) = (self.distance, shard.no_blocks());
        shard.planes.make_room_for(distance, &shard.cluster, budget)?;
        let nearer = std::mem::replace(&mut shard.last_blocks, none);
        let mut found = match &self.origin {
            Origin::Frontier { moves, positions } => {
                let pulls = shard.should_pull(*positions, self.unreached)?;
                Sweep::new(moves.clone(), pulls, &nearer, distance - 1)
                    .run(shard, distance, report, budget)?
            }
            Origin::Starts(slots) => {
                let held_here = |slot: &Slot| {
                    let address = shard.stripes.address(slot.block);
                    (address.rank == shard.cluster.rank)
                        .then_some(Found { block: address.block, lanes: 1 << slot.lane })
                };
                let mut starts = slots.iter().filter_map(held_here).collect();
                shard.mark(&mut starts, 0);
                slots.len() as u64
            }
        };
        // Close the new distance under the free generators. `closed` counts those in a row that the
        // positions are known to be closed under.
        let mut closed = 0;
        for closure in self.closures.iter().cycle() {
            if closed == self.closures.len() || found == 0 {
                break;
            }
            let before = found;
            for moves in closure {
                let pulls = shard.should_pull(found, self.unreached.saturating_sub(found))?;
                let sources = shard.last_blocks.clone();
                found += Sweep::new(moves.clone(), pulls, &sources, distance).run(
                    shard,
                    distance,
                    &|_, _| {},
                    budget,
                )?;
            }
            closed = if found > before { usize::from(!self.is_at_once) } else { closed + 1 };
        }
        if found == 0 {
            shard.last_blocks = nearer;
        }
        Ok(found)
    }
}

impl Shard {
    /// Runs `expansion`, and logs what it sent.
    pub fn expand(
        &mut self,
        expansion: &Expansion,
        report: &dyn Fn(u64, f64),
        budget: &Budget,
    ) -> Result<u64> {
        let before = self.cluster.bytes_sent();
        let found = expansion.run(self, report, budget)?;
        if !self.cluster.is_alone() {
            let bytes = with_commas(self.cluster.sum(self.cluster.bytes_sent() - before)?);
            budget.log(|| {
                format!("the ranks exchanged {bytes} bytes for distance {}", expansion.distance)
            });
        }
        Ok(found)
    }

    /// The costs, in blocks, of pushing from `frontier` positions and of pulling into `unreached` ones.
    pub fn costs(&self, frontier: f64, unreached: f64) -> (f64, f64) {
        let (index, blocks) = (&self.index, self.index.blocks as f64);
        let share = blocks * index.lanes() as f64 / index.layout.positions(index.blocks) as f64;
        let occupied = |positions| expected_occupied(share * positions, blocks);
        (PUSH_COST * occupied(frontier), occupied(unreached) + SKIP_COST * blocks)
    }

    /// The ranks vote, because different processors may round the costs differently.
    fn should_pull(&self, frontier: u64, unreached: u64) -> Result<bool> {
        let (push, pull) = self.costs(frontier as f64, unreached as f64);
        self.cluster.any(pull < push)
    }
}

/// The steps that have these numbers.
pub fn all_of(graph: &Graph, steps: Range<usize>) -> Moves {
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
