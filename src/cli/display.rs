//! How a value is laid out for a person.

use super::style::{FAINT, painted};
use crate::base::wording::{shorten, with_commas};
use crate::base::{Budget, Result};
use crate::formats::table::{aligned, cells};
use crate::lang::facts::{Facts, Moves};
use crate::lang::value::Value;
use crate::puzzle::Legend;
use crate::search::Table;

/// At the prompt a longer text is cut, so that it does not flood the terminal.
const LONGEST_AT_PROMPT: usize = 8_000;
/// A longer maneuver is cut everywhere: whoever gave it wants its effect.
const LONGEST_MOVES: usize = 2_000;
/// At the prompt a table keeps this many lines at each end.
const TABLE_ENDS: usize = 40;
const LONGEST_EFFECT: usize = 200;
const LONGEST_BAR: u64 = 24;

pub fn lines(value: &Value, at_prompt: bool, budget: &Budget) -> Result<Vec<String>> {
    let longest = if at_prompt { LONGEST_AT_PROMPT } else { usize::MAX };
    let rows = match value {
        Value::Permutation(element) => permutation_rows(Facts::of(element, budget)?),
        Value::Group(subgroup) => {
            vec![
                ("group", value.text(budget)?),
                ("order", subgroup.group.order(budget)?.to_string()),
            ]
        }
        Value::Table(own) => return table_lines(&own.table, at_prompt, budget),
        Value::Number(number) if number.is_decimal() => {
            return Ok(vec![format!("{number}  {}", painted(FAINT, "// approximate"))]);
        }
        _ => return Ok(vec![cut(&value.literal(budget)?, longest)]),
    };
    let row = |(label, text): &(&str, String)| {
        format!("{}{}", painted(FAINT, &format!("{label:8}")), cut(text, longest))
    };
    let mut lines = match value.legend() {
        Some(legend) => legend_lines(legend, at_prompt, budget)?,
        None => Vec::new(),
    };
    lines.extend(rows.iter().map(row));
    Ok(lines)
}

fn legend_lines(legend: &Legend, at_prompt: bool, budget: &Budget) -> Result<Vec<String>> {
    let numbers = (1..=legend.steps.len()).map(|number| format!("step {number}"));
    let labels = legend.tools.iter().map(|_| "tool".to_owned()).chain(numbers);
    let mut lines = Vec::new();
    for (label, (purpose, part)) in labels.zip(legend.tools.iter().chain(&legend.steps)) {
        let (effect, moves) = (part.effect_text(), part.text(budget)?);
        let label = painted(FAINT, &format!("{label:7} "));
        lines.push(format!("{label}{purpose}: {}", shorten(&effect, LONGEST_EFFECT)));
        lines.push(format!("          {}", shorten(&moves, LONGEST_MOVES)));
    }
    if at_prompt && lines.len() > 6 * TABLE_ENDS {
        let note = painted(FAINT, "       …  // `twyst -e` shows every step");
        lines.splice(2 * TABLE_ENDS..lines.len() - 2 * TABLE_ENDS, [note]);
    }
    Ok(lines)
}

fn cut(text: &str, longest: usize) -> String {
    match shorten(text, longest) {
        whole if whole == text => whole.into_owned(),
        start => format!(
            "{start}  {}",
            painted(
                FAINT,
                &format!("// {} characters; `print` writes all", with_commas(text.len()))
            )
        ),
    }
}

fn table_lines(table: &Table, at_prompt: bool, budget: &Budget) -> Result<Vec<String>> {
    budget.allocate::<[u8; 500]>(table.rows.len())?;
    let rows = aligned(cells(table, with_commas));
    let mut lines = Vec::from_iter(rows.iter().map(|row| row.join("  ")));
    let most = table.rows.iter().map(|row| row.positions).max().unwrap_or(1);
    for (line, row) in lines[1..].iter_mut().zip(&table.rows) {
        let eighths = (8 * LONGEST_BAR * row.positions + most / 2) / most;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths as usize % 8];
        if eighths > 0 {
            *line += &format!("  {}{tip}", "█".repeat(eighths as usize / 8));
        }
    }
    lines[0] = painted(FAINT, &lines[0]);
    if at_prompt && lines.len() > 3 * TABLE_ENDS {
        let note = painted(FAINT, "       …  // `counts` and `export` give all");
        lines.splice(TABLE_ENDS..lines.len() - TABLE_ENDS, [note]);
    }
    lines.push(table.summary());
    Ok(lines)
}

fn permutation_rows(facts: Facts) -> Vec<(&'static str, String)> {
    let mut rows = Vec::new();
    if let Some(Moves { text, count }) = &facts.moves {
        let text =
            text.as_deref().map_or("too many to write".into(), |text| shorten(text, LONGEST_MOVES));
        let count = count
            .as_ref()
            .map(|count| painted(FAINT, &format!("  ({})", shorten(&count.to_string(), 200))))
            .unwrap_or_default();
        rows.push(("moves", format!("{text}{count}")));
    }
    rows.push(("effect", facts.effect));
    rows.extend(
        facts
            .board
            .map(|board| ("board", Vec::from_iter(board.iter().map(u32::to_string)).join(" "))),
    );
    let mut sooner = Vec::new();
    if facts.period < facts.order {
        sooner.push(format!("after {}", facts.period));
    }
    if facts.period_up_to_rotation < facts.period {
        sooner.push(format!("after {}, held another way", facts.period_up_to_rotation));
    }
    let sooner = if sooner.is_empty() {
        String::new()
    } else {
        format!("  (looks solved {})", sooner.join(", and "))
    };
    rows.push(("order", format!("{}{sooner}", facts.order)));
    rows
}
