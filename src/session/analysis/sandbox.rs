//! The host of an analysis. It collects what a program reports, and keeps what it writes in memory.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{MAX_PROBLEMS, Workspace};
use crate::base::{Budget, Diagnostic, Result, Span};
use crate::lang::value::Value as InnerValue;
use crate::lang::{Claim, Host, Value};
use crate::syntax;

pub struct Sandbox<'a> {
    workspace: &'a dyn Workspace,
    /// The warnings, and the faults of claims.
    pub reports: Vec<Diagnostic>,
    /// The programs that have been read from files.
    pub loaded: Vec<Span>,
    /// A later statement may read what an earlier one wrote.
    written: FxHashMap<PathBuf, Vec<u8>>,
}

impl<'a> Sandbox<'a> {
    pub fn new(workspace: &'a dyn Workspace) -> Self {
        Self { workspace, reports: Vec::new(), loaded: Vec::new(), written: FxHashMap::default() }
    }
}

impl Host for Sandbox<'_> {
    fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        if let Some(bytes) = self.written.get(path) {
            return Ok((path.to_owned(), bytes.clone()));
        }
        let (path, bytes) = self.workspace.read_file(path)?;
        if path.extension().is_some_and(|ending| ending == "twy")
            && let Ok(text) = syntax::decode(&bytes)
        {
            self.loaded.push(Span::whole(&path.to_string_lossy(), text, Some(path.clone())));
        }
        Ok((path, bytes))
    }

    fn open_file(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        match self.written.get(path) {
            Some(bytes) => Ok(Box::new(io::Cursor::new(bytes.clone()))),
            None => self.workspace.open_file(path),
        }
    }

    fn write_file(
        &mut self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        self.written.insert(path.to_owned(), bytes);
        Ok(())
    }

    /// Nothing is displayed, but a maneuver that is blocked is still an error.
    fn show(&mut self, value: &Value, budget: &Budget) -> Result<()> {
        match &value.0 {
            InnerValue::Permutation(element) => element.check_from(&element.start(), budget),
            _ => Ok(()),
        }
    }

    /// A fixed seed, so that verdicts do not flicker from one keystroke to the next.
    fn seed(&mut self) -> u64 {
        0
    }

    fn warn(&mut self, warning: &Diagnostic) {
        if self.reports.len() < MAX_PROBLEMS {
            self.reports.push(warning.clone());
        }
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        claim.fault.iter().for_each(|fault| self.warn(fault));
        Ok(())
    }
}
