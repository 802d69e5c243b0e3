//! Symmetric and alternating groups, which are too large to build a chain for but need none.

use num_bigint::BigUint;
use rand::Rng;
use rand::seq::SliceRandom;

use super::Group;
use super::mixer::Mixer;
use crate::base::numbers::factorial;
use crate::base::primes::is_prime;
use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};

/// Below this many points a chain is quicker than the search for a witness.
const LEAST_DEGREE: usize = 65;

/// All permutations of some points, or all even ones.
#[derive(Debug)]
pub struct Giant {
    /// Ascending.
    points: Vec<Point>,
    only_even: bool,
}

impl Giant {
    /// Proves that `group` is a giant, or gives up.
    ///
    /// The proof is Jordan's theorem: a transitive group on n points that has an element with a
    /// cycle of prime length p, where n/2 < p < n - 2, contains the alternating group.
    pub fn recognise(group: &Group, budget: &Budget) -> Result<Option<Self>> {
        if group.width() < LEAST_DEGREE || group.generators.len() < 2 {
            return Ok(None);
        }
        let Ok([points]) = <[_; 1]>::try_from(group.orbits()) else { return Ok(None) };
        let n = points.len();
        if n < LEAST_DEGREE {
            return Ok(None);
        }
        let is_witness =
            |length: usize| n / 2 < length && length < n - 2 && is_prime(length as u64);

        // About one element of a giant in log2(n) is a witness.
        let pool = group.generators.len().max(8);
        let mut mixer = Mixer::new(&group.generators, pool, budget)?;
        for _ in 0..(32 + 2 * pool) * n.ilog2() as usize {
            budget.spend(8 * group.width())?;
            if mixer
                .advance(1, budget)?
                .cycle_type()
                .first()
                .is_some_and(|&longest| is_witness(longest))
            {
                let only_even = group.generators.iter().all(Permutation::is_even);
                return Ok(Some(Self { points, only_even }));
            }
        }
        Ok(None)
    }

    pub fn order(&self, budget: &Budget) -> Result<BigUint> {
        let all = factorial(self.points.len() as u32, budget)?;
        Ok(if self.only_even && self.points.len() > 1 { all / 2u32 } else { all })
    }

    pub fn contains(&self, permutation: &Permutation) -> bool {
        permutation.moved().all(|point| self.points.binary_search(&point).is_ok())
            && (!self.only_even || permutation.is_even())
    }

    pub fn generators(&self) -> Vec<Permutation> {
        let (points, short) = (&self.points, if self.only_even { 3 } else { 2 });
        if points.len() < short {
            return Vec::new();
        }
        // A cycle is even when its length is odd.
        let skipped = usize::from(self.only_even && points.len().is_multiple_of(2));
        let cycles = [&points[..short], &points[skipped..]];
        let mut generators = cycles.map(|cycle| Permutation::from_cycles(&[cycle])).to_vec();
        generators.dedup();
        generators
    }

    pub fn random(&self, rng: &mut impl Rng) -> Permutation {
        let mut shuffled = self.points.clone();
        shuffled.shuffle(rng);
        let mut images: Vec<Point> = (0..self.points.last().map_or(0, |last| last + 1)).collect();
        self.points.iter().zip(shuffled).for_each(|(&from, to)| images[from as usize] = to);
        let mut element = Permutation::from_valid_images(images);
        if self.only_even && !element.is_even() {
            element.append(&Permutation::from_cycles(&[&self.points[..2]]));
        }
        element
    }

    /// The stabiliser of `fixed`, which is ascending.
    pub fn without(&self, fixed: &[Point]) -> Self {
        let mut points = self.points.clone();
        points.retain(|point| fixed.binary_search(point).is_err());
        Self { points, only_even: self.only_even }
    }

    pub fn even_part(&self) -> Self {
        Self { points: self.points.clone(), only_even: true }
    }
}
