//! A store with a few bits for every position of an index.
//!
//! The bits are in [`planes`], and an [`expansion`] adds each distance by one [`sweep`] or more. Storing
//! distances modulo 3 and searching backwards near the end are both usual for pruning tables. See
//! Kociemba's RubiksCube-TwophaseSolver (`pruning.py`) for both, and Tronto's *The H48 optimal solver*
//! (nissy-core, `doc/h48.md`, "Pruning table computation") for the second.
//!
//! On a cluster each rank holds a [`shard`] of the rows, and all run the same sweeps on their own. The
//! store itself is on rank 0, and gives the others their [`orders`].

mod batch;
mod block_set;
mod dealing;
mod expansion;
mod fetch;
mod file;
mod mover;
mod orders;
mod outward;
mod pages;
mod planes;
mod scanner;
mod shard;
mod stripes;
mod sweep;

pub use orders::{Recipe, dismiss, least_room, serve};

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Frontier;
use crate::base::{Budget, Cluster, Result};
use crate::perm::Permutation;
use crate::search::tables::graph::Graph;
use crate::search::tables::index::{Layout, Slot};
use expansion::{Expansion, all_of};
use orders::{Order, Work};
use pages::Pages;
use planes::{Found, ones};
use shard::Shard;

pub struct Dense {
    /// The number by which the other ranks know it.
    number: u64,
    /// The rows of rank 0.
    shard: Shard,
    pages: Pages,
}

impl Drop for Dense {
    fn drop(&mut self) {
        self.shard.cluster.tell(&Order::Close(self.number), false);
    }
}

impl Dense {
    /// An empty store, shared among the ranks of `cluster`.
    pub fn new(recipe: Recipe, cluster: &Arc<Cluster>, budget: &Budget) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Relaxed);
        let order = Order::Open(number, Box::new(recipe.clone()));
        let shard = cluster.lead(&order, || recipe.shard(cluster, budget))?;
        Ok(Self { number, shard, pages: Pages::new(budget) })
    }

    pub fn layout(&self) -> &Layout {
        &self.shard.index.layout
    }

    pub fn is_exact(&self) -> bool {
        self.shard.planes.is_exact
    }

    pub fn is_sharded(&self) -> bool {
        !self.shard.cluster.is_alone()
    }

    pub fn label(&self, graph: &Graph, position: &Permutation) -> Option<usize> {
        let slot = self.shard.index.locate(graph, position)?;
        let address = self.shard.stripes.address(slot.block);
        match self.is_sharded() && address.rank > 0 {
            true => self.pages.label(&self.shard.cluster, self.number, address, slot.lane),
            false => self.shard.planes.label(Slot { block: address.block, ..slot }),
        }
    }

    /// The cost, in blocks, of a sweep in the cheaper direction.
    pub fn cost(&self, frontier: f64, unreached: f64) -> f64 {
        let (push, pull) = self.shard.costs(frontier, unreached);
        push.min(pull)
    }

    pub fn expand(
        &mut self,
        &Frontier { graph, counts, report, budget }: &Frontier,
    ) -> Result<u64> {
        let (expansion, cluster) =
            (Expansion::new(graph, &self.shard.index, counts), self.shard.cluster.clone());
        let order = Order::Work(self.number, Work::Expand(expansion.clone()));
        let found = cluster.lead(&order, || self.shard.expand(&expansion, report, budget));
        self.pages = Pages::new(budget);
        found
    }

    pub fn fold<R: Default + Send>(
        &self,
        distance: usize,
        visit: impl Fn(&mut R, Permutation) -> Result<()> + Sync,
        budget: &Budget,
    ) -> Result<Vec<R>> {
        let Shard { index, cluster, stripes, .. } = &self.shard;
        let chunks_of =
            |rank| stripes.of(rank, cluster.ranks).chunks().map(move |blocks| (rank, blocks));
        budget.in_parallel((0..cluster.ranks).flat_map(chunks_of), |(rank, blocks)| {
            let found = match self.is_sharded() && rank > 0 {
                true => cluster.ask(rank, &Order::List { table: self.number, distance, blocks }),
                false => self.shard.list(distance, blocks),
            };
            let mut result = R::default();
            for Found { block, lanes } in found {
                budget.check()?;
                index.for_each_position(block, ones(lanes), |position| {
                    visit(&mut result, position)
                })?;
            }
            Ok(result)
        })
    }

    /// How many positions at `distance` have 0, 1, … of the moves leading farther. The store must be exact.
    pub fn outward(&self, graph: &Graph, distance: usize, budget: &Budget) -> Result<Vec<u64>> {
        let moves = all_of(graph, 0..graph.move_count);
        let order = Order::Work(self.number, Work::Outward { moves: moves.clone(), distance });
        self.shard.cluster.lead(&order, || self.shard.outward(&moves, distance, budget))
    }
}
