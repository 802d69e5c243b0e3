//! Deciding a claim, and saying why it fails.

use std::rc::Rc;

use super::difference::{brief, of_values, slips};
use super::eval::{Locals, Machine, compare};
use super::term::{Term, TermKind};
use super::value::{Function, Value};
use crate::base::{At, Diagnostic, DiagnosticKind, Result};
use crate::puzzle::Element;
use crate::syntax::tree::{Comparison, Operator};

impl Machine<'_> {
    /// Why `claim` does not come out as `expected`, if it does not.
    pub(super) fn judge(
        &mut self,
        claim: &Term,
        expected: bool,
        label: Option<&str>,
    ) -> Result<Option<Diagnostic>> {
        // Of claims joined by `and`, the first that fails is the one to explain.
        if let TermKind::Operation(first, rest) = &claim.kind
            && expected
            && rest.iter().all(|(operator, _)| *operator == Operator::And)
        {
            let parts = [&**first].into_iter().chain(rest.iter().map(|(_, part)| part));
            return parts
                .map(|part| self.judge(part, true, label))
                .find_map(Result::transpose)
                .transpose();
        }
        let (locals, mut sides) = (Locals::default(), None);
        let truth = match claim.as_comparison() {
            Some((left, comparison, right)) => {
                let (a, b) = (self.eval(left, &locals)?, self.eval(right, &locals)?);
                let truth = compare(comparison, &a, &b, self.budget).at(&claim.span)?;
                sides = Some((comparison, [(left, a), (right, b)]));
                truth
            }
            None => self.eval_as(claim, &locals)?,
        };
        if truth == expected {
            return Ok(None);
        }
        let verdict = if expected { "check failed" } else { "refute failed, as the claim is true" };
        let message = label.map_or(verdict.to_owned(), |label| format!("{verdict}: {label}"));
        let mut failure = Diagnostic::new(DiagnosticKind::FailedClaim, message).at(&claim.span);
        let Some((comparison, sides)) = sides else { return Ok(Some(failure)) };
        for (side, (_, value)) in ["left", "right"].iter().zip(&sides) {
            failure =
                failure.note(format!("the {side} side is {}", brief(value, 400, self.budget)));
        }
        if comparison == if expected { Comparison::Equal } else { Comparison::NotEqual } {
            let notes = of_values(&sides[0].1, &sides[1].1, self.budget)?;
            failure = notes.into_iter().fold(failure, Diagnostic::note);
            failure = self.slips(&sides)?.into_iter().fold(failure, Diagnostic::hint);
        }
        Ok(Some(failure))
    }

    /// Looks through a call of `effect` to the maneuver.
    fn slips(&mut self, sides: &[(&Term, Value); 2]) -> Result<Vec<String>> {
        let mut suspects = Vec::new();
        for (term, value) in sides {
            let Value::Permutation(value) = value else { return Ok(Vec::new()) };
            let inner = argument_of_effect(term)
                .map(|inner| self.eval_as::<Rc<Element>>(inner, &Locals::default()));
            // A random maneuver may have come out otherwise this time.
            let inner = inner.transpose()?.filter(|own| own.permutation == value.permutation);
            suspects.push(inner.unwrap_or_else(|| value.clone()));
        }
        slips(&suspects[0], &suspects[1], self.budget)
    }
}

fn argument_of_effect(term: &Term) -> Option<&Term> {
    let TermKind::Chain(links) = &term.kind else { return None };
    match (&links.first()?.operand.kind, &links[1..]) {
        (TermKind::Constant(Value::Function(function)), [call])
            if matches!(&**function, Function::Builtin(own, _) if own.name == "effect")
                && let TermKind::Parens(parens) = &call.operand.kind =>
        {
            parens.arguments.first().map(|argument| &argument.value)
        }
        _ => None,
    }
}
