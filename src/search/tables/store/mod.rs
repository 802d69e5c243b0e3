//! The two ways in which a breadth-first search can store the distances that it has found.

mod dense;
mod sparse;

pub use dense::{Dense, Recipe, dismiss, least_room, serve};
pub use sparse::Sparse;

use super::graph::Graph;
use crate::base::{Budget, Result};
use crate::perm::Permutation;

pub enum Store {
    /// A few bits for every position of the graph, reached or not.
    Dense(Dense),
    /// Some bytes for each position that has been reached.
    Sparse(Sparse),
}

/// What a store needs to expand its frontier, the positions at the last distance found.
#[derive(Clone, Copy)]
pub struct Frontier<'a> {
    pub graph: &'a Graph,
    /// The number of positions at each distance so far.
    pub counts: &'a [u64],
    /// Called with the number of new positions so far, and the fraction of the work that is done.
    pub report: &'a dyn Fn(u64, f64),
    pub budget: &'a Budget,
}

impl Store {
    /// Adds the positions at the next distance, and counts them. After an error the store must not
    /// be used.
    pub fn expand(&mut self, frontier: &Frontier) -> Result<u64> {
        match self {
            Self::Dense(dense) => dense.expand(frontier),
            Self::Sparse(sparse) => sparse.expand(frontier),
        }
    }

    /// Whether a label is the distance itself, and not just its remainder modulo 3.
    pub fn is_exact(&self) -> bool {
        match self {
            Self::Dense(dense) => dense.is_exact(),
            Self::Sparse(_) => true,
        }
    }

    /// The distance of `position`, or that modulo 3 if the store is not exact. There is none for a
    /// position that has not been reached.
    pub fn label(&self, graph: &Graph, position: &Permutation) -> Option<usize> {
        match self {
            Self::Dense(dense) => dense.label(graph, position),
            Self::Sparse(sparse) => sparse.distance(graph, &graph.state(position)),
        }
    }

    /// Visits the positions at `distance` in parallel, and returns each task's accumulator. If the
    /// store is not exact, `distance` must be the last one, and some nearer positions are visited
    /// too.
    pub fn fold<R: Default + Send>(
        &self,
        graph: &Graph,
        distance: usize,
        visit: impl Fn(&mut R, Permutation) -> Result<()> + Sync,
        budget: &Budget,
    ) -> Result<Vec<R>> {
        match self {
            Self::Dense(dense) => dense.fold(distance, visit, budget),
            Self::Sparse(sparse) => sparse.fold(graph, distance, visit, budget),
        }
    }
}
