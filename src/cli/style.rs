//! The colours. They are stripped on the way out wherever they are not wanted.

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

pub const FAINT: Style = AnsiColor::BrightBlack.on_default();
pub const STRONG: Style = Style::new().bold();
pub const KEYWORD: Style = AnsiColor::Magenta.on_default();
pub const MOVE: Style = AnsiColor::Green.on_default();
pub const PLACE: Style = AnsiColor::Cyan.on_default();
pub const FUNCTION: Style = AnsiColor::Blue.on_default();
pub const LITERAL: Style = AnsiColor::Yellow.on_default();
pub const FAULT: Style = AnsiColor::Red.on_default();

pub fn painted(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// Whether `stream` is a terminal that wants colour, by `NO_COLOR` and the like.
pub fn wants_colour(stream: &impl anstream::stream::RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// `text` with each control character replaced, so that the user's text cannot steer the terminal.
pub fn harmless(text: &str) -> String {
    let is_control = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if is_control(c) {
                '\u{FFFD}'
            } else {
                c
            }
        })
        .collect()
}
