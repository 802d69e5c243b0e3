//! The part of a source line that is shown with a diagnostic.

use crate::base::Span;
use crate::base::wording::shorten;

// How many characters of a long line are shown before a span, within it, and after it.
const CHARS_BEFORE: usize = 50;
const CHARS_WITHIN: usize = 80;
const CHARS_AFTER: usize = 30;

/// The text of the span's line before, within and after the span, each of bounded length.
pub fn excerpt(span: &Span) -> [String; 3] {
    let line = span.whole_line();
    let (text, offset) = (line.text(), line.range().start);
    let [start, end] =
        [span.range().start, span.range().end].map(|bound| (bound - offset).min(text.len()));
    let offset_from_end =
        |chars| text[..start].char_indices().nth_back(chars).map(|(index, _)| index);
    let before = match offset_from_end(CHARS_BEFORE + 20) {
        Some(_) => format!("…{}", &text[offset_from_end(CHARS_BEFORE).unwrap_or(0)..start]),
        None => text[..start].to_owned(),
    };
    // An empty span still needs a column to point at.
    let is_at_line_end = start == end && end == text.len();
    let marked = if is_at_line_end { " ".into() } else { shorten(&text[start..end], CHARS_WITHIN) };
    let spare = (CHARS_BEFORE + CHARS_WITHIN).saturating_sub(before.len() + marked.len());
    let room = CHARS_AFTER + spare;
    [&before, &*marked, &shorten(&text[end..], room)].map(String::from)
}
