//! The symmetries of a set of moves: the permutations of the points whose conjugation takes each move
//! to a move or to its inverse.
//!
//! A backtrack search chooses the image of each move in turn, and requires every product of two to
//! keep its cycle type. Once all are chosen, the image of one point fixes the images of its whole orbit.

use super::Group;
use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};

/// The most choices that the search tries. Moves that all commute have too many symmetries to list.
const MOST_CHOICES: usize = 200_000;

/// The most symmetries that are kept. A solid has at most 120.
const MOST_SYMMETRIES: usize = 1_000;

struct Search<'a> {
    /// The moves, and then the inverses of those that differ from them.
    letters: Vec<Permutation>,
    move_count: usize,
    /// By letter, the number of its inverse.
    inverses: Vec<usize>,
    /// By two letters, a number for the cycle type of their product.
    product_types: Vec<Vec<usize>>,
    orbits: Vec<Vec<Point>>,
    degree: usize,
    choices: usize,
    found: Vec<Symmetry>,
    budget: &'a Budget,
}

pub struct Symmetry {
    pub on_points: Permutation,
    on_letters: Permutation,
    /// How many moves it takes to inverses, less how many others that have an inverse it takes to moves.
    pub reversals: isize,
    /// On how many points it agrees with a move that it keeps.
    agreement: usize,
}

impl Group {
    /// The symmetries of the generators, on `degree` points. If there are very many, it gives only some.
    pub(crate) fn move_symmetries(&self, degree: usize, budget: &Budget) -> Result<Vec<Symmetry>> {
        let mut search = Search::new(self, degree, budget)?;
        search.choose(&mut Vec::new())?;
        Ok(search.found)
    }
}

impl Symmetry {
    /// Symmetries that agree with the moves about their axes sort first, since they are the natural ones.
    pub fn rank(&self) -> impl Ord + use<> {
        (std::cmp::Reverse(self.agreement), self.on_points.moved().count())
    }

    /// As many of `candidates`, in order, as generate a group in which only the identity keeps every move.
    pub fn generators<'a>(
        candidates: impl Iterator<Item = &'a Self>,
        budget: &Budget,
    ) -> Result<Vec<&'a Self>> {
        let (mut on_points, mut on_letters, mut generators) =
            (Group::trivial(), Group::trivial(), Vec::new());
        for symmetry in candidates {
            if on_letters.contains(&symmetry.on_letters, budget)? {
                continue;
            }
            let points = on_points.joined(std::slice::from_ref(&symmetry.on_points), budget)?;
            let letters = on_letters.joined(std::slice::from_ref(&symmetry.on_letters), budget)?;
            // Otherwise they would together make something that changes no move, such as the superflip.
            if points.order(budget)? == letters.order(budget)? {
                (on_points, on_letters) = (points, letters);
                generators.push(symmetry);
            }
        }
        Ok(generators)
    }
}

impl<'a> Search<'a> {
    fn new(group: &Group, degree: usize, budget: &'a Budget) -> Result<Self> {
        let mut letters = indexmap::IndexSet::new();
        for generator in group.generators().iter().filter(|generator| !generator.is_identity()) {
            if !letters.contains(&generator.inverse()) {
                letters.insert(generator.clone());
            }
        }
        let move_count = letters.len();
        letters.extend(Vec::from_iter(letters.iter().map(Permutation::inverse)));
        let inverses =
            letters.iter().filter_map(|letter| letters.get_index_of(&letter.inverse())).collect();
        let (mut types, mut product_types) = (indexmap::IndexSet::new(), Vec::new());
        for first in &letters {
            budget.spend(20 * degree * letters.len())?;
            product_types.push(
                letters
                    .iter()
                    .map(|second| {
                        types.insert_full((first.cycle_type(), first.then(second).cycle_type())).0
                    })
                    .collect(),
            );
        }
        let letters = letters.into_iter().collect();
        Ok(Self {
            letters,
            move_count,
            inverses,
            product_types,
            orbits: group.orbits(),
            degree,
            choices: 0,
            found: Vec::new(),
            budget,
        })
    }

    /// Tries each letter as the image of the next move. `images` has those of the moves before it.
    fn choose(&mut self, images: &mut Vec<usize>) -> Result<()> {
        let next = images.len();
        if next == self.move_count {
            return self.lift(images).map(|symmetry| self.found.extend(symmetry));
        }
        for image in 0..self.letters.len() {
            self.budget.spend(20 * next)?;
            let fits = |(earlier, &other): (usize, &usize)| {
                let types = &self.product_types;
                ![image, self.inverses[image]].contains(&other)
                    && types[next][earlier] == types[image][other]
                    && types[next][self.inverses[earlier]] == types[image][self.inverses[other]]
            };
            let has_room = self.choices < MOST_CHOICES && self.found.len() < MOST_SYMMETRIES;
            if has_room
                && self.product_types[next][next] == self.product_types[image][image]
                && images.iter().enumerate().all(fits)
            {
                self.choices += 1;
                images.push(image);
                self.choose(images)?;
                images.pop();
            }
        }
        Ok(())
    }

    /// A permutation of the points that takes the moves to `images`, if there is one.
    ///
    /// There may be several, since on the cube flipping every edge changes no move. A true rotation
    /// agrees with a turn about its axis on the points of that layer, and a true mirror fixes the
    /// points in its plane. So each orbit takes the images that do most of that.
    fn lift(&self, images: &[usize]) -> Result<Option<Symmetry>> {
        let kept_moves = Vec::from_iter(
            (0..self.move_count)
                .filter(|&letter| images[letter] == letter)
                .map(|letter| &self.letters[letter]),
        );
        let agrees = |&(point, image): &(Point, Point)| {
            image != point
                && kept_moves
                    .iter()
                    .any(|turn| turn.image(point) == image || turn.image(image) == point)
        };
        let (mut on_points, mut is_taken) =
            (Vec::from_iter(0..self.degree as Point), vec![false; self.degree]);
        let mut agreement = 0;
        for orbit in &self.orbits {
            let targets = self
                .orbits
                .iter()
                .filter(|other| other.len() == orbit.len() && !is_taken[other[0] as usize])
                .flatten();
            self.budget.spend(self.degree * (20 + targets.clone().count()))?;
            let maps = targets.filter_map(|&target| self.propagate(orbit[0], target, images));
            let merit = |map: &Vec<(Point, Point)>| {
                (
                    map.iter().filter(|pair| agrees(pair)).count(),
                    map.iter().filter(|(point, image)| point == image).count(),
                )
            };
            let Some(best) = maps.max_by_key(merit) else { return Ok(None) };
            agreement += merit(&best).0;
            for (point, image) in best {
                (on_points[point as usize], is_taken[image as usize]) = (image, true);
            }
        }
        let mut on_letters = vec![0; self.letters.len()];
        for (letter, &image) in images.iter().enumerate() {
            (on_letters[letter], on_letters[self.inverses[letter]]) =
                (image as Point, self.inverses[image] as Point);
        }
        let directed = images.iter().filter(|&&image| self.inverses[image] != image);
        let reversals = directed.map(|&image| if image >= self.move_count { 1 } else { -1 }).sum();
        let both = Permutation::from_images(on_points).zip(Permutation::from_images(on_letters));
        Ok(both.map(|(on_points, on_letters)| Symmetry {
            on_points,
            on_letters,
            reversals,
            agreement,
        }))
    }

    /// Each point of the orbit of `point` with its image, if `point` can go to `target`.
    fn propagate(
        &self,
        point: Point,
        target: Point,
        images: &[usize],
    ) -> Option<Vec<(Point, Point)>> {
        let (mut pairs, mut image_of, mut next) =
            (vec![(point, target)], vec![None; self.degree], 0);
        image_of[point as usize] = Some(target);
        while let Some(&(point, image)) = pairs.get(next) {
            for (turn, &other) in self.letters.iter().zip(images) {
                let pair = (turn.image(point), self.letters[other].image(image));
                match image_of[pair.0 as usize].replace(pair.1) {
                    None => pairs.push(pair),
                    Some(known) if known != pair.1 => return None,
                    Some(_) => {}
                }
            }
            next += 1;
        }
        Some(pairs)
    }
}
