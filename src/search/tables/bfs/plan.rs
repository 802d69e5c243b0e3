//! Choosing between a dense and a sparse store by the memory that each would take, or seeing that
//! neither fits.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::dense_plan::SMALL_BYTES;
use super::{Bfs, BfsOptions};
use crate::base::{Budget, Result};
use crate::search::tables::forecast::later_counts;
use crate::search::tables::graph::generated_by;
use crate::search::tables::index::Layout;
use crate::search::tables::store::{Sparse, Store};

impl BfsOptions {
    /// The store to begin with: dense if that fits and is small or no larger than a sparse one, and
    /// otherwise sparse.
    pub(super) fn first_store(&self, budget: &Budget) -> Result<Store> {
        let (graph, room) = (&self.graph, budget.free_memory());
        let free = generated_by(&graph.steps[graph.free_steps()], budget)?;
        let per_start =
            free.index(&free.stabilizer_of(&graph.colouring.mark(), budget)?, budget)?;
        let sparse = match self.depth {
            Some(_) => &per_start * Sparse::BYTES_EACH,
            None => graph.max_reachable(budget)? * Sparse::BYTES_EACH,
        };
        // If the free steps reach many positions from each start, a single distance can outgrow any
        // forecast.
        let is_steady = per_start < 1000u32.into();
        let rival = if is_steady { sparse.to_usize().unwrap_or(usize::MAX) } else { usize::MAX };
        match self.dense_layout(rival.max(SMALL_BYTES), room, budget)? {
            Some(layout) => self.dense_store(layout, budget).map(Store::Dense),
            None if sparse <= room.into() => Ok(Store::Sparse(Sparse::new())),
            None => {
                let counts = if is_steady { self.first_counts(budget)? } else { Vec::new() };
                Err(self.refusal(Some(sparse), &counts, room, budget)?)
            }
        }
    }

    /// Whether `counts` are large or many enough to extrapolate from.
    fn can_forecast(&self, counts: &[u64]) -> bool {
        let last = counts.last().copied().unwrap_or(0);
        let size = self.graph.colouring.degree().div_ceil(256) * self.graph.steps.len();
        // On a bandaged puzzle the growth is uneven until the shapes are well mixed.
        let enough = if self.graph.shapes.is_some() { 5_000_000 } else { 100_000 };
        last.saturating_mul(size as u64) > enough || counts.len() > 64
    }

    /// Searches just far enough for a forecast, so that a refusal can suggest a depth.
    fn first_counts(&self, budget: &Budget) -> Result<Vec<u64>> {
        let mut probe = Bfs::start(self, Store::Sparse(Sparse::new()), budget)?;
        while !probe.is_finished() && !self.can_forecast(&probe.counts) {
            probe.expand(budget)?;
        }
        Ok(probe.counts)
    }

    /// For each distance, the estimated bytes of a sparse store that goes so far.
    pub(super) fn sparse_bytes(&self, counts: &[u64]) -> impl Iterator<Item = f64> {
        let known = counts.iter().map(|&count| count as f64);
        known.chain(later_counts(counts, self.graph.rough_size())).scan(0.0, |sum, count| {
            *sum += count * Sparse::BYTES_EACH as f64;
            Some(*sum)
        })
    }

    /// For a sparse store that has reached `counts`: the layout of a dense store to change to, if
    /// that would be smaller. It is an error if neither will fit.
    pub(super) fn better_layout(&self, counts: &[u64], budget: &Budget) -> Result<Option<Layout>> {
        if !self.can_forecast(counts) {
            return Ok(None);
        }
        let wanted = self.depth.map_or(usize::MAX, |depth| depth + 1);
        let mut sparse = self.sparse_bytes(counts).take(wanted).last().unwrap_or(0.0);
        if self.depth.is_none() {
            let most = self.graph.max_reachable(budget)? * Sparse::BYTES_EACH;
            sparse = most.to_f64().unwrap_or(f64::MAX);
        }
        let held = counts.iter().sum::<u64>() as usize * Sparse::BYTES_EACH;
        let room = budget.free_memory().saturating_add(held / 2);
        match self.dense_layout(sparse as usize, room, budget)? {
            None if sparse > budget.free_memory().saturating_add(held) as f64 => {
                Err(self.refusal(BigUint::from_f64(sparse), counts, room, budget)?)
            }
            layout => Ok(layout),
        }
    }
}
