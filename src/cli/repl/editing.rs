//! What happens while a line is typed: colours, the preview, and whether Enter ends the entry.

use std::borrow::Cow;
use std::cell::RefCell;
use std::time::Duration;

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::front_end::typed_path;
use crate::base::Budget;
use crate::cli::files::folder_entries;
use crate::cli::resources::Resources;
use crate::cli::style::*;
use crate::session::Session;
use crate::session::prompt::continues;

/// The time that one keystroke may spend on evaluating.
const KEYSTROKE_TIMEOUT: Duration = Duration::from_millis(25);
/// A longer entry gets no colours and no preview, which would make pasting it slow.
const MAX_DECORATED_LENGTH: usize = 4_000;

/// Connects rustyline's hooks to the session.
pub struct EditorHelper<'a> {
    pub session: &'a RefCell<Session>,
    pub resources: &'a Resources,
}

impl Helper for EditorHelper<'_> {}

impl EditorHelper<'_> {
    fn budget(&self) -> Budget {
        self.resources.budget().with_timeout(KEYSTROKE_TIMEOUT)
    }
}

impl Highlighter for EditorHelper<'_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if line.len() > MAX_DECORATED_LENGTH || line.starts_with(':') {
            return line.into();
        }
        rendered(&self.session.borrow_mut().highlighted(line, &self.budget())).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        painted(STRONG, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        painted(FAINT, hint).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor && line.len() <= MAX_DECORATED_LENGTH
    }
}

/// Text that is shown after the cursor, but can never be inserted into the line.
pub struct Preview(String);

impl Hint for Preview {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for EditorHelper<'_> {
    type Hint = Preview;

    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Preview> {
        if line.len() > MAX_DECORATED_LENGTH {
            return None;
        }
        self.session.borrow_mut().order_preview(line, &self.budget()).map(Preview)
    }
}

impl Validator for EditorHelper<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_incomplete = continues(context.input());
        Ok(if is_incomplete { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for EditorHelper<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let list_folder = |folder: &str| folder_entries(&typed_path(folder));
        let completions = self.session.borrow().complete(&line[..cursor], &list_folder);
        let pair = |text: String| Pair { display: sanitised(&text), replacement: text };
        Ok((completions.start, completions.candidates.into_iter().map(pair).collect()))
    }
}
