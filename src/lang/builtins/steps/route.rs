//! Searching for one step, from many positions at once.
//!
//! A step on another side is solved in the step's frame, by the moves as they look from there. So the
//! six crosses, or the three axes of domino reduction, share one solver and its tables. Free last turns
//! are moved to the left of the position where that is sound. A PLL is then sixteen searches for the
//! solved cube, whose tables have all its symmetries, and not four for any of four positions.

use std::rc::Rc;
use std::sync::Arc;

use crate::base::{Budget, PartialResults, Result, error};
use crate::group::Group;
use crate::lang::builtins::puzzle_solver::moved_pieces;
use crate::lang::builtins::search_options::{self, effects};
use crate::lang::value::Speller;
use crate::perm::Permutation;
use crate::puzzle::steps::{Statement, Variant};
use crate::puzzle::{BandagedMoves, Element, Metric, Owner, Product, Role, Subgroup};
use crate::search::solve::{SolveRequest, Solver, Solvers, Task, failed_check};
use crate::search::space::alphabet::{Alphabet, Word};
use crate::search::space::{self, GoalPositions, MoveSet, Problem, Turn};

/// One step on one side, with the moves that it is searched in.
pub struct Route {
    pub variant: Variant,
    pub niss: bool,
    solver: Arc<Solver>,
    /// Conjugation by this takes a position to the solver's frame.
    frame: Permutation,
    /// For each of the solver's generators, its index among the user's.
    generators: Vec<usize>,
    moves: Group,
    alphabet: Alphabet,
    speller: Speller,
    /// The free first turns, on this side.
    before: Vec<Element>,
    /// What the position is multiplied by on the left, in the solver's frame.
    left_factors: Vec<Permutation>,
}

/// A position after one of a route's first turns.
pub struct Start {
    pub route: Rc<Route>,
    before: usize,
    position: Permutation,
    task: Task,
}

/// One way to make a step.
#[derive(Clone)]
pub struct Part {
    /// The moves, with the free turns and any last rotation.
    pub normal: Element,
    /// The moves on the inverse position.
    pub inverse: Element,
}

/// The solutions of one length, each with the index of its start.
pub struct Solutions {
    pub found: Vec<(usize, [Word; 2])>,
    /// Whether no greater length can have any.
    pub is_exhausted: bool,
}

impl Route {
    /// `using` is a group on the variant's side.
    pub fn new(
        variant: Variant,
        (using, metric): (&Subgroup, Metric),
        niss: bool,
        solvers: &Solvers,
        budget: &Budget,
    ) -> Result<Self> {
        let (step, puzzle) = (&variant.step, variant.step.puzzle());
        if niss && !(step.before.group.is_trivial() && step.after.group.is_trivial()) {
            return Err(error!("`niss:` does not go with a step that has free turns"));
        }
        let bandaged = BandagedMoves::new(Some(puzzle), &using.generators, budget)?;
        if niss && bandaged.is_some() {
            return Err(error!(
                "`niss:` needs a group, but on a bandaged puzzle the inverse of a position is seldom one"
            ));
        }
        let (frame, generators, statement, left_factors, goals);
        if bandaged.is_none() {
            (frame, generators) = choose_frame(&variant, using.group.generators(), budget)?;
            (statement, left_factors) = step.search_statement(budget)?;
            goals = GoalPositions::solved();
        } else {
            // Bandages tell the sides apart, so each is searched as it lies, with its last turns as goals.
            (frame, generators) =
                (Permutation::identity(), Vec::from_iter(0..using.generators.len()));
            let rotation = &variant.rotation.permutation;
            (statement, left_factors) = (
                step.target.rotated(rotation, budget)?.statement(budget)?.clone(),
                vec![Permutation::identity()],
            );
            goals = GoalPositions::Listed(
                step.after
                    .elements
                    .iter()
                    .map(|turn| turn.permutation.conjugated(rotation).inverse())
                    .collect(),
            );
        }
        let framed =
            generators.iter().map(|&index| using.group.generators()[index].conjugated(&frame));
        let (moves, Statement { colours, up_to }) =
            (MoveSet { bandaged, ..MoveSet::new(framed.collect(), metric) }, statement);
        let symmetries = |roles| effects(&puzzle.group(roles).generators);
        let request = SolveRequest {
            all_colours: colours.clone(),
            final_colours: Some(search_options::colours(&Owner::of(puzzle), colours.len(), None)),
            pieces: moved_pieces(&Owner::of(puzzle), &moves.group, budget)?,
            // A rotation at the end of one side would come between the sides.
            rotations: if niss { Vec::new() } else { symmetries(&[Role::Rotation]) },
            symmetries: symmetries(&[Role::Rotation, Role::Mirror]),
            phases: Vec::new(),
            problem: Problem { moves, goal: space::Goal { colours, positions: goals, up_to } },
        };
        let before = step.before.elements.iter().map(|turn| variant.on_this_side(turn, budget));
        Ok(Self {
            solver: solvers.get(request, &puzzle.name, budget)?,
            alphabet: Alphabet::new(
                using.group.generators(),
                metric,
                puzzle.layout.degree(),
                budget,
            )?,
            speller: Speller::new(Owner::of(puzzle), using.generators.clone()),
            before: before.collect::<Result<_>>()?,
            moves: using.group.clone(),
            left_factors,
            variant,
            niss,
            frame,
            generators,
        })
    }

    /// The starts from which `position` can be solved. If it needs only free turns, those are the
    /// only starts.
    pub fn starts(self: &Rc<Self>, position: &Permutation, budget: &Budget) -> Result<Vec<Start>> {
        let mut starts = Vec::new();
        if self.niss && !self.moves.contains(position, budget)? {
            return Ok(starts);
        }
        for (before, turn) in self.before.iter().enumerate() {
            if turn.blocked_from(position, budget)?.is_some() {
                continue;
            }
            let position = position.then(&turn.permutation);
            let framed = position.conjugated(&self.frame);
            let is_done = self.variant.is_reached_by(&position, budget)?;
            if is_done {
                starts.clear();
            }
            for factor in &self.left_factors {
                if let Some(task) = self.solver.task(&factor.then(&framed), budget)? {
                    starts.push(Start {
                        route: self.clone(),
                        before,
                        position: position.clone(),
                        task,
                    });
                }
            }
            if is_done {
                break;
            }
        }
        Ok(starts)
    }

    /// A solver's word in the user's generators, with turns that commute in the user's order.
    fn renumbered(&self, word: &[Turn]) -> Word {
        let renumbered = |turn: &Turn| Turn { generator: self.generators[turn.generator], ..*turn };
        let word = word.iter().map(renumbered).collect();
        // On a bandaged puzzle, turns that commute may be possible in only one order.
        if self.speller.owner.is_bandaged() { word } else { self.alphabet.in_order(word) }
    }

    /// The indices of the turns that could be made last, since they commute with all after them.
    fn last_turns(&self, word: &[Turn]) -> impl Iterator<Item = usize> {
        (0..word.len()).filter(move |&index| {
            word[index..]
                .iter()
                .all(|later| self.alphabet.commute(later.generator, word[index].generator))
        })
    }
}

/// Of the rotations that show `variant` on its usual side, the one that makes `generators` most like
/// the puzzle's first moves, and the order in which they then come. Sides whose moves are alike
/// thus put the very same request to the solver.
fn choose_frame(
    variant: &Variant,
    generators: &[Permutation],
    budget: &Budget,
) -> Result<(Permutation, Vec<usize>)> {
    let (moves, undone) = (variant.step.puzzle().moves(), variant.rotation.permutation.inverse());
    let mut powers = Vec::new();
    for turn in moves {
        budget.spend(10 * turn.permutation.width())?;
        powers.extend([turn.permutation.clone(), turn.permutation.then(&turn.permutation)]);
    }
    let mut best = None;
    for symmetry in variant.step.symmetries(budget)? {
        budget.spend(generators.len() * powers.len() * 20)?;
        let frame = undone.then(symmetry);
        let rank = |(index, generator): (usize, &Permutation)| {
            let framed = generator.conjugated(&frame);
            (powers.iter().position(|power| *power == framed).unwrap_or(usize::MAX), index)
        };
        let mut ranked = Vec::from_iter(generators.iter().enumerate().map(rank));
        ranked.sort_unstable();
        let (ranks, order): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
        if best.as_ref().is_none_or(|(least, _)| ranks < *least) {
            best = Some((ranks, (frame, order)));
        }
    }
    Ok(best.expect("the identity is a symmetry").1)
}

impl Start {
    /// The greatest length at which all its solutions can soon be listed.
    pub fn reach(&self, budget: &Budget) -> Result<usize> {
        self.task.reach(budget)
    }

    /// The first `limit` solutions of exactly `length` moves, from any of `starts`. None has a
    /// needless turn at either end.
    pub fn solutions(
        starts: &[&Self],
        length: usize,
        limit: usize,
        budget: &Budget,
    ) -> Result<Solutions> {
        // Some of what the solver finds is dropped, so it may have to be asked for more.
        let mut asked = limit.saturating_mul(if limit == 1 { 1 } else { 2 });
        loop {
            let Solutions { found, is_exhausted } = Self::level(starts, length, asked, budget)?;
            let (is_all, mut kept) = (found.len() < asked, Vec::new());
            for (index, words) in found {
                let words = words.map(|word| starts[index].route.renumbered(&word));
                if kept.len() < limit && starts[index].is_worth_listing(&words, budget)? {
                    kept.push((index, words));
                }
            }
            if is_all || kept.len() == limit {
                return Ok(Solutions { found: kept, is_exhausted });
            }
            asked = asked.saturating_mul(4);
        }
    }

    fn level(starts: &[&Self], length: usize, limit: usize, budget: &Budget) -> Result<Solutions> {
        let (switching, plain): (Vec<_>, Vec<_>) =
            (0..starts.len()).partition(|&index| starts[index].route.niss);
        let tasks = Vec::from_iter(plain.iter().map(|&index| &starts[index].task));
        let level = Task::level(&tasks, length, limit, budget)?;
        let found =
            level.solutions.into_iter().map(|(task, word)| (plain[task], [word, Word::new()]));
        let mut found = Vec::from_iter(found);
        for &index in &switching {
            let solutions = starts[index].task.in_group("`niss:`")?.niss_level(
                length,
                limit - found.len(),
                budget,
            )?;
            found.extend(solutions.into_iter().map(|words| (index, words)));
        }
        Ok(Solutions { found, is_exhausted: level.is_exhausted && switching.is_empty() })
    }

    /// On a bandaged puzzle a turn that leaves the goal's pieces alone may still be needed to free another,
    /// so there a solution is dropped only if its free last turn is blocked.
    fn is_worth_listing(&self, words: &[Word; 2], budget: &Budget) -> Result<bool> {
        if !self.route.speller.owner.is_bandaged() {
            return Ok(!self.has_needless_turn(words, budget)?);
        }
        let moves = self.part(words, budget)?.normal;
        Ok(moves.blocked_from(&moves.start(), budget)?.is_none())
    }

    /// Whether a solution starts with a turn that is free anyway, or still solves without one of its
    /// last turns. `F2 B` orients the edges only if `B` does.
    fn has_needless_turn(&self, words: &[Word; 2], budget: &Budget) -> Result<bool> {
        let Route { alphabet, variant, .. } = &*self.route;
        let backwards = Vec::from_iter(words[0].iter().rev().copied());
        for first in self.route.last_turns(&backwards).filter(|_| self.route.before.len() > 1) {
            let effect = alphabet.effect_of(backwards[first]);
            if self.route.before.iter().any(|turn| turn.permutation == effect) {
                return Ok(true);
            }
        }
        let [normal, inverse] =
            [alphabet.effect(&words[0], budget)?, alphabet.effect(&words[1], budget)?];
        let end = inverse.inverse().then(&self.position).then(&normal);
        for (side, word) in words.iter().enumerate() {
            for last in self.route.last_turns(word) {
                let effect = alphabet.effect_of(word[last]);
                let without =
                    if side == 0 { end.then(&effect.inverse()) } else { effect.then(&end) };
                if variant.is_reached_by(&without, budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(!words[1].is_empty() && self.is_solved_on_the_way(words, budget)?)
    }

    /// Whether some first moves of each side, but not all of both, are a solution too.
    fn is_solved_on_the_way(&self, words: &[Word; 2], budget: &Budget) -> Result<bool> {
        let Route { alphabet, variant, .. } = &*self.route;
        for switched in 0..=words[1].len() {
            let mut position =
                alphabet.effect(&words[1][..switched], budget)?.inverse().then(&self.position);
            for turn in words[0].iter().map(Some).chain((switched < words[1].len()).then_some(None))
            {
                if variant.is_reached_by(&position, budget)? {
                    return Ok(true);
                }
                turn.into_iter().for_each(|&turn| position.append(&alphabet.effect_of(turn)));
            }
        }
        Ok(false)
    }

    /// A short solution that may not be a shortest, or the best so far if the search is stopped.
    pub fn solve(&self, effort: f64, budget: &Budget) -> Result<PartialResults<[Word; 2]>> {
        let solution = self.task.solve(effort, budget)?;
        solution
            .map(|solution, _| Ok([self.route.renumbered(&solution.turns), Word::new()]), budget)
    }

    /// The moves of `word`, with no free turns.
    pub fn spell(&self, word: &[Turn], budget: &Budget) -> Result<Element> {
        self.route.speller.spell(word, budget)
    }

    /// Writes a solution out, and checks it on the whole puzzle by code that uses no table.
    pub fn part(&self, [normal, inverse]: &[Word; 2], budget: &Budget) -> Result<Part> {
        let (moves, inverse) = (self.spell(normal, budget)?, self.spell(inverse, budget)?);
        let end = inverse.permutation.inverse().then(&self.position).then(&moves.permutation);
        let Some(ending) = self.route.variant.ending(&end, budget)? else {
            return Err(failed_check());
        };
        let before = &self.route.before[self.before];
        let mut normal = Product::of([before, &moves, &ending], budget)?;
        if normal.owner.is_bandaged() {
            normal = normal.starting_at(&self.position.then(&before.permutation.inverse()));
        }
        Ok(Part { normal, inverse })
    }
}
