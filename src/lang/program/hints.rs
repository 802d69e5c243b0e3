//! Hints for text that is an error here, but that `alg("…")` or another puzzle would accept.

use std::ops::Range;

use crate::base::wording::{quoted, shorten};
use crate::base::{Budget, Diagnostic, Span};
use crate::lang::builtins::PRELUDE;
use crate::lang::eval::Evaluator;
use crate::lang::resolve::definition::Mode;
use crate::lang::resolve::scope::Scope;
use crate::lang::value::Value;
use crate::puzzle::{ReadOptions, Reader};
use crate::syntax::tokens::{Token, TokenKind, tokens};
use crate::syntax::{parse, quote};

/// Lines of more bytes than this get no hint.
const LONGEST_LINE: usize = 10_000;
/// The puzzles that are tried on an unknown word, since their moves are often quoted.
const LIKELY_PUZZLES: [&str; 5] = ["cube3", "m12", "m24", "skewb_schoenert", "megaminx"];

/// Adds such a hint to an error of notation, if one applies.
pub fn add_notation_hint(error: Diagnostic, scope: &Scope, budget: &Budget) -> Diagnostic {
    let Some(span) = error.span().filter(|_| error.is_unreadable()) else { return error };
    let whole_line = span.whole_line();
    let (line, start) = (whole_line.text(), whole_line.range().start);
    if line.len() > LONGEST_LINE {
        return error;
    }
    let fault = span.range().start - start..span.range().end - start;
    let covers_fault = |range: &Range<usize>| range.start <= fault.start && fault.end <= range.end;
    // A hint is not worth waiting for, so the search for one gets a second at most.
    let budget = budget.grace();

    let mut pasted = paste_ranges(line).into_iter().filter(covers_fault);
    let word =
        tokens(line).find(|token| token.kind == TokenKind::Word && covers_fault(&token.range()));
    let reading = pasted.find_map(|range| {
        let text = line[range].trim();
        alg_hint(text, scope, &budget).map(|hint| (text, hint))
    });
    match reading {
        Some((text, hint)) => {
            error.hint(hint).fix(&whole_line.of_slice(text), format!("alg({})", quote(text)))
        }
        None => {
            error.maybe_hint(word.and_then(|word| other_puzzle_hint(word.text, scope, &budget)))
        }
    }
}

/// The ranges of a line that might be a pasted maneuver, longest first: the whole line, what
/// follows an `=`, and the arguments of each call.
fn paste_ranges(line: &str) -> Vec<Range<usize>> {
    let mut paste_ranges = Vec::from_iter(std::iter::once(0..line.len()));
    let mut open = Vec::new();
    let mut previous = TokenKind::Space;
    for token in tokens(line) {
        match token.text {
            "=" => paste_ranges.push(token.range().end..line.len()),
            "(" => open.push((previous == TokenKind::Word).then_some(token.range().end)),
            ")" => paste_ranges.extend(open.pop().flatten().map(|start| start..token.start)),
            _ => {}
        }
        previous = token.kind;
    }
    paste_ranges.sort_by_key(|range| std::cmp::Reverse(range.len()));
    paste_ranges
}

/// A hint to use `alg`, if it reads `text` as some moves.
fn alg_hint(text: &str, scope: &Scope, budget: &Budget) -> Option<String> {
    // Text with a group in it, or a name that is no permutation, is faulty twyst and not a paste.
    let is_other_value =
        |name: &str| !matches!(scope.lookup(name), None | Some(Value::Permutation(_)));
    let is_twyst = |token: Token| {
        token.text == "<" || (token.kind == TokenKind::Word && is_other_value(token.text))
    };
    if tokens(text).any(is_twyst) {
        return None;
    }
    let reader = Reader::new(scope.puzzle()?, ReadOptions::default()).ok()?;
    let maneuver = reader.read(text, None, budget).ok()?.element;
    let moves = maneuver.text(budget).ok().filter(|moves| moves != "()")?;
    let literal = if text.contains('\\') { format!(r#""""{text}""""#) } else { quote(text) };
    let literal = if shorten(text, 60) == text { &literal } else { "\"…\"" };
    Some(format!("`alg({literal})` reads this as {}", quoted(&moves)))
}

/// A hint to switch puzzles, if `word` is a maneuver of another one.
fn other_puzzle_hint(word: &str, scope: &Scope, budget: &Budget) -> Option<String> {
    let last_value = |source: String| {
        let (mut scope, mut last) = (scope.clone(), None);
        for statement in parse(&Span::whole("advice", source, None), budget).ok()? {
            let mut host = ();
            let mut evaluator = Evaluator::new(&PRELUDE, &mut host, budget, None);
            last = evaluator.execute(&statement, &mut scope, Mode::Imported).ok()?.shown;
        }
        last
    };
    // A word in lower case is more likely a place or a typo than another puzzle's moves.
    if !word.contains(char::is_uppercase) || last_value(word.to_owned()).is_some() {
        return None;
    }
    let mut puzzles = scope.definitions.keys().map(String::as_str).chain(LIKELY_PUZZLES);
    let name = puzzles.find(|name| {
        matches!(last_value(format!("use {name}; {word}")), Some(Value::Permutation(_)))
    })?;
    Some(format!("{} is a maneuver of {name}: switch with `use {name}`", quoted(word)))
}
