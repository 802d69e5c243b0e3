//! Searching the stabilisers of invariant partitions for the row group that makes a move cheapest.
//!
//! The search is best first. It goes on from the smallest group that is still too large, since that one's
//! subgroups are the likeliest to be just small enough.

use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::descend;
use super::lanes::invariant_lanes;
use super::partitions::Partition;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::Permutation;
use crate::search::tables::graph::Graph;
use crate::search::tables::index::stages::{
    REDUCED_ROW_COST, is_good_row, move_cost, visibly_moved,
};
use crate::search::tables::index::{Level, MAX_BLOCKS, MAX_LANES, Stage};

/// One stabiliser takes about as long as searching this many positions, ten times over.
const POSITIONS_PER_STABILIZER: u64 = 1 << 19;
const FEWEST_STABILIZERS: u64 = 40;
const MOST_STABILIZERS: u64 = 600;
/// A group's lanes are sought only if it might make a move this many times cheaper.
const WORTHWHILE_GAIN: f64 = 1.25;

/// A row group that the symmetries normalise, with its two stages.
pub struct Row {
    pub group: Group,
    pub blocks: Stage,
    pub lanes: Stage,
}

impl Row {
    /// The best that is found in the time that a table of so many stored `positions` is worth.
    pub fn best(
        graph: &Graph,
        partitions: &[Partition],
        symmetries: &[Permutation],
        positions: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let (blocks, lanes) = (Stage::trivial(), Stage::trivial());
        let mut best = Self { group: graph.stabilizer.clone(), blocks, lanes };
        let mut effort =
            (positions / POSITIONS_PER_STABILIZER).clamp(FEWEST_STABILIZERS, MOST_STABILIZERS);
        // Each group is the stabiliser of its own orbits, so those identify it.
        let (mut seen, mut pending) = (FxHashSet::default(), vec![(u64::MAX, graph.group.clone())]);
        while let Some((_, group)) = pending.pop().filter(|_| effort > 0) {
            let mut subgroups = Vec::new();
            for partition in partitions.iter().filter(|partition| !partition.is_kept_by(&group)) {
                effort = effort.saturating_sub(1);
                let subgroup = partition.stabilizer(&group, budget)?;
                if seen.insert(subgroup.orbits()) {
                    let size =
                        subgroup.index(&graph.stabilizer, budget)?.to_u64().unwrap_or(u64::MAX);
                    subgroups.push((size, subgroup));
                }
            }
            subgroups.sort_by_key(|&(size, _)| !size);
            for (size, subgroup) in subgroups {
                if WORTHWHILE_GAIN * least_cost(size) > best.cost() {
                    continue;
                }
                match Self::new(graph, &subgroup, size, symmetries, positions, budget)? {
                    Some(row) if row.cost() < best.cost() => best = row,
                    Some(_) => {}
                    None => pending.push((size, subgroup)),
                }
            }
            pending.retain(|&(size, _)| WORTHWHILE_GAIN * least_cost(size) <= best.cost());
            pending.sort_by_key(|&(size, _)| !size);
        }
        Ok(best)
    }

    /// The row of `group`, which has `size` positions, if it can be one.
    fn new(
        graph: &Graph,
        group: &Group,
        size: u64,
        symmetries: &[Permutation],
        positions: u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let most_lanes = size.min(MAX_LANES as u64);
        if !is_good_row(size / most_lanes, most_lanes, positions)
            || !group.normalises(&graph.stabilizer, budget)?
        {
            return Ok(None);
        }
        let whole = |group: &Group| {
            let (mut stages, _) =
                descend(graph, group, visibly_moved(graph, group), u64::MAX, budget)?;
            Ok::<_, crate::base::Diagnostic>(stages.pop().unwrap_or_else(Stage::trivial))
        };
        let all = whole(group)?;
        let elements = Level::new(&all, graph.colouring.degree(), budget)?;
        let generators = invariant_lanes(&elements, symmetries, budget)?;
        let lanes = whole(&graph.stabilizer.joined(&generators, budget)?)?;
        let blocks = Stage { size: size / lanes.size, ..all };
        let is_good = is_good_row(blocks.size, lanes.size, positions);
        Ok(is_good.then(|| Self { group: group.clone(), blocks, lanes }))
    }

    fn cost(&self) -> f64 {
        move_cost(REDUCED_ROW_COST, self.blocks.size, self.lanes.size)
    }
}

/// The cost of a move if a group of `size` positions, or a subgroup, had the best of lanes.
fn least_cost(size: u64) -> f64 {
    let lanes = size.min(MAX_LANES as u64);
    move_cost(REDUCED_ROW_COST, size.div_ceil(lanes).min(MAX_BLOCKS as u64), lanes)
}
