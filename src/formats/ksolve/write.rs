//! Writing a `.tws` file.

use indexmap::IndexSet;

use crate::base::wording::{quoted, with_commas};
use crate::base::{Budget, Result, error};
use crate::formats::names::{exported, fresh, renamings};
use crate::formats::{Lines, joined};
use crate::puzzle::{Puzzle, Set};

/// twsearch keeps a piece in a byte, and a twist in half of one's range.
const MOST_PIECES: usize = 255;
const MOST_TWISTS: usize = 126;

/// The sets of a `.tws` file of the puzzle, whose `?` hides all of a twist or none.
pub fn sets(puzzle: &Puzzle, budget: &Budget) -> Result<Vec<Set>> {
    let fits = |set: &Set| {
        set.twists() <= MOST_TWISTS
            && set.solved.iter().all(|slot| [1, set.twists()].contains(&slot.seen))
    };
    let mut sets = puzzle.sets(fits, budget)?;
    let mut taken = IndexSet::from_iter(sets.iter().map(|set| set.name.clone()));
    let is_word = |name: &str| {
        name.contains(char::is_alphabetic)
            && name != "End"
            && !name.contains(|c: char| !c.is_ascii_graphic() || "#,;".contains(c))
    };
    for set in sets.iter_mut().filter(|set| !is_word(&set.name)) {
        set.name = fresh(&set.name, "SET", &mut taken);
    }
    Ok(sets)
}

pub fn write(puzzle: &Puzzle, budget: &Budget) -> Result<String> {
    let (sets, moves, mut lines) = (sets(puzzle, budget)?, exported(puzzle)?, Lines::new(budget));
    if let Some(large) = sets.iter().find(|set| set.stickers.len() > MOST_PIECES) {
        let (name, count) = (quoted(&large.name), with_commas(large.stickers.len()));
        return Err(error!("twsearch takes {MOST_PIECES} pieces in a set, but {name} has {count}")
            .hint("the other formats have no such limit"));
    }
    lines.add(format!("Name {}\n", fresh(&puzzle.name, "puzzle", &mut IndexSet::new())))?;
    renamings(&moves).try_for_each(|line| lines.add(format!("# {line}")))?;
    for set in &sets {
        let places = set.stickers.iter().map(|piece| puzzle.layout.sticker_name(piece[0]));
        lines.add(format!("# {}", joined(places, " ")))?;
        lines.add(format!("Set {} {} {}", set.name, set.stickers.len(), set.twists()))?;
    }
    lines.add("\nSolved")?;
    for set in &sets {
        lines.add(&set.name)?;
        lines.add(joined(set.solved.iter().map(|slot| slot.label + 1), " "))?;
        if set.twists() > 1 {
            let twists = set
                .solved
                .iter()
                .map(|slot| if slot.seen == 1 { "?".into() } else { slot.twist.to_string() });
            lines.add(joined(twists, " "))?;
        }
    }
    lines.add("End")?;
    for (name, turn) in &moves {
        lines.add(format!("\nMove {name}"))?;
        budget.spend(50 * puzzle.layout.degree())?;
        for set in &sets {
            let mut rows = set.rows(&turn.permutation);
            if rows.iter().enumerate().all(|(slot, &row)| row == (slot, 0)) {
                continue;
            }
            lines.add(&set.name)?;
            lines.add(joined(rows.iter().map(|(source, _)| source + 1), " "))?;
            // A twist stands under the slot that its piece leaves.
            rows.sort_unstable();
            if rows.iter().any(|&(_, twist)| twist > 0) {
                lines.add(joined(rows.iter().map(|(_, twist)| twist), " "))?;
            }
        }
        lines.add("End")?;
    }
    Ok(lines.text)
}
