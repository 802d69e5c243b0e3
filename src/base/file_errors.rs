//! The errors for a file that cannot be read or written.

use std::io;

use super::{Diagnostic, error};

pub fn cannot_read(name: &str, cause: &io::Error) -> Diagnostic {
    match cause.kind() {
        io::ErrorKind::NotFound => error!("cannot read {name}: there is no such file"),
        io::ErrorKind::IsADirectory => error!("cannot read {name}: it is a folder"),
        _ => error!("cannot read {name}: {cause}"),
    }
}

pub fn cannot_write(name: &str, cause: &io::Error) -> Diagnostic {
    match cause.kind() {
        io::ErrorKind::NotFound => error!("cannot write {name}: there is no such folder"),
        io::ErrorKind::StorageFull => error!("cannot write {name}: the disk is full"),
        kind if cause.raw_os_error().is_some() => error!("cannot write {name}: {kind}"),
        _ => error!("cannot write {name}: {cause}"),
    }
}
