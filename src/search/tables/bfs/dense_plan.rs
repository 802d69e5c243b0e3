//! The memory that a dense store needs, and whether it should leave positions out by symmetry.

use num_bigint::BigUint;

use super::BfsOptions;
use crate::base::wording::{byte_size, with_commas};
use crate::base::{Budget, Result};
use crate::search::tables::index::{Index, Layout, MAX_SYMMETRIES};
use crate::search::tables::store::Dense;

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
    /// For its distances.
    pub table: BigUint,
    /// For its index.
    pub index: usize,
}

impl Needs {
    pub fn bytes(&self) -> BigUint {
        let bytes = &self.table + self.index;
        bytes.clone().min(WORKING_BYTES.into()) + bytes
    }

    fn fit(&self, room: usize) -> bool {
        self.bytes() <= room.into()
    }
}

impl BfsOptions {
    /// The bytes for the distances of so many stored positions: two bits each, and a little more for
    /// the sets of blocks. An exact table is allowed eight.
    fn table_bytes(&self, positions: BigUint) -> BigUint {
        positions * if self.is_exact { 256u32 } else { 65 } / 256u32
    }

    fn stored_positions(&self, layout: &Layout) -> u64 {
        layout.blocks(self.graph.shape_count()) * layout.lanes.size
    }

    fn needs(&self, layout: &Layout) -> Needs {
        let table = self.table_bytes(self.stored_positions(layout).into());
        Needs { table, index: layout.bytes(self.graph.colouring.degree()) }
    }

    /// What no layout with so many symmetries can do better than.
    fn ideal_needs(&self, symmetries: usize) -> Needs {
        Needs { table: self.table_bytes(&self.graph.size / symmetries), index: 0 }
    }

    /// The needs of the smallest layout. They are only estimated if the positions cannot be numbered in a word.
    pub(super) fn least_needs(&self, budget: &Budget) -> Result<Needs> {
        let layouts =
            [self.plain_layout(usize::MAX, budget)?, self.reduced_layout(usize::MAX, budget)?];
        let least =
            layouts.iter().flatten().map(|layout| self.needs(layout)).min_by_key(Needs::bytes);
        Ok(least.unwrap_or_else(|| self.ideal_needs(1)))
    }

    /// The layout that stores every position, if that fits in `room`.
    fn plain_layout(&self, room: usize, budget: &Budget) -> Result<Option<Layout>> {
        if self.graph.size.bits() >= 64 || !self.ideal_needs(1).fit(room) {
            return Ok(None);
        }
        Ok(Some(Layout::new(&self.graph, budget)?).filter(|layout| self.needs(layout).fit(room)))
    }

    /// The layout that uses symmetries, if there is one that fits in `room`. Each test is cheaper than the next.
    fn reduced_layout(&self, room: usize, budget: &Budget) -> Result<Option<Layout>> {
        let may_fit = |symmetries: usize| self.ideal_needs(symmetries).fit(room);
        let Some(symmetries) = self.symmetries.as_ref().filter(|_| may_fit(MAX_SYMMETRIES)) else {
            return Ok(None);
        };
        if !may_fit(symmetries.automorphisms(&self.graph, budget)?.len()) {
            return Ok(None);
        }
        Ok(symmetries
            .layout(&self.graph, budget)?
            .filter(|layout| self.needs(layout).fit(room))
            .cloned())
    }

    /// The best layout for a dense store that fits in `room`, and is no larger than a `rival` store.
    pub(super) fn dense_layout(
        &self,
        rival: usize,
        room: usize,
        budget: &Budget,
    ) -> Result<Option<Layout>> {
        let plain = self.plain_layout(rival.min(room), budget)?;
        let is_quick_without = match plain {
            Some(_) => self.graph.size < FEWEST_TO_REDUCE.into(),
            None => rival <= SMALL_BYTES.min(room),
        };
        if is_quick_without {
            return Ok(plain);
        }
        let time = |layout: &Layout| self.stored_positions(layout) as f64 * layout.move_cost();
        let pays = |reduced: &Layout| {
            plain.as_ref().is_none_or(|plain| {
                time(reduced) < BEARABLE_SLOWNESS * time(plain)
                    && self.needs(reduced).bytes() < self.needs(plain).bytes()
            })
        };
        Ok(self.reduced_layout(rival.min(room), budget)?.filter(pays).or(plain))
    }

    /// The bytes of the whole table as a dense store, if that fits in `room`.
    pub fn dense_bytes(&self, room: usize, budget: &Budget) -> Result<Option<usize>> {
        let layout = self.dense_layout(usize::MAX, room, budget)?;
        Ok(layout.and_then(|layout| self.needs(&layout).bytes().try_into().ok()))
    }

    /// The extra bytes that a dense table may spend on exact distances. Without symmetries they keep it within
    /// the documented 2.5 bits a position plus 64 MB. `usize::MAX` means that it must stay exact.
    fn spare_bytes(&self, layout: &Layout) -> usize {
        let bytes = (0.4 / 8.0 * self.graph.rough_size()) as usize;
        match layout.reduction {
            _ if self.is_exact => usize::MAX,
            Some(_) => WORKING_BYTES,
            None => bytes.saturating_add(20 << 20).min(usize::MAX - 1),
        }
    }

    pub(in crate::search::tables) fn dense_store(
        &self,
        layout: Layout,
        budget: &Budget,
    ) -> Result<Dense> {
        budget.log(|| {
            let symmetries = layout.reduction.as_ref().map_or(String::new(), |reduction| {
                let (classes, order) = (with_commas(reduction.classes), reduction.symmetries.len());
                format!(", in {classes} classes under {order} symmetries")
            });
            let (stored, row) = (self.stored_positions(&layout), layout.blocks.size * layout.lanes.size);
            let bytes = self.needs(&layout).bytes().try_into().unwrap_or(usize::MAX);
            format!(
                "distance table: {} of {} positions are stored{symmetries}; {} in a row, {} in a word; {}",
                with_commas(stored), with_commas(&self.graph.size), with_commas(row), layout.lanes.size, byte_size(bytes)
            )
        });
        let (spare_bytes, graph) = (self.spare_bytes(&layout), &self.graph);
        let shapes = graph.shapes.as_ref().map(|shapes| shapes.graph.clone());
        Dense::new(
            Index::new(layout, graph.colouring.degree(), shapes, budget)?,
            spare_bytes,
            budget,
        )
    }
}
