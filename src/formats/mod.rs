//! Other programs' files: puzzles and positions read from them, and puzzles written for them.

mod derived;
mod gap;
mod import;
mod json;
mod kpuzzle;
mod ksolve;
mod names;
mod scrambles;
mod twy;

use std::str::FromStr;

pub use scrambles::{Scramble, scrambles};

use crate::base::{Budget, Diagnostic, Result, Span, error};
use crate::puzzle::{Draft, Puzzle};
use crate::syntax::characters::{is_line_end, is_space};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Twy,
    /// twsearch's `.tws`, and ksolve's `.def` from which it grew.
    Tws,
    Kpuzzle,
    Gap,
}

impl FromStr for Format {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "twy" => Ok(Self::Twy),
            "tws" => Ok(Self::Tws),
            "kpuzzle" | "json" => Ok(Self::Kpuzzle),
            "gap" | "g" => Ok(Self::Gap),
            _ => Err(error!("expected twy, tws, kpuzzle or gap")),
        }
    }
}

fn is_blank(c: char) -> bool {
    is_space(c) || is_line_end(c)
}

/// The lines of `text` that say something, without their indentation and their comments.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines =
        text.split(is_line_end).filter_map(|line| line.split('#').next()?.split("//").next());
    lines.map(|line| line.trim_matches(is_space)).filter(|line| !line.is_empty())
}

impl Format {
    /// Tells a file's format by its content alone.
    pub fn of(text: &str) -> Self {
        fn words(line: &str) -> impl Iterator<Item = &str> {
            line.split(is_space).filter(|word| !word.is_empty())
        }
        let defines = |line: &str| {
            line.split(';').any(|part| words(part).next() == Some("puzzle")) && !line.contains(":=")
        };
        let declares_set =
            |line: &str| words(line).next() == Some("Set") && words(line).count() == 4;
        let first = code_lines(text).next().unwrap_or_default();
        let start = String::from_iter(
            code_lines(text).flat_map(str::chars).filter(|&c| !is_space(c)).take(8),
        );
        if code_lines(text).any(defines) {
            Self::Twy
        } else if start.starts_with('{')
            && (start[1..].starts_with(['"', '“', '\'']) || text.contains("orbits"))
        {
            Self::Kpuzzle
        } else if matches!(words(first).next(), Some("Name" | "Set"))
            || code_lines(text).any(declares_set)
        {
            Self::Tws
        } else if code_lines(text).any(|line| line.contains(":="))
            || ["[(", "Group("].iter().any(|s| start.starts_with(s))
        {
            Self::Gap
        } else {
            Self::Twy
        }
    }
}

/// The puzzle in `source`, which is no twyst program. Some of its moves may be refused.
pub fn read(source: &Span, unbandaged: bool, budget: &Budget) -> Result<Draft> {
    let _task = budget.task("reading a puzzle");
    match Format::of(source.text()) {
        Format::Kpuzzle => kpuzzle::read(source, budget),
        Format::Gap => gap::read(source, budget),
        Format::Tws | Format::Twy => ksolve::read(source, unbandaged, budget),
    }
}

/// `macros` are names with the text of their values. Only twyst's own format has a place for them.
pub fn write(
    puzzle: &Puzzle,
    macros: &[(String, String)],
    format: Format,
    budget: &Budget,
) -> Result<String> {
    let _task = budget.task("writing a puzzle");
    match format {
        Format::Twy => twy::write(puzzle, macros, budget),
        Format::Tws => ksolve::write(puzzle, budget),
        Format::Kpuzzle => kpuzzle::write(puzzle, budget),
        Format::Gap => gap::write(puzzle, budget),
    }
}

/// A text being written, within the limit on what can be read back.
struct Lines<'a> {
    text: String,
    budget: &'a Budget,
}

impl<'a> Lines<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self { text: String::new(), budget }
    }

    fn add(&mut self, line: impl AsRef<str>) -> Result<()> {
        self.budget.allocate::<[u8; 8]>(line.as_ref().len())?;
        self.text += line.as_ref();
        self.text.push('\n');
        crate::base::limits::check_text(self.text.len())
    }
}

fn joined(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}
