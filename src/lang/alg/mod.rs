//! `alg("…")`: the forgiving reader, for one maneuver as people paste it.
//!
//! It reads more than the language does, because it need not tell moves from anything else.
//! Where text has two readings it still refuses, or warns.

mod lexer;
mod links;
mod reader;
mod vocabulary;

use std::rc::Rc;
use std::str::FromStr;
use std::time::Duration;

pub use links::link;

use crate::base::wording::{quoted, shorten};
use crate::base::{Budget, Diagnostic, Result, Span, error};
use crate::puzzle::{Element, Puzzle};
use crate::syntax::quote;
use crate::syntax::tokens::{Kind, tokens};

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub lower: Option<Lower>,
    /// Whether plain parentheses hold moves made on the inverse.
    pub niss: bool,
    /// Whether a link's set-up comes first.
    pub setup: Option<bool>,
}

/// What a face's letter means in lower case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lower {
    Wide,
    Slice,
    Face,
}

impl FromStr for Lower {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "wide" => Ok(Self::Wide),
            "slice" => Ok(Self::Slice),
            "face" => Ok(Self::Face),
            _ => Err(error!(r#"expected "wide", "slice" or "face""#)),
        }
    }
}

/// The maneuver in `text`, and warnings of the readings chosen. `written` is the expression that
/// gave the text: errors point into it if the text stands there letter for letter.
pub fn read(
    text: &str,
    written: Option<&Span>,
    puzzle: &Rc<Puzzle>,
    options: Options,
    budget: &Budget,
) -> Result<(Element, Vec<Diagnostic>)> {
    let mut warnings = Vec::new();
    let linked = links::follow(text, puzzle, options.setup, &mut warnings)?;
    let clean = lexer::clean(linked.as_deref().unwrap_or(text), puzzle);
    let in_place =
        written.and_then(|span| span.text().find(&clean).map(|at| span.part(at..at + clean.len())));
    let source =
        in_place.clone().unwrap_or_else(|| Span::whole("the text given to alg", clean, None));
    match (reader::read(&source, puzzle, options, &mut warnings, budget), written) {
        (Ok(maneuver), _) => Ok((maneuver, warnings)),
        (Err(error), Some(written)) if in_place.is_none() => {
            Err(error.through("in the text given here", written))
        }
        (Err(error), _) => Err(error),
    }
}

/// Adds a hint to a fault of notation in text that `alg` would take.
pub fn suggest(error: Diagnostic, puzzle: Option<&Rc<Puzzle>>) -> Diagnostic {
    let (Some(span), Some(puzzle), true) = (error.span(), puzzle, error.is_unreadable()) else {
        return error;
    };
    let line = span.whole_line();
    if line.text().len() > 10_000 {
        return error;
    }
    let fault = span.range().start - line.range().start..span.range().end - line.range().start;
    let budget = Budget::default().with_timeout(Duration::from_millis(200));
    let hint = stretches(line.text())
        .into_iter()
        .filter(|s| s.start <= fault.start && fault.end <= s.end)
        .find_map(|stretch| {
            let text = line.text()[stretch].trim();
            let (maneuver, _) = read(text, None, puzzle, Options::default(), &budget).ok()?;
            let moves = maneuver.text(&budget).ok().filter(|moves| moves != "()")?;
            let literal =
                if text.contains('\\') { format!(r#""""{text}""""#) } else { quote(text) };
            Some(format!(
                "`alg({})` reads this as {}",
                if text.len() > 60 { "\"…\"" } else { &literal },
                quoted(&shorten(&moves, 60))
            ))
        });
    error.maybe_hint(hint)
}

/// The stretches of a line that might be a pasted maneuver: all of it, what follows an `=`, and
/// the argument of each call.
fn stretches(line: &str) -> Vec<std::ops::Range<usize>> {
    let mut stretches = vec![0..line.len()];
    let mut open = Vec::new();
    let mut previous = Kind::Space;
    for token in tokens(line) {
        match token.text {
            "=" => stretches.push(token.range().end..line.len()),
            "(" => open.push((previous == Kind::Word).then_some(token.range().end)),
            ")" => stretches.extend(open.pop().flatten().map(|start| start..token.start)),
            _ => {}
        }
        previous = token.kind;
    }
    stretches.sort_by_key(|stretch| std::cmp::Reverse(stretch.len()));
    stretches
}
