//! Runs a file's statements for an analysis, and lints the puzzles that they define.

use std::time::Duration;

use super::sandbox::Sandbox;
use super::unknown::Unknown;
use super::{Analysis, Examined, FILE_TIME, STATEMENT_TIME, Workspace};
use crate::base::{At, Budget, Diagnostic, DiagnosticKind, Result, Span};
use crate::lang::builtins::PRELUDE;
use crate::lang::eval::Evaluator;
use crate::lang::program::hints::add_notation_hint;
use crate::lang::program::statement::StatementResult;
use crate::lang::resolve::definition::Mode;
use crate::lang::resolve::scope::Scope;
use crate::lang::resolve::{ForwardReference, Resolver};
use crate::lang::{Host, Interpreter};
use crate::lint;
use crate::syntax;
use crate::syntax::characters::is_word_char;
use crate::syntax::recover::{Part, parse_past_errors};
use crate::syntax::tree::{Name, Statement, StatementKind};

/// The most unknown names that are looked for in one statement.
const MAX_UNKNOWN_NAMES: usize = 20;
/// The most errors for which another notation or puzzle is tried.
const MAX_HINTS: usize = 12;
/// The most names in all the scopes that are kept, which is about 40 MB.
const MAX_KEPT_NAMES: usize = 300_000;

pub struct Run<'a> {
    analysis: &'a mut Analysis,
    workspace: &'a dyn Workspace,
    interpreter: Interpreter,
    sandbox: Sandbox<'a>,
    unknown: Unknown,
    /// When the file's time is up. It is `None` once that has been reported.
    deadline: Option<Duration>,
    /// The names in all the scopes that were to be kept.
    kept_names: usize,
    /// The errors of notation so far.
    unreadable: usize,
    forward_references: Vec<ForwardReference>,
}

impl<'a> Run<'a> {
    /// Runs `blocks` in one scope, and records in `analysis` what comes of them.
    pub fn blocks(
        analysis: &'a mut Analysis,
        blocks: &[Span],
        workspace: &'a dyn Workspace,
    ) -> Result<()> {
        let (interpreter, sandbox) = (Interpreter::new(), Sandbox::new(workspace));
        let deadline = Some(workspace.budget().now() + FILE_TIME);
        let mut run = Self {
            analysis,
            workspace,
            interpreter,
            sandbox,
            unknown: Unknown::default(),
            deadline,
            kept_names: 0,
            unreadable: 0,
            forward_references: Vec::new(),
        };
        blocks.iter().try_for_each(|block| run.block(block))?;
        for ForwardReference { cell, error } in run.forward_references {
            if cell.get().is_none() && !run.unknown.explains(&error) {
                run.analysis.report(error, &blocks[0]);
            }
        }
        run.analysis.scopes.push((usize::MAX, Some(run.interpreter.scope)));
        Ok(())
    }

    fn block(&mut self, block: &Span) -> Result<()> {
        self.analysis.blocks.push(block.clone());
        let parsed = parse_past_errors(block, &self.workspace.budget().or_timeout(FILE_TIME));
        let (parts, mut errors) = self.analysis.recover(parsed, block)?.unwrap_or_default();
        errors.sort_by_key(|error| error.span().map(|span| span.range().start));
        let mut errors = errors.into_iter().peekable();
        for part in parts {
            let (mut outcome, mut inner_scope, mut is_evaluable, span) =
                (None, None, false, part.span());
            // A syntax error's hint goes by the puzzle and the names of its place.
            while let Some(error) = errors.next_if(|error| {
                error.span().is_none_or(|fault| fault.range().start <= span.range().end)
            }) {
                let error = self.with_hint(error);
                self.analysis.report(error, block);
            }
            if let Part::Intact(statement) = &part {
                let names = statement.defined_names().into_iter();
                self.analysis
                    .definitions
                    .extend(names.map(|name| (span.range().end, name.clone())));
                if !self.unknown.affects(span.text())
                    && let Some(budget) = self.budget_for(span)
                {
                    is_evaluable = true;
                    self.keep_scope_before(statement, &budget);
                    inner_scope = self.lint(statement, &budget)?;
                    outcome = self.statement(statement, &budget)?;
                    self.note_loaded_names(statement, &budget);
                }
            }
            match outcome {
                Some(_) => self.unknown.remove(span.text()),
                None => self.unknown.add(span.text(), &self.interpreter.scope),
            }
            let value = outcome.and_then(|outcome| outcome.shown.or(outcome.defined));
            self.analysis.statements.push(Examined { part, is_evaluable, value, inner_scope });
        }
        errors.for_each(|error| self.analysis.report(error, block));
        Ok(())
    }

    /// Looking for another notation or puzzle that would read a text is slow, so only the first errors get that.
    fn with_hint(&mut self, error: Diagnostic) -> Diagnostic {
        self.unreadable += usize::from(error.is_unreadable());
        match self.unreadable <= MAX_HINTS {
            true => add_notation_hint(error, &self.interpreter.scope, &self.workspace.budget()),
            false => error,
        }
    }

    /// The budget of the statement at `span`, unless the file's time is up.
    fn budget_for(&mut self, span: &Span) -> Option<Budget> {
        let budget = self.workspace.budget();
        if budget.now() < self.deadline? {
            return Some(budget.or_timeout(STATEMENT_TIME));
        }
        self.deadline = None;
        let message = "from here on only the syntax is checked: the file needs more time than an editor is given";
        let notice = Diagnostic::warning(message).hint("`twyst check` has no such limit");
        self.analysis.report_as(super::Severity::Unfinished, notice, span);
        None
    }

    /// Keeps the scope for the statements so far, unless `statement` can only add new names to it.
    fn keep_scope_before(&mut self, statement: &Statement, budget: &Budget) {
        let scope = &mut self.interpreter.scope;
        // A name such as `RU` was a word of moves until now.
        let is_new = |name: &&Name| {
            scope.lookup(&name.text).is_none()
                && matches!(Resolver::new(scope, budget).splits(&name.text), Ok(None))
        };
        let only_adds = match statement.kind {
            StatementKind::Use(_) | StatementKind::Import { .. } => false,
            StatementKind::For { .. } | StatementKind::While { .. } | StatementKind::If { .. } => {
                false
            }
            _ => statement.defined_names().iter().all(is_new),
        };
        if !only_adds {
            self.kept_names += scope.user_names().count();
            let kept = (self.kept_names <= MAX_KEPT_NAMES).then(|| scope.clone());
            self.analysis.scopes.push((statement.span.range().end, kept));
        }
    }

    /// Executes `statement`, and reports what it finds. There is no result if it fails.
    fn statement(
        &mut self,
        statement: &Statement,
        budget: &Budget,
    ) -> Result<Option<StatementResult>> {
        let mut references = Vec::new();
        let mut observe = |_: &_, _: &_, evaluator: &Evaluator| {
            references.clone_from(&evaluator.forward_references)
        };
        let outcome = self.interpreter.execute(statement, &mut self.sandbox, budget, &mut observe);
        let is_in_statement = |reference: &ForwardReference| {
            reference.error.span().is_some_and(|span| span.is_within(&statement.span))
        };
        self.forward_references.extend(references.into_iter().filter(is_in_statement));
        let mut reports = std::mem::take(&mut self.sandbox.reports);
        let outcome = match outcome {
            Err(stop) if stop.kind() == DiagnosticKind::Interrupted => return Err(stop),
            outcome => outcome.map_err(|error| reports.push(error)).ok(),
        };
        reports.retain(|report| !self.unknown.explains(report));
        for report in reports {
            let (hints, report) = (report.hints().len(), self.with_hint(report));
            // If another notation reads the text, that one error says it all.
            let is_explained = report.hints().len() > hints && !report.fixes().is_empty();
            let others = (report.is_unreadable() && !is_explained)
                .then(|| self.other_unknown_names(&statement.span, &report, budget));
            let others = others.into_iter().flatten().filter(|other| !self.unknown.explains(other));
            std::iter::once(report)
                .chain(others)
                .for_each(|report| self.analysis.report(report, &statement.span));
        }
        if outcome.is_some() && matches!(statement.kind, StatementKind::Use(_)) {
            self.analysis.puzzle = self.interpreter.puzzle().cloned();
        }
        Ok(outcome)
    }

    /// A statement stops at its `first` unknown name. To find the next, that word is overwritten by
    /// something harmless, and the statement is tried again in a copy of the scope.
    fn other_unknown_names(
        &self,
        statement: &Span,
        first: &Diagnostic,
        budget: &Budget,
    ) -> Vec<Diagnostic> {
        let next_after = |(statement, error): &(Span, Diagnostic)| {
            let fault = error.span().filter(|span| span.is_within(statement))?.range();
            let mut fillers =
                ["", "()", "1", "sum"].into_iter().filter(|filler| filler.len() <= fault.len());
            fillers.find_map(|filler| {
                let mended = statement.overwritten(fault.clone(), filler);
                let [parsed] = <[_; 1]>::try_from(syntax::parse(&mended, budget).ok()?).ok()?;
                let (host, scope) = (&mut (), &mut self.interpreter.scope.clone());
                let error = Evaluator::new(&PRELUDE, host, budget, None)
                    .execute(&parsed, scope, Mode::Main)
                    .err()?;
                let is_later_word = error.span().is_some_and(|span| {
                    span.range().start >= fault.end && span.text().chars().all(is_word_char)
                });
                (error.is_unreadable() && is_later_word).then_some((mended, error))
            })
        };
        let attempts = std::iter::successors(Some((statement.clone(), first.clone())), next_after);
        attempts.skip(1).take(MAX_UNKNOWN_NAMES).map(|(_, error)| error).collect()
    }

    /// Lints the puzzle that `statement` defines, or makes from a definition with parameters. It is
    /// built as a draft, which carries on past invalid moves. The result is a scope that uses it.
    fn lint(&mut self, statement: &Statement, budget: &Budget) -> Result<Option<Scope>> {
        let scope = &self.interpreter.scope;
        let name = match &statement.kind {
            StatementKind::Puzzle(definition) => &definition.name.text,
            StatementKind::Use(source)
                if scope
                    .definitions
                    .get(&source.name.text)
                    .is_some_and(|known| known.has_parameters()) =>
            {
                &source.name.text
            }
            _ => return Ok(None),
        };
        let (mut scope, host) = (scope.clone(), &mut Sandbox::new(self.workspace) as &mut dyn Host);
        let mut evaluator = Evaluator::new(&PRELUDE, host, budget, None);
        evaluator.drafts = Some(Vec::new());
        // An error here is reported when the statement itself is executed.
        if evaluator.execute(statement, &mut scope, Mode::Imported).is_err() {
            return Ok(None);
        }
        let is_here = |span: &Span| span.source_name() == statement.span.source_name();
        if let Some(draft) =
            evaluator.drafts.unwrap_or_default().pop().filter(|draft| is_here(&draft.span))
        {
            // The statement's own budget is kept for running it.
            let slips = lint::slips(&draft, &self.workspace.budget().or_timeout(STATEMENT_TIME));
            for slip in
                self.analysis.recover(slips.at(&draft.span), &statement.span)?.into_iter().flatten()
            {
                self.analysis.report(slip, &statement.span);
            }
            self.analysis.puzzle = Some(draft.puzzle);
        }
        let loaded =
            scope.definitions.get(name).and_then(|definition| definition.cached.get().cloned());
        Ok(loaded.map(|loaded| {
            scope.switch_to(loaded);
            scope
        }))
    }

    /// Notes where the names are defined that a `use` or an `import` has brought in.
    fn note_loaded_names(&mut self, statement: &Statement, budget: &Budget) {
        let files = std::mem::take(&mut self.sandbox.loaded);
        // A file comes before those that it imports, whose names it may redefine.
        let loaded = Vec::from_iter(
            files.iter().rev().flat_map(|file| syntax::parse(file, budget).unwrap_or_default()),
        );
        let names = match &statement.kind {
            StatementKind::Import { .. } => {
                loaded.iter().flat_map(Statement::defined_names).collect()
            }
            StatementKind::Use(source) => {
                let in_scope = self
                    .interpreter
                    .scope
                    .definitions
                    .get(&source.name.text)
                    .map(|definition| &definition.syntax);
                let in_files = loaded.iter().filter_map(|statement| match &statement.kind {
                    StatementKind::Puzzle(definition) => Some(definition),
                    _ => None,
                });
                in_files
                    .chain(in_scope)
                    .flat_map(|definition| definition.declared_names())
                    .collect()
            }
            _ => Vec::new(),
        };
        let from = statement.span.range().end;
        self.analysis.definitions.extend(names.into_iter().map(|name| (from, name.clone())));
    }
}
