//! The small group whose elements are the positions of a row, as multiplication tables.
//!
//! Its lanes are a subgroup with at most 64 elements, and its blocks are the cosets of that
//! subgroup.

use std::array::from_fn;

use super::Level;
use crate::base::{Budget, Result};
use crate::perm::kernel::bits::BitPermutation;
use crate::perm::{Permutation, Point};

pub const MAX_LANES: usize = 64;
pub const MAX_BLOCKS: usize = 512;

/// A lane's element followed by a block's representative, encoded as 64 times the block, plus the
/// lane.
#[derive(Clone, Copy, Default)]
pub struct RowElement(u16);

impl RowElement {
    fn new(block: usize, lane: usize) -> Self {
        Self((block * MAX_LANES + lane) as u16)
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        usize::from(self.0) / MAX_LANES
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        usize::from(self.0) % MAX_LANES
    }
}

/// The multiplication table of the lanes.
type LaneTable = [[u8; MAX_LANES]; MAX_LANES];

/// The last two levels of an index, with the tables that multiply their elements.
pub struct RowGroup {
    pub blocks: Level,
    pub lanes: Level,
    /// The base points of the blocks, and then those of the lanes.
    pub(super) base: Vec<Point>,
    /// For each element `g` and each block, the product of the block's representative and `g`.
    products: Vec<RowElement>,
    lane_table: Box<LaneTable>,
    shuffles: Shuffles,
}

/// What is done to the bits of a block, by the lane whose element multiplies them.
pub struct Shuffles {
    /// Each lane takes the bit of the lane that it goes to.
    pub pulls: [BitPermutation; MAX_LANES],
    /// The inverses of `pulls`: each lane gives its bit to the lane that it goes to.
    pub pushes: [BitPermutation; MAX_LANES],
}

/// The automorphism of the row group that a symmetry makes. It keeps the subgroup of the lanes.
pub struct RowSymmetry {
    /// By block, the image of its representative.
    blocks: Vec<RowElement>,
    /// Each of these begins by taking a lane to its image.
    shuffles: Shuffles,
}

/// What a move does to the positions of a row: an automorphism if the row that it leads to is stored
/// as its image under a symmetry, and then a multiplication.
#[derive(Clone, Copy, Default)]
pub struct RowMap<'a> {
    symmetry: Option<&'a RowSymmetry>,
    /// By block, the product of its representative and the multiplier.
    pub products: &'a [RowElement],
}

impl Shuffles {
    /// `images` has, for each lane, the one that it goes to before it is multiplied.
    fn new(lane_table: &LaneTable, images: &[usize]) -> Self {
        let (mut pulls, mut pushes) = ([[0; MAX_LANES]; MAX_LANES], [[0; MAX_LANES]; MAX_LANES]);
        for (lane, &image) in images.iter().enumerate() {
            for (by, &product) in lane_table[image].iter().enumerate() {
                (pulls[by][lane], pushes[by][usize::from(product)]) = (product, lane as u8);
            }
        }
        Self { pulls: pulls.map(BitPermutation::new), pushes: pushes.map(BitPermutation::new) }
    }
}

impl RowGroup {
    pub(super) fn new(blocks: Level, lanes: Level, budget: &Budget) -> Result<Self> {
        let base = [&blocks.base[..], &lanes.base].concat();
        let product = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|lane| lanes.rep(lane as u64 % lanes.size()));
            lanes.digit(lanes.base.iter().map(|&point| b.image(a.image(point)))).unwrap_or(0) as u8
        };
        let lane_table = Box::new(from_fn(|a| from_fn(|b| product(a, b))));
        let shuffles = Shuffles::new(&lane_table, &Vec::from_iter(0..lanes.size() as usize));
        let mut row = Self { blocks, lanes, base, products: Vec::new(), lane_table, shuffles };
        row.products = row.product_table(budget)?;
        Ok(row)
    }

    /// The automorphism that conjugation by `symmetry` makes.
    pub(super) fn automorphism(&self, symmetry: &Permutation) -> RowSymmetry {
        let inverse = symmetry.inverse();
        let images = |level: &Level| {
            let image = |digit| self.element_of(&inverse.then(&level.rep(digit)).then(symmetry));
            Vec::from_iter((0..level.size()).map(image))
        };
        let lanes = Vec::from_iter(images(&self.lanes).into_iter().map(RowElement::lane));
        RowSymmetry {
            blocks: images(&self.blocks),
            shuffles: Shuffles::new(&self.lane_table, &lanes),
        }
    }

    /// Computes `products`. An element is a lane's followed by a block's, so its products are
    /// composed from theirs, without sifting.
    fn product_table(&self, budget: &Budget) -> Result<Vec<RowElement>> {
        let (width, lanes) = (self.blocks.size() as usize, self.lanes.size() as usize);
        let images =
            |block| self.base.iter().map(move |&point| self.blocks.rep(block).image(point));
        let bases = Vec::from_iter((0..width as u64).map(|block| Vec::from_iter(images(block))));
        let times = |by: &Permutation| {
            Vec::from_iter(bases.iter().map(|base| self.element(|number| by.image(base[number]))))
        };
        let of_lanes =
            Vec::from_iter((0..lanes as u64).flat_map(|lane| times(&self.lanes.rep(lane))));
        let mut products = vec![RowElement::default(); width * of_lanes.len()];
        let fill = |(block, products): (u64, &mut [RowElement])| {
            let of_block = times(&self.blocks.rep(block));
            for (product, first) in products.iter_mut().zip(&of_lanes) {
                *product = self.with_lane_before(first.lane(), of_block[first.block()]);
            }
            Ok(())
        };
        let mut chunks = (0..).zip(products.chunks_mut(of_lanes.len()));
        // A narrow row is not worth starting threads for.
        match width {
            ..50 => chunks.try_for_each(fill)?,
            _ => drop(budget.in_parallel(chunks, fill)?),
        }
        Ok(products)
    }

    /// The element that takes the base point of each number to `image` of that number.
    #[inline]
    pub(super) fn element(&self, image: impl Fn(usize) -> Point) -> RowElement {
        let split = self.blocks.base.len();
        let block = self.blocks.digit((0..split).map(&image)).unwrap_or(0);
        let inverse = self.blocks.inverse_rep(block);
        let images = (split..self.base.len()).map(|number| inverse.image(image(number)));
        RowElement::new(block as usize, self.lanes.digit(images).unwrap_or(0) as usize)
    }

    #[inline]
    pub(super) fn element_of(&self, permutation: &Permutation) -> RowElement {
        self.element(|number| permutation.image(self.base[number]))
    }

    /// The product of a lane's element and `element`.
    #[inline(always)]
    fn with_lane_before(&self, lane: usize, element: RowElement) -> RowElement {
        RowElement::new(element.block(), self.lane_table[lane][element.lane()].into())
    }

    /// The map that applies `symmetry`, and then multiplies by `by`.
    #[inline]
    pub(super) fn map<'a>(
        &'a self,
        symmetry: Option<&'a RowSymmetry>,
        by: RowElement,
    ) -> RowMap<'a> {
        let (width, lanes) = (self.blocks.size() as usize, self.lanes.size() as usize);
        let products = &self.products[(by.block() * lanes + by.lane()) * width..][..width];
        RowMap { symmetry, products }
    }

    /// The image under `map` of a block's representative. That gives the block that it goes to, and
    /// which of the map's [shuffles](Self::shuffles) its lanes undergo.
    #[inline(always)]
    pub fn image(&self, map: RowMap, block: usize) -> RowElement {
        let Some(symmetry) = map.symmetry else { return map.products[block] };
        let conjugate = symmetry.blocks[block];
        self.with_lane_before(conjugate.lane(), map.products[conjugate.block()])
    }

    #[inline(always)]
    pub fn shuffles<'a>(&'a self, map: RowMap<'a>) -> &'a Shuffles {
        map.symmetry.map_or(&self.shuffles, |symmetry| &symmetry.shuffles)
    }
}
