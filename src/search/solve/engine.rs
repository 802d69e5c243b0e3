//! The solvers of one coset problem. Each is made when it is first needed, and then kept.
//!
//! `Engine::run` is where each [`Method`] of a [`Plan`] is carried out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::best::Best;
use super::cache::TableCache;
use super::chain::{PhasePlanner, SubgroupChain};
use super::commutator::CommutatorSolver;
use super::coset_problem::CosetProblem;
use super::hidden_rotations::HiddenRotations;
use super::ida_star::IdaStar;
use super::insertion::InsertionSolver;
use super::lazy::Lazy;
use super::moves::SearchMoves;
use super::phases::PhaseSolver;
use super::placing::PlacingSearch;
use super::plan::{ChainPlan, Effort, Method, Plan, Traits};
use super::power_subgroups::power_subgroups;
use super::short_words::ShortWords;
use super::thresholds::*;
use super::two_phase::TwoPhase;
use crate::base::wording::counted;
use crate::base::{Budget, Result, locked};
use crate::group::Group;
use crate::perm::Permutation;
use crate::search::space::alphabet::Word;
use crate::search::space::encoding::Source;

pub struct Engine {
    pub problem: CosetProblem,
    pub cache: TableCache,
    /// The memory limit that would have given shorter solutions, or else 0.
    pub memory_wanted: AtomicUsize,
    short_words: Lazy<ShortWords>,
    traits: Lazy<Traits>,
    two_phase: Lazy<TwoPhase>,
    hidden_rotations: Lazy<Option<HiddenRotations>>,
    phases: Lazy<Option<PhaseSolver>>,
    insertion: Lazy<Option<InsertionSolver>>,
    placing: Lazy<PlacingSearch>,
    /// The chain whose tables are cut down for want of memory, and the usual one.
    chains: [Lazy<SubgroupChain>; 2],
    goal_inverses: Lazy<Vec<Permutation>>,
    commutator_solver: Lazy<CommutatorSolver>,
    ida_star: Lazy<Mutex<IdaStar>>,
}

impl Engine {
    pub fn new(problem: CosetProblem, cache: TableCache) -> Self {
        Self {
            problem,
            cache,
            memory_wanted: 0.into(),
            short_words: Lazy::new(),
            traits: Lazy::new(),
            two_phase: Lazy::new(),
            placing: Lazy::new(),
            hidden_rotations: Lazy::new(),
            phases: Lazy::new(),
            insertion: Lazy::new(),
            chains: [Lazy::new(), Lazy::new()],
            goal_inverses: Lazy::new(),
            commutator_solver: Lazy::new(),
            ida_star: Lazy::new(),
        }
    }

    /// Finds a short solution. `best` holds the shortest so far, and has one unless this fails.
    pub fn solve(
        &self,
        start: &Permutation,
        effort: Effort,
        best: &mut Option<Word>,
        budget: &Budget,
    ) -> Result<()> {
        let problem = &self.problem;
        if problem.is_solved(start, budget)? {
            *best = Some(Word::new());
            return Ok(());
        }
        let short_words = self.short_words.get(|| ShortWords::new(problem, budget))?;
        // The tables of the two phases rule most positions out sooner, once they are there.
        let mut bound = 0;
        self.two_phase.if_made(|two_phase| bound = two_phase.lower_bound(problem, start));
        if bound <= short_words.reach(&problem.alphabet) {
            *best = short_words.solve(problem, start, budget)?;
        }
        let outcome = if best.is_some() { "gives a solution" } else { "gives no solution" };
        budget.log(|| format!("meeting in the middle of two short words {outcome}"));
        match best {
            Some(_) => Ok(()),
            None => self.run_plan(start, effort, best, budget),
        }
    }

    fn plan(&self, effort: Effort, budget: &Budget) -> Result<Plan> {
        let problem = &self.problem;
        let traits = self.traits.get(|| {
            Ok(Traits {
                bits: problem.bits(budget)?,
                degree: problem.alphabet.degree,
                is_transitive: problem.group.orbits().len() == 1,
                halfway: TwoPhase::halfway_subgroup(problem, budget)?,
                has_hidden_rotations: self.hidden_rotations(budget)?.is_some(),
                suits_placing: PlacingSearch::suits(problem),
                suits_phases: PhaseSolver::suits(problem, budget)?,
                suits_insertions: InsertionSolver::suits(problem, budget)?,
            })
        })?;
        Ok(Plan::new(&traits, effort, budget.memory_limit()))
    }

    /// Carries out the [`Plan`], which puts a solution in `word`.
    pub fn run_plan(
        &self,
        start: &Permutation,
        effort: Effort,
        word: &mut Option<Word>,
        budget: &Budget,
    ) -> Result<()> {
        let (problem, plan) = (&self.problem, self.plan(effort, budget)?);
        budget.log(|| plan.to_string());
        let short_words = &*self.short_words.get(|| ShortWords::new(problem, budget))?;
        let (mut best, mut solved_by) = (Best { problem, start, short_words, word }, None);
        for method in &plan.methods {
            if solved_by.is_none_or(|earlier| method.competes_with(earlier)) {
                // These come before anything that a low memory limit may have left out of the plan.
                if !matches!(
                    method,
                    Method::TwoPhase { .. } | Method::Placing { .. } | Method::Phases
                ) {
                    self.memory_wanted.fetch_max(plan.memory_wanted.unwrap_or(0), Relaxed);
                }
                self.run(method, &plan, &mut best, budget)?;
                solved_by = solved_by.or(best.word.is_some().then_some(method));
            }
        }
        Ok(())
    }

    fn run(&self, method: &Method, plan: &Plan, best: &mut Best, budget: &Budget) -> Result<()> {
        let (problem, alphabet, start) = (&self.problem, &self.problem.alphabet, best.start);
        let mut rounds = plan.effort.rounds().into_iter();
        match method {
            Method::TwoPhase { subgroup, nodes } => {
                let make = || TwoPhase::new(problem, subgroup, &self.cache, budget);
                let two_phase =
                    self.two_phase.get(|| self.with_room(TWO_PHASE_MEMORY, make, budget))?;
                let _task = budget.task("solving");
                two_phase.solve(*nodes, best, budget)
            }
            Method::Placing { max_nodes } => {
                let make = || PlacingSearch::new(problem, budget);
                let placing = self.placing.get(|| self.with_room(CHAIN_MEMORY, make, budget))?;
                let _task = budget.task("solving");
                persist(plan.effort, 1.0, best, |effort, best| {
                    let nodes = ((effort * PLACING_NODES) as usize).min(*max_nodes);
                    placing
                        .solve(problem, start, nodes, budget)?
                        .map_or(Ok(()), |word| best.offer(word, budget))
                })
            }
            Method::HiddenRotations => {
                let Some(solver) = &*self.hidden_rotations(budget)? else { return Ok(()) };
                rounds.try_for_each(|effort| solver.solve(effort, best, budget))?;
                self.memory_wanted
                    .fetch_max(solver.part.engine.memory_wanted.load(Relaxed), Relaxed);
                Ok(())
            }
            Method::Phases => {
                let make = || PhaseSolver::new(problem, &self.cache, budget);
                let solver = self.phases.get(|| self.with_room(PHASES_MEMORY, make, budget))?;
                let Some(solver) = &*solver else { return Ok(()) };
                let (starts, _task) = (self.starts(start, budget)?, budget.task("solving"));
                persist(plan.effort, PHASES_PATIENCE, best, |effort, best| {
                    solver.solve(&starts, effort, best, budget)
                })
            }
            Method::Insertions => {
                let Some(solver) = &*self.insertion_solver(budget)? else { return Ok(()) };
                let _task = budget.task("solving");
                for effort in rounds {
                    let word = solver.solve(start, effort, budget)?;
                    let cost = alphabet.cost(&word);
                    best.offer(word, budget)?;
                    // More work would not make up for a long way behind the subgroup chain.
                    let is_behind =
                        cost as f64 > INSERTION_PROMISE * best.cost().unwrap_or(cost) as f64;
                    if is_behind && effort < 1.0 {
                        break;
                    }
                }
                Ok(())
            }
            Method::SubgroupChain(chain_plan) => {
                let chain = self.chain(chain_plan, budget)?;
                let (starts, _task) = (self.starts(start, budget)?, budget.task("solving"));
                rounds.try_for_each(|effort| {
                    let nodes = (effort * chain_plan.nodes) as usize;
                    best.offer(chain.beam_search(alphabet, &starts, nodes, budget)?, budget)
                })
            }
            Method::Commutators => {
                let steps = self.commutator_solver(budget)?.explain(problem, start, budget)?.steps;
                budget.log(|| format!("commutators: {}", counted(steps.len(), "step")));
                let words = steps.iter().map(|(_, formula)| formula.spelt(alphabet));
                best.offer(alphabet.joined(words), budget)
            }
        }
    }

    fn hidden_rotations(&self, budget: &Budget) -> Result<Arc<Option<HiddenRotations>>> {
        self.hidden_rotations.get(|| HiddenRotations::new(&self.problem, &self.cache, budget))
    }

    fn insertion_solver(&self, budget: &Budget) -> Result<Arc<Option<InsertionSolver>>> {
        let make = || InsertionSolver::new(&self.problem, &self.cache, budget);
        self.insertion.get(|| self.with_room(INSERTION_MEMORY, make, budget))
    }

    /// Whether `solve` starts with [`Method::Phases`].
    pub fn uses_phases(&self, budget: &Budget) -> Result<bool> {
        Ok(matches!(self.plan(Effort::Once(1.0), budget)?.methods[0], Method::Phases))
    }

    /// Whether `solve` is likely to spend its time on insertions.
    pub fn uses_insertions(&self, budget: &Budget) -> Result<bool> {
        let methods = self.plan(Effort::Once(1.0), budget)?.methods;
        Ok(!matches!(methods[0], Method::TwoPhase { .. })
            && methods.iter().any(|method| matches!(method, Method::Insertions))
            && self.insertion_solver(budget)?.is_some())
    }

    /// Calls `make`, which needs about `bytes`. The tables of `shortest` grow to fill the memory,
    /// so they are dropped first if there is too little.
    fn with_room<T>(&self, bytes: usize, make: impl FnOnce() -> T, budget: &Budget) -> T {
        if budget.free_memory() < bytes {
            self.ida_star.if_made(|search| locked(search).drop_tables());
        }
        make()
    }

    pub fn commutator_solver(&self, budget: &Budget) -> Result<Arc<CommutatorSolver>> {
        self.commutator_solver.get(|| CommutatorSolver::new(&self.problem, &[], budget))
    }

    fn chain(&self, plan: &ChainPlan, budget: &Budget) -> Result<Arc<SubgroupChain>> {
        let (problem, alphabet) = (&self.problem, &self.problem.alphabet);
        let make = || {
            let subgroups = power_subgroups(problem, budget)?;
            let subgroups = Vec::from_iter(subgroups.into_iter().map(|subgroup| subgroup.group));
            let planner = PhasePlanner::new(&problem.group, alphabet.degree, plan.cosets, budget);
            SubgroupChain::new(alphabet, &planner.through(&subgroups)?, budget)
        };
        // The cache's format fixes these names. A "ladder" is a subgroup chain, and a small one has
        // `LEAN_CHAIN_COSETS` only because memory is short.
        let kind = if plan.is_cut_down { "small-ladder" } else { "ladder" };
        let read = |source: &mut Source| SubgroupChain::read(source, alphabet);
        let load = || {
            let cache = self.cache.only_if(plan.is_cached);
            let chain = cache.load_or_make(kind, read, make, SubgroupChain::write, budget)?;
            budget.log(|| format!("subgroup chain: phases of {} cosets", chain.describe_sizes()));
            Ok(chain)
        };
        let slot = &self.chains[usize::from(!plan.is_cut_down)];
        slot.get(|| self.with_room(CHAIN_MEMORY, load, budget))
    }

    /// Positions with the same solutions as `start`, for a search that can only aim at the target.
    fn starts(&self, start: &Permutation, budget: &Budget) -> Result<Vec<Permutation>> {
        let goal_inverses = self.goal_inverses.get(|| self.invert_goals(budget))?;
        Ok(goal_inverses.iter().map(|goal| goal.then(start)).collect())
    }

    /// The inverses of the goals that the beam search may aim at. It only ever reaches the target,
    /// but if the goal `g` normalises that, a word that takes `g' start` there takes `start` to the
    /// coset of `g`.
    fn invert_goals(&self, budget: &Budget) -> Result<Vec<Permutation>> {
        let mut inverses = Vec::new();
        for goal in self.problem.goals.iter().take(BEAM_MAX_GOALS) {
            if Group::new(vec![goal.clone()]).normalises(&self.problem.target, budget)? {
                inverses.push(goal.inverse());
            }
        }
        Ok(inverses)
    }

    /// The search for shortest solutions. Moves that act alike on the problem's points are tried once.
    pub fn ida_star(&self, budget: &Budget) -> Result<Arc<Mutex<IdaStar>>> {
        let problem = &self.problem;
        self.ida_star.get(|| {
            IdaStar::new(problem, SearchMoves::new(problem, budget)?, budget).map(Mutex::new)
        })
    }
}

/// Runs the rounds of a method that may find nothing. While it has not, it goes on past `effort`, up to `patience`.
fn persist(
    effort: Effort,
    patience: f64,
    best: &mut Best,
    mut round: impl FnMut(f64, &mut Best) -> Result<()>,
) -> Result<()> {
    for work in Effort::UpTo(effort.most().max(patience)).rounds() {
        if work <= effort.most() || best.word.is_none() {
            round(work, best)?;
        }
    }
    Ok(())
}
