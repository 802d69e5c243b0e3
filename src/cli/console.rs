//! The host of the command line: files come from the disk, results go to the standard output,
//! and diagnostics to the standard error.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{display, json, progress, report};
use crate::base::{Budget, Diagnostic, Result, error, limits};
use crate::check::{Tally, Verdict};
use crate::lang::{Claim, Host, Value};

/// What diagnostics call an entry at the prompt.
pub const TYPED: &str = "<input>";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Prompt,
    Program,
    /// Only the report is written, and an error in a claim does not stop the program.
    Check,
}

pub struct Console {
    pub setting: Setting,
    pub tally: Tally,
    pub warnings: usize,
    json: bool,
    is_closed: bool,
}

/// Reads just enough of an endless input to show that it is past the limit.
pub fn read_source(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Writes beside `path` and renames, so that a failure leaves what was there.
pub fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |temporary: &Path| File::create_new(temporary);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    if let Ok(old) = path.metadata() {
        if !old.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

impl Console {
    pub fn new(setting: Setting, json: bool) -> Self {
        Self { setting, tally: Tally::default(), warnings: 0, json, is_closed: false }
    }

    /// Whether the reader of the output has gone away, which is no error.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Writes a line that may hold colours.
    pub fn styled_line(&mut self, line: &str) -> Result<()> {
        progress::clear();
        self.written(writeln!(anstream::stdout(), "{line}"))
    }

    pub fn line(&mut self, line: &str) -> Result<()> {
        progress::clear();
        self.written(writeln!(io::stdout(), "{line}"))
    }

    fn written(&mut self, outcome: io::Result<()>) -> Result<()> {
        outcome.map_err(|why| {
            self.is_closed = why.kind() == io::ErrorKind::BrokenPipe;
            if self.is_closed {
                Diagnostic::stop("the output is closed")
            } else {
                error!("cannot write the output: {why}")
            }
        })
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        let text = if self.json {
            json::diagnostic(diagnostic).to_string()
        } else {
            report::render(diagnostic)
        };
        progress::clear();
        // There is nowhere left to report a failure to report.
        _ = writeln!(anstream::stderr(), "{text}");
    }

    pub fn summarise(&mut self) -> Result<()> {
        self.line(&if self.json {
            json::tally(self.tally).to_string()
        } else {
            self.tally.to_string()
        })
    }

    fn indent(&self) -> &'static str {
        if self.setting == Setting::Prompt { "  " } else { "" }
    }
}

impl Host for Console {
    fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        let bytes = read_source(File::open(path)?)?;
        // A pipe, as from `<(…)`, has no true path.
        Ok((path.canonicalize().unwrap_or_else(|_| path.to_owned()), bytes))
    }

    fn show(&mut self, Value(value): &Value, budget: &Budget) -> Result<()> {
        match self.setting {
            Setting::Check => Ok(()),
            _ if self.json => self.line(&json::value(value, budget)?.to_string()),
            setting => {
                let lines = display::lines(value, setting == Setting::Prompt, budget)?;
                lines
                    .iter()
                    .try_for_each(|line| self.styled_line(&format!("{}{line}", self.indent())))
            }
        }
    }

    fn print(&mut self, line: &str) -> Result<()> {
        match self.setting {
            Setting::Check => Ok(()),
            _ if self.json => self.line(&json::printed(line).to_string()),
            _ => self.line(line),
        }
    }

    fn warn(&mut self, warning: &Diagnostic) {
        self.warnings += 1;
        self.report(warning);
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        let verdict = Verdict::of(claim);
        self.tally.add(verdict);
        if self.json {
            self.line(&json::claim(claim).to_string())?;
        }
        match &claim.fault {
            Some(error) if verdict == Verdict::Error && self.setting != Setting::Check => {
                return Err(error.clone());
            }
            Some(fault) => self.report(fault),
            None if claim.span.source_name() == TYPED && !self.json => self.line("  passed")?,
            None => {}
        }
        Ok(())
    }
}
