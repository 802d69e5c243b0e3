//! The byte shuffle for 64-bit Arm.

use std::arch::aarch64::*;

use super::hash;

kernel!("neon");

/// `tbx` looks up 64 entries and leaves a byte alone when its index is past them.
#[inline]
#[target_feature(enable = "neon")]
fn shuffle<const W: usize>(indices: &mut [u8; W], table: &[u8; W]) {
    for chunk in indices.as_chunks_mut::<16>().0 {
        // SAFETY: the reference covers the 16 bytes that are read.
        let mut index = unsafe { vld1q_u8(chunk.as_ptr()) };
        let mut images = vdupq_n_u8(0);
        for segment in table.as_chunks::<64>().0 {
            // SAFETY: the reference covers the 64 bytes that are read.
            images = vqtbx4q_u8(images, unsafe { vld1q_u8_x4(segment.as_ptr()) }, index);
            index = vsubq_u8(index, vdupq_n_u8(64));
        }
        // SAFETY: the reference covers the 16 bytes that are written.
        unsafe { vst1q_u8(chunk.as_mut_ptr(), images) };
    }
}
