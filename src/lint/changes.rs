//! Which changes of one number are worth a trial.
//!
//! The other moves show how a sound one behaves: it takes all the stickers of a piece or none, it
//! stays within their orbits, and it shares as many points with each as its siblings do.

use rustc_hash::FxHashMap;

use super::usage::Usage;
use super::{Case, LARGEST_PIECE, Turn};
use crate::base::{Result, Span};
use crate::perm::{Classes, Point};
use crate::puzzle::{Role, Written};

/// The changes that are tried, times the puzzle's points, stay below this.
const TRIAL_POINTS: usize = 12_000;
const FEWEST_TRIALS: usize = 20;
/// How many of a move's numbers, and how many replacements, are weighed in pairs.
const PAIRED: [usize; 2] = [80, 400];

/// What a change promises if it mends a declared piece, an inferred one, or an orbit.
const DECLARED_PIECE: i32 = 10;
pub const INFERRED_PIECE: i32 = 8;
const ORBIT: i32 = 4;

/// A number in a move, and another for its place.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub turn: usize,
    pub from: &'a (Point, Span),
    pub to: Point,
    /// How much it would mend, at a glance. Above 0, more is mended than is spoilt.
    pub promise: i32,
}

pub fn points(written: &Written) -> impl Iterator<Item = &(Point, Span)> {
    written.iter().flatten()
}

/// The points before and after each point of a cycle.
fn neighbours(cycle: &[(Point, Span)]) -> impl Iterator<Item = [Point; 2]> {
    (0..cycle.len()).map(|at| [at + cycle.len() - 1, at + 1].map(|at| cycle[at % cycle.len()].0))
}

/// What the other generators say of the numbers in one move.
struct Witnesses {
    /// By point, the least of its orbit.
    orbits: Vec<Point>,
    pieces: Vec<Vec<Point>>,
    /// The points that they leave alone are on none, and so count as one piece.
    piece_numbers: FxHashMap<Point, usize>,
    /// In the move itself.
    neighbours: FxHashMap<Point, [Point; 2]>,
}

impl Witnesses {
    fn new(case: &Case, number: usize, written: &Written) -> Result<Self> {
        let (others, mut orbits) =
            (case.group_without(Some(number)), Classes::new(case.layout.degree()));
        others.generators().iter().for_each(|other| orbits.follow(other));
        let pieces = others.pieces(case.budget)?;
        let numbered = pieces
            .iter()
            .enumerate()
            .flat_map(|(number, own)| own.iter().map(move |&at| (at, number)));
        let beside = written
            .iter()
            .flat_map(|cycle| cycle.iter().map(|(point, _)| *point).zip(neighbours(cycle)));
        Ok(Self {
            orbits: orbits.into_least(),
            piece_numbers: numbered.collect(),
            neighbours: beside.collect(),
            pieces,
        })
    }

    fn orbit(&self, point: Point) -> Option<Point> {
        self.orbits.get(point as usize).copied()
    }

    fn piece(&self, point: Point) -> Option<usize> {
        self.piece_numbers.get(&point).copied()
    }

    /// The orbit that the rest of a cycle lies in, if that is one.
    fn expected_orbit(&self, cycle: &[(Point, Span)], at: usize) -> Option<Point> {
        let mut rest =
            cycle[at + 1..].iter().chain(&cycle[..at]).take(8).map(|other| self.orbit(other.0));
        rest.next()?.filter(|&first| cycle.len() > 2 && rest.all(|own| own == Some(first)))
    }

    /// The piece that a point between these two should be on: where the move takes the rest of
    /// the piece before, or whence it brings the rest of the piece after.
    fn expected_piece(&self, [before, after]: [Point; 2]) -> Option<Option<usize>> {
        [(before, 1), (after, 0)].into_iter().find_map(|(neighbour, side)| {
            let piece = Some(&self.pieces[self.piece(neighbour)?])
                .filter(|own| own.len() <= LARGEST_PIECE)?;
            let mut mates = piece.iter().filter(|&&mate| mate != neighbour);
            mates.find_map(|mate| self.neighbours.get(mate)).map(|beside| self.piece(beside[side]))
        })
    }
}

/// A number that may be wrong, and what should stand in its place.
struct Suspect<'a> {
    entry: &'a (Point, Span),
    gain: i32,
    orbit: Option<Point>,
    /// Absent when the number is on the expected piece already.
    piece: Option<Option<usize>>,
}

impl<'a> Case<'a> {
    /// The changes worth a trial, the most promising first. A move that is `broken` must be mended.
    pub(super) fn changes(&self, broken: Option<usize>) -> Result<Vec<Change<'a>>> {
        let is_suspect = |(number, turn): &(usize, &Turn)| match broken {
            Some(own) => own == *number,
            None => turn.written.is_some() && turn.role != Role::Alias,
        };
        let (suspects, mut changes) =
            (Vec::from_iter(self.turns.iter().enumerate().filter(is_suspect)), Vec::new());
        if suspects.is_empty() {
            return Ok(changes);
        }
        let (usage, trials) =
            (Usage::of(self)?, (TRIAL_POINTS / self.layout.stickers().len()).max(FEWEST_TRIALS));
        for (number, _) in suspects {
            changes.extend(self.changes_to(number, &usage)?);
            changes.sort_by_key(|change| -change.promise);
            changes.truncate(trials);
        }
        Ok(changes)
    }

    fn changes_to(&self, number: usize, usage: &Usage) -> Result<Vec<Change<'a>>> {
        let Turn { written: Some(written), role, .. } = self.turns[number] else {
            return Ok(Vec::new());
        };
        self.budget.spend((200 + 5 * self.turns.len()) * self.layout.degree())?;
        let (witnesses, is_generator) =
            (Witnesses::new(self, number, written)?, role == Role::Generator);
        let mut times = FxHashMap::<Point, usize>::default();
        points(written).for_each(|(point, _)| *times.entry(*point).or_default() += 1);
        let is_repeated = |point: Point| times.get(&point).is_some_and(|&times| times > 1);
        let is_impossible = |point: Point| is_repeated(point) || !self.layout.has_sticker(point);
        let has_impossible = times.keys().any(|&point| is_impossible(point));
        let gain = |point: Point| {
            let mut mates =
                self.layout.slot(point).into_iter().flat_map(|(piece, _)| &piece.stickers);
            let is_torn = mates.any(|mate| times.contains_key(mate) != times.contains_key(&point));
            let fit =
                if is_generator && !is_repeated(point) { usage.gain(point, number) } else { 1 };
            DECLARED_PIECE * i32::from(is_torn) + fit
        };
        let strays = |point: Point, orbit: Option<Point>| {
            ORBIT * i32::from(orbit.is_some() && orbit != witnesses.orbit(point))
        };

        let mut wrong = Vec::new();
        for cycle in written {
            for (at, (entry, beside)) in cycle.iter().zip(neighbours(cycle)).enumerate() {
                let orbit = witnesses.expected_orbit(cycle, at).filter(|_| is_generator);
                let piece =
                    witnesses.expected_piece(beside).filter(|&own| own != witnesses.piece(entry.0));
                wrong.push(Suspect {
                    entry,
                    gain: gain(entry.0) + strays(entry.0, orbit),
                    orbit,
                    piece,
                });
            }
        }
        wrong.retain(|suspect| !has_impossible || is_impossible(suspect.entry.0));
        wrong.sort_by_key(|suspect| {
            -suspect.gain - INFERRED_PIECE / 2 * i32::from(suspect.piece.is_some())
        });
        let unused = self.layout.stickers().iter().filter(|point| !times.contains_key(point));
        let mut right = Vec::from_iter(unused.map(|&point| (gain(point), point)));
        right.sort_by_key(|(gain, _)| -gain);

        let mut changes = Vec::new();
        for &Suspect { entry: from, gain: lost, orbit, piece } in wrong.iter().take(PAIRED[0]) {
            self.budget.spend(PAIRED[1] * (50 + 20 * usage.users(from.0).len().pow(2)))?;
            let given_up = Some(from.0).filter(|&point| !is_repeated(point));
            for &(won, to) in right.iter().take(PAIRED[1]) {
                let overlaps =
                    if is_generator { usage.overlap_gain(number, given_up, to) } else { 0 };
                let joins = INFERRED_PIECE * i32::from(piece == Some(witnesses.piece(to)));
                let promise = lost + won + overlaps + joins - strays(to, orbit);
                changes.push(Change { turn: number, from, to, promise });
            }
        }
        Ok(changes)
    }
}
