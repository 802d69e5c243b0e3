//! A GAP file's statements. Those that could change its permutations must be understood.

use indexmap::IndexMap;

use super::parse::{Kind, Term, term};
use crate::base::wording::quoted;
use crate::base::{At, Budget, Diagnostic, Result, Span, bail, error};
use crate::formats::is_blank;
use crate::perm::Permutation;
use crate::syntax::characters::{is_line_end, prefix_length};

/// Words that start code which may change a list, or run an assignment any number of times.
const CODE: [&str; 10] =
    ["Add", "Append", "Remove", "Unbind", "Read", "for", "while", "repeat", "if", "function"];

/// What a file's statements make, in their order. A bare list or group has no name.
#[derive(Default)]
pub struct Program {
    /// With where each name stands. A value that is no business of ours is the error that says so.
    pub named: IndexMap<String, (Span, Result<Term>)>,
    pub bare: Vec<Term>,
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let is_end = |byte: u8| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    text.bytes().position(is_end).map_or(text.len(), |end| end + 1)
}

fn tokens(source: &Span, budget: &Budget) -> Result<Vec<Span>> {
    let (text, mut at, mut tokens) = (source.text(), 0, Vec::new());
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, counts) = match first {
            '#' => (prefix_length(rest, |c| !is_line_end(c)), false),
            '"' => (string_length(rest), true),
            _ if is_blank(first) => (first.len_utf8(), false),
            _ if rest.starts_with(":=") || rest.starts_with("..") => (2, true),
            _ => (
                prefix_length(rest, |c| c.is_alphanumeric() || c == '_').max(first.len_utf8()),
                true,
            ),
        };
        budget.spend(20)?;
        if counts {
            budget.push(&mut tokens, source.part(at..at + length))?;
        }
        at += length;
    }
    Ok(tokens)
}

pub fn beyond_twyst(error: Diagnostic) -> Diagnostic {
    error.note("twyst reads assignments of cycles, `*`, `^`, `Inverse`, `Comm`, `PermList`, lists and `Group`, and runs no other GAP code")
}

impl Program {
    pub fn permutation<'a>(&'a self, term: &'a Term) -> Option<&'a Permutation> {
        match &term.kind {
            Kind::Permutation(permutation, _) => Some(permutation),
            Kind::Named(name) => match &self.named[name].1.as_ref().ok()?.kind {
                Kind::Permutation(permutation, _) => Some(permutation),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn read(source: &Span, budget: &Budget) -> Result<Self> {
        let mut program = Self::default();
        for statement in tokens(source, budget)?.split_inclusive(|token| token.text() == ";") {
            program.add(statement, budget)?;
        }
        Ok(program)
    }

    fn add(&mut self, statement: &[Span], budget: &Budget) -> Result<()> {
        let last = &statement[statement.len() - 1];
        let is_closed = last.text() == ";";
        let (name, value) = match &statement[..statement.len() - usize::from(is_closed)] {
            [name, sign, value @ ..] if sign.text() == ":=" => (Some(name), value),
            value => (None, value),
        };
        let term = term(value, last, self, budget);
        // What GAP printed, a list or a group, has no semicolon.
        if !is_closed && !matches!(term, Ok(Term { kind: Kind::List(_) | Kind::Group(_), .. })) {
            let error = error!("the file ends in the middle of a statement");
            return Err(error.at(last).hint("it may have been cut off, or lack its last `;`"));
        }
        if let (None, [_, sign, ..]) = (name, value)
            && sign.text() == "="
        {
            return Err(error!("this compares, and assigns nothing")
                .at(sign)
                .hint("GAP assigns with `:=`"));
        }
        if let Some(code) =
            value.iter().find(|token| token.text() == ":=" || CODE.contains(&token.text()))
        {
            return Err(beyond_twyst(error!("this statement may change the generators").at(code)));
        }
        let is_permutation = |token: &Span| {
            let known = self.named.get(token.text()).and_then(|(_, term)| term.as_ref().ok());
            ["(", "PermList"].contains(&token.text())
                || known.is_some_and(|term| self.permutation(term).is_some())
        };
        let start = value.iter().position(|token| !["[", "Group"].contains(&token.text()));
        let is_ours = start
            .is_some_and(|start| is_permutation(&value[start]) && (name.is_some() || start > 0));
        match (name, term) {
            (_, Err(error)) if is_ours || !error.is_mistake() => return Err(error),
            (Some(name), _) if self.named.contains_key(name.text()) => {
                bail!(name => "{} is defined twice", quoted(name.text()))
            }
            (Some(name), term) => {
                _ = self.named.insert(name.text().to_owned(), (name.clone(), term))
            }
            (None, term) => self.bare.extend(term),
        }
        Ok(())
    }
}
