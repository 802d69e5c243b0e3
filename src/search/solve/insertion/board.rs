//! The puzzle as the insertion solver sees it: one *place* for each piece that cannot be twisted.
//!
//! A wing of a large cube has two stickers, but no move exchanges them, so one of them stands for
//! the wing. The stickers of the other pieces follow those places, to tell whether a word disturbs them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::space::alphabet::{Alphabet, Turn};

pub type Place = u16;

/// Pieces of one colour look alike. No two families share a colour.
pub type Colour = u16;

/// A piece goes from the first place to the second.
pub type Shift = (Place, Place);

/// Some pieces that take each other's places, and that look the same however they got there.
pub struct Family {
    pub places: Range<usize>,
    /// All of their stickers, as points of the problem.
    pub points: Vec<Point>,
    /// If not, then no 3-cycles can make up for an odd permutation.
    pub has_alike_pieces: bool,
}

impl Family {
    pub fn is_moved_by(&self, effect: &Permutation) -> bool {
        self.places.clone().any(|place| effect.image(place as Point) != place as Point)
    }
}

pub struct Board {
    /// The problem's generators, as they act on the places.
    pub alphabet: Alphabet,
    pub families: Vec<Family>,
    /// By place of a family, the colour that belongs there.
    pub colours: Vec<Colour>,
    /// By place, its point of the problem.
    points: Vec<Point>,
    /// By point of the problem, its place if it has one.
    places: Vec<Point>,
    /// By generator and then by power, the image of each place.
    images: Vec<Vec<Vec<Place>>>,
}

impl Board {
    pub fn new(problem: &CosetProblem, budget: &Budget) -> Result<Self> {
        let CosetProblem { alphabet, pieces, .. } = problem;
        let mut orbit_of = vec![0; alphabet.degree];
        for (number, orbit) in problem.group.orbits().iter().enumerate() {
            orbit.iter().for_each(|&point| orbit_of[point as usize] = number);
        }
        let orbit = |&point: &Point| orbit_of[point as usize];
        let (mut families, mut points, mut twistable) = (Vec::new(), Vec::new(), Vec::new());
        let (mut colours, mut colour_numbers) = (Vec::new(), FxHashMap::default());
        for members in pieces.families(&alphabet.generators) {
            let mut members = Vec::from_iter(members.iter().map(|&at| pieces.list[at].clone()));
            members.iter_mut().for_each(|piece| piece.sort_by_key(orbit));
            if members[0].windows(2).any(|pair| orbit(&pair[0]) == orbit(&pair[1])) {
                twistable.extend(members.concat());
                continue;
            }
            let (first_place, colours_before) = (points.len(), colour_numbers.len());
            for piece in &members {
                let look = Vec::from_iter(piece.iter().map(|&at| problem.colours[at as usize]));
                let next = colour_numbers.len() as Colour;
                colours.push(*colour_numbers.entry((families.len(), look)).or_insert(next));
                points.push(piece[0]);
            }
            families.push(Family {
                places: first_place..points.len(),
                points: members.concat(),
                has_alike_pieces: colour_numbers.len() - colours_before < members.len(),
            });
        }
        points.extend(twistable);
        let mut places = vec![0; alphabet.degree];
        (0..).zip(&points).for_each(|(place, &point)| places[point as usize] = place);
        let images = Vec::new();
        let mut board =
            Self { alphabet: alphabet.clone(), families, colours, points, places, images };
        let generators = Vec::from_iter(alphabet.generators.iter().map(|it| board.on_places(it)));
        board.alphabet = Alphabet::new(&generators, alphabet.metric, board.size(), budget)?;
        for (generator, &order) in generators.iter().zip(&board.alphabet.orders) {
            budget.allocate::<Place>(order as usize * board.size())?;
            let next = |images: &Vec<Place>| {
                Some(images.iter().map(|&place| generator.image(place.into()) as Place).collect())
            };
            let identity = Vec::from_iter(0..board.size() as Place);
            let powers = std::iter::successors(Some(identity), next);
            board.images.push(powers.take(order as usize).collect());
        }
        Ok(board)
    }

    /// The number of places, with the stickers of the pieces that can be twisted.
    pub fn size(&self) -> usize {
        self.points.len()
    }

    /// What an element of the problem's group does to the places.
    pub fn on_places(&self, element: &Permutation) -> Permutation {
        let image = |&point: &Point| self.places[element.image(point) as usize];
        Permutation::from_valid_images(self.points.iter().map(image).collect())
    }

    /// By place, where `turn` takes it. The turn's power must be less than its generator's order in size.
    #[inline]
    pub fn images(&self, turn: Turn) -> &[Place] {
        of_power(&self.images[turn.generator], turn.power).as_slice()
    }

    /// Where `word` takes `place`.
    pub fn image(&self, place: Place, word: &[Turn]) -> Place {
        word.iter().fold(place, |place, &turn| self.images(turn)[usize::from(place)])
    }

    /// What `word` does to those of `places` that it moves.
    pub fn shifts(
        &self,
        word: &[Turn],
        places: impl Iterator<Item = Place>,
    ) -> impl Iterator<Item = Shift> {
        places.map(move |from| (from, self.image(from, word))).filter(|(from, to)| from != to)
    }

    /// The binary logarithm of the number of ways for `family` to look, if its pieces could go anywhere.
    pub fn bits(&self, family: &Family) -> f64 {
        let mut counts = FxHashMap::default();
        let factor = |(colour, placed): (&Colour, u32)| {
            let alike = counts.entry(*colour).and_modify(|count| *count += 1.0).or_insert(1.0);
            (f64::from(placed) / *alike).log2()
        };
        self.colours[family.places.clone()].iter().zip(1..).map(factor).sum()
    }

    pub fn all_places(&self) -> Range<Place> {
        0..self.size() as Place
    }

    /// The number of the family that has `place`, if one does.
    pub fn family_of(&self, place: Place) -> Option<usize> {
        let after = self.families.partition_point(|family| family.places.end <= place.into());
        (after < self.families.len()).then_some(after)
    }
}

/// The item for `power`, in a list that has one for each power of a generator from 0 up.
#[inline]
pub fn of_power<T>(by_power: &[T], power: i64) -> &T {
    &by_power[if power < 0 { power + by_power.len() as i64 } else { power } as usize]
}
