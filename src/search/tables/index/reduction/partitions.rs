//! Partitions of the points whose parts the symmetries permute, such as the cube's edges by slice. The
//! subgroup that keeps every part in place is then normalised by the symmetries.
//!
//! Each comes from one set of colours, and parts the points by which images of that set they are in. The
//! sets tried are the blocks of imprimitivity of the symmetries, and the whole pieces that those are on.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use crate::base::{Budget, Result};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::search::tables::graph::Graph;
use crate::search::tables::index::stages::visibly_moved;

/// Symmetries that all commute have a great many blocks, so only this many are taken in each orbit.
const MOST_BLOCKS: usize = 32;

type Colours = BTreeSet<u32>;

pub struct Partition {
    /// Each is all the points of some colours, ascending. The points in no part make one more.
    pub parts: Vec<Vec<Point>>,
    /// By point, the number of its part, counted from 1, or 0.
    labels: Vec<u32>,
}

impl Partition {
    fn new(parts: Vec<Vec<Point>>, degree: usize) -> Self {
        let mut labels = vec![0; degree];
        for (label, part) in (1..).zip(&parts) {
            part.iter().for_each(|&point| labels[point as usize] = label);
        }
        Self { parts, labels }
    }

    /// Whether `group` takes each part to itself.
    pub fn is_kept_by(&self, group: &Group) -> bool {
        let label = |point: Point| self.labels[point as usize];
        let keeps = |generator: &Permutation| {
            generator.moved().all(|point| label(generator.image(point)) == label(point))
        };
        group.generators().iter().all(keeps)
    }

    /// The subgroup of `group` that does so.
    pub fn stabilizer(&self, group: &Group, budget: &Budget) -> Result<Group> {
        group.stabilizer_of(&Mark::Colours(self.labels.clone()), budget)
    }
}

/// Some partitions whose parts `symmetries` permute. Only the colouring's stabiliser keeps them all.
pub fn invariant_partitions(
    graph: &Graph,
    symmetries: &[Permutation],
    budget: &Budget,
) -> Result<Vec<Partition>> {
    let colours = graph.colouring.colours();
    let colour = |point: Point| colours[point as usize];
    let on_colours = |symmetry: &Permutation| {
        let mut images = vec![0; colours.len() + 1];
        (0..)
            .zip(colours)
            .for_each(|(point, &old)| images[old as usize] = colour(symmetry.image(point)));
        images
    };
    let maps = Vec::from_iter(symmetries.iter().map(on_colours));
    let pieces = Group::new(graph.steps.clone()).pieces(budget)?;
    let pieces = Vec::from_iter(
        pieces.into_iter().map(|piece| Colours::from_iter(piece.into_iter().map(colour))),
    );

    let classes = visibly_moved(graph, &graph.group);
    let mut unseen = Colours::from_iter(classes.iter().map(|class| colour(class[0])));
    let mut partitions = IndexSet::new();
    while let Some(&first) = unseen.first() {
        let orbit = Colours::from_iter(maps.iter().map(|map| map[first as usize]));
        unseen.retain(|colour| !orbit.contains(colour));
        for block in blocks(&orbit, &maps, budget)? {
            budget.spend(20 * colours.len() * maps.len())?;
            let touched = pieces.iter().filter(|piece| !piece.is_disjoint(&block));
            let whole = touched.flatten().chain(&block).copied().collect();
            partitions.extend([block, whole].map(|set| parts_by_images(&set, &maps, colours)));
        }
    }
    Ok(partitions.into_iter().map(|parts| Partition::new(parts, colours.len())).collect())
}

/// The blocks that have the first colour of `orbit`, under the permutations of the colours in `maps`.
fn blocks(orbit: &Colours, maps: &[Vec<u32>], budget: &Budget) -> Result<IndexSet<Colours>> {
    let first = *orbit.first().expect("an orbit is not empty");
    let (mut blocks, mut next) = (IndexSet::from([Colours::from([first]), orbit.clone()]), 0);
    while let Some(smaller) = blocks.get_index(next).cloned() {
        for &extra in orbit.difference(&smaller) {
            budget.spend(20 * orbit.len() * maps.len())?;
            // A symmetry that takes the first colour into a block keeps the whole block.
            let (mut block, mut size) = (smaller.clone(), 0);
            block.insert(extra);
            while size < block.len() && 2 * block.len() <= orbit.len() {
                size = block.len();
                let inside = maps.iter().filter(|map| block.contains(&map[first as usize]));
                block = inside.flat_map(|map| block.iter().map(|&old| map[old as usize])).collect();
            }
            if 2 * block.len() <= orbit.len() && blocks.len() < MOST_BLOCKS {
                blocks.insert(block);
            }
        }
        next += 1;
    }
    Ok(blocks)
}

/// The points that are in some image of `set`, parted by which images those are.
fn parts_by_images(set: &Colours, maps: &[Vec<u32>], colours: &[u32]) -> Vec<Vec<Point>> {
    let mut images_with = vec![Vec::new(); colours.len() + 1];
    for (number, map) in maps.iter().enumerate() {
        set.iter().for_each(|&colour| images_with[map[colour as usize] as usize].push(number));
    }
    let mut parts = IndexMap::<_, Vec<Point>>::new();
    for (point, &colour) in (0..).zip(colours) {
        parts.entry(&images_with[colour as usize]).or_default().push(point);
    }
    parts.into_iter().filter(|(images, _)| !images.is_empty()).map(|(_, part)| part).collect()
}
