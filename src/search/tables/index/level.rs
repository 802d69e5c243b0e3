//! One digit of an index: a numbering of the cosets of a subgroup in the group above it.
//!
//! It is like a level of a stabiliser chain, but the subgroup stabilises some sets of points, and
//! not just one base point.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Stage;
use super::subsets::Subsets;
use crate::base::{Budget, Result, bail};
use crate::perm::{Permutation, Point};

pub struct Level {
    /// The base points, whose images determine the coset.
    pub base: Vec<Point>,
    numbering: Numbering,
}

enum Numbering {
    /// The cosets are numbered in the order that the generators reach them, breadth first. Stored
    /// tables rely on that order.
    Listed(Transversal),
    Subsets(Subsets),
}

/// A representative of each coset, and a hash table to find its number.
///
/// A coset's key is the sum, over the base points, of a factor times the weight of the point's
/// image. The keys are known to differ, since they are counted.
struct Transversal {
    /// By base point. The points of one set have the same factor, so their order does not matter.
    factors: Vec<u64>,
    /// By point.
    weights: Vec<u64>,
    /// By key, the coset's number.
    digits: FxHashMap<u64, u32>,
    /// Where there is just one base point: by its image, the coset's number. This avoids hashing.
    digit_by_image: Vec<Option<u32>>,
    /// A representative of each coset.
    reps: Vec<Permutation>,
    /// The inverse of each representative.
    inverses: Vec<Permutation>,
}

/// Sifts `element` through `levels`, and returns the mixed-radix number whose leading part is
/// `prefix` and whose other digits are the element's.
#[inline]
pub fn sift_through(levels: &[Level], prefix: u64, element: &mut Permutation) -> Option<u64> {
    levels
        .iter()
        .try_fold(prefix, |number, level| Some(number * level.size() + level.sift(element)?))
}

/// The product of the representatives whose digits in `levels` end `number`.
#[inline]
pub fn representative(levels: &[Level], mut number: u64) -> Permutation {
    let mut product = Permutation::identity();
    for level in levels.iter().rev() {
        product.append(&level.rep(number % level.size()));
        number /= level.size();
    }
    product
}

/// How many numbers the digits of `levels` make.
pub fn size_of_all(levels: &[Level]) -> u64 {
    levels.iter().map(Level::size).product()
}

impl Level {
    pub fn new(stage: &Stage, degree: usize, budget: &Budget) -> Result<Self> {
        let base = stage.sets.concat();
        let places = stage.every_subset_of.as_ref();
        if let Some(subsets) = places.and_then(|places| Subsets::new(&base, places, degree)) {
            return Ok(Self { base, numbering: Numbering::Subsets(subsets) });
        }
        Self::above(stage, &[Permutation::identity()], degree, budget)
    }

    /// The level for a subgroup that is no stabiliser. It is the stabiliser of the stage's sets,
    /// followed by any of `subgroup`.
    pub fn above(
        stage: &Stage,
        subgroup: &[Permutation],
        degree: usize,
        budget: &Budget,
    ) -> Result<Self> {
        budget.reserve(stage.bytes(degree))?;
        for seed in 0..4 {
            let listed = Transversal::new(stage, subgroup, degree, seed, budget)?;
            let keys = stage.size * subgroup.len() as u64;
            if listed.reps.len() as u64 == stage.size && listed.digits.len() as u64 == keys {
                return Ok(Self {
                    base: stage.sets.concat(),
                    numbering: Numbering::Listed(listed),
                });
            }
        }
        bail!("this table's positions cannot be numbered as it says")
    }

    /// The number of cosets.
    #[inline]
    pub fn size(&self) -> u64 {
        match &self.numbering {
            Numbering::Listed(listed) => listed.reps.len() as u64,
            Numbering::Subsets(subsets) => subsets.count(),
        }
    }

    /// The number of the coset that takes the base points to `images`.
    #[inline]
    pub fn digit(&self, mut images: impl Iterator<Item = Point>) -> Option<u64> {
        match &self.numbering {
            Numbering::Listed(listed) if self.base.len() == 1 => {
                listed.digit_by_image[images.next()? as usize].map(u64::from)
            }
            Numbering::Listed(listed) => Some((*listed.digits.get(&listed.key(images))?).into()),
            Numbering::Subsets(subsets) => subsets.number(images),
        }
    }

    /// The number of the coset of `element`.
    #[inline]
    pub fn digit_of(&self, element: &Permutation) -> Option<u64> {
        self.digit(self.base.iter().map(|&point| element.image(point)))
    }

    /// A representative of the coset. For subsets it may lie outside the group, but it gives the
    /// same state as one within.
    #[inline]
    pub fn rep(&self, digit: u64) -> Cow<'_, Permutation> {
        match &self.numbering {
            Numbering::Listed(listed) => Cow::Borrowed(&listed.reps[digit as usize]),
            Numbering::Subsets(subsets) => Cow::Owned(subsets.permutation(digit)),
        }
    }

    /// The inverse of [`Level::rep`].
    #[inline]
    pub fn inverse_rep(&self, digit: u64) -> Cow<'_, Permutation> {
        match &self.numbering {
            Numbering::Listed(listed) => Cow::Borrowed(&listed.inverses[digit as usize]),
            Numbering::Subsets(subsets) => Cow::Owned(subsets.permutation(digit).inverse()),
        }
    }

    /// Returns the digit of `element`, and divides it by that coset's representative, which leaves
    /// it in the subgroup.
    #[inline]
    pub fn sift(&self, element: &mut Permutation) -> Option<u64> {
        let digit = self.digit_of(element)?;
        element.append(&self.inverse_rep(digit));
        Some(digit)
    }
}

impl Transversal {
    /// Lists the cosets by the orbit algorithm. Each has a key for each element of `subgroup`. It finds
    /// too few keys if two collide under this seed.
    fn new(
        stage: &Stage,
        subgroup: &[Permutation],
        degree: usize,
        seed: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let base = stage.sets.concat();
        let pseudorandom = |number: usize| xxh3_64_with_seed(&number.to_le_bytes(), seed);
        let factors = stage.sets.iter().enumerate();
        let factors =
            factors.flat_map(|(set, points)| points.iter().map(move |_| pseudorandom(!set) | 1));
        let identity = Permutation::from_fn(degree, |point| point);
        let mut listed = Self {
            factors: factors.collect(),
            weights: (0..degree).map(pseudorandom).collect(),
            digits: FxHashMap::default(),
            digit_by_image: vec![None; if base.len() == 1 { degree } else { 0 }],
            reps: Vec::new(),
            inverses: Vec::new(),
        };
        listed.add(identity, subgroup, &base);
        let mut next = 0;
        while next < listed.reps.len() && (listed.reps.len() as u64) < stage.size {
            for generator in &stage.generators {
                budget.spend(20 + 4 * base.len())?;
                let images =
                    base.iter().map(|&point| generator.image(listed.reps[next].image(point)));
                if !listed.digits.contains_key(&listed.key(images)) {
                    budget.spend(2 * degree * subgroup.len())?;
                    listed.add(listed.reps[next].then(generator), subgroup, &base);
                }
            }
            next += 1;
        }
        listed.inverses = listed.reps.iter().map(Permutation::inverse).collect();
        Ok(listed)
    }

    /// Gives the next number to the coset of `rep`.
    fn add(&mut self, rep: Permutation, subgroup: &[Permutation], base: &[Point]) {
        let digit = self.reps.len() as u32;
        for element in subgroup {
            let image = |&point: &Point| rep.image(element.image(point));
            self.digits.insert(self.key(base.iter().map(image)), digit);
            if let [point] = base {
                self.digit_by_image[image(point) as usize] = Some(digit);
            }
        }
        self.reps.push(rep);
    }

    #[inline]
    fn key(&self, images: impl Iterator<Item = Point>) -> u64 {
        let term =
            |(image, factor): (Point, &u64)| self.weights[image as usize].wrapping_mul(*factor);
        images.zip(&self.factors).map(term).fold(0, u64::wrapping_add)
    }
}
