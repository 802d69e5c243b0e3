//! Numbering positions exactly, from a chain of subgroups.
//!
//! Each [`Level`] tells the cosets of the next subgroup apart, and gives one digit of the number.
//! The last digit is the column, and the others make the row. The columns are the elements of a
//! small group, so a move takes a whole row to one row, and permutes its columns as one of those
//! elements does. That is why a search can work on a thousand positions at a time.

mod cursor;
mod level;
mod stages;
mod subsets;

pub use cursor::Cursor;
pub use level::Level;
pub use stages::{Layout, Stage, stages};
pub use subsets::Subsets;

use super::colouring::Colouring;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::perm::kernel::Picks;

pub struct Index {
    pub layout: Layout,
    colouring: Colouring,
    /// There is at least one.
    row_levels: Vec<Level>,
    column_level: Level,
    /// For each column's element, where it takes every column.
    products: Vec<Picks>,
    /// For each column, that of the inverse element.
    inverses: Vec<u16>,
    pub rows: u64,
    pub columns: usize,
}

/// Where a position is in an [`Index`].
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: u64,
    pub column: usize,
}

impl Index {
    pub fn new(layout: Layout, colouring: &Colouring, budget: &Budget) -> Result<Self> {
        let level = |stage| Level::new(stage, colouring.degree(), budget);
        let row_levels = layout.rows.iter().map(level).collect::<Result<Vec<_>>>()?;
        let column_level = level(&layout.columns)?;
        let columns = column_level.size() as usize;
        let mut index = Self {
            rows: row_levels.iter().map(Level::size).product(),
            columns,
            products: column_level.products(&layout.columns.generators),
            inverses: Vec::new(),
            colouring: colouring.clone(),
            layout,
            row_levels,
            column_level,
        };
        let inverse = |column| index.column_level.digit_of(&index.column_level.back(column));
        index.inverses = (0..columns as u64).map(|own| inverse(own).unwrap_or(0) as u16).collect();
        Ok(index)
    }

    pub fn size(&self) -> u64 {
        self.rows * self.columns as u64
    }

    /// Where `position` is, if it looks like one that is numbered.
    pub fn locate(&self, position: &Permutation) -> Option<Cell> {
        let (mut rest, mut row) = (position.clone(), 0);
        for level in &self.row_levels {
            row = row * level.size() + level.strip(&mut rest)?;
        }
        let column = self.column_level.strip(&mut rest)? as usize;
        // A level's keys tell only its own cosets apart, so a stranger may have got this far.
        let solved = self.colouring.solved();
        (solved.before(&rest) == *solved).then_some(Cell { row, column })
    }

    /// The position in the first column of `row`.
    pub fn row_start(&self, mut row: u64) -> Permutation {
        let mut position = Permutation::identity();
        for level in self.row_levels.iter().rev() {
            position.append(&level.forth(row % level.size()));
            row /= level.size();
        }
        position
    }

    pub fn position(&self, row_start: &Permutation, column: usize) -> Permutation {
        self.column_level.forth(column as u64).then(row_start)
    }

    /// For each column, the one that it becomes when the element of the column `by` follows it.
    #[inline]
    pub fn shift(&self, by: usize) -> &[Picks] {
        let words = self.columns.div_ceil(64);
        &self.products[by * words..][..words]
    }

    /// The inverse of [`Index::shift`].
    #[inline]
    pub fn unshift(&self, by: usize) -> &[Picks] {
        self.shift(self.inverses[by].into())
    }
}
