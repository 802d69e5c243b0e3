//! Roughly random elements from generators alone, by product replacement.
//!
//! They only ever steer a search, so no answer depends on how random they are.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};

pub struct Mixer {
    pool: Vec<Permutation>,
    element: Permutation,
    rng: Xoshiro256PlusPlus,
}

impl Mixer {
    /// There must be a generator. The same generators always give the same elements.
    pub fn new(generators: &[Permutation], least_pool: usize, budget: &Budget) -> Result<Self> {
        let size = generators.len().max(least_pool).max(2);
        let width = generators.iter().map(Permutation::width).max().unwrap_or(0);
        budget.allocate::<Point>(size * width)?;
        let pool = generators.iter().cycle().take(size).map(|g| g.with_width(width)).collect();
        Ok(Self { pool, element: generators[0].clone(), rng: Xoshiro256PlusPlus::seed_from_u64(0) })
    }

    /// Takes `steps` steps, each of two products, and gives the element reached.
    pub fn advance(&mut self, steps: usize, budget: &Budget) -> Result<&Permutation> {
        let size = self.pool.len();
        for _ in 0..steps {
            budget.spend(self.element.width())?;
            let replaced = self.rng.random_range(0..size);
            let factor = (replaced + self.rng.random_range(1..size)) % size;
            if let Ok([replaced, factor]) = self.pool.get_disjoint_mut([replaced, factor]) {
                replaced.append(factor);
                self.element.append(replaced);
            }
        }
        Ok(&self.element)
    }
}
