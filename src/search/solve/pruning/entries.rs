//! The distances of a pruning table, and the breadth-first search that finds them.
//!
//! An entry is 0 until the search reaches it, and then as its [`Encoding`] says. The search stops early, and an
//! entry that is still 0 counts as one more than the table's depth.
//!
//! Each distance is found by *pushing* from the frontier to its neighbours, or by *pulling* into
//! each empty entry from its neighbours, whichever is less work. Herbert Kociemba's
//! RubiksCube-TwophaseSolver, in `pruning.py`, also stores distances modulo 3 and changes direction
//! so.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::SymCoordinate;
use super::pair::{CoordinatePair, SymClass};
use crate::base::{Budget, Result};
use crate::perm::kernel::{prefetch, zeroed};
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::thresholds::{BYTE_ENTRIES, FILLED_SHARE, WINDOW_FILLED_SHARE};
use crate::search::space::encoding::{Sink, Source};

/// A distance must fit in a byte.
const MAX_DEPTH: usize = 250;
/// A thread takes rows with about this many entries times moves at a time.
const LOOKUPS_PER_TASK: usize = 1 << 18;

/// What an entry says of its distance.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// In a byte, 1 plus the distance.
    Byte,
    /// In two bits, 1 plus the distance modulo 3. A move changes the distance by at most 1, so a neighbour's
    /// distance settles the rest.
    Modulo3,
    /// In two bits: 3 for the table's depth, 2 for one less, and 1 for anything nearer.
    Window,
}

impl Encoding {
    /// One that keeps every distance of so many entries. Distances modulo 3 need moves that have inverses.
    pub fn exact(entries: usize, moves: &SearchMoves) -> Self {
        if moves.has_inverses && entries > BYTE_ENTRIES { Self::Modulo3 } else { Self::Byte }
    }

    /// The bits of an entry.
    pub fn width(self) -> usize {
        if self == Self::Byte { 8 } else { 2 }
    }
}

pub struct Entries {
    /// The entries, with a row for each symmetry class. Only one thread writes to a row.
    words: Vec<AtomicU64>,
    /// The numbers of rows and of columns.
    pub shape: [usize; 2],
    encoding: Encoding,
    /// The bits of an entry, which are 2 or 8.
    width: usize,
    words_per_row: usize,
    /// The distance that an entry stands for. The index is the entry, plus four times a neighbour's
    /// distance if entries are modulo 3.
    decoded: Vec<u8>,
    /// The greatest distance that has been filled in.
    pub depth: usize,
}

/// Permutations of the columns, each in one piece of memory.
struct ColumnMaps {
    /// By move, what it does to the columns, and the inverse of that.
    after: Vec<Vec<u32>>,
    before: Vec<Vec<u32>>,
    /// By symmetry of the pair, the inverse of its conjugation.
    unconjugated: Vec<Vec<u32>>,
}

/// The entries of one class.
#[derive(Clone, Copy)]
struct Row<'a, const WIDTH: usize>(&'a [AtomicU64]);

impl<const WIDTH: usize> Row<'_, WIDTH> {
    const MASK: u64 = (1 << WIDTH) - 1;

    #[inline(always)]
    fn get(self, column: usize) -> u64 {
        self.0[column * WIDTH / 64].load(Relaxed) >> (column * WIDTH % 64) & Self::MASK
    }

    /// Writes `code` to an entry if that is empty. It returns 1 if it was, and else 0.
    #[inline(always)]
    fn mark(self, column: usize, code: u64) -> usize {
        let (word, shift) = (&self.0[column * WIDTH / 64], column * WIDTH % 64);
        let old = word.load(Relaxed);
        let is_new = old >> shift & Self::MASK == 0;
        word.store(old | (code * u64::from(is_new)) << shift, Relaxed);
        is_new.into()
    }

    /// Visits the columns that hold `code`, testing a whole word at a time. The padding after the
    /// last column holds 0.
    #[inline(always)]
    fn for_each_holding(self, code: u64, mut visit: impl FnMut(usize)) {
        let (lowest, highest) = (u64::MAX / Self::MASK, (u64::MAX / Self::MASK) << (WIDTH - 1));
        for (index, word) in self.0.iter().enumerate() {
            let differs = word.load(Relaxed) ^ (code * lowest);
            let mut same = !(((differs & !highest) + !highest) | differs) & highest;
            while same != 0 {
                visit((64 * index + same.trailing_zeros() as usize) / WIDTH);
                same &= same - 1;
            }
        }
    }
}

fn inverse(map: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; map.len()];
    (0..).zip(map).for_each(|(from, &to)| inverse[to as usize] = from);
    inverse
}

impl Entries {
    pub fn empty(shape: [usize; 2], encoding: Encoding, budget: &Budget) -> Result<Self> {
        let width = encoding.width();
        let words_per_row = (shape[1] * width).div_ceil(64);
        let words = zeroed(shape[0] * words_per_row, budget)?;
        Ok(Self { words, shape, encoding, width, words_per_row, decoded: Vec::new(), depth: 0 })
    }

    /// Finds the distances, breadth first from the goals. The moves can reach `size` pairs of
    /// values.
    pub fn filled(
        mut self,
        pair: &CoordinatePair,
        size: u64,
        problem: &CosetProblem,
        moves: &SearchMoves,
        budget: &Budget,
    ) -> Result<Self> {
        budget.allocate::<u32>(2 * pair.column_moves.len() + pair.conjugates.len())?;
        let move_count = moves.count();
        let column_map = |move_id: usize| {
            Vec::from_iter(pair.column_moves.iter().skip(move_id).step_by(move_count).copied())
        };
        let after = Vec::from_iter((0..move_count).map(column_map));
        let before = after.iter().map(|map| inverse(map)).collect();
        let unconjugated = pair.conjugates.chunks(pair.columns).map(inverse).collect();
        let maps = ColumnMaps { after, before, unconjugated };

        // The symmetries preserve the goals, so every form of a goal within its row is among these.
        let (mut has_frontier, mut frontier) = (vec![false; pair.classes], 0);
        for goal in &problem.goals {
            let SymCoordinate { class, column, .. } = pair.locate(goal, 0, moves);
            let (row, column) = (self.row(class as usize), column as usize);
            frontier += match self.width {
                2 => Row::<2>(row).mark(column, self.code(0)),
                _ => Row::<8>(row).mark(column, self.code(0)),
            };
            has_frontier[class as usize] = true;
        }
        let share =
            if self.encoding == Encoding::Window { WINDOW_FILLED_SHARE } else { FILLED_SHARE };
        let enough = share * size as f64 * pair.classes as f64 / pair.class_of.len() as f64;
        let (total, mut filled) = (pair.entries(), frontier);
        while frontier > 0 && (filled as f64) < enough && self.depth < MAX_DEPTH {
            self.depth += 1;
            if self.encoding == Encoding::Window {
                self.slide_window(budget)?;
            }
            // A pull stops at the first neighbour that it finds in the frontier.
            let pulls = (total - filled) * move_count.min(total / frontier) < frontier * move_count;
            let rows_per_task = LOOKUPS_PER_TASK / (pair.columns * move_count) + 1;
            let expand_rows = |first: usize| {
                let mut empty_columns = Vec::new();
                let expand = |class: usize| {
                    let neighbours = &pair.class_moves[class * move_count..][..move_count];
                    let neighbours = neighbours.iter().copied().enumerate();
                    let neighbours = neighbours.filter(|(_, row)| has_frontier[row.class as usize]);
                    let buffer = pulls.then_some(&mut empty_columns);
                    match self.width {
                        2 => self.expand_into_row::<2>(class, neighbours, pair, &maps, buffer),
                        _ => self.expand_into_row::<8>(class, neighbours, pair, &maps, buffer),
                    }
                };
                Ok(Vec::from_iter((first..pair.classes.min(first + rows_per_task)).map(expand)))
            };
            let tasks = (0..pair.classes).step_by(rows_per_task);
            let counts = budget.in_parallel(tasks, expand_rows)?.concat();
            has_frontier = counts.iter().map(|&count| count > 0).collect();
            frontier = counts.iter().sum();
            filled += frontier;
        }
        Ok(self.with_decoding())
    }

    /// Makes way for one more distance, by turning each 3 into a 2, and each 2 into a 1.
    fn slide_window(&mut self, budget: &Budget) -> Result<()> {
        const LOW_BITS: u64 = u64::MAX / 3;
        for words in self.words.chunks_mut(1 << 20) {
            budget.check()?;
            words
                .iter_mut()
                .map(AtomicU64::get_mut)
                .for_each(|word| *word -= *word >> 1 & LOW_BITS);
        }
        Ok(())
    }

    /// Computes `decoded`, once the depth is known.
    fn with_decoding(mut self) -> Self {
        let (beyond, encoding) = (self.depth + 1, self.encoding);
        let decode = |index: usize| match (encoding, index / 4, index % (1 << self.width)) {
            (.., 0) => beyond,
            (Encoding::Byte, _, entry) => entry - 1,
            (Encoding::Modulo3, neighbour, entry) => {
                (neighbour + (entry + 3 - neighbour % 3) % 3).saturating_sub(1)
            }
            (Encoding::Window, _, 1) => 0,
            (Encoding::Window, _, entry) => (self.depth + entry).saturating_sub(3),
        };
        self.decoded = (0..1024).map(|index| decode(index) as u8).collect();
        self
    }

    pub fn count(&self) -> usize {
        self.shape[0] * self.shape[1]
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.len()
    }

    #[inline(always)]
    fn row(&self, class: usize) -> &[AtomicU64] {
        &self.words[class * self.words_per_row..][..self.words_per_row]
    }

    /// Fills in the distance `depth` in the row of `class`, and counts the new entries. `neighbours`
    /// are the moves that lead to a row with some of the frontier, each with that row. Given a
    /// buffer for the row's `empty` columns it pulls, and else it pushes.
    fn expand_into_row<const WIDTH: usize>(
        &self,
        class: usize,
        neighbours: impl Iterator<Item = (usize, SymClass)>,
        pair: &CoordinatePair,
        maps: &ColumnMaps,
        empty: Option<&mut Vec<u32>>,
    ) -> usize {
        let row_of = |class: usize| Row::<WIDTH>(self.row(class));
        let (row, frontier, next) =
            (row_of(class), self.code(self.depth - 1), self.code(self.depth));
        let neighbours = neighbours
            .map(|(move_id, to)| (move_id, row_of(to.class as usize), usize::from(to.symmetry)));
        let Some(empty) = empty else {
            let mut found = 0;
            for (move_id, neighbour, symmetry) in neighbours {
                let (before, unconjugated) =
                    (&maps.before[move_id][..], &maps.unconjugated[symmetry][..]);
                neighbour.for_each_holding(frontier, |column| {
                    found += row.mark(before[unconjugated[column] as usize] as usize, next);
                });
            }
            return found;
        };
        empty.clear();
        row.for_each_holding(0, |column| empty.push(column as u32));
        empty.truncate(empty.partition_point(|&column| (column as usize) < pair.columns));
        let (were_empty, mut count) = (empty.clone(), empty.len());
        // Each move strikes from the list the columns that it takes into the frontier.
        for (move_id, neighbour, symmetry) in neighbours {
            let after = &maps.after[move_id][..];
            let conjugates = &pair.conjugates[symmetry * pair.columns..];
            let (empty, mut kept) = (&mut empty[..count], 0);
            for index in 0..empty.len() {
                let column = empty[index];
                empty[kept] = column;
                let entry = neighbour.get(conjugates[after[column as usize] as usize] as usize);
                kept += usize::from(entry != frontier);
            }
            count = kept;
        }
        // Both lists are sorted, so one pass marks the columns that were struck.
        empty.truncate(count);
        empty.push(u32::MAX);
        let mut cursor = 0;
        for &column in &were_empty {
            let stays_empty = empty[cursor] == column;
            row.mark(column as usize, if stays_empty { 0 } else { next });
            cursor += usize::from(stays_empty);
        }
        were_empty.len() - count
    }

    /// The entry that stands for `distance`.
    fn code(&self, distance: usize) -> u64 {
        match self.encoding {
            Encoding::Byte => 1 + distance as u64,
            Encoding::Modulo3 => 1 + distance as u64 % 3,
            Encoding::Window => 3 - (self.depth - distance).min(2) as u64,
        }
    }

    #[inline(always)]
    fn bit(&self, coordinate: SymCoordinate) -> usize {
        64 * coordinate.class as usize * self.words_per_row
            + coordinate.column as usize * self.width
    }

    #[inline(always)]
    pub fn prefetch(&self, coordinate: SymCoordinate) {
        prefetch(&self.words[self.bit(coordinate) / 64]);
    }

    #[inline(always)]
    fn entry(&self, coordinate: SymCoordinate) -> u64 {
        self.words[self.bit(coordinate) / 64].load(Relaxed) >> (self.bit(coordinate) % 64)
            & ((1 << self.width) - 1)
    }

    /// The distance of `coordinate`, whose `distance` field must still be that of a neighbour.
    #[inline(always)]
    pub fn distance_from_neighbour(&self, coordinate: SymCoordinate) -> u8 {
        let offset = if self.width == 2 { 4 * usize::from(coordinate.distance) } else { 0 };
        self.decoded[offset + self.entry(coordinate) as usize]
    }

    /// What the entry alone says of the distance. It must not be modulo 3.
    #[inline(always)]
    pub fn bound(&self, coordinate: SymCoordinate) -> u8 {
        self.decoded[self.entry(coordinate) as usize]
    }

    /// The distance with no neighbour to go by. Modulo 3, it counts the moves down to a goal.
    pub fn distance(
        &self,
        coordinate: SymCoordinate,
        pair: &CoordinatePair,
        moves: &SearchMoves,
    ) -> u8 {
        if self.encoding != Encoding::Modulo3 || self.entry(coordinate) == 0 {
            return self.bound(coordinate);
        }
        let nearer = |&from: &SymCoordinate| {
            let mut neighbours = (0..moves.count()).map(|move_id| pair.after(from, move_id, moves));
            neighbours.find(|&neighbour| self.entry(neighbour) == (self.entry(from) + 1) % 3 + 1)
        };
        std::iter::successors(nearer(&coordinate), nearer).take(self.depth).count() as u8
    }

    /// The greatest distance that the entry may stand for. Modulo 3 that is wrong for the few that are 3 or more
    /// nearer than the depth.
    pub fn likely_distance(&self, coordinate: SymCoordinate) -> u8 {
        self.distance_from_neighbour(SymCoordinate {
            distance: self.depth.saturating_sub(1) as u8,
            ..coordinate
        })
    }

    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        sink.number(self.depth as u64)?;
        sink.list(&self.words, |sink, word| sink.number(word.load(Relaxed)))
    }

    pub fn read(source: &mut Source, shape: [usize; 2], encoding: Encoding) -> Result<Self> {
        let mut entries = Self::empty(shape, encoding, source.budget)?;
        entries.depth = source.number_below(MAX_DEPTH + 1)?;
        source.fill(&mut entries.words, AtomicU64::new).map(|()| entries.with_decoding())
    }
}
