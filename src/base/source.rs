//! Source texts, and spans: the byte ranges of them that diagnostics point to.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct Source {
    pub name: String,
    pub text: String,
    /// The file that the text came from; its imports are relative to this.
    pub path: Option<PathBuf>,
    line_ends: OnceLock<Vec<u32>>,
}

impl Source {
    /// Where each line's last byte is. Found once, since a long file may have many diagnostics.
    fn line_ends(&self) -> &[u32] {
        self.line_ends.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&offset: &usize| {
                bytes[offset] == b'\n'
                    || (bytes[offset] == b'\r' && bytes.get(offset + 1) != Some(&b'\n'))
            };
            (0..bytes.len()).filter(ends_line).map(|offset| offset as u32).collect()
        })
    }
}

/// A stretch of a source text. It keeps that text alive.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    /// All of a new source text.
    pub(crate) fn whole(name: &str, text: String, path: Option<PathBuf>) -> Self {
        let end = text.len();
        let source =
            Arc::new(Source { name: name.to_owned(), text, path, line_ends: OnceLock::new() });
        Self { source, start: 0, end: 0 }.with_range(0..end)
    }

    /// Another stretch of the same source. The ends are moved onto character boundaries
    /// inside the text, so that no later slicing can fail.
    pub(crate) fn with_range(&self, range: Range<usize>) -> Self {
        let text = &self.source.text;
        let boundary = |offset: usize| {
            let last = offset.min(text.len()).min(u32::MAX as usize);
            (0..=last).rfind(|&index| text.is_char_boundary(index)).unwrap_or(0) as u32
        };
        let start = boundary(range.start);
        Self { source: self.source.clone(), start, end: boundary(range.end).max(start) }
    }

    /// The same stretch of a copy of the source, in which `text` and then spaces take the place of
    /// the bytes at `range`. Line ends stay, so every other place keeps its offset and its line.
    pub(crate) fn overwritten(&self, range: Range<usize>, text: &str) -> Self {
        let Source { name, text: old, path, .. } = self.source();
        let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
        let blanks = String::from_iter(old[range.clone()].bytes().skip(text.len()).map(blank));
        let new = [&old[..range.start], text, &blanks, &old[range.end..]].concat();
        Self::whole(name, new, path.clone()).with_range(self.range())
    }

    /// A part of this span, by offsets from its start.
    pub(crate) fn subspan(&self, range: Range<usize>) -> Self {
        let start = self.start as usize;
        self.with_range(start + range.start..start + range.end)
    }

    /// A span for `text`, which was computed from the expression `written`. It lies within
    /// `written` if `text` occurs there verbatim, and otherwise in a new source called `name`.
    pub(crate) fn of_text(text: &str, written: Option<&Self>, name: &str) -> Self {
        let inside = |span: &Self| Some(span.of_slice(span.text().matches(text).next()?));
        written.and_then(inside).unwrap_or_else(|| Self::whole(name, text.to_owned(), None))
    }

    /// The span of `slice`, which was cut from this span's text.
    pub(crate) fn of_slice(&self, slice: &str) -> Self {
        let start = slice.as_ptr().addr() - self.text().as_ptr().addr();
        self.subspan(start..start + slice.len())
    }

    /// The nonempty spans between the characters that satisfy `is_gap`.
    pub(crate) fn words(&self, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text().split(is_gap).filter(|word| !word.is_empty()).map(|word| self.of_slice(word))
    }

    /// The empty span just after the last character that is not white space.
    pub(crate) fn end(&self) -> Self {
        let end = self.text().trim_end().len();
        self.subspan(end..end)
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn through(&self, last: &Self) -> Self {
        self.with_range(self.start as usize..last.end as usize)
    }

    pub(crate) fn is_within(&self, outer: &Self) -> bool {
        Arc::ptr_eq(&self.source, &outer.source)
            && outer.start <= self.start
            && self.end <= outer.end
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The source text in front of this span.
    pub(crate) fn before(&self) -> &str {
        &self.source.text[..self.start as usize]
    }

    /// The source text behind this span.
    pub(crate) fn after(&self) -> &str {
        &self.source.text[self.end as usize..]
    }

    /// The whole of the line that this span starts on.
    pub(crate) fn whole_line(&self) -> Self {
        let start = self.before().rfind(['\n', '\r']).map_or(0, |line_end| line_end + 1);
        let rest = &self.source.text[start..];
        self.with_range(start..start + rest.find(['\n', '\r']).unwrap_or(rest.len()))
    }

    /// The path of the source's file, or the name that it was run under.
    pub fn source_name(&self) -> &str {
        &self.source.name
    }

    /// The text that the span covers.
    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// Byte offsets into the source text.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The line that the span starts on, counted from 1. LF, CRLF and CR each end a line.
    pub fn line(&self) -> usize {
        self.source.line_ends().partition_point(|&end| end < self.start) + 1
    }

    /// The character of that line that the span starts on, counted from 1.
    pub fn column(&self) -> usize {
        1 + self.before().chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count()
    }
}

/// `name:line:column`
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source_name(), self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
