//! The files that hold the shards of a stored table. Every rank reads and writes some, so they cannot go
//! through the program's host, which only rank 0 has.

use std::any::Any;
use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};

use super::{Budget, Result};

/// The name of one shard of a stored table.
pub struct ShardName<'a> {
    /// The table's own file, which says how many shards there are.
    pub table: &'a Path,
    /// The checksum that ends that file. A new table has another, so it overwrites no shard of the old.
    pub stamp: u64,
    pub number: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShardAccess {
    /// The table is to be loaded.
    Read,
    /// It is to be replaced by one that is whole in its own file.
    Remove,
    /// It is to be replaced by one in shards.
    Write,
}

pub trait ShardFiles: Debug + Sync + RefUnwindSafe {
    fn path(&self, shard: &ShardName) -> PathBuf;

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// If this fails, any old file must be left whole.
    fn write(
        &self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()>;

    /// Waits until no other job is in the way, and keeps them out until the result is dropped. One who
    /// replaces `table` has the shards that are not its own deleted, both now and then.
    fn hold(&self, table: &Path, access: ShardAccess, budget: &Budget) -> Result<Box<dyn Any>>;
}
