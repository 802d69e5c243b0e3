//! One phase: its moves, and the features that tell how near its goal a position is.

use super::choice::Chooser;
use super::feature::Features;
use super::goal::GoalTest;
use super::perimeter::Perimeter;
use super::plan::{PhasePlan, exact_colours};
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::Permutation;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::thresholds::*;
use crate::search::space::alphabet::{Alphabet, MacroMove, Turn};
use crate::search::space::domain::Domain;

pub struct Phase {
    pub moves: SearchMoves,
    /// By move, its turn of the whole problem.
    pub turns: Vec<MacroMove>,
    /// The points that the features are on.
    pub followed: Domain,
    pub goal: GoalTest,
    pub features: Features,
    pub perimeter: Perimeter,
}

impl Phase {
    /// The phase with this `number` in `plan`. There is none if it is too large.
    pub fn new(
        whole_problem: &CosetProblem,
        plan: &PhasePlan,
        number: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (turns, goal_turns) = (&plan.move_sets[number], &plan.move_sets[number + 1]);
        let (whole, group, identity) =
            (&plan.alphabet, plan.alphabet.group_of(turns), vec![Permutation::identity()]);
        let alphabet = Alphabet::new(group.generators(), whole.metric, whole.degree, budget)?;
        let problem = CosetProblem::new(
            alphabet,
            group,
            Group::trivial(),
            identity.clone(),
            identity,
            budget,
        )?;
        let moves = SearchMoves::new(&problem, budget)?;

        let goal = plan.alphabet.group_of(goal_turns);
        let mut goal_moves = Vec::new();
        for (move_id, effect) in moves.effects.iter().enumerate() {
            goal_moves.extend(goal.contains(effect, budget)?.then_some(move_id));
        }
        let colours = plan.followed.colouring.colours();
        let mut chooser = Chooser {
            spaces: Vec::new(),
            problem: &problem,
            generators: &whole.generators,
            moves: &moves,
            goal: &goal,
            goal_moves: &goal_moves,
            colours,
            budget,
        };
        let Some(features) = chooser.features()? else { return Ok(None) };
        let perimeter = Perimeter::new(
            if plan.is_pairing { PAIRING_PERIMETER } else { PLACING_PHASE_PERIMETER },
            &features,
            moves.count(),
            &goal_moves,
            budget,
        )?;
        let alphabet = &whole_problem.alphabet;
        let lifted = |turn: &Turn| {
            let Turn { generator, power } = turns[turn.generator];
            let turn = alphabet.turn(generator, power * turn.power);
            alphabet.macro_move(vec![turn], alphabet.effect_of(turn))
        };
        let (turns, followed) =
            (moves.canonical.turns.iter().map(lifted).collect(), plan.followed.clone());
        // Only the last goal has to do with the points that are not followed.
        let is_last = number + 2 == plan.move_sets.len();
        let domain =
            if is_last { Domain::whole(exact_colours(whole_problem)) } else { followed.clone() };
        let goal = GoalTest::new(
            domain,
            &Vec::from_iter(goal_turns.iter().map(|&turn| alphabet.effect_of(turn))),
            budget,
        )?;
        Ok(Some(Self { moves, turns, followed, goal, features, perimeter }))
    }
}
