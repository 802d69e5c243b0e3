//! One pass over the rows, which finds the unseen neighbours of the positions at some distance.
//!
//! Threads only read the planes. What they find is written between batches, so they need no locks.

use std::array::from_fn;

use super::Packed;
use super::planes::{Bits, Planes, count, ones};
use super::rows::Rows;
use crate::base::Result;
use crate::perm::Permutation;
use crate::perm::kernel::{Kernel, Picks};
use crate::search::index::{Cell, Cursor, Index};
use crate::search::store::Wave;

/// Rows times moves, which makes about a third of a millisecond.
const STEPS_PER_TASK: usize = 1 << 12;

pub struct Sweep<'a> {
    /// Their inverses, if it pulls.
    pub moves: &'a [Permutation],
    /// Whether each unseen position looks for a neighbour, rather than each source marking its own.
    pub pulls: bool,
    /// The rows that hold the positions at the distance `from`.
    pub sources: &'a Rows,
    pub from: usize,
}

/// What one thread works on at a time. It is kept for the next batch, to spare allocations.
struct Task<'a, const WORDS: usize> {
    rows: Vec<u64>,
    cursor: Cursor<'a>,
    found: Vec<(u64, Bits<WORDS>)>,
}

#[inline]
pub fn gathered<const WORDS: usize>(source: &Bits<WORDS>, picks: &[Picks]) -> Bits<WORDS> {
    let mut found = [0; WORDS];
    Kernel::best().gather(source, picks, &mut found);
    found
}

#[inline(always)]
fn both<const WORDS: usize>(a: &Bits<WORDS>, b: &Bits<WORDS>) -> Bits<WORDS> {
    from_fn(|at| a[at] & b[at])
}

#[inline(always)]
fn is_empty<const WORDS: usize>(bits: &Bits<WORDS>) -> bool {
    bits.iter().fold(0, |any, word| any | word) == 0
}

impl Sweep<'_> {
    /// Marks what it finds with the wave's distance, and counts it.
    pub fn run<const WORDS: usize>(&self, packed: &mut Packed, wave: &Wave) -> Result<u64> {
        let Packed { index, planes, frontier } = packed;
        let (mut every_row, mut source_rows) = (0..index.rows, self.sources.ranges().flatten());
        let rows: &mut dyn Iterator<Item = u64> =
            if self.pulls { &mut every_row } else { &mut source_rows };
        let mut rows = rows.take_while(|&row| row < index.rows).peekable();
        let (mut tasks, mut found) = (Vec::<Task<WORDS>>::new(), 0);
        let rows_per_task = STEPS_PER_TASK.div_ceil(self.moves.len().max(1));
        let most_tasks = (16 * wave.budget.threads()).clamp(64, 256);
        while rows.peek().is_some() {
            let mut used = 0;
            while used < most_tasks && rows.peek().is_some() {
                if used == tasks.len() {
                    let cursor = Cursor::new(index, self.moves);
                    tasks.push(Task { rows: Vec::new(), cursor, found: Vec::new() });
                }
                tasks[used].rows.clear();
                tasks[used].rows.extend(rows.by_ref().take(rows_per_task));
                used += 1;
            }
            let reader = Reader { sweep: self, index, planes };
            wave.budget.in_parallel(&mut tasks[..used], |task| {
                if self.pulls {
                    reader.pull(task)
                } else {
                    reader.push(task)
                };
                Ok(())
            })?;
            for task in &mut tasks[..used] {
                for (at, (row, bits)) in task.found.iter().enumerate() {
                    task.found.get(at + 8).iter().for_each(|later| planes.prefetch(later.0));
                    let new = both(bits, &planes.unseen(*row));
                    planes.mark(*row, &new, wave.counts.len());
                    frontier.insert(*row);
                    found += u64::from(count(&new));
                }
                task.found.clear();
            }
            (wave.report)(found, rows.peek().map_or(1.0, |&row| row as f64 / index.rows as f64));
        }
        Ok(found)
    }
}

struct Reader<'a> {
    sweep: &'a Sweep<'a>,
    index: &'a Index,
    planes: &'a Planes,
}

impl Reader<'_> {
    /// Up to this many columns are quicker to follow one by one than to gather.
    const fn few(words: usize) -> u32 {
        words as u32
    }

    fn push<const WORDS: usize>(&self, task: &mut Task<WORDS>) {
        let (Self { sweep, index, planes }, mut targets) = (self, Vec::<Cell>::new());
        for &row in &task.rows {
            let here = planes.like::<WORDS>(row, sweep.from);
            if is_empty(&here) {
                continue;
            }
            task.cursor.go_to(row);
            targets.clear();
            let each = (0..sweep.moves.len()).map(|turn| task.cursor.target(turn));
            targets.extend(each.inspect(|target| planes.prefetch(target.row)));
            let is_sparse = count(&here) <= Self::few(WORDS);
            for target in &targets {
                let mut there = [0; WORDS];
                if is_sparse {
                    let shift = index.shift(target.column);
                    for to in ones(&here).map(|column| shift[column / 64].source(column % 64)) {
                        there[to / 64] |= 1 << (to % 64);
                    }
                } else {
                    there = gathered(&here, index.unshift(target.column));
                }
                let new = both(&there, &planes.unseen(target.row));
                if !is_empty(&new) {
                    task.found.push((target.row, new));
                }
            }
        }
    }

    fn pull<const WORDS: usize>(&self, task: &mut Task<WORDS>) {
        let (Self { sweep, index, planes }, mut origins) = (self, Vec::<Cell>::new());
        let kernel = Kernel::best();
        for &row in &task.rows {
            let unseen = planes.unseen::<WORDS>(row);
            if is_empty(&unseen) {
                continue;
            }
            task.cursor.go_to(row);
            origins.clear();
            let each = (0..sweep.moves.len()).map(|turn| task.cursor.target(turn));
            let each = each.filter(|origin| sweep.sources.contains(origin.row));
            origins.extend(each.inspect(|origin| planes.prefetch(origin.row)));
            let (mut found, mut wanted) = ([0; WORDS], unseen);
            let mut origins = origins.iter();
            while count(&wanted) > Self::few(WORDS)
                && let Some(origin) = origins.next()
            {
                let there = planes.like::<WORDS>(origin.row, sweep.from);
                kernel.gather(&there, index.shift(origin.column), &mut found);
                wanted = from_fn(|at| unseen[at] & !found[at]);
            }
            for column in ones(&wanted).filter(|_| origins.len() > 0) {
                let is_source = |origin: &Cell| {
                    let column = index.shift(origin.column)[column / 64].source(column % 64);
                    planes.is_like(Cell { row: origin.row, column }, sweep.from)
                };
                found[column / 64] |= u64::from(origins.clone().any(is_source)) << (column % 64);
            }
            let new = both(&found, &unseen);
            if !is_empty(&new) {
                task.found.push((row, new));
            }
        }
    }
}
