//! The values that a feature can have, and what each move does to them. The features of one kind, such as the twelve
//! edges, share a space.

use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::pruning::Coordinate;
use crate::search::space::alphabet::Alphabet;
use crate::search::space::coset_hash::Cells;

pub type Value = u32;

pub struct Space {
    kind: Kind,
    /// By value and then by move, the value after the move.
    after: Vec<Value>,
    pub move_count: usize,
}

enum Kind {
    /// Where some cells are.
    Cells { cells: Cells, coordinate: Coordinate },
    /// A bit for each of these orbits, which is set if the position is odd on it.
    Signs(Vec<Vec<Point>>),
    /// It is only for scoring, and no position is looked up in it.
    Product,
}

impl Space {
    /// The `size` arrangements of `cells`. It also gives, for each in turn, the images of their points.
    pub fn of_cells(
        cells: Cells,
        size: usize,
        alphabet: &Alphabet,
        moves: &SearchMoves,
        budget: &Budget,
    ) -> Result<(Self, Vec<Point>)> {
        let mut coordinate = Coordinate::new(&cells, size, alphabet, moves, budget)?;
        budget.allocate::<Value>(size * (moves.count() + cells.concat().len()))?;
        let mut after = Vec::with_capacity(size * moves.count());
        (0..size).for_each(|value| {
            after.extend(coordinate.move_table.iter().map(|images| images[value]))
        });
        let images = coordinate.images(&cells.concat(), moves);
        coordinate.drop_tables();
        Ok((
            Self { kind: Kind::Cells { cells, coordinate }, after, move_count: moves.count() },
            images,
        ))
    }

    pub fn of_signs(orbits: Vec<Vec<Point>>, moves: &SearchMoves) -> Self {
        let (values, move_count) = (0..1 << orbits.len(), moves.count());
        let mut space = Self { kind: Kind::Signs(orbits), after: Vec::new(), move_count };
        let changes = Vec::from_iter(moves.effects.iter().flat_map(|effect| space.value(effect)));
        space.after =
            values.flat_map(|value: Value| changes.iter().map(move |it| value ^ it)).collect();
        space
    }

    /// The pairs of a value here and one of `other`, in lexicographic order.
    pub fn product(&self, other: &Self) -> Self {
        let (stride, mut after) = (other.size() as Value, Vec::new());
        for first in 0..self.size() as Value {
            for second in 0..stride {
                after.extend(
                    self.row(first).iter().zip(other.row(second)).map(|(a, b)| a * stride + b),
                );
            }
        }
        Self { kind: Kind::Product, after, move_count: self.move_count }
    }

    pub fn size(&self) -> usize {
        self.after.len() / self.move_count
    }

    /// There is none if the moves cannot make the cells look so.
    pub fn value(&self, position: &Permutation) -> Option<Value> {
        match &self.kind {
            Kind::Cells { coordinate, .. } => coordinate.find(position),
            Kind::Product => None,
            Kind::Signs(orbits) => {
                let is_odd = |orbit| u32::from(!position.restricted(orbit).is_even());
                Some(orbits.iter().fold(0, |bits, orbit| bits << 1 | is_odd(orbit)))
            }
        }
    }

    /// A permutation that takes the space's own cells to `other`, if that is one of their arrangements.
    pub fn renaming(&self, other: &[Vec<Point>], degree: usize) -> Option<Permutation> {
        let Kind::Cells { cells, .. } = &self.kind else { return None };
        if !cells.iter().map(Vec::len).eq(other.iter().map(Vec::len)) {
            return None;
        }
        let with_the_rest = |points: Vec<Point>| {
            let rest = (0..degree as Point).filter(|point| !points.contains(point));
            Permutation::from_valid_images(points.iter().copied().chain(rest).collect())
        };
        let renaming = with_the_rest(cells.concat()).inverse().then(&with_the_rest(other.concat()));
        self.value(&renaming).map(|_| renaming)
    }

    /// By move, the value that it leads to from `value`.
    #[inline]
    pub fn row(&self, value: Value) -> &[Value] {
        &self.after[value as usize * self.move_count..][..self.move_count]
    }
}
