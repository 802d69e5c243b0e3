//! Helpers for the unit tests.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::perm::{Permutation, Point};

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn random_permutation(degree: usize, rng: &mut impl Rng) -> Permutation {
    let mut images: Vec<Point> = (0..degree as Point).collect();
    images.shuffle(rng);
    Permutation::from_valid_images(images)
}
