//! The built-in `scramble`, which makes random-state and random-move scrambles.

use std::rc::Rc;

use num_traits::ToPrimitive;
use rand::seq::IndexedRandom;

use super::search_options::SearchOptions;
use crate::base::wording::with_commas;
use crate::base::{PartialResults, Result, error, limits};
use crate::lang::eval::Parameter::*;
use crate::lang::eval::{Builtin, Call};
use crate::lang::value::Value;
use crate::puzzle::{Axes, Element, Metric, Owner, Product, Subgroup};
use crate::search::solve::Solution;
use crate::search::space::Turn;

/// How many positions are drawn in search of one that is far enough from solved.
const MOST_DRAWS: usize = 1000;
/// A random move is a generator to no higher a power than this.
const HIGHEST_POWER: i64 = 100;

pub const BUILTINS: &[Builtin] = &[Builtin {
    name: "scramble",
    parameters: &[Optional("using"), Named("least"), Named("turns")],
    summary: "A maneuver that leads to a random position of the puzzle, or of the group `using`. \
        All positions are equally likely. On a big cube its moves are outer blocks, such as `Rw`. \
        `least: n` leaves out the positions that fewer than `n` moves solve; it finds a shortest \
        solution, so it suits small puzzles. `turns: n` gives `n` random moves instead, of which no \
        two merge. `--seed` makes it repeatable.",
    examples: &[
        ("scramble(<R2, U2>) in <R2, U2>", "true"),
        ("length(scramble(<R2, U2>, least: 6))", "6"),
        ("use cube(5); length(scramble(turns: 60))", "60"),
    ],
    body: |call| {
        let using = call.moves("using", &Owner::default())?;
        match (call.count("turns")?, call.count("least")?) {
            (Some(_), Some(_)) => {
                Err(call.blame("least", error!("`least:` does not go with `turns:`")))
            }
            (Some(turns), None) => random_moves(call, using, turns),
            (None, least) => random_state(call, using, least),
        }
    },
}];

/// Solves a uniformly random position, and inverts the solution.
fn random_state(call: &mut Call, using: Rc<Subgroup>, least: Option<usize>) -> Result<Value> {
    let (mut options, budget) = (SearchOptions::new(using.clone()), call.budget);
    if call.given("using").is_none() {
        options.prefer_outer_blocks(budget)?;
    }
    options.phases = call.evaluator.declared_phases(&options.owner)?;
    let solving = call.solver(options, false)?;
    for _ in 0..MOST_DRAWS {
        let position = using.random_position(call.evaluator.rng()?, budget)?;
        let task =
            solving.solver.task(&position, budget)?.expect("an element of the group can be solved");
        let found = if least.is_some() { task.shortest(budget) } else { task.solve(1.0, budget) };
        let Solution { turns, rotation, .. } = found.and_then(PartialResults::only)?;
        if turns.len() < least.unwrap_or(0) {
            continue;
        }
        solving.solver.memory_warning().inspect(|warning| call.warn(warning));
        // A half turn is its own inverse, and is written `R2` rather than `R2'`.
        let invert = |turn: Turn| {
            let order = solving.moves.generators[turn.generator].permutation.order();
            let is_sequence = using.owner.is_bandaged()
                && solving.moves.generators[turn.generator]
                    .maneuver
                    .as_ref()
                    .is_some_and(|moves| moves.expanded_length() > 1);
            let is_half_turn = order == (2 * turn.power.unsigned_abs()).into() && !is_sequence;
            Turn { power: if is_half_turn { turn.power } else { -turn.power }, ..turn }
        };
        let turns = turns.into_iter().rev().map(invert).collect();
        return Ok(solving.spell(&Solution { turns, rotation, start: None }, budget)?.into());
    }
    let error = error!("none of {} random positions needs so many moves", with_commas(MOST_DRAWS));
    Err(call.blame("least", error))
}

/// `length` random turns. A generator is not turned again until one that it does not commute with
/// has been, since the two turns would merge.
fn random_moves(call: &mut Call, using: Rc<Subgroup>, length: usize) -> Result<Value> {
    let budget = call.budget;
    if length as u64 > limits::MOVES {
        let error =
            error!("this scramble is too long: the limit is {} moves", with_commas(limits::MOVES));
        return Err(call.blame("turns", error));
    }
    if using.owner.is_bandaged() {
        return Ok(using.random_walk(length, call.evaluator.rng()?, budget)?.into());
    }
    let using = match using.owner.0.as_ref().filter(|_| call.given("using").is_none()) {
        Some(puzzle) => Axes::of(puzzle).scrambling_group(budget)?.into(),
        None => using,
    };
    let generators =
        Vec::from_iter(using.generators.iter().filter(|turn| !turn.permutation.is_identity()));
    let (mut product, mut blocked) = (Product::default(), Vec::<usize>::new());
    for _ in 0..length {
        let free = Vec::from_iter((0..generators.len()).filter(|index| !blocked.contains(index)));
        let Some(&index) = free.choose(call.evaluator.rng()?) else {
            return Err(
                call.blame("turns", error!("these moves commute, so that so many would merge"))
            );
        };
        let generator = &generators[index].permutation;
        budget.spend(generators.len() + (20 + blocked.len()) * generator.width())?;
        blocked.retain(|&earlier| generators[earlier].permutation.commutes_with(generator));
        blocked.push(index);
        let order = generator.order().to_i64().unwrap_or(i64::MAX);
        let powers = Vec::from_iter(Metric::Htm.powers(order, HIGHEST_POWER));
        let power = powers.choose(call.evaluator.rng()?).copied().unwrap_or(1);
        product.push(&generators[index].pow(&power.into()), budget)?;
    }
    Ok(Element { owner: using.owner.clone(), ..product.finish() }.into())
}
