//! Remembers which moves lead nearer, from the entries of a pruning table that are near its goal.
//!
//! A search that lists many solutions, as the first of two phases does, spends its time there. Most of its nodes
//! have no move to spare, so only one or two of their children survive, and the memo spares it the others.
//! It is a direct-mapped cache that fills as the search goes, and what it holds changes no result.
//!
//! Elias Frantar's rob-twophase stores such masks for every entry, in advance.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{PruningTable, SymCoordinate};
use crate::base::{Budget, Result};
use crate::perm::kernel::{prefetch, zeroed};
use crate::search::solve::iteration::Layer;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::thresholds::{MEMO_SKIPPED_DISTANCES, MEMO_SLOTS};

/// From the bottom, a slot has a mask of the moves that lead nearer, a mask of those that lead no farther, and a
/// tag that says which entry it is for.
const MASK_BITS: usize = 27;
const TAG_SHIFT: usize = 2 * MASK_BITS;

pub struct MoveMemo {
    slots: Vec<AtomicU64>,
    /// The greatest distance that it remembers.
    depth: usize,
}

impl MoveMemo {
    /// There is none if a slot is too small for the moves or the tags.
    pub fn new(table: &PruningTable, moves: &SearchMoves, budget: &Budget) -> Result<Option<Self>> {
        let count = table.entries.count();
        if moves.count() > MASK_BITS || (count / MEMO_SLOTS + 1) as u64 > u64::MAX >> TAG_SHIFT {
            return Ok(None);
        }
        let depth = table.entries.depth.saturating_sub(MEMO_SKIPPED_DISTANCES);
        Ok(Some(Self { slots: zeroed(count.min(MEMO_SLOTS), budget)?, depth }))
    }

    /// The slot for `coordinate`, and its tag, which is never 0.
    #[inline(always)]
    fn slot(&self, table: &PruningTable, coordinate: SymCoordinate) -> (&AtomicU64, u64) {
        let entry = coordinate.class as usize * table.pair.columns + coordinate.column as usize;
        (&self.slots[entry % MEMO_SLOTS], (entry / MEMO_SLOTS + 1) as u64)
    }

    /// Fills in the layer's `promising` moves, where `remaining` are left. It works in passes, each of which
    /// prefetches what the next will read.
    pub fn recall(
        &self,
        table: &PruningTable,
        layer: &mut Layer,
        remaining: usize,
        moves: &SearchMoves,
    ) {
        let Layer { live, coordinates, promising, .. } = layer;
        if remaining == 0 || remaining > self.depth + 1 {
            return;
        }
        let coordinate = |index: usize| coordinates[0][live[index] as usize];
        (0..live.len()).for_each(|index| prefetch(self.slot(table, coordinate(index)).0));
        let (PruningTable { pair, entries, .. }, mut unknown) = (table, Vec::new());
        let mask = |held: u64, from: SymCoordinate| {
            (held >> (MASK_BITS * (remaining - usize::from(from.distance)))) as u32
        };
        for from in (0..live.len()).map(coordinate) {
            let ((slot, tag), distance) = (self.slot(table, from), usize::from(from.distance));
            let held = slot.load(Relaxed);
            if distance > self.depth || remaining > distance + 1 {
                promising.push(u32::MAX);
                continue;
            } else if held >> TAG_SHIFT != tag {
                pair.prefetch_moves(from, moves);
                unknown.push(promising.len());
            }
            promising.push(mask(held, from));
        }
        let mut neighbours = Vec::with_capacity(unknown.len() * moves.count());
        for &index in &unknown {
            for move_id in 0..moves.count() {
                let neighbour =
                    pair.after(SymCoordinate { symmetry: 0, ..coordinate(index) }, move_id, moves);
                entries.prefetch(neighbour);
                neighbours.push(neighbour);
            }
        }
        for (&index, neighbours) in unknown.iter().zip(neighbours.chunks(moves.count())) {
            let from = coordinate(index);
            let (slot, tag) = self.slot(table, from);
            let mut held = tag << TAG_SHIFT;
            for (move_id, &neighbour) in neighbours.iter().enumerate() {
                let distance = entries.distance_from_neighbour(neighbour);
                held |= u64::from(distance < from.distance) << move_id;
                held |= u64::from(distance <= from.distance) << (MASK_BITS + move_id);
            }
            slot.store(held, Relaxed);
            promising[index] = mask(held, from);
        }
    }
}
