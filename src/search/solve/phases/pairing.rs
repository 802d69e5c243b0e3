//! The phases of the reduction method: pair up the pieces that the outer turns keep together, and so leave a smaller
//! puzzle. The 4x4x4 and the 5x5x5 thus become a 3x3x3.
//!
//! An *axis* is a set of generators of one cycle type that commute, such as `Rw` and `Lw`. As in Thistlethwaite's
//! method, one axis after another is held to half turns. The inner axes come first, since the outer turns are
//! free to do as they like in the end.
//!
//! The phases come out much like those of Chen Shuang's solvers for those two cubes (TPR-4x4x4-Solver and
//! cube555), which are written by hand, and search with IDA*.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::plan::{PhasePlan, exact_colours};
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::Point;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::{Alphabet, Turn};
use crate::search::space::domain::Domain;

/// Fills in the move sets of `plan`, down to the `outer` turns, and says whether each phase is of a fair size.
pub fn plan_pairing(
    plan: &mut PhasePlan,
    outer: &[Turn],
    whole: &Alphabet,
    budget: &Budget,
) -> Result<bool> {
    let generators = Vec::from_iter(outer.iter().map(|turn| turn.generator));
    let candidates = candidate_move_sets(&generators, whole);
    let sizes =
        candidates.iter().map(|turns| plan.bits(turns, budget)).collect::<Result<Vec<_>>>()?;
    let mut current = 0;
    plan.move_sets = vec![candidates[0].clone()];
    while plan.bits_between(&candidates[current], outer, budget)? > MAX_PHASE_BITS {
        // The smallest group in reach, by the most moves that generate it.
        let in_reach = (current..sizes.len())
            .filter(|&next| sizes[current] - sizes[next] <= PAIRING_PHASE_BITS);
        match in_reach.min_by(|&a, &b| sizes[a].total_cmp(&sizes[b])) {
            Some(next) if next > current => current = next,
            _ => return Ok(false),
        }
        plan.move_sets.push(candidates[current].clone());
    }
    plan.move_sets.push(outer.to_vec());
    Ok(true)
}

/// All the generators, and then fewer and fewer turns.
fn candidate_move_sets(outer_generators: &[usize], whole: &Alphabet) -> Vec<Vec<Turn>> {
    let generators = 0..whole.generators.len();
    let mut axes = Vec::<Vec<usize>>::new();
    for generator in generators.clone() {
        let is_on = |axis: &&mut Vec<usize>| {
            outer_generators.contains(&axis[0]) == outer_generators.contains(&generator)
                && axis.iter().all(|&other| whole.commute(other, generator))
        };
        match axes.iter_mut().find(is_on) {
            Some(axis) => axis.push(generator),
            None => axes.push(vec![generator]),
        }
    }
    let (mut outer, inner): (Vec<_>, Vec<_>) =
        axes.into_iter().partition(|axis| outer_generators.contains(&axis[0]));
    // One outer axis keeps its quarter turns. Last of all, the inner layers beside it are left alone.
    let kept = outer.pop().unwrap_or_default();
    let is_beside = |axis: &&Vec<usize>| kept.iter().all(|&other| whole.commute(other, axis[0]));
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

/// The generators of one cycle type that move the fewest points each, but every point between them.
pub fn outer_turns(problem: &CosetProblem, budget: &Budget) -> Result<Option<Vec<Turn>>> {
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
        Some(outer) if !problem.group.is_subgroup_of(&group(&outer), budget)? => {
            Ok(Some(outer.into_iter().map(|generator| Turn { generator, power: 1 }).collect()))
        }
        _ => Ok(None),
    }
}

/// The orbits whose pieces the `outer` turns keep together with other pieces. A cube's corners are left out.
pub fn paired_points(problem: &CosetProblem, outer: &[Turn], budget: &Budget) -> Result<Domain> {
    let CosetProblem { alphabet, group, pieces, .. } = problem;
    let outer = alphabet.group_of(outer);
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
