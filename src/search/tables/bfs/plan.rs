//! Choosing between a dense and a sparse store by the memory that each would take, or refusing the
//! table if neither fits.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::dense_plan::{MOST_RANKS, Needs, SMALL_BYTES};
use super::{Bfs, BfsOptions};
use crate::base::wording::{byte_size, rough_count, with_commas};
use crate::base::{Budget, Diagnostic, DiagnosticKind, Result};
use crate::search::tables::forecast::later_counts;
use crate::search::tables::graph::generated_by;
use crate::search::tables::index::Layout;
use crate::search::tables::store::{Sparse, Store, least_room};

const MEMORY_HINT: &str = "`--memory` sets the limit";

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
    fn sparse_bytes(&self, counts: &[u64]) -> impl Iterator<Item = f64> {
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

    /// The error for a table that does not fit in `room`, where a sparse store would take `sparse` bytes. It names
    /// the greatest depth that is forecast to fit.
    fn refusal(
        &self,
        sparse: Option<BigUint>,
        counts: &[u64],
        room: usize,
        budget: &Budget,
    ) -> Result<Diagnostic> {
        let (mut refusal, bytes) = self.shortage(&self.all_needs(room, budget)?, sparse, room)?;
        let sizes = (!counts.is_empty()).then(|| self.sparse_bytes(counts).enumerate());
        let fits = |&(_, bytes): &(usize, f64)| 1.1 * bytes < room as f64;
        if let Some((depth @ 1.., bytes)) = sizes.and_then(|sizes| sizes.take_while(fits).last()) {
            let bytes = byte_size(bytes as usize);
            refusal = refusal.hint(format!("`depth: {depth}` would fit, in about {bytes}"));
        }
        Ok(refusal.maybe_hint((bytes < (1u64 << 40).into()).then_some(MEMORY_HINT)))
    }

    /// Refuses a stored table whose `layout` does not fit.
    pub(super) fn check_room_for(&self, layout: &Layout, budget: &Budget) -> Result<()> {
        let (needs, room) = (self.needs(layout), budget.free_memory());
        if needs.bytes(self.cluster.ranks) <= least_room(&self.cluster, room)?.into() {
            return Ok(());
        }
        Err(self.shortage(&[needs], None, room)?.0.hint(MEMORY_HINT))
    }

    /// The error that says how much the smallest store needs, and how many ranks would do for a `dense` one.
    /// It comes with those bytes.
    fn shortage(
        &self,
        dense: &[Needs],
        sparse: Option<BigUint>,
        room: usize,
    ) -> Result<(Diagnostic, BigUint)> {
        let (ranks, least_room) = (self.cluster.ranks, least_room(&self.cluster, room)?);
        let least = dense.iter().map(|needs| needs.bytes(ranks)).min();
        let least = least.unwrap_or_else(|| self.ideal_needs(1).bytes(ranks));
        // A sparse store is all on rank 0.
        let (bytes, place, room) = match sparse.filter(|sparse| *sparse < least) {
            Some(sparse) => {
                (sparse, if ranks > 1 { " on rank 0".into() } else { String::new() }, room)
            }
            None => (least, self.on_each_rank(), least_room),
        };
        let needed =
            bytes.to_usize().map_or_else(|| format!("{} bytes", rough_count(&bytes)), byte_size);
        let message = format!(
            "this table needs about {needed} of memory{place}, and the limit leaves {}",
            byte_size(room)
        );
        let mut error = Diagnostic::new(DiagnosticKind::OverBudget, message)
            .note(format!("there are {} positions in all", rough_count(&self.graph.size)));
        // The margin allows for a little less being free in another run.
        let fewest =
            dense.iter().filter_map(|needs| needs.fewest_ranks(least_room - least_room / 64)).min();
        match fewest.map(with_commas) {
            Some(fewest) if ranks > 1 => {
                error = error.hint(format!("{fewest} ranks would do, with this much memory each"))
            }
            Some(fewest) => {
                error = error
                    .hint(format!("under MPI, {fewest} ranks would do, with this much memory each"))
            }
            None if ranks > 1 => {
                error = error.note(format!(
                    "even {} ranks would not do, with this much memory each",
                    with_commas(MOST_RANKS)
                ))
            }
            None => {}
        }
        Ok((error, bytes))
    }
}
