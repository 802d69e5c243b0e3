//! The byte shuffle for WebAssembly.

use std::arch::wasm32::*;

use super::hash;

kernel!("simd128");

#[inline(always)]
pub fn load(bytes: &[u8; 16]) -> v128 {
    // SAFETY: the reference covers the 16 bytes that are read, and they need not be aligned.
    unsafe { v128_load(bytes.as_ptr().cast()) }
}

/// A swizzle looks up 16 entries, and gives 0 for an index that is past them.
#[inline]
#[target_feature(enable = "simd128")]
fn shuffle<const W: usize>(indices: &mut [u8; W], table: &[u8; W]) {
    for chunk in indices.as_chunks_mut::<16>().0 {
        let (mut index, mut images) = (load(chunk), u8x16_splat(0));
        for [a, b, c, d] in table.as_chunks::<16>().0.as_chunks::<4>().0 {
            let mut look_up = |segment| {
                images = v128_or(images, u8x16_swizzle(load(segment), index));
                index = u8x16_sub(index, u8x16_splat(16));
            };
            // Unrolled by hand, since the playground is optimised for size.
            look_up(a);
            look_up(b);
            look_up(c);
            look_up(d);
        }
        // SAFETY: the reference covers the 16 bytes that are written.
        unsafe { v128_store(chunk.as_mut_ptr().cast(), images) };
    }
}
