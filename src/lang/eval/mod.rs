//! The evaluator: a tree-walking interpreter for the terms that `resolve` makes.
//!
//! This file has its state, and evaluates lists, commutators and conjugates.
//! Each step is charged to the budget, and recursion is limited in depth.

mod block;
mod builtin;
mod call;
mod chain;
mod collections;
pub mod files;
pub mod host;
mod operators;
mod steps;

use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;

use rand::rngs::ChaCha8Rng;

pub use block::{Discarded, JudgeClaim};
pub use builtin::{Builtin, Call, convert_items};
pub use call::{Arguments, Given, MakePuzzle, Parameter, PlainCall, Shortcut, bind};
pub use operators::{compare, filtered_by, range};
pub use steps::{SOLVED, StepCache};

use super::resolve::scope::Scope;
use super::resolve::{ForwardReference, Resolver};
use super::value::term::{Term, TermKind};
use super::value::{Closure, FromValue, Function, Locals, Prelude, Value};

use crate::base::{At, Budget, Deep, Result, bail, deep};
use crate::puzzle::{Draft, Element, Subgroup};
use crate::search::solve::Solvers;

use crate::syntax::tree::Expr;
use host::{Host, Randomness};

/// The state of the evaluator while it runs one top-level statement.
pub struct Evaluator<'a> {
    pub prelude: &'static Prelude,
    pub host: &'a mut dyn Host,
    pub budget: &'a Budget,
    /// `None` where random choices are not allowed.
    randomness: Option<&'a mut Randomness>,
    /// The cache of solvers' tables. `None` where none are kept from one call to the next.
    pub solvers: Option<&'a Solvers>,
    /// The named steps that have been evaluated. `None` where none are kept.
    pub steps: Option<&'a StepCache>,
    /// The dialect in which pasted text is read, unless a call names another.
    pub notation: Option<&'a str>,
    /// Whether running the statement elsewhere may give another value, because it drew a random
    /// number or relied on `notation`.
    pub is_unrepeatable: bool,
    /// Whether the statement refers to `ans`.
    pub read_answer: bool,
    /// The files and puzzle definitions being loaded, outermost first; a definition has no path.
    pub loading: Vec<Option<PathBuf>>,
    /// `Some` when definitions are being examined, as by the linter, and not used. It collects each
    /// puzzle as it was written.
    pub drafts: Option<Vec<Draft>>,
    /// Whether the puzzle that is being made is to have every move free.
    pub is_unbandaged: bool,
    /// What an interrupted search had found, for the statement to display.
    pub incomplete: Option<IncompleteResult>,
    /// Those of the statement's functions, for an editor to report if no later one defines them.
    pub forward_references: Vec<ForwardReference>,
    /// How many calls of the user's functions are in progress.
    call_depth: usize,
    /// How deeply the evaluator has recursed.
    depth: usize,
}

/// The incomplete result of a search that was stopped.
pub struct IncompleteResult {
    pub value: Value,
    /// A description of the value, for the user.
    pub description: String,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        prelude: &'static Prelude,
        host: &'a mut dyn Host,
        budget: &'a Budget,
        randomness: Option<&'a mut Randomness>,
    ) -> Self {
        budget.adopt_clock(host.clock());
        Self {
            prelude,
            host,
            budget,
            randomness,
            solvers: None,
            steps: None,
            notation: None,
            is_unrepeatable: false,
            read_answer: false,
            loading: Vec::new(),
            drafts: None,
            is_unbandaged: false,
            incomplete: None,
            forward_references: Vec::new(),
            call_depth: 0,
            depth: 0,
        }
    }

    /// Runs `resolve` with a new resolver, and passes its warnings to the host.
    pub fn resolve<'e, T>(
        &mut self,
        scope: &'e mut Scope,
        resolve: impl FnOnce(&mut Resolver<'e, '_>) -> Result<T>,
    ) -> Result<T> {
        let mut resolver = Resolver::new(scope, self.budget);
        let resolved = resolve(&mut resolver);
        self.read_answer |= resolver.read_answer();
        self.forward_references.append(resolver.forward_references.get_mut());
        resolver.warnings.take().iter().for_each(|warning| self.host.warn(warning));
        resolved
    }

    /// Resolves and evaluates a top-level expression.
    pub fn evaluate(&mut self, expression: &Expr, scope: &mut Scope) -> Result<Value> {
        let term = self.resolve(scope, |resolver| resolver.term(expression))?;
        self.eval(&term, &Locals::default())
    }

    /// The generator for a random choice.
    pub fn rng(&mut self) -> Result<&mut ChaCha8Rng> {
        let Some(randomness) = &mut self.randomness else { bail!("chance is not allowed here") };
        self.is_unrepeatable = true;
        Ok(randomness.rng(self.host))
    }

    #[inline]
    pub fn eval(&mut self, term: &Term, locals: &Locals) -> Result<Value> {
        match &term.kind {
            TermKind::Constant(value) => Ok(value.clone()),
            TermKind::Local(index) => Ok(locals.get(*index).clone()),
            _ => {
                let value =
                    self.nested(|evaluator| evaluator.compound(term, locals)).at(&term.span)?;
                // Any result is charged by its size, since making it took time and memory.
                self.budget.spend(value.copy_cost()).at(&term.span).map(|()| value)
            }
        }
    }

    /// Like `eval`, but borrows the value of a constant or a local.
    #[inline]
    fn operand<'v>(&mut self, term: &'v Term, locals: &'v Locals) -> Result<Cow<'v, Value>> {
        match &term.kind {
            TermKind::Constant(value) => Ok(Cow::Borrowed(value)),
            TermKind::Local(index) => Ok(Cow::Borrowed(locals.get(*index))),
            _ => self.eval(term, locals).map(Cow::Owned),
        }
    }

    /// Evaluates a condition. A single comparison, the commonest case, builds no `Value` for it.
    fn eval_condition(&mut self, term: &Term, locals: &Locals) -> Result<bool> {
        let Some((left, comparison, right)) = term.as_comparison() else {
            return self.eval_as(term, locals);
        };
        let (left, right) = (self.operand(left, locals)?, self.operand(right, locals)?);
        compare(comparison, &left, &right, self.budget).at(&term.span)
    }

    pub fn eval_as<T: FromValue>(&mut self, term: &Term, locals: &Locals) -> Result<T> {
        self.eval(term, locals)?.get().at(&term.span)
    }

    /// Runs one level of the evaluator's recursion.
    #[inline]
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.budget.spend(30)?;
        self.check_depth()?;
        self.depth += 1;
        // Checking the stack takes time, and eight levels fit in the headroom that `deep` leaves.
        let result = if self.depth % 8 == 1 { deep(|| level(self)) } else { level(self) };
        self.depth -= 1;
        result
    }

    /// Evaluates a term that is neither a constant nor a local.
    fn compound(&mut self, term: &Term, locals: &Locals) -> Result<Value> {
        match &term.kind {
            TermKind::Constant(_) | TermKind::Local(_) => self.eval(term, locals),
            TermKind::ForwardReference(cell, otherwise) => {
                cell.get().cloned().map_or_else(|| otherwise.clone(), Ok)
            }
            TermKind::Puzzle(cell, maker) => {
                cell.get().cloned().map_or_else(|| self.call(maker, Arguments::new()), Ok)
            }
            TermKind::DottedWord(cell, fields) => {
                cell.get().cloned().map_or_else(|| self.eval(fields, locals), Ok)
            }
            TermKind::WordPart(name) => match self.eval(name, locals)? {
                permutation @ Value::Permutation(_) => Ok(permutation),
                other => Err(other.not_a_permutation(name.span.text(), self.prelude)),
            },
            TermKind::Parens(parens) => self.parens(parens, locals),
            TermKind::Commutator(parts) => self.commutator(parts, locals),
            TermKind::Conjugate(parts) => self.conjugate(parts, locals),
            TermKind::List(items) => {
                let values = items.iter().map(|item| self.eval_as(item, locals));
                Value::list(values.collect::<Result<Vec<Value>>>()?)
            }
            TermKind::Comprehension(item, clauses) => {
                let mut items = Vec::new();
                self.comprehension(item, clauses, locals, &mut items)?;
                Value::from_loop_results(items)
            }
            TermKind::Map(pairs) => self.map(pairs, locals),
            TermKind::Block(commands) => self.function_block(commands, locals),
            TermKind::Group(members) => self.group(members, locals),
            TermKind::Chain(links) => match PlainCall::of(term) {
                Some(call) => self.plain_call(&call, locals),
                None => self.chain(links, locals),
            },
            TermKind::Operation(first, rest) => self.operation(first, rest, locals),
            TermKind::Not(operand) => Ok((!self.eval_condition(operand, locals)?).into()),
            TermKind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let chosen = if self.eval_condition(condition, locals)? { then } else { otherwise };
                self.eval(chosen, locals)
            }
            TermKind::Let(pattern, parts) => {
                let value = self.eval(&parts[0], locals)?;
                self.eval(&parts[1], &locals.with_pattern(pattern, value, self.budget)?)
            }
            TermKind::Lambda(lambda) => {
                let closure = Closure { lambda: lambda.clone(), locals: locals.clone() };
                Ok(Function::Closure(Deep::new(closure)).into())
            }
        }
    }

    fn commutator(&mut self, [a, b]: &[Term; 2], locals: &Locals) -> Result<Value> {
        match (self.eval(a, locals)?, self.eval(b, locals)?) {
            (Value::Group(g), h) => {
                Ok(g.commutator(&*h.get::<Rc<Subgroup>>().at(&b.span)?, self.budget)?.into())
            }
            (Value::Permutation(p), Value::Permutation(q)) => Ok(p.commutator(&q)?.into()),
            (Value::Permutation(_), other) => {
                Err(other.not_a_permutation(b.span.text(), self.prelude).at(&b.span))
            }
            (other, _) => {
                let hint = "`[A, B]` is a commutator; a list is written with braces: `{a, b}`";
                Err(other.mismatch("a maneuver, a permutation or a group").at(&a.span).hint(hint))
            }
        }
    }

    fn conjugate(&mut self, [a, b]: &[Term; 2], locals: &Locals) -> Result<Value> {
        let setup: Rc<Element> = self.eval_as(a, locals)?;
        match self.eval(b, locals)? {
            Value::Permutation(element) => Ok(setup.conjugate(&element)?.into()),
            Value::Group(group) => Ok(group.conjugate(&setup, self.budget)?.into()),
            other => Err(other.not_a_permutation(b.span.text(), self.prelude).at(&b.span)),
        }
    }
}
