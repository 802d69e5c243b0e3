//! The commands that start with a colon.

use std::path::{Path, PathBuf};

use super::{Repl, help};
use crate::base::wording::{counted, did_you_mean, quoted, shorten};
use crate::base::{Result, bail, error};
use crate::cli::files::write_text;
use crate::cli::style::{FAINT, STRONG, harmless, painted};
use crate::lang::builtins;
use crate::lang::library::{GEOMETRY, PUZZLES};
use crate::puzzle::{Puzzle, Role};

#[derive(PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

/// Each command's name, its argument, and what it does.
pub const COMMANDS: [(&str, &str, &str); 12] = [
    ("help", "NAME", "explains a function, a keyword or a topic, with examples"),
    ("puzzles", "", "lists the puzzles that `use` can switch to"),
    ("moves", "", "lists this puzzle's moves, places and macros"),
    ("play", "PUZZLE", "starts a game, in which each maneuver is made and drawn"),
    ("scramble", "N", "goes to a random position, or to one that N moves make"),
    ("hint", "N", "gives the next move of a solution, or the next N"),
    ("undo", "N", "takes back the last entry of a game, or the last N"),
    ("reset", "", "goes back to the solved puzzle"),
    ("stop", "", "ends the game"),
    ("load", "FILE", "runs a program here"),
    ("save", "FILE", "writes your definitions as a program; `:save!` replaces a file"),
    ("quit", "", "leaves, as Ctrl-D does"),
];

/// A path as people type it: perhaps in quotes, perhaps starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<Flow> {
        let (name, argument) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(name, rest)| (name, rest.trim()));
        let lines = match (name, argument) {
            ("help" | "h" | "?", topic) => help::on(topic, &self.interpreter.borrow())?,
            ("load" | "save" | "save!", "") => bail!("`:{name}` needs a file: `:{name} mine.twy`"),
            ("load", file) => {
                let budget = self.resources.budget();
                self.interpreter.borrow_mut().run_file(&typed_path(file), self.console, &budget)?;
                // The program may have changed the puzzle of a game.
                self.evaluate("").map(|()| Vec::new())?
            }
            ("save" | "save!", file) => vec![self.save(&typed_path(file), name == "save!")?],
            ("play", start) => self.play(start).map(|()| Vec::new())?,
            ("scramble" | "hint" | "undo" | "reset", count) => {
                self.game_command(name, count).map(|()| Vec::new())?
            }
            ("stop", "") => self.game.take().map_or(vec!["no game is on".into()], |_| Vec::new()),
            ("puzzles", "") => self.puzzles(),
            ("moves", "") => self.moves(),
            ("quit" | "q" | "exit", "") => return Ok(Flow::Quit),
            ("puzzles" | "moves" | "stop" | "quit", _) => bail!("`:{name}` takes nothing after it"),
            _ => {
                let suggestion = did_you_mean(
                    &format!(":{name}"),
                    COMMANDS.map(|(name, ..)| format!(":{name}")),
                );
                let function = builtins::all().find(|own| own.name == name);
                let function =
                    function.map(|own| format!("a function has no colon: `{}`", own.signature()));
                let hint =
                    function.or(suggestion).unwrap_or_else(|| "`:help` lists the commands".into());
                return Err(error!("unknown command {}", quoted(&format!(":{name}"))).hint(hint));
            }
        };
        self.say(&lines).map(|()| Flow::Continue)
    }

    fn save(&mut self, path: &Path, replace: bool) -> Result<String> {
        let (program, name) =
            (self.interpreter.borrow().saved_program(&self.resources.budget())?, path.display());
        // Following a link, so that the file is replaced and not the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_ours = |saved: &(PathBuf, String)| {
            saved.0 == target && std::fs::read(&target).is_ok_and(|now| now == saved.1.as_bytes())
        };
        if target.exists() && !replace && !self.saved.iter().any(is_ours) {
            return Err(
                error!("{name} already exists").hint(format!("`:save! {name}` replaces it"))
            );
        }
        write_text(path, &program)?;
        let summary = format!("saved {} to {name}", counted(program.lines().count(), "line"));
        self.saved.push((target.canonicalize().unwrap_or(target), program));
        Ok(summary)
    }

    fn puzzles(&self) -> Vec<String> {
        let interpreter = self.interpreter.borrow();
        let own = interpreter.defined_puzzles().map(|(_, signature)| (signature, "yours"));
        let library =
            PUZZLES.iter().map(|module| (module.signature().to_owned(), module.summary()));
        let cut = (format!("{GEOMETRY}(description)"), "A Platonic solid with any cuts.");
        let rows = Vec::from_iter(library.chain([cut]).chain(own));
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        rows.iter()
            .map(|(name, summary)| {
                format!("{}  {summary}", painted(STRONG, &format!("{name:width$}")))
            })
            .collect()
    }

    fn moves(&self) -> Vec<String> {
        let interpreter = self.interpreter.borrow();
        let Some(puzzle) = interpreter.puzzle() else { return Vec::new() };
        let with_role =
            |role| Vec::from_iter(puzzle.moves_of(role).iter().map(|turn| turn.spelling.clone()));
        let mut rows = vec![
            ("moves", with_role(Role::Generator)),
            ("aliases", with_role(Role::Alias)),
            ("layers", layer_examples(puzzle)),
            ("rotations", with_role(Role::Rotation)),
            ("mirrors", with_role(Role::Mirror)),
            ("macros", interpreter.macros()),
        ];
        let layout = &puzzle.layout;
        if let (false, [first, .., last]) = (layout.is_named(), layout.stickers()) {
            let is_range = (last - first) as usize + 1 == layout.stickers().len();
            rows.push((
                "points",
                if is_range {
                    vec![format!("{first}..{last}")]
                } else {
                    layout.stickers().iter().map(u32::to_string).collect()
                },
            ));
        }
        for family in layout.family_names() {
            rows.push((
                family,
                layout
                    .family(family)
                    .into_iter()
                    .flatten()
                    .map(|place| layout.sticker_name(place))
                    .collect(),
            ));
        }
        rows.retain(|(_, names)| !names.is_empty());
        let row = |(label, names): &(&str, Vec<String>)| {
            format!(
                "{} {}",
                painted(FAINT, &format!("{label:10}")),
                harmless(&shorten(&names.join(" "), 2000))
            )
        };
        rows.iter().map(row).collect()
    }
}

/// Some of the moves that a layer prefix spells.
fn layer_examples(puzzle: &Puzzle) -> Vec<String> {
    let Some((face, _)) = puzzle.layered_faces().into_iter().next() else { return Vec::new() };
    let spellings = [("2", face.clone()), ("3", format!("{face}w")), ("2-3", format!("{face}w"))];
    let valid =
        spellings.iter().filter_map(|(prefix, name)| puzzle.prefixed_move(prefix, name).ok());
    valid.map(|turn| turn.name.clone()).chain(["and so on".into()]).collect()
}
