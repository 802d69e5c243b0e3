//! The parts of IDA* that only deep searches reach, made to work on small problems.

use std::ops::ControlFlow;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::rings::{ring, scrambled};
use crate::base::Budget;
use crate::perm::Permutation;
use crate::puzzle::Metric;
use crate::search::solve::SolutionLimits;
use crate::search::solve::both_ends::BothEnds;
use crate::search::solve::cache::TableCache;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::ida_star::{IdaStar, drop_conjugate_prefixes};
use crate::search::solve::iteration::Iteration;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::pruning::{PruningTables, WindowTable};
use crate::testing::seeded;

fn small_ring(rng: &mut impl Rng, budget: &Budget) -> CosetProblem {
    let (places, stride) = (rng.random_range(3..6), rng.random_range(2..4));
    ring(
        places,
        stride,
        stride + rng.random_range(1..3),
        *[Metric::Htm, Metric::Qtm].choose(rng).unwrap(),
        budget,
    )
}

#[test]
fn a_search_from_both_ends_lists_what_a_plain_one_does() {
    let (budget, no_tables, mut pruned) = (Budget::default(), PruningTables::default(), 0);
    for seed in 0..40 {
        let rng = &mut seeded(seed);
        let problem = small_ring(rng, &budget);
        let moves = SearchMoves::new(&problem, &budget).unwrap();
        assert!(BothEnds::suits(&problem, &moves));
        let entries = 1 << rng.random_range(8..13);
        let table =
            WindowTable::load_or_make(&problem, &moves, entries, &TableCache::default(), &budget)
                .unwrap();
        let both_ends =
            BothEnds::new(table.expect("a single point is a coordinate"), &problem, &moves);
        let length = 300_000f64.log(moves.canonical.branching()) as usize;
        for shortfall in [0, 0, 1, 2] {
            let (start, mut found) =
                (scrambled(&moves, length - shortfall, rng), [Vec::new(), Vec::new()]);
            let [mut keep, mut keep_expected] = found.each_mut().map(|found| {
                |path: &[u16]| {
                    let is_solution = moves.after(&start, path).is_identity();
                    found.extend(
                        (is_solution && moves.canonical.accepts(&moves.canonical.word(path)))
                            .then(|| path.to_vec()),
                    );
                    Ok(ControlFlow::Continue(()))
                }
            });
            let mut plain = Iteration::new(&moves, &no_tables);
            _ = plain.run_from(&start, 0, length, &mut keep_expected, &budget).unwrap();
            let nodes = both_ends
                .search((&moves, &no_tables), (&start, 0), length, &mut keep, &budget)
                .unwrap();
            assert_eq!(found[0], found[1], "{seed}");
            pruned += usize::from(!found[0].is_empty() && nodes < plain.nodes_visited);
        }
    }
    assert!(pruned > 30, "{pruned}");
}

#[test]
fn the_first_solution_of_a_symmetric_position_has_no_earlier_conjugate() {
    let (budget, mut dropped) = (Budget::default(), 0);
    for seed in 0..200 {
        let rng = &mut seeded(seed);
        let problem = small_ring(rng, &budget);
        let moves = SearchMoves::new(&problem, &budget).unwrap();
        let is_symmetric = |start: &Permutation| {
            !start.is_identity()
                && moves.symmetries.iter().skip(1).any(|it| it.commutes_with(start))
        };
        let Some(start) = (0..300).map(|_| scrambled(&moves, 4, rng)).find(is_symmetric) else {
            continue;
        };
        let (mut search, mut found) = (IdaStar::new(&problem, moves, &budget).unwrap(), Vec::new());
        let limits = SolutionLimits { limit: 2, ..SolutionLimits::SHORTEST };
        search
            .solve(&problem, &TableCache::default(), &start, limits, &mut found, &budget)
            .unwrap();
        let moves = &search.moves;
        let mut paths = vec![Vec::new()];
        for _ in 0..problem.alphabet.cost(&found[0]) {
            paths = paths
                .iter()
                .flat_map(|path| {
                    (0..moves.count() as u16).map(move |next| [&path[..], &[next]].concat())
                })
                .collect();
        }
        let before = paths.len();
        drop_conjugate_prefixes(&mut paths, |path| path, &start, moves);
        assert!(paths.iter().any(|path| moves.canonical.word(path) == found[0]), "{seed}");
        dropped += usize::from(paths.len() < before);
    }
    assert!(dropped > 30, "{dropped}");
}
