//! A *feature* is a small part of a position, such as where the two wings of one edge are.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_64;

use super::scores::{ScoreRow, score_rows, scores};
use super::space::{Space, Value};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::solve::thresholds::JOINT_DISCOUNT;

/// The most moves of a phase. A row of so many bytes is added up in a few instructions.
pub const MAX_MOVES: usize = 48;

pub struct Feature {
    space: Arc<Space>,
    /// It takes the cells of the space to those of this feature.
    renaming: Permutation,
    solved: Value,
    /// By value.
    scores: Vec<u8>,
    rows: Vec<ScoreRow>,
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
        let solved = space.value(&renaming).unwrap_or(0);
        let scores = scores(&space, solved, goal_moves, budget)?;
        let (is_idle, rows) = (scores.iter().all(|&score| score == 0), score_rows(&space, &scores));
        Ok(Self { space, renaming, solved, scores, rows, keys, is_idle })
    }
}

/// Scores two features together. Two pieces that belong side by side are nearer home once they are joined.
pub struct Joint {
    /// Their places among the features.
    features: [usize; 2],
    /// The number of values of the second.
    stride: usize,
    rows: Vec<ScoreRow>,
}

impl Joint {
    pub fn new(
        list: &[Feature],
        features: [usize; 2],
        goal_moves: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let [first, second] = features.map(|number| &list[number]);
        let (space, stride) = (first.space.product(&second.space), second.space.size());
        let mut scores =
            scores(&space, first.solved * stride as Value + second.solved, goal_moves, budget)?;
        // Each feature is in many joints, and its own score would count in every one. So a share of that is taken out.
        for (value, score) in scores.iter_mut().enumerate() {
            let apart =
                f32::from(first.scores[value / stride]) + f32::from(second.scores[value % stride]);
            *score = (f32::from(*score) - JOINT_DISCOUNT * apart) as u8;
        }
        Ok(Self { features, stride, rows: score_rows(&space, &scores) })
    }
}

/// The features of a phase. A position is known by a value of each.
pub struct Features {
    /// The *patterns* come last. A pattern says where one colour is, if the goal allows it in several ways but
    /// not in all.
    pub list: Vec<Feature>,
    pub first_pattern: usize,
    pub joints: Vec<Joint>,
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

    /// By move, the sum of all scores after it.
    #[inline]
    pub fn scores_after(&self, values: &[Value]) -> [u16; MAX_MOVES] {
        let mut sums = [0u16; MAX_MOVES];
        let mut add = |row: &ScoreRow| {
            for move_id in 0..MAX_MOVES {
                sums[move_id] = sums[move_id].wrapping_add(row[move_id].into());
            }
        };
        for (feature, &value) in self.list.iter().zip(values) {
            add(&feature.rows[value as usize]);
        }
        for &Joint { features: [first, second], stride, ref rows } in &self.joints {
            add(&rows[values[first] as usize * stride + values[second] as usize]);
        }
        sums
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
