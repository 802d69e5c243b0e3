//! Solvers against brute force, on the seeded small questions of the distance tables.

mod costs;
mod deep;
mod listing;
mod phases;
mod rings;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::cache::TableCache;
use super::iteration::Iteration;
use super::moves::SearchMoves;
use super::pruning::{PruningTables, Role};
use super::*;
use crate::base::Budget;
use crate::group::Group;
use crate::perm::Permutation;
use crate::puzzle::Metric;
use crate::search::space::alphabet::Word;
use crate::search::space::{GoalPositions, Turn};
use crate::search::tables::tests::questions;
use crate::search::tables::tests::questions::TestCase;
use crate::search::tables::tests::twin::{Twin, closure};
use crate::testing::{random_permutation, seeded};

fn request(question: &TestCase, rotations: &[Permutation], budget: &Budget) -> SolveRequest {
    let moves = Group::new([&question.generators[..], &question.free].concat());
    SolveRequest {
        problem: question.request().problem,
        all_colours: question.colours.clone(),
        final_colours: None,
        pieces: moves.pieces(budget).unwrap(),
        rotations: rotations.to_vec(),
        symmetries: question.symmetry.clone(),
        phases: Vec::new(),
    }
}

fn solver(question: &TestCase, budget: &Budget) -> Arc<Solver> {
    Solvers::default().get(request(question, &[], budget), "", budget).unwrap()
}

fn question(rng: &mut impl Rng) -> TestCase {
    let goals = GoalPositions::Listed(vec![Permutation::identity()]);
    TestCase { free: Vec::new(), goals, ..questions::random_case(rng) }
}

/// The question of a plain search that goes out from `start`, and so may come to the solved puzzle.
fn outward_from(start: &Permutation, question: &TestCase) -> TestCase {
    TestCase { goals: GoalPositions::Listed(vec![start.clone()]), ..question.clone() }
}

fn position(question: &TestCase, rng: &mut impl Rng) -> Permutation {
    let with_up_to = [&question.generators[..], &question.up_to].concat();
    let moves = match rng.random_range(0..5) {
        0 => return random_permutation(question.colours.len(), rng),
        1 => &with_up_to,
        _ => &question.generators,
    };
    (0..30).fold(Permutation::identity(), |product, _| product.then(moves.choose(rng).unwrap()))
}

fn after(question: &TestCase, start: &Permutation, turns: &[Turn]) -> Permutation {
    let effect = |turn: &Turn| {
        let mut generators = question.generators.iter().chain(&question.free);
        generators.nth(turn.generator).unwrap().repeated(turn.power)
    };
    turns.iter().fold(start.clone(), |product, turn| product.then(&effect(turn)))
}

fn cost(question: &TestCase, turns: &[Turn]) -> usize {
    let cost = |turn: &Turn| match question.metric {
        _ if turn.generator >= question.generators.len() => 0,
        Metric::Htm => 1,
        Metric::Qtm => turn.power.unsigned_abs() as usize,
        _ => usize::try_from(turn.power).unwrap(),
    };
    turns.iter().map(cost).sum()
}

#[test]
fn every_solver_agrees_with_a_plain_search() {
    let count = std::env::var("TWYST_SOLVERS").map_or(120, |count| count.parse().unwrap());
    let mut outcomes = [0, 0];
    for seed in 0..count {
        let mut rng = seeded(seed);
        let budget =
            Budget::default().with_threads(NonZeroUsize::new(1 + seed as usize % 3).unwrap());
        let question = question(&mut rng);
        let (solver, start) = (solver(&question, &budget), position(&question, &mut rng));
        let outward = outward_from(&start, &question);
        let twin = Twin::new(&outward);
        let (distance, task) =
            (twin.distance(&Permutation::identity()), solver.task(&start, &budget).unwrap());
        assert_eq!(task.is_some(), distance.is_some(), "{seed}");
        outcomes[usize::from(task.is_some())] += 1;
        let Some(Task::Group(task)) = task else { continue };
        let solves = |turns: &[Turn]| {
            twin.name(&after(&question, &start, turns)) == twin.name(&Permutation::identity())
        };

        let shortest = task
            .solutions(SolutionLimits { slack: 1, limit: 20, max: usize::MAX }, &budget)
            .unwrap()
            .found;
        assert_eq!(Some(cost(&question, &shortest[0].turns)), distance, "{seed}");
        let words = Vec::from_iter(shortest.iter().map(|solution| &solution.turns));
        assert!(words.iter().all(|word| solves(word)), "{seed}");
        assert!(words.is_sorted_by_key(|word| cost(&question, word)), "{seed}");
        assert_eq!(HashSet::<_>::from_iter(&words).len(), words.len());
        assert_eq!(&task.shortest(&budget).unwrap().only().unwrap().turns, words[0], "{seed}");
        let short = task.solve(0.1, &budget).unwrap().only().unwrap().turns;
        assert!(solves(&short) && Some(cost(&question, &short)) >= distance, "{seed}");

        // Positions this small seldom get past the table of short words.
        let engine = &task.subproblem.engine;
        let alphabet = &engine.problem.alphabet;
        let mut descent = None;
        engine
            .run_plan(&task.start, super::plan::Effort::Once(0.1), &mut descent, &budget)
            .unwrap();
        assert!(solves(&descent.unwrap()), "{seed}");
        if seed % 3 == 0 {
            let steps = task.explain(&[], &budget).unwrap().unwrap().steps;
            let word = alphabet.joined(steps.iter().map(|(_, step)| step.spelt(alphabet)));
            assert!(solves(&word), "{seed}");
        }
    }
    assert!(outcomes[0] > count / 20 && outcomes[1] > count / 2, "{outcomes:?}");
}

/// Small searches end before any pruning table is made, so these are made outright.
#[test]
fn pruning_tables_rule_out_no_solution() {
    let (budget, mut pruned) = (Budget::default(), 0);
    for seed in 0..std::env::var("TWYST_SOLVERS").map_or(120, |count| count.parse().unwrap()) {
        let mut rng = seeded(seed);
        let question = question(&mut rng);
        let (solver, start) = (solver(&question, &budget), position(&question, &mut rng));
        let Some(Task::Group(task)) = solver.task(&start, &budget).unwrap() else { continue };
        let problem = &task.subproblem.engine.problem;
        let moves = SearchMoves::new(problem, &budget).unwrap();
        let (bits, role) =
            (rng.random_range(5..14), [Role::Shortest, Role::Phase][seed as usize % 2]);
        let mut pruning = PruningTables::load_or_make(
            problem,
            &moves,
            1 << bits,
            role,
            &TableCache::default(),
            &budget,
        )
        .unwrap();
        if moves.has_inverses && rng.random() {
            pruning.repack_in_two_bits(problem, &moves, &budget);
        }
        if rng.random() {
            pruning.add_move_memo(&moves, &budget).unwrap();
        }
        for length in
            (1..12).take_while(|&length| (moves.count() as f64).powi(length as i32) < 30_000.0)
        {
            let search = |pruning: &PruningTables| {
                let (mut iteration, mut solutions) = (Iteration::new(&moves, pruning), 0);
                let mut count = |path: &[u16]| {
                    solutions +=
                        usize::from(problem.is_solved(&moves.after(&task.start, path), &budget)?);
                    Ok(ControlFlow::Continue(()))
                };
                _ = iteration.run_from(&task.start, 0, length, &mut count, &budget).unwrap();
                (solutions, iteration.nodes_visited)
            };
            let (expected, unpruned_nodes) = search(&PruningTables::default());
            let (solutions, nodes) = search(&pruning);
            assert_eq!(expected, solutions, "{seed}");
            pruned += usize::from(solutions > 0 && nodes < unpruned_nodes);
        }
    }
    assert!(pruned > 40, "{pruned}");
}

#[test]
fn a_last_rotation_is_free() {
    let budget = Budget::default();
    for seed in 0..60 {
        let mut rng = seeded(seed);
        let question = TestCase { up_to: Vec::new(), ..question(&mut rng) };
        // What no move touches would pin the rotation down.
        if Group::new(question.generators.clone()).moved().len() < question.colours.len() {
            continue;
        }
        let request = request(&question, &question.symmetry, &budget);
        let solver = Solvers::default().get(request, "", &budget).unwrap();
        let start = position(&question, &mut rng)
            .then(closure(&question.symmetry).choose(&mut rng).unwrap());
        let outward =
            TestCase { up_to: question.symmetry.clone(), ..outward_from(&start, &question) };
        let task = solver.task(&start, &budget).unwrap();
        let shortest = task.map(|task| task.shortest(&budget).unwrap().only().unwrap());
        let found = shortest.map(|solution| cost(&question, &solution.turns));
        assert_eq!(found, Twin::new(&outward).distance(&Permutation::identity()), "{seed}");
    }
}

#[test]
fn free_moves_and_goals_agree_with_a_plain_search() {
    let count = std::env::var("TWYST_SOLVERS").map_or(200, |count| count.parse().unwrap());
    let (budget, mut solved_with_free_moves) = (Budget::default(), 0);
    for seed in 0..count {
        let mut rng = seeded(seed);
        let question = questions::random_case(&mut rng);
        let goals = match &question.goals {
            GoalPositions::Listed(goals) => goals.clone(),
            GoalPositions::Generated(generators) => closure(generators),
        };
        if closure(&question.free).len() > 24 || goals.len() > 200 {
            continue;
        }
        let start = goals.choose(&mut rng).unwrap().then(&position(&question, &mut rng));
        let outward = outward_from(&start, &question);
        let (twin, solver) = (Twin::new(&outward), solver(&question, &budget));
        let distance = goals.iter().filter_map(|goal| twin.distance(goal)).min();
        let task = solver.task(&start, &budget).unwrap();
        assert_eq!(task.is_some(), distance.is_some(), "{seed}");
        let Some(task) = task else { continue };
        let [shortest, short] = [task.shortest(&budget), task.solve(0.1, &budget)]
            .map(|finds| finds.unwrap().only().unwrap().turns);
        assert_eq!(Some(cost(&question, &shortest)), distance, "{seed}");
        for turns in [shortest, short] {
            let end = twin.name(&after(&question, &start, &turns));
            assert!(goals.iter().any(|goal| twin.name(goal) == end), "{seed}");
        }
        solved_with_free_moves += u64::from(!question.free.is_empty());
    }
    assert!(solved_with_free_moves > count / 20, "{solved_with_free_moves}");
}
