//! The byte shuffle and the bit gather for 64-bit Arm.

use std::arch::aarch64::*;

use super::Picks;

kernel!("neon");

#[inline]
#[target_feature(enable = "neon")]
fn gather_bits(bits: u64, picks: &Picks) -> u64 {
    let in_each_half = |word: u64| vreinterpretq_u8_u64(vdupq_n_u64(word));
    // SAFETY: the reference covers the 16 bytes that are read.
    let load = |bytes: &[u8; 16]| unsafe { vld1q_u8(bytes.as_ptr()) };
    let quarter = |quarter: usize| {
        let bytes = vqtbl1q_u8(in_each_half(bits), load(&picks.bytes.as_chunks().0[quarter]));
        let hits = vtstq_u8(bytes, load(&picks.masks.as_chunks().0[quarter]));
        vandq_u8(hits, in_each_half(0x8040_2010_0804_0201))
    };
    // Three rounds of adding neighbours turn each eight bytes into one.
    let sums = vpaddq_u8(vpaddq_u8(quarter(0), quarter(1)), vpaddq_u8(quarter(2), quarter(3)));
    vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)))
}

/// `tbx` looks up 64 entries and leaves a byte alone when its index is past them.
#[inline]
#[target_feature(enable = "neon")]
fn shuffle<const W: usize>(indices: &mut [u8; W], table: &[u8; W]) {
    for chunk in indices.as_chunks_mut::<16>().0 {
        // SAFETY: the reference covers the 16 bytes that are read.
        let mut index = unsafe { vld1q_u8(chunk.as_ptr()) };
        let mut images = vdupq_n_u8(0);
        for part in table.as_chunks::<64>().0 {
            // SAFETY: the reference covers the 64 bytes that are read.
            images = vqtbx4q_u8(images, unsafe { vld1q_u8_x4(part.as_ptr()) }, index);
            index = vsubq_u8(index, vdupq_n_u8(64));
        }
        // SAFETY: the reference covers the 16 bytes that are written.
        unsafe { vst1q_u8(chunk.as_mut_ptr(), images) };
    }
}
