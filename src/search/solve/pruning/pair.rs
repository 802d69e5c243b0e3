//! Symmetry coordinates: two coordinates, reduced by the symmetries that preserve both.
//!
//! Those symmetries sort the first coordinate's values into classes, each with its least value as
//! its representative. A position is conjugated so that its first coordinate becomes a
//! representative. The class then picks a row of the pruning table, and the conjugated second
//! coordinate a column.
//!
//! Herbert Kociemba's RubiksCube-TwophaseSolver indexes its first phase so, in `pruning.py`: a
//! class of the edges' flips and slice, by the conjugated twist of the corners.

use super::coordinate::Coordinate;
use super::{Choice, SymCoordinate};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::perm::kernel::{prefetch, zeroed};
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;

/// The symmetry class of a value of the first coordinate.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct SymClass {
    pub class: u32,
    /// The index among the pair's symmetries of one that takes the value to the class's
    /// representative.
    pub symmetry: u16,
}

pub struct CoordinatePair {
    pub coordinates: [Coordinate; 2],
    pub classes: usize,
    pub columns: usize,
    /// By value of the first coordinate.
    pub class_of: Vec<SymClass>,
    /// The rows' move table: by class and move, where the move takes the class's representative.
    pub class_moves: Vec<SymClass>,
    /// The columns' move table: by column and move, the column after the move.
    pub column_moves: Vec<u32>,
    /// By symmetry of the pair and column, the conjugate column.
    pub conjugates: Vec<u32>,
    /// By symmetry of the moves and symmetry of the pair, the index of their product among the
    /// former.
    products: Vec<u16>,
    symmetry_count: usize,
}

impl CoordinatePair {
    pub fn new(
        choice: &Choice,
        problem: &CosetProblem,
        moves: &SearchMoves,
        budget: &Budget,
    ) -> Result<Self> {
        let coordinate = |side: usize| {
            Coordinate::new(
                &choice.cells[side],
                choice.values[side],
                &problem.alphabet,
                moves,
                budget,
            )
        };
        let mut coordinates: [_; 2] =
            budget.in_parallel(0..2, coordinate)?.try_into().ok().expect("there are two");
        let [first, second] = &coordinates;
        let (columns, symmetry_count) = (second.size(), choice.symmetries.len());

        // For each value, its least conjugate and the first symmetry that gives it.
        let mut least = Vec::from_iter((0..first.size() as u32).map(|value| (value, 0)));
        let mut conjugates = zeroed(symmetry_count * columns, budget)?;
        for (index, conjugate_columns) in conjugates.chunks_mut(columns).enumerate() {
            budget.check()?;
            let conjugate_moves = moves.conjugates_by(choice.symmetries[index]);
            for (least, image) in least.iter_mut().zip(first.conjugates(conjugate_moves)) {
                *least = (image, index as u16).min(*least);
            }
            conjugate_columns.copy_from_slice(&second.conjugates(conjugate_moves));
        }
        let (mut class_of, mut representatives) = (Vec::<SymClass>::new(), Vec::new());
        for (value, &(least, symmetry)) in least.iter().enumerate() {
            let new_class = representatives.len() as u32;
            let class = class_of.get(least as usize).map_or(new_class, |known| known.class);
            representatives.extend((least as usize == value).then_some(value));
            class_of.push(SymClass { class, symmetry });
        }
        let images = |&value: &usize| first.move_table.iter().map(move |map| map[value] as usize);
        let class_moves = representatives.iter().flat_map(images).map(|value| class_of[value]);
        let mut column_moves = zeroed(columns * moves.count(), budget)?;
        for (column, images) in column_moves.chunks_mut(moves.count()).enumerate() {
            images.iter_mut().zip(&second.move_table).for_each(|(image, map)| *image = map[column]);
        }
        let products = moves.symmetries.iter().flat_map(|left| {
            let products =
                choice.symmetries.iter().map(|&right| left.then(&moves.symmetries[right]));
            products.map(|product| moves.symmetries.get_index_of(&product).unwrap_or(0) as u16)
        });
        let (class_moves, products) = (class_moves.collect(), products.collect());
        coordinates.iter_mut().for_each(|coordinate| coordinate.move_table = Vec::new());
        Ok(Self {
            coordinates,
            classes: representatives.len(),
            columns,
            class_of,
            class_moves,
            column_moves,
            conjugates,
            products,
            symmetry_count,
        })
    }

    /// Gives each column its number in `numbers`, of `count` in all. Nothing leads to the spare ones.
    pub fn renumber_columns(&mut self, numbers: &[u32], count: usize, moves: &SearchMoves) {
        let (mut column_moves, mut conjugates) = (Vec::new(), Vec::new());
        (0..count as u32)
            .for_each(|column| column_moves.extend(std::iter::repeat_n(column, moves.count())));
        (0..self.symmetry_count).for_each(|_| conjugates.extend(0..count as u32));
        for (old, new) in numbers.iter().map(|&new| new as usize).enumerate() {
            for move_id in 0..moves.count() {
                column_moves[new * moves.count() + move_id] =
                    numbers[self.column_moves[old * moves.count() + move_id] as usize];
            }
            for symmetry in 0..self.symmetry_count {
                conjugates[symmetry * count + new] =
                    numbers[self.conjugates[symmetry * self.columns + old] as usize];
            }
        }
        self.coordinates[1].renumber(numbers);
        (self.columns, self.column_moves, self.conjugates) = (count, column_moves, conjugates);
    }

    /// The number of entries in its table.
    pub fn entries(&self) -> usize {
        self.classes * self.columns
    }

    /// The coordinates of the conjugate of `position` by the symmetry numbered `conjugator`. The distance is left
    /// at 0.
    pub fn locate(
        &self,
        position: &Permutation,
        conjugator: usize,
        moves: &SearchMoves,
    ) -> SymCoordinate {
        let shown = conjugate(position, conjugator, moves);
        self.reduced(
            self.coordinates.each_ref().map(|side| side.value_of_hash(side.hasher.of(&shown))),
            conjugator,
        )
    }

    /// The same for many positions, in passes, so that their waits for memory overlap.
    pub fn locate_all(
        &self,
        positions: &[Permutation],
        conjugator: usize,
        moves: &SearchMoves,
    ) -> Vec<SymCoordinate> {
        let [first, second] = &self.coordinates;
        let hashes = |position| {
            let shown = conjugate(position, conjugator, moves);
            [first.hasher.of(&shown), second.hasher.of(&shown)]
        };
        let hashes = Vec::from_iter(positions.iter().map(hashes));
        let values = Vec::from_iter(
            hashes.iter().map(|&[a, b]| [first.value_of_hash(a), second.value_of_hash(b)]),
        );
        values.into_iter().map(|values| self.reduced(values, conjugator)).collect()
    }

    #[inline]
    fn reduced(&self, [first, second]: [u32; 2], conjugator: usize) -> SymCoordinate {
        let SymClass { class, symmetry: reducer } = self.class_of[first as usize];
        let column = self.conjugates[usize::from(reducer) * self.columns + second as usize];
        let symmetry = self.products[conjugator * self.symmetry_count + usize::from(reducer)];
        SymCoordinate { class, column, symmetry, distance: 0 }
    }

    /// Prefetches what `begin_move` will read, for any move from `coordinate`.
    #[inline(always)]
    pub fn prefetch_moves(&self, coordinate: SymCoordinate, moves: &SearchMoves) {
        for move_id in [0, moves.count() / 2, moves.count() - 1] {
            prefetch(&self.class_moves[coordinate.class as usize * moves.count() + move_id]);
            prefetch(&self.column_moves[coordinate.column as usize * moves.count() + move_id]);
        }
    }

    /// The first half of applying a move. The result keeps the old distance, and its `column` is
    /// only an index for `end_move`. A caller does other work between the halves, while that is
    /// prefetched.
    #[inline(always)]
    pub fn begin_move(
        &self,
        coordinate: SymCoordinate,
        move_id: usize,
        moves: &SearchMoves,
    ) -> SymCoordinate {
        let (count, symmetry) = (moves.count(), usize::from(coordinate.symmetry));
        let move_id = usize::from(moves.conjugate_moves[symmetry * count + move_id]);
        let SymClass { class, symmetry: reducer } =
            self.class_moves[coordinate.class as usize * count + move_id];
        let column = u32::from(reducer) * self.columns as u32
            + self.column_moves[coordinate.column as usize * count + move_id];
        prefetch(&self.conjugates[column as usize]);
        let symmetry = self.products[symmetry * self.symmetry_count + usize::from(reducer)];
        SymCoordinate { class, column, symmetry, ..coordinate }
    }

    /// The second half: the column, conjugated by the symmetry that reduced the row.
    #[inline(always)]
    pub fn end_move(&self, column: u32) -> u32 {
        self.conjugates[column as usize]
    }

    /// Both halves at once.
    #[inline(always)]
    pub fn after(
        &self,
        coordinate: SymCoordinate,
        move_id: usize,
        moves: &SearchMoves,
    ) -> SymCoordinate {
        let moved = self.begin_move(coordinate, move_id, moves);
        SymCoordinate { column: self.end_move(moved.column), ..moved }
    }
}

/// The conjugate of `position` by the symmetry of this number.
#[inline]
fn conjugate(position: &Permutation, symmetry: usize, moves: &SearchMoves) -> Permutation {
    if symmetry == 0 { position.clone() } else { position.conjugated(&moves.symmetries[symmetry]) }
}
