//! A pruning table that can be asked about any position, and not just about the neighbour of a known one.
//!
//! Its two bits tell apart only a *window* of the greatest distances. Those are nearly all of its entries, and
//! the ones at which a deep search spends its time. A position's entry is found from its permutation, by perfect
//! hashing, so the table needs no move tables once it is made.
//!
//! The idea is from Tomas Rokicki's nxopt.

use std::io;

use super::choice::{Choice, choose};
use super::coordinate::Coordinate;
use super::entries::{Encoding, Entries};
use super::pair::CoordinatePair;
use super::perfect_hash::PerfectHash;
use super::{Role, SymCoordinate};
use crate::base::wording::{byte_size, counted, with_commas};
use crate::base::{Budget, Result, limits};
use crate::perm::kernel::{Images, Kernel, hash, prefetch};
use crate::perm::{Permutation, Point};
use crate::search::solve::cache::TableCache;
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;
use crate::search::space::coset_hash::Cells;
use crate::search::space::encoding::{Sink, Source, damaged};

/// Each step of a lookup is taken for so many at once. A prefetch holds up the processor until its page is found, so
/// prefetches must come close together to overlap, but in too long a run they are dropped.
const BURST: usize = 48;

/// The low bits of a row's value, which can number all the symmetries that a solver uses.
const REDUCER_BITS: u32 = limits::SOLVER_SYMMETRIES.ilog2() + 1;

pub struct WindowTable {
    choice: Choice,
    /// For the arrangements of each coordinate. A slot of the second is a column.
    hashes: [PerfectHash; 2],
    /// By slot of the first: its class, and below that the number of its *reducer*, which is the symmetry of the
    /// choice that leads to the class's representative.
    rows: Vec<u32>,
    entries: Entries,
    views: Vec<ViewHashes>,
}

struct ViewHashes {
    /// Of the first coordinate, in the view.
    row: ArrangementHash,
    /// Of the second, after each reducer too.
    columns: Vec<ArrangementHash>,
}

/// Hashes which cell is at each place, in a position's conjugate by some symmetry.
struct ArrangementHash {
    /// The inverse of that symmetry.
    places: Images,
    /// By point, the number from 1 of the cell that has its image under the symmetry, or else 0.
    cells: Images,
}

impl ArrangementHash {
    fn new(cells: &Cells, symmetry: &Permutation) -> Self {
        let points = cells.concat();
        let inverse = symmetry.inverse();
        Self {
            places: inverse.narrow_images(),
            cells: numbered(cells, points.iter().map(|&point| inverse.image(point))),
        }
    }

    #[inline(always)]
    fn of(&self, Lookup { inverse: [first, second], .. }: &Lookup, kernel: &Kernel) -> u64 {
        kernel.hash_product([&self.places, first, second, &self.cells])
    }
}

/// By place, the number from 1 of the cell that is there, if the points of `cells` are at `places`.
fn numbered(cells: &Cells, places: impl Iterator<Item = Point>) -> Images {
    let mut numbered = Images([0; _]);
    let numbers =
        cells.iter().zip(1..).flat_map(|(cell, number)| std::iter::repeat_n(number, cell.len()));
    places.zip(numbers).for_each(|(place, number)| numbered.0[place as usize] = number);
    numbered
}

/// A perfect hash of the arrangements of `cells`, and the slot of each value of their `coordinate`.
fn perfect_hash(
    cells: &Cells,
    coordinate: &Coordinate,
    moves: &SearchMoves,
    budget: &Budget,
) -> Result<(PerfectHash, Vec<u32>)> {
    let points = cells.concat();
    budget.allocate::<Point>(points.len() * coordinate.size())?;
    let images = coordinate.images(&points, moves);
    let key = |value: usize| hash(&numbered(cells, images[value * points.len()..].iter().copied()));
    let keys = Vec::from_iter((0..coordinate.size()).map(key));
    let hash = PerfectHash::new(&keys, budget)?;
    let slots = keys.iter().map(|&key| hash.slot(key) as u32).collect();
    Ok((hash, slots))
}

/// A position to look up.
pub struct Lookup<'a> {
    /// Their product, which is never stored, is the position's inverse. That says which point is at each place.
    inverse: [&'a Images; 2],
    view: usize,
    /// A hash or a slot, which one step leaves for the next.
    key: u64,
    /// Its `distance` is the answer.
    coordinate: SymCoordinate,
}

impl<'a> Lookup<'a> {
    #[inline(always)]
    pub fn of_inverse(inverse: [&'a Images; 2], view: usize) -> Self {
        Self { inverse, view, key: 0, coordinate: SymCoordinate::default() }
    }

    /// A lower bound on the distance, once the table has answered.
    #[inline(always)]
    pub fn bound(&self) -> u8 {
        self.coordinate.distance
    }
}

impl WindowTable {
    /// A table of up to so many `entries`, from the cache if it is there. There is none if the problem has no
    /// coordinates that fit.
    pub fn load_or_make(
        problem: &CosetProblem,
        moves: &SearchMoves,
        entries: usize,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let read = |source: &mut Source| source.list(|source| Self::read(source, problem, moves));
        let make = || {
            let choices = choose(problem, moves, entries, Role::BothEnds, budget)?.into_iter();
            choices.map(|choice| Self::new(choice, problem, moves, budget)).collect()
        };
        let write =
            |tables: &Vec<Self>, sink: &mut Sink| sink.list(tables, |sink, it| it.write(sink));
        let table = cache
            .load_or_make(&Role::BothEnds.file_name(entries), read, make, write, budget)?
            .pop();
        if let Some(Self { entries, views, .. }) = &table {
            budget.log(|| {
                let (size, bytes) = (with_commas(entries.count()), byte_size(entries.bytes()));
                let views = counted(views.len(), "view");
                format!("pruning table: {size} entries in {bytes}, with {views} of each end")
            });
        }
        Ok(table)
    }

    fn new(
        choice: Choice,
        problem: &CosetProblem,
        moves: &SearchMoves,
        budget: &Budget,
    ) -> Result<Self> {
        let mut pair = CoordinatePair::new(&choice, problem, moves, budget)?;
        let hashed =
            |side: usize| perfect_hash(&choice.cells[side], &pair.coordinates[side], moves, budget);
        let ((row_hash, row_slots), (column_hash, column_slots)) = (hashed(0)?, hashed(1)?);
        let mut rows = vec![0; row_hash.slots];
        for (&slot, class) in row_slots.iter().zip(&pair.class_of) {
            rows[slot as usize] = class.class << REDUCER_BITS | u32::from(class.symmetry);
        }
        pair.renumber_columns(&column_slots, column_hash.slots, moves);
        let empty = Entries::empty([pair.classes, pair.columns], Encoding::Window, budget)?;
        let entries = empty.filled(&pair, choice.reachable_pairs, problem, moves, budget)?;
        Ok(Self {
            views: view_hashes(&choice, moves),
            choice,
            hashes: [row_hash, column_hash],
            rows,
            entries,
        })
    }

    /// Whether room for so many `entries` would give a larger table. Coordinates come only in certain sizes.
    pub fn can_grow(
        &self,
        entries: usize,
        problem: &CosetProblem,
        moves: &SearchMoves,
        budget: &Budget,
    ) -> Result<bool> {
        let choices = choose(problem, moves, entries, Role::BothEnds, budget)?;
        Ok(choices.iter().any(|choice| choice.reachable_pairs > self.choice.reachable_pairs))
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes()
    }

    /// The table gives 0 for every distance up to this.
    pub fn floor(&self) -> usize {
        self.entries.depth.saturating_sub(2)
    }

    /// By view and then by move, whether the move leaves the solved puzzle looking solved there.
    pub fn hidden_moves(&self, moves: &SearchMoves, degree: usize) -> Vec<Vec<bool>> {
        self.choice.hidden_moves(moves, degree)
    }

    /// Answers a batch of lookups, in a software pipeline, so that hashing goes on while memory is awaited.
    pub fn look_up(&self, lookups: &mut [Lookup]) {
        let (Self { hashes: [row_hash, column_hash], rows, entries, views, .. }, kernel) =
            (self, Kernel::best());
        let count = lookups.len();
        for newest in 0..count.div_ceil(BURST) + 4 {
            let behind = |steps: usize| {
                let first =
                    newest.checked_sub(steps).map_or(count, |burst| count.min(burst * BURST));
                first..count.min(first + BURST)
            };
            for lookup in &mut lookups[behind(0)] {
                lookup.key = views[lookup.view].row.of(lookup, kernel);
                row_hash.prefetch(lookup.key);
            }
            for lookup in &mut lookups[behind(1)] {
                lookup.key = row_hash.slot(lookup.key) as u64;
                prefetch(&rows[lookup.key as usize]);
            }
            for lookup in &mut lookups[behind(2)] {
                let row = rows[lookup.key as usize];
                lookup.coordinate.class = row >> REDUCER_BITS;
                lookup.key = views[lookup.view].columns[row as usize % (1 << REDUCER_BITS)]
                    .of(lookup, kernel);
                column_hash.prefetch(lookup.key);
            }
            for lookup in &mut lookups[behind(3)] {
                lookup.coordinate.column = column_hash.slot(lookup.key) as u32;
                entries.prefetch(lookup.coordinate);
            }
            for lookup in &mut lookups[behind(4)] {
                lookup.coordinate.distance = entries.bound(lookup.coordinate);
            }
        }
    }

    fn write(&self, sink: &mut Sink) -> io::Result<()> {
        self.choice.write(sink)?;
        sink.number(self.entries.shape[0] as u64)?;
        self.hashes.iter().try_for_each(|hash| hash.write(sink))?;
        sink.numbers(&self.rows)?;
        self.entries.write(sink)
    }

    fn read(source: &mut Source, problem: &CosetProblem, moves: &SearchMoves) -> Result<Self> {
        let choice = Choice::read(source, problem, moves)?;
        let classes = source.number_below(choice.values[0] + 1)?;
        let hashes = [PerfectHash::read(source)?, PerfectHash::read(source)?];
        let rows =
            source.list(|source| Ok(source.number_below(classes << REDUCER_BITS)? as u32))?;
        let has_reducer = |&row: &u32| row as usize % (1 << REDUCER_BITS) < choice.symmetries.len();
        (rows.len() == hashes[0].slots && rows.iter().all(has_reducer))
            .then_some(())
            .ok_or_else(damaged)?;
        let entries = Entries::read(source, [classes, hashes[1].slots], Encoding::Window)?;
        Ok(Self { views: view_hashes(&choice, moves), choice, hashes, rows, entries })
    }
}

fn view_hashes(choice: &Choice, moves: &SearchMoves) -> Vec<ViewHashes> {
    let hashes = |&view: &usize| {
        let (view, [row, column]) = (&moves.symmetries[view], &choice.cells);
        let reduced =
            |&reducer: &usize| ArrangementHash::new(column, &view.then(&moves.symmetries[reducer]));
        ViewHashes {
            row: ArrangementHash::new(row, view),
            columns: choice.symmetries.iter().map(reduced).collect(),
        }
    };
    choice.views.iter().map(hashes).collect()
}
