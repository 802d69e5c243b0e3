//! The public entry point. It parses a source, and then resolves and evaluates each statement in
//! turn.

use std::path::Path;
use std::rc::Rc;

use super::builtins::PRELUDE;
use super::eval::host::{Host, Randomness};
use super::eval::{Evaluator, StepCache};
use super::program::hints::add_notation_hint;
use super::program::statement::StatementResult;
use super::resolve::definition::Mode;
use super::resolve::scope::Scope;
use super::value::Value as Stored;
use super::value::public::Value;
use crate::base::{At, Budget, Result, Span, cannot_read, error};
use crate::group::Group;
use crate::puzzle::Owner;
use crate::puzzle::Puzzle;
use crate::puzzle::steps::Goal;
use crate::search::solve::Solvers;
use crate::syntax;
use crate::syntax::tree::Statement;

/// The statement that runs before every program, to choose its first puzzle.
pub const FIRST_PUZZLE: &str = "use cube3";

/// Runs programs, and keeps what they define for the next.
///
/// ```
/// let mut twyst = twyst::Interpreter::new();
/// twyst.evaluate("let sexy = [R, U]")?;
/// assert_eq!(twyst.evaluate("order(sexy)")?.as_integer(), Some(6.into()));
/// # Ok::<(), twyst::Diagnostic>(())
/// ```
pub struct Interpreter {
    pub(crate) scope: Scope,
    pub(crate) randomness: Randomness,
    pub(crate) solvers: Solvers,
    pub(crate) steps: StepCache,
    /// The dialect of pasted text. With `None` it is chosen by each text.
    pub(crate) notation: Option<String>,
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new()
    }
}

impl Interpreter {
    /// An interpreter on `cube3`, whose random choices differ from run to run.
    pub fn new() -> Self {
        let mut interpreter = Self {
            scope: Scope::new(&PRELUDE),
            randomness: Randomness::default(),
            solvers: Solvers::default(),
            steps: StepCache::default(),
            notation: None,
        };
        interpreter.evaluate(FIRST_PUZZLE).expect("the standard library loads");
        interpreter
    }

    /// Makes the random choices from here on repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.randomness = Randomness::seeded(seed);
    }

    /// Runs `source` with no files, output or budget, and returns the value of its last statement.
    /// A definition's value has no text.
    pub fn evaluate(&mut self, source: &str) -> Result<Value> {
        self.run("source", source, &mut (), &Budget::default())
    }

    /// Runs `source`, which diagnostics will call `name`, and returns the value of its last statement.
    ///
    /// It stops at the first error. That statement changes nothing, and those before it stand.
    pub fn run(
        &mut self,
        name: &str,
        source: &str,
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Result<Value> {
        self.run_source(&Span::whole(name, source.to_owned(), None), host, budget)
    }

    /// Runs the program in a file that `host` reads.
    pub fn run_file(&mut self, path: &Path, host: &mut dyn Host, budget: &Budget) -> Result<Value> {
        self.run_source(&source_file(path, host)?, host, budget)
    }

    pub(crate) fn run_source(
        &mut self,
        source: &Span,
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Result<Value> {
        self.run_observed(source, host, budget, &mut |_, _, _| {})
    }

    /// Runs `source`, and calls `observe` after each statement that succeeds.
    pub(crate) fn run_observed(
        &mut self,
        source: &Span,
        host: &mut dyn Host,
        budget: &Budget,
        observe: &mut dyn FnMut(&Statement, &StatementResult, &Evaluator),
    ) -> Result<Value> {
        let mut run = || {
            let mut last = Stored::Nothing;
            for statement in syntax::parse(source, budget)? {
                let outcome = self.execute(&statement, host, budget, observe)?;
                last = outcome.shown.unwrap_or(Stored::Nothing);
            }
            Ok(Value(last))
        };
        run().map_err(|error| add_notation_hint(error, &self.scope, budget))
    }

    /// Executes one statement of the main program, and calls `observe` if it succeeds.
    pub(crate) fn execute(
        &mut self,
        statement: &Statement,
        host: &mut dyn Host,
        budget: &Budget,
        observe: &mut dyn FnMut(&Statement, &StatementResult, &Evaluator),
    ) -> Result<StatementResult> {
        let mut evaluator = Evaluator::new(&PRELUDE, host, budget, Some(&mut self.randomness));
        (evaluator.solvers, evaluator.steps) = (Some(&self.solvers), Some(&self.steps));
        evaluator.notation = self.notation.as_deref();
        evaluator.loading.push(statement.span.source().path.clone());
        let outcome = evaluator.execute(statement, &mut self.scope, Mode::Main)?;
        observe(statement, &outcome, &evaluator);
        Ok(outcome)
    }

    /// The puzzles that `source` defines, as they were written. It carries on past invalid moves.
    pub(crate) fn drafts(
        &mut self,
        source: &Span,
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Result<Vec<crate::puzzle::Draft>> {
        let mut evaluator = Evaluator::new(&PRELUDE, host, budget, Some(&mut self.randomness));
        evaluator.drafts = Some(Vec::new());
        evaluator.run_loaded_source(source, &mut self.scope, Mode::Imported)?;
        Ok(evaluator.drafts.unwrap_or_default())
    }

    /// An evaluator with no host and no randomness, for looking up steps.
    pub(crate) fn with_evaluator<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&mut Evaluator, &Rc<Puzzle>) -> T,
    ) -> T {
        let host = &mut ();
        let mut evaluator = Evaluator::new(&PRELUDE, host, budget, None);
        evaluator.steps = Some(&self.steps);
        work(&mut evaluator, self.puzzle().expect("a program always has a puzzle"))
    }

    /// The value of the expression `text`, which was given to the command line's `flag`.
    pub(crate) fn value_in(
        &mut self,
        flag: &str,
        text: &str,
        budget: &Budget,
    ) -> Result<(Stored, Span)> {
        let source = Span::whole(&format!("<{flag}>"), text.into(), None);
        let hint = (flag == "--using" && !text.contains('<'))
            .then_some("moves go in angle brackets, as in `--using \"<R, U>\"`");
        let value =
            self.run_source(&source, &mut (), budget).map_err(|error| error.maybe_hint(hint))?;
        Ok((value.0, source))
    }

    /// The same for a flag that takes steps, where a name needs no quotes.
    fn steps_in(&mut self, flag: &str, text: &str, budget: &Budget) -> Result<(Stored, Span)> {
        match text.contains(['(', '{', '"', '“']) {
            true => self.value_in(flag, text, budget),
            false => {
                Ok((text.to_owned().into(), Span::whole(&format!("<{flag}>"), text.into(), None)))
            }
        }
    }

    pub(crate) fn goal_in(&mut self, flag: &str, text: &str, budget: &Budget) -> Result<Rc<Goal>> {
        let (value, source) = self.steps_in(flag, text, budget)?;
        self.with_evaluator(budget, |evaluator, puzzle| evaluator.goal(&value, puzzle)).at(&source)
    }

    pub(crate) fn method_in(
        &mut self,
        flag: &str,
        text: &str,
        budget: &Budget,
    ) -> Result<Vec<Rc<Goal>>> {
        let (value, source) = self.steps_in(flag, text, budget)?;
        self.with_evaluator(budget, |evaluator, puzzle| evaluator.method(&value, puzzle))
            .at(&source)
    }

    pub(crate) fn declared_phases(&mut self, budget: &Budget) -> Result<Vec<Group>> {
        self.with_evaluator(budget, |evaluator, puzzle| {
            evaluator.declared_phases(&Owner::of(puzzle))
        })
    }

    pub(crate) fn puzzle(&self) -> Option<&Rc<Puzzle>> {
        self.scope.puzzle()
    }
}

/// Reads and decodes a program's file.
pub fn source_file(path: &Path, host: &mut dyn Host) -> Result<Span> {
    let name = path.display().to_string();
    let (path, bytes) = host.read_file(path).map_err(|cause| cannot_read(&name, &cause))?;
    let text = syntax::decode(&bytes).map_err(|cause| {
        error!("cannot read {name}: {}", cause.message()).maybe_hint(cause.hints().first())
    })?;
    Ok(Span::whole(&name, text, Some(path)))
}
