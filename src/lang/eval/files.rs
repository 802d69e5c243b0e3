//! Files that a program names. A relative path starts from the folder of the program's source file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Evaluator;
use super::host::Host;
use crate::base::{At, Diagnostic, Result, Span, bail, cannot_write};
use crate::syntax;
use crate::syntax::tree::Name;

/// A file's path, with the span of the program that named it.
pub struct NamedFile {
    pub path: PathBuf,
    /// What messages call the file.
    pub name: String,
    span: Option<Span>,
}

impl NamedFile {
    pub fn new(text: &str, span: Option<&Span>) -> Result<Self> {
        if text.is_empty() {
            bail!("a file needs a name");
        }
        Ok(match span {
            Some(span) => Self::beside(&Name { text: text.into(), span: span.clone() }),
            None => Self { path: text.into(), name: text.into(), span: None },
        })
    }

    /// The file at `path`, relative to the folder of the source file in which `path` is written.
    pub fn beside(Name { text, span }: &Name) -> Self {
        let source = span.source();
        let sibling = |file: &Path| file.parent().unwrap_or(Path::new("")).join(text);
        let (path, name) = match &source.path {
            Some(file) => (sibling(file), sibling(Path::new(&source.name)).display().to_string()),
            None => (text.into(), text.clone()),
        };
        Self { path, name, span: Some(span.clone()) }
    }

    /// Attaches the span of the file's name to `error`.
    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        self.span.iter().fold(error, At::at)
    }

    pub fn write(
        &self,
        host: &mut dyn Host,
        mut write: impl FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        host.write_file(&self.path, &mut write).map_err(|cause| {
            self.blame(cause.downcast().unwrap_or_else(|cause| cannot_write(&self.name, &cause)))
        })
    }
}

impl Evaluator<'_> {
    /// Reads the text at `path`, relative to the source file that names it. The outer error is from
    /// reading the file, and the inner one from decoding it.
    pub fn read_relative(&mut self, path: &Name) -> Result<Result<Span>, io::Error> {
        let NamedFile { path: location, name, .. } = NamedFile::beside(path);
        let (file, bytes) = self.host.read_file(&location)?;
        Ok(syntax::decode(&bytes).map(|text| Span::whole(&name, text, Some(file))).at(&path.span))
    }
}
