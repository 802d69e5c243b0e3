//! Parsing past syntax errors, for editors.
//!
//! The parser stops at its first error. So the statement or declaration with that error is blanked
//! out, and the text is parsed again. Where brackets do not pair up, the indentation tells what was
//! meant to belong together.

use std::ops::Range;

use super::parse;
use super::tokens::{TokenKind, imbalance, tokens};
use super::tree::Statement;
use crate::base::{Budget, Diagnostic, Result, Span};

/// After this many errors the rest of the text is given up.
const MAX_ERRORS: usize = 100;

pub enum Part {
    Intact(Box<Statement>),
    /// A statement with a syntax error in it.
    Damaged(Span),
}

impl Part {
    pub fn span(&self) -> &Span {
        match self {
            Self::Intact(statement) => &statement.span,
            Self::Damaged(span) => span,
        }
    }
}

/// The statements of `source` in order, and all its syntax errors. Their spans may lie in copies of
/// the source, which have the same name and the same offsets.
pub fn parse_past_errors(source: &Span, budget: &Budget) -> Result<(Vec<Part>, Vec<Diagnostic>)> {
    let (mut rest, mut errors, mut gaps) = (source.clone(), Vec::new(), Vec::<Span>::new());
    let statements = loop {
        let error = match parse(&rest, budget) {
            Ok(statements) => break statements,
            Err(stop) if !stop.is_mistake() => return Err(stop),
            Err(error) => error,
        };
        budget.spend(200 * rest.text().len())?;
        let (error, mut gap) = locate_damage(error, &rest, budget);
        if errors.len() == MAX_ERRORS || gap.text().trim().is_empty() {
            gap = rest.clone();
        }
        errors.push(error);
        gaps.push(source.with_range(gap.range()));
        rest = rest.overwritten(gap.range(), "");
    };
    let part = |statement: Statement| {
        let (span, count) = (source.with_range(statement.span.range()), gaps.len());
        gaps.retain(|gap| !gap.is_within(&span));
        if gaps.len() < count { Part::Damaged(span) } else { Part::Intact(statement.into()) }
    };
    let mut parts = Vec::from_iter(statements.into_iter().map(part));
    parts.extend(gaps.into_iter().map(Part::Damaged));
    parts.sort_by_key(|part| part.span().range().start);
    Ok((parts, errors))
}

/// The error to report, and the lines to blank out. When a line is left unfinished, the parser's
/// `error` comes on a later one, and is replaced by the error of the text up to there.
fn locate_damage(error: Diagnostic, source: &Span, budget: &Budget) -> (Diagnostic, Span) {
    let Some(fault) = error.span() else { return (error, source.clone()) };
    let offset = fault.range().start.saturating_sub(source.range().start);
    let lines = Line::all(source.text());
    let Some(faulty) = lines.iter().rposition(|line| line.range.start <= offset) else {
        return (error, source.clone());
    };
    // An operator at the end of a line takes in the next, even if that was meant as a new statement.
    let starts_line = lines[faulty].range.start == offset;
    let first = first_line(&lines, faulty.saturating_sub(starts_line.into()));
    let dangles = |&index: &usize| {
        let next = &lines[index + 1];
        let is_new_statement = next.starts_with_keyword || next.range.start == offset;
        lines[index].ends_with_operator
            && is_new_statement
            && next.indent <= lines[first_line(&lines, index)].indent
    };
    let unfinished = lines[..faulty].iter().position(|line| line.is_left_open);
    let dangling = (first..faulty).find(dangles).map(|index| (index, index + 1));
    match unfinished.map(|index| (index, faulty)).or(dangling) {
        None => (error, source.subspan(extent(&lines, faulty, lines.len()))),
        Some((index, limit)) => {
            let range = extent(&lines, index, limit);
            let earlier = parse(&source.subspan(0..range.end), budget).err();
            (earlier.unwrap_or(error), source.subspan(range))
        }
    }
}

/// A line that has some code on it.
struct Line {
    /// From its first token to its last.
    range: Range<usize>,
    indent: usize,
    /// The earlier line whose statement this one goes on with.
    continues: Option<usize>,
    /// The line that opens the innermost bracket that this one starts in.
    inside: Option<usize>,
    /// Whether it opens a bracket of an expression that, by the indentation, is never closed.
    is_left_open: bool,
    starts_with_keyword: bool,
    ends_with_operator: bool,
}

struct Bracket {
    line: usize,
    is_brace: bool,
    /// Whether it opens a block or a puzzle's body, in which each line is a statement.
    is_body: bool,
}

impl Line {
    fn all(text: &str) -> Vec<Self> {
        let trusts_indentation = imbalance(text).is_some();
        let (mut lines, mut open) = (Vec::<Self>::new(), Vec::<Bracket>::new());
        let (mut line_start, mut is_first, mut follows_head) = (0, true, false);
        for token in tokens(text) {
            if token.kind == TokenKind::LineEnd {
                (line_start, is_first) = (token.range().end, true);
            }
            if token.is_blank() {
                continue;
            }
            if std::mem::take(&mut is_first) {
                let indent = token.start - line_start;
                let may_give_up = trusts_indentation && token.kind != TokenKind::Close;
                while let Some(bracket) =
                    open.pop_if(|bracket| may_give_up && lines[bracket.line].indent >= indent)
                {
                    lines[bracket.line].is_left_open |= !bracket.is_body;
                }
                let in_expression = open.last().filter(|bracket| !bracket.is_body);
                let after_operator =
                    lines.len().checked_sub(1).filter(|&last| lines[last].ends_with_operator);
                lines.push(Self {
                    range: token.range(),
                    indent,
                    continues: in_expression.map(|bracket| bracket.line).or(after_operator),
                    inside: open.last().map(|bracket| bracket.line),
                    is_left_open: false,
                    starts_with_keyword: token.kind == TokenKind::Keyword,
                    ends_with_operator: false,
                });
            }
            let index = lines.len() - 1;
            let line = &mut lines[index];
            line.range.end = token.range().end;
            line.ends_with_operator = token.kind == TokenKind::Symbol
                && token.text.starts_with(|c| "=+-*/%^,|<>.:!".contains(c));
            if token.kind == TokenKind::Open {
                let is_brace = token.text == "{";
                open.push(Bracket { line: index, is_brace, is_body: is_brace && follows_head });
            } else if token.kind == TokenKind::Close {
                // A brace closes a brace, even if another bracket has been left open since.
                let brace =
                    open.iter().rposition(|bracket| bracket.is_brace).filter(|_| token.text == "}");
                open.truncate(brace.map_or(open.len(), |depth| depth + 1));
                line.continues = open
                    .pop()
                    .map(|bracket| bracket.line)
                    .filter(|&first| first < index)
                    .or(line.continues);
            }
            follows_head = token.text == "else"
                || !matches!(token.kind, TokenKind::Symbol | TokenKind::Open | TokenKind::Keyword);
        }
        lines
    }
}

/// The first line of the statement that the line at `index` belongs to.
fn first_line(lines: &[Line], index: usize) -> usize {
    std::iter::successors(Some(index), |&index| lines[index].continues).last().unwrap_or(index)
}

/// The bytes of the statement that the line at `index` belongs to, up to the line at `limit`.
fn extent(lines: &[Line], index: usize, limit: usize) -> Range<usize> {
    let first = first_line(lines, index);
    let belongs = |line: &&Line| line.continues.or(line.inside).is_some_and(|outer| outer >= first);
    let last = lines[index + 1..limit].iter().take_while(belongs).last().unwrap_or(&lines[index]);
    lines[first].range.start..last.range.end
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines of the errors, and the text of the statements that are left.
    fn recovered(text: &str) -> (Vec<usize>, Vec<String>) {
        let source = Span::whole("test", text.into(), None);
        let (parts, errors) = parse_past_errors(&source, &Budget::default()).unwrap();
        let intact = parts.iter().filter(|part| matches!(part, Part::Intact(_)));
        let mut lines = Vec::from_iter(errors.iter().map(|error| error.span().unwrap().line()));
        lines.sort();
        (lines, intact.map(|part| part.span().text().to_owned()).collect())
    }

    #[test]
    fn each_error_is_found_once_and_costs_one_statement() {
        let cases: [(&str, &[usize]); 11] = [
            ("puzzle p {\n  points 1..4\n  move A = (1 2\n}\nU", &[3]),
            ("R $\nU\nF ) B", &[1, 3]),
            ("let a = (R\nU\nlet b = [F\nlet c = $", &[1, 3, 4]),
            ("let a =\nlet b = 1 +\nlet c = \"x\nU", &[1, 2, 3]),
            ("let a =\n  R $\nU", &[2]),
            ("let a = {\n  k $\n  for k in 1..2\n}\nU", &[2]),
            (
                "puzzle p {\n  points 1..4\n  move A = (1 2\n  move B = (3 4)\n  move = 1\n}\nU",
                &[3, 5],
            ),
            ("puzzle 3 {\n  points 1..4\n}\nU", &[1]),
            ("puzzle p {\n  points 1..4\nuse $\nU", &[1, 3]),
            ("fn f(x) {\n  if x $ {\n    1\n  } else {\n    2\n  }\n  return $\n}\nU", &[2, 7]),
            ("U\n/* é", &[2]),
        ];
        for (text, lines) in cases {
            assert_eq!(recovered(text), (lines.to_vec(), vec!["U".into()]), "{text}");
        }
        let later = ["let c = R", "let e = F", "U"];
        assert_eq!(
            recovered(&format!("let a =\n{}", later.join("\n"))),
            (vec![1], later.map(String::from).into())
        );
    }
}
