//! A finished distance table, and its queries: distances, routes, the positions at a distance, and
//! counts of classes and of outward moves.

use std::cell::Cell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::bfs::{Bfs, BfsOptions};
use super::classes::{FixerCounter, Fixers, Tally};
use super::model::Model;
use super::request::Route;
use super::store::Store;
use crate::base::{Budget, Result, error};
use crate::perm::Permutation;

pub struct Table {
    pub model: Model,
    pub bfs: Bfs,
    /// The counts at each distance.
    pub rows: Vec<DistanceRow>,
    /// Whether there is known to be no farther position.
    pub is_complete: bool,
    /// A second search that stores exact distances, for queries that distances modulo 3 cannot
    /// answer. It goes only as deep as has been needed.
    exact: Cell<Option<Bfs>>,
}

/// The counts at one distance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DistanceRow {
    pub positions: u64,
    /// How many classes there are of each size.
    pub class_sizes: BTreeMap<u64, u64>,
}

/// A nearest of the graph's positions that `up_to` counts as one.
struct Nearest {
    position: Permutation,
    distance: usize,
}

impl DistanceRow {
    pub fn classes(&self) -> u64 {
        self.class_sizes.values().sum()
    }
}

impl Table {
    /// `bfs` must be finished, and may go deeper than the request asks.
    pub fn new(model: Model, bfs: Bfs, budget: &Budget) -> Result<Self> {
        let wanted = model.request.depth.map_or(usize::MAX, |depth| depth + 1);
        let count = bfs.counts.len().min(wanted);
        // A search that stops at the requested depth has not seen that nothing lies farther. A
        // deeper stored one must give the same answer, so its `is_whole` is not used then.
        let is_whole = bfs.is_complete && count < wanted
            || model.options.graph.size == bfs.counts[..count].iter().sum::<u64>().into();
        let mut table =
            Self { model, bfs, rows: Vec::new(), is_complete: is_whole, exact: Cell::new(None) };
        table.rows = count_rows(&table, count, budget)?;
        while is_whole && table.rows.last().is_some_and(|row| row.positions == 0) {
            table.rows.pop();
        }
        Ok(table)
    }

    /// Whether the request gathers positions into classes.
    pub fn has_classes(&self) -> bool {
        !self.model.request.symmetry.is_empty() || self.model.request.inversion
    }

    pub fn positions(&self) -> u64 {
        self.rows.iter().map(|row| row.positions).sum()
    }

    /// A phrase for the user that says how deep the table goes.
    pub fn summary(&self) -> String {
        let last = self.rows.len() - 1;
        let mean = self.sum_of_distances() as f64 / self.positions() as f64;
        match self.is_complete {
            true => format!("greatest distance {last}, mean about {mean:.3}"),
            false => format!("stopped at distance {last}"),
        }
    }

    pub fn sum_of_distances(&self) -> u128 {
        (0..).zip(&self.rows).map(|(distance, row)| distance * u128::from(row.positions)).sum()
    }

    /// The nearest position of the graph that counts as `position`, if the table has one.
    fn nearest(&self, position: &Permutation, budget: &Budget) -> Result<Option<Nearest>> {
        let position = match self.model.options.graph.shapes {
            Some(_) => Some(position.clone())
                .filter(|_| position.degree() <= self.model.domain.colouring.degree()),
            None => self.model.domain.equivalent(position),
        };
        let Some(position) = position else { return Ok(None) };
        let mut nearest: Option<Nearest> = None;
        for element in &self.model.up_to.elements {
            budget.spend(200 + 8 * position.width())?;
            let member = position.then(element);
            let Some(distance) = self.bfs.distance(&member, budget)? else { continue };
            if nearest.as_ref().is_none_or(|nearest| distance < nearest.distance) {
                nearest = Some(Nearest { position: member, distance });
            }
            if !self.model.up_to.must_compare() {
                break;
            }
        }
        Ok(nearest.filter(|nearest| nearest.distance < self.rows.len()))
    }

    pub fn distance(&self, position: &Permutation, budget: &Budget) -> Result<Option<usize>> {
        Ok(self.nearest(position, budget)?.map(|nearest| nearest.distance))
    }

    /// A shortest route from a goal to `position`.
    pub fn route(&self, position: &Permutation, budget: &Budget) -> Result<Option<Route>> {
        let Some(nearest) = self.nearest(position, budget)? else { return Ok(None) };
        let path = self.bfs.path(&nearest.position, budget)?;
        path.map(|path| self.model.route(&path, budget)).transpose()
    }

    /// Calls `work` with a search that stores exact distances and goes as far as `depth`.
    fn with_exact<T>(
        &self,
        depth: usize,
        work: impl FnOnce(&Bfs) -> Result<T>,
        budget: &Budget,
    ) -> Result<T> {
        let first = &self.bfs;
        if first.store.is_exact() && (first.is_complete || depth < first.counts.len()) {
            return work(first);
        }
        let options = BfsOptions { depth: Some(depth), is_exact: true, ..first.options.clone() };
        let mut bfs = self.exact.take().map_or_else(|| Bfs::new(&options, budget), Ok)?;
        bfs.options = options;
        while !bfs.is_finished() {
            bfs = bfs.advance(budget)?;
        }
        let result = work(&bfs);
        self.exact.set(Some(bfs));
        result
    }

    /// A route to each position at `distance`, or to one of each class, sorted by start and then by
    /// steps.
    pub fn at_distance(
        &self,
        distance: usize,
        of_classes: bool,
        budget: &Budget,
    ) -> Result<Vec<Route>> {
        let (model, first) = (&self.model, &self.bfs);
        let Some(&count) = first.counts.get(distance) else { return Ok(Vec::new()) };
        let graph = &model.options.graph;
        let bytes_each = 2 * Permutation::bytes_at(graph.colouring.degree()) + 100 + 16 * distance;
        budget.reserve((count as usize).saturating_mul(bytes_each))?;
        let _task = budget.task("listing positions");
        let list = |bfs: &Bfs| {
            // A store of distances modulo 3 visits some nearer positions too.
            let visit = |found: &mut Vec<_>, position: Permutation| {
                if is_counted(model, bfs, &position, distance)
                    && (bfs.store.is_exact() || bfs.distance(&position, budget)? == Some(distance))
                {
                    found.push(position);
                }
                Ok(())
            };
            let chunks = bfs.store.fold(graph, distance, visit, budget)?;
            let positions = Vec::from_iter(chunks.into_iter().flatten());
            Ok((bfs.paths(&positions, distance, budget)?, positions))
        };
        // If the last distance has few positions, filtering its blocks is quicker than a second,
        // exact search.
        let is_few = &graph.size / 200_000u32 > count.into();
        let (paths, positions) = match is_few && distance + 1 == first.counts.len() {
            true => list(first)?,
            false => self.with_exact(distance, list, budget)?,
        };
        let mut found = Vec::from_iter(paths.into_iter().zip(&positions));
        found.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));

        let transformations = model.transformations(of_classes, budget)?;
        let (mut seen, mut routes) = (FxHashSet::default(), Vec::new());
        for (path, position) in found {
            budget.spend(100 * (distance + 1))?;
            if transformations.is_empty() || !seen.contains(&graph.colouring.state(position)) {
                routes.push(model.route(&path, budget)?);
                for image in transformations.iter().map(|symmetry| symmetry.apply(position)) {
                    budget.spend(300)?;
                    if first.label(&image).is_some() {
                        seen.insert(graph.colouring.state(&image));
                    }
                }
            }
        }
        Ok(routes)
    }

    /// How many positions at `distance` have 0, 1, … of the moves leading farther out.
    pub fn outward(&self, distance: usize, budget: &Budget) -> Result<Vec<u64>> {
        let (model, graph) = (&self.model, &self.model.options.graph);
        if !model.up_to.preserves_neighbours {
            let why =
                "it does not carry moves to moves, so positions that count as one differ in theirs";
            return Err(error!("outward moves cannot be counted with this `up_to:`").note(why));
        }
        let (moves, mut counts) = (&graph.steps[..graph.move_count], vec![0; graph.move_count + 1]);
        if distance >= self.rows.len() {
            return Ok(counts);
        }
        let counter = FixerCounter::new(model, false, budget)?;
        let count = |bfs: &Bfs| {
            let _task = budget.task("counting outward moves");
            if let (Store::Dense(dense), true) = (&bfs.store, counter.is_trivial()) {
                return Ok(vec![dense.outward(graph, distance, budget)?]);
            }
            let visit = |counts: &mut Vec<u64>, position: Permutation| {
                let label = |step: usize| bfs.label(&position.then(&moves[step]));
                let is_farther = |&step: &usize| {
                    graph.allows(&position, step)
                        && label(step).is_none_or(|label| label > distance)
                };
                counts.resize(moves.len() + 1, 0);
                counts[(0..moves.len()).filter(is_farther).count()] +=
                    counter.fixers(&position).up_to;
                Ok(())
            };
            bfs.store.fold(graph, distance, visit, budget)
        };
        for chunk in self.with_exact(distance, count, budget)? {
            counts.iter_mut().zip(chunk).for_each(|(count, more)| *count += more);
        }
        let copies = model.up_to.copies(budget)?;
        Ok(counts.into_iter().map(|count| count / copies).collect())
    }
}

/// Whether `position` is to be counted. Where `up_to` must compare distances, only one of the
/// positions that count as one is: the nearest, with ties broken by state. Otherwise all are
/// counted, and the count is divided later.
fn is_counted(model: &Model, bfs: &Bfs, position: &Permutation, distance: usize) -> bool {
    let state = |position: &Permutation| model.domain.colouring.state(position);
    let comes_before = |other: Permutation| {
        let order = bfs.label(&other).map(|label| label.cmp(&distance));
        order.is_some_and(|order| order.then_with(|| state(&other).cmp(&state(position))).is_lt())
    };
    let mut others = model.up_to.elements[1..].iter().map(|element| position.then(element));
    !model.up_to.must_compare() || !others.any(comes_before)
}

/// Counts the positions and the classes at the first `row_count` distances. By the orbit-stabiliser
/// theorem, the size of a position's class follows from how many transformations fix it.
fn count_rows(table: &Table, row_count: usize, budget: &Budget) -> Result<Vec<DistanceRow>> {
    let (model, bfs, counts) = (&table.model, &table.bfs, &table.bfs.counts[..row_count]);
    let _task = budget.task("counting classes");
    let counter = FixerCounter::new(model, true, budget)?;
    let must_compare = model.up_to.must_compare();
    let mut tallies = Vec::new();
    if must_compare || !counter.is_trivial() && matches!(bfs.store, Store::Sparse(_)) {
        for distance in 0..counts.len() {
            let visit = |tally: &mut Tally, position: Permutation| {
                if is_counted(model, bfs, &position, distance) {
                    *tally.entry((distance, counter.fixers(&position))).or_default() += 1;
                }
                Ok(())
            };
            tallies.extend(bfs.store.fold(&model.options.graph, distance, visit, budget)?);
        }
    } else {
        if !counter.is_trivial() {
            let distance = |position: &Permutation| {
                Ok(bfs.distance(position, budget)?.filter(|&distance| distance < counts.len()))
            };
            let is_slow = !bfs.store.is_exact() || bfs.is_sharded();
            tallies = counter.tally_symmetric(&distance, is_slow, budget)?;
        }
        let mut others = counts.to_vec();
        for (&(distance, _), &count) in tallies.iter().flatten() {
            others[distance] = others[distance].saturating_sub(count);
        }
        budget.allocate::<[u64; 64]>(counts.len())?;
        let keys = (0..).map(|distance| (distance, Fixers::IDENTITY));
        tallies.push(keys.zip(others).filter(|&(_, count)| count > 0).collect());
    }

    let symmetries = u64::try_from(model.symmetry.order(budget)?).unwrap_or(1);
    let largest = symmetries * (1 + u64::from(model.request.inversion));
    let mut rows = vec![DistanceRow::default(); counts.len()];
    for ((distance, fixers), count) in tallies.into_iter().flatten() {
        // A position that elements of `up_to` fix has fewer copies in the graph.
        let weight = if must_compare { 1 } else { fixers.up_to };
        let size = largest * fixers.up_to / fixers.total;
        *rows[distance].class_sizes.entry(size).or_default() += count * weight;
    }
    let copies = model.up_to.copies(budget)?;
    for row in &mut rows {
        row.positions = row.class_sizes.values().sum::<u64>() / copies;
        row.class_sizes.iter_mut().for_each(|(size, count)| *count /= copies * size);
    }
    Ok(rows)
}
