//! A smaller problem within a larger one, with an engine of its own: the corners of a large cube, say.

use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::engine::Engine;
use super::plan::Effort;
use super::symmetries::derived_symmetries;
use crate::base::{Budget, Result};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::search::space::Pieces;
use crate::search::space::alphabet::{Alphabet, Turn, Word};
use crate::search::space::domain::Domain;

pub struct Part {
    pub engine: Box<Engine>,
    /// By generator of the part, its number in the whole problem.
    generators: Vec<usize>,
}

/// What a part is made from.
pub struct PartDraft {
    /// Some generators of the whole problem by number, each with what it does to the part's points.
    pub effects: Vec<(usize, Permutation)>,
    pub colours: Vec<u32>,
    pub pieces: Vec<Vec<Point>>,
    pub symmetries: Vec<Permutation>,
}

impl PartDraft {
    /// The problem of making `domain` look solved by these `generators`.
    pub fn new(
        whole: &CosetProblem,
        domain: &Domain,
        generators: impl IntoIterator<Item = usize>,
    ) -> Self {
        let effect =
            |number: usize| (number, domain.restricted(&whole.alphabet.generators[number]));
        Self {
            effects: generators.into_iter().map(effect).collect(),
            colours: domain.colouring.colours().to_vec(),
            pieces: domain.pieces(&whole.pieces.list),
            symmetries: domain.symmetries(&whole.symmetries),
        }
    }
}

impl Part {
    /// Of the generators that act alike on the part, it keeps the first.
    pub fn new(
        draft: PartDraft,
        whole: &CosetProblem,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let PartDraft { effects: all, colours, pieces, mut symmetries } = draft;
        let (mut generators, mut effects) = (Vec::new(), Vec::new());
        for (number, effect) in all {
            if !effect.is_identity() && !effects.contains(&effect) {
                generators.push(number);
                effects.push(effect);
            }
        }
        let alphabet = Alphabet::new(&effects, whole.alphabet.metric, colours.len(), budget)?;
        let (group, goals) = (Group::new(effects), vec![Permutation::identity()]);
        let target = group.stabilizer_of(&Mark::Colours(colours.clone()), budget)?;
        if symmetries.len() == 1 {
            symmetries = derived_symmetries(&group, &target, colours.len(), budget)?;
        }
        let mut problem = CosetProblem::new(alphabet, group, target, goals, symmetries, budget)?;
        (problem.pieces, problem.colours) = (Pieces::new(pieces, colours.len()), colours);
        problem.is_goal_by_colours = true;
        let cache = cache.for_problem(&problem);
        Ok(Self { engine: Box::new(Engine::new(problem, cache)), generators })
    }

    /// A word in the whole problem's generators that solves `start`, an element of the part's group.
    pub fn solve(&self, start: &Permutation, effort: Effort, budget: &Budget) -> Result<Word> {
        let mut best = None;
        self.engine.solve(start, effort, &mut best, budget)?;
        let lifted = |turn: Turn| Turn { generator: self.generators[turn.generator], ..turn };
        Ok(best.into_iter().flatten().map(lifted).collect())
    }
}
