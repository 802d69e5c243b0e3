//! Storing a search, and loading it again. `docs/tables.md` describes the format.

use std::io::{self, Read, Write};
use std::path::Path;

use super::{Bfs, BfsOptions};
use crate::base::{Budget, Result, bail};
use crate::search::space::encoding::{Sink, Source, damaged};
use crate::search::tables::index::Layout;
use crate::search::tables::store::{Sparse, Store};

/// The kind of a store is this, or a sum of some of the two flags, which are new in version 2.
const SPARSE: usize = 1;
const REDUCED: usize = 2;
const SHARDED: usize = 4;

impl Bfs {
    /// Writes the file that is to be at `path`, and any shards beside that. If the budget or a shard stops
    /// this, the I/O error wraps a diagnostic.
    pub fn write(&self, output: &mut dyn Write, path: &Path, budget: &Budget) -> io::Result<()> {
        let _task = budget.task("saving a table");
        let kind = match &self.store {
            Store::Sparse(_) => SPARSE,
            Store::Dense(dense) => {
                REDUCED * usize::from(dense.layout().reduction.is_some())
                    + SHARDED * usize::from(dense.is_sharded())
            }
        };
        let mut sink = Sink::new(output, if kind > SPARSE { 2 } else { 1 }, budget)?;
        sink.numbers(&self.options.fingerprint())?;
        sink.numbers(&self.counts)?;
        sink.number(self.is_complete.into())?;
        sink.number(kind as u64)?;
        match &self.store {
            Store::Dense(dense) => dense.write(sink, path, budget),
            Store::Sparse(sparse) => sparse.write(&mut sink).and_then(|()| sink.finish()).map(drop),
        }
    }

    /// Loads the search that is stored at `path`, which `input` reads. Its errors call the file "it", because
    /// the caller names the file.
    pub fn read(
        options: &BfsOptions,
        input: &mut dyn Read,
        path: &Path,
        budget: &Budget,
    ) -> Result<Self> {
        let _task = budget.task("loading a table");
        let mut source = Source::new(input, budget)?;
        if source.list(Source::number)? != options.fingerprint() {
            bail!("it holds the table of other moves, goals or pieces");
        }
        let (counts, is_complete) = (source.list(Source::number)?, source.number_below(2)? == 1);
        let total = counts.iter().try_fold(0u64, |sum, &count| sum.checked_add(count));
        if counts.is_empty() || counts.contains(&0) || total.is_none() {
            return Err(damaged());
        }
        let store = match source.number_below(REDUCED + SHARDED + 1)? {
            SPARSE => {
                let sparse = Sparse::read(&mut source, &options.graph, counts.len())?;
                source.finish().map(|_| Store::Sparse(sparse))?
            }
            kind if kind & SPARSE != 0 => return Err(damaged()),
            kind => {
                let layout = Layout::read(&mut source, kind & REDUCED != 0, &options.graph)?;
                options.check_room_for(&layout, budget)?;
                Store::Dense(options.dense_store(layout, budget)?.read(
                    source,
                    kind & SHARDED != 0,
                    path,
                )?)
            }
        };
        Ok(Self { options: options.clone(), store, counts, is_complete, spent: Default::default() })
    }
}

impl BfsOptions {
    /// What a stored search must match to be loaded.
    fn fingerprint(&self) -> [u64; 3] {
        let graph = self.graph.fingerprint();
        [graph as u64, (graph >> 64) as u64, self.is_exact.into()]
    }
}
