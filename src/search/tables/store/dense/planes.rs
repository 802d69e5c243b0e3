//! The distances of a dense store, as bit planes. A plane has one bit for each position, block
//! after block.
//!
//! The first two planes hold 0 for a position not yet reached, and otherwise 1 plus its distance
//! modulo 3. That is all that a search needs. Any further planes hold the distance divided by 3,
//! which makes the store exact.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::base::{Budget, Cluster, Result};
use crate::perm::kernel::bits::{self, BitPermutation, Job};
use crate::perm::kernel::{HUGE_PAGE, prefetch, zeroed};
use crate::search::tables::index::{Index, Slot};

#[derive(Serialize, Deserialize)]
pub struct Planes {
    /// Each plane is a whole number of words, with two words of padding so that any block can be
    /// read as a word.
    pub planes: Vec<Vec<u8>>,
    /// The length of each plane.
    bytes: usize,
    pub spacing: Spacing,
    /// Whether the planes hold whole distances.
    pub is_exact: bool,
    /// The bytes that the planes after the first two may take. `usize::MAX` means that they must
    /// never be dropped.
    spare_bytes: usize,
}

/// How blocks are laid out in a plane.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spacing {
    /// The bits from one block to the next.
    pub stride: u64,
    /// A mask with a bit for each lane of a block.
    pub all_lanes: u64,
}

/// Selects the lanes that have one given value in the first two planes.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    planes: [&'a [u8]; 2],
    flips: [u64; 2],
    spacing: Spacing,
}

/// Selects the lanes that are unreached or at some distance.
#[derive(Clone, Copy)]
pub struct Beyond<'a> {
    pub planes: &'a Planes,
    pub distance: usize,
}

/// A choice of lanes, by what the planes hold for them.
pub trait Selection: Sync {
    /// Fills `words` with a bit for each lane, from the byte that the block `first` starts in.
    fn copy(&self, first: u64, words: &mut [[u8; 8]]);
}

/// Some lanes of one block, which a sweep has reached.
#[derive(Clone, Copy, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Found {
    pub block: u64,
    pub lanes: u64,
}

/// The numbers of the bits that are set in `word`, ascending.
pub fn ones(word: u64) -> impl Iterator<Item = u32> {
    let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
    rest.take_while(|&word| word != 0).map(u64::trailing_zeros)
}

/// The value that the planes hold for a distance. Its bit `n` goes in plane `n`.
fn code(distance: usize) -> usize {
    (distance / 3) << 2 | (distance % 3 + 1)
}

/// The mask whose XOR with a word of `plane` gives ones where that word agrees with `code`.
fn flip(code: usize, plane: usize) -> u64 {
    ((code >> plane & 1) as u64).wrapping_sub(1)
}

#[inline(always)]
pub fn word_at(plane: &[u8], byte: usize) -> u64 {
    u64::from_le_bytes(plane[byte..byte + 8].try_into().expect("it is eight bytes"))
}

impl Spacing {
    fn of(index: &Index) -> Self {
        // A block may start at any bit of a byte, as long as it ends within eight bytes.
        let stride = if index.lanes() <= 57 { index.lanes() } else { 64 };
        Self { stride, all_lanes: u64::MAX >> (64 - index.lanes()) }
    }

    /// The byte and the bit at which a block starts.
    #[inline(always)]
    pub fn start(self, block: u64) -> (usize, u64) {
        (self.byte(block), block * self.stride % 8)
    }

    #[inline(always)]
    fn byte(self, block: u64) -> usize {
        (block * self.stride / 8) as usize
    }
}

impl Filter<'_> {
    /// The selected lanes of `block`.
    #[inline(always)]
    pub fn of(&self, block: u64) -> u64 {
        let (byte, bit) = self.spacing.start(block);
        let agrees = |plane: usize| word_at(self.planes[plane], byte) ^ self.flips[plane];
        (agrees(0) & agrees(1)) >> bit & self.spacing.all_lanes
    }
}

impl Selection for Filter<'_> {
    #[inline(always)]
    fn copy(&self, first: u64, words: &mut [[u8; 8]]) {
        let byte = self.spacing.byte(first);
        let [low, high] = self.planes.map(|plane| &plane[byte..].as_chunks().0[..words.len()]);
        for ((word, &low), &high) in words.iter_mut().zip(low).zip(high) {
            let agrees = |bytes, plane: usize| u64::from_ne_bytes(bytes) ^ self.flips[plane];
            *word = (agrees(low, 0) & agrees(high, 1)).to_ne_bytes();
        }
    }
}

impl Selection for Beyond<'_> {
    fn copy(&self, first: u64, words: &mut [[u8; 8]]) {
        let (Self { planes, distance }, byte) = (*self, self.planes.spacing.byte(first));
        for (byte, word) in (byte..).step_by(8).zip(words) {
            let unreached = !(word_at(&planes.planes[0], byte) | word_at(&planes.planes[1], byte));
            *word = (unreached | planes.agreeing(code(distance), byte)).to_le_bytes();
        }
    }
}

impl Planes {
    /// The planes for so many of the `blocks` of `index`.
    pub fn new(index: &Index, blocks: u64, spare_bytes: usize, budget: &Budget) -> Result<Self> {
        let spacing = Spacing::of(index);
        let bytes = 8 * Self::words(blocks, spacing) as usize;
        let mut planes = Self { planes: Vec::new(), bytes, spacing, is_exact: true, spare_bytes };
        planes.add_plane(budget).and_then(|()| planes.add_plane(budget)).map(|()| planes)
    }

    /// The length of a plane of so many `blocks`.
    pub fn words(blocks: u64, spacing: Spacing) -> u64 {
        (blocks * spacing.stride).div_ceil(64) + 2
    }

    /// A copy of some `blocks`, numbered from 0, that is good for reading labels. They must start at a
    /// multiple of 8.
    pub fn excerpt(&self, blocks: Range<u64>) -> Self {
        let bytes =
            self.spacing.byte(blocks.start)..self.bytes.min(self.spacing.byte(blocks.end) + 8);
        let planes = self.planes.iter().map(|plane| plane[bytes.clone()].to_vec()).collect();
        Self { planes, bytes: bytes.len(), ..*self }
    }

    pub fn add_plane(&mut self, budget: &Budget) -> Result<()> {
        let mut plane = zeroed(self.bytes, budget)?;
        // Touch the pages here, where the budget can interrupt. The system takes seconds to supply
        // gigabytes, and a sweep could not be stopped meanwhile.
        for byte in plane.iter_mut().step_by(HUGE_PAGE) {
            *byte = std::hint::black_box(0);
            budget.spend(HUGE_PAGE / 10)?;
        }
        self.planes.push(plane);
        Ok(())
    }

    /// Adds the planes that `distance` needs. If memory does not allow that on every rank, it keeps only
    /// distances modulo 3.
    pub fn make_room_for(
        &mut self,
        distance: usize,
        cluster: &Cluster,
        budget: &Budget,
    ) -> Result<()> {
        while self.is_exact && code(distance) >> self.planes.len() > 0 {
            let is_spare = self.bytes * (self.planes.len() - 1) <= self.spare_bytes;
            let has_room = is_spare && 2 * self.bytes < budget.free_memory();
            if self.spare_bytes == usize::MAX || !cluster.any(!has_room)? {
                self.add_plane(budget)?;
            } else {
                self.planes.truncate(2);
                self.is_exact = false;
            }
        }
        Ok(())
    }

    pub fn label(&self, slot: Slot) -> Option<usize> {
        let (byte, bit) = self.spacing.start(slot.block);
        let bit_in = |plane: &Vec<u8>| (word_at(plane, byte) >> bit >> slot.lane & 1) as usize;
        let code = self.planes.iter().rev().fold(0, |code, plane| 2 * code + bit_in(plane));
        Some(3 * (code >> 2) + (code & 3).checked_sub(1)?)
    }

    /// Starts to bring some blocks into the cache.
    #[inline]
    pub fn prefetch(&self, first: u64, count: u64) {
        let (start, end) = (self.spacing.byte(first), self.spacing.byte(first + count));
        for plane in &self.planes[..2] {
            plane[start..end].iter().step_by(64).for_each(prefetch);
        }
    }

    #[inline(always)]
    fn filter(&self, code: usize) -> Filter<'_> {
        let planes = [&self.planes[0][..self.bytes], &self.planes[1][..self.bytes]];
        Filter { planes, flips: [flip(code, 0), flip(code, 1)], spacing: self.spacing }
    }

    #[inline(always)]
    pub fn unreached(&self) -> Filter<'_> {
        self.filter(0)
    }

    /// The lanes at `distance`, or nearer by a multiple of 3.
    #[inline(always)]
    pub fn modulo_3(&self, distance: usize) -> Filter<'_> {
        self.filter(code(distance))
    }

    /// The lanes at `distance`, as far as the planes can tell.
    #[inline]
    pub fn lanes_at(&self, block: u64, distance: usize) -> u64 {
        let (byte, bit) = self.spacing.start(block);
        self.agreeing(code(distance), byte) >> bit & self.spacing.all_lanes
    }

    #[inline]
    fn agreeing(&self, code: usize, byte: usize) -> u64 {
        let is_held = !self.is_exact || code >> self.planes.len() == 0;
        let agrees = |(bit, plane): (usize, &Vec<u8>)| word_at(plane, byte) ^ flip(code, bit);
        let words = self.planes.iter().enumerate().map(agrees);
        words.fold(if is_held { !0 } else { 0 }, |agreeing, word| agreeing & word)
    }

    /// Fills `copies` with the selected lanes of the rows that start with the blocks `firsts`.
    pub fn copy_rows(&self, selection: &impl Selection, firsts: &[u64], copies: &mut [[u8; 8]]) {
        bits::run(RowCopying { planes: self, selection, firsts, copies });
    }

    /// Gives `distance` to those lanes of `found` that are still unreached, and counts them. It
    /// overwrites the lanes in `found`.
    pub fn mark(&mut self, found: &mut [Found], distance: usize) -> u64 {
        bits::run(Marking { planes: self, found, code: code(distance) })
    }
}

/// The loop of [`Planes::mark`]. It permutes no bits, but as a [`Job`] it is compiled with the
/// newer instructions for shifting and counting.
struct Marking<'a> {
    planes: &'a mut Planes,
    found: &'a mut [Found],
    code: usize,
}

impl Job for Marking<'_> {
    type Output = u64;

    #[inline(always)]
    fn run(self, _: impl Fn(u64, &BitPermutation) -> u64) -> u64 {
        let (Self { planes: Planes { planes, spacing, .. }, found, code }, mut count) = (self, 0);
        let ([low, high], others) = planes.split_first_chunk_mut().expect("there are two");
        let (low, high, spacing) = (&mut low[..], &mut high[..], *spacing);
        let put = |plane: &mut [u8], byte: usize, word: u64| {
            plane[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        };
        // Neighbouring blocks share a byte, and reading a word that was partly just written is
        // slow. So the even entries are done first and then the odd ones, each with a later one
        // prefetched.
        let later = |found: &[Found], place: usize| {
            spacing.byte(found[(place + 32).min(found.len() - 1)].block)
        };
        for half in 0..2 {
            for place in (half..found.len()).step_by(2) {
                [&*low, &*high].iter().for_each(|plane| prefetch(&plane[later(found, place)]));
                let Found { block, lanes } = &mut found[place];
                let (byte, bit) = spacing.start(*block);
                let old = [word_at(low, byte), word_at(high, byte)];
                *lanes = *lanes << bit & !(old[0] | old[1]);
                put(low, byte, old[0] | *lanes & !flip(code, 0));
                put(high, byte, old[1] | *lanes & !flip(code, 1));
                count += u64::from(lanes.count_ones());
            }
            for (_, plane) in (2..).zip(&mut *others).filter(|(bit, _)| code >> bit & 1 == 1) {
                for place in (half..found.len()).step_by(2) {
                    let (byte, plane) = (spacing.byte(found[place].block), &mut plane[..]);
                    prefetch(&plane[later(found, place)]);
                    put(plane, byte, word_at(plane, byte) | found[place].lanes);
                }
            }
        }
        count
    }
}

/// The loop of [`Planes::copy_rows`]. As a [`Job`] it is compiled with the wider registers.
struct RowCopying<'a, S> {
    planes: &'a Planes,
    selection: &'a S,
    firsts: &'a [u64],
    copies: &'a mut [[u8; 8]],
}

impl<S: Selection> Job for RowCopying<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Fn(u64, &BitPermutation) -> u64) {
        let Self { planes, selection, firsts, copies } = self;
        let row_words = copies.len() / firsts.len();
        let (blocks, ahead) =
            ((64 * (row_words as u64 - 1) / planes.spacing.stride).max(1), 1 + 32 / row_words);
        for (number, words) in copies.chunks_exact_mut(row_words).enumerate() {
            if let Some(&later) = firsts.get(number + ahead) {
                planes.prefetch(later, blocks);
            }
            selection.copy(firsts[number], words);
        }
    }
}
