//! The stabiliser chain, built by the deterministic Schreier-Sims method.
//!
//! This is the incremental form in Knuth's "Efficient representation of perm groups" (1991): a
//! level takes a generator only when it is not yet a member there, so each level keeps few. Every
//! Schreier generator is tested, which by Schreier's lemma proves the chain complete.

use num_bigint::BigUint;
use rand::{Rng, RngExt};

use super::mixer::Mixer;
use super::transversal::Transversals;
use crate::base::{Budget, Result, deep};
use crate::perm::{Permutation, Point};

/// More generators than this are first stood in for by random elements.
const FEW_GENERATORS: usize = 8;
/// How many random elements a level starts on.
const SEEDS: usize = 3;

#[derive(Debug)]
pub struct Chain {
    /// Every permutation in the chain is stored at this width.
    width: usize,
    levels: Vec<Level>,
    transversals: Transversals,
}

/// The subgroup that fixes the base points of all earlier levels.
#[derive(Debug)]
struct Level {
    generators: Vec<Permutation>,
    /// The level's base point, then the rest of its orbit.
    orbit: Vec<Point>,
}

impl Chain {
    /// The chain of the trivial group, ready for permutations of up to `width` points.
    pub fn trivial(width: usize) -> Self {
        let width = crate::perm::kernel::width_for(width).unwrap_or(width);
        Self { width, levels: Vec::new(), transversals: Transversals::new(width) }
    }

    /// The chain whose base starts with `first_points`, which the generators' widths must cover.
    pub fn new(
        generators: &[Permutation],
        first_points: &[Point],
        budget: &Budget,
    ) -> Result<Self> {
        let mut chain = Self::trivial(generators.iter().map(Permutation::width).max().unwrap_or(0));
        first_points.iter().for_each(|&point| chain.add_level(point));
        let mut first = match generators.len() {
            ..=FEW_GENERATORS => generators.to_vec(),
            _ => chain.random_elements(generators, true, budget)?,
        };
        first.retain(|generator| !generator.is_identity());
        if !first.is_empty() {
            let first = first.iter().map(|generator| generator.with_width(chain.width)).collect();
            chain.add_generators(0, first, budget)?;
        }
        for generator in generators {
            chain.extend(generator, budget)?;
        }
        Ok(chain)
    }

    /// Adds a generator, and says whether the group grew. After a failure the chain is incomplete.
    pub fn extend(&mut self, generator: &Permutation, budget: &Budget) -> Result<bool> {
        let is_new = !self.contains(generator, budget)?;
        if is_new {
            self.add_generators(0, vec![generator.with_width(self.width)], budget)?;
        }
        Ok(is_new)
    }

    fn add_level(&mut self, base_point: Point) {
        self.levels.push(Level { generators: Vec::new(), orbit: vec![base_point] });
        self.transversals.add_level(base_point);
    }

    /// Completes the levels from `depth` on, given more generators, none of them the identity.
    fn add_generators(
        &mut self,
        depth: usize,
        new: Vec<Permutation>,
        budget: &Budget,
    ) -> Result<()> {
        if depth == self.levels.len() {
            self.add_level(new[0].moved().next().expect("it is not the identity"));
        }
        let Level { generators, orbit } = &mut self.levels[depth];
        let (known_points, known_generators) = (orbit.len(), generators.len());
        generators.extend(new);
        self.transversals.extend_orbit(depth, orbit, generators, budget)?;

        let (point_count, generator_count) = (orbit.len(), generators.len());
        if let [only] = generators.as_slice() {
            // In a cyclic group one power generates the stabiliser, however long the orbit is.
            let power = only.pow(&point_count.into());
            return self.cover(depth, power, budget);
        }
        if known_generators == 0 {
            self.seed_next_level(depth, budget)?;
        }
        for index in 0..point_count {
            let point = self.levels[depth].orbit[index];
            let outward = self.transversals.way_home(depth, point).inverse();
            // The points known before have already met the generators known before.
            let first = if index < known_points { known_generators } else { 0 };
            for generator in first..generator_count {
                let step = outward.then(&self.levels[depth].generators[generator]);
                self.cover(depth, step, budget)?;
            }
        }
        Ok(())
    }

    /// Starts the next level on a few random elements. They nearly always generate all of it, where
    /// Schreier generators taken as they come would each add a little, and each need testing.
    fn seed_next_level(&mut self, depth: usize, budget: &Budget) -> Result<()> {
        let mut seeds = Vec::new();
        for element in self.random_elements(&self.levels[depth].generators, depth == 0, budget)? {
            seeds.extend(self.uncovered(depth, element, budget)?);
        }
        if seeds.is_empty() {
            Ok(())
        } else {
            deep(|| self.add_generators(depth + 1, seeds, budget))
        }
    }

    /// A user's own generators may each disturb little, and take longer to mix than later ones.
    fn random_elements(
        &self,
        generators: &[Permutation],
        are_users: bool,
        budget: &Budget,
    ) -> Result<Vec<Permutation>> {
        let mut mixer = Mixer::new(generators, SEEDS, budget)?;
        let steps = generators.len() * if are_users { 3 * self.width.ilog2() as usize } else { 4 };
        (0..SEEDS).map(|_| mixer.advance(steps, budget).cloned()).collect()
    }

    fn cover(&mut self, depth: usize, element: Permutation, budget: &Budget) -> Result<()> {
        match self.uncovered(depth, element, budget)? {
            Some(rest) => deep(|| self.add_generators(depth + 1, vec![rest], budget)),
            None => Ok(()),
        }
    }

    /// What is left of `element` once this level's base point is home, unless the next level has it.
    #[inline]
    fn uncovered(
        &self,
        depth: usize,
        mut element: Permutation,
        budget: &Budget,
    ) -> Result<Option<Permutation>> {
        self.transversals.bring_home(depth, &mut element, budget)?;
        let is_covered =
            element.is_identity() || self.transversals.sifts(depth + 1, &element, budget)?;
        Ok((!is_covered).then_some(element))
    }

    /// The chain of the stabiliser of the first `count` base points.
    pub fn without_first(mut self, count: usize) -> Self {
        self.levels.drain(..count);
        self.transversals.remove_first(count);
        self
    }

    pub fn generators(&self) -> &[Permutation] {
        self.levels.first().map_or(&[], |level| &level.generators)
    }

    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.orbit.len())).product()
    }

    #[inline]
    pub fn contains(&self, permutation: &Permutation, budget: &Budget) -> Result<bool> {
        if permutation.width() == self.width {
            return self.transversals.sifts(0, permutation, budget);
        }
        Ok(permutation.degree() <= self.width
            && self.transversals.sifts(0, &permutation.with_width(self.width), budget)?)
    }

    /// Uniform, because every element is exactly one product of a way home from each level.
    pub fn random(&self, rng: &mut impl Rng, budget: &Budget) -> Result<Permutation> {
        let mut element = Permutation::identity();
        for (depth, Level { orbit, .. }) in self.levels.iter().enumerate() {
            budget.spend(self.width)?;
            let point = orbit[rng.random_range(0..orbit.len())];
            element.append(&self.transversals.way_home(depth, point));
        }
        Ok(element)
    }

    /// Whether some element sends every point to an image that `allows(point, image)`.
    pub fn has_element(
        &self,
        allows: &dyn Fn(Point, Point) -> bool,
        budget: &Budget,
    ) -> Result<bool> {
        self.search(0, &Permutation::identity(), allows, budget)
    }

    /// Searches the elements that agree with `chosen` on the first `depth` base points.
    fn search(
        &self,
        depth: usize,
        chosen: &Permutation,
        allows: &dyn Fn(Point, Point) -> bool,
        budget: &Budget,
    ) -> Result<bool> {
        budget.spend(4 * self.width)?;
        let Some(Level { orbit, .. }) = self.levels.get(depth) else {
            return Ok((0..self.width as Point).all(|point| allows(point, chosen.image(point))));
        };
        for &point in orbit.iter().filter(|&&point| allows(orbit[0], chosen.image(point))) {
            let next = self.transversals.way_home(depth, point).inverse().then(chosen);
            if deep(|| self.search(depth + 1, &next, allows, budget))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
