//! GAP's generator lists, as people write them and as Twizzle's geometry exports them.

mod parse;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::import::{Moves, numbered};
use super::names::{exported, fresh, renamings, role_of};
use super::{Lines, joined};
use crate::base::wording::{all_of, quoted};
use crate::base::{At, Budget, Result, Span, bail, error};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::puzzle::{Draft, Puzzle, Role, Written};
use crate::syntax::characters::prefix_length;
use parse::{Kind, Program, Term, check_point, parse};

/// Keeps a move's name clear of GAP's own, such as `E` and `X`.
const PREFIX: &str = "M_";

fn move_name(variable: &str) -> &str {
    Some(variable.trim_start_matches(PREFIX)).filter(|name| !name.is_empty()).unwrap_or(variable)
}

/// GAP breaks a long line with a backslash, even inside a number. This moves such a break behind
/// the number, so that lines keep their count.
fn unbroken(text: &str) -> String {
    let text = text.replace("\\\r\n", "\\\n");
    let mut parts = text.split("\\\n");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (rest_of_word, rest) =
            part.split_at(prefix_length(part, |c| c.is_alphanumeric() || c == '_'));
        text + rest_of_word + "\n" + rest
    })
}

pub fn read(source: &Span, budget: &Budget) -> Result<Draft> {
    let unbroken = Span::whole(source.source_name(), unbroken(source.text()), None);
    let program = parse(&unbroken, budget)?;
    let mut moves = Moves::default();
    let generators = generators(&program)?;
    for (variable, (at, term)) in &program.named {
        let Ok(Term { kind: Kind::Permutation(permutation, written), .. }) = term else { continue };
        add(&mut moves, move_name(variable), at, permutation, written.as_deref())?;
        if generators.is_some() && role_of(move_name(variable)) == Role::Generator {
            moves.0[move_name(variable)].role = Role::Alias;
        }
    }
    let mut taken = IndexSet::from_iter(moves.0.keys().cloned());
    for (term, number) in generators.into_iter().flatten().zip(1..) {
        match &term.kind {
            Kind::Named(variable) => {
                moves.0[move_name(variable)].role = role_of(move_name(variable))
            }
            Kind::Permutation(permutation, written) => {
                let name = fresh(&format!("g{number}"), "", &mut taken);
                add(&mut moves, &name, &term.span, permutation, written.as_deref())?;
            }
            _ => bail!(&term.span => "expected a permutation among the generators"),
        }
    }
    let classes = match program.named.get("ip") {
        Some((_, term)) => identical_points(term.as_ref().map_err(Clone::clone)?)?,
        None => Vec::new(),
    };
    let all = Group::new(moves.0.values().map(|found| found.permutation.clone()).collect());
    let written = moves.0.values().flat_map(|found| found.draft.written.iter().flatten().flatten());
    let listed = classes.iter().flatten().copied().chain(written.map(|(point, _)| *point));
    let last = listed.map(|point| point as usize).fold(all.degree().max(2) - 1, usize::max);
    let classes = with_their_pieces(classes, &all, budget)?;
    moves.on_layout(None, numbered(last)?, &unbroken, budget, |puzzle| {
        puzzle.merge_looks(classes.into_iter())
    })
}

fn add(
    moves: &mut Moves,
    name: &str,
    at: &Span,
    permutation: &Permutation,
    written: Option<&Written>,
) -> Result<()> {
    let mut seen = FxHashSet::default();
    let permutation =
        match written.into_iter().flatten().flatten().find(|(point, _)| !seen.insert(point)) {
            Some((point, at)) => {
                Err(error!("the point {point} comes twice in this permutation").at(at))
            }
            None => Ok(permutation.clone()),
        };
    moves.add(name, at, permutation).map(|found| found.draft.written = written.cloned())
}

/// The list `Gen`, or else the file's group, or else its list of permutations. Without any of
/// those, every permutation that it names is a generator.
fn generators(program: &Program) -> Result<Option<&[Term]>> {
    if let Some((at, term)) = program.named.get("Gen") {
        return match &term.as_ref().map_err(Clone::clone)?.kind {
            Kind::List(items) => Ok(Some(items)),
            _ => bail!(at => "`Gen` should be a list of permutations"),
        };
    }
    let named = program.named.values().filter_map(|(at, term)| Some((at, term.as_ref().ok()?)));
    let all = Vec::from_iter(named.chain(program.bare.iter().map(|term| (&term.span, term))));
    let has_group = all.iter().any(|(_, term)| matches!(term.kind, Kind::Group(_)));
    let choices = all.into_iter().filter_map(|(at, term)| match &term.kind {
        Kind::Group(items) => Some((at, &items[..])),
        Kind::List(items) if !has_group => {
            program.permutation(items.first()?).map(|_| (at, &items[..]))
        }
        _ => None,
    });
    match Vec::from_iter(choices)[..] {
        [] => Ok(None),
        [(_, only)] => Ok(Some(only)),
        ref several => {
            let names = all_of(several.iter().take(5).map(|(at, _)| quoted(at.text())));
            Err(error!("this file has several sets of generators: {names}")
                .at(several[1].0)
                .hint("say which is the puzzle's, with a line `Gen := [ … ];`"))
        }
    }
}

fn identical_points(list: &Term) -> Result<Vec<Vec<Point>>> {
    let malformed = |term: &Term| error!("`ip` should be a list of lists of points").at(&term.span);
    let point = |term: &Term| match &term.kind {
        Kind::Integer(number) => check_point(number.try_into().unwrap_or(0), &term.span),
        _ => Err(malformed(term)),
    };
    let class = |term: &Term| match &term.kind {
        Kind::List(points) => points.iter().map(point).collect(),
        _ => Err(malformed(term)),
    };
    match &list.kind {
        Kind::List(classes) => classes.iter().map(class).collect(),
        _ => Err(malformed(list)),
    }
}

/// `ip` names one sticker of each piece. Where two such are alike, so are the others on their pieces.
fn with_their_pieces(
    mut classes: Vec<Vec<Point>>,
    group: &Group,
    budget: &Budget,
) -> Result<Vec<Vec<Point>>> {
    if classes.iter().all(|class| class.len() < 2) {
        return Ok(classes);
    }
    let listed = FxHashSet::<Point>::from_iter(classes.iter().flatten().copied());
    // By sticker, the stickers of its piece, in an order that the moves keep. The first tells the orbit.
    let mut frames = FxHashMap::<Point, (Point, Vec<Point>)>::default();
    for piece in group.pieces(budget)? {
        let Some(&first) = piece.iter().find(|point| listed.contains(point)) else { continue };
        let mut pending = vec![(first, piece)];
        while let Some((sticker, frame)) = pending.pop() {
            if !frames.contains_key(&sticker) {
                budget.allocate::<Point>(frame.len() * group.generators().len())?;
                let carried = |g: &Permutation| {
                    (g.image(sticker), frame.iter().map(|&at| g.image(at)).collect())
                };
                pending.extend(group.generators().iter().map(carried));
                frames.insert(sticker, (first, frame));
            }
        }
    }
    let mut more = Vec::new();
    for class in &classes {
        let mut firsts = FxHashMap::default();
        for (orbit, frame) in class.iter().filter_map(|point| frames.get(point)) {
            let pairs = firsts.entry(orbit).or_insert(frame).iter().zip(frame);
            more.extend(
                pairs
                    .filter(|(a, b)| !listed.contains(a) && !listed.contains(b))
                    .map(|(&a, &b)| vec![a, b]),
            );
        }
    }
    classes.extend(more);
    Ok(classes)
}

pub fn write(puzzle: &Puzzle, budget: &Budget) -> Result<String> {
    let (layout, moves, mut lines) = (&puzzle.layout, exported(puzzle)?, Lines::new(budget));
    let shift = Point::from(layout.has_sticker(0));
    let numbers = |points: &[Point]| joined(points.iter().map(|point| point + shift), ",");
    lines.add(format!("# {}", puzzle.name.escape_default()))?;
    renamings(&moves).try_for_each(|line| lines.add(format!("# {line}")))?;
    for row in layout.stickers().chunks(10).filter(|_| layout.is_named()) {
        let named =
            row.iter().map(|&sticker| format!("{}={}", sticker + 1, layout.sticker_name(sticker)));
        lines.add(format!("# {}", joined(named, " ")))?;
    }
    if shift > 0 && !layout.is_named() {
        lines.add("# Each point is one more than in twyst, since GAP counts from 1.")?;
    }
    for (name, turn) in &moves {
        let cycles =
            turn.permutation.cycles().into_iter().map(|cycle| format!("({})", numbers(&cycle)));
        let cycles = Some(String::from_iter(cycles)).filter(|text| !text.is_empty());
        lines.add(format!("{PREFIX}{name} := {};;", cycles.as_deref().unwrap_or("()")))?;
    }
    let generators = moves.iter().filter(|(_, turn)| turn.role == Role::Generator);
    lines.add(format!(
        "Gen := [{}];;",
        joined(generators.map(|(name, _)| format!("{PREFIX}{name}")), ", ")
    ))?;
    lines.add("G := Group(Gen);;")?;
    let mut classes = puzzle.look_alikes();
    let alike = FxHashSet::<Point>::from_iter(classes.iter().flatten().copied());
    classes.extend(layout.stickers().iter().filter(|at| !alike.contains(at)).map(|&at| vec![at]));
    lines.add("# The points in each class look alike.")?;
    lines.add(format!(
        "ip := [{}];;",
        joined(classes.iter().map(|class| format!("[{}]", numbers(class))), ", ")
    ))?;
    Ok(lines.text)
}
