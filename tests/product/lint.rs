//! `twyst lint`: slips planted in sound puzzles, and silence where there are none.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, ROOT, run, transcript, twyst};

/// A library file's points and moves, without the pieces and rotations that would give a slip away.
fn bare(name: &str) -> String {
    let source = std::fs::read_to_string(format!("{ROOT}/stdlib/{name}.twy")).unwrap();
    let is_kept = |line: &&str| line.starts_with("  points") || line.starts_with("  move");
    format!("puzzle p {{\n{}\n}}\n", Vec::from_iter(source.lines().filter(is_kept)).join("\n"))
}

#[test]
fn the_library_and_the_examples_are_clean() {
    let outcome = run(twyst(["lint", "stdlib", "examples/other-formats/floppy.tws", "cube(9)"])
        .args(crate::support::examples()));
    assert_eq!((outcome.status, outcome.out + &outcome.err), (Some(0), String::new()));
}

#[test]
fn the_megaminx_as_printed_has_one_wrong_number() {
    let folder = Folder::with(&[
        ("printed.twy", bare("megaminx_joyner").replace("127 87 13", "127 7 13")),
        ("repaired.twy", bare("megaminx_joyner")),
    ]);
    let outcome = folder.twyst(&["lint", "printed.twy"]);
    assert_eq!(outcome.status, Some(1));
    insta::assert_snapshot!(outcome.err);
    folder.twyst(&["lint", "repaired.twy"]).prints("");
}

#[test]
fn a_random_wrong_number_is_put_right() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (name, points) in
        [("megaminx_joyner", 132), ("pyraminx_joyner", 36), ("superskewb_schoenert", 48)]
    {
        let source = bare(name);
        let starts_number = |at: &usize| {
            let (before, rest) = source.split_at(*at);
            rest.starts_with(|c: char| c.is_ascii_digit())
                && before.ends_with(['(', ' '])
                && before.rsplit('\n').next().unwrap().contains('=')
        };
        let starts = Vec::from_iter((0..source.len()).filter(starts_number));
        for _ in 0..4 {
            let (before, rest) = source.split_at(*starts.choose(&mut rng).unwrap());
            let (right, after) = rest.split_at(rest.find([' ', ')']).unwrap());
            let wrong =
                (right.parse::<u32>().unwrap() + rng.random_range(0..points - 1)) % points + 1;
            let said = Folder::with(&[("p.twy", format!("{before}{wrong}{after}"))])
                .twyst(&["lint", "p.twy"])
                .err;
            let first = said.lines().next().unwrap_or_default();
            assert!(
                first.contains(&format!("the {wrong} in "))
                    && first.ends_with(&format!("should probably be {right}")),
                "{right}: {said}"
            );
            assert!(said.contains(&format!("p.twy:{}:", before.lines().count())), "{said}");
        }
    }
}

#[test]
fn slips_that_are_no_single_number_are_found() {
    let source = bare("skewb_joyner");
    let folder = Folder::with(&[
        ("missing.twy", source.replace("(5 13 7)", "")),
        ("backwards.twy", source.replace("(5 13 7)", "(5 7 13)")),
    ]);
    insta::assert_snapshot!(folder.twyst(&["lint", "missing.twy", "backwards.twy"]).err);
}

#[test]
fn each_kind_of_slip_is_as_reviewed() {
    insta::glob!("..", "files/slips/*", |path| {
        let mut command = twyst(["lint".as_ref(), path.file_name().unwrap()]);
        command.current_dir(path.parent().unwrap());
        let (said, status) = transcript(command);
        insta::assert_snapshot!(format!("{said}exit status {}", status.unwrap()));
    });
}
