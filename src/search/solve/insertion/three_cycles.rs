//! A cheap word for every 3-cycle of one family, as a patch with a set-up.
//!
//! The set-ups are found by a breadth-first search on triples of places, from those of the patches.

use rustc_hash::FxHashMap;

use super::board::{Board, Family};
use super::patch::Shifts;
use crate::base::{Budget, Result};
use crate::search::space::alphabet::{Alphabet, Turn, Word};

/// The piece at the first place goes to the second, and so on round. Places count from the family's first.
pub type Triple = [u8; 3];

const UNREACHED: u8 = u8::MAX;

pub struct ThreeCycles {
    pieces: usize,
    /// By [`Self::index`], in each of a triple's three rotations.
    costs: Vec<u8>,
    /// By the index of a triple that needs no set-up, its patch.
    patches: FxHashMap<usize, Word>,
    /// The turns of cost 1 that move the family, each with the images of its places.
    turns: Vec<(Turn, Vec<u8>)>,
    pub mean_cost: f64,
}

impl ThreeCycles {
    /// There are none unless `patches`, which are 3-cycles of the family, lead to all of them.
    pub fn new(
        (board, family): (&Board, &Family),
        patches: &[(&Word, &Shifts)],
        turns: &[Turn],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (places, pieces) = (&family.places, family.places.len());
        if patches.is_empty() || pieces > u8::MAX.into() {
            return Ok(None);
        }
        let within = |place: u16| (usize::from(place) - places.start) as u8;
        let images =
            |turn| Vec::from_iter(board.images(turn)[places.clone()].iter().map(|&at| within(at)));
        let mut turns = Vec::from_iter(turns.iter().map(|&turn| (turn, images(turn))));
        turns.retain(|(_, images)| !images.is_sorted());
        budget.allocate::<u8>(2 * pieces.pow(3))?;
        let costs = vec![UNREACHED; pieces.pow(3)];
        let mut table = Self {
            pieces,
            costs,
            patches: FxHashMap::default(),
            turns: Vec::new(),
            mean_cost: 0.0,
        };
        let mut by_cost = vec![Vec::new(); UNREACHED.into()];
        for &(word, shifts) in patches {
            let (a, b) = shifts[0];
            let c = board.image(b, word);
            let (triple, cost) = ([a, b, c].map(within), board.alphabet.cost(word) as u8);
            if table.lower(triple, cost) {
                by_cost[usize::from(cost)].push(triple);
                table.patches.extend(rotations(triple).map(|it| (index(pieces, it), word.clone())));
            }
        }
        let (mut count, mut total) = (0, 0);
        for cost in 0..UNREACHED - 2 {
            for triple in std::mem::take(&mut by_cost[usize::from(cost)]) {
                if table.cost(triple) < cost {
                    continue;
                }
                (count, total) = (count + 1, total + usize::from(cost));
                budget.spend(4 * turns.len())?;
                for (_, images) in &turns {
                    let next = triple.map(|place| images[usize::from(place)]);
                    if table.lower(next, cost + 2) {
                        by_cost[usize::from(cost + 2)].push(next);
                    }
                }
            }
        }
        let is_complete = 3 * count == pieces * (pieces - 1) * (pieces - 2);
        Ok(is_complete.then(|| Self { turns, mean_cost: total as f64 / count as f64, ..table }))
    }

    /// Records a cost, and says whether it is the least so far.
    fn lower(&mut self, triple: Triple, cost: u8) -> bool {
        let is_lower = cost < self.cost(triple);
        if is_lower {
            rotations(triple).into_iter().for_each(|it| self.costs[index(self.pieces, it)] = cost);
        }
        is_lower
    }

    #[inline]
    pub fn cost(&self, triple: Triple) -> u8 {
        self.costs[index(self.pieces, triple)]
    }

    pub fn word(&self, alphabet: &Alphabet, mut triple: Triple) -> Word {
        let mut set_up = Word::new();
        let image = |triple: Triple, images: &[u8]| triple.map(|place| images[usize::from(place)]);
        while let Some((turn, images)) = self
            .turns
            .iter()
            .find(|(_, images)| self.cost(image(triple, images)) + 2 == self.cost(triple))
        {
            set_up.push(*turn);
            triple = image(triple, images);
        }
        alphabet.joined([
            &set_up,
            &self.patches[&index(self.pieces, triple)],
            &alphabet.inverse(&set_up),
        ])
    }
}

#[inline]
fn index(pieces: usize, triple: Triple) -> usize {
    triple.iter().fold(0, |index, &place| index * pieces + usize::from(place))
}

fn rotations([a, b, c]: Triple) -> [Triple; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}
