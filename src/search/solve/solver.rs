//! The way in: the solvers that an interpreter keeps.
//!
//! [`Solvers`] gives the [`Solver`] of a [`SolveRequest`], and that gives the [`Task`] of a position.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

use super::bandaged::BandagedSolver;
use super::cache::{CacheFiles, TableCache};
use super::engine::Engine;
use super::ida_star::IdaStar;
use super::lazy::Lazy;
use super::reduction::{Endings, Reduced, Reduction};
use super::{GroupTask, Task};
use crate::base::wording::byte_size;
use crate::base::{Budget, Diagnostic, Result, error, locked};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::search::space::alphabet::{Alphabet, Word};
use crate::search::space::domain::Domain;
use crate::search::space::{BandagedSteps, Goal, GoalPositions, Problem};

/// A problem, and what a solver can use of the puzzle that it is on.
#[derive(Clone, Debug, PartialEq)]
pub struct SolveRequest {
    pub problem: Problem,
    /// The goal's colours as they would be if no point were ignored.
    pub all_colours: Vec<u32>,
    /// The colours of the solved puzzle, if the goal is only a step on the way there.
    pub final_colours: Option<Vec<u32>>,
    /// Generators of the rotations of the whole puzzle that may end a solution, at no cost.
    pub rotations: Vec<Permutation>,
    /// The points of each piece. Each point that the moves move is on one, and the moves keep them
    /// whole.
    pub pieces: Vec<Vec<Point>>,
    /// Generators of what may be symmetries. They bear only on the time taken.
    pub symmetries: Vec<Permutation>,
    /// Generators of subgroups for a short solution to pass through, the largest first. With none, they are derived.
    pub phases: Vec<Vec<Permutation>>,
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
    pub(super) request: SolveRequest,
    /// The moves as they act on the whole puzzle.
    pub(super) alphabet: Alphabet,
    pub(super) reduction: Reduction,
    pub(super) bandaged: Option<BandagedSolver>,
    cache: TableCache,
    engines: Engines,
    subproblems: Mutex<FxHashMap<Endings, Arc<Subproblem>>>,
    has_warned: AtomicBool,
    /// The solver whose goal is the request's final colours.
    finisher: Lazy<Solver>,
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
    /// With less memory to spare than this, a new solver takes the place of all the others. A
    /// browser has less in all, and no cache on disk to make up for that.
    const AMPLE_BYTES: usize = if cfg!(target_family = "wasm") { 1 << 29 } else { 2 << 30 };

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
                let cache = self.cache_for(label, 0);
                Arc::new(Solver::new(request, cache, self.engines.clone(), budget)?)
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
    pub has_all_goals: bool,
    /// The search that lists every solution. It tells moves apart by what they do to the whole
    /// puzzle, so it is the engine's own only if the engine sees every point that they move.
    pub lister: Lazy<Arc<Mutex<IdaStar>>>,
}

impl Solver {
    fn new(
        request: SolveRequest,
        cache: TableCache,
        engines: Engines,
        budget: &Budget,
    ) -> Result<Self> {
        let reduction = Reduction::new(&request, budget)?;
        let Problem { moves, goal } = &request.problem;
        Ok(Self {
            alphabet: Alphabet::new(
                reduction.group.generators(),
                moves.metric,
                goal.colours.len(),
                budget,
            )?,
            bandaged: BandagedSteps::of(moves, budget)?.map(BandagedSolver::new),
            request,
            reduction,
            cache,
            engines,
            subproblems: Mutex::default(),
            has_warned: false.into(),
            finisher: Lazy::new(),
        })
    }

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

    pub(super) fn group_task(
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

    /// The task of solving `position` all the way, if this solver's goal is only a step, and the moves can.
    pub(super) fn finishing_task(
        &self,
        position: &Permutation,
        budget: &Budget,
    ) -> Result<Option<GroupTask>> {
        let Self { request, cache, engines, finisher, .. } = self;
        let Some(colours) =
            request.final_colours.as_ref().filter(|_| request.problem.moves.free.is_empty())
        else {
            return Ok(None);
        };
        let finisher = finisher.get(|| {
            let mut whole = SolveRequest {
                all_colours: colours.clone(),
                final_colours: None,
                ..request.clone()
            };
            whole.problem.goal = Goal {
                colours: colours.clone(),
                positions: GoalPositions::solved(),
                up_to: Group::trivial(),
            };
            Solver::new(whole, cache.clone(), engines.clone(), budget)
        })?;
        finisher.group_task(position, budget)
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

/// The error for an answer that does not solve its position, which only a damaged table could give.
pub fn failed_check() -> Diagnostic {
    error!("the solver's answer failed its check").hint("`twyst cache clear` drops its tables")
}
