//! The heuristic of IDA*: the tables that bound a position's distance, and their upgrades.
//!
//! A search starts with no table, takes larger and larger tiers of [`PruningTables`], the largest of which serve
//! a search from [`BothEnds`], and ends with the [`WholeTable`], if that fits in memory. As in the ski-rental problem, each [`Upgrade`] is
//! bought once the searching so far and the predicted cost of the next length together reach its price.
//! The whole table is priced at a small share of its cost, so it may come before the tiers are used up.
//! No search costs much more than the whole table, and an easy one costs far less. No result
//! depends on this.
//!
//! All costs are rough nanoseconds of one core. `cargo bench -- sweep` shows how well they do.

use super::both_ends::BothEnds;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::iteration::{Iteration, Visitor};
use super::moves::SearchMoves;
use super::plan::{Upgrade, UpgradeKind};
use super::pruning::{PruningTables, Role, WindowTable};
use super::thresholds::{ONE_END_MAX_BITS, WHOLE_TABLE_MEMORY};
use super::tiers::Tiers;
use super::whole_table::{IterationOutcome, WholeTable, WholeTablePlan};
use crate::base::{Budget, Result};
use crate::perm::Permutation;

/// The cost of a node under pruning tables, which are looked up in batches through move tables.
const PRUNING_NODE_COST: f64 = 10.0;
/// The cost of a lookup in a search from both ends, which hashes a permutation.
const BOTH_ENDS_NODE_COST: f64 = 30.0;
/// The cost of a node under the whole table, which multiplies permutations: a fixed part, and a
/// part for each point.
const WHOLE_TABLE_NODE_COST: f64 = 100.0;
const WHOLE_TABLE_POINT_COST: f64 = 2.0;

pub struct Heuristic {
    tables: Tables,
    /// Absent where the whole table is out of reach.
    whole_table_plan: Option<WholeTablePlan>,
    tiers: Tiers,
}

#[expect(clippy::large_enum_variant, reason = "a search has just one")]
enum Tables {
    /// `size` is the most entries that the tier allowed. With `both_ends`, the other tables are small ones.
    Pruning {
        pruning: PruningTables,
        both_ends: Option<BothEnds>,
        size: usize,
    },
    Whole(WholeTable),
}

impl Default for Tables {
    fn default() -> Self {
        Self::Pruning { pruning: PruningTables::default(), both_ends: None, size: 0 }
    }
}

impl Tables {
    fn of_tier(
        size: usize,
        role: Role,
        problem: &CosetProblem,
        moves: &SearchMoves,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut both_ends, mut entries) = (None, size);
        if let Role::BothEnds = role {
            let table = WindowTable::load_or_make(problem, moves, size, cache, budget)?;
            both_ends = table.map(|table| BothEnds::new(table, problem, moves));
            entries = 1 << ONE_END_MAX_BITS;
        }
        let pruning =
            PruningTables::load_or_make(problem, moves, entries, Role::Shortest, cache, budget)?;
        Ok(Self::Pruning { pruning, both_ends, size })
    }
}

impl Heuristic {
    pub fn new(problem: &CosetProblem, moves: &SearchMoves, budget: &Budget) -> Result<Self> {
        let whole_table_plan = WholeTablePlan::new(problem, moves, budget)?;
        Ok(Self { tables: Tables::default(), whole_table_plan, tiers: Tiers::new(problem, moves) })
    }

    pub fn drop_tables(&mut self) {
        self.tables = Tables::default();
    }

    /// The cost of one node of a search with the present tables.
    pub fn node_cost(&self, problem: &CosetProblem) -> f64 {
        let points = problem.alphabet.degree as f64;
        match self.tables {
            Tables::Pruning { both_ends: None, .. } => PRUNING_NODE_COST,
            Tables::Pruning { .. } => BOTH_ENDS_NODE_COST,
            Tables::Whole(_) => WHOLE_TABLE_NODE_COST + WHOLE_TABLE_POINT_COST * points,
        }
    }

    /// The cheapest upgrade that fits in memory.
    pub fn next_upgrade(
        &self,
        moves: &SearchMoves,
        cache: &TableCache,
        budget: &Budget,
    ) -> Option<Upgrade> {
        let (pruning, both_ends, present) = match &self.tables {
            Tables::Pruning { pruning, both_ends, size } => (pruning, both_ends, *size),
            Tables::Whole(table) => {
                let cost = table.next_distance_cost()?;
                return Some(Upgrade::next_distance(cost, moves.canonical.branching()));
            }
        };
        let held =
            pruning.bytes() + both_ends.as_ref().map_or(0, |both_ends| both_ends.table.bytes());
        let room = budget.free_memory().saturating_add(held);
        let tier = self
            .tiers
            .next(present, room, moves, cache, budget)
            .filter(|_| !pruning.covers_problem);
        let room = if budget.memory_limit().is_some() { room } else { WHOLE_TABLE_MEMORY };
        let table = self.whole_table_plan.as_ref().filter(|plan| plan.bytes(moves) < room as f64);
        let table = table.map(|plan| Upgrade::whole_table(plan.setup_cost(), plan.cost(moves)));
        tier.into_iter().chain(table).min_by(|a, b| a.price.total_cmp(&b.price))
    }

    /// Makes or loads the upgrade's tables. A failure leaves no tables, which is slow but right.
    pub fn buy(
        &mut self,
        upgrade: Upgrade,
        problem: &CosetProblem,
        moves: &SearchMoves,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<()> {
        let _task = budget.task("making a solver's tables");
        if let (
            &UpgradeKind::Tier(larger),
            Tables::Pruning { both_ends: Some(both_ends), size, .. },
        ) = (&upgrade.kind, &mut self.tables)
            && !both_ends.table.can_grow(larger, problem, moves, budget)?
        {
            *size = larger;
            return Ok(());
        }
        // The old pruning tables are freed here, before their successors are made.
        let old_table = match std::mem::take(&mut self.tables) {
            Tables::Whole(table) => Some(table),
            Tables::Pruning { .. } => None,
        };
        let table = match (upgrade.kind, old_table, &self.whole_table_plan) {
            (UpgradeKind::Tier(size), ..) => {
                self.tables =
                    Tables::of_tier(size, self.tiers.role(size), problem, moves, cache, budget)?;
                return Ok(());
            }
            (_, Some(table), _) => table.deepened(budget),
            (_, None, Some(plan)) => WholeTable::new(plan, problem, moves, budget),
            (_, None, None) => return Ok(()),
        };
        match table {
            Ok(table) => {
                budget.log(|| table.summary());
                self.tables = Tables::Whole(table);
            }
            // If there is still time, the table did not fit. The search goes back to pruning
            // tables.
            Err(_) if budget.check().is_ok() => self.whole_table_plan = None,
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// One iteration of IDA*: visits the words of `length` that may solve `start`. The
    /// canonical-sequence automaton starts in `state`.
    pub fn search(
        &self,
        moves: &SearchMoves,
        start: &Permutation,
        state: u32,
        length: usize,
        visitor: &mut impl Visitor,
        budget: &Budget,
    ) -> Result<IterationOutcome> {
        match &self.tables {
            Tables::Whole(table) => table.search(moves, start, state, length, visitor, budget),
            Tables::Pruning { pruning, both_ends: Some(both_ends), .. } => {
                let nodes =
                    both_ends.search((moves, pruning), (start, state), length, visitor, budget)?;
                Ok(IterationOutcome { nodes, is_exhausted: false })
            }
            Tables::Pruning { pruning, .. } => {
                let mut iteration = Iteration::new(moves, pruning);
                _ = iteration.run_from(start, state, length, visitor, budget)?;
                Ok(IterationOutcome { nodes: iteration.nodes_visited, is_exhausted: false })
            }
        }
    }
}
