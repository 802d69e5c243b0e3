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

use num_bigint::BigUint;
use smallvec::SmallVec;

mod handover;

use super::best::Best;
use super::cache::TableCache;
use super::canonical::Transition;
use super::coset_problem::CosetProblem;
use super::iteration::Iteration;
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
use crate::search::space::alphabet::Alphabet;
use handover::Handover;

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
    /// By move of the first phase, whether the second has it too.
    is_shared: Vec<bool>,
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
        let phase = |problem: CosetProblem, bits: u32| -> Result<Half> {
            let (moves, cache) = (SearchMoves::new(&problem, budget)?, cache.for_problem(&problem));
            let pruning = PruningTables::load_or_make(
                &problem,
                &moves,
                1 << bits,
                Role::Phase,
                &cache,
                budget,
            )?;
            Ok(Half { problem, moves, pruning })
        };
        let mut first = phase(between(group, halfway, alphabet.metric)?, PHASE_1_TABLE_BITS)?;
        first.pruning.add_move_memo(&first.moves, budget)?;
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
        let is_shared = Vec::from_iter(
            first.moves.effects.iter().map(|effect| second.moves.effects.contains(effect)),
        );
        let premoves = premoves(&first.moves, &is_shared);
        Ok(Self {
            phases: [first, second],
            views,
            premoves,
            is_shared,
            all_moves,
            max_second_length,
            second_move_cost,
        })
    }

    /// No solution of `start` costs less.
    pub fn lower_bound(&self, problem: &CosetProblem, start: &Permutation) -> u64 {
        let Half { pruning, moves, .. } = &self.phases[0];
        let bounds = self
            .views
            .iter()
            .flat_map(|view| Vec::from_iter(pruning.coordinates(moves, &start.conjugated(view))));
        bounds
            .filter(|_| problem.goals.len() == 1)
            .map(|bound| bound.distance.into())
            .max()
            .unwrap_or(0)
    }

    /// Offers shorter and shorter solutions to `best`, and stops at about `node_limit` nodes if it has
    /// one. There is none in the end if the pruning tables prove too weak for this puzzle.
    pub fn solve(&self, node_limit: u64, best: &mut Best, budget: &Budget) -> Result<()> {
        let (problem, start) = (best.problem, best.start);
        let [first, second] = &self.phases;
        // A solution of the inverse gives one of the position only if the target is trivial. So do premoves.
        let is_exact = problem.target.is_trivial();
        let directions = [(start.clone(), false), (start.inverse(), true)];
        let mut plain = Vec::new();
        for (start, is_inverse) in directions.into_iter().take(1 + usize::from(is_exact)) {
            for view in &self.views {
                let start = start.conjugated(view);
                let coordinates = first.pruning.coordinates(&first.moves, &start).collect();
                plain.push(Variant { start, coordinates, premoves: &[], view, is_inverse });
            }
        }
        // By their number of premoves. Those with as many are searched together, which fills the batches.
        let mut variants = vec![plain];
        let mut first_phase = Iteration::new(&first.moves, &first.pruning);
        let mut second_phase = Iteration::new(&second.moves, &second.pruning);
        'lengths: for length in 0.. {
            // Each variant has a price, so longer premoves wait until the search is dear enough.
            if is_exact
                && PREMOVE_NODES
                    .get(variants.len() - 1)
                    .is_some_and(|&due| first_phase.nodes_visited >= due)
            {
                variants.push(self.with_premoves(&variants[0], variants.len()));
            }
            for (alike, remaining) in variants.iter().zip((0..=length).rev()) {
                if best.cost().is_some_and(|best| best <= length as u64) {
                    break 'lengths;
                }
                let mut handover =
                    Handover::new(self, alike, &mut second_phase, best, node_limit, budget);
                if handover.run(&mut first_phase, remaining)?.is_break() {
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

    /// Each of the `plain` variants, after each word of so many premoves.
    fn with_premoves<'a>(&'a self, plain: &[Variant<'a>], count: usize) -> Vec<Variant<'a>> {
        let (Half { pruning, moves, .. }, mut variants) = (&self.phases[0], Vec::new());
        for premoves in self.premoves.iter().filter(|path| path.len() == count) {
            let effect = moves.after(&Permutation::identity(), premoves);
            variants.extend(plain.iter().map(|plain| Variant {
                start: effect.then(&plain.start),
                coordinates: SmallVec::new(),
                premoves,
                ..*plain
            }));
        }
        // They are so many that exact distances would cost more than they find.
        let starts = Vec::from_iter(variants.iter().map(|variant| variant.start.clone()));
        for view in 0..pruning.view_count() {
            for (variant, coordinate) in
                variants.iter_mut().zip(pruning.likely_coordinates(view, moves, &starts))
            {
                variant.coordinates.push(coordinate);
            }
        }
        variants
    }
}

/// The short words whose first move leaves the subgroup, the shortest first. Any other first
/// move could be the last of the second phase.
fn premoves(first: &SearchMoves, is_shared: &[bool]) -> Vec<Vec<u16>> {
    let (mut words, mut next) = (vec![(Vec::new(), 0)], 0);
    while let Some((path, state)) =
        words.get(next).filter(|(path, _)| path.len() < PREMOVE_NODES.len()).cloned()
    {
        for &Transition { move_id, state } in &first.canonical.transitions[state as usize] {
            if !path.is_empty() || !is_shared[usize::from(move_id)] {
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
    coordinates: SmallVec<[SymCoordinate; 2]>,
    premoves: &'a [u16],
    view: &'a Permutation,
    is_inverse: bool,
}

impl AsRef<[SymCoordinate]> for Variant<'_> {
    fn as_ref(&self) -> &[SymCoordinate] {
        &self.coordinates
    }
}
