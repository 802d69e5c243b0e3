//! The moves of an IDA* search: their effects, and how the symmetries permute them.
//!
//! A search knows a move by its `move_id`, which is its index in [`CanonicalSequences::turns`]. A
//! path is a list of those. The cube has 18 moves in `htm`.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::canonical::CanonicalSequences;
use super::coset_problem::CosetProblem;
use crate::base::{Budget, Result};
use crate::perm::Permutation;

pub struct SearchMoves {
    pub canonical: CanonicalSequences,
    /// By move, what it does to the problem's points. Two moves may do the same, or nothing.
    pub effects: Vec<Permutation>,
    /// Whether the inverse of each move is a move. The distances of neighbours then differ by at
    /// most 1.
    pub has_inverses: bool,
    /// The symmetries whose conjugation preserves the moves and the goals, and so every distance.
    /// The identity is the first.
    pub symmetries: IndexSet<Permutation, FxBuildHasher>,
    /// By symmetry and then by move, the `move_id` of the move's conjugate.
    pub conjugate_moves: Vec<u16>,
}

impl SearchMoves {
    /// The problem's own move set, in which moves that act alike on its points count as one.
    pub fn new(problem: &CosetProblem, budget: &Budget) -> Result<Self> {
        Self::with_sequences(CanonicalSequences::new(&problem.alphabet, budget)?, problem, budget)
    }

    /// `canonical` must be for the problem's generators, perhaps as they act on more points.
    pub fn with_sequences(
        canonical: CanonicalSequences,
        problem: &CosetProblem,
        budget: &Budget,
    ) -> Result<Self> {
        let alphabet = &problem.alphabet;
        let effects = Vec::from_iter(canonical.turns.iter().map(|&turn| alphabet.effect_of(turn)));
        let move_ids = FxHashMap::from_iter(effects.iter().zip(0u16..));
        let (mut symmetries, mut conjugate_moves) = (IndexSet::default(), Vec::new());
        for symmetry in problem.goal_symmetries(budget)? {
            budget.spend(8 * effects.len() * alphabet.degree)?;
            let image = |effect: &Permutation| move_ids.get(&effect.conjugated(&symmetry)).copied();
            if let Some(images) = effects.iter().map(image).collect::<Option<Vec<_>>>() {
                symmetries.insert(symmetry);
                conjugate_moves.extend(images);
            }
        }
        let has_inverses = effects.iter().all(|effect| move_ids.contains_key(&effect.inverse()));
        Ok(Self { canonical, effects, has_inverses, symmetries, conjugate_moves })
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.effects.len()
    }

    pub fn effect(&self, move_id: u16) -> &Permutation {
        &self.effects[usize::from(move_id)]
    }

    /// By move, the `move_id` of its conjugate by the symmetry of this index.
    pub fn conjugates_by(&self, symmetry: usize) -> &[u16] {
        &self.conjugate_moves[symmetry * self.count()..][..self.count()]
    }

    /// The position that `path` leads to from `start`.
    pub fn after(&self, start: &Permutation, path: &[u16]) -> Permutation {
        let mut position = start.clone();
        path.iter().for_each(|&move_id| position.append(self.effect(move_id)));
        position
    }
}
