//! The cursor of an index that keeps one value of the leading coordinate for each class.
//!
//! A position is `n w r`, for an element `n` of the row group, the representative `w` of the lower
//! digits of its row, and the representative `r` of its class. A move `m` and a symmetry `s` take
//! `r` to `h r'`, where `r'` is another class's. So they take the position to `n^s (w^s h) r'`. Only
//! `w^s h` has to be sifted for each row, and the rest is cached for the whole class.

use std::ops::Range;

use super::Target;
use crate::perm::Permutation;
use crate::search::tables::index::level::{representative, sift_through};
use crate::search::tables::index::{Index, Leading};

pub struct ReducedCursor<'a> {
    index: &'a Index,
    leading: &'a Leading,
    moves: &'a [Permutation],
    writes: bool,
    /// The rows of the current class.
    rows: Range<u64>,
    /// The representative `r` of the current class.
    class_rep: Permutation,
    /// A cursor that only reads may not need them all, so it finds each when it is asked.
    edges: Vec<Option<Edge>>,
    /// The representative `w` of the current row.
    within: Permutation,
}

/// A move from the current class, with a symmetry that brings it to the value that is kept.
struct Edge {
    class: u64,
    symmetry: usize,
    /// The product `s h`.
    tail: Permutation,
}

impl<'a> ReducedCursor<'a> {
    pub fn new(
        index: &'a Index,
        leading: &'a Leading,
        moves: &'a [Permutation],
        writes: bool,
    ) -> Self {
        let (class_rep, edges, within) = Default::default();
        Self { index, leading, moves, writes, rows: 0..0, class_rep, edges, within }
    }

    #[inline]
    pub fn go_to(&mut self, row: u64) {
        if !self.rows.contains(&row) {
            self.change_class(row / self.index.rows_per_class);
        }
        self.within = representative(&self.index.levels, row - self.rows.start);
    }

    fn change_class(&mut self, class: u64) {
        let row_count = self.index.rows_per_class;
        self.rows = class * row_count..(class + 1) * row_count;
        self.class_rep = self.leading.representative(class);
        self.edges.clear();
        for effect in self.moves {
            match self.writes {
                true => self
                    .edges
                    .extend(edges_to_copies(self.leading, self.class_rep.then(effect)).map(Some)),
                false => self.edges.push(None),
            }
        }
    }

    #[inline]
    pub fn edges(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn target(&mut self, edge: usize) -> Target<'a> {
        let first_copy = || {
            let moved = self.class_rep.then(&self.moves[edge]);
            edges_to_copies(self.leading, moved).next().expect("a position is stored")
        };
        let (Edge { class, symmetry, tail }, index) =
            (self.edges[edge].get_or_insert_with(first_copy), self.index);
        let mut residue = self.leading.inverses[*symmetry].then(&self.within);
        residue.append(tail);
        let row = sift_through(&index.levels, *class, &mut residue).unwrap_or(0);
        let element = index.row_group.element_of(&residue);
        // The first symmetry is the identity, which needs no table.
        let automorphism = symmetry.checked_sub(1).map(|number| &index.automorphisms[number]);
        Target { row, map: index.row_group.map(automorphism, element) }
    }
}

/// The edge to each place where `moved` is stored, which is a class's representative after a move. There
/// are several if its class is small.
fn edges_to_copies(leading: &Leading, moved: Permutation) -> impl Iterator<Item = Edge> {
    let entry = leading.entry(&moved).expect("a move leads to a position");
    let (class, first, order) = (entry.class(), entry.symmetry(), leading.symmetries.len());
    let end = if leading.class_size(class) < order as u64 { order } else { first + 1 };
    (first..end).filter_map(move |symmetry| {
        let tail = leading.symmetries[symmetry].then(&leading.residue(&moved, symmetry, class)?);
        Some(Edge { class, symmetry, tail })
    })
}
