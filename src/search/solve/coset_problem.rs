//! What every solver is given: some moves, and the cosets of a subgroup that they must reach.
//!
//! To solve the cube's corners alone, the group is the cube's, the target is the subgroup that
//! leaves the corners solved, and the one goal is the identity.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3Default;

use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::search::space::Pieces;
use crate::search::space::alphabet::{Alphabet, Turn};
use crate::search::space::colouring::BLANK;

/// A position is an element of `group`. It is solved if it is `h g`, for an element `h` of the subgroup
/// `target` and one `g` of `goals`. For the cross, `target` is all that leaves those four edges solved.
pub struct CosetProblem {
    pub alphabet: Alphabet,
    pub group: Group,
    pub target: Group,
    /// A representative of each solved coset. The identity is the first.
    pub goals: Vec<Permutation>,
    /// Candidates, which need not preserve anything. They form a group, and the identity is first.
    pub symmetries: Vec<Permutation>,
    /// By point, its colour in the first goal.
    pub colours: Vec<u32>,
    pub pieces: Pieces,
    /// The turns that are left after each phase that the puzzle declares. Each list generates a smaller group than the last.
    pub declared_phases: Vec<Vec<Turn>>,
    /// Whether the colours alone say what is solved, so that a large target needs no stabiliser
    /// chain.
    pub is_goal_by_colours: bool,
    /// The canonical representatives of the goals' cosets, apart from the first.
    goal_cosets: FxHashSet<Permutation>,
}

impl CosetProblem {
    pub fn new(
        alphabet: Alphabet,
        group: Group,
        target: Group,
        goals: Vec<Permutation>,
        symmetries: Vec<Permutation>,
        budget: &Budget,
    ) -> Result<Self> {
        let coset = |goal: &Permutation| target.canonical_in_coset(goal.clone(), budget);
        let goal_cosets = goals.iter().skip(1).map(coset).collect::<Result<_>>()?;
        let (colours, pieces) = (Vec::new(), Pieces::new(Vec::new(), 0));
        Ok(Self {
            alphabet,
            group,
            target,
            goals,
            symmetries,
            colours,
            pieces,
            declared_phases: Vec::new(),
            is_goal_by_colours: false,
            goal_cosets,
        })
    }

    pub fn is_solved(&self, position: &Permutation, budget: &Budget) -> Result<bool> {
        if self.is_goal_by_colours {
            return Ok(self.looks_solved(position));
        }
        let coset = || self.target.canonical_in_coset(position.clone(), budget);
        Ok(self.target.contains(position, budget)?
            || !self.goal_cosets.is_empty() && self.goal_cosets.contains(&coset()?))
    }

    pub fn looks_solved(&self, position: &Permutation) -> bool {
        let colour = |point: Point| self.colours[point as usize];
        position.moved().all(|point| colour(position.image(point)) == colour(point))
    }

    /// The binary logarithm of the number of positions, rounded up.
    pub fn bits(&self, budget: &Budget) -> Result<u64> {
        Ok(self.group.index(&self.target, budget)?.bits())
    }

    /// The candidate symmetries whose conjugation preserves the target and the goals.
    pub fn goal_symmetries(&self, budget: &Budget) -> Result<Vec<Permutation>> {
        let mut symmetries = Vec::new();
        'candidates: for symmetry in &self.symmetries {
            for goal in self.goals.iter() {
                if !self.is_solved(&goal.conjugated(symmetry), budget)? {
                    continue 'candidates;
                }
            }
            if Group::new(vec![symmetry.clone()]).normalises(&self.target, budget)? {
                symmetries.push(symmetry.clone());
            }
        }
        Ok(symmetries)
    }

    /// A hash of the problem as it is written. Problems with the same one share their tables.
    pub fn fingerprint(&self) -> u128 {
        let (mut hasher, alphabet) = (Xxh3Default::new(), &self.alphabet);
        hasher.update(alphabet.metric.name().as_bytes());
        for list in [&alphabet.generators, self.target.generators(), &self.goals, &self.symmetries]
        {
            hasher.update(&(list.len() as u64).to_le_bytes());
            hasher.update(&(alphabet.degree as u64).to_le_bytes());
            for element in list {
                let images = (0..alphabet.degree as Point).map(|point| element.image(point));
                images.for_each(|image| hasher.update(&image.to_le_bytes()));
            }
        }
        self.colours.iter().for_each(|&colour| hasher.update(&[u8::from(colour == BLANK)]));
        for turns in &self.declared_phases {
            let numbers = turns.iter().flat_map(|turn| [turn.generator as i64, turn.power]);
            numbers.chain([-1]).for_each(|number| hasher.update(&number.to_le_bytes()));
        }
        hasher.digest128()
    }
}
