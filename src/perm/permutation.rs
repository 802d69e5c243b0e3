//! The permutation type: its storage and its products.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use super::kernel::{self, Kernel};

/// A point that a permutation can move, counted from 0.
pub type Point = u32;

/// A permutation of the points 0, 1, 2, … that moves finitely many of them.
///
/// It says where each point goes, and products read from left to right.
#[derive(Clone)]
pub struct Permutation(Images);

/// The images of the first points. All later points stay put.
#[derive(Clone)]
enum Images {
    /// Padded with fixed points to one of [`kernel::WIDTHS`].
    Bytes(Bytes),
    /// Shared until changed, since chains and groups hold many copies.
    Words(Arc<Vec<Point>>),
}

/// The narrowest width is kept inline, so that products on a cube allocate nothing.
#[derive(Clone)]
enum Bytes {
    Narrow(Aligned),
    Wide(Box<[u8]>),
}

/// At an odd offset these bytes would be copied in overlapping parts, which stalls the processor.
#[derive(Clone)]
#[repr(align(8))]
struct Aligned([u8; kernel::WIDTHS[0]]);

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Narrow(Aligned(bytes)) => bytes,
            Self::Wide(bytes) => bytes,
        }
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Narrow(Aligned(bytes)) => bytes,
            Self::Wide(bytes) => bytes,
        }
    }
}

impl Permutation {
    /// The permutation that moves nothing.
    pub fn identity() -> Self {
        Self::from_bytes(&kernel::IDENTITY[..kernel::WIDTHS[0]])
    }

    /// The permutation that sends each point `i` to `images[i]`, if that is one.
    pub fn from_images(images: Vec<Point>) -> Option<Self> {
        let mut taken = vec![false; images.len()];
        let mut take = |image| taken.get_mut(image as usize).map(|t| std::mem::replace(t, true));
        let valid = images.iter().all(|&image| take(image) == Some(false));
        valid.then(|| Self::from_valid_images(images))
    }

    pub(crate) fn from_valid_images(images: Vec<Point>) -> Self {
        match kernel::width_for(images.len()) {
            Some(_) => Self::from_fn(images.len(), |point| images[point as usize]),
            None => Self(Images::Words(images.into())),
        }
    }

    /// The permutation that sends each point `p` to `image(p)`, which must permute the first
    /// `degree` points.
    pub(crate) fn from_fn(degree: usize, mut image: impl FnMut(Point) -> Point) -> Self {
        let Some(width) = kernel::width_for(degree) else {
            return Self(Images::Words(Arc::new((0..degree as Point).map(image).collect())));
        };
        let mut bytes = kernel::IDENTITY;
        bytes[..degree].iter_mut().zip(0..).for_each(|(byte, point)| *byte = image(point) as u8);
        Self::from_bytes(&bytes[..width])
    }

    /// The transposition of 0 and 1 if `is_odd`, and otherwise the identity.
    pub(crate) fn exchange_if(is_odd: bool) -> Self {
        Self::from_fn(2, |point| point ^ Point::from(is_odd))
    }

    /// The direct sum: this permutation on the points below `offset`, and `other` shifted up by
    /// `offset`.
    pub(crate) fn direct_sum(&self, offset: usize, other: &Self) -> Self {
        let shift = offset as Point;
        Self::from_fn(offset + other.degree(), |point| match point.checked_sub(shift) {
            Some(point) => other.image(point) + shift,
            None => self.image(point),
        })
    }

    /// The restriction to the invariant range `points`, renumbered from 0.
    pub(crate) fn on_range(&self, points: Range<usize>) -> Self {
        let start = points.start as Point;
        Self::from_fn(points.len(), |point| self.image(start + point) - start)
    }

    /// The restriction to the invariant set `points`. All other points are fixed.
    pub(crate) fn restricted(&self, points: &[Point]) -> Self {
        let mut images = Vec::from_iter(0..self.width() as Point);
        for &point in points.iter().filter(|&&point| (point as usize) < self.width()) {
            images[point as usize] = self.image(point);
        }
        Self::from_valid_images(images)
    }

    #[inline]
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let bytes =
            bytes.try_into().map(Aligned).map_or_else(|_| Bytes::Wide(bytes.into()), Bytes::Narrow);
        Self(Images::Bytes(bytes))
    }

    /// The images as the kernels take them, when the permutation is stored that way.
    #[inline]
    pub(crate) fn as_bytes(&self) -> Option<&[u8]> {
        match &self.0 {
            Images::Bytes(bytes) => Some(bytes),
            Images::Words(_) => None,
        }
    }

    /// The images of the first 64 points, which must be permuted among themselves.
    pub(crate) fn narrow_images(&self) -> kernel::Images {
        kernel::Images(std::array::from_fn(|point| self.image(point as Point) as u8))
    }

    /// How many images are stored. No point from here on is moved.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        match &self.0 {
            Images::Bytes(bytes) => bytes.len(),
            Images::Words(words) => words.len(),
        }
    }

    /// The memory that a permutation of `degree` points takes.
    pub(crate) fn bytes_at(degree: usize) -> usize {
        let image_bytes = kernel::width_for(degree).unwrap_or(size_of::<Point>() * degree);
        size_of::<Self>() + if image_bytes > kernel::WIDTHS[0] { image_bytes } else { 0 }
    }

    /// The same permutation stored at another width, which must cover its moved points.
    pub(crate) fn with_width(&self, width: usize) -> Self {
        if width == self.width() {
            return self.clone();
        }
        Self::from_fn(width, |point| self.image(point))
    }

    /// One more than the largest point moved; 0 for the identity.
    #[inline]
    pub fn degree(&self) -> usize {
        match &self.0 {
            Images::Bytes(bytes) => {
                let word = |bytes: &[u8], i: usize| u64::from_le_bytes(bytes.as_chunks().0[i]);
                let change = |i| (i, word(bytes, i) ^ word(&kernel::IDENTITY, i));
                let last = (0..bytes.len() / 8).map(change).rev().find(|&(_, change)| change != 0);
                last.map_or(0, |(i, change)| 8 * i + change.ilog2() as usize / 8 + 1)
            }
            Images::Words(words) => {
                (0..words.len()).rfind(|&i| words[i] as usize != i).map_or(0, |last| last + 1)
            }
        }
    }

    /// Where `point` goes.
    #[inline]
    pub fn image(&self, point: Point) -> Point {
        match &self.0 {
            Images::Bytes(bytes) => bytes.get(point as usize).map_or(point, |&image| image.into()),
            Images::Words(words) => words.get(point as usize).copied().unwrap_or(point),
        }
    }

    /// The points that do not stay put, ascending.
    pub fn moved(&self) -> impl DoubleEndedIterator<Item = Point> {
        (0..self.degree() as Point).filter(|&point| self.image(point) != point)
    }

    /// Whether nothing is moved.
    pub fn is_identity(&self) -> bool {
        match &self.0 {
            Images::Bytes(bytes) => bytes[..] == kernel::IDENTITY[..bytes.len()],
            Images::Words(words) => words.iter().zip(0..).all(|(&image, point)| image == point),
        }
    }

    /// This permutation, then `next`.
    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        let mut product = self.clone();
        product.append(next);
        product
    }

    /// Follows this permutation by `next`, in place.
    #[inline]
    pub(crate) fn append(&mut self, next: &Self) {
        match (&mut self.0, &next.0) {
            (Images::Bytes(images), Images::Bytes(next)) if images.len() == next.len() => {
                Kernel::best().multiply(images, next);
            }
            _ => self.append_pointwise(next),
        }
    }

    /// Like `append`, for a row of a kernel's table.
    #[inline]
    pub(crate) fn append_bytes(&mut self, next: &[u8]) {
        match &mut self.0 {
            Images::Bytes(images) if images.len() == next.len() => {
                Kernel::best().multiply(images, next)
            }
            _ => self.append_pointwise(&Self::from_bytes(next)),
        }
    }

    fn append_pointwise(&mut self, next: &Self) {
        if self.width() < next.width() {
            *self = self.with_width(next.width());
        }
        match (&mut self.0, &next.0) {
            (Images::Words(images), Images::Words(next)) => {
                let next = next.as_slice();
                let next_image = |&p: &Point| next.get(p as usize).copied().unwrap_or(p);
                match Arc::get_mut(images) {
                    Some(images) => images.iter_mut().for_each(|point| *point = next_image(point)),
                    None => *images = Arc::new(images.iter().map(next_image).collect()),
                }
            }
            (Images::Words(images), _) => {
                Arc::make_mut(images).iter_mut().for_each(|point| *point = next.image(*point))
            }
            (Images::Bytes(images), _) => {
                images.iter_mut().for_each(|point| *point = next.image((*point).into()) as u8);
            }
        }
    }

    /// The permutation that undoes this one.
    pub fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        match (&mut inverse.0, &self.0) {
            (Images::Bytes(preimages), Images::Bytes(images)) => {
                let preimages = &mut **preimages;
                let pairs = images[..self.degree()].iter().enumerate();
                pairs.for_each(|(from, &to)| preimages[to as usize] = from as u8);
            }
            (Images::Words(preimages), Images::Words(images)) => {
                let preimages = Arc::make_mut(preimages).as_mut_slice();
                images.iter().zip(0..).for_each(|(&to, from)| preimages[to as usize] = from);
            }
            _ => unreachable!("a clone is stored the same way"),
        }
        inverse
    }

    /// The conjugate `by' self by`: the same cycles, with each point replaced by its image under
    /// `by`.
    pub(crate) fn conjugated(&self, by: &Self) -> Self {
        by.inverse().then(self).then(by)
    }

    /// `self' other' self other`
    pub(crate) fn commutator(&self, other: &Self) -> Self {
        self.inverse().then(&self.conjugated(other))
    }

    /// The Hamming distance: how many points have different images under this and `other`.
    #[inline]
    pub(crate) fn hamming_distance(&self, other: &Self) -> usize {
        match (self.as_bytes(), other.as_bytes()) {
            (Some(bytes), Some(other)) if bytes.len() == other.len() => {
                bytes.iter().zip(other).fold(0u16, |count, (a, b)| count + u16::from(a != b)).into()
            }
            _ => (0..self.width().max(other.width()) as Point)
                .filter(|&point| self.image(point) != other.image(point))
                .count(),
        }
    }

    pub(crate) fn commutes_with(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Images::Words(a), Images::Words(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).all(|(&by_a, &by_b)| b[by_a as usize] == a[by_b as usize])
            }
            _ => self.then(other) == other.then(self),
        }
    }
}

impl Default for Permutation {
    fn default() -> Self {
        Self::identity()
    }
}

impl PartialEq for Permutation {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Permutation {}

impl PartialOrd for Permutation {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// By the images of 0, 1, 2, … in turn, so the identity comes first.
impl Ord for Permutation {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.as_bytes(), other.as_bytes()) {
            (Some(left), Some(right)) if left.len() == right.len() => left.cmp(right),
            _ => {
                let points = 0..self.width().max(other.width()) as Point;
                points.clone().map(|p| self.image(p)).cmp(points.map(|p| other.image(p)))
            }
        }
    }
}

impl Hash for Permutation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Not the stored images: equal permutations may be stored at different widths.
        let degree = self.degree();
        match &self.0 {
            Images::Bytes(bytes) => bytes[..degree].hash(state),
            Images::Words(_) if kernel::width_for(degree).is_some() => {
                self.with_width(degree).hash(state)
            }
            Images::Words(words) => words[..degree].hash(state),
        }
    }
}
