//! The shards of stored tables, on the disk. Those of the table `NAME` are in the folder `NAME.shards`,
//! with a file that jobs lock while they use them.

use std::any::Any;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{is_stream, open_plain_file, symlink_target, write_atomically};
use crate::base::{Budget, Result, ShardAccess, ShardFiles, ShardName, bail, cannot_write};

const LOCK_NAME: &str = "lock";
const SHARD_ENDING: &str = ".shard";
const LOCK_RETRY: Duration = Duration::from_millis(20);

#[derive(Debug)]
pub struct DiskShards {
    /// An editor's analysis only pretends to replace a table.
    pub may_delete: bool,
}

/// The lock on the shards of a table that is being replaced.
struct Replacement {
    table: PathBuf,
    _lock: File,
}

/// A table that is a symbolic link has its shards beside the file that the link leads to.
fn folder_of(table: &Path) -> PathBuf {
    symlink_target(table).with_added_extension("shards")
}

impl ShardFiles for DiskShards {
    fn path(&self, &ShardName { table, stamp, number }: &ShardName) -> PathBuf {
        folder_of(table).join(format!("{stamp:016x}-{number}{SHARD_ENDING}"))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(open_plain_file(path)?))
    }

    fn write(
        &self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        write_atomically(path, write)
    }

    fn hold(&self, table: &Path, access: ShardAccess, budget: &Budget) -> Result<Box<dyn Any>> {
        let (folder, replaces) = (folder_of(table), self.may_delete && access != ShardAccess::Read);
        let open_lock = |creates| {
            File::options().read(true).write(replaces).create(creates).open(folder.join(LOCK_NAME))
        };
        let lock = match access {
            ShardAccess::Write if is_stream(table) || table.is_dir() => {
                bail!("cannot write {}: a table in shards needs a plain file", table.display())
            }
            ShardAccess::Write => match fs::create_dir(&folder) {
                Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => Err(cause),
                _ => open_lock(true),
            }
            .map_err(|cause| cannot_write(&folder.display().to_string(), &cause))?,
            _ => match open_lock(false) {
                Ok(lock) => lock,
                // The table has never been in shards.
                Err(_) => return Ok(Box::new(())),
            },
        };
        // Some clusters' file systems have no locks. One job at a time is still safe there.
        let _task = budget.task("waiting for another job that uses the file");
        while let Err(TryLockError::WouldBlock) =
            if replaces { lock.try_lock() } else { lock.try_lock_shared() }
        {
            budget.check()?;
            std::thread::sleep(LOCK_RETRY);
        }
        if !replaces {
            return Ok(Box::new(lock));
        }
        delete_stale_shards(table);
        Ok(Box::new(Replacement { table: table.to_owned(), _lock: lock }))
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        delete_stale_shards(&self.table);
    }
}

/// The checksum that ends the file `table`.
fn stamp_of(table: &Path) -> io::Result<u64> {
    let (mut file, mut bytes) = (open_plain_file(table)?, [0; 8]);
    file.seek(SeekFrom::End(-8))?;
    file.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

/// Deletes the shards that the present `table` does not use: those of the one before, or of a save that
/// failed. If in doubt it deletes nothing.
fn delete_stale_shards(table: &Path) {
    let kept = match stamp_of(table) {
        Ok(stamp) => Some(format!("{stamp:016x}-")),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(_) => return,
    };
    for entry in folder_of(table).read_dir().into_iter().flatten().flatten() {
        // A shard's temporary file has more before and after its name.
        let name = entry.file_name().display().to_string();
        if name.contains(SHARD_ENDING)
            && !kept.as_ref().is_some_and(|start| name.starts_with(start))
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
