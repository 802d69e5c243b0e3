//! Looking for the slip that makes a maneuver miss its goal: a misreading of the whole maneuver
//! (`readings`), or one or two wrong moves (`edits`).

mod causes;
mod editable;
mod edits;
mod goal;
mod readings;
#[cfg(test)]
mod tests;

use std::iter::repeat;
use std::rc::Rc;

pub use goal::RepairGoal;

use crate::base::wording::{quoted, shorten};
use crate::base::{Budget, Diagnostic, Result, Span};
use crate::perm::Permutation;
use crate::puzzle::maneuver::{Element, Maneuver, Metric};
use crate::puzzle::model::{Puzzle, Role};

const MOST_REPAIRS: usize = 10;
/// What a report puts before each of the repairs that it shows.
const LEADS: [&str; 3] = ["likely slip", "or", "or"];
/// A repair is marked as a possible coincidence if as many random tries would be expected to reach
/// the goal at least this often.
const COINCIDENCE_THRESHOLD: f64 = 0.02;

/// A maneuver that reaches the goal, and how it differs from the one that was given.
pub struct Repair {
    pub maneuver: Element,
    pub cause: String,
}

pub struct Diagnosis {
    /// The repairs, the likeliest first.
    pub repairs: Vec<Repair>,
    /// Every way to make up to this many edits was tried: 0, 1 or 2.
    edits_exhausted: usize,
    /// How many of the repairs, which come first, are better than chance.
    significant: usize,
}

impl Element {
    /// The likeliest way in which one move changed, dropped, added or swapped would give this maneuver
    /// an effect that `is_right`.
    pub fn one_slip(
        &self,
        is_right: impl Fn(&Permutation) -> bool,
        budget: &Budget,
    ) -> Result<Option<Repair>> {
        let (Some(maneuver), Some(puzzle)) = (&self.maneuver, &self.owner.0) else {
            return Ok(None);
        };
        let Some(search) = edits::EditSearch::new(maneuver, puzzle, budget)? else {
            return Ok(None);
        };
        Ok(search.single_edits(is_right)?.into_iter().next())
    }

    /// Looks for repairs, unless this is a bare permutation. Two edits are tried only if nothing
    /// simpler reaches the goal.
    pub fn diagnose(&self, goal: &RepairGoal, budget: &Budget) -> Result<Option<Diagnosis>> {
        let (Some(maneuver), Some(puzzle)) = (&self.maneuver, &self.owner.0) else {
            return Ok(None);
        };
        let with_tries =
            |repairs: Vec<_>, tries| Vec::from_iter(repairs.into_iter().zip(repeat(tries)));
        let (readings, tries) = readings::find(self, puzzle, goal, budget)?;
        let (mut found, mut edits_exhausted) = (with_tries(readings, tries as f64), 0);
        if let Some(search) = edits::EditSearch::new(maneuver, puzzle, budget)? {
            let repairs = search.single_edits(|effect| goal.is_reached_by(effect))?;
            found.extend(with_tries(repairs, search.edit_count()));
            edits_exhausted = 1;
            if found.is_empty() {
                let (pairs, is_complete) = search.edit_pairs(goal)?;
                found = with_tries(pairs, search.edit_count().powi(2) / 2.0);
                edits_exhausted += usize::from(is_complete);
            }
        }
        let (repairs, significant) = distinct_repairs(found, puzzle, goal, budget)?;
        Ok(Some(Diagnosis { repairs, edits_exhausted, significant }))
    }
}

/// Drops the repairs that simplify to the same moves as an earlier one, and marks those that may be
/// coincidences. Each comes with the number of tries in the search that found it. The count is
/// of the first repairs that are not so marked.
fn distinct_repairs(
    found: Vec<(Repair, f64)>,
    puzzle: &Rc<Puzzle>,
    goal: &RepairGoal,
    budget: &Budget,
) -> Result<(Vec<Repair>, usize)> {
    let (mut repairs, mut seen, mut significant) = (Vec::new(), Vec::new(), 0);
    let positions = if found.is_empty() {
        1.0
    } else {
        goal.positions(&puzzle.permutation_group(&[Role::Generator]), budget)?
    };
    for (mut repair, tries) in found {
        assert!(goal.is_reached_by(&repair.maneuver.permutation), "a repair reaches its goal");
        let maneuver = repair.maneuver.maneuver.as_ref();
        let short = maneuver.filter(|maneuver| maneuver.expanded_length() < 1000);
        let text = |short: &Maneuver| {
            puzzle.maneuver_text(&short.simplified(Metric::Htm, budget)?, budget)
        };
        let simplified = short.map(text).transpose()?;
        if repairs.len() < MOST_REPAIRS && (simplified.is_none() || !seen.contains(&simplified)) {
            if tries * goal.pair_count() as f64 / positions >= COINCIDENCE_THRESHOLD {
                repair.cause += " (in a group this small, that may be chance)";
            } else if significant == repairs.len() {
                significant += 1;
            }
            seen.push(simplified);
            repairs.push(repair);
        }
    }
    Ok((repairs, significant))
}

impl Diagnosis {
    /// Says what was tried in vain.
    pub fn failure(&self) -> String {
        let moves = [
            "; it is too long for changed moves to be tried",
            ", nor one changed move; it is too long for every two to be tried",
            ", nor any one or two moves changed, dropped, added or swapped",
        ];
        format!("no likely slip explains it: no other reading{}", moves[self.edits_exhausted])
    }

    /// Adds [`Self::lines`] to `failure` as hints. If the maneuver is `written` somewhere in twyst's
    /// own notation, each of those repairs is also a fix.
    pub fn explain(
        &self,
        failure: Diagnostic,
        written: Option<&Span>,
        budget: &Budget,
    ) -> Result<Diagnostic> {
        let mut failure = self.lines(budget)?.into_iter().fold(failure, Diagnostic::hint);
        for repair in self.repairs[..self.significant].iter().take(LEADS.len()) {
            if let Some(span) = written {
                failure = failure.fix(span, repair.maneuver.text(budget)?);
            }
        }
        Ok(failure)
    }

    /// For a report: the first few repairs that are better than chance, or else the failure.
    pub fn lines(&self, budget: &Budget) -> Result<Vec<String>> {
        let line = |(repair, lead): (&Repair, &str)| {
            let text = shorten(&repair.maneuver.text(budget)?, 400).into_owned();
            Ok(format!("{lead}: {}, which gives `{text}`", repair.cause))
        };
        match &self.repairs[..self.significant] {
            [] if self.repairs.is_empty() => Ok(vec![self.failure()]),
            [] => Ok(vec![
                "no slip stands out: with so few positions, some change would mend any maneuver"
                    .into(),
            ]),
            repairs => repairs.iter().zip(LEADS).map(line).collect(),
        }
    }
}

fn quoted_text(element: &Element, budget: &Budget) -> Result<String> {
    element.text(budget).map(|text| quoted(&text))
}
