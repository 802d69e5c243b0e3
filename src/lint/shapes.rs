//! Generators that are unlike the rest: in the pieces that they keep, in their cycles, or in what
//! they add to the group.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Case, LARGEST_PIECE, Sign, Turn, rough};
use crate::base::numbers::factorial;
use crate::base::wording::all_of;
use crate::base::{Result, limits};
use crate::group::Group;
use crate::perm::Point;
use crate::puzzle::Role;

/// With fewer others than this, too little is known to call a move odd.
const FEWEST_OTHERS: usize = 2;
/// Fewer pieces than this can be a coincidence, and so can a symmetric group on fewer points.
const FEWEST_PIECES: usize = 6;
const FEWEST_POINTS: usize = 10;

/// `4 of length 5 and 1 of length 3`
fn cycles_text(lengths: &[usize]) -> String {
    let runs = lengths.chunk_by(|a, b| a == b).take(6);
    all_of(runs.map(|run| format!("{} of length {}", run.len(), run[0])))
}

/// Whether a move with the `odd` cycles could be a slip for one of `siblings` with the `usual` ones.
/// The fewer those are, the more alike it must be.
fn are_close(usual: &[usize], odd: &[usize], siblings: usize) -> bool {
    let [points, odd_points] = [usual, odd].map(|lengths| lengths.iter().sum::<usize>());
    let shares_a_length = odd.iter().any(|length| usual.contains(length));
    let ratio = points.min(odd_points) as f64 / points.max(odd_points) as f64;
    match siblings {
        _ if points <= 5 => false,
        ..=2 => points == odd_points || (shares_a_length && ratio > 0.9),
        3 => points == odd_points || (shares_a_length && ratio > 0.7),
        _ => ratio > 0.35,
    }
}

impl Case<'_> {
    /// Whether there are enough generators to leave one out, and few enough to try each.
    fn can_leave_out(&self) -> bool {
        let generators = self.with_role(Role::Generator).count();
        generators > FEWEST_OTHERS && generators.pow(2) * self.layout.degree() <= limits::LINT_WORK
    }

    /// Generators that tear apart the pieces that all the others keep. Declared pieces cannot be torn.
    pub(super) fn tears(&self) -> Result<Vec<Sign>> {
        let is_loose = |point: &Point| self.layout.slot(*point).is_none();
        if !self.can_leave_out() || !self.layout.stickers().iter().any(is_loose) {
            return Ok(Vec::new());
        }
        let whole = self.group_without(None).pieces(self.budget)?;
        let singles = FxHashSet::from_iter(
            whole.iter().filter(|piece| piece.len() == 1).map(|piece| piece[0]),
        );
        let mut signs = Vec::new();
        for (number, turn) in self.with_role(Role::Generator).filter(|_| !singles.is_empty()) {
            let mut pieces = self.group_without(Some(number)).pieces(self.budget)?;
            pieces.retain(|piece| {
                (2..=LARGEST_PIECE).contains(&piece.len())
                    && piece.iter().all(|at| singles.contains(at))
            });
            let homes = FxHashMap::from_iter(
                pieces.iter().flat_map(|piece| piece.iter().map(|&at| (at, piece[0]))),
            );
            let is_torn = |piece: &&Vec<Point>| {
                let landing = |at: &Point| homes.get(&turn.permutation.image(*at));
                piece.iter().any(|at| landing(at) != landing(&piece[0]))
            };
            if let Some(piece) =
                pieces.iter().find(is_torn).filter(|_| pieces.len() >= FEWEST_PIECES)
            {
                let names = Vec::from_iter(piece.iter().map(|&at| self.layout.sticker_name(at)));
                let message = format!(
                    "{} tears apart the piece ({}), which the other moves keep whole",
                    turn.name,
                    names.join(" ")
                );
                signs.push(Sign { turn: number, message, hint: None });
            }
        }
        Ok(signs)
    }

    /// Generators that take the stickers of one face to several: one alone among rigid ones, or on a
    /// solid any that is written as cycles.
    pub(super) fn bends(&self) -> Vec<Sign> {
        let bend = |(number, turn): (usize, &Turn)| {
            let mut firsts = FxHashMap::default();
            let landing = |at: Point| self.layout.face_of(turn.permutation.image(at));
            turn.permutation.moved().find_map(|at| {
                let first = *firsts.entry(self.layout.face_of(at)?).or_insert(at);
                (landing(first) != landing(at)).then_some((number, [first, at]))
            })
        };
        let generators = self.with_role(Role::Generator);
        let mut bent = Vec::from_iter(generators.clone().filter_map(bend));
        if bent.len() > 1 || generators.count() <= FEWEST_OTHERS {
            let is_solid = self.draft.puzzle.body().is_some();
            bent.retain(|&(turn, _)| is_solid && self.turns[turn].written.is_some());
        }
        let sign = |(turn, stickers): (usize, [Point; 2])| {
            let Turn { name, permutation, .. } = &self.turns[turn];
            let [one, other] = stickers.map(|at| {
                let [from, to] =
                    [at, permutation.image(at)].map(|own| self.layout.sticker_name(own));
                format!("{from} to {to}")
            });
            let message =
                format!("{name} is no rigid turn: from one face it takes {one}, but {other}");
            let hint = "a cycle follows one sticker, and a place's first letter is the face that it lies on";
            Sign { turn, message, hint: Some(hint.into()) }
        };
        bent.into_iter().map(sign).collect()
    }

    pub(super) fn odd_cycle_types(&self) -> Result<Vec<Sign>> {
        let mut siblings = IndexMap::<Vec<usize>, Vec<usize>>::new();
        for (number, turn) in self.with_role(Role::Generator) {
            self.budget.spend(10 * turn.permutation.width())?;
            siblings.entry(turn.permutation.cycle_type()).or_default().push(number);
        }
        let needed = if self.with_role(Role::Generator).count() == FEWEST_OTHERS + 1 {
            FEWEST_OTHERS
        } else {
            3
        };
        let usual = Vec::from_iter(siblings.iter().filter(|(_, turns)| turns.len() >= needed));
        let sign = |(odd, turns): (&Vec<usize>, &Vec<usize>)| {
            let &[turn] = &turns[..] else { return None };
            // A slice beside face turns moves points of a kind that they leave alone.
            let is_sibling = |others: &[usize]| {
                let is_shared = |at: Point| {
                    others.iter().any(|&other| self.turns[other].permutation.image(at) != at)
                };
                others.len() < 6 || self.turns[turn].permutation.moved().all(is_shared)
            };
            let close = usual.iter().filter(|(lengths, others)| {
                are_close(lengths, odd, others.len()) && is_sibling(others)
            });
            let (lengths, others) = close.min_by_key(|(lengths, _)| {
                lengths.iter().sum::<usize>().abs_diff(odd.iter().sum())
            })?;
            let (name, sibling) = (&self.turns[turn].name, &self.turns[others[0]].name);
            let message = format!(
                "{name} has other cycles than its siblings: {}, where {sibling} and {} more have {}",
                cycles_text(odd),
                others.len() - 1,
                cycles_text(lengths)
            );
            Some(Sign { turn, message, hint: None })
        };
        Ok(siblings.iter().filter_map(sign).collect())
    }

    /// Generators that alone make the group symmetric or alternating on an orbit.
    pub(super) fn collapses(&self) -> Result<Vec<Sign>> {
        let mut signs: Vec<Sign> = Vec::new();
        let orbits = self.group_without(None).orbits().into_iter().filter(|_| self.can_leave_out());
        for orbit in
            orbits.filter(|orbit| (FEWEST_POINTS..=limits::LINT_POINTS).contains(&orbit.len()))
        {
            let (numbers, movers): (Vec<_>, Vec<_>) = self
                .with_role(Role::Generator)
                .filter(|(_, turn)| orbit.iter().any(|&at| turn.permutation.image(at) != at))
                .map(|(number, turn)| (number, turn.permutation.clone()))
                .unzip();
            let (whole, half) = (
                Group::new(movers).on_points(&orbit, self.budget)?,
                factorial(orbit.len() as u32, self.budget)? / 2u32,
            );
            if numbers.len() <= FEWEST_OTHERS || whole.order(self.budget)? < half {
                continue;
            }
            let mut needed = Vec::new();
            for (index, &number) in numbers.iter().enumerate() {
                let mut rest = whole.generators().to_vec();
                rest.remove(index);
                let is_abelian = rest.iter().all(|a| rest.iter().all(|b| a.commutes_with(b)));
                let rest = Group::new(rest);
                let order = rest.order(self.budget)?;
                // Without a generator that alone moves some point, any group is smaller.
                if rest.moved().len() == orbit.len() && order < half {
                    needed.push((number, !is_abelian && !self.is_two_giants(&rest)?));
                }
            }
            if let [(turn, true)] = needed[..]
                && signs.iter().all(|sign| sign.turn != turn)
            {
                let order = rough(&self.group_without(Some(turn)).order(self.budget)?);
                let (name, points) = (&self.turns[turn].name, orbit.len());
                let message = format!(
                    "with {name}, {points} points can be put in almost any order; without it the group has only {order} elements"
                );
                signs.push(Sign { turn, message, hint: None });
            }
        }
        Ok(signs)
    }

    /// Whether `group` falls into orbits and is giant on each, as when a move that linked them is gone.
    fn is_two_giants(&self, group: &Group) -> Result<bool> {
        for orbit in group.orbits() {
            if group.on_points(&orbit, self.budget)?.order(self.budget)? * 2u32
                < factorial(orbit.len() as u32, self.budget)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
