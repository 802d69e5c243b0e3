//! Drawing a diagnostic with the source line that it is about.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind, Source};

use super::style::{FAINT, FAULT, STRONG, harmless, painted};
use crate::base::wording::shorten;
use crate::base::{Diagnostic, DiagnosticKind, Span};

/// How many characters of a long line are shown before a span, of it, and after it.
const WINDOW: [usize; 3] = [50, 80, 30];

/// The diagnostic in colour, without a final newline.
pub fn render(diagnostic: &Diagnostic) -> String {
    let (title, colour) = match diagnostic.kind() {
        DiagnosticKind::Interrupted => {
            let notes = diagnostic.notes().iter().map(|note| format!("; {}", harmless(note)));
            return diagnostic.message().to_owned() + &String::from_iter(notes);
        }
        DiagnosticKind::Warning => ("warning", Color::Yellow),
        DiagnosticKind::FailedClaim => ("failure", Color::Red),
        DiagnosticKind::Error | DiagnosticKind::OverBudget => ("error", Color::Red),
    };
    let message = harmless(diagnostic.message());
    let mut lines = vec![match diagnostic.span() {
        Some(span) => framed(ReportKind::Custom(title, colour), colour, &message, span),
        None => format!("{} {message}", painted(FAULT, &format!("{title}:"))),
    }];
    let remark =
        |label: &str, text: &str| format!("  {} {}", painted(STRONG, label), harmless(text));
    lines.extend(diagnostic.notes().iter().map(|note| remark("note:", note)));
    lines.extend(diagnostic.hints().iter().map(|hint| remark("hint:", hint)));
    lines.extend(
        diagnostic
            .trace()
            .map(|(what, span)| painted(FAINT, &harmless(&format!("  {what}: {span}")))),
    );
    lines.join("\n")
}

fn framed(kind: ReportKind, colour: Color, message: &str, span: &Span) -> String {
    let [before, marked, after] = window(span);
    let name = harmless(span.source_name());
    let place = (name.as_str(), before.len()..before.len() + marked.len());
    let report = Report::build(kind, place.clone())
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(message)
        .with_label(Label::new(place).with_message("here").with_color(colour));
    let mut drawn = Vec::new();
    _ = report
        .finish()
        .write((name.as_str(), Source::from(format!("{before}{marked}{after}"))), &mut drawn);
    relocated(&String::from_utf8_lossy(&drawn), before.chars().count() + 1, span)
}

/// ariadne saw only the window, and took it for line 1. This puts in the true line and column.
fn relocated(frame: &str, column_seen: usize, span: &Span) -> String {
    let (line, column) = (span.line(), span.column());
    let wider = line.ilog10() as usize;
    let rows = frame.lines().enumerate().map(|(row, text)| match row {
        0 => text.to_owned(),
        1 => {
            " ".repeat(wider)
                + &text.replacen(&format!(":1:{column_seen} "), &format!(":{line}:{column} "), 1)
        }
        3 => text.replacen("1 │", &format!("{line} │"), 1),
        _ if text.contains('╯') => text.replacen('─', &"─".repeat(wider + 1), 1),
        _ => " ".repeat(wider) + text,
    });
    Vec::from_iter(rows).join("\n")
}

/// The span's line, in three parts of bounded length. ariadne would print a line of any length.
fn window(span: &Span) -> [String; 3] {
    let line = span.whole_line();
    let (text, offset) = (line.text(), line.range().start);
    let [start, end] =
        [span.range().start, span.range().end].map(|at| (at - offset).min(text.len()));
    let before = match text[..start].char_indices().nth_back(WINDOW[0] + 20) {
        Some(_) => format!(
            "…{}",
            &text[text[..start].char_indices().nth_back(WINDOW[0]).map_or(0, |(at, _)| at)..start]
        ),
        None => text[..start].to_owned(),
    };
    // An empty span still needs a column to point at.
    let marked = if start == end && end == text.len() {
        " ".into()
    } else {
        shorten(&text[start..end], WINDOW[1])
    };
    let room =
        WINDOW.iter().sum::<usize>().saturating_sub(before.len() + marked.len()).max(WINDOW[2]);
    [&before, &*marked, &shorten(&text[end..], room)].map(harmless)
}
