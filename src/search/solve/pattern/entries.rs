//! A pattern's distances, and the search that finds them.
//!
//! An entry is 0 while it is unseen. Then it is 1 plus the distance, or in two bits 1 plus that
//! modulo 3, which a neighbour's distance makes whole. What stays unseen is past the last distance.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Spot;
use super::pair::{Classed, Pair};
use crate::base::{Budget, Result};
use crate::perm::kernel::{prefetch, zeroed};
use crate::search::file::{Sink, Source};
use crate::search::solve::moves::Moves;
use crate::search::solve::problem::Problem;

/// A table of no more entries than this is given a byte for each.
const FEW_ENTRIES: usize = 1 << 23;
const FARTHEST: usize = 250;

pub struct Entries {
    /// Only one thread writes to a row.
    words: Vec<AtomicU64>,
    /// The bits of an entry.
    width: usize,
    words_per_row: usize,
    /// By a neighbour's distance and an entry in two bits, or by a whole entry alone.
    decoded: Vec<u8>,
    last: usize,
}

/// Permutations of the columns, each in one piece of memory.
struct Maps {
    /// By move.
    after: Vec<Vec<u32>>,
    before: Vec<Vec<u32>>,
    /// By symmetry.
    unconjugated: Vec<Vec<u32>>,
}

fn inverse(map: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; map.len()];
    (0..).zip(map).for_each(|(from, &to)| inverse[to as usize] = from);
    inverse
}

impl Entries {
    pub fn width_for(entries: usize, moves: &Moves) -> u32 {
        if moves.is_two_way && entries > FEW_ENTRIES { 2 } else { 8 }
    }

    fn empty(pair: &Pair, moves: &Moves, budget: &Budget) -> Result<Self> {
        let width = Self::width_for(pair.classes * pair.columns, moves) as usize;
        let words_per_row = (pair.columns * width).div_ceil(64);
        Ok(Self {
            words: zeroed(pair.classes * words_per_row, budget)?,
            width,
            words_per_row,
            decoded: Vec::new(),
            last: 0,
        })
    }

    /// The moves reach `size` pairs of values.
    pub fn new(
        pair: &Pair,
        size: u64,
        problem: &Problem,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Self> {
        let mut own = Self::empty(pair, moves, budget)?;
        budget.allocate::<u32>(2 * pair.columns_after.len() + pair.conjugates.len())?;
        let column = |step: usize| {
            Vec::from_iter(pair.columns_after.iter().skip(step).step_by(moves.count()).copied())
        };
        let after = Vec::from_iter((0..moves.count()).map(column));
        let before = after.iter().map(|map| inverse(map)).collect();
        let maps = Maps {
            after,
            before,
            unconjugated: pair.conjugates.chunks(pair.columns).map(inverse).collect(),
        };

        // The symmetries keep the goals, so every form of a goal within its row is among these.
        let (mut is_live, mut found) = (vec![false; pair.classes], 0);
        for Spot { class, column, .. } in
            problem.goals.iter().map(|goal| pair.locate(goal, 0, moves))
        {
            found += own.mark(own.row(class as usize), column as usize, 0);
            is_live[class as usize] = true;
        }
        let all = pair.classes * pair.columns;
        let (wanted, mut seen) =
            (0.9 * size as f64 * pair.classes as f64 / pair.values() as f64, found);
        while found > 0 && (seen as f64) < wanted && own.last < FARTHEST {
            let pulls = 4 * found > all - seen || found > all / 20;
            let rows_each = (1 << 18) / (pair.columns * moves.count()) + 1;
            let counts = budget
                .in_parallel((0..pair.classes).step_by(rows_each), |first| {
                    let (rows, mut open) = (first..pair.classes.min(first + rows_each), Vec::new());
                    let count = |class: usize| {
                        let targets = pair.rows_after[class * moves.count()..][..moves.count()]
                            .iter()
                            .copied()
                            .enumerate();
                        let targets = targets.filter(|(_, target)| is_live[target.class as usize]);
                        if pulls {
                            own.pull(class, targets, (pair, &maps), &mut open)
                        } else {
                            own.push(class, targets, &maps)
                        }
                    };
                    Ok(Vec::from_iter(rows.map(count)))
                })?
                .concat();
            is_live = counts.iter().map(|&count| count > 0).collect();
            found = counts.iter().sum();
            (seen, own.last) = (seen + found, own.last + 1);
            if std::env::var("LADDER").is_ok() && all > 1 << 24 {
                eprintln!(
                    "  {} {found} {pulls} {:?}",
                    own.last,
                    std::time::SystemTime::now()
                        .duration_since(std::time::UNIX_EPOCH)
                        .unwrap()
                        .as_millis()
                        % 100000
                );
            }
        }
        Ok(own.finished())
    }

    fn finished(mut self) -> Self {
        let (beyond, is_whole) = (self.last + 1, self.width == 8);
        let decode = |at: usize| match (at / 4, if is_whole { at } else { at % 4 }) {
            (_, 0) => beyond,
            (_, entry) if is_whole => entry - 1,
            (near, entry) => (near + (entry + 3 - near % 3) % 3).saturating_sub(1),
        };
        self.decoded = (0..1024).map(|at| decode(at) as u8).collect();
        self
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.len()
    }

    #[inline(always)]
    fn row(&self, class: usize) -> &[AtomicU64] {
        &self.words[class * self.words_per_row..][..self.words_per_row]
    }

    #[inline(always)]
    fn get(&self, row: &[AtomicU64], column: usize) -> u64 {
        let bit = column * self.width;
        row[bit / 64].load(Relaxed) >> (bit % 64) & ((1 << self.width) - 1)
    }

    fn code(&self, distance: usize) -> u64 {
        1 + if self.width == 2 { distance % 3 } else { distance } as u64
    }

    /// Puts an entry at `distance` if it is unseen, and counts it.
    #[inline(always)]
    fn mark(&self, row: &[AtomicU64], column: usize, distance: usize) -> usize {
        let (word, is_new) = (&row[column * self.width / 64], self.get(row, column) == 0);
        let code = if is_new { self.code(distance) } else { 0 };
        word.store(word.load(Relaxed) | code << (column * self.width % 64), Relaxed);
        is_new.into()
    }

    /// Visits the columns of a row that hold `code`, and perhaps some past the last.
    #[inline(always)]
    fn each_holding(&self, row: &[AtomicU64], code: u64, mut visit: impl FnMut(usize)) {
        let (lowest, shift) = (u64::MAX / ((1 << self.width) - 1), self.width.ilog2());
        let highest = lowest << (self.width - 1);
        for (at, word) in row.iter().enumerate() {
            let differs = word.load(Relaxed) ^ (code * lowest);
            let mut same = !(((differs & !highest) + !highest) | differs) & highest;
            while same != 0 {
                visit((64 * at + same.trailing_zeros() as usize) >> shift);
                same &= same - 1;
            }
        }
    }

    /// Fills a row from the entries at the last distance in the rows that the moves lead to.
    fn push(
        &self,
        class: usize,
        targets: impl Iterator<Item = (usize, Classed)>,
        maps: &Maps,
    ) -> usize {
        let (own, mut found, next) = (self.row(class), 0, self.last + 1);
        for (step, Classed { class, by }) in targets {
            let (before, unconjugated) = (&maps.before[step], &maps.unconjugated[usize::from(by)]);
            self.each_holding(self.row(class as usize), self.code(self.last), |column| {
                found += self.mark(own, before[unconjugated[column] as usize] as usize, next);
            });
        }
        found
    }

    /// The same, by looking from each of the row's unseen entries.
    fn pull(
        &self,
        class: usize,
        targets: impl Iterator<Item = (usize, Classed)>,
        (pair, maps): (&Pair, &Maps),
        open: &mut Vec<u32>,
    ) -> usize {
        let (own, wanted) = (self.row(class), self.code(self.last));
        open.clear();
        self.each_holding(own, 0, |column| {
            open.extend((column < pair.columns).then_some(column as u32))
        });
        let mut count = open.len();
        for (step, Classed { class, by }) in targets {
            let (after, row) = (&maps.after[step], self.row(class as usize));
            let conjugates = &pair.conjugates[usize::from(by) * pair.columns..][..pair.columns];
            let (open, mut kept) = (&mut open[..count], 0);
            for at in 0..open.len() {
                let column = open[at];
                open[kept] = column;
                kept += usize::from(
                    self.get(row, conjugates[after[column as usize] as usize] as usize) != wanted,
                );
            }
            count = kept;
        }
        // All that was unseen is marked, but for what is still open.
        let (lowest, code) = (u64::MAX / ((1 << self.width) - 1), self.code(self.last + 1));
        let (highest, mut still) = (
            lowest << (self.width - 1),
            open[..count].iter().map(|&own| own as usize * self.width).peekable(),
        );
        for (at, word) in own.iter().enumerate() {
            let old = word.load(Relaxed);
            let mut new = (!(((old & !highest) + !highest) | old) & highest) >> (self.width - 1);
            while let Some(bit) = still.next_if(|bit| bit / 64 == at) {
                new &= !(1 << (bit % 64));
            }
            let within = (pair.columns * self.width - 64 * at).min(64);
            word.store(old | ((new & u64::MAX >> (64 - within)) * code), Relaxed);
        }
        open.len() - count
    }

    #[inline(always)]
    fn bit(&self, spot: Spot) -> usize {
        64 * spot.class as usize * self.words_per_row + spot.column as usize * self.width
    }

    #[inline(always)]
    pub fn prefetch(&self, spot: Spot) {
        prefetch(&self.words[self.bit(spot) / 64]);
    }

    #[inline(always)]
    fn entry(&self, spot: Spot) -> u64 {
        self.words[self.bit(spot) / 64].load(Relaxed) >> (self.bit(spot) % 64)
            & ((1 << self.width) - 1)
    }

    /// The distance of a spot that still has that of its neighbour.
    #[inline(always)]
    pub fn distance_next_to(&self, spot: Spot) -> u8 {
        let near = if self.width == 2 { 4 * usize::from(spot.distance) } else { 0 };
        self.decoded[near + self.entry(spot) as usize]
    }

    pub fn distance(&self, spot: Spot, pair: &Pair, moves: &Moves) -> u8 {
        if self.width == 8 || self.entry(spot) == 0 {
            return self.decoded[self.entry(spot) as usize];
        }
        let nearer = |&spot: &Spot| {
            let neighbours = (0..moves.count()).map(|step| pair.begin_step(spot, step, moves));
            let mut neighbours =
                neighbours.map(|own| Spot { column: pair.end_step(own.column), ..own });
            neighbours.find(|&own| self.entry(own) == (self.entry(spot) + 1) % 3 + 1)
        };
        std::iter::successors(nearer(&spot), nearer).take(self.last).count() as u8
    }

    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        sink.number(self.last as u64)?;
        sink.list(&self.words, |sink, word| sink.number(word.load(Relaxed)))
    }

    pub fn read(source: &mut Source, pair: &Pair, moves: &Moves) -> Result<Self> {
        let mut own = Self::empty(pair, moves, source.budget)?;
        own.last = source.below(FARTHEST + 1)?;
        source.fill(&mut own.words, AtomicU64::new).map(|()| own.finished())
    }
}
