//! Byte shuffles for x86-64.

pub mod vbmi {
    use std::arch::x86_64::*;

    use crate::perm::kernel::{MULTIPLIERS, SCATTER};

    kernel!("avx512bw,avx512vbmi");

    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    fn hash(images: &Images) -> u64 {
        // SAFETY: each reference covers the 64 bytes that are read.
        let (words, multipliers) = unsafe {
            (
                _mm512_loadu_si512(images.0.as_ptr().cast()),
                _mm512_loadu_si512(MULTIPLIERS.as_ptr().cast()),
            )
        };
        let high =
            _mm512_mul_epu32(_mm512_srli_epi64::<32>(words), _mm512_srli_epi64::<32>(multipliers));
        let terms = _mm512_add_epi64(_mm512_mul_epu32(words, multipliers), high);
        (_mm512_reduce_add_epi64(terms) as u64).wrapping_mul(SCATTER)
    }

    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    fn shuffle<const W: usize>(indices: &mut [u8; W], table: &[u8; W]) {
        // SAFETY: the reference covers the 64 bytes that are read.
        let load = |bytes: &[u8; 64]| unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) };
        let segment = |number: usize| load(&table.as_chunks().0[number]);
        for chunk in indices.as_chunks_mut::<64>().0 {
            let index = load(chunk);
            let images = match W {
                64 => _mm512_permutexvar_epi8(index, segment(0)),
                128 => _mm512_permutex2var_epi8(segment(0), index, segment(1)),
                // The top bit of an index picks the half of the table.
                _ => _mm512_mask_blend_epi8(
                    _mm512_movepi8_mask(index),
                    _mm512_permutex2var_epi8(segment(0), index, segment(1)),
                    _mm512_permutex2var_epi8(segment(2), index, segment(3)),
                ),
            };
            // SAFETY: the reference covers the 64 bytes that are written.
            unsafe { _mm512_storeu_si512(chunk.as_mut_ptr().cast(), images) };
        }
    }
}

pub mod avx2 {
    use std::arch::x86_64::*;

    use crate::perm::kernel::hash;

    kernel!("avx2");

    /// `vpshufb` looks up only 16 entries, so every sixteenth of the table is tried in turn.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn shuffle<const W: usize>(indices: &mut [u8; W], table: &[u8; W]) {
        for chunk in indices.as_chunks_mut::<32>().0 {
            // SAFETY: the reference covers the 32 bytes that are read.
            let mut index = unsafe { _mm256_loadu_si256(chunk.as_ptr().cast()) };
            let mut images = _mm256_setzero_si256();
            for segment in table.as_chunks::<16>().0 {
                // SAFETY: the reference covers the 16 bytes that are read.
                let segment = unsafe { _mm_loadu_si128(segment.as_ptr().cast()) };
                // The sum has its top bit set, which selects zero, unless the index is below 16.
                let within = _mm256_adds_epu8(index, _mm256_set1_epi8(0x70));
                let found = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(segment), within);
                images = _mm256_or_si256(images, found);
                index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
            }
            // SAFETY: the reference covers the 32 bytes that are written.
            unsafe { _mm256_storeu_si256(chunk.as_mut_ptr().cast(), images) };
        }
    }
}
