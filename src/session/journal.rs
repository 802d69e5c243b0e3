//! Records the statements of a session, so that `:save` can write a program that rebuilds its
//! scope.

use std::time::Duration;

use super::Session;
use crate::base::{Budget, Result, Span};
use crate::lang::FIRST_PUZZLE;
use crate::lang::eval::Evaluator;
use crate::lang::program::statement::StatementResult;
use crate::lang::value::Value;
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{HEADER, quote};

/// A resumption keeps `ans` only if its text is this short, and this quick to write.
const MAX_RESUMED_ANSWER: usize = 10_000;
const ANSWER_TIME: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Journal {
    entries: Vec<Entry>,
}

struct Entry {
    text: Text,
    /// Whether it is an expression, and so matters only as the `ans` of a later statement.
    sets_answer: bool,
    reads_answer: bool,
}

/// How a statement is written when it is saved.
enum Text {
    Source(Span),
    Rewritten(String),
    /// A value that running the statement again would not reproduce, such as a random one. It is
    /// written as a literal after `prefix`, such as `let x = `.
    Literal {
        prefix: String,
        value: Value,
    },
}

impl Journal {
    pub fn record(
        &mut self,
        statement: &Statement,
        outcome: &StatementResult,
        evaluator: &Evaluator,
    ) {
        let value = outcome.shown.as_ref().or(outcome.defined.as_ref());
        let random =
            value.filter(|value| evaluator.is_unrepeatable && !matches!(value, Value::Function(_)));
        let file = outcome.file.as_ref().map(|path| quote(&path.to_string_lossy()));
        let text = match (&statement.kind, random, file) {
            (StatementKind::Claim { .. }, ..) => return,
            (StatementKind::Expression(_), ..) if value.is_none() => return,
            // A loop is saved as the values that it left, so that loading does not print or export again.
            (
                StatementKind::For { .. }
                | StatementKind::While { .. }
                | StatementKind::If { .. }
                | StatementKind::Unpack { .. },
                ..,
            ) if outcome.assigned.iter().all(|(_, value)| value.reads_back()) => {
                for (name, value) in &outcome.assigned {
                    let text =
                        Text::Literal { prefix: format!("let {name} = "), value: value.clone() };
                    self.entries.push(Entry { text, sets_answer: false, reads_answer: false });
                }
                return;
            }
            // Paths are written as they were resolved, since the saved file may be in another
            // folder.
            (StatementKind::Import { record, .. }, _, Some(file)) => {
                let record = record.as_ref().map(|name| format!(" as {}", name.text));
                Text::Rewritten(format!("import {file}{}", record.unwrap_or_default()))
            }
            (StatementKind::Use(source), _, Some(file)) => {
                let options = source.name.span.range().end..statement.span.range().end;
                Text::Rewritten(format!("use {file}{}", statement.span.with_range(options).text()))
            }
            (kind, Some(value), _) => {
                let name = match kind {
                    StatementKind::Let { name, .. } | StatementKind::LetIn { name, .. } => {
                        outcome.defined.as_ref().and(Some(name))
                    }
                    _ => None,
                };
                let prefix = name.map_or(String::new(), |name| format!("let {} = ", name.text));
                Text::Literal { prefix, value: value.clone() }
            }
            _ => Text::Source(statement.span.clone()),
        };
        let reads_answer = evaluator.read_answer && !matches!(text, Text::Literal { .. });
        self.entries.push(Entry { text, sets_answer: outcome.shown.is_some(), reads_answer });
    }
}

impl Session {
    /// Makes `value` the next statement's `ans`.
    pub fn set_answer(&mut self, value: Value) {
        self.interpreter.scope.set_answer(value.clone());
        let text = Text::Literal { prefix: String::new(), value };
        self.journal.entries.push(Entry { text, sets_answer: true, reads_answer: false });
    }

    /// A program that makes the same definitions again. It keeps an expression only if a later
    /// statement reads its value as `ans`.
    pub fn saved_program(&self, budget: &Budget) -> Result<String> {
        let mut lines = Vec::new();
        let mut needs_answer = false;
        for entry in self.journal.entries.iter().rev() {
            if entry.sets_answer && !std::mem::take(&mut needs_answer) {
                continue;
            }
            needs_answer |= entry.reads_answer;
            lines.push(match &entry.text {
                Text::Source(span) => span.text().to_owned(),
                Text::Rewritten(text) => text.clone(),
                Text::Literal { prefix, value } => format!("{prefix}{}", value.literal(budget)?),
            });
        }
        // The program must select its puzzle, since it may be loaded while another is current.
        if lines.last().is_none_or(|first| !first.starts_with("use ")) {
            lines.push(FIRST_PUZZLE.to_owned());
        }
        lines.push(HEADER.to_owned());
        lines.reverse();
        Ok(lines.join("\n") + "\n")
    }

    /// An entry that brings a new session to where this one is: the saved program, and then `ans`,
    /// the notation and the game.
    pub fn resumption(&self, budget: &Budget) -> Result<String> {
        let (mut entry, scope) = (self.saved_program(budget)?, &self.interpreter.scope);
        let is_kept =
            |value: &&Value| value.reads_back() && !value.owner().is_foreign_to(&scope.owner());
        let brief = budget.untimed().with_timeout(ANSWER_TIME);
        let answer =
            scope.answer.as_ref().filter(is_kept).and_then(|value| value.literal(&brief).ok());
        entry
            .extend(answer.filter(|text| text.len() <= MAX_RESUMED_ANSWER).map(|text| text + "\n"));
        entry.extend(self.interpreter.notation.as_ref().map(|name| format!(":notation {name}\n")));
        for state in self.game.iter().flat_map(|game| game.since_start()) {
            entry += &match &state.last_moves {
                Some(moves) => moves.text(budget)? + "\n",
                None => format!(":play {}\n", state.position.effect_text()),
            };
        }
        Ok(entry)
    }
}
