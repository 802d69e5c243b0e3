//! The heuristic of IDA*: the tables that bound a position's distance, and their upgrades.
//!
//! A search starts with no table, takes larger and larger tiers of [`PruningTables`], and ends with
//! the [`WholeTable`], if that fits in memory. As in the ski-rental problem, each [`Upgrade`] is
//! bought once the searching so far and the predicted cost of the next length together reach its price.
//! The whole table is priced at a small share of its cost, so it may come before the tiers are used up.
//! No search costs much more than the whole table, and an easy one costs far less. No result
//! depends on this.
//!
//! All costs are rough nanoseconds of one core. `cargo bench -- sweep` shows how well they do.

use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::iteration::{Iteration, Visitor};
use super::moves::SearchMoves;
use super::plan::{Caching, Upgrade, UpgradeKind};
use super::pruning::{PruningTables, Role};
use super::thresholds::{FIRST_TIER_PRICE, PRUNING_TIERS, WHOLE_TABLE_MEMORY};
use super::whole_table::{IterationOutcome, WholeTable, WholeTablePlan};
use crate::base::{Budget, Result};
use crate::perm::Permutation;

/// The cost of a node under pruning tables, which are looked up in batches through move tables.
const PRUNING_NODE_COST: f64 = 10.0;
/// The cost of a node under the whole table, which multiplies permutations: a fixed part, and a
/// part for each point.
const WHOLE_TABLE_NODE_COST: f64 = 100.0;
const WHOLE_TABLE_POINT_COST: f64 = 2.0;

pub struct Heuristic {
    tables: Tables,
    /// Absent where the whole table is out of reach.
    whole_table_plan: Option<WholeTablePlan>,
}

#[expect(clippy::large_enum_variant, reason = "a search has just one")]
enum Tables {
    Pruning { pruning: PruningTables, next_tier: usize },
    Whole(WholeTable),
}

impl Default for Tables {
    fn default() -> Self {
        Self::Pruning { pruning: PruningTables::default(), next_tier: 0 }
    }
}

impl Heuristic {
    pub fn new(problem: &CosetProblem, moves: &SearchMoves, budget: &Budget) -> Result<Self> {
        let whole_table_plan = WholeTablePlan::new(problem, moves, budget)?;
        Ok(Self { tables: Tables::default(), whole_table_plan })
    }

    pub fn drop_tables(&mut self) {
        self.tables = Tables::default();
    }

    /// The cost of one node of a search with the present tables.
    pub fn node_cost(&self, problem: &CosetProblem) -> f64 {
        let points = problem.alphabet.degree as f64;
        match self.tables {
            Tables::Pruning { .. } => PRUNING_NODE_COST,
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
        let (pruning, next_tier) = match &self.tables {
            Tables::Pruning { pruning, next_tier } => (pruning, *next_tier),
            Tables::Whole(table) => {
                let cost = table.next_distance_cost()?;
                return Some(Upgrade::next_distance(cost, moves.canonical.branching()));
            }
        };
        let room = budget.free_memory().saturating_add(pruning.bytes());
        let fits = |&&bits: &&u32| {
            !pruning.covers_problem && PruningTables::estimated_bytes(bits, moves) < room
        };
        let fitting =
            (next_tier..).zip(&PRUNING_TIERS[next_tier..]).take_while(|(_, bits)| fits(bits));
        let mut tiers = fitting.map(|(tier, &bits)| {
            let caching = match cache.files {
                None => Caching::Off,
                Some(_) if cache.has(&Role::Shortest.file_name(bits)) => Caching::Stored,
                Some(_) => Caching::WillStore,
            };
            Upgrade::tier(tier, caching)
        });
        let tier = match budget.wants_largest_tables {
            true => tiers.last().map(|largest| Upgrade { price: FIRST_TIER_PRICE, ..largest }),
            false => tiers.next(),
        };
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
        // The old pruning tables are freed here, before their successors are made.
        let old_table = match std::mem::take(&mut self.tables) {
            Tables::Whole(table) => Some(table),
            Tables::Pruning { .. } => None,
        };
        let table = match (upgrade.kind, old_table, &self.whole_table_plan) {
            (UpgradeKind::Tier(tier), ..) => {
                let (bits, role) = (PRUNING_TIERS[tier], Role::Shortest);
                let pruning =
                    PruningTables::load_or_make(problem, moves, bits, role, cache, budget)?;
                self.tables = Tables::Pruning { pruning, next_tier: tier + 1 };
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
            Tables::Pruning { pruning, .. } => {
                let mut iteration = Iteration::new(moves, pruning);
                let coordinates = Vec::from_iter(pruning.coordinates(moves, start));
                _ = iteration.run(&coordinates, state, length, visitor, budget)?;
                Ok(IterationOutcome { nodes: iteration.nodes_visited, is_exhausted: false })
            }
        }
    }
}
