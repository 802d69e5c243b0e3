//! Shortest solutions, by iterative-deepening A* (IDA*).
//!
//! Each iteration searches all canonical words of one length, and drops a word as soon as the
//! [`Heuristic`] shows that too few moves are left. The heuristic never overestimates, so the first
//! length with a solution is the shortest. See Sebastiano Tronto, *The H48 optimal solver*
//! (nissy-core, `doc/h48.md`), section "IDA*".
//!
//! This module is the outer loop. Before each length it predicts the cost, and buys a stronger
//! heuristic if the searching so far and that prediction together reach its price. An iteration
//! that turns out far too dear is given up, and run again after the upgrade. An iteration may have
//! many starts, such as a case after each first turn of `U`, which then share the threads and the tables.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::cache::TableCache;
use super::canonical::Transition;
use super::coset_problem::CosetProblem;
use super::heuristic::Heuristic;
use super::iteration::Visitor;
use super::moves::SearchMoves;
use super::thresholds::{OVERRUN, PARALLEL_MIN_COST, SUBTREES_PER_THREAD};
use crate::base::wording::{counted, with_commas};
use crate::base::{Budget, Diagnostic, Result, locked};
use crate::perm::Permutation;
use crate::search::space::alphabet::Word;

/// What an iteration costs before it visits any node.
const ITERATION_COST: u64 = 2_000;
/// What each start after the first adds to that.
const START_COST: u64 = 500;

/// Which solutions are asked for.
#[derive(Clone, Copy)]
pub struct SolutionLimits {
    /// How many moves longer than the shortest they may be.
    pub slack: usize,
    /// The most solutions to list. The shortest come first.
    pub limit: usize,
    /// The most moves that one may have.
    pub max: usize,
}

impl SolutionLimits {
    /// One solution that is as short as any.
    pub const SHORTEST: Self = Self { slack: 0, limit: 1, max: usize::MAX };
}

/// The solutions of one length, from many starts.
pub struct Level<T> {
    /// Each with the index of its start, in the order of the starts and then of the moves.
    pub solutions: Vec<(usize, T)>,
    /// Whether no greater length can have a solution.
    pub is_exhausted: bool,
}

/// The search of one problem, with the tables that earlier positions have paid for. Costs are in
/// the rough nanoseconds of [`Heuristic`].
pub struct IdaStar {
    pub moves: SearchMoves,
    heuristic: Heuristic,
    /// The cost of all searching that has not yet paid for an upgrade.
    spent: f64,
    /// By length, what one start last cost with the present tables.
    start_costs: Vec<f64>,
    /// The nodes of all searches so far.
    pub nodes: u64,
    /// As in [`SharedIteration`], for the search under way.
    is_symmetric: bool,
}

/// The search of one length, as its threads share it. It is split into subtrees by the start and
/// the first moves, and those are numbered in that order.
struct SharedIteration<'a> {
    problem: &'a CosetProblem,
    moves: &'a SearchMoves,
    heuristic: &'a Heuristic,
    starts: &'a [&'a Permutation],
    length: usize,
    /// How many solutions are still wanted.
    limit: usize,
    /// Past this cost the iteration is given up.
    max_cost: f64,
    /// Whether only the first shortest solution is wanted, of one start that has a symmetry.
    is_symmetric: bool,
    budget: &'a Budget,
    tally: Tally,
}

/// What the subtrees of an iteration have found and cost so far.
#[derive(Default)]
struct Tally {
    solutions: Mutex<Vec<Found>>,
    /// The number of the first subtree that has found all that is wanted. Later ones can stop.
    first_satisfied: AtomicUsize,
    /// Whether some subtree was cut short for the cost.
    is_overrun: AtomicBool,
    cost: AtomicU64,
    nodes: AtomicU64,
}

struct Found {
    subtree: usize,
    start: usize,
    word: Word,
}

/// The root of a subtree: the index of its start, its first moves, and the state of the automaton
/// after them.
#[derive(Default)]
struct Prefix {
    start: usize,
    path: Vec<u16>,
    state: u32,
}

/// Tests the leaves of one subtree, and reports to the tally.
struct SubtreeVisitor<'a> {
    iteration: &'a SharedIteration<'a>,
    subtree: usize,
    prefix: &'a Prefix,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    solutions: usize,
    /// The nodes that the tally has been told of.
    reported_nodes: u64,
    /// The cost of the leaves that were tested in vain since then.
    unreported_cost: f64,
}

impl IdaStar {
    pub fn new(problem: &CosetProblem, moves: SearchMoves, budget: &Budget) -> Result<Self> {
        let heuristic = Heuristic::new(problem, &moves, budget)?;
        Ok(Self {
            moves,
            heuristic,
            spent: 0.0,
            start_costs: Vec::new(),
            nodes: 0,
            is_symmetric: false,
        })
    }

    pub fn drop_tables(&mut self) {
        self.heuristic.drop_tables();
    }

    /// Adds the solutions to `found`, the shortest first. They stay there if the search is stopped.
    pub fn solve(
        &mut self,
        problem: &CosetProblem,
        cache: &TableCache,
        start: &Permutation,
        SolutionLimits { slack, limit, max }: SolutionLimits,
        found: &mut Vec<Word>,
        budget: &Budget,
    ) -> Result<()> {
        if problem.is_solved(start, budget)? {
            found.resize(limit.min(1), Word::new());
            return Ok(());
        }
        budget.log(|| {
            let moves = counted(self.moves.count(), "move");
            let symmetries = self.moves.symmetries.len();
            format!("plan: IDA* with {moves} and a symmetry group of order {symmetries}; tables are made as they pay")
        });
        let (mut length, mut shortest) = (1, None::<usize>);
        self.start_costs.clear();
        while found.len() < limit
            && length <= max
            && shortest.is_none_or(|least| length - least <= slack)
        {
            let mut level = Level { solutions: Vec::new(), is_exhausted: false };
            let wanted = (length, limit - found.len());
            self.is_symmetric = limit == 1
                && self.moves.symmetries.iter().skip(1).any(|it| it.commutes_with(start));
            let outcome = self.fill_level(problem, cache, &[start], wanted, &mut level, budget);
            self.is_symmetric = false;
            found.extend(level.solutions.into_iter().map(|(_, word)| word));
            shortest = shortest.or((!found.is_empty()).then_some(length));
            outcome.map_err(|stop| with_proof(stop, length, shortest))?;
            if level.is_exhausted {
                break;
            }
            length += 1;
        }
        Ok(())
    }

    /// Puts in `level` the first `limit` solutions of exactly `length` moves, which is not 0. It
    /// keeps those that were found if the search is stopped.
    pub fn fill_level(
        &mut self,
        problem: &CosetProblem,
        cache: &TableCache,
        starts: &[&Permutation],
        (length, limit): (usize, usize),
        level: &mut Level<Word>,
        budget: &Budget,
    ) -> Result<()> {
        let count = starts.len() as f64;
        let mut expected_cost = count * self.expected_cost(length);
        loop {
            let max_cost = match self.heuristic.next_upgrade(&self.moves, cache, budget) {
                Some(upgrade) if self.spent + expected_cost >= upgrade.price => {
                    self.spent = (self.spent - upgrade.price).max(0.0);
                    // The growth from one length to the next is measured as if both had the upgrade.
                    expected_cost /= upgrade.gain;
                    self.start_costs.iter_mut().for_each(|cost| *cost /= upgrade.gain);
                    self.heuristic.buy(upgrade, problem, &self.moves, cache, budget)?;
                    continue;
                }
                upgrade => upgrade.map_or(f64::INFINITY, |upgrade| OVERRUN * upgrade.price),
            };
            let fixed_cost = ITERATION_COST + START_COST * (starts.len() as u64 - 1);
            let (first_satisfied, cost) = (usize::MAX.into(), fixed_cost.into());
            let iteration = SharedIteration {
                problem,
                moves: &self.moves,
                heuristic: &self.heuristic,
                starts,
                length,
                limit,
                max_cost: max_cost + fixed_cost as f64,
                is_symmetric: self.is_symmetric,
                budget,
                tally: Tally { first_satisfied, cost, ..Tally::default() },
            };
            let outcome = iteration.run(expected_cost);
            let (cost, is_overrun) = (iteration.cost(), iteration.tally.is_overrun.load(Relaxed));
            let nodes = iteration.tally.nodes.load(Relaxed);
            self.nodes += nodes;
            // No table can save the cost of looking at a start.
            let cost = cost - (fixed_cost - ITERATION_COST) as f64;
            self.spent += cost;
            let end = if is_overrun { ", and then given up for a stronger table" } else { "" };
            budget.log(|| format!("IDA* at length {length}: {} nodes{end}", with_commas(nodes)));
            let solutions = iteration.solutions();
            // An earlier try at this length may have got further than one that was cut short.
            if solutions.len() >= level.solutions.len() {
                level.solutions = solutions;
            }
            level.is_exhausted = outcome? && !is_overrun;
            if !is_overrun {
                self.start_costs.resize(self.start_costs.len().max(length + 1), 0.0);
                self.start_costs[length] = cost / count;
                return Ok(());
            }
            expected_cost = cost;
        }
    }

    /// What one start is likely to cost at `length`, by the growth between the two lengths before.
    fn expected_cost(&self, length: usize) -> f64 {
        let before = |back: usize| self.start_costs.get(length.checked_sub(back)?).copied();
        let [last, earlier] = [1, 2].map(|back| before(back).unwrap_or(0.0));
        let branching = self.moves.canonical.branching().max(1.0);
        last * if last > earlier { branching.min(last / earlier) } else { branching }
    }
}

impl SharedIteration<'_> {
    /// Searches every subtree, and says whether no greater length can have a solution.
    fn run(&self, expected_cost: f64) -> Result<bool> {
        let &Self { moves, heuristic, budget, .. } = self;
        let task = budget.task("searching at length");
        task.report(self.length);
        let is_shared = expected_cost + self.cost() >= PARALLEL_MIN_COST;
        let enough = match (is_shared, self.is_symmetric) {
            (false, _) => 0,
            (true, false) => SUBTREES_PER_THREAD * budget.threads(),
            (true, true) => SUBTREES_PER_THREAD * budget.threads() * moves.symmetries.len(),
        };
        let roots = (0..self.starts.len()).map(|start| Prefix { start, ..Prefix::default() });
        let mut prefixes = Vec::from_iter(roots);
        for _ in 1..self.length {
            if prefixes.len() >= enough {
                break;
            }
            for Prefix { start, path, state } in std::mem::take(&mut prefixes) {
                for &Transition { move_id, state } in &moves.canonical.transitions[state as usize] {
                    prefixes.push(Prefix { start, path: [&path[..], &[move_id]].concat(), state });
                }
            }
        }
        if self.is_symmetric {
            drop_conjugate_prefixes(&mut prefixes, |prefix| &prefix.path, self.starts[0], moves);
        }
        let search_subtree = |(subtree, prefix): (usize, &Prefix)| {
            let progress = Progress::default();
            let mut visitor = SubtreeVisitor { iteration: self, subtree, prefix, progress };
            if visitor.should_stop(0) {
                return Ok(false);
            }
            let root = moves.after(self.starts[prefix.start], &prefix.path);
            let remaining = self.length - prefix.path.len();
            let outcome =
                heuristic.search(moves, &root, prefix.state, remaining, &mut visitor, budget)?;
            visitor.report(outcome.nodes);
            Ok(outcome.is_exhausted)
        };
        let subtrees = prefixes.iter().enumerate();
        let are_exhausted = match is_shared {
            true => budget.in_parallel(subtrees, search_subtree)?,
            false => budget.check().and_then(|()| subtrees.map(search_subtree).collect())?,
        };
        Ok(!are_exhausted.contains(&false))
    }

    fn cost(&self) -> f64 {
        self.tally.cost.load(Relaxed) as f64
    }

    /// The solutions in the moves' order, however the threads ran.
    fn solutions(&self) -> Vec<(usize, Word)> {
        let mut solutions = std::mem::take(&mut *locked(&self.tally.solutions));
        solutions.sort_by_key(|found| found.subtree);
        solutions.into_iter().map(|found| (found.start, found.word)).take(self.limit).collect()
    }
}

impl SubtreeVisitor<'_> {
    /// Adds to the tally what it has not yet been told. `nodes` is this subtree's total so far.
    fn report(&mut self, nodes: u64) {
        let SharedIteration { tally, heuristic, problem, .. } = self.iteration;
        let new_nodes = nodes - std::mem::replace(&mut self.progress.reported_nodes, nodes);
        let leaf_cost = std::mem::take(&mut self.progress.unreported_cost);
        let cost = new_nodes as f64 * heuristic.node_cost(problem) + leaf_cost;
        tally.nodes.fetch_add(new_nodes, Relaxed);
        tally.cost.fetch_add(cost as u64, Relaxed);
    }
}

impl Visitor for SubtreeVisitor<'_> {
    fn visit(&mut self, rest: &[u16]) -> Result<ControlFlow<()>> {
        let &SharedIteration { problem, moves, starts, length, limit, budget, ref tally, .. } =
            self.iteration;
        let (start, prefix) = (starts[self.prefix.start], &self.prefix.path[..]);
        let cost = (8 + length) * problem.alphabet.degree.max(64) / 8;
        budget.spend(cost)?;
        if !problem.is_solved(&moves.after(&moves.after(start, prefix), rest), budget)? {
            self.progress.unreported_cost += cost as f64;
            return Ok(ControlFlow::Continue(()));
        }
        let (path, mut position) = ([prefix, rest].concat(), start.clone());
        // A word that passes through a solved position is only a shorter solution with a tail.
        for &move_id in &path {
            if problem.is_solved(&position, budget)? {
                return Ok(ControlFlow::Continue(()));
            }
            position.append(moves.effect(move_id));
        }
        let word = moves.canonical.word(&path);
        if !moves.canonical.accepts(&word) {
            return Ok(ControlFlow::Continue(()));
        }
        let found = Found { subtree: self.subtree, start: self.prefix.start, word };
        budget.push(&mut locked(&tally.solutions), found)?;
        self.progress.solutions += 1;
        if self.progress.solutions < limit {
            return Ok(ControlFlow::Continue(()));
        }
        tally.first_satisfied.fetch_min(self.subtree, Relaxed);
        Ok(ControlFlow::Break(()))
    }

    fn should_stop(&mut self, nodes: u64) -> bool {
        self.report(nodes);
        let SharedIteration { tally, max_cost, .. } = self.iteration;
        if tally.first_satisfied.load(Relaxed) < self.subtree {
            return true;
        }
        let is_overrun = self.iteration.cost() > *max_cost;
        if is_overrun {
            tally.is_overrun.store(true, Relaxed);
        }
        is_overrun
    }
}

/// A symmetry that preserves `start` takes its solutions to solutions. So the first in the moves' order comes before all
/// its conjugates, and so does each prefix of it. The others need no search, if only that solution is wanted.
pub fn drop_conjugate_prefixes<T>(
    prefixes: &mut Vec<T>,
    path: fn(&T) -> &[u16],
    start: &Permutation,
    moves: &SearchMoves,
) {
    for (number, symmetry) in moves.symmetries.iter().enumerate() {
        if symmetry.commutes_with(start) {
            let conjugate = |&move_id: &u16| moves.conjugates_by(number)[usize::from(move_id)];
            prefixes.retain(|prefix| {
                path(prefix).iter().copied().le(path(prefix).iter().map(conjugate))
            });
        }
    }
}

/// Says what a search had proved when it was stopped at `length`.
pub fn with_proof(stop: Diagnostic, length: usize, shortest: Option<usize>) -> Diagnostic {
    match shortest {
        Some(shortest) => stop
            .note(format!("the shortest solution has {}", counted(shortest, "move")))
            .note(format!("the search had come to solutions of {}", counted(length, "move"))),
        None => stop
            .note(format!("proved so far: every solution has at least {}", counted(length, "move")))
            .hint("`solve` finds a short solution without that proof"),
    }
}
