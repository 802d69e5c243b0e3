//! The sizes that the pruning tables of IDA* come in, and which of them are worth a look next.

use super::both_ends::BothEnds;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::moves::SearchMoves;
use super::plan::{Caching, Upgrade};
use super::pruning::{PruningTables, Role};
use super::thresholds::*;
use crate::base::Budget;

/// A tier's *size* is the most entries that its first table may have.
pub struct Tiers {
    suits_both_ends: bool,
}

impl Tiers {
    pub fn new(problem: &CosetProblem, moves: &SearchMoves) -> Self {
        Self { suits_both_ends: BothEnds::suits(problem, moves) }
    }

    pub fn role(&self, size: usize) -> Role {
        if self.suits_both_ends && size > 1 << ONE_END_MAX_BITS {
            Role::BothEnds
        } else {
            Role::Shortest
        }
    }

    /// The tier after that of the `present` size, or the largest if the budget wants that. It must fit in `room` bytes.
    pub fn next(
        &self,
        present: usize,
        room: usize,
        moves: &SearchMoves,
        cache: &TableCache,
        budget: &Budget,
    ) -> Option<Upgrade> {
        let mut sizes = self.sizes(moves, budget);
        sizes.retain(|&size| size > present && self.bytes(size, moves) < room);
        let size = *if budget.wants_largest_tables { sizes.last() } else { sizes.first() }?;
        let caching = match cache.files {
            None => Caching::Off,
            Some(_) if cache.has(&self.role(size).file_name(size)) => Caching::Stored,
            Some(_) => Caching::WillStore,
        };
        let upgrade = Upgrade::tier(present, size, caching);
        Some(if budget.wants_largest_tables {
            Upgrade { price: FIRST_TIER_PRICE, ..upgrade }
        } else {
            upgrade
        })
    }

    fn bytes(&self, size: usize, moves: &SearchMoves) -> usize {
        PruningTables::estimated_bytes(size, self.role(size), moves)
    }

    /// In order. For a search from both ends the last is fitted to the memory limit, and not to what is free, so that
    /// the same command finds the same file in the cache.
    fn sizes(&self, moves: &SearchMoves, budget: &Budget) -> Vec<usize> {
        let mut sizes =
            Vec::from_iter(PRUNING_TIERS.iter().filter_map(|&bits| 1usize.checked_shl(bits)));
        let Some(limit) = budget.memory_limit().filter(|_| self.suits_both_ends) else {
            return sizes;
        };
        let most = if budget.wants_largest_tables { usize::MAX } else { sizes[sizes.len() - 1] };
        let fits =
            |&size: &usize| size <= most && self.bytes(size, moves) + WINDOW_SPARE_MEMORY < limit;
        let candidates = (1..=WINDOW_MAX_STEPS).map_while(|steps| WINDOW_STEP.checked_mul(steps));
        if let Some(largest) = candidates.take_while(fits).last() {
            // A table that is only a little smaller would not be worth making on the way.
            sizes.retain(|&size| size <= largest / 2);
            sizes.push(largest);
        }
        sizes
    }
}
