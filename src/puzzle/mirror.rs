//! Reflecting a maneuver, move by move.

use std::rc::Rc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::maneuver::Form;
use super::{Block, Element, Maneuver, Move, Puzzle};
use crate::base::wording::quoted;
use crate::base::{Budget, Result, deep, error};
use crate::perm::Permutation;

impl Element {
    /// What this element does, seen through `mirror`. Any symmetry of the puzzle will do for that.
    pub fn mirrored(&self, mirror: &Self, budget: &Budget) -> Result<Self> {
        let owner = self.join(mirror)?.clone();
        let maneuver = match (&self.maneuver, &owner.0) {
            (Some(maneuver), Some(puzzle)) => {
                maneuver.check_written_size()?;
                let (mirror, images) = (&mirror.permutation, FxHashMap::default());
                Some(Reflection { puzzle, mirror, images, budget }.maneuver(maneuver)?)
            }
            (maneuver, _) => maneuver.clone(),
        };
        Ok(Self { owner, permutation: self.permutation.conjugated(&mirror.permutation), maneuver })
    }
}

struct Reflection<'a> {
    puzzle: &'a Puzzle,
    mirror: &'a Permutation,
    /// By a move's name, the move that it becomes and in which direction.
    images: FxHashMap<String, (Rc<Move>, i32)>,
    budget: &'a Budget,
}

impl Reflection<'_> {
    fn maneuver(&mut self, maneuver: &Maneuver) -> Result<Maneuver> {
        let steps = maneuver.forms().map(|form| self.form(form).map(Into::into));
        deep(|| steps.collect::<Result<_>>()).map(Maneuver::new)
    }

    fn form(&mut self, form: Form) -> Result<Form> {
        self.budget.spend(50)?;
        Ok(match form {
            Form::Turn(turn, count) => {
                if !self.images.contains_key(&turn.name) {
                    self.images.insert(turn.name.clone(), self.image(&turn)?);
                }
                let (image, direction) = &self.images[&turn.name];
                // Cubers mirror `R2` as `L2`, not `L2'`.
                let is_half_turn = (&count + &count).is_multiple_of(&turn.order);
                Form::Turn(image.clone(), if is_half_turn { count } else { count * direction })
            }
            Form::Inline(inner) => Form::Inline(self.maneuver(&inner)?),
            Form::Repeat(inner, count) => Form::Repeat(self.maneuver(&inner)?, count),
            Form::Commutator(a, b) => Form::Commutator(self.maneuver(&a)?, self.maneuver(&b)?),
            Form::Conjugate(a, b) => Form::Conjugate(self.maneuver(&a)?, self.maneuver(&b)?),
        })
    }

    /// Prefers a move that is named in the same way: `r` becomes `l'`, and `2R` becomes `2L'`.
    fn image(&self, turn: &Rc<Move>) -> Result<(Rc<Move>, i32)> {
        let wanted = turn.permutation.conjugated(self.mirror);
        let is_reflected_face = |face: &str, block: &Block| {
            let [from, to] = [&block.face, face].map(|name| self.puzzle.find_move(name));
            from.zip(to).is_some_and(|(from, to)| {
                to.direction_of(&from.permutation.conjugated(self.mirror)).is_some()
            })
        };
        let same_layers = self.puzzle.layered_faces().into_iter().filter_map(|(face, _)| {
            let block = turn.block.clone().filter(|block| is_reflected_face(&face, block))?;
            self.puzzle.block_move(Block { face, ..block }).ok().map(Rc::new)
        });
        let mut candidates = same_layers.chain([turn.clone()]).chain(self.puzzle.moves());
        candidates.find_map(|other| other.direction_of(&wanted).map(|way| (other, way))).ok_or_else(
            || {
                error!(
                    "the mirror image of {} is no move of {}",
                    quoted(&turn.name),
                    self.puzzle.name
                )
                .hint("`mirror(effect(…))` reflects the effect alone")
            },
        )
    }
}
