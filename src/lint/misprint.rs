//! Finding the one wrong number in a numbered puzzle's cycles, and the number that was meant.
//!
//! A wrong number breaks what the moves have in common, and usually makes the group a giant. So
//! each change that `changes` suggests is tried, and the right one makes the group far smaller, or
//! the moves regular again.

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Change, INFERRED_PIECE, points};
use super::{LintedMove, Linter, rough_order};
use crate::base::wording::one_of;
use crate::base::{At, Diagnostic, Result, Span, limits};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::puzzle::Role;

/// A smaller group is evidence only if its order falls by this factor times the number of points.
const SHRINK_FACTOR: usize = 20;
/// In a move of fewer points, a change can shrink the group by chance.
const TELLING_SUPPORT: usize = 8;
/// When more changes than this do equally well, none is likely.
const MOST_RIVALS: usize = 3;

/// What the move at the index `turn` was probably meant to be, and the warning that says so.
pub struct Correction {
    pub turn: usize,
    pub permutation: Permutation,
    pub slip: Diagnostic,
}

/// How wrong a puzzle looks. Less is better, and the fields are compared in order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Disorder {
    order: BigUint,
    asymmetries: usize,
    /// How many points are moved by more or fewer generators than most points of their orbit.
    irregular: usize,
    /// How many ordered pairs of generators do not commute.
    non_commuting: usize,
    unmoved: usize,
    pieces: usize,
    orbits: usize,
}

struct Trial<'a> {
    change: Change<'a>,
    permutation: Permutation,
    disorder: Disorder,
}

impl<'a> Linter<'a> {
    /// The likeliest single wrong number, if the evidence for one is strong.
    pub(super) fn misprint(&self) -> Result<Option<Correction>> {
        if self.layout.is_named() || self.layout.stickers().len() > limits::LINT_POINTS {
            return Ok(None);
        }
        let is_broken = |turn: &LintedMove<'a>| {
            turn.written.is_some()
                && (turn.refusal.is_some() || self.repeated_point(turn).is_some())
        };
        let broken = self.turns.iter().position(is_broken);
        let changes = self.changes(broken)?;
        let before =
            (broken.is_none() && !changes.is_empty()).then(|| self.disorder()).transpose()?;
        let mut trials = Vec::new();
        for change in changes {
            let Some(linter) = self.after_change(change) else { continue };
            let permutation = linter.turns[change.turn].permutation.clone();
            let trial = Trial { change, permutation, disorder: linter.disorder()? };
            if before.as_ref().is_none_or(|before| self.evidence(&trial, before).is_some()) {
                trials.push(trial);
            }
        }
        // In a small puzzle, leaving a point unmoved shrinks the group too, so such a change must
        // shrink it far more.
        let handicap =
            BigUint::from(self.layout.stickers().len()).pow(if self.is_large() { 0 } else { 3 });
        let unmoved_before = before.as_ref().map_or(usize::MAX, |before| before.unmoved);
        let rank = |Trial { disorder, .. }: &Trial| match disorder.unmoved > unmoved_before {
            true => Disorder { order: &disorder.order * &handicap, ..disorder.clone() },
            false => disorder.clone(),
        };
        let Some(least) = trials.iter().map(rank).min() else { return Ok(None) };
        let mut seen = FxHashSet::default();
        trials.retain(|trial| {
            rank(trial) == least && seen.insert((trial.change.turn, trial.permutation.clone()))
        });
        if broken.is_none() && trials.len() > MOST_RIVALS {
            return Ok(None);
        }
        trials.sort_by_key(|trial| -self.fit_in_numbering(trial.change));
        let (best, turn) = (&trials[0], &self.turns[trials[0].change.turn]);
        let Change { span, from, to, .. } = best.change;
        let cause = match (&before, self.repeated_point(turn)) {
            (Some(before), _) => self.evidence(best, before),
            (None, Some((point, _))) => {
                Some(format!("the point {point} comes twice in {}", turn.name))
            }
            (None, None) => turn.refusal.map(|refusal| refusal.message().to_owned()),
        };
        let rival = |trial: &Trial| {
            let Change { span, from, to, .. } = trial.change;
            format!("{to} for the {from} at {}:{}", span.line(), span.column())
        };
        let rivals = Vec::from_iter(trials[1..].iter().take(MOST_RIVALS).map(rival));
        let note = || format!("it would do as well to write {}", one_of(&rivals));
        let rivals = (!rivals.is_empty()).then(note);
        let message = format!("the {from} in {} should probably be {to}", turn.name);
        let slip = Diagnostic::warning(message).at(span).fix(span, to.to_string());
        let slip = cause.into_iter().chain(rivals).fold(slip, Diagnostic::note);
        Ok(Some(Correction { turn: best.change.turn, permutation: best.permutation.clone(), slip }))
    }

    /// How many more consecutive numbers the move has after `change`. People number neighbouring
    /// stickers consecutively, so this breaks ties.
    fn fit_in_numbering(&self, change: Change) -> i32 {
        let written = || self.turns[change.turn].written.into_iter().flat_map(points);
        let beside =
            |point: Point| written().filter(|other| other.abs_diff(point) == 1).count() as i32;
        beside(change.to) - beside(change.from)
    }

    /// Whether there are enough moves and points for their regularity to mean something.
    fn is_large(&self) -> bool {
        self.with_role(Role::Generator).count() >= 4 && self.layout.stickers().len() >= 12
    }

    /// The reason to believe in a change, as a note, if it is strong enough.
    fn evidence(&self, trial: &Trial, before: &Disorder) -> Option<String> {
        let Trial { change, disorder: after, .. } = trial;
        let (to, size) = (change.to, self.layout.stickers().len());
        let is_telling = change.score > 2
            || self.turns[change.turn].permutation.moved().count() >= TELLING_SUPPORT;
        let is_large = self.is_large();
        // Where a few moves barely overlap, some change can always split an orbit or drop a point,
        // so that proves nothing.
        let is_cut = after.orbits > before.orbits || after.unmoved > before.unmoved;
        let only_cuts =
            is_cut && after.pieces + 1 >= before.pieces && after.unmoved >= before.unmoved;
        let only_drops = after.unmoved > before.unmoved && change.score < INFERRED_PIECE;
        if is_telling
            && (is_large || !(only_cuts || only_drops))
            && &after.order * (SHRINK_FACTOR * size) <= before.order
        {
            let [old, new] = [&before.order, &after.order].map(rough_order);
            Some(format!("with {to} the group's order falls from {old} to {new}"))
        } else if after.order > before.order {
            None
        } else if before.asymmetries > 0 && after.asymmetries == 0 {
            Some(format!("with {to} the rotations carry every move to a move"))
        } else {
            (is_large && before.irregular > 0 && after.irregular == 0)
                .then(|| format!("with {to} all points of a kind are moved by equally many moves"))
        }
    }

    /// The puzzle after `change`, if the changed move is a valid one.
    fn after_change(&self, change: Change) -> Option<Self> {
        let written = self.turns[change.turn].written?;
        let point = |(point, span): &(Point, Span)| {
            if std::ptr::eq(span, change.span) { change.to } else { *point }
        };
        let cycles = written.iter().map(|cycle| Vec::from_iter(cycle.iter().map(point)));
        let (cycles, mut seen) = (Vec::from_iter(cycles), FxHashSet::default());
        let is_valid = |&point: &Point| self.layout.has_sticker(point) && seen.insert(point);
        if !cycles.iter().flatten().all(is_valid) {
            return None;
        }
        let permutation = Permutation::from_cycles(&cycles).with_width(self.layout.degree());
        let may_reflect = matches!(self.turns[change.turn].role, Role::Mirror | Role::Alias);
        self.layout.check_solid("", &permutation, may_reflect).ok()?;
        let mut turns = self.turns.clone();
        turns[change.turn].permutation = permutation;
        Some(Self { turns, ..*self })
    }

    fn disorder(&self) -> Result<Disorder> {
        let moves = self.turns.iter().filter(|turn| turn.role != Role::Alias);
        let with_symmetries = Group::new(moves.map(|turn| turn.permutation.clone()).collect());
        let group = self.group_without(None);
        let generators = group.generators();
        self.budget.spend(generators.len().pow(2) * self.layout.degree())?;
        let mut irregular = 0;
        for orbit in group.orbits() {
            let mut tally = FxHashMap::<usize, usize>::default();
            for &point in &orbit {
                let movers = generators.iter().filter(|g| g.image(point) != point).count();
                *tally.entry(movers).or_default() += 1;
            }
            irregular += orbit.len() - tally.values().max().unwrap_or(&0);
        }
        let clashes = |a: &Permutation| generators.iter().filter(|b| !a.commutes_with(b)).count();
        Ok(Disorder {
            order: with_symmetries.order(self.budget)?,
            asymmetries: self.asymmetries()?.len(),
            irregular,
            non_commuting: generators.iter().map(clashes).sum(),
            unmoved: self.layout.stickers().len() - group.moved().len(),
            pieces: group.pieces(self.budget)?.len(),
            orbits: group.orbits().len(),
        })
    }
}
