//! Counting symmetry classes without listing them.
//!
//! A class is an orbit of a group of [`Transformation`]s: on the cube, the 48 symmetries, or 96
//! with inversion. By the orbit-stabiliser theorem its size is the number of transformations,
//! divided by the number that fix one of its positions. Few positions are fixed by any but the
//! identity. A [`backtrack`] search finds just those, and every other class has the full size.

mod backtrack;

use rustc_hash::FxHashMap;

use super::Model;
use super::up_to::elements_of;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point, UnionFind};
use crate::search::space::colouring::{BLANK, Colouring};
use backtrack::Backtrack;

/// Maps a position `p` to `s' p s h`, or to `s' p' s h` if it inverts, for a symmetry `s` and an
/// element `h` of `up_to`.
pub struct Transformation {
    symmetry: Permutation,
    /// The product `s h`.
    ending: Permutation,
    inverts: bool,
}

/// How many transformations fix a position, the identity included.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fixers {
    pub total: u64,
    /// How many of them are just an element of `up_to`.
    pub up_to: u64,
}

impl Fixers {
    /// For a position that only the identity fixes.
    pub const IDENTITY: Self = Self { total: 1, up_to: 1 };

    /// Counts the identity and `others`.
    fn of<'t>(others: impl Iterator<Item = &'t Transformation>) -> Self {
        others.fold(Self::IDENTITY, |Self { total, up_to }, map| Self {
            total: total + 1,
            up_to: up_to + u64::from(!map.inverts && map.symmetry.is_identity()),
        })
    }
}

/// How many positions there are with each distance and each count of fixers.
pub type Tally = FxHashMap<(usize, Fixers), u64>;

/// Looks up a position's distance, if the table has it.
type Distance<'a> = dyn Fn(&Permutation) -> Result<Option<usize>> + Sync + 'a;

/// Adds a position to a tally, given its fixers.
type Count<'a> = dyn Fn(&mut Tally, &Permutation, Fixers) -> Result<()> + Sync + 'a;

/// A coset of a subgroup of the index's chain, given by a representative and its inverse.
#[derive(Clone, Copy)]
struct Coset<'a> {
    rep: &'a Permutation,
    inverse: &'a Permutation,
}

/// What the coset of some subgroup that a position lies in reveals about its state.
struct PartialState {
    /// By point, the least point of its kind. The kinds are the finest partition that splits
    /// neither an orbit of the subgroup nor a colour.
    kinds: Vec<Point>,
    /// The points whose colour every element of the coset puts in the same place as the
    /// representative does.
    settled: Vec<Point>,
}

impl PartialState {
    /// With `inversion` a point is settled only if the subgroup fixes it, because the inverse
    /// depends on where the point came from and not just on its colour.
    fn new(subgroup: &Group, colouring: &Colouring, inversion: bool) -> Self {
        let colours = colouring.colours();
        let mut kinds = UnionFind::new(colours.len());
        let mut is_settled = Vec::from_iter(colours.iter().map(|&colour| colour != BLANK));
        for orbit in subgroup.orbits() {
            let is_monochrome = colouring.is_monochrome(&orbit);
            for &point in &orbit {
                kinds.join(point, orbit[0]);
                is_settled[point as usize] &= is_monochrome && !inversion;
            }
        }
        let mut first_of_colour = FxHashMap::default();
        for (point, colour) in (0..).zip(colours) {
            kinds.join(point, *first_of_colour.entry(colour).or_insert(point));
        }
        let settled = (0..colours.len() as Point).filter(|&point| is_settled[point as usize]);
        Self { kinds: kinds.into_least(), settled: settled.collect() }
    }

    #[inline]
    fn kind(&self, point: Point) -> Point {
        self.kinds[point as usize]
    }
}

impl Transformation {
    pub fn apply(&self, position: &Permutation) -> Permutation {
        let middle = if self.inverts { position.inverse() } else { position.clone() };
        self.symmetry.inverse().then(&middle).then(&self.ending)
    }

    /// If this fixes a position that takes `point` to `place`, that position must also show a
    /// certain colour at a second place. Returns that place, and a point with the colour.
    #[inline]
    fn constraint(&self, point: Point, place: Point) -> (Point, Point) {
        let (from, to) = if self.inverts { (place, point) } else { (point, place) };
        (self.ending.image(to), self.symmetry.image(from))
    }

    /// Whether this may fix some position in the coset. The answer is exact for a coset of the
    /// trivial subgroup.
    #[inline]
    fn may_fix(&self, known: &PartialState, Coset { rep, inverse }: Coset) -> bool {
        known.settled.iter().all(|&point| {
            let (place, wanted) = self.constraint(point, rep.image(point));
            known.kind(inverse.image(place)) == known.kind(wanted)
        })
    }
}

impl Model {
    /// All the transformations but the identity. They are those of `up_to`, and with `of_classes`
    /// also the symmetries and inversion.
    pub(super) fn transformations(
        &self,
        of_classes: bool,
        budget: &Budget,
    ) -> Result<Vec<Transformation>> {
        let symmetry = if of_classes { self.symmetry.clone() } else { Group::trivial() };
        let (symmetries, mut maps) = (elements_of(&symmetry, budget)?, Vec::new());
        let may_invert = of_classes && self.request.inversion;
        for inverts in [false].into_iter().chain(may_invert.then_some(true)) {
            for symmetry in &symmetries {
                for element in &self.up_to.elements {
                    budget.allocate::<u32>(symmetry.width())?;
                    let (symmetry, ending) = (symmetry.clone(), symmetry.then(element));
                    budget.push(&mut maps, Transformation { symmetry, ending, inverts })?;
                }
            }
        }
        Ok(maps.split_off(1))
    }
}

/// Counts the transformations that fix a position.
pub struct FixerCounter<'a> {
    model: &'a Model,
    /// Those other than the identity that might fix some position.
    transformations: Vec<Transformation>,
    /// For the trivial subgroup, whose cosets are single positions.
    known: PartialState,
}

impl<'a> FixerCounter<'a> {
    pub fn new(model: &'a Model, of_classes: bool, budget: &Budget) -> Result<Self> {
        let mut transformations = model.transformations(of_classes, budget)?;
        if model.up_to.acts_freely {
            transformations.retain(|map| map.inverts || !map.symmetry.is_identity());
        }
        let known = PartialState::new(&Group::trivial(), &model.domain.colouring, false);
        Ok(Self { model, transformations, known })
    }

    /// Whether no position is fixed by anything but the identity.
    pub fn is_trivial(&self) -> bool {
        self.transformations.is_empty()
    }

    pub fn fixers(&self, position: &Permutation) -> Fixers {
        let coset = Coset { rep: position, inverse: &position.inverse() };
        let fixes = |map: &&Transformation| map.may_fix(&self.known, coset);
        Fixers::of(self.transformations.iter().filter(fixes))
    }

    /// Tallies the positions that have a `distance` and are fixed by more than the identity. If finding a distance
    /// `is_slow`, it asks for just one in each class where it can.
    pub fn tally_symmetric(
        &self,
        distance: &Distance,
        is_slow: bool,
        budget: &Budget,
    ) -> Result<Vec<Tally>> {
        let (graph, order) = (&self.model.options.graph, self.transformations.len() as u64 + 1);
        // Otherwise a transformation may lead out of the graph.
        let by_class = is_slow && self.model.up_to.elements.len() == 1 && graph.shapes.is_none();
        let count = |tally: &mut Tally, position: &Permutation, fixers: Fixers| {
            if by_class && !self.is_least_of_class(position) {
                return Ok(());
            }
            if let Some(distance) = distance(position)? {
                *tally.entry((distance, fixers)).or_default() +=
                    if by_class { order / fixers.total } else { 1 };
            }
            Ok(())
        };
        Backtrack::new(self.model, &count, budget)?.tally(&self.transformations)
    }

    fn is_least_of_class(&self, position: &Permutation) -> bool {
        let (colouring, images) = (&self.model.domain.colouring, self.transformations.iter());
        let state = colouring.state(position);
        images.map(|map| map.apply(position)).all(|image| colouring.state(&image) >= state)
    }
}
