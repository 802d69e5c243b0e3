//! Writing a puzzle as a twyst definition that needs no other file.

use indexmap::IndexSet;

use super::names::fresh;
use super::{Lines, joined};
use crate::base::{Budget, Result};
use crate::perm::Point;
use crate::puzzle::{Cost, Layout, Move, Piece, Puzzle, Role};
use crate::syntax::characters::KEYWORDS;
use crate::syntax::{HEADER, is_name, quote};

const WIDTH: usize = 88;

pub fn write(puzzle: &Puzzle, macros: &[(String, String)], budget: &Budget) -> Result<String> {
    let (layout, mut lines) = (&puzzle.layout, Lines::new(budget));
    let name = fresh(&puzzle.name, "puzzle_", &mut IndexSet::from(KEYWORDS.map(String::from)));
    lines.add(format!("{HEADER}\npuzzle {name} {{"))?;
    if !layout.is_named() {
        lines.add(format!("  points {}", points(layout.stickers())))?;
    } else if !layout.faces().is_empty() {
        lines.add(format!("  faces {}", joined(layout.faces(), " ")))?;
    }
    layout.families().try_for_each(|(name, pieces)| lines.add(family(layout, name, pieces)))?;

    lines.add("")?;
    let roles = [Role::Generator, Role::Rotation, Role::Mirror, Role::Alias];
    let mut moves = roles.map(|role| puzzle.moves_of(role)).concat();
    // `layers` makes the wide moves again.
    moves.retain(|turn| turn.block.is_none() || turn.role != Role::Alias);
    for turn in &moves {
        lines.add(format!("  {} = {}", head(turn), layout.cycles_text(&turn.permutation)))?;
    }
    for (face, _) in puzzle.layered_faces() {
        budget.spend(moves.len() * layout.degree())?;
        let layer = |layer| match Move::find(moves.iter().cloned(), layer) {
            Some((turn, 1)) => turn.spelling.clone(),
            Some((turn, _)) => format!("{}'", turn.spelling),
            None => layout.cycles_text(layer),
        };
        lines.add(format!(
            "  layers {face} = {}",
            list(puzzle.layers_of(&face).iter().map(layer))
        ))?;
    }
    appearance(puzzle, &mut lines)?;
    macros.iter().try_for_each(|(name, value)| lines.add(format!("  let {name} = {value}")))?;
    lines.add("}")?;
    Ok(lines.text)
}

fn points(points: &[Point]) -> String {
    match points {
        [first, .., last] if (last - first) as usize + 1 == points.len() => {
            format!("{first}..{last}")
        }
        _ => list(points.iter().map(Point::to_string)),
    }
}

fn family(layout: &Layout, name: &str, pieces: &[Piece]) -> String {
    let twists = layout.declared_twists(&pieces[0]).map(|twists| format!("twists: {twists}"));
    let order = (!layout.is_cyclic(&pieces[0])).then(|| "cyclic: false".to_owned());
    let names = pieces.iter().map(|piece| layout.piece_spelling(piece));
    format!("  pieces {name}{} = {}", options(twists.into_iter().chain(order)), wrapped(names, " "))
}

fn options(options: impl Iterator<Item = String>) -> String {
    Some(joined(options, ", "))
        .filter(|all| !all.is_empty())
        .map(|all| format!(" ({all})"))
        .unwrap_or_default()
}

/// `alias M (htm: 2, qtm: 2)`
fn head(turn: &Move) -> String {
    let keyword = match turn.role {
        Role::Generator => "move",
        Role::Rotation => "rotation",
        Role::Mirror => "mirror",
        Role::Alias => "alias",
    };
    let name = if is_name(&turn.name) { turn.name.clone() } else { quote(&turn.name) };
    let [own, usual] =
        [turn.cost, Cost::usual(turn.role)].map(|cost| [cost.htm, cost.qtm, cost.stm, cost.etm]);
    let costs = ["htm", "qtm", "stm", "etm"].into_iter().zip(own).zip(usual);
    let unusual = costs
        .filter(|((_, own), usual)| own != usual)
        .map(|((metric, own), _)| format!("{metric}: {own}"));
    format!("{keyword} {name}{}", options(unusual))
}

fn appearance(puzzle: &Puzzle, lines: &mut Lines) -> Result<()> {
    let layout = &puzzle.layout;
    let places =
        |stickers: &[Point]| list(stickers.iter().map(|&sticker| layout.sticker_name(sticker)));
    lines.add("")?;
    // One line for a named place covers its piece's other stickers.
    let mut covered = vec![false; layout.degree()];
    for class in puzzle.look_alikes() {
        if !covered[class[0] as usize] {
            lines.add(format!("  alike {}", places(&class)))?;
        }
        class
            .iter()
            .flat_map(|&at| layout.whole_place(at))
            .for_each(|at| covered[at as usize] = true);
    }
    let (facelets, colours, net) =
        (puzzle.declared_facelets(), puzzle.colours(), puzzle.declared_net());
    if !facelets.is_empty() {
        lines.add(format!("  facelets {}", places(&facelets)))?;
    }
    if !colours.is_empty() {
        lines.add(format!(
            "  colors {}",
            list(colours.iter().map(|colour| quote(&colour.to_string())))
        ))?;
    }
    if !net.is_empty() {
        lines.add("  net {")?;
        for outline in net {
            let corners =
                joined(outline.corners.iter().map(|[x, y]| format!("{{{x}, {y}}}")), ", ");
            lines
                .add(format!("    {{{}, {{{corners}}}}},", layout.sticker_name(outline.sticker)))?;
        }
        lines.add("  }")?;
    }
    puzzle
        .twizzle_name()
        .iter()
        .try_for_each(|name| lines.add(format!("  twizzle {}", quote(name))))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", wrapped(items, ", "))
}

/// The `items` with `between` them, and a comma where a line is full.
fn wrapped(items: impl Iterator<Item = String>, between: &str) -> String {
    let (mut text, mut column) = (String::new(), 16);
    for item in items {
        if column + item.len() > WIDTH && !text.is_empty() {
            text += ",\n    ";
            column = 4;
        } else if !text.is_empty() {
            text += between;
        }
        column += item.len() + between.len();
        text += &item;
    }
    text
}
