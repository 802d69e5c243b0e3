//! The playground's [`Host`]. Output goes to the page as it is made, and files are kept in memory.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::encode::{self, Edited};
use super::{platform, stage};
use crate::base::wording::with_commas;
use crate::base::{Budget, Diagnostic, Result};
use crate::check::Verdict;
use crate::draw::Picture;
use crate::lang::eval::StepCache;
use crate::lang::value::Value as InnerValue;
use crate::lang::{Claim, Host, Value};
use crate::puzzle::Element;
use crate::session::game::Game;
use crate::session::markup::{Markup, Tag};
use crate::session::prompt::{FrontEnd, PROMPT_SOURCE_NAME};

/// One entry's output is dropped past either of these, so that a loop cannot flood the page.
const MAX_OUTPUTS: usize = 1_000;
const MAX_OUTPUT_BYTES: usize = 8 << 20;

pub type Files = IndexMap<PathBuf, Vec<u8>>;

/// The host of one entry.
pub struct Transcript<'a> {
    entry: Edited<'a>,
    files: &'a mut Files,
    steps: &'a StepCache,
    outputs: usize,
    bytes: usize,
    dropped: usize,
    /// The last permutation that was displayed.
    pub shown: Option<Rc<Element>>,
    /// Whether a game has changed.
    pub has_played: bool,
}

impl<'a> Transcript<'a> {
    pub fn new(entry: &'a str, files: &'a mut Files, steps: &'a StepCache) -> Self {
        Self {
            entry: Edited::new(entry),
            files,
            steps,
            outputs: 0,
            bytes: 0,
            dropped: 0,
            shown: None,
            has_played: false,
        }
    }

    /// Makes and sends an output, if there is room for more.
    fn send(&mut self, output: impl FnOnce(&Self) -> Result<Json>) -> Result<()> {
        if self.outputs >= MAX_OUTPUTS || self.bytes >= MAX_OUTPUT_BYTES {
            self.dropped += 1;
            return Ok(());
        }
        let output = output(self)?;
        (self.outputs, self.bytes) = (self.outputs + 1, self.bytes + output.to_string().len());
        platform::notify(&output);
        Ok(())
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Json {
        json!({ "type": "problem", "problem": encode::problem(diagnostic, Some(&self.entry)) })
    }

    /// Ends the entry, with its error if it had one.
    pub fn finish(&self, error: Option<&Diagnostic>) {
        if self.dropped > 0 {
            let message = format!("{} more results are not shown", with_commas(self.dropped));
            platform::notify(
                &self.problem(
                    &Diagnostic::warning(message).hint("`export` writes a list to a file"),
                ),
            );
        }
        error.inspect(|error| platform::notify(&self.problem(error)));
    }
}

impl Host for Transcript<'_> {
    fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        Ok((path.to_owned(), self.files.get(path).ok_or(io::ErrorKind::NotFound)?.clone()))
    }

    fn write_file(
        &mut self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        // A stored table is no text, and stays here for later entries to read.
        if let Ok(text) = str::from_utf8(&bytes) {
            _ = self.send(|_| {
                Ok(json!({ "type": "file", "name": path.to_string_lossy(), "text": text }))
            });
        }
        self.files.insert(path.to_owned(), bytes);
        Ok(())
    }

    fn show(&mut self, Value(value): &Value, budget: &Budget) -> Result<()> {
        self.send(|this| {
            Ok(json!({ "type": "lines", "lines": stage::facts(value, this.steps, budget)? }))
        })?;
        if let InnerValue::Permutation(element) = value {
            element.check_from(&element.start(), budget)?;
            self.shown = Some(element.clone());
        }
        Ok(())
    }

    fn print(&mut self, line: &str) -> Result<()> {
        self.print_lines(&[line.into()])
    }

    fn draw(&mut self, picture: &Picture) -> Result<()> {
        self.send(|_| Ok(json!({ "type": "picture", "svg": picture.svg()? })))
    }

    fn warn(&mut self, warning: &Diagnostic) {
        _ = self.send(|this| Ok(this.problem(warning)));
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        match &claim.fault {
            Some(error) if Verdict::of(claim) == Verdict::Error => Err(error.clone()),
            Some(failure) => self.send(|this| Ok(this.problem(failure))),
            None if claim.span.source_name() == PROMPT_SOURCE_NAME => {
                let label = claim.label.as_ref().map(|label| format!("  // {label}"));
                self.print_lines(
                    &[Tag::Move.on("passed") + Tag::Note.on(label.unwrap_or_default())],
                )
            }
            None => Ok(()),
        }
    }
}

impl FrontEnd for Transcript<'_> {
    fn print_lines(&mut self, lines: &[Markup]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        self.send(|_| Ok(json!({ "type": "lines", "lines": encode::lines(lines) })))
    }

    /// The page offers the file for download, which replaces nothing.
    fn save(&mut self, path: &Path, program: &str, _: bool) -> Result<()> {
        _ = self.write_file(path, &mut |output| output.write_all(program.as_bytes()));
        Ok(())
    }

    fn is_puzzle_file(&self, typed: &str) -> bool {
        self.files.contains_key(Path::new(typed))
    }

    /// The stage shows the game once the entry is done.
    fn show_game(&mut self, _: &Game, _: &Budget) -> Result<()> {
        self.has_played = true;
        Ok(())
    }
}
