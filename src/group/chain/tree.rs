//! Schreier trees: each point names one step that brings it nearer to a root.
//!
//! A tree is kept shallow, and needs only a few permutations however long its orbit is.

use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};

/// An orbit's ways home are stored whole, which makes sifting quickest, if they fit in this.
const WHOLE_ORBIT_BYTES: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Tree {
    pub root: Point,
    steps: Vec<Permutation>,
    /// By point, an index into `steps`. Empty while the root is alone.
    step_at: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;
/// Marks the roots of a forest.
const HOME: u32 = u32::MAX - 1;

impl Tree {
    pub fn new(root: Point) -> Self {
        Self { root, steps: Vec::new(), step_at: Vec::new() }
    }

    /// One tree for each of `roots`, which lie in different orbits. The trees share their steps.
    pub fn forest(
        roots: &[Point],
        generators: &[Permutation],
        width: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut forest = Self { step_at: vec![UNREACHED; width], ..Self::new(roots[0]) };
        roots.iter().for_each(|&root| forest.step_at[root as usize] = HOME);
        forest.extend(&mut roots.to_vec(), generators, &mut 0, budget)?;
        Ok(forest)
    }

    pub fn reaches(&self, point: Point) -> bool {
        point == self.root || self.step_at.get(point as usize).is_some_and(|&s| s != UNREACHED)
    }

    /// The steps from `point` to the root.
    fn path(&self, mut point: Point) -> impl Iterator<Item = &Permutation> {
        std::iter::from_fn(move || {
            let step = (point != self.root).then(|| self.step_at[point as usize])?;
            self.steps.get(step as usize).inspect(|step| point = step.image(point))
        })
    }

    pub fn follow(&self, point: Point, element: &mut Permutation, budget: &Budget) -> Result<()> {
        self.path(point).try_for_each(|step| {
            element.append(step);
            budget.spend(step.width())
        })
    }

    pub fn way_home(&self, point: Point, width: usize) -> Permutation {
        let mut path = self.path(point);
        let first = path.next().cloned();
        let mut way = first.unwrap_or_else(|| Permutation::identity().with_width(width));
        path.for_each(|step| way.append(step));
        way
    }

    pub fn extend(
        &mut self,
        orbit: &mut Vec<Point>,
        generators: &[Permutation],
        spare_bytes: &mut usize,
        budget: &Budget,
    ) -> Result<()> {
        let known = orbit.len();
        let stays_inside = |&point: &Point| generators.iter().all(|g| self.reaches(g.image(point)));
        budget.spend(known * generators.len())?;
        if orbit.iter().all(stays_inside) {
            return Ok(());
        }
        let width = generators[0].width();
        budget.allocate::<Point>(width * (1 + 2 * generators.len()))?;
        self.step_at.resize(width, UNREACHED);
        let first_step = self.steps.len();
        self.steps.extend(generators.iter().map(Permutation::inverse));
        let mut edges = generators.to_vec();
        self.spread(orbit, &edges, first_step, budget)?;

        let whole_bytes = (orbit.len() - known) * width * size_of::<Point>();
        if let Some(left) = spare_bytes.checked_sub(whole_bytes)
            && whole_bytes <= WHOLE_ORBIT_BYTES
        {
            *spare_bytes = left;
            // Parents come before their children, so each way is one product.
            for &point in &orbit[known..] {
                budget.spend(2 * width)?;
                self.steps.push(self.way_home(point, width));
                self.step_at[point as usize] = self.steps.len() as u32 - 1;
            }
            self.steps.drain(first_step..first_step + edges.len());
            orbit[known..]
                .iter()
                .for_each(|&point| self.step_at[point as usize] -= edges.len() as u32);
            return Ok(());
        }

        // Too large to store whole. A shortcut to the deepest point tends to halve the depth.
        let shallow = orbit.len().ilog2() as usize + 1;
        for _ in 0..2 * shallow {
            let deepest = orbit[orbit.len() - 1];
            let depth = self.path(deepest).count();
            if depth <= shallow {
                break;
            }
            let shortcut = self.shortcut(deepest, width, budget)?;
            edges.extend([shortcut.inverse(), shortcut.clone()]);
            self.steps.extend([shortcut.clone(), shortcut.inverse()]);
            orbit.drain(known..).for_each(|point| self.step_at[point as usize] = UNREACHED);
            self.spread(orbit, &edges, first_step, budget)?;
        }
        Ok(())
    }

    /// The way home along a path that may be as long as the orbit: repeats of a step become powers.
    fn shortcut(&self, point: Point, width: usize, budget: &Budget) -> Result<Permutation> {
        let path: Vec<&Permutation> = self.path(point).collect();
        let mut way = Permutation::identity();
        for repeats in path.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
            budget.spend(4 * width)?;
            way.append(&repeats[0].pow(&repeats.len().into()));
        }
        Ok(way)
    }

    /// Breadth-first search along `edges`, whose inverses are the steps from `first_step` on.
    fn spread(
        &mut self,
        orbit: &mut Vec<Point>,
        edges: &[Permutation],
        first_step: usize,
        budget: &Budget,
    ) -> Result<()> {
        let mut next = 0;
        while let Some(&point) = orbit.get(next) {
            budget.spend(4 * edges.len())?;
            for (edge, step) in edges.iter().zip(first_step as u32..) {
                let image = edge.image(point);
                if !self.reaches(image) {
                    self.step_at[image as usize] = step;
                    orbit.push(image);
                }
            }
            next += 1;
        }
        Ok(())
    }
}
