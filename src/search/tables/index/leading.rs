//! The leading coordinate of an index, gathered into classes under some symmetries.
//!
//! The coordinate is the coset of a subgroup that the symmetries normalise, so they permute its values.
//! A table keeps the rows of one value in each class. Any other position is looked up as its conjugate
//! by the symmetry that takes its value there. Kociemba calls this a sym-coordinate.
//!
//! A value that some symmetries fix has all its rows kept, although those symmetries relate them. Such
//! values are rare, and are why a table is a little larger than the ideal.

use indexmap::IndexMap;

use super::level::{Level, representative, sift_through, size_of_all};
use crate::base::{Budget, Result};
use crate::perm::Permutation;

/// These make an [`Entry`] fit in 32 bits.
pub const MAX_SYMMETRIES: usize = 1 << 8;
pub const MAX_VALUES: u64 = (1 << 24) - 1;

pub struct Leading {
    levels: Vec<Level>,
    /// The identity is first.
    pub symmetries: Vec<Permutation>,
    /// The inverse of each symmetry.
    pub inverses: Vec<Permutation>,
    /// By value.
    entries: Vec<Entry>,
    classes: Vec<Class>,
}

/// The number of a value's class, and that of a symmetry that takes it to the value that is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(u32);

struct Class {
    /// The value that is kept, which is the least.
    value: u32,
    /// How many values it has.
    size: u32,
}

impl Entry {
    const UNSET: Self = Self(u32::MAX);

    fn new(class: usize, symmetry: usize) -> Self {
        Self((class * MAX_SYMMETRIES + symmetry) as u32)
    }

    #[inline]
    pub fn class(self) -> u64 {
        u64::from(self.0) / MAX_SYMMETRIES as u64
    }

    #[inline]
    pub fn symmetry(self) -> usize {
        self.0 as usize % MAX_SYMMETRIES
    }
}

impl Leading {
    /// The memory that the classes of so many values take, at most.
    pub fn bytes(values: u64, classes: u64) -> usize {
        (4 * values + 16 * classes) as usize
    }

    pub fn new(levels: Vec<Level>, symmetries: &[Permutation], budget: &Budget) -> Result<Self> {
        let values = size_of_all(&levels) as usize;
        budget.allocate::<Entry>(values)?;
        let mut leading = Self {
            levels,
            symmetries: symmetries.to_vec(),
            inverses: symmetries.iter().map(Permutation::inverse).collect(),
            entries: vec![Entry::UNSET; values],
            classes: Vec::new(),
        };
        for value in 0..values {
            if leading.entries[value] != Entry::UNSET {
                continue;
            }
            budget.spend(100 * symmetries.len())?;
            let (rep, mut size) = (representative(&leading.levels, value as u64), 0);
            for (number, symmetry) in symmetries.iter().enumerate() {
                let preimage = symmetry.then(&rep).then(&leading.inverses[number]);
                let preimage = leading.value(preimage).unwrap_or(value);
                if leading.entries[preimage] == Entry::UNSET {
                    leading.entries[preimage] = Entry::new(leading.classes.len(), number);
                    size += 1;
                }
            }
            budget.push(&mut leading.classes, Class { value: value as u32, size })?;
        }
        Ok(leading)
    }

    pub fn class_count(&self) -> u64 {
        self.classes.len() as u64
    }

    /// How many values are in `class`, and so how many positions each of its stored ones stands for.
    #[inline]
    pub fn class_size(&self, class: u64) -> u64 {
        self.classes[class as usize].size.into()
    }

    /// A position with the value that is kept for `class`.
    pub fn representative(&self, class: u64) -> Permutation {
        representative(&self.levels, self.classes[class as usize].value.into())
    }

    #[inline]
    fn value(&self, mut position: Permutation) -> Option<usize> {
        sift_through(&self.levels, 0, &mut position).map(|value| value as usize)
    }

    #[inline]
    pub fn entry(&self, position: &Permutation) -> Option<Entry> {
        Some(self.entries[self.value(position.clone())?])
    }

    /// The conjugate of `position` by the symmetry of this number.
    #[inline]
    pub fn conjugate(&self, position: &Permutation, symmetry: usize) -> Permutation {
        self.inverses[symmetry].then(position).then(&self.symmetries[symmetry])
    }

    /// If `symmetry` takes `position` to the value that is kept for `class`, this is what is left of
    /// the conjugate once that value's representative is divided out.
    #[inline]
    pub fn residue(
        &self,
        position: &Permutation,
        symmetry: usize,
        class: u64,
    ) -> Option<Permutation> {
        let mut residue = self.conjugate(position, symmetry);
        let value = sift_through(&self.levels, 0, &mut residue)?;
        (value == u64::from(self.classes[class as usize].value)).then_some(residue)
    }

    /// The numbers of some symmetries that take the value kept for `class` to each of its values once.
    pub fn transversal(&self, class: u64) -> Vec<usize> {
        let all = 0..self.symmetries.len();
        if self.class_size(class) == all.len() as u64 {
            return all.collect();
        }
        let rep = self.representative(class);
        let by_image = all.map(|symmetry| (self.value(self.conjugate(&rep, symmetry)), symmetry));
        IndexMap::<_, _>::from_iter(by_image).into_values().collect()
    }
}
