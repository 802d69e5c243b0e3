//! What the page shows beside an editor: a puzzle, the maneuver for it to make, and facts about that.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::encode;
use crate::base::wording::with_commas;
use crate::base::{Budget, Result, bail, limits};
use crate::draw::animation::Animator;
use crate::lang::eval::StepCache;
use crate::lang::value::Value;
use crate::perm::Permutation;
use crate::puzzle::{Element, Move, Puzzle, Role};
use crate::session::{cases, display};

/// The most moves that get buttons.
const MAX_BUTTONS: usize = 24;
/// The page draws on the thread that also takes the keys.
const MAX_STICKERS: usize = 10_000;

/// It keeps the puzzle that was last shown, whose model the page has already.
#[derive(Default)]
pub struct Stage {
    animator: Option<Animator>,
}

impl Stage {
    /// Whether the page has yet to be given a scene.
    pub fn is_empty(&self) -> bool {
        self.animator.is_none()
    }

    /// The scene of `element`, made from `start`. A plain permutation is shown on the `current` puzzle
    /// if it fits that. The page must get every scene that is returned.
    pub fn scene(
        &mut self,
        element: &Element,
        start: &Permutation,
        current: &Rc<Puzzle>,
        budget: &Budget,
    ) -> Result<Json> {
        let plain = || Puzzle::holding(Some(current), &Vec::from_iter(element.permutation.moved()));
        let puzzle = element.owner.0.clone().map_or_else(plain, Ok)?;
        if puzzle.layout.stickers().len() > MAX_STICKERS {
            bail!(
                "{} is too large to show here: the limit is {} stickers",
                puzzle.name,
                with_commas(MAX_STICKERS)
            );
        }
        let is_known = |animator: &Animator| {
            animator.puzzle.is_same(&puzzle) && animator.puzzle.name == puzzle.name
        };
        // After an error there is no animator, so the next scene brings its model.
        let mut animator = self
            .animator
            .take()
            .filter(is_known)
            .map_or_else(|| Animator::new(&puzzle, None, budget), Ok)?;
        let is_long = element
            .maneuver
            .as_ref()
            .is_some_and(|moves| moves.expanded_length() > limits::PAGE_MOVES);
        let sequence = animator.sequence(
            &if is_long { element.rewritten(None) } else { element.clone() },
            start,
            budget,
        )?;
        let buttons = buttons(&puzzle, budget)?;
        let scene = json!({ "model": animator.model.take(), "sequence": sequence, "buttons": buttons, "isBandaged": puzzle.is_bandaged() });
        self.animator = Some(animator);
        Ok(scene)
    }
}

/// For each generator its text, and that of its inverse if that is another move.
fn buttons(puzzle: &Rc<Puzzle>, budget: &Budget) -> Result<Vec<Vec<String>>> {
    let texts = |turn: &Arc<Move>| {
        let element = Element::of_move(puzzle, turn);
        let inverse = (turn.permutation != turn.inverse).then(|| element.inverse());
        [element].into_iter().chain(inverse).map(|element| element.usual_text(budget)).collect()
    };
    puzzle.moves_of(Role::Generator).iter().take(MAX_BUTTONS).map(texts).collect()
}

/// The lines that the prompt displays for `value`.
pub fn facts(value: &Value, steps: &StepCache, budget: &Budget) -> Result<Json> {
    Ok(encode::lines(
        &[display::lines(value, true, budget)?, cases::lines(value, steps, budget)?].concat(),
    ))
}
