//! The files and the budget that the server gives to an analysis.

use std::cell::Cell;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gen_lsp_types::Uri;
use indexmap::IndexMap;

use super::document::Document;
use crate::base::Budget;
use crate::cli::files::{open_plain_file, read_source};
use crate::cli::shard_files::DiskShards;
use crate::session::analysis::Workspace;

/// The server's memory, unless `--memory` says otherwise.
pub const MEMORY: usize = 512 << 20;

pub struct Files<'a> {
    /// An open file is read as the editor has it, saved or not.
    documents: &'a IndexMap<Uri, Document>,
    cancel: Arc<AtomicBool>,
    memory: usize,
    heap_in_use: fn() -> usize,
    /// Whether any file has been asked for.
    pub has_read: Cell<bool>,
}

impl<'a> Files<'a> {
    pub fn new(
        documents: &'a IndexMap<Uri, Document>,
        cancel: Arc<AtomicBool>,
        memory: usize,
        heap_in_use: fn() -> usize,
    ) -> Self {
        Self { documents, cancel, memory, heap_in_use, has_read: Cell::new(false) }
    }
}

impl Workspace for Files<'_> {
    fn read_file(&self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        self.has_read.set(true);
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let bytes = match self.documents.values().find(|document| document.path() == Some(&path)) {
            Some(document) => document.source.text().into(),
            None => read_source(open_plain_file(&path)?)?,
        };
        Ok((path, bytes))
    }

    fn open_file(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(open_plain_file(path)?))
    }

    fn budget(&self) -> Budget {
        let mut budget = Budget::default().with_cancel_flag(self.cancel.clone());
        budget.shard_files = Some(&DiskShards { may_delete: false });
        budget.with_memory(self.memory, self.heap_in_use).with_threads(NonZeroUsize::MIN)
    }
}
