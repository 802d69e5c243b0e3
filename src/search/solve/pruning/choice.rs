//! Choosing the coordinates of the pruning tables. No answer depends on the choice, only the time
//! taken.
//!
//! 1. The symmetries that preserve one axis split the moves into classes, such as the turns of `U` and
//!    `D`. Each choice among the first few classes generates a subgroup, whose orbits on the points are
//!    *cells*. On
//!    the cube `<U, D, R2, L2, F2, B2>` has the cell of the `U` and `D` corner stickers.
//! 2. A *feature* is such a cell with its images under the symmetries, so the symmetries preserve
//!    it.
//! 3. Random trials share features between two coordinates, as far as the table's size allows.
//! 4. The largest pairs are scored. A good one has many values, but few of them near solved, so
//!    that most positions get a high bound.

use std::io;

use indexmap::IndexSet;
use num_traits::ToPrimitive;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Role;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::thresholds::*;
use crate::search::space::coset_hash::{Cells, CosetHash, colouring_of, orbit_cells};
use crate::search::space::encoding::{Sink, Source, damaged};

/// Guards on puzzles with very many moves or orbits: the moves that are tried as an axis, and the
/// cells that are taken from one subgroup.
const MAX_AXES: usize = 64;
const MAX_CELLS: usize = 1000;

/// What one pruning table shows of the puzzle. Symmetries are given by their indices among the
/// moves'.
pub struct Choice {
    /// The cells of each coordinate.
    pub cells: [Cells; 2],
    /// The number of values of each coordinate.
    pub values: [usize; 2],
    /// The number of pairs of values that occur.
    pub reachable_pairs: u64,
    /// The symmetries that preserve both coordinates, and so shrink the table.
    pub symmetries: Vec<usize>,
    /// The symmetries that each give a different view, the identity first.
    pub views: Vec<usize>,
}

struct Scored {
    score: f64,
    choice: Choice,
}

/// The subgroup that preserves some features, and its index, which is their number of arrangements.
struct Stabilizer {
    group: Group,
    index: f64,
}

/// A bit for each of a [`Chooser`]'s features.
type FeatureSet = u64;

/// The most values that a coordinate may have, in a table with so many entries.
pub fn max_values(entries: usize, moves: &SearchMoves) -> usize {
    let max = MAX_COORDINATE.max(entries / HUGE_TABLE_ENTRIES_PER_VALUE);
    (entries / 4).min(max).min(FULL_MOVE_TABLE_MOVES * max / moves.count().max(1))
}

/// Chooses a first table of up to `entries`. Smaller ones follow, while too many positions look
/// solved to all the tables so far.
pub fn choose(
    problem: &CosetProblem,
    moves: &SearchMoves,
    entries: usize,
    role: Role,
    budget: &Budget,
) -> Result<Vec<Choice>> {
    let CosetProblem { alphabet, group, target, .. } = problem;
    let near_solved = alphabet.ball(alphabet.scaled(SCORING_POSITIONS), budget)?;
    let near_solved = Vec::from_iter(near_solved.into_keys());
    let chooser = |symmetries| Chooser::new(problem, moves, &near_solved, symmetries, role, budget);
    let (mut symmetric, mut asymmetric) = (chooser(axis_symmetries(moves))?, None);
    let later_entries = (entries / LATER_TABLE_SHRINK).max(entries.min(LATER_TABLE_MIN_ENTRIES));
    // `unpruned` is the subgroup that looks solved in every view of the tables so far.
    let (mut choices, mut unpruned) = (Vec::<Choice>::new(), group.clone());
    while choices.is_empty()
        || choices.len() < MAX_PRUNING_TABLES
            && unpruned.index(target, budget)? > role.max_unpruned_cosets().into()
    {
        let entries = if choices.is_empty() { entries } else { later_entries };
        let mut best = symmetric.best(entries, &unpruned)?;
        // Where the symmetric features are too coarse or too fine, it tries without symmetry.
        let positions = group.index(target, budget)?.to_usize().unwrap_or(usize::MAX);
        let min_size = positions.min(entries) as u64 / SYMMETRIC_TABLE_SHORTFALL;
        let is_too_small =
            |best: &Scored| choices.is_empty() && best.choice.reachable_pairs < min_size;
        if symmetric.symmetries.len() > 1 && best.as_ref().is_none_or(is_too_small) {
            let asymmetric = match &mut asymmetric {
                Some(made) => made,
                none => none.insert(chooser(vec![0])?),
            };
            let other = asymmetric.best(entries, &unpruned)?;
            best = best.into_iter().chain(other).max_by(|a, b| a.score.total_cmp(&b.score));
        }
        let Some(Scored { choice, .. }) = best else { break };
        let mark = colouring_of(&choice.cells.concat(), alphabet.degree);
        for symmetry in choice.views.iter().map(|&view| moves.symmetries[view].inverse()) {
            unpruned = unpruned.stabilizer_of(&mark.image_under(&symmetry), budget)?;
        }
        choices.push(choice);
    }
    Ok(choices)
}

/// The index of `subgroup` in `group`, as nearly as a float holds it.
fn float_index(group: &Group, subgroup: &Group, budget: &Budget) -> Result<f64> {
    Ok(group.index(subgroup, budget)?.to_f64().unwrap_or(f64::MAX))
}

/// The items whose bits are set in `mask`.
fn selected<T>(items: &[T], mask: u64) -> impl Iterator<Item = &T> {
    (0..).zip(items).filter(move |(bit, _)| mask >> bit & 1 == 1).map(|(_, item)| item)
}

/// The symmetries that preserve an axis, for the axis that has the most. An axis is a move with all
/// those that commute with it, such as the turns of `U` and `D`.
fn axis_symmetries(moves: &SearchMoves) -> Vec<usize> {
    let preserving_axis = |effect: &Permutation| {
        let axis = Vec::from_iter(moves.effects.iter().map(|other| effect.commutes_with(other)));
        let keeps = |&symmetry: &usize| {
            let mut images = moves.conjugates_by(symmetry).iter().zip(&axis);
            images.all(|(&image, &is_on_axis)| axis[usize::from(image)] == is_on_axis)
        };
        Vec::from_iter((0..moves.symmetries.len()).filter(keeps))
    };
    moves.effects.iter().take(MAX_AXES).map(preserving_axis).max_by_key(Vec::len).unwrap_or(vec![0])
}

/// Searches for a good pair of coordinates among those that `symmetries` preserve.
struct Chooser<'a> {
    problem: &'a CosetProblem,
    moves: &'a SearchMoves,
    /// Some of the positions nearest to solved.
    near_solved: &'a [Permutation],
    symmetries: Vec<usize>,
    /// Each is a cell with its images under the symmetries.
    features: Vec<Cells>,
    /// The stabilisers of the sets of features that have been tried.
    stabilizers: FxHashMap<FeatureSet, Stabilizer>,
    budget: &'a Budget,
}

impl<'a> Chooser<'a> {
    fn new(
        problem: &'a CosetProblem,
        moves: &'a SearchMoves,
        near_solved: &'a [Permutation],
        symmetries: Vec<usize>,
        role: Role,
        budget: &'a Budget,
    ) -> Result<Self> {
        let whole = Stabilizer { group: problem.group.clone(), index: 1.0 };
        let (mut stabilizers, mut features) = (FxHashMap::from_iter([(0, whole)]), Vec::new());
        let candidates = candidate_features(problem, moves, &symmetries, role);
        for feature in candidates.into_iter().take(problem.alphabet.scaled(3 * MAX_FEATURES)) {
            if features.len() == MAX_FEATURES || point_count(&feature) > FEATURE_MAX_POINTS {
                continue;
            }
            let mark = colouring_of(&feature, problem.alphabet.degree);
            let group = problem.group.stabilizer_of(&mark, budget)?;
            let index = float_index(&problem.group, &group, budget)?;
            let is_same = |other: &Stabilizer| {
                let mut generators = other.group.generators().iter();
                other.index == index && generators.all(|element| mark.maps_to(element, &mark))
            };
            if index < FEATURE_MAX_VALUES && !stabilizers.values().any(is_same) {
                stabilizers.insert(1 << features.len(), Stabilizer { group, index });
                features.push(feature);
            }
        }
        Ok(Self { problem, moves, near_solved, symmetries, features, stabilizers, budget })
    }

    fn cells(&self, set: FeatureSet) -> Cells {
        selected(&self.features, set).flatten().cloned().collect()
    }

    /// The number of values of a coordinate with these features, whose stabiliser must be known.
    fn size(&self, set: FeatureSet) -> f64 {
        self.stabilizers[&set].index
    }

    /// The same with one more feature. It finds the stabiliser of the larger set if need be.
    fn size_with(&mut self, set: FeatureSet, feature: usize) -> Result<f64> {
        let larger = set | 1 << feature;
        if !self.stabilizers.contains_key(&larger) {
            let mark = colouring_of(&self.features[feature], self.problem.alphabet.degree);
            let group = self.stabilizers[&set].group.stabilizer_of(&mark, self.budget)?;
            let index = float_index(&self.problem.group, &group, self.budget)?;
            self.stabilizers.insert(larger, Stabilizer { group, index });
        }
        Ok(self.size(larger))
    }

    /// Two random sets of features whose table fits in `entries`, the larger coordinate first.
    fn random_pair(&mut self, entries: usize, rng: &mut ChaCha8Rng) -> Result<[FeatureSet; 2]> {
        let max_size = max_values(entries, self.moves) as f64;
        let max_product = (entries * self.symmetries.len()) as f64;
        let (mut order, mut sets) = (Vec::from_iter(0..self.features.len()), [0, 0]);
        order.shuffle(rng);
        for feature in order {
            let first = rng.random_range(0..2);
            for side in [first, 1 - first] {
                let (other_size, union) = (self.size(sets[1 - side]), sets[0] | sets[1]);
                let room = max_size.min(max_product / other_size);
                // A feature that tells anything new at least doubles the coordinate.
                if (2.0 * self.size(sets[side])).max(self.size(1 << feature)) > room {
                    continue;
                }
                let grown = self.size_with(sets[side], feature)?;
                if grown <= room {
                    let joint = self.size_with(union, feature)?;
                    if joint > self.size(union) && MAX_SPARSENESS * joint >= grown * other_size {
                        sets[side] |= 1 << feature;
                        break;
                    }
                }
            }
        }
        sets.sort_by(|&a, &b| self.size(b).total_cmp(&self.size(a)));
        Ok(sets)
    }

    /// The best pair that it finds. That must tell some elements of `unpruned` from solved.
    fn best(&mut self, entries: usize, unpruned: &Group) -> Result<Option<Scored>> {
        let (degree, budget) = (self.problem.alphabet.degree, self.budget);
        let (mut rng, mut pairs) = (ChaCha8Rng::seed_from_u64(0), IndexSet::new());
        // A larger table is worth more trials, and on more points each trial costs more.
        let extra_bits = entries.ilog2().saturating_sub(PRUNING_TIERS[0]) as usize;
        let trials = extra_bits.pow(2) * 128 / degree.max(64);
        let max_stabilizers = self.stabilizers.len() + trials;
        for _ in 0..=trials {
            if pairs.is_empty() || self.stabilizers.len() < max_stabilizers {
                pairs.insert(self.random_pair(entries, &mut rng)?);
            }
        }
        // The pairs with the most values come first, and among equals the smallest tables.
        let size = |sets: &[FeatureSet; 2]| self.size(sets[0] | sets[1]);
        let area = |sets: &[FeatureSet; 2]| self.size(sets[0]) * self.size(sets[1]);
        pairs.sort_by(|a, b| size(b).total_cmp(&size(a)).then(area(a).total_cmp(&area(b))));
        let (mut best, mut seen, mut scored) = (None::<Scored>, FxHashSet::default(), 0);
        for &sets in pairs.iter().filter(|sets| seen.insert(sets[0] | sets[1])) {
            let cells = self.cells(sets[0] | sets[1]);
            // How many times fewer positions would look solved with this table.
            let gain = if unpruned.order(budget)? == self.problem.group.order(budget)? {
                size(&sets)
            } else {
                float_index(
                    unpruned,
                    &unpruned.stabilizer_of(&colouring_of(&cells, degree), budget)?,
                    budget,
                )?
            };
            scored += usize::from(gain > 1.0);
            if scored > SCORED_PAIRS + trials / 8 {
                break;
            } else if gain > 1.0 {
                let (hasher, choice) = (CosetHash::of_cells(&cells, degree), self.choice(sets));
                let near_values = self.near_solved.iter().map(|position| hasher.of(position));
                let near_values = FxHashSet::from_iter(near_values).len();
                let hides_moves = choice.hides_every_move(self.moves, degree);
                let bonus = if hides_moves { HIDDEN_MOVES_BONUS } else { 1.0 };
                let score = bonus * (size(&sets) * gain).sqrt() / near_values as f64;
                best = best.filter(|best| best.score >= score).or(Some(Scored { score, choice }));
            }
        }
        Ok(best)
    }

    /// Completes a pair with its views: one symmetry for each conjugate of its stabiliser.
    fn choice(&self, sets: [FeatureSet; 2]) -> Choice {
        let Stabilizer { group, index } = &self.stabilizers[&(sets[0] | sets[1])];
        let mark = colouring_of(&self.cells(sets[0] | sets[1]), self.problem.alphabet.degree);
        let mut views = Vec::<usize>::new();
        for (view, symmetry) in self.moves.symmetries.iter().enumerate() {
            let shows_the_same = |&other: &usize| {
                let between = self.moves.symmetries[other].inverse().then(symmetry);
                let mut generators = group.generators().iter();
                generators.all(|element| mark.maps_to(&element.conjugated(&between), &mark))
            };
            if views.len() < MAX_VIEWS && !views.iter().any(shows_the_same) {
                views.push(view);
            }
        }
        let cells = sets.map(|set| fewest_points(&self.cells(set), self.problem));
        let sizes = sets.map(|set| self.size(set) as usize);
        Choice {
            cells,
            values: sizes,
            reachable_pairs: *index as u64,
            symmetries: self.symmetries.clone(),
            views,
        }
    }
}

/// Disjoint cells with the same stabiliser, which are quicker to hash. In each orbit the largest is left out,
/// since it is wherever the others are not.
fn fewest_points(cells: &Cells, problem: &CosetProblem) -> Cells {
    let membership = |point: &Point| Vec::from_iter(cells.iter().map(|cell| cell.contains(point)));
    let mut disjoint = Cells::new();
    for mut orbit in problem.group.orbits() {
        orbit.sort_by_cached_key(membership);
        let mut classes = Vec::from_iter(
            orbit.chunk_by(|a, b| membership(a) == membership(b)).map(<[Point]>::to_vec),
        );
        classes.sort_by_key(Vec::len);
        classes.pop();
        disjoint.extend(classes);
    }
    disjoint
}

fn point_count(feature: &Cells) -> usize {
    feature.iter().map(Vec::len).sum()
}

/// The features that `symmetries` preserve, those with the fewest points first.
fn candidate_features(
    problem: &CosetProblem,
    moves: &SearchMoves,
    symmetries: &[usize],
    role: Role,
) -> Vec<Cells> {
    let conjugates = |move_id: usize| {
        symmetries.iter().map(move |&symmetry| usize::from(moves.conjugates_by(symmetry)[move_id]))
    };
    // A class of moves is a generator's power with its conjugates. Its first positive power stands
    // for it.
    let power = |move_id: usize| moves.canonical.turns[move_id].power;
    let is_representative = |&move_id: &usize| {
        power(move_id) > 0 && conjugates(move_id).all(|image| image >= move_id || power(image) < 0)
    };
    let classes = (0..moves.count()).filter(is_representative).take(MAX_MOVE_CLASSES);
    let (classes, mut features) = (Vec::from_iter(classes), IndexSet::new());
    for subset in 0..1 << classes.len() {
        let members = selected(&classes, subset).flat_map(|&move_id| conjugates(move_id));
        let effects = members.map(|move_id| &moves.effects[move_id]);
        let group = Group::new(effects.chain(problem.target.generators()).cloned().collect());
        let mut cells = orbit_cells(&group, problem.alphabet.degree);
        cells.truncate(MAX_CELLS);
        // Whole pieces show places without twists. That gives more sizes, which matters where a table fills the memory.
        if matches!(role, Role::BothEnds) {
            cells.extend(Vec::from_iter(cells.iter().map(|cell| problem.pieces.closure(cell))));
        }
        for cell in cells {
            let image = |&symmetry: &usize| {
                let symmetry = &moves.symmetries[symmetry];
                let mut image = Vec::from_iter(cell.iter().map(|&point| symmetry.image(point)));
                image.sort_unstable();
                image
            };
            let mut feature: Cells = symmetries.iter().map(image).collect();
            feature.sort_unstable();
            feature.dedup();
            features.insert(feature);
        }
    }
    let mut features = Vec::from_iter(features);
    features.sort_by_key(point_count);
    features
}

impl Choice {
    /// By view and then by move, whether the move leaves the solved puzzle looking solved there. On the cube, `U`
    /// leaves the first phase of the two-phase algorithm solved.
    pub fn hidden_moves(&self, moves: &SearchMoves, degree: usize) -> Vec<Vec<bool>> {
        let mark = colouring_of(&self.cells.concat(), degree);
        let is_hidden = |&conjugate: &u16| mark.maps_to(moves.effect(conjugate), &mark);
        self.views
            .iter()
            .map(|&view| moves.conjugates_by(view).iter().map(is_hidden).collect())
            .collect()
    }

    /// Whether each move is hidden from some view.
    pub fn hides_every_move(&self, moves: &SearchMoves, degree: usize) -> bool {
        let hidden = self.hidden_moves(moves, degree);
        (0..moves.count()).all(|move_id| hidden.iter().any(|in_view| in_view[move_id]))
    }

    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        for (cells, size) in self.cells.iter().zip(self.values) {
            sink.list(cells, |sink, cell| sink.numbers::<Point>(cell))?;
            sink.number(size as u64)?;
        }
        sink.number(self.reachable_pairs)?;
        sink.list(&self.symmetries, |sink, &symmetry| sink.number(symmetry as u64))?;
        sink.list(&self.views, |sink, &view| sink.number(view as u64))
    }

    pub fn read(source: &mut Source, problem: &CosetProblem, moves: &SearchMoves) -> Result<Self> {
        let cells = |source: &mut Source| source.list(|cell| cell.points(problem.alphabet.degree));
        let (first, rows) = (cells(source)?, source.number_below(1 << 24)?);
        let (second, columns) = (cells(source)?, source.number_below(1 << 24)?);
        let size = source.number()?;
        let mut list = || source.list(|source| source.number_below(moves.symmetries.len()));
        let (symmetries, views) = (list()?, list()?);
        (symmetries.first() == Some(&0)).then_some(()).ok_or_else(damaged)?;
        Ok(Self {
            cells: [first, second],
            values: [rows, columns],
            reachable_pairs: size,
            symmetries,
            views,
        })
    }
}
