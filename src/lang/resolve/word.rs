//! Resolves a word: a name (`R`), a name with a count (`R2`), or names run together (`RU2F`). Any
//! of these may have a layer prefix, as in `3Rw`.

use std::ops::Range;
use std::rc::Rc;

use super::Resolver;
use super::block::dotted_prefixes;
use super::factors::Factors;
use crate::base::numbers::parse_integer;
use crate::base::wording::quoted;
use crate::base::{At, Result, Span, bail, error, limits};
use crate::lang::value::term::{Term, TermKind};
use crate::lang::value::{Function, Prelude, Value};
use crate::puzzle::Element;
use crate::syntax::characters::{normalised, prefix_length};
use crate::syntax::split::{Segment, Split, Status};
use crate::syntax::tokens::RunSuffix;
use crate::syntax::tree::{Expr, Infix, Link, Name, Sign, Suffix};

/// The longest word, in bytes, whose permutation is cached. Longer words are seldom repeated.
const LONGEST_CACHED: usize = 8;

/// A key of the resolver's cache: a whole word, or one segment of a word with its count.
#[derive(PartialEq, Eq, Hash)]
pub enum CacheKey<'a> {
    Word { text: &'a str, suffix: RunSuffix },
    Segment(&'a str),
}

/// A slice of source text. Unlike a `Span` it is `Copy`, so taking a part of it is free.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    source: &'a Span,
    start: usize,
}

impl<'a> Word<'a> {
    pub fn of(span: &'a Span) -> Self {
        Self { text: span.text(), source: span, start: span.range().start }
    }

    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range], ..self }
    }

    fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn span(self) -> Span {
        self.source.with_range(self.range())
    }
}

/// What is written around a word. The operator and the sign apply to its first segment, and the
/// suffixes to its last: in `RU'` only `U` is inverted.
pub struct Affixes {
    pub infix: Infix,
    pub sign: Option<Sign>,
    /// A count that touches the word's start.
    pub count_before: Option<usize>,
    pub suffixes: Vec<Suffix<Term>>,
    /// Where the suffixes end.
    pub end: usize,
    /// Whether the last segment can be folded: no operator follows, and any suffix is a single
    /// prime or power.
    pub is_foldable: bool,
}

impl<'a> Resolver<'a, '_> {
    /// Adds a word that has no operator on either side and at most one suffix. This is the fast path
    /// for long maneuvers, and it uses the cache.
    #[inline]
    pub(super) fn foldable_word(
        &self,
        word: Word<'a>,
        suffix: RunSuffix,
        count_before: Option<usize>,
        factors: &mut Factors,
    ) -> Result<()> {
        let key = CacheKey::Word { text: word.text, suffix };
        if let Some(cached) = self.word_cache.borrow().get(&key).filter(|_| count_before.is_none())
        {
            return factors.fold(cached, word.range(), self.budget);
        }
        let affixes = || Affixes {
            infix: Infix::Juxtaposed,
            sign: None,
            count_before,
            suffixes: match suffix {
                RunSuffix::None => Vec::new(),
                RunSuffix::Prime => vec![Suffix::Prime],
                RunSuffix::Power(power) => vec![Suffix::Superscript(power.into())],
            },
            end: word.range().end,
            is_foldable: true,
        };
        if word.text.len() <= LONGEST_CACHED {
            let mut alone = Factors::new(word.source);
            self.word(word, affixes(), &mut alone)?;
            if let Some(constant) = alone.take_constant() {
                factors.fold(&constant, word.range(), self.budget)?;
                self.word_cache.borrow_mut().insert(key, constant);
                return Ok(());
            }
        }
        self.word(word, affixes(), factors)
    }

    /// Splits any word, and adds its segments to `factors`.
    pub(super) fn word(
        &self,
        whole: Word<'a>,
        affixes: Affixes,
        factors: &mut Factors,
    ) -> Result<()> {
        let prefix_len = prefix_length(whole.text, |c| c.is_ascii_digit() || c == '-');
        let word = whole.part(prefix_len..whole.text.len());
        if let Some(segment) = self.single_segment(word.text) {
            return self.segments(whole, prefix_len, std::iter::once(segment), affixes, factors);
        }
        let is_segment = |name: &str| self.is_segment(name);
        let split = Split::new(word.text, self.scope.lengths(), &is_segment, self.budget)?;
        let is_scientific = || word.text.starts_with('e') && word.text[1..].parse::<u32>().is_ok();
        let kind = match split.status() {
            Status::Unique => {
                self.warn_if_builtin_hidden(word, &split);
                return self.segments(whole, prefix_len, split.segments(false), affixes, factors);
            }
            Status::Ambiguous => return Err(split.ambiguity().at(&word.span())),
            Status::Unknown(_) if prefix_len > 0 && is_scientific() => {
                let (mantissa, exponent) = (&whole.text[..prefix_len], &word.text[1..]);
                return Err(error!("a number cannot have letters in it")
                    .at(&whole.span())
                    .hint(format!("write {}", quoted(&format!("{mantissa} * 10^{exponent}")))));
            }
            Status::Unknown(gap) if prefix_len > 0 => return Err(self.unknown(word, gap)),
            Status::Unknown(gap) => self.builtin_or_forward(word, gap)?,
        };
        let Affixes { infix, sign, suffixes, end, .. } = affixes;
        let operand = Term { span: word.span(), kind };
        let span = word.source.with_range(word.start..end);
        factors.push(Link { infix, sign, operand, suffixes, span }, self.budget)
    }

    fn is_segment(&self, name: &str) -> bool {
        let name = &*normalised(name);
        self.local(name).is_some() || self.scope.is_segment(name)
    }

    /// `word` as one segment, if it is a name or a name with a count.
    fn single_segment(&self, word: &str) -> Option<Segment> {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let is_name = |&length: &usize| {
            length <= 4 * limits::NAME_BYTES && self.name(&word[..length]).is_some()
        };
        let length = [word.len(), stem].into_iter().find(is_name)?;
        Some(Segment { name: 0..length, count: length..word.len() })
    }

    /// The moves that `word` splits into, if it is no name itself and splits in exactly one way.
    pub fn splits(&self, word: &str) -> Result<Option<String>> {
        let is_segment = |name: &str| self.is_segment(name);
        let split = Split::new(word, self.scope.lengths(), &is_segment, self.budget)?;
        let splits = self.name(word).is_none() && matches!(split.status(), Status::Unique);
        let is_move = |segment: Segment| {
            let meaning = self.name(&word[segment.name]);
            matches!(meaning, Some(TermKind::Constant(Value::Permutation(_))))
        };
        Ok((splits && split.segments(false).all(is_move)).then(|| split.reading(false)))
    }

    /// Adds `segments` to `factors`. Their ranges count from the end of the layer prefix of
    /// `whole`.
    fn segments(
        &self,
        whole: Word<'a>,
        prefix_len: usize,
        segments: impl Iterator<Item = Segment>,
        mut affixes: Affixes,
        factors: &mut Factors,
    ) -> Result<()> {
        let word = whole.part(prefix_len..whole.text.len());
        for segment in segments {
            let (is_first, is_last) =
                (segment.name.start == 0, segment.count.end == word.text.len());
            let (name, count) = (word.part(segment.name.clone()), word.part(segment.count.clone()));
            let start = if is_first { 0 } else { prefix_len + segment.name.start };
            let written = whole.part(start..prefix_len + segment.count.end);
            if let Some(count) =
                std::mem::replace(&mut affixes.count_before, count.text.parse().ok())
                && let Some(puzzle) = self.scope.puzzle()
            {
                let range = || name.start - count.to_string().len()..name.range().end;
                let checked = puzzle.check_not_a_prefix(count, name.text);
                checked.map_err(|error| error.at(&whole.source.with_range(range())))?;
            }
            let (infix, sign) =
                if is_first { (affixes.infix, affixes.sign) } else { (Infix::Juxtaposed, None) };
            let folds =
                infix == Infix::Juxtaposed && sign.is_none() && (!is_last || affixes.is_foldable);
            if folds
                && !is_last
                && let Some(cached) = self.word_cache.borrow().get(&CacheKey::Segment(written.text))
            {
                factors.fold(cached, written.range(), self.budget)?;
                continue;
            }

            let mut kind = match &whole.text[..prefix_len] {
                prefix if is_first && prefix_len > 0 => {
                    self.layer_move(prefix, name.text).at(&written.span())?
                }
                _ => self.name(name.text).ok_or_else(|| self.unknown(name, 0..name.text.len()))?,
            };
            if name.text.len() < word.text.len() {
                kind = require_permutation(kind, name, self.scope.prelude)?;
            }
            let count = (!count.text.is_empty())
                .then(|| parse_integer(count.text).at(&count.span()))
                .transpose()?;
            let suffixes = if is_last { std::mem::take(&mut affixes.suffixes) } else { Vec::new() };
            match kind {
                TermKind::Constant(Value::Permutation(element)) if folds => {
                    let counted =
                        count.map_or(element.clone(), |count| Rc::new(element.pow(&count)));
                    if !is_last && written.text.len() <= LONGEST_CACHED {
                        let key = CacheKey::Segment(written.text);
                        self.word_cache.borrow_mut().insert(key, counted.clone());
                    }
                    let factor = match suffixes.first() {
                        Some(Suffix::Superscript(power)) => Rc::new(counted.pow(power)),
                        Some(_) => Rc::new(counted.inverse()),
                        None => counted,
                    };
                    factors.fold(&factor, written.range(), self.budget)?;
                }
                kind => {
                    let suffixes = count.map(Suffix::Count).into_iter().chain(suffixes).collect();
                    let end = if is_last { affixes.end } else { written.range().end };
                    let operand = Term { span: name.span(), kind };
                    let span = whole.source.with_range(written.start..end);
                    factors.push(Link { infix, sign, operand, suffixes, span }, self.budget)?;
                }
            }
        }
        Ok(())
    }

    /// The move `name` with a layer prefix, such as `3Rw` or `2-3Rw`.
    fn layer_move(&self, prefix: &str, name: &str) -> Result<TermKind> {
        let Some(puzzle) = self.scope.puzzle().filter(|puzzle| puzzle.find_move(name).is_some())
        else {
            let (name, product) = (quoted(name), quoted(&format!("{prefix} * {name}")));
            return Err(error!("a number in front of a name picks layers, but {name} is no move")
                .hint(format!("to multiply, write {product}")));
        };
        let turn = puzzle.prefixed_move(prefix, name)?;
        Ok(TermKind::Constant(Element::of_move(puzzle, &turn).into()))
    }

    /// Resolves a word after `^`. It must be one whole name with no suffix, because `R^U'` could
    /// mean either `(R^U)'` or `R^(U')`.
    pub(super) fn exponent(&self, link: &'a Link<Expr>) -> Result<TermKind> {
        let word = Word::of(&link.operand.span);
        let whole = self.name(word.text);
        let is_segment = |name: &str| self.is_segment(name);
        let split = Split::new(word.text, self.scope.lengths(), &is_segment, self.budget)?;
        let first = split.segments(false).next().filter(|_| whole.is_none());
        if first.is_none() && link.suffixes.is_empty() {
            return whole.map_or_else(|| self.builtin_or_forward(word, 0..word.text.len()), Ok);
        }
        let written = link.span.text();
        let (name, rest) = written.split_at(first.map_or(word.text.len(), |first| first.name.end));
        let [inside, outside] =
            [format!("a^({written})"), format!("(a^{name}){rest}")].map(|text| quoted(&text));
        Err(error!("an exponent is one whole name, so this needs parentheses")
            .at(&link.span)
            .hint(format!("write {inside} or {outside}")))
    }

    /// Resolves `row.name`, if the word starts with the name of a record, or of a local that may hold one.
    fn dotted_word(&self, word: Word) -> Result<Option<TermKind>> {
        let short_prefixes =
            dotted_prefixes(word.text).skip(1).filter(|name| name.len() <= 4 * limits::NAME_BYTES);
        let Some((length, record)) =
            short_prefixes.into_iter().find_map(|name| Some((name.len(), self.name(name)?)))
        else {
            return Ok(None);
        };
        let span = word.span();
        let name =
            |field: &str| Name { text: normalised(field).into_owned(), span: span.of_slice(field) };
        let mut fields = span.text()[length + 1..].split('.').map(name);
        Ok(match record {
            TermKind::Constant(record @ Value::Map(_)) => {
                let value =
                    fields.try_fold(record, |record, name| record.field(&name, self.budget));
                Some(TermKind::Constant(value.at(&span)?))
            }
            kind @ TermKind::Local(_) => {
                let suffixes = fields.map(|name| Suffix::Field(Box::new(name))).collect();
                let operand = Term { span: span.subspan(0..length), kind };
                let link = Link {
                    infix: Infix::Juxtaposed,
                    sign: None,
                    operand,
                    suffixes,
                    span: span.clone(),
                };
                let awaited = if self.in_function {
                    self.scope.await_function(&normalised(word.text))
                } else {
                    Rc::default()
                };
                Some(TermKind::DottedWord(
                    awaited,
                    Box::new(Term { span, kind: TermKind::Chain(vec![link]) }),
                ))
            }
            _ => None,
        })
    }

    /// Resolves a word that is no name in scope and does not split. It may still be a built-in, a puzzle or,
    /// inside a function, a forward reference.
    fn builtin_or_forward(&self, word: Word, gap: Range<usize>) -> Result<TermKind> {
        let name = &*normalised(word.text);
        let maker = self.scope.puzzle_maker(name).filter(|_| self.scope.builtin(name).is_none());
        let has_parameters = maker.as_ref().is_some_and(|maker| maker.signature != maker.name);
        let maker = match maker.map(|maker| Rc::new(Function::Puzzle(maker))) {
            Some(maker) if !has_parameters => {
                let awaited =
                    if self.in_function { self.scope.await_function(name) } else { Rc::default() };
                return Ok(TermKind::Puzzle(awaited, maker));
            }
            maker => maker.map(Value::Function),
        };
        if maker.is_none()
            && let Some(fields) = self.dotted_word(word)?
        {
            return Ok(fields);
        }
        let builtin = self.scope.builtin(name).or(maker).ok_or_else(|| self.unknown(word, gap));
        match self.in_function {
            // A function that the program defines later wins, since the program may be older than a
            // built-in of the same name.
            true => {
                let cell = self.scope.await_function(name);
                let reference = builtin
                    .clone()
                    .err()
                    .map(|error| super::ForwardReference { cell: cell.clone(), error });
                self.forward_references.borrow_mut().extend(reference);
                Ok(TermKind::ForwardReference(cell, builtin))
            }
            false => builtin.map(TermKind::Constant),
        }
    }
}

/// Requires a name inside a longer word to be a permutation. A local is checked when it is
/// evaluated.
fn require_permutation(kind: TermKind, name: Word, prelude: &Prelude) -> Result<TermKind> {
    match kind {
        TermKind::Constant(Value::Permutation(_)) => Ok(kind),
        TermKind::Constant(other) => {
            Err(other.not_a_permutation(name.text, prelude).at(&name.span()))
        }
        TermKind::Local(_) => Ok(TermKind::WordPart(Box::new(Term { span: name.span(), kind }))),
        _ => bail!(&name.span() => "{} is a function, not a move", quoted(name.text)),
    }
}
