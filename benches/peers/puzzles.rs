//! Generators of large puzzles from their geometry, and spelling them for each program.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use twyst::{Group, Permutation};

/// The permutation of `stickers` that `image` describes.
fn permutation<T: Ord>(stickers: &[T], image: impl Fn(&T) -> T) -> Permutation {
    let number = |sticker| stickers.binary_search(&image(sticker)).expect("a sticker") as u32;
    Permutation::from_images(stickers.iter().map(number).collect()).expect("a permutation")
}

/// A cube of odd size with every sticker marked, and a move for each layer but the middle ones.
pub struct Cube {
    /// Each is at twice its piece's coordinates, and one step further out on its face.
    stickers: Vec<[i32; 3]>,
    pub moves: Vec<Permutation>,
}

impl Cube {
    pub fn new(size: i32) -> Self {
        let layers = || (1 - size..size).step_by(2);
        let mut stickers = Vec::new();
        for (a, b) in layers().flat_map(|a| layers().map(move |b| (a, b))) {
            stickers.extend([-size, size].iter().flat_map(|&c| [[c, a, b], [a, c, b], [a, b, c]]));
        }
        stickers.sort();
        let turn = |axis: usize, layer: i32| {
            permutation(&stickers, |&at| {
                let (mut to, next, last) = (at, (axis + 1) % 3, (axis + 2) % 3);
                if at[axis].clamp(1 - size, size - 1) == layer {
                    (to[next], to[last]) = (at[last], -at[next]);
                }
                to
            })
        };
        let moves = layers()
            .filter(|&layer| layer != 0)
            .flat_map(|layer| [0, 1, 2].map(|axis| turn(axis, layer)));
        Self { moves: moves.collect(), stickers }
    }

    /// twsearch's format, in the small form that suits it: whole pieces, with their orientations.
    pub fn tws(&self) -> String {
        let edge = self.stickers[self.stickers.len() - 1][0] - 1;
        let piece_at = |sticker: u32| self.stickers[sticker as usize].map(|x| x.clamp(-edge, edge));
        let (mut sets, mut seen) = (Vec::new(), BTreeSet::new());
        for orbit in Group::new(self.moves.clone()).orbits() {
            if seen.insert(BTreeSet::from_iter(orbit.iter().copied().map(piece_at))) {
                let first =
                    orbit.iter().copied().filter(|&other| piece_at(other) == piece_at(orbit[0]));
                sets.push(self.pieces_like(first.collect()));
            }
        }
        let state = |header: &str, turn: &Permutation| {
            let mut text = format!("{header}\n");
            for (number, pieces) in sets.iter().enumerate() {
                let back = turn.inverse();
                let source = |piece: &Vec<u32>| {
                    let at =
                        |other: &Vec<u32>| other.iter().position(|&s| s == back.image(piece[0]));
                    pieces
                        .iter()
                        .zip(0..)
                        .find_map(|(other, place)| Some((place, at(other)?)))
                        .expect("a piece")
                };
                let (places, twists): (Vec<usize>, Vec<usize>) = pieces.iter().map(source).unzip();
                let row =
                    |row: Vec<usize>| Vec::from_iter(row.iter().map(usize::to_string)).join(" ");
                text += &format!("SET{number}\n{}\n{}\n", row(places), row(twists));
            }
            text + "End\n"
        };
        let mut text = String::from("Name cube\n");
        for (number, pieces) in sets.iter().enumerate() {
            text += &format!("Set SET{number} {} {}\n", pieces.len(), pieces[0].len());
        }
        text += &state("StartState", &Permutation::identity());
        for (number, turn) in self.moves.iter().enumerate() {
            text += &state(&format!("MoveTransformation M{number}M"), turn);
        }
        text
    }

    /// The images of a piece's stickers, one for each place.
    fn pieces_like(&self, first: Vec<u32>) -> Vec<Vec<u32>> {
        let (mut pieces, mut next) = (vec![first], 0);
        while let Some(piece) = pieces.get(next).cloned() {
            for turn in &self.moves {
                if !pieces.concat().contains(&turn.image(piece[0])) {
                    pieces.push(piece.iter().map(|&sticker| turn.image(sticker)).collect());
                }
            }
            next += 1;
        }
        pieces
    }
}

/// The twelve face turns. A sticker is its face, and the set of its piece's faces.
pub fn megaminx() -> Vec<Permutation> {
    // The faces point to the corners of an icosahedron.
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let signs = [(1.0, golden), (1.0, -golden), (-1.0, golden), (-1.0, -golden)];
    let axes =
        Vec::from_iter(signs.iter().flat_map(|&(a, b)| [[0.0, a, b], [a, b, 0.0], [b, 0.0, a]]));
    let product = |a: usize, b: usize| (0..3).map(|k| axes[a][k] * axes[b][k]).sum::<f64>();
    let touch = |a: usize, b: usize| a != b && product(a, b) > 0.0;
    let is_clockwise = |[a, b, c]: [usize; 3]| {
        let minor = |j: usize, k: usize| axes[b][j % 3] * axes[c][k % 3];
        (0..3).map(|k| axes[a][k] * (minor(k + 1, k + 2) - minor(k + 2, k + 1))).sum::<f64>() < 0.0
    };
    let after = |face: usize, side: usize| {
        (0..12).find(|&next| {
            touch(face, next) && touch(side, next) && is_clockwise([face, side, next])
        })
    };
    let mut stickers = Vec::new();
    for (face, side) in (0..144).map(|pair| (pair / 12, pair % 12)).filter(|&(a, b)| touch(a, b)) {
        stickers.push((face, BTreeSet::from([face, side])));
        stickers
            .push((face, BTreeSet::from_iter([face, side].into_iter().chain(after(face, side)))));
    }
    stickers.sort();
    let turn = |turned: usize| {
        permutation(&stickers, |(face, piece)| {
            let carried = |face: usize| {
                after(turned, face).filter(|_| piece.contains(&turned)).unwrap_or(face)
            };
            (carried(*face), piece.iter().copied().map(carried).collect())
        })
    };
    (0..12).map(turn).collect()
}

/// One renumbering of the points, the same in every run.
pub struct Shuffle(Permutation);

impl Shuffle {
    pub fn new(degree: usize) -> Self {
        let mut images = Vec::from_iter(0..degree as u32);
        images.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
        Self(Permutation::from_images(images).expect("a permutation"))
    }

    /// Renumbered from 1, in the cycle notation that twyst and GAP share.
    pub fn cycles(&self, permutation: &Permutation) -> String {
        let cycle = |cycle: &Vec<u32>| {
            let points = cycle.iter().map(|&point| (self.0.image(point) + 1).to_string());
            format!("({})", Vec::from_iter(points).join(","))
        };
        permutation.cycles().iter().map(cycle).collect()
    }

    /// Renumbered, and in a shuffled order too, with commas between.
    pub fn generators(&self, generators: &[Permutation]) -> String {
        let mut spelt = Vec::from_iter(generators.iter().map(|generator| self.cycles(generator)));
        spelt.shuffle(&mut ChaCha8Rng::seed_from_u64(2));
        spelt.join(",\n")
    }
}

/// `generators` with their points and their order shuffled.
pub fn shuffled(generators: &[Permutation]) -> String {
    Shuffle::new(generators.iter().map(Permutation::degree).max().unwrap_or(0))
        .generators(generators)
}
