//! Permuting the bits of a word: a byte shuffle, and a test of one bit in each byte.
//!
//! That is too quick to be worth a call, so the loop around it is a [`Job`], which is compiled once
//! for each instruction set.

use std::sync::LazyLock;

/// A permutation of 64 bits: for each new bit, a byte of the old word and the mask of a bit in it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct BitPermutation {
    bytes: [u8; 64],
    masks: [u8; 64],
}

impl BitPermutation {
    /// New bit `i` is a copy of old bit `sources[i]`.
    pub fn new(sources: [u8; 64]) -> Self {
        Self { bytes: sources.map(|bit| bit / 8 % 8), masks: sources.map(|bit| 1 << (bit % 8)) }
    }
}

/// A loop that permutes the bits of many words.
pub trait Job {
    type Output;

    /// Implementations must be `#[inline(always)]`, or `permute` is not inlined into the loop.
    fn run(self, permute: impl Fn(u64, &BitPermutation) -> u64) -> Self::Output;
}

/// Only [`InstructionSet::available`] makes these, so the processor is known to have the set.
#[derive(Clone, Copy)]
enum InstructionSet {
    Portable,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Runs `job` with the fastest instruction set that the processor has.
#[inline]
pub fn run<J: Job>(job: J) -> J::Output {
    static BEST: LazyLock<InstructionSet> =
        LazyLock::new(|| InstructionSet::available().pop().unwrap_or(InstructionSet::Portable));
    BEST.run(job)
}

impl InstructionSet {
    /// Slowest first.
    fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let sets = [
            Some(Self::Portable),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(Self::Neon),
            #[cfg(target_arch = "x86_64")]
            has_avx2.then_some(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            (has_avx2 && is_x86_feature_detected!("avx512bw")).then_some(Self::Avx512),
        ];
        sets.into_iter().flatten().collect()
    }

    #[inline]
    fn run<J: Job>(self, job: J) -> J::Output {
        // SAFETY: each function's only demand is its instruction set, which was detected.
        match self {
            Self::Portable => portable(job),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => simd128(job),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => unsafe { neon(job) },
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => unsafe { avx2(job) },
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => unsafe { avx512(job) },
        }
    }
}

#[inline(never)]
fn portable<J: Job>(job: J) -> J::Output {
    job.run(|word, picks| {
        let (bytes, picks) = (word.to_le_bytes(), picks.bytes.iter().zip(picks.masks).rev());
        picks
            .fold(0, |new, (&byte, mask)| 2 * new + u64::from(bytes[byte as usize % 8] & mask != 0))
    })
}

#[cfg(target_feature = "simd128")]
fn simd128<J: Job>(job: J) -> J::Output {
    use std::arch::wasm32::*;

    use super::wasm::load;

    #[inline(always)]
    fn permute(word: u64, picks: &BitPermutation) -> u64 {
        let quarter = |quarter: usize| {
            let bytes = u8x16_swizzle(u64x2_splat(word), load(&picks.bytes.as_chunks().0[quarter]));
            let masks = load(&picks.masks.as_chunks().0[quarter]);
            u64::from(u8x16_bitmask(u8x16_eq(v128_and(bytes, masks), masks))) << (16 * quarter)
        };
        quarter(0) | quarter(1) | quarter(2) | quarter(3)
    }
    job.run(permute)
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
fn neon<J: Job>(job: J) -> J::Output {
    use std::arch::aarch64::*;

    let twice = |word: u64| vreinterpretq_u8_u64(vdupq_n_u64(word));
    // SAFETY: the reference covers the 16 bytes that are read.
    let load = |bytes: &[u8; 16]| unsafe { vld1q_u8(bytes.as_ptr()) };
    job.run(|word, picks| {
        let quarter = |quarter: usize| {
            let bytes = vqtbl1q_u8(twice(word), load(&picks.bytes.as_chunks().0[quarter]));
            let hits = vtstq_u8(bytes, load(&picks.masks.as_chunks().0[quarter]));
            vandq_u8(hits, twice(0x8040_2010_0804_0201))
        };
        // Three rounds of adding neighbours turn each eight bytes into one.
        let sums = vpaddq_u8(vpaddq_u8(quarter(0), quarter(1)), vpaddq_u8(quarter(2), quarter(3)));
        vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)))
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn avx2<J: Job>(job: J) -> J::Output {
    use std::arch::x86_64::*;

    // SAFETY: the reference covers the 32 bytes that are read.
    let load = |bytes: &[u8; 32]| unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) };
    job.run(|word, picks| {
        let half = |half: usize| {
            let index = load(&picks.bytes.as_chunks().0[half]);
            let bytes = _mm256_shuffle_epi8(_mm256_set1_epi64x(word as i64), index);
            let masks = load(&picks.masks.as_chunks().0[half]);
            let hits = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, masks), masks);
            u64::from(_mm256_movemask_epi8(hits) as u32)
        };
        half(0) | half(1) << 32
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,bmi1,bmi2,popcnt")]
fn avx512<J: Job>(job: J) -> J::Output {
    use std::arch::x86_64::*;

    // SAFETY: the reference covers the 64 bytes that are read.
    let load = |bytes: &[u8; 64]| unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) };
    job.run(|word, picks| {
        let bytes = _mm512_shuffle_epi8(_mm512_set1_epi64(word as i64), load(&picks.bytes));
        _mm512_test_epi8_mask(bytes, load(&picks.masks))
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::seeded;

    impl Job for (u64, BitPermutation) {
        type Output = u64;

        fn run(self, permute: impl Fn(u64, &BitPermutation) -> u64) -> u64 {
            permute(self.0, &self.1)
        }
    }

    #[test]
    fn every_set_takes_the_bits_picked() {
        let mut rng = seeded(3);
        for set in InstructionSet::available().repeat(50) {
            let (old, sources) = (rng.random(), std::array::from_fn(|_| rng.random_range(0..64)));
            let new = set.run((old, BitPermutation::new(sources)));
            assert!((0..64).all(|bit| new >> bit & 1 == old >> sources[bit] & 1));
        }
    }
}
