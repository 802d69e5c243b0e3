//! The playground's editor of definitions: the problems of a file, its puzzle, and the cuts of its solid.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::encode::{self, Edited};
use super::platform;
use super::stage::{self, Stage};
use crate::base::wording::{counted, shorten, with_commas};
use crate::base::{Budget, Result, Span, error};
use crate::formats::Format;
use crate::puzzle::geometry::{Description, GripKind};
use crate::puzzle::{Element, Puzzle, ReadOptions, Reader, Role};
use crate::session::Session;
use crate::session::analysis::{Analysis, Problem, Severity, Workspace};
use crate::session::display::label;
use crate::session::markup::Markup;
use crate::syntax::tokens::{TokenKind, tokens};

const SOURCE_NAME: &str = "puzzle.twy";
/// The time for each question about the puzzle.
const QUESTION_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Workbench {
    /// The last analysis that was finished.
    analysis: Option<Analysis>,
    /// It highlights the text until there is an analysis.
    fresh: Session,
    stage: Stage,
}

struct NoFiles;

impl Workspace for NoFiles {
    fn read_file(&self, _: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this editor has no other files"))
    }

    fn budget(&self) -> Budget {
        platform::budget()
    }
}

fn brief_budget() -> Budget {
    platform::budget().with_timeout(QUESTION_TIME)
}

impl Workbench {
    pub fn examine(&mut self, text: String) -> Result<Json> {
        let source = Span::whole(SOURCE_NAME, text, None);
        let (analysis, edited) = (
            self.analysis.insert(Analysis::of_program(&source, &NoFiles)?),
            Edited::new(source.text()),
        );
        let problem = |problem: &Problem| {
            let mut object = encode::problem(&problem.diagnostic, None);
            object["range"] = edited.range(&problem.range);
            object["fixes"] = problem.fixes.iter().map(|fix| edited.fix(fix)).collect();
            object
        };
        let mut reply = json!({
            "problems": Json::from_iter(analysis.problems.iter().map(problem)),
            "cuts": cuts(&source, &edited),
            "isProgram": Format::detect(source.text()) == Format::Twy,
            "highlights": edited.highlights(analysis.highlights(&brief_budget()).into_iter()),
        });
        if let Some(puzzle) = &analysis.puzzle {
            // A refused move has been left out, so a count would be that of another puzzle.
            let is_sound = analysis.problems.iter().all(|problem| {
                problem.severity != Severity::Error || !problem.diagnostic.is_mistake()
            });
            reply["facts"] = encode::lines(&facts(puzzle, is_sound));
            reply["puzzle"] = json!(puzzle.name);
            let scene = self.stage.scene(
                &Element::identity(puzzle),
                &Default::default(),
                puzzle,
                &platform::unstoppable(),
            );
            reply["scene"] = scene.unwrap_or_else(|error| json!({ "refusal": error.message() }));
        }
        Ok(reply)
    }

    /// Highlights `text` at once, by the names of the last analysis.
    pub fn highlight(&mut self, text: &str) -> Json {
        let session = self.analysis.as_mut().map_or(&mut self.fresh, Analysis::session_of_puzzle);
        Edited::new(text).highlights(session.highlighted(text, &brief_budget()).ranges(0))
    }

    pub fn hover(&mut self, at: usize) -> Option<Json> {
        let analysis = self.analysis.as_mut()?;
        let source = analysis.source.clone();
        let edited = Edited::new(source.text());
        let hover = analysis.hover(edited.bytes(at), &brief_budget())?;
        Some(json!({ "range": edited.range(&hover.range), "lines": encode::lines(&hover.lines) }))
    }

    pub fn complete(&mut self, text: String, at: usize) -> Option<Json> {
        let (analysis, source) = (self.analysis.as_mut()?, Span::whole(SOURCE_NAME, text, None));
        let edited = Edited::new(source.text());
        let completions = analysis.complete(&source, edited.bytes(at), &|_| Vec::new());
        Some(edited.completions(completions, |name| analysis.describe(name)))
    }

    /// The scene of the maneuver `text` on the file's puzzle.
    pub fn turn(&mut self, text: &str) -> Result<Json> {
        let puzzle = self.analysis.as_ref().and_then(|analysis| analysis.puzzle.as_ref());
        let (puzzle, budget) =
            (puzzle.ok_or_else(|| error!("the file has no puzzle yet"))?, brief_budget());
        let element =
            Reader::new(puzzle, ReadOptions::default())?.read(text, None, &budget)?.element;
        let facts = stage::facts(&element.clone().into(), &self.fresh.interpreter.steps, &budget)?;
        let mut scene = self.stage.scene(&element, &element.start(), puzzle, &budget)?;
        scene["facts"] = facts;
        Ok(json!({ "scene": scene }))
    }
}

/// The puzzle's pieces, and if it `is_sound`, the number of its positions.
fn facts(puzzle: &Rc<Puzzle>, is_sound: bool) -> Vec<Markup> {
    let families =
        puzzle.layout.families().map(|(name, pieces)| format!("{} {name}", pieces.len()));
    let pieces = match Vec::from_iter(families) {
        families if families.is_empty() => counted(puzzle.layout.stickers().len(), "point"),
        families => families.join(", "),
    };
    let moves =
        Vec::from_iter(puzzle.moves_of(Role::Generator).iter().map(|turn| turn.spelling.clone()));
    let mut lines = vec![
        label("pieces") + &*shorten(&pieces, 300),
        label("moves") + &*shorten(&moves.join(" "), 300),
    ];
    let budget = brief_budget();
    if is_sound
        && !puzzle.is_bandaged()
        && let Ok(order) = puzzle.permutation_group(&[Role::Generator]).order(&budget)
    {
        lines.push(label("order") + &*shorten(&with_commas(order), 400));
    }
    lines
}

/// The cuts of the first `geometry("…")` in `source`, and how far each kind of cut can be moved.
fn cuts(source: &Span, edited: &Edited) -> Option<Json> {
    let significant = Vec::from_iter(tokens(source.text()).filter(|token| !token.is_blank()));
    let call = significant.windows(3).find(|call| {
        call[0].text == "geometry" && call[2].kind == TokenKind::String { closed: true }
    })?;
    let written = source.of_slice(call[2].text.trim_matches(['"', '“', '”']));
    let Description { solid, cuts } = Description::read(&written).ok()?;
    let cuts = cuts.iter().map(|cut| {
        let range = cut.written.is_within(&written).then(|| edited.range(&cut.written.range()))?;
        Some(json!({ "kind": cut.kind.letter(), "distance": cut.distance, "range": range }))
    });
    let extents = [GripKind::Face, GripKind::Edge, GripKind::Vertex].map(|kind| {
        let [ahead, behind] = solid.extent(kind);
        // Where the far side is like the near one, a negative distance gives nothing new.
        (
            kind.letter().to_string(),
            json!([if (ahead - behind).abs() < 1e-6 { 0.0 } else { -behind }, ahead]),
        )
    });
    Some(json!({
        "range": edited.range(&written.range()),
        "solid": solid.spec.letter,
        "cuts": cuts.collect::<Option<Json>>()?,
        "extents": Json::from_iter(extents),
    }))
}
