//! The test of conjugating one group to another of the same order.
//!
//! A solution carries the first group's orbits on pairs to the second's, and likewise the orbits
//! of the stabilisers of the points chosen.

use super::search::{Choice, Colour, Side, Test};
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::group::mixer::blend;
use crate::perm::{Classes, Permutation, Point};

/// A group on more points than this has too many pairs to look at for each choice.
const MOST_PAIRED_POINTS: usize = 1500;

pub struct Conjugates {
    /// For each side: the group, and then its stabiliser after each choice.
    stabilizers: [Vec<Group>; 2],
    pairs: [Pairs; 2],
}

#[derive(Clone, Default)]
struct Pairs {
    points: Vec<Point>,
    /// Row by row, the number of each pair's orbit.
    orbits: Vec<u32>,
    count: usize,
}

impl Pairs {
    fn new(group: &Group, budget: &Budget) -> Result<Self> {
        let points = group.moved();
        let size = points.len() as Point;
        if points.len() > MOST_PAIRED_POINTS {
            return Ok(Self::default());
        }
        let mut classes = Classes::new(points.len().pow(2));
        for g in group.on_points(&points, budget)?.generators() {
            budget.spend(8 * points.len().pow(2))?;
            for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
                classes.join(a * size + b, g.image(a) * size + g.image(b));
            }
        }
        let (mut orbits, mut count) = (classes.into_least(), 0);
        for pair in 0..orbits.len() {
            let least = orbits[pair] as usize;
            count += usize::from(least == pair);
            orbits[pair] = if least == pair { count as u32 - 1 } else { orbits[least] };
        }
        Ok(Self { points, orbits, count })
    }

    /// Colours each orbit by its pairs, and then each point by the orbits and points that it meets.
    fn spread(&self, colours: &mut [Colour]) {
        let own = Vec::from_iter(self.points.iter().map(|&point| colours[point as usize]));
        let rows = || self.orbits.chunks(own.len().max(1)).zip(&own);
        let mut orbits = vec![0u64; self.count];
        for (row, &first) in rows() {
            for (&orbit, &second) in row.iter().zip(&own) {
                orbits[orbit as usize] = orbits[orbit as usize].wrapping_add(blend(first, second));
            }
        }
        for ((row, &first), &point) in rows().zip(&self.points) {
            let met =
                row.iter().zip(&own).map(|(&orbit, &other)| blend(orbits[orbit as usize], other));
            colours[point as usize] = blend(first, met.fold(0, u64::wrapping_add));
        }
    }
}

impl Conjugates {
    pub fn new(groups: [&Group; 2], budget: &Budget) -> Result<Self> {
        let first = Pairs::new(groups[0], budget)?;
        let is_same = std::ptr::eq(groups[0], groups[1]);
        let second = if is_same { first.clone() } else { Pairs::new(groups[1], budget)? };
        Ok(Self { stabilizers: groups.map(|group| vec![group.clone()]), pairs: [first, second] })
    }
}

fn paint_orbits(group: &Group, colours: &mut [Colour]) {
    for orbit in group.orbits() {
        let sum = orbit.iter().map(|&at| blend(colours[at as usize], 0)).fold(0, u64::wrapping_add);
        orbit.iter().for_each(|&at| colours[at as usize] = blend(colours[at as usize], sum));
    }
}

impl Test for Conjugates {
    fn degree(&self) -> usize {
        self.stabilizers[0][0].degree().max(self.stabilizers[1][0].degree())
    }

    fn paint(&self, side: Side, colours: &mut [Colour]) {
        paint_orbits(&self.stabilizers[side][0], colours);
    }

    fn choose(&mut self, choice: Choice, colours: &mut [Colour], budget: &Budget) -> Result<bool> {
        let Choice { side, depth, point, .. } = choice;
        if self.stabilizers[side].len() <= depth {
            // A search for a subgroup makes its first choices on one side only.
            self.stabilizers[side] = self.stabilizers[1 - side].clone();
        }
        let stabilizers = &mut self.stabilizers[side];
        stabilizers.truncate(depth + 1);
        stabilizers.push(stabilizers[depth].stabilizer(&[point], budget)?);
        paint_orbits(&stabilizers[depth + 1], colours);
        Ok(true)
    }

    fn spread(&self, side: Side, colours: &mut [Colour], budget: &Budget) -> Result<bool> {
        budget.spend(4 * self.pairs[side].orbits.len() + colours.len())?;
        self.pairs[side].spread(colours);
        Ok(true)
    }

    fn accepts(&self, element: &Permutation, budget: &Budget) -> Result<bool> {
        let [from, to] = [0, 1].map(|side| &self.stabilizers[side][0]);
        from.mapped(|g| g.conjugated(element), budget)?.is_subgroup_of(to, budget)
    }
}
