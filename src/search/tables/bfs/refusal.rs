//! The error for a table that does not fit in memory, with the depth and the number of ranks that would.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::BfsOptions;
use super::dense_plan::Needs;
use crate::base::wording::{byte_size, rough_count, with_commas};
use crate::base::{Budget, Diagnostic, DiagnosticKind, Result};
use crate::search::tables::index::Layout;
use crate::search::tables::store::least_room;

/// No more ranks than this are suggested.
const MOST_RANKS: usize = 100_000;
const MEMORY_HINT: &str = "`--memory` sets the limit";

impl BfsOptions {
    /// The error for a table that does not fit in `room`, where a sparse store would take `sparse` bytes. It names
    /// the greatest depth that is forecast to fit.
    pub(super) fn refusal(
        &self,
        sparse: Option<BigUint>,
        counts: &[u64],
        room: usize,
        budget: &Budget,
    ) -> Result<Diagnostic> {
        let dense =
            self.all_needs(room.saturating_mul(MOST_RANKS.div_ceil(self.cluster.ranks)), budget)?;
        let (mut refusal, bytes) = self.shortage(&dense, sparse, room)?;
        let sizes = (!counts.is_empty()).then(|| self.sparse_bytes(counts).enumerate());
        let fits = |&(_, bytes): &(usize, f64)| 1.1 * bytes < room as f64;
        if let Some((depth @ 1.., bytes)) = sizes.and_then(|sizes| sizes.take_while(fits).last()) {
            let bytes = byte_size(bytes as usize);
            refusal = refusal.hint(format!("`depth: {depth}` would fit, in about {bytes}"));
        }
        Ok(refusal.maybe_hint((bytes < (1u64 << 40).into()).then_some(MEMORY_HINT)))
    }

    /// Refuses a stored table if even two bits for each position of its `layout` do not fit. Loading one may take
    /// less than making it was allowed.
    pub(super) fn check_room_for(&self, layout: &Layout, budget: &Budget) -> Result<()> {
        let (bytes, room) =
            (self.stored_positions(layout) / 4 / self.cluster.ranks as u64, budget.free_memory());
        if bytes <= least_room(&self.cluster, room)? as u64 {
            return Ok(());
        }
        Err(self.shortage(&[self.needs(layout)], None, room)?.0.hint(MEMORY_HINT))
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
        let error = Diagnostic::new(DiagnosticKind::OverBudget, message)
            .note(format!("there are {} positions in all", rough_count(&self.graph.size)));
        // The margin allows for a little less being free in another run.
        let fewest =
            dense.iter().filter_map(|needs| needs.fewest_ranks(least_room - least_room / 64)).min();
        let would_do =
            |ranks| format!("{} ranks would do, with this much memory each", with_commas(ranks));
        let error = match (fewest.filter(|&fewest| fewest <= MOST_RANKS), ranks) {
            (Some(fewest), 1) => error.hint(format!("under MPI, {}", would_do(fewest.max(2)))),
            (Some(fewest), _) => error.hint(would_do(fewest)),
            (None, 1) => error,
            (None, _) => error.note(format!("not even {}", would_do(MOST_RANKS))),
        };
        Ok((error, bytes))
    }
}
