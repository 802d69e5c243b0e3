//! A meet-in-the-middle table of all short words: on the cube, those of up to 4 moves.
//!
//! It solves an easy position outright, as one short word followed by another. It also shortens the
//! solutions of the other methods, by peephole optimisation.

use rustc_hash::FxHashMap;

use super::coset_problem::CosetProblem;
use super::thresholds::{SHORT_WORD_PROBES, SHORT_WORDS, SHORTENING_MAX_TURNS, SHORTENING_WINDOW};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::space::alphabet::{Alphabet, Ball, Word};
use crate::search::space::coset_hash::{CosetHash, orbit_cells};

pub struct ShortWords {
    ball: Ball,
    /// It hashes where the target's orbits go. That may confuse cosets, so each match is tested.
    hasher: CosetHash,
    /// By the hash of a position, the index in the ball of a word that solves it.
    finishers: FxHashMap<u64, usize>,
}

impl ShortWords {
    pub fn new(problem: &CosetProblem, budget: &Budget) -> Result<Self> {
        let alphabet = &problem.alphabet;
        let ball = alphabet.ball(alphabet.scaled(SHORT_WORDS), budget)?;
        let hasher =
            CosetHash::of_cells(&orbit_cells(&problem.target, alphabet.degree), alphabet.degree);
        let mut finishers = FxHashMap::default();
        let words_per_goal = alphabet.scaled(2 * SHORT_WORDS).div_ceil(problem.goals.len());
        for (index, effect) in ball.keys().enumerate().take(words_per_goal) {
            let inverse = effect.inverse();
            for goal in &problem.goals {
                budget.spend(2 * hasher.nanoseconds())?;
                finishers.entry(hasher.of(&goal.then(&inverse))).or_insert(index);
            }
        }
        Ok(Self { ball, hasher, finishers })
    }

    /// A short word that solves `position`, if the table has one.
    fn finisher(
        &self,
        problem: &CosetProblem,
        position: &Permutation,
        budget: &Budget,
    ) -> Result<Option<&Word>> {
        budget.spend(2 * self.hasher.nanoseconds())?;
        let Some(&index) = self.finishers.get(&self.hasher.of(position)) else { return Ok(None) };
        let (effect, word) = (&self.ball.keys()[index], &self.ball[index]);
        Ok(problem.is_solved(&position.then(effect), budget)?.then_some(word))
    }

    /// The greatest cost of a solution that [`Self::solve`] may find.
    pub fn reach(&self, alphabet: &Alphabet) -> u64 {
        let cost = |count: usize| alphabet.cost(&self.ball[count.clamp(1, self.ball.len()) - 1]);
        cost(alphabet.scaled(SHORT_WORD_PROBES)) + cost(self.ball.len())
    }

    /// A solution of two short words, if there is one.
    pub fn solve(
        &self,
        problem: &CosetProblem,
        start: &Permutation,
        budget: &Budget,
    ) -> Result<Option<Word>> {
        let (alphabet, mut best) = (&problem.alphabet, None::<Word>);
        for (effect, word) in self.ball.iter().take(alphabet.scaled(SHORT_WORD_PROBES)) {
            if best.as_ref().is_some_and(|best| alphabet.cost(best) <= alphabet.cost(word)) {
                break;
            }
            let found = self.finisher(problem, &start.then(effect), budget)?;
            let found = found.map(|finisher| alphabet.joined([word, finisher]));
            best = best.into_iter().chain(found).min_by_key(|word| alphabet.cost(word));
        }
        Ok(best)
    }

    /// Replaces stretches of a solution, and its end, by cheaper words that do the same.
    pub fn shorten(
        &self,
        problem: &CosetProblem,
        start: &Permutation,
        word: Word,
        budget: &Budget,
    ) -> Result<Word> {
        let alphabet = &problem.alphabet;
        if word.len() > alphabet.scaled(SHORTENING_MAX_TURNS) {
            return Ok(word);
        }
        let effects = Vec::from_iter(word.iter().map(|&turn| alphabet.effect_of(turn)));
        // `shortened` does what `word[..next]` does, and leads to `position`.
        let (mut shortened, mut next) = (Word::new(), 0);
        let (mut position, mut cost_left) = (start.clone(), alphabet.cost(&word));
        while next < word.len() {
            let finisher = self.finisher(problem, &position, budget)?;
            if let Some(finisher) = finisher.filter(|word| alphabet.cost(word) < cost_left) {
                alphabet.extend(&mut shortened, finisher);
                break;
            }
            budget.spend(SHORTENING_WINDOW * 4 * alphabet.degree)?;
            let mut effect = alphabet.identity();
            let (mut best_gain, mut best_end, mut replacement) = (0, next + 1, &word[next..=next]);
            for end in next + 1..=word.len().min(next + SHORTENING_WINDOW) {
                effect.append(&effects[end - 1]);
                let Some(other) = self.ball.get(&effect) else { continue };
                let gain = alphabet.cost(&word[next..end]).saturating_sub(alphabet.cost(other));
                if gain > best_gain {
                    (best_gain, best_end, replacement) = (gain, end, other);
                }
            }
            alphabet.extend(&mut shortened, replacement);
            effects[next..best_end].iter().for_each(|effect| position.append(effect));
            (cost_left, next) = (cost_left - alphabet.cost(&word[next..best_end]), best_end);
        }
        Ok(shortened)
    }
}
