//! Describes how two values differ, for the notes on a failed claim that they are equal.

use crate::base::wording::{all_of, counted, shorten};
use crate::base::{Budget, Diagnostic, Result, Span};
use crate::lang::value::Value;
use crate::perm::Point;
use crate::puzzle::{Element, RepairGoal};

/// How many differences are described in full.
const MAX_DETAILED: usize = 3;
/// How many of the places that differ are named.
const MAX_NAMED: usize = 12;
/// The longest lists that are also compared as sets, which takes quadratic time.
const MAX_SET_COMPARISON: usize = 500;

/// A value's text, shortened to `length`. A permutation is shown by its effect.
pub fn short_text(value: &Value, length: usize, budget: &Budget) -> String {
    let text = match value {
        Value::Permutation(element) => Ok(element.effect_text()),
        _ => value.literal(budget),
    };
    shorten(&text.unwrap_or_else(|_| value.kind().to_owned()), length).into_owned()
}

/// Notes on how two unequal values differ.
pub fn value_differences(left: &Value, right: &Value, budget: &Budget) -> Result<Vec<String>> {
    Ok(match (left, right) {
        (Value::Permutation(a), Value::Permutation(b)) => {
            permutation_differences(a, b, ["on the left", "on the right"])?
        }
        (Value::List(a), Value::List(b)) => list_differences(a, b, budget)?,
        (Value::Group(a), Value::Group(b)) => {
            let orders = [a.group.order(budget)?, b.group.order(budget)?];
            let [left, right] = orders.map(|order| short_text(&order.into(), 80, budget));
            let mut lines = vec![format!("their orders are {left} and {right}")];
            for (group, other, side) in [(a, b, "left"), (b, a, "right")] {
                if let Some(outside) =
                    other.group.first_outside(group.group.generators(), budget)?
                {
                    let cycles = group.owner.cycles_text(outside);
                    lines.push(format!("{} is only in the {side} one", shorten(&cycles, 200)));
                }
            }
            lines
        }
        (Value::Number(a), Value::Number(b)) => {
            let (side, more, less) =
                if a.compare(b).is_gt() { ("left", a, b) } else { ("right", b, a) };
            let Ok(difference) = more.minus(less, budget) else { return Ok(Vec::new()) };
            vec![format!(
                "the {side} side is greater by {}",
                short_text(&difference.into(), 80, budget)
            )]
        }
        _ => Vec::new(),
    })
}

/// Notes on the pieces that `a` and `b` send to different places. `sides` name the two in the text.
pub fn permutation_differences(a: &Element, b: &Element, sides: [&str; 2]) -> Result<Vec<String>> {
    let owner = a.join(b)?;
    let mut points = Vec::from_iter(a.permutation.then(&b.permutation.inverse()).moved());
    if let Some(layout) = owner.layout().filter(|layout| layout.is_named()) {
        points.dedup_by_key(|point| layout.locate(*point).map(|(piece, _)| piece.stickers[0]));
    }
    let name = |point: Point| owner.place_name(point);
    let mut names = Vec::from_iter(points.iter().take(MAX_NAMED).map(|&point| name(point)));
    names.extend((points.len() > MAX_NAMED).then(|| format!("{} more", points.len() - MAX_NAMED)));
    let describe_point = |&point: &Point| {
        let [a, b] = [a, b].map(|element| match element.permutation.image(point) {
            image if image == point => "stays".to_owned(),
            image => format!("goes to {}", name(image)),
        });
        format!("{} {a} {}, but {b} {}", name(point), sides[0], sides[1])
    };
    let first = format!("they disagree on {}", all_of(names));
    Ok([first].into_iter().chain(points.iter().take(MAX_DETAILED).map(describe_point)).collect())
}

fn list_differences(a: &[Value], b: &[Value], budget: &Budget) -> Result<Vec<String>> {
    let (mut lines, mut count) = (Vec::new(), 0);
    if a.len() != b.len() {
        let left_length = counted(a.len(), "item");
        lines.push(format!("the left side has {left_length}, and the right {}", b.len()));
    }
    for (number, (a, b)) in (1..).zip(a.iter().zip(b)) {
        if !a.matches(b, budget)? {
            count += 1;
            if count <= MAX_DETAILED {
                let [a, b] = [a, b].map(|item| short_text(item, 200, budget));
                lines.push(format!("item {number} is {a} on the left, but {b} on the right"));
            }
        }
    }
    let is_subset = |items: &[Value], others: &[Value]| {
        let is_match = |item: &Value, other: &Value| item.matches(other, budget).unwrap_or(false);
        items.iter().all(|item| others.iter().any(|other| is_match(item, other)))
    };
    if a.len() == b.len() && a.len() <= MAX_SET_COMPARISON && is_subset(a, b) && is_subset(b, a) {
        lines.push("they have the same items, but a list keeps its order: `sort` both to compare them as sets".into());
    }
    lines.extend((count > MAX_DETAILED).then(|| format!("{count} items differ in all")));
    Ok(lines)
}

/// Adds to `failure` the small edits, such as a missing prime, that would make one maneuver equal to
/// the other side. It tries `a` and then `b`, and stops at the first that can be repaired. A bare
/// permutation has no moves to edit. Each side comes with the place where it is written.
pub fn with_repairs(
    failure: Diagnostic,
    [a, b]: [(&Element, &Span); 2],
    budget: &Budget,
) -> Result<Diagnostic> {
    let mut unrepaired = None;
    for ((suspect, written), (claimed, _)) in [(a, b), (b, a)] {
        let degree = suspect.owner.layout().map_or(0, |layout| layout.degree());
        let is_written = suspect.maneuver.as_ref().is_some_and(|moves| moves.expanded_length() > 0);
        let goal = is_written.then(|| RepairGoal::exactly(&claimed.permutation, degree));
        match goal.map(|goal| suspect.diagnose(&goal, budget)).transpose()?.flatten() {
            Some(found) if !found.repairs.is_empty() => {
                return found.explain(failure, Some(written), budget);
            }
            other => unrepaired = unrepaired.or(other),
        }
    }
    unrepaired.iter().try_fold(failure, |failure, found| found.explain(failure, None, budget))
}
