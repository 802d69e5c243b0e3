//! What is unknown because a statement has failed. A later statement that depends on it is passed
//! over, since its errors and its verdicts would only be consequences.
//!
//! A damaged statement has no tree, so all of this goes by tokens.

use rustc_hash::FxHashSet;

use crate::base::Diagnostic;
use crate::lang::resolve::scope::{ANSWER, Scope};
use crate::syntax::tokens::{Token, TokenKind, tokens};

#[derive(Default)]
pub struct Unknown {
    names: FxHashSet<String>,
    /// Whether the last `use` failed.
    puzzle: bool,
    /// Whether any `import` failed, so that there is no telling which names are missing.
    imports: bool,
}

/// The keyword that starts a statement, the names that it defines, and its other tokens.
fn split(statement: &str) -> (&str, Vec<&str>, Vec<Token<'_>>) {
    let mut rest = Vec::from_iter(tokens(statement).filter(|token| token.kind != TokenKind::Space));
    let keyword = rest
        .first()
        .filter(|token| token.kind == TokenKind::Keyword)
        .map_or("", |token| token.text);
    let head = match keyword {
        "let" => rest.iter().position(|token| token.text.ends_with('=')).unwrap_or(rest.len()),
        "fn" | "puzzle" => rest.len().min(2),
        _ => 0,
    };
    let words = rest.drain(..head).filter(|token| token.kind == TokenKind::Word);
    let names = words.map(|token| token.text).collect();
    (keyword, names, rest)
}

impl Unknown {
    /// Whether `statement` depends on something unknown.
    pub fn affects(&self, statement: &str) -> bool {
        if self.names.is_empty() && !self.puzzle {
            return false;
        }
        let (keyword, _, rest) = split(statement);
        self.puzzle && !matches!(keyword, "use" | "puzzle")
            || rest.iter().any(|token| self.names.contains(token.text))
    }

    /// Whether `error` may only say that an unknown name is missing, perhaps from inside a word.
    pub fn explains(&self, error: &Diagnostic) -> bool {
        let word = error.span().map_or("", |span| span.text());
        error.is_unreadable()
            && (self.imports || self.names.iter().any(|name| is_run_together(word, name)))
    }

    /// Notes that `statement` has failed or was passed over.
    pub fn add(&mut self, statement: &str, scope: &Scope) {
        let (keyword, mut names, rest) = split(statement);
        match keyword {
            "use" => self.puzzle = true,
            "import" => self.imports = true,
            // A name of the user's that starts an inner statement is being assigned to.
            "for" | "while" | "if" => {
                let starts = rest.windows(2).filter(|pair| {
                    pair[0].kind == TokenKind::LineEnd || matches!(pair[0].text, "{" | ";")
                });
                names.extend(
                    starts.map(|pair| pair[1].text).filter(|word| scope.user_value(word).is_some()),
                );
            }
            "" => names.push(ANSWER),
            _ => {}
        }
        self.names.extend(names.into_iter().map(String::from));
    }

    /// Notes that `statement` has succeeded.
    pub fn remove(&mut self, statement: &str) {
        if self.names.is_empty() && !self.puzzle {
            return;
        }
        let (keyword, names, _) = split(statement);
        self.puzzle &= keyword != "use";
        for name in names.into_iter().chain(keyword.is_empty().then_some(ANSWER)) {
            self.names.remove(name);
        }
    }
}

/// Whether `word` may be `name` with moves or a count run together with it, as in `Rsexy2`.
fn is_run_together(word: &str, name: &str) -> bool {
    word.split_once(name).is_some_and(|(before, after)| {
        !before.contains(char::is_lowercase) && !after.contains(char::is_lowercase)
    })
}
