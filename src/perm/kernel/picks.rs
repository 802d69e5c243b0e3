//! Where the bits of one word come from, laid out for the kernels.

/// For each of 64 bits, a byte of the source and the mask of one bit in it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Picks {
    pub(super) bytes: [u8; 64],
    pub(super) masks: [u8; 64],
}

impl Picks {
    /// The longest source: two vectors of 64 bytes.
    pub const MOST_BITS: usize = 1024;

    /// Bits past the end of `sources` pick the first.
    #[inline]
    pub fn new(sources: impl IntoIterator<Item = usize>) -> Self {
        let mut picks = Self { bytes: [0; 64], masks: [1; 64] };
        for (bit, source) in (0..64).zip(sources) {
            (picks.bytes[bit], picks.masks[bit]) = ((source / 8) as u8, 1 << (source % 8));
        }
        picks
    }

    #[inline]
    pub fn source(&self, bit: usize) -> usize {
        8 * self.bytes[bit] as usize + self.masks[bit].trailing_zeros() as usize
    }
}
