//! `:play` and its commands. While a game is on, a maneuver is made instead of being displayed.

use std::rc::Rc;

use super::capture::Capture;
use super::{Prompt, typed};
use crate::base::wording::{counted, quoted, shorten};
use crate::base::{Result, bail, error};
use crate::lang::library;
use crate::lang::value::Value;

use crate::puzzle::{Element, Role};
use crate::session::game::Game;
use crate::session::markup::{Markup, Tag};
use crate::syntax::quote;

const MAX_ECHO_LENGTH: usize = 200;

impl Prompt<'_> {
    /// Starts a game. `start` is empty, a puzzle, or a position.
    pub(super) fn play(&mut self, start: &str) -> Result<()> {
        let (name, lower) = (start.split('(').next().unwrap_or_default(), start.to_lowercase());
        let is_puzzle = library::puzzle_names().any(|known| known == name)
            || self.session.defined_puzzles().any(|(known, _)| known == name)
            || start.starts_with('"');
        let mut position = None;
        if self.front_end.is_puzzle_file(start) {
            self.run(&format!("use {}", quote(start)))?;
        } else if let Some(size) = library::cube_size(start) {
            self.run(&format!("use cube({size})"))?;
        } else if is_puzzle {
            self.run(&format!("use {start}"))?;
        } else if library::puzzle(&lower).is_some() {
            // `M12` could be a move, but nobody means that.
            self.run(&format!("use {lower}"))?;
        } else if !start.is_empty() {
            let (elements, outcome) = self.run_capturing(start, |_| true);
            position = Some(outcome.map(|()| elements)?.pop().ok_or_else(|| {
                error!("`:play` takes a puzzle or a position").hint("`:puzzles` lists the puzzles")
            })?);
        }
        if position.is_none() || self.session.game.is_none() {
            self.start_game()?;
        }
        position
            .iter()
            .zip(&mut self.session.game)
            .try_for_each(|(start, game)| game.set_up(start, self.budget))?;
        self.redraw()
    }

    fn start_game(&mut self) -> Result<()> {
        let puzzle = self.session.puzzle().clone();
        let generators = puzzle.moves_of(Role::Generator);
        let moves = Vec::from_iter(generators.iter().map(|turn| turn.spelling.clone()));
        self.session.game = Some(Game::new(&puzzle));
        let moves = format!("Type moves: {}", shorten(&moves.join(" "), 60));
        let commands = "Commands: :scramble :hint :undo :reset :stop";
        let module = library::puzzle(puzzle.name.split('(').next().unwrap_or_default());
        let lines = module.map(|module| module.summary()).into_iter().chain([&moves, commands]);
        self.front_end.print_lines(&Vec::from_iter(lines.map(|line| Tag::Note.on(line))))
    }

    /// `:scramble`, `:undo`, `:reset` and `:hint`.
    pub(super) fn game_command(&mut self, name: &str, argument: &str) -> Result<()> {
        let count = match argument.parse() {
            _ if argument.is_empty() => None,
            _ if name == "reset" => bail!("`:reset` takes nothing after it"),
            Ok(count @ 1..) => Some(count),
            _ => bail!("`:{name}` takes a number from 1, or nothing, but not {}", quoted(argument)),
        };
        if self.session.game.is_none() && name == "scramble" {
            self.start_game()?;
        }
        let Some(game) = &mut self.session.game else {
            return Err(error!("`:{name}` is for playing").hint("`:play` starts a game"));
        };
        let budget = self.budget;
        match name {
            "scramble" => {
                let par = {
                    let interpreter = &mut self.session.interpreter;
                    game.scramble(count, interpreter.randomness.rng(self.front_end), budget)?;
                    game.par(interpreter, budget)?
                };
                let par = par.map(|par| format!(" It can be solved in {}.", counted(par, "move")));
                self.redraw()?;
                return self.front_end.print_lines(&[format!(
                    "Scrambled.{}",
                    par.unwrap_or_default()
                )
                .into()]);
            }
            "undo" => game.undo(count.unwrap_or(1))?,
            "reset" => game.reset(),
            _ if game.is_solved(budget)? => {
                return self
                    .front_end
                    .print_lines(&["It is solved. `:scramble` mixes it up.".into()]);
            }
            _ => {
                let turns = game.solution(&self.session.interpreter, budget)?;
                let texts =
                    turns.iter().take(count.unwrap_or(1)).map(|turn| turn.usual_text(budget));
                let moves = texts.collect::<Result<Vec<_>>>()?.join(" ");
                let length = format!("// this solution has {}", counted(turns.len(), "move"));
                let hint = Markup::from("Try ") + Tag::Move.on(moves) + "  " + Tag::Note.on(length);
                return self.front_end.print_lines(&[hint]);
            }
        }
        self.redraw()
    }

    /// Runs an entry, and makes the maneuvers that it would display.
    pub(super) fn play_entry(&mut self, source: &str) -> Result<()> {
        let (elements, outcome) = self.run_capturing(source, |element| element.maneuver.is_some());
        let puzzle = self.session.puzzle().clone();
        let is_new = self.session.game.as_ref().is_some_and(|game| !game.puzzle.is_same(&puzzle));
        if is_new {
            self.start_game()?;
        }
        let Some(game) = &mut self.session.game else { return outcome };
        let budget = self.budget;
        let applied = elements.iter().try_for_each(|element| game.apply(element, budget));
        let position = game.current().position.clone();
        self.session.set_answer(position.into());
        if applied.is_ok() && (is_new || !elements.is_empty()) {
            self.redraw()?;
        }
        applied.and(outcome)
    }

    /// Runs `source`, and returns the permutations that pass `filter` instead of displaying them.
    /// They come beside the outcome, because those before an error still count.
    fn run_capturing(
        &mut self,
        source: &str,
        filter: fn(&Element) -> bool,
    ) -> (Vec<Rc<Element>>, Result<()>) {
        let mut capture = Capture { host: self.front_end, filter, elements: Vec::new() };
        let outcome = self.session.run(&typed(source), &mut capture, self.budget);
        let elements = capture.elements;
        // Players type `m` for `M`, so a rejected entry is read again leniently. The moves are
        // echoed, which shows how it was read.
        let is_rejected =
            elements.is_empty() && outcome.as_ref().is_err_and(|error| error.is_mistake());
        match is_rejected.then(|| self.read_leniently(source)).flatten() {
            Some(pasted) => (vec![pasted], Ok(())),
            None => (elements, outcome),
        }
    }

    /// Reads `source` as `alg` reads pasted text, if it has no punctuation but primes and dashes.
    fn read_leniently(&mut self, source: &str) -> Option<Rc<Element>> {
        let is_plain = source.chars().all(|c| !c.is_ascii_punctuation() || "'-".contains(c));
        let (call, budget) = (format!("alg({})", quote(source)), self.budget);
        match is_plain.then(|| self.session.preview(&call, budget))?? {
            Value::Permutation(element) => Some(element),
            _ => None,
        }
    }

    fn redraw(&mut self) -> Result<()> {
        let Some(game) = &self.session.game else { return Ok(()) };
        let (current, budget) = (game.current().clone(), self.budget);
        self.front_end.show_game(game, budget)?;
        let is_solved = current.last_moves.is_some() && game.is_solved(budget)?;
        self.session.set_answer(current.position.into());
        let Some(last) = &current.last_moves else { return Ok(()) };
        let text = last.usual_text(budget);
        let echo = text.map_or("…".into(), |text| shorten(&text, MAX_ECHO_LENGTH).into_owned());
        let count = shorten(&current.move_count.to_string(), MAX_ECHO_LENGTH).into_owned();
        let moves = format!("{count} move{}", if count == "1" { "" } else { "s" });
        let progress = match is_solved {
            true => Tag::Heading.on(format!("Solved in {moves}!")),
            false => Tag::Note.on(format!("// {moves} so far")),
        };
        self.front_end.print_lines(&[Markup::from(echo) + "  " + progress])
    }
}
