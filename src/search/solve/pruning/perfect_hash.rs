//! A perfect hash function: it gives each of a fixed set of keys a slot of its own, with one read and no branch.
//!
//! Keys are shared among small buckets. Each bucket has a *pilot*: the first number that scatters its keys into
//! free slots. See Giulio Ermanno Pibiri and Roberto Trani, *PTHash: Revisiting FCH Minimal Perfect Hashing* (2021).

use std::cmp::Reverse;
use std::io;

use crate::base::{Budget, Result, bail};
use crate::perm::kernel::{SCATTER, prefetch};
use crate::search::solve::HASH_COLLISION;
use crate::search::space::encoding::{Sink, Source, damaged};

/// With more, the pilots take less of the processor's cache, but longer to find.
const KEYS_PER_BUCKET: usize = 4;
/// There is a spare slot for each so many keys, so that the last buckets find room.
const KEYS_PER_SPARE_SLOT: usize = 128;
/// A few more make room among very few keys.
const SPARE_SLOTS: usize = 8;

pub struct PerfectHash {
    pilots: Vec<u16>,
    pub slots: usize,
}

/// A number below `bound`, from the top bits of `hash`.
#[inline(always)]
fn below(hash: u64, bound: usize) -> usize {
    ((u128::from(hash) * bound as u128) >> 64) as usize
}

#[inline(always)]
fn slot(key: u64, pilot: u16, slots: usize) -> usize {
    below((key ^ u64::from(pilot).wrapping_mul(SCATTER)).wrapping_mul(SCATTER), slots)
}

impl PerfectHash {
    /// The keys must be distinct hashes.
    pub fn new(keys: &[u64], budget: &Budget) -> Result<Self> {
        budget.allocate::<[u64; 2]>(keys.len())?;
        let (bucket_count, slots) = (
            keys.len() / KEYS_PER_BUCKET + 1,
            keys.len() + keys.len() / KEYS_PER_SPARE_SLOT + SPARE_SLOTS,
        );
        let (mut pilots, mut is_taken, mut keys) =
            (vec![0; bucket_count], vec![false; slots], keys.to_vec());
        keys.sort_unstable();
        let mut buckets = Vec::from_iter(
            keys.chunk_by(|&a, &b| below(a, bucket_count) == below(b, bucket_count)),
        );
        // The largest buckets go first, while most slots are free.
        buckets.sort_by_key(|bucket| Reverse(bucket.len()));
        let mut chosen = Vec::new();
        for bucket in buckets {
            budget.spend(2000)?;
            let fits = |&pilot: &u16| {
                chosen.clear();
                bucket.iter().map(|&key| slot(key, pilot, slots)).all(|slot| {
                    let is_free = !is_taken[slot] && !chosen.contains(&slot);
                    chosen.push(slot);
                    is_free
                })
            };
            let Some(pilot) = (0..=u16::MAX).find(fits) else { bail!("{HASH_COLLISION}") };
            pilots[below(bucket[0], bucket_count)] = pilot;
            chosen.iter().for_each(|&slot| is_taken[slot] = true);
        }
        Ok(Self { pilots, slots })
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.pilots[below(key, self.pilots.len())]);
    }

    /// Any other key gets some slot too.
    #[inline(always)]
    pub fn slot(&self, key: u64) -> usize {
        slot(key, self.pilots[below(key, self.pilots.len())], self.slots)
    }

    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        sink.numbers(&self.pilots).and_then(|()| sink.number(self.slots as u64))
    }

    pub fn read(source: &mut Source) -> Result<Self> {
        let pilots = source.list(|source| Ok(source.number_below(1 << u16::BITS)? as u16))?;
        let slots = source.number_below(1 << 24)?;
        (!pilots.is_empty() && slots > 0).then_some(Self { pilots, slots }).ok_or_else(damaged)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn each_key_gets_a_slot_of_its_own() {
        let mut rng = seeded(1);
        for count in (1..300).chain([5_000, 600_000]) {
            let keys = Vec::from_iter((0..count).map(|_| rng.random()));
            let hash = PerfectHash::new(&keys, &Budget::default()).unwrap();
            let slots = FxHashSet::from_iter(keys.iter().map(|&key| hash.slot(key)));
            assert!(slots.len() == count && slots.iter().all(|&slot| slot < hash.slots), "{count}");
        }
    }
}
