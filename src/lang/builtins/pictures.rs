//! Pictures of positions: in the terminal, as a drawing, and as a page that steps through moves.

use std::rc::Rc;

use crate::base::wording::counted;
use crate::base::{Result, error, limits};
use crate::draw::Picture;
use crate::draw::page::stepper;
use crate::draw::svg::{Drawing, Renderer, View};
use crate::lang::eval::Parameter::*;
use crate::lang::eval::{Builtin, Call};
use crate::lang::value::Value;
use crate::perm::Permutation;
use crate::puzzle::{Element, Owner, Puzzle};

pub const BUILTINS: &[Builtin] = &[Builtin {
    name: "show",
    parameters: &[Optional("p")],
    summary: "Draws the position `p` in the terminal, or without it the solved puzzle.",
    examples: &[("use pancake(5); show(F3)", "[3] [2] [1] [4] [5]\n 1   2   3   4   5")],
    body: |call| {
        let position = call
            .optional::<Rc<Element>>("p")?
            .unwrap_or_else(|| Element::bare(call.context.clone(), Permutation::identity()).into());
        let puzzle = call.puzzle_to_draw(std::slice::from_ref(&position))?;
        call.check_made_from("p", &position, &Permutation::identity())?;
        let picture = Picture::of(&puzzle, &position.permutation, call.budget)?;
        call.evaluator.host.draw(&picture).map(|()| Value::Nothing)
    },
}];

impl Call<'_, '_> {
    /// The puzzle of `positions`. Plain permutations are drawn on the puzzle in force if they fit
    /// it, and otherwise as a row of numbers.
    fn puzzle_to_draw(&self, positions: &[Rc<Element>]) -> Result<Rc<Puzzle>> {
        let moved = || positions.iter().flat_map(|position| position.permutation.moved());
        let Some(first) = positions.iter().find_map(|position| position.owner.0.clone()) else {
            return Puzzle::holding(self.context.0.as_ref(), &Vec::from_iter(moved()));
        };
        for position in positions {
            Owner::of(&first).join(|| None, &position.owner, || position.permutation.moved())?;
        }
        Ok(first)
    }

    fn view(&self) -> Result<Option<View>> {
        let name = self.optional::<Rc<str>>("view")?;
        name.map(|name| name.parse().map_err(|error| self.blame("view", error))).transpose()
    }

    /// The drawing of `positions` side by side, and the name of their puzzle.
    pub(super) fn positions_figure(
        &mut self,
        positions: &[Rc<Element>],
    ) -> Result<(Drawing, String)> {
        let (puzzle, arrows) = (self.puzzle_to_draw(positions)?, self.optional("arrows")?);
        if positions.len() > limits::DRAWN_ITEMS {
            let error = error!("too many positions to draw: the limit is {}", limits::DRAWN_ITEMS);
            return Err(self.blame("x", error));
        }
        positions.iter().try_for_each(|position| {
            self.check_made_from("x", position, &Permutation::identity())
        })?;
        let renderer = Renderer::new(&puzzle, self.view()?.unwrap_or(View::Net), self.budget);
        let mut renderer = renderer.map_err(|error| self.blame("view", error))?;
        if self.is_grey()? {
            renderer.make_grey(self.given("labels").is_none());
        }
        let (owner, stickers) = (Owner::of(&puzzle), puzzle.layout.stickers());
        renderer.set_labels(|sticker| {
            let usual = || Ok(puzzle.layout.sticker_name(sticker));
            self.label(
                &Value::point(&owner, sticker),
                stickers.partition_point(|&other| other < sticker),
                stickers.len(),
                usual,
            )
        })?;
        // A list has a caption for each position, and one string is for them all.
        let (mut captions, mut shared) = (vec![None; positions.len()], None);
        match self.optional("caption")? {
            Some(Value::List(items)) if items.len() == positions.len() => {
                captions = items
                    .iter()
                    .map(|item| self.figure_text("caption", item).map(Some))
                    .collect::<Result<_>>()?;
            }
            Some(Value::List(items)) => {
                return Err(self.blame(
                    "caption",
                    error!(
                        "this gives {} for {}",
                        counted(items.len(), "caption"),
                        counted(positions.len(), "position")
                    ),
                ));
            }
            Some(_) => {
                shared = self.caption()?;
                captions.fill(
                    Some(String::new())
                        .filter(|_| positions.len() == 1 || shared.as_deref() == Some("")),
                );
            }
            None => {}
        }
        let drawings = positions.iter().zip(&captions).map(|(position, caption)| {
            renderer.draw_with_captions(position, arrows, caption.as_deref())
        });
        let drawings = drawings.collect::<Result<Vec<_>>>()?;
        let columns =
            self.count("columns")?.unwrap_or((1100.0 / drawings[0].bounds.width()) as usize).max(1);
        let mut drawing = Drawing::grid(drawings, columns);
        drawing.captions(shared.as_deref(), &[]);
        Ok((drawing, puzzle.name.clone()))
    }

    /// An HTML page that steps through the moves of `element`.
    pub(super) fn stepper_page(&self, element: Rc<Element>) -> Result<String> {
        let start = self.given("start").map(|_| self.position("start")).transpose()?;
        let elements = Vec::from_iter([element.clone()].into_iter().chain(start.clone()));
        let puzzle = self.puzzle_to_draw(&elements).map_err(|error| self.blame("start", error))?;
        let view = self.view()?;
        let start = match start {
            Some(start) => start.permutation.clone(),
            None if matches!(view, Some(View::Orientation | View::Permutation)) => {
                element.permutation.inverse()
            }
            None => element.start(),
        };
        self.check_made_from("x", &element, &start)?;
        stepper(&puzzle, &element, &start, view, self.budget)
    }
}
