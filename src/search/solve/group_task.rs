//! The questions about one position of a group. They go to its engine, and each answer is checked on the whole puzzle.

use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::canonical::CanonicalSequences;
use super::commutator::{CommutatorSolver, Explanation, StepPurpose};
use super::engine::Engine;
use super::ida_star::{IdaStar, Level, SolutionLimits};
use super::moves::SearchMoves;
use super::plan::Effort;
use super::reduction::{Ending, Reduction};
use super::solver::{Solution, Solver, Subproblem, failed_check};
use super::thresholds::{
    CUT_MIN_TURNS, PHASES_BITS, REACH_HUGE_BITS, REACH_WHOLE_BITS, REACH_WORD_BITS,
};
use crate::base::wording::with_commas;
use crate::base::{Budget, PartialResults, Result, error, limits, locked};
use crate::perm::Permutation;
use crate::search::space::alphabet::Word;

/// A position of a group that is known to have a solution.
pub struct GroupTask {
    pub(super) solver: Arc<Solver>,
    pub(super) position: Permutation,
    pub(super) subproblem: Arc<Subproblem>,
    /// The position as the engine takes it.
    pub(super) start: Permutation,
}

impl GroupTask {
    /// A short solution, or the shortest so far if it is stopped. `effort` multiplies the work.
    pub fn solve(&self, effort: f64, budget: &Budget) -> Result<PartialResults<Solution>> {
        let search = |found: &mut Vec<Word>| {
            let mut best = None;
            let outcome =
                self.subproblem.engine.solve(&self.start, Effort::UpTo(effort), &mut best, budget);
            let outcome =
                outcome.and_then(|()| self.cut_a_whole_solution(effort, &mut best, budget));
            found.extend(best);
            outcome
        };
        PartialResults::of(search)?.map(|word, budget| self.checked(word, budget), budget)
    }

    /// The phases solve only a whole puzzle, but the start of such a solution may be the shortest way to a large step
    /// of it, such as the 4x4x4's reduction. If so, that replaces `best`.
    fn cut_a_whole_solution(
        &self,
        effort: f64,
        best: &mut Option<Word>,
        budget: &Budget,
    ) -> Result<()> {
        let (problem, length) =
            (&self.subproblem.engine.problem, best.as_ref().map_or(0, Vec::len));
        if length < CUT_MIN_TURNS || !PHASES_BITS.contains(&problem.bits(budget)?) {
            return Ok(());
        }
        let Some(whole) = self.solver.finishing_task(&self.position, budget)? else {
            return Ok(());
        };
        let Solver { alphabet, reduction, .. } = &*self.solver;
        let (engine, mut word) = (&whole.subproblem.engine, None);
        if !Arc::ptr_eq(engine, &self.subproblem.engine) && engine.uses_phases(budget)? {
            engine.solve(&whole.start, Effort::UpTo(effort), &mut word, budget)?;
        }
        let (mut position, mut prefix) = (self.position.clone(), Word::new());
        for turn in word.into_iter().flatten() {
            position.append(&alphabet.effect_of(turn));
            prefix.push(turn);
            if reduction.ending_of(&position, budget)?.is_some() {
                *best =
                    best.take().into_iter().chain([prefix]).min_by_key(|word| alphabet.cost(word));
                break;
            }
        }
        Ok(())
    }

    /// One solution that is as short as any.
    pub fn shortest(&self, budget: &Budget) -> Result<PartialResults<Solution>> {
        let ida_star = self.subproblem.engine.ida_star(budget)?;
        self.search(&ida_star, SolutionLimits::SHORTEST, budget)
    }

    /// The shortest come first, and those of one length are in the order of the moves.
    pub fn solutions(
        &self,
        wanted: SolutionLimits,
        budget: &Budget,
    ) -> Result<PartialResults<Solution>> {
        self.search(&*self.lister(budget)?, wanted, budget)
    }

    /// The first `limit` solutions of exactly `length` moves, of any of `tasks`. Each is a word
    /// with the index of its task, without its last rotation. The tasks must have no free moves. The
    /// caller must check it.
    pub fn level(
        tasks: &[&Self],
        length: usize,
        limit: usize,
        budget: &Budget,
    ) -> Result<Level<Word>> {
        // A symmetric case is the same position after several of its free turns, and is searched once.
        type ByStart<'a> = IndexMap<&'a Permutation, Vec<usize>, FxBuildHasher>;
        let mut by_subproblem = IndexMap::<_, ByStart, FxBuildHasher>::default();
        for (index, task) in tasks.iter().enumerate() {
            let by_start = by_subproblem.entry(Arc::as_ptr(&task.subproblem)).or_default();
            by_start.entry(&task.start).or_default().push(index);
        }
        let mut whole = Level { solutions: Vec::new(), is_exhausted: length > 0 };
        for by_start in by_subproblem.into_values() {
            let (first, starts) = (tasks[by_start[0][0]], Vec::from_iter(by_start.keys().copied()));
            let Engine { problem, cache, .. } = &*first.subproblem.engine;
            let mut level = Level { solutions: Vec::new(), is_exhausted: false };
            first.check_goals()?;
            if length == 0 {
                for (start, position) in starts.iter().enumerate() {
                    level.solutions.extend(
                        problem.is_solved(position, budget)?.then_some((start, Word::new())),
                    );
                }
            } else {
                let lister = first.lister(budget)?;
                locked(&lister).fill_level(
                    problem,
                    cache,
                    &starts,
                    (length, limit),
                    &mut level,
                    budget,
                )?;
            }
            for (start, word) in level.solutions {
                whole.solutions.extend(by_start[start].iter().map(|&index| (index, word.clone())));
            }
            whole.is_exhausted &= level.is_exhausted;
        }
        whole.solutions.sort_by_key(|&(index, _)| index);
        whole.solutions.truncate(limit);
        Ok(whole)
    }

    /// The greatest length to which all solutions can soon be listed.
    pub fn reach(&self, budget: &Budget) -> Result<usize> {
        let (problem, lister) = (&self.subproblem.engine.problem, self.lister(budget)?);
        let branching = locked(&lister).moves.canonical.branching();
        Ok(match problem.bits(budget)? {
            _ if !self.subproblem.has_all_goals => 0,
            ..=REACH_WHOLE_BITS => usize::MAX,
            REACH_HUGE_BITS.. => (REACH_WORD_BITS / 2.0 / branching.max(2.0).log2()) as usize,
            _ => (REACH_WORD_BITS / branching.max(2.0).log2()) as usize,
        })
    }

    pub(super) fn lister(&self, budget: &Budget) -> Result<Arc<Mutex<IdaStar>>> {
        let Subproblem { domain, engine, lister, .. } = &*self.subproblem;
        let lister = lister.get(|| {
            if domain.colouring.degree() == self.solver.reduction.group.moved().len() {
                return engine.ida_star(budget);
            }
            let canonical = CanonicalSequences::new(&self.solver.alphabet, budget)?;
            let moves = SearchMoves::with_sequences(canonical, &engine.problem, budget)?;
            Ok(Arc::new(Mutex::new(IdaStar::new(&engine.problem, moves, budget)?)))
        })?;
        Ok(Arc::clone(&lister))
    }

    fn check_goals(&self) -> Result<()> {
        if !self.subproblem.has_all_goals {
            let limit = with_commas(limits::SOLVER_GOALS);
            return Err(error!("too many positions count as solved: the limit is {limit}")
                .note("`up_to:` mixes up pieces that look alike or are not followed, so they must be listed"));
        }
        Ok(())
    }

    fn search(
        &self,
        ida_star: &Mutex<IdaStar>,
        wanted: SolutionLimits,
        budget: &Budget,
    ) -> Result<PartialResults<Solution>> {
        self.check_goals()?;
        let Engine { problem, cache, .. } = &*self.subproblem.engine;
        let search = |found: &mut _| {
            locked(ida_star).solve(problem, cache, &self.start, wanted, found, budget)
        };
        PartialResults::of(search)?.map(|word, budget| self.checked(word, budget), budget)
    }

    /// Steps that a person can follow, by the given `tools` and any others that are needed. The
    /// inner error is the index of a tool that cannot be used.
    pub fn explain(
        &self,
        tools: &[Permutation],
        budget: &Budget,
    ) -> Result<std::result::Result<Explanation, usize>> {
        let Subproblem { domain, engine, .. } = &*self.subproblem;
        let narrowed = |tool| {
            Ok(self.solver.reduction.group.contains(tool, budget)?.then(|| domain.restricted(tool)))
        };
        let commutator_solver = match tools {
            [] => engine.commutator_solver(budget)?,
            _ => {
                let tools = tools.iter().map(narrowed).collect::<Result<Vec<_>>>()?;
                Arc::new(CommutatorSolver::new(&engine.problem, &tools, budget)?)
            }
        };
        if let Some(&unfit) = commutator_solver.unfit.first() {
            return Ok(Err(unfit));
        } else if engine.problem.is_solved(&self.start, budget)? {
            return Ok(Ok(Explanation::default()));
        }
        let mut explanation = commutator_solver.explain(&engine.problem, &self.start, budget)?;
        for (purpose, _) in &mut explanation.steps {
            if let StepPurpose::Home(point) = purpose {
                *point = domain.point(*point).unwrap_or(*point);
            }
        }
        Ok(Ok(explanation))
    }

    /// Checks an engine's word on the whole puzzle, and adds its free moves and its last rotation.
    fn checked(&self, word: &Word, budget: &Budget) -> Result<Solution> {
        let Reduction { free, rotations, .. } = &self.solver.reduction;
        let (mut turns, last_setup) = free.restored(word);
        let effect = self.solver.alphabet.effect(word, budget)?.then(&last_setup);
        let ending = self.ending_after(&effect, budget)?;
        turns.extend(free.renumbered(&free.elements[ending.free]));
        Ok(Solution {
            turns,
            rotation: rotations[ending.rotation].clone(),
            start: self.solver.bandaged.as_ref().map(|_| self.position.clone()),
        })
    }

    /// The rotation that ends a solution with this effect and no free moves.
    pub fn last_rotation(&self, effect: &Permutation, budget: &Budget) -> Result<Word> {
        Ok(self.solver.reduction.rotations[self.ending_after(effect, budget)?.rotation].clone())
    }

    /// Looks at the whole puzzle after `effect`, and fails unless some ending leaves that solved.
    fn ending_after(&self, effect: &Permutation, budget: &Budget) -> Result<Ending> {
        self.solver
            .reduction
            .ending_of(&self.position.then(effect), budget)?
            .ok_or_else(failed_check)
    }
}
