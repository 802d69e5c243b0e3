//! Finding a chain of subgroups that powers of the generators generate.
//!
//! Thistlethwaite's chain on the cube is of this kind, and so is Kociemba's subgroup
//! `<U, D, R2, L2, F2, B2>`. Such a subgroup makes a good end for a phase, because the next phase
//! can stay within it by single moves. A puzzle may declare the chain itself.

use num_bigint::BigUint;

use super::coset_problem::CosetProblem;
use super::thresholds::{SUBGROUP_CANDIDATES, SUBGROUP_MAX_POINTS, SUBGROUP_POWER_BOUND};
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::Permutation;
use crate::search::space::alphabet::Turn;

pub struct PowerSubgroup {
    pub turns: Vec<Turn>,
    /// The group that those turns generate together with the problem's target.
    pub group: Group,
    /// Its order by a randomised method. That is not proved, since it only steers.
    pub likely_order: BigUint,
}

/// For each of a puzzle's declared `steps`, the least power of each of the `generators` that lies in it and in those
/// before. A step is left out if that takes no move away, or takes all.
pub fn turns_within(
    steps: &[Vec<Permutation>],
    generators: &[Permutation],
    problem: &CosetProblem,
    budget: &Budget,
) -> Result<Vec<Vec<Turn>>> {
    let mut turns =
        Vec::from_iter((0..generators.len()).map(|generator| Turn { generator, power: 1 }));
    let (mut phases, mut order) = (Vec::new(), problem.group.order(budget)?);
    for step in steps.iter().cloned().map(Group::new) {
        for Turn { generator, power } in std::mem::take(&mut turns) {
            let bound = problem.alphabet.orders[generator].min(SUBGROUP_POWER_BOUND);
            for power in (power..bound).step_by(power as usize) {
                if step.contains(&generators[generator].repeated(power), budget)? {
                    turns.push(Turn { generator, power });
                    break;
                }
            }
        }
        let smaller = problem.alphabet.group_of(&turns).order(budget)?;
        if smaller < std::mem::replace(&mut order, smaller.clone()) && !turns.is_empty() {
            phases.push(turns.clone());
        }
    }
    Ok(phases)
}

/// The chain, from its largest proper subgroup down to the target.
pub fn power_subgroups(problem: &CosetProblem, budget: &Budget) -> Result<Vec<PowerSubgroup>> {
    let mut chain = Vec::new();
    for turns in &problem.declared_phases {
        let group = Group::new(
            [problem.target.generators(), problem.alphabet.group_of(turns).generators()].concat(),
        );
        chain.push(PowerSubgroup {
            turns: turns.clone(),
            likely_order: group.order(budget)?,
            group,
        });
    }
    chain.extend(derived_subgroups(problem, chain.last(), budget)?);
    Ok(chain)
}

/// The rest of the chain, which lies `within` the last declared subgroup if there is one. It is built greedily
/// upwards, each time with the turn that enlarges the subgroup least.
fn derived_subgroups(
    problem: &CosetProblem,
    within: Option<&PowerSubgroup>,
    budget: &Budget,
) -> Result<Vec<PowerSubgroup>> {
    struct Candidate {
        turn: Turn,
        /// The order that it last gave. That is a lower bound, since the subgroup only grows.
        order: BigUint,
    }
    let (alphabet, whole_order) =
        (&problem.alphabet, within.map_or(&problem.group, |within| &within.group).order(budget)?);
    let divisors = |(generator, &order): (usize, &i64)| {
        let powers = (1..order.min(SUBGROUP_POWER_BOUND)).filter(move |power| order % power == 0);
        powers
            .rev()
            .map(move |power| Candidate { turn: Turn { generator, power }, order: BigUint::ZERO })
    };
    let is_within = |Candidate { turn, .. }: &Candidate| {
        let is_root =
            |root: &Turn| root.generator == turn.generator && turn.power % root.power == 0;
        within.is_none_or(|within| within.turns.iter().any(is_root))
    };
    let candidates = alphabet.orders.iter().enumerate().flat_map(divisors).filter(is_within);
    let mut candidates = Vec::from_iter(candidates.take(alphabet.scaled(SUBGROUP_CANDIDATES)));
    candidates.retain(|_| alphabet.degree <= SUBGROUP_MAX_POINTS);
    let (group, likely_order) = (problem.target.clone(), problem.target.order(budget)?);
    let mut top = PowerSubgroup { turns: Vec::new(), group, likely_order };
    // `up_to_date` lists the candidates whose orders were computed with the present `top`.
    let (mut chain, mut up_to_date) = (Vec::new(), Vec::new());
    // A turn that commutes with all those taken enlarges the subgroup little, but makes the later
    // indices vast. So it is put off.
    let is_put_off = |Turn { generator, .. }, taken: &[Turn]| {
        let mut others = taken.iter().map(|turn| turn.generator);
        !taken.is_empty()
            && others.all(|other| other != generator && alphabet.commute(other, generator))
    };
    while let Some(best) = (0..candidates.len()).min_by_key(|&index| {
        (is_put_off(candidates[index].turn, &top.turns), &candidates[index].order)
    }) {
        let Candidate { turn, order } = &mut candidates[best];
        let group = Group::new([top.group.generators(), &[alphabet.effect_of(*turn)]].concat());
        if !up_to_date.contains(turn) {
            *order = group.likely_order(&whole_order, budget)?;
            up_to_date.push(*turn);
            continue;
        }
        let Candidate { turn, order: likely_order } = candidates.remove(best);
        let turns = [&top.turns[..], &[turn]].concat();
        if likely_order == whole_order {
            // A candidate that was put off may still give a proper subgroup.
            continue;
        } else if likely_order > top.likely_order {
            chain.push(std::mem::replace(&mut top, PowerSubgroup { turns, group, likely_order }));
            up_to_date.clear();
        } else {
            top.turns = turns;
        }
    }
    chain.push(top);
    chain.reverse();
    Ok(chain)
}
