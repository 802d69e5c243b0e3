//! Permutations of the bits of a word, laid out for the kernels.

/// For each of 64 bits, a byte of the old word and the mask of one bit in it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Picks {
    pub(super) bytes: [u8; 64],
    pub(super) masks: [u8; 64],
}

/// A word whose bits are to be permuted.
#[derive(Clone, Copy, Default)]
pub struct Word {
    pub bits: u64,
    /// The number of its [`Picks`].
    pub picks: u32,
    /// For the caller to know it by.
    pub tag: u32,
}

impl Picks {
    /// Takes the old bit for each new one. Any bits past the end of `sources` pick the first.
    pub fn new(sources: impl IntoIterator<Item = u8>) -> Self {
        let mut picks = Self { bytes: [0; 64], masks: [1; 64] };
        for (bit, source) in (0..64).zip(sources) {
            (picks.bytes[bit], picks.masks[bit]) = (source / 8 % 8, 1 << (source % 8));
        }
        picks
    }
}
