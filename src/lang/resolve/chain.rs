//! Resolving a chain. Words become their parts, and known factors that stand side by side are
//! multiplied at once, so that a long maneuver leaves one constant and not a term for each move.

use std::ops::Range;

use super::Resolver;
use super::cycle::Literal;
use super::word::{Ends, Word};
use crate::base::wording::quoted;
use crate::base::{At, Budget, Result, Span, error};
use crate::lang::term::{Parens, Term, TermKind};
use crate::lang::value::Value;
use crate::perm::{Permutation, Point};
use crate::puzzle::{Element, Owner, Product};
use crate::syntax::tokens::run_words;
use crate::syntax::tree::{Expr, ExprKind, Joint, Link, Suffix};

/// The resolved links of a chain so far.
pub struct Factors<'a> {
    /// Any span of the chain's source.
    source: &'a Span,
    links: Vec<Link<Term>>,
    /// The known factors since the last link, and the text that they cover.
    folded: Option<(Product, Range<usize>)>,
    /// Cycles that follow those. A row of them is multiplied in one pass, whatever the degree.
    cycles: Option<(Owner, Vec<Vec<Point>>, Range<usize>)>,
}

impl<'a> Factors<'a> {
    pub fn new(source: &'a Span) -> Self {
        Self { source, links: Vec::new(), folded: None, cycles: None }
    }

    /// Takes a factor that is merely juxtaposed on both sides.
    #[inline]
    pub fn fold(&mut self, factor: &Element, range: Range<usize>, budget: &Budget) -> Result<()> {
        if self.cycles.is_some() {
            self.fold_cycles(budget)?;
        }
        let (product, covered) =
            self.folded.get_or_insert_with(|| (Product::default(), range.clone()));
        covered.end = range.end;
        product.push(factor, budget).map_err(|error| error.at(&self.source.with_range(range)))
    }

    fn add_cycles(&mut self, literal: Literal, range: Range<usize>, budget: &Budget) -> Result<()> {
        if self
            .cycles
            .as_ref()
            .is_some_and(|(owner, ..)| owner.0.is_some() != literal.owner.0.is_some())
        {
            self.fold_cycles(budget)?;
        }
        let (_, cycles, covered) =
            self.cycles.get_or_insert((literal.owner, Vec::new(), range.clone()));
        cycles.extend(literal.cycles);
        covered.end = range.end;
        Ok(())
    }

    fn fold_cycles(&mut self, budget: &Budget) -> Result<()> {
        let Some((owner, cycles, range)) = self.cycles.take() else { return Ok(()) };
        self.fold(&Element::bare(owner, Permutation::from_cycles(&cycles)), range, budget)
    }

    pub fn push(&mut self, link: Link<Term>, budget: &Budget) -> Result<()> {
        self.fold_cycles(budget)?;
        if let Some((product, range)) = self.folded.take() {
            let span = self.source.with_range(range);
            let operand =
                Term { span: span.clone(), kind: TermKind::Constant(product.finish().into()) };
            self.links.push(Link {
                joint: Joint::Juxtaposed,
                sign: None,
                operand,
                suffixes: Vec::new(),
                span,
            });
        }
        budget.push(&mut self.links, link)
    }

    /// The product, if every factor was folded.
    pub fn into_constant(self) -> Option<Element> {
        self.folded.filter(|_| self.links.is_empty()).map(|(product, _)| product.finish())
    }

    /// Whether the last factor might be a function, so that parentheses after it might be a call.
    fn might_be_called(&self) -> bool {
        let is_function = |link: &Link<Term>| match &link.operand.kind {
            TermKind::Constant(Value::Permutation(_) | Value::Number(_)) => false,
            _ => true,
        };
        self.folded.is_none() && self.cycles.is_none() && self.links.last().is_some_and(is_function)
    }
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn chain(&mut self, links: &'a [Link<Expr>]) -> Result<TermKind> {
        let mut factors = Factors::new(&links[0].span);
        let mut after_cycle = false;
        for (index, link) in links.iter().enumerate() {
            let (previous, next) = (links[..index].last(), links.get(index + 1));
            let is_juxtaposed = link.joint == Joint::Juxtaposed;
            let next = next.filter(|next| next.joint == Joint::Juxtaposed);
            let was_after_cycle = std::mem::take(&mut after_cycle);
            let kind = match &link.operand.kind {
                ExprKind::Run => {
                    let (run, mut count_before) =
                        (Word::of(&link.span), touching_count(previous, link));
                    for (range, primed) in run_words(run.text) {
                        self.word_of_run(
                            run.part(range),
                            primed,
                            count_before.take(),
                            &mut factors,
                        )?;
                    }
                    continue;
                }
                ExprKind::Word if matches!(link.joint, Joint::Power { .. }) => {
                    self.exponent(link)?
                }
                ExprKind::Word => {
                    let (count_before, suffixes) =
                        (touching_count(previous, link), self.suffixes(link)?);
                    let (joint, sign, end) = (link.joint, link.sign, link.span.range().end);
                    let ends = Ends { joint, sign, count_before, suffixes, end, is_inner: false };
                    self.word(Word::of(&link.operand.span), ends, &mut factors)?;
                    continue;
                }
                ExprKind::Parens(arguments) => {
                    let might_be_call =
                        is_juxtaposed && !was_after_cycle && factors.might_be_called();
                    let beside_cycle = (was_after_cycle && is_juxtaposed)
                        || next.is_some_and(|n| self.is_cycle_like(n));
                    let literal = self
                        .literal_cycle(arguments, might_be_call, beside_cycle)
                        .at(&link.operand.span)?;
                    after_cycle = literal.is_some() || (arguments.len() > 1 && !might_be_call);
                    match literal {
                        Some(literal)
                            if is_juxtaposed
                                && link.sign.is_none()
                                && link.suffixes.is_empty()
                                && let Some(next) = next =>
                        {
                            self.warn_if_respelt(&literal, link, next);
                            factors.add_cycles(literal, link.span.range(), self.budget)?;
                            continue;
                        }
                        Some(Literal { owner, cycles }) => TermKind::Constant(
                            Element::bare(owner, Permutation::from_cycles(&cycles)).into(),
                        ),
                        None => {
                            let holds_chain = matches!(&arguments[..], [only] if matches!(only.value.kind, ExprKind::Chain(_)));
                            let is_kept = holds_chain && !matches!(link.joint, Joint::Power { .. });
                            let (arguments, context) =
                                (self.arguments(arguments)?, self.scope.owner());
                            TermKind::Parens(Box::new(Parens { arguments, context, is_kept }))
                        }
                    }
                }
                ExprKind::Integer(_) if is_juxtaposed && previous.is_some() => {
                    return Err(lone_count(&link.span));
                }
                _ => self.kind(&link.operand)?,
            };
            let operand = Term { span: link.operand.span.clone(), kind };
            let (joint, sign, suffixes) = (link.joint, link.sign, self.suffixes(link)?);
            factors.push(
                Link { joint, sign, operand, suffixes, span: link.span.clone() },
                self.budget,
            )?;
        }
        // The last factor is never folded, so it has brought the rest in.
        let mut links = factors.links;
        let is_plain = |link: &Link<Term>| link.sign.is_none() && link.suffixes.is_empty();
        Ok(match &links[..] {
            [only] if is_plain(only) => links.swap_remove(0).operand.kind,
            _ => TermKind::Chain(links),
        })
    }

    fn suffixes(&mut self, link: &'a Link<Expr>) -> Result<Vec<Suffix<Term>>> {
        let resolved = link.suffixes.iter().map(|suffix| {
            Ok(match suffix {
                Suffix::Prime => Suffix::Prime,
                Suffix::Count(count) => Suffix::Count(count.clone()),
                Suffix::Superscript(exponent) => Suffix::Superscript(exponent.clone()),
                Suffix::Factorial => Suffix::Factorial,
                Suffix::Index(index) => Suffix::Index(Box::new(self.term(index)?)),
            })
        });
        resolved.collect()
    }
}

/// The count that ends `previous`, if `link` touches it.
fn touching_count(previous: Option<&Link<Expr>>, link: &Link<Expr>) -> Option<usize> {
    match previous
        .filter(|previous| previous.span.range().end == link.span.range().start)?
        .suffixes
        .last()?
    {
        Suffix::Count(count) => count.try_into().ok(),
        _ => None,
    }
}

fn lone_count(number: &Span) -> crate::base::Diagnostic {
    error!("the number {} stands alone here", quoted(number.text()))
        .at(number)
        .hint("a count touches its move, as in `U2'`, and numbers multiply with `*`")
        .unreadable()
}
