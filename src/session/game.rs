//! The state of a game of `:play`: the current position, the history for undoing, scrambles and
//! hints.

use std::collections::VecDeque;
use std::rc::Rc;

use num_bigint::BigInt;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::base::{Budget, Result, bail};
use crate::lang::Interpreter;
use crate::lang::builtins::puzzle_solver::PuzzleSolver;
use crate::lang::builtins::search_options::SearchOptions;
use crate::perm::{Permutation, Point};
use crate::puzzle::{Element, Metric, Owner, Puzzle, Role};

/// The most times that a random choice is made, if it keeps giving a solved puzzle or a repeated
/// move.
const MAX_ATTEMPTS: usize = 50;
/// The largest group that is solved unasked after a scramble.
const MAX_ORDER_FOR_PAR: u32 = 4_000_000;

pub struct Game {
    pub puzzle: Rc<Puzzle>,
    current: State,
    history: Vec<State>,
    plan: Option<Plan>,
}

/// The solution that hints come from. It is kept while the player follows it, since hints from a
/// new solution each time might never reach the end.
struct Plan {
    start: Permutation,
    turns: VecDeque<Element>,
}

#[derive(Clone)]
pub struct State {
    /// A bare permutation.
    pub position: Element,
    /// The last maneuver made, if there is one since the last scramble or reset.
    pub last_moves: Option<Element>,
    /// The moves made since the last scramble or reset, in `htm`.
    pub move_count: BigInt,
}

impl State {
    fn starting_at(position: Element) -> Self {
        Self { position, last_moves: None, move_count: 0.into() }
    }

    fn solved(puzzle: &Rc<Puzzle>) -> Self {
        Self::starting_at(Element::bare(Owner::of(puzzle), Permutation::identity()))
    }
}

impl Game {
    pub fn new(puzzle: &Rc<Puzzle>) -> Self {
        let current = State::solved(puzzle);
        Self { puzzle: puzzle.clone(), current, history: Vec::new(), plan: None }
    }

    pub fn current(&self) -> &State {
        &self.current
    }

    /// The states since the last scramble, reset or set-up, with that one first.
    pub fn since_start(&self) -> impl Iterator<Item = &State> {
        let states = || self.history.iter().chain([&self.current]);
        let moves = states().rev().take_while(|state| state.last_moves.is_some()).count();
        states().skip(self.history.len().saturating_sub(moves))
    }

    fn go_to(&mut self, state: State) {
        self.history.push(std::mem::replace(&mut self.current, state));
    }

    /// Goes to `position`, and restarts the count of moves.
    pub fn set_up(&mut self, position: &Element, budget: &Budget) -> Result<()> {
        position.check_from(&Permutation::identity(), budget)?;
        let owner = self.current.position.join(position)?.clone();
        self.go_to(State::starting_at(Element::bare(owner, position.permutation.clone())));
        Ok(())
    }

    pub fn apply(&mut self, moves: &Element, budget: &Budget) -> Result<()> {
        let State { position, move_count, .. } = &self.current;
        let length = moves.maneuver.as_ref().map(|maneuver| maneuver.length(Metric::Htm, budget));
        let move_count = move_count + length.transpose()?.unwrap_or_default();
        let owner = position.join(moves)?.clone();
        moves.check_from(&position.permutation, budget)?;
        let position = Element::bare(owner, position.permutation.then(&moves.permutation));
        budget.allocate::<Point>(position.permutation.width())?;
        self.go_to(State { position, last_moves: Some(moves.clone()), move_count });
        Ok(())
    }

    /// Goes back by `entries` states, which is at least 1, or to the start if there are fewer.
    pub fn undo(&mut self, entries: usize) -> Result<()> {
        self.history.truncate(self.history.len().saturating_sub(entries - 1).max(1));
        let Some(state) = self.history.pop() else { bail!("there is nothing to undo") };
        self.current = state;
        Ok(())
    }

    pub fn reset(&mut self) {
        self.go_to(State::solved(&self.puzzle));
    }

    /// Whether the puzzle looks solved in any orientation.
    pub fn is_solved(&self, budget: &Budget) -> Result<bool> {
        self.looks_solved(&self.current.position, budget)
    }

    fn looks_solved(&self, position: &Element, budget: &Budget) -> Result<bool> {
        position.looks_solved(Some(&self.puzzle.group(&[Role::Rotation])), budget)
    }

    /// Goes to a random unsolved position: one made by that many random `moves`, or else a
    /// uniformly random element of the group.
    pub fn scramble(
        &mut self,
        moves: Option<usize>,
        rng: &mut ChaCha8Rng,
        budget: &Budget,
    ) -> Result<()> {
        let group = self.puzzle.all_moves(budget)?;
        for _ in 0..MAX_ATTEMPTS {
            let mut position = match moves {
                None => group.random_position(rng, budget)?,
                Some(count) if self.puzzle.is_bandaged() => {
                    group.random_walk(count, rng, budget)?.permutation
                }
                Some(_) => Permutation::identity(),
            };
            let mut last = None;
            for _ in 0..moves.filter(|_| !self.puzzle.is_bandaged()).unwrap_or(0) {
                budget.spend(100 + 4 * self.puzzle.layout.degree())?;
                // The same generator twice in a row would merge into one move.
                let differs = |pick: &&Rc<_>| last.is_none_or(|last| !Rc::ptr_eq(pick, last));
                let picks = std::iter::from_fn(|| group.generators.choose(rng));
                last = picks.take(MAX_ATTEMPTS).find(differs).or(last);
                let Some(turn) = last.map(|generator| &generator.permutation) else { break };
                let order = i64::try_from(turn.order()).unwrap_or(i64::MAX).max(2);
                position.append(&turn.repeated(rng.random_range(1..order)));
            }
            let position = Element::bare(group.owner.clone(), position);
            if !self.looks_solved(&position, budget)? {
                self.go_to(State::starting_at(position));
                return Ok(());
            }
        }
        bail!("every scramble of {} came out solved", self.puzzle.name)
    }

    /// The length of a solution, if the puzzle is small enough to be solved at once.
    pub fn par(&mut self, interpreter: &Interpreter, budget: &Budget) -> Result<Option<usize>> {
        let order = || match self.puzzle.all_moves(budget)? {
            moves if self.puzzle.is_bandaged() => moves
                .positions(None, budget)
                .or_else(|error| if error.is_mistake() { Ok(u64::MAX.into()) } else { Err(error) }),
            moves => moves.group.order(budget),
        };
        let is_small = self.puzzle.layout.degree() <= 100 && order()? <= MAX_ORDER_FOR_PAR.into();
        is_small.then(|| self.solution(interpreter, budget).map(VecDeque::len)).transpose()
    }

    /// The moves of a solution from the current position. It may leave the puzzle in any
    /// orientation.
    pub fn solution(
        &mut self,
        interpreter: &Interpreter,
        budget: &Budget,
    ) -> Result<&VecDeque<Element>> {
        let position = &self.current.position;
        let remaining = self.plan.take().and_then(|Plan { mut start, mut turns }| {
            while start != position.permutation {
                start.append(&turns.pop_front()?.permutation);
            }
            Some(turns)
        });
        let solve = || {
            let using = Rc::new(self.puzzle.all_moves(budget)?);
            let solving =
                PuzzleSolver::new(SearchOptions::new(using), true, &interpreter.solvers, budget)?;
            let Some(task) = solving.solver.task(&position.permutation, budget)? else {
                let refusal = solving.unsolvable_error(position, budget);
                return Err(refusal.hint("`:undo` and `:reset` lead back"));
            };
            let solution = task.solve(1.0, budget)?.only()?;
            Ok(solution.turns.into_iter().map(|turn| solving.moves.turn(turn)).collect())
        };
        let turns = remaining.map_or_else(solve, Ok)?;
        Ok(&self.plan.insert(Plan { start: position.permutation.clone(), turns }).turns)
    }
}
