//! Choosing the chain of subgroups that numbers a graph's positions, and how much of its lower end
//! makes a row.

use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::row_group::RowSymmetry;
use super::{Leading, MAX_BLOCKS, MAX_LANES, Subsets};
use crate::base::{Budget, Result};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::search::space::coset_hash::Cells;
use crate::search::tables::graph::Graph;

/// Up to this many cosets are worth listing, to get wider rows or to avoid ranking subsets by
/// formula.
const FEW_COSETS: u64 = 100_000;
/// The most entries in a row group's table of products. They take two bytes each.
const MAX_PRODUCTS: u64 = 9_000_000;
/// The nanoseconds that one move takes for a row, without symmetries and with them, and for a block.
const ROW_COST: f64 = 20.0;
pub(super) const REDUCED_ROW_COST: f64 = 70.0;
const BLOCK_COST: f64 = 1.5;

/// One step down the chain: from a group to its subgroup that stabilises each of some sets. It is
/// the recipe for a [`super::Level`], and is what a file stores.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    /// The generators of the upper group.
    pub generators: Vec<Permutation>,
    pub sets: Cells,
    /// The index of the subgroup.
    pub size: u64,
    /// Present when there is one set, its orbit is all the subsets of its size of these places, and
    /// the group changes nothing else that is visible. The cosets can then be numbered by
    /// [`Subsets`].
    pub every_subset_of: Option<Vec<Point>>,
}

/// A stage, with the group that it starts from.
pub struct ChainLink {
    pub group: Group,
    pub stage: Stage,
}

/// The stages of an index, which determine its numbering.
#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    /// The stages whose digits make the row's number.
    pub rows: Vec<Stage>,
    /// The colouring's stabiliser is normal in this stage's group, so that the positions of a row
    /// form a group.
    pub blocks: Stage,
    pub lanes: Stage,
    pub reduction: Option<Reduction>,
}

/// The symmetries by which an index leaves rows out. They normalise the group of the blocks, that of
/// the lanes, and the subgroup that the leading stages end in.
///
/// The lanes need then be no stabiliser. The sets of the blocks' stage tell apart all the positions of a
/// row, and its subgroup is the group of the lanes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reduction {
    /// All of them, the identity first.
    pub symmetries: Vec<Permutation>,
    /// How many of the first stages make the leading coordinate.
    pub stages: usize,
    /// The number of its classes.
    pub classes: u64,
}

impl Stage {
    pub(super) fn new(
        group: &Group,
        sets: Cells,
        subgroup: &Group,
        budget: &Budget,
    ) -> Result<Self> {
        let size = group.index(subgroup, budget)?.to_u64().unwrap_or(u64::MAX);
        Ok(Self { generators: group.generators().to_vec(), sets, size, every_subset_of: None })
    }

    pub(super) fn trivial() -> Self {
        Self { generators: Vec::new(), sets: Vec::new(), size: 1, every_subset_of: None }
    }

    /// Numbers the cosets of `group` by formula, if that can be done and they are too many to list.
    pub(super) fn prefer_formula(&mut self, group: &Group, graph: &Graph) {
        let ([set], FEW_COSETS..) = (&self.sets[..], self.size) else { return };
        let colouring = &graph.colouring;
        let mut mixed = group.orbits().into_iter().filter(|orbit| !colouring.is_monochrome(orbit));
        let (Some(places), None) = (mixed.next(), mixed.next()) else { return };
        let others = Vec::from_iter(places.iter().copied().filter(|point| !set.contains(point)));
        let count = Subsets::new(set, &places, colouring.degree()).map(|subsets| subsets.count());
        let are_alike = colouring.is_monochrome(set) && colouring.is_monochrome(&others);
        // A subset's representative may lie outside the group, and so have another shape.
        let is_formula = are_alike && count == Some(self.size) && !graph.hides_shapes;
        self.every_subset_of = is_formula.then_some(places);
    }

    /// The memory that its level takes.
    pub fn bytes(&self, degree: usize) -> usize {
        let bytes_each = 2 * Permutation::bytes_at(degree) + 40;
        let listed = usize::try_from(self.size).unwrap_or(usize::MAX).saturating_mul(bytes_each);
        if self.every_subset_of.is_some() { 0 } else { listed }
    }
}

/// The chain from the graph's group down to the colouring's stabiliser. Each stage stabilises the
/// points of one more colour.
pub fn stages(graph: &Graph, budget: &Budget) -> Result<Vec<ChainLink>> {
    let degree = graph.colouring.degree();
    let (mut group, mut stages) = (graph.group.clone(), Vec::new());
    loop {
        budget.spend(20 * degree * group.generators().len())?;
        let (orbits, classes) = (group.orbits(), visibly_moved(graph, &group));
        let mut orbit_len = vec![0; degree];
        for orbit in &orbits {
            orbit.iter().for_each(|&point| orbit_len[point as usize] = orbit.len());
        }
        // Colours with several points come first, the small before the large, so that the last
        // stages are of single points, which make good rows. Ties go to the longer orbit.
        let rank =
            |class: &&Vec<Point>| (class.len() == 1, class.len(), !orbit_len[class[0] as usize]);
        let Some(class) = classes.iter().min_by_key(rank) else { return Ok(stages) };
        let subgroup = set_stabilizer(&group, class, budget)?;
        let mut stage = Stage::new(&group, vec![class.clone()], &subgroup, budget)?;
        stage.prefer_formula(&group, graph);
        stages.push(ChainLink { group: std::mem::replace(&mut group, subgroup), stage });
    }
}

impl Layout {
    /// Chooses the chain, and makes a row of as many of its last stages as fit.
    pub fn new(graph: &Graph, budget: &Budget) -> Result<Self> {
        let stages = stages(graph, budget)?;
        let positions = graph.size.to_u64().unwrap_or(u64::MAX);
        let (mut cut, mut between) = (stages.len(), None);
        let (mut blocks, mut lanes) = (Stage::trivial(), Stage::trivial());
        for (depth, ChainLink { group, stage }) in stages.iter().enumerate().rev() {
            if stage.every_subset_of.is_some() {
                break;
            }
            let (mut top, mut extra) = (group.clone(), None);
            if !top.normalises(&graph.stabilizer, budget)? {
                // Where only some pieces are coloured, an extra stage first says which set of
                // places they occupy. The stabiliser may be normal in the subgroup that is left.
                let followed = visibly_moved(graph, group).concat();
                top = group.stabilizer_of(&Mark::set(&followed), budget)?;
                let places = Stage::new(group, vec![followed], &top, budget)?;
                if places.size > FEW_COSETS || !top.normalises(&graph.stabilizer, budget)? {
                    break;
                }
                extra = Some(places).filter(|places| places.size > 1);
            }
            let (new_blocks, new_lanes) = split_row(&top, &stages[depth..], graph, budget)?;
            if !is_good_row(new_blocks.size, new_lanes.size, positions) {
                break;
            }
            (cut, between, blocks, lanes) = (depth, extra, new_blocks, new_lanes);
        }
        let mut rows = Vec::from_iter(stages.into_iter().take(cut).map(|link| link.stage));
        rows.extend(between);
        if rows.is_empty() {
            rows.push(Stage::trivial());
        }
        Ok(Self { rows, blocks, lanes, reduction: None })
    }

    /// Every stage, from the top of the chain down.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.rows.iter().chain([&self.blocks, &self.lanes])
    }

    /// The number of blocks in all the rows, if the puzzle has so many `shapes`.
    pub fn blocks(&self, shapes: usize) -> u64 {
        let (prefixes, leading) = self
            .reduction
            .as_ref()
            .map_or((shapes as u64, 0), |reduction| (reduction.classes, reduction.stages));
        prefixes * size_of_stages(&self.rows[leading..]) * self.blocks.size
    }

    /// The number of the graph's positions, if the rows have so many `blocks`.
    pub fn positions(&self, blocks: u64) -> u64 {
        let Some(Reduction { stages, classes, .. }) = self.reduction else {
            return blocks * self.lanes.size;
        };
        blocks / classes * size_of_stages(&self.rows[..stages]) * self.lanes.size
    }

    /// The memory that the index takes.
    pub fn bytes(&self, degree: usize) -> usize {
        let (width, lanes) = (self.blocks.size, self.lanes.size);
        let for_symmetries = self.reduction.as_ref().map_or(0, |reduction| {
            let values = size_of_stages(&self.rows[..reduction.stages]);
            let (automorphism, keys) =
                (size_of::<RowSymmetry>() + 2 * width as usize, width * lanes);
            Leading::bytes(values, reduction.classes)
                + reduction.symmetries.len() * automorphism
                + 40 * keys as usize
        });
        let tables = 2 * (width * width * lanes) as usize + for_symmetries;
        self.stages().map(|stage| stage.bytes(degree)).fold(tables, usize::saturating_add)
    }

    /// About the nanoseconds that a move takes for each stored position. A row must be sifted, which
    /// takes longer with symmetries, and each block's bits must be permuted.
    pub fn move_cost(&self) -> f64 {
        let row_cost = if self.reduction.is_some() { REDUCED_ROW_COST } else { ROW_COST };
        move_cost(row_cost, self.blocks.size, self.lanes.size)
    }
}

/// See [`Layout::move_cost`].
pub(super) fn move_cost(row_cost: f64, width: u64, lanes: u64) -> f64 {
    (row_cost / width as f64 + BLOCK_COST) / lanes as f64
}

/// How many numbers the digits of `stages` make.
pub(super) fn size_of_stages(stages: &[Stage]) -> u64 {
    stages.iter().map(|stage| stage.size).fold(1, u64::saturating_mul)
}

/// Whether a row may have `width` blocks of so many `lanes`. Making its table of products should not cost
/// more than searching the `positions`.
pub(super) fn is_good_row(width: u64, lanes: u64, positions: u64) -> bool {
    width == 1
        || width <= MAX_BLOCKS as u64 && width * width * lanes <= MAX_PRODUCTS.min(positions / 2)
}

/// Merges `stages` into two, those of the blocks and of the lanes, for the row group `top`. That is
/// a subgroup of the first stage's group.
fn split_row(
    top: &Group,
    stages: &[ChainLink],
    graph: &Graph,
    budget: &Budget,
) -> Result<(Stage, Stage)> {
    let mut sets = Vec::from_iter(stages.iter().flat_map(|link| link.stage.sets.clone()));
    let is_whole = top.order(budget)? == stages[0].group.order(budget)?;
    let (mut middle, mut kept) = (top.clone(), 0);
    while middle.index(&graph.stabilizer, budget)? > MAX_LANES.into() {
        middle = match stages.get(kept + 1).filter(|_| is_whole) {
            Some(link) => link.group.clone(),
            None => set_stabilizer(&middle, &sets[kept], budget)?,
        };
        kept += 1;
    }
    let lanes = Stage::new(&middle, sets.split_off(kept), &graph.stabilizer, budget)?;
    Ok((Stage::new(top, sets, &middle, budget)?, lanes))
}

pub(super) fn set_stabilizer(group: &Group, set: &[Point], budget: &Budget) -> Result<Group> {
    match set {
        [_] => group.stabilizer(set, budget),
        _ => group.stabilizer_of(&Mark::set(set), budget),
    }
}

/// The colour classes that `group` visibly moves: those that meet an orbit with more than one
/// colour.
pub(super) fn visibly_moved(graph: &Graph, group: &Group) -> Vec<Vec<Point>> {
    let mixed = group.orbits().into_iter().filter(|orbit| !graph.colouring.is_monochrome(orbit));
    let mixed = FxHashSet::from_iter(mixed.flatten());
    let classes = graph.colouring.classes().into_iter();
    classes.filter(|class| class.iter().any(|point| mixed.contains(point))).collect()
}
