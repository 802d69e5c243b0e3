//! Choosing the outer turns, and the moves of each phase on the way to them.
//!
//! An *axis* is a set of generators of one cycle type that commute, such as `Rw` and `Lw`. As in Thistlethwaite's
//! method, one axis after another is held to half turns. The inner axes come first, since the outer turns are
//! free to do as they like in the end.

use indexmap::IndexMap;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use crate::base::{Budget, Result};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::{Alphabet, Turn};
use crate::search::space::domain::Domain;

pub struct PairingPlan {
    /// The numbers of the outer turns among the generators.
    pub outer: Vec<usize>,
    /// The points that take part in the pairing, one for each piece that cannot be twisted, in their
    /// [`exact_colours`].
    pub followed: Domain,
    /// The problem's generators, as they act on those points.
    pub alphabet: Alphabet,
    /// The turns that generate each phase's group, and then the outer turns.
    pub move_sets: Vec<Vec<Turn>>,
}

impl PairingPlan {
    pub fn new(problem: &CosetProblem, budget: &Budget) -> Result<Option<Self>> {
        let Some(outer) = outer_turns(problem, budget)? else { return Ok(None) };
        let (whole, followed) = (&problem.alphabet, followed_points(problem, &outer, budget)?);
        let generators = Vec::from_iter(whole.generators.iter().map(|it| followed.restricted(it)));
        let alphabet =
            Alphabet::new(&generators, whole.metric, followed.colouring.degree(), budget)?;
        let mut plan = Self { outer, followed, alphabet, move_sets: Vec::new() };
        let candidates = plan.candidate_move_sets(whole);
        let sizes =
            candidates.iter().map(|turns| plan.bits(turns, budget)).collect::<Result<Vec<_>>>()?;
        let is_outer = |turn: &&Turn| plan.outer.contains(&turn.generator);
        let (mut move_sets, mut current) = (vec![candidates[0].clone()], 0);
        loop {
            let paired = plan.bits(
                &Vec::from_iter(candidates[current].iter().filter(is_outer).copied()),
                budget,
            )?;

            if sizes[current] - paired <= LAST_PAIRING_PHASE_BITS {
                break;
            }
            // The smallest group in reach, by the most moves that generate it.
            let in_reach = (current..sizes.len())
                .filter(|&next| sizes[current] - sizes[next] <= PAIRING_PHASE_BITS);
            match in_reach.min_by(|&a, &b| sizes[a].total_cmp(&sizes[b])) {
                Some(next) if next > current => current = next,
                _ => return Ok(None),
            }
            move_sets.push(candidates[current].clone());
        }
        move_sets.push(plan.outer.iter().map(|&generator| Turn { generator, power: 1 }).collect());
        plan.move_sets = move_sets;
        Ok(Some(plan))
    }

    pub fn group(&self, turns: &[Turn]) -> Group {
        Group::new(turns.iter().map(|&turn| self.alphabet.effect_of(turn)).collect())
    }

    /// The binary logarithm of the number of ways for the followed points to look under `turns`.
    fn bits(&self, turns: &[Turn], budget: &Budget) -> Result<f64> {
        Ok(arrangements(&self.group(turns), &self.followed.colouring.mark(), budget)?.log2())
    }

    /// All the generators, and then fewer and fewer turns.
    fn candidate_move_sets(&self, whole: &Alphabet) -> Vec<Vec<Turn>> {
        let generators = 0..whole.generators.len();
        let mut axes = Vec::<Vec<usize>>::new();
        for generator in generators.clone() {
            let is_on = |axis: &&mut Vec<usize>| {
                self.outer.contains(&axis[0]) == self.outer.contains(&generator)
                    && axis.iter().all(|&other| whole.commute(other, generator))
            };
            match axes.iter_mut().find(is_on) {
                Some(axis) => axis.push(generator),
                None => axes.push(vec![generator]),
            }
        }
        let (mut outer, inner): (Vec<_>, Vec<_>) =
            axes.into_iter().partition(|axis| self.outer.contains(&axis[0]));
        // One outer axis keeps its quarter turns. Last of all, the inner layers beside it are left alone.
        let kept = outer.pop().unwrap_or_default();
        let is_beside =
            |axis: &&Vec<usize>| kept.iter().all(|&other| whole.commute(other, axis[0]));
        let halved = inner.iter().chain(&outer).map(|axis| (axis, 2));
        let mut turns = Vec::from_iter(generators.map(|generator| Turn { generator, power: 1 }));
        let mut move_sets = vec![turns.clone()];
        for (axis, power) in halved.chain(inner.iter().filter(is_beside).map(|axis| (axis, 0))) {
            for turn in turns.iter_mut().filter(|turn| axis.contains(&turn.generator)) {
                *turn = whole.turn(turn.generator, power);
            }
            turns.retain(|turn| turn.power != 0);
            move_sets.push(turns.clone());
        }
        move_sets
    }
}

/// The size of the orbit of `mark`, as nearly as a float holds it.
pub fn arrangements(group: &Group, mark: &Mark, budget: &Budget) -> Result<f64> {
    Ok(group.index(&group.stabilizer_of(mark, budget)?, budget)?.to_f64().unwrap_or(f64::MAX))
}

/// The generators of one cycle type that move the fewest points each, but every point between them.
fn outer_turns(problem: &CosetProblem, budget: &Budget) -> Result<Option<Vec<usize>>> {
    let generators = &problem.alphabet.generators;
    let mut classes = IndexMap::<_, Vec<usize>, FxBuildHasher>::default();
    for (number, generator) in generators.iter().enumerate() {
        classes.entry(generator.cycle_type()).or_default().push(number);
    }
    let group = |class: &[usize]| {
        Group::new(class.iter().map(|&number| generators[number].clone()).collect())
    };
    let classes =
        classes.into_values().filter(|class| group(class).moved().len() == problem.alphabet.degree);
    match classes.min_by_key(|class| generators[class[0]].moved().count()) {
        Some(outer) if !problem.group.is_subgroup_of(&group(&outer), budget)? => Ok(Some(outer)),
        _ => Ok(None),
    }
}

/// Colours that two points share only if the target exchanges them. A wing's sticker thus has its own.
pub fn exact_colours(problem: &CosetProblem) -> Vec<u32> {
    let mut colours = Vec::from_iter(1..=problem.alphabet.degree as u32);
    for alike in problem.target.orbits() {
        alike.iter().for_each(|&point| colours[point as usize] = alike[0] + 1);
    }
    colours
}

/// The orbits whose pieces the `outer` turns keep together with other pieces. A cube's corners are left out.
fn followed_points(problem: &CosetProblem, outer: &[usize], budget: &Budget) -> Result<Domain> {
    let CosetProblem { alphabet, group, pieces, .. } = problem;
    let outer = Group::new(Vec::<Permutation>::from_iter(
        outer.iter().map(|&at| alphabet.generators[at].clone()),
    ));
    let mut bundles = outer.pieces(budget)?;
    bundles.retain(|bundle| {
        bundle.iter().any(|&point| pieces.piece_of(point) != pieces.piece_of(bundle[0]))
    });
    let bundled = bundles.concat();
    let mut colours = exact_colours(problem);
    // One orbit of a family's stickers says where all of them are.
    let mut seen_pieces = Vec::new();
    for orbit in group.orbits() {
        if seen_pieces.contains(&pieces.piece_of(orbit[0])) || !bundled.contains(&orbit[0]) {
            // A domain leaves out the orbits that have one colour.
            orbit.iter().for_each(|&point| colours[point as usize] = 0);
        }
        seen_pieces.extend(orbit.iter().map(|&point: &Point| pieces.piece_of(point)));
    }
    Ok(Domain::new(colours, alphabet.generators.clone()))
}
