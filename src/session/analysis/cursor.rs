//! Questions about one place in an analysed file: what is there, where it is defined, and what may
//! be typed next.

use std::ops::Range;

use super::{Analysis, Examined};
use crate::base::{Budget, Diagnostic, DiagnosticKind, Fix, Span};
use crate::lang::resolve::scope::{ANSWER, Scope};
use crate::lang::value::Value;
use crate::session::completion::{Completions, Description, ListFolder};
use crate::session::markup::{Markup, Tag};
use crate::session::{Session, cases, display, help};
use crate::syntax::characters::DECLARATIONS;
use crate::syntax::recover::Part;
use crate::syntax::surroundings::Surroundings;
use crate::syntax::tokens::{TokenKind, tokens};
use crate::syntax::tree::{Declaration, Expr, ExprKind, Name, StatementKind};

/// What is said of the text at `range`.
pub struct Hover {
    pub range: Range<usize>,
    pub lines: Vec<Markup>,
}

/// The token of `statement` at `offset`.
fn token_at(statement: &Span, offset: usize) -> Option<(TokenKind, Span)> {
    let start = statement.range().start;
    let token = tokens(statement.text()).find(|token| start + token.range().end > offset)?;
    Some((token.kind, statement.subspan(token.range())))
}

impl Analysis {
    fn index_at(&self, offset: usize) -> Option<usize> {
        let index =
            self.statements.partition_point(|examined| examined.part.span().range().end <= offset);
        self.statements.get(index)?.part.span().range().contains(&offset).then_some(index)
    }

    /// The scope of the place at `offset`, if it was kept.
    fn scope_at(&self, offset: usize) -> Option<&Scope> {
        let inner =
            self.index_at(offset).and_then(|index| self.statements[index].inner_scope.as_ref());
        inner.or_else(|| {
            self.scopes.get(self.scopes.partition_point(|(end, _)| *end <= offset))?.1.as_ref()
        })
    }

    /// A session that has the names and the puzzle of the place at `offset`, or else those that it had.
    fn session_at(&mut self, offset: usize) -> &mut Session {
        if let Some(scope) = self.scope_at(offset) {
            self.session.interpreter.scope = scope.clone();
        }
        &mut self.session
    }

    /// A session that uses the last puzzle that the file defines, or else is as the file leaves it.
    pub fn session_of_puzzle(&mut self) -> &mut Session {
        let last = self.statements.iter().rfind(|examined| examined.inner_scope.is_some());
        self.session_at(last.map_or(usize::MAX - 1, |examined| examined.part.span().range().start))
    }

    /// The effect and the order of the maneuver at `offset`, or the value or the help of the name there.
    pub fn hover(&mut self, offset: usize, budget: &Budget) -> Option<Hover> {
        let in_prose = self.maneuvers.iter().find(|(range, _)| range.contains(&offset));
        let (range, value) = match in_prose {
            Some((range, maneuver)) => (range.clone(), maneuver.clone().into()),
            None => {
                let index = self.index_at(offset).filter(|&index| {
                    self.statements[index].is_evaluable && self.scope_at(offset).is_some()
                })?;
                self.session_at(offset);
                let (span, value) =
                    value_at(&self.statements[index], offset, &mut self.session, budget)?;
                if let Value::Function(_) = value {
                    return Some(Hover {
                        range: span.range(),
                        lines: help::on(span.text(), &self.session).ok()?,
                    });
                }
                (span.range(), value)
            }
        };
        let mut lines = display::lines(&value, true, budget).ok()?;
        lines.extend(
            cases::lines(&value, &self.session.interpreter.steps, budget).unwrap_or_default(),
        );
        Some(Hover { range, lines })
    }

    /// Where the name or the file at `offset` is defined. The standard library is in no file, so its names have no such place.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let Part::Intact(statement) = &self.statements[self.index_at(offset)?].part else {
            return None;
        };
        let (kind, word) = token_at(&statement.span, offset)?;
        if matches!(kind, TokenKind::String { .. }) {
            let loaded_here =
                self.definitions.iter().filter(|(from, _)| *from == statement.span.range().end);
            let mut elsewhere =
                loaded_here.filter(|(_, name)| name.span.source_name() != word.source_name());
            return elsewhere.next_back().map(|(_, name)| name.span.with_range(0..0));
        }
        let mut being_defined = statement.defined_names();
        being_defined.retain(|name| name.span.range() == word.range());
        let in_body = match &statement.kind {
            StatementKind::Puzzle(definition) => definition.declared_names(),
            _ => Vec::new(),
        };
        // The likeliest come first. A function may be defined after it is called.
        let (earlier, later) = self
            .definitions
            .split_at(self.definitions.partition_point(|(from, _)| *from <= offset));
        let locals = Surroundings::of(statement, offset).locals;
        let names = being_defined.into_iter().chain(locals.into_iter().rev()).chain(in_body);
        let names =
            Vec::from_iter(names.chain(earlier.iter().rev().chain(later).map(|(_, name)| name)));
        // In a word such as `Rsexy2`, the longest name that covers the offset is taken.
        let covers = |name: &&&Name| {
            let mut matches = word.text().match_indices(&name.text);
            matches.any(|(start, text)| {
                (start..start + text.len()).contains(&(offset - word.range().start))
            })
        };
        let is_builtin = self.session.interpreter.scope.builtin(word.text()).is_some();
        let found =
            names.iter().filter(covers).filter(|name| !is_builtin || name.text == word.text());
        found.min_by_key(|name| std::cmp::Reverse(name.text.len())).map(|name| name.span.clone())
    }

    /// The ways to complete the line up to `offset` of `source`, which may have been edited since it
    /// was analysed.
    pub fn complete(
        &mut self,
        source: &Span,
        offset: usize,
        list_folder: &ListFolder,
    ) -> Completions {
        let line_start = source.with_range(offset..offset).whole_line().range().start;
        let typed = &source.text()[line_start..offset];
        let mut completions = self.session_at(line_start).complete(typed, list_folder);
        // Local names are in no scope, but they are among the words of the statement.
        let statement = self.index_at(line_start + typed.len() - typed.trim_start().len());
        let statement = statement.map_or("", |index| self.statements[index].part.span().text());
        let (before, word) = typed.split_at(completions.start);
        let words =
            tokens(statement).filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
        let starts_declaration = statement.starts_with("puzzle") && before.trim().is_empty();
        let words = words.chain(DECLARATIONS.into_iter().filter(|_| starts_declaration));
        if !word.is_empty() && !before.contains('"') {
            let longer = words.filter(|other| other.len() > word.len() && other.starts_with(word));
            completions.candidates.extend(longer.map(String::from));
            completions.candidates.sort();
            completions.candidates.dedup();
        }
        Completions { start: line_start + completions.start, ..completions }
    }

    /// Describes a candidate of the last completion.
    pub fn describe(&self, candidate: &str) -> Description {
        self.session.describe(candidate)
    }

    /// Each token of the code that has a tag, in order, as far as the budget goes.
    pub fn highlights(&mut self, budget: &Budget) -> Vec<(Range<usize>, Tag)> {
        let mut highlights = Vec::new();
        for block in self.blocks.clone() {
            let (mut start, end) = (block.range().start, block.range().end);
            let changes = self.scopes.iter().map(|(end, _)| *end);
            let definitions =
                self.statements.iter().filter(|examined| examined.inner_scope.is_some());
            let bounds = definitions.flat_map(|examined| {
                [examined.part.span().range().start, examined.part.span().range().end]
            });
            let mut cuts = Vec::from_iter(
                changes.chain(bounds).filter(|cut| (start..end).contains(cut)).chain([end]),
            );
            cuts.sort_unstable();
            for cut in cuts.into_iter().take_while(|_| budget.check().is_ok()) {
                let markup =
                    self.session_at(start).highlighted(block.with_range(start..cut).text(), budget);
                highlights.extend(markup.ranges(start));
                start = cut;
            }
        }
        highlights
    }

    /// A slip in a maneuver that a claim calls by name is to be mended where that name is defined.
    pub(super) fn at_definition(&self, fix: &Fix, fault: &Diagnostic) -> Fix {
        let defining = self.statements.iter().rev().find_map(|examined| match &examined.part {
            Part::Intact(statement) if let StatementKind::Let { name, value } = &statement.kind => {
                (name.text == fix.span.text()).then_some(&value.span)
            }
            _ => None,
        });
        let span =
            defining.filter(|_| fault.kind() == DiagnosticKind::FailedClaim).unwrap_or(&fix.span);
        Fix { span: span.clone(), replacement: fix.replacement.clone() }
    }
}

/// The text to describe for `offset`, and its value. `session` has the scope of that place.
fn value_at(
    examined: &Examined,
    offset: usize,
    session: &mut Session,
    budget: &Budget,
) -> Option<(Span, Value)> {
    let Part::Intact(statement) = &examined.part else { return None };
    let (kind, token) = token_at(&statement.span, offset)?;
    let Surroundings { expressions, locals, declaration, .. } = Surroundings::of(statement, offset);
    if let Some(Declaration::Move { name, .. }) =
        declaration.filter(|_| examined.inner_scope.is_some())
    {
        return Some((name.span.clone(), session.lookup(&name.text)?));
    } else if statement.defined_names().iter().any(|name| name.span.range() == token.range()) {
        let value = examined.value.clone().filter(|value| !matches!(value, Value::Function(_)));
        return value.or_else(|| session.lookup(token.text())).map(|value| (token, value));
    }
    let words = |span: &Span| {
        let words = tokens(span.text()).filter(|token| token.kind == TokenKind::Word);
        Vec::from_iter(words.map(|token| token.text.to_owned()))
    };
    // A local name has no value here, and may hide a name that has one. It may also be part of a
    // word. The same goes for `ans`, which each statement changes.
    let is_local = |word: &String| {
        let is_whole = session.lookup(word).is_some();
        let mut names = locals.iter().map(|local| &*local.text).chain([ANSWER]);
        names.any(|name| word == name || !is_whole && word.contains(name))
    };
    let is_function = |word: &String| matches!(session.lookup(word), Some(Value::Function(_)));
    let is_closed = |expression: &&&Expr| !words(&expression.span).iter().any(is_local);
    let is_maneuver = |expression: &&&Expr| {
        use ExprKind::*;
        matches!(expression.kind, Word | Run | Parens(_) | Chain(_) | Commutator(_) | Conjugate(_))
            && !words(&expression.span).iter().any(is_function)
    };
    let enclosing = expressions.iter().rev().take_while(is_closed);
    // The whole maneuver is wanted, as far out as the call or the operator that it is given to. A
    // string may be the text of one, as in `alg("…")`.
    let mut candidates = Vec::from_iter(enclosing.clone().take_while(is_maneuver));
    candidates.reverse();
    match kind {
        TokenKind::String { .. } => candidates.extend(enclosing.take(4)),
        TokenKind::Open | TokenKind::Close => candidates.extend(enclosing.take(1)),
        _ => {}
    }
    let name = (kind == TokenKind::Word && !words(&token).iter().any(is_local))
        .then(|| session.lookup(token.text()));
    let evaluated = candidates.into_iter().find_map(|expression| {
        let is_operand =
            matches!(expression.kind, ExprKind::Word | ExprKind::Run | ExprKind::Parens(_));
        let value = (!is_operand).then(|| session.evaluate(expression, budget).ok())??;
        matches!(value, Value::Permutation(_) | Value::Group(_))
            .then(|| (expression.span.clone(), value))
    });
    evaluated.or_else(|| Some((token, name??)))
}
