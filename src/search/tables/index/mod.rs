//! Ranking and unranking positions: a perfect hash, made from a chain of subgroups.
//!
//! The chain runs from the graph's group down to the colouring's stabiliser. Sifting a position
//! through it gives one coset at each [`Level`], and the cosets' numbers are the digits of a
//! mixed-radix number. SymPy ranks the elements of a group in the same way (`coset_rank`, in
//! `sympy/combinatorics/perm_groups.py`). For the cube's corners the first digit says which of 24
//! places one sticker is in, the next which of the 21 left another is in, and so on.
//!
//! The last digit is the *lane*, the one before it is the *block*, and the others make the *row*.
//! The positions of a row are the elements of a small group, the [`RowGroup`]. So a move takes a
//! whole row to one row, and each of its blocks to one block, whose lanes it permutes. A block is
//! stored as a word of bits, which is why a search can move up to 64 positions with a few
//! instructions.
//!
//! On a bandaged puzzle the shape is one more digit, before all the others. The chain is then that of
//! the loops, and in each shape a move acts as its Schreier generator.
//!
//! If the problem has symmetries, the first few digits may make a [`Leading`] coordinate, and then only
//! one of its values in each class has rows. [`reduction`] chooses a chain that allows that.

mod cursor;
mod file;
mod leading;
mod level;
mod reduction;
mod row_group;
mod stages;
mod subsets;

pub use cursor::{Cursor, Moves};
pub use leading::MAX_SYMMETRIES;
pub use level::Level;
pub use row_group::{MAX_BLOCKS, MAX_LANES, RowGroup, RowMap};
pub use stages::{ChainLink, Layout, Reduction, Stage, stages};

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::graph::Graph;
use crate::base::{Budget, Result, bail};
use crate::perm::Permutation;
use crate::puzzle::ShapeGraph;
use leading::{Leading, MAX_VALUES};
use level::{representative, sift_through, size_of_all};
use row_group::RowSymmetry;
use subsets::Subsets;

/// A numbering of all the positions of a graph, or of enough to give the rest by symmetry.
pub struct Index {
    pub layout: Layout,
    shapes: Option<Arc<ShapeGraph>>,
    leading: Option<Leading>,
    /// The levels whose digits make the row's number, after its shape or its class. Without a leading
    /// coordinate there is at least one.
    levels: Vec<Level>,
    rows_per_class: u64,
    pub row_group: RowGroup,
    /// What each symmetry but the first does to the row group.
    automorphisms: Vec<RowSymmetry>,
    /// The number of blocks in all the rows together.
    pub blocks: u64,
}

/// Where a position is in an [`Index`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Slot {
    /// The block's number, counted through all the rows.
    pub block: u64,
    pub lane: u32,
}

impl Index {
    /// The index for permutations of `degree` points, and on a bandaged puzzle for its `shapes`.
    pub fn new(
        layout: Layout,
        degree: usize,
        shapes: Option<Arc<ShapeGraph>>,
        budget: &Budget,
    ) -> Result<Self> {
        let level = |stage| Level::new(stage, degree, budget);
        let mut levels = layout.rows.iter().map(level).collect::<Result<Vec<_>>>()?;
        let lanes = level(&layout.lanes)?;
        let (mut leading, mut automorphisms) = (None, Vec::new());
        let row_group = match &layout.reduction {
            None => RowGroup::new(level(&layout.blocks)?, lanes, budget)?,
            Some(Reduction { symmetries, stages, classes }) => {
                let subgroup =
                    Vec::from_iter((0..lanes.size()).map(|lane| lanes.rep(lane).into_owned()));
                let blocks = Level::above(&layout.blocks, &subgroup, degree, budget)?;
                let row_group = RowGroup::new(blocks, lanes, budget)?;
                automorphisms.extend(symmetries[1..].iter().map(|by| row_group.automorphism(by)));
                let upper = levels.drain(..*stages).collect();
                if leading.insert(Leading::new(upper, symmetries, budget)?).class_count()
                    != *classes
                {
                    bail!("this table's classes cannot be numbered as it says");
                }
                row_group
            }
        };
        let rows_per_class = size_of_all(&levels);
        let blocks = layout.blocks(shapes.as_ref().map_or(1, |shapes| shapes.count()));
        Ok(Self {
            layout,
            shapes,
            leading,
            levels,
            rows_per_class,
            row_group,
            automorphisms,
            blocks,
        })
    }

    /// The number of positions in a block.
    pub fn lanes(&self) -> u64 {
        self.layout.lanes.size
    }

    /// The number of blocks in a row.
    pub fn width(&self) -> u64 {
        self.layout.blocks.size
    }

    /// How many of the graph's positions each position of `row` stands for.
    #[inline]
    pub fn weight(&self, row: u64) -> u64 {
        self.leading.as_ref().map_or(1, |leading| leading.class_size(row / self.rows_per_class))
    }

    /// Ranks `position`, or its conjugate that is kept, if it has the state of one of the graph's positions.
    pub fn locate(&self, graph: &Graph, position: &Permutation) -> Option<Slot> {
        let (prefix, mut residue) = match (&graph.shapes, &self.leading) {
            (Some(shapes), _) => {
                let shape = shapes.number_of(position)?;
                (shape as u64, position.then(shapes.homeward(shape)))
            }
            (None, Some(leading)) => {
                let entry = leading.entry(position)?;
                (entry.class(), leading.residue(position, entry.symmetry(), entry.class())?)
            }
            (None, None) => (0, position.clone()),
        };
        let row = sift_through(&self.levels, prefix, &mut residue)?;
        let block = row * self.width() + self.row_group.blocks.sift(&mut residue)?;
        let lane = self.row_group.lanes.sift(&mut residue)? as u32;
        // A level only tells apart the cosets in its group, so a permutation from outside the group
        // may have sifted this far.
        let solved = graph.colouring.solved();
        (solved.after_undoing(&residue) == *solved).then_some(Slot { block, lane })
    }

    /// Unranks the positions in some lanes of a block, and visits all those that they stand for.
    pub fn for_each_position(
        &self,
        block: u64,
        lanes: impl Iterator<Item = u32>,
        mut visit: impl FnMut(Permutation) -> Result<()>,
    ) -> Result<()> {
        let (row, group) = (block / self.width(), &self.row_group);
        let mut first =
            group.blocks.rep(block % self.width()).then(&representative(&self.levels, row));
        let prefix = row / self.rows_per_class;
        first = match (&self.shapes, &self.leading) {
            (Some(shapes), _) => first.then(shapes.outward(prefix as usize)),
            (None, Some(leading)) => first.then(&leading.representative(prefix)),
            (None, None) => first,
        };
        let mut positions = lanes.map(|lane| group.lanes.rep(lane.into()).then(&first));
        let Some(leading) = &self.leading else { return positions.try_for_each(visit) };
        let symmetries = leading.transversal(prefix);
        positions.try_for_each(|kept| {
            symmetries.iter().try_for_each(|&by| visit(leading.conjugate(&kept, by)))
        })
    }
}
