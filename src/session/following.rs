//! Matching the moves of a maneuver with the text that it was typed as, so that a player can follow the text.
//!
//! A maneuver keeps no spans. But it keeps its moves in the order that they were written, so each word
//! is evaluated alone, and takes as many of them as it stands for.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::Session;
use crate::base::Budget;
use crate::lang::value::Value;
use crate::puzzle::Maneuver;
use crate::syntax::tokens::{TokenKind, tokens};

/// Longer texts and maneuvers are not followed.
const MAX_LENGTH: usize = 4_000;

/// The names of the moves as they are written, and for each move that is made, its index among those.
fn written_moves(maneuver: &Maneuver, budget: &Budget) -> Option<(Vec<String>, Vec<usize>)> {
    if maneuver.written_length().max(maneuver.expanded_length()) > MAX_LENGTH as u64 {
        return None;
    }
    // Each move's count is replaced by its number, which expanding the brackets can only negate.
    let (mut names, mut indices) = (Vec::new(), Vec::new());
    let numbered = maneuver.map_turns(budget, &mut |turn, _| {
        names.push(turn.name.clone());
        Ok((turn.clone(), names.len().into()))
    });
    let expanded = numbered.ok()?.for_each_turn(budget, &mut |_, number| {
        indices.extend(number.magnitude().to_usize().map(|number| number - 1));
        Ok(())
    });
    expanded.ok().map(|()| (names, indices))
}

/// The words of a program, each with its primes and its power.
fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut previous) = (Vec::<Range<usize>>::new(), TokenKind::Space);
    for token in tokens(text) {
        let touching = words.last_mut().filter(|word| word.end == token.start);
        match (token.kind, touching) {
            (TokenKind::Suffix | TokenKind::Number, Some(word)) => word.end = token.range().end,
            (TokenKind::Word, _) if previous != TokenKind::Keyword => words.push(token.range()),
            _ => {}
        }
        previous = if token.is_blank() { previous } else { token.kind };
    }
    words
}

/// The same in a notation like Square-1's or the clock's: pairs in parentheses, slashes, and what is
/// between spaces.
fn special_words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = match first {
            '(' => rest.find(')').map_or(rest.len(), |close| close + 1),
            _ if first == '/' || first.is_whitespace() => first.len_utf8(),
            _ => rest.find(|c: char| "(/".contains(c) || c.is_whitespace()).unwrap_or(rest.len()),
        };
        words.extend((!first.is_whitespace()).then_some(start..start + length));
        start += length;
    }
    words
}

impl Session {
    /// For each move that `maneuver` makes, the bytes of `text` that it comes from. There are none
    /// unless `text` spells the moves out, or names them.
    pub fn follow(
        &mut self,
        text: &str,
        maneuver: &Maneuver,
        budget: &Budget,
    ) -> Option<Vec<Range<usize>>> {
        let (names, indices) =
            written_moves(maneuver, budget).filter(|_| text.len() <= MAX_LENGTH)?;
        let ways = [words as fn(&str) -> _, special_words];
        let ranges = ways.into_iter().find_map(|split| {
            let found =
                split(text).into_iter().flat_map(|word| self.moves_of_word(text, word, budget));
            let (found_names, ranges): (Vec<_>, Vec<_>) = found.unzip();
            (found_names == names).then_some(ranges)
        })?;
        Some(indices.into_iter().map(|index| ranges[index].clone()).collect())
    }

    /// The written moves of the `word` of `text`, each with its part of the word. In `RU2`, a move
    /// ends with the longest start of the word that has no later move.
    fn moves_of_word(
        &mut self,
        text: &str,
        word: Range<usize>,
        budget: &Budget,
    ) -> Vec<(String, Range<usize>)> {
        let mut names_up_to = |end: usize| match self.preview(text.get(word.start..end)?, budget)? {
            Value::Permutation(element) => {
                Some(written_moves(element.maneuver.as_ref()?, budget)?.0)
            }
            _ => None,
        };
        let names = names_up_to(word.end).unwrap_or_default();
        let mut ends = vec![word.end; names.len()];
        for end in (word.start + 1..word.end).filter(|_| names.len() > 1) {
            let start = names_up_to(end)
                .filter(|start| start.len() < names.len() && names.starts_with(start));
            if let Some((last, earlier)) =
                start.and_then(|start| ends[..start.len()].split_last_mut())
            {
                earlier.iter_mut().for_each(|old| *old = end.min(*old));
                *last = end;
            }
        }
        let start = |end: usize| {
            ends.iter().copied().filter(|&other| other < end).max().unwrap_or(word.start)
        };
        names.into_iter().zip(&ends).map(|(name, &end)| (name, start(end)..end)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text of each move that is made, with its offset.
    fn followed(setup: &str, text: &str) -> Option<String> {
        let (mut session, budget) = (Session::default(), Budget::default());
        session.interpreter.evaluate(setup).unwrap();
        let Some(Value::Permutation(element)) = session.preview(text, &budget) else {
            panic!("{text}")
        };
        let ranges = session.follow(text, element.maneuver.as_ref()?, &budget)?;
        Some(
            Vec::from_iter(
                ranges.into_iter().map(|range| format!("{}@{}", &text[range.clone()], range.start)),
            )
            .join(" "),
        )
    }

    #[test]
    fn each_move_is_found_where_it_was_typed() {
        let cases = [
            ("", "[R, U2] F'", "R@1 U2@4 R@1 U2@4 F'@8"),
            ("", "(R U)2' // F", "U@3 R@1 U@3 R@1"),
            ("", "RU2Rw’U'", "R@0 U2@1 Rw’@3 U'@8"),
            ("let sexy = R U", "let x2y = F sexy", "F@10 sexy@12 sexy@12"),
            ("use m12", "M2IM9", "M2@0 I@2 M9@3"),
            ("use square1", "(1,0) / (3, 3)/", "(1,0)@0 /@6 (3, 3)@8 (3, 3)@8 /@14"),
        ];
        for (setup, text, expected) in cases {
            assert_eq!(followed(setup, text).as_deref(), Some(expected));
        }
        assert_eq!(followed("", "mirror(R U)"), None);
    }
}
