//! A hash table from keys to small numbers, in four bytes a slot. Unlike the standard one it can be prefetched,
//! which matters since nearly every lookup misses the processor's cache.
//!
//! It keeps only a fingerprint of each key, so about one lookup in ten million finds a key that is not there.
//! That may lose a route or spoil one, and a spoilt one fails its check.

use crate::base::{Budget, Result};
use crate::perm::kernel::{prefetch, zeroed};

const NUMBER_BITS: u32 = 6;

pub struct KeyTable {
    /// With linear probing. An empty slot is 0.
    slots: Vec<u32>,
    /// How many more keys it takes.
    pub room: usize,
}

impl KeyTable {
    pub const MAX_NUMBER: u8 = (1 << NUMBER_BITS) - 1;

    pub fn new(room: usize, budget: &Budget) -> Result<Self> {
        Ok(Self { slots: zeroed(room + room / 2 + 1, budget)?, room })
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.slots[self.home(key)]);
    }

    /// The slot that has `key` or else would take it, and the key's fingerprint.
    #[inline]
    fn find(&self, key: u64) -> (usize, u32) {
        let (mut at, fingerprint) = (self.home(key), (key as u32 >> NUMBER_BITS).max(1));
        while self.slots[at] != 0 && self.slots[at] >> NUMBER_BITS != fingerprint {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        (at, fingerprint)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u8> {
        let slot = self.slots[self.find(key).0];
        (slot != 0).then_some(slot as u8 & Self::MAX_NUMBER)
    }

    /// Adds `key` if it is new and there is room, and says whether it did.
    #[inline]
    pub fn insert(&mut self, key: u64, number: u8) -> bool {
        let (at, fingerprint) = self.find(key);
        let is_added = self.slots[at] == 0 && self.room > 0;
        if is_added {
            (self.slots[at], self.room) =
                (fingerprint << NUMBER_BITS | u32::from(number), self.room - 1);
        }
        is_added
    }
}
