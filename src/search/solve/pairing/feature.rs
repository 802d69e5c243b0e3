//! A *feature* is a small part of a position, such as where the two wings of one edge are.
//!
//! Its score says how unlikely a random walk from that value is to reach the goal soon. That grades values far
//! more finely than their distances do. The scores are logarithms, so their sum is a naive Bayes estimate.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_64;

use super::space::{Space, Value};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::solve::thresholds::*;

/// The most moves of a phase. A row of so many bytes is added up in a few instructions.
pub const MAX_MOVES: usize = 48;

pub struct Feature {
    space: Arc<Space>,
    /// It takes the cells of the space to those of this feature.
    renaming: Permutation,
    /// By value and then by move, the score after the move.
    pub scores: Vec<[u8; MAX_MOVES]>,
    /// By value, its term of a position's key.
    keys: Vec<u64>,
    /// Whether every value is a goal, so that it tells nothing by itself.
    pub is_idle: bool,
}

/// A hash of some numbers, to be added into a key.
pub fn key_term(numbers: impl Hash) -> u64 {
    xxh3_64(&FxBuildHasher.hash_one(numbers).to_le_bytes())
}

impl Feature {
    /// Its goal is what `goal_moves` reach from solved.
    pub fn new(
        space: Arc<Space>,
        renaming: Permutation,
        keys: Vec<u64>,
        goal_moves: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let (values, solved) = (0..space.size() as Value, space.value(&renaming).unwrap_or(0));
        budget.allocate::<u8>(space.size() * (MAX_MOVES + 5))?;
        let (mut goals, mut chances) = (vec![solved], vec![0.0f32; space.size()]);
        while let Some(goal) = goals.pop() {
            if std::mem::replace(&mut chances[goal as usize], 1.0) == 0.0 {
                goals.extend(goal_moves.iter().map(|&move_id| space.row(goal)[move_id]));
            }
        }
        let is_idle = !chances.contains(&0.0);
        // Value iteration, for the chance that a walk which may die at each step comes to the goal.
        let survival = WALK_SURVIVAL / space.move_count as f32;
        for _ in 0..WALK_SWEEPS {
            budget.spend(space.size() * space.move_count)?;
            for value in values.clone() {
                let onward =
                    space.row(value).iter().map(|&next| chances[next as usize]).sum::<f32>();
                chances[value as usize] = chances[value as usize].max(survival * onward);
            }
        }
        let score = |chance: &f32| (-SCORE_SCALE * chance.ln()).round() as u8;
        let (by_value, mut scores) =
            (Vec::from_iter(chances.iter().map(score)), vec![[0; MAX_MOVES]; space.size()]);
        for (value, row) in values.zip(&mut scores) {
            row.iter_mut()
                .zip(space.row(value))
                .for_each(|(score, &next)| *score = by_value[next as usize]);
        }
        Ok(Self { space, renaming, scores, keys, is_idle })
    }
}

/// The features of a phase. A position is known by a value of each.
pub struct Features {
    /// The *patterns* come last. A pattern says where one colour is, if the goal allows it in several ways but
    /// not in all.
    pub list: Vec<Feature>,
    pub first_pattern: usize,
}

/// Two hashes of a position.
#[derive(Clone, Copy)]
pub struct Keys {
    /// Without the patterns. It does not change if the goal's group renames the pieces.
    pub coset: u64,
    pub whole: u64,
}

impl Features {
    /// There are none if the phase's moves cannot make a position look so.
    pub fn values(&self, position: &Permutation) -> Option<Vec<Value>> {
        self.list
            .iter()
            .map(|feature| feature.space.value(&feature.renaming.then(position)))
            .collect()
    }

    /// Appends the values after a move to `next`, and returns their keys.
    #[inline]
    pub fn step(&self, values: &[Value], move_id: usize, next: &mut Vec<Value>) -> Keys {
        let first = next.len();
        next.extend(
            self.list.iter().zip(values).map(|(feature, &value)| feature.space.row(value)[move_id]),
        );
        self.keys(&next[first..])
    }

    #[inline]
    pub fn keys(&self, values: &[Value]) -> Keys {
        let mut terms =
            self.list.iter().zip(values).map(|(feature, &value)| feature.keys[value as usize]);
        let coset = terms.by_ref().take(self.first_pattern).fold(0, u64::wrapping_add);
        Keys { coset, whole: terms.fold(coset, u64::wrapping_add) }
    }
}
