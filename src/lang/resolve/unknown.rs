//! The error for an unknown name, with a guess at what was meant.

use std::ops::Range;

use super::Resolver;
use super::scope::ANSWER;
use super::word::Word;
use crate::base::wording::{closest, did_you_mean, quoted, shorten};
use crate::base::{At, Diagnostic, error};

use crate::puzzle::Role;
use crate::syntax::characters::KEYWORDS;

/// Names that people know from GAP and elsewhere, separated by spaces, with a hint for each set.
const FOREIGN_NAMES: [(&str, &str); 12] = [
    (
        "Size Order",
        "`order(…)` takes a group or an element; the manual's page \"From GAP\" has the other names",
    ),
    ("len", "`size` counts a list's items, and `length` a maneuver's moves"),
    ("append push", "`xs + {x}` is a longer list, and in a block `xs += {x}` adds to one"),
    ("enumerate", "`zip(1..size(xs), xs)` numbers the items"),
    ("write write_csv write_text", "`export(x, \"file.csv\")` writes rows, and a string too"),
    ("plot", "`export(xs, \"plot.svg\")` plots a list of numbers"),
    ("is_subgroup", "`H <= G` tests for a subgroup"),
    ("parity", "`sign(on_pieces(restrict(p, corners)))` is the parity of the corners"),
    ("Sym symmetric SymmetricGroup", "the symmetric group is `<cycle(1..n), (1 2)>`"),
    ("Alt alternating AlternatingGroup", "the alternating group is `<cycle(1..n), (1 2)>'`"),
    ("dihedral DihedralGroup", "the dihedral group is `<cycle(1..n), position(reverse(1..n))>`"),
    ("play hint undo reset", "at the prompt, commands start with a colon, as in `:play`"),
];

impl Resolver<'_, '_> {
    /// The error for `word`, in which no name covers the byte range `gap`.
    pub(super) fn unknown(&self, word: Word, gap: Range<usize>) -> Diagnostic {
        let mut names = self.scope.all_names();
        names.extend(self.locals.iter().map(|local| local.name).chain(KEYWORDS).map(String::from));
        let suggestion = did_you_mean(word.text, &names)
            .filter(|_| word.text.len() > 3 || !word.text.contains(['.', '_']));
        let (quoted_word, missing) = (quoted(word.text), word.part(gap.clone()));
        let is_call = word.span().after().starts_with('(');
        let looks_like_a_name =
            word.text.chars().filter(char::is_ascii_lowercase).count() * 2 > word.text.len().max(2);

        if let Some(other) = self.scope.lookup(missing.text).and_then(|value| value.owner().0)
            && self.scope.puzzle().is_some_and(|current| !current.is_same(&other))
        {
            let name = quoted(missing.text);
            return error!("{name} belongs to {}, so it is no part of a word here", other.name)
                .at(&missing.span());
        }

        let is_listed = |names: &str| names.split(' ').any(|name| name == word.text);
        let mut intended = None;
        let hint = match suggestion {
            _ if word.text == ANSWER => {
                Some("`ans` is the last value displayed, and there is none yet".into())
            }
            _ if let Some((_, advice)) =
                FOREIGN_NAMES.iter().find(|(names, _)| is_listed(names)) =>
            {
                Some((*advice).into())
            }
            _ if missing.text.starts_with(|c: char| c.is_ascii_digit()) => {
                Some("a name that ends in a digit takes a count only through `^`".into())
            }
            None if !looks_like_a_name && !is_call => self.moves_hint(),
            suggestion => suggestion.inspect(|_| intended = closest(word.text, &names)),
        };
        let noun = if is_call && looks_like_a_name { "function" } else { "name" };
        let error = match gap.len() == word.text.len() || looks_like_a_name {
            true => error!("unknown {noun} {quoted_word}").at(&word.span()),
            false => error!("unknown name {} inside the word {quoted_word}", quoted(missing.text))
                .at(&missing.span()),
        };
        let error = intended.into_iter().fold(error, |error, name| error.fix(&word.span(), name));
        error.maybe_hint(hint).unreadable()
    }

    fn moves_hint(&self) -> Option<String> {
        let puzzle = self.scope.puzzle()?;
        let moves = puzzle.moves();
        let typed = moves.iter().filter(|turn| turn.role != Role::Mirror);
        let names = Vec::from_iter(typed.map(|turn| turn.spelling.as_str())).join(" ");
        (!names.is_empty())
            .then(|| format!("the moves of {} are {}", puzzle.name, shorten(&names, 100)))
    }
}
