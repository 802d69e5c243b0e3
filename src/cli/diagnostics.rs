//! Renders a diagnostic for the terminal, with the source line that it points to.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind, Source};

use super::style::{FAINT, FAULT, STRONG, WARNING, painted, sanitised};
use crate::base::{Diagnostic, DiagnosticKind, Span};
use crate::session::excerpt::excerpt;

/// The diagnostic in colour, without a final newline.
pub fn render(diagnostic: &Diagnostic) -> String {
    let (title, colour) = match diagnostic.kind() {
        DiagnosticKind::Interrupted => {
            let notes = diagnostic.notes().iter().map(|note| format!("; {}", sanitised(note)));
            return diagnostic.message().to_owned() + &String::from_iter(notes);
        }
        DiagnosticKind::Warning => ("warning", Color::Yellow),
        DiagnosticKind::FailedClaim => ("failure", Color::Red),
        DiagnosticKind::Error | DiagnosticKind::OverBudget => ("error", Color::Red),
    };
    let message = sanitised(diagnostic.message());
    if diagnostic.is_one_line() {
        return format!(
            "{} {}",
            painted(WARNING, &format!("{title}:")),
            sanitised(&diagnostic.to_string())
        );
    }
    let mut lines = vec![match diagnostic.span() {
        Some(span) => source_frame(ReportKind::Custom(title, colour), colour, &message, span),
        None => format!("{} {message}", painted(FAULT, &format!("{title}:"))),
    }];
    let remark =
        |label: &str, text: &str| format!("  {} {}", painted(STRONG, label), sanitised(text));
    lines.extend(diagnostic.notes().iter().map(|note| remark("note:", note)));
    lines.extend(diagnostic.hints().iter().map(|hint| remark("hint:", hint)));
    let trace = diagnostic.trace().map(|(message, span)| format!("  {message}: {span}"));
    lines.extend(trace.map(|line| painted(FAINT, &sanitised(&line))));
    lines.join("\n")
}

fn source_frame(kind: ReportKind, colour: Color, message: &str, span: &Span) -> String {
    let [before, marked, after] = excerpt(span).map(|part| sanitised(&part));
    let name = sanitised(span.source_name());
    let location = (name.as_str(), before.len()..before.len() + marked.len());
    let report = Report::build(kind, location.clone())
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(message)
        .with_label(Label::new(location).with_message("here").with_color(colour));
    let mut drawn = Vec::new();
    let source = Source::from(format!("{before}{marked}{after}"));
    _ = report.finish().write((name.as_str(), source), &mut drawn);
    renumbered(&String::from_utf8_lossy(&drawn), before.chars().count() + 1, span)
}

/// Puts the true line and column into `frame`, since ariadne took the excerpt for line 1.
fn renumbered(frame: &str, column_seen: usize, span: &Span) -> String {
    let (line, column) = (span.line(), span.column());
    let extra_digits = line.ilog10() as usize;
    let rows = frame.lines().enumerate().map(|(row, text)| match row {
        0 => text.to_owned(),
        1 => {
            " ".repeat(extra_digits)
                + &text.replacen(&format!(":1:{column_seen} "), &format!(":{line}:{column} "), 1)
        }
        3 => text.replacen("1 │", &format!("{line} │"), 1),
        _ if text.contains('╯') => text.replacen('─', &"─".repeat(extra_digits + 1), 1),
        _ => " ".repeat(extra_digits) + text,
    });
    Vec::from_iter(rows).join("\n")
}
