//! The way in: the solvers that an interpreter keeps, and the questions that they answer.
//!
//! [`Solvers`] gives the [`Solver`] of a [`SolveRequest`], and that gives the [`Task`] of a position. A
//! task passes its questions to an engine, and checks each answer on the whole puzzle.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Task;
use super::bandaged::BandagedSolver;
use super::cache::{CacheFiles, TableCache};
use super::canonical::CanonicalSequences;
use super::commutator::{CommutatorSolver, Explanation, StepPurpose};
use super::engine::Engine;
use super::ida_star::{IdaStar, Level, SolutionLimits};
use super::lazy::Lazy;
use super::moves::SearchMoves;
use super::plan::Effort;
use super::reduction::{Ending, Endings, Reduced, Reduction};
use super::thresholds::{REACH_HUGE_BITS, REACH_WHOLE_BITS, REACH_WORD_BITS};
use crate::base::wording::{byte_size, with_commas};
use crate::base::{Budget, Diagnostic, PartialResults, Result, error, limits, locked};
use crate::perm::{Permutation, Point};
use crate::search::space::alphabet::{Alphabet, Word};
use crate::search::space::domain::Domain;
use crate::search::space::{BandagedSteps, Problem};

/// A problem, and what a solver can use of the puzzle that it is on.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveRequest {
    pub problem: Problem,
    /// The goal's colours as they would be if no point were ignored.
    pub all_colours: Vec<u32>,
    /// Generators of the rotations of the whole puzzle that may end a solution, at no cost.
    pub rotations: Vec<Permutation>,
    /// The points of each piece. Each point that the moves move is on one, and the moves keep them
    /// whole.
    pub pieces: Vec<Vec<Point>>,
    /// Generators of what may be symmetries. They bear only on the time taken.
    pub symmetries: Vec<Permutation>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// A word in the generators of the problem's moves, the free ones included.
    pub turns: Word,
    /// A word in the request's rotations, which follows those turns.
    pub rotation: Word,
    /// On a bandaged puzzle, the position that it is made from.
    pub start: Option<Permutation>,
}

/// Solves the positions of one request.
pub struct Solver {
    request: SolveRequest,
    /// The moves as they act on the whole puzzle.
    alphabet: Alphabet,
    reduction: Reduction,
    bandaged: Option<BandagedSolver>,
    cache: TableCache,
    engines: Engines,
    subproblems: Mutex<FxHashMap<Endings, Arc<Subproblem>>>,
    has_warned: AtomicBool,
}

/// Different requests often come to the same problem, and then share its tables.
type Engines = Arc<Mutex<Vec<Weak<Engine>>>>;

/// The latest solvers, kept for their tables.
#[derive(Default)]
pub struct Solvers {
    cache: Option<Arc<dyn CacheFiles>>,
    engines: Engines,
    /// The most recently used is the last.
    recent: Mutex<Vec<Arc<Solver>>>,
}

impl Solvers {
    const MAX_KEPT: usize = 16;
    /// With less memory to spare than this, a new solver takes the place of all the others.
    const AMPLE_BYTES: usize = 2 << 30;

    pub fn with_cache(cache: Arc<dyn CacheFiles>) -> Self {
        Self { cache: Some(cache), ..Self::default() }
    }

    /// The part of the cache for some other work than solving, which has this `fingerprint`.
    pub fn cache_for(&self, label: &str, fingerprint: u128) -> TableCache {
        TableCache { files: self.cache.clone(), label: label.into(), fingerprint }
    }

    /// The nodes that the searches for shortest solutions have visited.
    #[cfg(test)]
    pub fn nodes(&self) -> u64 {
        let nodes =
            |engine: Arc<Engine>| locked(&engine.ida_star(&Budget::default()).unwrap()).nodes;
        locked(&self.engines).iter().filter_map(Weak::upgrade).map(nodes).sum()
    }

    /// The solver of `request`, new or kept. `label` names a new solver's files in the cache.
    pub fn get(&self, request: SolveRequest, label: &str, budget: &Budget) -> Result<Arc<Solver>> {
        let mut recent = locked(&self.recent);
        let solver = match recent.iter().position(|known| known.request == request) {
            Some(index) => recent.remove(index),
            None => {
                let kept =
                    if budget.free_memory() < Self::AMPLE_BYTES { 0 } else { Self::MAX_KEPT - 1 };
                let dropped = recent.len().saturating_sub(kept);
                recent.drain(..dropped);
                let reduction = Reduction::new(&request, budget)?;
                let Problem { moves, goal } = &request.problem;
                let (generators, degree) = (reduction.group.generators(), goal.colours.len());
                let (files, label) = (self.cache.clone(), label.into());
                Arc::new(Solver {
                    alphabet: Alphabet::new(generators, moves.metric, degree, budget)?,
                    bandaged: BandagedSteps::of(moves, budget)?.map(BandagedSolver::new),
                    request,
                    reduction,
                    cache: TableCache { files, label, fingerprint: 0 },
                    engines: self.engines.clone(),
                    subproblems: Mutex::default(),
                    has_warned: false.into(),
                })
            }
        };
        recent.push(solver.clone());
        Ok(solver)
    }
}

/// The engine for all positions with the same [`Endings`], and how they are put to it.
pub(super) struct Subproblem {
    /// Renumbers the puzzle's points as the engine's.
    pub domain: Domain,
    pub engine: Arc<Engine>,
    has_all_goals: bool,
    /// The search that lists every solution. It tells moves apart by what they do to the whole
    /// puzzle, so it is the engine's own only if the engine sees every point that they move.
    lister: Lazy<Arc<Mutex<IdaStar>>>,
}

/// A position of a group that is known to have a solution.
pub struct GroupTask {
    solver: Arc<Solver>,
    pub(super) position: Permutation,
    pub(super) subproblem: Arc<Subproblem>,
    /// The position as the engine takes it.
    pub(super) start: Permutation,
}

impl Solver {
    /// There is none if the moves cannot solve `position`. It searches through no words.
    pub fn task(self: &Arc<Self>, position: &Permutation, budget: &Budget) -> Result<Option<Task>> {
        if let Some(bandaged) = &self.bandaged {
            let Some(shapes) = bandaged.shapes(position, budget)? else { return Ok(None) };
            if !shapes.is_group() || !self.request.problem.moves.free.is_empty() {
                let task = bandaged.task(
                    position,
                    shapes,
                    (&self.request, &self.reduction, &self.cache),
                    budget,
                )?;
                return Ok(task.map(|task| Task::Bandaged {
                    task,
                    solver: self.clone(),
                    position: position.clone(),
                }));
            }
        }
        Ok(self.group_task(position, budget)?.map(Task::Group))
    }

    /// Checks a word for a bandaged puzzle by its effect on the whole puzzle, and adds its last rotation.
    pub(super) fn checked(
        &self,
        position: &Permutation,
        word: &Word,
        budget: &Budget,
    ) -> Result<Solution> {
        let (moves, mut end) = (&self.request.problem.moves, position.clone());
        let generators = Vec::from_iter(moves.group.generators().iter().chain(&moves.free));
        for turn in word {
            budget.spend(4 * end.width())?;
            end.append(&generators[turn.generator].repeated(turn.power));
        }
        let ending = self.reduction.ending_of(&end, budget)?.ok_or_else(failed_check)?;
        Ok(Solution {
            turns: word.clone(),
            rotation: self.reduction.rotations[ending.rotation].clone(),
            start: Some(position.clone()),
        })
    }

    fn group_task(
        self: &Arc<Self>,
        position: &Permutation,
        budget: &Budget,
    ) -> Result<Option<GroupTask>> {
        let Some((endings, start)) = self.reduction.reduce(position, budget)? else {
            return Ok(None);
        };
        let mut subproblems = locked(&self.subproblems);
        if !subproblems.contains_key(&endings) {
            let Reduced { domain, problem, has_all_goals } =
                self.reduction.coset_problem(&endings, &self.request, budget)?;
            let cache = self.cache.for_problem(&problem);
            let mut engines = locked(&self.engines);
            engines.retain(|engine| engine.strong_count() > 0);
            let is_same = |engine: &Arc<Engine>| engine.cache.fingerprint == cache.fingerprint;
            let known = engines.iter().filter_map(Weak::upgrade).find(is_same);
            let engine = known.unwrap_or_else(|| {
                let engine = Arc::new(Engine::new(problem, cache));
                engines.push(Arc::downgrade(&engine));
                engine
            });
            let subproblem = Subproblem { domain, engine, has_all_goals, lister: Lazy::new() };
            subproblems.insert(endings.clone(), Arc::new(subproblem));
        }
        let subproblem = subproblems[&endings].clone();
        let start = subproblem.domain.restricted(&start);
        Ok(Some(GroupTask { solver: self.clone(), position: position.clone(), subproblem, start }))
    }

    /// Says, once, that the limit on memory has made some solution longer.
    pub fn memory_warning(&self) -> Option<Diagnostic> {
        let subproblems = locked(&self.subproblems);
        let engines = subproblems.values().map(|subproblem| &subproblem.engine);
        let wanted = engines.map(|engine| engine.memory_wanted.load(Relaxed)).max()?;
        (wanted > 0 && !self.has_warned.swap(true, Relaxed)).then(|| {
            let limit = byte_size(wanted);
            Diagnostic::warning("the memory limit leaves no room for the best solver's tables")
                .note("solutions are right, but longer than they would be")
                .hint(format!("those tables need a limit of {limit}; `--memory` sets it"))
        })
    }
}

impl GroupTask {
    /// A short solution, or the shortest so far if it is stopped. `effort` multiplies the work.
    pub fn solve(&self, effort: f64, budget: &Budget) -> Result<PartialResults<Solution>> {
        let search = |found: &mut Vec<Word>| {
            let mut best = None;
            let outcome =
                self.subproblem.engine.solve(&self.start, Effort::UpTo(effort), &mut best, budget);
            found.extend(best);
            outcome
        };
        PartialResults::of(search)?.map(|word, budget| self.checked(word, budget), budget)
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

/// The error for an answer that does not solve its position, which only a damaged table could give.
pub fn failed_check() -> Diagnostic {
    error!("the solver's answer failed its check").hint("`twyst cache clear` drops its tables")
}
