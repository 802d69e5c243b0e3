//! Decides `check` and `refute` claims, and explains those that fail.

use std::rc::Rc;

use super::difference::{short_text, value_differences, with_repairs};
use crate::base::wording::{all_of, shorten};
use crate::base::{At, Diagnostic, DiagnosticKind, Result, Span};
use crate::lang::eval::host::{Claim, Sides};
use crate::lang::eval::{Evaluator, JudgeClaim, PlainCall, Shortcut, compare};
use crate::lang::value::term::{ClaimTerm, Term, TermKind};
use crate::lang::value::{Locals, Value};
use crate::puzzle::Element;
use crate::syntax::tree::{Comparison, Operator};

/// Why a claim failed, with the two permutations to draw if it compared some.
pub struct Failure {
    pub error: Diagnostic,
    pub sides: Sides,
}

impl JudgeClaim for Evaluator<'_> {
    fn judge_claim(&mut self, claim: &ClaimTerm, span: &Span, locals: &Locals) -> Result<()> {
        let ClaimTerm { expected, label, claim, variables } = claim;
        if self.drafts.is_some() {
            return Ok(());
        }
        let (verdict, budget) =
            (self.decide_claim(claim, *expected, label.as_deref(), locals), self.budget);
        let stating_variables = |error: Diagnostic| {
            let stated = |(name, index): &(String, usize)| {
                format!(
                    "{name} is {}",
                    shorten(&locals.get(*index).literal(budget).unwrap_or_default(), 100)
                )
            };
            if variables.is_empty() {
                error
            } else {
                error.note(format!("here {}", all_of(variables.iter().map(stated))))
            }
        };
        let verdict = verdict.map(|failure| {
            failure.map(|failure| Failure { error: stating_variables(failure.error), ..failure })
        });
        self.report_claim(verdict.map_err(stating_variables), label.clone(), span)
    }
}

impl Evaluator<'_> {
    /// Gives the host the verdict on the claim at `span`. An error in the claim is such a verdict.
    pub(super) fn report_claim(
        &mut self,
        verdict: Result<Option<Failure>>,
        label: Option<String>,
        span: &Span,
    ) -> Result<()> {
        let (fault, sides) = match verdict {
            Ok(None) => (None, Sides::default()),
            Ok(Some(Failure { error, sides })) => (Some(error), sides),
            Err(stop)
                if matches!(
                    stop.kind(),
                    DiagnosticKind::Interrupted | DiagnosticKind::OverBudget
                ) =>
            {
                return Err(stop);
            }
            Err(error) => (Some(error), Sides::default()),
        };
        self.host.claim(&Claim { label, span: span.clone(), fault, sides, kind: "program" })
    }

    /// Evaluates `claim`, and explains the failure if its truth is not as `expected`.
    pub(super) fn decide_claim(
        &mut self,
        claim: &Term,
        expected: bool,
        label: Option<&str>,
        locals: &Locals,
    ) -> Result<Option<Failure>> {
        // Of claims joined by `and`, the first that fails is the one to explain.
        if let TermKind::Operation(first, rest) = &claim.kind
            && expected
            && rest.iter().all(|(operator, _)| *operator == Operator::And)
        {
            let conjuncts = [&**first].into_iter().chain(rest.iter().map(|(_, right)| right));
            let mut verdicts =
                conjuncts.map(|conjunct| self.decide_claim(conjunct, true, label, locals));
            return verdicts.find_map(Result::transpose).transpose();
        }
        let budget = self.budget;
        let Some((left, comparison, right)) = claim.as_comparison() else {
            let fails = self.eval_as::<bool>(claim, locals)? != expected;
            let failure =
                || Failure { error: failed(claim, expected, label), sides: Sides::default() };
            return Ok(fails.then(failure));
        };
        let (a, b) = (self.eval(left, locals)?, self.eval(right, locals)?);
        if compare(comparison, &a, &b, budget).at(&claim.span)? == expected {
            return Ok(None);
        }
        let mut error = failed(claim, expected, label)
            .note(format!("the left side is {}", short_text(&a, 400, budget)))
            .note(format!("the right side is {}", short_text(&b, 400, budget)));
        if expected
            && comparison == Comparison::In
            && let (Value::Permutation(element), Value::Group(group)) = (&a, &b)
        {
            error = error.note(group.why(element, budget)?);
        }
        if comparison == if expected { Comparison::Equal } else { Comparison::NotEqual } {
            error = value_differences(&a, &b, budget)?.into_iter().fold(error, Diagnostic::note);
            if let Some(p) = self.written_permutation(left, &a, locals)?
                && let Some(q) = self.written_permutation(right, &b, locals)?
            {
                let [left_moves, right_moves] =
                    [left, right].map(|side| &argument_of_effect(side).unwrap_or(side).span);
                error = with_repairs(error, [(&p, left_moves), (&q, right_moves)], budget)?;
                let is_bare = p.maneuver.is_none() && q.maneuver.is_none();
                let is_product = |term: &Term, value| {
                    let cycles = |text: &str| text.matches('(').count();
                    let written = term.span.text();
                    written.starts_with('(')
                        && cycles(written) > cycles(&short_text(value, 400, budget))
                };
                let has_product = is_product(left, &a) || is_product(right, &b);
                // `g h` and `h g` are conjugate, so equal cycle types suggest a reversed product.
                if is_bare
                    && has_product
                    && p.permutation.cycle_type() == q.permutation.cycle_type()
                {
                    error = error.hint("products read from left to right here, and in many textbooks from right to left");
                }
                return Ok(Some(Failure { error, sides: captioned(&p, &q)? }));
            }
        }
        Ok(Some(Failure { error, sides: Sides::default() }))
    }

    /// The permutation in which to look for misprints, if this side's `value` is a permutation. For
    /// `effect(m)` it is the maneuver `m`.
    fn written_permutation(
        &mut self,
        term: &Term,
        value: &Value,
        locals: &Locals,
    ) -> Result<Option<Rc<Element>>> {
        let Value::Permutation(element) = value else { return Ok(None) };
        let Some(argument) = argument_of_effect(term) else { return Ok(Some(element.clone())) };
        let maneuver: Rc<Element> = self.eval_as(argument, locals)?;
        // A random maneuver may have come out differently in this second evaluation.
        Ok(Some(if maneuver.permutation == element.permutation {
            maneuver
        } else {
            element.clone()
        }))
    }
}

/// The error for a failed claim, before any explanation is added.
fn failed(claim: &Term, expected: bool, label: Option<&str>) -> Diagnostic {
    let verdict = if expected { "check failed" } else { "refute failed, as the claim is true" };
    let message = label.map_or(verdict.to_owned(), |label| format!("{verdict}: {label}"));
    Diagnostic::new(DiagnosticKind::FailedClaim, message).at(&claim.span)
}

/// Captions the sides for drawing. If one is a maneuver and the other is cycles, the cycles count
/// as the claim and the maneuver as the truth.
fn captioned(left: &Element, right: &Element) -> Result<Sides> {
    let owner = left.join(right)?;
    let [left, right] = [left, right].map(|side| Element { owner: owner.clone(), ..side.clone() });
    Ok(match (&left.maneuver, &right.maneuver) {
        (Some(_), None) => Sides::of(right, left),
        (None, Some(_)) => Sides::of(left, right),
        _ => Sides(vec![("the left side", left), ("the right side", right)]),
    })
}

fn argument_of_effect(term: &Term) -> Option<&Term> {
    PlainCall::of(term)?.argument_with(Shortcut::Effect)
}
