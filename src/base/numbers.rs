//! Big-integer work that is long enough to need the budget.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Budget, Result};

/// The product of the integers in `range`, halved so that the factors stay of like size.
pub fn product_of_range(range: Range<u64>, budget: &Budget) -> Result<BigUint> {
    let length = range.end.saturating_sub(range.start);
    budget.spend(100 * length as usize)?;
    if length <= 16 {
        return Ok(range.map(BigUint::from).product());
    }
    let middle = range.start + length / 2;
    Ok(product_of_range(range.start..middle, budget)? * product_of_range(middle..range.end, budget)?)
}

/// Euclid's algorithm. The library's `gcd` cannot be stopped, and takes minutes at our limit.
pub fn gcd(a: &BigUint, b: &BigUint, budget: &Budget) -> Result<BigUint> {
    let (mut a, mut b) = (a.clone(), b.clone());
    while !b.is_zero() {
        budget.spend(20 + a.bits() as usize / 8)?;
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    Ok(a)
}
