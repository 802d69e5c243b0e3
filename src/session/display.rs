//! Lays out a value for a person to read. A maneuver, for example, is shown with its moves, its
//! effect and its order.

use unicode_width::UnicodeWidthStr;

use super::facts::{Facts, Moves};
use super::markup::Markup;
use super::markup::Tag::Note;
use crate::base::wording::{shorten, with_commas};
use crate::base::{Budget, Result};
use crate::formats::table::{aligned, cells};
use crate::lang::value::Value;
use crate::puzzle::{Legend, Stage};
use crate::search::tables::Table;

/// At the prompt a longer text is cut, so that it does not flood the terminal.
const MAX_LENGTH_AT_PROMPT: usize = 8_000;
/// A longer maneuver is cut even away from the prompt, since its effect is what is wanted.
const MAX_MOVES_LENGTH: usize = 2_000;
/// At the prompt, a long table keeps this many lines at each end.
const LINES_AT_EACH_END: usize = 40;
/// A write-up's columns are padded to no more than this.
const MAX_COLUMN_WIDTH: usize = 44;
const MAX_EFFECT_LENGTH: usize = 200;
/// The width, in characters, of the longest bar in a distance table's histogram.
const MAX_BAR_WIDTH: u64 = 24;

pub fn lines(value: &Value, at_prompt: bool, budget: &Budget) -> Result<Vec<Markup>> {
    let max_length = if at_prompt { MAX_LENGTH_AT_PROMPT } else { usize::MAX };
    match value {
        Value::Permutation(element) => {
            let facts = Facts::of(element, budget)?;
            let legend = value.legend().map(|legend| legend_lines(legend, at_prompt, budget));
            let legend = legend.transpose()?.unwrap_or_default();
            let mut lines = permutation_lines(facts, max_length);
            // The effect of a write-up is only its scramble's, backwards.
            if value.legend().is_some_and(|legend| !legend.stages.is_empty()) {
                lines.truncate(1);
            }
            Ok([legend, lines].concat())
        }
        Value::Group(subgroup) => Ok(vec![
            label("group") + truncated(&value.text(budget)?, max_length),
            label("order") + truncated(&subgroup.group.order(budget)?.to_string(), max_length),
        ]),
        Value::Puzzle(puzzle) => Ok(vec![
            label("puzzle")
                + &*puzzle.name
                + Note.on(format!("  // `use {}` switches to it", puzzle.name)),
        ]),
        Value::Table(distances) => table_lines(&distances.table, at_prompt, budget),
        Value::Number(number) if number.is_decimal() => {
            Ok(vec![Markup::from(format!("{number}  ")) + Note.on("// approximate")])
        }
        _ => Ok(vec![truncated(&value.literal(budget)?, max_length)]),
    }
}

pub fn label(text: &str) -> Markup {
    Note.on(format!("{text:7} "))
}

fn truncated(text: &str, max_length: usize) -> Markup {
    match shorten(text, max_length) {
        whole if whole == text => text.into(),
        start => {
            let note = format!("// {} characters; `print` writes all", with_commas(text.len()));
            Markup::from(format!("{start}  ")) + Note.on(note)
        }
    }
}

/// The tools and the steps of a solution from `explain`, each with its purpose, effect and moves.
fn legend_lines(legend: &Legend, at_prompt: bool, budget: &Budget) -> Result<Vec<Markup>> {
    let numbers = (1..=legend.steps.len()).map(|number| format!("step {number}"));
    let labels = legend.algorithms.iter().map(|_| "tool".to_owned()).chain(numbers);
    let mut lines = stage_lines(&legend.stages);
    for (name, (purpose, element)) in labels.zip(legend.algorithms.iter().chain(&legend.steps)) {
        let (effect, moves) = (element.effect_text(), element.text(budget)?);
        lines.push(label(&name) + format!("{purpose}: {}", shorten(&effect, MAX_EFFECT_LENGTH)));
        lines.push(format!("          {}", shorten(&moves, MAX_MOVES_LENGTH)).into());
    }
    if at_prompt && lines.len() > 6 * LINES_AT_EACH_END {
        let note = Note.on("       …  // `twyst -e` shows every step");
        lines.splice(2 * LINES_AT_EACH_END..lines.len() - 2 * LINES_AT_EACH_END, [note]);
    }
    Ok(lines)
}

/// A write-up, in aligned columns.
fn stage_lines(stages: &[Stage]) -> Vec<Markup> {
    let widest = |text: fn(&Stage) -> &str, most: usize| {
        stages.iter().map(|stage| text(stage).width()).max().unwrap_or(0).min(most)
    };
    let name_width = widest(|stage| &stage.name, MAX_COLUMN_WIDTH).max(6);
    let moves_width = widest(|stage| &stage.moves, MAX_COLUMN_WIDTH);
    let line = |Stage { name, moves, length, note }: &Stage| {
        let padded = |text: &str, width: usize| {
            text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
        };
        let moves = padded(&shorten(moves, MAX_MOVES_LENGTH), moves_width);
        let note = format!("  ({length})  {note}");
        Note.on(padded(name, name_width) + "  ") + &*moves + Note.on(note.trim_end())
    };
    stages.iter().map(line).collect()
}

fn table_lines(table: &Table, at_prompt: bool, budget: &Budget) -> Result<Vec<Markup>> {
    budget.allocate::<[u8; 500]>(table.rows.len())?;
    let rows = aligned(cells(table, with_commas));
    let mut texts = Vec::from_iter(rows.iter().map(|row| row.join("  ")));
    let max_positions = table.rows.iter().map(|row| row.positions).max().unwrap_or(1);
    for (text, row) in texts[1..].iter_mut().zip(&table.rows) {
        let eighths = (8 * MAX_BAR_WIDTH * row.positions + max_positions / 2) / max_positions;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths as usize % 8];
        if eighths > 0 {
            *text += &format!("  {}{tip}", "█".repeat(eighths as usize / 8));
        }
    }
    let mut lines = vec![Note.on(texts.remove(0))];
    lines.extend(texts.into_iter().map(Markup::from));
    if at_prompt && lines.len() > 3 * LINES_AT_EACH_END {
        let note = Note.on("       …  // `counts` and `export` give all");
        lines.splice(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END, [note]);
    }
    lines.push(table.summary().into());
    Ok(lines)
}

fn permutation_lines(facts: Facts, max_length: usize) -> Vec<Markup> {
    let mut lines = Vec::new();
    if let Some(Moves { text, count }) = &facts.moves {
        let text = text
            .as_deref()
            .map_or("too many to write".into(), |text| shorten(text, MAX_MOVES_LENGTH));
        let note = |count| Note.on(format!("  ({})", shorten(&format!("{count}"), 200)));
        lines.push(label("moves") + &*text + count.as_ref().map(note).unwrap_or_default());
    }
    lines.push(label("effect") + truncated(&facts.effect, max_length));
    if let Some(board) = facts.board {
        let points = Vec::from_iter(board.iter().map(u32::to_string));
        lines.push(label("board") + truncated(&points.join(" "), max_length));
    }
    let mut shorter_periods = Vec::new();
    if facts.period < facts.order {
        shorter_periods.push(format!("after {}", facts.period));
    }
    if facts.period_up_to_rotation < facts.period {
        shorter_periods.push(format!("after {}, held another way", facts.period_up_to_rotation));
    }
    let mut order = facts.order.to_string();
    if !shorter_periods.is_empty() {
        order += &format!("  (looks solved {})", shorter_periods.join(", and "));
    }
    if let Some(repeat) = facts.blocked_repeat {
        order = format!("none  (its repeat number {repeat} is blocked)");
    }
    lines.push(label("order") + truncated(&order, max_length));
    lines
}
