//! Reading single labels that other ranks hold.
//!
//! Rank 0 asks for a page of blocks at a time, and keeps some. Paths all end near the goal, so they share
//! many pages.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::orders::Order;
use super::planes::Planes;
use super::stripes::Address;
use crate::base::{Budget, Cluster, locked};
use crate::search::tables::index::Slot;

const BLOCKS_PER_PAGE: u64 = 64;
/// A page takes at most about this much, and the pages together at most the other.
const PAGE_BYTES: usize = 4 << 10;
const MOST_BYTES: usize = 32 << 20;

pub struct Pages {
    /// By the address of its first block.
    pages: Mutex<FxHashMap<Address, Planes>>,
    capacity: usize,
}

impl Pages {
    pub fn new(budget: &Budget) -> Self {
        Self {
            pages: Mutex::default(),
            capacity: MOST_BYTES.min(budget.free_memory() / 8) / PAGE_BYTES,
        }
    }

    /// The label of `lane` in the block at `address`, in the table of this number.
    pub fn label(
        &self,
        cluster: &Cluster,
        table: u64,
        address: Address,
        lane: u32,
    ) -> Option<usize> {
        let (mut pages, block) = (locked(&self.pages), address.block % BLOCKS_PER_PAGE);
        if pages.len() > self.capacity {
            pages.clear();
        }
        let first = address.block - block;
        let fetch = || {
            cluster.ask(
                address.rank,
                &Order::Excerpt { table, blocks: first..first + BLOCKS_PER_PAGE },
            )
        };
        pages
            .entry(Address { block: first, ..address })
            .or_insert_with(fetch)
            .label(Slot { block, lane })
    }
}
