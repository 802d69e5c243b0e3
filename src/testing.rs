//! Helpers for the unit tests.

use std::io;
use std::path::{Path, PathBuf};

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::base::{Budget, Result};
use crate::lang::{Host, Interpreter};
use crate::perm::{Permutation, Point};

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn random_permutation(degree: usize, rng: &mut impl Rng) -> Permutation {
    let mut images: Vec<Point> = (0..degree as Point).collect();
    images.shuffle(rng);
    Permutation::from_valid_images(images)
}

/// What a program prints, or else the text of its last value.
pub fn output_of(source: &str) -> String {
    struct Printed(String);

    impl Host for Printed {
        fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
            Ok((path.to_owned(), std::fs::read(path)?))
        }

        fn print(&mut self, line: &str) -> Result<()> {
            self.0 += if self.0.is_empty() { "" } else { "\n" };
            self.0 += line;
            Ok(())
        }
    }

    let (mut printed, budget) = (Printed(String::new()), Budget::default());
    let last = Interpreter::new().run("example", source, &mut printed, &budget);
    printed.0
        + &last.and_then(|value| value.text(&budget)).unwrap_or_else(|error| error.to_string())
}
