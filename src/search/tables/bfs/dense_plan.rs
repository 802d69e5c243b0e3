//! The memory that a dense store needs, and whether it should leave positions out by symmetry.

use num_bigint::BigUint;

use super::BfsOptions;
use crate::base::wording::{byte_size, with_commas};
use crate::base::{Budget, Result};
use crate::search::tables::index::{Layout, MAX_SYMMETRIES};
use crate::search::tables::store::{Dense, Recipe, least_room};

/// A dense table of up to this many bytes is made so quickly that a sparse one is not considered.
pub const SMALL_BYTES: usize = 16 << 20;
/// The memory allowed for the threads' batches, however large the table is.
const WORKING_BYTES: usize = 4 << 20;
/// With fewer positions than this, looking for symmetries takes about as long as they would save.
const FEWEST_TO_REDUCE: u32 = 1 << 24;
/// Symmetries are used, for the memory that they save, even if the search takes this many times as long.
const BEARABLE_SLOWNESS: f64 = 1.5;

/// The bytes that a dense store takes.
pub struct Needs {
    /// For its distances, which the ranks share.
    table: BigUint,
    /// For its index, of which each rank has a copy.
    index: usize,
}

impl Needs {
    /// The bytes on each of so many `ranks`.
    pub fn bytes(&self, ranks: usize) -> BigUint {
        let bytes = &self.table / ranks + self.index;
        bytes.clone().min(WORKING_BYTES.into()) + bytes
    }

    /// The fewest ranks on which it fits in `room`.
    pub fn fewest_ranks(&self, room: usize) -> Option<usize> {
        let for_table = (room - WORKING_BYTES.min(room / 2))
            .checked_sub(self.index)
            .filter(|&bytes| bytes > 0)?;
        usize::try_from(&self.table / for_table + 1u8).ok()
    }
}

impl BfsOptions {
    /// The bytes for the distances of so many stored positions: two bits each, and a little more for
    /// the sets of blocks. An exact table is allowed eight.
    fn table_bytes(&self, positions: BigUint) -> BigUint {
        positions * if self.is_exact { 256u32 } else { 65 } / 256u32
    }

    pub(super) fn stored_positions(&self, layout: &Layout) -> u64 {
        layout.blocks(self.graph.shape_count()) * layout.lanes.size
    }

    pub(super) fn needs(&self, layout: &Layout) -> Needs {
        let table = self.table_bytes(self.stored_positions(layout).into());
        Needs { table, index: layout.bytes(self.graph.colouring.degree()) }
    }

    /// What no layout with so many symmetries can do better than.
    pub(super) fn ideal_needs(&self, symmetries: usize) -> Needs {
        Needs { table: self.table_bytes(&self.graph.size / symmetries), index: 0 }
    }

    /// The bytes on each rank.
    fn bytes(&self, layout: &Layout) -> BigUint {
        self.needs(layout).bytes(self.cluster.ranks)
    }

    fn fits(&self, needs: Needs, room: usize) -> bool {
        needs.bytes(self.cluster.ranks) <= room.into()
    }

    /// The needs of each layout that fits in `room`.
    pub(super) fn all_needs(&self, room: usize, budget: &Budget) -> Result<Vec<Needs>> {
        let layouts = [self.plain_layout(room, budget)?, self.reduced_layout(room, budget)?];
        Ok(layouts.iter().flatten().map(|layout| self.needs(layout)).collect())
    }

    /// The layout that stores every position, if that fits in `room`.
    fn plain_layout(&self, room: usize, budget: &Budget) -> Result<Option<Layout>> {
        if self.graph.size.bits() >= 64 || !self.fits(self.ideal_needs(1), room) {
            return Ok(None);
        }
        Ok(Some(Layout::new(&self.graph, budget)?)
            .filter(|layout| self.fits(self.needs(layout), room)))
    }

    /// The layout that uses symmetries, if there is one that fits in `room`. Each test is cheaper than the next.
    fn reduced_layout(&self, room: usize, budget: &Budget) -> Result<Option<Layout>> {
        let may_fit = |symmetries: usize| self.fits(self.ideal_needs(symmetries), room);
        let Some(symmetries) = self.symmetries.as_ref().filter(|_| may_fit(MAX_SYMMETRIES)) else {
            return Ok(None);
        };
        if !may_fit(symmetries.automorphisms(&self.graph, budget)?.len()) {
            return Ok(None);
        }
        Ok(symmetries
            .layout(&self.graph, budget)?
            .filter(|layout| self.fits(self.needs(layout), room))
            .cloned())
    }

    /// The best layout for a dense store that fits on every rank, and takes no more there than a `rival` store.
    /// Rank 0 has so much `room`.
    pub(super) fn dense_layout(
        &self,
        rival: usize,
        room: usize,
        budget: &Budget,
    ) -> Result<Option<Layout>> {
        let room = least_room(&self.cluster, room)?;
        let plain = self.plain_layout(rival.min(room), budget)?;
        let is_quick_without = match plain {
            Some(_) => self.graph.size < FEWEST_TO_REDUCE.into(),
            None => rival <= SMALL_BYTES.min(room),
        };
        if is_quick_without {
            return Ok(plain);
        }
        let Some(reduced) = self.reduced_layout(rival.min(room), budget)? else { return Ok(plain) };
        // A slow one is used only for want of memory, and not just to beat the rival.
        let time = |layout: &Layout| self.stored_positions(layout) as f64 * layout.move_cost();
        let pays = |plain: Layout| {
            time(&reduced) < BEARABLE_SLOWNESS * time(&plain)
                && self.bytes(&reduced) < self.bytes(&plain)
        };
        let alternative =
            if plain.is_some() { plain.clone() } else { self.plain_layout(room, budget)? };
        Ok(if alternative.is_none_or(pays) { Some(reduced) } else { plain })
    }

    /// The bytes on each rank of the whole table as a dense store, if that fits in `room`.
    pub fn dense_bytes(&self, room: usize, budget: &Budget) -> Result<Option<usize>> {
        let layout = self.dense_layout(usize::MAX, room, budget)?;
        Ok(layout.and_then(|layout| self.bytes(&layout).try_into().ok()))
    }

    /// The extra bytes that a dense table may spend on exact distances. Without symmetries they keep it within
    /// the documented 2.5 bits a position plus 64 MB. `usize::MAX` means that it must stay exact.
    fn spare_bytes(&self, layout: &Layout) -> usize {
        let bytes = (0.4 / 8.0 * self.graph.rough_size()) as usize;
        match layout.reduction {
            _ if self.is_exact => usize::MAX,
            Some(_) => WORKING_BYTES / self.cluster.ranks,
            None => bytes.saturating_add(20 << 20).min(usize::MAX - 1) / self.cluster.ranks,
        }
    }

    pub(in crate::search::tables) fn dense_store(
        &self,
        layout: Layout,
        budget: &Budget,
    ) -> Result<Dense> {
        budget.log(|| self.description(&layout));
        let (spare_bytes, graph) = (self.spare_bytes(&layout), &self.graph);
        let shapes = graph.shapes.as_ref().map(|shapes| shapes.graph.clone());
        Dense::new(
            Recipe { layout, degree: graph.colouring.degree(), shapes, spare_bytes },
            &self.cluster,
            budget,
        )
    }

    /// The line that `--verbose` gives to a dense store.
    fn description(&self, layout: &Layout) -> String {
        let (stored, all) =
            (with_commas(self.stored_positions(layout)), with_commas(&self.graph.size));
        let classes = layout.reduction.as_ref().map_or(String::new(), |reduction| {
            let (classes, order) = (with_commas(reduction.classes), reduction.symmetries.len());
            format!(", in {classes} classes under {order} symmetries")
        });
        let (row, word) = (with_commas(layout.blocks.size * layout.lanes.size), layout.lanes.size);
        let memory =
            byte_size(self.bytes(layout).try_into().unwrap_or(usize::MAX)) + &self.on_each_rank();
        format!(
            "distance table: {stored} of {all} positions are stored{classes}; {row} in a row, {word} in a word; {memory}"
        )
    }

    /// What a message adds to a figure that is for one rank.
    pub(super) fn on_each_rank(&self) -> String {
        match self.cluster.ranks {
            1 => String::new(),
            ranks => format!(" on each of {} ranks", with_commas(ranks)),
        }
    }
}
