//! Solving a large puzzle orbit by orbit, by inserting short words where most of their moves cancel.
//!
//! A family of pieces is *loose* if some word cycles any three of them and does nothing else. On a large cube
//! the wings and the centres are. The other pieces are the [`core`]. A solution is made in three steps:
//!
//! 1. The core's own engine solves the core. That may be this method again, since a word that only has to
//!    spare the core can be shorter.
//! 2. [`annealing`] works slices and commutators into that word, until every [`parity`] is even and about half
//!    of the loose pieces end where they belong.
//! 3. [`finishing`] inserts 3-cycles for the rest, by a beam search.
//!
//! Both of those move a [`cursor`] along the word, and draw on the [`kit`]: the [`patch`]es that [`discovery`]
//! finds, and the [`three_cycles`] of each family. The outline is that of the KMCoders team's solution to Kaggle's
//! Santa 2023 contest, which had code for each kind of puzzle. Here all of it comes from the generators.

mod annealing;
mod board;
mod collisions;
mod commutators;
mod core;
mod cursor;
mod discovery;
mod finishing;
mod kit;
mod parity;
mod patch;
mod three_cycles;

use self::core::Core;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::failed_check;
use super::thresholds::*;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::puzzle::Metric;
use crate::search::space::alphabet::Word;
use board::Board;
use kit::Kit;

pub struct InsertionSolver {
    kit: Kit,
    core: Core,
}

impl InsertionSolver {
    /// Whether a good part of the problem lies in families that may prove loose.
    pub fn suits(problem: &CosetProblem, budget: &Budget) -> Result<bool> {
        let (alphabet, bits) = (&problem.alphabet, problem.bits(budget)?);
        if bits < INSERTION_MIN_BITS
            || alphabet.metric == Metric::Forward
            || alphabet.degree > INSERTION_MAX_POINTS
            || alphabet.generators.len() > INSERTION_MAX_GENERATORS
            || alphabet.orders.iter().any(|&order| order > INSERTION_MAX_ORDER)
        {
            return Ok(false);
        }
        let moved =
            alphabet.generators.iter().map(|generator| generator.moved().count()).sum::<usize>();
        if alphabet.degree * moved > INSERTION_MAX_SWEEP * alphabet.generators.len() {
            return Ok(false);
        }
        let board = Board::new(problem, budget)?;
        Ok(board.families.iter().map(|family| board.bits(family)).sum::<f64>()
            >= INSERTION_MIN_SHARE * bits as f64)
    }

    /// There is none if no family is loose. The problem must be one that it [`suits`](Self::suits).
    pub fn new(
        problem: &CosetProblem,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let _task = budget.task("looking for commutators");
        let board = Board::new(problem, budget)?;
        let Some(kit) = Kit::new(board, budget)? else { return Ok(None) };
        Ok(Some(Self { core: Core::new(problem, &kit, cache, budget)?, kit }))
    }

    /// A word that leaves `start` looking solved. The work grows with the effort and the loose pieces.
    pub fn solve(&self, start: &Permutation, effort: f64, budget: &Budget) -> Result<Word> {
        let Self { kit, core } = self;
        let (board, position) = (&kit.board, kit.board.on_places(start));
        let skeleton = core.solve(start, effort, kit, budget)?;
        let end = position.then(&board.alphabet.effect(&skeleton, budget)?);
        let parities = kit.parities.of(&end).ok_or_else(failed_check)?;
        let mut colours = board.colours.clone();
        for (home, &colour) in (0..).zip(&board.colours) {
            colours[position.image(home) as usize] = colour;
        }
        let pieces = kit.loose.iter().map(|family| family.places.len()).sum::<usize>();
        let work = |per_piece: f64| {
            (effort * per_piece * pieces.clamp(INSERTION_MIN_PIECES, INSERTION_MAX_PIECES) as f64)
                as usize
        };
        let word =
            annealing::anneal(kit, &colours, (&skeleton, parities), work(ANNEALING_WORK), budget)?;
        let solution =
            finishing::finish(kit, &colours, word.clone(), work(FINISHING_WORK), budget)?;
        budget.log(|| {
            let [core, annealed, whole] = [&skeleton, &word, &solution].map(|it| board.alphabet.cost(it));
            format!("insertions: {core} moves for the core, {annealed} after annealing, and {whole} in all")
        });
        Ok(solution)
    }
}
