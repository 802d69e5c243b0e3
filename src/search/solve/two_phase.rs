//! Kociemba's two-phase algorithm, for any group that a subgroup splits into two searches of a fair
//! size.
//!
//! On the cube that subgroup is `<U, D, R2, L2, F2, B2>`. The first phase lists longer and longer
//! words into it by IDA*. From the end of each, the second phase looks for a shortest word within
//! it that would beat the best total so far. The position is tried in several variants at once: on
//! the cube, along each of three axes, and inverted.
//!
//! Further variants have *premoves*: a solution of `m p`, followed by `m`, solves `p`. They give more first phases
//! of each total length, and a shorter first phase leaves the second a better chance.
//!
//! See Herbert Kociemba, RubiksCube-TwophaseSolver, `solver.py`, and for premoves Chen Shuang's min2phase.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::best::Best;
use super::cache::TableCache;
use super::canonical::Transition;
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
    /// Paths in the moves of the first phase.
    premoves: Vec<Vec<u16>>,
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
        let premoves = premoves(&first.moves, &second.moves);
        Ok(Self {
            phases: [first, second],
            views,
            premoves,
            all_moves,
            max_second_length,
            second_move_cost,
        })
    }

    /// Offers shorter and shorter solutions to `best`, and stops at about `node_limit` nodes if it has
    /// one. There is none in the end if the pruning tables prove too weak for this puzzle.
    pub fn solve(&self, node_limit: u64, best: &mut Best, budget: &Budget) -> Result<()> {
        let (problem, start) = (best.problem, best.start);
        let [first, second] = &self.phases;
        // A solution of the inverse gives one of the position only if the target is trivial. So do premoves.
        let is_exact = problem.target.is_trivial();
        let directions = [(start.clone(), false), (start.inverse(), true)];
        let mut variants = Vec::new();
        for (start, is_inverse) in directions.into_iter().take(1 + usize::from(is_exact)) {
            for view in &self.views {
                variants.push(self.variant(start.conjugated(view), Vec::new(), view, is_inverse));
            }
        }
        let (plain, mut premoves) = (variants.len(), self.premoves.iter().peekable());
        let mut first_phase = Iteration::new(&first.moves, &first.pruning);

        let mut second_phase = Iteration::new(&second.moves, &second.pruning);
        'lengths: for length in 0.. {
            // Each variant has a price, so longer premoves wait until the search is dear enough.
            let nodes = first_phase.nodes_visited;
            let is_due = |path: &&Vec<u16>| is_exact && nodes >= PREMOVE_NODES[path.len() - 1];
            while let Some(path) = premoves.next_if(is_due) {
                let effect = first.moves.after(&Permutation::identity(), path);
                for index in 0..plain {
                    let Variant { ref start, view, is_inverse, .. } = variants[index];
                    variants.push(self.variant(effect.then(start), path.clone(), view, is_inverse));
                }
            }
            for variant in variants.iter().filter(|variant| variant.premoves.len() <= length) {
                if best.cost().is_some_and(|best| best <= length as u64) {
                    break 'lengths;
                }
                let (second_phase, best, first_phase_nodes) =
                    (&mut second_phase, &mut *best, first_phase.nodes_visited);
                let mut visitor = FirstPhaseVisitor {
                    solver: self,
                    variant,
                    second_phase,
                    best,
                    first_phase_nodes,
                    node_limit,
                    budget,
                };
                let remaining = length - variant.premoves.len();
                if first_phase
                    .run(&variant.coordinates, 0, remaining, &mut visitor, budget)?
                    .is_break()
                {
                    break 'lengths;
                }
            }
        }
        budget.log(|| {
            let first = with_commas(first_phase.nodes_visited);
            let second = with_commas(second_phase.nodes_visited);
            format!("two phases: {first} nodes in the first, and {second} in the second")
        });
        Ok(())
    }

    fn variant<'a>(
        &self,
        start: Permutation,
        premoves: Vec<u16>,
        view: &'a Permutation,
        is_inverse: bool,
    ) -> Variant<'a> {
        let Half { pruning, moves, .. } = &self.phases[0];
        Variant {
            coordinates: pruning.coordinates(moves, &start).collect(),
            start,
            premoves,
            view,
            is_inverse,
        }
    }
}

/// The short words whose first move leaves the subgroup, the shortest first. Any other first
/// move could be the last of the second phase.
fn premoves(first: &SearchMoves, second: &SearchMoves) -> Vec<Vec<u16>> {
    let (mut words, mut next) = (vec![(Vec::new(), 0)], 0);
    while let Some((path, state)) =
        words.get(next).filter(|(path, _)| path.len() < PREMOVE_NODES.len()).cloned()
    {
        for &Transition { move_id, state } in &first.canonical.transitions[state as usize] {
            if !path.is_empty() || !second.effects.contains(first.effect(move_id)) {
                words.push(([&path[..], &[move_id]].concat(), state));
            }
        }
        next += 1;
    }
    words.into_iter().skip(1).map(|(path, _)| path).collect()
}

/// The position or its inverse, conjugated by the symmetry `view`, with some premoves before it.
struct Variant<'a> {
    start: Permutation,
    coordinates: Vec<SymCoordinate>,
    premoves: Vec<u16>,
    view: &'a Permutation,
    is_inverse: bool,
}

/// Takes each word of the first phase, and runs the second phase from its end.
struct FirstPhaseVisitor<'a, 'b, 'c> {
    solver: &'a TwoPhase,

    variant: &'a Variant<'a>,
    second_phase: &'a mut Iteration<'c>,
    best: &'a mut Best<'b>,
    first_phase_nodes: u64,
    /// For both phases together, once there is a solution.
    node_limit: u64,
    budget: &'a Budget,
}

impl Visitor for FirstPhaseVisitor<'_, '_, '_> {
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
            let spare =
                (best as usize).saturating_sub(self.variant.premoves.len() + path.len() + 1);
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

impl FirstPhaseVisitor<'_, '_, '_> {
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
        let premoves = self.variant.premoves.iter().map(|&move_id| first.moves.effect(move_id));
        let alphabet = &self.best.problem.alphabet;
        let word =
            alphabet.joined(first_effects.chain(second_effects).chain(premoves).filter_map(turn));
        if self.variant.is_inverse { alphabet.inverse(&word) } else { word }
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
