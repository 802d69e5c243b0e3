//! The solvers of one problem on a bandaged puzzle, and the choice among them.

use std::sync::{Arc, Mutex};

use super::automaton::WordCounts;
use super::beam;
use super::network::effect_of;
use super::patterns::{Patterns, Tiles};
use super::problem::ShapeProblem;
use super::rendezvous::{MEETING_POSITIONS, Rendezvous};
use super::shortest::{Bounds, Progress, Search};
use super::walk::Node;
use crate::base::{Budget, Result, locked};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::puzzle::Metric;
use crate::search::solve::cache::TableCache;
use crate::search::solve::ida_star::with_proof;
use crate::search::solve::lazy::Lazy;
use crate::search::solve::{SolutionLimits, SolveRequest, Solver, Solvers, failed_check};
use crate::search::space::{Goal, GoalPositions, MoveSet, Problem};

/// Up to this many positions, `solve` gives a shortest solution.
const FEW_POSITIONS: f64 = 1e9;

/// On a larger puzzle it still looks for one among the words of this many from each side.
const SHORT_WORDS: f64 = 30_000.0;

/// The most words from each side with which all solutions can soon be listed.
const LISTED_WORDS: f64 = 1e6;

/// No length beyond this is counted, where words hardly multiply.
const LONGEST_COUNTED: usize = 100;

pub struct ShapeEngine {
    pub problem: ShapeProblem,
    tiles: Option<Tiles>,
    /// The points of each piece that the loops move.
    pieces: Vec<Vec<Point>>,
    cache: TableCache,
    bounds: Mutex<Bounds>,
    /// The rendezvous of the last effort that was asked for.
    rendezvous: Mutex<Option<(f64, Arc<Rendezvous>)>>,
    beam_patterns: Lazy<Patterns>,
    loop_solver: Lazy<Arc<Solver>>,
}

impl ShapeEngine {
    pub fn new(
        problem: ShapeProblem,
        pieces: &[Vec<Point>],
        cache: TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let moved = problem.loops.moved();
        let is_moved = |piece: &&Vec<Point>| moved.binary_search(&piece[0]).is_ok();
        Ok(Self {
            tiles: Tiles::of(&problem, budget)?,
            pieces: pieces.iter().filter(is_moved).cloned().collect(),
            bounds: Mutex::new(Bounds::new(&problem, budget)?),
            rendezvous: Mutex::default(),
            beam_patterns: Lazy::new(),
            loop_solver: Lazy::new(),
            cache,
            problem,
        })
    }

    /// The steps of `path`, and then the free ones that finish it if it leads to a goal.
    fn steps_of(&self, start: &Node, path: &[u16]) -> Vec<usize> {
        let end = self.problem.trail(start, path).last().expect("a trail has its start");
        let ending = self.problem.ending(&end).unwrap_or_default();
        [&self.problem.network.steps_of(path), ending].concat()
    }

    /// Adds the steps of the first `limit` solutions of exactly `length` moves to `found`.
    pub fn level(
        &self,
        start: &Node,
        (length, limit): (usize, usize),
        progress: &mut Progress,
        found: &mut Vec<Vec<usize>>,
        budget: &Budget,
    ) -> Result<()> {
        let search = Search {
            problem: &self.problem,
            tiles: self.tiles.as_ref(),
            start,
            length,
            limit,
            budget,
        };
        let mut paths = Vec::new();
        let outcome = locked(&self.bounds).search_and_invest(&search, progress, &mut paths);
        found.extend(paths.iter().map(|path| self.steps_of(start, path)));
        outcome
    }

    /// Adds the steps of the solutions to `found`, the shortest first. They stay there if it is stopped.
    pub fn solutions(
        &self,
        start: &Node,
        wanted: SolutionLimits,
        found: &mut Vec<Vec<usize>>,
        budget: &Budget,
    ) -> Result<()> {
        let (mut progress, mut shortest) = (Progress::default(), None::<usize>);
        for length in 0..=wanted.max {
            if found.len() >= wanted.limit
                || shortest.is_some_and(|least| least == 0 || length - least > wanted.slack)
            {
                break;
            }
            let outcome = budget.check().and_then(|()| {
                self.level(
                    start,
                    (length, wanted.limit - found.len()),
                    &mut progress,
                    found,
                    budget,
                )
            });
            shortest = shortest.or((!found.is_empty()).then_some(length));
            outcome.map_err(|stop| with_proof(stop, length, shortest))?;
            if length.is_power_of_two() && self.longest_word(start, length, budget)? < length {
                break;
            }
        }
        Ok(())
    }

    /// The greatest length, up to `most`, of a canonical word from `start`.
    pub fn longest_word(&self, start: &Node, most: usize, budget: &Budget) -> Result<usize> {
        let network = &self.problem.network;
        let (automaton, shape) = (&network.forward, network.shape_of(start) as u32);
        // Counting is dear, and a word can nearly always be extended by its first transition.
        let first_exit = |&state: &u32| automaton.transitions(state).first().map(|exit| exit.state);
        if std::iter::successors(Some(shape), first_exit).nth(most).is_some() {
            return Ok(most);
        }
        let mut counts =
            WordCounts::new(automaton, std::slice::from_ref(start), network.stratum_count());
        while counts.length <= most && counts.total() > 0.0 {
            counts = counts.next(automaton, budget)?;
        }
        Ok(counts.length - 1)
    }

    /// Twice the greatest length at which no more than `most` words lead to the goals.
    fn span_of(&self, most: f64, budget: &Budget) -> Result<usize> {
        let network = &self.problem.network;
        let mut counts =
            WordCounts::new(&network.backward, &self.problem.goals, network.stratum_count());
        while counts.total() <= most && counts.length <= LONGEST_COUNTED {
            counts = counts.next(&network.backward, budget)?;
        }
        Ok(2 * counts.length.saturating_sub(1))
    }

    fn is_small(&self) -> bool {
        self.problem.size() <= FEW_POSITIONS
    }

    /// The greatest length to which all solutions can soon be listed.
    pub fn reach(&self, budget: &Budget) -> Result<usize> {
        if self.is_small() { Ok(usize::MAX) } else { self.span_of(LISTED_WORDS, budget) }
    }

    /// The steps of a short solution. It depends on no table that earlier positions have paid for.
    pub fn solve(&self, start: &Node, effort: f64, budget: &Budget) -> Result<Vec<usize>> {
        let (problem, _task) = (&self.problem, budget.task("solving"));
        let shortest_within = |max: usize| {
            let mut found = Vec::new();
            self.solutions(
                start,
                SolutionLimits { max, ..SolutionLimits::SHORTEST },
                &mut found,
                budget,
            )
            .map(|()| found.pop())
        };
        let tiles = self.tiles.as_ref().filter(|tiles| {
            tiles.are_all_distinct && tiles.entries(1) <= Some(10.0 * beam::MOST_ENTRIES)
        });
        let path = match tiles {
            _ if self.is_small() => return shortest_within(usize::MAX)?.ok_or_else(failed_check),
            Some(tiles) => {
                let fits = |&size: &usize| {
                    tiles.entries(size).is_some_and(|entries| entries <= beam::MOST_ENTRIES)
                };
                let patterns = self.beam_patterns.get(|| {
                    Patterns::new(
                        problem,
                        tiles,
                        (1..).take_while(fits).last().unwrap_or(1),
                        budget,
                    )
                })?;
                beam::search(problem, (&patterns, tiles), start, effort, budget)?
            }
            None if problem.size_of_shape <= MEETING_POSITIONS => {
                self.rendezvous(effort, budget)?.solve(problem, start, budget)?.unwrap_or_default()
            }
            None => match shortest_within(self.span_of(SHORT_WORDS, budget)?)? {
                Some(steps) => return Ok(steps),
                None => Vec::new(),
            },
        };
        let (mut steps, end) = (
            self.steps_of(start, &path),
            problem.trail(start, &path).last().expect("a trail has its start"),
        );
        if problem.ending(&end).is_none() {
            steps.extend(self.solve_by_loops(&end, effort, budget)?);
        }
        Ok(self.merged(problem.network.shape_of(start), steps))
    }

    fn rendezvous(&self, effort: f64, budget: &Budget) -> Result<Arc<Rendezvous>> {
        let mut kept = locked(&self.rendezvous);
        let known =
            kept.take().filter(|(known_effort, _)| *known_effort == effort).map(|(_, known)| known);
        let rendezvous = known.map_or_else(
            || Rendezvous::new(&self.problem, effort, &self.cache, budget).map(Arc::new),
            Ok,
        )?;
        Ok(kept.insert((effort, rendezvous)).1.clone())
    }

    /// Restores the root shape, solves what is left as a position of the loops' group, and goes on to
    /// the shape of the goal. It works on a puzzle of any size.
    fn solve_by_loops(&self, start: &Node, effort: f64, budget: &Budget) -> Result<Vec<usize>> {
        let (shapes, colours) = (&self.problem.network.shapes, self.problem.colouring.colours());
        let solver = self.loop_solver.get(|| {
            let goal = Goal {
                colours: colours.to_vec(),
                positions: GoalPositions::solved(),
                up_to: Group::trivial(),
            };
            // A power of a loop is as long as so many loops, which is how `Qtm` counts.
            let moves = MoveSet {
                group: self.problem.loops.clone(),
                ..MoveSet::new(Vec::new(), Metric::Qtm)
            };
            let (rotations, symmetries, pieces) = (Vec::new(), Vec::new(), self.pieces.clone());
            let request = SolveRequest {
                problem: Problem { moves, goal },
                all_colours: colours.to_vec(),
                final_colours: None,
                rotations,
                pieces,
                symmetries,
                phases: Vec::new(),
            };
            self.cache.files.clone().map_or_else(Solvers::default, Solvers::with_cache).get(
                request,
                &self.cache.label,
                budget,
            )
        })?;
        let shape_of = |node| self.problem.network.shape_of(node);
        let at_root = start.position.then(shapes.homeward(shape_of(start)));
        let solution = solver
            .task(&at_root, budget)?
            .ok_or_else(failed_check)?
            .solve(effort, budget)?
            .only()?;
        let (words, mut steps) = (&shapes.loops(budget)?.words, shapes.path_from(shape_of(start)));
        for turn in solution.turns {
            let (mut word, mut shape) = (words[turn.generator].clone(), 0);
            if turn.power < 0 {
                for step in &mut word {
                    shape = shapes.after(shape, *step).expect("a loop can be made");
                    *step = shapes.undoing(shape, *step);
                }
                word.reverse();
            }
            budget
                .allocate::<usize>(word.len().saturating_mul(turn.power.unsigned_abs() as usize))?;
            steps.extend(word.repeat(turn.power.unsigned_abs() as usize));
        }
        steps.extend(shapes.path_to(shape_of(&self.problem.goals[0])));
        Ok(steps)
    }

    /// `steps` from `shape`, with each two neighbours replaced by one step or by none where they can be.
    fn merged(&self, mut shape: usize, steps: Vec<usize>) -> Vec<usize> {
        let shapes = &self.problem.network.shapes;
        // Each step that is kept, with the shape that it is made in.
        let mut kept = Vec::<(usize, usize)>::new();
        for step in steps {
            let mut last = Some((step, shape));
            shape = shapes.after(shape, step).expect("the solution can be made");
            while let (Some(&(earlier, source)), Some((step, _))) = (kept.last(), last) {
                let effect: Permutation = effect_of(shapes, &[earlier, step]);
                let single =
                    shapes.exits(source).find(|&(single, _)| shapes.steps[single].effect == effect);
                if single.is_none() && !effect.is_identity() {
                    break;
                }
                kept.pop();
                last = single.map(|(single, _)| (single, source));
            }
            kept.extend(last);
        }
        kept.into_iter().map(|(step, _)| step).collect()
    }
}
