//! Solving in phases, each with fewer moves than the last, and each far too large for a whole table.
//!
//! The [`plan`] says which moves. A [`phase`] is a [`beam`] search, steered by the scores of some small
//! [`feature`]s, that ends in a [`perimeter`] round its goal. It hands on many positions, so the next phase can
//! choose those that suit it. If the last phase leaves a smaller puzzle, that has a solver of its own.

mod beam;
mod choice;
mod feature;
mod goal;
mod key_table;
mod pairing;
mod perimeter;
mod phase;
mod plan;
mod scores;
mod space;

use super::best::Best;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::part::{Part, PartDraft};
use super::plan::Effort;
use super::thresholds::*;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::space::alphabet::{Turn, Word};
use crate::search::space::domain::Domain;
use beam::Route;
use phase::Phase;
use plan::PhasePlan;

pub struct PhaseSolver {
    phases: Vec<Phase>,
    rest: Option<Rest>,
    /// Of each beam, at an effort of 1.
    width: f64,
}

/// The smaller puzzle that the last phase leaves.
struct Rest {
    turns: Vec<Turn>,
    /// The points that are still to solve.
    domain: Domain,
    part: Part,
}

impl PhaseSolver {
    pub fn suits(problem: &CosetProblem, budget: &Budget) -> Result<bool> {
        Ok(PhasePlan::new(problem, budget)?.is_some())
    }

    /// There is none if some phase has a feature that is too large, or the smaller puzzle has alike pieces.
    pub fn new(
        problem: &CosetProblem,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let _task = budget.task("making a solver's tables");
        let Some(plan) = PhasePlan::new(problem, budget)? else { return Ok(None) };
        let phase = |number| Phase::new(problem, &plan, number, budget);
        let phases = budget.in_parallel(0..plan.move_sets.len() - 1, phase)?;
        let Some(phases) = Option::<Vec<_>>::from_iter(phases) else { return Ok(None) };
        let width = if plan.is_pairing {
            phases.len().pow(2) as f64 * PAIRING_WIDTH
        } else {
            PLACING_PHASE_WIDTH
        };
        let turns = plan.move_sets[plan.move_sets.len() - 1].clone();
        if turns.is_empty() {
            return Ok(Some(Self { phases, width, rest: None }));
        }
        let effects = Vec::from_iter(turns.iter().map(|&turn| problem.alphabet.effect_of(turn)));
        let domain = Domain::new(problem.colours.clone(), effects.clone());
        // A position must be an element of the last turns' group there, and not just look like one.
        if problem.target.moved().into_iter().any(|point| domain.number(point).is_some()) {
            return Ok(None);
        }
        let effects = effects.iter().map(|effect| domain.restricted(effect)).enumerate().collect();
        let part = Part::new(
            PartDraft { effects, ..PartDraft::new(problem, &domain, []) },
            problem,
            cache,
            budget,
        )?;
        Ok(Some(Self { phases, width, rest: Some(Rest { turns, domain, part }) }))
    }

    /// Offers `best` some words that each take one of `starts` into the target. It may find none.
    pub fn solve(
        &self,
        starts: &[Permutation],
        effort: f64,
        best: &mut Best,
        budget: &Budget,
    ) -> Result<()> {
        let route = |start: &Permutation| Route { word: Word::new(), position: start.clone() };
        let mut routes = Vec::from_iter(starts.iter().map(route));
        let width = ((effort * self.width) as usize).max(PHASES_MIN_WIDTH);
        for phase in &self.phases {
            routes = beam::search(phase, &routes, width, budget)?;
            budget.log(|| {
                let length = routes.first().map_or(0, |route| route.word.len());
                format!(
                    "phases: {} positions after one, the nearest {length} moves away",
                    routes.len()
                )
            });
        }
        let alphabet = &best.problem.alphabet;
        let finishes = ((effort * PHASES_FINISHES) as usize).max(1);
        for Route { mut word, position } in routes.into_iter().take(finishes) {
            if let Some(Rest { turns, domain, part }) = &self.rest {
                let lifted = |step: Turn| {
                    alphabet.turn(
                        turns[step.generator].generator,
                        turns[step.generator].power * step.power,
                    )
                };
                word.extend(
                    part.solve(
                        &domain.restricted(&position),
                        Effort::Once(PHASES_FINISH_EFFORT),
                        budget,
                    )?
                    .into_iter()
                    .map(lifted),
                );
            }
            best.offer(alphabet.joined([word]), budget)?;
        }
        Ok(())
    }
}
