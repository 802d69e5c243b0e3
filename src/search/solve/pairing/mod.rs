//! The reduction method: pair up the pieces that the outer turns keep together, and then solve the smaller puzzle
//! that they make. The 4x4x4 and the 5x5x5 thus become a 3x3x3.
//!
//! The [`planner`] finds the outer turns, and splits the pairing into phases, each with fewer moves than the last.
//! A [`phase`] is a [`beam`] search, steered by the scores of some small [`feature`]s, that ends in a
//! [`perimeter`] round its goal. It hands on many positions, so the next phase can choose those that suit it.
//!
//! The phases come out much like those of Chen Shuang's solvers for those two cubes (TPR-4x4x4-Solver and
//! cube555), which are written by hand, and search with IDA*.

mod beam;
mod choice;
mod feature;
mod goal;
mod key_table;
mod perimeter;
mod phase;
mod planner;
mod space;

use super::best::Best;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::part::{Part, PartDraft};
use super::plan::Effort;
use super::thresholds::*;
use crate::base::{Budget, Result};

use crate::perm::Permutation;
use crate::puzzle::Metric;
use crate::search::space::alphabet::Word;
use crate::search::space::domain::Domain;
use beam::Route;
use phase::Phase;
use planner::PairingPlan;

pub struct PairingSolver {
    phases: Vec<Phase>,
    /// The points that are still to solve once the pieces are paired, and their solver.
    reduced: Domain,
    part: Part,
}

impl PairingSolver {
    /// Whether the problem has outer turns, and phases of a fair size lead to their group.
    pub fn suits(problem: &CosetProblem, budget: &Budget) -> Result<bool> {
        Ok(problem.alphabet.metric == Metric::Htm
            && PAIRING_BITS.contains(&problem.bits(budget)?)
            && PairingPlan::new(problem, budget)?.is_some())
    }

    /// There is none if some phase has a feature that is too large, or the smaller puzzle has alike pieces.
    pub fn new(
        problem: &CosetProblem,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let _task = budget.task("making a solver's tables");
        let Some(plan) = PairingPlan::new(problem, budget)? else { return Ok(None) };
        let phase = |number| Phase::new(problem, &plan, number, budget);
        let phases = budget.in_parallel(0..plan.move_sets.len() - 1, phase)?;
        let Some(phases) = phases.into_iter().collect() else { return Ok(None) };
        let outer = plan.outer;
        let effects =
            Vec::from_iter(outer.iter().map(|&at| problem.alphabet.generators[at].clone()));
        let reduced = Domain::new(problem.colours.clone(), effects);
        // A paired position must be an element of the outer turns' group there, and not just look like one.
        if problem.target.moved().into_iter().any(|point| reduced.number(point).is_some()) {
            return Ok(None);
        }
        let part = Part::new(PartDraft::new(problem, &reduced, outer), problem, cache, budget)?;
        Ok(Some(Self { phases, reduced, part }))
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
        let width =
            ((effort * self.phases.len() as f64 * PAIRING_WIDTH) as usize).max(PAIRING_MIN_WIDTH);
        for phase in &self.phases {
            routes = beam::search(phase, &routes, width, budget)?;
            budget.log(|| {
                let length = routes.first().map_or(0, |route| route.word.len());
                format!(
                    "pairing: {} positions after a phase, the nearest {length} moves away",
                    routes.len()
                )
            });
        }
        let finishes = ((effort * PAIRING_FINISHES) as usize).max(1);
        for Route { word, position } in routes.into_iter().take(finishes) {
            let finish =
                self.part.solve(&self.reduced.restricted(&position), Effort::Once(1.0), budget)?;
            best.offer(best.problem.alphabet.joined([word, finish]), budget)?;
        }
        Ok(())
    }
}
