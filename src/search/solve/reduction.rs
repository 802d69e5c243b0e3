//! From a [`Problem`] to a [`CosetProblem`]: whether a position can be solved, and by which words.
//!
//! A word `w` solves the position `p` if `p w f r h` is coloured like the goal position `g`. Here
//! `f` is an element of the free moves' group, `r` a rotation of the whole puzzle, and `h` an
//! element of `up_to`. Those `w` are some cosets of one subgroup of the moves' group, or there are
//! none. Membership tests decide which, or a backtrack search for a transporter where pieces look
//! alike. No words are searched.
//!
//! For the cross on the cube, that subgroup is the stabiliser of the four bottom edges, and there
//! is one coset. On the 2x2x2 it is trivial, and there is a goal for each of the 24 rotations.

use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::SolveRequest;
use super::coset_problem::CosetProblem;
use super::free_moves::FreeMoves;
use super::power_subgroups::turns_within;
use super::symmetries::{declared_symmetries, derived_symmetries};
use super::thresholds::SYMMETRY_MIN_BITS;
use crate::base::wording::with_commas;
use crate::base::{Budget, Diagnostic, Result, error, limits, locked};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::puzzle::Metric;
use crate::search::space::alphabet::{Alphabet, Ball};
use crate::search::space::colouring::{Colouring, StateMap};
use crate::search::space::domain::Domain;
use crate::search::space::{Goal, GoalPositions, MoveSet, Pieces, Problem};

/// What is known of a request before any position is given.
pub struct Reduction {
    /// The group of the moves.
    pub group: Group,
    pub free: FreeMoves,
    /// The rotations of the whole puzzle with their words, the shortest first.
    pub rotations: Ball,
    goal_positions: Vec<Permutation>,
    up_to: Group,
    /// The goal's colours, in the form that the group algorithms take.
    goal_colouring: Mark,
    /// Whether every point has a colour of its own.
    is_all_distinct: bool,
    /// The places that nothing but a rotation moves, such as a cube's centres.
    fixed_places: Vec<Point>,
    /// The goal's colours, and the same with no point ignored.
    colours: Vec<u32>,
    all_colours: Vec<u32>,
    destinations: Mutex<FxHashMap<Ending, Arc<Destinations>>>,
}

/// A way for a solution to end, as the indices of its `f`, `r` and `g`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ending {
    pub free: usize,
    pub rotation: usize,
    goal: usize,
}

/// Where the moves must lead for one ending: to any state coloured like `p h`, with `p` in
/// `positions` and `h` in `subgroup`. That subgroup is the part of `up_to` which lies in the moves'
/// group.
struct Destinations {
    positions: Vec<Permutation>,
    subgroup: Group,
}

/// The endings that a position may use. Positions with the same ones have the same coset problem.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Endings {
    allowed: Vec<Ending>,
    /// The first ending that can be reached, and the index of its first destination that can.
    first: Ending,
    first_destination: usize,
}

/// A coset problem, on just the points that matter to it.
pub struct Reduced {
    pub problem: CosetProblem,
    pub domain: Domain,
    /// False if the goal cosets were too many to list, so that the problem has only the first.
    pub has_all_goals: bool,
}

impl Reduction {
    pub fn new(request: &SolveRequest, budget: &Budget) -> Result<Self> {
        let Problem { moves, goal: Goal { colours, positions, up_to } } = &request.problem;
        // On a bandaged puzzle a free move may be blocked, so there the search makes those itself.
        let moves = &MoveSet {
            free: if moves.bandaged.is_some() { Vec::new() } else { moves.free.clone() },
            ..moves.clone()
        };
        let (degree, free) = (colours.len(), FreeMoves::new(moves, colours.len(), budget)?);
        let (goal_positions, up_to) = match positions {
            // To reach a group is to be solved up to that group, which needs no list.
            GoalPositions::Generated(generators) if up_to.is_trivial() => {
                (vec![Permutation::identity()], Group::new(generators.clone()))
            }
            GoalPositions::Listed(only) if only.len() == 1 => (only.clone(), up_to.clone()),
            _ => {
                let limit = limits::SOLVER_ENDINGS / free.elements.len();
                let colouring = Colouring::new(colours.clone());
                let listed = positions.list(&colouring, Clone::clone, limit, budget)?;
                (listed.into_values().map(|goal| goal.position).collect(), up_to.clone())
            }
        };
        let mut rotations = Alphabet::new(&request.rotations, Metric::Htm, degree, budget)?
            .ball(limits::SOLVER_SYMMETRIES + 1, budget)?;
        if rotations.len() > limits::SOLVER_SYMMETRIES
            || up_to.first_outside(&request.rotations, budget)?.is_none()
        {
            rotations.truncate(1);
        }
        let group = free.search_group.clone();
        let moved =
            [group.moved(), up_to.moved(), Group::new(request.problem.moves.free.clone()).moved()];
        let moved = FxHashSet::from_iter(moved.concat());
        Ok(Self {
            goal_colouring: Mark::Colours(colours.clone()),
            is_all_distinct: FxHashSet::from_iter(colours).len() == degree,
            fixed_places: (0..degree as Point).filter(|point| !moved.contains(point)).collect(),
            colours: colours.clone(),
            all_colours: request.all_colours.clone(),
            destinations: Mutex::default(),
            group,
            free,
            rotations,
            goal_positions,
            up_to,
        })
    }

    /// The effect of an ending's free element and its rotation.
    fn effect_of(&self, ending: Ending) -> Permutation {
        self.free.elements.keys()[ending.free].then(&self.rotations.keys()[ending.rotation])
    }

    /// The endings that `position` may use. A rotation is there to bring a cube's centres home, so
    /// one that takes them elsewhere is not allowed: any turn of `D` would then solve the cross.
    /// But centres that the goal ignores need not come home, so in that case the identity is
    /// allowed too.
    pub fn allowed_endings(&self, position: &Permutation) -> Vec<Ending> {
        let (home_of, mut endings) = (position.inverse(), Vec::new());
        for (goal, goal_position) in self.goal_positions.iter().enumerate() {
            let wanted_at = goal_position.inverse();
            let brings_home = |rotation: usize, colours: &[u32]| {
                let colour = |point: Point| colours.get(point as usize);
                let rotation = &self.rotations.keys()[rotation];
                self.fixed_places.iter().all(|&place| {
                    colour(home_of.image(place)) == colour(wanted_at.image(rotation.image(place)))
                })
            };
            let mut candidates = 0..self.rotations.len();
            let mut rotations = Vec::from_iter(candidates.clone().filter(|&rotation| {
                brings_home(rotation, if rotation == 0 { &self.colours } else { &self.all_colours })
            }));
            if rotations.is_empty() {
                let fallback = candidates.find(|&rotation| brings_home(rotation, &self.colours));
                rotations.push(fallback.unwrap_or(0));
            }
            for free in 0..self.free.elements.len() {
                endings.extend(rotations.iter().map(|&rotation| Ending { free, rotation, goal }));
            }
        }
        endings
    }

    /// A position for each way to look that one of `endings` would finish. It lists all of `up_to`, which
    /// only a bandaged puzzle needs.
    pub fn solved_positions(
        &self,
        endings: &[Ending],
        budget: &Budget,
    ) -> Result<Vec<Permutation>> {
        if self.up_to.order(budget)? * endings.len() > limits::SOLVER_GOALS.into() {
            let limit = with_commas(limits::SOLVER_GOALS);
            return Err(error!(
                "too many positions count as solved: on a bandaged puzzle the limit is {limit}"
            )
            .hint("to ignore some pieces, use `only:`"));
        }
        let (colouring, mut positions) =
            (Colouring::new(self.colours.clone()), StateMap::default());
        for &ending in endings {
            let undone = self.effect_of(ending).inverse();
            let mut add = |element: Permutation| {
                let position = self.goal_positions[ending.goal].then(&element).then(&undone);
                positions.entry(colouring.state(&position)).or_insert(position);
                budget.allocate::<u32>(4 * self.colours.len())
            };
            self.up_to.for_each_element(&mut add, budget)?;
        }
        Ok(positions.into_values().collect())
    }

    fn destinations(&self, ending: Ending, budget: &Budget) -> Result<Arc<Destinations>> {
        if let Some(known) = locked(&self.destinations).get(&ending) {
            return Ok(known.clone());
        }
        let undone = self.effect_of(ending).inverse();
        let up_to = self.up_to.isomorphic_image(|element| element.conjugated(&undone), budget)?;
        let subgroup = match up_to.is_subgroup_of(&self.group, budget)? {
            true => up_to.clone(),
            false => up_to.intersection(&self.group, budget)?,
        };
        if up_to.index(&subgroup, budget)? > limits::SOLVER_GOALS.into() {
            let limit = with_commas(limits::SOLVER_GOALS);
            return Err(error!(
                "`up_to:` lies too far outside the moves' group: the limit is an index of {limit}"
            )
            .hint("take `intersection(up_to, using)` instead"));
        }
        let first = self.goal_positions[ending.goal].then(&undone);
        let cosets = up_to.cosets(&subgroup, budget)?.objects;
        let positions = cosets.iter().map(|coset| first.then(&coset.inverse())).collect();
        let destinations = Arc::new(Destinations { positions, subgroup });
        locked(&self.destinations).insert(ending, destinations.clone());
        Ok(destinations)
    }

    /// An element of the moves' group after which `from` is coloured like `to`.
    fn transporter(
        &self,
        from: &Permutation,
        to: &Permutation,
        budget: &Budget,
    ) -> Result<Option<Permutation>> {
        let exact = from.inverse().then(to);
        if self.group.contains(&exact, budget)? {
            return Ok(Some(exact));
        } else if self.is_all_distinct {
            return Ok(None);
        }
        let [from, to] = [from, to].map(|position| self.goal_colouring.image_under(position));
        self.group.transporter(&from, &to, budget)
    }

    /// The endings of `position`, and an element of the moves' group that has exactly the same
    /// solutions. There is none if the position cannot be solved.
    pub fn reduce(
        &self,
        position: &Permutation,
        budget: &Budget,
    ) -> Result<Option<(Endings, Permutation)>> {
        let allowed = self.allowed_endings(position);
        for &first in &allowed {
            let destinations = self.destinations(first, budget)?;
            for (first_destination, destination) in destinations.positions.iter().enumerate() {
                if let Some(transporter) = self.transporter(position, destination, budget)? {
                    let endings = Endings { allowed, first, first_destination };
                    return Ok(Some((endings, transporter.inverse())));
                }
            }
        }
        Ok(None)
    }

    /// An ending after which `position` is solved. It checks answers, so it uses nothing of any search.
    pub fn ending_of(&self, position: &Permutation, budget: &Budget) -> Result<Option<Ending>> {
        for ending in self.allowed_endings(position) {
            let end = position.then(&self.effect_of(ending));
            let goal = &self.goal_positions[ending.goal];
            let is_solved = match self.is_all_distinct {
                true => self.up_to.contains(&end.inverse().then(goal), budget)?,
                false => {
                    let [end, goal] =
                        [&end, goal].map(|position| self.goal_colouring.image_under(position));
                    self.up_to.transporter(&end, &goal, budget)?.is_some()
                }
            };
            if is_solved {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }

    /// The coset problem of the positions with these endings. It is coloured so that their first
    /// destination is the identity.
    pub fn coset_problem(
        &self,
        endings: &Endings,
        request: &SolveRequest,
        budget: &Budget,
    ) -> Result<Reduced> {
        let first = self.destinations(endings.first, budget)?;
        let origin = &first.positions[endings.first_destination];
        let home_of = origin.inverse();
        let colours = (0..self.colours.len() as Point)
            .map(|place| self.goal_colouring.colour(home_of.image(place)));
        let domain = Domain::new(colours.collect(), self.group.generators().to_vec());
        let narrowed = |group: &Group| group.mapped(|element| domain.restricted(element), budget);
        let (degree, mut group) = (domain.colouring.degree(), narrowed(&self.group)?);
        if degree == self.group.moved().len() {
            group = Group::with_order(group.generators().to_vec(), self.group.order(budget)?);
        }
        let stabilizer = match self.is_all_distinct {
            true => Group::trivial(),
            false => group.stabilizer_of(&domain.colouring.mark(), budget)?,
        };

        let identity = Permutation::identity();
        let subgroup = narrowed(&first.subgroup)?;
        let mut double_cosets = vec![DoubleCoset { representative: identity.clone(), subgroup }];
        for &ending in &endings.allowed {
            let Destinations { positions, subgroup } = &*self.destinations(ending, budget)?;
            for destination in positions.iter().filter(|&other| !std::ptr::eq(other, origin)) {
                if let Some(transporter) = self.transporter(origin, destination, budget)? {
                    let representative = domain.restricted(&transporter);
                    double_cosets
                        .push(DoubleCoset { representative, subgroup: narrowed(subgroup)? });
                }
            }
        }
        let is_goal_by_colours =
            matches!(&double_cosets[..], [only] if only.subgroup.moved().is_empty());
        let GoalCosets { target, goals, has_all_goals } = match is_goal_by_colours {
            true => GoalCosets { target: stabilizer, goals: vec![identity], has_all_goals: true },
            false => goal_cosets(stabilizer, double_cosets, budget)?,
        };
        let metric = request.problem.moves.metric;
        let alphabet = Alphabet::new(group.generators(), metric, degree, budget)?;
        let is_small =
            is_goal_by_colours && group.index(&target, budget)?.bits() <= SYMMETRY_MIN_BITS;
        let symmetries = match &request.symmetries[..] {
            _ if is_small => vec![Permutation::identity()],
            [] => derived_symmetries(&group, &target, degree, budget)?,
            declared => declared_symmetries(declared, &domain, budget)?,
        };
        let mut problem = CosetProblem::new(alphabet, group, target, goals, symmetries, budget)?;
        problem.pieces = Pieces::new(domain.pieces(&request.pieces), degree);
        problem.colours = domain.colouring.colours().to_vec();
        problem.is_goal_by_colours = is_goal_by_colours;
        problem.declared_phases =
            turns_within(&request.phases, self.group.generators(), &problem, budget)?;
        Ok(Reduced { problem, domain, has_all_goals })
    }
}

/// The solved positions `s representative h`, with `s` in the stabiliser of the goal's colours and
/// `h` in `subgroup`.
struct DoubleCoset {
    representative: Permutation,
    subgroup: Group,
}

/// The solved positions, as the cosets `target goal`.
struct GoalCosets {
    target: Group,
    goals: Vec<Permutation>,
    /// False if they were too many to list, so that only the identity is there.
    has_all_goals: bool,
}

/// Writes a union of double cosets as cosets of one subgroup. The first representative is the
/// identity.
///
/// If each double coset is one coset of the same larger group, that is the target. Otherwise they
/// are split into cosets of `stabiliser`.
fn goal_cosets(
    stabilizer: Group,
    double_cosets: Vec<DoubleCoset>,
    budget: &Budget,
) -> Result<GoalCosets> {
    // The product of the stabiliser and the conjugated subgroup, if that is a group.
    let product = |DoubleCoset { representative, subgroup }: &DoubleCoset| {
        if subgroup.is_subgroup_of(&Group::trivial(), budget)? {
            return Ok(Some(stabilizer.clone()));
        }
        let inverse = representative.inverse();
        let subgroup = subgroup.mapped(|element| element.conjugated(&inverse), budget)?;
        let join = stabilizer.joined(subgroup.generators(), budget)?;
        let meet = stabilizer.intersection(&subgroup, budget)?;
        let is_group = join.index(&stabilizer, budget)? == subgroup.index(&meet, budget)?;
        Ok::<_, Diagnostic>(is_group.then_some(join))
    };
    let first = product(&double_cosets[0])?.unwrap_or_else(|| stabilizer.clone());
    let is_first = |group: Group| {
        Ok::<_, Diagnostic>(
            group.is_subgroup_of(&first, budget)? && first.is_subgroup_of(&group, budget)?,
        )
    };
    let mut are_cosets = true;
    for double_coset in &double_cosets {
        are_cosets = are_cosets && product(double_coset)?.map_or(Ok(false), is_first)?;
    }
    let target = if are_cosets { first.clone() } else { stabilizer };
    let mut goals = IndexMap::<_, _, FxBuildHasher>::default();
    for DoubleCoset { representative, subgroup } in &double_cosets {
        let generators = if are_cosets { &[] } else { subgroup.generators() };
        let (mut pending, mut seen) = (vec![representative.clone()], FxHashSet::default());
        while let Some(goal) = pending.pop() {
            let coset = target.canonical_in_coset(goal.clone(), budget)?;
            budget.check()?;
            if goals.len() > limits::SOLVER_GOALS {
                let goals = vec![Permutation::identity()];
                return Ok(GoalCosets { target: first, goals, has_all_goals: false });
            } else if seen.insert(coset.clone()) {
                pending.extend(generators.iter().map(|generator| goal.then(generator)));
                goals.entry(coset).or_insert(goal);
            }
        }
    }
    Ok(GoalCosets { target, goals: goals.into_values().collect(), has_all_goals: true })
}
