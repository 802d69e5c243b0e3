//! The command line's [`Host`]: files come from the disk, results go to the standard output, and
//! diagnostics to the standard error.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::files::{open_plain_file, read_source, write_atomically};
use super::repl::SavedFile;
use super::style::{rendered, wants_colour};
use super::{diagnostics, json, progress};
use crate::base::{Budget, Diagnostic, Result, error};
use crate::check::report::Report;
use crate::check::{Tally, Verdict};
use crate::draw::Picture;
use crate::lang::eval::StepCache;

use crate::lang::{Claim, Host, Value};
use crate::session::prompt::PROMPT_SOURCE_NAME;
use crate::session::{cases, display};

/// What the console is serving, which decides how results are written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    Prompt,
    #[default]
    Program,
    /// For `check`, `lint` and `export`. A program's values are not shown, only its diagnostics, and an
    /// error in a claim does not stop it.
    Check,
}

#[derive(Default)]
pub struct Console {
    pub mode: Mode,
    pub tally: Tally,
    pub warnings: usize,

    /// The page of `--report`, which also receives every claim and warning.
    pub html_report: Option<Report>,
    /// The steps by which the prompt recognises cases.
    steps: StepCache,
    /// The files that `:save` has written.
    pub saved: Vec<SavedFile>,
    json: bool,
    is_closed: bool,
}

impl Console {
    pub fn new(mode: Mode, json: bool) -> Self {
        Self { mode, json, ..Self::default() }
    }

    /// Whether the reader of the output has gone away, which is no error.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Writes a line that may hold colours.
    pub fn styled_line(&mut self, line: &str) -> Result<()> {
        progress::clear();
        self.check_write(writeln!(anstream::stdout(), "{line}"))
    }

    pub fn line(&mut self, line: &str) -> Result<()> {
        progress::clear();
        self.check_write(writeln!(io::stdout(), "{line}"))
    }

    fn check_write(&mut self, outcome: io::Result<()>) -> Result<()> {
        outcome.map_err(|cause| {
            self.is_closed = cause.kind() == io::ErrorKind::BrokenPipe;
            if self.is_closed {
                Diagnostic::stop("the output is closed")
            } else {
                error!("cannot write the output: {cause}")
            }
        })
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        let text = match self.json {
            true => json::diagnostic(diagnostic).to_string(),
            false => diagnostics::render(diagnostic),
        };
        progress::clear();
        // There is nowhere left to report a failure to report.
        _ = writeln!(anstream::stderr(), "{text}");
    }

    /// Reports and counts an error in the user's input, so that the caller can continue. An error
    /// that stops all work, such as a timeout, is passed on.
    pub fn recover<T: Default>(&mut self, outcome: Result<T>) -> Result<T> {
        match outcome {
            Err(error) if error.is_mistake() => {
                self.report(&error);
                self.html_report.iter_mut().for_each(|report| report.add_diagnostic(&error));
                self.tally.errors += 1;
                Ok(T::default())
            }
            other => other,
        }
    }

    pub fn summarise(&mut self) -> Result<()> {
        let tally = self.tally;
        self.line(&if self.json { json::tally(tally).to_string() } else { tally.to_string() })
    }

    fn indent(&self) -> &'static str {
        if self.mode == Mode::Prompt { "  " } else { "" }
    }
}

impl Host for Console {
    fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        let bytes = read_source(File::open(path)?)?;
        // A pipe, as from `<(…)`, has no true path.
        Ok((path.canonicalize().unwrap_or_else(|_| path.to_owned()), bytes))
    }

    fn open_file(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(open_plain_file(path)?))
    }

    fn write_file(
        &mut self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        write_atomically(path, write)
    }

    fn show(&mut self, Value(value): &Value, budget: &Budget) -> Result<()> {
        match self.mode {
            Mode::Check => Ok(()),
            _ if self.json => self.line(&json::value(value, budget)?.to_string()),
            mode => {
                let mut lines = display::lines(value, mode == Mode::Prompt, budget)?;
                if mode == Mode::Prompt {
                    lines.extend(cases::lines(value, &self.steps, budget)?);
                }
                for line in lines {
                    self.styled_line(&format!("{}{}", self.indent(), rendered(&line)))?;
                }
                Ok(())
            }
        }
    }

    fn print(&mut self, line: &str) -> Result<()> {
        match self.mode {
            Mode::Check => Ok(()),
            _ if self.json => self.line(&json::printed(line).to_string()),
            _ => self.line(line),
        }
    }

    fn draw(&mut self, picture: &Picture) -> Result<()> {
        let width = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        let width =
            width.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).unwrap_or(100usize);
        let lines = |colour| picture.lines(width.saturating_sub(self.indent().len()), colour);
        match self.mode {
            Mode::Check => Ok(()),
            _ if self.json => self.line(&json::picture(&lines(false)?).to_string()),
            _ => lines(wants_colour(&io::stdout()))?.iter().try_for_each(|line| {
                self.styled_line(format!("{}{line}", self.indent()).trim_end())
            }),
        }
    }

    fn warn(&mut self, warning: &Diagnostic) {
        self.warnings += 1;
        self.html_report.iter_mut().for_each(|report| report.add_diagnostic(warning));
        self.report(warning);
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        let verdict = Verdict::of(claim);
        self.tally.add(claim);
        self.html_report.iter_mut().for_each(|report| report.add_claim(claim));
        if self.json {
            self.line(&json::claim(claim).to_string())?;
        }
        match &claim.fault {
            Some(error) if verdict == Verdict::Error && self.mode != Mode::Check => {
                return Err(error.clone());
            }
            Some(fault) => self.report(fault),
            None if claim.span.source_name() == PROMPT_SOURCE_NAME && !self.json => {
                self.line("  passed")?
            }
            None => {}
        }
        Ok(())
    }
}
