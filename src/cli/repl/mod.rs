//! The REPL: reading entries, and keeping the history.

mod editing;
mod front_end;

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};

use super::console::Console;
use super::resources::Resources;
use super::style::{FAINT, painted, sanitised, wants_colour};
use crate::base::{Diagnostic, DiagnosticKind, Result, error};
use crate::session::Session;
use crate::session::prompt::Flow;
use editing::EditorHelper;
pub use front_end::SavedFile;

const HISTORY_ENTRIES: usize = 10_000;
/// A longer entry is a paste that nobody will want to step back through.
const MAX_HISTORY_ENTRY_LENGTH: usize = 100_000;

pub fn run(session: Session, resources: &Resources, console: &mut Console) -> Result<()> {
    // It is shared with the line editor, which changes no definitions.
    let session = RefCell::new(session);
    let terminal_error = |cause: ReadlineError| error!("cannot use this terminal: {cause}");
    let mut editor = new_editor().map_err(terminal_error)?;
    editor.set_helper(Some(EditorHelper { session: &session, resources }));
    let mut history = history_path();
    if let Some(path) = &history {
        // The file does not exist before the first entry is made.
        _ = editor.load_history(path);
    }

    greet(&session.borrow());

    loop {
        let puzzle = sanitised(&session.borrow().puzzle().name);
        // A Ctrl-C that is already past must stop neither the preview nor the next entry.
        resources.interrupt.clear();
        let mode = if session.borrow().game.is_some() { " play" } else { "" };
        let typed = editor.readline(&format!("{puzzle}{mode}> "));
        resources.interrupt.clear();
        let entry = match typed {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                let error = error!("that input was not UTF-8");
                console.report(&error.hint("set the terminal's encoding to UTF-8"));
                continue;
            }
            Err(cause) => return Err(terminal_error(cause)),
        };
        let is_remembered = !entry.trim().is_empty() && entry.len() <= MAX_HISTORY_ENTRY_LENGTH;
        if is_remembered
            && editor.add_history_entry(&entry).is_ok_and(|is_new| is_new)
            && let Some(path) = &history
        {
            _ = path.parent().map(super::files::create_private_folder);
            if let Err(cause) = editor.append_history(path) {
                let path = path.display();
                let message = format!("the history is not kept: cannot write {path}: {cause}");
                console.report(&Diagnostic::warning(message));
                history = None;
            }
        }
        let flow = session.borrow_mut().enter(&entry, console, &resources.budget());
        super::progress::clear();
        match flow {
            Ok(Flow::Continue) => {}
            Ok(Flow::Quit) => return Ok(()),
            Err(error) if console.is_closed() => return Err(error),
            // The terminal has echoed `^C`, so the message starts a new line.
            Err(error) if error.kind() == DiagnosticKind::Interrupted => {
                _ = writeln!(io::stderr(), "\n  {}", super::diagnostics::render(&error))
            }
            Err(error) => console.report(&error),
        }
    }
}

fn greet(session: &Session) {
    let has_cube_moves = ["R", "U"].iter().all(|name| session.lookup(name).is_some());
    let tip = match has_cube_moves {
        true => "Try `R U R' U'` or `order(<R, U>)`",
        false => ":moves lists the moves",
    };
    let greeting = format!("twyst {}. {tip}; :help tells more.", env!("CARGO_PKG_VERSION"));
    _ = writeln!(anstream::stderr(), "{}", painted(FAINT, &greeting));
}

fn new_editor<'a>() -> rustyline::Result<Editor<EditorHelper<'a>, FileHistory>> {
    let colour = if wants_colour(&io::stderr()) { ColorMode::Enabled } else { ColorMode::Disabled };
    let config = Config::builder()
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .color_mode(colour)
        // When the results are piped, the prompt stays on the terminal.
        .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm });
    Editor::with_config(config.build())
}

fn history_path() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("TWYST_HISTORY") {
        return Some(chosen).filter(|path| !path.is_empty()).map(PathBuf::from);
    }
    let folders = choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("twyst").join("history"))
}
