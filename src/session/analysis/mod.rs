//! What an editor shows of a file: all its problems, and what the words in it stand for.
//!
//! `run` executes the statements one at a time, each under a small budget, and goes on after any
//! that fails. `cursor` then answers questions about one place in the text. No file is written.

mod cursor;
mod run;
mod sandbox;
mod unknown;

use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::Session;
use crate::base::{Budget, Diagnostic, DiagnosticKind, Fix, Result, Span};
use crate::check::document::{Format as DocumentFormat, Part as DocumentPart};
use crate::check::{Verdict, code_blocks, scan};
use crate::formats::{self, Format};
use crate::lang::Interpreter;
use crate::lang::resolve::scope::Scope;
use crate::lang::value::Value;
use crate::lint;
use crate::puzzle::{Element, Puzzle};
use crate::syntax::recover::Part;
use crate::syntax::tree::Name;

use run::Run;

/// The time for one statement, and for all of a file's. Its prose gets as long as its statements.
const STATEMENT_TIME: Duration = Duration::from_secs(1);
const FILE_TIME: Duration = Duration::from_secs(3);
/// The most problems that are kept of one file. A loop can fail one claim without end.
const MAX_PROBLEMS: usize = 500;

/// What an analysis may use of the world.
pub trait Workspace {
    /// As [`Host::read_file`](crate::Host::read_file).
    fn read_file(&self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)>;

    /// As [`Host::open_file`](crate::Host::open_file). A stored table may be too large to read whole.
    fn open_file(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(io::Cursor::new(self.read_file(path)?.1)))
    }

    /// A new budget, which gets a time limit unless it has one. If it is cancelled, so is the analysis.
    fn budget(&self) -> Budget;
}

pub struct Analysis {
    pub source: Span,
    /// In the order of the text.
    pub problems: Vec<Problem>,
    /// The puzzle that the file last defines or uses, even if some of its moves were refused.
    pub puzzle: Option<Rc<Puzzle>>,
    /// The parts of the file that are twyst code.
    blocks: Vec<Span>,
    statements: Vec<Examined>,
    /// Scopes, each with the offset up to which it serves. Until a name is redefined or the puzzle
    /// changes, statements only add names, so one scope will do for all of them.
    /// A file that changes them too often has no more kept.
    scopes: Vec<(usize, Option<Scope>)>,
    /// Where each name is defined, perhaps in another file, with the offset from which that holds.
    definitions: Vec<(usize, Name)>,
    /// The maneuvers in a document's prose.
    maneuvers: Vec<(Range<usize>, Element)>,
    /// It answers for a place, once it is given the scope there.
    session: Session,
}

/// A statement, and what running it left.
struct Examined {
    part: Part,
    /// False if it was passed over. Its names may then have values that are out of date.
    is_evaluable: bool,
    /// The value that it displayed or defined.
    value: Option<Value>,
    /// For a puzzle's definition, the scope in which that puzzle is in use.
    inner_scope: Option<Scope>,
}

pub struct Problem {
    /// Its place in this file. The diagnostic may point into another, which is loaded here.
    pub range: Range<usize>,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
    /// The diagnostic's fixes that are edits to this file.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// An error, or a claim that is false.
    Error,
    Warning,
    /// No fault of the file, but work that the budget did not allow.
    Unfinished,
}

impl Problem {
    /// Where the diagnostic points, if that is in another file.
    pub fn elsewhere(&self, source: &Span) -> Option<&Span> {
        self.diagnostic.span().filter(|span| span.source_name() != source.source_name())
    }
}

impl Analysis {
    fn new(source: &Span) -> Self {
        let (problems, blocks, statements, scopes, definitions, maneuvers, session) =
            Default::default();
        Self {
            source: source.clone(),
            problems,
            puzzle: None,
            blocks,
            statements,
            scopes,
            definitions,
            maneuvers,
            session,
        }
    }

    /// Analyses a program, or a puzzle in another program's format.
    pub fn of_program(source: &Span, workspace: &dyn Workspace) -> Result<Self> {
        let mut analysis = Self::new(source);
        if Format::detect(source.text()) == Format::Twy {
            Run::blocks(&mut analysis, std::slice::from_ref(source), workspace)?;
        } else {
            let outcome = analysis.lint_foreign(&workspace.budget().or_timeout(FILE_TIME));
            analysis.recover(outcome, &source.subspan(0..0))?;
        }
        Ok(analysis.sorted())
    }

    /// Analyses the `twyst` blocks of Markdown, and the claims in its prose. The lines of `source` must end in LF.
    pub fn of_markdown(source: &Span, workspace: &dyn Workspace) -> Result<Self> {
        let (mut analysis, start) = (Self::new(source), source.subspan(0..0));
        let blocks = code_blocks::blocks(source, &workspace.budget().or_timeout(FILE_TIME));
        let blocks = analysis.recover(blocks, &start)?.unwrap_or_default();
        Run::blocks(&mut analysis, &blocks, workspace)?;
        let outcome = analysis.scan_prose(&workspace.budget().or_timeout(FILE_TIME));
        analysis.recover(outcome, &start)?;
        Ok(analysis.sorted())
    }

    fn lint_foreign(&mut self, budget: &Budget) -> Result<()> {
        let (mut findings, start) = (Vec::new(), self.source.subspan(0..0));
        let draft = formats::read(&self.source, true, &mut findings, budget)?;
        findings.extend(lint::slips(&draft, budget)?);
        // Slips are looked for with every move free, but the puzzle is the one that `use` would give.
        let bandaged = formats::read(&self.source, false, &mut Vec::new(), budget);
        self.puzzle = self.recover(bandaged, &start)?.map(|draft| draft.puzzle);
        findings.into_iter().for_each(|finding| self.report(finding, &start));
        Ok(())
    }

    fn scan_prose(&mut self, budget: &Budget) -> Result<()> {
        let part = DocumentPart { source: self.source.clone(), format: DocumentFormat::Markdown };
        let scan = scan::scan(&part, Interpreter::new(), &scan::Options::default(), budget)?;
        let failed =
            scan.claims.into_iter().filter(|judged| Verdict::of(&judged.claim) == Verdict::Failed);
        for fault in scan.warnings.into_iter().chain(failed.filter_map(|judged| judged.claim.fault))
        {
            self.report(fault, &part.source.subspan(0..0));
        }
        self.maneuvers = scan
            .findings
            .into_iter()
            .map(|finding| (finding.span.range(), finding.maneuver))
            .collect();
        Ok(())
    }

    /// Reports an error of the work at `place`, so that the analysis can go on. Only a cancellation ends it.
    fn recover<T>(&mut self, outcome: Result<T>, place: &Span) -> Result<Option<T>> {
        match outcome {
            Err(error) if error.kind() != DiagnosticKind::Interrupted => {
                self.report(error, place);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Adds a problem of the statement at `place`.
    fn report(&mut self, diagnostic: Diagnostic, place: &Span) {
        match diagnostic.kind() {
            DiagnosticKind::Warning => self.report_as(Severity::Warning, diagnostic, place),
            DiagnosticKind::OverBudget => {
                let message = "not checked: this needs more time or memory than an editor is given";
                let notice = Diagnostic::warning(message).hint("`twyst check` has no such limit");
                self.report_as(Severity::Unfinished, notice, place)
            }
            _ => self.report_as(Severity::Error, diagnostic, place),
        }
    }

    /// Adds a problem, unless the same is known already.
    fn report_as(&mut self, severity: Severity, diagnostic: Diagnostic, place: &Span) {
        let is_here = |span: &&Span| span.source_name() == self.source.source_name();
        let spans = diagnostic.span().into_iter().chain(diagnostic.trace().map(|(_, span)| span));
        let first_line = place.subspan(0..place.text().find('\n').unwrap_or(place.text().len()));
        let range = spans.into_iter().find(is_here).unwrap_or(&first_line).range();
        let is_same = |known: &Problem| {
            known.range == range && known.diagnostic.message() == diagnostic.message()
        };
        if self.problems.len() < MAX_PROBLEMS && !self.problems.iter().any(is_same) {
            let fixes = diagnostic.fixes().iter().filter(|fix| is_here(&&fix.span));
            let fixes = fixes.map(|fix| self.at_definition(fix, &diagnostic)).collect();
            self.problems.push(Problem { range, severity, diagnostic, fixes });
        }
    }

    fn sorted(mut self) -> Self {
        self.problems.sort_by_key(|problem| problem.range.start);
        self
    }
}
