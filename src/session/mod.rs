//! The parts of a front end that do not depend on a terminal or a browser.
//!
//! A [`Session`] serves a prompt, with completion, highlighting, help, listings and saving. The
//! other modules analyse a file for an editor, lay out results as text tagged by meaning, play games,
//! solve batches of positions,
//! generate algorithms, and load puzzle definitions for linting and export.

pub mod analysis;
pub mod batch;
pub mod cases;
pub mod completion;
pub mod display;
pub mod examine;
pub mod excerpt;
pub mod facts;
pub mod following;
pub mod game;
pub mod generate;
pub mod help;
pub mod highlight;
mod journal;
pub mod listings;
pub mod markup;
mod notation;
pub mod offsets;
pub mod prompt;
mod scrambles;

use std::rc::Rc;

use crate::base::{Budget, Diagnostic, Result, Span};
use crate::lang::builtins::PRELUDE;
use crate::lang::eval::Evaluator;
use crate::lang::value::Value;
use crate::lang::{Host, Interpreter};
use crate::puzzle::Puzzle;
use crate::syntax;
use crate::syntax::tree::{Expr, Statement, StatementKind};
use game::Game;
use journal::Journal;

/// An interpreter at a prompt. It keeps a journal of what it runs, so that it can be saved.
#[derive(Default)]
pub struct Session {
    pub interpreter: Interpreter,
    journal: Journal,
    /// The game of `:play`, while one is on.
    pub game: Option<Game>,
}

impl Session {
    pub fn new(interpreter: Interpreter) -> Self {
        Self { interpreter, journal: Journal::default(), game: None }
    }

    pub fn run(&mut self, source: &Span, host: &mut dyn Host, budget: &Budget) -> Result<()> {
        let translated = self.in_chosen_notation(source, budget);
        let (source, puzzle) = (translated.as_ref().unwrap_or(source), self.puzzle().clone());
        let Self { interpreter, journal, .. } = self;
        let mut record = |statement: &_, outcome: &_, evaluator: &Evaluator| {
            journal.record(statement, outcome, evaluator)
        };
        let outcome = interpreter.run_observed(source, host, budget, &mut record).map(drop);
        // A dialect belongs to its puzzle.
        if !self.puzzle().is_same(&puzzle) && self.interpreter.notation.take().is_some() {
            host.warn(&Diagnostic::warning("the chosen notation ends here, with its puzzle"));
        }
        outcome
    }

    pub fn puzzle(&self) -> &Rc<Puzzle> {
        self.interpreter.puzzle().expect("a program always has a puzzle")
    }

    /// Evaluates `source` if it is a single expression or `let`. It changes no definitions and
    /// draws no random numbers.
    pub fn preview(&mut self, source: &str, budget: &Budget) -> Option<Value> {
        self.try_preview(&Span::whole("preview", source.to_owned(), None), budget).ok()?
    }

    /// The same, with the error if there is one.
    pub fn try_preview(&mut self, source: &Span, budget: &Budget) -> Result<Option<Value>> {
        let translated = self.in_chosen_notation(source, budget);
        self.value_of(translated.as_ref().unwrap_or(source), budget)
    }

    fn value_of(&mut self, source: &Span, budget: &Budget) -> Result<Option<Value>> {
        let statements = syntax::parse(source, budget)?;
        sole_expression(&statements).map(|value| self.evaluate(value, budget)).transpose()
    }

    /// Evaluates `expression` with no files, no output and no chance.
    fn evaluate(&mut self, expression: &Expr, budget: &Budget) -> Result<Value> {
        let (Interpreter { scope, notation, steps, .. }, host) = (&mut self.interpreter, &mut ());
        let mut evaluator = Evaluator::new(&PRELUDE, host, budget, None);
        (evaluator.notation, evaluator.steps) = (notation.as_deref(), Some(&*steps));
        evaluator.evaluate(expression, scope)
    }

    /// The names of the macros that came with the puzzle.
    pub fn macros(&self) -> Vec<String> {
        let loaded = self.interpreter.scope.loaded();
        loaded.map(|loaded| loaded.macros.keys().cloned().collect()).unwrap_or_default()
    }

    /// The name and the signature of each puzzle that the user has defined.
    pub fn defined_puzzles(&self) -> impl Iterator<Item = (&str, String)> {
        let definitions = self.interpreter.scope.definitions.iter();
        definitions.map(|(name, definition)| (name.as_str(), definition.signature()))
    }

    pub fn names(&self) -> Vec<String> {
        self.interpreter.scope.all_names()
    }

    pub fn lookup(&self, name: &str) -> Option<Value> {
        self.interpreter.scope.lookup(name).or_else(|| self.interpreter.scope.builtin(name))
    }
}

/// The expression of a program that is just that, or just a `let`.
fn sole_expression(statements: &[Statement]) -> Option<&Expr> {
    match statements {
        [
            Statement {
                kind: StatementKind::Expression(value) | StatementKind::Let { value, .. },
                ..
            },
        ] => Some(value),
        _ => None,
    }
}
