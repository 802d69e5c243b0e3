//! Kociemba's two-phase algorithm, for any group that a subgroup splits into two searches of a fair
//! size.
//!
//! On the cube that subgroup is `<U, D, R2, L2, F2, B2>`. The first phase lists longer and longer
//! words into it by IDA*. From the end of each, the second phase looks for a shortest word within
//! it that would beat the best total so far. The position is tried in several variants at once: on
//! the cube, along each of three axes, and inverted.
//!
//! See Herbert Kociemba, RubiksCube-TwophaseSolver, `solver.py`.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::best::Best;
use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::iteration::{Iteration, Visitor};
use super::moves::SearchMoves;
use super::plan::suits_two_phases;
use super::power_subgroups::{PowerSubgroup, power_subgroups};
use super::pruning::{PruningTables, Role, SymCoordinate};
use super::thresholds::*;
use crate::base::wording::with_commas;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::Permutation;
use crate::puzzle::Metric;
use crate::search::space::alphabet::{Alphabet, Word};

/// Multiplying out a word of the first phase and testing it is counted as this many nodes.
const HANDOVER_NODES: u64 = 20;

/// One of the two phases. Unlike a phase of the subgroup chain, it is searched, and has no whole table.
struct Half {
    problem: CosetProblem,
    moves: SearchMoves,
    pruning: PruningTables,
}

pub struct TwoPhase {
    phases: [Half; 2],
    /// A symmetry for each conjugate of the subgroup.
    views: Vec<Permutation>,
    /// The moves of the whole problem, and their symmetries.
    all_moves: SearchMoves,
    /// Longer second phases are too slow to be worth trying at first.
    max_second_length: usize,
    /// What a move of the second phase is reckoned to cost in the problem's metric.
    second_move_cost: f64,
}

impl TwoPhase {
    /// The subgroup between the two phases, if the problem has one that will do.
    pub fn halfway_subgroup(problem: &CosetProblem, budget: &Budget) -> Result<Option<Group>> {
        let CosetProblem { alphabet, group, target, .. } = problem;
        if !suits_two_phases(alphabet, problem.bits(budget)?) {
            return Ok(None);
        }
        let (top, bottom) = (group.order(budget)?, target.order(budget)?);
        let fits = |upper: &BigUint, lower: &BigUint| (upper / lower).bits() <= TWO_PHASE_HALF_BITS;
        let mut subgroups = power_subgroups(problem, budget)?.into_iter();
        let largest = subgroups.find(|subgroup| fits(&subgroup.likely_order, &bottom));
        let largest = largest.filter(|subgroup| fits(&top, &subgroup.likely_order));
        let Some(PowerSubgroup { turns: mut powers, .. }) = largest else { return Ok(None) };
        powers.sort_unstable();
        powers.dedup_by_key(|turn| turn.generator);
        let halfway = Group::new(powers.iter().map(|&turn| alphabet.effect_of(turn)).collect());
        Ok(target.is_subgroup_of(&halfway, budget)?.then_some(halfway))
    }

    /// It aims at the first goal alone. The second phase counts in `htm`, since its moves must all cost the same.
    pub fn new(
        problem: &CosetProblem,
        halfway: &Group,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let CosetProblem { alphabet, group, target, goals, symmetries, .. } = problem;
        let between = |upper: &Group, lower: &Group, metric| {
            let alphabet = Alphabet::new(upper.generators(), metric, alphabet.degree, budget)?;
            let (goals, symmetries) = (goals[..1].to_vec(), symmetries.clone());
            CosetProblem::new(alphabet, upper.clone(), lower.clone(), goals, symmetries, budget)
        };
        let phase = |problem: CosetProblem, bits| -> Result<Half> {
            let (moves, cache) = (SearchMoves::new(&problem, budget)?, cache.for_problem(&problem));
            let pruning =
                PruningTables::load_or_make(&problem, &moves, bits, Role::Phase, &cache, budget)?;
            Ok(Half { problem, moves, pruning })
        };
        let first = phase(between(group, halfway, alphabet.metric)?, PHASE_1_TABLE_BITS)?;
        let second = phase(between(halfway, target, Metric::Htm)?, PHASE_2_TABLE_BITS)?;
        let all_moves = SearchMoves::new(&between(group, target, Metric::Htm)?, budget)?;
        let mut views = Vec::<Permutation>::new();
        for symmetry in &all_moves.symmetries {
            let mut quotients = views.iter().map(|view| view.inverse().then(symmetry));
            if !quotients.any(|quotient| first.moves.symmetries.contains(&quotient)) {
                views.push(symmetry.clone());
            }
        }
        // A typical distance is the depth at which the words are as many as the positions.
        let bits_per_move = second.moves.canonical.branching().max(2.0).log2();
        let typical_length = (second.problem.bits(budget)? as f64 / bits_per_move) as usize;
        let second_move_cost =
            if alphabet.metric == Metric::Qtm { SECOND_PHASE_QUARTER_TURNS } else { 1.0 };
        let max_second_length = typical_length.saturating_sub(1);
        Ok(Self { phases: [first, second], views, all_moves, max_second_length, second_move_cost })
    }

    /// Offers shorter and shorter solutions to `best`, and stops at about `node_limit` nodes if it has
    /// one. There is none in the end if the pruning tables prove too weak for this puzzle.
    pub fn solve(&self, node_limit: u64, best: &mut Best, budget: &Budget) -> Result<()> {
        let (problem, start) = (best.problem, best.start);
        let ([first, second], inverse) = (&self.phases, start.inverse());
        let mut variants = Vec::new();
        // A solution of the inverse gives one of the position only if the target is trivial.
        let directions = [(start, false), (&inverse, true)].into_iter();
        for (start, is_inverse) in directions.take(1 + usize::from(problem.target.is_trivial())) {
            for view in &self.views {
                let start = start.conjugated(view);
                let coordinates = first.pruning.coordinates(&first.moves, &start).collect();
                variants.push(Variant { start, coordinates, view, is_inverse });
            }
        }
        let mut first_phase = Iteration::new(&first.moves, &first.pruning);
        let mut visitor = FirstPhaseVisitor {
            solver: self,
            alphabet: &problem.alphabet,
            variant: &variants[0],
            second_phase: Iteration::new(&second.moves, &second.pruning),
            best,
            first_phase_nodes: 0,
            node_limit,
            budget,
        };
        'lengths: for length in 0.. {
            for variant in &variants {
                visitor.variant = variant;
                if visitor.best.cost().is_some_and(|best| best <= length as u64)
                    || first_phase
                        .run(&variant.coordinates, 0, length, &mut visitor, budget)?
                        .is_break()
                {
                    break 'lengths;
                }
            }
        }
        budget.log(|| {
            let first = with_commas(first_phase.nodes_visited);
            let second = with_commas(visitor.second_phase.nodes_visited);
            format!("two phases: {first} nodes in the first, and {second} in the second")
        });
        Ok(())
    }
}

/// The position or its inverse, conjugated by the symmetry `view`.
struct Variant<'a> {
    start: Permutation,
    coordinates: Vec<SymCoordinate>,
    view: &'a Permutation,
    is_inverse: bool,
}

/// Takes each word of the first phase, and runs the second phase from its end.
struct FirstPhaseVisitor<'a, 'b> {
    solver: &'a TwoPhase,
    alphabet: &'a Alphabet,
    variant: &'a Variant<'a>,
    second_phase: Iteration<'a>,
    best: &'a mut Best<'b>,
    first_phase_nodes: u64,
    /// For both phases together, once there is a solution.
    node_limit: u64,
    budget: &'a Budget,
}

impl Visitor for FirstPhaseVisitor<'_, '_> {
    fn visit(&mut self, path: &[u16]) -> Result<ControlFlow<()>> {
        let ([first, second], budget) = (&self.solver.phases, self.budget);
        // A word that ends in a move of the subgroup was met already, without that move.
        if path.last().is_some_and(|&last| second.moves.effects.contains(first.moves.effect(last)))
        {
            return Ok(ControlFlow::Continue(()));
        }
        let start = first.moves.after(&self.variant.start, path);
        self.second_phase.nodes_visited += HANDOVER_NODES;
        if !first.problem.is_solved(&start, budget)? {
            return Ok(ControlFlow::Continue(()));
        }
        let extra_moves = (self.nodes() / PHASE_2_PATIENCE_NODES + 1).ilog2() as usize;
        let mut max_length = self.solver.max_second_length + extra_moves;
        if let Some(best) = self.best.cost() {
            let spare = (best as usize).saturating_sub(path.len() + 1);
            max_length =
                max_length.min((spare as f64 / self.solver.second_move_cost).ceil() as usize);
        }
        // The views are looked up one by one, since the first often rules the position out.
        let is_in_reach = |view: &SymCoordinate| PruningTables::bound(&[*view]) <= max_length;
        let coordinates = second.pruning.coordinates(&second.moves, &start);
        let coordinates = Vec::from_iter(coordinates.take_while(is_in_reach));
        if coordinates.len() < second.pruning.view_count() {
            return Ok(ControlFlow::Continue(()));
        }
        let mut visitor = SecondPhaseVisitor { phase: second, start, path: None, budget };
        for length in PruningTables::bound(&coordinates)..=max_length {
            _ = self.second_phase.run(&coordinates, 0, length, &mut visitor, budget)?;
            if let Some(second_path) = &visitor.path {
                self.best.offer(self.solution(path, second_path), budget)?;
                break;
            }
        }
        let is_done = self.should_stop(self.first_phase_nodes);
        Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn should_stop(&mut self, nodes: u64) -> bool {
        self.first_phase_nodes = nodes;
        self.nodes()
            > if self.best.word.is_some() { self.node_limit } else { TWO_PHASE_GIVE_UP_NODES }
    }
}

impl FirstPhaseVisitor<'_, '_> {
    fn nodes(&self) -> u64 {
        self.first_phase_nodes + self.second_phase.nodes_visited
    }

    /// The two phases' paths for the variant, as a solution of the position itself.
    fn solution(&self, first_path: &[u16], second_path: &[u16]) -> Word {
        let TwoPhase { phases: [first, second], all_moves, .. } = self.solver;
        let first_effects = first_path.iter().map(|&move_id| first.moves.effect(move_id));
        let second_effects = second_path.iter().map(|&move_id| second.moves.effect(move_id));
        let unconjugate = self.variant.view.inverse();
        let turn = |effect: &Permutation| {
            let effect = effect.conjugated(&unconjugate);
            let move_id = all_moves.effects.iter().position(|known| *known == effect)?;
            Some([all_moves.canonical.turns[move_id]])
        };
        let word = self.alphabet.joined(first_effects.chain(second_effects).filter_map(turn));
        if self.variant.is_inverse { self.alphabet.inverse(&word) } else { word }
    }
}

/// Keeps the first path that solves the second phase.
struct SecondPhaseVisitor<'a> {
    phase: &'a Half,
    start: Permutation,
    path: Option<Vec<u16>>,
    budget: &'a Budget,
}

impl Visitor for SecondPhaseVisitor<'_> {
    fn visit(&mut self, path: &[u16]) -> Result<ControlFlow<()>> {
        if !self.phase.problem.is_solved(&self.phase.moves.after(&self.start, path), self.budget)? {
            return Ok(ControlFlow::Continue(()));
        }
        self.path = Some(path.to_vec());
        Ok(ControlFlow::Break(()))
    }
}
