//! The commands that start with a colon.

use super::{Flow, Prompt};
use crate::base::wording::{counted, did_you_mean, quoted};
use crate::base::{Result, bail, error};
use crate::lang::value::Native;
use crate::lang::{builtins, source_file};
use crate::session::help;
use crate::session::help::COMMANDS;

impl Prompt<'_> {
    /// Runs a command. `line` is what follows the colon.
    pub(super) fn command(&mut self, line: &str) -> Result<Flow> {
        let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let lines = match (name, argument.trim()) {
            ("help" | "h" | "?", topic) => help::on(topic, self.session)?,
            ("load" | "save" | "save!", "") => bail!("`:{name}` needs a file: `:{name} mine.twy`"),
            ("load", file) => {
                let source = source_file(&self.front_end.path(unquoted(file)), self.front_end)?;
                self.session.run(&source, self.front_end, self.budget)?;
                // The program may have changed the puzzle of a game.
                self.evaluate("").map(|()| Vec::new())?
            }
            ("save" | "save!", file) => vec![self.save(file, name == "save!")?.into()],
            ("play", start) => self.play(start).map(|()| Vec::new())?,
            ("scramble" | "hint" | "undo" | "reset", count) => {
                self.game_command(name, count).map(|()| Vec::new())?
            }
            ("stop", "") => {
                self.session.game.take().map_or(vec!["no game is on".into()], |_| Vec::new())
            }
            ("puzzles", "") => self.session.puzzle_listing(),
            ("moves", "") => self.session.move_listing(self.budget),
            ("notation", "") => self.session.notation_listing(),
            ("notation", name) => self.session.choose_notation(name.trim_matches('"'))?,
            ("quit" | "q" | "exit", "") => return Ok(Flow::Quit),
            ("puzzles" | "moves" | "stop" | "quit", _) => bail!("`:{name}` takes nothing after it"),
            _ => {
                let typed = format!(":{name}");
                let suggestion =
                    did_you_mean(&typed, COMMANDS.map(|known| format!(":{}", known.name)));
                let builtin = builtins::all().find(|builtin| builtin.name == name);
                let signature = builtin.map(|builtin| builtin.signature());
                let function = signature.map(|text| format!("a function has no colon: `{text}`"));
                let hint =
                    function.or(suggestion).unwrap_or_else(|| "`:help` lists the commands".into());
                return Err(error!("unknown command {}", quoted(&typed)).hint(hint));
            }
        };
        self.front_end.print_lines(&lines).map(|()| Flow::Continue)
    }

    fn save(&mut self, file: &str, replace: bool) -> Result<String> {
        let (path, program) =
            (self.front_end.path(unquoted(file)), self.session.saved_program(self.budget)?);
        self.front_end.save(&path, &program, replace)?;
        Ok(format!("saved {} to {}", counted(program.lines().count(), "line"), path.display()))
    }
}

/// People type a path with quotes or without.
fn unquoted(path: &str) -> &str {
    path.trim_matches(['"', '\''])
}
