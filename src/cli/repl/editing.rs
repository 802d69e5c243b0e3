//! What happens while a line is typed: colours, the preview, and whether Enter ends the entry.

use std::borrow::Cow;
use std::cell::RefCell;
use std::time::Duration;

use anstyle::Style;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::completion::complete;
use crate::base::Budget;
use crate::base::wording::shorten;
use crate::cli::resources::Resources;
use crate::cli::style::*;
use crate::lang::Interpreter;
use crate::lang::value::Value;
use crate::syntax::characters::DECLARATIONS;
use crate::syntax::tokens::{Imbalance, Kind, Token, imbalance, is_unfinished, tokens};

/// The time that one keystroke may spend on evaluating.
const KEYSTROKE: Duration = Duration::from_millis(25);
/// A longer entry gets no colours and no preview, which would make pasting it slow.
const LONGEST_DECORATED: usize = 4_000;

pub struct Editing<'a> {
    pub interpreter: &'a RefCell<Interpreter>,
    pub resources: &'a Resources,
}

impl Helper for Editing<'_> {}

impl Editing<'_> {
    fn budget(&self) -> Budget {
        self.resources.budget().with_timeout(KEYSTROKE)
    }

    fn style(&self, token: &Token, starts_declaration: bool, budget: &Budget) -> Option<Style> {
        match token.kind {
            Kind::Keyword => Some(KEYWORD),
            Kind::Word if starts_declaration && DECLARATIONS.contains(&token.text) => Some(KEYWORD),
            Kind::Comment { .. } => Some(FAINT),
            Kind::String { .. } | Kind::Number => Some(LITERAL),
            Kind::Word => {
                let mut interpreter = self.interpreter.borrow_mut();
                match interpreter
                    .lookup(token.text)
                    .or_else(|| interpreter.preview(token.text, budget))?
                {
                    Value::Permutation(_) => Some(MOVE),
                    Value::Place(..) => Some(PLACE),
                    Value::Function(_) => Some(FUNCTION),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl Highlighter for Editing<'_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if line.len() > LONGEST_DECORATED || line.starts_with(':') {
            return line.into();
        }
        let stray = if let Some(Imbalance::Unmatched { close, .. }) = imbalance(line) {
            Some(close.start)
        } else {
            None
        };
        let (mut coloured, mut style, budget) = (String::new(), None, self.budget());
        let mut starts_declaration = false;
        for token in tokens(line) {
            style = match token.kind {
                _ if stray == Some(token.start) => Some(FAULT),
                // A prime is part of its move.
                Kind::Suffix => style,
                _ => self.style(&token, starts_declaration, &budget),
            };
            coloured +=
                &style.map_or_else(|| token.text.to_owned(), |style| painted(style, token.text));
            if token.kind != Kind::Space {
                starts_declaration = token.kind == Kind::LineEnd || matches!(token.text, "{" | ";");
            }
        }
        coloured.into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        painted(STRONG, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        painted(FAINT, hint).into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor && line.len() <= LONGEST_DECORATED
    }
}

/// Shown behind the cursor, and never put into the line.
pub struct Preview(String);

impl Hint for Preview {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Editing<'_> {
    type Hint = Preview;

    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Preview> {
        if line.len() > LONGEST_DECORATED {
            return None;
        }
        let budget = self.budget();
        let order = match self.interpreter.borrow_mut().preview(line, &budget)? {
            Value::Permutation(element) => element.permutation.order(),
            Value::Group(subgroup) => {
                subgroup.group.order(&budget).ok().filter(|order| order.bits() < 10_000)?
            }
            _ => return None,
        };
        // Written as a comment, so that it reads right where there is no grey.
        Some(Preview(format!("   // order {}", shorten(&order.to_string(), 70))))
    }
}

impl Validator for Editing<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let entry = context.input();
        let goes_on = !entry.trim_start().starts_with(':') && is_unfinished(entry);
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Editing<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, candidates) = complete(&line[..cursor], &self.interpreter.borrow());
        Ok((
            start,
            candidates
                .into_iter()
                .map(|text| Pair { display: harmless(&text), replacement: text })
                .collect(),
        ))
    }
}
