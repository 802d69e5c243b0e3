//! The parities of the families whose pieces all differ, by linear algebra modulo 2.
//!
//! 3-cycles are even, so those families must be made even in some other way. The *loose layers*, which
//! leave the core alone, can change some combinations of their parities. The core sees to the rest.

use std::ops::Range;

use crate::base::{Budget, Result};
use crate::group::{Field, RowSpace};
use crate::perm::Permutation;
use crate::search::space::alphabet::{Alphabet, Word};

pub struct Parities {
    /// The places of each family that has a parity.
    families: Vec<Range<usize>>,
    /// Loose layers whose changes of parity are independent. There are at most 64.
    basis: Vec<Word>,
    span: RowSpace,
}

impl Parities {
    pub fn new(
        families: Vec<Range<usize>>,
        loose_layers: &[Word],
        alphabet: &Alphabet,
        budget: &Budget,
    ) -> Result<Self> {
        let span = RowSpace::new(Field { prime: 2 }, families.len(), u64::BITS as usize);
        let mut parities = Self { families, basis: Vec::new(), span };
        for layer in loose_layers {
            let signs = parities.signs(&alphabet.effect(layer, budget)?);
            if parities.basis.len() < u64::BITS as usize
                && parities.span.cancelling(&signs).is_none()
            {
                parities.span.add(&signs, budget)?;
                parities.basis.push(layer.clone());
            }
        }
        Ok(parities)
    }

    fn signs(&self, effect: &Permutation) -> Vec<u32> {
        let is_odd = |places: &Range<usize>| !effect.on_range(places.clone()).is_even();
        self.families.iter().map(|places| is_odd(places).into()).collect()
    }

    /// What `effect` does to the combinations of parities that no loose layer changes: 1 for odd.
    pub fn beyond_reach(&self, effect: &Permutation) -> Vec<u32> {
        let rest = self.span.reduced(self.signs(effect));
        self.span.free_columns().into_iter().map(|column| rest[column]).collect()
    }

    /// A bit for each layer of the basis that it takes to make `effect` even, if they can.
    pub fn of(&self, effect: &Permutation) -> Option<u64> {
        let coefficients = self.span.cancelling(&self.signs(effect))?;
        Some(coefficients.iter().rev().fold(0, |bits, &bit| bits << 1 | u64::from(bit)))
    }

    /// The layers that those bits stand for.
    pub fn layers(&self, bits: u64) -> impl Iterator<Item = &Word> {
        self.basis
            .iter()
            .enumerate()
            .filter(move |(bit, _)| bits >> bit & 1 == 1)
            .map(|(_, layer)| layer)
    }
}
