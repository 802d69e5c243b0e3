//! Reading files up to the limit, and writing them whole or not at all.

use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::base::{Result, limits};
use crate::lang::cannot_write;

/// Reads just enough of an endless input to show that it is past the limit.
pub fn read_source(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Writes beside `path` and renames, so that a failure or a kill leaves what was there.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Following a link, so that the file is replaced and not the link.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if target.metadata().is_ok_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut file = AtomicWriteFile::open(target)?;
    write(&mut file)?;
    file.commit()
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_whole(path, |file| file.write_all(text.as_bytes()))
        .map_err(|why| cannot_write(&path.display().to_string(), &why))
}
