//! File access: reading with a size limit, writing atomically, and listing the files below a
//! folder.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use walkdir::{DirEntry, WalkDir};

use crate::base::{Budget, Result, cannot_read, cannot_write, error, limits};
use crate::check::FileKind;
use crate::check::document::{self, Part};
use crate::lang::Host;

/// Reads up to one byte more than the size limit, so that an endless input is seen to exceed it.
pub fn read_source(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Opens a file, but no pipe or device, which might wait for ever.
pub fn open_plain_file(path: &Path) -> io::Result<File> {
    match path.metadata()? {
        file if file.is_file() => File::open(path),
        file if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is not a plain file")),
    }
}

/// The names in `folder`, with a slash after those of folders.
pub fn folder_entries(folder: &Path) -> Vec<String> {
    let name = |entry: std::fs::DirEntry| {
        Some(entry.file_name().into_string().ok()? + if entry.path().is_dir() { "/" } else { "" })
    };
    folder.read_dir().into_iter().flatten().flatten().filter_map(name).collect()
}

/// The parts of the document or the workbook at `path`.
pub fn open_document(path: &Path, host: &mut dyn Host, budget: &Budget) -> Result<Vec<Part>> {
    let name = path.display().to_string();
    let (_, bytes) = host.read_file(path).map_err(|cause| cannot_read(&name, &cause))?;
    document::open(&name, bytes, budget)
}

/// The longest chain of symbolic links that is followed, which is the limit on Linux.
const MAX_SYMLINKS: usize = 40;

/// `path`, and each place that its symbolic links lead to in turn. The last need not exist.
fn symlink_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_SYMLINKS)
}

/// The last place in the [`symlink_chain`].
pub fn symlink_target(path: &Path) -> PathBuf {
    symlink_chain(path).last().unwrap_or_default()
}

/// Whether `path` is a stream, such as `/dev/stdout` or a pipe, which is appended to and not
/// replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        |path: PathBuf| path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    #[cfg(unix)]
    if let Ok(kind) = path.metadata().map(|file| file.file_type())
        && (kind.is_char_device() || kind.is_fifo())
    {
        return true;
    }
    symlink_chain(path).any(is_descriptor)
}

fn open_stream(path: &Path) -> io::Result<Box<dyn Write>> {
    // Reopening a redirected standard output would give it a second, independent file offset.
    if symlink_chain(path).any(|path| path.ends_with("fd/1")) {
        return Ok(Box::new(io::stdout()));
    }
    // This fails for a pipe that nobody reads, where an ordinary opening would wait for ever.
    #[cfg(unix)]
    let _probe = match File::options().append(true).custom_flags(libc::O_NONBLOCK).open(path) {
        Err(cause) if cause.raw_os_error() == Some(libc::ENXIO) => {
            Err(io::Error::other("nothing is reading from it"))
        }
        probe => probe,
    }?;
    Ok(Box::new(File::options().append(true).open(path)?))
}

/// Writes a temporary file and renames it to `path`, so that a failure or a kill leaves the old
/// file.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if is_stream(path) {
        let mut stream = open_stream(path)?;
        return write(&mut stream).and_then(|()| stream.flush());
    }
    // Symbolic links are kept, and the file that they lead to is replaced or created.
    let target = symlink_target(path);
    if target.symlink_metadata().is_ok_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut file = AtomicWriteFile::open(target)?;
    write(&mut file)?;
    file.commit()
}

/// Creates `path` and any missing parents for their owner alone, as the XDG specification asks.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))
        .map_err(|cause| cannot_write(&path.display().to_string(), &cause))
}

/// `path` if it is a file, or else the files of these `kinds` below it, by name. Hidden entries are
/// passed over, and so are links to folders, which could lead in a circle.
pub fn files_below(path: &Path, kinds: &[FileKind]) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(is_visible).map(|entry| entry.map(DirEntry::into_path));
    let mut paths = paths.collect::<Result<Vec<_>, _>>().map_err(|cause| {
        let folder = cause.path().unwrap_or(path).display().to_string();
        let cause = cause.io_error().map_or(cause.to_string(), ToString::to_string);
        error!("cannot read the folder {folder}: {cause}")
    })?;
    let is_wanted = |path: &Path| FileKind::of(path).is_some_and(|kind| kinds.contains(&kind));
    paths.retain(|path| path.is_file() && is_wanted(path));
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is on the disk in the midst of writing is what a kill would leave.
    #[test]
    fn the_old_file_stays_whole_until_the_new_one_is() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("file");
        std::fs::write(&path, "old")?;
        write_atomically(&path, |file| {
            file.write_all(&[b'n'; 100_000])?;
            assert_eq!(std::fs::read(&path)?, b"old");
            Ok(())
        })?;
        assert_eq!(std::fs::read(&path)?.len(), 100_000);
        Ok(())
    }
}
