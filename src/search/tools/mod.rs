//! Maneuvers that move few pieces: finding them, and solving with them as a person would.

mod commutators;
mod family;
mod finder;
mod kit;
mod outline;

pub use commutators::commutators;
pub use finder::algorithms;
pub use kit::{Explanation, Kit, Purpose};

use super::alphabet::{Alphabet, Word};
use crate::perm::{Permutation, Point};

/// A word that keeps its brackets.
#[derive(Clone, Debug)]
pub enum Formula {
    Word(Word),
    /// The user's tool of this number.
    Given(usize),
    Power(Box<Self>, i64),
    Commutator(Box<[Self; 2]>),
    /// A set-up, what it sets up, and its inverse.
    Conjugate(Box<[Self; 2]>),
    Product(Box<[Self; 2]>),
}

impl Formula {
    pub fn power(self, power: i64) -> Self {
        if power == 1 { self } else { Self::Power(self.into(), power) }
    }

    pub fn set_up(self, by: Word) -> Self {
        if by.is_empty() { self } else { Self::Conjugate([Self::Word(by), self].into()) }
    }

    /// Its turns, with those merged that can be. It must hold nothing given.
    pub fn spelt(&self, alphabet: &Alphabet) -> Word {
        let both = |parts: &[Self; 2]| parts.each_ref().map(|part| part.spelt(alphabet));
        match self {
            Self::Word(word) => alphabet.joined([word]),
            Self::Given(_) => Word::new(),
            Self::Power(inner, power) => {
                let word = inner.spelt(alphabet);
                let word = if *power < 0 { alphabet.inverse(&word) } else { word };
                alphabet.joined((0..power.abs()).map(|_| &word))
            }
            Self::Commutator(parts) => {
                let [a, b] = both(parts);
                alphabet.joined([&a, &b, &alphabet.inverse(&a), &alphabet.inverse(&b)])
            }
            Self::Conjugate(parts) => {
                let [a, b] = both(parts);
                alphabet.joined([&a, &b, &alphabet.inverse(&a)])
            }
            Self::Product(parts) => alphabet.joined(both(parts)),
        }
    }
}

/// Some points, gathered into pieces that the moves keep whole.
#[derive(Clone)]
pub struct Pieces {
    pub all: Vec<Vec<Point>>,
    /// By point.
    numbers: Vec<Option<usize>>,
}

impl Pieces {
    pub fn new(all: Vec<Vec<Point>>, degree: usize) -> Self {
        let mut numbers = vec![None; degree];
        for (number, piece) in all.iter().enumerate() {
            piece.iter().for_each(|&point| numbers[point as usize] = Some(number));
        }
        Self { all, numbers }
    }

    pub fn number(&self, point: Point) -> Option<usize> {
        self.numbers.get(point as usize).copied().flatten()
    }

    /// The pieces that `effect` moves or twists.
    #[inline]
    fn moved<'a>(&'a self, effect: &'a Permutation) -> impl Iterator<Item = usize> + 'a {
        (0..self.all.len())
            .filter(|&at| self.all[at].iter().any(|&point| effect.image(point) != point))
    }

    /// The numbers of the pieces, gathered into those that can take each other's places.
    fn families(&self, generators: &[Permutation]) -> Vec<Vec<usize>> {
        let mut classes = crate::perm::Classes::new(self.all.len());
        for (at, piece) in (0..).zip(&self.all) {
            for other in generators.iter().filter_map(|own| self.number(own.image(piece[0]))) {
                classes.join(at, other as Point);
            }
        }
        let families = classes.gather(Vec::from_iter(0..self.all.len() as Point));
        families
            .into_iter()
            .map(|family| family.into_iter().map(|at| at as usize).collect())
            .collect()
    }
}
