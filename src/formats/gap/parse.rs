//! As much of GAP's language as files of generators use: assignments of permutations and lists.

use std::rc::Rc;

use indexmap::IndexMap;
use num_bigint::BigInt;

use crate::base::numbers::parse_integer;
use crate::base::wording::{quoted, with_commas};
use crate::base::{At, Budget, Diagnostic, Result, Span, bail, deep, error, limits};
use crate::formats::import::{entry, sources};
use crate::formats::is_blank;
use crate::perm::{Permutation, Point};
use crate::puzzle::Written;
use crate::syntax::characters::{is_line_end, prefix_length};

#[derive(Clone)]
pub struct Term {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Integer(BigInt),
    /// With its cycles, if it was written as just those.
    Permutation(Permutation, Option<Rc<Written>>),
    /// A permutation that an earlier statement named.
    Named(String),
    List(Rc<Vec<Term>>),
    Group(Rc<Vec<Term>>),
}

/// What a file's statements make, in their order. A bare list or group has no name.
#[derive(Default)]
pub struct Program {
    /// With where each name stands. A value that is no business of ours is the error that says so.
    pub named: IndexMap<String, (Span, Result<Term>)>,
    pub bare: Vec<Term>,
}

struct Parser<'a> {
    tokens: &'a [Span],
    /// Stands for what follows the last token.
    end: &'a Span,
    program: &'a Program,
    depth: usize,
    budget: &'a Budget,
}

fn tokens(source: &Span, budget: &Budget) -> Result<Vec<Span>> {
    let (text, mut at, mut tokens) = (source.text(), 0, Vec::new());
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, counts) = match first {
            '#' => (prefix_length(rest, |c| !is_line_end(c)), false),
            '"' => (rest[1..].find('"').map_or(rest.len(), |end| end + 2), true),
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

pub fn parse(source: &Span, budget: &Budget) -> Result<Program> {
    let (tokens, mut program) = (tokens(source, budget)?, Program::default());
    for statement in tokens.split_inclusive(|token| token.text() == ";") {
        let (last, is_closed) =
            (&statement[statement.len() - 1], statement[statement.len() - 1].text() == ";");
        let (name, value) = match &statement[..statement.len() - usize::from(is_closed)] {
            [name, sign, value @ ..] if sign.text() == ":=" => (Some(name), value),
            value => (None, value),
        };
        let mut parser = Parser { tokens: value, end: last, program: &program, depth: 0, budget };
        let term = parser.whole();
        // What GAP printed, a list or a group, has no semicolon.
        let is_complete = matches!(term, Ok(Term { kind: Kind::List(_) | Kind::Group(_), .. }));
        if !is_closed && !is_complete {
            let error = error!("the file ends in the middle of a statement");
            return Err(error.at(last).hint("it may have been cut off, or lack its last `;`"));
        }
        // Other statements are for GAP alone, but one that starts like a permutation must be one.
        let start = value.iter().map(Span::text).find(|token| !["[", "Group"].contains(token));
        let is_ours = start.is_some_and(|token| {
            token == "("
                || token == "PermList"
                || program.named.get(token).is_some_and(|(_, known)| {
                    matches!(known, Ok(Term { kind: Kind::Permutation(..) | Kind::Named(_), .. }))
                })
        });
        let is_ours = is_ours && (name.is_some() || matches!(value[0].text(), "[" | "Group"));
        match (name, term) {
            (_, Err(error)) if is_ours || !error.is_mistake() => return Err(error),
            (Some(name), term) => {
                if program.named.insert(name.text().to_owned(), (name.clone(), term)).is_some()
                    && is_ours
                {
                    bail!(name => "{} is defined twice", quoted(name.text()));
                }
            }
            (None, term) => program.bare.extend(term),
        }
    }
    Ok(program)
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
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> &str {
        self.tokens.get(ahead).map_or("", Span::text)
    }

    fn here(&self) -> Span {
        self.tokens.first().unwrap_or(self.end).clone()
    }

    fn take(&mut self, text: &str) -> Option<Span> {
        (self.peek(0) == text).then(|| self.tokens.split_off_first().cloned()).flatten()
    }

    fn unexpected(&self, expected: &str) -> Diagnostic {
        error!("expected {expected}, but found {}", quoted(self.here().text())).at(&self.here())
    }

    fn expect(&mut self, text: &str) -> Result<Span> {
        self.take(text).ok_or_else(|| self.unexpected(&format!("`{text}`")))
    }

    fn whole(&mut self) -> Result<Term> {
        let mut term = self.product()?;
        if let Some(permutation) =
            self.program.permutation(&term).filter(|_| matches!(term.kind, Kind::Named(_)))
        {
            term.kind = Kind::Permutation(permutation.clone(), None);
        }
        if self.tokens.is_empty() { Ok(term) } else { Err(self.unexpected("`;`")) }
    }

    fn permutation(&self, term: &Term) -> Result<Permutation> {
        let permutation = self.program.permutation(term);
        self.budget.allocate::<Point>(4 * permutation.map_or(0, Permutation::width))?;
        permutation.cloned().ok_or_else(|| error!("expected a permutation").at(&term.span))
    }

    fn product(&mut self) -> Result<Term> {
        let mut term = self.power()?;
        while self.take("*").is_some() {
            let next = self.power()?;
            let product = self.permutation(&term)?.then(&self.permutation(&next)?);
            term = Term {
                span: term.span.through(&next.span),
                kind: Kind::Permutation(product, None),
            };
        }
        Ok(term)
    }

    fn power(&mut self) -> Result<Term> {
        let base = self.atom()?;
        let Some(_) = self.take("^") else { return Ok(base) };
        let (permutation, exponent) = (self.permutation(&base)?, self.atom()?);
        let power = match &exponent.kind {
            Kind::Integer(count) => permutation.pow(count),
            _ => permutation.conjugated(&self.permutation(&exponent)?),
        };
        Ok(Term { span: base.span.through(&exponent.span), kind: Kind::Permutation(power, None) })
    }

    fn atom(&mut self) -> Result<Term> {
        if self.depth == limits::NESTING {
            return Err(limits::too_deep().at(&self.here()));
        }
        self.depth += 1;
        let (start, before) = (self.here(), self.tokens);
        let kind = deep(|| self.kind())?;
        self.depth -= 1;
        Ok(Term { span: start.through(&before[before.len() - self.tokens.len() - 1]), kind })
    }

    fn starts_cycle(&self) -> bool {
        let is_number = |token: &str| token.starts_with(|c: char| c.is_ascii_digit());
        self.peek(0) == "(" && (self.peek(1) == ")" || is_number(self.peek(1)))
    }

    fn kind(&mut self) -> Result<Kind> {
        if self.starts_cycle() {
            return self.cycles();
        }
        let Some(token) = self.tokens.split_off_first() else {
            return Err(self.unexpected("a value"));
        };
        Ok(match token.text() {
            "(" => self.product().and_then(|inside| self.expect(")").map(|_| inside.kind))?,
            "[" => Kind::List(self.items("]")?.into()),
            "-" => match self.atom()?.kind {
                Kind::Integer(number) => Kind::Integer(-number),
                _ => bail!(token => "expected a number after this sign"),
            },
            "Group" | "GroupWithGenerators" | "GroupByGenerators" => {
                self.expect("(")?;
                match self.items(")")?.as_slice() {
                    [Term { kind: Kind::List(items), .. }, ..] => Kind::Group(items.clone()),
                    items => Kind::Group(items.to_vec().into()),
                }
            }
            "PermList" => {
                let Kind::List(items) = self.atom()?.kind else {
                    bail!(token => "`PermList` takes a list")
                };
                let row = items
                    .iter()
                    .map(|item| entry(item.span.clone()))
                    .collect::<Result<Vec<_>>>()?;
                let images =
                    [0].into_iter().chain(sources(&row, 1)?.into_iter().map(|to| to as Point + 1));
                Kind::Permutation(Permutation::from_valid_images(images.collect()), None)
            }
            digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Kind::Integer(parse_integer(digits).at(token)?)
            }
            name => match self.program.named.get(name) {
                Some((_, Ok(Term { kind: Kind::Permutation(..), .. }))) => {
                    Kind::Named(name.to_owned())
                }
                Some((_, known)) => known.clone()?.kind,
                None => {
                    return Err(error!("{} is not defined above", quoted(name))
                        .at(token)
                        .note("twyst reads cycles, `*`, `^`, lists, `PermList` and `Group`, and runs no other GAP code"));
                }
            },
        })
    }

    fn items(&mut self, closer: &str) -> Result<Vec<Term>> {
        let mut items = Vec::new();
        while self.take(closer).is_none() {
            let item = self.product()?;
            self.budget.push(&mut items, item)?;
            if self.take("..").is_some() {
                let range = [items.pop(), Some(self.product()?)]
                    .map(|end| entry(end.map_or(self.here(), |end| end.span)));
                let [(first, at), (last, _)] = match range {
                    [a, b] => [a?, b?],
                };
                self.budget.allocate::<Term>(check_point(last, &at)? as usize)?;
                items.extend(
                    (first..=last)
                        .map(|n| Term { span: at.clone(), kind: Kind::Integer(n.into()) }),
                );
            }
            if self.peek(0) != closer && self.take(",").is_none() {
                return Err(self.unexpected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(items)
    }

    fn cycles(&mut self) -> Result<Kind> {
        let mut written = Written::new();
        while self.starts_cycle() {
            self.expect("(")?;
            let mut cycle = Vec::new();
            while self.take(")").is_none() {
                if !cycle.is_empty() && self.take(",").is_none() {
                    return Err(self.unexpected("`,` or `)`"));
                }
                let (number, at) = entry(self.here())?;
                self.tokens.split_off_first();
                self.budget.push(&mut cycle, (check_point(number, &at)?, at))?;
            }
            written.push(cycle);
        }
        let points =
            |cycle: &Vec<(Point, Span)>| Vec::from_iter(cycle.iter().map(|(point, _)| *point));
        let cycles = Vec::from_iter(written.iter().map(points));
        self.budget
            .allocate::<Point>(cycles.iter().flatten().max().map_or(0, |&last| last as usize))?;
        Ok(Kind::Permutation(Permutation::from_cycles(&cycles), Some(written.into())))
    }
}

pub fn check_point(number: usize, at: &Span) -> Result<Point> {
    if !(1..=limits::POINTS as usize).contains(&number) {
        bail!(at => "a point in GAP is at least 1, and twyst takes them up to {}", with_commas(limits::POINTS));
    }
    Ok(number as Point)
}
