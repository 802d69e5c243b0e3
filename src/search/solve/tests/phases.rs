//! The phases, on puzzles of a shape that they were not tuned on.

use super::rings::{ring, scrambled};
use crate::base::Budget;
use crate::puzzle::Metric;
use crate::search::solve::best::Best;
use crate::search::solve::cache::TableCache;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::phases::PhaseSolver;
use crate::search::solve::power_subgroups::{power_subgroups, turns_within};
use crate::search::solve::short_words::ShortWords;
use crate::testing::seeded;

#[test]
fn derived_and_declared_phases_solve_rings() {
    let budget = Budget::default();
    for (seed, (places, stride, length, kept)) in
        (0..).zip([(7, 4, 7, 7), (8, 3, 5, 8), (9, 3, 5, 6)])
    {
        let mut problem = ring(places, stride, length, Metric::Htm, &budget);
        let generators = problem.alphabet.generators.clone();
        problem.declared_phases =
            turns_within(&[generators[..kept].to_vec()], &generators, &problem, &budget).unwrap();
        let solver = PhaseSolver::new(&problem, &TableCache::default(), &budget).unwrap().unwrap();
        let (moves, short_words) = (
            SearchMoves::new(&problem, &budget).unwrap(),
            ShortWords::new(&problem, &budget).unwrap(),
        );
        let rng = &mut seeded(seed);
        for _ in 0..5 {
            let (start, mut word) = (scrambled(&moves, 500, rng), None);
            let mut best = Best {
                problem: &problem,
                start: &start,
                short_words: &short_words,
                word: &mut word,
            };
            solver.solve(std::slice::from_ref(&start), 0.1, &mut best, &budget).unwrap();
            let effect = problem
                .alphabet
                .effect(&word.expect("the beams find their goals"), &budget)
                .unwrap();
            assert!(start.then(&effect).is_identity(), "{seed}");
        }
    }
}

#[test]
fn the_chain_of_subgroups_passes_through_the_declared_ones() {
    let budget = Budget::default();
    let mut problem = ring(5, 3, 4, Metric::Htm, &budget);
    let all = problem.alphabet.generators.clone();
    // The first step takes no move away, the third keeps only a square of one, and the last takes all.
    let steps = [
        all.clone(),
        all[1..4].to_vec(),
        vec![all[0].clone(), all[1].clone(), all[2].repeated(2)],
        Vec::new(),
    ];
    problem.declared_phases = turns_within(&steps, &all, &problem, &budget).unwrap();
    let chain = power_subgroups(&problem, &budget).unwrap();
    let turns = |index: usize| {
        Vec::from_iter(chain[index].turns.iter().map(|turn| (turn.generator, turn.power)))
    };
    assert_eq!((turns(0), turns(1)), (vec![(1, 1), (2, 1), (3, 1)], vec![(1, 1), (2, 2)]));
    assert!(
        chain.windows(2).all(|pair| pair[1].group.is_subgroup_of(&pair[0].group, &budget).unwrap())
    );
    assert!(chain[chain.len() - 1].group.is_trivial());
}
