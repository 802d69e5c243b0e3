//! The solvers of one problem. Each is made when it is first needed, and then kept.

use std::sync::{Arc, Mutex};

use super::guide::guides;
use super::ladder::{Ladder, Plan};
use super::locked;
use super::near::Near;
use super::optimal::Optimal;
use super::problem::Problem;
use super::shelf::Shelf;
use super::two_phase::TwoPhase;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::Permutation;
use crate::search::alphabet::Word;
use crate::search::tools::Kit;

/// The positions that a ladder's search goes through, for each bit of the puzzle's size, squared.
const BEAM_WORK: f64 = 1.5;
/// A larger puzzle is solved by tools: at an effort of up to 1, and at any.
const MOST_LADDER_BITS: (u64, u64) = (330, 600);
/// The most goals that a ladder's search aims at.
const MOST_STARTS: usize = 240;

pub struct Engine {
    pub problem: Problem,
    pub shelf: Shelf,
    near: Lazy<Near>,
    two_phase: Lazy<Option<TwoPhase>>,
    ladder: Lazy<(Ladder, Vec<Permutation>)>,
    kit: Lazy<Kit>,
    optimal: Lazy<Mutex<Optimal>>,
}

/// Made by the first thread that asks, while the others wait. A failure leaves it empty.
struct Lazy<T>(Mutex<Option<Arc<T>>>);

impl<T> Lazy<T> {
    fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        match &mut *locked(&self.0) {
            Some(known) => Ok(known.clone()),
            none => Ok(none.insert(Arc::new(make()?)).clone()),
        }
    }
}

impl Engine {
    pub fn new(problem: Problem, shelf: Shelf) -> Self {
        Self {
            problem,
            shelf,
            near: Lazy::new(),
            two_phase: Lazy::new(),
            ladder: Lazy::new(),
            kit: Lazy::new(),
            optimal: Lazy::new(),
        }
    }

    pub fn solve(&self, start: &Permutation, effort: f64, budget: &Budget) -> Result<Word> {
        let problem = &self.problem;
        if problem.is_solved(start, budget)? {
            return Ok(Word::new());
        }
        let near = self.near.get(|| Near::new(problem, budget))?;
        if let Some(word) = near.solve(problem, start, budget)? {
            return Ok(word);
        }
        let word = self.descend(start, effort, budget)?;
        near.shorten(problem, start, word, budget)
    }

    pub fn descend(&self, start: &Permutation, effort: f64, budget: &Budget) -> Result<Word> {
        let problem = &self.problem;
        if let Some(two_phase) =
            &*self.two_phase.get(|| TwoPhase::new(problem, &self.shelf, budget))?
        {
            let _task = budget.task("solving");
            if let Some(word) = two_phase.solve(problem, start, effort, budget)? {
                return Ok(word);
            }
        }
        let most_bits = if effort > 1.0 { MOST_LADDER_BITS.1 } else { MOST_LADDER_BITS.0 };
        if problem.bits(budget)? > most_bits {
            let steps = self.kit(budget)?.explain(problem, start, budget)?.steps;
            return Ok(problem
                .alphabet
                .joined(steps.iter().map(|(_, step)| step.spelt(&problem.alphabet))));
        }
        let (ladder, backs) =
            &*self.ladder.get(|| Ok((self.ladder(budget)?, self.goals_as_starts(budget)?)))?;
        let _task = budget.task("solving");
        let starts = Vec::from_iter(backs.iter().map(|back| back.then(start)));
        let bits = problem.bits(budget)?.clamp(60, 200) as f64;
        ladder.solve(
            &problem.alphabet,
            &starts,
            (effort * BEAM_WORK * bits * bits) as usize,
            budget,
        )
    }

    pub fn kit(&self, budget: &Budget) -> Result<Arc<Kit>> {
        self.kit.get(|| Kit::new(&self.problem, &[], budget))
    }

    fn ladder(&self, budget: &Budget) -> Result<Ladder> {
        let (problem, alphabet) = (&self.problem, &self.problem.alphabet);
        let make = || {
            let limit = match problem.bits(budget)? {
                // Large tables would gain little on a small puzzle, and be too many on a large one.
                50..=330 if budget.room() > 500 << 20 => 1 << 20,
                ..50 => 1 << 18,
                _ => 1 << 16,
            };
            let guides =
                Vec::from_iter(guides(problem, budget)?.into_iter().map(|guide| guide.group));
            let steps =
                Plan::new(&problem.group, alphabet.degree, limit, budget).through(&guides)?;
            Ladder::new(alphabet, &steps, budget)
        };
        let kind = if budget.room() > 500 << 20 { "ladder" } else { "small-ladder" };
        self.shelf.kept(kind, |source| Ladder::read(source, alphabet), make, Ladder::write, budget)
    }

    /// A goal that normalises the target can be reached by putting its inverse before the start.
    fn goals_as_starts(&self, budget: &Budget) -> Result<Vec<Permutation>> {
        let mut backs = Vec::new();
        for goal in self.problem.goals.iter().take(MOST_STARTS) {
            if Group::new(vec![goal.clone()]).normalises(&self.problem.target, budget)? {
                backs.push(goal.inverse());
            }
        }
        Ok(backs)
    }

    pub fn shortest(
        &self,
        start: &Permutation,
        slack: usize,
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Word>> {
        let optimal = self.optimal.get(|| Optimal::new(&self.problem, budget).map(Mutex::new))?;
        locked(&optimal).solve(&self.problem, &self.shelf, start, (slack, limit), budget)
    }
}
