//! The small group whose elements are the positions of a row, as tables.

use std::array::from_fn;

use super::Level;
use crate::base::{Budget, Result};
use crate::perm::kernel::Picks;
use crate::perm::{Permutation, Point};

pub const MOST_LANES: usize = 64;
pub const MOST_BLOCKS: usize = 512;

/// The element of a lane, followed by that of a block: 64 times the block, plus the lane.
#[derive(Clone, Copy, Default)]
pub struct Element(u16);

impl Element {
    fn block(self) -> usize {
        usize::from(self.0) / MOST_LANES
    }

    fn lane(self) -> usize {
        usize::from(self.0) % MOST_LANES
    }
}

pub struct Row {
    pub blocks: Level,
    pub lanes: Level,
    /// Those of the blocks, and then those of the lanes.
    pub(super) marks: Vec<Point>,
    /// For each lane, and then for each block, the element of every block followed by its own.
    after: Vec<Element>,
    /// By two lanes, that of their product.
    products: Box<[[u8; MOST_LANES]; MOST_LANES]>,
    /// By lane, what brings back a word from where that lane's element took it.
    pub pulls: Box<[Picks; MOST_LANES]>,
    /// By lane, what takes a word where that lane's element does.
    pub pushes: Box<[Picks; MOST_LANES]>,
}

/// What an element does to the blocks of a row.
#[derive(Clone, Copy)]
pub struct Shift<'a> {
    after_lane: &'a [Element],
    after_block: &'a [Element],
    products: &'a [[u8; MOST_LANES]; MOST_LANES],
}

impl Shift<'_> {
    /// Where `block` goes, and the lane whose element then follows each of its lanes.
    #[inline(always)]
    pub fn of(&self, block: u32) -> (u32, u32) {
        let first = self.after_lane[block as usize];
        let second = self.after_block[first.block()];
        (second.block() as u32, self.products[first.lane()][second.lane()].into())
    }
}

impl Row {
    pub(super) fn new(blocks: Level, lanes: Level, budget: &Budget) -> Result<Self> {
        let marks = [&blocks.marks[..], &lanes.marks].concat();
        let product = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|lane| lanes.forth(lane as u64 % lanes.size()));
            lanes.digit(lanes.marks.iter().map(|&mark| b.image(a.image(mark)))).unwrap_or(0) as u8
        };
        let products = Box::new(from_fn(|a| from_fn(|b| product(a, b))));
        let pulls =
            Box::new(from_fn(|by| Picks::new(products.iter().map(|own: &[u8; _]| own[by]))));
        let inverse = |lane: usize| products[lane].iter().position(|&own| own == 0).unwrap_or(0);
        let pushes = Box::new(from_fn(|by| pulls[inverse(by)]));
        let mut row = Self { blocks, lanes, marks, after: Vec::new(), products, pulls, pushes };

        let each = |level: &Level| {
            Vec::from_iter((0..level.size()).map(|own| level.forth(own).into_owned()))
        };
        let images =
            |own: &Permutation| Vec::from_iter(row.marks.iter().map(|&mark| own.image(mark)));
        let (firsts, mut after) =
            (Vec::from_iter(each(&row.blocks).iter().map(images)), Vec::new());
        for second in [each(&row.lanes), each(&row.blocks)].concat() {
            budget.spend(30 * firsts.len())?;
            after.extend(firsts.iter().map(|first| row.element(|mark| second.image(first[mark]))));
        }
        row.after = after;
        Ok(row)
    }

    /// The element that takes the mark of each number to its `image`.
    #[inline]
    pub(super) fn element(&self, image: impl Fn(usize) -> Point) -> Element {
        let split = self.blocks.marks.len();
        let block = self.blocks.digit((0..split).map(&image)).unwrap_or(0);
        let back = self.blocks.back(block);
        let images = (split..self.marks.len()).map(|mark| back.image(image(mark)));
        Element((block * MOST_LANES as u64 + self.lanes.digit(images).unwrap_or(0)) as u16)
    }

    #[inline]
    pub(super) fn shift(&self, by: Element) -> Shift<'_> {
        let width = self.blocks.size() as usize;
        let table = |number: usize| &self.after[number * width..][..width];
        let after_block = table(self.lanes.size() as usize + by.block());
        Shift { after_lane: table(by.lane()), after_block, products: &self.products }
    }
}
