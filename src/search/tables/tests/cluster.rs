//! Tables on a cluster, against the same tables in one process.

use super::mock_cluster::{Disk, transcript};
use crate::base::locked;

const AMPLE: usize = 1 << 30;
/// This has no symmetry to use.
const FOUR_EDGES: &str = "group(), only: {dr, df, dl, ub}";
/// This is large enough to be stored by classes.
const CORNERS: &str = "group(), only: corners";

/// A program that asks many things of the table with these `options`.
fn questions(options: &str) -> String {
    format!(
        "let t = distances({options})
         let ends = at_distance(t, size(counts(t)) - 1)
         {{counts(t), outward(t, 4), at_distance(t, 2), ends[1], path(t, ends[1]), distance(t, ends[1])}}"
    )
}

fn on_ranks(ranks: usize, program: &str, disk: &'static Disk) -> Vec<String> {
    transcript(&[program], &vec![AMPLE; ranks], disk)
}

#[test]
fn no_result_depends_on_the_ranks() {
    let programs = [
        questions(FOUR_EDGES),
        questions(CORNERS),
        questions("<R, U>, only: corners, metric: forward"),
        questions("<R, U, F>, only: {ur, uf, ul, fr}, free: {U}"),
        // Its rows are single positions.
        questions("<R, U, F>, only: corners, goals: <U, R2, F2>, metric: qtm"),
        "classes(distances(<R2, L2, U2, D2, F2, B2>, symmetry: symmetries(), inversion: true))"
            .into(),
        format!("use sliding(3, 3)\n{}", questions("")),
        format!("use bicube\n{}", questions("")),
    ];
    for (program, ranks) in programs.iter().zip([2, 3, 5].into_iter().cycle()) {
        let alone = on_ranks(1, program, Disk::new());
        assert!(alone[0].starts_with('{'), "{program}: {alone:?}");
        assert_eq!(on_ranks(ranks, program, Disk::new()), alone, "{program}");
    }
}

#[test]
fn a_search_goes_on_with_any_number_of_ranks() {
    for options in [FOUR_EDGES, CORNERS] {
        let (disk, whole) = (Disk::new(), on_ranks(1, &questions(options), Disk::new()));
        for (depth, ranks) in (1..).zip([2, 2, 3, 1, 4, 5]) {
            let program =
                format!("size(counts(distances({options}, depth: {depth}, file: \"t\")))");
            assert_eq!(on_ranks(ranks, &program, disk), [format!("{}", depth + 1)]);
        }
        for ranks in [3, 2, 1] {
            assert_eq!(
                on_ranks(ranks, &questions(&format!("{options}, file: \"t\"")), disk),
                whole
            );
        }
    }
}

#[test]
fn a_shard_that_cannot_be_written_leaves_the_old_table() {
    let disk = Disk::new();
    let counts = |depth| format!("counts(distances({FOUR_EDGES}, depth: {depth}, file: \"t\"))");
    on_ranks(3, &counts(3), disk);
    let old = locked(&disk.files).clone();
    *locked(&disk.full_for) = Some("-2");
    let lines = on_ranks(3, &counts(6), disk);
    assert!(lines[0].ends_with("the disk is full, on rank 2"), "{lines:?}");
    assert!(old.iter().all(|(name, bytes)| locked(&disk.files)[name] == *bytes));
    *locked(&disk.full_for) = None;
    assert_eq!(on_ranks(2, &counts(6), disk), lines[lines.len() - 1..]);
}

#[test]
fn no_damaged_shard_is_believed() {
    let (disk, program) = (Disk::new(), format!("diameter(distances({FOUR_EDGES}, file: \"t\"))"));
    on_ranks(3, &format!("save(distances({FOUR_EDGES}), \"t\")"), disk);
    let sound = locked(&disk.files).clone();
    let shards = Vec::from_iter(sound.iter().take(3));
    let (name, mut changed) = (shards[1].0, shards[1].1.clone());
    changed[5_000] ^= 1;
    let faults = [
        (None, "no such file"),
        (Some(changed), "damaged"),
        (Some(shards[2].1.clone()), "another shard"),
    ];
    for (bytes, cause) in faults {
        locked(&disk.files).remove(name);
        locked(&disk.files).extend(bytes.map(|bytes| (name.clone(), bytes)));
        for ranks in 1..=3 {
            // The ranks are still in step afterwards.
            let lines =
                transcript(&[&program, "diameter(distances(<R2, U2>))"], &vec![AMPLE; ranks], disk);
            assert!(lines[0].contains(cause) && lines[1] == "6", "{lines:?}");
        }
    }
}

#[test]
fn the_ranks_that_a_refusal_suggests_are_enough() {
    let program = "sum(counts(distances(group(), only: {ur, uf, ul, ub, dr, fl})))";
    let refusal = &transcript(&[program], &[AMPLE, 9 << 20], Disk::new())[0];
    assert!(refusal.contains("on each of 2 ranks, and the limit leaves 9"), "{refusal}");
    let hint = refusal.split("; ").find_map(|hint| hint.split_once(" ranks would do"));
    let ranks = hint.unwrap().0.parse().unwrap();
    assert!(transcript(&[program], &vec![9 << 20; ranks - 1], Disk::new())[0].starts_with("error"));
    assert_eq!(transcript(&[program], &vec![9 << 20; ranks], Disk::new()), ["42577920"]);
}
