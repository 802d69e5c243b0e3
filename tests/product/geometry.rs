//! Cut solids, against a model in whole numbers and against what any solid must satisfy.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use twyst::{Budget, Interpreter};

use crate::support::{run, twyst};

/// A cube as stickers in space, sharing nothing with the library or its geometry.
mod solid {
    type Vector = [i32; 3];

    /// For U R F D L B: the outward direction, and the directions right and down in the net.
    const FACES: [[Vector; 3]; 6] = [
        [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
        [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
        [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
        [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
        [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
    ];

    /// The facelets after turning, in order, each range of layers behind a face a quarter clockwise.
    pub fn facelets(size: i32, turns: &[(usize, i32, i32)]) -> String {
        let offsets = || (1 - size..size).step_by(2);
        let mut places = Vec::new();
        for [out, right, down] in FACES {
            for (row, column) in
                offsets().flat_map(|row| offsets().map(move |column| (row, column)))
            {
                places.push([0, 1, 2].map(|i| size * out[i] + column * right[i] + row * down[i]));
            }
        }
        let mut stickers: Vec<Vector> = places.clone();
        for &(face, first, last) in turns {
            let n = FACES[face][0];
            for v in &mut stickers {
                let height = n[0] * v[0] + n[1] * v[1] + n[2] * v[2];
                if (first..=last).contains(&((size + 1 - height.clamp(1 - size, size - 1)) / 2)) {
                    *v = [0, 1, 2].map(|i| {
                        height * n[i] + v[(i + 1) % 3] * n[(i + 2) % 3]
                            - v[(i + 2) % 3] * n[(i + 1) % 3]
                    });
                }
            }
        }
        let home = |place| stickers.iter().position(|sticker| sticker == place).unwrap();
        places.iter().map(|place| b"URFDLB"[home(place) / (size * size) as usize] as char).collect()
    }
}

#[track_caller]
fn text(twyst: &mut Interpreter, source: &str) -> String {
    let value = twyst.evaluate(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    value.text(&Budget::default()).unwrap()
}

/// Every way to write a turn of a cube, with its face and its first and last layers.
fn cube_moves(size: i32) -> Vec<(String, (usize, i32, i32))> {
    let rotations = [("y", 0), ("x", 1), ("z", 2)];
    let mut moves =
        Vec::from_iter(rotations.map(|(name, face)| (name.to_owned(), (face, 1, size))));
    for (face, letter) in "URFDLB".chars().enumerate() {
        moves.push((letter.to_string(), (face, 1, 1)));
        moves.extend((2..=size).map(|layer| (format!("{layer}{letter}"), (face, layer, layer))));
        for last in 2..size {
            moves.push((format!("{last}{letter}w"), (face, 1, last)));
            moves.push((format!("2-{}{}", last + 1, letter.to_lowercase()), (face, 2, last + 1)));
        }
    }
    let (slices, middle) = ([("M", 4), ("E", 3), ("S", 2)], (size + 1) / 2);
    let slices = slices.map(|(name, face)| (name.to_owned(), (face, middle, middle)));
    moves.extend(slices.into_iter().filter(|_| size % 2 == 1));
    moves
}

#[test]
fn the_cubes_turn_like_solids_and_their_facelets_read_back() {
    let (mut twyst, mut rng) = (Interpreter::new(), ChaCha8Rng::seed_from_u64(1));
    let cubes = (2..=7).map(|size| (format!("cube({size})"), size));
    for (puzzle, size) in cubes.chain([("supercube3".to_owned(), 3)]) {
        let moves = cube_moves(size);
        text(&mut twyst, &format!("use {puzzle}"));
        for _ in 0..30 {
            let (names, turns): (Vec<_>, Vec<_>) =
                (0..12).map(|_| moves.choose(&mut rng).unwrap().clone()).unzip();
            let shown = solid::facelets(size, &turns);
            assert_eq!(text(&mut twyst, &format!("facelets({})", names.join(" "))), shown);
            let read = format!(
                "let p = position(\"{shown}\") in {{facelets(p), p in <group(), rotations()>}}"
            );
            assert_eq!(text(&mut twyst, &read), format!("{{\"{shown}\", true}}"));
        }
    }
}

#[test]
fn random_cuts_make_sound_puzzles_or_are_refused() {
    let (mut twyst, mut rng, mut built) = (Interpreter::new(), ChaCha8Rng::seed_from_u64(2), 0);
    // Each solid's rotations, and its surface when its faces lie at 1.
    let solids = [
        ("t", 12, 41.569),
        ("c", 24, 24.0),
        ("o", 24, 20.785),
        ("d", 60, 16.651),
        ("i", 60, 15.162),
    ];
    for (solid, rotations, surface) in solids.into_iter().cycle().take(60) {
        let cuts = (0..rng.random_range(1..3)).map(|_| {
            format!(
                " {} {:.2}",
                ["f", "e", "v"].choose(&mut rng).unwrap(),
                rng.random_range(0.0..0.99)
            )
        });
        let description = format!("{solid}{}", String::from_iter(cuts));
        if let Err(error) = twyst.evaluate(&format!("use geometry(\"{description}\")")) {
            assert!(error.message().contains("nearly meet"), "{description}: {error}");
            continue;
        }
        built += 1;
        let claims = format!(
            "fn area(c) = abs(sum({{let d = c[i % size(c) + 1] in c[i][1] * d[2] - c[i][2] * d[1] for i in 1..size(c)}})) / 2
             let turns = generators(group())
             {{order(rotations()) == {rotations}, order(symmetries()) == 2 * {rotations},
               abs(sum({{area(s[2]) for s in net()}}) - {surface}) < 0.05,
               all({{mirror(t)' in turns for t in turns}}),
               all({{turns[1]^r in turns for r in generators(rotations())}}),
               all({{solved(r, up_to: rotations()) and not solved(r) for r in generators(rotations())}})}}"
        );
        assert_eq!(
            text(&mut twyst, &claims),
            "{true, true, true, true, true, true}",
            "{description}"
        );
    }
    assert!(built > 45);
}

#[test]
fn a_rounded_distance_gives_the_puzzle_whose_cuts_meet() {
    let meeting = [
        ("c v", 3f64.sqrt().recip()),
        ("c e", 0.5f64.sqrt()),
        ("d f", 0.2f64.sqrt()),
        ("o v", 3f64.sqrt().recip()),
    ];
    for (cut, distance) in meeting {
        let facts = |digits: usize| {
            let puzzle = format!("geometry(\"{cut} {distance:.digits$}\")");
            run(&mut twyst(["-p", &puzzle, "-e", "print(size(net()), positions(group()))"]))
        };
        let exact = facts(15);
        assert_eq!(exact.err, "");
        for digits in 3..15 {
            facts(digits).prints(exact.out.trim_end());
        }
        assert!(facts(3).err.contains("taken to meet"));
    }
}
