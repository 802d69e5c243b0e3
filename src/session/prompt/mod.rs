//! What an entry at a prompt does: it runs statements, commands, or the moves of a game.

mod capture;
mod commands;
mod play;

use std::path::{Path, PathBuf};

use super::Session;
use super::game::Game;
use super::markup::Markup;
use crate::base::{Budget, Result, Span};
use crate::draw::Picture;
use crate::lang::Host;
use crate::syntax::tokens::is_unfinished;

/// What diagnostics call an entry at the prompt.
pub const PROMPT_SOURCE_NAME: &str = "<input>";

/// What a prompt needs of its host, beyond what a program does.
pub trait FrontEnd: Host {
    fn print_lines(&mut self, lines: &[Markup]) -> Result<()>;

    /// Writes the `program` of `:save`. Without `replace`, it must not cost the user another file.
    fn save(&mut self, path: &Path, program: &str, replace: bool) -> Result<()>;

    /// The path that the user means by `typed`.
    fn path(&self, typed: &str) -> PathBuf {
        typed.into()
    }

    /// Whether `:play` should take `typed` for the path of a puzzle's file.
    fn is_puzzle_file(&self, typed: &str) -> bool;

    /// Shows where a game stands, after each change.
    fn show_game(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        self.draw(&Picture::of(&game.puzzle, &game.current().position.permutation, budget)?)
    }
}

/// Whether the prompt goes on after an entry.
#[derive(PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

/// A session while it runs one entry.
struct Prompt<'a> {
    session: &'a mut Session,
    front_end: &'a mut dyn FrontEnd,
    budget: &'a Budget,
}

impl Session {
    /// Runs an entry. A paste may hold commands between its statements.
    pub fn enter(
        &mut self,
        entry: &str,
        front_end: &mut dyn FrontEnd,
        budget: &Budget,
    ) -> Result<Flow> {
        let (mut prompt, mut source) = (Prompt { session: self, front_end, budget }, String::new());
        for line in entry.split_inclusive('\n') {
            match prompt.command_in(line).filter(|_| !is_unfinished(&source)) {
                Some(command) => {
                    prompt.evaluate(&std::mem::take(&mut source))?;
                    if prompt.command(command)? == Flow::Quit {
                        return Ok(Flow::Quit);
                    }
                }
                None => source += line,
            }
        }
        prompt.evaluate(&source).map(|()| Flow::Continue)
    }
}

/// Whether Enter should start another line of `entry`, and not run it.
pub fn continues(entry: &str) -> bool {
    !entry.trim_start().starts_with(':') && is_unfinished(entry)
}

impl Prompt<'_> {
    /// The command on `line`. Newcomers type `help` and the like without the colon.
    fn command_in<'l>(&self, line: &'l str) -> Option<&'l str> {
        let (line, is_playing) = (line.trim(), self.session.game.is_some());
        let is_undefined = self.session.lookup(line).is_none();
        let is_bare_command = match line {
            "help" | "quit" | "exit" | "play" => is_undefined,
            "hint" | "undo" | "reset" | "stop" => is_undefined && is_playing,
            "scramble" => is_playing,
            _ => false,
        };
        line.strip_prefix(':').or(is_bare_command.then_some(line))
    }

    /// Runs statements, as moves of the game if one is on.
    fn evaluate(&mut self, source: &str) -> Result<()> {
        if self.session.game.is_some() { self.play_entry(source) } else { self.run(source) }
    }

    fn run(&mut self, source: &str) -> Result<()> {
        self.session.run(&typed(source), self.front_end, self.budget)
    }
}

fn typed(source: &str) -> Span {
    Span::whole(PROMPT_SOURCE_NAME, source.to_owned(), None)
}
