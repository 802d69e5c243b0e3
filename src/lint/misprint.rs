//! Finding the one wrong number in a numbered puzzle's cycles, and the number that was meant.
//!
//! A wrong number breaks what the moves have in common, so the right one makes the group far
//! smaller, or the moves symmetric again. Trying every change would take too long. The stickers of
//! a piece are moved by the same generators, though, and that says which changes to try first.

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Case, Turn};
use crate::base::wording::one_of;
use crate::base::{At, Diagnostic, Result, Span, limits};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::puzzle::{Role, Written};

/// The changes that are tried, times the puzzle's points, stay below this.
const TRIAL_POINTS: usize = 24_000;
const FEWEST_TRIALS: usize = 12;
/// A smaller group is evidence only if it is smaller by this factor for each point.
const SHRINKING: usize = 20;
/// In a move of fewer points, a change can shrink the group by chance.
const TELLING_SUPPORT: usize = 8;

pub struct Repair {
    pub turn: usize,
    pub permutation: Permutation,
    pub slip: Diagnostic,
}

/// A number in a move, and another for its place.
#[derive(Clone, Copy)]
struct Change<'a> {
    turn: usize,
    from: &'a (Point, Span),
    to: Point,
    /// How much it would mend, at a glance.
    promise: i32,
}

/// How wrong a puzzle looks. Less is better.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Disorder {
    order: BigUint,
    asymmetries: usize,
    /// Points that more or fewer generators move than most in their orbit.
    irregular: usize,
}

fn points(written: &Written) -> impl Iterator<Item = &(Point, Span)> {
    written.iter().flatten()
}

/// Which generators name or move each point.
struct Usage {
    users: FxHashMap<Point, Vec<usize>>,
    /// How many points have just these users, and how many have this number of users.
    together: FxHashMap<Vec<usize>, i32>,
    as_often: FxHashMap<usize, i32>,
}

impl Usage {
    fn of(case: &Case) -> Self {
        let mut users = FxHashMap::<Point, Vec<usize>>::default();
        for (number, turn) in case.with_role(Role::Generator) {
            let used: FxHashSet<Point> = match turn.written {
                Some(written) => points(written).map(|(point, _)| *point).collect(),
                None => turn.permutation.moved().collect(),
            };
            used.into_iter().for_each(|point| users.entry(point).or_default().push(number));
        }
        let (mut together, mut as_often) = (FxHashMap::default(), FxHashMap::default());
        for own in users.values() {
            *together.entry(own.clone()).or_default() += 1;
            *as_often.entry(own.len()).or_default() += 1;
        }
        Self { users, together, as_often }
    }

    /// How much better `point` would fit in, if `turn` began or ceased to use it.
    fn gain(&self, point: Point, turn: usize) -> i32 {
        let now = self.users.get(&point).cloned().unwrap_or_default();
        let mut then = now.clone();
        match then.binary_search(&turn) {
            Ok(index) => _ = then.remove(index),
            Err(index) => then.insert(index, turn),
        }
        // A point counts itself among those like it, as it is now.
        let fit = |users: &Vec<usize>, own: i32| {
            let [mates, peers] = [self.together.get(users), self.as_often.get(&users.len())]
                .map(|count| count.unwrap_or(&0) - own);
            3 * i32::from(mates > 0) + (peers.max(0) + 1).ilog2() as i32
        };
        fit(&then, 0) - fit(&now, 1)
    }
}

impl<'a> Case<'a> {
    /// The likeliest single wrong number, if the evidence for one is strong.
    pub(super) fn misprint(&self) -> Result<Option<Repair>> {
        if self.layout.is_named() || self.layout.stickers().len() > limits::LINT_POINTS {
            return Ok(None);
        }
        let is_broken = |turn: &Turn<'a>| {
            turn.written.is_some() && (turn.refusal.is_some() || self.repeat(turn).is_some())
        };
        let broken = self.turns.iter().position(is_broken);
        let mut trials = Vec::new();
        for change in self.changes(broken)? {
            if let Some(case) = self.changed(change) {
                trials.push((
                    case.disorder()?,
                    change,
                    case.turns[change.turn].permutation.clone(),
                ));
            }
        }
        let Some(least) = trials.iter().map(|trial| trial.0.clone()).min() else { return Ok(None) };
        trials.retain(|trial| trial.0 == least);
        let (_, best, permutation) = trials[0].clone();
        let (turn, (from, at)) = (&self.turns[best.turn], best.from);
        let others = trials.iter().filter(|trial| std::ptr::eq(trial.1.from, best.from));
        let proposal = one_of(others.take(4).map(|trial| trial.1.to.to_string()));
        let guess = format!("the {from} in {} should probably be {proposal}", turn.name);
        let slip = if broken.is_some() {
            let cause = match (turn.refusal, self.repeat(turn)) {
                (_, Some((point, _))) => format!("the point {point} comes twice in {}", turn.name),
                (refusal, _) => {
                    refusal.map(|refusal| refusal.message().to_owned()).unwrap_or_default()
                }
            };
            let is_open = trials.iter().any(|trial| !std::ptr::eq(trial.1.from, best.from));
            let doubt = is_open.then_some("a change in another place would do as well");
            doubt.into_iter().fold(Diagnostic::warning(guess).note(cause), Diagnostic::note)
        } else {
            let evidence =
                self.evidence(best, &self.disorder()?, &least).filter(|_| trials.len() == 1);
            let Some(evidence) = evidence else { return Ok(None) };
            Diagnostic::warning(guess).note(evidence)
        };
        Ok(Some(Repair { turn: best.turn, permutation, slip: slip.at(at) }))
    }

    /// What speaks for `change`, if that is enough.
    fn evidence(&self, change: Change, before: &Disorder, after: &Disorder) -> Option<String> {
        let (to, size) = (change.to, self.layout.stickers().len());
        let is_telling = change.promise > 2
            || self.turns[change.turn].permutation.moved().count() >= TELLING_SUPPORT;
        let generators = self.with_role(Role::Generator).count();
        if is_telling && &after.order * (SHRINKING * size) <= before.order {
            let digits = |order: &BigUint| match order.to_string() {
                long if long.len() > 24 => {
                    format!("about {}.{} * 10^{}", &long[..1], &long[1..2], long.len() - 1)
                }
                short => short,
            };
            Some(format!(
                "with {to} the group's order falls from {} to {}",
                digits(&before.order),
                digits(&after.order)
            ))
        } else if after.order > before.order {
            None
        } else if before.asymmetries > 0 && after.asymmetries == 0 {
            Some(format!("with {to} the rotations carry every move to a move"))
        } else {
            (before.irregular > 0 && after.irregular == 0 && generators >= 4 && size >= 12)
                .then(|| format!("with {to} all points of a kind are moved by equally many moves"))
        }
    }

    /// The changes worth a trial, the most promising first. A move that is `broken` must be mended.
    fn changes(&self, broken: Option<usize>) -> Result<Vec<Change<'a>>> {
        let (usage, mut changes) = (Usage::of(self), Vec::new());
        let trials = (TRIAL_POINTS / self.layout.stickers().len()).max(FEWEST_TRIALS);
        for (number, turn) in self
            .turns
            .iter()
            .enumerate()
            .filter(|(number, _)| broken.is_none_or(|own| own == *number))
        {
            let Some(written) =
                turn.written.filter(|_| turn.role != Role::Alias || broken.is_some())
            else {
                continue;
            };
            self.budget.spend(200 * self.layout.degree())?;
            let mut times = FxHashMap::<Point, usize>::default();
            points(written).for_each(|(point, _)| *times.entry(*point).or_default() += 1);
            let is_impossible = |point: Point| times[&point] > 1 || !self.layout.has_sticker(point);
            let has_impossible = times.keys().any(|&point| is_impossible(point));
            let gain = |point: Point| match turn.role {
                Role::Generator => usage.gain(point, number),
                // A rotation leaves few points out, so there is little to try.
                _ => 1,
            };
            let oddness = |point: Point| self.torn_mates(point, &times);
            let mut wrong = Vec::from_iter(
                points(written)
                    .filter(|(point, _)| !has_impossible || is_impossible(*point))
                    .map(|from| (gain(from.0) + oddness(from.0), from)),
            );
            let unused = self.layout.stickers().iter().filter(|point| !times.contains_key(point));
            let mut right =
                Vec::from_iter(unused.map(|&point| (gain(point) + oddness(point), point)));
            wrong.sort_by_key(|(gain, _)| -gain);
            right.sort_by_key(|(gain, _)| -gain);
            for (rank, &(lost, from)) in wrong.iter().enumerate().take(trials) {
                let pair = |&(won, to): &(i32, Point)| Change {
                    turn: number,
                    from,
                    to,
                    promise: lost + won,
                };
                changes.extend(right.iter().take(trials / (rank + 1)).map(pair));
            }
        }
        changes.sort_by_key(|change| -change.promise);
        changes.truncate(trials);
        Ok(changes)
    }

    /// High if a move that uses the points in `used` takes only a part of the declared piece of `point`.
    fn torn_mates(&self, point: Point, used: &FxHashMap<Point, usize>) -> i32 {
        let mut stickers =
            self.layout.slot(point).into_iter().flat_map(|(piece, _)| &piece.stickers);
        10 * i32::from(stickers.any(|other| used.contains_key(other) != used.contains_key(&point)))
    }

    /// The puzzle after `change`, unless that leaves the move as impossible as it was.
    fn changed(&self, change: Change) -> Option<Self> {
        let written = self.turns[change.turn].written?;
        let point = |entry: &(Point, Span)| {
            if std::ptr::eq(entry, change.from) { change.to } else { entry.0 }
        };
        let mut seen = FxHashSet::default();
        if !points(written)
            .map(point)
            .all(|point| self.layout.has_sticker(point) && seen.insert(point))
        {
            return None;
        }
        let cycles =
            Vec::from_iter(written.iter().map(|cycle| Vec::from_iter(cycle.iter().map(point))));
        let permutation = Permutation::from_cycles(&cycles).with_width(self.layout.degree());
        let may_reflect = matches!(self.turns[change.turn].role, Role::Mirror | Role::Alias);
        if self.layout.torn_piece(&permutation).is_some()
            || (!may_reflect && self.layout.reflected_piece(&permutation).is_some())
        {
            return None;
        }
        let mut turns = self.turns.clone();
        turns[change.turn].permutation = permutation;
        Some(Self { turns, ..*self })
    }

    fn disorder(&self) -> Result<Disorder> {
        let all = self
            .turns
            .iter()
            .filter(|turn| turn.role != Role::Alias)
            .map(|turn| turn.permutation.clone());
        let (whole, generators) = (Group::new(all.collect()), self.group_without(None));
        let mut irregular = 0;
        for orbit in generators.orbits() {
            let mut tally = FxHashMap::<usize, usize>::default();
            for &point in &orbit {
                let movers = generators.generators().iter().filter(|g| g.image(point) != point);
                *tally.entry(movers.count()).or_default() += 1;
            }
            irregular += orbit.len() - tally.values().max().unwrap_or(&0);
        }
        Ok(Disorder {
            order: whole.order(self.budget)?,
            asymmetries: self.asymmetries()?.len(),
            irregular,
        })
    }
}
