//! The points of a puzzle that matter to a search, renumbered from 0.
//!
//! An orbit whose points all have one colour always looks the same, so it is left out. A search of
//! the cube's corners thus permutes 24 points and not 54.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::colouring::{BLANK, Colouring};
use crate::group::Group;
use crate::perm::{Permutation, Point};

/// The points that a search keeps, and the translation between their two numberings.
#[derive(Clone)]
pub struct Domain {
    /// The colour of each point of the whole puzzle.
    colours: Vec<u32>,
    /// The orbits that have more than one colour.
    orbits: Vec<Vec<Point>>,
    /// By point of the puzzle, its new number, if it is kept.
    numbers: Vec<Option<Point>>,
    /// The colouring of the kept points, by their new numbers. No colour but the blank is shared
    /// between orbits.
    pub colouring: Colouring,
}

impl Domain {
    /// `colours` must cover every point that `generators` move.
    pub fn new(colours: Vec<u32>, generators: Vec<Permutation>) -> Self {
        let mut orbits = Group::new(generators).orbits();
        let colour = |point: Point| colours[point as usize];
        orbits.retain(|orbit| orbit.iter().any(|&point| colour(point) != colour(orbit[0])));
        Self::of_orbits(colours, orbits)
    }

    /// The domain that keeps every point under its own number, as a bandaged puzzle needs for its shapes.
    pub fn whole(colours: Vec<u32>) -> Self {
        let points = Vec::from_iter(0..colours.len() as Point);
        Self::of_orbits(colours, vec![points])
    }

    fn of_orbits(colours: Vec<u32>, orbits: Vec<Vec<Point>>) -> Self {
        let colour = |point: Point| colours[point as usize];
        let (mut numbers, mut new_colours) = (vec![None; colours.len()], Vec::new());
        let mut colour_numbers = FxHashMap::default();
        for orbit in &orbits {
            for &point in orbit {
                numbers[point as usize] = Some(new_colours.len() as Point);
                let next = colour_numbers.len() as u32 + 1;
                new_colours.push(match colour(point) {
                    BLANK => BLANK,
                    colour => *colour_numbers.entry((orbit[0], colour)).or_insert(next),
                });
            }
        }
        Self { colours, orbits, numbers, colouring: Colouring::new(new_colours) }
    }

    /// The new number of a point of the puzzle, if it is kept.
    pub fn number(&self, point: Point) -> Option<Point> {
        self.numbers.get(point as usize).copied().flatten()
    }

    /// The puzzle's point that has this number.
    pub fn point(&self, number: Point) -> Option<Point> {
        self.orbits.iter().flatten().nth(number as usize).copied()
    }

    /// Whether `element` maps the kept points to kept points.
    pub fn is_preserved_by(&self, element: &Permutation) -> bool {
        self.orbits.iter().flatten().all(|&point| self.number(element.image(point)).is_some())
    }

    /// The restriction of `element` to the kept points, which it must permute, as any product of
    /// the generators does.
    pub fn restricted(&self, element: &Permutation) -> Permutation {
        let points = self.orbits.iter().flatten();
        let images = points.filter_map(|&point| self.number(element.image(point)));
        Permutation::from_valid_images(images.collect())
    }

    /// What is kept of each of `pieces`.
    pub fn pieces(&self, pieces: &[Vec<Point>]) -> Vec<Vec<Point>> {
        let kept = |piece: &Vec<Point>| {
            Vec::from_iter(piece.iter().filter_map(|&point| self.number(point)))
        };
        pieces.iter().map(kept).filter(|piece| !piece.is_empty()).collect()
    }

    /// The different restrictions of those of `symmetries` that preserve the kept points, in order.
    pub fn symmetries(&self, symmetries: &[Permutation]) -> Vec<Permutation> {
        let kept = symmetries.iter().filter(|symmetry| self.is_preserved_by(symmetry));
        IndexSet::<_>::from_iter(kept.map(|symmetry| self.restricted(symmetry)))
            .into_iter()
            .collect()
    }

    /// A permutation of the kept points that gives the same state as `position`, which may be any
    /// permutation of the puzzle. There is none if `position` visibly changes another point, or
    /// changes which colours an orbit has.
    pub fn equivalent(&self, position: &Permutation) -> Option<Permutation> {
        let inverse = position.inverse();
        let colour = |point: Point| self.colours.get(point as usize).copied().unwrap_or(u32::MAX);
        let colour_at = |place: Point| colour(inverse.image(place));
        let is_outside = |place: Point| place as usize >= self.colours.len();
        let is_changed = |place: Point| is_outside(place) || colour_at(place) != colour(place);
        if position.moved().any(|place| self.number(place).is_none() && is_changed(place)) {
            return None;
        }
        let mut images = vec![0; self.colouring.degree()];
        for orbit in &self.orbits {
            let (mut points, mut places) = (orbit.clone(), orbit.clone());
            points.sort_by_key(|&point| colour(point));
            places.sort_by_key(|&place| colour_at(place));
            for (point, place) in points.into_iter().zip(places) {
                (colour(point) == colour_at(place)).then_some(())?;
                images[self.number(point)? as usize] = self.number(place)?;
            }
        }
        Some(Permutation::from_valid_images(images))
    }
}
