//! The prompt's choice of a dialect. It holds for `alg`, and for any entry that is just a maneuver.

use super::Session;
use super::markup::{Markup, Tag};
use crate::base::wording::shorten;
use crate::base::{Budget, Result, Span};
use crate::lang::value::Value;
use crate::notation::{Dialect, Lower};
use crate::puzzle::{Element, Fit, ReadOptions, Reader};
use crate::syntax::quote;
use crate::syntax::tokens::tokens;

/// What `:notation` takes to go back to choosing by each text.
pub const AUTOMATIC: &str = "auto";

/// One line that tells a dialect from the others.
fn summary(dialect: &Dialect) -> String {
    let lower =
        (dialect.lower != Lower::Wide).then(|| format!("lower case is {}", dialect.lower.name()));
    let prime = dialect.prime.as_ref().map(|letter| format!("{letter} is a prime"));
    let outer = dialect.is_outer.then(|| "writes outer blocks".to_owned());
    let words = Vec::from_iter(dialect.words.keys().map(String::as_str)).join(" ");
    let words = (!words.is_empty())
        .then(|| format!("{} {words}", if dialect.is_closed { "only" } else { "with" }));
    let parts = Vec::from_iter([lower, prime, outer, words].into_iter().flatten());
    match (&*dialect.name, parts.join("; ")) {
        (Dialect::STANDARD, more) if !more.is_empty() => format!("the puzzle's names, {more}"),
        (Dialect::TWIZZLE, more) if more.is_empty() => "as in links".into(),
        (_, more) if more.is_empty() => "the puzzle's names".into(),
        (_, more) => more,
    }
}

impl Session {
    /// The puzzle's dialects, with a star at the chosen one.
    pub fn notation_listing(&self) -> Vec<Markup> {
        let dialects = self.puzzle().dialects();
        let rows = dialects.iter().map(|dialect| (&*dialect.name, summary(dialect)));
        let rows =
            [(AUTOMATIC, "whichever fits each pasted text".to_owned())].into_iter().chain(rows);
        let chosen = self.interpreter.notation.as_deref().unwrap_or(AUTOMATIC);
        let line = |(name, summary): (&str, String)| {
            let mark = if name.eq_ignore_ascii_case(chosen) { '*' } else { ' ' };
            Tag::Heading.on(format!("{mark} {name:12}")) + " " + &*shorten(&summary, 60)
        };
        rows.map(line).collect()
    }

    /// Chooses the dialect `name`, and says what that does.
    pub fn choose_notation(&mut self, name: &str) -> Result<Vec<Markup>> {
        let dialect = (name != AUTOMATIC).then(|| self.puzzle().dialect(name)).transpose()?;
        self.interpreter.notation = dialect.map(|dialect| dialect.name.clone());
        Ok(match &self.interpreter.notation {
            Some(name) => vec![
                format!("a line of moves is now read in {name}, and so is the text of `alg`")
                    .into(),
                "other expressions, and the moves that are shown, keep the puzzle's names".into(),
            ],
            None => Vec::new(),
        })
    }

    /// The maneuver that `alg` would read `text` as, if it would have no doubt, and the text has none of the user's names.
    pub fn as_pasted(&self, text: &str, budget: &Budget) -> Option<Element> {
        let options =
            ReadOptions { dialect: self.interpreter.notation.clone(), ..ReadOptions::default() };
        let reading = Reader::new(self.puzzle(), options).ok()?.read(text, None, budget).ok()?;
        let has_moves =
            reading.element.maneuver.as_ref().is_some_and(|moves| moves.written_length() > 0);
        let is_clear = reading.fit < Fit::Doubtful && reading.warnings.is_empty();
        (has_moves && is_clear && !self.has_users_name(text)).then_some(reading.element)
    }

    fn has_users_name(&self, text: &str) -> bool {
        tokens(text).any(|token| self.interpreter.scope.user_names().any(|name| name == token.text))
    }

    /// The call of `alg` that `source` stands for, if it is a maneuver on the likes of Square-1.
    pub fn in_special_notation(&mut self, source: &Span, budget: &Budget) -> Option<Span> {
        self.puzzle().special_notation().and_then(|_| self.in_chosen_notation(source, budget))
    }

    /// The call of `alg` that `source` stands for, if a dialect is chosen and `source` is a maneuver
    /// in it. An entry with one of the user's names is left to the language, and so are cycles.
    pub(super) fn in_chosen_notation(&mut self, source: &Span, budget: &Budget) -> Option<Span> {
        // Square-1's pairs and the clock's signs are no syntax of the language, so they need no choosing.
        let standard = self.puzzle().special_notation().map(|dialect| dialect.name.clone());
        let (name, text) = (self.interpreter.notation.clone().or(standard)?, source.text().trim());
        let may_start_with_grip = text.starts_with('{');
        let is_program = text.contains(['\n', ';', '{']) && !may_start_with_grip;
        let is_file = source.source().path.is_some();
        if is_file || is_program || self.has_users_name(text) {
            return None;
        }
        let options = ReadOptions { dialect: Some(name.clone()), ..ReadOptions::default() };
        let reading = Reader::new(self.puzzle(), options).ok()?.read(text, None, budget).ok()?;
        let has_moves = reading.element.maneuver.is_some_and(|moves| moves.written_length() > 0);
        let is_other_value = match self.value_of(source, budget).ok().flatten() {
            // To the language a pair such as `(1,0)` is a cycle of numbers.
            Some(Value::Permutation(element))
                if element.owner.0.is_none() && reading.dialect.pair.is_some() =>
            {
                false
            }
            Some(Value::Permutation(element)) => {
                element.maneuver.is_none() || self.interpreter.notation.is_none()
            }
            // To the language a grip is a list.
            Some(_) => !(may_start_with_grip && reading.dialect.grip.is_some()),
            None => false,
        };
        let call = format!("alg({}, notation: {})", quote(text), quote(&name));
        (has_moves && reading.fit < Fit::Doubtful && !is_other_value)
            .then(|| Span::whole(source.source_name(), call, None))
    }
}
