//! Choosing the moves of each phase.
//!
//! They are the ones that the puzzle declares, if those suit the search. Otherwise they are derived: by
//! [`pairing`](super::pairing) if the puzzle has outer turns, or else by dropping one generator after another, which
//! solves a megaminx face by face.

use num_traits::ToPrimitive;

use super::feature::MAX_MOVES;
use super::pairing::{outer_turns, paired_points, plan_pairing};
use crate::base::{Budget, Result};
use crate::group::{Group, Mark};
use crate::puzzle::Metric;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::power_subgroups::power_subgroups;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::{Alphabet, Turn};
use crate::search::space::domain::Domain;

pub struct PhasePlan {
    /// The points that the phases look at, in their [`exact_colours`].
    pub followed: Domain,
    /// The problem's generators, as they act on those points.
    pub alphabet: Alphabet,
    /// The turns that generate each phase's group, and then those that are left to solve the rest, if any.
    pub move_sets: Vec<Vec<Turn>>,
    /// Whether the phases pair pieces up, and do not put them in place.
    pub is_pairing: bool,
}

impl PhasePlan {
    /// There is none unless every phase is of a fair size.
    pub fn new(problem: &CosetProblem, budget: &Budget) -> Result<Option<Self>> {
        let (whole, declared, bits) =
            (&problem.alphabet, &problem.declared_phases, problem.bits(budget)?);
        let move_count = whole.orders.iter().fold(0i64, |sum, order| sum.saturating_add(order - 1));
        if whole.metric != Metric::Htm
            || move_count > MAX_MOVES as i64
            || !PHASES_BITS.contains(&bits)
        {
            return Ok(None);
        }
        let all = Vec::from_iter(
            (0..whole.generators.len()).map(|generator| Turn { generator, power: 1 }),
        );
        let outer = match declared.last() {
            Some(last) => {
                Some(last.clone()).filter(|last| whole.group_of(last).moved().len() == whole.degree)
            }
            None if bits < PAIRING_MIN_BITS => None,
            None => outer_turns(problem, budget)?,
        };
        if let Some(outer) = outer {
            let mut plan = Self::following(paired_points(problem, &outer, budget)?, whole, budget)?;
            (plan.move_sets, plan.is_pairing) = ([&[all], &declared[..]].concat(), true);
            let is_planned = plan.alphabet.degree > 0
                && (!declared.is_empty() && plan.is_in_reach(budget)?
                    || plan_pairing(&mut plan, &outer, whole, budget)?);
            return Ok(is_planned.then_some(plan));
        }
        if !problem.target.is_trivial() {
            return Ok(None);
        }
        let mut plan = Self::following(Domain::whole(exact_colours(problem)), whole, budget)?;
        let mut candidates = Vec::from_iter(
            power_subgroups(problem, budget)?.into_iter().map(|subgroup| subgroup.turns),
        );
        candidates.insert(0, all);
        plan.keep_fewest(candidates, declared, budget)?;
        Ok(plan.is_in_reach(budget)?.then_some(plan))
    }

    /// A plan with no phases yet.
    fn following(followed: Domain, whole: &Alphabet, budget: &Budget) -> Result<Self> {
        let generators = Vec::from_iter(whole.generators.iter().map(|it| followed.restricted(it)));
        let alphabet =
            Alphabet::new(&generators, whole.metric, followed.colouring.degree(), budget)?;
        Ok(Self { followed, alphabet, move_sets: Vec::new(), is_pairing: false })
    }

    /// Of `candidates`, which generate smaller and smaller groups, it takes the first, the last, the `required`, and as
    /// few others as will do.
    fn keep_fewest(
        &mut self,
        candidates: Vec<Vec<Turn>>,
        required: &[Vec<Turn>],
        budget: &Budget,
    ) -> Result<()> {
        let sizes =
            candidates.iter().map(|turns| self.bits(turns, budget)).collect::<Result<Vec<_>>>()?;
        let mut goal_size = f64::NEG_INFINITY;
        for (index, turns) in candidates.into_iter().enumerate().rev() {
            if index == 0
                || required.contains(&turns)
                || sizes[index - 1] - goal_size > PLACING_PHASE_BITS
            {
                self.move_sets.insert(0, turns);
                goal_size = sizes[index];
            }
        }
        Ok(())
    }

    fn is_in_reach(&self, budget: &Budget) -> Result<bool> {
        for pair in self.move_sets.windows(2) {
            if self.bits_between(&pair[0], &pair[1], budget)? > MAX_PHASE_BITS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The binary logarithm of the number of ways for the followed points to look under `turns`.
    pub fn bits(&self, turns: &[Turn], budget: &Budget) -> Result<f64> {
        Ok(arrangements(&self.alphabet.group_of(turns), &self.followed.colouring.mark(), budget)?
            .log2())
    }

    /// The size of a phase that has `turns`, and aims at the group of `goal`. That need not be a subgroup.
    pub fn bits_between(&self, turns: &[Turn], goal: &[Turn], budget: &Budget) -> Result<f64> {
        let in_both = |turn: &Turn| {
            let other = goal.iter().find(|other| other.generator == turn.generator)?;
            Some(self.alphabet.turn(turn.generator, num_integer::lcm(turn.power, other.power)))
        };
        Ok(self.bits(turns, budget)?
            - self.bits(&Vec::from_iter(turns.iter().filter_map(in_both)), budget)?)
    }
}

/// The size of the orbit of `mark`, as nearly as a float holds it.
pub fn arrangements(group: &Group, mark: &Mark, budget: &Budget) -> Result<f64> {
    Ok(group.index(&group.stabilizer_of(mark, budget)?, budget)?.to_f64().unwrap_or(f64::MAX))
}

/// Colours that two points share only if the target exchanges them. A wing's sticker thus has its own.
pub fn exact_colours(problem: &CosetProblem) -> Vec<u32> {
    let mut colours = Vec::from_iter(1..=problem.alphabet.degree as u32);
    for alike in problem.target.orbits() {
        alike.iter().for_each(|&point| colours[point as usize] = alike[0] + 1);
    }
    colours
}
