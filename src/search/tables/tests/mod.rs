//! Tests of tables against a brute-force search ([`twin`]), in each kind of store.

mod cluster;
mod mock_cluster;
pub mod questions;
pub mod twin;

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::index::Layout;
use super::store::{Dense, Recipe, Sparse, Store};
use super::symmetries::Symmetries;
use super::up_to::Strategy;
use super::*;
use crate::base::Budget;
use crate::perm::{Permutation, Point};
use crate::puzzle::Metric;
use crate::search::space::GoalPositions;
use crate::testing::{random_permutation, seeded};
use questions::TestCase;
use twin::Twin;

#[derive(Clone, Copy, Debug)]
enum StoreKind {
    Sparse,
    Exact,
    ModuloThree,
}

/// Makes a table in the given kind of store, which if it `reduces` uses any symmetries.
/// The search is written and read back after `stored_at`
/// distances.
fn table(
    question: &TestCase,
    kind: StoreKind,
    reduces: bool,
    stored_at: usize,
    budget: &Budget,
) -> Table {
    let model = Model::new(question.request(), budget).unwrap();
    let (options, graph) = (&model.options, &model.options.graph);
    let symmetries = Symmetries::new(graph, question.symmetry.clone(), &model.domain).unwrap();
    let reduced = symmetries.layout(graph, budget).unwrap().filter(|_| reduces).cloned();
    let dense = |spare_bytes| {
        let layout = reduced.clone().unwrap_or_else(|| Layout::new(graph, budget).unwrap());
        let recipe = Recipe { layout, degree: graph.colouring.degree(), shapes: None, spare_bytes };
        Store::Dense(Dense::new(recipe, &options.cluster, budget).unwrap())
    };
    let store = match kind {
        StoreKind::Sparse => Store::Sparse(Sparse::new()),
        StoreKind::ModuloThree if !options.is_exact => dense(0),
        _ => dense(usize::MAX),
    };
    let mut bfs = Bfs::start(options, store, budget).unwrap();
    while !bfs.is_finished() {
        bfs.expand(budget).unwrap();
        if bfs.counts.len() == stored_at {
            let mut bytes = Vec::new();
            bfs.write(&mut bytes, Path::new("t"), budget).unwrap();
            bfs = Bfs::read(options, &mut &bytes[..], Path::new("t"), budget).unwrap();
        }
    }
    Table::new(model, bfs, budget).unwrap()
}

/// Checks the table's counts, distances, routes and listings against the brute-force search.
fn compare(table: &Table, twin: &Twin, rng: &mut impl Rng, budget: &Budget) {
    let (question, mut rows) = (twin.question, twin.rows());
    assert!(!table.is_complete || rows.len() == table.rows.len(), "{question:?}");
    assert!(table.is_complete || question.depth.is_some(), "{question:?}");
    rows.resize(table.rows.len(), DistanceRow::default());
    assert_eq!(table.rows, rows, "{question:?}");

    let mut position = question.goals.given()[0].clone();
    let steps = [&question.generators[..], &question.free, &question.up_to].concat();
    for turn in 0..12 {
        position.append(steps.choose(rng).unwrap());
        let arbitrary = random_permutation(question.colours.len(), rng);
        let position = if turn % 3 == 0 { &arbitrary } else { &position };
        let distance = twin.distance(position).filter(|&distance| distance < rows.len());
        assert_eq!(table.distance(position, budget).unwrap(), distance, "{question:?}");
        let end = table.route(position, budget).unwrap().map(|route| twin.follow(&route));
        let end = end.map(|(end, cost)| (twin.name(&end), cost));
        assert_eq!(end, distance.map(|distance| (twin.name(position), distance)), "{question:?}");
    }

    for distance in [rng.random_range(0..rows.len()), rows.len() - 1] {
        if table.model.up_to.preserves_neighbours {
            let outward = table.outward(distance, budget).unwrap();
            assert_eq!(outward, twin.outward(distance), "{question:?}");
        }
        let of_classes = rng.random();
        let mut names = HashSet::new();
        for route in table.at_distance(distance, of_classes, budget).unwrap() {
            let (end, cost) = twin.follow(&route);
            assert_eq!((twin.distance(&end), cost), (Some(distance), distance), "{question:?}");
            let new = if of_classes { twin.class(&end) } else { [twin.name(&end)].into() };
            assert!(new.into_iter().all(|name| names.insert(name)), "{question:?}");
        }
        assert_eq!(names.len() as u64, rows[distance].positions, "{question:?}");
    }
}

/// The features that a table uses. The test counts which pairs of them it has covered.
fn features(table: &Table) -> impl Iterator<Item = &'static str> {
    let Model { request, up_to, options, symmetry, .. } = &table.model;
    let features = [
        ("forward", options.is_exact && request.problem.moves.metric == Metric::Forward),
        ("goals", table.model.goals.len() > 1),
        ("free", !request.problem.moves.free.is_empty()),
        ("alike", !options.graph.stabilizer.is_trivial()),
        ("only", request.problem.goal.colours.contains(&0)),
        ("at start", matches!(up_to.strategy, Strategy::AtStart(_))),
        ("pinned", matches!(up_to.strategy, Strategy::Pinned(..))),
        ("compare", matches!(up_to.strategy, Strategy::Compare)),
        ("symmetry", !symmetry.is_trivial()),
        ("inversion", request.inversion),
        ("depth", !table.is_complete),
        (
            "reduced",
            matches!(&table.bfs.store, Store::Dense(dense) if dense.layout().reduction.is_some()),
        ),
    ];
    features.into_iter().filter_map(|(name, is_present)| is_present.then_some(name))
}

#[test]
fn every_accepted_question_gets_its_twins_answers() {
    let count = std::env::var("TWYST_TABLES").map_or(300, |count| count.parse().unwrap());
    let mut pairs = BTreeMap::new();
    for seed in 0..count {
        let mut rng = seeded(seed);
        let budget =
            Budget::default().with_threads(NonZeroUsize::new(1 + seed as usize % 3).unwrap());
        let mut question = questions::random_case(&mut rng);
        let is_refused = |question: &TestCase| {
            Model::new(question.request(), &budget).unwrap().flaw(&budget).unwrap().is_some()
        };
        question.inversion &= !is_refused(&question);
        if is_refused(&question) {
            question.symmetry.clear();
        }
        let kinds = [StoreKind::Sparse, StoreKind::Exact, StoreKind::ModuloThree];
        let kind = *kinds.choose(&mut rng).unwrap();
        let table = table(&question, kind, rng.random_bool(0.7), rng.random_range(2..5), &budget);
        compare(&table, &Twin::new(&question), &mut rng, &budget);
        for pair in features(&table).flat_map(|a| features(&table).map(move |b| (a, b))) {
            *pairs.entry(pair).or_insert(0) += usize::from(table.rows.len() > 2);
        }
    }
    // Some pairs exclude each other, and a few rare ones turn up only in a long run.
    pairs.retain(|(a, b), count| a <= b && *count > 0);
    assert!(pairs.len() >= if count < 6000 { 50 } else { 58 }, "{} {pairs:?}", pairs.len());
}

/// Beads of two colours on a ring, with a turntable for four of them, and the ring's mirror.
#[test]
fn subsets_that_are_too_many_to_list_are_numbered_by_formula() {
    let (beads, budget) = (20, Budget::default());
    let ring = |image: fn(Point) -> Point| Permutation::from_fn(beads, image);
    let shift = ring(|bead| (bead + 1) % 20);
    let turntable = ring(|bead| if bead < 4 { 3 - bead } else { bead });
    let question = TestCase {
        colours: (0..beads).map(|bead| 1 + u32::from(!(6..18).contains(&bead))).collect(),
        generators: vec![shift, turntable],
        metric: Metric::Qtm,
        free: Vec::new(),
        goals: GoalPositions::solved(),
        up_to: Vec::new(),
        symmetry: vec![ring(|bead| (23 - bead) % 20)],
        inversion: false,
        depth: None,
    };
    let table = table(&question, StoreKind::ModuloThree, false, 9, &budget);
    let Store::Dense(dense) = &table.bfs.store else { panic!("the store is not dense") };
    assert!(dense.layout().rows[0].every_subset_of.is_some());
    compare(&table, &Twin::new(&question), &mut seeded(1), &budget);
}

#[test]
fn no_damaged_file_is_believed() {
    let (budget, mut rng) = (Budget::default(), seeded(5));
    let question = TestCase { depth: None, ..questions::random_case(&mut rng) };
    for kind in [StoreKind::Sparse, StoreKind::Exact] {
        let (table, mut bytes) = (table(&question, kind, true, 0, &budget), Vec::new());
        table.bfs.write(&mut bytes, Path::new("t"), &budget).unwrap();
        let is_read = |bytes: &[u8]| {
            Bfs::read(&table.model.options, &mut &*bytes, Path::new("t"), &budget).is_ok()
        };
        assert!(is_read(&bytes) && !is_read(&[&bytes[..], &[0]].concat()));
        for byte in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[byte] ^= 1 << rng.random_range(0..8);
            assert!(!is_read(&changed) && !is_read(&bytes[..byte]), "{kind:?} at {byte}");
        }
    }
}
