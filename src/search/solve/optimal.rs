//! Shortest solutions, by IDA*. The patterns grow as the search does, and change no result.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::moves::Moves;
use super::pattern::Patterns;
use super::problem::Problem;
use super::shelf::Shelf;
use super::walk::{Visitor, Walk};
use crate::base::wording::counted;
use crate::base::{Budget, Diagnostic, Result};
use crate::perm::Permutation;
use crate::search::alphabet::Word;

/// The sizes of patterns, as binary logarithms of their entries.
const TIERS: [u32; 6] = [14, 19, 23, 27, 31, 34];
/// With no more positions than this that look solved, further patterns would spare little.
const MOST_UNSEEN: usize = 1 << 24;
/// A search of fewer words than this is not shared among threads.
const WORTH_SHARING: f64 = 200_000.0;

pub struct Optimal {
    moves: Moves,
    patterns: Patterns,
    /// How many of the tiers have been passed.
    tier: usize,
    /// The words tried with these patterns.
    work: f64,
}

/// What is found of one length.
struct Harvest<'a> {
    problem: &'a Problem,
    moves: &'a Moves,
    start: &'a Permutation,
    path: Vec<u16>,
    found: Vec<Word>,
    wanted: usize,
    /// The number of this part, and of the first that has found all that is wanted.
    part: (usize, &'a AtomicUsize),
    budget: &'a Budget,
}

impl Visitor for Harvest<'_> {
    fn word(&mut self, rest: &[u16]) -> Result<ControlFlow<()>> {
        let end = self.moves.after(&self.moves.after(self.start, &self.path), rest);
        if !self.problem.is_solved(&end, self.budget)? {
            return Ok(ControlFlow::Continue(()));
        }
        let (path, mut position) = ([&self.path, rest].concat(), self.start.clone());
        for &step in &path {
            if self.problem.is_solved(&position, self.budget)? {
                return Ok(ControlFlow::Continue(()));
            }
            position.append(&self.moves.effects[usize::from(step)]);
        }
        self.budget.push(&mut self.found, self.moves.word(&path))?;
        if self.found.len() < self.wanted {
            return Ok(ControlFlow::Continue(()));
        }
        self.part.1.fetch_min(self.part.0, Relaxed);
        Ok(ControlFlow::Break(()))
    }

    fn should_stop(&mut self, _: u64) -> bool {
        self.part.1.load(Relaxed) < self.part.0
    }
}

impl Optimal {
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self> {
        Ok(Self {
            moves: Moves::new(problem, budget)?,
            patterns: Patterns::default(),
            tier: 0,
            work: 0.0,
        })
    }

    pub fn solve(
        &mut self,
        problem: &Problem,
        shelf: &Shelf,
        start: &Permutation,
        (slack, limit): (usize, usize),
        budget: &Budget,
    ) -> Result<Vec<Word>> {
        if problem.is_solved(start, budget)? {
            return Ok(vec![Word::new(); limit.min(1)]);
        }
        let (mut found, mut shortest, mut last) = (Vec::new(), None, (1.0, 1.0));
        let branching = self.moves.followers.iter().map(Vec::len).sum::<usize>() as f64
            / self.moves.followers.len() as f64;
        for length in 1.. {
            if found.len() >= limit
                || shortest.is_some_and(|own: usize| length > own.saturating_add(slack))
            {
                break;
            }
            let growth = f64::clamp(last.1 / last.0, 1.0, branching.max(1.0));
            let search = |own: &mut Self| {
                let expected = own.grow(problem, shelf, last.1 * growth, budget)?;
                own.search(problem, start, (length, limit - found.len()), expected, budget)
            };
            let (words, work) = search(self).map_err(|stop| with_bound(stop, length, shortest))?;
            shortest = shortest.or((!words.is_empty()).then_some(length));
            found.extend(words);
            self.work += work;
            // After a change of patterns, the old count says nothing of the growth.
            last = (if work > last.1 { last.1 } else { work / growth }.max(1e-9), work.max(1.0));
            if work == 0.0 && shortest.is_some() {
                break;
            }
        }
        Ok(found)
    }

    /// Takes larger patterns if they cost less than the words that they would spare. It gives the
    /// words that are then `expected`.
    fn grow(
        &mut self,
        problem: &Problem,
        shelf: &Shelf,
        mut expected: f64,
        budget: &Budget,
    ) -> Result<f64> {
        while let Some(&bits) = TIERS.get(self.tier) {
            let entries = f64::from(bits).exp2();
            // In words tried. A table that is stored serves later runs too.
            let cost = match shelf.has(&Patterns::kind(bits, MOST_UNSEEN)) {
                true => 2e6 + entries / 100.0,
                false if bits > 27 && shelf.cache.is_some() => entries / 10.0,
                false => 1e4 + entries / 2.0,
            };
            let fits = Patterns::most_bytes(bits, &self.moves)
                < budget.room().saturating_add(self.patterns.bytes());
            if self.work + expected < cost || !fits || self.patterns.is_exact {
                break;
            }
            let gain =
                entries / self.tier.checked_sub(1).map_or(16.0, |own| f64::from(TIERS[own]).exp2());
            // A failure leaves no patterns, which is slow but right.
            let tier = std::mem::take(&mut self.tier);
            self.patterns = Patterns::default();
            self.patterns =
                Patterns::kept(problem, &self.moves, (bits, MOST_UNSEEN), shelf, budget)?;
            (self.tier, self.work, expected) = (tier + 1, 0.0, expected / gain);
        }
        Ok(expected)
    }

    /// The first few solutions of just this length, and the words tried.
    fn search(
        &self,
        problem: &Problem,
        start: &Permutation,
        (length, wanted): (usize, usize),
        expected: f64,
        budget: &Budget,
    ) -> Result<(Vec<Word>, f64)> {
        let (moves, task) = (&self.moves, budget.task("searching at length"));
        task.report(length);
        let mut parts = vec![(Vec::new(), 0)];
        let most_parts = if expected < WORTH_SHARING { 0 } else { 64 * budget.threads() };
        for _ in 1..length {
            if parts.len() >= most_parts {
                break;
            }
            let longer = |(path, state): &(Vec<u16>, u32)| {
                let followers = moves.followers[*state as usize].iter();
                Vec::from_iter(
                    followers.map(|&(step, state)| ([&path[..], &[step]].concat(), state)),
                )
            };
            parts = parts.iter().flat_map(longer).collect();
        }
        let enough = AtomicUsize::new(usize::MAX);
        let harvests =
            budget.in_parallel(parts.into_iter().enumerate(), |(part, (path, state))| {
                let (mut walk, rest) = (Walk::new(moves, &self.patterns), length - path.len());
                let spots = Vec::from_iter(self.patterns.spots(moves, &moves.after(start, &path)));
                let (found, part) = (Vec::new(), (part, &enough));
                let mut harvest =
                    Harvest { problem, moves, start, path, found, wanted, part, budget };
                if !harvest.should_stop(0) {
                    _ = walk.run((&spots, state), rest, &mut harvest, budget)?;
                }
                Ok((harvest.found, walk.work as f64))
            })?;
        let work = harvests.iter().map(|(_, work)| work).sum();
        Ok((harvests.into_iter().flat_map(|(found, _)| found).take(wanted).collect(), work))
    }
}

/// Says what a search had proved when it was stopped at `length`.
fn with_bound(stop: Diagnostic, length: usize, shortest: Option<usize>) -> Diagnostic {
    match shortest {
        Some(shortest) => {
            stop.note(format!("the shortest solution has {}", counted(shortest, "move")))
        }
        None => stop
            .note(format!("proved so far: every solution has at least {}", counted(length, "move")))
            .hint("`solve` finds a short solution without that proof"),
    }
}
