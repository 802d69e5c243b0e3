//! For each level of a chain and each point of its orbit, the way home: an element of the level
//! that carries the point to the base point.
//!
//! A point keeps its way home once it has one; the proof of the chain relies on that.

use std::sync::Arc;

use crate::base::{Budget, Result};
use crate::perm::kernel::{self, Kernel, Tables};
use crate::perm::{Permutation, Point};

/// Up to this many bytes a chain stores every way home whole, which makes sifting quickest.
const WHOLE_WAYS_BYTES: usize = if cfg!(test) { 16 << 10 } else { 256 << 20 };

/// A longer orbit has more ways home than are ever used.
const LONGEST_WHOLE_ORBIT: usize = 1 << 10;

#[derive(Clone, Debug)]
pub enum Transversals {
    /// For the kernels. The rows of points outside an orbit hold the identity, so sifting needs
    /// no branch: whatever it multiplies by is in the group.
    Tables(Tables),
    Trees {
        width: usize,
        /// Shared with the chains of stabilisers.
        trees: Vec<Arc<Tree>>,
        spare_bytes: usize,
    },
}

impl Transversals {
    pub fn new(width: usize) -> Self {
        if kernel::WIDTHS.contains(&width) {
            Self::Tables(Tables::new(width))
        } else {
            Self::Trees { width, trees: Vec::new(), spare_bytes: WHOLE_WAYS_BYTES }
        }
    }

    pub fn insert_level(&mut self, depth: usize, base_point: Point) {
        match self {
            Self::Tables(tables) => tables.insert(depth, base_point as u8),
            Self::Trees { trees, .. } => {
                let tree = Tree { root: base_point, steps: Vec::new(), step_at: Vec::new() };
                trees.insert(depth, Arc::new(tree));
            }
        }
    }

    pub fn without_first(&self, count: usize) -> Self {
        match *self {
            Self::Tables(ref tables) => Self::Tables(tables.without_first(count)),
            Self::Trees { width, ref trees, spare_bytes } => {
                Self::Trees { width, trees: trees[count..].to_vec(), spare_bytes }
            }
        }
    }

    /// Whether `point` is in the orbit of the level `depth`.
    pub fn reaches(&self, depth: usize, point: Point) -> bool {
        match self {
            Self::Tables(tables) => {
                let point = point as usize;
                point < tables.row(depth, 0).len()
                    && tables.row(depth, point)[point] == tables.base_point(depth)
            }
            Self::Trees { trees, .. } => trees[depth].reaches(point),
        }
    }

    /// Closes `orbit` under `generators`, giving the new points ways home.
    pub fn extend_orbit(
        &mut self,
        depth: usize,
        orbit: &mut Vec<Point>,
        generators: &[Permutation],
        budget: &Budget,
    ) -> Result<()> {
        match self {
            Self::Tables(tables) => extend_table(tables, depth, orbit, generators),
            Self::Trees { trees, spare_bytes, .. } => {
                Arc::make_mut(&mut trees[depth]).extend(orbit, generators, spare_bytes, budget)?
            }
        }
        Ok(())
    }

    pub fn way_home(&self, depth: usize, point: Point) -> Permutation {
        match self {
            Self::Tables(tables) => Permutation::from_bytes(tables.row(depth, point as usize)),
            Self::Trees { width, trees, .. } => trees[depth].way_home(point, *width),
        }
    }

    /// Follows `element` by the way home of `point`, which is in the orbit.
    #[inline]
    pub fn follow(
        &self,
        depth: usize,
        point: Point,
        element: &mut Permutation,
        budget: &Budget,
    ) -> Result<()> {
        match self {
            Self::Tables(tables) => {
                element.append_bytes(tables.row(depth, point as usize));
                budget.spend(element.width() / 4)
            }
            Self::Trees { trees, .. } => trees[depth].follow(point, element, budget),
        }
    }

    /// Whether the ways home of the levels from `depth` on reduce `element` to the identity.
    #[inline]
    pub fn sifts(&self, depth: usize, element: &Permutation, budget: &Budget) -> Result<bool> {
        match self {
            Self::Tables(tables) => {
                budget.spend(tables.sift_bytes() / 16)?;
                Ok(element
                    .as_bytes()
                    .is_some_and(|bytes| tables.sifts(Kernel::best(), depth, bytes)))
            }
            Self::Trees { trees, .. } => sift_through_trees(&trees[depth..], element, budget),
        }
    }
}

fn extend_table(
    tables: &mut Tables,
    depth: usize,
    orbit: &mut Vec<Point>,
    generators: &[Permutation],
) {
    let mut inverses = vec![None; generators.len()];
    let mut next = 0;
    while let Some(&point) = orbit.get(next) {
        for (generator, inverse) in generators.iter().zip(&mut inverses) {
            let image = generator.image(point) as usize;
            let has_way_home = Point::from(tables.row(depth, image)[image]) == orbit[0];
            if !has_way_home {
                let back = inverse.get_or_insert_with(|| generator.inverse());
                let mut way = back.clone();
                way.append_bytes(tables.row(depth, point as usize));
                tables.set_row(depth, image, way.as_bytes().unwrap_or_default());
                orbit.push(image as Point);
            }
        }
        next += 1;
    }
}

fn sift_through_trees(trees: &[Arc<Tree>], element: &Permutation, budget: &Budget) -> Result<bool> {
    let mut residue = element.clone();
    budget.spend(element.width())?;
    for tree in trees {
        if !tree.reaches(residue.image(tree.root)) {
            return Ok(false);
        }
        tree.follow(residue.image(tree.root), &mut residue, budget)?;
    }
    Ok(residue.is_identity())
}

/// A Schreier tree: each point names one step that brings it nearer to the root.
#[derive(Clone, Debug)]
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

    fn follow(&self, point: Point, element: &mut Permutation, budget: &Budget) -> Result<()> {
        self.path(point).try_for_each(|step| {
            element.append(step);
            budget.spend(step.width())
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
        if let Some(left) = spare_bytes.checked_sub(whole_bytes)
            && orbit.len() <= LONGEST_WHOLE_ORBIT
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
