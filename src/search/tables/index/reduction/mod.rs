//! Choosing a chain of subgroups under which an index can leave rows out by symmetry.
//!
//! Three subgroups of the chain must be normalised by the symmetries: that whose cosets are the
//! leading coordinate, so that they permute its values; the row group, so that they take rows to rows;
//! and its [`lanes`], so that they take blocks to blocks. The first two are stabilisers of [`partitions`]
//! that the symmetries keep.
//!
//! For the cube's twelve edges, the leading coordinate says which slice each place's edge belongs to. Its
//! 34,650 values make fewer than 800 classes under the 48 symmetries.
//!
//! The choice bears on time and memory, and on no distance.

mod lanes;
mod partitions;
mod row;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use num_traits::ToPrimitive;

use super::stages::{set_stabilizer, size_of_stages};
use super::{Layout, Leading, Level, MAX_VALUES, Reduction, Stage};
use crate::base::{Budget, Diagnostic, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::search::tables::graph::Graph;
use partitions::{Partition, invariant_partitions};
use row::Row;

/// Neighbouring stages are merged up to this many cosets. One look-up is quicker than two, while its
/// table stays in the cache.
const MERGED_COSETS: u64 = 5_000;
/// The leading coordinate is not made longer once the table is within this factor of the ideal.
const NEARLY_IDEAL: f64 = 1.03;
/// Other chains are tried, up to so many, until the table is within this factor and these bytes of the ideal.
const MOST_CHAINS: usize = 8;
const CLOSE_TO_IDEAL: f64 = 1.15;
const SPARE_BYTES: f64 = 16e6;
/// If a table is larger than the ideal by more than this factor, fewer symmetries may do better.
const FAR_FROM_IDEAL: f64 = 1.3;

impl Layout {
    /// The smallest layout that is found for `symmetries`, or for a subgroup of them. They must be all the
    /// elements of a group of automorphisms of the graph, the identity first.
    pub fn reduced(
        graph: &Graph,
        symmetries: &[Permutation],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let _task = budget.task("choosing coordinates");
        let (degree, mut symmetries) = (graph.colouring.degree(), symmetries.to_vec());
        let bytes = |layout: &Self| {
            stored_bytes(layout.blocks(1) * layout.lanes.size) + layout.bytes(degree) as f64
        };
        let mut best: Option<Self> = None;
        loop {
            let effective = effective(graph, &symmetries);
            let ideal = graph.rough_size() / effective.len() as f64 / 4.0;
            if effective.len() == 1
                || best.as_ref().is_some_and(|best| bytes(best) < FAR_FROM_IDEAL * ideal)
            {
                return Ok(best);
            }
            let partitions = invariant_partitions(graph, &symmetries, budget)?;
            let positions = graph.size.to_u64().unwrap_or(u64::MAX) / effective.len() as u64;
            let row = Row::best(graph, &partitions, &effective, positions, budget)?;
            // Keeps the chain that begins with `first` if it is the best so far, and says whether to look no further.
            let mut try_chain = |first| {
                let chain = partition_chain(graph, first, &row.group, &partitions, budget)?;
                let layout = with_chain(graph, &row, &chain, &effective, budget)?;
                best = best
                    .take()
                    .into_iter()
                    .chain(layout)
                    .min_by(|a, b| bytes(a).total_cmp(&bytes(b)));
                Ok::<_, Diagnostic>(
                    best.as_ref()
                        .is_some_and(|best| bytes(best) < CLOSE_TO_IDEAL * ideal + SPARE_BYTES),
                )
            };
            if !try_chain(None)? {
                for first in longest_first_steps(graph, &row.group, &partitions, budget)? {
                    if try_chain(Some(first))? {
                        break;
                    }
                }
            }
            symmetries = largest_subgroup(&symmetries, &partitions);
        }
    }
}

fn stored_bytes(positions: u64) -> f64 {
    positions as f64 / 4.0
}

/// One of `symmetries` for each thing that they do to the positions. Flipping every edge of the cube, for
/// one, does nothing.
fn effective(graph: &Graph, symmetries: &[Permutation]) -> Vec<Permutation> {
    let mut by_action = IndexMap::new();
    for symmetry in symmetries {
        let images =
            graph.group.generators().iter().map(|generator| generator.conjugated(symmetry));
        by_action.entry(Vec::from_iter(images)).or_insert_with(|| symmetry.clone());
    }
    by_action.into_values().collect()
}

/// The largest proper subgroup of `symmetries` that is the stabiliser of a part of some partition.
fn largest_subgroup(symmetries: &[Permutation], partitions: &[Partition]) -> Vec<Permutation> {
    let stabilizer = |part: &Vec<Point>| {
        let keeps = |symmetry: &&Permutation| part.binary_search(&symmetry.image(part[0])).is_ok();
        Vec::from_iter(symmetries.iter().filter(keeps).cloned())
    };
    let stabilizers = partitions.iter().map(|partition| stabilizer(&partition.parts[0]));
    let proper = stabilizers.filter(|subgroup| subgroup.len() < symmetries.len());
    proper.max_by_key(Vec::len).unwrap_or_else(|| symmetries[..1].to_vec())
}

/// The layout with this `row`, whose leading coordinate is the beginning of `chain` that makes the table
/// smallest. There is none if every beginning would have too many values.
fn with_chain(
    graph: &Graph,
    row: &Row,
    chain: &[&Partition],
    symmetries: &[Permutation],
    budget: &Budget,
) -> Result<Option<Layout>> {
    let (degree, size) = (graph.colouring.degree(), graph.size.to_u64().unwrap_or(u64::MAX));
    let parts = |chain: &[&Partition]| {
        Vec::from_iter(chain.iter().flat_map(|partition| partition.parts.clone()))
    };
    let ideal = stored_bytes(size / symmetries.len() as u64);
    let (mut best, mut least_bytes) = (None, f64::INFINITY);
    for length in 1..=chain.len() {
        let (stages, subgroup) =
            descend(graph, &graph.group, parts(&chain[..length]), MERGED_COSETS, budget)?;
        let values = size_of_stages(&stages);
        let index_bytes = |classes| {
            let levels = stages.iter().map(|stage| stage.bytes(degree) as f64).sum::<f64>();
            levels + Leading::bytes(values, classes) as f64
        };
        // Listing the classes takes the index's memory now.
        let is_too_large =
            || index_bytes(0) > (least_bytes - ideal).min(budget.free_memory() as f64 / 2.0);
        if values > MAX_VALUES || least_bytes < NEARLY_IDEAL * ideal || is_too_large() {
            break;
        }
        let levels = stages.iter().map(|stage| Level::new(stage, degree, budget));
        let classes =
            Leading::new(levels.collect::<Result<_>>()?, symmetries, budget)?.class_count();
        let bytes = stored_bytes(size / values * classes) + index_bytes(classes);
        if bytes < least_bytes {
            (best, least_bytes) = (Some((length, stages, subgroup, classes)), bytes);
        }
    }
    let Some((length, mut rows, subgroup, classes)) = best else { return Ok(None) };
    let reduction =
        Some(Reduction { symmetries: symmetries.to_vec(), stages: rows.len(), classes });
    rows.extend(descend(graph, &subgroup, parts(&chain[length..]), MERGED_COSETS, budget)?.0);
    Ok(Some(Layout { rows, blocks: row.blocks.clone(), lanes: row.lanes.clone(), reduction }))
}

/// Some partitions that `bottom` keeps, and that make large leading coordinates by themselves. Small steps can
/// miss those, if the next one after them is too large.
fn longest_first_steps<'p>(
    graph: &Graph,
    bottom: &Group,
    partitions: &'p [Partition],
    budget: &Budget,
) -> Result<Vec<&'p Partition>> {
    let mut by_values = BTreeMap::new();
    for partition in partitions.iter().filter(|partition| partition.is_kept_by(bottom)) {
        by_values.insert(
            graph.group.index(&partition.stabilizer(&graph.group, budget)?, budget)?,
            partition,
        );
    }
    by_values.retain(|values, _| *values <= MAX_VALUES.into());
    Ok(by_values.into_values().rev().take(MOST_CHAINS).collect())
}

/// Partitions whose stabilisers lead, one after another, from the graph's group down to `bottom`. Each
/// after any given `first` takes the smallest step, which gives the leading coordinate the most places to end.
fn partition_chain<'p>(
    graph: &Graph,
    first: Option<&'p Partition>,
    bottom: &Group,
    partitions: &'p [Partition],
    budget: &Budget,
) -> Result<Vec<&'p Partition>> {
    let (mut group, mut chain) = (graph.group.clone(), Vec::new());
    if let Some(first) = first.filter(|first| !first.is_kept_by(&group)) {
        group = first.stabilizer(&group, budget)?;
        chain.push(first);
    }
    loop {
        let mut steps = Vec::new();
        for partition in partitions {
            if partition.is_kept_by(bottom) && !partition.is_kept_by(&group) {
                let subgroup = partition.stabilizer(&group, budget)?;
                steps.push((subgroup.order(budget)?, subgroup, partition));
            }
        }
        let Some((_, subgroup, partition)) = steps.into_iter().max_by(|a, b| a.0.cmp(&b.0)) else {
            return Ok(chain);
        };
        group = subgroup;
        chain.push(partition);
    }
}

/// The stages that stabilise each of `sets` in turn from `top`, and the subgroup that they end in. Stages
/// are merged while they have at most `most` cosets.
fn descend(
    graph: &Graph,
    top: &Group,
    sets: Vec<Vec<Point>>,
    most: u64,
    budget: &Budget,
) -> Result<(Vec<Stage>, Group)> {
    let (mut stages, mut group) = (Vec::<Stage>::new(), top.clone());
    for set in sets {
        let subgroup = set_stabilizer(&group, &set, budget)?;
        let mut stage = Stage::new(&group, vec![set], &subgroup, budget)?;
        match stages.last_mut() {
            _ if stage.size == 1 => continue,
            Some(last) if last.size.saturating_mul(stage.size) <= most => {
                last.size *= stage.size;
                last.sets.extend(stage.sets);
            }
            _ => {
                stage.prefer_formula(&group, graph);
                stages.push(stage);
            }
        }
        group = subgroup;
    }
    Ok((stages, group))
}
