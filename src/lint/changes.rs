//! Which changes of one number are worth a trial.
//!
//! The other moves show how a sound one behaves: it takes all the stickers of a piece or none, it
//! stays within their orbits, and it shares as many points with each as its siblings do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Case, LARGEST_PIECE, Turn};
use crate::base::{Result, Span};
use crate::perm::{Classes, Point};
use crate::puzzle::{Role, Written};

/// The changes that are tried, times the puzzle's points, stay below this.
const TRIAL_POINTS: usize = 12_000;
const FEWEST_TRIALS: usize = 20;
/// How many of a move's numbers, and how many replacements, are weighed in pairs.
const PAIRED: [usize; 2] = [80, 400];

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

/// Grows slowly with how many others there are.
fn commonness(others: i32) -> i32 {
    (others.max(0) + 1).ilog2() as i32
}

/// Which generators name or move each point.
#[derive(Default)]
struct Usage {
    users: FxHashMap<Point, Vec<usize>>,
    /// How many points have just these users, and how many have this number of users.
    together: FxHashMap<Vec<usize>, i32>,
    as_often: FxHashMap<usize, i32>,
    /// How many points two generators share, and how many pairs share this many.
    shared: FxHashMap<(usize, usize), i32>,
    sharing: FxHashMap<i32, i32>,
}

impl Usage {
    fn of(case: &Case) -> Result<Self> {
        let mut usage = Self::default();
        for (number, turn) in case.with_role(Role::Generator) {
            let used: FxHashSet<Point> = match turn.written {
                Some(written) => points(written).map(|(point, _)| *point).collect(),
                None => turn.permutation.moved().collect(),
            };
            used.into_iter().for_each(|point| usage.users.entry(point).or_default().push(number));
        }
        for own in usage.users.values() {
            case.budget.allocate::<[usize; 3]>(own.len().pow(2))?;
            *usage.together.entry(own.clone()).or_default() += 1;
            *usage.as_often.entry(own.len()).or_default() += 1;
            let pairs = own.iter().flat_map(|&a| own.iter().map(move |&b| (a, b)));
            pairs
                .filter(|(a, b)| a != b)
                .for_each(|pair| *usage.shared.entry(pair).or_default() += 1);
        }
        let pairs = case.with_role(Role::Generator).count().pow(2) - usage.shared.len();
        usage.sharing.insert(0, pairs as i32);
        usage.shared.values().for_each(|&count| *usage.sharing.entry(count).or_default() += 1);
        Ok(usage)
    }

    fn users(&self, point: Point) -> &[usize] {
        self.users.get(&point).map_or(&[], Vec::as_slice)
    }

    /// How much better `point` would fit in, if `turn` began or ceased to use it.
    fn gain(&self, point: Point, turn: usize) -> i32 {
        let (now, mut then) = (self.users(point), self.users(point).to_vec());
        match then.binary_search(&turn) {
            Ok(index) => _ = then.remove(index),
            Err(index) => then.insert(index, turn),
        }
        // A point counts itself among those like it, as it is now.
        let fit = |users: &[usize], own: i32| {
            let counts = [self.together.get(users), self.as_often.get(&users.len())];
            let [mates, peers] = counts.map(|count| count.unwrap_or(&0) - own);
            3 * i32::from(mates > 0) + commonness(peers)
        };
        fit(&then, 0) - fit(now, 1)
    }

    /// How much more usual the overlaps of `turn` would be with `to` in the place of `from`.
    fn overlap_gain(&self, turn: usize, from: Point, to: Point) -> i32 {
        let (lost, won) = (self.users(from), self.users(to));
        let losses = lost
            .iter()
            .filter(|other| **other != turn && !won.contains(other))
            .map(|&other| (other, -1));
        let wins = won.iter().filter(|other| !lost.contains(other)).map(|&other| (other, 1));
        let gain = |(other, step): (usize, i32)| {
            let now = self.shared.get(&(turn, other)).copied().unwrap_or(0);
            let pairs = |count: i32| self.sharing.get(&count).copied().unwrap_or(0);
            // Each pair is counted in both orders.
            commonness(pairs(now + step) / 2) - commonness(pairs(now) / 2 - 1)
        };
        losses.chain(wins).map(gain).sum()
    }
}

/// The pieces that the other moves keep, beside a move's cycles.
struct Pieces<'a> {
    pieces: Vec<Vec<Point>>,
    numbers: FxHashMap<Point, usize>,
    /// By point, its cycle in the move and its position there.
    places: FxHashMap<Point, (&'a [(Point, Span)], usize)>,
    written: &'a Written,
}

impl<'a> Pieces<'a> {
    fn new(pieces: Vec<Vec<Point>>, written: &'a Written) -> Self {
        let numbered = pieces
            .iter()
            .enumerate()
            .flat_map(|(number, own)| own.iter().map(move |&at| (at, number)));
        let placed = |cycle: &'a Vec<(Point, Span)>| {
            cycle.iter().enumerate().map(move |(at, entry)| (entry.0, (&cycle[..], at)))
        };
        Self {
            numbers: numbered.collect(),
            places: written.iter().flat_map(placed).collect(),
            pieces,
            written,
        }
    }

    /// The points that the other moves leave alone count as one piece.
    fn of(&self, point: Point) -> Option<usize> {
        self.numbers.get(&point).copied()
    }

    /// The piece that `entry` should be on: where the move takes the rest of a neighbour's piece.
    fn expected(&self, entry: &(Point, Span)) -> Option<Option<usize>> {
        let position = |cycle: &'a Vec<(Point, Span)>| {
            Some((cycle, cycle.iter().position(|own| std::ptr::eq(own, entry))?))
        };
        let (cycle, at) = self.written.iter().find_map(position)?;
        let beside = |cycle: &[(Point, Span)], at: usize, is_next: bool| {
            cycle[(at + if is_next { 1 } else { cycle.len() - 1 }) % cycle.len()].0
        };
        [false, true].into_iter().find_map(|is_next| {
            let neighbour = beside(cycle, at, is_next);
            let piece = Some(&self.pieces[self.of(neighbour)?])
                .filter(|piece| piece.len() <= LARGEST_PIECE)?;
            let (cycle, at) = piece
                .iter()
                .filter(|&&mate| mate != neighbour)
                .find_map(|mate| self.places.get(mate))?;
            Some(self.of(beside(cycle, *at, !is_next)))
        })
    }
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
        let mut orbits = Classes::new(self.layout.degree());
        let others = self.group_without(Some(number));
        others.generators().iter().for_each(|other| orbits.follow(other));
        let pieces = Pieces::new(others.pieces(self.budget)?, written);
        let orbits = orbits.into_least();
        let orbit =
            |point: Point| orbits.get(point as usize).copied().filter(|_| role == Role::Generator);

        let mut times = FxHashMap::<Point, usize>::default();
        points(written).for_each(|(point, _)| *times.entry(*point).or_default() += 1);
        let is_impossible = |point: Point| times[&point] > 1 || !self.layout.has_sticker(point);
        let has_impossible = times.keys().any(|&point| is_impossible(point));
        let gain = |point: Point| {
            let mut mates =
                self.layout.slot(point).into_iter().flat_map(|(piece, _)| &piece.stickers);
            let is_torn =
                mates.any(|other| times.contains_key(other) != times.contains_key(&point));
            10 * i32::from(is_torn)
                + if role == Role::Generator && !times.get(&point).is_some_and(|&n| n > 1) {
                    usage.gain(point, number)
                } else {
                    1
                }
        };
        // Each suspect number comes with the orbit that the rest of its cycle lies in, if that is one.
        let mut wrong = Vec::new();
        for cycle in written {
            for from in cycle.iter().filter(|(point, _)| !has_impossible || is_impossible(*point)) {
                let mut rest = cycle
                    .iter()
                    .filter(|other| !std::ptr::eq(*other, from))
                    .take(8)
                    .map(|other| orbit(other.0));
                let home = rest
                    .next()
                    .flatten()
                    .filter(|first| cycle.len() > 2 && rest.all(|own| own == Some(*first)));
                let strays = home.is_some() && home != orbit(from.0);
                let mates = pieces.expected(from).filter(|&piece| piece != pieces.of(from.0));
                wrong.push((gain(from.0) + 4 * i32::from(strays), from, home, mates));
            }
        }
        let unused = self.layout.stickers().iter().filter(|point| !times.contains_key(point));
        let mut right = Vec::from_iter(unused.map(|&point| (gain(point), point)));
        wrong.sort_by_key(|(gain, .., mates)| -gain - 4 * i32::from(mates.is_some()));
        right.sort_by_key(|(gain, _)| -gain);
        let mut changes = Vec::new();
        for &(lost, from, home, mates) in wrong.iter().take(PAIRED[0]) {
            self.budget.spend(PAIRED[1] * (50 + 20 * usage.users(from.0).len().pow(2)))?;
            for &(won, to) in right.iter().take(PAIRED[1]) {
                let strays = home.is_some() && home != orbit(to);
                let kept = if times[&from.0] > 1 { Point::MAX } else { from.0 };
                let overlaps =
                    if role == Role::Generator { usage.overlap_gain(number, kept, to) } else { 0 };
                changes.push(Change {
                    turn: number,
                    from,
                    to,
                    promise: lost + won + overlaps + 8 * i32::from(mates == Some(pieces.of(to)))
                        - 4 * i32::from(strays),
                });
            }
        }
        Ok(changes)
    }
}
