//! Pruning tables: lower bounds on a position's distance, from puzzles that show only part of it.
//!
//! A [`coordinate`] numbers the arrangements of some part of the puzzle, such as the twists of the
//! cube's corners. A table holds the distance of each [`pair`] of values of two coordinates.
//! The whole puzzle needs at least as many moves as that part, so IDA* may prune by it.
//!
//! Symmetries serve twice. Those that preserve both coordinates shrink the table, since conjugate
//! positions have one distance: on the cube, the 16 that preserve an axis. The others give further
//! *views*, which are conjugates of the position to look up in the same table: on the cube, one for
//! each axis. The bound is the greatest over all views of all tables.
//!
//! [`choice`] picks the coordinates, and [`entries`] holds the distances. The largest tables are of another kind, in [`window`].
//! See Sebastiano Tronto,
//! *The H48 optimal solver* (nissy-core, `doc/h48.md`), sections "Pruning tables and coordinates"
//! and "Symmetries".

mod choice;
mod coordinate;
mod entries;
mod move_memo;
mod pair;
mod perfect_hash;
mod window;

use std::io;

use super::cache::TableCache;
use super::coset_problem::CosetProblem;
use super::iteration::{Layer, Node};
use super::moves::SearchMoves;
use super::thresholds::{CACHED_TIER_MIN_BITS, MAX_UNPRUNED_COSETS};
use crate::base::wording::{byte_size, counted, with_commas};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::space::encoding::{Sink, Source, damaged};
use choice::{Choice, choose};
pub use coordinate::Coordinate;
use entries::{Encoding, Entries};
use move_memo::MoveMemo;
use pair::CoordinatePair;
pub use window::{Lookup, WindowTable};

/// A position as one view of one table shows it: a symmetry coordinate.
#[derive(Clone, Copy, Default)]
pub struct SymCoordinate {
    /// The symmetry class of the first coordinate, which is the table's row.
    class: u32,
    /// The second coordinate, after the same conjugation.
    column: u32,
    /// The index among the moves' symmetries of the one that the position has been conjugated by,
    /// to show it in this view and make it the representative of its class. Each move must be
    /// conjugated by the same before it is applied.
    pub symmetry: u16,
    /// The table's distance for it.
    pub distance: u8,
}

struct PruningTable {
    choice: Choice,
    pair: CoordinatePair,
    entries: Entries,
}

/// One way to look a position up: conjugate it by a symmetry, and read a table.
struct View {
    table: usize,
    symmetry: usize,
}

/// The tables of one search. The default has none, and prunes nothing.
#[derive(Default)]
pub struct PruningTables {
    tables: Vec<PruningTable>,
    /// Those of the first table, which prunes most, come first.
    views: Vec<View>,
    /// Whether the first table tells all positions apart, so that no larger one could prune more.
    pub covers_problem: bool,
    /// Whether each move is *hidden* from some view of the first table: made on the solved puzzle, it
    /// leaves that view solved. On the cube each face is hidden from the view of its own axis. So
    /// whatever the last move of a solution is, one view is solved before it.
    hides_every_move: bool,
    /// For the first table.
    memo: Option<MoveMemo>,
}

/// The search that some pruning tables are for.
#[derive(Clone, Copy)]
pub enum Role {
    Shortest,
    /// One of the two phases, which runs many times for one solution.
    Phase,
    /// It has a single table, which is a [`WindowTable`].
    BothEnds,
}

impl Role {
    /// These names are part of the cache's format.
    pub fn file_name(self, entries: usize) -> String {
        match self {
            Self::Shortest => format!("shortest{}", entries.ilog2()),
            Self::Phase => format!("phase{}", entries.ilog2()),
            Self::BothEnds => format!("window{}M", entries >> 22),
        }
    }

    /// With no more cosets than this that look solved to the tables, a further one would spare
    /// little.
    fn max_unpruned_cosets(self) -> u128 {
        match self {
            Self::Shortest => MAX_UNPRUNED_COSETS,
            Self::BothEnds => u128::MAX,
            Self::Phase => 1,
        }
    }
}

impl PruningTables {
    /// An estimate of the memory that it takes to make tables of so many `entries`: the first table, an eighth more
    /// for any later ones (which is too little only for the small tiers), and the move tables of the coordinates.
    pub fn estimated_bytes(entries: usize, role: Role, moves: &SearchMoves) -> usize {
        let bytes = entries / 8 * Encoding::exact(entries, moves).width();
        let later_bytes = if matches!(role, Role::BothEnds) { 0 } else { bytes / 8 };
        bytes + later_bytes + 4 * choice::max_values(entries, moves) * (3 * moves.count() + 48)
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(|table| table.entries.bytes()).sum()
    }

    /// Tables of up to so many `entries`, from the cache if it has them.
    pub fn load_or_make(
        problem: &CosetProblem,
        moves: &SearchMoves,
        entries: usize,
        role: Role,
        cache: &TableCache,
        budget: &Budget,
    ) -> Result<Self> {
        let read = |source: &mut Source| {
            let tables = source.list(|source| {
                let choice = Choice::read(source, problem, moves)?;
                let pair = CoordinatePair::new(&choice, problem, moves, budget)?;
                Ok(PruningTable {
                    entries: Entries::read(
                        source,
                        [pair.classes, pair.columns],
                        Encoding::exact(pair.entries(), moves),
                    )?,
                    choice,
                    pair,
                })
            })?;
            // A file without tables prunes nothing, so they are chosen again.
            if tables.is_empty() { Err(damaged()) } else { Ok(tables) }
        };
        let make_table = |choice: Choice| {
            let pair = CoordinatePair::new(&choice, problem, moves, budget)?;
            let empty = Entries::empty(
                [pair.classes, pair.columns],
                Encoding::exact(pair.entries(), moves),
                budget,
            )?;
            let entries = empty.filled(&pair, choice.reachable_pairs, problem, moves, budget)?;
            Ok(PruningTable { choice, pair, entries })
        };
        let choices = || choose(problem, moves, entries, role, budget);
        let make = || choices()?.into_iter().map(make_table).collect();
        let write = |tables: &Vec<PruningTable>, sink: &mut Sink| -> io::Result<()> {
            sink.list(tables, |sink, table| {
                table.choice.write(sink).and_then(|()| table.entries.write(sink))
            })
        };
        let cache = cache.only_if(entries.ilog2() >= CACHED_TIER_MIN_BITS);
        let tables = cache.load_or_make(&role.file_name(entries), read, make, write, budget)?;
        for PruningTable { choice, pair, entries } in &tables {
            budget.log(|| {
                let (size, bytes) = (with_commas(pair.entries()), byte_size(entries.bytes()));
                let views = counted(choice.views.len(), "view");
                format!("pruning table: {size} entries in {bytes}, with {views}")
            });
        }
        let mut views = Vec::new();
        for (table, PruningTable { choice, .. }) in tables.iter().enumerate() {
            views.extend(choice.views.iter().map(|&symmetry| View { table, symmetry }));
        }
        let positions = problem.group.index(&problem.target, budget)?;
        let first = tables.first().map(|table| &table.choice);
        let covers_problem = first.is_some_and(|choice| positions == choice.reachable_pairs.into());
        let hides_every_move = problem.goals.len() == 1
            && first.is_some_and(|choice| choice.hides_every_move(moves, problem.alphabet.degree));
        Ok(Self { tables, views, covers_problem, hides_every_move, memo: None })
    }

    /// Prepares for searches that list many solutions.
    pub fn add_move_memo(&mut self, moves: &SearchMoves, budget: &Budget) -> Result<()> {
        if let Some(first) = self.tables.first() {
            self.memo = MoveMemo::new(first, moves, budget)?;
        }
        Ok(())
    }

    /// Only tables of millions of entries take two bits each, and the tests need small ones that do.
    #[cfg(test)]
    pub fn repack_in_two_bits(
        &mut self,
        problem: &CosetProblem,
        moves: &SearchMoves,
        budget: &Budget,
    ) {
        for PruningTable { choice, pair, entries } in &mut self.tables {
            let empty = Entries::empty(entries.shape, Encoding::Modulo3, budget).unwrap();
            *entries = empty.filled(pair, choice.reachable_pairs, problem, moves, budget).unwrap();
        }
    }

    /// The coordinates of `position` in each view, with their distances.
    pub fn coordinates(
        &self,
        moves: &SearchMoves,
        position: &Permutation,
    ) -> impl Iterator<Item = SymCoordinate> {
        self.views.iter().map(move |view| {
            let PruningTable { pair, entries, .. } = &self.tables[view.table];
            let coordinate = pair.locate(position, view.symmetry, moves);
            SymCoordinate { distance: entries.distance(coordinate, pair, moves), ..coordinate }
        })
    }

    /// The coordinates of many `positions` in one view. This is quicker, but in a table of distances modulo 3, one
    /// is now and then too great, and a search from there finds nothing.
    pub fn likely_coordinates(
        &self,
        view: usize,
        moves: &SearchMoves,
        positions: &[Permutation],
    ) -> Vec<SymCoordinate> {
        let View { table, symmetry } = self.views[view];
        let PruningTable { pair, entries, .. } = &self.tables[table];
        let mut coordinates = pair.locate_all(positions, symmetry, moves);
        coordinates
            .iter_mut()
            .for_each(|coordinate| coordinate.distance = entries.likely_distance(*coordinate));
        coordinates
    }

    pub fn view_count(&self) -> usize {
        self.views.len()
    }

    /// Notes which moves may lead on from the live nodes of `layer`, if the memo knows.
    pub fn recall_moves(&self, layer: &mut Layer, remaining: usize, moves: &SearchMoves) {
        layer.promising.clear();
        if let Some(memo) = &self.memo {
            memo.recall(&self.tables[0], layer, remaining, moves);
        }
    }

    /// If every move is hidden from some view, a solution solves one view a move early. So this
    /// prunes the nodes whose views all need every one of the `remaining` moves.
    pub fn prune_by_last_move(&self, layer: &mut Layer, remaining: usize) {
        if self.hides_every_move && remaining > 0 {
            let views = &layer.coordinates[..self.tables[0].choice.views.len()];
            layer.live.retain(|&node| {
                views.iter().any(|view| usize::from(view[node as usize].distance) < remaining)
            });
        }
    }

    /// The heuristic's value for a position with these coordinates. No solution is shorter.
    pub fn bound(coordinates: &[SymCoordinate]) -> usize {
        coordinates.iter().map(|coordinate| coordinate.distance.into()).max().unwrap_or(0)
    }

    /// Computes the coordinates of the layer's live nodes in one view, from those of their
    /// `parents`, and prunes the nodes whose distance is more than `remaining`. This is the
    /// search's inner loop.
    #[inline]
    pub fn prune_by_view(
        &self,
        view: usize,
        moves: &SearchMoves,
        parents: &[SymCoordinate],
        layer: &mut Layer,
        remaining: usize,
    ) {
        let PruningTable { pair, entries, .. } = &self.tables[self.views[view].table];
        let (nodes, live) = (&layer.nodes[..], &mut layer.live);
        let children = &mut layer.coordinates[view][..];
        // The work is done in passes, each of which prefetches the memory that the next will read.
        let mut last_parent = u32::MAX;
        for parent in live.iter().map(|&node| nodes[node as usize].parent) {
            if std::mem::replace(&mut last_parent, parent) != parent {
                pair.prefetch_moves(parents[parent as usize], moves);
            }
        }
        for &node in live.iter() {
            let Node { parent, move_id, .. } = nodes[node as usize];
            children[node as usize] =
                pair.begin_move(parents[parent as usize], move_id.into(), moves);
        }
        for &node in live.iter() {
            let coordinate = &mut children[node as usize];
            coordinate.column = pair.end_move(coordinate.column);
            entries.prefetch(*coordinate);
        }
        let mut kept = 0;
        for next in 0..live.len() {
            let coordinate = &mut children[live[next] as usize];
            coordinate.distance = entries.distance_from_neighbour(*coordinate);
            // The list is compacted without a branch, which would be mispredicted too often.
            live[kept] = live[next];
            kept += usize::from(usize::from(coordinate.distance) <= remaining);
        }
        live.truncate(kept);
    }
}
