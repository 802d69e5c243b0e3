//! Points gathered into pieces, such as the three stickers of a corner.

use crate::perm::{Permutation, Point};

/// Some points, gathered into pieces that the moves keep whole.
#[derive(Clone)]
pub struct Pieces {
    /// The points of each piece. A piece's number is its place in this list.
    pub list: Vec<Vec<Point>>,
    /// By point, the number of its piece, if it is in one.
    numbers: Vec<Option<usize>>,
}

impl Pieces {
    pub fn new(all: Vec<Vec<Point>>, degree: usize) -> Self {
        let mut numbers = vec![None; degree];
        for (number, piece) in all.iter().enumerate() {
            piece.iter().for_each(|&point| numbers[point as usize] = Some(number));
        }
        Self { list: all, numbers }
    }

    /// The number of the piece that has `point`.
    pub fn piece_of(&self, point: Point) -> Option<usize> {
        self.numbers.get(point as usize).copied().flatten()
    }

    /// Some `points` with all the others of their pieces, in order.
    pub fn closure(&self, points: &[Point]) -> Vec<Point> {
        let pieces = points.iter().filter_map(|&point| self.piece_of(point));
        let mut closure =
            Vec::from_iter(pieces.flat_map(|piece| &self.list[piece]).chain(points).copied());
        closure.sort_unstable();
        closure.dedup();
        closure
    }

    /// The pieces that `effect` moves or twists.
    #[inline]
    pub fn moved<'a>(&'a self, effect: &'a Permutation) -> impl Iterator<Item = usize> + 'a {
        let is_moved = |&point: &Point| effect.image(point) != point;
        (0..self.list.len()).filter(move |&piece| self.list[piece].iter().any(is_moved))
    }

    /// The orbits of `generators` on the numbers of the pieces, such as the corners and the edges.
    pub fn families(&self, generators: &[Permutation]) -> Vec<Vec<usize>> {
        let mut classes = crate::perm::UnionFind::new(self.list.len());
        for (number, piece) in (0..).zip(&self.list) {
            let images = generators.iter().map(|generator| generator.image(piece[0]));
            for other in images.filter_map(|image| self.piece_of(image)) {
                classes.join(number, other as Point);
            }
        }
        let families = classes.gather(Vec::from_iter(0..self.list.len() as Point));
        let widened = |family: Vec<Point>| family.into_iter().map(|piece| piece as usize).collect();
        families.into_iter().map(widened).collect()
    }
}
