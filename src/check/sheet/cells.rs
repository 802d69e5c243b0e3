//! The rows of a CSV or TSV file, with the place of each cell.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::base::{At, Result, Span, error};
use crate::syntax::characters::is_space;

pub const SEPARATORS: [u8; 4] = [b',', b'\t', b';', b'|'];

#[derive(Clone)]
pub struct Cell {
    /// Without the spaces and quotes around it.
    pub text: String,
    pub span: Span,
}

impl Cell {
    fn new(text: &str, written: &Span) -> Self {
        let is_blank = |own: char| is_space(own) || own.is_whitespace();
        let text = text.trim_matches(is_blank);
        let quoted =
            text.strip_prefix(['"', '“', '„']).and_then(|own| own.strip_suffix(['"', '”', '“']));
        let text = quoted.unwrap_or(text).trim_matches(is_blank);
        let span = written.text().find(text).map(|at| written.part(at..at + text.len()));
        Self { text: text.to_owned(), span: span.unwrap_or_else(|| written.clone()) }
    }

    /// People fill a gap with a dash.
    pub fn is_empty(&self) -> bool {
        ["", "-", "–", "—", "?", "n/a", "N/A"].contains(&&*self.text)
    }

    pub fn with_span(&self) -> (&str, &Span) {
        (&self.text, &self.span)
    }
}

pub struct Rows<'a> {
    source: &'a Span,
    separator: u8,
    reader: csv_core::Reader,
    buffer: Vec<u8>,
    at: usize,
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a Span, separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { source, separator, reader, buffer: vec![0; source.text().len() + 1], at: 0 }
    }

    /// A field's text and its place as written, and whether it ends its row.
    fn field(&mut self) -> Option<(String, Span, bool)> {
        let (text, start, mut length) = (self.source.text(), self.at, 0);
        loop {
            let (input, output) = (&text.as_bytes()[self.at..], &mut self.buffer[length..]);
            let (outcome, read, written) = self.reader.read_field(input, output);
            (self.at, length) = (self.at + read, length + written);
            match outcome {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end } => {
                    let own = self.source.part(start..self.at - usize::from(read > 0));
                    let own = own.around(own.text().trim_start_matches(['\r', '\n']));
                    let field = String::from_utf8_lossy(&self.buffer[..length]).into_owned();
                    return Some((field, own, record_end));
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => return None,
            }
        }
    }
}

/// How many more brackets and curly quotes `text` opens than it closes.
fn depth(text: &str) -> isize {
    let count = |of: &[char]| text.matches(of).count() as isize;
    count(&['[', '(', '{', '“']) - count(&[']', ')', '}', '”'])
}

/// Joins the cells that a comma has cut a bracket into, as in an unquoted `[R, U]`.
fn rejoined(fields: Vec<(String, Span)>) -> Vec<Cell> {
    let (mut cells, mut at) = (Vec::new(), 0);
    while let Some((text, span)) = fields.get(at) {
        let mut open = 0;
        let closes = |(text, span): &(String, Span)| {
            open += depth(text);
            open <= 0 || span.text().starts_with('"')
        };
        let more =
            fields[at..].iter().take(200).position(closes).filter(|_| open == 0).unwrap_or(0);
        let whole = span.through(&fields[at + more].1);
        cells.push(Cell::new(if more == 0 { text } else { whole.text() }, &whole));
        at += more + 1;
    }
    cells
}

impl Iterator for Rows<'_> {
    type Item = Result<Vec<Cell>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut fields = Vec::new();
        loop {
            let (text, span, is_last) = self.field()?;
            let (written, line_end) = (span.text().trim_end(), span.text().find(['\r', '\n']));
            // A stray quote would take in the rows after it.
            if let Some(end) = line_end.filter(|_| written.len() < 2 || !written.ends_with('"')) {
                self.at = span.range().start + end;
                self.reader.reset();
                let error = error!("this quote is never closed").at(&span.part(0..1));
                return Some(Err(error.hint("inside a quoted cell, a quote is doubled")));
            }
            fields.push((text, span));
            if is_last {
                return Some(Ok(match self.separator {
                    b',' => rejoined(fields),
                    _ => fields.iter().map(|(text, span)| Cell::new(text, span)).collect(),
                }));
            }
        }
    }
}
