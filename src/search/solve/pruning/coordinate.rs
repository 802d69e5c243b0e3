//! Coordinates: a number for each arrangement of some cells, and a move table on those numbers.
//!
//! A cell is a set of points whose order is ignored. The cube's `U` and `D` corner stickers are one
//! cell, and its 2,187 arrangements are the twists of the corners. The arrangements are found by a
//! breadth-first search of the cells' orbit, and are told apart by a hash.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::base::{Budget, Result, bail};
use crate::perm::{Permutation, Point};
use crate::search::solve::HASH_COLLISION;
use crate::search::solve::moves::SearchMoves;
use crate::search::space::alphabet::Alphabet;
use crate::search::space::coset_hash::CosetHash;

pub struct Coordinate {
    pub hasher: CosetHash,
    /// By the hash of an arrangement, its value. The solved puzzle has the value 0.
    values: FxHashMap<u64, u32>,
    /// By move and value, the value after the move.
    pub move_table: Vec<Vec<u32>>,
    /// An edge into each value but 0. It comes from 0, or from a value earlier in this list.
    spanning_tree: Vec<Edge>,
}

struct Edge {
    from: u32,
    move_id: u16,
    to: u32,
}

impl Coordinate {
    /// `size` is the number of arrangements, which is the index of the cells' stabiliser.
    pub fn new(
        cells: &[Vec<Point>],
        size: usize,
        alphabet: &Alphabet,
        moves: &SearchMoves,
        budget: &Budget,
    ) -> Result<Self> {
        let hasher = CosetHash::of_cells(cells, alphabet.degree);
        let marks = hasher.tracked.len();
        budget.allocate::<u32>(size * (marks + 2 * moves.count() + 12))?;
        let mut values = FxHashMap::with_capacity_and_hasher(size, Default::default());
        values.insert(hasher.of(&alphabet.identity()), 0);
        // By value, where it takes the cells' points; and by generator, what it does to the values.
        let mut images = hasher.tracked.clone();
        let mut actions = vec![Vec::new(); alphabet.generators.len()];
        let mut next = 0;
        while next < values.len() {
            budget.spend(actions.len() * (20 + marks))?;
            for (generator, action) in alphabet.generators.iter().zip(&mut actions) {
                let (span, count) = (next * marks..(next + 1) * marks, values.len() as u32);
                action.push(match values.entry(hasher.after(&images[span.clone()], generator)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        span.for_each(|index| images.push(generator.image(images[index])));
                        *new.insert(count)
                    }
                });
            }
            next += 1;
        }
        if values.len() != size {
            bail!("{HASH_COLLISION}");
        }
        let actions = Vec::from_iter(actions.into_iter().map(Permutation::from_valid_images));
        let mut move_table = Vec::<Vec<u32>>::new();
        for turn in &moves.canonical.turns {
            budget.check()?;
            let power = match (&actions[turn.generator], turn.power) {
                (action, 1) => action.clone(),
                (action, 2) => action.then(action),
                (action, -1) => action.inverse(),
                (action, power) => action.repeated(power),
            };
            move_table.push((0..size as Point).map(|value| power.image(value)).collect());
        }
        Ok(Self { hasher, values, spanning_tree: spanning_tree(&move_table, size), move_table })
    }

    pub fn size(&self) -> usize {
        self.values.len()
    }

    /// It is 0 for an arrangement that the moves cannot make.
    #[inline]
    pub fn value_of_hash(&self, hash: u64) -> u32 {
        self.values.get(&hash).copied().unwrap_or(0)
    }

    /// The value of any permutation that arranges the cells as the moves can.
    #[inline]
    pub fn find(&self, position: &Permutation) -> Option<u32> {
        self.values.get(&self.hasher.of(position)).copied()
    }

    /// For each value in turn, where one of its positions takes `points`.
    pub fn images(&self, points: &[Point], moves: &SearchMoves) -> Vec<Point> {
        let mut images = points.repeat(self.size());
        for &Edge { from, move_id, to } in &self.spanning_tree {
            for at in 0..points.len() {
                let before = images[from as usize * points.len() + at];
                images[to as usize * points.len() + at] = moves.effect(move_id).image(before);
            }
        }
        images
    }

    /// By value, its conjugate by the symmetry that takes the moves to `conjugate_moves`. If a path
    /// leads to a value, the conjugate path leads to its conjugate.
    pub fn conjugates(&self, conjugate_moves: &[u16]) -> Vec<u32> {
        let mut conjugates = vec![0; self.size()];
        for &Edge { from, move_id, to } in &self.spanning_tree {
            let map = &self.move_table[usize::from(conjugate_moves[usize::from(move_id)])];
            conjugates[to as usize] = map[conjugates[from as usize] as usize];
        }
        conjugates
    }

    /// Gives each value its number in `numbers`. It drops the tables, which depend on the old order.
    pub fn renumber(&mut self, numbers: &[u32]) {
        self.values.values_mut().for_each(|value| *value = numbers[*value as usize]);
        self.drop_tables();
    }

    /// Keeps only what finds a position's value.
    pub fn drop_tables(&mut self) {
        (self.move_table, self.spanning_tree) = Default::default();
    }
}

fn spanning_tree(move_table: &[Vec<u32>], size: usize) -> Vec<Edge> {
    let (mut edges, mut is_reached) = (Vec::with_capacity(size), vec![false; size]);
    is_reached[0] = true;
    // The values were numbered as they were reached, so each is reached before its turn.
    for from in 0..size {
        for (move_id, map) in (0..).zip(move_table) {
            if !std::mem::replace(&mut is_reached[map[from] as usize], true) {
                edges.push(Edge { from: from as u32, move_id, to: map[from] });
            }
        }
    }
    edges
}
