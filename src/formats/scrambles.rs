//! Files of positions: ksolve's and twsearch's scramble files, KPuzzle patterns, and plain lists.

use std::rc::Rc;

use super::json::Json;
use super::ksolve::blocks::{Reader, whole};
use super::{code_lines, is_blank, kpuzzle, ksolve};
use crate::base::wording::quoted;
use crate::base::{At, Budget, Result, Span, bail, error};
use crate::perm::Permutation;
use crate::puzzle::{Puzzle, Set, Slot};
use crate::syntax::characters::{is_line_end, is_space};

const STATES: [&str; 3] = ["Scramble", "ScrambleState", "StartState"];
/// Lines that only guide a search.
const SETTINGS: [&str; 4] = ["MaxDepth", "Slack", "QTM", "HTM"];

pub enum Scramble {
    Position(Permutation),
    Moves(Span),
    /// Moves, a facelet string or a Reid string.
    Line(Span),
}

/// Rows of pieces mean nothing without their numbering. A puzzle from another program's file has
/// that file's; for any other, `exported` must say that it is the numbering of twyst's export.
pub fn scrambles(
    source: &Span,
    puzzle: &Rc<Puzzle>,
    exported: bool,
    budget: &Budget,
) -> Result<Vec<Scramble>> {
    let (text, is_numbered) = (source.text(), exported || puzzle.has_imported_sets());
    if text.trim_start_matches(is_blank).starts_with('{') {
        let (json, sets) = (Json::parse(source)?, puzzle.sets(|_| true, budget)?);
        check_numbered(is_numbered, puzzle, &json.0)?;
        return Ok(vec![position(kpuzzle::pattern(&json, &sets, budget)?, &sets, puzzle, budget)?]);
    }
    // `Scramble 1: R U` is a line of moves with a label.
    let starts_block = |line: &str| {
        let words = Vec::from_iter(line.split(is_space).filter(|word| !word.is_empty()).take(3));
        let is_command = STATES
            .iter()
            .chain(&["ScrambleAlg", "RandomScramble", "CPOS"])
            .any(|own| *own == words[0]);
        is_command && words.len() <= 2 && !line.contains(':')
    };
    if code_lines(text).any(starts_block) {
        return blocks(source, puzzle, is_numbered, budget);
    }
    let mut lines =
        source.words(is_line_end).filter(|line| code_lines(line.text()).next().is_some());
    // A facelet string may have a line for each face.
    if puzzle.is_position_text(text) && !puzzle.layout.is_reid(text) {
        return Ok(Vec::from_iter(lines.next().map(|first| Scramble::Line(first.through(source)))));
    }
    Ok(lines.map(Scramble::Line).collect())
}

fn check_numbered(is_numbered: bool, puzzle: &Puzzle, at: &Span) -> Result<()> {
    if is_numbered {
        return Ok(());
    }
    Err(error!(
        "these rows number the pieces as some puzzle file does, and {} comes from none",
        puzzle.name
    )
    .at(at)
    .hint("`use` the puzzle file that goes with them")
    .hint("if that was written by `twyst export`, add `exported: true`"))
}

fn blocks(
    source: &Span,
    puzzle: &Rc<Puzzle>,
    is_numbered: bool,
    budget: &Budget,
) -> Result<Vec<Scramble>> {
    let (sets, mut reader, mut all) =
        (ksolve::sets(puzzle, budget)?, Reader::new(source, budget)?, Vec::new());
    while let Some(line) = reader.next() {
        match line[0].text() {
            command if STATES.contains(&command) => {
                check_numbered(is_numbered, puzzle, &whole(&line))?;
                let mut states = Vec::new();
                for rows in reader.rows(&line, &sets)? {
                    let slots = rows.slots(&sets[rows.set], (command == "Scramble").into())?;
                    states.push((rows.set, slots, whole(&rows.pieces)));
                }
                all.push(position(states, &sets, puzzle, budget)?);
            }
            "ScrambleAlg" => {
                let words = reader.body(&line)?.concat();
                all.push(Scramble::Moves(if words.is_empty() {
                    line[0].part(0..0)
                } else {
                    whole(&words)
                }));
            }
            "MoveLimits" => _ = reader.body(&line)?,
            command if SETTINGS.contains(&command) => {}
            "RandomScramble" => {
                return Err(error!("this names no position")
                    .at(&line[0])
                    .hint("`random(group())` draws one"));
            }
            "CPOS" => {
                bail!(&line[0] => "twsearch's packed positions cannot be read: write them out as `Scramble` blocks")
            }
            other => bail!(&line[0] => "{} is no command of a scramble file", quoted(other)),
        }
    }
    Ok(all)
}

/// The position in which some of `sets`, by their numbers, hold these slots.
fn position(
    states: Vec<(usize, Vec<Slot>, Span)>,
    sets: &[Set],
    puzzle: &Rc<Puzzle>,
    budget: &Budget,
) -> Result<Scramble> {
    let mut landings = Vec::new();
    for (set, state, at) in states {
        let set = &sets[set];
        let rows = set.rows_to(&state).map_err(|slot| {
            error!("this row does not hold the pieces of the solved puzzle")
                .at(&at)
                .note(format!("its number {} from the left is one too many of its kind", slot + 1))
        })?;
        if state.iter().zip(&rows).any(|(slot, &(home, _))| slot.seen < set.solved[home].seen) {
            bail!(&at => "this leaves open an orientation that the puzzle shows, so it is not one position");
        }
        landings.extend(set.landings(&rows));
    }
    puzzle.reachable_position(landings, budget).map(Scramble::Position)
}
