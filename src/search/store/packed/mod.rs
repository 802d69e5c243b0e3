//! A few bits for every position of an index.

mod planes;
mod rows;
mod stored;
mod sweep;

use std::ops::Range;

use super::Wave;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::forecast::occupied;
use crate::search::index::{Cursor, Index};
use planes::{Bits, Planes, ones};
use rows::Rows;
use sweep::Sweep;

/// A row takes about this many times longer to push from than to pull into, since what is pushed
/// must be written once for each move, and by one thread.
const PUSH_COST: f64 = 3.0;
/// The cost of seeing that a row has nothing left to pull into.
const SKIP_COST: f64 = 0.02;

pub struct Packed {
    pub index: Index,
    planes: Planes,
    /// The rows that hold the last distance.
    frontier: Rows,
}

/// Calls a function whose first generic argument is the number of words for a row of `index`.
macro_rules! at_width {
    ($index:expr, $width:ident => $call:expr) => {
        at_width!($index, $width => $call, 2 4 6 8 12 16)
    };
    ($index:expr, $width:ident => $call:expr, $($words:literal)+) => {
        match $index.columns.div_ceil(64) {
            $(words if words <= $words => { const $width: usize = $words; $call })+
            _ => unreachable!("no row is wider"),
        }
    };
}

impl Packed {
    /// It stays exact as long as that takes at most `spare` more bytes.
    pub fn new(index: Index, spare: usize, budget: &Budget) -> Result<Self> {
        let planes = Planes::new(&index, spare, budget)?;
        Ok(Self { frontier: Rows::none_of(&index), planes, index })
    }

    pub fn is_exact(&self) -> bool {
        self.planes.is_exact
    }

    pub fn label(&self, position: &Permutation) -> Option<usize> {
        self.planes.label(self.index.locate(position)?)
    }

    /// The costs, in rows, of pushing from `frontier` positions and of pulling into `open` ones.
    fn costs(&self, frontier: f64, open: f64) -> (f64, f64) {
        let rows = self.index.rows as f64;
        (PUSH_COST * occupied(frontier, rows), occupied(open, rows) + SKIP_COST * rows)
    }

    pub fn effort(&self, frontier: f64, open: f64) -> f64 {
        let (push, pull) = self.costs(frontier, open);
        push.min(pull)
    }

    pub fn spread(&mut self, wave: &Wave) -> Result<u64> {
        let (graph, distance) = (wave.graph, wave.counts.len());
        self.planes.make_room_for(distance, wave.budget)?;
        let nearer = std::mem::replace(&mut self.frontier, Rows::none_of(&self.index));
        let open = self.index.size().saturating_sub(wave.counts.iter().sum());
        let mut found = match wave.counts.last() {
            Some(&last) => {
                let moves = graph.distinct_moves.iter().map(|&step| graph.steps[step].clone());
                self.sweep(moves.collect(), (&nearer, distance - 1), (last, open), wave)?
            }
            None => {
                for cell in graph.starts.values().filter_map(|start| self.index.locate(start)) {
                    let mut bits: Bits<16> = [0; 16];
                    bits[cell.column / 64] = 1 << (cell.column % 64);
                    self.planes.mark(cell.row, &bits, 0);
                    self.frontier.insert(cell.row);
                }
                graph.starts.len() as u64
            }
        };
        // The powers 1, 2, 4, … of a free generator, one after another, give all its powers.
        let free = Vec::from_iter(graph.free_steps().step_by(2).map(|step| &graph.steps[step]));
        let (mut settled, quiet) = (0, Wave { report: &|_, _| {}, ..*wave });
        for generator in free.iter().cycle() {
            if settled == free.len() || found == 0 {
                break;
            }
            let (before, mut power) = (found, (*generator).clone());
            for _ in 0..(generator.order() - 1u8).bits() {
                let (sources, sizes) = (self.frontier.clone(), (found, open.saturating_sub(found)));
                found += self.sweep(vec![power.clone()], (&sources, distance), sizes, &quiet)?;
                power = power.then(&power);
            }
            settled = if found > before { 1 } else { settled + 1 };
        }
        if found == 0 {
            self.frontier = nearer;
        }
        Ok(found)
    }

    fn sweep(
        &mut self,
        mut moves: Vec<Permutation>,
        (sources, from): (&Rows, usize),
        (frontier, open): (u64, u64),
        wave: &Wave,
    ) -> Result<u64> {
        let (push, pull) = self.costs(frontier as f64, open as f64);
        if pull < push {
            moves = moves.iter().map(Permutation::inverse).collect();
        }
        let sweep = Sweep { moves: &moves, pulls: pull < push, sources, from };
        at_width!(self.index, WORDS => sweep.run::<WORDS>(self, wave))
    }

    /// All the rows, in parts that are worth a thread's while.
    fn parts(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let (rows, size) = (self.index.rows, (1 << 17) / self.index.columns as u64);
        (0..rows).step_by(size as usize).map(move |start| start..rows.min(start + size))
    }

    pub fn fold<R: Default + Send>(
        &self,
        distance: usize,
        visit: impl Fn(&mut R, Permutation) -> Result<()> + Sync,
        budget: &Budget,
    ) -> Result<Vec<R>> {
        budget.in_parallel(self.parts(), |rows| {
            let mut result = R::default();
            for row in rows.filter(|&row| self.is_exact() || self.frontier.contains(row)) {
                let here = self.planes.at::<16>(row, distance);
                if here != [0; 16] {
                    budget.reserve(0)?;
                    let start = self.index.row_start(row);
                    for column in ones(&here) {
                        visit(&mut result, self.index.position(&start, column))?;
                    }
                }
            }
            Ok(result)
        })
    }

    /// How many positions at `distance` have 0, 1, … of `moves` leading farther. It must be exact.
    pub fn outward(
        &self,
        moves: &[Permutation],
        distance: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<u64>>> {
        budget.in_parallel(self.parts(), |rows| {
            Ok(at_width!(self.index, WORDS => self.outward_in::<WORDS>(rows, moves, distance)))
        })
    }

    fn outward_in<const WORDS: usize>(
        &self,
        rows: Range<u64>,
        moves: &[Permutation],
        distance: usize,
    ) -> Vec<u64> {
        let (mut cursor, mut counts) = (Cursor::new(&self.index, moves), vec![0; moves.len() + 1]);
        // Each column's count of moves, a binary digit at a time.
        let mut digits = vec![[0; WORDS]; counts.len().ilog2() as usize + 1];
        for row in rows {
            let here = self.planes.at::<WORDS>(row, distance);
            if here == [0; WORDS] {
                continue;
            }
            cursor.go_to(row);
            digits.fill([0; WORDS]);
            for target in (0..moves.len()).map(|turn| cursor.target(turn)) {
                // The search may have stopped before the next distance.
                let found = self.planes.at::<WORDS>(target.row, distance + 1);
                let unseen = self.planes.unseen::<WORDS>(target.row);
                let farther: Bits<WORDS> = std::array::from_fn(|at| found[at] | unseen[at]);
                let mut carry = sweep::gathered(&farther, self.index.shift(target.column));
                for digit in &mut digits {
                    for (digit, carry) in digit.iter_mut().zip(&mut carry) {
                        (*digit, *carry) = (*digit ^ *carry, *digit & *carry);
                    }
                }
            }
            for column in ones(&here) {
                let bits = digits.iter().rev().map(|digit| digit[column / 64] >> (column % 64) & 1);
                counts[bits.fold(0, |count, bit| 2 * count + bit) as usize] += 1;
            }
        }
        counts
    }
}
