//! What the console does for the prompt's commands: printing their lines, and saving to disk.

use std::path::{Path, PathBuf};

use crate::base::{Result, error};
use crate::cli::choice::is_path;
use crate::cli::console::Console;
use crate::cli::files::write_text;
use crate::cli::style::{rendered, sanitised};
use crate::session::markup::Markup;
use crate::session::prompt::FrontEnd;

/// A file that `:save` has written. It may be replaced without `:save!` while it is unchanged.
pub struct SavedFile {
    path: PathBuf,
    program: String,
}

/// A path as people type it, perhaps starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

impl FrontEnd for Console {
    fn print_lines(&mut self, lines: &[Markup]) -> Result<()> {
        for line in lines {
            let mut line = line.clone();
            line.segments.iter_mut().for_each(|segment| segment.text = sanitised(&segment.text));
            self.styled_line(format!("  {}", rendered(&line)).trim_end())?;
        }
        Ok(())
    }

    fn save(&mut self, path: &Path, program: &str, replace: bool) -> Result<()> {
        // Links are resolved, so that a file is recognised under any of its names.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_unchanged = |saved: &SavedFile| {
            saved.path == target
                && std::fs::read(&target).is_ok_and(|bytes| bytes == saved.program.as_bytes())
        };
        if target.exists() && !replace && !self.saved.iter().any(is_unchanged) {
            let name = path.display();
            return Err(
                error!("{name} already exists").hint(format!("`:save! {name}` replaces it"))
            );
        }
        write_text(path, program)?;
        let path = target.canonicalize().unwrap_or(target);
        self.saved.push(SavedFile { path, program: program.to_owned() });
        Ok(())
    }

    fn path(&self, typed: &str) -> PathBuf {
        typed_path(typed)
    }

    fn is_puzzle_file(&self, typed: &str) -> bool {
        is_path(typed) && Path::new(typed).is_file()
    }
}
