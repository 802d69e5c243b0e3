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

pub fn scrambles(source: &Span, puzzle: &Rc<Puzzle>, budget: &Budget) -> Result<Vec<Scramble>> {
    let text = source.text();
    if text.trim_start_matches(is_blank).starts_with('{') {
        let sets = puzzle.sets(|_| true);
        let states = kpuzzle::pattern(&Json::parse(source)?, &sets, budget)?;
        return Ok(vec![position(states, &sets, puzzle, budget)?]);
    }
    let is_block = |line: &str| {
        let first = line.split(is_space).next().unwrap_or_default();
        STATES.contains(&first) || ["ScrambleAlg", "RandomScramble", "CPOS"].contains(&first)
    };
    if code_lines(text).any(is_block)
        && code_lines(text).any(|line| line == "End" || line.starts_with("CPOS"))
    {
        return blocks(source, puzzle, budget);
    }
    let lines = source.words(is_line_end).filter(|line| code_lines(line.text()).next().is_some());
    Ok(lines.map(Scramble::Line).collect())
}

fn blocks(source: &Span, puzzle: &Rc<Puzzle>, budget: &Budget) -> Result<Vec<Scramble>> {
    let (sets, mut reader, mut all) =
        (ksolve::sets(puzzle), Reader::new(source, budget)?, Vec::new());
    while let Some(line) = reader.next() {
        match line[0].text() {
            command if STATES.contains(&command) => {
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
