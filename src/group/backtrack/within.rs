//! The test of lying in a group. Its colours are the orbits of the stabiliser of the points chosen.

use super::search::{Choice, Colour, Side, Test};
use crate::base::{Budget, Result};
use crate::group::mixer::blend;
use crate::group::orbit::classes;
use crate::group::{Chain, Group};
use crate::perm::{Permutation, Point};

pub struct Within {
    group: Group,
    /// Absent until the order of the points is known.
    chain: Option<Chain>,
    /// For each level, and past the last, the least point of each point's orbit.
    orbits: Vec<Vec<Point>>,
    /// Before each choice and after the last: the level reached, and an element that takes each
    /// chosen image back to its point.
    path: Vec<(usize, Permutation)>,
}

impl Within {
    pub fn new(group: &Group) -> Self {
        let orbits = vec![classes(group.generators(), group.degree()).into_least()];
        Self { group: group.clone(), chain: None, orbits, path: vec![(0, Permutation::identity())] }
    }

    /// An element that makes the choices so far.
    pub fn element(&self) -> Permutation {
        self.path[self.path.len() - 1].1.inverse()
    }

    fn paint_orbits(&self, level: usize, back: &Permutation, colours: &mut [Colour]) {
        for (colour, point) in colours.iter_mut().zip(0..) {
            let least = self.orbits[level].get(back.image(point) as usize).unwrap_or(&point);
            *colour = blend(*colour, (*least).into());
        }
    }
}

impl Test for Within {
    fn degree(&self) -> usize {
        self.orbits[0].len()
    }

    fn paint(&self, _: Side, colours: &mut [Colour]) {
        self.paint_orbits(0, &Permutation::identity(), colours);
    }

    fn prepare(&mut self, order: &[Point], budget: &Budget) -> Result<Vec<Point>> {
        let chain = self.group.chain_from(order, budget)?;
        for level in 1..=chain.levels().len() {
            let generators = chain.generators_at(level);
            budget.allocate::<Point>(self.degree() * (1 + generators.len()))?;
            self.orbits.push(classes(generators, self.degree()).into_least());
        }
        Ok(self.chain.insert(chain).base().collect())
    }

    fn choose(&mut self, choice: Choice, colours: &mut [Colour], budget: &Budget) -> Result<bool> {
        let Some(chain) = &self.chain else { return Ok(true) };
        self.path.truncate(choice.depth + 1);
        let (mut level, mut back) = self.path[choice.depth].clone();
        if chain.levels().get(level).is_some_and(|level| level.orbit[0] == choice.from) {
            chain.send_home(level, back.image(choice.point), &mut back, budget)?;
            level += 1;
            self.paint_orbits(level, &back, colours);
        }
        let is_possible = back.image(choice.point) == choice.from;
        self.path.push((level, back));
        Ok(is_possible)
    }

    fn accepts(&self, element: &Permutation, budget: &Budget) -> Result<bool> {
        self.chain.as_ref().map_or(Ok(false), |chain| chain.contains(element, budget))
    }
}
