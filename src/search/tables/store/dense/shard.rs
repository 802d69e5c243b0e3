//! The rows of a dense store that one rank holds. A process that works alone holds them all.

use std::ops::Range;
use std::sync::Arc;

use super::block_set::BlockSet;
use super::planes::{Found, Planes};
use super::stripes::Stripes;
use crate::base::{Budget, Cluster, Result};
use crate::search::tables::index::Index;

/// Its blocks are numbered as [`Stripes`] says.
pub struct Shard {
    pub index: Arc<Index>,
    pub cluster: Arc<Cluster>,
    pub stripes: Stripes,
    pub planes: Planes,
    /// The blocks that hold the last distance.
    pub last_blocks: BlockSet,
}

impl Shard {
    /// It keeps exact distances as long as that takes at most `spare_bytes` more than two bits a position do.
    pub fn new(
        index: Index,
        cluster: Arc<Cluster>,
        stripes: Stripes,
        spare_bytes: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let planes = Planes::new(&index, stripes.blocks(), spare_bytes, budget)?;
        let last_blocks = BlockSet::empty(stripes.blocks(), index.lanes());
        Ok(Self { index: Arc::new(index), cluster, stripes, planes, last_blocks })
    }

    pub fn no_blocks(&self) -> BlockSet {
        BlockSet::empty(self.stripes.blocks(), self.index.lanes())
    }

    /// How many words a row may reach into, counted from the byte that it starts in.
    pub fn row_words(&self) -> usize {
        let (stride, width) = (self.planes.spacing.stride, self.index.width());
        let latest_start = if (width * stride).is_multiple_of(8) { 0 } else { 7 };
        (latest_start + width * stride).div_ceil(64) as usize
    }

    /// Gives `distance` to those of `found` that are unreached, and empties it. Returns how many of the
    /// graph's positions they stand for.
    pub fn mark(&mut self, found: &mut Vec<Found>, distance: usize) -> u64 {
        let stored = self.planes.mark(found, distance);
        let positions =
            if self.index.layout.reduction.is_some() { self.positions_in(found) } else { stored };
        found.drain(..).for_each(|Found { block, .. }| self.last_blocks.insert(block));
        positions
    }

    fn positions_in(&self, found: &[Found]) -> u64 {
        let (mut blocks, mut weight, width) = (0..0, 0, self.index.width());
        let positions = |&Found { block, lanes }: &Found| {
            if !blocks.contains(&block) {
                let row = block / width;
                (blocks, weight) =
                    (row * width..(row + 1) * width, self.index.weight(self.stripes.row(row)));
            }
            weight * u64::from(lanes.count_ones())
        };
        found.iter().map(positions).sum()
    }

    /// The lanes of `blocks` that are at `distance`, with the blocks numbered as the index has them. See
    /// [`Store::fold`](crate::search::tables::store::Store::fold) for a store that is not exact.
    pub fn list(&self, distance: usize, blocks: Range<u64>) -> Vec<Found> {
        let may_hold = |&block: &u64| self.planes.is_exact || self.last_blocks.contains(block);
        let at_distance = |block| {
            let lanes = self.planes.lanes_at(block, distance);
            (lanes != 0).then(|| Found { block: self.stripes.block(block), lanes })
        };
        blocks.filter(may_hold).filter_map(at_distance).collect()
    }
}
