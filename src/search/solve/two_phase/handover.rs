//! Takes the words of the first phase, and runs the second phase from the end of each.
//!
//! Nearly all are ruled out by one lookup, which waits on main memory. So they are taken in batches.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{TwoPhase, Variant};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::solve::best::Best;
use crate::search::solve::iteration::{Iteration, Visitor};
use crate::search::solve::pruning::PruningTables;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::Word;

/// Multiplying out a word of the first phase and looking it up is counted as this many nodes.
const HANDOVER_NODES: u64 = 12;

const BATCH_WORDS: usize = 32;

pub struct Handover<'a, 'b, 'c> {
    solver: &'a TwoPhase,
    variants: &'a [Variant<'a>],
    /// The one that the next word is for.
    variant: &'a Variant<'a>,
    /// The words that wait, each with its variant, and where they lead.
    words: Vec<(&'a Variant<'a>, SmallVec<[u16; 16]>)>,
    ends: Vec<Permutation>,
    second_phase: &'a mut Iteration<'c>,
    best: &'a mut Best<'b>,
    first_phase_nodes: u64,
    /// For both phases together, once there is a solution.
    node_limit: u64,
    budget: &'a Budget,
}

impl Visitor for Handover<'_, '_, '_> {
    fn set_root(&mut self, root: usize) {
        self.variant = &self.variants[root];
    }

    fn visit(&mut self, path: &[u16]) -> Result<ControlFlow<()>> {
        // A word that ends in a move of the subgroup was met already, without that move.
        if path.last().is_none_or(|&last| !self.solver.is_shared[usize::from(last)]) {
            self.words.push((self.variant, path.into()));
            self.ends.push(self.solver.phases[0].moves.after(&self.variant.start, path));
        }
        if self.words.len() < BATCH_WORDS {
            Ok(ControlFlow::Continue(()))
        } else {
            self.finish_batch()
        }
    }

    fn should_stop(&mut self, nodes: u64) -> bool {
        self.first_phase_nodes = nodes;
        self.nodes()
            > if self.best.word.is_some() { self.node_limit } else { TWO_PHASE_GIVE_UP_NODES }
    }
}

impl<'a, 'b, 'c> Handover<'a, 'b, 'c> {
    pub fn new(
        solver: &'a TwoPhase,
        variants: &'a [Variant<'a>],
        second_phase: &'a mut Iteration<'c>,
        best: &'a mut Best<'b>,
        node_limit: u64,
        budget: &'a Budget,
    ) -> Self {
        let (words, ends, first_phase_nodes) = Default::default();
        Self {
            solver,
            variants,
            variant: &variants[0],
            words,
            ends,
            second_phase,
            best,
            first_phase_nodes,
            node_limit,
            budget,
        }
    }

    /// Tries every first phase of `length` moves. It breaks once the nodes are used up.
    pub fn run(&mut self, first_phase: &mut Iteration, length: usize) -> Result<ControlFlow<()>> {
        self.first_phase_nodes = first_phase.nodes_visited;
        match first_phase.run(self.variants, 0, length, self, self.budget)? {
            ControlFlow::Continue(()) => self.finish_batch(),
            stop => Ok(stop),
        }
    }

    fn nodes(&self) -> u64 {
        self.first_phase_nodes + self.second_phase.nodes_visited
    }

    fn finish_batch(&mut self) -> Result<ControlFlow<()>> {
        let (second, words, ends) = (
            &self.solver.phases[1],
            std::mem::take(&mut self.words),
            std::mem::take(&mut self.ends),
        );
        let first_view = match second.pruning.view_count() {
            0 => Vec::new(),
            _ => second.pruning.likely_coordinates(0, &second.moves, &ends),
        };
        for (index, ((variant, path), end)) in words.iter().zip(&ends).enumerate() {
            self.second_phase.nodes_visited += HANDOVER_NODES;
            let max_length = self.max_second_length(variant.premoves.len() + path.len());
            if first_view.get(index).is_none_or(|view| usize::from(view.distance) <= max_length)
                && let Some(second_path) = self.second_path(end, max_length)?
            {
                self.best.offer(self.solution(variant, path, &second_path), self.budget)?;
            }
            if self.should_stop(self.first_phase_nodes) {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The longest second phase that is worth trying, after so many moves.
    fn max_second_length(&self, first_length: usize) -> usize {
        let extra_moves = (self.nodes() / PHASE_2_PATIENCE_NODES + 1).ilog2() as usize;
        let spare = self
            .best
            .cost()
            .map_or(f64::INFINITY, |best| (best as usize).saturating_sub(first_length + 1) as f64);
        (self.solver.max_second_length + extra_moves)
            .min((spare / self.solver.second_move_cost).ceil() as usize)
    }

    /// A shortest path that solves `start` in the second phase, if one has up to `max_length` moves.
    fn second_path(&mut self, start: &Permutation, max_length: usize) -> Result<Option<Vec<u16>>> {
        let ([first, second], budget) = (&self.solver.phases, self.budget);
        let coordinates = Vec::from_iter(second.pruning.coordinates(&second.moves, start));
        let bound = PruningTables::bound(&coordinates);
        // The first phase's tables may not see all of it. They seldom miss, so that is tested last.
        if bound > max_length || !first.problem.is_solved(start, budget)? {
            return Ok(None);
        }
        let mut found = None;
        let mut keep_if_solution = |path: &[u16]| {
            let is_solved = second.problem.is_solved(&second.moves.after(start, path), budget)?;
            found = is_solved.then(|| path.to_vec());
            Ok(if is_solved { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        for length in bound..=max_length {
            if self
                .second_phase
                .run(&[&coordinates], 0, length, &mut keep_if_solution, budget)?
                .is_break()
            {
                break;
            }
        }
        Ok(found)
    }

    /// The two phases' paths for the variant, as a solution of the position itself.
    fn solution(&self, variant: &Variant, first_path: &[u16], second_path: &[u16]) -> Word {
        let TwoPhase { phases: [first, second], all_moves, .. } = self.solver;
        let first_effects = first_path.iter().map(|&move_id| first.moves.effect(move_id));
        let second_effects = second_path.iter().map(|&move_id| second.moves.effect(move_id));
        let unconjugate = variant.view.inverse();
        let turn = |effect: &Permutation| {
            let effect = effect.conjugated(&unconjugate);
            let move_id = all_moves.effects.iter().position(|known| *known == effect)?;
            Some([all_moves.canonical.turns[move_id]])
        };
        let premoves = variant.premoves.iter().map(|&move_id| first.moves.effect(move_id));
        let alphabet = &self.best.problem.alphabet;
        let word =
            alphabet.joined(first_effects.chain(second_effects).chain(premoves).filter_map(turn));
        if variant.is_inverse { alphabet.inverse(&word) } else { word }
    }
}
