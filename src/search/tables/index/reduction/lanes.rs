//! Finding a subgroup of the row group that fits in a word, and that the symmetries normalise.
//!
//! The conjugates of one element generate such a subgroup if they generate few enough elements. The small
//! subgroups that are found so are then joined greedily.

use indexmap::IndexMap;

use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::tables::index::{Level, MAX_LANES};

/// The most classes of elements that are tried.
const MOST_TRIED: usize = 2_000;
/// The most small subgroups that are kept, and how many of the largest the joining starts from.
const MOST_KEPT: usize = 100;
const MOST_STARTS: usize = 8;

/// A subgroup of at most [`MAX_LANES`] elements, each given by its digit.
#[derive(Clone)]
struct Subgroup {
    elements: Vec<u64>,
    generators: Vec<u64>,
}

impl Subgroup {
    /// The subgroup that this and `more` generate, unless that is too large.
    fn joined(mut self, more: &[u64], group: &Level) -> Option<Self> {
        for &generator in more {
            if self.elements.contains(&generator) {
                continue;
            }
            self.generators.push(generator);
            let mut next = 0;
            while let Some(&element) = self.elements.get(next) {
                for &generator in &self.generators {
                    let product =
                        group.digit_of(&group.rep(element).then(&group.rep(generator)))?;
                    if !self.elements.contains(&product) {
                        self.elements.push(product);
                    }
                }
                if self.elements.len() > MAX_LANES {
                    return None;
                }
                next += 1;
            }
        }
        Some(self)
    }
}

/// Generators of a large such subgroup. `group` numbers all the elements of the row group.
pub fn invariant_lanes(
    group: &Level,
    symmetries: &[Permutation],
    budget: &Budget,
) -> Result<Vec<Permutation>> {
    let trivial = Subgroup { elements: vec![0], generators: Vec::new() };
    let inverses = Vec::from_iter(symmetries.iter().map(Permutation::inverse));
    let (mut is_tried, mut tried) = (vec![false; group.size() as usize], 0);
    let mut small = IndexMap::new();
    for element in 1..group.size() {
        if is_tried[element as usize] || tried == MOST_TRIED || small.len() == MOST_KEPT {
            continue;
        }
        budget.spend(10_000)?;
        let conjugate = |(symmetry, inverse): (&Permutation, &Permutation)| {
            group.digit_of(&inverse.then(&group.rep(element)).then(symmetry))
        };
        let conjugates = Vec::from_iter(symmetries.iter().zip(&inverses).filter_map(conjugate));
        conjugates.iter().for_each(|&conjugate| is_tried[conjugate as usize] = true);
        tried += 1;
        if let Some(mut subgroup) = trivial.clone().joined(&conjugates, group) {
            subgroup.elements.sort_unstable();
            small.insert(subgroup.elements.clone(), subgroup);
        }
    }
    small.sort_by_cached_key(|elements, _| !elements.len());
    let grown = |start: &Subgroup| {
        small.values().fold(start.clone(), |subgroup, other| {
            subgroup.clone().joined(&other.generators, group).unwrap_or(subgroup)
        })
    };
    let largest =
        small.values().take(MOST_STARTS).map(grown).max_by_key(|found| found.elements.len());
    let generators = largest.unwrap_or(trivial).generators;
    Ok(generators.into_iter().map(|element| group.rep(element).into_owned()).collect())
}
