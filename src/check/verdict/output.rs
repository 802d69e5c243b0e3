//! Puts the outcomes into the form in which they are reported, and chooses the maneuvers to list.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::conventions::Reading;
use super::trial::{MANEUVER, Outcome};
use super::{Judge, Judged, Tested, wording};
use crate::base::wording::shorten;
use crate::base::{At, Diagnostic, DiagnosticKind, Result};
use crate::check::claims::{Assertion, Moves, Statement};
use crate::lang::program::difference::permutation_differences;
use crate::lang::{Claim, Sides};
use crate::puzzle::Element;
use crate::syntax::characters::is_prime;

/// The failure, or the warning with the reason for leaving a claim unread.
pub fn diagnostic(label: &str, outcome: &Outcome) -> Option<Diagnostic> {
    match outcome {
        Outcome::Fails(fault) => {
            let failure =
                Diagnostic::new(DiagnosticKind::FailedClaim, format!("check failed: {label}"));
            Some(failure.note(&fault.truth).maybe_hint(fault.hint.as_ref()))
        }
        Outcome::Unclear(reason) => Some(Diagnostic::warning(reason)),
        _ => None,
    }
}

/// Whether a document spells a maneuver as twyst does, but for spaces and the shape of its primes.
/// Otherwise it has markup or another notation, which a fix in twyst's spelling would spoil.
fn are_spelt_alike(written: &str, printed: &str) -> bool {
    let plain = |text: &str| {
        let marks = text.chars().filter(|c| !c.is_whitespace());
        String::from_iter(marks.map(|c| if is_prime(c) { '\'' } else { c }))
    };
    plain(written) == plain(printed)
}

impl Judge<'_> {
    /// A claim as it is reported. If it has failed and `seeks_slip`, the likely slip is looked for.
    pub(super) fn judged(
        &self,
        assertion: &Assertion,
        Tested { outcome, subject, model }: Tested,
        reading: &Reading,
        seeks_slip: bool,
    ) -> Result<Judged> {
        let (maneuvers, budget, span) =
            (&self.found.maneuvers, self.budget, self.document.span(&assertion.range));
        let text_of = |text: &str| {
            model
                .element(text, reading, budget)
                .and_then(|element| element.text(budget))
                .unwrap_or_else(|_| text.to_owned())
        };
        let label =
            wording::describe(&assertion.statement, maneuvers, text_of, &self.main.puzzle.layout);
        let subject_text = subject.map(|index| text_of(&maneuvers[index].text));
        let whole_label = subject_text
            .as_ref()
            .map_or(label.clone(), |text| format!("`{}` {label}", shorten(text, 120)));
        let (mut fault, mut sides) =
            (diagnostic(&whole_label, &outcome).map(|fault| fault.at(&span)), Sides::default());
        if let (Outcome::Fails(details), Some(failure)) =
            (&outcome, fault.take_if(|_| matches!(outcome, Outcome::Fails(_))))
        {
            let mut failure = failure;
            if let Some((claimed, actual)) = details
                .claimed
                .as_ref()
                .zip(details.actual.as_ref())
                .filter(|_| matches!(assertion.statement.kind(), "effect" | "equation"))
            {
                failure = permutation_differences(actual, claimed, ["in fact", "as printed"])?
                    .into_iter()
                    .take(1)
                    .fold(failure, Diagnostic::note);
            }
            if let Some((index, goal)) =
                subject.zip(details.goal.as_ref()).filter(|_| seeks_slip && details.hint.is_none())
            {
                let read = || model.element(&maneuvers[index].text, reading, budget);
                let maneuver = details.made.clone().map_or_else(read, Ok)?;
                let written = self.document.span(&maneuvers[index].range);
                if let Some(diagnosis) = maneuver.diagnose(goal, budget)? {
                    let is_editable = are_spelt_alike(written.text(), &maneuver.text(budget)?);
                    failure =
                        diagnosis.explain(failure, is_editable.then_some(&written), budget)?;
                }
            }
            let actual = details.actual.clone().map(|actual| {
                (
                    if assertion.statement.kind() == "solution" { "what is left" } else { "true" },
                    actual,
                )
            });
            sides = Sides(
                details
                    .claimed
                    .clone()
                    .map(|claimed| ("claimed", claimed))
                    .into_iter()
                    .chain(actual)
                    .collect(),
            );
            fault = Some(failure);
        }
        let printed = match &assertion.statement {
            Statement::Effect(effect) => Some(effect.cycles.text()),
            Statement::Equals(other) => Some(text_of(&maneuvers[*other].text)),
            Statement::Repeats(1) => Some("()".into()),
            _ => None,
        };
        let is_partial = matches!(outcome, Outcome::HoldsInPart(_));
        let source = match outcome {
            Outcome::Holds(source) | Outcome::HoldsInPart(source) => source,
            Outcome::Fails(details) => details.source,
            _ => None,
        };
        let source = source.map(|source| {
            (
                model.source.clone(),
                source.replace(MANEUVER, subject_text.as_deref().unwrap_or_default()),
            )
        });
        let claim =
            Claim { label: Some(label), span, fault, sides, kind: assertion.statement.kind() };
        Ok(Judged {
            claim,
            range: assertion.range.clone(),
            subject,
            subject_text,
            object: assertion.statement.object(),
            printed,
            is_partial,
            source,
        })
    }

    /// The maneuvers that are evident, named, or the subject of a claim that was tested.
    pub(super) fn listed(
        &self,
        judged: &[Judged],
        reading: &Reading,
    ) -> Result<Vec<(usize, Element)>> {
        let is_tested = |judged: &&Judged| {
            judged
                .claim
                .fault
                .as_ref()
                .is_none_or(|fault| fault.kind() == DiagnosticKind::FailedClaim)
        };
        let subjects = FxHashSet::from_iter(
            judged.iter().filter(is_tested).filter_map(|judged| judged.subject),
        );
        // Where only several parts together bear a claim out, they are listed as one maneuver.
        let maneuvers = &self.found.maneuvers;
        let mut wholes = Vec::from_iter(
            judged
                .iter()
                .filter(|judged| judged.claim.fault.is_none())
                .filter_map(|judged| judged.subject)
                .filter(|&index| maneuvers[index].is_rejoined),
        );
        wholes.sort_by_key(|&index| {
            (maneuvers[index].range.start, Reverse(maneuvers[index].range.end))
        });
        wholes.dedup_by(|later, earlier| {
            maneuvers[*later].range.start < maneuvers[*earlier].range.end
        });
        let whole_round = |moves: &Moves| {
            let next =
                wholes.partition_point(|&whole| maneuvers[whole].range.end <= moves.range.start);
            wholes
                .get(next)
                .copied()
                .filter(|&whole| maneuvers[whole].range.start <= moves.range.start)
        };
        let mut listed = Vec::new();
        for (index, moves) in maneuvers.iter().enumerate() {
            if moves.is_scrap
                || whole_round(moves).map_or(moves.is_composed, |whole| whole != index)
            {
                continue;
            }
            let is_defined =
                moves.name.is_some() && moves.length > 1 && moves.text.contains(char::is_uppercase);
            if moves.is_evident || is_defined || subjects.contains(&index) {
                for model in [&self.main].into_iter().chain(&self.defined_puzzle) {
                    match model.element(&moves.text, reading, self.budget) {
                        Err(error) if error.is_mistake() => continue,
                        element => listed.push((index, element?)),
                    }
                    break;
                }
            }
        }
        listed.sort_by_key(|(index, _)| self.found.maneuvers[*index].range.start);
        Ok(listed)
    }
}
