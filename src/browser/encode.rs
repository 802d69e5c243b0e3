//! Markup, diagnostics and completions as the page takes them.

use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::base::wording::shorten;
use crate::base::{Diagnostic, DiagnosticKind, Fix, Span};
use crate::lang::library;
use crate::session::completion::{Completions, Description};
use crate::session::excerpt::excerpt;
use crate::session::markup::{Markup, Tag};
use crate::session::offsets::Utf16Offsets;

/// A longer line is cut, since a page is slow to lay it out.
const MAX_SEGMENT_LENGTH: usize = 20_000;

/// The text of an editor on the page.
pub struct Edited<'a> {
    text: &'a str,
    offsets: Utf16Offsets,
}

impl<'a> Edited<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offsets: Utf16Offsets::of(text) }
    }

    pub fn bytes(&self, units: usize) -> usize {
        self.offsets.bytes(units, self.text)
    }

    pub fn range(&self, bytes: &Range<usize>) -> Json {
        json!({ "from": self.offsets.units(bytes.start), "to": self.offsets.units(bytes.end) })
    }

    pub fn fix(&self, fix: &Fix) -> Json {
        json!({ "range": self.range(&fix.span.range()), "text": fix.replacement, "title": fix.title() })
    }

    fn holds(&self, span: &Span) -> bool {
        span.source().text == self.text
    }

    pub fn highlights(&self, ranges: impl Iterator<Item = (Range<usize>, Tag)>) -> Json {
        ranges
            .map(|(range, tag)| json!({ "range": self.range(&range), "tag": tag_name(tag) }))
            .collect()
    }

    pub fn completions(
        &self,
        completions: Completions,
        describe: impl Fn(&str) -> Description,
    ) -> Json {
        let option = |label: &String| {
            let Description { tag, detail, summary } = describe(label);
            json!({ "label": label, "tag": tag_name(tag), "detail": detail, "summary": summary })
        };
        let options = Json::from_iter(completions.candidates.iter().map(option));
        json!({ "from": self.offsets.units(completions.start), "options": options })
    }
}

fn tag_name(tag: Tag) -> &'static str {
    match tag {
        Tag::Plain => "plain",
        Tag::Heading => "heading",
        Tag::Note => "note",
        Tag::Keyword => "keyword",
        Tag::Move => "move",
        Tag::Place => "place",
        Tag::Function => "function",
        Tag::Literal => "literal",
        Tag::Fault => "fault",
    }
}

pub fn lines(lines: &[Markup]) -> Json {
    let line = |line: &Markup| {
        let segments = line.segments.iter().filter(|segment| !segment.text.is_empty());
        Json::from_iter(segments.map(|segment| {
            json!([tag_name(segment.tag), shorten(&segment.text, MAX_SEGMENT_LENGTH)])
        }))
    };
    lines.iter().map(line).collect()
}

/// A diagnostic. If it points into the `edited` text, it gets its range and its fixes there.
pub fn problem(diagnostic: &Diagnostic, edited: Option<&Edited>) -> Json {
    let kind = match diagnostic.kind() {
        DiagnosticKind::Warning => "warning",
        DiagnosticKind::FailedClaim => "failure",
        DiagnosticKind::Error | DiagnosticKind::OverBudget => "error",
        DiagnosticKind::Interrupted => "stopped",
    };
    let holding = |span: &Span| edited.filter(|edited| edited.holds(span));
    let place = |span: &Span| json!({ "name": span.to_string(), "excerpt": excerpt(span) });
    // Where a computation happened to be stopped is of no interest.
    let trace = diagnostic
        .trace()
        .filter(|_| kind != "stopped")
        .map(|(message, span)| format!("{message}: {span}"));
    let fixes = diagnostic.fixes().iter().filter_map(|fix| Some(holding(&fix.span)?.fix(fix)));
    json!({
        "kind": kind,
        "message": diagnostic.message(),
        "notes": Json::from_iter(diagnostic.notes().iter().cloned().chain(trace)),
        "hints": diagnostic.hints(),
        "place": diagnostic.span().map(place),
        "range": diagnostic.span().and_then(|span| Some(holding(span)?.range(&span.range()))),
        "fixes": Json::from_iter(fixes),
    })
}

/// The library's puzzles, each with its source.
pub fn puzzles() -> Json {
    let puzzle = |module: &library::Module| json!({ "name": module.name, "signature": module.signature(), "summary": module.summary(), "source": module.source });
    library::PUZZLES.iter().map(puzzle).collect()
}
