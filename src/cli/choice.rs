//! Turns a puzzle given on the command line, such as `m12`, `4x4x4` or a path, into a `use`
//! statement.

use std::path::Path;

use crate::lang::library;
use crate::puzzle::geometry::{dimensions, named_description};
use crate::syntax::quote;

/// Whether `puzzle` is an unquoted path, rather than something that `use` takes as it stands.
pub fn is_path(puzzle: &str) -> bool {
    let is_code = library::was_in_first_release(puzzle)
        || puzzle.starts_with('"')
        || (puzzle.ends_with(')') && !Path::new(puzzle).is_file());
    !is_code && (puzzle.contains(['/', '\\', '.']) || Path::new(puzzle).exists())
}

pub fn use_statement(puzzle: &str, unbandaged: bool) -> String {
    let is_description = matches!(puzzle.as_bytes(), [_, b' ', b'f' | b'e' | b'v', b' ', ..]);
    let is_twizzle_name = named_description(puzzle).is_some()
        && library::puzzle(puzzle).is_none()
        && !puzzle.starts_with('"');
    let source = match puzzle.split_once('(') {
        _ if library::puzzle(puzzle).is_some() && Path::new(puzzle).is_dir() => puzzle.to_owned(),
        _ if is_path(puzzle) && (!is_description || Path::new(puzzle).exists()) => quote(puzzle),
        _ if let Some(size) = library::cube_size(puzzle) => format!("cube({size})"),
        _ if let Some([width, depth, height]) = dimensions(puzzle) => {
            format!("cuboid({width}, {depth}, {height})")
        }
        // A solid with its cuts, such as `c f 1/3`, or its name, such as `master skewb`.
        _ if is_description || is_twizzle_name => {
            return format!("use {}({})", library::GEOMETRY, quote(puzzle));
        }
        Some((file, rest)) if Path::new(file).is_file() && file.contains('.') => {
            format!("{} ({rest}", quote(file))
        }
        _ => puzzle.to_owned(),
    };
    match source.strip_suffix(')') {
        _ if !unbandaged
            || source.starts_with(library::GEOMETRY)
            || source.contains("unbandaged:") =>
        {
            format!("use {source}")
        }
        Some(open) => format!("use {open}, unbandaged: true)"),
        None => format!("use {source} (unbandaged: true)"),
    }
}
