//! The cache that keeps a solver's tables from one run to the next. Losing them only costs time.

use std::io::{self, Read, Write};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::coset_problem::CosetProblem;
use crate::base::{Budget, Result};
use crate::search::space::encoding::{Sink, Source, damaged};

/// Raise this with any change to what is stored, or to which tables a problem gets.
const FORMAT: u32 = 1;

/// A store of files by name. It ignores I/O errors, because a missing table is only made again.
pub trait CacheFiles: Send + Sync {
    fn open(&self, name: &str) -> Option<Box<dyn Read>>;

    /// Stores all that `write` writes, or else nothing.
    fn store(&self, name: &str, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>);
}

/// The part of a cache that is for one problem.
#[derive(Clone, Default)]
pub struct TableCache {
    /// Absent if caching is off.
    pub files: Option<Arc<dyn CacheFiles>>,
    /// Starts the names of the files, for people to read.
    pub label: String,
    /// The problem's fingerprint, which tells its files from those of other problems.
    pub fingerprint: u128,
}

impl TableCache {
    /// The name of the file for this kind of table, and the stamp that its contents start with.
    fn name_and_stamp(&self, kind: &str) -> (String, [u64; 2]) {
        let key = format!("{} {FORMAT} {kind} {}", env!("CARGO_PKG_VERSION"), self.fingerprint);
        let hash = xxh3_128(key.as_bytes());
        let label: String =
            self.label.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        (format!("{label}-{kind}-{:016x}", hash as u64), [hash as u64, (hash >> 64) as u64])
    }

    /// The part of the same cache that is for another problem.
    pub fn for_problem(&self, problem: &CosetProblem) -> Self {
        Self { fingerprint: problem.fingerprint(), ..self.clone() }
    }

    /// This cache, or one that keeps nothing, for tables that are too quickly made to be worth a
    /// file.
    pub fn only_if(&self, is_worth_a_file: bool) -> Self {
        Self { files: self.files.clone().filter(|_| is_worth_a_file), ..self.clone() }
    }

    pub fn has(&self, kind: &str) -> bool {
        let (name, _) = self.name_and_stamp(kind);
        self.files.as_ref().is_some_and(|files| files.open(&name).is_some())
    }

    /// Reads the table from its file. If that is missing or damaged, it makes the table and stores
    /// it.
    pub fn load_or_make<T>(
        &self,
        kind: &str,
        read: impl FnOnce(&mut Source) -> Result<T>,
        make: impl FnOnce() -> Result<T>,
        write: impl Fn(&T, &mut Sink) -> io::Result<()>,
        budget: &Budget,
    ) -> Result<T> {
        let _task = budget.task("making a solver's tables");
        let Some(files) = &self.files else { return make() };
        let (name, stamp) = self.name_and_stamp(kind);
        let load = |mut input: Box<dyn Read>| {
            let mut source = Source::new(&mut input, budget)?;
            (source.list(Source::number)? == stamp).then_some(()).ok_or_else(damaged)?;
            read(&mut source).and_then(|loaded| source.finish().map(|_| loaded))
        };
        if let Some(Ok(loaded)) = files.open(&name).map(load) {
            budget.log(|| format!("loaded {name} from the cache"));
            return Ok(loaded);
        }
        let made = budget.check().and_then(|()| make())?;
        files.store(&name, &mut |output| {
            let mut sink = Sink::new(output, 1, budget)?;
            sink.numbers(&stamp)?;
            write(&made, &mut sink).and_then(|()| sink.finish()).map(drop)
        });
        Ok(made)
    }
}
