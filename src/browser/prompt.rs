//! The playground's prompt: running an entry, and previewing one as it is typed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::encode::{self, Edited};
use super::platform;
use super::stage::{self, Stage};
use super::transcript::{Files, Transcript};
use crate::base::{Budget, Diagnostic, DiagnosticKind, Result, Span};
use crate::lang::eval::StepCache;
use crate::lang::program::hints::add_notation_hint;
use crate::lang::value::Value;
use crate::puzzle::Element;
use crate::session::Session;
use crate::session::prompt::{Flow, PROMPT_SOURCE_NAME};
use crate::syntax::quote;

/// The time for evaluating what is being typed, and for each other part of a preview.
const EVALUATION_TIME: Duration = Duration::from_millis(80);
const DISPLAY_TIME: Duration = Duration::from_secs(1);
/// A longer entry gets no preview.
const MAX_PREVIEWED_LENGTH: usize = 100_000;

#[derive(Deserialize)]
pub struct Entry {
    text: String,
    /// Each entry has its own, so that running it again makes the same random choices.
    seed: u32,
    /// Texts that it may read, by name.
    #[serde(default)]
    files: BTreeMap<PathBuf, String>,
}

#[derive(Default)]
pub struct Prompt {
    session: Session,
    files: Files,
    steps: StepCache,
    stage: Stage,
}

impl Prompt {
    pub fn enter(&mut self, Entry { text, seed, files }: Entry) -> Json {
        self.files.extend(files.into_iter().map(|(name, text)| (name, text.into_bytes())));
        self.session.interpreter.seed(seed.into());
        let (puzzle, was_playing) = (self.session.puzzle().clone(), self.session.game.is_some());
        let budget = platform::budget();
        let mut transcript = Transcript::new(&text, &mut self.files, &self.steps);
        let error = match self.session.enter(&text, &mut transcript, &budget) {
            Ok(Flow::Quit) => Some(Diagnostic::warning(
                "there is nothing to leave: close the tab, and your work stays",
            )),
            outcome => outcome.err(),
        };
        transcript.finish(error.as_ref());
        let Transcript { shown, has_played, .. } = transcript;

        let display_budget = || platform::unstoppable().with_timeout(DISPLAY_TIME);
        let (resumption, budget) =
            (self.session.resumption(&display_budget()).ok(), display_budget());
        let has_changed = has_played
            || !self.session.puzzle().is_same(&puzzle)
            || was_playing != self.session.game.is_some();
        let scene = match shown.filter(|_| !has_played) {
            Some(element) => Some(self.scene(&element, &text, false, &budget)),
            None => (has_changed || self.stage.is_empty()).then(|| self.standing_scene(&budget)),
        };
        let outcome = match error.map(|error| error.kind()) {
            Some(DiagnosticKind::Interrupted) => "stopped",
            Some(DiagnosticKind::Warning) | None => "done",
            Some(_) => "failed",
        };
        json!({
            "outcome": outcome,
            "puzzle": self.session.puzzle().name,
            "isPlaying": self.session.game.is_some(),
            "resumption": resumption,
            "highlights": self.highlights(&text),
            "scene": scene.map(|scene| scene.unwrap_or_else(|error| json!({ "refusal": error.message() }))),
        })
    }

    /// The solved puzzle, or in a game, the last moves that were made.
    fn standing_scene(&mut self, budget: &Budget) -> Result<Json> {
        let puzzle = self.session.puzzle();
        let state = self.session.game.as_ref().map(|game| game.current());
        let moves = state
            .and_then(|state| state.last_moves.clone())
            .unwrap_or_else(|| Element::identity(puzzle));
        let start =
            state.map(|state| state.position.permutation.then(&moves.permutation.inverse()));
        self.stage.scene(&moves, &start.unwrap_or_default(), puzzle, budget)
    }

    /// The scene of `element`, which `text` gave. A move of a game starts where the game stands.
    fn scene(
        &mut self,
        element: &Rc<Element>,
        text: &str,
        is_move_of_game: bool,
        budget: &Budget,
    ) -> Result<Json> {
        let game = self.session.game.as_ref().filter(|_| is_move_of_game);
        let start = game
            .map_or_else(|| element.start(), |game| game.current().position.permutation.clone());
        element.check_from(&start, budget)?;
        let facts = game
            .is_none()
            .then(|| stage::facts(&Value::Permutation(element.clone()), &self.steps, budget));
        let ranges =
            element.maneuver.as_ref().and_then(|moves| self.session.follow(text, moves, budget));
        let (mut scene, edited) =
            (self.stage.scene(element, &start, self.session.puzzle(), budget)?, Edited::new(text));
        scene["facts"] = facts.and_then(Result::ok).into();
        scene["ranges"] = ranges
            .map(|ranges| Json::from_iter(ranges.iter().map(|range| edited.range(range))))
            .into();
        Ok(scene)
    }

    fn highlights(&mut self, text: &str) -> Json {
        let is_code = !text.starts_with(':') && text.len() <= MAX_PREVIEWED_LENGTH;
        let budget = platform::unstoppable().with_timeout(EVALUATION_TIME);
        let markup = if is_code { self.session.highlighted(text, &budget) } else { text.into() };
        Edited::new(text).highlights(markup.ranges(0))
    }

    /// What `text` would give, as far as that is quick to tell. It changes nothing.
    pub fn preview(&mut self, text: &str) -> Json {
        let mut preview = json!({ "highlights": self.highlights(text) });
        if text.trim_start().starts_with(':') || text.len() > MAX_PREVIEWED_LENGTH {
            return preview;
        }
        let source = Span::whole(PROMPT_SOURCE_NAME, text.to_owned(), None);
        let [brief, budget] =
            [EVALUATION_TIME, DISPLAY_TIME].map(|time| platform::unstoppable().with_timeout(time));
        let problem = match self.session.try_preview(&source, &brief) {
            Ok(Some(Value::Permutation(element))) => self
                .scene(&element, text, true, &budget)
                .map(|scene| preview["scene"] = scene)
                .err(),
            Ok(Some(value @ (Value::Group(_) | Value::Number(_) | Value::Boolean(_)))) => {
                preview["facts"] = stage::facts(&value, &self.steps, &brief).ok().into();
                None
            }
            Ok(Some(_)) => None,
            Ok(None) => self.preview_pasted(&source, &mut preview, &budget).map(|call| {
                let message =
                    "the puzzle makes these lines as one maneuver, but Run takes them one by one";
                Diagnostic::warning(message).fix(&source, call)
            }),
            // Any other error may come only of the preview's having no files and no chance. A game
            // reads more leniently than the language.
            Err(error) if error.is_unreadable() && self.session.game.is_none() => {
                match (
                    add_notation_hint(error, &self.session.interpreter.scope, &budget),
                    self.preview_pasted(&source, &mut preview, &budget),
                ) {
                    (error, Some(call)) if error.fixes().is_empty() => {
                        Some(error.fix(&source, call))
                    }
                    (error, _) => Some(error),
                }
            }
            Err(_) => None,
        };
        let problem = problem.filter(|problem| problem.kind() != DiagnosticKind::OverBudget);
        preview["problem"] =
            problem.map(|problem| encode::problem(&problem, Some(&Edited::new(text)))).into();
        preview
    }

    /// Gives `preview` the scene of `source` as pasted text, if that has one clear reading. The result is
    /// the call of `alg` that would run it so.
    fn preview_pasted(
        &mut self,
        source: &Span,
        preview: &mut Json,
        budget: &Budget,
    ) -> Option<String> {
        let (element, text) =
            (Rc::new(self.session.as_pasted(source.text(), budget)?), source.text());
        preview["scene"] = self.scene(&element, text, true, budget).ok()?;
        let is_raw = text.contains('\n') && !text.contains('"');
        Some(if is_raw {
            format!("alg(\"\"\"{text}\"\"\")")
        } else {
            format!("alg({})", quote(text))
        })
    }

    /// The ways to complete the word at the end of `text`.
    pub fn complete(&self, text: &str) -> Json {
        let names = |_: &str| self.files.keys().map(|path| path.display().to_string()).collect();
        Edited::new(text)
            .completions(self.session.complete(text, &names), |name| self.session.describe(name))
    }
}
