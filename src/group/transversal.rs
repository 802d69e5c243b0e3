//! For each level of a chain and each point of its orbit, the way home: an element of the level
//! that carries the point to the base point.
//!
//! A point keeps its way home once it has one; the proof of the chain relies on that.

use crate::base::{Budget, Result};
use crate::perm::kernel::{self, Kernel};
use crate::perm::{Permutation, Point};

/// Up to this many bytes a chain stores every way home whole, which makes sifting quickest.
const WHOLE_WAYS_BYTES: usize = if cfg!(test) { 16 << 10 } else { 256 << 20 };

#[derive(Debug)]
pub enum Transversals {
    /// For the kernels: a square table for each level, whose row for a point is its way home.
    /// The rows of points outside the orbit hold the identity, so sifting needs no branch.
    Tables {
        width: usize,
        base: Vec<u8>,
        tables: Vec<u8>,
    },
    Trees {
        width: usize,
        trees: Vec<Tree>,
        spare_bytes: usize,
    },
}

impl Transversals {
    pub fn new(width: usize) -> Self {
        if kernel::WIDTHS.contains(&width) {
            Self::Tables { width, base: Vec::new(), tables: Vec::new() }
        } else {
            Self::Trees { width, trees: Vec::new(), spare_bytes: WHOLE_WAYS_BYTES }
        }
    }

    pub fn add_level(&mut self, base_point: Point) {
        match self {
            Self::Tables { width, base, tables } => {
                base.push(base_point as u8);
                (0..*width).for_each(|_| tables.extend_from_slice(&kernel::IDENTITY[..*width]));
            }
            Self::Trees { trees, .. } => {
                trees.push(Tree { root: base_point, steps: Vec::new(), step_at: Vec::new() });
            }
        }
    }

    pub fn remove_first(&mut self, count: usize) {
        match self {
            Self::Tables { width, base, tables } => {
                base.drain(..count);
                tables.drain(..count * *width * *width);
            }
            Self::Trees { trees, .. } => drop(trees.drain(..count)),
        }
    }

    /// Closes `orbit` under `generators`, of which the last is new, giving the new points ways home.
    pub fn extend_orbit(
        &mut self,
        depth: usize,
        orbit: &mut Vec<Point>,
        generators: &[Permutation],
        budget: &Budget,
    ) -> Result<()> {
        match self {
            Self::Tables { width, tables, .. } => {
                let table = &mut tables[depth * *width * *width..][..*width * *width];
                extend_table(table, *width, orbit, generators);
                Ok(())
            }
            Self::Trees { trees, spare_bytes, .. } => {
                trees[depth].extend(orbit, generators, spare_bytes, budget)
            }
        }
    }

    pub fn way_home(&self, depth: usize, point: Point) -> Permutation {
        match self {
            Self::Tables { width, tables, .. } => Permutation::from_bytes(
                &tables[(depth * width + point as usize) * width..][..*width],
            ),
            Self::Trees { width, trees, .. } => trees[depth].way_home(point, *width),
        }
    }

    /// Whether the ways home of the levels from `depth` on reduce `element` to the identity.
    #[inline]
    pub fn sifts(&self, depth: usize, element: &Permutation, budget: &Budget) -> Result<bool> {
        match self {
            Self::Tables { width, base, tables } => {
                budget.spend(base.len() * width / 16)?;
                let (base, tables) = (&base[depth..], &tables[depth * width * width..]);
                Ok(element.as_bytes().is_some_and(|bytes| Kernel::best().sift(bytes, base, tables)))
            }
            Self::Trees { trees, .. } => sift_through_trees(&trees[depth..], element, budget),
        }
    }
}

fn extend_table(
    table: &mut [u8],
    width: usize,
    orbit: &mut Vec<Point>,
    generators: &[Permutation],
) {
    let row = |point: Point| point as usize * width..(point as usize + 1) * width;
    let inverses: Vec<Permutation> = generators.iter().map(Permutation::inverse).collect();
    let mut next = 0;
    while let Some(&point) = orbit.get(next) {
        for (generator, inverse) in generators.iter().zip(&inverses) {
            let image = generator.image(point);
            let is_known = Point::from(table[row(image)][image as usize]) == orbit[0];
            if !is_known {
                let way = inverse.then(&Permutation::from_bytes(&table[row(point)]));
                table[row(image)].copy_from_slice(way.as_bytes().unwrap_or_default());
                orbit.push(image);
            }
        }
        next += 1;
    }
}

fn sift_through_trees(trees: &[Tree], element: &Permutation, budget: &Budget) -> Result<bool> {
    let mut residue = element.clone();
    budget.spend(element.width())?;
    for tree in trees {
        let image = residue.image(tree.root);
        if !tree.reaches(image) {
            return Ok(false);
        }
        for step in tree.path(image) {
            budget.spend(element.width())?;
            residue.append(step);
        }
    }
    Ok(residue.is_identity())
}

/// A Schreier tree: each point names one step that brings it nearer to the root.
#[derive(Debug)]
pub struct Tree {
    root: Point,
    steps: Vec<Permutation>,
    /// By point, an index into `steps`. Empty while the root is alone.
    step_at: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl Tree {
    fn reaches(&self, point: Point) -> bool {
        point == self.root || self.step_at.get(point as usize).is_some_and(|&s| s != UNREACHED)
    }

    /// The steps from `point` to the root.
    fn path(&self, mut point: Point) -> impl Iterator<Item = &Permutation> {
        std::iter::from_fn(move || {
            let step = (point != self.root).then(|| self.step_at[point as usize])?;
            point = self.steps[step as usize].image(point);
            Some(&self.steps[step as usize])
        })
    }

    fn way_home(&self, point: Point, width: usize) -> Permutation {
        let mut path = self.path(point);
        let first = path.next().cloned();
        let mut way = first.unwrap_or_else(|| Permutation::identity().with_width(width));
        path.for_each(|step| way.append(step));
        way
    }

    fn extend(
        &mut self,
        orbit: &mut Vec<Point>,
        generators: &[Permutation],
        spare_bytes: &mut usize,
        budget: &Budget,
    ) -> Result<()> {
        let width = generators[0].width();
        let known = orbit.len();
        let stays_inside = |&point: &Point| generators.iter().all(|g| self.reaches(g.image(point)));
        budget.spend(known * generators.len())?;
        if orbit.iter().all(stays_inside) {
            return Ok(());
        }
        self.step_at.resize(width, UNREACHED);
        let first_step = self.steps.len();
        self.steps.extend(generators.iter().map(Permutation::inverse));
        let mut edges = generators.to_vec();
        self.spread(orbit, &edges, first_step, budget)?;

        let whole_bytes = (orbit.len() - known) * width * size_of::<Point>();
        if let Some(left) = spare_bytes.checked_sub(whole_bytes) {
            *spare_bytes = left;
            // Parents come before their children, so each way is one product.
            for &point in &orbit[known..] {
                budget.spend(2 * width)?;
                self.steps.push(self.way_home(point, width));
                self.step_at[point as usize] = self.steps.len() as u32 - 1;
            }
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
