//! The moves of an exhaustive search: which may follow which, and what the symmetries make of them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::problem::Problem;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::puzzle::Metric;
use crate::search::alphabet::{Alphabet, Turn, Word};
use crate::search::table::charged_moves;

/// Repeats of one move are counted up to here. Past it, a few words too many are tried.
const LONGEST_RUN: i64 = 64;

pub struct Moves {
    pub turns: Vec<Turn>,
    pub effects: Vec<Permutation>,
    /// By state, each move that may come next with the state after it. A word starts in state 0.
    /// No word that merges turns, or that differs only in the order of commuting ones, is tried.
    pub followers: Vec<Vec<(u16, u32)>>,
    pub is_two_way: bool,
    /// Those that keep the moves and the goals. The identity is the first.
    pub symmetries: IndexSet<Permutation, FxBuildHasher>,
    /// By symmetry and move, the move's conjugate.
    pub renamed: Vec<u16>,
}

impl Moves {
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self> {
        let alphabet = &problem.alphabet;
        let (turns, effects): (Vec<_>, Vec<_>) =
            charged_moves(&alphabet.generators, &[], alphabet.metric, budget)?.into_iter().unzip();
        let numbers = FxHashMap::from_iter(effects.iter().zip(0u16..));
        let (mut symmetries, mut renamed) = (IndexSet::default(), Vec::new());
        for symmetry in problem.fitting_symmetries(budget)? {
            budget.spend(8 * effects.len() * alphabet.degree)?;
            let images = effects.iter().map(|own| numbers.get(&own.conjugated(&symmetry)).copied());
            if let Some(images) = images.collect::<Option<Vec<_>>>() {
                symmetries.insert(symmetry);
                renamed.extend(images);
            }
        }
        let is_two_way = effects.iter().all(|own| numbers.contains_key(&own.inverse()));
        let followers = followers(alphabet, &turns, budget)?;
        Ok(Self { turns, effects, followers, is_two_way, symmetries, renamed })
    }

    pub fn count(&self) -> usize {
        self.turns.len()
    }

    /// Repeats of a move are joined.
    pub fn word(&self, path: &[u16]) -> Word {
        let turn = |run: &[u16]| {
            let turn = self.turns[usize::from(run[0])];
            Turn { power: turn.power * run.len() as i64, ..turn }
        };
        path.chunk_by(|a, b| a == b).map(turn).collect()
    }

    pub fn after(&self, start: &Permutation, path: &[u16]) -> Permutation {
        let mut position = start.clone();
        path.iter().for_each(|&step| position.append(&self.effects[usize::from(step)]));
        position
    }
}

fn followers(alphabet: &Alphabet, turns: &[Turn], budget: &Budget) -> Result<Vec<Vec<(u16, u32)>>> {
    let longest = |turn: Turn| match (alphabet.metric, alphabet.orders[turn.generator]) {
        (Metric::Htm, _) => 1,
        (Metric::Forward, order) => order - 1,
        (_, order) if turn.power > 0 => order / 2,
        (_, order) => (order - 1) / 2,
    };
    // A state is the last generator, and if that move may be repeated, the move and its run so far.
    let mut states =
        IndexSet::<Option<(usize, Option<(u16, i64)>)>, FxBuildHasher>::from_iter([None]);
    let mut followers = Vec::new();
    while let Some(&state) = states.get_index(followers.len()) {
        budget.allocate::<[u64; 4]>(turns.len())?;
        let next = |(step, &turn): (u16, &Turn)| {
            let run = match state {
                Some((_, Some((own, run)))) if own == step => (run + 1).min(LONGEST_RUN),
                Some((last, _))
                    if last >= turn.generator && alphabet.commute(last, turn.generator) =>
                {
                    return None;
                }
                _ => 1,
            };
            let state = (turn.generator, (run < longest(turn)).then_some((step, run)));
            Some((step, states.insert_full(Some(state)).0 as u32))
        };
        followers.push((0..).zip(turns).filter_map(next).collect());
    }
    Ok(followers)
}
