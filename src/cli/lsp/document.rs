//! A text that is open in the editor, and the protocol's positions in it: lines, and UTF-16 code units.

use std::path::{Path, PathBuf};

use gen_lsp_types::*;
use url::Url;

use crate::base::Span;
use crate::check::FileKind;
use crate::session::analysis::{Problem, Severity};
use crate::session::offsets::Utf16Offsets;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// All its lines end in LF, which changes no position.
    pub source: Span,
    pub is_markdown: bool,
    /// Whether it, or a file that it reads, may have changed since it was analysed.
    pub is_stale: bool,
    pub reads_files: bool,
    line_starts: Vec<usize>,
    offsets: Utf16Offsets,
}

impl Document {
    pub fn opened(TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) -> Self {
        let is_markdown = language_id == LanguageKind::Markdown
            || FileKind::of(Path::new(&uri.0)) == Some(FileKind::Markdown);
        Self::new(uri, version, is_markdown, &text)
    }

    fn new(uri: Uri, version: i32, is_markdown: bool, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let path = Url::parse(&uri.0).ok().and_then(|url| url.to_file_path().ok());
        let path = path.map(|path| path.canonicalize().unwrap_or(path));
        let name = path.as_ref().map_or(uri.0.clone(), |path| path.display().to_string());
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        let (offsets, source) = (Utf16Offsets::of(&text), Span::whole(&name, text, path));
        Self {
            uri,
            version,
            source,
            is_markdown,
            is_stale: true,
            reads_files: false,
            line_starts,
            offsets,
        }
    }

    pub fn edited(self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Self {
        use TextDocumentContentChangeEvent::*;
        changes.into_iter().fold(self, |old, change| {
            let text = match change {
                TextDocumentContentChangeWholeDocument(whole) => whole.text,
                TextDocumentContentChangePartial(part) => {
                    let [start, end] =
                        [part.range.start, part.range.end].map(|position| old.offset(position));
                    [&old.source.text()[..start], &part.text, &old.source.text()[end.max(start)..]]
                        .concat()
                }
            };
            Self::new(old.uri, version, old.is_markdown, &text)
        })
    }

    pub fn path(&self) -> Option<&PathBuf> {
        self.source.source().path.as_ref()
    }

    /// A position past the end of its line stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let text = self.source.text();
        let Some(&start) = self.line_starts.get(line as usize) else { return text.len() };
        let end = self.line_starts.get(line as usize + 1).map_or(text.len(), |next| next - 1);
        self.offsets.bytes(self.offsets.units(start) + character as usize, text).min(end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let character = self.offsets.units(offset) - self.offsets.units(self.line_starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    pub fn range(&self, bytes: &std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// Where `span` is, in this document or in a file that it has loaded.
    pub fn location(&self, span: &Span) -> Option<Location> {
        if span.source_name() == self.source.source_name() {
            return Some(Location { uri: self.uri.clone(), range: self.range(&span.range()) });
        }
        let uri = Uri(Url::from_file_path(span.source().path.as_ref()?).ok()?.into());
        let before = &span.whole_line().text()
            [..span.range().start - span.whole_line().range().start]
            .encode_utf16()
            .count();
        let start = Position { line: span.line() as u32 - 1, character: *before as u32 };
        Some(Location { uri, range: Range { start, end: start } })
    }

    pub fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let (fault, elsewhere) = (&problem.diagnostic, problem.elsewhere(&self.source));
        let headline = elsewhere.map_or(fault.message().to_owned(), |_| fault.to_string());
        let notes = fault.notes().iter().map(|note| format!("\nnote: {note}"));
        let hints = fault.hints().iter().map(|hint| format!("\nhint: {hint}"));
        let related =
            elsewhere.map(|span| (fault.message(), span)).into_iter().chain(fault.trace());
        let related = related.filter_map(|(message, span)| {
            Some(DiagnosticRelatedInformation {
                location: self.location(span)?,
                message: message.into(),
            })
        });
        let severity = match problem.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Unfinished => DiagnosticSeverity::Information,
        };
        Diagnostic {
            range: self.range(&problem.range),
            severity: Some(severity),
            source: Some("twyst".into()),
            message: (headline + &String::from_iter(hints.chain(notes))).into(),
            related_information: Some(Vec::from_iter(related))
                .filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        }
    }
}
