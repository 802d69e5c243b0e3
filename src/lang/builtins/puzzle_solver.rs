//! The link between a puzzle and a solver, which knows only permutations and numbered generators.
//! It builds the solver's request, and writes its answers as maneuvers. The built-ins, `twyst
//! solve` and play all use it.

use std::sync::Arc;

use super::search_options::{SearchOptions, colours, effects};
use crate::base::{Budget, Diagnostic, PartialResults, Result, error};
use crate::group::Group;
use crate::lang::value::Speller;
use crate::perm::{Permutation, Point};
use crate::puzzle::{Element, Owner, Product, Role, Subgroup};
use crate::search::solve::{Solution, SolveRequest, Solver, Solvers};

/// A solver for one set of options, with what is needed to write its answers as maneuvers.
pub struct PuzzleSolver {
    pub solver: Arc<Solver>,
    pub options: SearchOptions,
    pub moves: Speller,
    pub rotations: Speller,
}

/// The pieces that `group` moves, each as its stickers. They are the declared pieces if there are
/// any and the group keeps them whole. Otherwise they are inferred from the group.
pub fn moved_pieces(owner: &Owner, group: &Group, budget: &Budget) -> Result<Vec<Vec<Point>>> {
    let Some(layout) = owner.layout().filter(|layout| !layout.pieces().is_empty()) else {
        return group.pieces(budget);
    };
    let moved = group.moved();
    let lone_points =
        moved.iter().filter(|&&point| layout.locate(point).is_none()).map(|&point| vec![point]);
    let declared = layout.pieces_at(&moved).map(|piece| piece.stickers.clone());
    let pieces = Vec::from_iter(declared.chain(lone_points));
    // A bare permutation of numbered points may break the pieces up.
    let piece_of = |point: Point| layout.locate(point).map(|(piece, _)| &piece.stickers);
    let first_sticker = |point: Point| piece_of(point).map_or(point, |piece| piece[0]);
    let keeps_pieces = |generator: &Permutation| {
        pieces.iter().all(|piece| {
            let target = first_sticker(generator.image(piece[0]));
            piece_of(generator.image(piece[0])).map_or(1, |image| image.len()) == piece.len()
                && piece.iter().all(|&sticker| first_sticker(generator.image(sticker)) == target)
        })
    };
    if group.generators().iter().all(keeps_pieces) { Ok(pieces) } else { group.pieces(budget) }
}

impl PuzzleSolver {
    /// With `rotates`, a solution may end in a rotation of the whole puzzle.
    pub fn new(
        options: SearchOptions,
        rotates: bool,
        solvers: &Solvers,
        budget: &Budget,
    ) -> Result<Self> {
        let owner = &options.owner;
        let generators_of =
            |roles| owner.0.as_ref().map_or(Vec::new(), |puzzle| puzzle.group(roles).generators);
        let rotations = if rotates { generators_of(&[Role::Rotation]) } else { Vec::new() };
        let problem = options.problem(budget)?;
        let moves = Group::new([problem.moves.group.generators(), &problem.moves.free].concat());
        let moves = if options.free.is_empty() { &problem.moves.group } else { &moves };
        let all_colours = colours(owner, options.degree(), None);
        let request = SolveRequest {
            final_colours: (!options.is_whole_puzzle()).then(|| all_colours.clone()),
            all_colours,
            pieces: moved_pieces(owner, moves, budget)?,
            rotations: effects(&rotations),
            symmetries: effects(&generators_of(&[Role::Rotation, Role::Mirror])),
            phases: options.phases.iter().map(|group| group.generators().to_vec()).collect(),
            problem,
        };
        let label = owner.0.as_ref().map_or("group", |puzzle| &puzzle.name);
        Ok(Self {
            solver: solvers.get(request, label, budget)?,
            moves: Speller::new(
                owner.clone(),
                [&options.using.letters(false)[..], &options.free].concat(),
            ),
            rotations: Speller::new(owner.clone(), rotations),
            options,
        })
    }

    /// The error for a `position` that has no solution, with the reason if one can be given.
    pub fn unsolvable_error(&self, position: &Element, budget: &Budget) -> Diagnostic {
        if let Some(Err(error)) =
            self.options.owner.0.as_ref().map(|puzzle| puzzle.check_position(&position.permutation))
        {
            return error;
        }
        if !self.options.goals.is_empty() {
            return error!("the moves cannot take this position to a goal");
        }
        let moves = match self.options.free.is_empty() {
            true => Ok(Subgroup::clone(&self.options.using)),
            false => Subgroup::new(self.moves.owner.clone(), self.moves.generators.clone(), budget),
        };
        let why = match moves.and_then(|moves| moves.why(position, budget)) {
            Ok(why) => why,
            Err(error) => return error,
        };
        let refusal = error!("the moves cannot reach this position");
        match self.options.is_whole_puzzle() {
_ if self.options.owner.is_bandaged() && why.starts_with(Subgroup::REACHED) => refusal.note("it needs turns that this metric does not have, and their smaller steps are blocked"),
            true => error!("{}: {why}", refusal.message()),
            false => refusal.note(format!("as a whole, {why}")),
        }
    }

    /// The solution's moves, followed by its rotation of the whole puzzle.
    pub fn spell(&self, solution: &Solution, budget: &Budget) -> Result<Element> {
        let moves = self.moves.spell(&solution.turns, budget)?;
        let whole =
            Product::of([&moves, &self.rotations.spell(&solution.rotation, budget)?], budget)?;
        Ok(match &solution.start {
            Some(start) => whole.starting_at(start),
            None => whole,
        })
    }

    pub fn spell_all(
        &self,
        solutions: PartialResults<Solution>,
        budget: &Budget,
    ) -> Result<PartialResults<Element>> {
        solutions.map(|solution, budget| self.spell(solution, budget), budget)
    }
}
