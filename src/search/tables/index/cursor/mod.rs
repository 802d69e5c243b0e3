//! Finding the row that each move takes a row to, without sifting through the whole index each
//! time.

mod plain;
mod reduced;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Index, RowMap};
use crate::perm::Permutation;
use plain::PlainCursor;
use reduced::ReducedCursor;

/// The moves that a cursor follows.
#[derive(Clone, Serialize, Deserialize)]
pub enum Moves {
    /// On a group, their effects.
    Effects(Vec<Permutation>),
    /// On a bandaged puzzle, their numbers among the steps of its shapes. Each has its inverse there.
    Steps(Range<usize>),
}

impl Moves {
    pub fn count(&self) -> usize {
        match self {
            Self::Effects(effects) => effects.len(),
            Self::Steps(steps) => steps.len(),
        }
    }

    /// The moves that undo these, in any order.
    pub fn inverses(self) -> Self {
        match self {
            Self::Effects(effects) => {
                Self::Effects(effects.iter().map(Permutation::inverse).collect())
            }
            steps @ Self::Steps(_) => steps,
        }
    }
}

/// Stands on a row of an index, and says where the edges from that row lead. There is an edge for
/// each move.
pub enum Cursor<'a> {
    Plain(PlainCursor<'a>),
    Reduced(ReducedCursor<'a>),
}

/// Where an edge takes a row.
#[derive(Clone, Copy, Default)]
pub struct Target<'a> {
    pub row: u64,
    pub map: RowMap<'a>,
}

impl<'a> Cursor<'a> {
    /// An index with symmetries may store a position several times. To read it, one copy will do,
    /// but a cursor that `writes` has an edge to every copy.
    pub fn new(index: &'a Index, moves: &'a Moves, writes: bool) -> Self {
        match (&index.leading, moves) {
            (Some(leading), Moves::Effects(effects)) => {
                Self::Reduced(ReducedCursor::new(index, leading, effects, writes))
            }
            _ => Self::Plain(PlainCursor::new(index, moves)),
        }
    }

    #[inline]
    pub fn go_to(&mut self, row: u64) {
        match self {
            Self::Plain(cursor) => cursor.go_to(row),
            Self::Reduced(cursor) => cursor.go_to(row),
        }
    }

    /// The number of edges from the current row.
    #[inline]
    pub fn edges(&self) -> usize {
        match self {
            Self::Plain(cursor) => cursor.moves,
            Self::Reduced(cursor) => cursor.edges(),
        }
    }

    #[inline]
    pub fn target(&mut self, edge: usize) -> Target<'a> {
        match self {
            Self::Plain(cursor) => cursor.target(edge),
            Self::Reduced(cursor) => cursor.target(edge),
        }
    }
}
