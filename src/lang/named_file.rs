//! A file that a program names, counted from that program's folder.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Host;
use super::load::{beside, cannot_write};
use crate::base::{At, Diagnostic, Result, Span, bail};
use crate::syntax::tree::Name;

pub struct NamedFile {
    pub path: PathBuf,
    pub name: String,
    span: Option<Span>,
}

impl NamedFile {
    pub fn new(text: &str, span: Option<&Span>) -> Result<Self> {
        if text.is_empty() {
            bail!("a file needs a name");
        }
        let (path, name) = match span {
            Some(span) => beside(&Name { text: text.into(), span: span.clone() }),
            None => (text.into(), text.to_owned()),
        };
        Ok(Self { path, name, span: span.cloned() })
    }

    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        self.span.iter().fold(error, At::at)
    }

    pub fn write(
        &self,
        host: &mut dyn Host,
        mut write: impl FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        host.write_file(&self.path, &mut write).map_err(|why| {
            self.blame(why.downcast().unwrap_or_else(|why| cannot_write(&self.name, &why)))
        })
    }
}
