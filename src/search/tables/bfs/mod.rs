//! Breadth-first search of a graph, one distance at a time. Between distances it can be written to
//! a [`file`] and resumed.
//!
//! [`plan`] chooses the store, and [`paths`] recovers shortest paths from it.

mod dense_plan;
mod file;
mod paths;
mod plan;
mod refusal;

use std::sync::Arc;
use std::time::Duration;

use super::forecast::later_counts;
use super::graph::Graph;
use super::store::{Frontier, Store};
use super::symmetries::Symmetries;
use crate::base::{Budget, Cluster, Result};
pub use paths::Path;

/// What a search is to find.
#[derive(Clone)]
pub struct BfsOptions {
    pub graph: Arc<Graph>,
    /// The last distance that is wanted.
    pub depth: Option<usize>,
    /// Whether the store must hold exact distances. Otherwise it may hold them modulo 3.
    pub is_exact: bool,
    /// Present if the store may leave out positions that symmetries give.
    pub(super) symmetries: Option<Arc<Symmetries>>,
    /// The ranks that a dense store is shared among.
    pub cluster: Arc<Cluster>,
}

/// A breadth-first search, with all the distances that it has found so far.
pub struct Bfs {
    pub(super) options: BfsOptions,
    pub store: Store,
    /// The number of positions at each distance.
    pub counts: Vec<u64>,
    /// Whether there is known to be no farther position.
    pub is_complete: bool,
    spent: Spent,
}

/// The work done on a store since it was made or loaded, from which the time left is estimated.
#[derive(Clone, Copy, Default)]
struct Spent {
    time: Duration,
    /// In the unit of [`Bfs::remaining_costs`].
    cost: f64,
}

impl Bfs {
    /// Finds the positions at distance 0. It refuses at once a table that is known not to fit.
    pub fn new(options: &BfsOptions, budget: &Budget) -> Result<Self> {
        Self::start(options, options.first_store(budget)?, budget)
    }

    pub(super) fn start(options: &BfsOptions, store: Store, budget: &Budget) -> Result<Self> {
        let (options, spent) = (options.clone(), Default::default());
        let mut bfs = Self { options, store, counts: Vec::new(), is_complete: false, spent };
        bfs.expand(budget).map(|()| bfs)
    }

    /// The greatest distance so far.
    pub fn depth(&self) -> usize {
        self.counts.len() - 1
    }

    pub fn is_finished(&self) -> bool {
        self.is_complete || self.options.depth.is_some_and(|depth| depth < self.counts.len())
    }

    /// Finds one more distance. If a sparse store is forecast to outgrow a dense one, the search is
    /// first repeated in a dense one.
    pub fn advance(mut self, budget: &Budget) -> Result<Self> {
        if let Store::Sparse(_) = self.store
            && let Some(layout) = self.options.better_layout(&self.counts, budget)?
        {
            let Self { options, counts, store, .. } = self;
            drop(store);
            self =
                Self::start(&options, Store::Dense(options.dense_store(layout, budget)?), budget)?;
            while self.counts.len() < counts.len() {
                self.expand(budget)?;
            }
        }
        self.expand(budget).map(|()| self)
    }

    /// Finds one more distance in the present store, and reports its progress.
    pub(super) fn expand(&mut self, budget: &Budget) -> Result<()> {
        let (task, start) = (budget.task("finding distances"), budget.now());
        let (known, Spent { time, cost: done }) = (self.counts.iter().sum::<u64>(), self.spent);
        let (next_cost, later) = (self.next_cost(), self.remaining_costs().skip(1).sum::<f64>());
        let total_time = || time + budget.now().saturating_sub(start);
        let report = |found: u64, fraction: f64| {
            let pace = total_time().as_secs_f64() / (done + fraction * next_cost);
            let seconds = pace * ((1.0 - fraction) * next_cost + later);
            task.estimate((known + found) as usize, Duration::try_from_secs_f64(seconds).ok());
        };
        report(0, 0.0);
        let (graph, counts) = (&self.options.graph, &self.counts);
        let found = self.store.expand(&Frontier { graph, counts, report: &report, budget })?;
        if found > 0 {
            budget.push(&mut self.counts, found)?;
        }
        self.is_complete = found == 0 || self.options.graph.size <= (known + found).into();
        self.spent = Spent { time: total_time(), cost: done + next_cost };
        Ok(())
    }

    /// The estimated cost of the next distance, in the unit of [`Self::remaining_costs`].
    pub fn next_cost(&self) -> f64 {
        self.remaining_costs().next().unwrap_or(0.0)
    }

    /// The estimated cost of each distance still to come: in blocks for a dense store, and in
    /// positions for a sparse one.
    fn remaining_costs(&self) -> impl Iterator<Item = f64> {
        let total = self.options.graph.rough_size();
        let mut unreached = total - self.counts.iter().sum::<u64>() as f64;
        let wanted = self.options.depth.map_or(usize::MAX, |depth| depth + 1 - self.counts.len());
        let last = self.counts.last().map(|&last| last as f64);
        let later = last.into_iter().flat_map(move |_| later_counts(&self.counts, total));
        let frontiers = last.into_iter().chain(later);
        frontiers.take(wanted).enumerate().map(move |(ahead, frontier)| {
            unreached -= if ahead > 0 { frontier } else { 0.0 };
            match &self.store {
                Store::Dense(dense) => dense.cost(frontier, unreached),
                Store::Sparse(_) => frontier,
            }
        })
    }

    /// Whether its rows are shared among several ranks.
    pub fn is_sharded(&self) -> bool {
        matches!(&self.store, Store::Dense(dense) if dense.is_sharded())
    }
}

impl BfsOptions {
    pub(super) fn new(graph: Graph, depth: Option<usize>, is_exact: bool) -> Self {
        Self { graph: Arc::new(graph), depth, is_exact, symmetries: None, cluster: Arc::default() }
    }
}
