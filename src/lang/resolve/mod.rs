//! Name resolution: the pass that turns a syntax tree (`Expr`) into a `Term` for the evaluator.
//!
//! Scoping is lexical. A top-level name is replaced by its value, and a local name by its distance
//! from the innermost binding, so a function keeps the names that it was written with. Robert
//! Nystrom describes such a pass in *Crafting Interpreters*, chapter "Resolving and Binding".
//!
//! The same pass splits words such as `RU2` into names, recognises cycles such as `(ur uf)`, and
//! folds constants: `R U R'` becomes one permutation.

mod ambiguity;
mod block;
mod chain;
mod cycle;
pub mod definition;
mod factors;
pub mod scope;
mod unknown;
mod word;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::value::term::{Lambda, Member, Term, TermKind};
use super::value::{Number, Value};
use crate::base::{At, Budget, Diagnostic, Result, deep, error};
use crate::puzzle::Element;
use crate::syntax::characters::normalised;
use crate::syntax::is_name;
use crate::syntax::tree::{Argument, Clause, Expr, ExprKind, Name, Pattern};
use scope::{ANSWER, Scope};

/// Resolves the expressions of one statement against a scope.
pub struct Resolver<'a, 'b> {
    scope: &'a mut Scope,
    budget: &'b Budget,
    /// The local names in scope, outermost first.
    locals: Vec<Local<'a>>,
    defining: Option<Defining<'a>>,
    in_function: bool,
    /// How many of the locals are outside the innermost function, and so cannot be assigned to.
    captured: usize,
    in_loop: bool,
    /// The permutations of short words that are plain moves, since a long maneuver repeats only a
    /// few of them. It is cleared whenever the local names change.
    word_cache: RefCell<FxHashMap<word::CacheKey<'a>, Rc<Element>>>,
    read_answer: Cell<bool>,
    pub warnings: RefCell<Vec<Diagnostic>>,
    pub forward_references: RefCell<Vec<ForwardReference>>,
}

/// A word in a function's body that means nothing yet. Unless a later `fn` fills `cell`, evaluating it gives `error`.
#[derive(Clone)]
pub struct ForwardReference {
    pub cell: Rc<OnceCell<Value>>,
    pub error: Diagnostic,
}

/// A parameter, or a name bound by `let … in` or `for`.
struct Local<'a> {
    name: &'a str,
    is_used: Cell<bool>,
    /// Whether it is a parameter or the variable of a loop.
    varies: bool,
}

/// The top-level function being defined, and the cell that will hold it.
struct Defining<'a> {
    name: &'a str,
    cell: Rc<OnceCell<Value>>,
}

impl<'a, 'b> Resolver<'a, 'b> {
    pub fn new(scope: &'a mut Scope, budget: &'b Budget) -> Self {
        Self {
            scope,
            budget,
            locals: Vec::new(),
            defining: None,
            in_function: false,
            captured: 0,
            in_loop: false,
            word_cache: RefCell::default(),
            read_answer: Cell::new(false),
            warnings: RefCell::default(),
            forward_references: RefCell::default(),
        }
    }

    /// Whether anything resolved so far refers to `ans`.
    pub fn read_answer(&self) -> bool {
        self.read_answer.get()
    }

    pub fn term(&mut self, expr: &'a Expr) -> Result<Term> {
        let kind = deep(|| self.kind(expr))?;
        self.budget.spend(kind.resolve_cost())?;
        Ok(Term { span: expr.span.clone(), kind })
    }

    fn kind(&mut self, expr: &'a Expr) -> Result<TermKind> {
        Ok(match &expr.kind {
            ExprKind::Integer(integer) => TermKind::Constant(integer.clone().into()),
            ExprKind::Decimal(decimal) => {
                TermKind::Constant(Number::decimal_literal(*decimal, expr.span.text())?.into())
            }
            ExprKind::Boolean(truth) => TermKind::Constant((*truth).into()),
            ExprKind::Text(text) => TermKind::Constant(text.clone().into()),
            ExprKind::Chain(links) => self.chain(links)?,
            ExprKind::Word | ExprKind::Run | ExprKind::Parens(_) => {
                unreachable!("these stand only in chains")
            }
            ExprKind::Commutator(parts) => {
                self.bracket(parts, Element::commutator, TermKind::Commutator).at(&expr.span)?
            }
            ExprKind::Conjugate(parts) => {
                self.bracket(parts, Element::conjugate, TermKind::Conjugate).at(&expr.span)?
            }
            ExprKind::List(items) => TermKind::List(self.terms(items)?),
            ExprKind::Map(pairs) => TermKind::Map(Box::new(self.term(pairs)?)),
            ExprKind::Block(statements) => TermKind::Block(self.block(statements)?),
            ExprKind::Group(generators) => TermKind::Group(
                generators.iter().map(|generator| self.member(generator)).collect::<Result<_>>()?,
            ),
            ExprKind::Comprehension(item, clauses) => {
                let mut resolved = Vec::new();
                let item = self.comprehension(item, clauses, &mut resolved)?;
                TermKind::Comprehension(Box::new(item), resolved)
            }
            ExprKind::Operation(first, rest) => {
                let first = Box::new(self.term(first)?);
                let rest = rest.iter().map(|(operator, right)| Ok((*operator, self.term(right)?)));
                TermKind::Operation(first, rest.collect::<Result<_>>()?)
            }
            ExprKind::Not(operand) => TermKind::Not(Box::new(self.term(operand)?)),
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let terms = [self.term(condition)?, self.term(then)?, self.term(otherwise)?];
                TermKind::If(Box::new(terms))
            }
            ExprKind::Let(pattern, parts) => {
                let value = self.term(&parts[0])?;
                let body =
                    self.with_locals(pattern.names(), |resolver| resolver.term(&parts[1]))?;
                TermKind::Let(pattern.clone(), Box::new([value, body]))
            }
            ExprKind::Lambda(parameters, body) => {
                TermKind::Lambda(self.lambda(None, false, parameters, body)?)
            }
        })
    }

    fn terms(&mut self, exprs: &'a [Expr]) -> Result<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn member(&mut self, expr: &'a Expr) -> Result<Member> {
        let text = expr.span.text().trim();
        let is_macro =
            || self.scope.loaded().is_some_and(|loaded| loaded.macros.contains_key(text));
        let is_named = match self.local(text) {
            // A parameter's name would mean nothing, or something else, where the word is read.
            Some(index) => !self.locals[self.locals.len() - 1 - index].varies,
            None => {
                self.scope.user_value(text).is_some()
                    || is_macro()
                    || text.contains('.') && is_name(text)
            }
        };
        Ok(Member { name: is_named.then(|| text.into()), term: self.term(expr)? })
    }

    /// A commutator or a conjugate. It is folded to a constant if both operands are constants.
    fn bracket(
        &mut self,
        [a, b]: &'a [Expr; 2],
        fold: fn(&Element, &Element) -> Result<Element>,
        defer: fn(Box<[Term; 2]>) -> TermKind,
    ) -> Result<TermKind> {
        let operands = [self.term(a)?, self.term(b)?];
        if let TermKind::Constant(Value::Permutation(a)) = &operands[0].kind
            && let TermKind::Constant(Value::Permutation(b)) = &operands[1].kind
        {
            self.budget.spend(4 * a.permutation.width())?;
            return Ok(TermKind::Constant(fold(a, b)?.into()));
        }
        Ok(defer(Box::new(operands)))
    }

    pub fn arguments(&mut self, arguments: &'a [Argument<Expr>]) -> Result<Vec<Argument<Term>>> {
        let resolve = |Argument { label, value }: &'a Argument<Expr>| {
            let is_metric = label.as_ref().is_some_and(|label| label.text == "metric");
            let value = match is_metric.then(|| self.metric(value)).flatten() {
                Some(metric) => metric,
                None => self.term(value)?,
            };
            Ok(Argument { label: label.clone(), value })
        };
        arguments.iter().map(resolve).collect()
    }

    /// The metric that `expr` names, whatever moves its name is or splits into. Only a variable that
    /// may hold a metric comes before it.
    fn metric(&self, expr: &Expr) -> Option<Term> {
        let name = expr.span.text().trim();
        let is_metric = |value: &Value| matches!(value, Value::Metric(_));
        let metric = self.scope.builtin(name).filter(is_metric)?;
        let is_variable = self.local(name).is_some()
            || self.scope.lookup(name).is_some_and(|value| is_metric(&value));
        (!is_variable).then(|| Term { span: expr.span.clone(), kind: TermKind::Constant(metric) })
    }

    fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().push(warning);
    }

    /// Resolves `let name = value in body`, and also says whether the body uses the name.
    pub fn let_in(
        &mut self,
        name: &'a Name,
        value: &'a Expr,
        body: &'a Expr,
    ) -> Result<(TermKind, bool)> {
        let value = self.term(value)?;
        self.with_locals([name], |resolver| {
            let body = resolver.term(body)?;
            let is_used = resolver.locals.last().is_some_and(|local| local.is_used.get());
            Ok((
                TermKind::Let(Box::new(Pattern::Name(name.clone())), Box::new([value, body])),
                is_used,
            ))
        })
    }

    /// Resolves `clauses` into `resolved`, and then `item` with all their variables in scope.
    fn comprehension(
        &mut self,
        item: &'a Expr,
        clauses: &'a [Clause<Expr>],
        resolved: &mut Vec<Clause<Term>>,
    ) -> Result<Term> {
        let Some((clause, rest)) = clauses.split_first() else { return self.term(item) };
        let (clause, names) = match clause {
            Clause::For(pattern, items) => {
                (Clause::For(pattern.clone(), self.term(items)?), pattern.names())
            }
            Clause::If(condition) => (Clause::If(self.term(condition)?), Vec::new()),
        };
        resolved.push(clause);
        deep(|| {
            self.with_locals([], |resolver| {
                resolver.declare(names, true);
                resolver.comprehension(item, rest, resolved)
            })
        })
    }

    /// Resolves a top-level function. Its recursive calls go through `cell`, which the caller
    /// fills.
    pub fn function(
        &mut self,
        name: &'a Name,
        parameters: &'a [Pattern],
        body: &'a Expr,
        cell: Rc<OnceCell<Value>>,
    ) -> Result<Rc<Lambda>> {
        self.defining = Some(Defining { name: &name.text, cell });
        self.lambda(Some(name), false, parameters, body)
    }

    /// With `binds_itself`, the function's name is a local of its body.
    fn lambda(
        &mut self,
        name: Option<&'a Name>,
        binds_itself: bool,
        parameters: &'a [Pattern],
        body: &'a Expr,
    ) -> Result<Rc<Lambda>> {
        let outer = (self.in_function, self.captured, self.in_loop);
        (self.in_function, self.captured, self.in_loop) = (true, self.locals.len(), false);
        let body = self.with_locals(name.filter(|_| binds_itself), |resolver| {
            resolver.declare(parameters.iter().flat_map(Pattern::names), true);
            resolver.term(body)
        });
        (self.in_function, self.captured, self.in_loop) = outer;
        let name = name.map(|name| name.text.clone());
        Ok(Rc::new(Lambda { name, parameters: parameters.to_vec(), binds_itself, body: body? }))
    }

    /// Runs `inside` with `names` in scope. Whatever it declares goes out of scope with them.
    fn with_locals<T>(
        &mut self,
        names: impl IntoIterator<Item = &'a Name>,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer_count = self.locals.len();
        self.declare(names, false);
        let result = inside(self);
        self.locals.truncate(outer_count);
        self.word_cache.take();
        result
    }

    fn declare(&mut self, names: impl IntoIterator<Item = &'a Name>, varies: bool) {
        for name in names {
            self.scope.register_length(&name.text);
            self.locals.push(Local { name: &name.text, is_used: Cell::new(false), varies });
        }
        self.word_cache.take();
    }

    /// The distance of the local `name` from the innermost binding: its de Bruijn index.
    fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().rev().position(|local| local.name == name)
    }

    /// Looks up a whole name, without splitting it, and records that it is used.
    fn name(&self, name: &str) -> Option<TermKind> {
        let name = &*normalised(name);
        if let Some(index) = self.local(name) {
            self.locals[self.locals.len() - 1 - index].is_used.set(true);
            return Some(TermKind::Local(index));
        }
        if let Some(function) = self.defining.as_ref().filter(|function| function.name == name) {
            let early = error!("`{name}` is used before its definition is complete");
            return Some(TermKind::ForwardReference(function.cell.clone(), Err(early)));
        }
        if name == ANSWER {
            self.read_answer.set(true);
        }
        self.scope.lookup(name).map(TermKind::Constant)
    }
}
