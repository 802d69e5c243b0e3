//! Products and sifting for permutations of up to 256 points, one byte a point.
//!
//! A product is a byte shuffle. Each instruction set supplies that shuffle, `kernel!` builds the
//! same loops around it, and the best set that the processor has is chosen at run time.
//! This folder holds all of the crate's `unsafe` code.
#![allow(unsafe_code)]

use std::sync::LazyLock;

/// The lengths that the kernels work on. Shorter permutations are padded with fixed points.
pub const WIDTHS: [usize; 3] = [64, 128, 256];

/// A function on 64 points, as the image of each. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Images(pub [u8; 64]);

/// Pseudorandom multipliers for each eight bytes of [`Images`]: one for the low half, and one for the high.
const MULTIPLIERS: [u64; 8] = {
    let (mut multipliers, mut state, mut index) = ([0; 8], 1u64, 0);
    while index < multipliers.len() {
        state = (state ^ state >> 29).wrapping_mul(SCATTER).wrapping_add(SCATTER);
        multipliers[index] = state | 1 << 32 | 1;
        index += 1;
    }
    multipliers
};

/// An odd multiplier that carries each bit into the top ones: 2^64 over the golden ratio.
pub const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A multilinear hash. Every instruction set gives the same one, since tables are stored by it.
#[inline(always)]
pub fn hash(images: &Images) -> u64 {
    let term = |(bytes, multipliers): (&[u8; 8], u64)| {
        let (word, low) = (u64::from_le_bytes(*bytes), u64::from(u32::MAX));
        ((word & low) * (multipliers & low)).wrapping_add((word >> 32) * (multipliers >> 32))
    };
    images
        .0
        .as_chunks()
        .0
        .iter()
        .zip(MULTIPLIERS)
        .map(term)
        .fold(0, u64::wrapping_add)
        .wrapping_mul(SCATTER)
}

pub const IDENTITY: [u8; 256] = {
    let mut images = [0; 256];
    let mut point = 0;
    while point < images.len() {
        images[point] = point as u8;
        point += 1;
    }
    images
};

/// The least of [`WIDTHS`] that covers `degree` points, if there is one.
pub fn width_for(degree: usize) -> Option<usize> {
    WIDTHS.into_iter().find(|&width| degree <= width)
}

/// The loops of one instruction set. Only [`Kernel::available`] hands these out, so the
/// processor is known to have that set.
#[derive(Clone, Copy)]
pub struct Kernel {
    multiply: unsafe fn(&mut [u8], &[u8]),
    sift: unsafe fn(&[u8], &[u8], &[u8]) -> bool,
    hash_product: unsafe fn(&Images, &Images, &Images, &Images) -> u64,
}

/// Defines `KERNEL` from the functions `hash` and `shuffle` in scope. The latter must replace each byte of its
/// first argument by the entry of the second that it indexes.
macro_rules! kernel {
    ($($features:literal)?) => {
        pub const KERNEL: $crate::perm::kernel::Kernel =
            $crate::perm::kernel::Kernel { multiply, sift, hash_product };

        use $crate::perm::kernel::Images;

        $(#[target_feature(enable = $features)])?
        fn hash_product(first: &Images, second: &Images, third: &Images, fourth: &Images) -> u64 {
            let mut product = *first;
            shuffle(&mut product.0, &second.0);
            shuffle(&mut product.0, &third.0);
            shuffle(&mut product.0, &fourth.0);
            hash(&product)
        }

        $(#[target_feature(enable = $features)])?
        fn multiply(images: &mut [u8], next: &[u8]) {
            match images.len() {
                64 => shuffle::<64>(&mut images.as_chunks_mut().0[0], &next.as_chunks().0[0]),
                128 => shuffle::<128>(&mut images.as_chunks_mut().0[0], &next.as_chunks().0[0]),
                _ => shuffle::<256>(&mut images.as_chunks_mut().0[0], &next.as_chunks().0[0]),
            }
        }

        $(#[target_feature(enable = $features)])?
        fn sift(images: &[u8], base: &[u8], tables: &[u8]) -> bool {
            match images.len() {
                64 => sift_with_width::<64>(images, base, tables),
                128 => sift_with_width::<128>(images, base, tables),
                _ => sift_with_width::<256>(images, base, tables),
            }
        }

        $(#[target_feature(enable = $features)])?
        fn sift_with_width<const W: usize>(images: &[u8], base: &[u8], tables: &[u8]) -> bool {
            use $crate::perm::kernel::tables::{LOOK_AHEAD, rows_per_table};
            let mut residue: [u8; W] = images.as_chunks().0[0];
            let rows = tables.as_chunks::<W>().0;
            let tables = rows.chunks_exact(rows_per_table(W));
            // Reading a byte back from a shuffle is slow. So the images of the next few base points
            // are tracked as scalars, and choosing a row never waits for a shuffle.
            let Some((first, later)) = base.split_first_chunk::<LOOK_AHEAD>() else { return false };
            let mut upcoming = first.map(|point| residue[point as usize % W] as usize);
            for (rows, &point) in tables.zip(later) {
                let row = &rows[upcoming[0] % W];
                let newest = residue[point as usize % W] as usize;
                upcoming = std::array::from_fn(|k| row[upcoming.get(k + 1).unwrap_or(&newest) % W] as usize);
                shuffle(&mut residue, row);
            }
            residue[..] == $crate::perm::kernel::IDENTITY[..W]
        }
    };
}

pub mod bits;
mod memory;
#[cfg(target_arch = "aarch64")]
mod neon;
mod tables;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use memory::{HUGE_PAGE, prefetch, zeroed};
pub use tables::Tables;

mod portable {
    use super::hash;

    kernel!();

    #[inline]
    fn shuffle<const W: usize>(indices: &mut [u8; W], table: &[u8; W]) {
        for index in indices {
            *index = table[*index as usize % W];
        }
    }
}

impl Kernel {
    /// The kernels that this processor can run, slowest first.
    fn available() -> Vec<Self> {
        let kernels = [
            Some(portable::KERNEL),
            #[cfg(target_feature = "simd128")]
            Some(wasm::KERNEL),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(neon::KERNEL),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(x86::avx2::KERNEL),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi"))
                .then_some(x86::vbmi::KERNEL),
        ];
        kernels.into_iter().flatten().collect()
    }

    #[inline]
    pub fn best() -> &'static Self {
        static BEST: LazyLock<Kernel> =
            LazyLock::new(|| Kernel::available().pop().unwrap_or(portable::KERNEL));
        &BEST
    }

    /// Multiplies `images` on the right by `next`. Both must have the same one of [`WIDTHS`].
    #[inline]
    pub fn multiply(&self, images: &mut [u8], next: &[u8]) {
        // SAFETY: the function's only demand is its instruction set, which was detected.
        unsafe { (self.multiply)(images, next) }
    }

    /// The hash of the product of four functions. The last may have any values.
    #[inline(always)]
    pub fn hash_product(&self, [first, second, third, fourth]: [&Images; 4]) -> u64 {
        // SAFETY: as in `multiply`.
        unsafe { (self.hash_product)(first, second, third, fourth) }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{Rng, RngExt};

    use super::*;
    use crate::testing::seeded;

    fn random_bytes(width: usize, rng: &mut impl Rng) -> Vec<u8> {
        let mut bytes = IDENTITY[..width].to_vec();
        bytes.shuffle(rng);
        bytes
    }

    #[test]
    fn every_kernel_multiplies_like_the_portable_one() {
        let mut rng = seeded(1);
        for width in WIDTHS.repeat(50) {
            let (a, b) = (random_bytes(width, &mut rng), random_bytes(width, &mut rng));
            let mut expected = a.clone();
            portable::KERNEL.multiply(&mut expected, &b);
            assert!(expected.iter().zip(&a).all(|(&end, &middle)| end == b[middle as usize]));
            for kernel in Kernel::available() {
                let mut product = a.clone();
                kernel.multiply(&mut product, &b);
                assert_eq!(product, expected);
            }
        }
    }

    #[test]
    fn every_kernel_hashes_a_product_as_if_it_were_multiplied_out() {
        let mut rng = seeded(4);
        for kernel in Kernel::available().repeat(20) {
            let factors = [(); 4].map(|()| Images(random_bytes(64, &mut rng).try_into().unwrap()));
            let image =
                |point| factors.iter().fold(point as u8, |point, next| next.0[usize::from(point)]);
            assert_eq!(
                kernel.hash_product(factors.each_ref()),
                hash(&Images(std::array::from_fn(image)))
            );
        }
    }

    #[test]
    fn every_kernel_sifts_like_the_portable_one() {
        let mut rng = seeded(2);
        for width in WIDTHS.repeat(4) {
            let mut tables = Tables::new(width);
            let (member, non_member) =
                (random_bytes(width, &mut rng), random_bytes(width, &mut rng));
            let mut residue = member.clone();
            for level in 0..3 {
                let point = rng.random_range(0..width);
                tables.insert(level, point as u8);
                (0..width)
                    .for_each(|row| tables.set_row(level, row, &random_bytes(width, &mut rng)));
                let image = residue[point] as usize;
                // The last row on the member's path undoes what the earlier rows left.
                if level == 2 {
                    let mut inverse = residue.clone();
                    (0..width).for_each(|from| inverse[residue[from] as usize] = from as u8);
                    tables.set_row(level, image, &inverse);
                }
                portable::KERNEL.multiply(&mut residue, tables.row(level, image));
            }
            for kernel in Kernel::available() {
                assert!(tables.sifts(&kernel, 0, &member));
                assert!(!tables.sifts(&kernel, 0, &non_member));
            }
        }
    }
}
