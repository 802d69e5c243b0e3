//! A family of puzzles of any size, with commuting moves and symmetries.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::base::Budget;
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::puzzle::Metric;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;
use crate::search::space::Alphabet;

/// A ring of points. At each of some `places`, which are `stride` apart, a move cycles the next `length` points.
pub fn ring(
    places: Point,
    stride: Point,
    length: Point,
    metric: Metric,
    budget: &Budget,
) -> CosetProblem {
    let degree = places * stride;
    let turned =
        |by: Point| Permutation::from_fn(degree as usize, |point| (point + by * stride) % degree);
    let cycle = Permutation::from_fn(length as usize, |point| (point + 1) % length);
    let symmetries = Vec::from_iter((0..places).map(turned));
    let generators = Vec::from_iter(symmetries.iter().map(|symmetry| cycle.conjugated(symmetry)));
    let alphabet = Alphabet::new(&generators, metric, degree as usize, budget).unwrap();
    let goals = vec![Permutation::identity()];
    CosetProblem::new(alphabet, Group::new(generators), Group::trivial(), goals, symmetries, budget)
        .unwrap()
}

pub fn scrambled(moves: &SearchMoves, length: usize, rng: &mut impl Rng) -> Permutation {
    (0..length).fold(Permutation::identity(), |product, _| {
        product.then(moves.effects.choose(rng).unwrap())
    })
}
