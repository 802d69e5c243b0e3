//! Reading a way back from a position to a start.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Survey;
use crate::base::{Budget, Result, error};
use crate::perm::Permutation;

/// The number of a start, and the steps that lead from it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trail {
    pub start: usize,
    pub steps: Vec<usize>,
}

enum Origin {
    Start(usize),
    /// The step, and the position that it was taken from.
    Move(usize, Permutation),
}

impl Survey {
    pub fn label(&self, position: &Permutation) -> Option<usize> {
        self.store.label(&self.brief.graph, position)
    }

    /// The distance of `position`, if it has been reached.
    pub fn distance(&self, position: &Permutation, budget: &Budget) -> Result<Option<usize>> {
        if self.store.is_exact() {
            return Ok(self.label(position));
        }
        let is_move = |step: &&usize| **step < self.brief.graph.moves;
        Ok(self.trail(position, budget)?.map(|trail| trail.steps.iter().filter(is_move).count()))
    }

    /// A shortest way to `position`, if it has been reached. It does not depend on the store.
    pub fn trail(&self, position: &Permutation, budget: &Budget) -> Result<Option<Trail>> {
        let Some(mut label) = self.label(position) else { return Ok(None) };
        let (mut here, mut steps) = (position.clone(), Vec::new());
        for _ in 0..self.counts.len() {
            let nearer = match self.store.is_exact() {
                true => label.checked_sub(1),
                false => Some((label + 2) % 3),
            };
            let origin = |position: &Permutation| self.origin(position, label == 0, nearer);
            let found = match origin(&here) {
                None => self.search_freely(here, origin, &mut steps, budget)?,
                found => found,
            };
            match found {
                Some(Origin::Start(start)) => {
                    steps.reverse();
                    return Ok(Some(Trail { start, steps }));
                }
                Some(Origin::Move(step, from)) => {
                    steps.push(step);
                    (here, label) = (from, nearer.unwrap_or(0));
                }
                None => break,
            }
        }
        Err(error!("this table contradicts itself").hint("delete the file that it was loaded from"))
    }

    fn origin(&self, here: &Permutation, may_start: bool, nearer: Option<usize>) -> Option<Origin> {
        let graph = &self.brief.graph;
        let start = may_start.then(|| graph.starts.get_index_of(&graph.colouring.look(here)));
        start.flatten().map(Origin::Start).or_else(|| {
            let nearer = nearer?;
            graph.distinct_moves.iter().find_map(|&step| {
                let from = here.then(&graph.backs[step]);
                (self.label(&from) == Some(nearer)).then_some(Origin::Move(step, from))
            })
        })
    }

    /// Undoes as few free steps as it takes to find an origin, and adds them to `steps`.
    fn search_freely(
        &self,
        here: Permutation,
        origin: impl Fn(&Permutation) -> Option<Origin>,
        steps: &mut Vec<usize>,
        budget: &Budget,
    ) -> Result<Option<Origin>> {
        let graph = &self.brief.graph;
        // Each with the one that it leads to, and by which step.
        let mut reached = IndexMap::<_, _, FxBuildHasher>::default();
        reached.insert(graph.colouring.look(&here), (here, 0, 0));
        let mut next = 0;
        while next < reached.len() {
            for step in graph.free_steps() {
                budget.allocate::<[u8; 100]>(graph.moves + 2)?;
                let from = reached[next].0.then(&graph.backs[step]);
                let look = graph.colouring.look(&from);
                if reached.contains_key(&look) {
                    continue;
                }
                if let Some(origin) = origin(&from) {
                    let onward = |&(at, _): &(usize, usize)| {
                        (at > 0).then(|| (reached[at].1, reached[at].2))
                    };
                    let way = Vec::from_iter(std::iter::successors(Some((next, step)), onward));
                    steps.extend(way.iter().rev().map(|&(_, step)| step));
                    return Ok(Some(origin));
                }
                if reached.len() == reached.capacity() {
                    budget.allocate::<[u8; 400]>(reached.len())?;
                }
                reached.insert(look, (from, next, step));
            }
            next += 1;
        }
        Ok(None)
    }
}
