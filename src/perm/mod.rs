//! Permutations, and the vector kernels that multiply them.

mod cycles;
pub mod kernel;
mod permutation;
mod serialization;
mod union_find;

pub use cycles::product_of_prime_powers;
pub use permutation::{Permutation, Point};
pub use union_find::UnionFind;
