//! The shortest solution of a position so far, which is what a stopped search leaves.

use super::coset_problem::CosetProblem;
use super::short_words::ShortWords;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::space::alphabet::Word;

pub struct Best<'a> {
    pub problem: &'a CosetProblem,
    pub start: &'a Permutation,
    pub short_words: &'a ShortWords,
    pub word: &'a mut Option<Word>,
}

impl Best<'_> {
    pub fn cost(&self) -> Option<u64> {
        self.word.as_ref().map(|word| self.problem.alphabet.cost(word))
    }

    /// Shortens a solution, and keeps it if it is then the best. Each is shortened before it is compared, so
    /// that one more solution on offer can never make the result longer.
    pub fn offer(&mut self, solution: Word, budget: &Budget) -> Result<()> {
        self.keep_if_best(solution.clone());
        self.keep_if_best(self.short_words.shorten(self.problem, self.start, solution, budget)?);
        Ok(())
    }

    fn keep_if_best(&mut self, solution: Word) {
        if self.cost().is_none_or(|best| self.problem.alphabet.cost(&solution) < best) {
            *self.word = Some(solution);
        }
    }
}
